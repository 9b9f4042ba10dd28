/* SPDX-License-Identifier: BSD-2-Clause */
/* Folds a scan into what a monitor knows. */
#include "knowledge.h"

#include <netdisc/algebra.h>
#include <netdisc/format.h>

int knowledge_init(struct knowledge *known, const struct netdisc_monitor_options *options,
		   uint64_t interval_ms)
{
	static const struct netdisc_monitor_state nothing;
	const struct netdisc_monitor_state *state = options->state ?: &nothing;

	*known = (struct knowledge){ .flags = options->flags,
				     .is_via_sa = options->flags & NETDISC_MONITOR_VIA_SA };
	known->fabric = netdisc_fabric_ref(state->fabric);
	known->baseline = netdisc_counters_ref(state->baseline);
	known->outages = outages_new(state->outages, state->n_outages);
	known->streaks = place_table_new();
	known->settling = place_table_new();
	checks_init(&known->checks, options->ignored_findings, interval_ms);
	managers_init(&known->managers);
	departures_init(&known->departures);
	known->has_changed = true;
	return known->flags & FLAGS_WITH_MEMORY ? memory_read(known, state->memory) : 0;
}

static void update_memory(struct knowledge *known)
{
	g_autofree char *before = g_steal_pointer(&known->memory);

	known->memory = memory_write(known);
	known->memory_serial += g_strcmp0(before, known->memory) != 0;
	known->has_changed = false;
}

void knowledge_lend(struct knowledge *known, struct netdisc_monitor_state *state, struct netdisc_sweep *sweep)
{
	if (known->has_changed && known->flags & FLAGS_WITH_MEMORY)
		update_memory(known);
	*state = (struct netdisc_monitor_state){
		known->fabric,       known->baseline,         (void *)known->outages->data,
		known->outages->len, .memory = known->memory, .memory_serial = known->memory_serial
	};
	sweep->state = state;
	sweep->n_masters = -1;
	if (known->flags & NETDISC_MONITOR_CHECKS) {
		sweep->findings = (void *)known->checks.standing->pdata;
		sweep->n_findings = known->checks.standing->len;
	}
	if (knowledge_judges(known)) {
		sweep->managers = (void *)known->managers.list->pdata;
		sweep->n_managers = known->managers.list->len;
		sweep->n_masters = managers_count_masters(&known->managers);
		sweep->subnet_prefix = known->managers.prefix;
	}
}

void knowledge_clear(struct knowledge *known)
{
	netdisc_fabric_unref(known->fabric);
	netdisc_fabric_unref(known->shown);
	netdisc_counters_unref(known->baseline);
	g_array_unref(known->outages);
	g_hash_table_unref(known->streaks);
	g_hash_table_unref(known->settling);
	netdisc_fabric_unref(known->seen);
	checks_clear(&known->checks);
	managers_clear(&known->managers);
	departures_clear(&known->departures);
	g_free(known->memory);
}

/* A rescan is not judged before the first sweep, nor if it met a new problem, which a sweep then looks into.
 */
static struct netdisc_fabric *make_seen(const struct knowledge *known, const struct view *view)
{
	struct netdisc_fabric *seen = NULL;

	if (view->is_whole)
		return netdisc_fabric_ref(view->scan);
	if (!known->seen || fabric_has_other_problem(view->scan, known->seen))
		return NULL;
	if (known->seen == known->fabric)
		return netdisc_fabric_ref(view->fabric);
	return netdisc_fabric_splice(known->seen, view->scan, &seen) == 0 ? seen : NULL;
}

int view_new(const struct knowledge *known, const struct netdisc_fabric *scan, bool is_whole,
	     struct view **ret)
{
	struct netdisc_fabric *fabric = NULL;

	/* A complete sweep replaces what is known, since a splice would keep a former local adapter. */
	if (!known->fabric || (is_whole && netdisc_fabric_is_complete(scan))) {
		fabric = netdisc_fabric_ref(scan);
	} else {
		struct netdisc_fabric *believed = netdisc_fabric_identify(scan, known->fabric);
		int r = netdisc_fabric_splice(known->fabric, believed, &fabric);

		netdisc_fabric_unref(believed);
		if (r < 0)
			return r;
	}

