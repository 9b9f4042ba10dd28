/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of fabrics that lose SMPs, on one link or everywhere. */
#include "support.h"

/* Whichever uplink the leaf is first reached by, and whenever that one fails. */
static void test_failing_uplink(void)
{
	unsigned rerouted = 0;

	for (unsigned uplink = 5; uplink <= 8; uplink++) {
		for (unsigned moment = 1; moment < 260; moment += 7) {
			g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

			fixture_apply(fixture, "after %u lossy leaf05:%u 1", moment, uplink);

			g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
			assert_true_of(scan, fixture->served);
			g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
					 netdisc_fabric_count_nodes(fixture->served));
			g_assert_cmpuint(netdisc_fabric_count_links(scan) + 1, >=,
					 netdisc_fabric_count_links(fixture->served));
			g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_NO_ANSWER), ==, 0);
			assert_problems_at(scan, fixture->served,
					   port_named(fixture->served, "leaf05", uplink));
			rerouted += netdisc_fabric_is_complete(scan) &&
				    count_problems(scan, NETDISC_PROBLEM_LOSSY_LINK);
		}
	}
	g_assert_cmpuint(rerouted, >, 0);
}

static void test_lossy_link_to_slow_switch(void)
{
	for (unsigned seed = 1; seed <= 40; seed++) {
		g_autoptr(Fixture) fixture =
			fixture_new("random:12:36:597", "lossy switch02:13 0.7; slow switch02 30ms");

		fixture_apply(fixture, "seed %u; jitter 100us", seed);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_true_of(scan, fixture->served);
		g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
				 netdisc_fabric_count_nodes(fixture->served));
	}
}

static void test_lossy_only_link(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:16:2", "lossy node00000:1 0.4");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_whole(scan, fixture->served);
	assert_message(
		scan, "node00000 mlx5_0 port 1, cabled to leaf00 port 1: the link loses management packets*");
}

/* The switch is read by another route, and the link is named, whichever way the scan first came. */
static void test_lossy_uplink(void)
{
	unsigned named = 0;

	for (unsigned seed = 1; seed <= 100; seed++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:3", "lossy pod00-leaf00:5 0.5");

		fixture_apply(fixture, "seed %u", seed);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_whole(scan, fixture->served);
		assert_problems_at(scan, fixture->served, port_named(fixture->served, "pod00-leaf00", 5));
		named += count_problems(scan, NETDISC_PROBLEM_LOSSY_LINK) > 0;
	}
	g_assert_cmpuint(named, >=, 50);
}

static void test_losses_everywhere(void)
{
	for (unsigned seed = 1; seed <= 20; seed++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:3", "loss 0.2");

		fixture_apply(fixture, "seed %u", seed);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_whole(scan, fixture->served);
		g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	}
}

/* The routes through a switch that dies lose every SMP, though none of their links is lossy. */
static void test_switch_dies(void)
{
	for (unsigned moment = 50; moment < 1200; moment += 50) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:3", NULL);

		fixture_apply(fixture, "after %u dead pod00-spine01", moment);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		g_test_message("after %u", moment);
		assert_true_of(scan, fixture->served);
		g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
				 netdisc_fabric_count_nodes(fixture->served) - 1);
		g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_SILENT_PEER), ==, 8);
		g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 8);
	}
}

/* A ring of 120 switches with a host on each. The farthest host is 62 hops away, by either way round. */
static void test_lossy_ring(void)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (unsigned i = 0; i < 120; i++)
		g_string_append_printf(text,
				       "Hca 1 \"h%u\"\n[1] \"s%u\"[1]\n\n"
				       "Switch 3 \"s%u\"\n[1] \"h%u\"[1]\n[2] \"s%u\"[3]\n[3] \"s%u\"[2]\n\n",
				       i, i, i, i, (i + 1) % 120, (i + 119) % 120);
	for (unsigned seed = 1; seed <= 20; seed++) {
		g_autoptr(Fixture) fixture = fixture_new(text->str, "loss 0.2");

		fixture_apply(fixture, "seed %u", seed);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_whole(scan, fixture->served);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/failing-uplink-hides-nothing", test_failing_uplink);
	g_test_add_func("/scan/lossy-link-to-a-slow-switch-hides-nothing", test_lossy_link_to_slow_switch);
	g_test_add_func("/scan/lossy-link-is-named", test_lossy_only_link);
	g_test_add_func("/scan/lossy-uplink-is-named-or-nothing-is", test_lossy_uplink);
	g_test_add_func("/scan/losses-everywhere-blame-no-link", test_losses_everywhere);
	g_test_add_func("/scan/dying-switch-blames-no-link", test_switch_dies);
	g_test_add_func("/scan/lossy-ring-is-not-too-far", test_lossy_ring);
	return g_test_run();
}
