/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc check: what is wrong with a fabric, and what could not be checked. */
#include "check.h"

enum { DEFAULT_INTERVAL_MS = 2000, MAX_INTERVAL_MS = 86400000 };

static struct {
	const char *interval, *format;
	bool counters;
} typed;

static const struct cli_option options[] = {
	{ "counters", NULL, "Also read the error counters, twice", .flag = &typed.counters },
	{ "interval", "SECONDS", "Between those two readings (default: 2)", .text = &typed.interval },
	{ "format", "FORMAT", "text (default) or json", .text = &typed.format },
	{ 0 },
};

static bool read_options(const struct cli *cli, uint64_t *interval_ms, bool *is_json)
{
	if (cli->n_arguments && !cli_check_no_scan(cli, cli->arguments[0]))
		return false;
	if (cli->n_arguments && typed.counters)
		cli_warn("--counters needs a live fabric, and cannot go with a file; leave out one of them");
	else if (typed.interval && !typed.counters)
		cli_warn("--interval is the time between two readings of the counters; add --counters");
	else
		return cli_parse_text_or_json(typed.format, is_json) &&
		       (!typed.interval ||
			cli_parse_duration("--interval", typed.interval, 1000, MAX_INTERVAL_MS, interval_ms));
	return false;
}

/* A scan does not ask about an adapter's other ports, so those count only in a fabric without links. */
static size_t count_unknown_ports(const Fabric *fabric, const struct netdisc_port **ret_first)
{
	const struct netdisc_node *node;
	size_t number = 0;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++) {
		if (netdisc_node_get_type(node) != NETDISC_NODE_SWITCH && netdisc_fabric_count_links(fabric))
			continue;
		for (unsigned at = 1; at <= netdisc_node_count_ports(node); at++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, at);

			if (netdisc_port_get_link(port) == NETDISC_LINK_UNKNOWN &&
			    !netdisc_fabric_has_loopback(fabric, port) && !number++)
				*ret_first = port;
		}
	}
	return number;
}

/* A fabric that was cut, or saved in a format without problems, shows its gaps only as unknown ports. */
static bool note_unknown_ports(struct check *check)
{
	const struct netdisc_port *port = NULL;
	size_t number =
		netdisc_fabric_is_complete(check->fabric) ? count_unknown_ports(check->fabric, &port) : 0;

	if (number)
		g_ptr_array_add(
			check->unchecked,
			g_strdup_printf("the file does not say what is behind %zu port%s, such as %s port %u",
					number, cli_plural(number),
					netdisc_node_get_name(netdisc_port_get_node(port)),
					netdisc_port_get_number(port)));
	return number;
}

/* The SA hides the nodes of other partitions, so a gap in its tables is no proof of a fault. */
static void note_missing_records(struct check *check)
{
	const size_t number = netdisc_fabric_count_problems(check->fabric);

	if (!number)
		return;

	g_autofree char *first =
		netdisc_problem_describe(netdisc_fabric_get_problem(check->fabric, 0), check->fabric, NULL);
	g_ptr_array_add(
		check->unchecked,
		g_strdup_printf("%zu place%s where a node is silent, new or in another partition, such as %s",
				number, cli_plural(number), first));
}

static bool has_qdr_port(const Fabric *fabric)
{
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		for (unsigned at = 1; at <= netdisc_node_count_ports(node); at++)
			if (netdisc_port_get_speed(netdisc_node_get_port(node, at)) == NETDISC_SPEED_QDR)
				return true;
	return false;
}

/* These limits come with the way that the user chose, so they do not change the exit status. */
static void note_limits_of_sa(struct check *check)
{
	g_ptr_array_add(
		check->unchecked,
		g_strdup(
			"the SA shows its manager's last sweep, and not whether nodes answer now, links lose packets or two nodes share a GUID"));
	if (has_qdr_port(check->fabric))
		g_ptr_array_add(check->unchecked,
				g_strdup("the SA shows FDR10 as QDR, so a link at QDR may run at either"));
}

/*
 * Like the limits of the SA, this one holds for every run on such a port, and leaves the exit status alone.
 */
static void note_plane_of_counters(struct cli *cli, struct check *check)
{
	char *caveat = cli_describe_plane_of_counters(cli_open_for_scan(cli));

	if (caveat)
		g_ptr_array_add(check->unchecked, caveat);
}

static enum cli_status judge(struct cli *cli, struct check *check, uint64_t interval_ms, bool is_json)
{
	bool is_live = !cli->n_arguments;

	if (cli_is_via_sa(cli))
		note_missing_records(check);
	else
		netdisc_check_problems(check->findings);
	netdisc_check_addresses(check->findings);
	netdisc_check_links(check->findings);

	size_t lacking_details = check_count(check, true);
	bool has_gaps = note_unknown_ports(check);
	if (!is_live)
		g_ptr_array_add(check->unchecked,
				g_strdup("a file does not say which subnet manager is master"));
	else if (!check_live(check, cli, interval_ms))
		return STATUS_FAILED;
	has_gaps |= is_live && (check->unchecked->len || check_count(check, true) > lacking_details);
	if (cli_is_via_sa(cli))
		note_limits_of_sa(check);
	if (check->counters)
		note_plane_of_counters(cli, check);
	check_print(check, is_json);
	if (check_count(check, false))
		return STATUS_FINDINGS;
	return has_gaps ? STATUS_PARTIAL : STATUS_CLEAN;
}

static enum cli_status run(struct cli *cli)
{
	uint64_t interval_ms = DEFAULT_INTERVAL_MS;
	bool is_json;

	if (!read_options(cli, &interval_ms, &is_json))
		return STATUS_FAILED;

	g_autoptr(Fabric) fabric = cli->n_arguments ? cli_load(cli, cli->arguments[0]) : cli_scan(cli, NULL);
	if (!fabric)
		return STATUS_FAILED;

	g_autoptr(GPtrArray) unchecked = g_ptr_array_new_with_free_func(g_free);
	struct check check = { fabric, netdisc_findings_new(fabric), unchecked, typed.counters };
	const enum cli_status status = judge(cli, &check, interval_ms, is_json);

	netdisc_findings_free(check.findings);
	netdisc_counters_unref(check.counters);
	return status;
}

const struct command command_check = {
	.name = "check",
	.arguments = "[FILE]",
	.summary = "Look for slow links, clashing addresses, silent nodes and errors",
	.help = "Without FILE it checks the live fabric, and also its subnet managers. The exit status is\n"
		"1 if there are findings, and otherwise 3 if a port, a manager or a counter is not known.\n"
		"\n"
		"Examples:\n"
		"  netdisc check --counters\n"
		"  netdisc check --via sa\n"
		"  netdisc check monday.snap --format json\n"
		"  netdisc check --sim fattree:8:2 --fault 'rate leaf01:5 1xHDR'\n",
	.max_arguments = 1,
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run,
};
