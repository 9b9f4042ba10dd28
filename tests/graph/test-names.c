/* SPDX-License-Identifier: BSD-2-Clause */
/* Short names, panel labels, the hosts of a fabric and host lists. */
#include "../../libnetdisc/graph/naming.h"
#include "../support/fixture.h"

#include <netdisc/host.h>
#include <netdisc/names.h>

struct node {
	unsigned n_ports; /* an adapter has 1 */
	const char *description;
};

/* The nodes have the GUIDs 1, 2 and so on, and no links. */
static Fabric *make_fabric(const struct node *nodes, size_t n_nodes)
{
	Builder *builder = netdisc_builder_new(NULL);

	for (size_t i = 0; i < n_nodes; i++) {
		const enum netdisc_node_type type =
			nodes[i].n_ports > 1 ? NETDISC_NODE_SWITCH : NETDISC_NODE_CA;
		struct netdisc_node *node = NULL;

		g_assert_cmpint(netdisc_builder_add_node(builder, i + 1, type, nodes[i].n_ports, &node), ==,
				0);
		netdisc_node_set_description(node, nodes[i].description, strlen(nodes[i].description));
	}
	return netdisc_builder_finish(builder);
}

#define FABRIC(...)                                                                                          \
	make_fabric((struct node[]){ __VA_ARGS__ }, G_N_ELEMENTS(((struct node[]){ __VA_ARGS__ })))

static const struct netdisc_port *port_of(const Fabric *fabric, uint64_t guid, unsigned number)
{
	return netdisc_node_get_port(netdisc_fabric_find_node(fabric, guid), number);
}

static void assert_place(const Fabric *fabric, uint64_t guid, unsigned number, const char *expected)
{
	g_autofree char *words = netdisc_port_describe(port_of(fabric, guid, number));

	g_assert_cmpstr(words, ==, expected);
}

static void test_places(void)
{
	g_autoptr(Fabric) fabric =
		FABRIC({ 65, "MF0;leaf07:MQM9700/U1" }, { 41, "MF0;core1:MCS8500/L16/U2" }, { 41, "Quantum" },
		       { 41, "Quantum" }, { 36, "MF0;twin:SX6036/U1" }, { 36, "MF0;twin:MSB7700/U1" },
		       { 1, "gpu041 mlx5_2 " }, { 1, "" }, { 145, "MF0;x1:Q3400_RA/U1" });

	assert_place(fabric, 1, 19, "leaf07 port 19 (panel 1/10/1)");
	assert_place(fabric, 1, 65, "leaf07 port 65");
	assert_place(fabric, 1, 0, "leaf07");
	assert_place(fabric, 2, 20, "core1/L16/U2 port 20");
	assert_place(fabric, 4, 6, "Quantum (0x0000000000000004) port 6");
	assert_place(fabric, 5, 6, "twin (0x0000000000000005) port 6");
	assert_place(fabric, 7, 1, "gpu041 mlx5_2 port 1");
	assert_place(fabric, 8, 1, "0x0000000000000008 port 1");
	assert_place(fabric, 9, 3, "x1/U1 port 3");
	g_assert_cmpstr(netdisc_node_get_name(node_named(fabric, "core1/L16/U2")), ==,
			"MF0;core1:MCS8500/L16/U2");
}

static void test_own_names(void)
{
	static const struct {
		struct node node;
		bool is_own;
	} cases[] = {
		{ { 41, "MF0;leaf07:MQM8700/U1" }, true },
		{ { 41, "rack 7 top" }, true },
		{ { 1, "gpu041 mlx5_0" }, true },
		{ { 41, "MF0;localhost:MQM8700/U1" }, false },
		{ { 41, "Quantum Mellanox Technologies" }, false },
		{ { 41, "" }, false },
		{ { 1, "MT4123 ConnectX6   Mellanox Technologies" }, false },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(Fabric) fabric = make_fabric(&cases[i].node, 1);

		g_assert_cmpint(node_has_own_name(netdisc_fabric_get_node(fabric, 0)), ==, cases[i].is_own);
	}
}

