/* SPDX-License-Identifier: BSD-2-Clause */
/* What the two ends of a link say together. */
#include "link.h"

#include <netdisc/link.h>

#include <errno.h>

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
	return detail_lower(port->state, port->peer ? port->peer->state : 0);
}

uint8_t link_get_width(const struct netdisc_port *port)
{
	return detail_lower(port->width, port->peer ? port->peer->width : 0);
}

uint8_t link_get_speed(const struct netdisc_port *port)
{
	return detail_lower(port->speed, port->peer ? port->peer->speed : 0);
}

int netdisc_link_get_width(const struct netdisc_port *port)
{
	return link_get_width(port) ?: -ENODATA;
}

int netdisc_link_get_speed(const struct netdisc_port *port)
{
	return link_get_speed(port) ?: -ENODATA;
}
