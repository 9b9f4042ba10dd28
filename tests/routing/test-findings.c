/* SPDX-License-Identifier: BSD-2-Clause */
/* What the verdict says about each kind of fault in the tables. */
#include "support.h"

#define SMALL_TREE "fattree:8:2"

static void assert_findings(const char *source, const char *changes, const char *expected)
{
	g_autoptr(Fixture) fixture = fixture_new(source, changes);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	g_autoptr(Routing) routing = query_routing(fixture, fabric, NULL);
	g_autofree char *findings = describe_findings(fabric, routing);

	g_assert_cmpstr(findings, ==, expected);
}

static void test_healthy(void)
{
	assert_findings(SMALL_TREE, NULL, "");
	assert_findings("fattree:8:3", NULL, "");
	assert_findings(SMALL_TREE, "unplug leaf03:5; unplug leaf03:6; unplug leaf03:7; unplug leaf01:2", "");
}

static void test_dropped(void)
{
	static const struct {
		const char *entry, *place, *why;
	} cases[] = {
		{ "none", "leaf01", "has no entry" },
		{ "0", "leaf01", "gives port 0, which is the switch itself" },
		{ "9", "leaf01", "gives port 9, which the switch does not have" },
		{ "2", "leaf01 port 2", "gives port 2, which leads to node00005 mlx5_0" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *change = g_strconcat("forward leaf01 node00017 ", cases[i].entry, NULL);
		g_autofree char *expected = g_strdup_printf(
			"no-route: %s: drops the packets for node00017 mlx5_0 (LID 30): the table %s; "
			"this breaks 4 paths, such as from node00004 mlx5_0\n",
			cases[i].place, cases[i].why);

		assert_findings(SMALL_TREE, change, expected);
	}
}

static void test_grouped_by_switch(void)
{
	assert_findings(
		SMALL_TREE, "stale leaf03; unplug leaf03:5",
		"no-route: leaf03 port 5: drops the packets for 7 LIDs of "
		"node[00000,00004,00008,00016,00020,00024,00028]: the table gives port 5, which is down; "
		"this breaks 28 paths, such as from node00012 mlx5_0 to node00000 mlx5_0\n");
	assert_findings(
		SMALL_TREE, "forward leaf01 node00017 none; forward leaf01 node00018 1",
		"no-route: leaf01: drops the packets for 2 LIDs of node[00017-00018]; for LID 30, the table "
		"has no entry; this breaks 8 paths, such as from node00004 mlx5_0 to node00017 mlx5_0\n");
}

/* Both switches of the loop have an entry that leads to the other, but only one of those is wrong. */
static void test_loop_blames_the_wrong_entry(void)
{
	assert_findings(
		SMALL_TREE, "forward spine00 node00012 1",
		"forwarding-loop: spine00 port 1: turns back the packets for node00012 mlx5_0 (LID 25): they go "
		"round spine00 port 1 -> leaf00 port 5 -> spine00; this breaks 28 paths, such as from "
		"node00000 mlx5_0\n");
	assert_findings(
		SMALL_TREE, "forward leaf03 node00012 5",
		"forwarding-loop: leaf03 port 5: turns back the packets for node00012 mlx5_0 (LID 25): they go "
		"round leaf03 port 5 -> spine00 port 4 -> leaf03; this breaks 31 paths, such as from "
		"node00000 mlx5_0\n");
}

static void test_loopback_plug(void)
{
	assert_findings(
		SMALL_TREE, "unplug leaf00:6; plug leaf00:6 leaf00:6; forward leaf00 node00012 6",
		"forwarding-loop: leaf00 port 6: turns back the packets for node00012 mlx5_0 (LID 25): they go "
		"round leaf00 port 6 -> leaf00; this breaks 4 paths, such as from node00000 mlx5_0\n");
	assert_findings(SMALL_TREE, "unplug leaf00:6; plug leaf00:6 leaf00:6", "");
}

static void test_unused_entries_do_not_count(void)
{
	assert_findings(SMALL_TREE, "forward spine01 node00012 none; forward leaf01 spine02 none", "");
}

static void test_uneven_load(void)
{
	g_autoptr(GString) changes = g_string_new(NULL);

	for (unsigned host = 8; host < 16; host++)
		g_string_append_printf(changes, "forward leaf00 node%05u 6;", host);
	assert_findings(SMALL_TREE, changes->str,
			"uneven-load: leaf00 port 6, cabled to spine01 port 1: carries 13 destinations; "
			"the 3 other uplinks carry 5\n");
	assert_findings(SMALL_TREE, "forward leaf00 node00008 6; forward leaf00 node00012 6", "");
}

static void test_credit_loop(void)
{
	assert_findings(
		"ring:5", "routing minhop",
		"credit-loop: switch00 port 2: 5 links can deadlock on VL 0, as each waits for the next one's credits: "
		"switch00 port 2 -> switch01 port 2 -> switch02 port 2 -> switch03 port 2 -> switch04 port 2 -> switch00\n"
		"credit-loop: switch00 port 3: 5 links can deadlock on VL 0, as each waits for the next one's credits: "
		"switch00 port 3 -> switch04 port 3 -> switch03 port 3 -> switch02 port 3 -> switch01 port 3 -> switch00\n");
	assert_findings("ring:5", "routing minhop; path-sl node00000 1", "");
	assert_findings("ring:5", NULL, "");
	assert_findings("ring:3", "routing minhop", "");
}

static Fabric *with_one_lane(const Fabric *fabric)
{
	Builder *builder = netdisc_builder_new(fabric);
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			struct netdisc_port *port = netdisc_node_edit_port(
				netdisc_builder_edit_node(builder, netdisc_node_get_guid(node)), number);
			struct madfsm_port_info info = *netdisc_port_get_info(port);

			madfsm_port_info_set_operational_vls(&info, MADFSM_VLS_VL0);
			netdisc_port_set_info(port, &info, NULL);
		}
	return netdisc_builder_finish(builder);
}

