/* SPDX-License-Identifier: BSD-2-Clause */
/* Random fabrics, small enough that two of them collide in every way. */
#include "support.h"

#include <signal.h>
#include <unistd.h>

enum { POOL = 12 };

static unsigned pick(GRand *rand, unsigned count)
{
	return (unsigned)g_rand_int_range(rand, 0, (int)count);
}

static struct netdisc_port *pick_port(GRand *rand, struct netdisc_builder *builder)
{
	struct netdisc_node *node = netdisc_builder_edit_node(builder, pick(rand, POOL));

	return node ? netdisc_node_edit_port(node, pick(rand, netdisc_node_count_ports(node) + 1)) : NULL;
}

/* A GUID mostly keeps its type and port count. */
static void add_node(GRand *rand, struct netdisc_builder *builder, uint64_t guid)
{
	const bool is_switch = (guid % 2 == 1) != (pick(rand, 30) == 0);
	const unsigned n_ports = (is_switch ? 4 : 2) - (pick(rand, 30) == 0);
	struct netdisc_node *node;

	if (netdisc_builder_add_node(builder, guid, is_switch ? NETDISC_NODE_SWITCH : NETDISC_NODE_CA,
				     n_ports, &node) == 0)
		for (unsigned number = 1; number <= n_ports; number++)
			if (pick(rand, 4))
				netdisc_port_set_down(netdisc_node_edit_port(node, number));
}

static void edit_node(GRand *rand, struct netdisc_node *node)
{
	struct madfsm_switch_info switch_info = { 0 };
	struct madfsm_node_info info = { 0 };

	madfsm_node_info_set_device_id(&info, (uint16_t)pick(rand, 2));
	madfsm_node_info_set_revision(&info, pick(rand, 2));
	madfsm_switch_info_set_linear_fdb_top(&switch_info, (uint16_t)pick(rand, 2));
	switch (pick(rand, 5)) {
	case 0:
		netdisc_node_set_info(node, &info);
		break;
	case 1:
		if (netdisc_node_get_type(node) == NETDISC_NODE_SWITCH)
			netdisc_node_set_switch_info(node, &switch_info);
		break;
	case 2:
		if (!netdisc_node_get_info(node))
			netdisc_node_set_device_id(node, (uint16_t)pick(rand, 2));
		break;
	default:
		netdisc_node_set_description(node, &"a\"\n\xff"[pick(rand, 5)], 4);
	}
}

static void set_port_info(GRand *rand, struct netdisc_port *port)
{
	const bool down = netdisc_port_get_link(port) == NETDISC_LINK_DOWN;
	struct madfsm_mlnx_ext_port_info mlnx_info = { 0 };
	struct madfsm_port_info info = { 0 };

	madfsm_port_info_set_port_state(&info, (uint8_t)(down ? MADFSM_PORT_STATE_DOWN : 2 + pick(rand, 3)));
	madfsm_port_info_set_lid(&info, (uint16_t)pick(rand, 3));
	madfsm_port_info_set_link_width_active(&info, (uint8_t)pick(rand, 3));
	madfsm_port_info_set_link_speed_active(&info, (uint8_t)(4 * pick(rand, 2) ?: pick(rand, 4)));
	madfsm_port_info_set_p_key_violations(&info, (uint16_t)pick(rand, 2));
	madfsm_mlnx_ext_port_info_set_link_speed_active(&mlnx_info, (uint8_t)pick(rand, 2));
	netdisc_port_set_info(port, &info, pick(rand, 3) ? NULL : &mlnx_info);
}

static void edit_port(GRand *rand, struct netdisc_port *port)
{
	switch (pick(rand, 8)) {
	case 0:
		netdisc_port_set_down(port);
		break;
	case 1:
		netdisc_port_set_unknown(port);
		break;
	case 2:
		netdisc_port_set_guid(port, pick(rand, 3));
		break;
	case 3:
		netdisc_port_set_lid(port, (uint16_t)pick(rand, 3));
		break;
	case 4:
		if (netdisc_port_get_peer(port)) {
			netdisc_port_set_width(port, 1 + pick(rand, 2));
			netdisc_port_set_speed(port, 1 + pick(rand, 4));
		}
		break;
	default:
		set_port_info(rand, port);
	}
}

