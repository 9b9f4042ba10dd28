/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Retraces on a finished fabric the breadth-first walk that ibnetdiscover makes. Our scan goes other ways,
 * but the order of records, the numbers of chassis, -s and -m all follow from that walk.
 */
#include "compat.h"

#include <inttypes.h>

struct walk *walk_new(Fabric *fabric)
{
	if (!fabric)
		return NULL;

	const struct netdisc_origin *origin = netdisc_fabric_get_origin(fabric);
	const struct netdisc_node *start =
					  origin ? netdisc_fabric_find_node(fabric, origin->node_guid) : NULL,
				  *node;
	struct walk *walk = g_new0(struct walk, 1);

	walk->fabric = fabric;
	walk->nodes = g_ptr_array_new();
	if (start)
		netdisc_bfs_new(fabric, start, origin->port, &walk->bfs);
	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		if (!walk->bfs || netdisc_bfs_get_hops(walk->bfs, node) < 0)
			g_ptr_array_add(walk->nodes, (void *)node);
	for (size_t i = walk->bfs ? netdisc_bfs_count_nodes(walk->bfs) : 0; i--;)
		g_ptr_array_add(walk->nodes, (void *)netdisc_bfs_get_node(walk->bfs, i));
	return walk;
}

void walk_free(struct walk *walk)
{
	g_ptr_array_unref(walk->nodes);
	netdisc_bfs_free(walk->bfs);
	netdisc_fabric_unref(walk->fabric);
	g_free(walk);
}

/*
 * It leaves the local adapter by the opened port, and a switch by each port that is up but the one
 * it came in by.
 */
static bool is_probed(const struct walk *walk, const struct netdisc_port *port)
{
	const struct netdisc_node *node = netdisc_port_get_node(port);
	const struct netdisc_port *arrival = netdisc_bfs_get_arrival(walk->bfs, node);
	const unsigned opened = netdisc_fabric_get_origin(walk->fabric)->port;

	if (!netdisc_port_get_peer(port) && netdisc_port_get_state(port) <= MADFSM_PORT_STATE_DOWN)
		return false;
	if (is_selected(node, SELECT_SWITCH))
		return port != arrival;
	return !arrival && (!opened || opened == netdisc_port_get_number(port));
}

typedef void (*probe_fn)(const struct walk *walk, const struct netdisc_port *port, void *data);

static void for_each_probe(const struct walk *walk, probe_fn visit, void *data)
{
	const struct netdisc_node *node;

	for (size_t i = 0; walk->bfs && (node = netdisc_bfs_get_node(walk->bfs, i)); i++)
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++)
			if (is_probed(walk, netdisc_node_get_port(node, number)))
				visit(walk, netdisc_node_get_port(node, number), data);
}

static void note_hops(const struct walk *walk, const struct netdisc_port *port, void *data)
{
	*(unsigned *)data = netdisc_bfs_get_hops(walk->bfs, netdisc_port_get_node(port)) + 1;
}

unsigned walk_get_max_hops(const struct walk *walk)
{
	unsigned hops = 0;

	for_each_probe(walk, note_hops, &hops);
	return MIN(hops, MADFSM_MAX_HOPS);
}

/*
 * ibnetdiscover prints this line on meeting a node, with what it has read by then: the description and a
 * switch's LIDs, if it first met the node at fewer hops.
 */
static void write_meeting(const struct walk *walk, const struct madfsm_route *route,
			  const struct netdisc_node *node, unsigned port, bool is_new, FILE *stream)
{
	static const char *const types[] = { [NETDISC_NODE_CA] = "Channel Adapter",
					     [NETDISC_NODE_SWITCH] = "Switch",
					     [NETDISC_NODE_ROUTER] = "Router" };
	const bool is_switch = is_selected(node, SELECT_SWITCH);
	const bool has_read = netdisc_bfs_get_hops(walk->bfs, node) < route->hops;
	const struct netdisc_port *port0 = is_switch && has_read ? netdisc_node_get_port(node, 0) : NULL;
	const int lid = port0 ? MAX(netdisc_port_get_lid(port0), 0) : 0;
	const int lmc = port0 ? MAX(netdisc_port_get_lmc(port0), 0) : 0;
	g_autofree char *description = g_strdup(has_read ? netdisc_node_get_description(node) ?: "" : "");
	char text[MADFSM_ROUTE_TEXT_SIZE];

	fprintf(stream, "DR path slid 0; dlid 0; %s -> %s %s {%016" PRIx64 "} portnum %u lid %d-%d \"%s\"\n",
		madfsm_route_format(route, text), is_new ? "new" : "known",
		types[netdisc_node_get_type(node)], netdisc_node_get_guid(node), is_switch ? 0 : port, lid,
		lid + (1 << lmc) - 1, madfsm_text_clean(description, strlen(description), description));
}

static void write_probe(const struct walk *walk, const struct netdisc_port *port, void *stream)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	struct madfsm_route route;

	if (!peer || netdisc_bfs_get_route(walk->bfs, netdisc_port_get_node(port), &route) < 0 ||
	    route.hops == MADFSM_MAX_HOPS)
		return;

	const struct netdisc_node *node = netdisc_port_get_node(peer);
	route.port[++route.hops] = (uint8_t)netdisc_port_get_number(port);
	write_meeting(walk, &route, node, netdisc_port_get_number(peer),
		      netdisc_bfs_get_arrival(walk->bfs, node) == peer, stream);
}

void walk_write_probes(const struct walk *walk, FILE *stream)
{
	if (walk->bfs)
		write_meeting(walk, &(struct madfsm_route){ 0 }, netdisc_bfs_get_node(walk->bfs, 0),
			      netdisc_fabric_get_origin(walk->fabric)->port, true, stream);
	for_each_probe(walk, write_probe, stream);
}
