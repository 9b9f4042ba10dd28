/* SPDX-License-Identifier: BSD-2-Clause */
/* What the tests of the generated code share. */
#include "support.h"

#include <arpa/inet.h>
#include <dlfcn.h>

uint64_t random_number(unsigned bits)
{
	static GRand *generator;

	if (!generator)
		generator = g_rand_new_with_seed(1);

	uint64_t high = g_rand_int(generator);
	return (high << 32 | g_rand_int(generator)) >> (64 - bits);
}

struct image random_image(void)
{
	struct image image;

	for (size_t i = 0; i < sizeof image.bytes; i++)
		image.bytes[i] = (uint8_t)random_number(8);
	return image;
}

void assert_same_image(const struct image *ours, const struct image *expected, const char *what)
{
	for (size_t i = 0; i < sizeof ours->bytes; i++)
		if (ours->bytes[i] != expected->bytes[i])
			g_error("%s: byte %zu is %#x, not %#x", what, i, ours->bytes[i], expected->bytes[i]);
}

const char *wire_header(void)
{
	static char *header;

	if (!header)
		g_assert_true(g_file_get_contents(WIRE_HEADER, &header, NULL, NULL));
	return header;
}

void *find_function(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *name = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return dlsym(RTLD_DEFAULT, name);
}

void add_test_per_layout(const char *path, GTestDataFunc test)
{
	g_autoptr(GRegex) regex = g_regex_new("madfsm_(\\w+)_layout\\(void\\)", 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	g_assert_true(g_regex_match(regex, wire_header(), 0, &match));
	do {
		g_autofree char *symbol = g_match_info_fetch(match, 1);
		g_autofree char *name = g_strconcat(path, "/", symbol, NULL);
		const struct madfsm_layout *(*layout)(void) = find_function("madfsm_%s_layout", symbol);

		g_assert_nonnull(layout);
		g_test_add_data_func(name, layout(), test);
	} while (g_match_info_next(match, NULL));
}

const struct madfsm_field *field_of(const struct madfsm_layout *layout, const char *name)
{
	const struct madfsm_field *field = madfsm_layout_find_field(layout, name);

	if (!field)
		g_error("%s has no field %s", madfsm_layout_get_name(layout), name);
	return field;
}

bool has_number(const struct madfsm_field *field)
{
	return madfsm_field_get_kind(field) < MADFSM_FIELD_GID;
}

const struct madfsm_field *next_field(const struct madfsm_layout *layout, const struct madfsm_field *field)
{
	size_t position = 0;

	while (madfsm_layout_get_field(layout, position) != field)
		position++;
	return madfsm_layout_get_field(layout, position + 1);
}

void set_bytes(const struct madfsm_field *field, void *wire, size_t index, const uint8_t *bytes)
{
	enum madfsm_field_kind kind = madfsm_field_get_kind(field);
	char text[MADFSM_FIELD_TEXT_SIZE] = "";

	for (size_t i = 0; i < madfsm_field_get_bits(field) / 8; i++) {
		if (kind == MADFSM_FIELD_TEXT)
			text[i] = (char)bytes[i];
		else
			g_snprintf(text + 2 * i, 3, "%02x", bytes[i]);
	}
	if (kind == MADFSM_FIELD_GID)
		inet_ntop(AF_INET6, bytes, text, sizeof text);
	g_assert_cmpint(madfsm_field_parse(field, wire, index, text, NULL), ==, 0);
}

struct image random_text(void)
{
	struct image image = random_image();

	for (size_t i = 0; i < sizeof image.bytes; i++)
		image.bytes[i] = MAX(image.bytes[i], 1);
	return image;
}
