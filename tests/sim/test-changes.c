/* SPDX-License-Identifier: BSD-2-Clause */
/* Changes, their language, filters, and the true fabric. */
#include "requests.h"

#include <netdisc/format.h>

static void test_cables(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "rate leaf00:3 1xEDR; unplug spine00:1");
	g_assert_cmpuint(madfsm_port_info_get_port_state(get_port_info(fixture, "0,1", 3)), ==,
			 MADFSM_PORT_STATE_DOWN);
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, 0);
	fixture_apply(fixture, "plug leaf00:3");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, SPINE_GUID(0));
	g_assert_cmpuint(madfsm_port_info_get_link_width_active(get_port_info(fixture, "0,1", 3)), ==,
			 MADFSM_LINK_WIDTH_1X);
	fixture_apply(fixture, "unplug leaf00:3 \n unplug node00007;; plug leaf00:3 \"node00007 mlx5_0\":1;");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, HOST_GUID(7));
}

static unsigned ask_physical_state(Fixture *fixture, const char *route, unsigned port)
{
	return madfsm_port_info_get_port_physical_state(get_port_info(fixture, route, port));
}

static void test_disable(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new(SMALL, "disable leaf00:3; unplug leaf00:2; disable leaf00:2");

	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, 0);
	g_assert_cmpuint(ask_physical_state(fixture, "0,1", 2), ==, MADFSM_PHYS_STATE_DISABLED);
	g_assert_cmpuint(ask_physical_state(fixture, "0,1", 3), ==, MADFSM_PHYS_STATE_DISABLED);
	g_assert_cmpuint(madfsm_port_info_get_port_state(answer(fixture)), ==, MADFSM_PORT_STATE_DOWN);
	g_assert_cmpuint(ask_physical_state(fixture, "0,1,4,2,3", 1), ==, MADFSM_PHYS_STATE_POLLING);

	fixture_apply(fixture, "plug leaf00:2; plug spine00:1");
	g_assert_cmphex(who_is_at(fixture, "0,1,2"), ==, HOST_GUID(1));
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, SPINE_GUID(0));
	g_assert_cmpuint(ask_physical_state(fixture, "0,1", 3), ==, MADFSM_PHYS_STATE_LINK_UP);
}

static void assert_uplink_is_disabled(const Fabric *fabric)
{
	g_assert_cmpint(netdisc_port_get_physical_state(port_named(fabric, "leaf00", 3)), ==,
			MADFSM_PHYS_STATE_DISABLED);
	g_assert_cmpint(netdisc_port_get_physical_state(port_named(fabric, "spine00", 1)), ==,
			MADFSM_PHYS_STATE_POLLING);
}

static void test_physical_state_is_reported_and_served(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "disable leaf00:3");
	g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);

	assert_uplink_is_disabled(truth);

	/* A generated fabric holds no PortInfo, so the state can only come from the port's own field. */
	netdisc_sim_set_fabric(fixture->sim, truth);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	assert_uplink_is_disabled(scan);
}

static void test_a_scan_shows_the_physical_state_in_json(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "disable leaf00:3");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	g_autofree char *json = NULL;
	size_t size;
	FILE *stream = open_memstream(&json, &size);

	g_assert_cmpint(netdisc_fabric_write(scan, NETDISC_FORMAT_JSON, stream, NULL), ==, 0);
	g_assert_cmpint(fclose(stream), ==, 0);
	assert_contains(json, "\"physical_state\": \"disabled\"");
	assert_contains(json, "\"physical_state\": \"polling\"");

	g_autoptr(Fabric) read_back = load_fabric(json);
	assert_uplink_is_disabled(read_back);
}

static void test_loopback_plug(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "unplug leaf00:3; plug leaf00:3 leaf00:3; rate leaf00:3 1xEDR; flap leaf00:3");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, LEAF_GUID(0));
	g_assert_cmpuint(madfsm_node_info_get_local_port_num(answer(fixture)), ==, 3);
	g_assert_cmphex(who_is_at(fixture, "0,1,3,4"), ==, SPINE_GUID(1));
	g_assert_cmpint(ask_lid(fixture, 14, MADFSM_ATTR_NODE_INFO, 0), ==, 0);

	g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);
	const struct netdisc_port *port = port_of(truth, LEAF_GUID(0), 3);
	g_assert_cmpint(netdisc_port_get_link(port), ==, NETDISC_LINK_UNKNOWN);
	g_assert_cmpint(netdisc_port_get_state(port), ==, MADFSM_PORT_STATE_ACTIVE);
	g_assert_cmpint(netdisc_port_get_width(port), ==, 1);

	fixture_apply(fixture, "unplug leaf00:3");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, 0);
	fixture_apply(fixture, "plug leaf00:3");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, LEAF_GUID(0));
}