static void plug(struct netdisc_port *a, struct netdisc_port *b)
{
	if (!a || !b || a == b || !netdisc_port_get_number(a) || !netdisc_port_get_number(b))
		return;
	netdisc_port_set_unknown(a);
	netdisc_port_set_unknown(b);
	netdisc_port_set_state(a, 0);
	netdisc_port_set_state(b, 0);
	g_assert_cmpint(netdisc_port_connect(a, b), ==, 0);
}

static void edit(GRand *rand, struct netdisc_builder *builder, unsigned count)
{
	while (count--) {
		struct netdisc_port *port = pick_port(rand, builder);
		struct netdisc_node *node = netdisc_builder_edit_node(builder, pick(rand, POOL));
		const unsigned choice = pick(rand, 10);

		if (choice < 5)
			plug(port, pick_port(rand, builder));
		else if (choice < 8 && port)
			edit_port(rand, port);
		else if (node)
			edit_node(rand, node);
		else
			add_node(rand, builder, pick(rand, POOL));
	}
}

Fabric *random_fabric(GRand *rand)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	const unsigned density = pick(rand, 12);
	const struct netdisc_origin origin = { .node_guid = pick(rand, POOL),
					       .port = (uint8_t)pick(rand, 3) };

	for (uint64_t guid = 0; guid < POOL; guid++)
		if (pick(rand, 10) < density)
			add_node(rand, builder, guid);
	edit(rand, builder, density * 10);
	netdisc_builder_set_origin(builder, pick(rand, 5) ? &origin : NULL);
	for (unsigned count = pick(rand, 3); count > 0; count--) {
		struct netdisc_problem problem = { .kind = 1 + pick(rand, NETDISC_PROBLEM_SA_INCOMPLETE) };

		problem.guid = pick(rand, POOL);
		problem.port = (uint8_t)pick(rand, 6);
		g_assert_cmpint(netdisc_builder_add_problem(builder, &problem), ==, 0);
	}
	return netdisc_builder_finish(builder);
}

Fabric *random_edit(GRand *rand, const Fabric *fabric)
{
	g_autoptr(Fabric) base = pick(rand, 3) ? netdisc_fabric_ref(fabric) : random_subgraph(rand, fabric);
	struct netdisc_builder *builder = netdisc_builder_new(base);

	edit(rand, builder, pick(rand, 12));
	return netdisc_builder_finish(builder);
}

Fabric *random_subgraph(GRand *rand, const Fabric *fabric)
{
	g_autoptr(GArray) guids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	const unsigned density = pick(rand, 11);
	const struct netdisc_node *node;
	Fabric *part = NULL;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		if (pick(rand, 10) < density)
			g_array_append_vals(guids, &(uint64_t){ netdisc_node_get_guid(node) }, 1);
	g_assert_cmpint(netdisc_fabric_subgraph(fabric, (const void *)guids->data, guids->len, &part), ==, 0);
	return part;
}

static char seed_line[32];

static void tell_seed(int signal_number G_GNUC_UNUSED)
{
	G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, seed_line, strlen(seed_line));
}

void for_each_seed(unsigned rounds, void (*check)(GRand *rand))
{
	const char *chosen = g_getenv("NETDISC_TEST_ROUNDS");

	signal(SIGABRT, tell_seed);
	for (unsigned seed = 1; seed <= (chosen ? strtoul(chosen, NULL, 10) : rounds); seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);

		snprintf(seed_line, sizeof seed_line, "# with the seed %u\n", seed);
		check(rand);
	}
	signal(SIGABRT, SIG_DFL);
}
