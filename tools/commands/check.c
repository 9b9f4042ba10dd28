/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc check: what is wrong with a fabric, and what could not be checked. */
#include "store-print.h"

#include <netdisc/counter-query.h>
#include <netdisc/manager-check.h>

#include <errno.h>
#include <inttypes.h>

enum { DEFAULT_INTERVAL_MS = 2000, MAX_INTERVAL_MS = 86400000 };

static struct {
	const char *interval, *format;
	bool counters;
} typed;

static const struct cli_option own_options[] = {
	{ "counters", NULL, "Also read the error counters, twice", .flag = &typed.counters },
	{ "interval", "SECONDS", "Between those two readings (default: 2)", .text = &typed.interval },
	{ "format", "FORMAT", "text (default) or json", .text = &typed.format },
	{ 0 },
};

struct check {
	struct cli *cli;
	uint64_t interval_ms;
	Fabric *fabric;
	struct netdisc_findings *findings;
	struct netdisc_counters *readings[2];
	GPtrArray *unchecked; /* texts, beside what the findings say */
	unsigned n_readings;
	struct madfsm_error cause;
	int error; /* of the last step */
	bool is_done;
};

/* ---- Asking the fabric ---- */

static void on_step(int error, void *data)
{
	struct check *check = data;

	check->error = error;
	check->is_done = true;
}

static void on_managers(int error, const struct madfsm_error *cause G_GNUC_UNUSED, void *data)
{
	on_step(error, data);
}

static void on_reading(int error, const struct netdisc_counters *counters, const struct madfsm_error *cause,
		       void *data)
{
	struct check *check = data;

	if (error)
		check->cause = *cause;
	else
		check->readings[check->n_readings++] = netdisc_counters_ref(counters);
	on_step(error, check);
}

/* Waits for the step that has just been started with this result. */
static int await(struct check *check, int started)
{
	check->is_done = false;
	if (started < 0)
		return started;
	return cli_drive(check->cli, &check->is_done) ? check->error : -EINTR;
}

static int check_counters(struct check *check, struct madfsm_engine *engine)
{
	int r = await(check, netdisc_counter_query_start(engine, check->fabric, on_reading, check, NULL));

	r = r ?: await(check, madfsm_engine_add_timer(engine, check->interval_ms, on_step, check, NULL));
	r = r ?: await(check, netdisc_counter_query_start(engine, check->fabric, on_reading, check, NULL));
	if (r == -EHOSTUNREACH) {
		g_ptr_array_add(check->unchecked, g_strdup(check->cause.message));
		return 0;
	}
	if (!r)
		netdisc_check_counters(check->findings, check->readings[0], check->readings[1]);
	return r;
}

static bool check_live(struct check *check)
{
	struct madfsm_engine *engine = cli_open(check->cli, 0);
	int r = await(check, netdisc_manager_check_start(engine, check->findings, on_managers, check, NULL));

	if (!r && typed.counters)
		r = check_counters(check, engine);
	if (r < 0 && r != -EINTR)
		cli_warn("%s", madfsm_engine_get_failure(engine, &check->cause) ? check->cause.message
										: g_strerror(-r));
	return r == 0;
}

/* ---- The report ---- */

static size_t count(const struct netdisc_findings *findings, bool unchecked)
{
	size_t number = 0;

	for (size_t i = 0; i < netdisc_findings_count(findings); i++)
		number += (netdisc_findings_get(findings, i)->kind == NETDISC_FINDING_UNCHECKED) == unchecked;
	return number;
}

static bool has_errors(const struct netdisc_port_counters *port)
{
	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (netdisc_counter_is_error(counter) && port->values[counter])
			return true;
	return false;
}

static void print_json_item(const char **separator, const struct netdisc_finding *finding)
{
	g_autofree char *json = netdisc_finding_to_json(finding);

	printf("%s%s", *separator, json);
	*separator = ",\n";
}

static void print_json_list(const struct check *check, bool unchecked)
{
	const struct netdisc_finding *finding;
	const char *separator = "\n";

	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++)
		if ((finding->kind == NETDISC_FINDING_UNCHECKED) == unchecked)
			print_json_item(&separator, finding);
	for (unsigned i = 0; unchecked && i < check->unchecked->len; i++)
		print_json_item(&separator, &(struct netdisc_finding){ NETDISC_FINDING_UNCHECKED,
								       check->unchecked->pdata[i] });
}

static void print_json_counters(const struct check *check)
{
	const struct netdisc_port_counters *port;

	for (size_t i = 0; (port = netdisc_counters_get(check->readings[1], i)); i++) {
		const char *name = netdisc_node_get_name(netdisc_fabric_find_node(check->fabric, port->guid));
		g_autofree char *place = lines_place_to_json(port->guid, name, port->port);

		printf("%s\n{\"at\":%s", i ? "," : "", place);
		for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
			if (port->known & 1U << counter)
				printf(",\"%s\":%" PRIu64, netdisc_counter_get_name(counter),
				       port->values[counter]);
		putchar('}');
	}
}

static void print_json(const struct check *check)
{
	printf("{\"findings\":[");
	print_json_list(check, false);
	printf("],\n\"unchecked\":[");
	print_json_list(check, true);
	if (typed.counters) {
		printf("],\n\"counters\":[");
		print_json_counters(check);
	}
	printf("]}\n");
}

