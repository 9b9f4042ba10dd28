/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a node again by another route, if its present one loses SMPs or is too long. */
#include "detour.h"
#include "forget.h"
#include "frontier.h"
#include "route.h"

enum { MOST_DETOURS_PER_NODE = 3, MOST_DETOURED_NODES = 1024 };

static unsigned count_detours(const struct discovery *discovery, const struct draft_node *node)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(discovery->detours, &node->guid));
}

static bool may_take_detour(const struct discovery *discovery, const struct draft_node *node)
{
	return node->parent_port && node->state == NODE_IN_DRAFT && discovery->draft.phase == DRAFT_GROWING &&
	       count_detours(discovery, node) < MOST_DETOURS_PER_NODE &&
	       g_hash_table_size(discovery->detours) < MOST_DETOURED_NODES;
}

static void take_detour(struct discovery *discovery, struct draft_node *node)
{
	g_hash_table_insert(discovery->detours, g_memdup2(&node->guid, sizeof node->guid),
			    GUINT_TO_POINTER(count_detours(discovery, node) + 1));
	forget_link(discovery, node->parent_port, REASON_DETOUR);
}

/* ---- Routes that lose SMPs ---- */

static bool route_fails(const struct draft_node *node)
{
	return route_is_losing(node) || state_of(node->ports, TOPIC_CONFIRM) == SILENT;
}

static bool is_behind(const struct draft_node *node, const struct draft_node *ancestor)
{
	while (node && node->hops > ancestor->hops)
		node = draft_node_get_parent(node);
	return node == ancestor;
}

/* A link that was avoided before counts too, since that may have been a false suspicion. */
static bool has_link_from_outside(struct draft_node *node, const struct draft_node *top)
{
	FOR_EACH_DRAFT_PORT(port, node) {
		const struct draft_port *peer = port->peer;

		if (peer && port != top->entry && draft_port_forwards(peer) && !is_behind(peer->node, top))
			return true;
	}
	return false;
}

static bool has_bypass(const struct draft *draft, struct draft_node *top)
{
	if (has_link_from_outside(top, top))
		return true;
	if (draft_node_is_switch(top))
		FOR_EACH_DRAFT_NODE(node, draft)
			if (is_behind(node, top) && has_link_from_outside(node, top))
				return true;
	return false;
}

bool detour_around_losses(struct discovery *discovery, struct draft_node *node)
{
	if (!route_fails(node) || !may_take_detour(discovery, node))
		return false;

	/* A slow parent drops SMPs that are meant for it, which says nothing about those that it forwards. */
	const struct draft_node *parent = draft_node_get_parent(node);
	if ((route_is_losing(parent) && !draft_node_is_slow(parent)) || !has_bypass(&discovery->draft, node))
		return false;
	take_detour(discovery, node);
	return true;
}

/* ---- Routes that are longer than need be ---- */

/* Answers come in any order, so a node may have been found by a longer way than the shortest. */
static void measure_distances(struct draft *draft)
{
	struct draft_node *root = draft->nodes->pdata[0];
	g_autoptr(GPtrArray) order = g_ptr_array_new();

	FOR_EACH_DRAFT_NODE(node, draft)
		if (node != root && node->distance)
			node->distance = NO_LIMIT;
	g_ptr_array_add(order, root);
	for (unsigned i = 0; i < order->len; i++) {
		struct draft_node *node = order->pdata[i];

		FOR_EACH_DRAFT_PORT(port, node) {
			struct draft_node *next = port->peer ? port->peer->node : NULL;

			if (next && next->distance == NO_LIMIT && draft_port_forwards(port)) {
				next->distance = node->distance + 1;
				g_ptr_array_add(order, next);
			}
		}
	}
}

static bool wants_probes(const struct draft *draft, struct draft_node *node)
{
	FOR_EACH_DRAFT_PORT(port, node)
		if (frontier_wants_probe(draft, port))
			return true;
	return false;
}

static bool is_stuck(const struct draft *draft, struct draft_node *node)
{
	return node->hops == MADFSM_MAX_HOPS && wants_probes(draft, node);
}

/* The first node on the way to @node that is known to have a shorter route, or NULL. */
static struct draft_node *find_first_overlong(const struct draft *draft, struct draft_node *node)
{
	struct draft_node *first = NULL;

	for (; node && draft_node_get_fewest_hops(draft, node) < node->hops;
	     node = draft_node_get_parent(node))
		first = node;
	return first;
}

bool detour_extend_reach(struct discovery *discovery)
{
	struct draft *draft = &discovery->draft;
	bool limits_matter = draft->max_distance != NO_LIMIT, changed = false;

	FOR_EACH_DRAFT_NODE(node, draft)
		limits_matter = limits_matter || is_stuck(draft, node);
	if (limits_matter)
		measure_distances(draft);
	FOR_EACH_DRAFT_NODE(node, draft) {
		struct draft_node *overlong = is_stuck(draft, node) ? find_first_overlong(draft, node) : NULL;

		if (overlong && may_take_detour(discovery, overlong)) {
			take_detour(discovery, overlong);
			changed = true;
		}
	}
	if (changed)
		forget_finish(discovery);
	return frontier_add_unfinished(discovery) || changed;
}
