/* SPDX-License-Identifier: BSD-2-Clause */
/* Messages on standard error. */
#include "cli.h"

#include <netdisc/check.h>

#include <unistd.h>

/* The most problems shown of each kind, so that a flood of one kind cannot hide another. */
enum { PROBLEMS_ON_TERMINAL = 10, PROBLEMS_IN_LOG = 500 };

static void G_GNUC_PRINTF(1, 0) say(const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);

	fprintf(stderr, "%s: %s\n", g_get_prgname(), madfsm_text_clean(text, strlen(text), text));
}

void cli_warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
}

enum cli_status cli_fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
	return STATUS_FAILED;
}

const char *cli_plural(size_t number)
{
	return number == 1 ? "" : "s";
}

static size_t get_most_problems(void)
{
	return isatty(STDERR_FILENO) ? PROBLEMS_ON_TERMINAL : PROBLEMS_IN_LOG;
}

/* Gives one line to each silent switch, host or cable that shows at several ports. Returns those ports. */
static GHashTable *report_causes(const Fabric *fabric, const Fabric *earlier)
{
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	GHashTable *ports = g_hash_table_new(NULL, NULL);
	const struct netdisc_finding *finding;
	const char *said = NULL;
	size_t count = 0;

	netdisc_check_problems_full(findings, earlier);
	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		const char *summary = finding->summary, *line = summary ?: finding->text;

		if (!summary && !finding->n_silent_ports)
			continue;
		if (line != said && ++count > get_most_problems())
			break;
		if (line != said)
			cli_warn("%s", said = line);
		g_hash_table_add(ports, (void *)finding->port);
		for (size_t j = 0; j < finding->n_silent_ports; j++)
			g_hash_table_add(ports, (void *)finding->silent_ports[j]);
	}
	netdisc_findings_free(findings);
	return ports;
}

static bool is_silence_at(const struct netdisc_problem *problem, const Fabric *fabric, GHashTable *ports)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, problem->guid);

	if (problem->kind != NETDISC_PROBLEM_SILENT_PEER && problem->kind != NETDISC_PROBLEM_NO_ANSWER)
		return false;
	return node && g_hash_table_contains(ports, netdisc_node_get_port(node, problem->port));
}

static void report_kind(const Fabric *fabric, const Fabric *earlier, enum netdisc_problem_kind kind,
			GHashTable *reported)
{
	const size_t most = get_most_problems();
	const struct netdisc_problem *problem;
	size_t count = 0;

	for (size_t i = 0; (problem = netdisc_fabric_get_problem(fabric, i)); i++) {
		if (problem->kind != kind || is_silence_at(problem, fabric, reported) || ++count > most)
			continue;

		char *words = netdisc_problem_describe(problem, fabric, earlier);
		cli_warn("%s", words);
		free(words);
	}
	if (count > most)
		cli_warn("and %zu more of the kind %s; a fabric written as text or JSON lists them all",
			 count - most, netdisc_problem_kind_get_name(kind));
}

/* Whether the fabric is one adapter alone, which is what ibnetdiscover writes from a port with no link. */
static bool is_cut_off(const Fabric *fabric)
{
	const struct netdisc_origin *origin = netdisc_fabric_get_origin(fabric);
	const struct netdisc_node *node = origin ? netdisc_fabric_find_node(fabric, origin->node_guid) : NULL;

	if (!node || netdisc_node_get_type(node) == NETDISC_NODE_SWITCH ||
	    netdisc_fabric_count_nodes(fabric) > 1)
		return false;

	/* The text format does not record the origin's port number, so port 1 stands in for it. */
	const struct netdisc_port *port = netdisc_node_get_port(node, MAX(origin->port, 1));
	return port && netdisc_port_get_link(port) == NETDISC_LINK_DOWN;
}

enum cli_status cli_report_problems(const Fabric *fabric, const Fabric *earlier)
{
	g_autoptr(GHashTable) reported = report_causes(fabric, earlier);

	for (enum netdisc_problem_kind kind = 1; netdisc_problem_kind_get_name(kind); kind++)
		report_kind(fabric, earlier, kind, reported);
	if (is_cut_off(fabric))
		cli_warn("the port that the scan started from had no link, so it saw no other node");
	return netdisc_fabric_is_complete(fabric) ? STATUS_CLEAN : STATUS_PARTIAL;
}
