/* SPDX-License-Identifier: BSD-2-Clause */
/* The list of findings, and their words and JSON. */
#include "findings.h"

#include "../graph/json-words.h"

#include <netdisc/counters.h>

static const struct {
	const char *name;
	bool is_warning;
} kinds[] = {
	[NETDISC_FINDING_UNCHECKED] = { "unchecked" },
	[NETDISC_FINDING_LINK_DEGRADED] = { "link-degraded" },
	[NETDISC_FINDING_LINK_NOT_ACTIVE] = { "link-not-active" },
	[NETDISC_FINDING_DUPLICATE_GUID] = { "duplicate-guid" },
	[NETDISC_FINDING_INVALID_GUID] = { "invalid-guid" },
	[NETDISC_FINDING_LID_OVERLAP] = { "lid-overlap" },
	[NETDISC_FINDING_INVALID_LID] = { "invalid-lid" },
	[NETDISC_FINDING_NO_ANSWER] = { "no-answer" },
	[NETDISC_FINDING_SCAN_PROBLEM] = { "scan-problem" },
	[NETDISC_FINDING_NO_MASTER] = { "no-master" },
	[NETDISC_FINDING_MULTIPLE_MASTERS] = { "multiple-masters" },
	[NETDISC_FINDING_LINK_FLAPPED] = { "link-flapped" },
	[NETDISC_FINDING_COUNTER_RISING] = { "counter-rising" },
	[NETDISC_FINDING_COUNTER_SATURATED] = { "counter-saturated" },
	[NETDISC_FINDING_NO_ROUTE] = { "no-route" },
	[NETDISC_FINDING_FORWARDING_LOOP] = { "forwarding-loop" },
	[NETDISC_FINDING_CREDIT_LOOP] = { "credit-loop" },
	[NETDISC_FINDING_MISWIRED] = { "miswired" },
	[NETDISC_FINDING_MISSING] = { "missing" },
	[NETDISC_FINDING_UNPLANNED] = { "unplanned" },
	[NETDISC_FINDING_WRONG_RATE] = { "wrong-rate" },
	[NETDISC_FINDING_FEW_UPLINKS] = { "few-uplinks", .is_warning = true },
	[NETDISC_FINDING_MISSING_ADAPTER] = { "missing-adapter", .is_warning = true },
	[NETDISC_FINDING_WRONG_RAIL] = { "wrong-rail", .is_warning = true },
	[NETDISC_FINDING_ODD_LINK] = { "odd-link", .is_warning = true },
	[NETDISC_FINDING_SLOW_LINK] = { "slow-link", .is_warning = true },
	[NETDISC_FINDING_NO_DESCRIPTION] = { "no-description", .is_warning = true },
	[NETDISC_FINDING_FIRMWARE_MISMATCH] = { "firmware-mismatch", .is_warning = true },
	[NETDISC_FINDING_COUNTER_HISTORY] = { "counter-history", .is_warning = true },
	[NETDISC_FINDING_CONGESTION] = { "congestion", .is_warning = true },
	[NETDISC_FINDING_UNEVEN_LOAD] = { "uneven-load", .is_warning = true },
};

const char *netdisc_finding_kind_get_name(enum netdisc_finding_kind kind)
{
	return (unsigned)kind < G_N_ELEMENTS(kinds) ? kinds[kind].name : NULL;
}

bool netdisc_finding_kind_is_warning(enum netdisc_finding_kind kind)
{
	return (unsigned)kind < G_N_ELEMENTS(kinds) && kinds[kind].is_warning;
}

static void finding_free(void *data)
{
	struct netdisc_finding *finding = data;

	g_free((char *)finding->text);
	g_free((void *)finding->silent_ports);
	g_clear_pointer(&finding_get_entry(finding)->missing, g_array_unref);
	g_free(finding);
}

struct netdisc_findings *netdisc_findings_new(const struct netdisc_fabric *fabric)
{
	struct netdisc_findings *findings = g_new(struct netdisc_findings, 1);

