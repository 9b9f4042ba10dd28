/* SPDX-License-Identifier: BSD-2-Clause */
/* Gets the fabric of a view with as few questions as its NODE allows. */
#include "view.h"

#include "node.h"

#include <netdisc/names.h>
#include <netdisc/text.h>

static bool is_switch(const struct netdisc_node *node)
{
	return netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;
}

static int compare_nodes(const void *a, const void *b)
{
	const struct netdisc_node *const *first = a, *const *second = b;

	return is_switch(*second) - is_switch(*first)
		       ?: strverscmp(netdisc_node_get_short_name(*first),
				     netdisc_node_get_short_name(*second));
}

GPtrArray *view_list_nodes(const Fabric *fabric)
{
	GPtrArray *nodes = g_ptr_array_new();
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		g_ptr_array_add(nodes, (void *)node);
	g_ptr_array_sort(nodes, compare_nodes);
	return nodes;
}

/* The port that has the address in @spec, or NULL if none or several have it. */
static const struct netdisc_port *find_address(const Fabric *fabric, const struct node_spec *spec)
{
	const struct netdisc_port *port;

	if (spec->kind == SPEC_LID) {
		port = netdisc_fabric_find_lid(fabric, spec->lid, NULL);
		return port && !netdisc_fabric_find_lid(fabric, spec->lid, port) ? port : NULL;
	}
	port = netdisc_fabric_find_port(fabric, spec->guid, NULL);
	return port && !netdisc_fabric_find_port(fabric, spec->guid, port) ? port : NULL;
}

/*
 * Scans only NODE and its neighbours if its route can be had, and otherwise leaves the view without a fabric.
 * Returns false if the scan failed.
 */
static bool scan_around(struct view *view, struct cli *cli, const char *text)
{
	const struct node_spec spec = cli_parse_node(text);
	struct madfsm_engine *engine = cli_open_for_scan(cli);
	struct madfsm_route route;
	uint64_t guid;

	if (!engine)
		return false;
	if (cli_is_via_sa(cli) || !view_find_route(engine, &spec, &route, &guid))
		return true;

	g_autoptr(Fabric) part =
		cli_scan(cli, &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, .hops = 1,
							      .from_route = &route });
	if (!part)
		return false;

	/* Stale tables may lead to another node than the one that has the address. */
	const struct netdisc_node *centre = netdisc_fabric_find_node(part, guid);
	const struct netdisc_port *port = spec.kind == SPEC_ROUTE ? NULL : find_address(part, &spec);
	if (!centre || (spec.kind != SPEC_ROUTE && (!port || netdisc_port_get_node(port) != centre)))
		return true;
	view->port = is_switch(centre) ? NULL : port;
	view->survey.fabric = g_steal_pointer(&part);
	view->nodes = g_ptr_array_new();
	g_ptr_array_add(view->nodes, (void *)centre);
	return true;
}

bool view_open(struct view *view, struct cli *cli, const struct view_options *options)
{
	const char *text = cli->n_arguments ? cli->arguments[0] : NULL, *path = options->path;

	view->text = text;
	if (!table_parse_format(options->format, &view->format))
		return false;
	if (!path && text && strchr(text, '.') && g_file_test(text, G_FILE_TEST_IS_REGULAR))
		cli_warn("'%s' is taken for a node; to read a fabric file, use --load FILE", text);
	if (!path && text && !scan_around(view, cli, text))
		return false;
	if (view->nodes)
		return true;
	if (!cli_scan_or_load(cli, path, &view->survey))
		return false;
	view->nodes = text ? cli_find_nodes_and_port(view->survey.fabric, text, &view->port)
			   : view_list_nodes(view->survey.fabric);
	if (!view->nodes)
		cli_report_problems(view->survey.fabric, NULL);
	return view->nodes;
}

void view_clear(struct view *view)
{
	g_clear_pointer(&view->nodes, g_ptr_array_unref);
	netdisc_survey_clear(&view->survey);
}

enum cli_status view_report_problems(const struct view *view)
{
	const Fabric *fabric = view->survey.fabric;
	const struct netdisc_problem *problem;
	bool has_problem = false;

	/* Whatever is silent may be another adapter of a host. */
	if (!view->text || netdisc_fabric_find_host(fabric, view->text))
		return cli_report_problems(fabric, NULL);
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(fabric, i)); i++) {
		if (!g_ptr_array_find(view->nodes, netdisc_fabric_find_node(fabric, problem->guid), NULL))
			continue;

		g_autofree char *text = netdisc_problem_describe(problem, fabric, NULL);
		cli_warn("%s", text);
		has_problem = true;
	}
	return has_problem && !netdisc_fabric_is_complete(fabric) ? STATUS_PARTIAL : STATUS_CLEAN;
}

/* ---- Cells ---- */

static void put_unknowns(struct table *table, unsigned count)
{
	while (count--)
		table_put_unknown(table);
}

void view_put_end(struct table *table, const struct netdisc_port *port)
{
	char label[NETDISC_LABEL_TEXT_SIZE];

	if (!port) {
		put_unknowns(table, 3);
		return;
	}

	g_autofree char *name = netdisc_node_describe(netdisc_port_get_node(port));
	table_put_text(table, name);
	table_put_number(table, netdisc_port_get_number(port));
	table_put_text(table, netdisc_port_format_label(port, label));
}

/* Some files give the rate at only one end of a link. */
void view_put_rate(struct table *table, const struct netdisc_port *port)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	char rate[NETDISC_RATE_TEXT_SIZE];

	if (!*netdisc_port_format_rate(port, rate) && peer)
		netdisc_port_format_rate(peer, rate);
	table_put_text(table, *rate ? rate : NULL);
}

static void put_name_and_number(struct table *table, const struct netdisc_port *port)
{
	table_put_text(table, port ? netdisc_node_get_name(netdisc_port_get_node(port)) : NULL);
	table_put_result(table, port ? (int)netdisc_port_get_number(port) : -1);
}

static void put_place(struct table *table, const struct netdisc_port *port)
{
	char label[NETDISC_LABEL_TEXT_SIZE];

	if (!port) {
		put_unknowns(table, 5);
		return;
	}
	table_put_guid(table, netdisc_node_get_guid(netdisc_port_get_node(port)));
	put_name_and_number(table, port);
	table_put_text(table, netdisc_port_format_label(port, label));
	table_put_result(table, netdisc_port_get_lid(port));
}

void view_put_places(struct table *table, const struct netdisc_port *port)
{
	put_name_and_number(table, port);
	put_name_and_number(table, netdisc_port_get_peer(port));
	view_put_rate(table, port);
	put_place(table, port);
	put_place(table, netdisc_port_get_peer(port));
	view_put_rate(table, port);
}
