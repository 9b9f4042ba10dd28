/* SPDX-License-Identifier: BSD-2-Clause */
/* Merge and splice: which nodes and links live on. */
#include "assemble.h"

#include <netdisc/algebra.h>
#include <netdisc/bfs.h>

struct merge {
	const struct netdisc_fabric *older, *newer;
	const struct netdisc_origin *origin;
	const bool *dropped; /* by the older node's index, or NULL */
	bool splicing;
	const struct netdisc_node *
		*counterparts; /* by the same index, the newer side's node with that GUID */
	struct netdisc_builder *builder;
};

static bool is_dropped(const struct merge *merge, const struct netdisc_node *node)
{
	return merge->dropped && merge->dropped[node->index];
}

/* Whether the newer side has nothing to say about this end of an older link. */
static bool is_left_open(const struct merge *merge, const struct netdisc_port *end)
{
	const struct netdisc_node *counterpart = merge->counterparts[end->node->index];

	if (!counterpart)
		return !is_dropped(merge, end->node);
	if (!node_same_shape(counterpart, end->node))
		return false;

	const struct netdisc_port *port = netdisc_node_get_port(counterpart, end->number);
	return !port->peer && !port_is_down(port) && !netdisc_port_has_loopback(port);
}

static bool survives(const struct merge *merge, const struct netdisc_port *port)
{
	return port->peer && is_left_open(merge, port) && is_left_open(merge, port->peer);
}

/* @older or @newer is NULL where that side lacks the node. */
static void merge_port(const struct merge *merge, struct netdisc_port *port, const struct netdisc_port *older,
		       const struct netdisc_port *newer)
{
	bool lives_on = older && survives(merge, older);

	if (older && newer && port_is_down(older) && netdisc_port_has_loopback(newer))
		port_inherit_addresses(port, older);
	else if (older && newer)
		port_inherit(port, older, newer, lives_on);
	else if (older && older->peer && !lives_on)
		port_forget_link(port);

	if (lives_on || newer)
		builder_link_like(merge->builder, port, lives_on ? older : newer);
}

static int64_t get_time_us(const struct merge *merge)
{
	return merge->newer->time_us < 0 ? merge->older->time_us : merge->newer->time_us;
}

static int merge_node(const struct merge *merge, const struct netdisc_node *older,
		      const struct netdisc_node *newer)
{
	struct netdisc_node *node;
	int r = builder_copy_node(merge->builder, newer ?: older, &node);

	if (r < 0)
		return r;
	if (older && newer) {
		if (!node->mapped_name)
			netdisc_node_set_name(node, older->mapped_name);
		if (node_same_shape(older, newer))
			node_inherit(node, older);
		else
			older = NULL;
	}
	node_take_momentary_fields(node, merge->newer->time_us == get_time_us(merge) ? newer : NULL,
				   merge->older->time_us == get_time_us(merge) ? older : NULL);
	for (unsigned i = 0; i < node_count_slots(node); i++)
		merge_port(merge, &node->ports[i], older ? &older->ports[i] : NULL,
			   newer ? &newer->ports[i] : NULL);
	return 0;
}

static int build(struct merge merge, struct netdisc_fabric **ret)
{
	g_autofree const struct netdisc_node **counterparts =
		g_new(const struct netdisc_node *, merge.older->nodes->len);
	g_autoptr(Builder) builder = netdisc_builder_new(NULL);
	int r = 0;

	merge.counterparts = counterparts;
	merge.builder = builder;
	for (struct pair pair = { { merge.older, merge.newer } }; pair_next(&pair);)
		if (pair.node[NETDISC_OLD])
			counterparts[pair.node[NETDISC_OLD]->index] = pair.node[NETDISC_NEW];
	for (struct pair pair = { { merge.older, merge.newer } }; r == 0 && pair_next(&pair);)
		if (pair.node[NETDISC_NEW] || !is_dropped(&merge, pair.node[NETDISC_OLD]))
			r = merge_node(&merge, pair.node[NETDISC_OLD], pair.node[NETDISC_NEW]);
	if (r == 0)
		r = builder_merge_problems(builder, merge.older, merge.newer, merge.splicing);
	if (r < 0)
		return r;

	netdisc_builder_set_origin(builder, merge.origin);
	netdisc_builder_set_time_us(builder, get_time_us(&merge));
	*ret = netdisc_builder_finish(g_steal_pointer(&builder));
	return 0;
}

