/* SPDX-License-Identifier: BSD-2-Clause */
/* Which descriptions name a host. */
#include "../support/fixture.h"

#include <netdisc/host.h>

static const struct {
	enum netdisc_node_type type;
	const char *description, *host;
} nodes[] = {
	{ NETDISC_NODE_CA, "gpu041 mlx5_2", "gpu041" },
	{ NETDISC_NODE_CA, "gpu041 mlx5_2 ", "gpu041" },
	{ NETDISC_NODE_CA, "gpu041.example.org ibp11s0f0", "gpu041.example.org" },
	{ NETDISC_NODE_CA, "DGX-07 HCA-10", "DGX-07" },
	{ NETDISC_NODE_CA, "cell01 C 10.0.0.3 HCA-1", "cell01" },
	{ NETDISC_NODE_CA, "elm left", "elm" },
	{ NETDISC_NODE_CA, "storage", "storage" },
	{ NETDISC_NODE_CA, "localhost2 mlx5_0", "localhost2" },
	{ NETDISC_NODE_CA, "localhost mlx5_0", NULL },
	{ NETDISC_NODE_CA, "localhost.localdomain HCA-1", NULL },
	{ NETDISC_NODE_CA, "(none) HCA-1", NULL },
	{ NETDISC_NODE_CA, " HCA-1", NULL },
	{ NETDISC_NODE_CA, " mlx5_0", NULL },
	{ NETDISC_NODE_CA, "HCA-1", NULL },
	{ NETDISC_NODE_CA, "MT4123 ConnectX6   Mellanox Technologies", NULL },
	{ NETDISC_NODE_CA, "QLogic Infiniband HCA", NULL },
	{ NETDISC_NODE_CA, "Voltaire HCA400", NULL },
	{ NETDISC_NODE_CA, "Mellanox Technologies Aggregation Node", NULL },
	{ NETDISC_NODE_CA, "leaf07 Aggregation Node mlx5_0", NULL },
	{ NETDISC_NODE_CA, "\033[2J mlx5_0", NULL },
	{ NETDISC_NODE_CA, " ", NULL },
	{ NETDISC_NODE_CA, "", NULL },
	{ NETDISC_NODE_SWITCH, "MF0;leaf07:MQM8700/U1", "leaf07" },
	{ NETDISC_NODE_SWITCH, "MF0;core-A:MCS8500/L03/U1", "core-A" },
	{ NETDISC_NODE_SWITCH, "MF0;localhost:MQM8700/U1", NULL },
	{ NETDISC_NODE_SWITCH, "MF0;a b:MQM8700/U1", NULL },
	{ NETDISC_NODE_SWITCH, "MF0;:MQM8700/U1", NULL },
	{ NETDISC_NODE_SWITCH, "Quantum Mellanox Technologies", NULL },
	{ NETDISC_NODE_SWITCH, "leaf07", NULL },
};

static Fabric *make_fabric(enum netdisc_node_type type, const char *description)
{
	Builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *node = NULL;

	g_assert_cmpint(netdisc_builder_add_node(builder, 1, type, 1, &node), ==, 0);
	netdisc_node_set_description(node, description, strlen(description));
	netdisc_node_set_name(node, "mapped mlx5_0");
	return netdisc_builder_finish(builder);
}

static void test_host_names(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(nodes); i++) {
		g_autoptr(Fabric) fabric = make_fabric(nodes[i].type, nodes[i].description);
		const struct netdisc_node *node = netdisc_fabric_get_node(fabric, 0);
		g_autofree char *host = netdisc_node_dup_host_name(node);

		g_assert_cmpstr(host, ==, nodes[i].host);
		g_assert_true(!host || netdisc_fabric_find_name(fabric, host, NULL) == node);
	}
}

static void test_any_first_word_finds_a_node(void)
{
	g_autoptr(Fabric) fabric = make_fabric(NETDISC_NODE_CA, "localhost mlx5_0");

	g_assert_nonnull(netdisc_fabric_find_name(fabric, "localhost", NULL));
	g_assert_nonnull(netdisc_fabric_find_name(fabric, "mapped", NULL));
	g_assert_null(netdisc_fabric_find_name(fabric, "mlx5_0", NULL));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/hosts/names", test_host_names);
	g_test_add_func("/hosts/any-first-word-finds-a-node", test_any_first_word_finds_a_node);
	return g_test_run();
}
