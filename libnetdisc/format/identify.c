/* SPDX-License-Identifier: BSD-2-Clause */
/* Gives nodes that are known only by a port's GUID the identity that another fabric has for them. */
#include "../graph/graph.h"

#include <netdisc/format.h>

/* The node of @reference that @node stands in for, if that is not just the same. */
static const struct netdisc_node *find_identity(const struct netdisc_node *node,
						const struct netdisc_fabric *reference)
{
	const struct netdisc_port *last = port_get_base(netdisc_node_get_port(node, node->n_ports));

	if (node->known & ~NODE_DESCRIPTION || last->guid != node->guid)
		return NULL;

	const struct netdisc_port *port = netdisc_fabric_find_port(reference, node->guid, NULL);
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

struct netdisc_fabric *netdisc_fabric_identify(const struct netdisc_fabric *fabric,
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
