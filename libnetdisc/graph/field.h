/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Access to a node or port by the rows of field-table.h. Private to libnetdisc.
 *
 * An @owner is the node or the port, according to the field. A set of fields is the sum of their bits.
 */
#pragma once

#include "graph.h"

#include <netdisc/field.h>

/* The type says which values are possible, and how JSON shows them. */
enum field_type {
	FIELD_NUMBER,
	FIELD_HEX,
	FIELD_GUID,
	FIELD_FLAG,
	FIELD_WORD,      /* a code that has a word */
	FIELD_WIDTH,     /* a number of lanes */
	FIELD_SPEED,     /* enum netdisc_speed */
	FIELD_TEXT,      /* untrusted bytes, in an array with room for a NUL after them */
	FIELD_ATTRIBUTE, /* the bytes as on the wire, which JSON leaves out */
};

struct netdisc_field {
	const char *key;
	uint32_t bit, source;
	uint16_t offset, size, known_offset;
	struct netdisc_value (*decode)(const void *owner);
	enum field_type type;

	/* The options of a row follow. */
	uint64_t max;             /* the largest value, if the C type could hold more */
	const char *const *words; /* the word for each code, or NULL for a code that means nothing */
	const char *stored_as;    /* the name in snapshots and stores, if that is not the key */
	uint16_t heap_size;       /* the member points to this many bytes, which suits a rare attribute */
	bool is_address;          /* the fact outlasts the port's link, and a switch has it on port 0 alone */
	uint64_t (*settle)(uint64_t number); /* gives one result for values that are no change in a history */
};

extern const struct netdisc_field node_fields[N_NODE_FIELDS], port_fields[N_PORT_FIELDS];

#define ALL_NODE_FIELDS (UINT32_MAX >> (32 - N_NODE_FIELDS))
#define ALL_PORT_FIELDS (UINT32_MAX >> (32 - N_PORT_FIELDS))

/* Takes the first field out of the set *@bits, or returns NULL if that is empty. */
static inline const struct netdisc_field *fields_take(const struct netdisc_field *table, uint32_t *bits)
{
	if (!*bits)
		return NULL;

	const struct netdisc_field *field = &table[__builtin_ctz(*bits)];
	*bits &= *bits - 1;
	return field;
}

/* Visits the fields of @table that are in the set @bits, in their order. `break` leaves the loop. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_FIELD(field, table, bits)                                                                   \
	for (uint32_t field##_rest = (bits), field##_once = 1; field##_once; field##_once = 0)               \
		for (const struct netdisc_field *field; (field = fields_take(table, &field##_rest));)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool field_is_number(const struct netdisc_field *field)
{
	return field->type < FIELD_TEXT;
}

/* The size of a number or an attribute, or of the array that holds a text. */
static inline size_t field_get_size(const struct netdisc_field *field)
{
	return field->heap_size ?: field->size;
}

static inline uint64_t field_get_max(const struct netdisc_field *field)
{
	return field->max ?: UINT64_MAX >> (64 - CHAR_BIT * field->size);
}

/* Returns false, and leaves *@ret alone, if the value is not known. */
bool field_get(const struct netdisc_field *field, const void *owner, struct netdisc_value *ret);

/* These set that field alone. A value that it cannot have there makes it unknown, and gives false. */
bool field_set(const struct netdisc_field *field, void *owner, const struct netdisc_value *value);
bool field_set_number(const struct netdisc_field *field, void *owner, uint64_t number);
void field_forget(const struct netdisc_field *field, void *owner);

/* Like field_set(), but an attribute also sets the later fields that it holds. */
bool field_restore(const struct netdisc_field *field, void *owner, const struct netdisc_value *value);

/* Sets the fields of a set to what their sources say. */
void fields_decode(const struct netdisc_field *table, uint32_t bits, void *owner);

/* Whether both have the same value, or neither has any. */
bool field_equal(const struct netdisc_field *field, const void *a, const void *b);

/* Whether @owner has the value that its attributes give, or has none where they give none. */
bool field_follows_from_source(const struct netdisc_field *field, const void *owner);

/* Gives @owner the values that @from has for a set of fields, and forgets those that @from lacks. */
void fields_copy(const struct netdisc_field *table, uint32_t bits, void *owner, const void *from);

/* The sets of the fields that any of the attributes in the set @sources holds. */
uint32_t node_get_fields_held_by(uint32_t sources);
uint32_t port_get_fields_held_by(uint32_t sources);

/* The set of a port's fields that are addresses. */
uint32_t port_get_address_fields(void);

/* These say whether all fields are equal. They are compiled from the table, because a diff calls them often.
 */
bool node_fields_equal(const struct netdisc_node *a, const struct netdisc_node *b);
bool port_fields_equal(const struct netdisc_port *a, const struct netdisc_port *b);

/* The sets of the fields whose values are on the heap, and so cannot be copied with their struct. */
uint32_t node_get_heap_fields(void);
uint32_t port_get_heap_fields(void);

/* After a struct was copied, this gives @copy values of its own for the set @bits of such fields. */
void fields_unshare(const struct netdisc_field *table, uint32_t bits, void *copy);
