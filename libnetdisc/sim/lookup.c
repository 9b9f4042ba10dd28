/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds nodes and ports in the model. */
#include "model.h"

struct sim_node *sim_find_node(const struct netdisc_sim *sim, uint64_t guid)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(sim->fabric, guid);

	return node ? &sim->nodes[netdisc_node_get_index(node)] : NULL;
}

struct sim_port *sim_find_port(const struct netdisc_sim *sim, struct sim_place place)
{
	struct sim_node *node = sim_find_node(sim, place.guid);

	return node && place.port <= node->n_ports && (place.port || node->is_switch)
		       ? &node->ports[place.port]
		       : NULL;
}

struct sim_port *sim_node_get_first_port(const struct sim_node *node)
{
	FOR_EACH_PORT(port, node)
		if (port_is_up(port))
			return port;
	return &node->ports[!node->is_switch];
}

struct sim_port *sim_get_default_port(const struct netdisc_sim *sim)
{
	const struct netdisc_origin *origin = netdisc_fabric_get_origin(sim->fabric);
	const struct netdisc_node *known =
		origin ? netdisc_fabric_find_node(sim->fabric, origin->node_guid) : NULL;

	if (known) {
		const struct sim_node *start = &sim->nodes[netdisc_node_get_index(known)];
		bool has_port = origin->port && origin->port <= start->n_ports;

		return has_port ? port_get_base(&start->ports[origin->port]) : sim_node_get_first_port(start);
	}
	FOR_EACH_NODE(node, sim)
		if (netdisc_node_get_type(node->source) == NETDISC_NODE_CA)
			return sim_node_get_first_port(node);
	return sim->n_nodes ? sim_node_get_first_port(sim->nodes) : NULL;
}

struct sim_port *sim_get_manager(const struct netdisc_sim *sim)
{
	return sim->subnet.has_manager ? sim_find_port(sim, sim->subnet.manager) : NULL;
}

uint16_t sim_get_sm_lid(const struct netdisc_sim *sim)
{
	const struct sim_port *manager = sim_get_manager(sim);

	return manager ? manager->lid : 0;
}
