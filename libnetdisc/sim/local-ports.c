/* SPDX-License-Identifier: BSD-2-Clause */
/* Chooses and lists the ports on which engines can be opened. */
#include "model.h"

#include <netdisc/host.h>

#include <inttypes.h>

int sim_refuse_removed(uint64_t guid, struct madfsm_error *error)
{
	return madfsm_error_set(error, -ENODEV, "the simulated device 0x%016" PRIx64 " has been removed",
				guid);
}

int sim_choose_port(const struct netdisc_sim *sim, uint64_t guid, unsigned port, const struct sim_port **ret,
		    struct madfsm_error *error)
{
	const struct sim_port *chosen = sim_get_default_port(sim);

	if (!chosen)
		return madfsm_error_set(error, -ENODEV, "the simulated fabric has no nodes");

	const struct sim_node *node = guid ? sim_find_node(sim, guid) : chosen->node;
	if (!node)
		return madfsm_error_set(error, -ENODEV, "the simulated fabric has no node 0x%016" PRIx64,
					guid);
	if (port > node->n_ports)
		return madfsm_error_set(error, -ENODEV, "%s has no port %u: its last is %u",
					netdisc_node_get_name(node->source), port, node->n_ports);
	if (port)
		chosen = port_get_base(&node->ports[port]);
	else if (node != chosen->node)
		chosen = sim_node_get_first_port(node);
	if (!port_is_present(chosen))
		return sim_refuse_removed(node_get_guid(node), error);
	*ret = chosen;
	return 0;
}

static void list_port(GArray *list, const struct sim_port *port)
{
	const struct netdisc_origin entry = { node_get_guid(port->node), sim_port_get_guid(port),
					      port->number };

	g_array_append_val(list, entry);
}

/* No host has two devices of one name, so adapters with equal descriptions belong to cloned hosts. */
static bool are_adapters_of_one_host(const struct sim_node *a, const struct sim_node *b)
{
	if (a->is_switch || b->is_switch)
		return false;
	if (g_strcmp0(netdisc_node_get_description(a->source), netdisc_node_get_description(b->source)) == 0)
		return a == b;

	g_autofree char *a_host = netdisc_node_dup_host_name(a->source);
	g_autofree char *b_host = netdisc_node_dup_host_name(b->source);
	return a_host && g_strcmp0(a_host, b_host) == 0;
}

unsigned sim_node_get_device_number(const struct netdisc_sim *sim, const struct sim_node *node)
{
	unsigned number = 0;

	FOR_EACH_NODE(other, sim)
		number += node_get_guid(other) < node_get_guid(node) && are_adapters_of_one_host(node, other);
	return number;
}

int netdisc_sim_list_ports(struct netdisc_sim *sim, uint64_t guid, unsigned port, struct netdisc_origin **ret,
			   struct madfsm_error *error)
{
	const struct sim_port *first = NULL;
	int r = sim_choose_port(sim, guid, port, &first, error);

	if (!first)
		return r;

	GArray *list = g_array_new(FALSE, FALSE, sizeof **ret);
	list_port(list, first);
	FOR_EACH_NODE(node, sim) {
		if (!are_adapters_of_one_host(first->node, node))
			continue;
		FOR_EACH_PORT(other, node)
			if (other != first && other->peer && port_is_present(other) &&
			    (!port || other->number == port))
				list_port(list, other);
	}
	r = (int)list->len;
	*ret = (void *)g_array_free(list, FALSE);
	return r;
}
