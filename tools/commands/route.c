/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc route: a shortest way between two nodes. */
#include "cli.h"

#include <netdisc/bfs.h>

typedef struct netdisc_bfs Bfs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bfs, netdisc_bfs_free)

struct end {
	const struct netdisc_node *node;
	const struct netdisc_port *port; /* if the user named one port of an adapter */
};

static const char *load;

static const struct cli_option own_options[] = {
	{ "load", "FILE", "Use a fabric file instead of a scan", .text = &load },
	{ 0 },
};

static bool find_end(const Fabric *fabric, const char *text, struct end *end)
{
	const struct node_spec spec = cli_parse_node(text);
	const struct netdisc_port *port = NULL;

	end->node = cli_find_node(fabric, text);
	if (!end->node)
		return false;
	if (spec.kind == SPEC_LID)
		port = netdisc_fabric_find_lid(fabric, spec.lid, NULL);
	else if (spec.kind == SPEC_GID ||
		 (spec.kind == SPEC_GUID && spec.guid != netdisc_node_get_guid(end->node)))
		port = netdisc_fabric_find_port(fabric, spec.guid, NULL);
	end->port = port && netdisc_port_get_number(port) ? port : NULL;
	return true;
}

/* The ports to leave by, the last first, or NULL if there is no way. */
static GPtrArray *find_way(const Fabric *fabric, const struct end *from, const struct end *to)
{
	g_autoptr(GPtrArray) exits = g_ptr_array_new();
	g_autoptr(Bfs) bfs = NULL;
	const struct netdisc_node *node = to->node;

	if (netdisc_bfs_new(fabric, from->node, from->port ? netdisc_port_get_number(from->port) : 0, &bfs) <
	    0)
		return NULL;
	if (to->port && (to->node != from->node || (from->port && from->port != to->port))) {
		const struct netdisc_port *last = netdisc_port_get_peer(to->port);

		if (!last)
			return NULL;
		node = netdisc_port_get_node(last);
		if (node == from->node ? from->port && from->port != last
				       : netdisc_node_get_type(node) != NETDISC_NODE_SWITCH)
			return NULL;
		g_ptr_array_add(exits, (void *)last);
	}
	if (netdisc_bfs_get_hops(bfs, node) < 0)
		return NULL;
	for (const struct netdisc_port *arrival; (arrival = netdisc_bfs_get_arrival(bfs, node));) {
		g_ptr_array_add(exits, (void *)netdisc_port_get_peer(arrival));
		node = netdisc_port_get_node(netdisc_port_get_peer(arrival));
	}
	return g_steal_pointer(&exits);
}

static const char *name_at(const struct netdisc_port *port)
{
	return netdisc_node_get_name(netdisc_port_get_node(port));
}

static int name_width(const struct netdisc_port *port)
{
	return (int)g_utf8_strlen(name_at(port), -1);
}

static void print_port(const struct netdisc_port *port, int width)
{
	printf("%s port %-3u%*s", name_at(port), netdisc_port_get_number(port), width - name_width(port), "");
}

/* The lower of what the ends know, or negative if neither does. */
static int lower(int a, int b)
{
	return a < 0 || b < 0 ? MAX(a, b) : MIN(a, b);
}

static void print_rate(const struct netdisc_port *port, const struct netdisc_port *peer)
{
	int lanes = lower(netdisc_port_get_width(port), netdisc_port_get_width(peer));
	int speed = lower(netdisc_port_get_speed(port), netdisc_port_get_speed(peer));

	if (lanes < 0 || speed < 0)
		puts(" rate unknown");
	else
		printf(" %dx%s, %g Gb/s\n", lanes, netdisc_speed_get_name(speed),
		       lanes * netdisc_speed_get_lane_mbps(speed) / 1000.0);
}

static void print_way(const GPtrArray *exits)
{
	struct madfsm_route route = { .hops = (uint8_t)exits->len };
	char text[MADFSM_ROUTE_TEXT_SIZE];
	int width = 0;

	for (unsigned i = 0; i < exits->len; i++)
		width = MAX(width, MAX(name_width(exits->pdata[i]),
				       name_width(netdisc_port_get_peer(exits->pdata[i]))));
	for (unsigned hop = 1; hop <= exits->len; hop++) {
		const struct netdisc_port *port = exits->pdata[exits->len - hop];

		printf("%2u  ", hop);
		print_port(port, width);
		fputs(" -> ", stdout);
		print_port(netdisc_port_get_peer(port), width);
		print_rate(port, netdisc_port_get_peer(port));
		if (hop <= MADFSM_MAX_HOPS)
			route.port[hop] = (uint8_t)netdisc_port_get_number(port);
	}
	if (exits->len > MADFSM_MAX_HOPS)
		printf("%u hops, which is beyond the %d of a directed route\n", exits->len, MADFSM_MAX_HOPS);
	else
		printf("%u hop%s, directed route %s\n", exits->len, exits->len == 1 ? "" : "s",
		       madfsm_route_format(&route, text));
}

static enum cli_status run(struct cli *cli)
{
	struct end from, to;

	if (load && cli_get_sim_source(cli))
		return cli_fail("--load and --sim each give a fabric; drop one of them");

	g_autoptr(Fabric) fabric = load ? cli_load(cli, load) : cli_scan(cli, NULL);
	if (!fabric)
		return STATUS_FAILED;

	/* First, because a problem may be the reason why a node is missing. */
	enum cli_status status = cli_report_problems(fabric, NULL);
	if (!find_end(fabric, cli->arguments[0], &from) || !find_end(fabric, cli->arguments[1], &to))
		return STATUS_FAILED;

	g_autoptr(GPtrArray) exits = find_way(fabric, &from, &to);
	if (!exits) {
		cli_warn("no route from %s to %s over the known links; only switches forward",
			 netdisc_node_get_name(from.node), netdisc_node_get_name(to.node));
		return STATUS_FINDINGS;
	}
	print_way(exits);
	return status;
}

const struct command command_route = {
	.name = "route",
	.arguments = "FROM TO",
	.summary = "Show a shortest way between two nodes, and its directed route",
	.help = "FROM and TO are host names, descriptions, GUIDs, GIDs, LIDs or directed routes. A LID,\n"
		"GID or port GUID picks that port of an adapter. The way follows the cables; traffic\n"
		"follows the forwarding tables, and may take another. The exit status is 1 if there is none.\n"
		"\n"
		"Examples:\n"
		"  netdisc route gpu041 gpu107 --load fabric.snap\n"
		"  netdisc route leaf01 leaf02 --sim fattree:8:2\n",
	.min_arguments = 2,
	.max_arguments = 2,
	.groups = CLI_NAMES | CLI_LIVE,
	.own_options = own_options,
	.run = run,
};
