/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of fabrics in which two nodes have one GUID, and of loopbacks, which look alike. */
#include "support.h"

static void assert_true_of_either(const Fabric *scan, const Fixture *fixture, const char *first,
				  const char *second)
{
	struct truth truth = { fixture->served, .shared_guid = guid_named(fixture->served, first) };
	g_autofree char *as_first = find_untruth(scan, &truth);

	truth.impostor = guid_named(fixture->served, second);

	g_autofree char *as_second = as_first ? find_untruth(scan, &truth) : NULL;
	g_assert_cmpstr(as_second, ==, NULL);
	g_assert_false(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==,
			 netdisc_fabric_count_problems(scan));
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
			 netdisc_fabric_count_nodes(fixture->served) - 1);
}

static void test_duplicate_switches(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "guid leaf05 leaf00");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_true_of_either(scan, fixture, "leaf00", "leaf05");
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 8);
	assert_message(scan,
		       "spine02 port 6: leads to a second node with the duplicate GUID 0x0002c90200100008; "
		       "the first is leaf00, behind spine00 port 1 *");
	assert_message(scan, "node00020 mlx5_0 port 1: leads to a second node with the duplicate GUID*");
}

/* The duplicate's one cable comes in at a port where the first has a host, so no two probes ever collide. */
static void test_hidden_duplicate(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("Hca 1 \"me\"\n[1] \"a\"[1]\n\n"
			    "Switch 4 \"a\"\n[1] \"me\"[1]\n[2] \"x\"[1]\n[3] \"b\"[1]\n\n"
			    "Switch 4 \"b\"\n[1] \"a\"[3]\n[2] \"y\"[2]\n\n"
			    "Switch 4 \"x\"\n[1] \"a\"[2]\n[2] \"h\"[1]\n\n"
			    "Switch 4 \"y\"\n[2] \"b\"[2]\n[3] \"i\"[1]\n\n"
			    "Hca 1 \"h\"\n[1] \"x\"[2]\n\nHca 1 \"i\"\n[1] \"y\"[3]\n",
			    "guid y x");

	for (unsigned seed = 1; seed <= 50; seed++) {
		fixture_apply(fixture, "seed %u; jitter 1ms", seed);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_true_of_either(scan, fixture, "x", "y");
	}
}

static void test_duplicate_adapters(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "guid node00021 node00002");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_true_of_either(scan, fixture, "node00002", "node00021");
	assert_message(scan,
		       "leaf05 port 2: leads to a second node with the duplicate GUID 0x0002c90300100008; "
		       "the first is node00002 mlx5_0, behind leaf00 port 3 *");
}

static void test_duplicates_like_one_adapter(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("Hca 1 \"me\"\n[1] \"s\"[1]\n\n"
			    "Switch 4 \"s\"\n[1] \"me\"[1]\n[2] \"a\"[1]\n[3] \"b\"[2]\n\n"
			    "Hca 2 \"a\"\n[1] \"s\"[2]\n\nHca 2 \"b\"\n[2] \"s\"[3]\n",
			    "guid b a");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_true_of_either(scan, fixture, "a", "b");
}

/* With no subnet manager, no LID tells the two apart. */
static void test_without_lids(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:8:2", "lid leaf00 0; lid leaf05 0; guid leaf05 leaf00");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==, 8);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 8);
	g_assert_nonnull(netdisc_fabric_find_name(scan, "node00020", NULL));
}

/* The copy hangs on the first switch alone, so its probes look like those of a loopback. */
static void test_cabled_to_its_copy(const void *cables)
{
	for (int lids = 0; lids < 2; lids++) {
		g_autoptr(Fixture) fixture =
			fixture_new("Hca 1 \"me\"\n[1] \"a\"[1]\n\nSwitch 4 \"a\"\n[1] \"me\"[1]\n\n"
				    "Switch 4 \"b\"\n[4] \"h\"[1]\n\nHca 1 \"h\"\n[1] \"b\"[4]\n",
				    cables);

		fixture_apply(fixture, "lid a %d; lid b %d; guid b a", 10 * lids, 11 * lids);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_message(scan, "a port 2: leads to a second node with the duplicate GUID*");
		g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==,
				 netdisc_fabric_count_problems(scan));
		g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, 1);
		g_assert_nonnull(netdisc_fabric_find_name(scan, "h", NULL));
	}
}

/* More nodes share the GUID than are explored under one. */
static void test_many_duplicates(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

	for (unsigned host = 2; host < 32; host++)
		fixture_apply(fixture, "guid node%05u node00001", host);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==, 30);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 30);
}

static void test_loopback_plug(const void *model)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", model);

	fixture_apply(fixture, "unplug leaf03:2; plug leaf03:2 leaf03:2");

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	g_assert_true(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 1);
	assert_message(scan, "leaf03 port 2: *loopback plug*");
	g_assert_cmpint(netdisc_port_get_state(port_named(scan, "leaf03", 2)), ==, MADFSM_PORT_STATE_ACTIVE);
}

static void test_local_loopback_plug(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", "unplug node00000; plug node00000:1 node00000:1");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 1);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 1);
	assert_message(scan, "node00000 mlx5_0 port 1: *loopback plug*");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/duplicates/switches", test_duplicate_switches);
	g_test_add_func("/scan/duplicates/switches-that-never-collide", test_hidden_duplicate);
	g_test_add_func("/scan/duplicates/adapters", test_duplicate_adapters);
	g_test_add_func("/scan/duplicates/adapters-on-different-ports", test_duplicates_like_one_adapter);
	g_test_add_func("/scan/duplicates/switches-without-lids", test_without_lids);
	g_test_add_func("/scan/duplicates/thirty-adapters", test_many_duplicates);
	g_test_add_data_func("/scan/duplicates/cabled-to-its-copy/by-like-ports", "plug a:2 b:2",
			     test_cabled_to_its_copy);
	g_test_add_data_func("/scan/duplicates/cabled-to-its-copy/by-crossed-cables",
			     "plug a:2 b:3; plug a:3 b:2", test_cabled_to_its_copy);
	g_test_add_data_func("/scan/loopback/is-no-duplicate", "looping-routes on", test_loopback_plug);
	g_test_add_data_func("/scan/loopback/where-looping-routes-are-dropped", "looping-routes off",
			     test_loopback_plug);
	g_test_add_func("/scan/loopback/on-the-local-port", test_local_loopback_plug);
	return g_test_run();
}
