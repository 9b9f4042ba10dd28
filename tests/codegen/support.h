/* SPDX-License-Identifier: BSD-2-Clause */
/* What the tests of the generated code share. */
#pragma once

#include <madfsm/layout.h>
#include <madfsm/wire.h>

#include <glib.h>

enum { ROUNDS = 100 };

/* Room for any struct, aligned for other libraries' types. */
struct image {
	_Alignas(8) uint8_t bytes[256];
};

/* The same sequence in every run. */
struct image random_image(void);
uint64_t random_number(unsigned bits);

void assert_same_image(const struct image *ours, const struct image *expected, const char *what);

/* The text of the generated header. */
const char *wire_header(void);

/* The exported function with this name, or NULL. */
void *find_function(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Adds a test under @path for each struct in the generated header, with its layout as the data. */
void add_test_per_layout(const char *path, GTestDataFunc test);

/* Fails the test if there is no such field. */
const struct madfsm_field *field_of(const struct madfsm_layout *layout, const char *name);

bool has_number(const struct madfsm_field *field);

#define FOR_EACH_FIELD(field, layout)                                                                        \
	for (const struct madfsm_field *(field) = madfsm_layout_get_field(layout, 0); (field);               \
	     (field) = next_field(layout, field))
const struct madfsm_field *next_field(const struct madfsm_layout *layout, const struct madfsm_field *field);

/* Sets a GID, text or bytes from @bytes, through the descriptor. Text must hold no NUL. */
void set_bytes(const struct madfsm_field *field, void *wire, size_t index, const uint8_t *bytes);

/* Random bytes without a NUL, for set_bytes(). */
struct image random_text(void);
