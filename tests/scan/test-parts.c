/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of the part of a fabric around one node. */
#include "support.h"

static Fabric *scan_around(Fixture *fixture, uint64_t guid, unsigned hops, const Fabric *earlier)
{
	return fixture_scan(fixture, &(struct netdisc_scan_options){ .flags = NETDISC_SCAN_LIMIT_HOPS,
								     .hops = hops,
								     .from = &guid,
								     .earlier = earlier });
}

static void test_local_limits(void)
{
	for (unsigned hops = 0; hops <= 2; hops++) {
		g_autoptr(Fixture) fixture = fixture_new("chain:5", NULL);
		g_autoptr(Fabric) scan = fixture_scan(
			fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, hops });

		assert_true_of(scan, fixture->served);
		g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, hops + 1);
		g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, hops);
		g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	}
}

static void assert_like_cut(Fixture *fixture, const Fabric *whole, uint64_t guid, unsigned hops)
{
	g_autoptr(Fabric) scan = scan_around(fixture, guid, hops, whole);
	g_autoptr(Fabric) cut = NULL;
	g_autoptr(Fabric) spliced = NULL;

	g_assert_cmpint(netdisc_fabric_cut(whole, guid, hops, &cut), ==, 0);
	assert_true_of(scan, cut);
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, netdisc_fabric_count_nodes(cut));
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	g_assert_cmpint(netdisc_fabric_splice(whole, scan, &spliced), ==, 0);
	g_assert_true(netdisc_fabric_equal(spliced, whole));
}

static void test_like_cut(const void *shape)
{
	g_autoptr(Fixture) fixture = fixture_new(shape, "jitter 2ms; loss 0.02");
	g_autoptr(Fabric) whole = fixture_scan(fixture, NULL);

	for (size_t i = 0; i < netdisc_fabric_count_nodes(whole); i++)
		for (unsigned hops = 0; hops <= 4; hops++)
			assert_like_cut(fixture, whole,
					netdisc_node_get_guid(netdisc_fabric_get_node(whole, i)), hops);
}

static uint64_t cost_of_leaf(const char *shape)
{
	g_autoptr(Fixture) fixture = fixture_new(shape, NULL);
	g_autoptr(Fabric) scan =
		scan_around(fixture, guid_named(fixture->served, "pod01-leaf03"), 1, fixture->served);

	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 17);
	g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, 16);
	return fixture_count(fixture, NETDISC_SIM_MADS);
}

static void test_cost(void)
{
	g_assert_cmpuint(cost_of_leaf("fattree:16:3:2"), <=, 6 * 16);
	g_assert_cmpuint(cost_of_leaf("fattree:16:3:16"), ==, cost_of_leaf("fattree:16:3:2"));
}

static void test_moved_centre(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:8:2", "unplug leaf05:1; unplug leaf06:1; plug leaf05:1 node00024:1;"
					   "plug leaf06:1 node00020:1; unplug leaf07:5");
	g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);
	g_autoptr(Fabric) host = scan_around(fixture, guid_named(truth, "node00020"), 1, fixture->served);
	g_autoptr(Fabric) leaf = scan_around(fixture, guid_named(truth, "leaf07"), 1, fixture->served);
	g_autoptr(Fabric) unaided = scan_around(fixture, guid_named(truth, "leaf07"), 1, NULL);

	assert_true_of(host, truth);
	g_assert_true(netdisc_port_get_peer(port_named(host, "node00020", 1)) ==
		      port_named(host, "leaf06", 1));
	g_assert_cmpuint(netdisc_fabric_count_nodes(leaf), ==, 8);
	g_assert_cmpuint(netdisc_fabric_count_nodes(unaided), ==, 8);
}

static void test_by_route(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "dead node00013");
	struct madfsm_route route = { 3, { 0, 1, 5, 4 } };
	const struct netdisc_scan_options options = { NETDISC_SCAN_LIMIT_HOPS, 1, .from_route = &route };
	g_autoptr(Fabric) scan = fixture_scan(fixture, &options);
	struct madfsm_error error;
	Fabric *none = NULL;

	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 8);
	assert_message(scan, "leaf03 port 2: link is up, but the far end did not answer (route 0,1,5,4,2)");
	g_assert_cmphex(netdisc_fabric_get_origin(scan)->node_guid, ==,
			guid_named(fixture->served, "node00000"));

	route.port[++route.hops] = 2;
	g_assert_cmpint(netdisc_scan_run(fixture->engine, &options, NULL, &none, &error), ==, -ENOENT);
	g_assert_cmpstr(error.message, ==, "no node answers at route 0,1,5,4,2");
	g_assert_null(none);
}

static void test_absent_centre(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "unplug node00005");
	const uint64_t guid = guid_named(fixture->served, "node00005");
	const struct netdisc_scan_options options = { NETDISC_SCAN_LIMIT_HOPS, 1, &guid,
						      .earlier = fixture->served };
	struct madfsm_error error;
	Fabric *none;

	g_assert_cmpint(netdisc_scan_run(fixture->engine, &options, NULL, &none, &error), ==, -ENOENT);
	g_assert_cmpstr(
		error.message, ==,
		"node 0x0002c90300100014 is not in the fabric; it was node00005 mlx5_0, behind leaf02 port 2");
}

/* The part takes in a switch on the way to its centre, so routes from the centre pass that switch twice. */
static void test_looping_routes_dropped(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "looping-routes off");
	g_autoptr(Fabric) whole = fixture_scan(fixture, NULL);

	for (unsigned hops = 1; hops <= 3; hops++)
		assert_like_cut(fixture, whole, guid_named(whole, "leaf03"), hops);
}

static void test_centre_without_flag(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
	const uint64_t guid = guid_named(fixture->served, "leaf02");
	g_autoptr(Fabric) scan =
		fixture_scan(fixture, &(struct netdisc_scan_options){ .hops = 1, .from = &guid });

	assert_whole(scan, fixture->served);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/part/limits-of-0-1-and-2", test_local_limits);
	g_test_add_data_func("/scan/part/like-a-cut/fat-tree", "fattree:4:3", test_like_cut);
	g_test_add_data_func("/scan/part/like-a-cut/random", "random:8:20:5", test_like_cut);
	g_test_add_func("/scan/part/costs-in-proportion", test_cost);
	g_test_add_func("/scan/part/finds-a-centre-that-has-moved", test_moved_centre);
	g_test_add_func("/scan/part/by-route", test_by_route);
	g_test_add_func("/scan/part/centre-is-gone", test_absent_centre);
	g_test_add_func("/scan/part/needs-its-flag", test_centre_without_flag);
	g_test_add_func("/scan/part/is-complete-where-looping-routes-are-dropped",
			test_looping_routes_dropped);
	return g_test_run();
}
