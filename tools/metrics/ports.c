/* SPDX-License-Identifier: BSD-2-Clause */
#include "ports.h"

bool node_is_switch(const struct netdisc_node *node)
{
	return netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;
}

bool port_is_watched(const struct netdisc_port *port)
{
	return node_is_switch(netdisc_port_get_node(port)) || netdisc_port_get_peer(port);
}

const char *port_get_state_word(const struct netdisc_port *port)
{
	if (netdisc_port_get_link(port) != NETDISC_LINK_DOWN)
		return netdisc_port_state_get_name(netdisc_port_get_state(port));
	return netdisc_port_get_physical_state(port) == MADFSM_PHYS_STATE_DISABLED ? "disabled" : "down";
}

const struct netdisc_port *fabric_find_place(const struct netdisc_fabric *fabric, uint64_t guid,
					     unsigned number)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, guid);

	return node ? netdisc_node_get_port(node, number) : NULL;
}

void add_link_ends(GHashTable *ports, const struct netdisc_port *port)
{
	if (port)
		g_hash_table_add(ports, (void *)port);
	if (port && netdisc_port_get_peer(port))
		g_hash_table_add(ports, (void *)netdisc_port_get_peer(port));
}