	struct view *view = *ret = g_new0(struct view, 1);
	view->scan = netdisc_fabric_ref(scan);
	view->fabric = fabric;
	view->is_whole = is_whole;
	view->diff = known->fabric ? netdisc_diff_new(known->fabric, fabric) : NULL;
	view->outages = outages_find(known, view);
	view->seen = knowledge_judges(known) ? make_seen(known, view) : NULL;
	view->manager_ports = view->seen ? fabric_list_managers(view->seen) : NULL;
	return 0;
}

void view_free(struct view *view)
{
	if (!view)
		return;
	netdisc_fabric_unref(view->scan);
	netdisc_fabric_unref(view->fabric);
	netdisc_diff_free(view->diff);
	g_array_unref(view->outages);
	netdisc_fabric_unref(view->seen);
	g_clear_pointer(&view->manager_ports, g_ptr_array_unref);
	netdisc_fabric_unref(view->firmware);
	manager_states_free(view->managers);
	g_free(view);
}

bool view_has_changes(const struct view *view)
{
	return view->diff && netdisc_diff_count_changes(view->diff);
}

/* A problem that hides no node is no outage, but it would be a finding. */
static bool has_new_problem(const struct view *view, const struct knowledge *known)
{
	if (!view->seen || !(known->flags & NETDISC_MONITOR_CHECKS) || known->is_via_sa)
		return false;
	return known->seen ? fabric_has_other_problem(view->seen, known->seen)
			   : netdisc_fabric_count_problems(view->seen);
}

bool view_has_news(const struct view *view, const struct knowledge *known)
{
	return view_has_changes(view) || !outages_equal(view->outages, known->outages) ||
	       managers_have_moved(&known->managers, view) || has_new_problem(view, known);
}

static bool have_same_managers(const GPtrArray *a, const GPtrArray *b)
{
	for (unsigned i = 0; i < MIN(a->len, b->len); i++)
		if (!place_is_port(port_get_place(a->pdata[i]), b->pdata[i]))
			return false;
	return a->len == b->len;
}

bool views_agree(const struct view *a, const struct view *b)
{
	if (a->seen && b->seen &&
	    (!have_same_managers(a->manager_ports, b->manager_ports) ||
	     fabric_has_other_problem(b->seen, a->seen)))
		return false;

	struct netdisc_diff *diff = netdisc_diff_new(a->fabric, b->fabric);
	bool agree = !netdisc_diff_count_changes(diff) && outages_equal(a->outages, b->outages);

	netdisc_diff_free(diff);
	return agree;
}

static void judge(struct knowledge *known, const struct view *view, int64_t now_us, GPtrArray *events)
{
	const bool have_managers_changed = managers_advance(known, view, events);

	if (known->flags & NETDISC_MONITOR_CHECKS)
		checks_advance(known, view, have_managers_changed, now_us, events);
	netdisc_fabric_unref(known->seen);
	known->seen = netdisc_fabric_ref(view->seen);
}

struct netdisc_findings *knowledge_accept(struct knowledge *known, const struct view *view,
					  const struct sample *sample, int64_t now_us, GPtrArray *events)
{
	outages_report(known->outages, view, events);
	if (view->diff)
		changes_report(known, view, now_us, events);
	if (view->seen)
		judge(known, view, now_us, events);

	struct netdisc_findings *findings = baseline_advance(known, view, sample, events);
	if (known->flags & NETDISC_MONITOR_FOLD)
		events_fold(events);
	g_array_unref(known->outages);
	known->outages = g_array_ref(view->outages);
	netdisc_fabric_unref(known->fabric);
	known->fabric = netdisc_fabric_ref(view->fabric);
	if (known->is_via_sa && view->is_whole) {
		netdisc_fabric_unref(known->shown);
		known->shown = netdisc_fabric_ref(view->scan);
	}
	return findings;
}
