/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns the rows of field-table.h into arrays and functions. */
#include "field.h"

/* ---- What the rows use ---- */

#define NO_VALUE ((struct netdisc_value){ 0 })
#define NUMBER_VALUE(expression) ((struct netdisc_value){ .number = (expression) })
#define TEXT_VALUE(text, most) ((struct netdisc_value){ .bytes = (text), .size = strnlen(text, most) })
#define WORDS(...)                                                                                           \
	.words = (const char *const[]){ __VA_ARGS__ },                                                       \
	.max = sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *) - 1

static bool port_has_rate(const struct netdisc_port *port)
{
	return port->number && port->state != MADFSM_PORT_STATE_DOWN;
}

/* A PortInfo whose logical state has since been corrected says nothing about the physical one. */
static unsigned port_decode_physical_state(const struct netdisc_port *port)
{
	if (port->state != madfsm_port_info_get_port_state(&port->info))
		return 0;
	return madfsm_port_info_get_port_physical_state(&port->info);
}

/* A port without a link keeps trying to train, and one with a link recovers from errors without losing it. */
static uint64_t physical_state_settle(uint64_t state)
{
	if (state == MADFSM_PHYS_STATE_TRAINING)
		return MADFSM_PHYS_STATE_POLLING;
	return state == MADFSM_PHYS_STATE_ERROR_RECOVERY ? MADFSM_PHYS_STATE_LINK_UP : state;
}

/* ---- The arrays ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression): the arguments are names and types */

#define DECODER(name, c_type, member, from, value, ...)                                                      \
	static struct netdisc_value decode_##name(const void *owner)                                         \
	{                                                                                                    \
		G_GNUC_UNUSED const struct netdisc_node *node = owner;                                       \
		G_GNUC_UNUSED const struct netdisc_port *port = owner;                                       \
		return value;                                                                                \
	}

NODE_FIELDS(DECODER)
PORT_FIELDS(DECODER)

#define ELEMENT(owner, name, c_type, member, from, value, ...)                                               \
	{ .key = #member,                                                                                    \
	  .bit = name,                                                                                       \
	  .source = from,                                                                                    \
	  .offset = offsetof(owner, member),                                                                 \
	  .size = sizeof(c_type),                                                                            \
	  .known_offset = offsetof(owner, known),                                                            \
	  .decode = decode_##name,                                                                           \
	  .type = __VA_ARGS__ },
#define NODE_ELEMENT(...) ELEMENT(struct netdisc_node, __VA_ARGS__)
#define PORT_ELEMENT(...) ELEMENT(struct netdisc_port, __VA_ARGS__)

const struct netdisc_field node_fields[N_NODE_FIELDS] = { NODE_FIELDS(NODE_ELEMENT) };
const struct netdisc_field port_fields[N_PORT_FIELDS] = { PORT_FIELDS(PORT_ELEMENT) };

/* ---- Functions that run for every port. The compiler reduces each to a few instructions. ---- */

#define IF_HELD(name, c_type, member, from, ...) | ((from)&sources ? name : 0)
#define IF_ADDRESS(name, ...) | (table[name##_INDEX].is_address ? name : 0)
#define IF_ON_HEAP(name, ...) | (table[name##_INDEX].heap_size ? name : 0)
#define AND_EQUAL(name, ...) &&member_equal(&table[name##_INDEX], a->known, a, b)

/* NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression) */

uint32_t node_get_fields_held_by(uint32_t sources)
{
	return 0 NODE_FIELDS(IF_HELD);
}

uint32_t port_get_fields_held_by(uint32_t sources)
{
	return 0 PORT_FIELDS(IF_HELD);
}

uint32_t port_get_address_fields(void)
{
	const struct netdisc_field *table = port_fields;

	return 0 PORT_FIELDS(IF_ADDRESS);
}

uint32_t node_get_heap_fields(void)
{
	const struct netdisc_field *table = node_fields;

	return 0 NODE_FIELDS(IF_ON_HEAP);
}

uint32_t port_get_heap_fields(void)
{
	const struct netdisc_field *table = port_fields;

	return 0 PORT_FIELDS(IF_ON_HEAP);
}

/* A member that is not known is zero, as is the rest of a text's array, so whole members can be compared. */
__attribute__((always_inline)) static inline bool member_equal(const struct netdisc_field *field,
							       uint32_t known, const void *a, const void *b)
{
	if (field->heap_size)
		return !(known & field->bit) || field_equal(field, a, b);
	return !memcmp((const char *)a + field->offset, (const char *)b + field->offset, field->size);
}

bool node_fields_equal(const struct netdisc_node *a, const struct netdisc_node *b)
{
	const struct netdisc_field *table = node_fields;

	return a->known == b->known NODE_FIELDS(AND_EQUAL);
}

bool port_fields_equal(const struct netdisc_port *a, const struct netdisc_port *b)
{
	const struct netdisc_field *table = port_fields;

	return a->known == b->known PORT_FIELDS(AND_EQUAL);
}
