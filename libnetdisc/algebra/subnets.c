/* SPDX-License-Identifier: BSD-2-Clause */
/* Sorts views of a network into its subnets. */
#include "../graph/graph.h"

#include <netdisc/algebra.h>

static bool have_same_origin(const struct netdisc_fabric *a, const struct netdisc_fabric *b)
{
	return a->has_origin && b->has_origin && a->origin.node_guid == b->origin.node_guid &&
	       a->origin.port && a->origin.port == b->origin.port;
}

/* @a and @b are one node, as two fabrics have it. */
static bool joins_views(const struct netdisc_node *a, const struct netdisc_node *b)
{
	if (node_is_switch(a) && node_is_switch(b))
		return true;
	FOR_EACH_PORT(port, a) {
		const struct netdisc_port *counterpart = netdisc_node_get_port(b, port->number);

		if (port->peer && counterpart && counterpart->peer)
			return true;
	}
	return false;
}

bool netdisc_fabric_same_subnet(const struct netdisc_fabric *a, const struct netdisc_fabric *b)
{
	if (have_same_origin(a, b))
		return true;
	FOR_EACH_NODE(node, a) {
		const struct netdisc_node *counterpart = netdisc_fabric_find_node(b, node->guid);

		if (counterpart && joins_views(node, counterpart))
			return true;
	}
	return false;
}

/* Merges into the view at @first all later views of its subnet, and removes those. */
static int absorb_later_views(GPtrArray *views, unsigned first)
{
	for (unsigned later = first + 1; later < views->len; later++) {
		struct netdisc_fabric *merged;

		if (!netdisc_fabric_same_subnet(views->pdata[first], views->pdata[later]))
			continue;

		int r = netdisc_fabric_merge(views->pdata[first], views->pdata[later], &merged);
		if (r < 0)
			return r;
		netdisc_fabric_unref(views->pdata[first]);
		views->pdata[first] = merged;
		g_ptr_array_remove_index(views, later);

		/* The larger fabric may now meet a view that was passed over, so the search starts again. */
		later = first;
	}
	return 0;
}

int netdisc_fabric_merge_by_subnet(const struct netdisc_fabric *const *views, size_t n_views,
				   struct netdisc_fabric **ret)
{
	g_autoptr(GPtrArray) subnets = g_ptr_array_new_with_free_func((GDestroyNotify)netdisc_fabric_unref);

	for (size_t i = 0; i < n_views; i++)
		g_ptr_array_add(subnets, netdisc_fabric_ref(views[i]));
	for (unsigned i = 0; i < subnets->len; i++) {
		int r = absorb_later_views(subnets, i);

		if (r < 0)
			return r;
	}
	for (unsigned i = 0; i < subnets->len; i++)
		ret[i] = netdisc_fabric_ref(subnets->pdata[i]);
	return (int)subnets->len;
}
