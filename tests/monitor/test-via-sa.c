/* SPDX-License-Identifier: BSD-2-Clause */
/* A monitor that reads the SA's tables. */
#include "recorder.h"

static void test_sends_no_smp(struct recorder *recorder)
{
	recorder_begin(recorder, NETDISC_MONITOR_VIA_SA | NETDISC_MONITOR_COUNTERS);
	fixture_apply(recorder->fixture, "errors leaf02:5 SymbolErrorCounter +7");
	assert_sweep(recorder, "counter-rising");
	fixture_apply(recorder->fixture, "unplug leaf01:2");
	g_assert_cmpint(netdisc_monitor_rescan(recorder->monitor, guid_named(recorder->known, "leaf01"), 1),
			==, 0);
	fixture_await(recorder->fixture, &recorder->n_rescans);
	g_assert_cmpstr(recorder->kinds->str, ==, "node-removed");
	g_assert_cmpuint(fixture_count(recorder->fixture, NETDISC_SIM_SMPS), ==, 0);
}

static void test_failure_of_sa(struct recorder *recorder)
{
	static const struct {
		const char *fault, *repair;
		int error;
	} failures[] = {
		{ "sa-silent on", "sa-silent off", -ETIMEDOUT },
		{ "sa-cut on", "sa-cut off", -EBADMSG },
		{ "manager none", "manager node00005", -EHOSTUNREACH },
	};

	recorder_begin(recorder, NETDISC_MONITOR_VIA_SA);
	for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
		fixture_apply(recorder->fixture, "%s", failures[i].fault);
		assert_sweep(recorder, "");
		assert_sweep(recorder, "");
		g_assert_cmpint(recorder->error, ==, failures[i].error);
		fixture_apply(recorder->fixture, "%s", failures[i].repair);
		assert_sweep(recorder, "");
		g_assert_cmpint(recorder->error, ==, 0);
	}
}

static void test_failure_of_port(struct recorder *recorder)
{
	static const char *const failures[][2] = { { "unplug node00000", "plug node00000" },
						   { "remove", "restore" } };

	fixture_apply(recorder->fixture, "manager node00005");
	recorder_begin(recorder, NETDISC_MONITOR_VIA_SA);
	for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
		fixture_apply(recorder->fixture, "%s", failures[i][0]);
		assert_sweep(recorder, "local-port-failed");
		fixture_apply(recorder->fixture, "%s", failures[i][1]);
		assert_sweep(recorder, "local-port-restored");
	}
}

static void test_change_of_way(struct recorder *recorder)
{
	fixture_apply(recorder->fixture, "rate leaf01:5 4xFDR10; unplug leaf02:1; disable leaf03:6");
	for (unsigned turn = 0; turn < 4; turn++) {
		recorder_begin(recorder, turn % 2 ? NETDISC_MONITOR_VIA_SA : 0);
		g_assert_cmpint(recorder->error, ==, 0);
		recorder_stop(recorder);
	}
}

static void test_other_partition(struct recorder *recorder)
{
	fixture_apply(recorder->fixture, "p-keys node00007 0x8005");
	recorder_begin(recorder, 0);
	recorder_stop(recorder);
	recorder_begin(recorder, NETDISC_MONITOR_VIA_SA);
	assert_sweep(recorder, "");
	g_assert_nonnull(netdisc_fabric_find_name(recorder->known, "node00007", NULL));

	fixture_apply(recorder->fixture, "dead leaf03");
	assert_sweep(recorder, "unreachable");
	assert_sweep(recorder, "");
	fixture_apply(recorder->fixture, "heal leaf03");
	assert_sweep(recorder, "reachable");
}

static void test_switch_dies_between_runs(struct recorder *recorder)
{
	recorder_begin(recorder, NETDISC_MONITOR_VIA_SA);
	recorder_stop(recorder);
	fixture_apply(recorder->fixture, "dead leaf03");
	recorder_start(recorder, NETDISC_MONITOR_VIA_SA);
	assert_sweep(recorder, "unreachable");
	assert_sweep(recorder, "");
	fixture_apply(recorder->fixture, "heal leaf03");
	assert_sweep(recorder, "reachable");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	recorder_add_test("/via-sa/sweeps-rescans-and-counters-send-no-smp", test_sends_no_smp);
	recorder_add_test("/via-sa/a-failure-of-the-sa-is-no-event", test_failure_of_sa);
	recorder_add_test("/via-sa/a-failure-of-the-port-is-one-event-each-way", test_failure_of_port);
	recorder_add_test("/via-sa/changing-the-way-is-no-event", test_change_of_way);
	recorder_add_test("/via-sa/only-a-node-that-drops-out-is-unreachable", test_other_partition);
	recorder_add_test("/via-sa/a-switch-that-died-between-runs-is-unreachable",
			  test_switch_dies_between_runs);
	return g_test_run();
}
