/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints any attribute from its descriptor. */
#include "records.h"

#include <inttypes.h>
#include <yajl/yajl_gen.h>

struct records records_make(const struct madfsm_layout *layout)
{
	return (struct records){
		.layout = layout,
		.wires = g_array_new(FALSE, FALSE, (unsigned)madfsm_layout_get_size(layout)),
		.places = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
	};
}

void records_clear(struct records *records)
{
	g_clear_pointer(&records->wires, g_array_unref);
	g_clear_pointer(&records->places, g_array_unref);
}

void records_add(struct records *records, const void *wire, uint32_t place)
{
	g_array_append_vals(records->wires, wire, 1);
	g_array_append_val(records->places, place);
}

bool records_parse_format(const char *text, bool *ret_json)
{
	unsigned choice;

	if (!cli_parse_choice("--format", text, (const char *const[]){ "text", "json", NULL }, &choice))
		return false;
	*ret_json = choice == 1;
	return true;
}

const void *records_get(const struct records *records, size_t index)
{
	return records->wires->data + index * madfsm_layout_get_size(records->layout);
}

static bool is_hidden(const struct records *records, const struct madfsm_field *field)
{
	return madfsm_field_is_secret(field) && !records->show_keys;
}

/* ---- Text ---- */

static int name_width(const struct madfsm_layout *layout)
{
	const struct madfsm_field *field;
	size_t width = 0;

	for (size_t i = 0; (field = madfsm_layout_get_field(layout, i)); i++)
		width = MAX(width, strlen(madfsm_field_get_name(field)));
	return (int)width;
}

static void print_value(const struct madfsm_field *field, const void *wire)
{
	char text[MADFSM_FIELD_TEXT_SIZE];

	for (size_t i = 0; i < madfsm_field_get_count(field); i++)
		printf(" %s", madfsm_field_format(field, wire, i, text));
}

void records_print_text(const struct records *records)
{
	const int width = name_width(records->layout);
	const struct madfsm_field *field;

	for (unsigned i = 0; i < records->wires->len && !ferror(stdout); i++) {
		printf("%s%s", i ? "\n" : "", madfsm_layout_get_name(records->layout));
		if (records->place)
			printf(", %s %" PRIu32, records->place, g_array_index(records->places, uint32_t, i));
		for (size_t j = 0; (field = madfsm_layout_get_field(records->layout, j)); j++) {
			printf("\n  %-*s ", width, madfsm_field_get_name(field));
			if (is_hidden(records, field))
				fputs(" (hidden)", stdout);
			else
				print_value(field, records_get(records, i));
		}
		putchar('\n');
	}
}

/* ---- JSON ---- */

static void put_string(yajl_gen json, const char *text)
{
	yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void put_flags(yajl_gen json, const char *text, bool any)
{
	g_auto(GStrv) labels = g_strsplit(any ? text : "", ", ", 0);

	yajl_gen_array_open(json);
	for (char **label = labels; *label; label++)
		put_string(json, *label);
	yajl_gen_array_close(json);
}

static void put_element(yajl_gen json, const struct madfsm_field *field, const void *wire, size_t index)
{
	const bool nonzero = madfsm_field_get_number(field, wire, index) != 0;
	char text[MADFSM_FIELD_TEXT_SIZE];

	madfsm_field_format(field, wire, index, text);
	switch (madfsm_field_get_kind(field)) {
	case MADFSM_FIELD_NUMBER:
		yajl_gen_number(json, text, strlen(text));
		break;
	case MADFSM_FIELD_BOOL:
		yajl_gen_bool(json, nonzero);
		break;
	case MADFSM_FIELD_FLAGS:
		put_flags(json, text, nonzero);
		break;
	default:
		put_string(json, text);
	}
}

static void put_field(yajl_gen json, const struct madfsm_field *field, const void *wire)
{
	const size_t count = madfsm_field_get_count(field);

	put_string(json, madfsm_field_get_symbol(field));
	if (count > 1)
		yajl_gen_array_open(json);
	for (size_t i = 0; i < count; i++)
		put_element(json, field, wire, i);
	if (count > 1)
		yajl_gen_array_close(json);
}

static void put_record(yajl_gen json, const struct records *records, size_t index)
{
	const struct madfsm_field *field;

	yajl_gen_map_open(json);
	if (records->place) {
		put_string(json, records->place);
		yajl_gen_integer(json, g_array_index(records->places, uint32_t, index));
	}
	for (size_t i = 0; (field = madfsm_layout_get_field(records->layout, i)); i++)
		if (!is_hidden(records, field))
			put_field(json, field, records_get(records, index));
	yajl_gen_map_close(json);
}

static void write_out(void *file, const char *text, size_t length)
{
	fwrite(text, 1, length, file);
}

void records_print_json(const struct records *records, const char *key)
{
	yajl_gen json = yajl_gen_alloc(NULL);

	yajl_gen_config(json, yajl_gen_beautify, 1);
	yajl_gen_config(json, yajl_gen_indent_string, "  ");
	yajl_gen_config(json, yajl_gen_print_callback, write_out, stdout);
	yajl_gen_map_open(json);
	put_string(json, key);
	yajl_gen_array_open(json);
	for (unsigned i = 0; i < records->wires->len && !ferror(stdout); i++)
		put_record(json, records, i);
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
	yajl_gen_free(json);
}
