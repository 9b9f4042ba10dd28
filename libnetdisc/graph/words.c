/* SPDX-License-Identifier: BSD-2-Clause */
/* Names places, nodes and rates. */
#include "words.h"

#include <inttypes.h>
#include <stdio.h>

void node_append(GString *text, const char *before, const struct netdisc_node *node)
{
	g_string_append(text, before);
	g_string_append(text, netdisc_node_get_short_name(node));
	if (netdisc_node_shares_name(node))
		g_string_append_printf(text, " (0x%016" PRIx64 ")", node->guid);
}

char *netdisc_node_describe(const struct netdisc_node *node)
{
	GString *text = g_string_new(NULL);

	node_append(text, "", node);
	return g_string_free(text, FALSE);
}

void place_append(GString *text, const char *before, const struct netdisc_port *port)
{
	char label[NETDISC_LABEL_TEXT_SIZE];

	node_append(text, before, port->node);
	if (port->number)
		g_string_append_printf(text, " port %u", port->number);
	if (netdisc_port_format_label(port, label))
		g_string_append_printf(text, " (panel %s)", label);
}

char *place_describe(const struct netdisc_port *port)
{
	GString *text = g_string_new(NULL);

	place_append(text, "", port);
	return g_string_free(text, FALSE);
}

char *netdisc_port_describe(const struct netdisc_port *port)
{
	return place_describe(port);
}

char *rate_format(unsigned lanes, enum netdisc_speed speed, char text[RATE_TEXT_SIZE])
{
	snprintf(text, RATE_TEXT_SIZE, "%.0u%s%s", lanes, lanes ? "x" : "",
		 netdisc_speed_get_name(speed) ?: "");
	return text;
}

const char *node_describe_type(const struct netdisc_node *node)
{
	return node_is_switch(node) ? "switch" : node->type == NETDISC_NODE_CA ? "adapter" : "router";
}

void place_append_way_to(GString *text, const char *before, const struct netdisc_node *node)
{
	const struct netdisc_port *way = NULL;

	FOR_EACH_PORT(port, node)
		if (port->peer && (!way || (!node_is_switch(way->node) && node_is_switch(port->peer->node))))
			way = port->peer;
	if (way)
		place_append(text, before, way);
}

int nodes_compare_names(const struct netdisc_node *a, const struct netdisc_node *b)
{
	if (a == b)
		return 0;
	return strverscmp(netdisc_node_get_short_name(a), netdisc_node_get_short_name(b))
		       ?: COMPARE(a->guid, b->guid);
}