static void test_a_reported_loopback_plug_is_served(void)
{
	const struct netdisc_problem plug = { NETDISC_PROBLEM_LOOPBACK, .guid = LEAF_GUID(0), .port = 3 };
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "unplug leaf00:3; plug leaf00:3 leaf00:3");
	g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);
	Builder *builder = netdisc_builder_new(truth);

	g_assert_cmpint(netdisc_builder_add_problem(builder, &plug), ==, 0);

	g_autoptr(Fabric) reported = netdisc_builder_finish(builder);
	netdisc_sim_set_fabric(fixture->sim, reported);
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, LEAF_GUID(0));
}

static void test_loopback_plug_on_the_local_port(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "unplug node00000; plug node00000 node00000");
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, HOST_GUID(0));
	g_assert_cmphex(who_is_at(fixture, "0,1,1"), ==, 0);
	g_assert_cmpint(ask_lid(fixture, 1, MADFSM_ATTR_NODE_INFO, 0), ==, 0);
	g_assert_cmpint(ask_lid(fixture, 4, MADFSM_ATTR_NODE_INFO, 0), ==, -ETIMEDOUT);
}

static void test_dead_and_mute(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "dead spine00; mute spine01");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, 0);
	g_assert_cmphex(who_is_at(fixture, "0,1,3,2"), ==, 0);
	g_assert_cmphex(who_is_at(fixture, "0,1,4"), ==, 0);
	g_assert_cmphex(who_is_at(fixture, "0,1,4,2"), ==, LEAF_GUID(1));
	g_assert_cmpuint(madfsm_port_info_get_port_state(get_port_info(fixture, "0,1", 3)), ==,
			 MADFSM_PORT_STATE_ACTIVE);
	fixture_apply(fixture, "heal 0x2c90200100000");
	g_assert_cmphex(who_is_at(fixture, "0,1,3"), ==, SPINE_GUID(0));
}

static void test_duplicate_guid(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "guid spine01 spine00; describe 0x2c90200100002 \"copy; \\\"\\033\"");
	g_assert_cmphex(who_is_at(fixture, "0,1,4"), ==, SPINE_GUID(0));
	g_assert_cmphex(madfsm_node_info_get_port_guid(answer(fixture)), ==, SPINE_GUID(0));
	g_assert_cmpstr(get(fixture, "0,1,4", MADFSM_ATTR_NODE_DESCRIPTION, 0), ==, "copy; \"\033");
}

static void test_true_fabric(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(
		fixture,
		"unplug leaf00:3; unplug leaf01:4; plug leaf00:3 spine01:2; rate leaf02:3 2xFDR; state leaf03:3 armed;"
		"lid node00003 96 3; describe leaf03 last; dead leaf02");

	g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);
	g_assert_cmpuint(netdisc_fabric_count_nodes(truth), ==, 14);
	g_assert_cmpuint(netdisc_fabric_count_links(truth), ==, 15);
	g_assert_true(netdisc_port_get_peer(port_of(truth, LEAF_GUID(0), 3)) ==
		      port_of(truth, SPINE_GUID(1), 2));
	g_assert_cmpint(netdisc_port_get_link(port_of(truth, SPINE_GUID(0), 1)), ==, NETDISC_LINK_DOWN);
	g_assert_cmpint(netdisc_port_get_link(port_of(truth, LEAF_GUID(1), 4)), ==, NETDISC_LINK_DOWN);
	g_assert_cmpint(netdisc_port_get_speed(port_of(truth, SPINE_GUID(0), 3)), ==, NETDISC_SPEED_FDR);
	g_assert_cmpint(netdisc_port_get_state(port_of(truth, SPINE_GUID(0), 4)), ==,
			MADFSM_PORT_STATE_ARMED);
	g_assert_true(netdisc_fabric_find_lid(truth, 103, NULL) == port_of(truth, HOST_GUID(3), 1));
	g_assert_cmphex(netdisc_node_get_guid(netdisc_fabric_find_name(truth, "last", NULL)), ==,
			LEAF_GUID(3));
}

