/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of healthy fabrics, in all shapes and at all rates. */
#include "support.h"

static void test_whole(const void *source)
{
	g_autoptr(Fixture) fixture = fixture_new(source, NULL);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_whole(scan, fixture->served);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
}

static void test_needs_no_manager(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "manager none");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_whole(scan, fixture->served);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS), ==,
			 fixture_count(fixture, NETDISC_SIM_MADS));
}

static void test_lone_adapter(void)
{
	g_autoptr(Fixture) fixture = fixture_new("Ca 2 \"H-0000000000000010\" # \"alone\"\n\n", NULL);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_whole(scan, fixture->served);
	g_assert_cmpint(netdisc_port_get_link(port_named(scan, "alone", 1)), ==, NETDISC_LINK_DOWN);
	g_assert_cmpint(netdisc_port_get_link(port_named(scan, "alone", 2)), ==, NETDISC_LINK_UNKNOWN);
}

static void test_any_start(void)
{
	g_autoptr(Fixture) fixture = fixture_new("random:6:14:3", NULL);
	g_autoptr(Fabric) first = fixture_scan(fixture, NULL);

	for (size_t i = 0; i < netdisc_fabric_count_nodes(fixture->served); i++) {
		const struct netdisc_node *node = netdisc_fabric_get_node(fixture->served, i);
		bool is_switch = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;

		for (unsigned number = 1; number <= (is_switch ? 1 : netdisc_node_count_ports(node));
		     number++) {
			if (!is_switch && !netdisc_port_get_peer(netdisc_node_get_port(node, number)))
				continue;
			fixture_open(fixture, netdisc_node_get_guid(node), is_switch ? 0 : number);

			g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
			g_assert_true(netdisc_fabric_equal(scan, first));
			g_assert_cmphex(netdisc_fabric_get_origin(scan)->node_guid, ==,
					netdisc_node_get_guid(node));
			g_assert_cmpuint(netdisc_fabric_get_origin(scan)->port, ==, is_switch ? 0 : number);
		}
	}
}

static void test_any_window_and_order(void)
{
	g_autoptr(Fixture) fixture = fixture_new("random:12:40:9", NULL);
	g_autoptr(Fabric) first = fixture_scan(fixture, NULL);

	for (unsigned window = 1; window <= 64; window *= 2) {
		fixture_apply(fixture, "seed %u; jitter 3ms; duplicate 0.1; loss 0.02", window);
		g_assert_cmpint(madfsm_engine_set_option(fixture->engine, MADFSM_OPTION_SMP_WINDOW, window),
				==, 0);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		g_assert_true(netdisc_fabric_equal(scan, first));
	}
}

/* The far host of a chain of N switches is N + 1 hops away. */
static void test_long_chains(void)
{
	static const unsigned lengths[] = { 62, 63, 64, 70 };

	for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
		g_autofree char *shape = g_strdup_printf("chain:%u", lengths[i]);
		g_autoptr(Fixture) fixture = fixture_new(shape, NULL);
		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

		assert_true_of(scan, fixture->served);
		g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 64);
		g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, lengths[i] > 62);
		if (lengths[i] > 62)
			assert_message(scan, "switch62 port 2: the far end is beyond the 63 hops*");
	}
}

/* A slow start on the short way round must not leave the far side of a ring out of reach. */
static void test_ring(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("chain:120", "unplug switch119:2; unplug node00000; plug node00000:1 switch00:3;"
					 "plug switch119:2 switch00:1; slow switch01 300ms");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	g_assert_true(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 121);
	g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, 121);
}

static void test_rates(void)
{
	static const int widths[] = { 1, 2, 4, 8, 12 };

	for (int speed = NETDISC_SPEED_SDR; speed <= NETDISC_SPEED_XDR; speed++) {
		for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
			g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);

			fixture_apply(fixture, "rate switch00:2 %dx%s", widths[i],
				      netdisc_speed_get_name(speed));

			g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
			const struct netdisc_port *ends[] = { port_named(scan, "switch00", 2),
							      port_named(scan, "node00001", 1) };
			for (size_t end = 0; end < G_N_ELEMENTS(ends); end++) {
				g_assert_cmpint(netdisc_port_get_width(ends[end]), ==, widths[i]);
				g_assert_cmpint(netdisc_port_get_speed(ends[end]), ==, speed);
			}
		}
	}
}

