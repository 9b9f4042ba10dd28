/* SPDX-License-Identifier: BSD-2-Clause */
/* A node that claims another node's GUID must not look like a change of the cabling. */
#include "../support/fixture.h"

#include <netdisc/algebra.h>
#include <netdisc/format.h>

#include <inttypes.h>

static bool has_duplicate(const Fabric *fabric)
{
	for (size_t i = 0; i < netdisc_fabric_count_problems(fabric); i++)
		if (netdisc_fabric_get_problem(fabric, i)->kind == NETDISC_PROBLEM_DUPLICATE_GUID)
			return true;
	return false;
}

static void assert_no_change(const Fabric *older, const Fabric *newer, const char *source, const char *fault)
{
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);

	if (netdisc_diff_count_changes(diff))
		g_error("%s with '%s': %s", source, fault,
			netdisc_change_describe(netdisc_diff_get_change(diff, 0)));
}

/* Returns whether the scan noticed the duplicate. Two adapters on different ports can pass for one. */
static bool check_fault(const char *source, const Fabric *healthy, const char *fault)
{
	g_autoptr(Fixture) fixture = fixture_new(source, fault);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	g_autoptr(Fabric) identified = netdisc_fabric_identify(scan, healthy), spliced = NULL;

	if (!has_duplicate(scan))
		return false;
	g_assert_true(has_duplicate(identified));
	assert_no_change(healthy, identified, source, fault);
	assert_no_change(identified, healthy, source, fault);
	g_assert_cmpint(netdisc_fabric_splice(healthy, identified, &spliced), ==, 0);
	assert_no_change(healthy, spliced, source, fault);

	g_autoptr(Fabric) by_itself = netdisc_fabric_identify(scan, scan);
	g_assert_true(netdisc_fabric_equal(by_itself, scan));
	return true;
}

/* Lets each node in turn claim the GUID of each other node. */
static void check_all_pairs(const char *source)
{
	g_autoptr(Fixture) fixture = fixture_new(source, NULL);
	g_autoptr(Fabric) healthy = fixture_scan(fixture, NULL);
	const struct netdisc_node *copy, *owner;
	size_t n_noticed = 0;

	for (size_t i = 0; (copy = netdisc_fabric_get_node(healthy, i)); i++)
		for (size_t j = 0; (owner = netdisc_fabric_get_node(healthy, j)); j++) {
			g_autofree char *fault =
				g_strdup_printf("guid 0x%" PRIx64 " 0x%" PRIx64, netdisc_node_get_guid(copy),
						netdisc_node_get_guid(owner));

			n_noticed += i != j && check_fault(source, healthy, fault);
		}
	g_assert_cmpuint(n_noticed, >, 0);
}

static void test_owner_cabled_only_to_its_copy(void)
{
	check_all_pairs("Hca 1 \"host\"\n[1] \"near\"[1]\n\n"
			"Switch 4 \"near\"\n[1] \"host\"[1]\n[2] \"far\"[3]\n\n"
			"Switch 4 \"far\"\n[3] \"near\"[2]\n");
}

static void test_regular_fabrics(void)
{
	check_all_pairs("chain:0");
	check_all_pairs("chain:3");
	check_all_pairs("fattree:4:2");
}

static void test_random_fabrics(void)
{
	for (unsigned seed = 1; seed <= 40; seed++) {
		g_autofree char *source =
			g_strdup_printf("random:%u:%u:%u", 1 + seed % 5, 2 + seed % 4, seed);

		check_all_pairs(source);
	}
}

static void test_the_owner_still_shows_its_changes(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
	g_autoptr(Fabric) healthy = fixture_scan(fixture, NULL);

	fixture_apply(fixture, "guid leaf03 leaf00; rate leaf00:2 1xSDR");

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	g_autoptr(Fabric) identified = netdisc_fabric_identify(scan, healthy);
	g_autoptr(Diff) diff = netdisc_diff_new(healthy, identified);
	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 1);
	g_assert_cmpint(netdisc_change_get_kind(netdisc_diff_get_change(diff, 0)), ==,
			NETDISC_CHANGE_LINK_RATE);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/duplicates/owner-cabled-only-to-its-copy", test_owner_cabled_only_to_its_copy);
	g_test_add_func("/duplicates/regular-fabrics", test_regular_fabrics);
	g_test_add_func("/duplicates/random-fabrics", test_random_fabrics);
	g_test_add_func("/duplicates/the-owner-still-shows-its-changes",
			test_the_owner_still_shows_its_changes);
	return g_test_run();
}
