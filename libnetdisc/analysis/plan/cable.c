/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells cables from other links, and puts them in order. */
#include "cable.h"

#include "../../graph/host.h"
#include "../../graph/words.h"

static bool is_on_leaf_board(const struct managed_switch *chip)
{
	return g_str_has_prefix(chip->slot, "/L");
}

/*
 * Whether two managed chips are joined by a backplane. Some directors give each chip its own system GUID, so
 * the descriptions decide.
 */
static bool joins_managed_chips(const struct managed_switch *a, const struct managed_switch *b)
{
	if (a->name_length != b->name_length || memcmp(a->name, b->name, a->name_length) != 0)
		return false;

	/* A switch with one chip has no backplane, and a backplane never joins two leaf boards. */
	return *a->slot && *b->slot && strcmp(a->slot, b->slot) != 0 &&
	       !(is_on_leaf_board(a) && is_on_leaf_board(b));
}

uint64_t switch_get_chassis_guid(const struct netdisc_node *node)
{
	const char *stated = strstr(node->description, " GUID=0x");

	return stated ? g_ascii_strtoull(stated + strlen(" GUID="), NULL, 16) : node->system_guid;
}

static bool share_chassis_guid(const struct netdisc_node *a, const struct netdisc_node *b)
{
	const uint64_t guid = switch_get_chassis_guid(a);

	return node_is_switch(b) && guid && guid == switch_get_chassis_guid(b);
}

static bool has_cable_out_of_chassis(const struct netdisc_node *chip)
{
	FOR_EACH_PORT(port, chip)
		if (port->peer && !node_is_aggregation_node(port->peer->node) &&
		    !share_chassis_guid(chip, port->peer->node))
			return true;
	return false;
}

/* Whether the chip has cables of its own, and is linked to a chip of its chassis that has none. */
static bool is_leaf_chip(const struct netdisc_node *chip)
{
	if (!has_cable_out_of_chassis(chip))
		return false;
	FOR_EACH_PORT(port, chip)
		if (port->peer && share_chassis_guid(chip, port->peer->node) &&
		    !has_cable_out_of_chassis(port->peer->node))
			return true;
	return false;
}

enum link_place link_get_place(const struct netdisc_port *port)
{
	const struct netdisc_node *a = port->node, *b = port->peer->node;
	struct managed_switch first, second;

	if (!node_is_switch(a) || !node_is_switch(b))
		return node_is_aggregation_node(a) || node_is_aggregation_node(b) ? LINK_INSIDE
										  : LINK_OUTSIDE;
	if (managed_switch_parse(a->name, &first) && managed_switch_parse(b->name, &second))
		return joins_managed_chips(&first, &second) ? LINK_INSIDE : LINK_OUTSIDE;
	if (a == b || !share_chassis_guid(a, b))
		return LINK_OUTSIDE;
	return is_leaf_chip(a) && is_leaf_chip(b) ? LINK_OUTSIDE : LINK_LIKELY_INSIDE;
}

bool link_may_be_cable(const struct netdisc_port *port)
{
	return port->peer && link_get_place(port) != LINK_INSIDE;
}

int port_compare_by_name(const struct netdisc_port *a, const struct netdisc_port *b)
{
	return nodes_compare_names(a->node, b->node) ?: COMPARE(a->number, b->number);
}

bool port_leads_cable(const struct netdisc_port *port)
{
	if (!link_may_be_cable(port))
		return false;
	if (node_is_switch(port->node) != node_is_switch(port->peer->node))
		return node_is_switch(port->node);
	return port_compare_by_name(port, port->peer) < 0;
}

static int compare_elements(const void *a, const void *b)
{
	return port_compare_by_name(*(const struct netdisc_port *const *)a,
				    *(const struct netdisc_port *const *)b);
}

void ports_sort_by_name(GPtrArray *ports)
{
	g_ptr_array_sort(ports, compare_elements);
}
