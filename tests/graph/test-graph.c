/* SPDX-License-Identifier: BSD-2-Clause */
/* The builder, lookups, breadth-first search, and the decoding of PortInfo. */
#include "../support/common.h"

#include <netdisc/bfs.h>
#include <netdisc/builder.h>
#include <netdisc/sim.h>

#include <errno.h>
#include <glib.h>

static struct netdisc_node *add(Builder *builder, uint64_t guid, enum netdisc_node_type type,
				const char *description)
{
	struct netdisc_node *node;

	g_assert_cmpint(netdisc_builder_add_node(builder, guid, type, 4, &node), ==, 0);
	if (description)
		netdisc_node_set_description(node, description, strlen(description));
	return node;
}

static void cable(struct netdisc_node *a, unsigned a_port, struct netdisc_node *b, unsigned b_port)
{
	g_assert_cmpint(
		netdisc_port_connect(netdisc_node_edit_port(a, a_port), netdisc_node_edit_port(b, b_port)),
		==, 0);
}

static void test_builder_refusals(void)
{
	const struct netdisc_problem dirty = { NETDISC_PROBLEM_UNSTABLE, .reserved[1] = 1 };
	g_autoptr(Builder) builder = netdisc_builder_new(NULL);
	struct netdisc_node *a = add(builder, 1, NETDISC_NODE_SWITCH, NULL),
			    *b = add(builder, 2, NETDISC_NODE_CA, NULL), *none;
	struct netdisc_port *port = netdisc_node_edit_port(a, 1);

	g_assert_cmpint(netdisc_builder_add_node(builder, 1, NETDISC_NODE_CA, 1, &none), ==, -EEXIST);
	g_assert_cmpint(netdisc_builder_add_node(builder, 3, 0, 1, &none), ==, -EINVAL);
	g_assert_cmpint(netdisc_builder_add_node(builder, 3, NETDISC_NODE_CA, 256, &none), ==, -EINVAL);
	g_assert_cmpint(netdisc_builder_add_problem(builder, &(struct netdisc_problem){ 0 }), ==, -EINVAL);
	g_assert_cmpint(netdisc_builder_add_problem(builder, &dirty), ==, -EINVAL);
	g_assert_null(netdisc_node_edit_port(b, 0));
	g_assert_null(netdisc_node_edit_port(a, 5));
	g_assert_cmpint(netdisc_port_connect(port, port), ==, -EINVAL);
	g_assert_cmpint(netdisc_port_connect(port, netdisc_node_edit_port(a, 0)), ==, -EINVAL);
	cable(a, 1, b, 1);
	g_assert_cmpint(netdisc_port_connect(port, netdisc_node_edit_port(b, 2)), ==, -EBUSY);
}

static void test_copy_is_apart(void)
{
	Builder *builder = netdisc_builder_new(NULL);

	cable(add(builder, 2, NETDISC_NODE_SWITCH, NULL), 3, add(builder, 1, NETDISC_NODE_CA, NULL), 1);

	g_autoptr(Fabric) first = netdisc_builder_finish(builder);
	builder = netdisc_builder_new(first);
	netdisc_port_set_down(netdisc_node_edit_port(netdisc_builder_edit_node(builder, 2), 3));

	g_autoptr(Fabric) second = netdisc_builder_finish(builder);
	g_assert_cmpuint(netdisc_fabric_count_links(first), ==, 1);
	g_assert_cmpuint(netdisc_fabric_count_links(second), ==, 0);
	g_assert_cmpint(netdisc_port_get_link(netdisc_node_get_port(netdisc_fabric_get_node(second, 1), 3)),
			==, NETDISC_LINK_DOWN);
	g_assert_cmpint(netdisc_port_get_link(netdisc_node_get_port(netdisc_fabric_get_node(second, 0), 1)),
			==, NETDISC_LINK_UNKNOWN);
}

static char *guids_named(const Fabric *fabric, const char *name)
{
	GString *guids = g_string_new("");

	for (const struct netdisc_node *node = NULL; (node = netdisc_fabric_find_name(fabric, name, node));)
		g_string_append_printf(guids, "%u", (unsigned)netdisc_node_get_guid(node));
	return g_string_free(guids, FALSE);
}

