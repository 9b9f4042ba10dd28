/* SPDX-License-Identifier: BSD-2-Clause */
/* A monitor that reads the counters. */
#include "rig.h"

enum { COUNTERS = NETDISC_MONITOR_COUNTERS };

static void test_rise(struct rig *rig)
{
	rig_apply(rig, "errors leaf01:5 SymbolErrorCounter 40");
	rig_begin(rig, COUNTERS);
	rig_apply(rig, "errors leaf01:5 SymbolErrorCounter +2; errors leaf01:5 PortXmitData +999");
	assert_sweep(rig, "counter-rising");
	g_assert_cmpstr(rig->texts->str, ==,
			"leaf01 port 5, cabled to spine00 port 2: SymbolErrorCounter rose by 2 to 42\n");
	assert_sweep(rig, "");
	g_assert_false(rig->has_unread);
}

static void test_reset(struct rig *rig)
{
	rig_apply(rig, "errors leaf01:5 PortRcvErrors 40; errors leaf02:5 PortRcvErrors 40; flap leaf01:5");
	rig_begin(rig, COUNTERS);
	rig_apply(rig, "clear leaf01:5");
	assert_sweep(rig, "");
	rig_apply(rig, "errors leaf02:5 PortRcvErrors 3");
	assert_sweep(rig, "counter-rising");
	assert_says(rig->texts->str, "was cleared, then rose by 3 to 3");
}

static void test_saturation(struct rig *rig)
{
	rig_apply(rig, "errors leaf01:1 SymbolErrorCounter 70000; errors leaf02:1 PortXmitData 5000000000");
	rig_start(rig, COUNTERS);
	assert_sweep(rig, "counter-saturated");
	assert_says(rig->texts->str, "SymbolErrorCounter is stuck at its maximum of 65535");
	rig_stop(rig);
	rig_begin(rig, COUNTERS);
	rig_apply(rig, "unplug leaf01:1");
	assert_sweep(rig, "node-removed");
	rig_apply(rig, "plug leaf01:1");
	assert_sweep(rig, "node-added");
}

static void test_wide_errors(struct rig *rig)
{
	rig_apply(rig, "wide-errors on; errors leaf01:1 SymbolErrorCounter 70000");
	rig_begin(rig, COUNTERS);
	rig_apply(rig, "errors leaf01:1 SymbolErrorCounter +1");
	assert_sweep(rig, "counter-rising");
	assert_says(rig->texts->str, "rose by 1 to 70001");
}

static void test_steady_rise(struct rig *rig)
{
	rig_begin(rig, COUNTERS);
	for (int i = 0; i < 20; i++) {
		rig_apply(rig, "errors leaf01:5 PortRcvErrors +1");
		rig_await(rig, &rig->n_sweeps);
	}
	assert_sweep(
		rig,
		"counter-rising counter-rising counter-rising counter-rising counter-rising counter-rising");
	assert_says(rig->texts->str, "rose by 8 to 16\n");
	assert_says(rig->texts->str, "rose by 4 to 20\n");
	assert_sweep(rig, "");
}

static void test_flap(struct rig *rig)
{
	rig_begin(rig, COUNTERS);
	rig_stop(rig);
	rig_apply(rig, "flap leaf01:5; flap spine00:2");
	rig_start(rig, COUNTERS);
	assert_sweep(rig, "link-flapped");
	assert_says(rig->texts->str,
		    "spine00 port 2, cabled to leaf01 port 5: went down 2 times since the last reading");
	assert_sweep(rig, "");
}

static void test_any_moment(struct rig *rig)
{
	rig_begin(rig, COUNTERS);

	unsigned n_mads = (unsigned)netdisc_sim_get_counter(rig->sim, NETDISC_SIM_MADS);
	for (unsigned i = 1; i < n_mads; i += 11) {
		rig_apply(rig, "after %u flap leaf01:6", i);
		rig_await(rig, &rig->n_sweeps);
		assert_sweep(rig, "link-flapped");
		rig_apply(rig, "after %u unplug leaf01:6", i);
		rig_await(rig, &rig->n_sweeps);
		assert_sweep(rig, "link-removed");
		rig_apply(rig, "after %u plug leaf01:6", i);
		rig_await(rig, &rig->n_sweeps);
		rig_await(rig, &rig->n_sweeps);
		assert_sweep(rig, "link-added");
	}
}

static void pull_when_read(struct netdisc_sim_exchange *exchange, void *data)
{
	struct rig *rig = data;

	if (madfsm_mad_header_get_mgmt_class(exchange->request) != MADFSM_CLASS_PERF)
		return;
	netdisc_sim_set_filter(rig->sim, NULL, NULL);
	/* Some agents do not count the link's going down. */
	rig_apply(rig, "unplug leaf01:2; clear leaf01:2; errors leaf01:2 PortXmitDiscards 8");
}

static void test_discards_of_a_pull(struct rig *rig)
{
	rig_begin(rig, COUNTERS);
	netdisc_sim_set_filter(rig->sim, pull_when_read, rig);
	assert_sweep(rig, "node-removed");
}

static void test_unread(struct rig *rig)
{
	rig_begin(rig, COUNTERS);
	rig_apply(rig, "lid node00005 1; errors node00000 PortRcvErrors 5");
	assert_sweep(rig, "lid");
	g_assert_true(rig->has_unread);
	rig_apply(rig, "lid node00005 500");
	assert_sweep(rig, "lid counter-rising");
	g_assert_false(rig->has_unread);
}

static void test_no_manager(struct rig *rig)
{
	rig_apply(rig, "manager none");
	rig_begin(rig, COUNTERS);
	g_assert_true(rig->has_unread);
	g_assert_cmpint(rig->error, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	rig_add_test("/counters/only-errors-that-rise-are-told", test_rise);
	rig_add_test("/counters/a-reset-is-no-error", test_reset);
	rig_add_test("/counters/saturation-is-told-once", test_saturation);
	rig_add_test("/counters/wide-errors-are-preferred", test_wide_errors);
	rig_add_test("/counters/a-steady-rise-is-told-ever-less-often", test_steady_rise);
	rig_add_test("/counters/a-flap-is-one-event-across-a-restart", test_flap);
	rig_add_test("/counters/a-flap-and-a-pull-are-told-apart-at-any-moment", test_any_moment);
	rig_add_test("/counters/the-discards-of-a-pulled-cable-are-no-event", test_discards_of_a_pull);
	rig_add_test("/counters/a-shared-lid-is-unread-and-keeps-its-baseline", test_unread);
	rig_add_test("/counters/without-a-manager-they-are-unread", test_no_manager);
	return g_test_run();
}
