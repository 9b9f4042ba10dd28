/* SPDX-License-Identifier: BSD-2-Clause */
/* A store's schema, and the statements whose columns follow from the fields of nodes and ports. */
#pragma once

#include "sql.h"

#include <netdisc/field.h>

#define APPLICATION_ID 1313100611 /* "NDSC" */
#define SCHEMA_VERSION 2

/* The column `link` holds an enum netdisc_link, or this for a port with a loopback plug. */
enum { STORED_LOOPBACK = 100 };

/* netdisc_node_field_at() or netdisc_port_field_at(). */
typedef const struct netdisc_field *(*field_at_fn)(size_t index);

/* Makes the tables in an empty file. */
void schema_create(struct store *store);

/*
 * Begins a transaction that writes. The first one also brings the schema up to date, so a store is migrated
 * only together with something that is recorded in it.
 */
void schema_begin_write(struct store *store);

/*
 * These return a statement on the comma-separated @columns, followed by a column for each field. It lasts as
 * long as the program. @rest is what follows the table's name, such as a WHERE clause.
 */
const char *schema_select(struct store *store, const char *table, const char *columns, field_at_fn field_at,
			  const char *rest);
const char *schema_insert(const char *table, const char *columns, field_at_fn field_at);
