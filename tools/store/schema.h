/* SPDX-License-Identifier: BSD-2-Clause */
/* A store's schema, and the statements whose columns follow from the fields of nodes and ports. */
#pragma once

#include "sql.h"

#include <netdisc/field.h>

#define APPLICATION_ID 1313100611 /* "NDSC" */
#define SCHEMA_VERSION 2

/* netdisc_node_field_at() or netdisc_port_field_at(). */
typedef const struct netdisc_field *(*field_at_fn)(size_t index);

/*
 * Brings a store of @version, which is 0 for an empty file, up to date in one transaction. It writes nothing
 * to a store that already is.
 */
void schema_update(struct store *store, int64_t version);

/*
 * These return a statement on the comma-separated @columns, followed by a column for each field. It lasts as
 * long as the program. @rest is what follows the table's name, such as a WHERE clause.
 */
const char *schema_select(struct store *store, const char *table, const char *columns, field_at_fn field_at,
			  const char *rest);
const char *schema_insert(const char *table, const char *columns, field_at_fn field_at);
