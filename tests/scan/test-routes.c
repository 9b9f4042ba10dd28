/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans whose own way is at fault: the local link, the route to the centre, a long detour or the walks. */
#include "support.h"

static void assert_fails(Fixture *fixture, const struct netdisc_scan_options *options, int expected,
			 const char *words)
{
	struct madfsm_error error;
	Fabric *none = NULL;

	g_assert_cmpint(netdisc_scan_run(fixture->engine, options, NULL, &none, &error), ==, expected);
	if (!strstr(error.message, words))
		g_error("\"%s\" lacks \"%s\"", error.message, words);
	g_assert_null(none);
}

static void test_link_lost_early(void)
{
	for (unsigned moment = 0; moment < 8; moment++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);

		if (moment)
			fixture_apply(fixture, "after %u unplug node00000", moment);
		else
			fixture_apply(fixture, "unplug node00000");
		assert_fails(fixture, NULL, -ENOLINK, "lost its link");
	}
}

static void deny_local_link(struct netdisc_sim_exchange *exchange, void *data)
{
	unsigned *left = data;

	if (*left && --*left)
		return;
	if (madfsm_dr_smp_get_hop_count(exchange->request))
		exchange->size = 0;
	else if (exchange_is(exchange, MADFSM_ATTR_PORT_INFO))
		madfsm_port_info_set_port_state(exchange_get_data(exchange), MADFSM_PORT_STATE_DOWN);
}

/* The driver's idea of the port may lag behind the port's own. */
static void test_link_lost_behind_the_driver(void)
{
	for (unsigned moment = 0; moment < 60; moment++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
		unsigned left = moment;

		netdisc_sim_set_filter(fixture->sim, deny_local_link, &left);
		assert_fails(fixture, NULL, -ENOLINK, "lost its link");
	}
}

static int refuse_to_send(struct madfsm_transport *transport, const struct madfsm_packet *packet)
{
	(void)transport;
	(void)packet;
	return -EAGAIN;
}

static void test_sends_never_work(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);
	struct madfsm_transport *transport;

	g_assert_cmpint(netdisc_sim_open_transport(fixture->sim, 0, 0, &transport, NULL), ==, 0);

	struct madfsm_transport_ops ops = *transport->ops;
	ops.send = refuse_to_send;
	transport->ops = &ops;
	madfsm_engine_free(fixture->engine);
	g_assert_cmpint(madfsm_engine_new(transport, &fixture->engine), ==, 0);
	assert_fails(fixture, NULL, -EAGAIN, "");
	madfsm_engine_free(g_steal_pointer(&fixture->engine));
}

/* The adapter's other port is a short cut to what is too far, but no SMP can leave by it. */
static void test_other_local_port(void)
{
	g_autoptr(GString) text = g_string_new("Hca 2 \"me\"\n[1] \"s1\"[1]\n[2] \"s40\"[3]\n");

	for (unsigned i = 1; i <= 70; i++) {
		g_string_append_printf(text, "\nSwitch 3 \"s%u\"\n", i);
		if (i < 70)
			g_string_append_printf(text, "[2] \"s%u\"[1]\n", i + 1);
		if (i > 1)
			g_string_append_printf(text, "[1] \"s%u\"[2]\n", i - 1);
		if (i == 1 || i == 40)
			g_string_append(text, i == 1 ? "[1] \"me\"[1]\n" : "[3] \"me\"[2]\n");
	}

	g_autoptr(Fixture) fixture = fixture_new(text->str, NULL);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_true_of(scan, fixture->served);
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 1 + MADFSM_MAX_HOPS);
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_TOO_FAR), ==, 1);
}

static void assert_all_read(const Fabric *scan)
{
	for (size_t i = 0; i < netdisc_fabric_count_nodes(scan); i++) {
		const struct netdisc_node *node = netdisc_fabric_get_node(scan, i);

		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++)
			g_assert_nonnull(netdisc_port_get_info(netdisc_node_get_port(node, number)));
	}
}

/* A detour round a lossy link near the start leaves the end of a long chain out of reach. */
static void test_long_detour(void)
{
	for (unsigned moment = 20; moment < 900; moment += 3) {
		g_autoptr(Fixture) fixture = fixture_new(
			"chain:63", "unplug switch62:1; unplug switch62:2; plug switch61:2 node00001:1;"
				    "plug switch62:1 switch00:3; plug switch62:2 switch01:3");
		g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);

		fixture_apply(fixture, "after %u lossy switch00:2 1", moment);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		g_test_message("after %u", moment);
		assert_true_of(scan, truth);
		g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_UNSTABLE), ==, 0);
		if (netdisc_fabric_is_complete(scan)) {
			g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 65);
			assert_all_read(scan);
		}
	}
}

static void test_first_hop(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
	const struct madfsm_route route = { 2, { 0, 2, 3 } };

	assert_fails(fixture,
		     &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, 1, .from_route = &route },
		     -ENOENT, "route 0,2,3 does not leave by the local port, which is port 1");
}

static void test_earlier_from_elsewhere(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
	const uint64_t guid = guid_named(fixture->served, "leaf03");

	fixture_open(fixture, guid_named(fixture->served, "spine01"), 0);

	g_autoptr(Fabric) earlier =
		fixture_scan(fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, 1 });
	fixture_open(fixture, 0, 0);

	g_autoptr(Fabric) scan =
		fixture_scan(fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, 1, &guid,
								      .earlier = earlier });
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 9);
}

