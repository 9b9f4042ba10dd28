/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc route: a shortest way between two nodes. */
#include "hops.h"
#include "node.h"

#include <netdisc/bfs.h>
#include <netdisc/names.h>

typedef struct netdisc_bfs Bfs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bfs, netdisc_bfs_free)

static const char *load, *format;

static const struct cli_option options[] = {
	LOAD_OPTION(&load),
	TEXT_OR_JSON_OPTION(&format),
	{ 0 },
};

/* The caveat comes before the first way, because scripts take the directed route from the last word. */
static void print_caveat_once(void)
{
	static bool is_printed;

	if (!is_printed)
		puts("This is a shortest way over the cables, not the routed path, which netdisc trace shows.");
	is_printed = true;
}

/* One end of a route: a node, and the port to use, or NULL for any. */
struct end {
	const struct netdisc_node *node;
	const struct netdisc_port *port;
};

struct way {
	struct end from, to;
	const struct netdisc_port **exits; /* the port at which each hop begins */
	int hops;
	char route[MADFSM_ROUTE_TEXT_SIZE]; /* empty if the way is too long for a directed route */
};

static unsigned get_port_number(struct end end)
{
	return end.port ? netdisc_port_get_number(end.port) : 0;
}

/* Fills in @way from its two ends, and returns false if there is none. The caller frees its exits. */
static bool find_way(const Fabric *fabric, struct way *way)
{
	g_autoptr(Bfs) bfs = NULL;
	struct madfsm_route route;

	if (netdisc_bfs_new(fabric, way->from.node, get_port_number(way->from), &bfs) < 0)
		return false;
	way->hops = netdisc_bfs_dup_path(bfs, way->to.node, get_port_number(way->to), &way->exits);
	if (way->hops < 0)
		return false;
	if ((way->to.port ? netdisc_bfs_get_port_route(bfs, way->to.port, &route)
			  : netdisc_bfs_get_route(bfs, way->to.node, &route)) >= 0)
		madfsm_route_format(&route, way->route);
	return true;
}

static void print_way(const struct way *way)
{
	int width = 0;

	print_caveat_once();
	for (int i = 0; i < way->hops; i++)
		width = MAX(width, hop_get_width(way->exits[i]));
	for (int i = 0; i < way->hops; i++) {
		hop_print(i + 1, way->exits[i], width);
		putchar('\n');
	}
	if (*way->route)
		printf("%d hop%s, directed route %s\n", way->hops, cli_plural(way->hops), way->route);
	else
		printf("%d hops, which is beyond the %d of a directed route\n", way->hops, MADFSM_MAX_HOPS);
}

static void put_end(struct json_writer *json, const char *key, struct end end)
{
	json_open_node(json, key, netdisc_node_get_guid(end.node), netdisc_node_get_name(end.node));
	json_close_object(json);
}

static void put_way(struct json_writer *json, const struct way *way)
{
	json_open_object(json, NULL);
	put_end(json, "from", way->from);
	put_end(json, "to", way->to);
	json_open_array(json, "hops");
	for (int i = 0; i < way->hops; i++) {
		json_open_object(json, NULL);
		hop_put_json(json, way->exits[i]);
		json_close_object(json);
	}
	json_close_array(json);
	json_put_string(json, "route", *way->route ? way->route : NULL);
	json_close_object(json);
}

/* Adds the way to @json, or prints it as text if that is NULL. Returns false if there is none. */
static bool show_way(const Fabric *fabric, struct way *way, struct json_writer *json)
{
	if (find_way(fabric, way)) {
		if (json)
			put_way(json, way);
		else
			print_way(way);
		g_clear_pointer(&way->exits, free);
		return true;
	}

	g_autofree char *from_name = netdisc_node_describe(way->from.node),
			*to_name = netdisc_node_describe(way->to.node);
	fflush(stdout);
	cli_warn("no route from %s to %s over the known links; only switches forward", from_name, to_name);
	return false;
}

/* The ways that FROM and TO ask for, with only their ends filled in. Hosts are paired by rail. */
static GArray *list_ways(const Fabric *fabric, const char *from_text, const char *to_text)
{
	const struct netdisc_port *from_port, *to_port;
	g_autoptr(GPtrArray) from = cli_find_nodes_and_port(fabric, from_text, &from_port);
	g_autoptr(GPtrArray) to = from ? cli_find_nodes_and_port(fabric, to_text, &to_port) : NULL;
	g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(struct way));

	if (!to)
		return NULL;
	if (from->len == 1 && to->len == 1) {
		const struct way way = { { from->pdata[0], from_port }, { to->pdata[0], to_port } };

		g_array_append_val(ways, way);
		return g_steal_pointer(&ways);
	}

	g_autoptr(GArray) pairs = cli_find_pairs(fabric, from_text, to_text);
	for (unsigned i = 0; pairs && i < pairs->len; i++) {
		const struct netdisc_port_pair *pair = &g_array_index(pairs, struct netdisc_port_pair, i);
		const struct way way = { { netdisc_port_get_node(pair->from), pair->from },
					 { netdisc_port_get_node(pair->to), pair->to } };

		g_array_append_val(ways, way);
	}
	return pairs ? g_steal_pointer(&ways) : NULL;
}

static enum cli_status show_ways(const Fabric *fabric, GArray *ways, bool is_json)
{
	struct json_writer *json = is_json ? json_begin(stdout, JSON_INDENTED) : NULL;
	enum cli_status status = STATUS_CLEAN;

	if (json)
		json_open_array(json, "paths");
	for (unsigned i = 0; i < ways->len; i++) {
		if (i && !json)
			putchar('\n');
		if (!show_way(fabric, &g_array_index(ways, struct way, i), json))
			status = STATUS_FINDINGS;
	}
	if (json) {
		json_close_array(json);
		json_end(json);
	}
	return status;
}

static enum cli_status run(struct cli *cli)
{
	g_auto(Survey) survey = { 0 };
	bool is_json;

	if (!cli_parse_text_or_json(format, &is_json) || !cli_scan_or_load(cli, load, &survey))
		return STATUS_FAILED;

	/* The problems are printed first, because one of them may be the reason why a node is missing. */
	const enum cli_status status = cli_report_problems(survey.fabric, NULL);
	g_autoptr(GArray) ways = list_ways(survey.fabric, cli->arguments[0], cli->arguments[1]);

	return ways ? show_ways(survey.fabric, ways, is_json) ?: status : STATUS_FAILED;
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
