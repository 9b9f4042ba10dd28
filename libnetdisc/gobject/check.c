/* SPDX-License-Identifier: BSD-2-Clause */
/* The checks that need no engine, and their findings. */
#include "private.h"

#include <netdisc/counter-check.h>
#include <netdisc/firmware.h>
#include <netdisc/names.h>
#include <netdisc/report.h>

struct NdgFinding {
	NdgFabric *owner;
	enum netdisc_finding_kind kind;
	char *text, *json;
	const struct netdisc_port *port, *other;
};

static void clear_finding(NdgFinding *self)
{
	g_free(self->text);
	free(self->json);
	ndg_fabric_unref(self->owner);
}

NDG_DEFINE_BOX(NdgFinding, ndg_finding, clear_finding)

/* Takes over @json. */
static NdgFinding *copy_finding(NdgFabric *fabric, const struct netdisc_finding *finding, char *json)
{
	return NDG_BOX(NdgFinding, ndg_fabric_ref(fabric), finding->kind, g_strdup(finding->text), json,
		       finding->port, finding->other);
}

static GList *prepend_findings(GList *list, NdgFabric *fabric, const struct netdisc_findings *findings)
{
	for (size_t i = netdisc_findings_count(findings); i-- > 0;) {
		const struct netdisc_finding *finding = netdisc_findings_get(findings, i);

		list = g_list_prepend(list,
				      copy_finding(fabric, finding, netdisc_finding_to_json_full(finding)));
	}
	return list;
}

static GList *prepend_unchecked(GList *list, NdgFabric *fabric, const struct netdisc_port *port,
				const char *text)
{
	const struct netdisc_finding finding = { NETDISC_FINDING_UNCHECKED, text, port };

	return g_list_prepend(list, copy_finding(fabric, &finding, netdisc_finding_to_json(&finding)));
}

/* The SA hides the nodes of other partitions, so a gap in its tables is no proof of a fault. */
static GList *list_missing_records(NdgFabric *fabric)
{
	g_autoptr(netdisc_findings) problems = netdisc_findings_new(fabric->fabric);
	GList *list = NULL;

	netdisc_check_problems(problems);
	for (size_t i = netdisc_findings_count(problems); i-- > 0;) {
		const struct netdisc_finding *problem = netdisc_findings_get(problems, i);

		list = prepend_unchecked(list, fabric, problem->port, problem->text);
	}
	return list;
}

/*
 * A fabric that was cut, or saved in a format without problems, shows its gaps only as unknown ports. Returns
 * NULL if it has none. The caller frees the text.
 */
static char *describe_unknown_ports(const NdgFabric *fabric, const struct netdisc_port **ret_first)
{
	const size_t number = netdisc_fabric_is_complete(fabric->fabric)
				      ? netdisc_fabric_count_unknown_ports(fabric->fabric, ret_first)
				      : 0;

	if (!number)
		return NULL;

	g_autofree char *place = netdisc_port_describe(*ret_first);
	return g_strdup_printf("the fabric does not say what is behind %zu port%s, such as %s", number,
			       number == 1 ? "" : "s", place);
}

/* A file does not say when its counters were read, so there the fabric's time stands in. */
static uint64_t get_elapsed_us(const NdgFabric *earlier, const NdgFabric *later)
{
	const bool are_live = earlier->counted_us && later->counted_us;
	const int64_t from_us = are_live ? earlier->counted_us : netdisc_fabric_get_time_us(earlier->fabric);
	const int64_t to_us = are_live ? later->counted_us : netdisc_fabric_get_time_us(later->fabric);

	return from_us >= 0 && to_us > from_us ? to_us - from_us : 0;
}

struct netdisc_findings *ndg_begin_checks(NdgFabric *fabric, NdgFabric *earlier, bool via_sa)
{
	struct netdisc_findings *findings = netdisc_findings_new(fabric->fabric);

	if (!via_sa)
		netdisc_check_problems_full(findings, earlier ? earlier->fabric : NULL);
	netdisc_check_addresses(findings);
	netdisc_check_links(findings);
	netdisc_check_structure(findings, ndg_fabric_get_structure(fabric));
	if (fabric->counters)
		netdisc_check_counters_full(findings, earlier ? earlier->counters : NULL, fabric->counters,
					    earlier ? get_elapsed_us(earlier, fabric) : 0, NULL);
	return findings;
}

