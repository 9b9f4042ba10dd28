/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * On a fabric that has run for a while, about half of the ports have some error counted. Leaving out the
 * zeros would therefore not keep the metrics small, so the number of ports is limited, and the worst are
 * chosen.
 */
#include "compact.h"

#include "ports.h"
#include "text.h"

enum { MAX_DETAILED_PORTS = 500 };

/* Why a port is of interest, the weakest reason first. */
enum reason {
	REASON_NONE,
	REASON_WARNING,
	REASON_ERRORS,
	REASON_RISING_ERRORS,
	REASON_FINDING,
	REASON_EVENT
};

struct candidate {
	const struct netdisc_port *port;
	enum reason reason;
	uint64_t rank; /* of its errors */
};

struct suspects {
	GHashTable *with_event, *with_finding, *with_warning; /* sets of ports */
	const struct netdisc_counters *earlier, *later;
};

static void list_findings(struct suspects *suspects, const struct netdisc_sweep *sweep)
{
	for (size_t i = 0; i < sweep->n_findings; i++) {
		const struct netdisc_standing_finding *finding = sweep->findings[i];

		if (finding->name)
			add_link_ends(netdisc_finding_kind_is_warning(finding->kind) ? suspects->with_warning
										     : suspects->with_finding,
				      fabric_find_place(sweep->state->fabric, finding->guid, finding->port));
	}
}

/* Relay errors do not count. They rise wherever there is multicast, and would crowd out the faulty ports. */
static bool have_errors_risen(const struct suspects *suspects, const struct netdisc_port *port)
{
	const uint64_t guid = netdisc_node_get_guid(netdisc_port_get_node(port));
	const unsigned number = netdisc_port_get_number(port);
	const struct netdisc_port_counters *earlier = netdisc_counters_find(suspects->earlier, guid, number),
					   *later = netdisc_counters_find(suspects->later, guid, number);

	for (unsigned counter = 0; earlier && later && counter < NETDISC_MAX_COUNTERS; counter++)
		if (netdisc_counter_is_error(counter) && counter != NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS &&
		    later->values[counter] > earlier->values[counter])
			return true;
	return false;
}

static enum reason find_reason(const struct suspects *suspects, const struct netdisc_port *port,
			       uint64_t rank)
{
	if (g_hash_table_contains(suspects->with_event, port))
		return REASON_EVENT;
	if (g_hash_table_contains(suspects->with_finding, port))
		return REASON_FINDING;
	if (rank)
		return have_errors_risen(suspects, port) ? REASON_RISING_ERRORS : REASON_ERRORS;
	return g_hash_table_contains(suspects->with_warning, port) ? REASON_WARNING : REASON_NONE;
}

static GArray *list_candidates(const struct page *page, const struct suspects *suspects)
{
	GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(page->fabric, i)); i++) {
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			struct candidate candidate = { netdisc_node_get_port(node, number) };

			candidate.rank = netdisc_counters_rank_port(page->counters,
								    netdisc_node_get_guid(node), number);
			candidate.reason = find_reason(suspects, candidate.port, candidate.rank);
			if (candidate.reason)
				g_array_append_val(candidates, candidate);
		}
	}
	return candidates;
}

static int compare_worst_first(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	return a->reason != b->reason ? (int)b->reason - (int)a->reason
				      : (a->rank < b->rank) - (a->rank > b->rank);
}

void compact_choose_ports(struct page *page, const struct netdisc_sweep *sweep,
			  const struct event_counts *events, const struct netdisc_counters *earlier)
{
	g_autoptr(GHashTable) with_event = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) with_finding = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) with_warning = g_hash_table_new(NULL, NULL);
	struct suspects suspects = { with_event, with_finding, with_warning, earlier, page->counters };

	event_counts_list_ports(events, page->fabric, with_event);
	list_findings(&suspects, sweep);

	/* The sort is stable, so that the same ports are chosen in each sweep when several rank equally. */
	g_autoptr(GArray) candidates = list_candidates(page, &suspects);
	g_array_sort(candidates, compare_worst_first);

	const unsigned n_chosen = MIN(candidates->len, MAX_DETAILED_PORTS);
	page->detailed = g_hash_table_new(NULL, NULL);
	for (unsigned i = 0; i < n_chosen; i++)
		g_hash_table_add(page->detailed, (void *)g_array_index(candidates, struct candidate, i).port);
	put_single(page->summary, "omitted_ports",
		   "Ports with errors, findings or recent events that compact metrics have no room for.",
		   candidates->len - n_chosen);
}
