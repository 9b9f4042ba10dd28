/* SPDX-License-Identifier: BSD-2-Clause */
/* The monitor: its events, its schedule, and the engine's rules. */
#include "rig.h"

#include <errno.h>

static uint64_t count_mads(const struct rig *rig)
{
	return netdisc_sim_get_counter(rig->sim, NETDISC_SIM_MADS);
}

/* What the first sweep cost. */
static unsigned begin_and_count(struct rig *rig, unsigned flags)
{
	rig_begin(rig, flags);
	return (unsigned)count_mads(rig);
}

static void test_quiet_sweep_is_one_scan(struct rig *rig)
{
	uint64_t one_scan = begin_and_count(rig, 0);
	int64_t first_us = madfsm_engine_get_time_us(rig->engine);

	for (int i = 0; i < 10; i++)
		assert_sweep(rig, "");
	g_assert_cmpuint(count_mads(rig), <, one_scan * 12);
	g_assert_cmpint(
		llabs((madfsm_engine_get_time_us(rig->engine) - first_us) / 1000 - 10LL * RIG_INTERVAL_MS), <,
		100);
}

static void test_host_cable(struct rig *rig)
{
	rig_begin(rig, 0);
	rig_apply(rig, "unplug leaf01:2");
	assert_sweep(rig, "node-removed");
	assert_says(rig->texts->str, "node00005");
	assert_sweep(rig, "");
	rig_apply(rig, "plug leaf01:2");
	assert_sweep(rig, "node-added");
	assert_sweep(rig, "");
}

static void test_activation_is_part_of_plugging(struct rig *rig)
{
	rig_apply(rig, "unplug leaf01:2");
	rig_begin(rig, 0);
	rig_apply(rig, "plug leaf01:2; state leaf01:2 init; lid node00005 0");
	assert_sweep(rig, "node-added");
	rig_apply(rig, "state leaf01:2 active; lid node00005 500");
	assert_sweep(rig, "");
	rig_apply(rig, "state leaf01:2 init");
	assert_sweep(rig, "link-state");
	assert_sweep(rig, "");
	rig_apply(rig, "state leaf01:2 active");
	assert_sweep(rig, "link-state");
}

static void test_move_at_any_moment(struct rig *rig)
{
	static const char *const sockets[] = { "leaf00:2", "leaf07:4" };

	rig_apply(rig, "unplug leaf07:4");

	unsigned n_mads = begin_and_count(rig, 0);
	for (unsigned i = 0; i < n_mads; i++) {
		rig_apply(rig, "after %u unplug node00001; after %u plug node00001 %s", i + 1, i + 1,
			  sockets[!(i % 2)]);
		rig_await(rig, &rig->n_sweeps);
		rig_await(rig, &rig->n_sweeps);
		assert_sweep(rig, "link-moved");
	}
}

static void test_outage_is_told_once(struct rig *rig)
{
	rig_begin(rig, 0);
	rig_apply(rig, "dead leaf03");
	assert_sweep(rig, "unreachable");
	assert_says(rig->texts->str,
		    "leaf03, behind spine00 port 4, does not answer, which hides 4 more nodes");
	assert_sweep(rig, "");
	g_assert_cmpuint(netdisc_fabric_count_nodes(rig->known), ==, 44);

	rig_stop(rig);
	rig_begin(rig, 0);
	rig_stop(rig);
	rig_apply(rig, "heal leaf03");
	rig_start(rig, 0);
	assert_sweep(rig, "reachable");
	assert_sweep(rig, "");
}

static void test_hidden_change(struct rig *rig)
{
	rig_begin(rig, 0);
	rig_apply(rig, "dead leaf03; unplug leaf03:1; dead node00013");
	assert_sweep(rig, "unreachable");
	rig_apply(rig, "heal leaf03");
	assert_sweep(rig, "reachable unreachable node-removed");
	assert_says(rig->texts->str, "node00013 mlx5_0, behind leaf03 port 2, does not answer\n");
	rig_apply(rig, "unplug leaf03:2");
	assert_sweep(rig, "node-removed");
	g_assert_cmpuint(rig->outages->len, ==, 0);
}

static void test_passing_timeout(struct rig *rig)
{
	rig_begin(rig, 0);
	rig_apply(rig, "dead node00013; after %ums heal node00013", RIG_INTERVAL_MS + 4500);
	assert_sweep(rig, "");
	assert_sweep(rig, "");
}

