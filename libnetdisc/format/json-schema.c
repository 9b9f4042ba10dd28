/* SPDX-License-Identifier: BSD-2-Clause */
/* Streams JSON through a table of objects and keys. */
#include "json-schema.h"

#include <yajl/yajl_parse.h>

enum { MAX_SKIPPED_DEPTH = 64 };

struct level {
	const struct json_object *object;
	const struct json_key *key; /* whose value comes next; NULL for one that is not in the table */
	bool in_array;
	unsigned line;
	struct json_value values[JSON_MAX_KEYS];
};

struct parser {
	struct reader *reader;
	yajl_handle handle;
	struct span input;
	const char *counted; /* as far as lines have been counted */
	const struct json_object *root;
	void *data;
	int result;
	unsigned depth, skipped_depth;
	struct level levels[JSON_MAX_DEPTH];
};

static void count_lines(struct parser *parser, const char *end)
{
	for (const char *at = parser->counted; at < end && (at = memchr(at, '\n', (size_t)(end - at))); at++)
		parser->reader->line++;
	parser->counted = MAX(parser->counted, end);
}

static void find_line(struct parser *parser)
{
	count_lines(parser, parser->input.at + yajl_get_bytes_consumed(parser->handle));
}

/* Turns our result into yajl's. */
static int proceed(struct parser *parser, int r)
{
	parser->result = r;
	return !r;
}

static struct level *get_level(struct parser *parser)
{
	return &parser->levels[parser->depth - 1];
}

static struct json_value *get_value(struct level *level)
{
	return &level->values[level->key - level->object->keys];
}

static bool is_skipping(struct parser *parser)
{
	return parser->skipped_depth || (parser->depth && !get_level(parser)->key);
}

static int refuse_value(struct parser *parser)
{
	static const char *const wanted[] = {
		[JSON_GUID] = "a GUID in a string, such as \"0x0002c90300001234\"",
		[JSON_FLAG] = "true or false",
		[JSON_OBJECT] = "an object",
		[JSON_ARRAY] = "an array of objects",
	};
	const struct level *level = get_level(parser);
	const struct json_key *key = level->key;
	g_autoptr(GString) text = g_string_new(wanted[key->kind]);

	if (key->kind == JSON_NUMBER)
		g_string_printf(text, "a whole number from 0 to %" PRIu64, key->max);
	if (key->kind == JSON_TEXT)
		g_string_printf(text, "a string of up to %" PRIu64 " bytes", key->max);
	for (uint64_t i = 0; key->kind == JSON_WORD && i <= key->max; i++)
		if (key->words[i])
			g_string_append_printf(text, "%s\"%s\"", text->len ? " or " : "", key->words[i]);
	find_line(parser);
	return proceed(parser, reader_fail(parser->reader, "the \"%s\" of %s must be %s", key->name,
					   level->object->name, text->str));
}

static bool convert(const struct json_key *key, enum json_kind found, struct span text,
		    struct json_value *value)
{
	switch (key->kind) {
	case JSON_NUMBER:
		/* Some programs write every number as a fraction. */
		if (found == JSON_NUMBER && span_length(text) > 2 && !memcmp(text.end - 2, ".0", 2))
			text.end -= 2;
		return span_to_number(text, 0, key->max, &value->number);
	case JSON_GUID:
		return found == JSON_TEXT && span_to_number(text, 16, UINT64_MAX, &value->number);
	case JSON_FLAG:
		value->number = span_equals(text, "true");
		return found == JSON_FLAG;
	case JSON_TEXT:
		if (found != JSON_TEXT || span_length(text) > key->max ||
		    memchr(text.at, '\0', span_length(text)))
			return false;
		value->text = g_string_truncate(value->text ?: g_string_new(NULL), 0);
		g_string_append_len(value->text, text.at, (gssize)span_length(text));
		return true;
	case JSON_WORD:
		for (value->number = 0; value->number <= key->max; value->number++)
			if (key->words[value->number] && span_equals(text, key->words[value->number]))
				return true;
		return false;
	default:
		return false;
	}
}

static int on_scalar(struct parser *parser, enum json_kind found, struct span text)
{
	if (is_skipping(parser))
		return true;

	struct level *level = get_level(parser);
	if (!convert(level->key, found, text, get_value(level)))
		return refuse_value(parser);
	get_value(level)->given = true;
	if (!level->object->check)
		return true;
	find_line(parser);
	return proceed(parser, level->object->check(parser->data, level->values));
}

static int on_null(void *data)
{
	return is_skipping(data) || !get_level(data)->in_array || refuse_value(data);
}

static int on_flag(void *data, int flag)
{
	return on_scalar(data, JSON_FLAG, span_of(flag ? "true" : "false"));
}

