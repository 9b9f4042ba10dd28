/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The one JSON writer of libnetdisc and the tools. It is not installed.
 *
 * A document is one object, which json_begin() opens and json_end() closes. Each function in between adds a
 * value under @key, which is NULL inside an array.
 */
#pragma once

#include <netdisc/fabric.h>

#include <stdio.h>

struct json_writer;

enum json_layout {
	JSON_ONE_LINE,
	JSON_INDENTED, /* each value has a line */
	JSON_ROWS,     /* each element of the document's arrays has a line, which suits grep as well as jq */
	JSON_DENSE_ROWS, /* the same without blanks or indentation; only on a stream */
};

/*
 * Starts a document on @stream, which no other thread may use meanwhile, or in memory if that is NULL. A
 * failed write is left in the stream's error flag.
 */
struct json_writer *json_begin(FILE *stream, enum json_layout layout);

/*
 * Closes the document and frees @json. On a stream, it ends the last line and returns NULL. In memory, it
 * returns the text, which the caller frees.
 */
char *json_end(struct json_writer *json);

void json_open_object(struct json_writer *json, const char *key);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *key);
void json_close_array(struct json_writer *json);

/* Adds nothing if @text is NULL. Bytes that are not UTF-8 become U+FFFD, so the document is always valid. */
void json_put_string(struct json_writer *json, const char *key, const char *text);

/*
 * Adds a member whose text came from the fabric. Whatever is unsafe to show becomes '?', and in that case a
 * second member, KEY_hex, keeps the exact bytes.
 */
void json_put_untrusted(struct json_writer *json, const char *key, const char *bytes);

void json_put_number(struct json_writer *json, const char *key, uint64_t number);
void json_put_bool(struct json_writer *json, const char *key, bool value);

/* These add a string such as "0x2c9", because jq would round a large number. A GUID has 16 digits. */
void json_put_hex(struct json_writer *json, const char *key, uint64_t number);
void json_put_guid(struct json_writer *json, const char *key, uint64_t guid);

/* Opens an object with a node's "guid" and "name". The caller adds to it and closes it. */
void json_open_node(struct json_writer *json, const char *key, uint64_t guid, const char *name);

/* These add an object with "guid", "name" and "port". */
void json_put_place(struct json_writer *json, const char *key, uint64_t guid, const char *name,
		    unsigned port);
void json_put_port(struct json_writer *json, const char *key, const struct netdisc_port *port);

/* Adds @value as it is. It must be valid JSON, such as the result of netdisc_change_to_json(). */
void json_put_ready(struct json_writer *json, const char *key, const char *value);

/* Adds the members of @object to the open object. If it is no JSON object, this adds nothing and fails. */
bool json_put_members(struct json_writer *json, const char *object);