static void print_text(const struct check *check)
{
	const struct netdisc_finding *finding;

	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++)
		if (finding->kind != NETDISC_FINDING_UNCHECKED)
			printf("%s: %s\n", netdisc_finding_kind_get_name(finding->kind), finding->text);
}

static const char *plural(size_t number)
{
	return number == 1 ? "" : "s";
}

static void print_notes(const struct check *check)
{
	size_t n_findings = count(check->findings, false), n_counting = 0;
	size_t n_nodes = netdisc_fabric_count_nodes(check->fabric),
	       n_links = netdisc_fabric_count_links(check->fabric);
	const struct netdisc_finding *finding;

	fflush(stdout);
	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++)
		if (finding->kind == NETDISC_FINDING_UNCHECKED)
			cli_warn("not checked: %s", finding->text);
	for (unsigned i = 0; i < check->unchecked->len; i++)
		cli_warn("not checked: %s", (const char *)check->unchecked->pdata[i]);
	for (size_t i = 0; i < netdisc_counters_count(check->readings[1]); i++)
		n_counting += has_errors(netdisc_counters_get(check->readings[1], i));
	if (n_counting)
		cli_warn(
			"%zu of %zu ports have counted errors since they were last cleared; --format json lists all counters",
			n_counting, netdisc_counters_count(check->readings[1]));
	cli_warn("%zu finding%s in %zu node%s and %zu link%s", n_findings, plural(n_findings), n_nodes,
		 plural(n_nodes), n_links, plural(n_links));
}

/* ---- The command ---- */

static bool read_options(struct check *check, bool *is_json)
{
	if (check->cli->n_arguments && (typed.counters || cli_get_sim_source(check->cli)))
		cli_warn("%s needs a live fabric, and cannot go with a file; leave out one of them",
			 typed.counters ? "--counters" : "--sim");
	else if (typed.interval && !typed.counters)
		cli_warn("--interval is the time between two readings of the counters; add --counters");
	else
		return cli_parse_text_or_json(typed.format, is_json) &&
		       (!typed.interval || cli_parse_duration("--interval", typed.interval, 1000,
							      MAX_INTERVAL_MS, &check->interval_ms));
	return false;
}

/* An adapter's unknown ports are normal, unless it is all that there is. */
static size_t count_open_ends(const Fabric *fabric, const struct netdisc_port **ret_first)
{
	const struct netdisc_node *node;
	size_t number = 0;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++) {
		if (netdisc_node_get_type(node) != NETDISC_NODE_SWITCH && netdisc_fabric_count_links(fabric))
			continue;
		for (unsigned at = 1; at <= netdisc_node_count_ports(node); at++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, at);

			if (netdisc_port_get_link(port) == NETDISC_LINK_UNKNOWN && !number++)
				*ret_first = port;
		}
	}
	return number;
}

/* A cut, or a format that keeps no problems, shows a gap only by its unknown ports. */
static bool note_unknown_ports(struct check *check)
{
	const struct netdisc_port *port = NULL;
	size_t number = netdisc_fabric_is_complete(check->fabric) ? count_open_ends(check->fabric, &port) : 0;

	if (number)
		g_ptr_array_add(
			check->unchecked,
			g_strdup_printf("the file does not say what is behind %zu port%s, such as %s port %u",
					number, plural(number),
					netdisc_node_get_name(netdisc_port_get_node(port)),
					netdisc_port_get_number(port)));
	return number;
}

static enum cli_status judge(struct check *check, bool is_json)
{
	bool is_live = !check->cli->n_arguments;

	netdisc_check_problems(check->findings);
	netdisc_check_addresses(check->findings);
	netdisc_check_links(check->findings);

	size_t lacking_details = count(check->findings, true);
	bool has_gaps = note_unknown_ports(check);
	if (!is_live)
		g_ptr_array_add(check->unchecked,
				g_strdup("a file does not say which subnet manager is master"));
	else if (!check_live(check))
		return STATUS_FAILED;
	(is_json ? print_json : print_text)(check);
	print_notes(check);
	if (count(check->findings, false))
		return STATUS_FINDINGS;
	has_gaps |= is_live && (check->unchecked->len || count(check->findings, true) > lacking_details);
	return has_gaps ? STATUS_PARTIAL : STATUS_CLEAN;
}

static enum cli_status run(struct cli *cli)
{
	g_autoptr(GPtrArray) unchecked = g_ptr_array_new_with_free_func(g_free);
	struct check check = { cli, DEFAULT_INTERVAL_MS, .unchecked = unchecked };
	bool is_json;

	if (!read_options(&check, &is_json))
		return STATUS_FAILED;

	g_autoptr(Fabric) fabric = check.fabric =
		cli->n_arguments ? cli_load(cli, cli->arguments[0]) : cli_scan(cli, NULL);
	if (!fabric)
		return STATUS_FAILED;
	check.findings = netdisc_findings_new(fabric);

	enum cli_status status = judge(&check, is_json);
	netdisc_findings_free(check.findings);
	netdisc_counters_unref(check.readings[0]);
	netdisc_counters_unref(check.readings[1]);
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
		"  netdisc check monday.snap --format json\n"
		"  netdisc check --sim fattree:8:2 --fault 'rate leaf01:5 1xHDR'\n",
	.max_arguments = 1,
	.groups = CLI_LIVE | CLI_NAMES,
	.own_options = own_options,
	.run = run,
};
