/* SPDX-License-Identifier: BSD-2-Clause */
/* Which older details a merge keeps: those that the newer side lacks and has not made stale. */
#include "assemble.h"

/* Copies the fields of the set @bits that are no attributes. */
static void inherit_facts(const struct netdisc_field *table, uint32_t bits, void *owner, const void *older)
{
	FOR_EACH_FIELD(field, table, bits)
		if (field->type != FIELD_ATTRIBUTE)
			fields_copy(table, field->bit, owner, older);
}

static bool all_equal(const struct netdisc_field *table, uint32_t bits, const void *a, const void *b)
{
	FOR_EACH_FIELD(field, table, bits)
		if (!field_equal(field, a, b))
			return false;
	return true;
}

/* An older attribute is kept only if the result agrees with all that was read from it. */
void node_inherit(struct netdisc_node *node, const struct netdisc_node *older)
{
	const uint32_t settled = node_get_fields_held_by(node->known);

	inherit_facts(node_fields, older->known & ~node->known & ~settled, node, older);
	FOR_EACH_FIELD(field, node_fields, older->known & ~node->known & ~settled)
		if (all_equal(node_fields, node_get_fields_held_by(field->bit) & older->known, node, older))
			fields_copy(node_fields, field->bit, node, older);
}

/*
 * An attribute settles all the fields that it holds, even if it has a code that we do not know. The exception
 * is the speed, whose decoding also needs the capabilities of port 0 and the vendor's attribute.
 */
static uint32_t get_settled_fields(const struct netdisc_port *newer)
{
	const uint32_t held = port_get_fields_held_by(newer->known);

	if (held & PORT_SPEED && port_get_base(newer)->known & PORT_INFO && !port_decode_speed(newer))
		return held;
	return held & ~PORT_SPEED;
}

static bool attribute_still_holds(uint32_t attribute, const struct netdisc_port *port,
				  const struct netdisc_port *older)
{
	if (attribute == PORT_INFO && port->state != older->state)
		return false;
	if (attribute == PORT_MLNX_INFO && (!(port->known & PORT_INFO) || port->speed != older->speed))
		return false;
	return all_equal(port_fields, port_get_fields_held_by(attribute) & older->known, port, older);
}

static void inherit_all(struct netdisc_port *port, const struct netdisc_port *older,
			const struct netdisc_port *newer)
{
	if (port_may_hide_fdr10(newer, older))
		port->speed = older->speed;
	if (!(older->known & ~port->known))
		return;

	const uint32_t wanted = older->known & ~get_settled_fields(newer);
	inherit_facts(port_fields, wanted & ~port->known, port, older);
	FOR_EACH_FIELD(field, port_fields, wanted & ~port->known)
		if (attribute_still_holds(field->bit, port, older))
			fields_copy(port_fields, field->bit, port, older);
}

static bool is_up(const struct netdisc_port *port)
{
	return !port_is_down(port) && (port->peer || port->known & (PORT_STATE | PORT_WIDTH | PORT_SPEED));
}

static bool link_is_unchanged(const struct netdisc_port *older, const struct netdisc_port *newer,
			      bool survives)
{
	if (older->peer)
		return survives || port_same_peer(older, newer);
	return !(is_up(older) && port_is_down(newer)) && !(port_is_down(older) && is_up(newer));
}

void port_inherit_addresses(struct netdisc_port *port, const struct netdisc_port *older)
{
	fields_copy(port_fields, port_get_address_fields() & ~port->known, port, older);
}

void port_inherit(struct netdisc_port *port, const struct netdisc_port *older,
		  const struct netdisc_port *newer, bool survives)
{
	bool stays_down = older->link == NETDISC_LINK_DOWN && newer->link == NETDISC_LINK_UNKNOWN;

	/* A down port stays down until its far end is seen, so that a diff then calls that end added. */
	if (stays_down)
		port->link = NETDISC_LINK_DOWN;
	if (!port->number || link_is_unchanged(older, newer, survives))
		inherit_all(port, older, newer);
	else if (stays_down)
		port_copy_details(port, older);
	else if (newer->peer)
		port_inherit_addresses(port, older);
}

void port_forget_link(struct netdisc_port *port)
{
	FOR_EACH_FIELD(field, port_fields, port->known & ~port_get_address_fields())
		field_forget(field, port);
}
