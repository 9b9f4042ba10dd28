/* SPDX-License-Identifier: BSD-2-Clause */
/* Breadth-first search, and the directed routes that it gives. */
#include "bfs.h"

#include "graph.h"

#include <errno.h>

struct visit {
	const struct netdisc_port *arrival;
	int hops; /* negative until reached */
};

struct netdisc_bfs {
	struct netdisc_fabric *fabric;
	GPtrArray *order;
	unsigned start_port; /* the only port that the search leaves its start by, or 0 */
	unsigned max_hops;
	struct visit visits[]; /* by the node's index */
};

static void cross(struct netdisc_bfs *bfs, const struct netdisc_port *port)
{
	const struct visit *here = &bfs->visits[port->node->index];
	bool is_up = port->peer || port->state > MADFSM_PORT_STATE_DOWN;

	if (!port->number || !is_up || port == here->arrival)
		return;
	bfs->max_hops = (unsigned)here->hops + 1;
	if (!port->peer || bfs->visits[port->peer->node->index].hops >= 0)
		return;
	bfs->visits[port->peer->node->index] = (struct visit){ port->peer, here->hops + 1 };
	g_ptr_array_add(bfs->order, port->peer->node);
}

/* Only switches forward packets, so a way leaves no other node except the one where it begins. */
static bool may_leave_by(const struct netdisc_bfs *bfs, const struct netdisc_port *port)
{
	int hops = netdisc_bfs_get_hops(bfs, port->node);

	if (hops == 0)
		return !bfs->start_port || port->number == bfs->start_port;
	return hops > 0 && node_is_switch(port->node);
}

/*
 * The search leaves by a port in the set @shunned, which may be NULL, only when no other port leads any
 * further. It takes the farthest such port first, because a link near the start lies on more of the routes
 * that failed.
 */
static void search(struct netdisc_bfs *bfs, GHashTable *shunned)
{
	g_autoptr(GQueue) postponed = g_queue_new();

	for (unsigned i = 0; i < bfs->order->len; i++) {
		const struct netdisc_node *node = bfs->order->pdata[i];

		FOR_EACH_PORT(exit, node) {
			if (!may_leave_by(bfs, exit))
				continue;
			if (shunned && g_hash_table_contains(shunned, exit))
				g_queue_push_tail(postponed, (void *)exit);
			else
				cross(bfs, exit);
		}
		while (i + 1 == bfs->order->len && !g_queue_is_empty(postponed))
			cross(bfs, g_queue_pop_tail(postponed));
	}
}

static int bfs_new(const struct netdisc_fabric *fabric, const struct netdisc_node *start, unsigned port,
		   GHashTable *shunned, struct netdisc_bfs **ret)
{
	if (!start || netdisc_fabric_get_node(fabric, start->index) != start || port > start->n_ports)
		return -EINVAL;

	struct netdisc_bfs *bfs = g_malloc(sizeof *bfs + fabric->nodes->len * sizeof bfs->visits[0]);
	bfs->fabric = netdisc_fabric_ref(fabric);
	bfs->order = g_ptr_array_new();
	bfs->start_port = port;
	bfs->max_hops = 0;
	for (unsigned i = 0; i < fabric->nodes->len; i++)
		bfs->visits[i] = (struct visit){ .hops = -1 };
	bfs->visits[start->index].hops = 0;
	g_ptr_array_add(bfs->order, (void *)start);
	search(bfs, shunned);
	*ret = bfs;
	return 0;
}

int netdisc_bfs_new(const struct netdisc_fabric *fabric, const struct netdisc_node *start, unsigned port,
		    struct netdisc_bfs **ret)
{
	return bfs_new(fabric, start, port, NULL, ret);
}

static const struct netdisc_node *find_origin(const struct netdisc_fabric *fabric)
{
	return fabric->has_origin ? netdisc_fabric_find_node(fabric, fabric->origin.node_guid) : NULL;
}

int netdisc_bfs_new_from_origin(const struct netdisc_fabric *fabric, struct netdisc_bfs **ret)
{
	return bfs_new(fabric, find_origin(fabric), fabric->origin.port, NULL, ret);
}

static void shun_link(GHashTable *shunned, const struct netdisc_port *port)
{
	g_hash_table_add(shunned, (void *)port);
	g_hash_table_add(shunned, port->peer);
}

static void shun_way(GHashTable *shunned, const struct netdisc_bfs *bfs, const struct netdisc_port *to)
{
	for (const struct netdisc_port *arrival = netdisc_bfs_get_arrival(bfs, to->node); arrival;
	     arrival = netdisc_bfs_get_arrival(bfs, arrival->peer->node))
		shun_link(shunned, arrival);
}

int bfs_new_for_requests(const struct netdisc_fabric *fabric, const GPtrArray *unanswered,
			 struct netdisc_bfs **ret)
{
	g_autoptr(GHashTable) shunned = g_hash_table_new(NULL, NULL);
	const struct netdisc_problem *problem;
	struct netdisc_bfs *first;

