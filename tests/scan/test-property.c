/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Over random fabrics and faults: all that a scan claims is true, and all that could be reached is found.
 * NETDISC_SEEDS sets how many are tried.
 */
#include "support.h"

#include <inttypes.h>

struct trial {
	GRand *random;
	Bed *bed;
	struct netdisc_builder *reachable; /* the fabric less every link that a fault may block */
	uint64_t twins[2];
	bool changes;
};

static const struct netdisc_node *pick_node(const struct trial *trial)
{
	const Fabric *fabric = trial->bed->served;

	for (;;) {
		int index = g_rand_int_range(trial->random, 0, (int)netdisc_fabric_count_nodes(fabric));
		const struct netdisc_node *node = netdisc_fabric_get_node(fabric, index);
		bool wanted = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH ||
			      g_rand_int_range(trial->random, 0, 3) == 0;

		if (wanted && netdisc_node_get_guid(node) != netdisc_fabric_get_origin(fabric)->node_guid)
			return node;
	}
}

/* A cable that is not the local port's, whose loss is a failure of the port. */
static const struct netdisc_port *pick_cable(const struct trial *trial)
{
	for (;;) {
		const struct netdisc_node *node = pick_node(trial);
		const struct netdisc_port *port = netdisc_node_get_port(
			node, g_rand_int_range(trial->random, 1, (int)netdisc_node_count_ports(node) + 1));
		const struct netdisc_port *peer = netdisc_port_get_peer(port);

		if (peer && netdisc_node_get_guid(netdisc_port_get_node(peer)) !=
				    netdisc_fabric_get_origin(trial->bed->served)->node_guid)
			return port;
	}
}

static void apply(struct trial *trial, const char *verb, const struct netdisc_node *node, unsigned port,
		  const char *rest)
{
	g_autofree char *number = port ? g_strdup_printf(":%u", port) : g_strdup("");

	g_test_message("%s %s%s %s", verb, netdisc_node_get_name(node), number, rest);
	sim_apply(trial->bed->sim, "%s 0x%" PRIx64 "%s %s", verb, netdisc_node_get_guid(node), number, rest);
}

static void block(struct trial *trial, const struct netdisc_node *node, unsigned only_port)
{
	struct netdisc_node *copy = netdisc_builder_edit_node(trial->reachable, netdisc_node_get_guid(node));

	for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++)
		if (!only_port || number == only_port)
			netdisc_port_set_unknown(netdisc_node_edit_port(copy, number));
}

static void add_fault(struct trial *trial)
{
	static const char *const shares[] = { "0.3", "0.7", "0.9", "1" };
	const struct netdisc_node *node = pick_node(trial);
	const struct netdisc_port *cable = pick_cable(trial);
	int kind = g_rand_int_range(trial->random, 0, 6);

	if (kind <= 1) {
		apply(trial, kind ? "mute" : "dead", node, 0, "");
		block(trial, node, 0);
	} else if (kind == 2) {
		apply(trial, "slow", node, 0, g_rand_boolean(trial->random) ? "30ms" : "300ms");
	} else {
		apply(trial, "lossy", netdisc_port_get_node(cable), netdisc_port_get_number(cable),
		      shares[g_rand_int_range(trial->random, 0, G_N_ELEMENTS(shares))]);
		block(trial, netdisc_port_get_node(cable), netdisc_port_get_number(cable));
	}
}

static void add_twins(struct trial *trial)
{
	const struct netdisc_node *first = pick_node(trial), *second = pick_node(trial);
	g_autofree char *guid = g_strdup_printf("0x%" PRIx64, netdisc_node_get_guid(first));

	if (first == second)
		return;
	apply(trial, "guid", second, 0, guid);
	trial->twins[0] = netdisc_node_get_guid(first);
	trial->twins[1] = netdisc_node_get_guid(second);
	block(trial, first, 0);
	block(trial, second, 0);
}