static void test_another_fabric_keeps_faults_and_ports(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:2", NULL);
	g_autoptr(Fabric) longer = load_fabric("chain:3"),
			  empty = netdisc_builder_finish(netdisc_builder_new(NULL));

	fixture_apply(fixture, "mute switch01");
	netdisc_sim_set_fabric(fixture->sim, longer);
	g_assert_cmphex(who_is_at(fixture, "0,1,2"), ==, 0);
	g_assert_cmphex(who_is_at(fixture, "0,1,2,2,2"), ==, HOST_GUID(1));
	netdisc_sim_set_fabric(fixture->sim, empty);
	g_assert_cmpint(ask_route(fixture, "0", MADFSM_ATTR_NODE_INFO, 0), ==, -ENODEV);
	g_assert_cmpint(netdisc_sim_apply(fixture->sim, "hang", NULL), ==, -EINVAL);
}

static void test_delayed_changes(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "after 20s guid leaf00 3; after 10s guid leaf00 2; after 2 guid leaf00 1");
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, LEAF_GUID(0));
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, LEAF_GUID(0));
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, 1);
	fixture_apply(fixture, "advance 30s");
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, 3);
}

static void test_bad_changes_say_why(void)
{
	static const char *const changes[][2] = {
		{ "kill leaf00", "no change 'kill': try unplug," },
		{ "loss 0.1; dead leaf9", "dead leaf9: the fabric has no node 'leaf9'" },
		{ "dead", "too few words: write 'dead NODE'" },
		{ "dead leaf00 leaf01", "too many words" },
		{ "dead \"leaf00", "closing quote" },
		{ "dead \"leaf00\\", "closing quote" },
		{ "dead \"\\033[2J\"", "no node '?[2J'" },
		{ "unplug leaf00:5", "leaf00 has no port 5: its last is 4" },
		{ "unplug node00001:0", "no port 0" },
		{ "unplug leaf00", "NODE:NUMBER" },
		{ "unplug leaf00:3; unplug spine00:1", "has no link" },
		{ "disable leaf00", "NODE:NUMBER" },
		{ "plug leaf00:3", "has a cable already" },
		{ "unplug leaf00:3; plug leaf00:3 leaf00:3; plug spine00:1", "has a cable already" },
		{ "max-hops 64", "from 0 to 63" },
		{ "rate leaf00:3 3xHDR", "'3xHDR' is not a rate" },
		{ "state leaf00:3 down", "init|armed|active" },
		{ "lid leaf00 65536", "from 0 to 65535" },
		{ "loss 1.5", "from 0 to 1" },
		{ "loss nan", "from 0 to 1" },
		{ "advance 10", "a time such as" },
		{ "advance -1s", "a time such as" },
		{ "errors leaf00:3 PortSelect 1", "not a counter" },
		{ "after 5", "after N|TIME CHANGE" },
		{ "after 5s dead nobody", "no node 'nobody'" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
		g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
		struct madfsm_error error;

		g_assert_cmpint(netdisc_sim_apply(fixture->sim, changes[i][0], &error), ==, -EINVAL);
		if (!strstr(error.message, changes[i][1]))
			g_error("%s gave: %s", changes[i][0], error.message);
	}
}

static void test_errors_are_data(void)
{
	static const struct {
		const char *changes;
		enum netdisc_sim_error_kind kind;
		const char *word;
	} errors[] = {
		{ "dead", NETDISC_SIM_ERROR_SYNTAX, "" },
		{ "dead \"leaf00", NETDISC_SIM_ERROR_SYNTAX, "" },
		{ "dead leaf00 now", NETDISC_SIM_ERROR_SYNTAX, "now" },
		{ "kill leaf00", NETDISC_SIM_ERROR_UNKNOWN_CHANGE, "kill" },
		{ "loss 0; after 1s unplug leaf9:3", NETDISC_SIM_ERROR_UNKNOWN_NODE, "leaf9" },
		{ "guid leaf00 \"it's \\033\"", NETDISC_SIM_ERROR_UNKNOWN_NODE, "it's ?" },
		{ "unplug leaf00:5", NETDISC_SIM_ERROR_BAD_VALUE, "leaf00:5" },
		{ "rate leaf00:3 3xHDR", NETDISC_SIM_ERROR_BAD_VALUE, "3xHDR" },
		{ "plug leaf00:3", NETDISC_SIM_ERROR_IMPOSSIBLE, "" },
	};
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
		struct netdisc_sim_error error;
		struct madfsm_error plain;

		g_assert_cmpint(netdisc_sim_apply_full(fixture->sim, errors[i].changes, &error), ==, -EINVAL);
		g_assert_cmpint(error.kind, ==, errors[i].kind);
		g_assert_cmpstr(error.word, ==, errors[i].word);
		g_assert_cmpint(netdisc_sim_apply(fixture->sim, errors[i].changes, &plain), ==, -EINVAL);
		g_assert_cmpstr(error.cause.message, ==, plain.message);
		g_assert_cmpint(netdisc_sim_apply_full(fixture->sim, errors[i].changes, NULL), ==, -EINVAL);
	}
}