static void test_cycle_without_levels(void)
{
	g_autoptr(Fixture) fixture = fixture_new("ring:5", "routing minhop");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL), narrow = with_one_lane(fabric);
	g_autoptr(Tables) tables = read_tables(fixture, fabric);
	g_autoptr(Routing) open = NULL, certain = NULL;

	g_assert_cmpint(netdisc_routing_new(fabric, tables, NULL, &open), ==, 0);
	g_assert_cmpuint(netdisc_routing_get_summary(open)->unchecked_cycles, ==, 2);
	g_assert_cmpuint(netdisc_routing_get_summary(open)->credit_loops, ==, 0);

	g_autofree char *findings = describe_findings(fabric, open);
	assert_contains(
		findings,
		"unchecked: switch00 port 2: the cycle switch00 port 2 -> switch01 port 2 -> switch02 port 2 -> switch03 port 2 "
		"-> switch04 port 2 -> switch00 is a credit loop unless virtual lanes break it");

	g_assert_cmpint(netdisc_routing_new(narrow, tables, NULL, &certain), ==, 0);
	g_assert_cmpuint(netdisc_routing_get_summary(certain)->credit_loops, ==, 2);
}

static uint64_t count_pairs(const char *source, const char *changes, unsigned flags)
{
	g_autoptr(Fixture) fixture = fixture_new(source, changes);
	g_autoptr(Fabric) fabric = netdisc_sim_dup_fabric(fixture->sim);
	g_autoptr(Routing) routing = NULL;

	g_assert_cmpint(
		netdisc_routing_new(fabric, NULL, &(struct netdisc_routing_options){ flags }, &routing), ==,
		0);
	return netdisc_routing_get_summary(routing)->pairs;
}

static void test_who_counts(void)
{
	static const char aggregation[] = "describe node00003 \"Mellanox Technologies Aggregation Node\"";

	g_assert_cmpuint(count_pairs(SMALL_TREE, NULL, 0), ==, 992);
	g_assert_cmpuint(count_pairs(SMALL_TREE, "lid node00003 0", 0), ==, 930);
	g_assert_cmpuint(count_pairs(SMALL_TREE, "state node00003 init", 0), ==, 930);
	g_assert_cmpuint(count_pairs(SMALL_TREE, aggregation, 0), ==, 930);
	g_assert_cmpuint(count_pairs(SMALL_TREE, aggregation, NETDISC_ROUTING_ALL_LIDS), ==, 1892);

	/* Two subnets of 28 and of 4 adapters, and then two adapters with one cable. */
	g_assert_cmpuint(count_pairs(SMALL_TREE,
				     "unplug leaf03:5; unplug leaf03:6; unplug leaf03:7; unplug leaf03:8", 0),
			 ==, 756 + 12);
	g_assert_cmpuint(
		count_pairs("chain:1", "unplug node00000; unplug node00001; plug node00000 node00001", 0), ==,
		2);
}

static void test_unknown_is_no_fault(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL_TREE, NULL);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);

	fixture_apply(fixture, "mute spine02");

	g_autoptr(Routing) routing = query_routing(fixture, fabric, NULL);
	g_autofree char *findings = describe_findings(fabric, routing);
	g_assert_cmpstr(
		findings, ==,
		"unchecked: 224 paths that meet an unknown entry in the forwarding table of spine02\n");
	assert_findings(SMALL_TREE, "stale leaf01; dead spine03; forward leaf01 node00000 8",
			"unchecked: 32 paths that meet a port whose far end is not known, at leaf01\n");
}

/* No data crosses a link that is not active, whatever is at its far end. */
static void test_inactive_link_to_silent_switch(void)
{
	assert_findings(
		"fattree:4:2", "state leaf01:4 init; dead spine01; forward leaf01 node00000 4",
		"no-route: leaf01 port 4: drops the packets for node00000 mlx5_0 (LID 1): the table gives port 4, "
		"whose link is not active; this breaks 2 paths, such as from node00002 mlx5_0\n");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/findings/healthy", test_healthy);
	g_test_add_func("/findings/dropped", test_dropped);
	g_test_add_func("/findings/grouped-by-switch", test_grouped_by_switch);
	g_test_add_func("/findings/loop-blames-the-wrong-entry", test_loop_blames_the_wrong_entry);
	g_test_add_func("/findings/loopback-plug", test_loopback_plug);
	g_test_add_func("/findings/unused-entries-do-not-count", test_unused_entries_do_not_count);
	g_test_add_func("/findings/uneven-load", test_uneven_load);
	g_test_add_func("/findings/credit-loop", test_credit_loop);
	g_test_add_func("/findings/cycle-without-levels", test_cycle_without_levels);
	g_test_add_func("/findings/who-counts", test_who_counts);
	g_test_add_func("/findings/unknown-is-no-fault", test_unknown_is_no_fault);
	g_test_add_func("/findings/inactive-link-to-silent-switch", test_inactive_link_to_silent_switch);
	return g_test_run();
}