static void test_silent_newcomer(struct rig *rig)
{
	rig_apply(rig, "unplug leaf01:2");
	rig_begin(rig, 0);
	rig_apply(rig, "plug leaf01:2; dead node00005");
	assert_sweep(rig, "unreachable");
	assert_sweep(rig, "");
	rig_apply(rig, "heal node00005");
	assert_sweep(rig, "reachable node-added");
}

static void test_port_failures(struct rig *rig)
{
	static const char *const faults[][2] = {
		{ "remove", "restore" },
		{ "hang", "restore" },
		{ "unplug node00000", "plug node00000" },
	};

	rig_begin(rig, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		rig_apply(rig, "%s", faults[i][0]);
		assert_sweep(rig, "local-port-failed");
		rig_stop(rig);
		rig_begin(rig, 0);

		int64_t failed_us = madfsm_engine_get_time_us(rig->engine);
		assert_sweep(rig, "");
		g_assert_cmpint(rig->error, <, 0);
		g_assert_cmpint(madfsm_engine_get_time_us(rig->engine) - failed_us, >=, 5000000);
		g_assert_cmpuint(netdisc_fabric_count_nodes(rig->known), ==, 44);

		rig_apply(rig, "%s; describe leaf05 \"leaf05 round %zu\"", faults[i][1], i);
		assert_sweep(rig, "local-port-restored description");
	}
}

static void test_port_fails_at_any_moment(struct rig *rig)
{
	unsigned n_mads = begin_and_count(rig, NETDISC_MONITOR_COUNTERS);

	for (unsigned i = 1; i < n_mads; i += 7) {
		rig_apply(rig, "after %u unplug node00000", i);
		rig_await(rig, &rig->n_sweeps);
		assert_sweep(rig, "local-port-failed");
		rig_apply(rig, "plug node00000");
		assert_sweep(rig, "local-port-restored link-flapped");
	}
}

static void test_rescan(struct rig *rig)
{
	uint64_t one_scan = begin_and_count(rig, 0);

	g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, 42, 1), ==, -ENOENT);
	rig_apply(rig, "unplug leaf03:1; unplug leaf06:1");
	g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf03"), 1), ==, 0);
	rig_await(rig, &rig->n_rescans);
	g_assert_cmpuint(rig->n_sweeps, ==, 1);
	g_assert_cmpuint(count_mads(rig) - one_scan, <, one_scan / 2);
	assert_says(rig->texts->str, "node00012");
	assert_sweep(rig, "node-removed node-removed");
}

static void test_rescans_are_joined(struct rig *rig)
{
	rig_begin(rig, 0);
	for (int i = 0; i < 50; i++)
		g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf03"), 1), ==, 0);
	assert_sweep(rig, "");
	g_assert_cmpuint(rig->n_rescans, ==, 2);
}

static void test_rescan_of_silence_brings_sweep(struct rig *rig)
{
	rig_begin(rig, 0);
	rig_apply(rig, "dead node00012");
	g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf03"), 1), ==, 0);
	assert_sweep(rig, "unreachable");
	g_assert_cmpint(madfsm_engine_get_time_us(rig->engine) / 1000, <, RIG_INTERVAL_MS);
}

static void drive_for(struct rig *rig, unsigned n_mads)
{
	for (uint64_t end = count_mads(rig) + n_mads; count_mads(rig) < end;)
		g_assert_cmpint(madfsm_engine_wait(rig->engine, -1), ==, 0);
}

static void test_sweep_never_undoes_rescan(struct rig *rig)
{
	unsigned n_mads = begin_and_count(rig, 0);

	for (unsigned i = 1; i < n_mads - 20; i += 3) {
		drive_for(rig, i);
		rig_apply(rig, "describe leaf00 \"leaf00 round %u\"", i);
		g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf00"), 0), ==, 0);
		rig_await(rig, &rig->n_sweeps);
		assert_sweep(rig, "description");
	}
}

