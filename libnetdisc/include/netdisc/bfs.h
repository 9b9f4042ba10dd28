/* SPDX-License-Identifier: BSD-2-Clause */
/* Breadth-first search: in port order, and through switches only, as a directed route goes. */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

struct netdisc_bfs;

/*
 * Searches from @start, a node of @fabric. A @port other than 0 is the only one that the search leaves it by.
 * The search holds a reference to the fabric, and the caller frees it. Fails with -EINVAL for another
 * fabric's node or a port that it lacks.
 */
int netdisc_bfs_new(const struct netdisc_fabric *fabric, const struct netdisc_node *start, unsigned port,
		    struct netdisc_bfs **ret);

/*
 * Like netdisc_bfs_new(), from the port that @fabric was seen from. Fails with -EINVAL if the fabric lacks
 * that port.
 */
int netdisc_bfs_new_from_origin(const struct netdisc_fabric *fabric, struct netdisc_bfs **ret);

void netdisc_bfs_free(struct netdisc_bfs *bfs);

/* The nodes that were reached, nearest first. An index past the end gives NULL. */
size_t netdisc_bfs_count_nodes(const struct netdisc_bfs *bfs);
const struct netdisc_node *netdisc_bfs_get_node(const struct netdisc_bfs *bfs, size_t index);

/* The number of links on a shortest way to @node. Fails with -EHOSTUNREACH. */
int netdisc_bfs_get_hops(const struct netdisc_bfs *bfs, const struct netdisc_node *node);

/* The port of @node at which that way arrives. NULL for the start, and for a node that was not reached. */
const struct netdisc_port *netdisc_bfs_get_arrival(const struct netdisc_bfs *bfs,
						   const struct netdisc_node *node);

/* That way as a directed route. Fails with -EHOSTUNREACH, or -E2BIG beyond MADFSM_MAX_HOPS. */
int netdisc_bfs_get_route(const struct netdisc_bfs *bfs, const struct netdisc_node *node,
			  struct madfsm_route *ret);

/*
 * Finds the shortest path that arrives at @node through its port @port, or through any port if @port is 0.
 * The path to a port of the starting adapter is empty, unless the search left that adapter by another port.
 *
 * Returns the number of links, which has no limit, and sets *@ret to the ports that the path leaves by, in
 * order. The caller releases the array with free(), and the ports belong to the fabric. Fails with
 * -EHOSTUNREACH if there is no such path.
 */
int netdisc_bfs_dup_path(const struct netdisc_bfs *bfs, const struct netdisc_node *node, unsigned port,
			 const struct netdisc_port ***ret);

/*
 * Stores the shortest directed route that arrives through @port, or through any port if @port is port 0 of a
 * switch. Use it for an adapter, which answers for the port that a request came in by. Fails as
 * netdisc_bfs_get_route() does.
 */
int netdisc_bfs_get_port_route(const struct netdisc_bfs *bfs, const struct netdisc_port *port,
			       struct madfsm_route *ret);

/*
 * The length of the longest directed route that this search would send on a live fabric, which ibnetdiscover
 * reports as "max hops". A route counts even if it ends at a node that was reached before, or in silence.
 */
unsigned netdisc_bfs_get_max_hops(const struct netdisc_bfs *bfs);

/* The node at the end of @route from the fabric's origin, or NULL if the route leaves what is known. */
const struct netdisc_node *netdisc_fabric_follow_route(const struct netdisc_fabric *fabric,
						       const struct madfsm_route *route);

MADFSM_END_DECLS
