/* SPDX-License-Identifier: BSD-2-Clause */
/* Names places, nodes and rates. */
#include "words.h"

#include <stdio.h>

void place_append_by_name(GString *text, const char *name, unsigned port)
{
	g_string_append(text, name);
	if (port)
		g_string_append_printf(text, " port %u", port);
}

void place_append(GString *text, const char *before, const struct netdisc_port *port)
{
	g_string_append(text, before);
	place_append_by_name(text, netdisc_node_get_name(port->node), port->number);
}

char *place_describe(const struct netdisc_port *port)
{
	GString *text = g_string_new(NULL);

	place_append(text, "", port);
	return g_string_free(text, FALSE);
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
