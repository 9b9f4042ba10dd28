/* SPDX-License-Identifier: BSD-2-Clause */
/* The descriptor tables that the generator fills in. */
#pragma once

#include <madfsm/layout.h>

struct wire_value {
	const char *name;
	const char *label;
	uint32_t number;
	uint32_t quantity;
};

struct wire_enum {
	const struct wire_value *values;
	size_t count;
};

struct madfsm_field {
	const char *name;
	const char *symbol;
	enum madfsm_field_kind kind;
	uint16_t at;
	uint16_t bits;
	uint16_t count;
	bool is_secret;
	bool has_mask_per_element;
	uint64_t mask;
	const struct wire_enum *values;
};

struct madfsm_layout {
	const char *name;
	const char *symbol;
	const struct madfsm_field *fields;
	size_t field_count;
	size_t size;
	enum madfsm_modifier modifier;
	uint16_t attribute_id;
	uint8_t mgmt_class;
};

/* Ends in NULL. */
extern const struct madfsm_layout *const wire_attributes[];

static inline size_t wire_field_position(const struct madfsm_field *field, size_t index)
{
	return field->at + index * field->bits;
}

/* Equality without regard to case, spaces, hyphens and underscores. */
bool wire_names_match(const char *a, const char *b);

const char *wire_enum_to_label(const struct wire_enum *values, uint64_t number);
uint32_t wire_enum_to_quantity(const struct wire_enum *values, uint64_t number);
int64_t wire_enum_from_label(const struct wire_enum *values, const char *label);
int64_t wire_enum_from_quantity(const struct wire_enum *values, uint32_t quantity);