/* Pulls a cable in mid-scan, or swaps the ends of two, which takes a moment. */
static void add_change(struct trial *trial)
{
	const struct netdisc_port *cables[] = { pick_cable(trial), pick_cable(trial) };
	int moment_us = g_rand_int_range(trial->random, 1, 12000);
	bool swap = cables[0] != cables[1] && netdisc_port_get_peer(cables[0]) != cables[1];
	g_autofree char *unplug = g_strdup_printf("after %dus unplug", moment_us);
	g_autofree char *plug = g_strdup_printf("after %dus plug", moment_us + 500000);

	for (int i = 0; i <= swap; i++) {
		const struct netdisc_port *end = netdisc_port_get_peer(cables[!i]);
		g_autofree char *to =
			g_strdup_printf("0x%" PRIx64 ":%u", netdisc_node_get_guid(netdisc_port_get_node(end)),
					netdisc_port_get_number(end));

		apply(trial, unplug, netdisc_port_get_node(cables[i]), netdisc_port_get_number(cables[i]),
		      "");
		if (swap)
			apply(trial, plug, netdisc_port_get_node(cables[i]),
			      netdisc_port_get_number(cables[i]), to);
		block(trial, netdisc_port_get_node(cables[i]), netdisc_port_get_number(cables[i]));
	}
	trial->changes = true;
}

static void assert_node_found(const Fabric *scan, const struct netdisc_node *real,
			      const struct netdisc_bfs *bfs)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(scan, netdisc_node_get_guid(real));

	if (!node || !netdisc_node_get_description(node))
		g_error("%s was not found, or not read", netdisc_node_get_name(real));
	for (unsigned number = 1; number <= netdisc_node_count_ports(real); number++) {
		const struct netdisc_port *peer = netdisc_port_get_peer(netdisc_node_get_port(real, number));
		const struct netdisc_port *port = netdisc_node_get_port(node, number);

		if (peer && netdisc_node_get_type(real) == NETDISC_NODE_SWITCH &&
		    netdisc_bfs_get_hops(bfs, netdisc_port_get_node(peer)) >= 0 &&
		    (!netdisc_port_get_peer(port) || netdisc_port_get_speed(port) < 0))
			g_error("the link at %s port %u was not found", netdisc_node_get_name(real), number);
	}
}

static struct netdisc_bfs *search(const Fabric *reachable)
{
	const struct netdisc_origin *origin = netdisc_fabric_get_origin(reachable);
	struct netdisc_bfs *bfs;

	g_assert_cmpint(netdisc_bfs_new(reachable, netdisc_fabric_find_node(reachable, origin->node_guid),
					origin->port, &bfs),
			==, 0);
	return bfs;
}

static void assert_reachable_found(const Fabric *scan, const Fabric *reachable)
{
	struct netdisc_bfs *bfs = search(reachable);

	for (size_t i = 0; i < netdisc_bfs_count_nodes(bfs); i++)
		assert_node_found(scan, netdisc_bfs_get_node(bfs, i), bfs);
	netdisc_bfs_free(bfs);
}

static void assert_claims_true(const Fabric *scan, const struct trial *trial)
{
	g_autoptr(Fabric) after = NULL;
	struct truth truth = { trial->bed->served, .shared_guid = trial->twins[0] };

	if (trial->changes) {
		/* Between pulling and plugging, the cables were in neither place. */
		sim_apply(trial->bed->sim, "advance 1s");
		truth.after = after = netdisc_sim_dup_fabric(trial->bed->sim);
		truth.ports_were_down = true;
	}

	g_autofree char *untruth = find_untruth(scan, &truth);
	truth.impostor = trial->twins[1];

	g_autofree char *either = untruth && truth.impostor ? find_untruth(scan, &truth) : g_strdup(untruth);
	if (either)
		g_error("%s; or %s", untruth, either);
	if (!trial->twins[0])
		g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==, 0);
}

