/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of fabrics whose cables are moved, or bounce, meanwhile. */
#include "support.h"

/* A step that begins with '+' comes later, as a link takes its time to come up. */
static void test_moved_cable(const void *changes)
{
	g_auto(GStrv) steps = g_strsplit(changes, ";", -1);

	for (unsigned moment = 1; moment < 6000; moment += 20) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

		for (char **step = steps; *step; step++)
			fixture_apply(fixture, "after %uus %s", moment + (**step == '+' ? 150000 : 0),
				      *step + (**step == '+'));

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		fixture_apply(fixture, "advance 1s");

		g_autoptr(Fabric) after = netdisc_sim_dup_fabric(fixture->sim);
		g_autofree char *untruth = find_untruth(
			scan, &(struct truth){ fixture->served, after, .ports_were_down = true });
		g_test_message("after %u us", moment);
		g_assert_cmpstr(untruth, ==, NULL);
		g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	}
}

/* The route to switch03 comes to lead to a switch that forwards probes, but never says who it is. */
static void test_cable_moved_to_mute_switch(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("random:4:12:94451",
			    "seed 94451; loss 0.01; jitter 240us; queue 2; transit 19; slow node00011 300ms;"
			    "mute switch02; lossy router00009:1 0.7;"
			    "after 8617us unplug switch00:8; after 508617us plug switch00:8 switch02:6;"
			    "after 8617us unplug node00002:1; after 508617us plug node00002:1 switch03:8");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_UNSTABLE), ==, 0);
	g_assert_true(netdisc_port_get_peer(port_named(scan, "switch00", 9)) ==
		      port_named(scan, "switch03", 3));
}

/* Asserts that the scan has every node and every other link, and blames no other cable. */
static void assert_only_blames(const Fabric *scan, const Fabric *whole, const struct netdisc_port *cable)
{
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, netdisc_fabric_count_nodes(whole));
	g_assert_cmpuint(netdisc_fabric_count_links(scan) + 1, >=, netdisc_fabric_count_links(whole));
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==, 0);
	assert_problems_at(scan, whole, cable);
}

static void test_one_bounce(void)
{
	for (unsigned moment = 10; moment < 2000; moment += 20) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:3", NULL);

		fixture_apply(fixture, "after %u unplug pod00-leaf00:6; after %ums plug pod00-leaf00:6",
			      moment, moment * 37 % 6000 + 50);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		g_test_message("after %u", moment);
		assert_only_blames(scan, fixture->served, port_named(fixture->served, "pod00-leaf00", 6));
	}
}

static void test_long_bounce_in_a_large_fabric(void)
{
	g_autoptr(Fixture) fixture = fixture_new(
		"fattree:16:3", "after 4990 unplug pod00-leaf00:10; after 5000ms plug pod00-leaf00:10");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_only_blames(scan, fixture->served, port_named(fixture->served, "pod00-leaf00", 10));
}

static void test_repeated_bounces(void)
{
	static const unsigned moments[] = { 18, 115, 170, 236, 260, 276 };

	for (unsigned shift = 0; shift < 60; shift++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

		for (size_t i = 0; i < G_N_ELEMENTS(moments); i++)
			fixture_apply(fixture, "after %u %s leaf00:6", moments[i] + shift,
				      i % 2 ? "plug" : "unplug");

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		g_test_message("shifted by %u", shift);
		assert_only_blames(scan, fixture->served, port_named(fixture->served, "leaf00", 6));
	}
}

/* The far end of one port has another GUID at every probe, and a description that comes too late to trust. */
static void change_guid(struct netdisc_sim_exchange *exchange, void *data)
{
	uint64_t *guids = data;

	if (exchange->guid == guids[0] && exchange_is(exchange, MADFSM_ATTR_NODE_INFO))
		madfsm_node_info_set_node_guid(exchange_get_data(exchange), ++guids[1]);
}

static void test_never_settles(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "slow node00005 200ms");
	uint64_t guids[] = { guid_named(fixture->served, "node00005"), 0x1000 };

	netdisc_sim_set_filter(fixture->sim, change_guid, guids);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_true_of(scan, fixture->served);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 1);
	assert_message(scan, "leaf02 port 2: kept changing during the scan*");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/scan/moved/host", "unplug leaf06:1;unplug leaf01:2;+plug leaf01:2 node00024:1",
			     test_moved_cable);
	g_test_add_data_func(
		"/scan/moved/crossed-uplinks",
		"unplug leaf02:5;unplug leaf03:5;plug leaf02:5 spine00:4;plug leaf03:5 spine00:3",
		test_moved_cable);
	g_test_add_data_func("/scan/moved/pulled-uplink", "unplug leaf00:6", test_moved_cable);
	g_test_add_func("/scan/moved/to-a-mute-switch", test_cable_moved_to_mute_switch);
	g_test_add_func("/scan/bounce/once-blames-no-other-cable", test_one_bounce);
	g_test_add_func("/scan/bounce/once-in-a-large-fabric", test_long_bounce_in_a_large_fabric);
	g_test_add_func("/scan/bounce/repeatedly-is-no-duplicate-guid", test_repeated_bounces);
	g_test_add_func("/scan/port-that-never-settles-is-unstable", test_never_settles);
	return g_test_run();
}
