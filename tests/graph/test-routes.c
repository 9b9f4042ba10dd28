/* SPDX-License-Identifier: BSD-2-Clause */
/* Ways and directed routes that end at one port. */
#include "../support/fixture.h"

#include <netdisc/bfs.h>

typedef struct netdisc_bfs Bfs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bfs, netdisc_bfs_free)

/* The switches form a row. The adapter "behind" can be reached only through the adapter "far". */
static const char row[] =
	"Hca 2 \"near\"\n[1] \"left\"[1]\n[2] \"right\"[1]\n\n"
	"Hca 4 \"far\"\n[1] \"left\"[2]\n[2] \"right\"[2]\n[3] \"behind\"[1]\n\n"
	"Hca 1 \"behind\"\n[1] \"far\"[3]\n\n"
	"Switch 4 \"left\"\n[1] \"near\"[1]\n[2] \"far\"[1]\n[3] \"right\"[3]\n[4] \"right\"[4]\n\n"
	"Switch 4 \"right\"\n[1] \"near\"[2]\n[2] \"far\"[2]\n[3] \"left\"[3]\n[4] \"left\"[4]\n";

/* @expected is NULL where there is no way. */
static void assert_route(const Bfs *bfs, const struct netdisc_port *port, const char *expected)
{
	g_autofree const struct netdisc_port **exits = NULL;
	int hops =
		netdisc_bfs_dup_path(bfs, netdisc_port_get_node(port), netdisc_port_get_number(port), &exits);
	struct madfsm_route route = { 0 };
	char text[MADFSM_ROUTE_TEXT_SIZE];

	g_assert_cmpint(netdisc_bfs_get_port_route(bfs, port, &route), ==, expected ? 0 : -EHOSTUNREACH);
	g_assert_cmpint(hops, ==, expected ? route.hops : -EHOSTUNREACH);
	g_assert_cmpstr(madfsm_route_format(&route, text), ==, expected ?: "0");
	for (int i = 0; i < hops; i++)
		g_assert_cmpuint(netdisc_port_get_number(exits[i]), ==, route.port[i + 1]);
}

static void test_route_arrives_by_the_port(void)
{
	g_autoptr(Fabric) fabric = load_fabric(row);
	g_autoptr(Bfs) bfs = NULL;

	g_assert_cmpint(netdisc_bfs_new(fabric, node_named(fabric, "near"), 1, &bfs), ==, 0);
	assert_route(bfs, port_named(fabric, "near", 1), "0");
	assert_route(bfs, port_named(fabric, "near", 2), "0,1,3,1");
	assert_route(bfs, port_named(fabric, "far", 1), "0,1,2");
	assert_route(bfs, port_named(fabric, "far", 2), "0,1,3,2");
	assert_route(bfs, port_named(fabric, "right", 0), "0,1,3");
	assert_route(bfs, port_named(fabric, "right", 4), "0,1,4");
}

static void test_only_switches_forward(void)
{
	g_autoptr(Fabric) fabric = load_fabric(row);
	g_autoptr(Bfs) bfs = NULL;

	g_assert_cmpint(netdisc_bfs_new(fabric, node_named(fabric, "near"), 1, &bfs), ==, 0);
	assert_route(bfs, port_named(fabric, "behind", 1), NULL);
	assert_route(bfs, port_named(fabric, "far", 3), NULL);
	assert_route(bfs, port_named(fabric, "far", 4), NULL);
	assert_route(bfs, port_named(fabric, "right", 1), NULL);
}

static void test_a_path_may_be_longer_than_a_route(void)
{
	g_autoptr(Fabric) fabric = load_fabric("chain:70");
	const struct netdisc_port *port = port_named(fabric, "node00001", 1);
	g_autofree const struct netdisc_port **exits = NULL;
	g_autoptr(Bfs) bfs = NULL;
	struct madfsm_route route;

	g_assert_cmpint(netdisc_bfs_new(fabric, node_named(fabric, "node00000"), 0, &bfs), ==, 0);
	g_assert_cmpint(netdisc_bfs_get_port_route(bfs, port, &route), ==, -E2BIG);
	g_assert_cmpint(netdisc_bfs_dup_path(bfs, netdisc_port_get_node(port), 1, &exits), ==, 71);
	g_assert_true(exits[70] == netdisc_port_get_peer(port));
	g_assert_cmpuint(netdisc_bfs_get_max_hops(bfs), ==, MADFSM_MAX_HOPS);
}

static unsigned scan_for_max_hops(const char *source, const char *changes)
{
	g_autoptr(Fixture) fixture = fixture_new(source, changes);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	g_autoptr(Bfs) bfs = NULL;

	g_assert_cmpint(netdisc_bfs_new_from_origin(fabric, &bfs), ==, 0);
	return netdisc_bfs_get_max_hops(bfs);
}

static void test_max_hops_counts_every_probe(void)
{
	g_assert_cmpuint(scan_for_max_hops("chain:2", NULL), ==, 3);
	g_assert_cmpuint(scan_for_max_hops("chain:2", "dead node00001"), ==, 3);
	g_assert_cmpuint(scan_for_max_hops("chain:2", "unplug node00001"), ==, 2);
	g_assert_cmpuint(scan_for_max_hops(row, NULL), ==, 3);
}

static void test_no_origin(void)
{
	g_autoptr(Fabric) fabric = netdisc_builder_finish(netdisc_builder_new(NULL));
	Bfs *bfs = NULL;

	g_assert_cmpint(netdisc_bfs_new_from_origin(fabric, &bfs), ==, -EINVAL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/routes/arrive-by-the-port", test_route_arrives_by_the_port);
	g_test_add_func("/routes/only-switches-forward", test_only_switches_forward);
	g_test_add_func("/routes/a-path-may-be-longer", test_a_path_may_be_longer_than_a_route);
	g_test_add_func("/routes/max-hops-counts-every-probe", test_max_hops_counts_every_probe);
	g_test_add_func("/routes/no-origin", test_no_origin);
	return g_test_run();
}