static void test_names(void)
{
	static const char *const cases[][2] = {
		{ "gpu04", "" },
		{ "gpu041", "12" },
		{ "gpu041 mlx5_2", "2" },
		{ "leaf07", "3" },
		{ "rack3", "4" },
		{ "trailing", "5" },
		{ "trailing ", "5" },
		{ "mlx5_2", "" },
		{ "", "" },
		{ "Factory Default", "4" },
		{ "0x0000000000000006", "6" },
	};
	Builder *builder = netdisc_builder_new(NULL);

	add(builder, 2, NETDISC_NODE_CA, "gpu041 mlx5_2");
	add(builder, 1, NETDISC_NODE_CA, "gpu041 mlx5_0");
	add(builder, 3, NETDISC_NODE_SWITCH, "MF0;leaf07:MQM8700/U1");
	netdisc_node_set_name(add(builder, 4, NETDISC_NODE_SWITCH, "Factory Default"), "rack3");
	add(builder, 5, NETDISC_NODE_CA, "trailing ");
	add(builder, 6, NETDISC_NODE_CA, NULL);

	g_autoptr(Fabric) fabric = netdisc_builder_finish(builder);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *found = guids_named(fabric, cases[i][0]);

		g_assert_cmpstr(found, ==, cases[i][1]);
	}
}

static void test_addresses(void)
{
	Builder *builder = netdisc_builder_new(NULL);
	struct netdisc_port *host = netdisc_node_edit_port(add(builder, 1, NETDISC_NODE_CA, NULL), 2);
	struct netdisc_port *outer = netdisc_node_edit_port(add(builder, 2, NETDISC_NODE_SWITCH, NULL), 3);

	netdisc_port_set_lid(host, 126);
	netdisc_port_set_lmc(host, 2);
	netdisc_port_set_lid(outer, 7);
	netdisc_port_set_guid(outer, 0xabc);

	g_autoptr(Fabric) fabric = netdisc_builder_finish(builder);
	for (unsigned lid = 120; lid < 135; lid++)
		g_assert_true(netdisc_fabric_find_lid(fabric, (uint16_t)lid, NULL) ==
			      (lid >= 126 && lid < 130 ? host : NULL));
	g_assert_null(netdisc_fabric_find_lid(fabric, 0, NULL));
	g_assert_cmpuint(netdisc_port_get_number(netdisc_fabric_find_lid(fabric, 7, NULL)), ==, 0);
	g_assert_true(netdisc_fabric_find_port(fabric, 0xabc, NULL) ==
		      netdisc_fabric_find_lid(fabric, 7, NULL));
	g_assert_null(netdisc_fabric_find_node(fabric, 0xabc));
}

static void test_bfs_keeps_to_switches(void)
{
	Builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *start = add(builder, 1, NETDISC_NODE_CA, NULL),
			    *dual = add(builder, 2, NETDISC_NODE_CA, NULL);
	struct netdisc_node *near = add(builder, 3, NETDISC_NODE_SWITCH, NULL),
			    *far = add(builder, 4, NETDISC_NODE_SWITCH, NULL);
	char text[MADFSM_ROUTE_TEXT_SIZE];
	struct madfsm_route route;
	struct netdisc_bfs *bfs;

	cable(start, 2, near, 1);
	cable(near, 4, dual, 1);
	cable(near, 3, dual, 2);
	cable(dual, 3, far, 1);

	g_autoptr(Fabric) fabric = netdisc_builder_finish(builder);
	g_assert_cmpint(netdisc_bfs_new(fabric, start, 5, &bfs), ==, -EINVAL);
	g_assert_cmpint(netdisc_bfs_new(fabric, start, 2, &bfs), ==, 0);
	g_assert_cmpuint(netdisc_bfs_count_nodes(bfs), ==, 3);
	g_assert_cmpint(netdisc_bfs_get_hops(bfs, far), ==, -EHOSTUNREACH);
	g_assert_cmpint(netdisc_bfs_get_route(bfs, dual, &route), ==, 0);
	g_assert_cmpstr(madfsm_route_format(&route, text), ==, "0,2,3");
	netdisc_bfs_free(bfs);
}

static void test_bfs_routes_lead_there(void)
{
	g_autoptr(Fabric) fabric = NULL;
	struct netdisc_bfs *bfs;
	struct madfsm_route route = { 0 };

	g_assert_cmpint(netdisc_sim_load("chain:70", &fabric, NULL), ==, 0);
	g_assert_cmpint(netdisc_bfs_new(fabric, netdisc_fabric_follow_route(fabric, &route), 0, &bfs), ==, 0);
	for (int hops = 0; hops <= 71; hops++) {
		const struct netdisc_node *node = netdisc_bfs_get_node(bfs, hops);

		g_assert_cmpint(netdisc_bfs_get_hops(bfs, node), ==, hops);
		g_assert_cmpint(netdisc_bfs_get_route(bfs, node, &route), ==,
				hops > MADFSM_MAX_HOPS ? -E2BIG : 0);
		g_assert_true(hops > MADFSM_MAX_HOPS || netdisc_fabric_follow_route(fabric, &route) == node);
	}
	netdisc_bfs_free(bfs);
}

