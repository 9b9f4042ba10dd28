/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turns the rows of field-table.h into the arrays node_fields and port_fields. They stand in a header so that
 * the compiler sees their content wherever it is used. Each file has its own copy, so compare fields by their
 * bits and not by their addresses.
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
	struct netdisc_field_value (*decode)(const void *owner);
	bool is_of_port;
	enum field_type type;

	/* The options of a row follow. */
	uint64_t max;             /* the largest value, if the C type could hold more */
	const char *const *words; /* the word for each code, or NULL for a code that means nothing */
	const char *stored_as;    /* the name in snapshots and stores, if that is not the key */
	uint16_t heap_size;       /* the member points to this many bytes, which suits a rare attribute */
	bool is_address;          /* the fact outlasts the port's link, and a switch has it on port 0 alone */
	bool is_momentary; /* the node's fact holds only at the fabric's time, and equality ignores it */
	uint64_t (*settle)(uint64_t number); /* maps a passing value to the lasting one that it counts as */
};

/* ---- What the rows use ---- */

#define NO_VALUE ((struct netdisc_field_value){ 0 })
#define NUMBER_VALUE(expression) ((struct netdisc_field_value){ .number = (expression) })
#define WORDS(...)                                                                                           \
	.words = (const char *const[]){ __VA_ARGS__ },                                                       \
	.max = sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *) - 1

static inline bool port_has_rate(const struct netdisc_port *port)
{
	return port->number && port->state != MADFSM_PORT_STATE_DOWN;
}

/* A PortInfo whose logical state has since been corrected says nothing about the physical one. */
static inline unsigned port_decode_physical_state(const struct netdisc_port *port)
{
	if (port->state != madfsm_port_info_get_port_state(&port->info))
		return 0;
	return madfsm_port_info_get_port_physical_state(&port->info);
}

/* A port without a link keeps trying to train, and one with a link recovers from errors without losing it. */
static inline uint64_t physical_state_settle(uint64_t state)
{
	if (state == MADFSM_PHYS_STATE_TRAINING)
		return MADFSM_PHYS_STATE_POLLING;
	return state == MADFSM_PHYS_STATE_ERROR_RECOVERY ? MADFSM_PHYS_STATE_LINK_UP : state;
}

/* ---- The arrays ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression): the arguments are names and types */

#define FIELD_DECODER(name, c_type, member, from, value, ...)                                                \
	static inline struct netdisc_field_value decode_##name(const void *owner)                            \
	{                                                                                                    \
		G_GNUC_UNUSED const struct netdisc_node *node = owner;                                       \
		G_GNUC_UNUSED const struct netdisc_port *port = owner;                                       \
		return value;                                                                                \
	}

NODE_FIELDS(FIELD_DECODER)
PORT_FIELDS(FIELD_DECODER)

#define FIELD_ELEMENT(owner, of_port, name, c_type, member, from, value, ...)                                \
	{ .key = #member,                                                                                    \
	  .bit = name,                                                                                       \
	  .source = from,                                                                                    \
	  .offset = offsetof(owner, member),                                                                 \
	  .size = sizeof(c_type),                                                                            \
	  .known_offset = offsetof(owner, known),                                                            \
	  .decode = decode_##name,                                                                           \
	  .is_of_port = of_port,                                                                             \
	  .type = __VA_ARGS__ },
#define NODE_ELEMENT(...) FIELD_ELEMENT(struct netdisc_node, false, __VA_ARGS__)
#define PORT_ELEMENT(...) FIELD_ELEMENT(struct netdisc_port, true, __VA_ARGS__)

static const struct netdisc_field node_fields[N_NODE_FIELDS] = { NODE_FIELDS(NODE_ELEMENT) };
static const struct netdisc_field port_fields[N_PORT_FIELDS] = { PORT_FIELDS(PORT_ELEMENT) };

/* NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression) */
