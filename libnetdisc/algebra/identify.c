/* SPDX-License-Identifier: BSD-2-Clause */
/* Settles, by another fabric, who a node is: one known only by a port's GUID, or one of two with a GUID. */
#include "../graph/lookup.h"

#include <netdisc/algebra.h>
#include <netdisc/format.h>

/* ---- Nodes under a port's GUID ---- */

/* Where @reference lacks a port's GUID, adapters and ibsim count up from the node's. */
static const struct netdisc_port *find_namesake(const struct netdisc_node *node,
						const struct netdisc_fabric *reference)
{
	const struct netdisc_port *port = netdisc_fabric_find_port(reference, node->guid, NULL);

	if (port || node_is_switch(node) || netdisc_fabric_find_node(reference, node->guid))
		return port;
	port = fabric_find_node_port(reference, node->guid - node->n_ports, node->n_ports);
	return port && !(port->known & PORT_GUID) ? port : NULL;
}

/* The node of @reference that @node stands in for, if that is not just the same. */
static const struct netdisc_node *find_identity(const struct netdisc_node *node,
						const struct netdisc_fabric *reference)
{
	const struct netdisc_port *last = port_get_base(netdisc_node_get_port(node, node->n_ports));

	if (node->known & ~NODE_DESCRIPTION || last->guid != node->guid)
		return NULL;

	const struct netdisc_port *port = find_namesake(node, reference);
	const struct netdisc_node *same = port ? port->node : netdisc_fabric_find_node(reference, node->guid);
	if (!same || same->type != node->type || same->n_ports < node->n_ports)
		return NULL;
	return same->guid != node->guid || same->n_ports != node->n_ports ? same : NULL;
}

static bool has_stand_ins(const struct netdisc_fabric *fabric, const struct netdisc_fabric *reference)
{
	FOR_EACH_NODE(node, fabric)
		if (find_identity(node, reference))
			return true;
	return false;
}

static bool is_blank(const struct netdisc_port *port)
{
	return !port->known && port->link == NETDISC_LINK_UNKNOWN;
}

/* The ports of one adapter come together in one node. NULL if that would contradict what is there. */
static struct netdisc_node *place_node(struct netdisc_builder *builder, const struct netdisc_node *node,
				       const struct netdisc_node *identity)
{
	struct netdisc_node *copy = netdisc_builder_edit_node(builder, identity->guid);

	if (!copy &&
	    netdisc_builder_add_node(builder, identity->guid, node->type, identity->n_ports, &copy) < 0)
		return NULL;
	if (copy->type != node->type || copy->n_ports < node->n_ports)
		return NULL;
	if (node->known & NODE_DESCRIPTION)
		netdisc_node_set_description(copy, node->description, DESCRIPTION_SIZE);
	if (node->mapped_name || identity->mapped_name)
		netdisc_node_set_name(copy, node->mapped_name ?: identity->mapped_name);
	FOR_EACH_PORT(port, node) {
		struct netdisc_port *into = netdisc_node_edit_port(copy, port->number);

		if (is_blank(port))
			continue;
		if (!is_blank(into))
			return NULL;
		port_copy_details(into, port);
		if (port->link == NETDISC_LINK_DOWN)
			netdisc_port_set_down(into);
	}
	return copy;
}

static bool copy_all(struct netdisc_builder *builder, const struct netdisc_fabric *fabric,
		     const struct netdisc_fabric *reference)
{
	g_autofree struct netdisc_node **copies = g_new0(struct netdisc_node *, fabric->nodes->len);

	FOR_EACH_NODE(node, fabric)
		if (!find_identity(node, reference) &&
		    builder_copy_node(builder, node, &copies[node->index]) < 0)
			return false;
	FOR_EACH_NODE(node, fabric) {
		if (!copies[node->index])
			copies[node->index] = place_node(builder, node, find_identity(node, reference));
		if (!copies[node->index])
			return false;
	}
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer &&
			    netdisc_port_connect(netdisc_node_edit_port(copies[node->index], port->number),
						 netdisc_node_edit_port(copies[port->peer->node->index],
									port->peer->number)) < 0)
				return false;
	return true;
}

static struct netdisc_fabric *rename_stand_ins(const struct netdisc_fabric *fabric,
					       const struct netdisc_fabric *reference)
{
	g_autoptr(Builder) builder = netdisc_builder_new(NULL);

	if (!has_stand_ins(fabric, reference) || !copy_all(builder, fabric, reference))
		return netdisc_fabric_ref(fabric);
	for (size_t i = 0; i < fabric->problems->len; i++)
		netdisc_builder_add_problem(builder, netdisc_fabric_get_problem(fabric, i));
	netdisc_builder_set_origin(builder, netdisc_fabric_get_origin(fabric));
	netdisc_builder_set_time_us(builder, fabric->time_us);
	return netdisc_builder_finish(g_steal_pointer(&builder));
}

/* ---- Two nodes with one GUID ---- */

static bool leads_to(const struct netdisc_port *port, uint64_t guid)
{
	return port && port->peer && port->peer->node->guid == guid;
}

/* A scan keeps the twin that it met first: the wrong one, if @reference has the GUID where the other is. */
static const struct netdisc_node *find_impostor(const struct netdisc_fabric *fabric,
						const struct netdisc_problem *problem,
						const struct netdisc_fabric *reference)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, problem->other_guid);

	if (problem->kind != NETDISC_PROBLEM_DUPLICATE_GUID || !node ||
	    !leads_to(fabric_find_node_port(reference, problem->guid, problem->port), node->guid))
		return NULL;
	FOR_EACH_PORT(port, node)
		if (port->peer &&
		    leads_to(fabric_find_node_port(reference, port->peer->node->guid, port->peer->number),
			     node->guid))
			return NULL;
	return node;
}

static struct netdisc_fabric *drop_impostors(const struct netdisc_fabric *fabric,
					     const struct netdisc_fabric *reference)
{
	g_autoptr(GHashTable) impostors = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	struct netdisc_fabric *rest = NULL;

	for (size_t i = 0; i < fabric->problems->len; i++) {
		const struct netdisc_node *node =
			find_impostor(fabric, netdisc_fabric_get_problem(fabric, i), reference);

		if (node)
			g_hash_table_add(impostors, (void *)node);
	}
	if (!g_hash_table_size(impostors))
		return netdisc_fabric_ref(fabric);
	FOR_EACH_NODE(node, fabric)
		if (!g_hash_table_contains(impostors, node))
			g_array_append_val(others, node->guid);
	netdisc_fabric_subgraph(fabric, (const uint64_t *)others->data, others->len, &rest);
	return rest;
}

struct netdisc_fabric *netdisc_fabric_identify(const struct netdisc_fabric *fabric,
					       const struct netdisc_fabric *reference)
{
	struct netdisc_fabric *renamed = rename_stand_ins(fabric, reference);
	struct netdisc_fabric *result = drop_impostors(renamed, reference);

	netdisc_fabric_unref(renamed);
	return result;
}
