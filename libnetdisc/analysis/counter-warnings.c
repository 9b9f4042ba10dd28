/* SPDX-License-Identifier: BSD-2-Clause */
/* Warns of errors that were counted in the past, and of ports that wait long before they can send. */
#include "errors.h"
#include "lists.h"

#include <netdisc/counter-check.h>

#include <inttypes.h>

#define BLOCKS NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS

enum {
	HEAVY_WAIT_PER_SECOND = 10 * 1000 * 1000,
	HEAVY_WAIT_IN_ALL = 1000 * 1000 * 1000,
	MOST_UNFOLDED = 3,    /* a summary is not worth it for so few ports */
	FLAPPING_FACTOR = 10, /* restarts do not explain so many times the usual number of lost links */
};

/* The likely reason for a warning. Warnings come in this order. */
enum cause { DAMAGE, FLAPS, DROPS, RESTARTS, WAITING, STUCK_WAITING };

static const struct {
	unsigned n_named;  /* so many of the worst ports keep a line of their own */
	const char *words; /* for the summary of the others */
} causes[] = {
	[DAMAGE] = { 5, "have received damaged data" },
	[FLAPS] = { 4, "have lost their links, which reboots do not explain" },
	[DROPS] = { 3, "have dropped packets" },
	[RESTARTS] = { 0,
		       "have counted only what reboots cause, which is lost links and dropped packets; the worst is" },
	[WAITING] = { 5, "wait long before they can send" },
	[STUCK_WAITING] = { 0, "can count no more waiting, such as" },
};

struct judge {
	struct netdisc_findings *findings;
	const Counters *earlier, *later;
	double seconds;
	struct netdisc_thresholds thresholds;
	uint64_t usual_downs; /* the median of the LinkDownedCounters that are not 0 */
};

/* A port that gets a warning. */
struct suspect {
	struct link_end end, details;
	enum cause cause;
	uint64_t rank;     /* higher is worse */
	uint32_t counters; /* bit N: the warning names counter N */
};

/* ---- Thresholds ---- */

static const struct netdisc_thresholds default_thresholds;

/* Bit N of the result: error counter N is above its threshold. @counts may be NULL. */
static uint32_t find_excess(const struct netdisc_thresholds *thresholds,
			    const struct netdisc_port_counters *counts)
{
	uint32_t excess = 0;

	for (unsigned counter = 0; counts && netdisc_counter_is_error(counter); counter++)
		if (counts->values[counter] > thresholds->values[counter])
			excess |= 1U << counter;
	return excess;
}

static bool has_excess_blocks(const struct netdisc_thresholds *thresholds,
			      const struct netdisc_port_counters *details)
{
	return details && details->values[BLOCKS] > thresholds->details[BLOCKS];
}

bool netdisc_thresholds_are_exceeded(const struct netdisc_thresholds *thresholds,
				     const struct netdisc_counters *counters, uint64_t guid, unsigned port)
{
	thresholds = thresholds ?: &default_thresholds;
	return find_excess(thresholds, netdisc_counters_find(counters, guid, port)) ||
	       has_excess_blocks(thresholds, netdisc_counters_find_details(counters, guid, port));
}

/* ---- Old errors ---- */

static uint64_t count_downs(const Counters *counters, const struct netdisc_port *port)
{
	const struct netdisc_port_counters *counts =
		netdisc_counters_find(counters, port->node->guid, port->number);

	return counts ? counts->values[NETDISC_COUNTER_LINK_DOWNED] : 0;
}

static uint64_t find_usual_downs(const Counters *counters)
{
	g_autoptr(GArray) downs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	const struct netdisc_port_counters *counts;

	for (size_t i = 0; (counts = netdisc_counters_get(counters, i)); i++)
		if (counts->values[NETDISC_COUNTER_LINK_DOWNED])
			g_array_append_val(downs, counts->values[NETDISC_COUNTER_LINK_DOWNED]);
	g_array_sort(downs, compare_uint64);
	return downs->len ? g_array_index(downs, uint64_t, (downs->len - 1) / 2) : 0;
}

