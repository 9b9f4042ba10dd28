/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts the judged cables into findings and words. */
#include "../../graph/link.h"
#include "../../graph/words.h"
#include "cable.h"
#include "comparison.h"

#include <netdisc/host.h>

struct report {
	struct comparison *comparison;
	GPtrArray *findings;
	GString *text; /* of the finding that is being made */
};

static struct netdisc_cable_end make_found_end(struct comparison *comparison, const struct netdisc_port *port)
{
	if (!port)
		return (struct netdisc_cable_end){ 0 };
	return (struct netdisc_cable_end){ port, node_get_words(comparison, port->node),
					   comparison_print(comparison, "%u", port->number) };
}

static struct netdisc_cable_end make_end(struct comparison *comparison, const struct end *end)
{
	if (end_get_port(end))
		return make_found_end(comparison, end->port);
	if (!end->match)
		return (struct netdisc_cable_end){ 0 };
	return (struct netdisc_cable_end){ NULL,
					   comparison_print(comparison, "%s", end->match->planned->name),
					   comparison_print(comparison, "%s", end->label) };
}

/* Takes the report's text, and leaves that empty. */
static struct netdisc_cable_finding *add(struct report *report, enum netdisc_finding_kind kind,
					 struct netdisc_cable_end at)
{
	struct netdisc_cable_finding *finding = g_new(struct netdisc_cable_finding, 1);

	*finding = (struct netdisc_cable_finding){
		.kind = kind,
		.text = g_string_chunk_insert(report->comparison->texts, report->text->str),
		.at = at,
		.other = make_found_end(report->comparison, at.port ? at.port->peer : NULL),
	};
	g_string_truncate(report->text, 0);
	g_ptr_array_add(report->findings, finding);
	return finding;
}

static void add_planned(struct report *report, struct cable *cable, enum netdisc_finding_kind kind,
			const char *cause)
{
	struct comparison *comparison = report->comparison;
	const struct plan_row *row = kind == NETDISC_FINDING_WRONG_RATE ? cable->rated : cable->row;

	if (cable->state != CABLE_BAD_ROW)
		g_string_append_printf(report->text, " (%s:%u)", row->file, row->line);
	cable->finding = add(report, kind, make_end(comparison, &cable->ends[cable->at]));
	cable->finding->planned = make_end(comparison, &cable->ends[!cable->at]);
	cable->finding->file = comparison_print(comparison, "%s", row->file);
	cable->finding->line = row->line;
	cable->finding->cause = cause;
	cable->finding->is_bad_row = cable->state == CABLE_BAD_ROW;
}

static void append_plan(struct report *report, const struct cable *cable)
{
	end_append(report->comparison, report->text, "", &cable->ends[cable->at]);
	end_append(report->comparison, report->text, " should go to ", &cable->ends[!cable->at]);
}

static void report_unchecked(struct report *report, struct cable *cable, const char *reason)
{
	append_plan(report, cable);
	g_string_append_printf(report->text, ", but %s", reason);
	add_planned(report, cable, NETDISC_FINDING_UNCHECKED,
		    comparison_print(report->comparison, "%s", reason));
}

static void report_bad_row(struct report *report, struct cable *cable)
{
	g_string_printf(report->text, "%s:%u: %s", cable->row->file, cable->row->line, cable->reason);
	add_planned(report, cable, NETDISC_FINDING_UNCHECKED,
		    comparison_print(report->comparison, "%s", cable->reason));
}

/* ---- Miswired and missing cables ---- */

/* The cable with which this one has exchanged the plug at its far end, or NULL. */
static struct cable *find_swapped(const struct comparison *comparison, const struct cable *cable)
{
	const struct netdisc_port *wrong = cable->ends[cable->at].port->peer;
	const struct netdisc_port *right = end_get_port(&cable->ends[!cable->at]);
	struct cable *other = get_socket(comparison, wrong)->planned;

