/* SPDX-License-Identifier: BSD-2-Clause */
/* Which older details a merge keeps: those that the newer side lacks and has not made stale. */
#include "assemble.h"

/*
 * Copies the fields of the set @wanted from @older to @owner. A raw attribute is left out if @owner has
 * another value for any field that it holds, since the attribute would then contradict that field.
 */
FIELD_INLINE void inherit_fields(const struct netdisc_field *table, uint32_t wanted, void *owner,
				 const void *older)
{
	const uint32_t attributes = fields_get_attributes(table),
		       older_known = *field_get_known(table, older);

	fields_copy(table, wanted & ~attributes, owner, older);
	FOR_EACH_FIELD(field, table, wanted & attributes)
		if (!fields_equal(table, fields_held_by(table, field->bit) & older_known, owner, older))
			wanted &= ~field->bit;
	fields_copy(table, wanted & attributes, owner, older);
}

void node_inherit(struct netdisc_node *node, const struct netdisc_node *older)
{
	inherit_fields(node_fields, older->known & ~node->known & ~fields_held_by(node_fields, node->known),
		       node, older);
}

void node_take_momentary_fields(struct netdisc_node *node, const struct netdisc_node *first,
				const struct netdisc_node *second)
{
	FOR_EACH_FIELD(field, node_fields, node_get_momentary_fields()) {
		struct netdisc_field_value value;

		if ((first && field_get(field, first, &value)) ||
		    (second && field_get(field, second, &value)))
			field_set(field, node, &value);
		else
			field_forget(field, node);
	}
}

/*
 * An attribute settles all the fields that it holds, even if it has a code that we do not know. The exception
 * is the speed, whose decoding also needs the capabilities of port 0 and the vendor's attribute.
 */
static uint32_t get_settled_fields(const struct netdisc_port *newer)
{
	const uint32_t held = fields_held_by(port_fields, newer->known);

	if (held & PORT_SPEED && port_get_base(newer)->known & PORT_INFO && !port_decode_speed(newer))
		return held;
	return held & ~PORT_SPEED;
}

static void inherit_all(struct netdisc_port *port, const struct netdisc_port *older,
			const struct netdisc_port *newer)
{
	if (port_may_hide_fdr10(newer, older))
		port->speed = older->speed;
	if (!(older->known & ~port->known))
		return;

	uint32_t wanted = older->known & ~port->known & ~get_settled_fields(newer);

	/* A PortInfo with an unknown code for its state is contradicted by any known state. */
	if (port->state && !older->state)
		wanted &= ~PORT_INFO;
	inherit_fields(port_fields, wanted, port, older);

	/* The vendor's attribute adds to the PortInfo, and holds only for the speed it went with. */
	if (wanted & PORT_MLNX_INFO && (!(port->known & PORT_INFO) || port->speed != older->speed))
		field_forget(&port_fields[PORT_MLNX_INFO_INDEX], port);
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