	for (size_t i = 0; (problem = netdisc_fabric_get_problem(fabric, i)); i++) {
		const struct netdisc_port *port = problem_get_port(problem, fabric);

		if (problem->kind == NETDISC_PROBLEM_LOSSY_LINK && port && port->peer)
			shun_link(shunned, port);
	}
	if (unanswered && bfs_new(fabric, find_origin(fabric), fabric->origin.port, shunned, &first) == 0) {
		for (unsigned i = 0; i < unanswered->len; i++)
			shun_way(shunned, first, unanswered->pdata[i]);
		netdisc_bfs_free(first);
	}
	return bfs_new(fabric, find_origin(fabric), fabric->origin.port, shunned, ret);
}

void netdisc_bfs_free(struct netdisc_bfs *bfs)
{
	if (!bfs)
		return;
	g_ptr_array_unref(bfs->order);
	netdisc_fabric_unref(bfs->fabric);
	g_free(bfs);
}

size_t netdisc_bfs_count_nodes(const struct netdisc_bfs *bfs)
{
	return bfs->order->len;
}

const struct netdisc_node *netdisc_bfs_get_node(const struct netdisc_bfs *bfs, size_t index)
{
	return index < bfs->order->len ? bfs->order->pdata[index] : NULL;
}

int netdisc_bfs_get_hops(const struct netdisc_bfs *bfs, const struct netdisc_node *node)
{
	if (netdisc_fabric_get_node(bfs->fabric, node->index) != node || bfs->visits[node->index].hops < 0)
		return -EHOSTUNREACH;
	return bfs->visits[node->index].hops;
}

const struct netdisc_port *netdisc_bfs_get_arrival(const struct netdisc_bfs *bfs,
						   const struct netdisc_node *node)
{
	return netdisc_bfs_get_hops(bfs, node) > 0 ? bfs->visits[node->index].arrival : NULL;
}

unsigned netdisc_bfs_get_max_hops(const struct netdisc_bfs *bfs)
{
	return MIN(bfs->max_hops, MADFSM_MAX_HOPS);
}

/* Returns the length of the way, and sets *@ret to the port by which it arrives, or NULL if it is empty. */
static int find_arrival(const struct netdisc_bfs *bfs, const struct netdisc_node *node, unsigned number,
			const struct netdisc_port **ret)
{
	const struct netdisc_port *port = netdisc_node_get_port(node, number);

	if (!number || (port && !node_is_switch(node) && may_leave_by(bfs, port))) {
		*ret = netdisc_bfs_get_arrival(bfs, node);
		return netdisc_bfs_get_hops(bfs, node);
	}
	if (!port || !port->peer || !may_leave_by(bfs, port->peer))
		return -EHOSTUNREACH;
	*ret = port;
	return netdisc_bfs_get_hops(bfs, port->peer->node) + 1;
}

int netdisc_bfs_dup_path(const struct netdisc_bfs *bfs, const struct netdisc_node *node, unsigned port,
			 const struct netdisc_port ***ret)
{
	const struct netdisc_port *arrival = NULL;
	int hops = find_arrival(bfs, node, port, &arrival);

	if (hops < 0)
		return hops;
	*ret = g_new(const struct netdisc_port *, hops);
	for (int i = hops; arrival; arrival = netdisc_bfs_get_arrival(bfs, arrival->peer->node))
		(*ret)[--i] = arrival->peer;
	return hops;
}

static int get_route(const struct netdisc_bfs *bfs, const struct netdisc_node *node, unsigned port,
		     struct madfsm_route *ret)
{
	const struct netdisc_port *arrival = NULL;
	int hops = find_arrival(bfs, node, port, &arrival);

	if (hops < 0)
		return hops;
	if (hops > MADFSM_MAX_HOPS)
		return -E2BIG;
	*ret = (struct madfsm_route){ .hops = (uint8_t)hops };
	for (; arrival; arrival = netdisc_bfs_get_arrival(bfs, arrival->peer->node))
		ret->port[hops--] = arrival->peer->number;
	return 0;
}

int netdisc_bfs_get_route(const struct netdisc_bfs *bfs, const struct netdisc_node *node,
			  struct madfsm_route *ret)
{
	return get_route(bfs, node, 0, ret);
}

int netdisc_bfs_get_port_route(const struct netdisc_bfs *bfs, const struct netdisc_port *port,
			       struct madfsm_route *ret)
{
	return get_route(bfs, port->node, port->number, ret);
}

const struct netdisc_node *netdisc_fabric_follow_route(const struct netdisc_fabric *fabric,
						       const struct madfsm_route *route)
{
	if (route->hops > MADFSM_MAX_HOPS)
		return NULL;

	const struct netdisc_node *node = find_origin(fabric);
	for (unsigned hop = 1; node && hop <= route->hops; hop++) {
		const struct netdisc_port *exit = netdisc_node_get_port(node, route->port[hop]);

		node = exit && exit->peer && (hop == 1 || node_is_switch(node)) ? exit->peer->node : NULL;
	}
	return node;
}
