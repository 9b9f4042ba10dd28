/* SPDX-License-Identifier: BSD-2-Clause */
/* The graph of the switches alone, with parallel cables gathered into trunks. */
#include "../plan/cable.h"
#include "model.h"

#include <stdlib.h>

bool port_is_host_link(const struct netdisc_port *port)
{
	return port->peer && !node_is_switch(port->peer->node) && !node_is_aggregation_node(port->peer->node);
}

uint64_t node_hash_model(const struct netdisc_node *node)
{
	return hash_mix(netdisc_node_get_device_id(node), node_is_switch(node) ? node->n_ports : 0);
}

static int compare_trunks(const void *a, const void *b)
{
	const struct trunk *first = a, *second = b;

	return COMPARE(first->to, second->to);
}

static void merge_parallel_trunks(struct switch_node *sw)
{
	qsort(sw->trunks, sw->n_cables, sizeof(struct trunk), compare_trunks);
	FOR_EACH_IN(cable, sw->trunks, sw->n_cables) {
		if (sw->n_trunks && sw->trunks[sw->n_trunks - 1].to == cable->to)
			sw->trunks[sw->n_trunks - 1].n_cables++;
		else
			sw->trunks[sw->n_trunks++] = *cable;
	}
}

static void read_ports(const Structure *structure, struct switch_node *sw)
{
	FOR_EACH_PORT(port, sw->node) {
		struct switch_node *far = switch_behind(structure, port);

		if (far == sw) {
			sw->n_loops += port_leads_link(port);
		} else if (far) {
			sw->trunks[sw->n_cables++] = (struct trunk){ far, 1 };
		} else if (port_is_host_link(port)) {
			sw->n_host_links++;
			sw->n_nameless += !netdisc_node_get_host(port->peer->node);
		} else if (port->number && port->link == NETDISC_LINK_UNKNOWN) {
			sw->n_unknown += !netdisc_port_has_loopback(port);
		}
	}
	merge_parallel_trunks(sw);
}

void structure_list_switches(Structure *structure)
{
	size_t n_switches = 0, n_ports = 0;

	FOR_EACH_NODE(node, structure->fabric) {
		n_switches += node_is_switch(node);
		n_ports += node_is_switch(node) ? node->n_ports : 0;
	}
	structure->switches = g_new0(struct switch_node, n_switches);
	structure->by_node = g_new0(struct switch_node *, structure->fabric->nodes->len);
	structure->trunks = g_new(struct trunk, n_ports);
	FOR_EACH_NODE(node, structure->fabric) {
		if (!node_is_switch(node))
			continue;
		structure->by_node[node->index] = &structure->switches[structure->n_switches];
		structure->switches[structure->n_switches++].node = node;
	}

	struct trunk *room = structure->trunks;
	FOR_EACH_NODE(node, structure->fabric) {
		struct switch_node *sw = structure->by_node[node->index];

		if (!sw)
			continue;
		sw->trunks = room;
		read_ports(structure, sw);
		room += sw->n_trunks;
	}
}

unsigned switch_count_cables_to(const struct switch_node *from, const struct switch_node *to)
{
	const struct trunk key = { (struct switch_node *)to };
	const struct trunk *trunk = bsearch(&key, from->trunks, from->n_trunks, sizeof key, compare_trunks);

	return trunk ? trunk->n_cables : 0;
}

bool switches_share_chassis(const struct switch_node *a, const struct switch_node *b)
{
	const uint64_t guid = switch_get_chassis_guid(a->node);

	return guid && guid == switch_get_chassis_guid(b->node);
}