GList *ndg_end_checks(NdgFabric *fabric, struct netdisc_findings *findings, bool via_sa)
{
	const struct netdisc_port *first = NULL;
	g_autofree char *unknown = describe_unknown_ports(fabric, &first);
	GList *list = NULL;

	if (unknown)
		list = prepend_unchecked(NULL, fabric, first, unknown);
	else if (via_sa && !netdisc_fabric_is_complete(fabric->fabric))
		list = list_missing_records(fabric);
	list = prepend_findings(list, fabric, findings);
	netdisc_findings_free(findings);
	return list;
}

/* Makes all checks that need no engine. The caller frees the findings, and *@ret_verdict if that was set. */
static struct netdisc_findings *run_checks(NdgFabric *self, NdgFabric *earlier, bool routing,
					   struct netdisc_routing **ret_verdict, GError **error)
{
	const struct netdisc_routing_options options = { .structure = ndg_fabric_get_structure(self) };

	if (routing && !ndg_fabric_need_tables(self, error))
		return NULL;

	const int result =
		routing ? netdisc_routing_new(self->fabric, self->tables, &options, ret_verdict) : 0;
	if (result < 0)
		return ndg_fail(error, result, "cannot judge the routing: %s", g_strerror(-result));

	struct netdisc_findings *findings = ndg_begin_checks(self, earlier, false);
	netdisc_check_firmware(findings, self->fabric);
	if (routing)
		netdisc_check_routing(findings, *ret_verdict);
	return findings;
}

GList *ndg_fabric_check(NdgFabric *self, NdgFabric *earlier, gboolean routing, GError **error)
{
	g_autoptr(netdisc_routing) verdict = NULL;
	struct netdisc_findings *findings = run_checks(self, earlier, routing, &verdict, error);

	return findings ? ndg_end_checks(self, findings, false) : NULL;
}

gboolean ndg_fabric_save_report(NdgFabric *self, const char *path, NdgFabric *earlier, gboolean routing,
				const char *title, GError **error)
{
	g_autoptr(netdisc_routing) verdict = NULL;
	g_autoptr(netdisc_findings) findings = run_checks(self, earlier, routing, &verdict, error);

	if (!findings)
		return FALSE;

	const struct netdisc_port *first = NULL;
	g_autofree char *unknown = describe_unknown_ports(self, &first);
	g_autoptr(NdgDiff) diff = earlier ? ndg_fabric_diff(earlier, self) : NULL;
	const struct netdisc_report report = {
		.findings = findings,
		.structure = ndg_fabric_get_structure(self),
		.title = title,
		.unchecked = (const char *const[]){ "the fabric does not say which subnet manager is master",
						    unknown, NULL },
		.diff = diff ? ndg_diff_peek(diff) : NULL,
		.routing = verdict,
		.earlier_counters = earlier ? earlier->counters : NULL,
		.counters = self->counters,
		.elapsed_us = earlier ? get_elapsed_us(earlier, self) : 0,
	};
	struct madfsm_error cause = { "" };

	return ndg_succeeded(netdisc_report_save(&report, path, &cause), &cause, error);
}

GList *ndg_fabric_get_problems(NdgFabric *self)
{
	g_autoptr(netdisc_findings) findings = netdisc_findings_new(self->fabric);

	netdisc_check_problems(findings);
	return prepend_findings(NULL, self, findings);
}

const char *ndg_finding_get_kind(NdgFinding *self)
{
	return netdisc_finding_kind_get_name(self->kind);
}

const char *ndg_finding_get_text(NdgFinding *self)
{
	return self->text;
}

const char *ndg_finding_to_json(NdgFinding *self)
{
	return self->json;
}

const char *ndg_finding_get_level(NdgFinding *self)
{
	if (self->kind == NETDISC_FINDING_UNCHECKED)
		return "unchecked";
	return netdisc_finding_kind_is_warning(self->kind) ? "warning" : "finding";
}

NdgPort *ndg_finding_get_port(NdgFinding *self)
{
	return ndg_port_wrap(self->owner, self->port);
}

NdgPort *ndg_finding_get_other(NdgFinding *self)
{
	return ndg_port_wrap(self->owner, self->other);
}
