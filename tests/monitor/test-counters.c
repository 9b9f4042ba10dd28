/* SPDX-License-Identifier: BSD-2-Clause */
/* A monitor that reads the counters. */
#include "recorder.h"

enum { COUNTERS = NETDISC_MONITOR_COUNTERS };

static void test_rise(struct recorder *recorder)
{
	fixture_apply(recorder->fixture, "errors leaf01:5 SymbolErrorCounter 40");
	recorder_begin(recorder, COUNTERS);
	fixture_apply(recorder->fixture,
		      "errors leaf01:5 SymbolErrorCounter +2; errors leaf01:5 PortXmitData +999");
	assert_sweep(recorder, "counter-rising");
	g_assert_cmpstr(recorder->texts->str, ==,
			"leaf01 port 5, cabled to spine00 port 2: SymbolErrorCounter rose by 2 to 42\n");
	assert_sweep(recorder, "");
	g_assert_false(recorder->has_unread);
}

static void test_reset(struct recorder *recorder)
{
	fixture_apply(recorder->fixture,
		      "errors leaf01:5 PortRcvErrors 40; errors leaf02:5 PortRcvErrors 40; flap leaf01:5");
	recorder_begin(recorder, COUNTERS);
	fixture_apply(recorder->fixture, "clear leaf01:5");
	assert_sweep(recorder, "");
	fixture_apply(recorder->fixture, "errors leaf02:5 PortRcvErrors 3");
	assert_sweep(recorder, "counter-rising");
	assert_contains(recorder->texts->str, "was cleared, then rose by 3 to 3");
}

static void test_saturation(struct recorder *recorder)
{
	fixture_apply(recorder->fixture,
		      "errors leaf01:1 SymbolErrorCounter 70000; errors leaf02:1 PortXmitData 5000000000");
	recorder_start(recorder, COUNTERS);
	assert_sweep(recorder, "counter-saturated");
	assert_contains(recorder->texts->str, "SymbolErrorCounter is stuck at its maximum of 65535");
	recorder_stop(recorder);
	recorder_begin(recorder, COUNTERS);
	fixture_apply(recorder->fixture, "unplug leaf01:1");
	assert_sweep(recorder, "node-removed");
	fixture_apply(recorder->fixture, "plug leaf01:1");
	assert_sweep(recorder, "node-added");
}

static void test_wide_errors(struct recorder *recorder)
{
	fixture_apply(recorder->fixture, "wide-errors on; errors leaf01:1 SymbolErrorCounter 70000");
	recorder_begin(recorder, COUNTERS);
	fixture_apply(recorder->fixture, "errors leaf01:1 SymbolErrorCounter +1");
	assert_sweep(recorder, "counter-rising");
	assert_contains(recorder->texts->str, "rose by 1 to 70001");
}

static void test_steady_rise(struct recorder *recorder)
{
	recorder_begin(recorder, COUNTERS);
	for (int i = 0; i < 20; i++) {
		fixture_apply(recorder->fixture, "errors leaf01:5 PortRcvErrors +1");
		fixture_await(recorder->fixture, &recorder->n_sweeps);
	}
	assert_sweep(
		recorder,
		"counter-rising counter-rising counter-rising counter-rising counter-rising counter-rising");
	assert_contains(recorder->texts->str, "rose by 8 to 16\n");
	assert_contains(recorder->texts->str, "rose by 4 to 20\n");
	assert_sweep(recorder, "");
}

static void test_flap(struct recorder *recorder)
{
	recorder_begin(recorder, COUNTERS);
	recorder_stop(recorder);
	fixture_apply(recorder->fixture, "flap leaf01:5; flap spine00:2");
	recorder_start(recorder, COUNTERS);
	assert_sweep(recorder, "link-flapped");
	assert_contains(recorder->texts->str,
			"spine00 port 2, cabled to leaf01 port 5: went down 2 times since the last reading");
	assert_sweep(recorder, "");
}

static void test_any_moment(struct recorder *recorder)
{
	recorder_begin(recorder, COUNTERS);

	unsigned n_mads = (unsigned)fixture_count(recorder->fixture, NETDISC_SIM_MADS);
	for (unsigned i = 1; i < n_mads; i += 11) {
		fixture_apply(recorder->fixture, "after %u flap leaf01:6", i);
		fixture_await(recorder->fixture, &recorder->n_sweeps);
		assert_sweep(recorder, "link-flapped");
		fixture_apply(recorder->fixture, "after %u unplug leaf01:6", i);
		fixture_await(recorder->fixture, &recorder->n_sweeps);
		assert_sweep(recorder, "link-removed");
		fixture_apply(recorder->fixture, "after %u plug leaf01:6", i);
		fixture_await(recorder->fixture, &recorder->n_sweeps);
		fixture_await(recorder->fixture, &recorder->n_sweeps);
		assert_sweep(recorder, "link-added");
	}
}

static void pull_when_read(struct netdisc_sim_exchange *exchange, void *data)
{
	struct recorder *recorder = data;

	if (madfsm_mad_header_get_mgmt_class(exchange->request) != MADFSM_CLASS_PERF)
		return;
	netdisc_sim_set_filter(recorder->fixture->sim, NULL, NULL);
	/* Some agents do not count the link's going down. */
	fixture_apply(recorder->fixture,
		      "unplug leaf01:2; clear leaf01:2; errors leaf01:2 PortXmitDiscards 8");
}

static void test_discards_of_a_pull(struct recorder *recorder)
{
	recorder_begin(recorder, COUNTERS);
	netdisc_sim_set_filter(recorder->fixture->sim, pull_when_read, recorder);
	assert_sweep(recorder, "node-removed");
}

static void test_unread(struct recorder *recorder)
{
	recorder_begin(recorder, COUNTERS);
	fixture_apply(recorder->fixture, "lid node00005 1; errors node00000 PortRcvErrors 5");
	assert_sweep(recorder, "lid");
	g_assert_true(recorder->has_unread);
	fixture_apply(recorder->fixture, "lid node00005 500");
	assert_sweep(recorder, "lid counter-rising");
	g_assert_false(recorder->has_unread);
}

static void test_no_manager(struct recorder *recorder)
{
	fixture_apply(recorder->fixture, "manager none");
	recorder_begin(recorder, COUNTERS);
	g_assert_true(recorder->has_unread);
	g_assert_cmpint(recorder->error, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	recorder_add_test("/counters/only-errors-that-rise-are-told", test_rise);
	recorder_add_test("/counters/a-reset-is-no-error", test_reset);
	recorder_add_test("/counters/saturation-is-told-once", test_saturation);
	recorder_add_test("/counters/wide-errors-are-preferred", test_wide_errors);
	recorder_add_test("/counters/a-steady-rise-is-told-ever-less-often", test_steady_rise);
	recorder_add_test("/counters/a-flap-is-one-event-across-a-restart", test_flap);
	recorder_add_test("/counters/a-flap-and-a-pull-are-told-apart-at-any-moment", test_any_moment);
	recorder_add_test("/counters/the-discards-of-a-pulled-cable-are-no-event", test_discards_of_a_pull);
	recorder_add_test("/counters/a-shared-lid-is-unread-and-keeps-its-baseline", test_unread);
	recorder_add_test("/counters/without-a-manager-they-are-unread", test_no_manager);
	return g_test_run();
}
