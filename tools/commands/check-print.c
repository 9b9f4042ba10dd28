/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints what netdisc check has found. */
#include "check.h"
#include "store-print.h"

#include <inttypes.h>

size_t check_count(const struct check *check, bool unchecked)
{
	const struct netdisc_findings *findings = check->findings;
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

	for (size_t i = 0; (port = netdisc_counters_get(check->counters, i)); i++) {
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
	if (check->wants_counters) {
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

static void print_notes(const struct check *check)
{
	size_t n_findings = check_count(check, false), n_counting = 0;
	size_t n_nodes = netdisc_fabric_count_nodes(check->fabric),
	       n_links = netdisc_fabric_count_links(check->fabric);
	const struct netdisc_finding *finding;

	fflush(stdout);
	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++)
		if (finding->kind == NETDISC_FINDING_UNCHECKED)
			cli_warn("not checked: %s", finding->text);
	for (unsigned i = 0; i < check->unchecked->len; i++)
		cli_warn("not checked: %s", (const char *)check->unchecked->pdata[i]);
	for (size_t i = 0; i < netdisc_counters_count(check->counters); i++)
		n_counting += has_errors(netdisc_counters_get(check->counters, i));
	if (n_counting)
		cli_warn(
			"%zu of %zu ports have counted errors since they were last cleared; --format json lists all counters",
			n_counting, netdisc_counters_count(check->counters));
	cli_warn("%zu finding%s in %zu node%s and %zu link%s", n_findings, cli_plural(n_findings), n_nodes,
		 cli_plural(n_nodes), n_links, cli_plural(n_links));
}

void check_print(const struct check *check, bool is_json)
{
	if (is_json)
		print_json(check);
	else
		print_text(check);
	print_notes(check);
}
