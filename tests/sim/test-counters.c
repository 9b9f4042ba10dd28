/* SPDX-License-Identifier: BSD-2-Clause */
/* Performance counters. */
#include "requests.h"

enum { FIRST_SPINE = 2, FIRST_LEAF = 4 };

static int ask_counters(Fixture *fixture, uint16_t attribute, uint16_t lid, uint8_t port)
{
	struct madfsm_port_counters select = { 0 };

	madfsm_port_counters_set_port_select(&select, port);
	return fixture_call(fixture, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_PERF,
							      .attribute = attribute,
							      .to.lid = lid,
							      .data = &select,
							      .size = sizeof select });
}

static const void *read_counters(Fixture *fixture, uint16_t attribute, uint16_t lid, uint8_t port)
{
	g_assert_cmpint(ask_counters(fixture, attribute, lid, port), ==, 0);
	g_assert_cmpuint(madfsm_port_counters_get_port_select(answer(fixture)), ==, port);
	return answer(fixture);
}

static unsigned read_symbol_errors(Fixture *fixture, uint8_t port)
{
	return madfsm_port_counters_get_symbol_error_counter(
		read_counters(fixture, MADFSM_ATTR_PORT_COUNTERS, FIRST_LEAF, port));
}

static unsigned read_downs(Fixture *fixture, uint16_t lid, uint8_t port)
{
	return madfsm_port_counters_get_link_downed_counter(
		read_counters(fixture, MADFSM_ATTR_PORT_COUNTERS, lid, port));
}

static void test_set_add_stick_and_clear(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture,
		      "errors leaf00:3 SymbolErrorCounter 50; errors leaf00:3 symbol_error_counter +5;"
		      "errors leaf00:4 SymbolErrorCounter 1");
	g_assert_cmpuint(read_symbol_errors(fixture, 3), ==, 55);
	g_assert_cmpuint(read_symbol_errors(fixture, 2), ==, 0);
	g_assert_cmpuint(read_symbol_errors(fixture, 0xff), ==, 56);
	fixture_apply(fixture, "errors leaf00:3 SymbolErrorCounter 70000");
	g_assert_cmpuint(read_symbol_errors(fixture, 3), ==, 65535);
	g_assert_cmpuint(read_symbol_errors(fixture, 0xff), ==, 65535);
	fixture_apply(fixture, "clear leaf00:3");
	g_assert_cmpuint(read_symbol_errors(fixture, 3), ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_PERF_MADS), ==, 6);
}

static void test_extended(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture,
		      "errors node00001 PortXmitData 0x123456789a; errors node00001 PortRcvErrors 70000");
	for (unsigned wide = 0; wide <= 1; wide++) {
		fixture_apply(fixture, "wide-errors %s", wide ? "on" : "off");
		g_assert_cmpint(ask_counters(fixture, MADFSM_ATTR_CLASS_PORT_INFO, 8, 0), ==, 0);
		g_assert_cmphex(madfsm_class_port_info_get_capability_mask2(answer(fixture)), ==,
				wide ? MADFSM_PERF_CAP2_ADDITIONAL_COUNTERS : 0);

		const void *counters = read_counters(fixture, MADFSM_ATTR_PORT_COUNTERS_EXTENDED, 8, 1);
		g_assert_cmphex(madfsm_port_counters_extended_get_port_xmit_data(counters), ==, 0x123456789a);
		g_assert_cmpuint(madfsm_port_counters_extended_get_port_rcv_errors(counters), ==,
				 wide ? 70000 : 0);
	}
}

static void test_link_downs_count_at_both_ends(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Fabric) whole = load_fabric(SMALL);

	fixture_apply(fixture, "flap leaf00:3; unplug leaf00:3");

	g_autoptr(Fabric) cut = netdisc_sim_dup_fabric(fixture->sim);
	netdisc_sim_set_fabric(fixture->sim, whole);
	netdisc_sim_set_fabric(fixture->sim, cut);
	g_assert_cmpuint(read_downs(fixture, FIRST_LEAF, 3), ==, 3);
	g_assert_cmpuint(read_downs(fixture, FIRST_SPINE, 1), ==, 3);
	g_assert_cmpuint(read_downs(fixture, FIRST_LEAF, 4), ==, 0);
}

static void test_refusals(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	g_assert_cmpint(ask_counters(fixture, MADFSM_ATTR_PORT_COUNTERS, FIRST_LEAF, 5), ==,
			MADFSM_STATUS_INVALID_FIELD);
	fixture_apply(fixture, "manager none");
	g_assert_cmpint(ask_counters(fixture, MADFSM_ATTR_PORT_COUNTERS, FIRST_LEAF, 1), ==, -ETIMEDOUT);
}

static int ask_address(Fixture *fixture, struct madfsm_address to)
{
	return fixture_call(fixture, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_PERF,
							      .attribute = MADFSM_ATTR_CLASS_PORT_INFO,
							      .to = to });
}

static void test_only_on_the_sl_of_the_path(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "path-sl leaf00 3");
	g_assert_cmpint(ask_address(fixture, (struct madfsm_address){ FIRST_LEAF, .sl = 3 }), ==, 0);
	g_assert_cmpint(ask_address(fixture, (struct madfsm_address){ FIRST_LEAF }), ==, -ETIMEDOUT);
	g_assert_cmpint(ask_address(fixture, (struct madfsm_address){ FIRST_SPINE, .sl = 7 }), ==, 0);
}

static void test_grh_must_name_the_port(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_address to = { FIRST_LEAF, .has_grh = true,
				     .gid = madfsm_gid_make(DEFAULT_PREFIX, LEAF_GUID(0)) };

	fixture_apply(fixture, "grh on");
	g_assert_cmpint(ask_address(fixture, to), ==, 0);
	to.lid = FIRST_SPINE;
	g_assert_cmpint(ask_address(fixture, to), ==, -ETIMEDOUT);
}

static void test_port_refuses_a_send_without_grh(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_perf_mad mad = { 0 };
	struct madfsm_packet packet = { &mad, sizeof mad, { FIRST_LEAF } };
	struct madfsm_transport *transport;

	madfsm_mad_header_set_mgmt_class(madfsm_perf_mad_edit_header(&mad), MADFSM_CLASS_PERF);
	g_assert_cmpint(netdisc_sim_open_transport(fixture->sim, 0, 0, &transport, NULL), ==, 0);
	g_assert_cmpint(transport->ops->send(transport, &packet), ==, 0);
	fixture_apply(fixture, "grh on");
	g_assert_cmpint(transport->ops->send(transport, &packet), ==, -EINVAL);
	transport->ops->free(transport);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/counters/set-add-stick-and-clear", test_set_add_stick_and_clear);
	g_test_add_func("/counters/extended", test_extended);
	g_test_add_func("/counters/link-downs-count-at-both-ends", test_link_downs_count_at_both_ends);
	g_test_add_func("/counters/refusals", test_refusals);
	g_test_add_func("/counters/only-on-the-sl-of-the-path", test_only_on_the_sl_of_the_path);
	g_test_add_func("/counters/grh-must-name-the-port", test_grh_must_name_the_port);
	g_test_add_func("/counters/port-refuses-a-send-without-grh", test_port_refuses_a_send_without_grh);
	return g_test_run();
}
