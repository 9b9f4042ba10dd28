/* SPDX-License-Identifier: BSD-2-Clause */
/* The laws that speak of scans, on random simulated fabrics. */
#include "../support/fixture.h"
#include "support.h"

#include <inttypes.h>

static Fixture *random_fixture(GRand *rand)
{
	const int switches = g_rand_int_range(rand, 1, 8), hosts = g_rand_int_range(rand, 2, 14);
	g_autofree char *shape =
		g_strdup_printf("random:%d:%d:%u", switches, hosts, g_rand_int(rand) % 10000);

	return fixture_new(shape, NULL);
}

/* Any node but the origin, which has to stay at work. */
static const struct netdisc_node *pick_node(GRand *rand, const Fabric *fabric)
{
	const struct netdisc_node *node;

	do
		node = netdisc_fabric_get_node(fabric, g_rand_int(rand) % netdisc_fabric_count_nodes(fabric));
	while (netdisc_node_get_guid(node) == netdisc_fabric_get_origin(fabric)->node_guid);
	return node;
}

static char *pick_port(GRand *rand, const Fabric *fabric)
{
	const struct netdisc_node *node = pick_node(rand, fabric);

	return g_strdup_printf("0x%016" PRIx64 ":%u", netdisc_node_get_guid(node),
			       1 + g_rand_int(rand) % netdisc_node_count_ports(node));
}

/* The simulator refuses what cannot be done, such as pulling a cable that is not there. */
static void recable(GRand *rand, Sim *sim, const Fabric *fabric)
{
	for (int count = g_rand_int_range(rand, 1, 12); count > 0; count--) {
		g_autofree char *a = pick_port(rand, fabric), *b = pick_port(rand, fabric);
		const char *const changes[][3] = { { "unplug", a },
						   { "plug", a, b },
						   { "rate", a, "1xSDR" } };
		const char *const *words = changes[g_rand_int(rand) % G_N_ELEMENTS(changes)];
		g_autofree char *change = g_strjoin(" ", words[0], words[1], words[2], NULL);

		/* A port that is plugged into itself has a loopback plug, which is no cable. */
		if (words[2] != b || strcmp(a, b) != 0)
			netdisc_sim_apply(sim, change, NULL);
	}
}

static void splicing_a_complete_scan_gives_that_scan(GRand *rand)
{
	g_autoptr(Fixture) fixture = random_fixture(rand);
	g_autoptr(Fabric) older = fixture_scan(fixture, NULL);

	recable(rand, fixture->sim, older);
	fixture_open(fixture, 0, 0); /* the old engine fails if its own cable was pulled */

	g_autoptr(Fabric) newer = fixture_scan(fixture, NULL);
	g_autoptr(Fabric) forwards = splice_into(older, newer), backwards = splice_into(newer, older);

	g_assert_true(netdisc_fabric_is_complete(newer) && netdisc_fabric_is_complete(forwards));
	g_assert_true(netdisc_fabric_equal(forwards, newer));
	g_assert_true(netdisc_fabric_equal(backwards, older));
}

static void silence_is_no_change(GRand *rand)
{
	g_autoptr(Fixture) fixture = random_fixture(rand);
	g_autoptr(Fabric) older = fixture_scan(fixture, NULL);

	for (int count = g_rand_int_range(rand, 1, 4); count > 0; count--) {
		const uint64_t guid = netdisc_node_get_guid(pick_node(rand, older));

		fixture_apply(fixture, "dead 0x%016" PRIx64, guid);
	}

	g_autoptr(Fabric) newer = fixture_scan(fixture, NULL);
	g_autoptr(Fabric) spliced = splice_into(older, newer);
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);

	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 0);
	g_assert_cmpuint(netdisc_diff_count_unseen(diff), >, 0);
	g_assert_true(netdisc_fabric_equal(spliced, older));
}

static void test_splicing_a_complete_scan_gives_that_scan(void)
{
	for_each_seed(150, splicing_a_complete_scan_gives_that_scan);
}

static void test_silence_is_no_change(void)
{
	for_each_seed(100, silence_is_no_change);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scans/splicing-a-complete-scan-gives-that-scan",
			test_splicing_a_complete_scan_gives_that_scan);
	g_test_add_func("/scans/silence-is-no-change", test_silence_is_no_change);
	return g_test_run();
}