	if (!right || !right->peer || !other || other->state != CABLE_MISWIRED)
		return NULL;
	return get_socket(comparison, right->peer)->planned == other ? other : NULL;
}

/*
 * A swap can be mended at either end of the two cables. This prefers two plugs on one switch, which is the
 * least work, and then two plugs on switches.
 */
static void append_swap(struct report *report, const struct cable *cable)
{
	const struct netdisc_port *near = cable->ends[cable->at].port, *far = cable->ends[!cable->at].port;
	const bool is_near_easier = far->node != near->peer->node &&
				    (near->node == far->peer->node || !node_is_switch(far->node));
	const struct netdisc_port *a = is_near_easier ? near : far,
				  *b = is_near_easier ? far->peer : near->peer;
	const bool is_in_order = port_compare_by_name(a, b) < 0;

	port_append(report->comparison, report->text, "; two cables are swapped: exchange the plugs at ",
		    is_in_order ? a : b);
	port_append(report->comparison, report->text, " and ", is_in_order ? b : a);
}

/* Says what is at the planned far end, unless that is just an empty port. */
static void append_far_state(struct report *report, const struct end *far)
{
	if (far->state == END_ABSENT)
		g_string_append(report->text, ", which was not found");
	else if (far->state == END_FOUND && far->port->peer)
		port_append(report->comparison, report->text, ", which is taken by ", far->port->peer);
}

/* A switch that was renamed or replaced is the one cause of all its miswired cables. */
static const char *explain_miswired(struct comparison *comparison, const struct cable *cable)
{
	const struct netdisc_port *found = cable->ends[cable->at].port->peer;
	const struct end *far = &cable->ends[!cable->at];

	/* A cable that is also at the wrong port keeps its own line. */
	if (far->match->kind != MATCH_NONE || !node_is_switch(found->node) ||
	    comparison->is_identified[found->node->index] ||
	    switch_find_label(found->node, far->label) != found)
		return NULL;
	return comparison_print(comparison, "%s is in the place of %s",
				node_get_words(comparison, found->node), far->match->planned->name);
}

static void report_miswired(struct report *report, struct cable *cable)
{
	const struct netdisc_port *port = cable->ends[cable->at].port;
	struct cable *swapped = find_swapped(report->comparison, cable);

	port_append(report->comparison, report->text, "", port);
	port_append(report->comparison, report->text, " goes to ", port->peer);
	end_append(report->comparison, report->text, ", but should go to ", &cable->ends[!cable->at]);
	if (swapped)
		append_swap(report, swapped->finding ? swapped : cable);
	else
		append_far_state(report, &cable->ends[!cable->at]);
	add_planned(report, cable, NETDISC_FINDING_MISWIRED, explain_miswired(report->comparison, cable));
	if (swapped && swapped->finding) {
		swapped->finding->swapped_with = cable->finding;
		cable->finding->swapped_with = swapped->finding;
	}
}

/* A name such as "gpu1 mlx5_0" matches nothing only if its whole host is absent. */
static const char *explain_absent(struct comparison *comparison, const char *name)
{
	const size_t length = name_find_device(name) ? strcspn(name, " ") : strlen(name);

	return comparison_print(comparison, "%.*s is not in the fabric", (int)length, name);
}

static void report_missing(struct report *report, struct cable *cable)
{
	const struct end *near = &cable->ends[cable->at], *far = &cable->ends[!cable->at];
	const struct netdisc_port *port = end_get_port(near);
	const char *cause = NULL;

	append_plan(report, cable);
	if (!port && near->state == far->state) {
		g_string_append(report->text, ", but neither was found");
	} else {
		append_far_state(report, far);
		if (port && port->peer)
			port_append(report->comparison, report->text, "; it is taken by ", port->peer);
		else if (port)
			g_string_append(report->text, "; it has no link");
	}
	if (far->match->kind == MATCH_NONE)
		cause = explain_absent(report->comparison, far->match->planned->name);
	add_planned(report, cable, NETDISC_FINDING_MISSING, cause);
}

