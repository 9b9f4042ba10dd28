/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs a monitor on the simulator, and records what it says. */
#include "rig.h"

#include <netdisc/scan.h>

static void run_test(const void *test)
{
	struct rig rig = { .kinds = g_string_new(NULL), .texts = g_string_new(NULL) };
	struct netdisc_fabric *fabric = NULL;

	g_assert_cmpint(netdisc_sim_load("fattree:8:2", &fabric, NULL), ==, 0);
	rig.sim = netdisc_sim_new(fabric);
	rig.outages = g_array_new(FALSE, FALSE, sizeof(struct netdisc_outage));
	g_assert_cmpint(netdisc_sim_open(rig.sim, 0, 0, &rig.engine, NULL), ==, 0);

	(*(const rig_test_fn *)test)(&rig);

	g_assert_cmpuint(netdisc_sim_get_counter(rig.sim, NETDISC_SIM_SETS), ==, 0);
	madfsm_engine_free(rig.engine);
	g_assert_null(rig.monitor);
	netdisc_sim_free(rig.sim);
	netdisc_fabric_unref(fabric);
	netdisc_fabric_unref(rig.known);
	netdisc_counters_unref(rig.baseline);
	g_array_unref(rig.outages);
	g_string_free(rig.kinds, TRUE);
	g_string_free(rig.texts, TRUE);
}

void rig_add_test(const char *path, rig_test_fn test)
{
	g_test_add_data_func_full(path, g_memdup2((void *)&test, sizeof test), run_test, g_free);
}

uint64_t rig_guid(const struct rig *rig, const char *name)
{
	struct netdisc_fabric *fabric = netdisc_sim_dup_fabric(rig->sim);
	uint64_t guid = netdisc_node_get_guid(netdisc_fabric_find_name(fabric, name, NULL));

	netdisc_fabric_unref(fabric);
	return guid;
}

struct netdisc_fabric *rig_scan(struct rig *rig)
{
	struct netdisc_fabric *fabric = NULL;

	g_assert_cmpint(netdisc_scan_run(rig->engine, NULL, NULL, &fabric, NULL), ==, 0);
	return fabric;
}

static void keep_state(struct rig *rig, const struct netdisc_monitor_state *state)
{
	netdisc_fabric_unref(rig->known);
	netdisc_counters_unref(rig->baseline);
	rig->known = netdisc_fabric_ref(state->fabric);
	rig->baseline = netdisc_counters_ref(state->baseline);
	g_array_append_vals(g_array_set_size(rig->outages, 0), state->outages, (guint)state->n_outages);
}

static void on_sweep(const struct netdisc_sweep *sweep, void *data)
{
	struct rig *rig = data;

	g_assert_nonnull(rig->monitor);
	if (!sweep) {
		rig->monitor = NULL;
		rig->n_ends++;
		return;
	}
	if (!rig->kinds->len)
		g_string_truncate(rig->texts, 0);
	for (size_t i = 0; i < sweep->n_events; i++) {
		g_string_append_printf(rig->kinds, "%s%s", rig->kinds->len ? " " : "",
				       sweep->events[i]->kind);
		g_string_append_printf(rig->texts, "%s\n", sweep->events[i]->text);
	}
	rig->n_rescans += sweep->is_rescan;
	rig->n_sweeps += !sweep->is_rescan;
	rig->error = sweep->error;
	rig->has_unread = sweep->unread;
	keep_state(rig, sweep->state);
	if (rig->hook)
		rig->hook(rig, sweep);
}

void rig_start(struct rig *rig, unsigned flags)
{
	const struct netdisc_monitor_state state = { rig->known, rig->baseline, (void *)rig->outages->data,
						     rig->outages->len };
	const struct netdisc_monitor_options options = { flags, RIG_INTERVAL_MS, &state };

	g_assert_cmpint(netdisc_monitor_start(rig->engine, &options, on_sweep, rig, &rig->monitor), ==, 0);
}

void rig_await(struct rig *rig, const unsigned *count)
{
	for (unsigned before = *count; *count == before;)
		g_assert_cmpint(madfsm_engine_wait(rig->engine, -1), ==, 0);
}

void rig_stop(struct rig *rig)
{
	netdisc_monitor_cancel(rig->monitor);
	rig_await(rig, &rig->n_ends);
}

void rig_begin(struct rig *rig, unsigned flags)
{
	rig_start(rig, flags);
	assert_sweep(rig, "");
}

char *rig_sweep(struct rig *rig)
{
	rig_await(rig, &rig->n_sweeps);

	char *kinds = g_strdup(rig->kinds->str);
	g_string_truncate(rig->kinds, 0);
	return kinds;
}
