/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Access to a node or port by the rows of field-table.h. Private to libnetdisc.
 *
 * An @owner is the node or the port, according to the field. A set of fields is the sum of their bits.
 *
 * All of this is inline, and FOR_EACH_FIELD is unrolled. The compiler therefore reduces a loop over a table
 * to the code that one would write for each member by hand, which keeps loading and comparing as fast.
 */
#pragma once

#include "field-arrays.h"

#define FIELD_INLINE __attribute__((always_inline)) static inline

/* clang would warn about each loop that it declines to unroll, so it is left to decide by itself. */
#ifdef __clang__
#define FIELD_UNROLL
#else
#define FIELD_UNROLL _Pragma("GCC unroll 32")
#endif

#define ALL_FIELDS UINT32_MAX

FIELD_INLINE unsigned fields_count(const struct netdisc_field *table)
{
	return table->is_of_port ? N_PORT_FIELDS : N_NODE_FIELDS;
}

/* Visits the fields of @table that are in the set @bits, in their order. Do not leave it by `break`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
/* clang-format off */
#define FOR_EACH_FIELD(field, table, bits) \
	FIELD_UNROLL \
	for (uint32_t field##_index = 0, field##_bits = (bits), field##_count = fields_count(table); \
	     field##_index < field##_count; field##_index++) \
		for (const struct netdisc_field *field = &(table)[field##_index]; \
		     field && field##_bits >> field##_index & 1; field = NULL)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- Sets of fields ---- */

/* The fields that any of the attributes in the set @sources holds. */
FIELD_INLINE uint32_t fields_held_by(const struct netdisc_field *table, uint32_t sources)
{
	uint32_t bits = 0;

	FOR_EACH_FIELD(field, table, ALL_FIELDS)
		bits |= field->source & sources ? field->bit : 0;
	return bits;
}

FIELD_INLINE uint32_t fields_get_attributes(const struct netdisc_field *table)
{
	uint32_t bits = 0;

	FOR_EACH_FIELD(field, table, ALL_FIELDS)
		bits |= field->type == FIELD_ATTRIBUTE ? field->bit : 0;
	return bits;
}

FIELD_INLINE uint32_t port_get_address_fields(void)
{
	uint32_t bits = 0;

	FOR_EACH_FIELD(field, port_fields, ALL_FIELDS)
		bits |= field->is_address ? field->bit : 0;
	return bits;
}

FIELD_INLINE uint32_t node_get_momentary_fields(void)
{
	uint32_t bits = 0;

	FOR_EACH_FIELD(field, node_fields, ALL_FIELDS)
		bits |= field->is_momentary ? field->bit : 0;
	return bits;
}

/* ---- One field ---- */

FIELD_INLINE bool field_is_number(const struct netdisc_field *field)
{
	return field->type < FIELD_TEXT;
}

/* The size of a number or an attribute, or of the array that holds a text. */
FIELD_INLINE size_t field_get_size(const struct netdisc_field *field)
{
	return field->heap_size ?: field->size;
}

FIELD_INLINE uint64_t field_get_max(const struct netdisc_field *field)
{
	return field->max
		       ?: field->size < sizeof(uint64_t) ? (UINT64_C(1) << CHAR_BIT * field->size) - 1
							 : UINT64_MAX;
}

FIELD_INLINE uint32_t *field_get_known(const struct netdisc_field *field, const void *owner)
{
	return (void *)((char *)owner + field->known_offset);
}

/* A node's members are packed, so every access goes through memcpy(). */
FIELD_INLINE void *field_get_member(const struct netdisc_field *field, const void *owner)
{
	return (char *)owner + field->offset;
}

FIELD_INLINE void *field_get_bytes(const struct netdisc_field *field, const void *owner)
{
	void *bytes = field_get_member(field, owner);

	if (field->heap_size)
		memcpy(&bytes, bytes, sizeof bytes);
	return bytes;
}

FIELD_INLINE uint64_t field_load_number(const void *member, size_t size)
{
	uint16_t two;
	uint32_t four;
	uint64_t eight;

	if (size == sizeof(uint8_t))
		return *(const uint8_t *)member;
	if (size == sizeof two)
		return *(uint16_t *)memcpy(&two, member, sizeof two);
	if (size == sizeof four)
		return *(uint32_t *)memcpy(&four, member, sizeof four);
	return *(uint64_t *)memcpy(&eight, member, sizeof eight);
}

FIELD_INLINE void field_store_number(void *member, size_t size, uint64_t number)
{
	if (size == sizeof(uint8_t))
		*(uint8_t *)member = (uint8_t)number;
	else if (size == sizeof(uint16_t))
		memcpy(member, &(uint16_t){ (uint16_t)number }, sizeof(uint16_t));
	else if (size == sizeof(uint32_t))
		memcpy(member, &(uint32_t){ (uint32_t)number }, sizeof(uint32_t));
	else
		memcpy(member, &number, sizeof number);
}

/* Returns false, and leaves *@ret alone, if the value is not known. */
FIELD_INLINE bool field_get(const struct netdisc_field *field, const void *owner,
			    struct netdisc_field_value *ret)
{
	if (!(*field_get_known(field, owner) & field->bit))
		return false;
	if (field_is_number(field)) {
		*ret = (struct netdisc_field_value){ field_load_number(field_get_member(field, owner),
								       field->size) };
		return true;
	}

	const void *bytes = field_get_bytes(field, owner);
	*ret = (struct netdisc_field_value){ 0, bytes,
					     field->type == FIELD_TEXT ? strlen(bytes)
								       : field_get_size(field) };
	return true;
}

FIELD_INLINE bool field_is_possible_number(const struct netdisc_field *field, uint64_t number)
{
	switch (field->type) {
	case FIELD_WORD:
		return number <= field->max && field->words[number];
	case FIELD_WIDTH:
		return number < 16 && (1 << 1 | 1 << 2 | 1 << 4 | 1 << 8 | 1 << 12) >> number & 1;
	case FIELD_SPEED:
		return number <= UINT8_MAX && netdisc_speed_get_name((unsigned)number);
	default:
		return number <= field_get_max(field);
	}
}

FIELD_INLINE bool field_has_place(const struct netdisc_field *field, const void *owner)
{
	return !field->is_address || owner == port_get_base(owner);
}

FIELD_INLINE bool field_is_possible(const struct netdisc_field *field, const void *owner,
				    const struct netdisc_field_value *value)
{
	if (!field_has_place(field, owner) || field_is_number(field) != !value->bytes)
		return false;
	if (field_is_number(field))
		return field_is_possible_number(field, value->number);
	if (field->type == FIELD_TEXT)
		return value->size < field_get_size(field) && !memchr(value->bytes, '\0', value->size);
	return value->size == field_get_size(field);
}

/* Keeps what depends on a member in step with it, and keeps keys and routes out of the attributes. */
FIELD_INLINE void field_follow_change(const struct netdisc_field *field, void *owner)
{
	if (!field->is_of_port && field->bit == NODE_DESCRIPTION) {
		node_update_name(owner);
	} else if (!field->is_of_port && field->bit == NODE_INFO) {
		struct netdisc_node *node = owner;

		madfsm_node_info_set_local_port_num(&node->info, 0);
		if (!node_is_switch(node))
			madfsm_node_info_set_port_guid(&node->info, 0);
	} else if (field->is_of_port && field->bit == PORT_INFO) {
		struct netdisc_port *port = owner;

		madfsm_port_info_set_m_key(&port->info, 0);
		madfsm_port_info_set_local_port_num(&port->info, 0);
	}
}

FIELD_INLINE void field_forget(const struct netdisc_field *field, void *owner)
{
	if (!(*field_get_known(field, owner) & field->bit))
		return;
	if (field->heap_size)
		g_free(field_get_bytes(field, owner));
	memset(field_get_member(field, owner), 0, field->size);
	*field_get_known(field, owner) &= ~field->bit;
	field_follow_change(field, owner);
}

/*
 * This and field_set() set that field alone. A value that it cannot have there makes it unknown, and gives
 * false.
 */
FIELD_INLINE bool field_set_number(const struct netdisc_field *field, void *owner, uint64_t number)
{
	if (!field_is_possible_number(field, number) || !field_has_place(field, owner)) {
		field_forget(field, owner);
		return false;
	}
	field_store_number(field_get_member(field, owner), field->size, number);
	*field_get_known(field, owner) |= field->bit;
	return true;
}

FIELD_INLINE bool field_set(const struct netdisc_field *field, void *owner,
			    const struct netdisc_field_value *value)
{
	if (field_is_number(field) && !value->bytes)
		return field_set_number(field, owner, value->number);
	if (!value->bytes || !field_is_possible(field, owner, value)) {
		field_forget(field, owner);
		return false;
	}
	if (field->heap_size && !(*field_get_known(field, owner) & field->bit))
		memcpy(field_get_member(field, owner), &(void *){ g_malloc(field->heap_size) },
		       sizeof(void *));

	/* The value may be the owner's own. */
	char *bytes = memmove(field_get_bytes(field, owner), value->bytes, value->size);
	if (field->type == FIELD_TEXT)
		memset(bytes + value->size, 0, field_get_size(field) - value->size);
	*field_get_known(field, owner) |= field->bit;
	field_follow_change(field, owner);
	return true;
}

/* NULL is a value that is not known. */
FIELD_INLINE bool field_values_equal(const struct netdisc_field_value *a, const struct netdisc_field_value *b)
{
	if (!a || !b)
		return a == b;
	if (!a->bytes || !b->bytes)
		return a->bytes == b->bytes && a->number == b->number;
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

/* Whether @owner has the value that its attributes give, or has none where they give none. */
FIELD_INLINE bool field_follows_from_source(const struct netdisc_field *field, const void *owner)
{
	struct netdisc_field_value own;

	if (!(*field_get_known(field, owner) & field->source))
		return !(*field_get_known(field, owner) & field->bit);

	const struct netdisc_field_value decoded = field->decode(owner);
	return field_get(field, owner, &own) ? field_values_equal(&own, &decoded)
					     : !field_is_possible(field, owner, &decoded);
}

/* ---- Several fields ---- */

/* Sets the fields of the set @bits to what their sources say. */
FIELD_INLINE void fields_decode(const struct netdisc_field *table, uint32_t bits, void *owner)
{
	FOR_EACH_FIELD(field, table, bits) {
		const struct netdisc_field_value value = field->decode(owner);

		field_set(field, owner, &value);
	}
}

/* After an attribute was restored from a file, this sets the fields that it holds and the file may lack. */
FIELD_INLINE void field_decode_later(const struct netdisc_field *attribute, void *owner)
{
	const uint32_t later = ~(attribute->bit - 1);

	if (attribute->is_of_port)
		fields_decode(port_fields, fields_held_by(port_fields, attribute->bit) & later, owner);
	else
		fields_decode(node_fields, fields_held_by(node_fields, attribute->bit) & later, owner);
}

/* Gives @owner the values that @from has for the set @bits. */
FIELD_INLINE void fields_copy(const struct netdisc_field *table, uint32_t bits, void *owner, const void *from)
{
	struct netdisc_field_value value;

	FOR_EACH_FIELD(field, table, bits)
		if (field_get(field, from, &value))
			field_set(field, owner, &value);
}

/* Whether each field of the set @bits has the same value in both, or has none in either. */
FIELD_INLINE bool fields_equal(const struct netdisc_field *table, uint32_t bits, const void *a, const void *b)
{
	const uint32_t known = *field_get_known(table, a) & bits;

	if (known != (*field_get_known(table, b) & bits))
		return false;
	/* The rest of a text's array is zero, so whole members can be compared. */
	FOR_EACH_FIELD(field, table, known)
		if (memcmp(field_get_bytes(field, a), field_get_bytes(field, b), field_get_size(field)) != 0)
			return false;
	return true;
}

/* After a struct was copied, this gives the @copy its own values of the fields that are on the heap. */
FIELD_INLINE void fields_unshare(const struct netdisc_field *table, void *copy)
{
	FOR_EACH_FIELD(field, table, *field_get_known(table, copy))
		if (field->heap_size) {
			void *bytes = g_memdup2(field_get_bytes(field, copy), field->heap_size);

			memcpy(field_get_member(field, copy), &bytes, sizeof bytes);
		}
}

/* Forgets the fields that are on the heap, before their struct is freed or overwritten. */
FIELD_INLINE void fields_release(const struct netdisc_field *table, void *owner)
{
	FOR_EACH_FIELD(field, table, ALL_FIELDS)
		if (field->heap_size)
			field_forget(field, owner);
}