/* ---- Rates ---- */

static void append_planned_rate(GString *text, struct plan_rate rate)
{
	char words[RATE_TEXT_SIZE];

	g_string_append(text, rate_format(rate.lanes, rate.speed, words));
	if (rate.lane_mbps)
		g_string_append_printf(text, "%s%g Gb/s a lane", *words ? ", " : "", rate.lane_mbps / 1000.0);
	if (rate.mbps)
		g_string_append_printf(text, "%s%g Gb/s", *words ? ", " : "", rate.mbps / 1000.0);
}

/* Returns whether the cable runs as planned. */
static bool check_rate(struct report *report, struct cable *cable)
{
	const struct netdisc_port *port = cable->ends[cable->at].port;
	const struct plan_rate rate = cable->rated->rate;
	const unsigned lanes = link_get_width(port), speed = link_get_speed(port);
	const unsigned lane_mbps = netdisc_speed_get_lane_mbps(speed);
	char words[RATE_TEXT_SIZE];

	if (figures_differ(rate.lanes, lanes) || figures_differ(rate.speed, speed) ||
	    figures_differ(rate.lane_mbps, lane_mbps) || figures_differ(rate.mbps, lanes * lane_mbps)) {
		port_append(report->comparison, report->text, "", port);
		port_append(report->comparison, report->text, " to ", port->peer);
		g_string_append_printf(report->text, " runs at %s, but should run at ",
				       rate_format(lanes, speed, words));
		append_planned_rate(report->text, rate);
		add_planned(report, cable, NETDISC_FINDING_WRONG_RATE, NULL);
	} else if ((!lanes && (rate.lanes || rate.mbps)) ||
		   (!speed && (rate.speed || rate.lane_mbps || rate.mbps))) {
		report_unchecked(report, cable, "the link's rate is not known, though its ports are right");
	}
	return !cable->finding;
}

/* ---- Unplanned cables ---- */

/* Names the switch or host at one end of the cable, if the plan does not know it. */
static const char *explain_unplanned(struct comparison *comparison, const struct netdisc_port *port)
{
	const struct netdisc_node *node =
		comparison->is_identified[port->node->index] ? port->peer->node : port->node;
	const struct netdisc_host *host = netdisc_node_get_host(node);

	if (comparison->is_identified[node->index])
		return NULL;
	for (size_t i = 0; host && i < netdisc_host_count_adapters(host); i++)
		if (comparison->is_identified[netdisc_host_get_adapter(host, i)->index])
			return NULL;
	return comparison_print(comparison, "%s is not in the plan",
				host ? netdisc_host_get_name(host) : node_get_words(comparison, node));
}

static void report_unplanned(struct report *report)
{
	struct comparison *comparison = report->comparison;
	g_autoptr(GPtrArray) ports = find_unplanned(comparison);

	for (unsigned i = 0; i < ports->len; i++) {
		const struct netdisc_port *port = ports->pdata[i];

		port_append(comparison, report->text, "", port);
		port_append(comparison, report->text, " goes to ", port->peer);
		add(report, NETDISC_FINDING_UNPLANNED, make_found_end(comparison, port))->cause =
			explain_unplanned(comparison, port);
	}
}

size_t report_cables(struct comparison *comparison, GPtrArray *findings)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct report report = { comparison, findings, text };
	size_t n_correct = 0;

	FOR_EACH_CABLE(cable, comparison) {
		if (cable->state == CABLE_CONNECTED)
			n_correct += check_rate(&report, cable);
		else if (cable->state == CABLE_MISWIRED)
			report_miswired(&report, cable);
		else if (cable->state == CABLE_MISSING)
			report_missing(&report, cable);
		else if (cable->state == CABLE_UNCHECKED)
			report_unchecked(&report, cable, cable->reason);
		else if (cable->state == CABLE_BAD_ROW)
			report_bad_row(&report, cable);
	}
	report_unplanned(&report);
	return n_correct;
}