static void test_end_at_any_moment(struct rig *rig)
{
	unsigned n_mads = begin_and_count(rig, NETDISC_MONITOR_COUNTERS);

	for (unsigned i = 0; i < n_mads; i += 5) {
		drive_for(rig, i);
		g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf03"), 1), ==, 0);

		unsigned n_callbacks = rig->n_sweeps + rig->n_rescans;
		if (i % 2) {
			rig_stop(rig);
			g_assert_cmpuint(madfsm_engine_get_counter(rig->engine, MADFSM_COUNTER_PENDING), ==,
					 0);
		}
		madfsm_engine_free(rig->engine);
		g_assert_null(rig->monitor);
		g_assert_cmpuint(rig->n_sweeps + rig->n_rescans, ==, n_callbacks);
		g_assert_cmpint(netdisc_sim_open(rig->sim, 0, 0, &rig->engine, NULL), ==, 0);
		rig_start(rig, NETDISC_MONITOR_COUNTERS);
	}
}

static void rescan_and_stop(struct rig *rig, const struct netdisc_sweep *sweep G_GNUC_UNUSED)
{
	g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf03"), 1), ==, 0);
	netdisc_monitor_cancel(rig->monitor);
	g_assert_cmpint(netdisc_monitor_rescan(rig->monitor, rig_guid(rig, "leaf03"), 1), ==, -ESHUTDOWN);
}

static void free_engine(struct rig *rig, const struct netdisc_sweep *sweep G_GNUC_UNUSED)
{
	madfsm_engine_free(g_steal_pointer(&rig->engine));
}

static void test_end_from_callback(struct rig *rig)
{
	rig->hook = rescan_and_stop;
	rig_start(rig, 0);
	g_assert_cmpint(madfsm_engine_run(rig->engine), ==, 0);
	rig->hook = free_engine;
	rig_start(rig, 0);
	g_assert_cmpint(madfsm_engine_run(rig->engine), ==, -ESHUTDOWN);
	g_assert_cmpuint(rig->n_sweeps, ==, 2);
	g_assert_cmpuint(rig->n_ends, ==, 2);
	g_assert_cmpuint(rig->n_rescans, ==, 0);
}

static void on_no_sweep(const struct netdisc_sweep *sweep G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	g_assert_not_reached();
}

static void test_bad_options(struct rig *rig)
{
	const struct netdisc_monitor_state dirty = { .reserved[0] = 1 };
	const struct netdisc_monitor_options bad[] = { { .flags = 1 << 20 },
						       { .reserved[3] = 1 },
						       { .state = &dirty } };

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_cmpint(netdisc_monitor_start(rig->engine, &bad[i], on_no_sweep, NULL, NULL), ==,
				-EINVAL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	rig_add_test("/monitor/a-quiet-sweep-is-one-scan-on-time", test_quiet_sweep_is_one_scan);
	rig_add_test("/monitor/a-host-cable-is-one-event-each-way", test_host_cable);
	rig_add_test("/monitor/activation-is-part-of-plugging-in", test_activation_is_part_of_plugging);
	rig_add_test("/monitor/a-move-at-any-moment-is-one-event", test_move_at_any_moment);
	rig_add_test("/monitor/an-outage-is-told-once-across-restarts", test_outage_is_told_once);
	rig_add_test("/monitor/a-hidden-change-is-told-when-seen", test_hidden_change);
	rig_add_test("/monitor/a-passing-timeout-is-no-alarm", test_passing_timeout);
	rig_add_test("/monitor/a-silent-newcomer-is-added-when-it-answers", test_silent_newcomer);
	rig_add_test("/monitor/a-failed-port-is-reopened", test_port_failures);
	rig_add_test("/monitor/a-lost-local-link-is-never-a-lost-fabric", test_port_fails_at_any_moment);
	rig_add_test("/monitor/a-rescan-is-early-and-cheap", test_rescan);
	rig_add_test("/monitor/piled-up-rescans-are-joined", test_rescans_are_joined);
	rig_add_test("/monitor/a-rescan-of-silence-brings-the-sweep-forward",
		     test_rescan_of_silence_brings_sweep);
	rig_add_test("/monitor/a-sweep-never-undoes-a-rescan", test_sweep_never_undoes_rescan);
	rig_add_test("/monitor/it-ends-at-any-moment", test_end_at_any_moment);
	rig_add_test("/monitor/it-ends-from-its-callback", test_end_from_callback);
	rig_add_test("/monitor/unknown-flags-and-reserved-members-are-refused", test_bad_options);
	return g_test_run();
}
