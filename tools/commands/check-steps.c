/* SPDX-License-Identifier: BSD-2-Clause */
/* The steps of a check, which netdisc check and netdisc report both take. */
#include "check.h"

#include <netdisc/names.h>
#include <netdisc/structure.h>

enum { DEFAULT_INTERVAL_MS = 2000 };

/* A fabric that was cut, or saved in a format without problems, shows its gaps only as unknown ports. */
static bool note_unknown_ports(struct check *check)
{
	const struct netdisc_port *port = NULL;
	size_t number = netdisc_fabric_is_complete(check->fabric)
				? netdisc_fabric_count_unknown_ports(check->fabric, &port)
				: 0;
	g_autofree char *place = number ? netdisc_port_describe(port) : NULL;

	if (number)
		g_ptr_array_add(check->unchecked,
				g_strdup_printf("the file does not say what is behind %zu port%s, such as %s",
						number, cli_plural(number), place));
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

static bool check_health(struct check *check)
{
	if (cli_is_via_sa(check->cli))
		note_missing_records(check);
	else
		netdisc_check_problems_full(check->findings, check->earlier);
	netdisc_check_addresses(check->findings);
	netdisc_check_links(check->findings);
	check->has_gaps |= note_unknown_ports(check);
	return true;
}

static bool check_managers(struct check *check)
{
	const size_t n_unchecked = check_count(check, LEVEL_UNCHECKED);

	if (check->path) {
		g_ptr_array_add(check->unchecked,
				g_strdup("a file does not say which subnet manager is master"));
		return true;
	}
	if (!check_live_managers(check))
		return false;
	check->has_gaps |= check->unchecked->len || check_count(check, LEVEL_UNCHECKED) > n_unchecked;
	if (cli_is_via_sa(check->cli))
		note_limits_of_sa(check);
	return true;
}

static bool check_structure(struct check *check)
{
	check->structure = netdisc_structure_new(check->fabric);

	g_autofree char *summary = netdisc_structure_describe(check->structure);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(summary), "\n", 0);

	for (char **line = lines; *line; line++)
		g_ptr_array_add(check->summary, g_strdup(*line));
	netdisc_check_structure(check->findings, check->structure);
	return true;
}

/* A function that returns false has told the user why the check cannot go on. */
static const struct step {
	bool (*run)(struct check *check);
	bool (*prepare)(struct check *check); /* reads its options before the scan; may be NULL */
} steps[] = {
	{ .run = check_health },   { .run = check_structure },
	{ .run = check_managers }, { .run = check_counters, .prepare = check_prepare_counters },
	{ .run = check_firmware }, { .run = check_routing, .prepare = check_prepare_routing },
};

bool check_prepare(struct check *check)
{
	check->path = check->cli->n_arguments ? check->cli->arguments[0] : NULL;
	check->interval_ms = DEFAULT_INTERVAL_MS;
	check->summary = g_ptr_array_new_with_free_func(g_free);
	check->members = g_ptr_array_new_with_free_func(g_free);
	check->unchecked = g_ptr_array_new_with_free_func(g_free);
	if (check->path && !cli_check_no_scan(check->cli, check->path))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
		if (steps[i].prepare && !steps[i].prepare(check))
			return false;
	return true;
}

bool check_get_survey(const struct check *check, Survey *ret)
{
	return cli_scan_or_load(check->cli, check->path, ret);
}

bool check_judge(struct check *check, const Survey *survey)
{
	check->survey = survey;
	check->fabric = survey->fabric;
	check->findings = netdisc_findings_new(survey->fabric);
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
		if (!steps[i].run(check))
			return false;
	return true;
}

enum cli_status check_get_status(const struct check *check)
{
	if (check_count(check, LEVEL_FINDING) ||
	    (check->options->strict && check_count(check, LEVEL_WARNING)))
		return STATUS_FINDINGS;
	return check->has_gaps ? STATUS_PARTIAL : STATUS_CLEAN;
}

void check_clear(struct check *check)
{
	netdisc_findings_free(check->findings);
	netdisc_structure_free(check->structure);
	netdisc_routing_free(check->routing);
	readings_clear(&check->readings);
	g_clear_pointer(&check->summary, g_ptr_array_unref);
	g_clear_pointer(&check->members, g_ptr_array_unref);
	g_clear_pointer(&check->unchecked, g_ptr_array_unref);
}
