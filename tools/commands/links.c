/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc links: each port with its state, rate and peer. */
#include "view.h"

#include <netdisc/check.h>
#include <netdisc/link.h>
#include <netdisc/names.h>

static struct view_options typed;
static bool only_down;

static const struct cli_option options[] = {
	{ "down", NULL, "Only the ports that are down", .flag = &only_down },
	VIEW_OPTIONS(typed),
	{ 0 },
};

static const struct table_column text_columns[] = {
	VIEW_END_COLUMNS("NODE"),
	{ "STATE" },
	{ "PHYSICAL", .flags = TABLE_OPTIONAL },
	{ "RATE" },
	VIEW_END_COLUMNS("PEER"),
	{ "NOTE", .flags = TABLE_OPTIONAL },
	{ 0 },
};

static const struct table_column data_columns[] = {
	VIEW_PLACE_COLUMNS,         { NULL, "link", "link" },
	{ NULL, "state", "state" }, { NULL, "physical_state", "physical_state" },
	{ NULL, "width", "width" }, { NULL, "speed", "speed" },
	{ NULL, "note", "note" },   { 0 },
};

/* Maps the ports at which something is wrong to the kind of problem or finding. */
static GHashTable *collect_notes(const Fabric *fabric)
{
	GHashTable *notes = g_hash_table_new(NULL, NULL);
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	const struct netdisc_finding *finding;
	const struct netdisc_problem *problem;

	netdisc_check_links(findings);
	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		void *kind = (void *)netdisc_finding_kind_get_name(finding->kind);

		if (finding->kind != NETDISC_FINDING_LINK_DEGRADED)
			continue;
		g_hash_table_insert(notes, (void *)finding->port, kind);
		g_hash_table_insert(notes, (void *)finding->other, kind);
	}
	netdisc_findings_free(findings);
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(fabric, i)); i++) {
		const struct netdisc_node *node = netdisc_fabric_find_node(fabric, problem->guid);

		if (node)
			g_hash_table_insert(notes, (void *)netdisc_node_get_port(node, problem->port),
					    (void *)netdisc_problem_kind_get_name(problem->kind));
	}
	return notes;
}

static void put_row(struct table *table, enum table_format format, const struct netdisc_port *port,
		    const char *note)
{
	const char *state = netdisc_port_state_get_name(netdisc_port_get_state(port));
	const char *physical_state = netdisc_physical_state_get_name(netdisc_port_get_physical_state(port));

	if (format == TABLE_TEXT) {
		view_put_end(table, port);
		table_put_text(table, !state && netdisc_port_get_peer(port) ? "up" : state);
		table_put_text(table, physical_state);
		view_put_rate(table, port);
		view_put_end(table, netdisc_port_get_peer(port));
	} else {
		view_put_places(table, port);
		table_put_text(table, netdisc_link_get_name(netdisc_port_get_link(port)));
		table_put_text(table, state);
		table_put_text(table, physical_state);
		table_put_result(table, netdisc_link_get_width(port));
		table_put_text(table, netdisc_speed_get_name(netdisc_link_get_speed(port)));
	}
	table_put_text(table, note);
}

static bool is_unknown(const struct netdisc_port *port)
{
	return netdisc_port_get_link(port) == NETDISC_LINK_UNKNOWN && netdisc_port_get_state(port) < 0;
}

/* A scan does not ask about an adapter's other ports, which may be on other subnets. */
static GPtrArray *list_ports(const struct view *view)
{
	GPtrArray *ports = g_ptr_array_new();

	for (unsigned i = 0; i < view->nodes->len; i++) {
		const struct netdisc_node *node = view->nodes->pdata[i];

		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, number);

			if ((!view->port || port == view->port) &&
			    (netdisc_node_get_type(node) == NETDISC_NODE_SWITCH || !is_unknown(port)))
				g_ptr_array_add(ports, (void *)port);
		}
	}
	return ports;
}

static void print_ports(const Fabric *fabric, const GPtrArray *ports, enum table_format format)
{
	g_autoptr(GHashTable) notes = collect_notes(fabric);
	struct table *table =
		table_begin(format, "ports", format == TABLE_TEXT ? text_columns : data_columns);
	size_t n_rows = 0;

	for (unsigned i = 0; i < ports->len; i++) {
		if (only_down && netdisc_port_get_link(ports->pdata[i]) != NETDISC_LINK_DOWN)
			continue;
		put_row(table, format, ports->pdata[i], g_hash_table_lookup(notes, ports->pdata[i]));
		n_rows++;
	}
	table_end(table);
	if (only_down && !n_rows)
		cli_warn("found no port that is down");
}

/* A file that was cut, or whose format leaves out down ports, shows its gaps only as unknown ports. */
static enum cli_status report_unknown_ports(const GPtrArray *ports)
{
	g_autofree char *first = NULL;
	size_t count = 0;

	for (unsigned i = 0; i < ports->len; i++)
		if (is_unknown(ports->pdata[i]) && !count++)
			first = netdisc_port_describe(ports->pdata[i]);
	if (count)
		cli_warn("it is not known whether %zu port%s up or down, such as %s", count,
			 count > 1 ? "s are" : " is", first);
	return count ? STATUS_PARTIAL : STATUS_CLEAN;
}

static enum cli_status run(struct cli *cli)
{
	g_auto(View) view = { 0 };

	if (!view_open(&view, cli, &typed))
		return STATUS_FAILED;

	g_autoptr(GPtrArray) ports = list_ports(&view);
	print_ports(view.survey.fabric, ports, view.format);
	return view_report_problems(&view) ?: report_unknown_ports(ports);
}

const struct command command_links = {
	.name = "links",
	.arguments = "[NODE]",
	.summary = "List each port with its state, rate and peer",
	.help = "NODE is a host name, description, GUID, GID, LID or directed route. Unless it is a name, only\n"
		"that node and its neighbours are scanned. The exit status is 3 if a port is not known.\n"
		"\n"
		"Examples:\n"
		"  netdisc links --sim fattree:8:2 leaf01\n"
		"  netdisc links --down\n"
		"  netdisc links --load monday.snap --format csv\n",
	.max_arguments = 1,
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run,
};
