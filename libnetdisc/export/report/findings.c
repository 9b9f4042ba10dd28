/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts the findings, warnings and unchecked parts into a report, in the order of netdisc check. */
#include "../../lines/lines.h"
#include "../unmarked.h"
#include "content.h"

enum mark_kind mark_of_finding(enum netdisc_finding_kind kind)
{
	switch (kind) {
	case NETDISC_FINDING_MISSING:
	case NETDISC_FINDING_FEW_UPLINKS:
	case NETDISC_FINDING_MISSING_ADAPTER:
		return MARK_MISSING;
	case NETDISC_FINDING_LINK_DEGRADED:
	case NETDISC_FINDING_SLOW_LINK:
	case NETDISC_FINDING_WRONG_RATE:
		return MARK_SLOW;
	case NETDISC_FINDING_MISWIRED:
	case NETDISC_FINDING_UNPLANNED:
	case NETDISC_FINDING_WRONG_RAIL:
	case NETDISC_FINDING_ODD_LINK:
		return MARK_WRONG;
	case NETDISC_FINDING_LINK_FLAPPED:
	case NETDISC_FINDING_COUNTER_RISING:
	case NETDISC_FINDING_COUNTER_SATURATED:
	case NETDISC_FINDING_COUNTER_HISTORY:
		return MARK_ERRORS;
	case NETDISC_FINDING_CONGESTION:
	case NETDISC_FINDING_UNEVEN_LOAD:
		return MARK_HOT;
	default:
		return MARK_FAULT;
	}
}

static void mark_missing(Content *content, const GArray *missing, int entry)
{
	FOR_EACH_OF(const struct missing_cables, cables, missing) {
		struct mark mark = { MARK_MISSING, .host = netdisc_node_get_host(cables->node),
				     .count = cables->number, .entry = entry };

		mark.at.node = mark.host ? cables->far : cables->node;
		mark.other.node = mark.host ? NULL : cables->far;
		content_mark(content, mark);
	}
}

/* A finding's other port need not be the far end of a cable: it may be the second claimant of a LID. */
static void mark_finding(Content *content, const struct netdisc_finding *finding, int entry)
{
	const struct finding_entry *details = finding_get_entry(finding);
	const struct netdisc_port *port = finding->port, *other = finding->other;
	struct mark mark = { mark_of_finding(finding->kind), place_of(port), .entry = entry };

	if (details->missing) {
		mark_missing(content, details->missing, entry);
		return;
	}
	if (content_explain_unknown(content, port, entry) && finding->kind == NETDISC_FINDING_NO_ANSWER)
		return;
	if (other == port->peer)
		mark.other = place_of(other);
	content_mark(content, mark);
	if (other && other != port->peer)
		content_mark(content, (struct mark){ mark.kind, place_of(other), .entry = entry });
}

static void add_finding(Content *content, enum section section, const struct netdisc_finding *finding)
{
	const struct entry entry = { netdisc_finding_kind_get_name(finding->kind), finding->text,
				     finding->port, finding->other };
	const int index = content_add_entry(content, section, entry, finding->summary);

	for (size_t i = 0; i < finding->n_silent_ports; i++) {
		content_add_place(content, finding->silent_ports[i]);
		content_explain_unknown(content, finding->silent_ports[i], index);
	}
	if (finding->port && section != SECTION_UNCHECKED && !finding_kind_is_left_unmarked(finding->kind))
		mark_finding(content, finding, index);
}

static enum section section_of(enum netdisc_finding_kind kind)
{
	if (kind == NETDISC_FINDING_UNCHECKED)
		return SECTION_UNCHECKED;
	return netdisc_finding_kind_is_warning(kind) ? SECTION_WARNING : SECTION_FINDING;
}

void content_add_findings(Content *content)
{
	const char *kind = netdisc_finding_kind_get_name(NETDISC_FINDING_UNCHECKED);
	g_autoptr(GPtrArray) sorted = lines_sort_findings(content->report->findings);

	for (unsigned i = 0; i < sorted->len; i++) {
		const struct netdisc_finding *finding = sorted->pdata[i];

		if (!(content->report->ignored_findings >> finding->kind & 1))
			add_finding(content, section_of(finding->kind), finding);
	}
	for (const char *const *text = content->report->unchecked; text && *text; text++)
		content_add_entry(content, SECTION_UNCHECKED,
				  (struct entry){ kind, content_print(content, "%s", *text) }, NULL);
}