/* A node that restarts clears its own counters, so only its neighbour has counted the loss of their link. */
static bool has_flapped(const struct judge *judge, const struct netdisc_port *port)
{
	return count_downs(judge->later, port->peer) ||
	       count_downs(judge->later, port) / FLAPPING_FACTOR > judge->usual_downs;
}

/* The detail that gives another reason for the port's discards than a link that was down, or -1. */
static int find_reason_for_discards(const struct suspect *suspect)
{
	for (unsigned detail = 0; suspect->details.later && netdisc_counter_detail_get_name(detail); detail++)
		if (netdisc_counter_detail_get_counter(detail) == NETDISC_COUNTER_XMIT_DISCARDS &&
		    detail != NETDISC_COUNTER_DETAIL_INACTIVE_DISCARDS &&
		    suspect->details.later->values[detail])
			return (int)detail;
	return -1;
}

/* Each reboot of a host takes its link down, and the packets that were on their way to it are dropped. */
static enum cause find_cause(const struct judge *judge, const struct suspect *suspect)
{
	uint32_t ordinary = 1U << NETDISC_COUNTER_LINK_DOWNED | 1U << NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS;

	if (rank_get_harm(suspect->rank) == HARM_DAMAGE)
		return DAMAGE;
	if (rank_get_harm(suspect->rank) == HARM_LINK_DOWN && has_flapped(judge, suspect->end.port))
		return FLAPS;
	if (count_downs(judge->later, suspect->end.port) && find_reason_for_discards(suspect) < 0)
		ordinary |= 1U << NETDISC_COUNTER_XMIT_DISCARDS;
	return suspect->counters & ~ordinary ? DROPS : RESTARTS;
}

static bool has_finding(const struct link_end *end, enum netdisc_counter counter)
{
	return link_end_is_counting(end, counter) && !link_end_counts_only_relay_errors(end);
}

static void examine_history(const struct judge *judge, struct suspect *suspect)
{
	const struct link_end *end = &suspect->end;
	const uint32_t excess = find_excess(&judge->thresholds, end->later);

	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++) {
		if (!(excess >> counter & 1) || has_finding(end, counter))
			continue;
		suspect->counters |= 1U << counter;
		suspect->rank =
			rank_add(suspect->rank, counter_get_harm(counter), end->later->values[counter]);
	}
	if (has_excess_blocks(&judge->thresholds, suspect->details.later))
		suspect->rank = rank_add(suspect->rank, HARM_DAMAGE, suspect->details.later->values[BLOCKS]);
	suspect->cause = find_cause(judge, suspect);

	/* The two ends of a link that flapped get one rank, so that they can share a line. */
	if (suspect->cause == FLAPS)
		suspect->rank =
			MAX(count_downs(judge->later, end->port), count_downs(judge->later, end->port->peer));
}

/* Returns -1 if the warning names no counter, but only FEC blocks. */
static int find_worst_counter(const struct suspect *suspect)
{
	int worst = -1;
	uint64_t worst_rank = 0;

	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++) {
		const uint64_t rank =
			rank_add(0, counter_get_harm(counter), suspect->end.later->values[counter]);

		if (suspect->counters >> counter & 1 && rank > worst_rank) {
			worst = (int)counter;
			worst_rank = rank;
		}
	}
	return worst;
}

/* Appends one of the values of @end, which holds a port's counters or its details. */
static void append_value(GString *text, const char *name, const struct link_end *end, unsigned index,
			 uint64_t threshold)
{
	const uint64_t rise = link_end_get_rise(end, index);

	g_string_append_printf(text, "%s%s ", text->len ? ", " : "", name);
	if (rise)
		g_string_append_printf(text, "rose by %" PRIu64 " to ", rise);
	else
		g_string_append(text, end->later->saturated >> index & 1 ? "is stuck at " : "is ");
	g_string_append_printf(text, "%" PRIu64, end->later->values[index]);
	if (threshold)
		g_string_append_printf(text, " (threshold %" PRIu64 ")", threshold);
}

