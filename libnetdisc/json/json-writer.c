/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes JSON through yajl. */
#include "json-writer.h"

#include <glib.h>
#include <inttypes.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

/* In JSON_ROWS, a row is a value inside this many containers: the document and one of its members. */
enum { ROW_DEPTH = 2 };

struct json_writer {
	FILE *stream;
	enum json_layout layout;
	unsigned depth;
	size_t n_values; /* of the document and its members, in JSON_DENSE_ROWS */
	yajl_gen document;
	yajl_gen row; /* collects the row that is open, or is NULL */
	/* yajl would spread an empty array over three lines, so JSON_ROWS opens an array late. */
	bool is_array_pending;
	bool is_break_pending; /* in JSON_DENSE_ROWS, before the next key or row */
};

static void print(void *data, const char *text, size_t length)
{
	struct json_writer *json = data;
	FILE *stream = json->stream;

	if (json->is_break_pending && *text != ',') {
		putc_unlocked('\n', stream);
		json->is_break_pending = false;
	}
	while (length--)
		putc_unlocked(*text++, stream);
}

static char *copy_output(yajl_gen generator)
{
	const unsigned char *bytes = NULL;
	size_t size = 0;

	yajl_gen_get_buf(generator, &bytes, &size);
	return g_strndup((const char *)bytes, size);
}

/* Writes @key if there is one, and returns the generator that takes the value. */
static yajl_gen begin_value(struct json_writer *json, const char *key)
{
	yajl_gen generator = json->row ?: json->document;

	if (json->is_array_pending)
		yajl_gen_array_open(generator);
	json->is_array_pending = false;
	if (json->layout == JSON_DENSE_ROWS && json->depth && json->depth <= ROW_DEPTH)
		json->is_break_pending = json->n_values++ > 0;
	if (key)
		yajl_gen_string(generator, (const unsigned char *)key, strlen(key));
	return generator;
}

static yajl_gen begin_container(struct json_writer *json, const char *key)
{
	yajl_gen generator = begin_value(json, key);

	if (json->depth++ == ROW_DEPTH && json->layout == JSON_ROWS)
		generator = json->row = yajl_gen_alloc(NULL);
	return generator;
}

static void end_container(struct json_writer *json)
{
	if (--json->depth != ROW_DEPTH || !json->row)
		return;

	g_autofree char *row = copy_output(json->row);
	g_clear_pointer(&json->row, yajl_gen_free);
	json_put_ready(json, NULL, row);
}

void json_open_object(struct json_writer *json, const char *key)
{
	yajl_gen_map_open(begin_container(json, key));
}

void json_close_object(struct json_writer *json)
{
	yajl_gen_map_close(json->row ?: json->document);
	end_container(json);
}

void json_open_array(struct json_writer *json, const char *key)
{
	yajl_gen generator = begin_container(json, key);

	if (json->layout == JSON_ROWS && !json->row)
		json->is_array_pending = true;
	else
		yajl_gen_array_open(generator);
}

void json_close_array(struct json_writer *json)
{
	if (json->is_array_pending) {
		json->is_array_pending = false;
		json_put_ready(json, NULL, "[]");
	} else {
		yajl_gen_array_close(json->row ?: json->document);
	}
	end_container(json);
}

struct json_writer *json_begin(FILE *stream, enum json_layout layout)
{
	struct json_writer *json = g_new(struct json_writer, 1);

	*json = (struct json_writer){ .stream = stream, .layout = layout, .document = yajl_gen_alloc(NULL) };
	yajl_gen_config(json->document, yajl_gen_beautify, layout == JSON_INDENTED || layout == JSON_ROWS);
	yajl_gen_config(json->document, yajl_gen_indent_string, "  ");
	if (stream)
		yajl_gen_config(json->document, yajl_gen_print_callback, print, json);
	json_open_object(json, NULL);
	return json;
}

char *json_end(struct json_writer *json)
{
	g_assert(json->depth == 1);
	json_close_object(json);

	/* yajl itself ends the last line of the other layouts. */
	if (json->stream && (json->layout == JSON_ONE_LINE || json->layout == JSON_DENSE_ROWS))
		putc_unlocked('\n', json->stream);

	char *text = json->stream ? NULL : copy_output(json->document);
	yajl_gen_free(json->document);
	g_free(json);
	return text;
}

void json_put_ready(struct json_writer *json, const char *key, const char *value)
{
	/* This is yajl's one call that copies text unchanged. */
	yajl_gen_number(begin_value(json, key), value, strlen(value));
}