static struct merge plan(const struct netdisc_fabric *older, const struct netdisc_fabric *newer,
			 bool splicing)
{
	return (struct merge){ .older = older,
			       .newer = newer,
			       .origin = netdisc_fabric_get_origin(older) ?: netdisc_fabric_get_origin(newer),
			       .splicing = splicing };
}

int netdisc_fabric_merge(const struct netdisc_fabric *older, const struct netdisc_fabric *newer,
			 struct netdisc_fabric **ret)
{
	return build(plan(older, newer, false), ret);
}

/* In a monitor's usual sweep the base adds nothing to the part, so the result needs no copy. */
static bool adds_nothing(const struct netdisc_fabric *base, const struct netdisc_fabric *part)
{
	const struct netdisc_origin *a = &base->origin, *b = &part->origin;

	if (base->has_origin &&
	    (a->node_guid != b->node_guid || a->port_guid != b->port_guid || a->port != b->port))
		return false;
	if ((base->time_us >= 0 && part->time_us < 0) || !netdisc_fabric_equal(base, part))
		return false;
	for (unsigned i = 0; i < base->problems->len; i++)
		if (!fabric_has_problem(part, netdisc_fabric_get_problem(base, i)))
			return false;
	FOR_EACH_NODE(node, base)
		if (node->mapped_name && !netdisc_fabric_get_node(part, node->index)->mapped_name)
			return false;
	return true;
}

static struct netdisc_bfs *search_from(const struct netdisc_fabric *fabric, const struct netdisc_node *origin,
				       unsigned port)
{
	const struct netdisc_node *start = netdisc_fabric_find_node(fabric, origin->guid);
	struct netdisc_bfs *bfs = NULL;

	netdisc_bfs_new(fabric, start, node_same_shape(start, origin) ? port : 0, &bfs);
	return bfs;
}

/* Marks what @origin, the base's, no longer reaches in @merged. Returns whether that alters the result. */
static bool drop_lost_nodes(struct merge *merge, const struct netdisc_node *origin,
			    const struct netdisc_fabric *merged, bool *dropped)
{
	unsigned port = origin_find_port(merge->origin, origin);
	struct netdisc_bfs *before = search_from(merge->older, origin, port);
	struct netdisc_bfs *after = search_from(merged, origin, port);
	bool alters = false;

	for (struct pair pair = { { merge->older, merged } }; pair_next(&pair);) {
		const struct netdisc_node *node = pair.node[NETDISC_OLD];

		if (node && netdisc_bfs_get_hops(before, node) >= 0 &&
		    netdisc_bfs_get_hops(after, pair.node[NETDISC_NEW]) < 0 &&
		    !netdisc_fabric_find_node(merge->newer, node->guid))
			alters = dropped[node->index] = true;
	}

	/* An origin that was unplugged or replaced would never reach anything again, and so never drop it. */
	if (netdisc_bfs_count_nodes(after) == 1 && netdisc_bfs_count_nodes(before) > 1 &&
	    merge->newer->has_origin && !netdisc_fabric_find_node(merge->newer, origin->guid)) {
		merge->origin = &merge->newer->origin;
		alters = true;
	}
	netdisc_bfs_free(before);
	netdisc_bfs_free(after);
	merge->dropped = dropped;
	return alters;
}

int netdisc_fabric_splice(const struct netdisc_fabric *base, const struct netdisc_fabric *part,
			  struct netdisc_fabric **ret)
{
	if (adds_nothing(base, part)) {
		*ret = netdisc_fabric_ref(part);
		return 0;
	}

	struct merge merge = plan(base, part, true);
	struct netdisc_fabric *merged = NULL;
	int r = build(merge, &merged);
	if (r < 0)
		return r;

	const struct netdisc_node *origin =
		base->has_origin ? netdisc_fabric_find_node(base, base->origin.node_guid) : NULL;
	g_autofree bool *dropped = g_new0(bool, base->nodes->len);
	if (!origin || !drop_lost_nodes(&merge, origin, merged, dropped)) {
		*ret = merged;
		return 0;
	}
	netdisc_fabric_unref(merged);
	return build(merge, ret);
}