/* An adapter's part is scanned from its switch, so it may be gone by the time that its port is probed. */
static void test_centre_leaves(void)
{
	for (unsigned moment = 1; moment < 12; moment++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "unplug leaf06:1");
		const uint64_t guid = guid_named(fixture->served, "node00020");

		fixture_apply(fixture, "after %u unplug leaf05:1; after %u plug leaf06:1 node00020:1", moment,
			      moment);

		g_autoptr(Fabric) scan = fixture_scan(
			fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, 1, &guid,
								 .earlier = fixture->served });
		g_assert_nonnull(netdisc_port_get_peer(port_named(scan, "node00020", 1)));
	}
}

static void test_route_to_centre_fails(void)
{
	for (unsigned moment = 1; moment < 30; moment++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
		const uint64_t guid = guid_named(fixture->served, "leaf05");

		fixture_apply(fixture, "after %u lossy leaf00:5 1", moment);

		g_autoptr(Fabric) scan = fixture_scan(
			fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_LIMIT_HOPS, 1, &guid,
								 .earlier = fixture->served });
		g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, 8);
		g_assert_true(netdisc_fabric_is_complete(scan));
	}
}

/* A loopback is checked by going on from it, and the first way on may be a bad one. */
static void test_loopback_beside_a_bad_link(void)
{
	for (unsigned moment = 20; moment < 70; moment++) {
		g_autoptr(Fixture) fixture =
			fixture_new("Hca 1 \"me\"\n[1] \"a\"[1]\n\n"
				    "Switch 4 \"a\"\n[1] \"me\"[1]\n[2] \"b\"[1]\n[3] \"b\"[2]\n\n"
				    "Switch 5 \"b\"\n[1] \"a\"[2]\n[2] \"a\"[3]\n[3] \"b\"[4]\n[4] \"b\"[3]\n"
				    "[5] \"h\"[1]\n\nHca 1 \"h\"\n[1] \"b\"[5]\n",
				    NULL);

		fixture_apply(fixture, "after %u lossy a:%u 1", moment / 2, 2 + moment % 2);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		g_test_message("after %u", moment);
		g_assert_true(netdisc_port_get_peer(port_named(scan, "b", 3)) == port_named(scan, "b", 4));
	}
}

/* Where the long routes that check many links at once are dropped, each link is probed from both ends. */
static void test_walks_dropped(const void *fault)
{
	g_autoptr(Fixture) healthy = fixture_new("fattree:8:3", NULL);
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:3", fault);
	g_autoptr(Fabric) whole = fixture_scan(healthy, NULL);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	g_assert_true(netdisc_fabric_equal(scan, whole));
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), >,
			 fixture_count(healthy, NETDISC_SIM_MADS) * 11 / 10);
	/* By the simulator's clock, the dropped routes are not given the patience that a silent node gets. */
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US), <, G_USEC_PER_SEC / 2);

	fixture_apply(fixture, "guid pod03-leaf01 pod01-leaf02");

	g_autoptr(Fabric) with_duplicate = fixture_scan(fixture, NULL);
	g_assert_cmpuint(count_problems(with_duplicate, NETDISC_PROBLEM_DUPLICATE_GUID), ==, 8);
}

static void test_walks_take_their_time(void)
{
	g_autoptr(Fixture) near = fixture_new("fattree:16:2", NULL);
	g_autoptr(Fixture) far = fixture_new("fattree:16:2", "hop-time 600us");
	g_autoptr(Fabric) quick = fixture_scan(near, NULL);
	g_autoptr(Fabric) slow = fixture_scan(far, NULL);

	g_assert_true(netdisc_fabric_equal(quick, slow));
	g_assert_cmpuint(madfsm_engine_get_counter(far->engine, MADFSM_COUNTER_TIMED_OUT), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/local/link-lost-early", test_link_lost_early);
	g_test_add_func("/scan/local/link-lost-before-the-driver-knows", test_link_lost_behind_the_driver);
	g_test_add_func("/scan/local/sends-never-work", test_sends_never_work);
	g_test_add_func("/scan/local/other-port-is-no-way-out", test_other_local_port);
	g_test_add_func("/scan/detour/too-long-hides-nothing-in-silence", test_long_detour);
	g_test_add_func("/scan/detour/loopback-is-checked-another-way", test_loopback_beside_a_bad_link);
	g_test_add_func("/scan/centre/first-hop-is-the-local-port", test_first_hop);
	g_test_add_func("/scan/centre/earlier-fabric-from-elsewhere", test_earlier_from_elsewhere);
	g_test_add_func("/scan/centre/leaves-in-mid-scan", test_centre_leaves);
	g_test_add_func("/scan/centre/route-fails-in-mid-scan", test_route_to_centre_fails);
	g_test_add_data_func("/scan/walks-dropped/as-too-long", "max-hops 8", test_walks_dropped);
	g_test_add_data_func("/scan/walks-dropped/as-looping", "looping-routes off", test_walks_dropped);
	g_test_add_func("/scan/walks-get-patience-for-their-length", test_walks_take_their_time);
	return g_test_run();
}