static void append_counter(GString *text, const struct judge *judge, const struct link_end *end,
			   enum netdisc_counter counter)
{
	append_value(text, netdisc_counter_get_name(counter), end, counter,
		     judge->thresholds.values[counter]);
}

static void append_detail(GString *text, const struct judge *judge, const struct link_end *details,
			  enum netdisc_counter_detail detail)
{
	append_value(text, netdisc_counter_detail_get_name(detail), details, detail,
		     judge->thresholds.details[detail]);
}

static int describe_history(GString *text, const struct judge *judge, const struct suspect *suspect)
{
	const int reason = find_reason_for_discards(suspect);

	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++) {
		if (!(suspect->counters >> counter & 1))
			continue;
		append_counter(text, judge, &suspect->end, counter);
		if (counter == NETDISC_COUNTER_XMIT_DISCARDS && reason >= 0)
			append_detail(text, judge, &suspect->details, reason);
	}
	if (has_excess_blocks(&judge->thresholds, suspect->details.later))
		append_detail(text, judge, &suspect->details, BLOCKS);
	return find_worst_counter(suspect);
}

/* ---- Waiting ---- */

static bool waits_heavily(const struct judge *judge, const struct link_end *end)
{
	const enum netdisc_counter wait = NETDISC_COUNTER_XMIT_WAIT, data = NETDISC_COUNTER_XMIT_DATA;
	const struct netdisc_port_counters *now = end->later;

	if (judge->thresholds.given >> wait & 1)
		return now->values[wait] > judge->thresholds.values[wait];
	if (now->saturated >> wait & 1)
		return true;
	if (judge->earlier)
		return (double)link_end_get_rise(end, wait) > HEAVY_WAIT_PER_SECOND * judge->seconds;
	return (now->known & ~now->saturated) >> data & 1 &&
	       now->values[wait] > MAX(HEAVY_WAIT_IN_ALL, now->values[data]);
}

/* A port that is waiting now is worse than one that has waited in the past. */
static void examine_waiting(const struct judge *judge, struct suspect *suspect)
{
	const enum netdisc_counter wait = NETDISC_COUNTER_XMIT_WAIT;
	const uint64_t rise = link_end_get_rise(&suspect->end, wait), most_of_past = INT64_MAX;

	if (!waits_heavily(judge, &suspect->end))
		return;
	suspect->rank = rise ? most_of_past + MIN(rise, most_of_past)
			     : MIN(suspect->end.later->values[wait], most_of_past);
	suspect->cause = !rise && suspect->end.later->saturated >> wait & 1 ? STUCK_WAITING : WAITING;
}

static int describe_waiting(GString *text, const struct judge *judge, const struct suspect *suspect)
{
	const enum netdisc_counter wait = NETDISC_COUNTER_XMIT_WAIT;
	const struct link_end *end = &suspect->end;

	append_counter(text, judge, end, wait);
	if (link_end_get_rise(end, wait))
		g_string_append_printf(text, " in %.2f s, so packets are waiting to be sent", judge->seconds);
	else if (end->later->saturated >> wait & 1)
		g_string_append(text, ", and hides further waiting until it is cleared");
	else if (!(judge->thresholds.given >> wait & 1))
		g_string_append_printf(text, ", which is more than the %" PRIu64 " of PortXmitData",
				       end->later->values[NETDISC_COUNTER_XMIT_DATA]);
	return wait;
}

/* ---- From suspects to warnings ---- */

struct rule {
	enum netdisc_finding_kind kind;

	/* Gives a rank and a cause to a port that is to get the warning. */
	void (*examine)(const struct judge *judge, struct suspect *suspect);

	/* Appends the evidence, and returns the counter that it rests on most, or -1. */
	int (*describe)(GString *text, const struct judge *judge, const struct suspect *suspect);
};

static int compare_suspects(const void *a, const void *b)
{
	const struct suspect *first = a, *second = b;

	return COMPARE(first->cause, second->cause) ?: COMPARE(second->rank, first->rank);
}

