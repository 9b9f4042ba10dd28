/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the report of ibnetdiscover --ports. */
#include "attributes.h"
#include "formats.h"
#include "put.h"

#include <netdisc/text.h>

enum { NO_PEER_COLUMNS = 36, USUAL_LANES = 4 };

static void put_end(FILE *stream, const struct netdisc_port *port)
{
	put_text(stream, node_words[port->node->type].ports);
	put_decimal(stream, " ", port_get_base(port)->lid, 5);
	put_decimal(stream, " ", port->number, 2);
	put_hex(stream, " 0x", port_get_key_guid(port), GUID_DIGITS);
}

/* A down port shows whatever its PortInfo holds. Our reader takes one with no width for unknown. */
static void put_idle_rate(FILE *stream, const struct netdisc_port *port)
{
	unsigned lanes = port_decode_width(port);

	if (port->link == NETDISC_LINK_DOWN && !lanes)
		lanes = USUAL_LANES;
	put_rate(stream, lanes, " ", port_decode_speed(port));
}

static void put_line(FILE *stream, const struct netdisc_port *port, bool mark_unknown)
{
	put_end(stream, port);
	put_text(stream, " ");
	if (port->peer) {
		put_rate(stream, port->width, " ", port->speed);
		put_text(stream, " - ");
		put_end(stream, port->peer);
		put_text(stream, " ( '");
		put_name(stream, port->node);
		put_text(stream, "' - '");
		put_name(stream, port->peer->node);
		put_text(stream, "' )\n");
		return;
	}
	if (mark_unknown && port->link == NETDISC_LINK_UNKNOWN)
		put_rate(stream, 0, " ", 0);
	else
		put_idle_rate(stream, port);
	fprintf(stream, "%*s'", NO_PEER_COLUMNS, "");
	put_name(stream, port->node);
	put_text(stream, "'\n");
}

static bool has_links(const struct netdisc_node *node)
{
	FOR_EACH_PORT(port, node)
		if (port->peer)
			return true;
	return false;
}

/*
 * In a file, each port of a switch has a line, so that what is unknown reads back so. An adapter's idle port
 * has none if that can be avoided, since it would read back as a node of its own.
 */
static bool has_line(const struct netdisc_port *port, bool for_file)
{
	if (port->peer)
		return true;
	if (node_is_switch(port->node))
		return for_file || port->known & PORT_INFO || port->link == NETDISC_LINK_DOWN;
	return port->known & PORT_INFO && !(for_file && has_links(port->node));
}

static void put_node(FILE *stream, const struct netdisc_node *node, bool for_file)
{
	for (unsigned number = node->n_ports; number; number--) {
		const struct netdisc_port *port = netdisc_node_get_port(node, number);

		if (has_line(port, for_file))
			put_line(stream, port, for_file);
	}
}

void netdisc_text_write_ports(const struct netdisc_node *node, FILE *stream)
{
	flockfile(stream);
	put_node(stream, node, false);
	funlockfile(stream);
}

/* With the switches last, a file that is cut short has links that lead nowhere. */
void ports_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	FOR_EACH_NODE(node, fabric)
		if (!node_is_switch(node))
			put_node(stream, node, true);
	FOR_EACH_NODE(node, fabric)
		if (node_is_switch(node))
			put_node(stream, node, true);
}
