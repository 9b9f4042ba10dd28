/* SPDX-License-Identifier: BSD-2-Clause */
/* What the two ends of a link say together. */
#include "link.h"

bool port_leads_link(const struct netdisc_port *port)
{
	const struct netdisc_port *peer = port->peer;

	if (!peer)
		return false;
	if (node_is_switch(port->node) != node_is_switch(peer->node))
		return node_is_switch(port->node);
	return port->node == peer->node ? port->number < peer->number : port->node->guid < peer->node->guid;
}

uint8_t link_get_state(const struct netdisc_port *port)
{
	return detail_lower(port->state, port->peer->state);
}

uint8_t link_get_width(const struct netdisc_port *port)
{
	return detail_lower(port->width, port->peer->width);
}

uint8_t link_get_speed(const struct netdisc_port *port)
{
	return detail_lower(port->speed, port->peer->speed);
}