static void invent_speed(struct netdisc_sim_exchange *exchange, void *data)
{
	(void)data;
	if (exchange_is(exchange, MADFSM_ATTR_PORT_INFO)) {
		madfsm_port_info_set_link_speed_ext2_active(exchange_get_data(exchange), 2);
		madfsm_port_info_set_link_width_active(exchange_get_data(exchange), 32);
	}
}

static void test_new_speed(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", "rate switch00:2 4xXDR");

	netdisc_sim_set_filter(fixture->sim, invent_speed, NULL);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_whole(scan, fixture->served);
	g_assert_cmpint(netdisc_port_get_speed(port_named(scan, "switch00", 2)), ==, -ENODATA);
	g_assert_cmpint(netdisc_port_get_width(port_named(scan, "switch00", 2)), ==, -ENODATA);
}

static void refuse_modifier_bit(struct netdisc_sim_exchange *exchange, void *data)
{
	if (madfsm_mad_header_get_attribute_modifier(exchange->request) &
	    MADFSM_PORT_INFO_MODIFIER_EXTENDED_SPEEDS)
		madfsm_dr_smp_set_status(exchange->reply, *(const uint16_t *)data);
}

static void test_old_firmware(const void *refusal)
{
	uint16_t status = *(const uint16_t *)refusal;
	g_autoptr(Fixture) fixture = fixture_new(
		"Ca 1 \"H-10\" # \"a\"\n[1](11) \"H-20\"[1](21) # lid 1 lmc 0 \"b\" lid 2 4xDDR\n\n"
		"Ca 1 \"H-20\" # \"b\"\n[1](21) \"H-10\"[1](11) # lid 2 lmc 0 \"a\" lid 1 4xDDR\n",
		NULL);

	netdisc_sim_set_filter(fixture->sim, refuse_modifier_bit, &status);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_whole(scan, fixture->served);
	g_assert_cmpint(netdisc_port_get_speed(port_named(scan, "b", 1)), ==, NETDISC_SPEED_DDR);
}

static void refuse_other_ports(struct netdisc_sim_exchange *exchange, void *data)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(data, exchange->guid);

	if (node && netdisc_node_get_type(node) != NETDISC_NODE_SWITCH &&
	    exchange_is(exchange, MADFSM_ATTR_PORT_INFO) &&
	    (uint8_t)madfsm_mad_header_get_attribute_modifier(exchange->request) != exchange->port)
		madfsm_dr_smp_set_status(exchange->reply, MADFSM_STATUS_INVALID_FIELD);
}

static void test_adapter_keeps_to_one_port(void)
{
	g_autoptr(Fixture) fixture = fixture_new("random:3:5:1", NULL);

	netdisc_sim_set_filter(fixture->sim, refuse_other_ports, fixture->served);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_whole(scan, fixture->served);
}

static void be_new_device(struct netdisc_sim_exchange *exchange, void *vendor)
{
	if (exchange_is(exchange, MADFSM_ATTR_NODE_INFO)) {
		madfsm_node_info_set_vendor_id(exchange_get_data(exchange), *(const uint32_t *)vendor);
		madfsm_node_info_set_device_id(exchange_get_data(exchange), 0xfffe);
	}
	if (exchange_is(exchange, MADFSM_ATTR_MLNX_EXT_PORT_INFO))
		madfsm_dr_smp_set_status(exchange->reply, MADFSM_STATUS_BAD_ATTRIBUTE);
}

static void test_unknown_device(void)
{
	uint32_t vendors[] = { 0x0002c9, 0x0008f1 }; /* Mellanox and Voltaire */

	for (size_t i = 0; i < G_N_ELEMENTS(vendors); i++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "rate leaf01:3 4xQDR");

		netdisc_sim_set_filter(fixture->sim, be_new_device, &vendors[i]);

		g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);
		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_whole(scan, truth);
		g_assert_cmpint(netdisc_port_get_speed(port_named(scan, "leaf01", 3)), ==, NETDISC_SPEED_QDR);
	}
}

