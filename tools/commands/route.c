/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc route: a shortest way between two nodes. */
#include "hops.h"
#include "node.h"

#include <netdisc/bfs.h>
#include <netdisc/names.h>

typedef struct netdisc_bfs Bfs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bfs, netdisc_bfs_free)

static const char *load;

static const struct cli_option options[] = {
	{ "load", "FILE", "Use a fabric file instead of a scan", .text = &load },
	{ 0 },
};

/* It comes before the first way, since scripts take the directed route from the last word of the output. */
static void print_caveat_once(void)
{
	static bool is_printed;

	if (!is_printed)
		puts("This is a shortest way over the cables, not the routed path, which netdisc trace shows.");
	is_printed = true;
}

static void print_hops(const struct netdisc_port *const *exits, int hops)
{
	int width = 0;

	for (int i = 0; i < hops; i++)
		width = MAX(width, hop_get_width(exits[i]));
	for (int i = 0; i < hops; i++) {
		hop_print(i + 1, exits[i], width);
		putchar('\n');
	}
}

/* @port is the port of @node to arrive at, or NULL for any. Returns false if there is no route. */
static bool print_route(const Bfs *bfs, const struct netdisc_node *node, const struct netdisc_port *port)
{
	g_autofree const struct netdisc_port **exits = NULL;
	const int hops = netdisc_bfs_dup_path(bfs, node, port ? netdisc_port_get_number(port) : 0, &exits);
	char text[MADFSM_ROUTE_TEXT_SIZE];
	struct madfsm_route route;

	if (hops < 0)
		return false;
	print_caveat_once();
	print_hops(exits, hops);
	if ((port ? netdisc_bfs_get_port_route(bfs, port, &route)
		  : netdisc_bfs_get_route(bfs, node, &route)) < 0)
		printf("%d hops, which is beyond the %d of a directed route\n", hops, MADFSM_MAX_HOPS);
	else
		printf("%d hop%s, directed route %s\n", hops, hops == 1 ? "" : "s",
		       madfsm_route_format(&route, text));
	return true;
}

/* One end of a route: a node, and the port to use, or NULL for any. */
struct end {
	const struct netdisc_node *node;
	const struct netdisc_port *port;
};

static bool show_route(const Fabric *fabric, struct end from, struct end to)
{
	g_autoptr(Bfs) bfs = NULL;

	if (netdisc_bfs_new(fabric, from.node, from.port ? netdisc_port_get_number(from.port) : 0, &bfs) ==
		    0 &&
	    print_route(bfs, to.node, to.port))
		return true;

	g_autofree char *from_name = netdisc_node_describe(from.node),
			*to_name = netdisc_node_describe(to.node);
	fflush(stdout);
	cli_warn("no route from %s to %s over the known links; only switches forward", from_name, to_name);
	return false;
}

static enum cli_status route_by_rail(const Fabric *fabric, const char *from, const char *to)
{
	g_autoptr(GArray) pairs = cli_find_pairs(fabric, from, to);
	enum cli_status status = pairs ? STATUS_CLEAN : STATUS_FAILED;

	for (unsigned i = 0; pairs && i < pairs->len; i++) {
		const struct netdisc_port_pair *pair = &g_array_index(pairs, struct netdisc_port_pair, i);

		if (i)
			putchar('\n');
		if (!show_route(fabric, (struct end){ netdisc_port_get_node(pair->from), pair->from },
				(struct end){ netdisc_port_get_node(pair->to), pair->to }))
			status = STATUS_FINDINGS;
	}
	return status;
}

static enum cli_status route_between(const Fabric *fabric, const char *from_text, const char *to_text)
{
	const struct netdisc_port *from_port, *to_port;
	g_autoptr(GPtrArray) from = cli_find_nodes_and_port(fabric, from_text, &from_port);
	g_autoptr(GPtrArray) to = from ? cli_find_nodes_and_port(fabric, to_text, &to_port) : NULL;

	if (!to)
		return STATUS_FAILED;
	if (from->len > 1 || to->len > 1)
		return route_by_rail(fabric, from_text, to_text);
	return show_route(fabric, (struct end){ from->pdata[0], from_port },
			  (struct end){ to->pdata[0], to_port })
		       ? STATUS_CLEAN
		       : STATUS_FINDINGS;
}

static enum cli_status run(struct cli *cli)
{
	if (load && !cli_check_no_scan(cli, load))
		return STATUS_FAILED;

	g_autoptr(Fabric) fabric = load ? cli_load(cli, load) : cli_scan(cli, NULL);
	if (!fabric)
		return STATUS_FAILED;

	/* The problems are printed first, because one of them may be the reason why a node is missing. */
	const enum cli_status status = cli_report_problems(fabric, NULL);

	return route_between(fabric, cli->arguments[0], cli->arguments[1]) ?: status;
}

const struct command command_route = {
	.name = "route",
	.arguments = "FROM TO",
	.summary = "Show a shortest way between two nodes, and its directed route",
	.help = "FROM and TO are host names, descriptions, GUIDs, GIDs, LIDs or directed routes. A LID,\n"
		"GID or port GUID picks that port of an adapter. The way follows the cables; traffic\n"
		"follows the forwarding tables, and may take another. The exit status is 1 if there is none.\n"
		"A host with several adapters gets a way for each, and two hosts are paired by rail.\n"
		"\n"
		"Examples:\n"
		"  netdisc route gpu041 gpu107 --load fabric.snap\n"
		"  netdisc route leaf01 leaf02 --sim fattree:8:2\n",
	.min_arguments = 2,
	.max_arguments = 2,
	.groups = CLI_NAMES | CLI_LIVE | CLI_VIA,
	.options = options,
	.run = run,
};