static void test_labels_are_read_back(void)
{
	static const struct {
		struct node node;
		unsigned n_labels;
		const char *seventh;
	} models[] = {
		{ { 41, "MF0;a:MQM8700/U1" }, 0, NULL },     { { 81, "MF0;a:MQM8700/U1" }, 80, "4/1" },
		{ { 65, "MF0;a:MQM9700/U1" }, 64, "1/4/1" }, { { 129, "MF0;a:MQM9700/U1" }, 128, "1/2/2/1" },
		{ { 81, "MF0;a:MCS8500/L01/U1" }, 0, NULL }, { { 65, "Acme" }, 0, NULL },
		{ { 149, "MF0;a:Q3400_RA/U1" }, 0, NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
		g_autoptr(Fabric) fabric = make_fabric(&models[i].node, 1);
		char label[NETDISC_LABEL_TEXT_SIZE];
		unsigned n_labels = 0;

		g_assert_cmpstr(netdisc_port_format_label(port_of(fabric, 1, 7), label), ==,
				models[i].seventh);
		for (unsigned number = 0; number <= models[i].node.n_ports; number++) {
			const struct netdisc_port *port = port_of(fabric, 1, number);

			if (!netdisc_port_format_label(port, label))
				continue;
			n_labels++;
			g_assert_true(netdisc_node_find_label(netdisc_port_get_node(port), label) == port);
		}
		g_assert_cmpuint(n_labels, ==, models[i].n_labels);
	}
}

static void test_labels_as_plans_spell_them(void)
{
	g_autoptr(Fabric) fabric = FABRIC({ 65, "MF0;ndr:MQM9700/U1" }, { 41, "MF0;hdr:MQM8700/U1" },
					  { 81, "MF0;split:MQM8700/U1" }, { 41, "MF0;core:MCS8500/L01/U1" },
					  { 41, "MF0;core:MCS8500/L16/U2" }, { 65, "Acme" },
					  { 149, "MF0;xdr:Q3400_RA/U1" }, { 149, "MF0;xdr:Q3400_RA/U2" });
	static const struct {
		uint64_t guid;
		const char *label;
		uint64_t found_guid; /* 0 if there is no such port */
		unsigned found_port;
	} cases[] = {
		{ 1, "19", 1, 19 },
		{ 1, " PORT 19 ", 1, 19 },
		{ 1, "p19", 1, 19 },
		{ 1, "1/10/1", 1, 19 },
		{ 1, "10/2", 1, 20 },
		{ 1, "sw10p2", 1, 20 },
		{ 1, "1/2", 1, 2 },
		{ 1, "1/33/1" },
		{ 1, "1/10/3" },
		{ 1, "66" },
		{ 1, "0" },
		{ 1, "" },
		{ 1, "99999999999999999999999" },
		{ 1, "1/1/1/1/1" },
		{ 2, "1/19", 2, 19 },
		{ 2, "IB1/19", 2, 19 },
		{ 2, "1/19/2" },
		{ 3, "3/2", 3, 6 },
		{ 3, "1/3/2", 3, 6 },
		{ 3, "1/3", 3, 5 },
		{ 4, "Blade 16_Port 2/20", 5, 20 },
		{ 4, "L16/U2/P20", 5, 20 },
		{ 4, "Blade 15_Port 2/20" },
		{ 4, "1/3" },
		{ 6, "1/10/1" },
		{ 7, "sw10p1", 7, 19 },
		{ 7, "sw72p2", 7, 144 },
		{ 7, "sw73p1" },
		{ 7, "sw10p1s2" },
		{ 7, "P144", 7, 144 },
		{ 7, "U2/P19", 8, 19 },
		{ 7, "U3/P19" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct netdisc_port *found = netdisc_node_find_label(
			netdisc_fabric_find_node(fabric, cases[i].guid), cases[i].label);

		if (found !=
		    (cases[i].found_guid ? port_of(fabric, cases[i].found_guid, cases[i].found_port) : NULL))
			g_error("node %" G_GUINT64_FORMAT ": '%s' is misread", cases[i].guid, cases[i].label);
	}
}

static void test_hosts(void)
{
	g_autoptr(Fabric) fabric = FABRIC(
		{ 1, "n10 mlx5_10" }, { 1, "n2 HCA-1" }, { 1, "n10 mlx5_2" }, { 1, "localhost mlx5_0" },
		{ 1, "Mellanox Technologies Aggregation Node" }, { 41, "MF0;n3:MQM8700/U1" });
	const struct netdisc_host *host = netdisc_fabric_find_host(fabric, "n10");

	g_assert_cmpuint(netdisc_fabric_count_hosts(fabric), ==, 2);
	g_assert_cmpstr(netdisc_host_get_name(netdisc_fabric_get_host(fabric, 0)), ==, "n2");
	g_assert_true(netdisc_fabric_get_host(fabric, 1) == host);
	g_assert_null(netdisc_fabric_get_host(fabric, 2));
	g_assert_cmpuint(netdisc_host_get_index(host), ==, 1);
	g_assert_cmpuint(netdisc_host_count_adapters(host), ==, 2);
	g_assert_cmpstr(netdisc_node_get_name(netdisc_host_get_adapter(host, 0)), ==, "n10 mlx5_2");
	g_assert_true(netdisc_node_get_host(netdisc_host_get_adapter(host, 1)) == host);
	g_assert_null(netdisc_host_get_adapter(host, 2));
	for (uint64_t guid = 4; guid <= 6; guid++)
		g_assert_null(netdisc_node_get_host(netdisc_fabric_find_node(fabric, guid)));
}

static void test_host_lists(void)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "n1 n1", "n1" },
		{ "gpu004 login1 gpu002 gpu009 gpu003", "gpu[002-004,009],login1" },
		{ "n9 n10 n11", "n[9-11]" },
		{ "n09 n10 n9", "n[9,09-10]" },
		{ "n9 n010", "n[9,010]" },
		{ "n n1 n2", "n,n[1-2]" },
		{ "a1-ib a2-ib r1n1 r1n2 r2n1", "a1-ib,a2-ib,r1n[1-2],r2n1" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(GStrv) names = g_strsplit(cases[i][0], " ", 0);
		g_autofree char *list = host_list_fold((const char *const *)names, g_strv_length(names));

		g_assert_cmpstr(list, ==, cases[i][1]);
	}
}

static void test_pairing_refuses_bad_lists(void)
{
	g_autoptr(Fabric) fabric = FABRIC({ 1, "a mlx5_0" }), other = FABRIC({ 1, "b mlx5_0" });
	const struct netdisc_port *own = port_of(fabric, 1, 1), *foreign = port_of(other, 1, 1);
	struct netdisc_port_pair *pairs = NULL;

	g_assert_cmpint(netdisc_fabric_pair_ports(fabric, &own, 1, &foreign, 1, &pairs), ==, -EINVAL);
	g_assert_cmpint(netdisc_fabric_pair_ports(fabric, &own, 1, NULL, 0, &pairs), ==, -EINVAL);
	g_assert_null(pairs);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/names/places", test_places);
	g_test_add_func("/names/own-names", test_own_names);
	g_test_add_func("/names/labels-are-read-back", test_labels_are_read_back);
	g_test_add_func("/names/labels-as-plans-spell-them", test_labels_as_plans_spell_them);
	g_test_add_func("/names/hosts", test_hosts);
	g_test_add_func("/names/host-lists", test_host_lists);
	g_test_add_func("/names/pairing-refuses-bad-lists", test_pairing_refuses_bad_lists);
	return g_test_run();
}