static void test_ambiguous_name_gives_guids(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct netdisc_sim_error error;

	fixture_apply(fixture, "describe spine01 spine00");

	g_autoptr(Fabric) renamed = netdisc_sim_dup_fabric(fixture->sim);
	netdisc_sim_set_fabric(fixture->sim, renamed);
	g_assert_cmpint(netdisc_sim_apply_full(fixture->sim, "dead spine00", &error), ==, -EINVAL);
	g_assert_cmpint(error.kind, ==, NETDISC_SIM_ERROR_AMBIGUOUS_NODE);
	g_assert_cmpstr(error.word, ==, "spine00");
	assert_contains(error.cause.message, "0x0002c90200100000 or 0x0002c90200100002");
}

static void lie(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	struct madfsm_node_info info = { 0 };

	if (exchange->guid == SPINE_GUID(0))
		exchange->size = 0;
	if (exchange->guid == SPINE_GUID(1))
		exchange->size = 70;
	if (exchange->guid)
		return;
	madfsm_node_info_set_node_guid(&info, 42);
	madfsm_dr_smp_set_data(exchange->reply, &info, sizeof info);
	exchange->size = MADFSM_MAD_SIZE;
}

static void test_filter_drops_shortens_and_invents(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	netdisc_sim_set_filter(fixture->sim, lie, NULL);
	g_assert_cmpint(ask_route(fixture, "0,1,3", MADFSM_ATTR_NODE_INFO, 0), ==, -ETIMEDOUT);
	g_assert_cmpint(ask_route(fixture, "0,1,4", MADFSM_ATTR_NODE_INFO, 0), ==, -EBADMSG);
	g_assert_cmphex(who_is_at(fixture, "0,1,2,1,1"), ==, 42);
	g_assert_cmphex(who_is_at(fixture, "0,1,2"), ==, HOST_GUID(1));
}

static void replace_fabric(G_GNUC_UNUSED struct netdisc_sim_exchange *exchange, void *sim)
{
	g_autoptr(Fabric) fabric = load_fabric("chain:0");

	netdisc_sim_set_fabric(sim, fabric);
}

static void test_filter_may_replace_the_fabric(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	netdisc_sim_set_filter(fixture->sim, replace_fabric, fixture->sim);
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, LEAF_GUID(0));
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, HOST_GUID(1));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/changes/cables", test_cables);
	g_test_add_func("/changes/disable", test_disable);
	g_test_add_func("/changes/physical-state-is-reported-and-served",
			test_physical_state_is_reported_and_served);
	g_test_add_func("/changes/a-scan-shows-the-physical-state-in-json",
			test_a_scan_shows_the_physical_state_in_json);
	g_test_add_func("/changes/loopback-plug", test_loopback_plug);
	g_test_add_func("/changes/a-reported-loopback-plug-is-served",
			test_a_reported_loopback_plug_is_served);
	g_test_add_func("/changes/loopback-plug-on-the-local-port", test_loopback_plug_on_the_local_port);
	g_test_add_func("/changes/dead-and-mute", test_dead_and_mute);
	g_test_add_func("/changes/duplicate-guid", test_duplicate_guid);
	g_test_add_func("/changes/true-fabric", test_true_fabric);
	g_test_add_func("/changes/another-fabric-keeps-faults-and-ports",
			test_another_fabric_keeps_faults_and_ports);
	g_test_add_func("/changes/delayed-changes", test_delayed_changes);
	g_test_add_func("/changes/bad-changes-say-why", test_bad_changes_say_why);
	g_test_add_func("/changes/errors-are-data", test_errors_are_data);
	g_test_add_func("/changes/ambiguous-name-gives-guids", test_ambiguous_name_gives_guids);
	g_test_add_func("/changes/filter-drops-shortens-and-invents", test_filter_drops_shortens_and_invents);
	g_test_add_func("/changes/filter-may-replace-the-fabric", test_filter_may_replace_the_fabric);
	return g_test_run();
}
