/* SPDX-License-Identifier: BSD-2-Clause */
/* Streams JSON through a table of the objects and keys that are expected, in whatever order they come. */
#pragma once

#include "reader.h"

/* An object has a few keys of its own, and up to two for each field. */
enum { JSON_MAX_KEYS = 8 + 2 * (N_NODE_FIELDS + N_PORT_FIELDS), JSON_MAX_DEPTH = 8 };

enum json_kind {
	JSON_NUMBER, /* also in a string, where it may be hexadecimal */
	JSON_GUID,   /* only in a string: jq would round a number */
	JSON_FLAG,
	JSON_TEXT,
	JSON_WORD, /* the number is its place in `words` */
	JSON_OBJECT,
	JSON_ARRAY, /* of objects */
};

struct json_key {
	const char *name;
	enum json_kind kind;
	bool required;
	uint64_t max; /* of a number or of the place in `words`, or a text's length */
	const char *const *words;
	const struct json_object *object;
};

/* A key whose value is null counts as not given. Keys that are not in the table are passed over. */
struct json_value {
	bool given;
	uint64_t number;
	GString *text;
};

struct json_object {
	const char *name; /* for messages */

	/*
	 * Called at the object's end, with a value for each key, and with the reader at the
	 * object's first line.
	 */
	int (*finish)(void *data, const struct json_value *values);

	/* If not NULL, called after each value that is neither object nor array. */
	int (*check)(void *data, const struct json_value *values);
	struct json_key keys[JSON_MAX_KEYS];
};

int json_parse(struct reader *reader, struct span input, const struct json_object *root, void *data);
