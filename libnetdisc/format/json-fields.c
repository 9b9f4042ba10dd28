/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the fields of a node or port from JSON. An attribute has no key, and a text has two. */
#include "json-fields.h"

static struct json_key make_key(const struct netdisc_field *field)
{
	switch (field->type) {
	case FIELD_GUID:
		return (struct json_key){ field->key, JSON_GUID };
	case FIELD_FLAG:
		return (struct json_key){ field->key, JSON_FLAG };
	case FIELD_WORD:
		return (struct json_key){ field->key, JSON_WORD, .max = field->max, .words = field->words };
	case FIELD_SPEED:
		return (struct json_key){ field->key, JSON_TEXT, .max = JSON_MAX_WORD_BYTES };
	case FIELD_TEXT:
		return (struct json_key){ field->key, JSON_TEXT, .max = field_get_size(field) - 1 };
	default:
		return (struct json_key){ field->key, JSON_NUMBER, .max = field_get_max(field) };
	}
}

void json_add_field_keys(struct json_key *keys, const struct netdisc_field *table, GStringChunk *names)
{
	FOR_EACH_FIELD(field, table, ALL_FIELDS) {
		if (field->type != FIELD_ATTRIBUTE)
			*keys++ = make_key(field);
		if (field->type == FIELD_TEXT) {
			g_autofree char *name = g_strconcat(field->key, "_hex", NULL);

			*keys++ = (struct json_key){ g_string_chunk_insert(names, name), JSON_TEXT,
						     .max = 2 * (field_get_size(field) - 1) };
		}
	}
}

static int set_text(struct reader *reader, const struct netdisc_field *field, void *owner,
		    const struct json_value *shown, const struct json_value *hex)
{
	if (shown->given)
		field_set(field, owner,
			  &(struct netdisc_field_value){ 0, shown->text->str, shown->text->len });
	if (!hex->given)
		return 0;

	g_autofree char *exact = g_malloc0(field_get_size(field));
	if (!text_from_hex(span_of(hex->text->str), exact, field_get_size(field) - 1))
		return reader_fail(reader, "\"%s_hex\" must be pairs of hexadecimal digits", field->key);
	field_set(field, owner, &(struct netdisc_field_value){ 0, exact, strlen(exact) });
	return 0;
}

static int set_number(struct reader *reader, const struct netdisc_field *field, void *owner,
		      const struct json_value *value)
{
	enum netdisc_speed speed;

	if (!value->given)
		return 0;
	if (field->type == FIELD_SPEED) {
		/* A speed that is newer than this release is no error, and stays unknown. */
		if (!speed_parse(span_of(value->text->str), &speed))
			return reader_fail(reader, "\"%s\" is no speed, such as \"HDR\"", value->text->str);
		field_set_number(field, owner, speed);
		return 0;
	}
	/* The parser has checked the range of every type, so only a width can still be impossible. */
	if (!field_set_number(field, owner, value->number))
		return reader_fail(reader, "the \"%s\" of a port must be 1, 2, 4, 8 or 12", field->key);
	return 0;
}

int json_set_fields(struct reader *reader, const struct netdisc_field *table, void *owner,
		    const struct json_value *values)
{
	int r = 0;

	FOR_EACH_FIELD(field, table, ALL_FIELDS) {
		if (field->type == FIELD_TEXT) {
			r = set_text(reader, field, owner, &values[0], &values[1]);
			values += 2;
		} else if (field->type != FIELD_ATTRIBUTE) {
			r = set_number(reader, field, owner, values++);
		}
		if (r < 0)
			return r;
	}
	return 0;
}
