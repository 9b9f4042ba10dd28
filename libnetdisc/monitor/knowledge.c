/* SPDX-License-Identifier: BSD-2-Clause */
/* Folds a scan into what a monitor knows. */
#include "knowledge.h"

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