void json_put_string(struct json_writer *json, const char *key, const char *text)
{
	if (!text)
		return;

	g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
	text = mended ?: text;
	yajl_gen_string(begin_value(json, key), (const unsigned char *)text, strlen(text));
}

void json_put_untrusted(struct json_writer *json, const char *key, const char *bytes)
{
	size_t length = strlen(bytes);
	g_autofree char *shown = madfsm_text_clean(bytes, length, g_malloc(length + 1));

	/* yajl escapes the control characters below the blank, so these can stay. */
	for (size_t i = 0; i < length; i++)
		if ((uint8_t)bytes[i] < ' ')
			shown[i] = bytes[i];
	json_put_string(json, key, shown);
	if (!strcmp(shown, bytes))
		return;

	g_autofree char *hex_key = g_strconcat(key, "_hex", NULL);
	g_autoptr(GString) hex = g_string_new(NULL);
	for (size_t i = 0; i < length; i++)
		g_string_append_printf(hex, "%02x", (uint8_t)bytes[i]);
	json_put_string(json, hex_key, hex->str);
}

/* Writes at least @width digits, which end just before @end. This is much faster than snprintf(). */
static inline char *prepend_digits(char *end, uint64_t number, unsigned base, int width)
{
	for (; number || width > 0; number /= base, width--)
		*--end = "0123456789abcdef"[number % base];
	return end;
}

void json_put_number(struct json_writer *json, const char *key, uint64_t number)
{
	char digits[sizeof "18446744073709551615"] = "";

	json_put_ready(json, key, prepend_digits(digits + sizeof digits - 1, number, 10, 1));
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
	yajl_gen_bool(begin_value(json, key), value);
}

static void put_hex(struct json_writer *json, const char *key, uint64_t number, int digits)
{
	char text[] = "0x0123456789abcdef";
	char *start = prepend_digits(text + sizeof text - 1, number, 16, digits) - strlen("0x");

	start[0] = '0';
	start[1] = 'x';
	yajl_gen_string(begin_value(json, key), (const unsigned char *)start, strlen(start));
}

void json_put_hex(struct json_writer *json, const char *key, uint64_t number)
{
	put_hex(json, key, number, 1);
}

void json_put_guid(struct json_writer *json, const char *key, uint64_t guid)
{
	put_hex(json, key, guid, 2 * sizeof guid);
}

void json_open_node(struct json_writer *json, const char *key, uint64_t guid, const char *name)
{
	json_open_object(json, key);
	json_put_guid(json, "guid", guid);
	json_put_string(json, "name", name);
}

void json_put_place(struct json_writer *json, const char *key, uint64_t guid, const char *name, unsigned port)
{
	json_open_node(json, key, guid, name);
	json_put_number(json, "port", port);
	json_close_object(json);
}

void json_put_port(struct json_writer *json, const char *key, const struct netdisc_port *port)
{
	const struct netdisc_node *node = netdisc_port_get_node(port);

	json_put_place(json, key, netdisc_node_get_guid(node), netdisc_node_get_name(node),
		       netdisc_port_get_number(port));
}

static void put_parsed(struct json_writer *json, const char *key, yajl_val value);

static void put_parsed_members(struct json_writer *json, yajl_val object)
{
	for (size_t i = 0; i < object->u.object.len; i++)
		put_parsed(json, object->u.object.keys[i], object->u.object.values[i]);
}

static void put_parsed(struct json_writer *json, const char *key, yajl_val value)
{
	switch (value->type) {
	case yajl_t_object:
		json_open_object(json, key);
		put_parsed_members(json, value);
		json_close_object(json);
		break;
	case yajl_t_array:
		json_open_array(json, key);
		for (size_t i = 0; i < value->u.array.len; i++)
			put_parsed(json, NULL, value->u.array.values[i]);
		json_close_array(json);
		break;
	case yajl_t_string:
		json_put_string(json, key, value->u.string);
		break;
	case yajl_t_number:
		json_put_ready(json, key, value->u.number.r);
		break;
	case yajl_t_true:
	case yajl_t_false:
		json_put_bool(json, key, value->type == yajl_t_true);
		break;
	default:
		json_put_ready(json, key, "null");
	}
}

bool json_put_members(struct json_writer *json, const char *object)
{
	yajl_val parsed = yajl_tree_parse(object, NULL, 0);
	bool is_object = YAJL_IS_OBJECT(parsed);

	if (is_object)
		put_parsed_members(json, parsed);
	yajl_tree_free(parsed);
	return is_object;
}