/* The part around any node is true too, and lacks a node only if it says so. */
static void try_part(const struct trial *trial, const Fabric *reachable)
{
	const Fabric *served = trial->bed->served;
	const uint64_t guid = netdisc_node_get_guid(pick_node(trial));
	const struct netdisc_scan_options options = { NETDISC_SCAN_LIMIT_HOPS,
						      g_rand_int_range(trial->random, 0, 4), &guid,
						      .earlier = served };
	g_autoptr(Fabric) part = NULL;
	g_autoptr(Fabric) cut = NULL;

	g_test_message("%u hops around 0x%" PRIx64, options.hops, guid);

	int r = netdisc_scan_run(trial->bed->engine, &options, NULL, &part, NULL);
	if (r < 0) {
		struct netdisc_bfs *bfs = search(reachable);

		g_assert_cmpint(r, ==, -ENOENT);
		g_assert_cmpint(netdisc_bfs_get_hops(bfs, netdisc_fabric_find_node(reachable, guid)), <, 0);
		netdisc_bfs_free(bfs);
		return;
	}
	g_assert_nonnull(netdisc_fabric_find_node(part, guid));
	if (trial->twins[0])
		return; /* a part may hold the second twin alone */
	assert_claims_true(part, trial);
	g_assert_cmpint(netdisc_fabric_cut(served, guid, options.hops, &cut), ==, 0);
	/* An adapter's other ports are found only from the fabric's side, so one may stay unknown. */
	if (netdisc_fabric_is_complete(part) && !trial->changes &&
	    netdisc_node_get_type(netdisc_fabric_find_node(part, guid)) == NETDISC_NODE_SWITCH)
		g_assert_cmpuint(netdisc_fabric_count_nodes(part), ==, netdisc_fabric_count_nodes(cut));
}

static void run_trial(unsigned seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	int switches = g_rand_int_range(random, 2, 16);
	g_autofree char *shape = seed % 5 ? g_strdup_printf("random:%d:%d:%u", switches, 3 * switches, seed)
					  : g_strdup(seed % 2 ? "fattree:8:2" : "fattree:6:3:3");
	int transit = g_rand_int_range(random, 4, 40), queue = g_rand_int_range(random, 2, 6);
	int jitter_us = g_rand_int_range(random, 0, 500), loss_percent = g_rand_int_range(random, 0, 4);
	g_autofree char *model = g_strdup_printf("seed %u; loss 0.0%d; jitter %dus; queue %d; transit %d",
						 seed, loss_percent, jitter_us, queue, transit);
	g_autoptr(Bed) bed = bed_new(shape, model);
	struct trial trial = { random, bed, netdisc_builder_new(bed->served) };

	g_test_message("seed %u: %s; %s", seed, shape, model);
	for (int faults = g_rand_int_range(random, 0, 4); faults > 0; faults--)
		add_fault(&trial);
	if (seed % 3 == 1)
		add_twins(&trial);
	if (seed % 3 == 2)
		add_change(&trial);

	g_autoptr(Fabric) reachable = netdisc_builder_finish(trial.reachable);
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);
	assert_claims_true(scan, &trial);
	if (netdisc_fabric_is_complete(scan) && !trial.changes)
		assert_whole(scan, bed->served);
	assert_reachable_found(scan, reachable);
	try_part(&trial, reachable);
}

static void test_property(void)
{
	for (unsigned i = 0; i < count_seeds(600); i++)
		run_trial(first_seed() + i);
}

static void test_hard_seeds(void)
{
	static const unsigned seeds[] = {
		1799,  /* a loopback is checked over a moved cable */
		25007, /* or over a lossy one */
		52022, /* or has been moved itself */
		32933, /* what a mute switch forwarded is not seen again by the new route */
		60345, /* a switch behind a lossy link answers in the end, but its probes do not */
		70800, /* likewise */
		94451, /* an adapter is read late, by a route that is then replaced */
	};

	for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
		run_trial(seeds[i]);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/true-and-complete-under-random-faults", test_property);
	g_test_add_func("/scan/true-and-complete-under-rare-faults", test_hard_seeds);
	return g_test_run();
}