static void examine_port(GArray *suspects, const struct judge *judge, const struct rule *rule,
			 const struct netdisc_port *port)
{
	struct suspect suspect = {
		.end = link_end_find(port, judge->earlier, judge->later),
		.details = { port,
			     netdisc_counters_find_details(judge->earlier, port->node->guid, port->number),
			     netdisc_counters_find_details(judge->later, port->node->guid, port->number) },
	};

	if (suspect.end.later)
		rule->examine(judge, &suspect);
	if (suspect.rank)
		g_array_append_val(suspects, suspect);
}

/* The worst come first. The sort is stable, so a link's ends stay neighbours if they have one rank. */
static GArray *list_suspects(const struct judge *judge, const struct rule *rule)
{
	GArray *suspects = g_array_new(FALSE, FALSE, sizeof(struct suspect));

	FOR_EACH_NODE(node, judge->findings->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!port_leads_link(port))
				continue;
			examine_port(suspects, judge, rule, port);
			examine_port(suspects, judge, rule, port->peer);
		}
	}
	g_array_sort(suspects, compare_suspects);
	return suspects;
}

/* Gives one summary to all but the worst of the warnings from @first on, which have one cause. */
static void fold_cause(struct netdisc_findings *findings, size_t first, enum cause cause)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	const struct netdisc_finding *finding;

	first += causes[cause].n_named;
	for (size_t i = first; (finding = netdisc_findings_get(findings, i)); i++)
		g_ptr_array_add(nodes, finding->port->node);
	if (nodes->len <= MOST_UNFOLDED)
		return;
	if (!causes[cause].n_named) {
		findings_fold(findings, first, "%u ports %s %s", nodes->len, causes[cause].words,
			      netdisc_findings_get(findings, first)->text);
		return;
	}

	g_autofree char *names = nodes_fold(nodes);
	findings_fold(findings, first, "%u more ports %s, at %s", nodes->len, causes[cause].words, names);
}

/* Adds the warning of @suspect. @before is the suspect before it, if that has the same cause. */
static void warn(const struct judge *judge, const struct rule *rule, const struct suspect *suspect,
		 const struct suspect *before)
{
	const size_t index = netdisc_findings_count(judge->findings);
	const struct netdisc_port *port = suspect->end.port;
	g_autoptr(GString) text = g_string_new(NULL);
	const int counter = rule->describe(text, judge, suspect);
	struct netdisc_finding *finding =
		findings_add(judge->findings, rule->kind, port, port->peer, "%s", text->str);

	finding->counter = counter;
	if (counter >= 0)
		finding_set_counter(finding, &suspect->end, counter);
	if (suspect->cause == FLAPS && before && before->end.port == port->peer)
		findings_fold(judge->findings, index - 1, "%s; at the far end, %s",
			      netdisc_findings_get(judge->findings, index - 1)->text, text->str);
}

static void apply_rule(const struct judge *judge, const struct rule *rule)
{
	g_autoptr(GArray) suspects = list_suspects(judge, rule);
	const struct suspect *all = (const void *)suspects->data;

	for (unsigned start = 0, i = 0; start < suspects->len; start = i) {
		const size_t first = netdisc_findings_count(judge->findings);

		for (; i < suspects->len && all[i].cause == all[start].cause; i++)
			warn(judge, rule, &all[i], i > start ? &all[i - 1] : NULL);
		fold_cause(judge->findings, first, all[start].cause);
	}
}

void netdisc_check_counters_full(struct netdisc_findings *findings, const struct netdisc_counters *earlier,
				 const struct netdisc_counters *later, uint64_t elapsed_us,
				 const struct netdisc_thresholds *thresholds)
{
	const struct judge judge = { findings,
				     earlier,
				     later,
				     (double)elapsed_us / G_USEC_PER_SEC,
				     thresholds ? *thresholds : default_thresholds,
				     find_usual_downs(later) };

	check_errors(findings, earlier, later, true);
	apply_rule(&judge,
		   &(struct rule){ NETDISC_FINDING_COUNTER_HISTORY, examine_history, describe_history });
	apply_rule(&judge, &(struct rule){ NETDISC_FINDING_CONGESTION, examine_waiting, describe_waiting });
}