	findings->fabric = netdisc_fabric_ref(fabric);
	findings->list = g_ptr_array_new_with_free_func(finding_free);
	findings->summaries = g_ptr_array_new_with_free_func(g_free);
	return findings;
}

void netdisc_findings_free(struct netdisc_findings *findings)
{
	if (!findings)
		return;
	g_ptr_array_unref(findings->list);
	g_ptr_array_unref(findings->summaries);
	netdisc_fabric_unref(findings->fabric);
	g_free(findings);
}

size_t netdisc_findings_count(const struct netdisc_findings *findings)
{
	return findings->list->len;
}

const struct netdisc_finding *netdisc_findings_get(const struct netdisc_findings *findings, size_t index)
{
	return index < findings->list->len ? findings->list->pdata[index] : NULL;
}

struct netdisc_finding *findings_add(struct netdisc_findings *findings, enum netdisc_finding_kind kind,
				     const struct netdisc_port *port, const struct netdisc_port *other,
				     const char *format, ...)
{
	g_autofree char *near = port ? place_describe(port) : NULL;
	g_autofree char *far = port && other && other == port->peer ? place_describe(other) : NULL;
	GString *text = g_string_new(near);
	va_list arguments;

	if (far)
		g_string_append_printf(text, ", cabled to %s", far);
	if (near)
		g_string_append(text, ": ");
	va_start(arguments, format);
	g_string_append_vprintf(text, format, arguments);
	va_end(arguments);

	struct finding_entry *entry = g_new0(struct finding_entry, 1);
	entry->finding = (struct netdisc_finding){ kind, g_string_free(text, FALSE), port, other };
	g_ptr_array_add(findings->list, entry);
	return &entry->finding;
}

void finding_add_missing(struct netdisc_finding *finding, const struct netdisc_node *far, unsigned number)
{
	const struct missing_cables cables = { finding->port->node, far, number };
	struct finding_entry *entry = finding_get_entry(finding);

	if (!number)
		return;
	entry->missing = entry->missing ?: g_array_new(FALSE, FALSE, sizeof cables);
	g_array_append_val(entry->missing, cables);
}

void findings_fold(struct netdisc_findings *findings, size_t first, const char *format, ...)
{
	va_list arguments;

	if (first + 1 >= findings->list->len)
		return;
	va_start(arguments, format);
	char *summary = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_ptr_array_add(findings->summaries, summary);
	for (size_t i = first; i < findings->list->len; i++)
		((struct netdisc_finding *)findings->list->pdata[i])->summary = summary;
}

/* A program built with release 0.1 may pass a shorter struct, so only @with_ports reads the newer members. */
static char *finding_to_json(const char *kind, const struct netdisc_finding *details, bool with_ports)
{
	struct json_writer *json = json_begin_entry(kind);

	if (details->port)
		json_put_port(json, "at", details->port);
	if (details->other)
		json_put_port(json, "other", details->other);
	if (with_ports && details->n_silent_ports) {
		json_open_array(json, "ports");
		for (size_t i = 0; i < details->n_silent_ports; i++)
			json_put_port(json, NULL, details->silent_ports[i]);
		json_close_array(json);
	}
	if (details->value) {
		json_put_string(json, "counter", netdisc_counter_get_name(details->counter));
		json_put_number(json, "value", details->value);
		json_put_number(json, "increase", details->increase);
	}
	return json_end_entry(json, details->text);
}

char *details_to_json(const char *kind, const struct netdisc_finding *details)
{
	return finding_to_json(kind, details, false);
}

char *netdisc_finding_to_json_full(const struct netdisc_finding *finding)
{
	return finding_to_json(netdisc_finding_kind_get_name(finding->kind), finding, true);
}

char *netdisc_finding_to_json(const struct netdisc_finding *finding)
{
	return details_to_json(netdisc_finding_kind_get_name(finding->kind), finding);
}