/* The codes are the specification's numbers, so as not to depend on the constants under test. */
static void test_speed_codes(void)
{
	static const struct {
		uint32_t capabilities;
		uint16_t capabilities2;
		uint8_t legacy, ext, ext2;
		int speed;
	} cases[] = {
		{ 0, 0, 1, 0, 0, NETDISC_SPEED_SDR },          { 0, 0, 2, 0, 0, NETDISC_SPEED_DDR },
		{ 0, 0, 4, 4, 1, NETDISC_SPEED_QDR },          { 0x4000, 0, 4, 1, 0, NETDISC_SPEED_FDR },
		{ 0x4000, 0, 4, 2, 0, NETDISC_SPEED_EDR },     { 0x4000, 0, 1, 4, 0, NETDISC_SPEED_HDR },
		{ 0x4000, 0x800, 1, 8, 1, NETDISC_SPEED_NDR }, { 0xc000, 0x800, 1, 8, 1, NETDISC_SPEED_XDR },
		{ 0xc000, 0x800, 1, 8, 2, -ENODATA },          { 0, 0, 8, 0, 0, -ENODATA },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Builder) builder = netdisc_builder_new(NULL);
		struct netdisc_node *node = add(builder, 1, NETDISC_NODE_SWITCH, NULL);
		struct netdisc_port *port = netdisc_node_edit_port(node, 1);
		struct madfsm_port_info base = { 0 }, info = { 0 };

		madfsm_port_info_set_capability_mask(&base, cases[i].capabilities);
		madfsm_port_info_set_capability_mask2(&base, cases[i].capabilities2);
		madfsm_port_info_set_port_state(&info, MADFSM_PORT_STATE_ACTIVE);
		madfsm_port_info_set_link_width_active(&info, 16);
		madfsm_port_info_set_link_speed_active(&info, cases[i].legacy);
		madfsm_port_info_set_link_speed_ext_active(&info, cases[i].ext);
		madfsm_port_info_set_link_speed_ext2_active(&info, cases[i].ext2);

		netdisc_port_set_info(port, &info, NULL);
		g_assert_cmpint(netdisc_port_get_speed(port), ==, cases[i].ext ? -ENODATA : cases[i].speed);
		netdisc_port_set_info(netdisc_node_edit_port(node, 0), &base, NULL);
		netdisc_port_set_info(port, &info, NULL);
		g_assert_cmpint(netdisc_port_get_speed(port), ==, cases[i].speed);
		g_assert_cmpint(netdisc_port_get_width(port), ==, 2);
	}
}

static void test_route_text(void)
{
	static const char *const bad[] = { "", "1", "0,", "0,,1", "0,256", "0,-1", "0,1 ", "00" };
	g_autoptr(GString) longest = g_string_new("0");
	char text[MADFSM_ROUTE_TEXT_SIZE];
	struct madfsm_route route;

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_cmpint(madfsm_route_parse(bad[i], &route), ==, -EINVAL);
	for (int i = 0; i < MADFSM_MAX_HOPS; i++)
		g_string_append(longest, ",255");
	g_assert_cmpint(madfsm_route_parse(longest->str, &route), ==, 0);
	g_assert_cmpstr(madfsm_route_format(&route, text), ==, longest->str);
	g_assert_cmpint(madfsm_route_parse(g_string_append(longest, ",1")->str, &route), ==, -E2BIG);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/builder/refuses-what-cannot-be", test_builder_refusals);
	g_test_add_func("/builder/copy-is-apart", test_copy_is_apart);
	g_test_add_func("/lookup/names", test_names);
	g_test_add_func("/lookup/addresses", test_addresses);
	g_test_add_func("/bfs/keeps-to-switches", test_bfs_keeps_to_switches);
	g_test_add_func("/bfs/routes-lead-there", test_bfs_routes_lead_there);
	g_test_add_func("/port/speed-codes", test_speed_codes);
	g_test_add_func("/route/text", test_route_text);
	return g_test_run();
}