static void test_descriptions(void)
{
	g_autofree char *longest = g_strnfill(64, 'x');
	const struct {
		const char *given, *name;
	} cases[] = {
		{ "", "0x0002c90300100004" }, { longest + 1, longest + 1 },
		{ longest, longest },         { "a \"b\"\nc", "a \"b\"?c" },
		{ "\033[2Jx", "?[2Jx" },      { "caf\xc3\xa9 \xff\xc3", "caf\xc3\xa9 ??" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
		g_autofree char *escaped = g_strescape(cases[i].given, NULL);

		fixture_apply(fixture, "describe node00001 \"%s\"", escaped);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		const struct netdisc_node *node =
			netdisc_fabric_find_node(scan, guid_named(fixture->served, "node00001"));
		g_assert_cmpstr(netdisc_node_get_description(node), ==, cases[i].given);
		g_assert_cmpstr(netdisc_node_get_name(node), ==, cases[i].name);
	}
}

static void reveal_m_key(struct netdisc_sim_exchange *exchange, void *data)
{
	(void)data;
	if (exchange_is(exchange, MADFSM_ATTR_PORT_INFO))
		madfsm_port_info_set_m_key(exchange_get_data(exchange), 0x1234);
}

static void test_m_key(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", "m-key 0x1234");

	netdisc_sim_set_filter(fixture->sim, reveal_m_key, NULL);
	madfsm_engine_set_option(fixture->engine, MADFSM_OPTION_M_KEY, 0x1234);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_whole(scan, fixture->served);
	g_assert_cmphex(madfsm_port_info_get_m_key(netdisc_port_get_info(port_named(scan, "switch00", 0))),
			==, 0);
}

int main(int argc, char **argv)
{
	static const uint16_t refusals[] = { MADFSM_STATUS_INVALID_FIELD, MADFSM_STATUS_BAD_ATTRIBUTE };

	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/scan/whole/two-levels", "fattree:12:2", test_whole);
	g_test_add_data_func("/scan/whole/three-levels-with-parallel-links", "fattree:12:3:3", test_whole);
	g_test_add_data_func("/scan/whole/routers-and-loopbacks", "random:20:80:1", test_whole);
	g_test_add_data_func("/scan/whole/back-to-back",
			     "Hca 1 \"a\"\n[1] \"b\"[1]\n\nHca 1 \"b\"\n[1] \"a\"[1]\n", test_whole);
	g_test_add_data_func("/scan/whole/both-local-ports-on-one-switch",
			     "Hca 2 \"a\"\n[1] \"s\"[1]\n[2] \"s\"[2]\n\nHca 1 \"b\"\n[1] \"s\"[255]\n\n"
			     "Switch 255 \"s\"\n[1] \"a\"[1]\n[2] \"a\"[2]\n[255] \"b\"[1]\n",
			     test_whole);
	g_test_add_func("/scan/needs-no-manager", test_needs_no_manager);
	g_test_add_func("/scan/lone-adapter", test_lone_adapter);
	g_test_add_func("/scan/equal-from-any-start", test_any_start);
	g_test_add_func("/scan/equal-in-any-window-and-order", test_any_window_and_order);
	g_test_add_func("/scan/stops-at-63-hops", test_long_chains);
	g_test_add_func("/scan/goes-the-short-way-round-a-ring", test_ring);
	g_test_add_func("/scan/decodes-every-rate", test_rates);
	g_test_add_func("/scan/leaves-a-new-rate-unknown", test_new_speed);
	g_test_add_data_func("/scan/bit-31-refused/as-a-bad-field", &refusals[0], test_old_firmware);
	g_test_add_data_func("/scan/bit-31-refused/as-a-bad-attribute", &refusals[1], test_old_firmware);
	g_test_add_func("/scan/takes-an-unknown-device-of-a-known-vendor", test_unknown_device);
	g_test_add_func("/scan/keeps-descriptions-whole", test_descriptions);
	g_test_add_func("/scan/uses-but-never-stores-the-m-key", test_m_key);
	g_test_add_func("/scan/adapter-speaks-only-of-the-port-asked-through",
			test_adapter_keeps_to_one_port);
	return g_test_run();
}
