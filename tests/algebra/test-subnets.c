/* SPDX-License-Identifier: BSD-2-Clause */
/* Views of a network are sorted into its subnets. */
#include "../support/fixture.h"

#include <netdisc/algebra.h>

/* Two hosts, each with a port on each of two switches that are not linked. No port has a GUID. */
static const char two_planes[] = "Hca 2 \"elm\"\n[1] \"plane0\"[1]\n[2] \"plane1\"[1]\n\n"
				 "Hca 2 \"fir\"\n[1] \"plane0\"[2]\n[2] \"plane1\"[2]\n\n"
				 "Switch 4 \"plane0\"\n[1] \"elm\"[1]\n[2] \"fir\"[1]\n\n"
				 "Switch 4 \"plane1\"\n[1] \"elm\"[2]\n[2] \"fir\"[2]\n";

static Fabric *scan_from(Fixture *fixture, const char *name, unsigned port)
{
	fixture_open(fixture, guid_named(fixture->served, name), port);
	return fixture_scan(fixture, NULL);
}

static void assert_subnet(const Fabric *subnet, size_t n_nodes, const char *origin, unsigned port)
{
	g_assert_cmpuint(netdisc_fabric_count_nodes(subnet), ==, n_nodes);
	g_assert_cmphex(netdisc_fabric_get_origin(subnet)->node_guid, ==, guid_named(subnet, origin));
	g_assert_cmpuint(netdisc_fabric_get_origin(subnet)->port, ==, port);
}

static void test_adapters_in_common_join_nothing(void)
{
	g_autoptr(Fixture) fixture = fixture_new(two_planes, NULL);
	g_autoptr(Fabric) elm_2 = scan_from(fixture, "elm", 2), fir_1 = scan_from(fixture, "fir", 1),
			  elm_1 = scan_from(fixture, "elm", 1), fir_2 = scan_from(fixture, "fir", 2);
	const Fabric *views[] = { elm_2, fir_1, elm_1, fir_2 };
	Fabric *subnets[G_N_ELEMENTS(views)];

	g_assert_false(netdisc_fabric_same_subnet(elm_1, elm_2));
	g_assert_true(netdisc_fabric_same_subnet(elm_1, fir_1));
	g_assert_cmpint(netdisc_fabric_merge_by_subnet(views, G_N_ELEMENTS(views), subnets), ==, 2);

	g_autoptr(Fabric) first = subnets[0], second = subnets[1];
	assert_subnet(first, 3, "elm", 2);
	assert_subnet(second, 3, "fir", 1);
}

static void test_a_third_view_joins_two(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:3", "dead switch01");
	g_autoptr(Fabric) left = scan_from(fixture, "node00000", 1),
			  right = scan_from(fixture, "node00001", 1);
	const Fabric *views[] = { right, left, fixture->served };
	Fabric *subnets[G_N_ELEMENTS(views)];

	g_assert_false(netdisc_fabric_same_subnet(left, right));
	g_assert_cmpint(netdisc_fabric_merge_by_subnet(views, G_N_ELEMENTS(views), subnets), ==, 1);

	g_autoptr(Fabric) whole = subnets[0];
	assert_subnet(whole, 5, "node00001", 1);
}

static void test_a_subnet_needs_no_switch(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:0", NULL);
	g_autoptr(Fabric) left = scan_from(fixture, "node00000", 1),
			  right = scan_from(fixture, "node00001", 1);

	g_assert_true(netdisc_fabric_same_subnet(left, right));
}

static void test_a_port_that_sees_nothing_keeps_its_subnet(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);
	g_autoptr(Fabric) whole = fixture_scan(fixture, NULL);

	fixture_apply(fixture, "dead switch00");

	g_autoptr(Fabric) alone = fixture_scan(fixture, NULL);
	g_assert_cmpuint(netdisc_fabric_count_nodes(alone), ==, 1);
	g_assert_true(netdisc_fabric_same_subnet(whole, alone));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/subnets/adapters-in-common-join-nothing", test_adapters_in_common_join_nothing);
	g_test_add_func("/subnets/a-third-view-joins-two", test_a_third_view_joins_two);
	g_test_add_func("/subnets/a-subnet-needs-no-switch", test_a_subnet_needs_no_switch);
	g_test_add_func("/subnets/a-port-that-sees-nothing-keeps-its-subnet",
			test_a_port_that_sees_nothing_keeps_its_subnet);
	return g_test_run();
}
