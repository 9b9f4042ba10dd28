/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the fields of a node or port from JSON. */
#pragma once

#include "../graph/field.h"
#include "json-schema.h"

enum { JSON_MAX_WORD_BYTES = 255 };

/* Writes the keys for the fields of @table, from @keys on. Some of their names are put in @names. */
void json_add_field_keys(struct json_key *keys, const struct netdisc_field *table, GStringChunk *names);

/* Sets the same fields of @owner from the values of those keys. */
int json_set_fields(struct reader *reader, const struct netdisc_field *table, void *owner,
		    const struct json_value *values);