static int on_number(void *data, const char *text, size_t length)
{
	return on_scalar(data, JSON_NUMBER, (struct span){ text, text + length });
}

static int on_string(void *data, const unsigned char *text, size_t length)
{
	return on_scalar(data, JSON_TEXT, (struct span){ (const char *)text, (const char *)text + length });
}

static int on_key(void *data, const unsigned char *text, size_t length)
{
	struct span name = { (const char *)text, (const char *)text + length };
	struct parser *parser = data;
	struct level *level = get_level(parser);

	if (parser->skipped_depth)
		return true;
	for (level->key = level->object->keys; level->key->name; level->key++) {
		if (!length || *name.at != *level->key->name || !span_equals(name, level->key->name))
			continue;
		if (!get_value(level)->given)
			return true;
		find_line(parser);
		return proceed(parser, reader_fail(parser->reader, "%s has two keys \"%s\"",
						   level->object->name, level->key->name));
	}
	level->key = NULL;
	return true;
}

static int skip_deeper(struct parser *parser)
{
	if (++parser->skipped_depth <= MAX_SKIPPED_DEPTH)
		return true;
	find_line(parser);
	return proceed(parser, reader_fail(parser->reader, "nested more than %u deep", MAX_SKIPPED_DEPTH));
}

static int on_object(void *data)
{
	struct parser *parser = data;
	const struct json_object *object = parser->root;

	if (is_skipping(parser))
		return skip_deeper(parser);
	if (parser->depth) {
		struct level *outer = get_level(parser);

		if (outer->key->kind != JSON_OBJECT && !outer->in_array)
			return refuse_value(parser);
		get_value(outer)->given = true;
		object = outer->key->object;
	}
	find_line(parser);

	struct level *level = &parser->levels[parser->depth++];
	level->object = object;
	level->key = NULL;
	level->line = parser->reader->line;
	for (size_t i = 0; object->keys[i].name; i++)
		level->values[i] = (struct json_value){ .text = level->values[i].text };
	return true;
}

static int finish(struct parser *parser, const struct level *level)
{
	const struct json_object *object = level->object;

	for (size_t i = 0; object->keys[i].name; i++)
		if (object->keys[i].required && !level->values[i].given)
			return reader_fail(parser->reader, "%s needs the key \"%s\"", object->name,
					   object->keys[i].name);
	return object->finish(parser->data, level->values);
}

static int on_object_end(void *data)
{
	struct parser *parser = data;
	unsigned line = parser->reader->line;

	if (parser->skipped_depth) {
		parser->skipped_depth--;
		return true;
	}
	parser->reader->line = get_level(parser)->line;

	int r = finish(parser, get_level(parser));
	parser->reader->line = line;
	parser->depth--;
	return proceed(parser, r);
}

static int on_array(void *data)
{
	if (is_skipping(data))
		return skip_deeper(data);

	struct level *level = get_level(data);
	if (level->key->kind != JSON_ARRAY || level->in_array)
		return refuse_value(data);
	level->in_array = get_value(level)->given = true;
	return true;
}

static int on_array_end(void *data)
{
	struct parser *parser = data;

	if (parser->skipped_depth)
		parser->skipped_depth--;
	else
		get_level(parser)->in_array = false;
	return true;
}

static int refuse_syntax(struct parser *parser)
{
	unsigned char *words = yajl_get_error(parser->handle, 0, NULL, 0);

	find_line(parser);

	int r = reader_fail(parser->reader, "not valid JSON: %s", g_strchomp((char *)words));
	yajl_free_error(parser->handle, words);
	return r;
}

static int run(struct parser *parser)
{
	if (yajl_parse(parser->handle, (const unsigned char *)parser->input.at, span_length(parser->input)))
		return parser->result ?: refuse_syntax(parser);
	if (!parser->depth)
		return 0;
	count_lines(parser, parser->input.end);
	return reader_fail(parser->reader, "the JSON was cut short within %s",
			   get_level(parser)->object->name);
}

/* @input begins with an object, so the first callback is on_object(). */
int json_parse(struct reader *reader, struct span input, const struct json_object *root, void *data)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_flag,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_object_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_array_end,
	};
	struct parser parser = { reader, .input = input, .counted = input.at, .root = root, .data = data };

	parser.handle = yajl_alloc(&callbacks, NULL, &parser);
	reader->line = 1;

	int r = run(&parser);
	yajl_free(parser.handle);
	for (size_t depth = 0; depth < JSON_MAX_DEPTH; depth++)
		for (size_t i = 0; i < JSON_MAX_KEYS; i++)
			if (parser.levels[depth].values[i].text)
				g_string_free(parser.levels[depth].values[i].text, TRUE);
	return r;
}
