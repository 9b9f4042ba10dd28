/* SPDX-License-Identifier: BSD-2-Clause */
/* The fabrics that the tests write. */
#include "support.h"

#define SIXTY_THREE "123456789 123456789 123456789 123456789 123456789 123456789 123"

static const char *const descriptions[] = {
	"",
	"gpu041 mlx5_2",
	" outer blanks ",
	SIXTY_THREE,
	(SIXTY_THREE "4"),
	"say \"hi\" lid 5 4xSDR \"",
	"a' - 'b' )",
	"MF0;sw#1:[7](x)/U1",
	"two\nCa\t1 \"lines\"\r",
	"\x1b[2J\x7f\\x41",
	"caf\xc3\xa9 \xff\xc2\x9b\xe2\x80\xae",
};

struct maker {
	GRand *rand;
	struct netdisc_builder *builder;
	GPtrArray *free_ports;
	int known_percent;
};

static unsigned below(struct maker *maker, size_t end)
{
	return (unsigned)g_rand_int_range(maker->rand, 0, (int)end);
}

static bool is_known(struct maker *maker)
{
	return (int)below(maker, 100) < maker->known_percent;
}

/* Zero is common, because the formats have trouble telling it from unknown. */
static unsigned zero_or_below(struct maker *maker, unsigned end)
{
	return below(maker, 3) ? below(maker, end) : 0;
}

static struct madfsm_port_info make_port_info(uint16_t lid, unsigned state)
{
	struct madfsm_port_info info = { 0 };

	madfsm_port_info_set_lid(&info, lid);
	madfsm_port_info_set_port_state(&info, (uint8_t)state);
	madfsm_port_info_set_port_physical_state(&info, MADFSM_PHYS_STATE_LINK_UP);
	madfsm_port_info_set_capability_mask(&info, MADFSM_PORT_CAP_EXTENDED_SPEEDS);
	madfsm_port_info_set_link_width_active(&info, MADFSM_LINK_WIDTH_4X);
	madfsm_port_info_set_link_speed_active(&info, MADFSM_LINK_SPEED_QDR);
	return info;
}

static void set_node_info(struct netdisc_node *node, uint16_t device_id)
{
	struct madfsm_node_info info = { 0 };
	struct madfsm_switch_info switch_info = { 0 };
	uint64_t port_guid = 0;

	netdisc_port_get_guid(netdisc_node_get_port(node, 1), &port_guid);
	madfsm_node_info_set_base_version(&info, 1);
	madfsm_node_info_set_node_type(&info, (uint8_t)netdisc_node_get_type(node));
	madfsm_node_info_set_num_ports(&info, (uint8_t)netdisc_node_count_ports(node));
	madfsm_node_info_set_node_guid(&info, netdisc_node_get_guid(node));
	madfsm_node_info_set_system_image_guid(&info, netdisc_node_get_guid(node));
	madfsm_node_info_set_port_guid(&info, port_guid);
	madfsm_node_info_set_vendor_id(&info, 0x2c9);
	madfsm_node_info_set_device_id(&info, device_id);
	netdisc_node_set_info(node, &info);
	madfsm_switch_info_set_linear_fdb_cap(&switch_info, 49152);
	if (netdisc_node_get_type(node) == NETDISC_NODE_SWITCH)
		netdisc_node_set_switch_info(node, &switch_info);
}

static void fill_addresses(struct maker *maker, struct netdisc_port *port)
{
	if (is_known(maker))
		netdisc_port_set_guid(port, netdisc_node_get_guid(netdisc_port_get_node(port)) +
						    netdisc_port_get_number(port));
	if (is_known(maker))
		netdisc_port_set_lid(port, (uint16_t)zero_or_below(maker, 0x10000));
	if (is_known(maker))
		netdisc_port_set_lmc(port, (uint8_t)zero_or_below(maker, 8));
}

static void fill_node(struct maker *maker, struct netdisc_node *node)
{
	if (is_known(maker))
		netdisc_node_set_description(node, descriptions[below(maker, G_N_ELEMENTS(descriptions))],
					     64);
	if (!below(maker, 6))
		netdisc_node_set_name(node, below(maker, 2) ? "mapped \"x\"" : "mapped " SIXTY_THREE);
	if (!below(maker, 3)) {
		set_node_info(node, (uint16_t)zero_or_below(maker, 0x10000));
		return;
	}
	if (is_known(maker))
		netdisc_node_set_vendor_id(node, zero_or_below(maker, 0x1000000));
	if (is_known(maker))
		netdisc_node_set_device_id(node, (uint16_t)zero_or_below(maker, 0x10000));
	if (is_known(maker))
		netdisc_node_set_system_guid(node, zero_or_below(maker, 5));
	if (is_known(maker) && netdisc_node_get_type(node) == NETDISC_NODE_SWITCH)
		netdisc_node_set_enhanced_port0(node, below(maker, 2));
}

static void fill_up_port(struct maker *maker, struct netdisc_port *port)
{
	static const unsigned widths[] = { 1, 2, 4, 8, 12 };

	if (!below(maker, 3)) {
		struct madfsm_port_info info = make_port_info((uint16_t)below(maker, 3), 2 + below(maker, 3));
		struct madfsm_mlnx_ext_port_info mlnx_info = { 0 };

		madfsm_mlnx_ext_port_info_set_link_speed_supported(&mlnx_info, MADFSM_MLNX_SPEED_FDR10);
		netdisc_port_set_info(port, &info, below(maker, 2) ? &mlnx_info : NULL);
		return;
	}
	if (is_known(maker))
		netdisc_port_set_width(port, widths[below(maker, G_N_ELEMENTS(widths))]);
	if (is_known(maker))
		netdisc_port_set_speed(port, 1 + below(maker, NETDISC_SPEED_XDR));
}

static struct netdisc_port *take_port(struct maker *maker, GPtrArray *ports)
{
	return g_ptr_array_steal_index_fast(ports, below(maker, ports->len));
}

static void connect_ports(struct maker *maker, struct netdisc_port *a, struct netdisc_port *b)
{
	g_assert_cmpint(netdisc_port_connect(a, b), ==, 0);
	fill_up_port(maker, a);
	fill_up_port(maker, b);
}

static void add_node(struct maker *maker, uint64_t guid, enum netdisc_node_type type)
{
	bool is_switch = type == NETDISC_NODE_SWITCH;
	unsigned n_ports = is_switch ? 4 + below(maker, 8) : 1 + below(maker, 2);
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	struct netdisc_node *node;

	g_assert_cmpint(netdisc_builder_add_node(maker->builder, guid, type, n_ports, &node), ==, 0);
	for (unsigned number = !is_switch; number <= n_ports; number++) {
		if (!is_switch || !number)
			fill_addresses(maker, netdisc_node_edit_port(node, number));
		if (number)
			g_ptr_array_add(ports, netdisc_node_edit_port(node, number));
	}
	fill_node(maker, node);
	if (maker->free_ports->len)
		connect_ports(maker, take_port(maker, ports), take_port(maker, maker->free_ports));
	g_ptr_array_extend(maker->free_ports, ports, NULL, NULL);
}

static void add_problem(struct maker *maker, uint64_t guid)
{
	struct netdisc_problem problem = { .kind = 1 + below(maker, NETDISC_PROBLEM_LOOPBACK), .guid = guid };

	problem.port = (uint8_t)below(maker, 256);
	problem.attribute = (uint16_t)zero_or_below(maker, 0x10000);
	problem.other_guid = zero_or_below(maker, 9);
	problem.route.hops = (uint8_t)zero_or_below(maker, MADFSM_MAX_HOPS + 1);
	for (unsigned hop = 1; hop <= problem.route.hops; hop++)
		problem.route.port[hop] = (uint8_t)below(maker, 256);
	g_assert_cmpint(netdisc_builder_add_problem(maker->builder, &problem), ==, 0);
}

Fabric *random_fabric(unsigned seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	g_autoptr(GPtrArray) free_ports = g_ptr_array_new();
	struct maker maker = { rand, netdisc_builder_new(NULL), free_ports, 100 - (int)(seed % 4) * 30 };
	uint64_t guid = 0;

	for (unsigned i = 0, n_nodes = 1 + below(&maker, 12); i < n_nodes && (!i || free_ports->len); i++) {
		guid = (uint64_t)g_rand_int(rand) << 32 | i << 8;
		add_node(&maker, guid, i ? 1 + below(&maker, 3) : NETDISC_NODE_SWITCH);
		if (!below(&maker, 5))
			add_problem(&maker, guid);
	}
	while (free_ports->len) {
		struct netdisc_port *port = take_port(&maker, free_ports);

		if (free_ports->len && !below(&maker, 4))
			connect_ports(&maker, port, take_port(&maker, free_ports));
		else if (is_known(&maker))
			netdisc_port_set_down(port);
		else if (below(&maker, 2))
			fill_up_port(&maker, port);
	}
	if (is_known(&maker))
		netdisc_builder_set_origin(maker.builder, &(struct netdisc_origin){ guid });
	if (is_known(&maker))
		netdisc_builder_set_time_us(maker.builder, (int64_t)g_rand_int(rand) * 1000003);
	return netdisc_builder_finish(maker.builder);
}

static struct netdisc_node *add_sample_node(struct netdisc_builder *builder, uint64_t guid,
					    enum netdisc_node_type type, unsigned n_ports,
					    const char *description)
{
	struct madfsm_port_info info = make_port_info((uint16_t)(guid >> 8), MADFSM_PORT_STATE_ACTIVE);
	unsigned first = type != NETDISC_NODE_SWITCH;
	struct netdisc_node *node;

	g_assert_cmpint(netdisc_builder_add_node(builder, guid, type, n_ports, &node), ==, 0);
	if (description)
		netdisc_node_set_description(node, description, strlen(description));
	netdisc_port_set_guid(netdisc_node_edit_port(node, first), guid + first);
	set_node_info(node, first ? 0x1017 : 0xd2f0);
	for (unsigned number = first; number <= (first ?: n_ports); number++)
		netdisc_port_set_info(netdisc_node_edit_port(node, number), &info, NULL);
	return node;
}

Fabric *sample_fabric(void)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *leaf = add_sample_node(builder, 0xa00, NETDISC_NODE_SWITCH, 6, "leaf \"one\"");
	struct netdisc_node *host =
		add_sample_node(builder, 0x100, NETDISC_NODE_CA, 2, "h\xc3\xb4te\t1 \xff");
	struct netdisc_node *router = add_sample_node(builder, 0x300, NETDISC_NODE_ROUTER, 1, NULL);
	struct netdisc_problem problem = { NETDISC_PROBLEM_SILENT_PEER, MADFSM_ATTR_NODE_INFO, 5, 0xa00,
					   .route = { 2, { 0, 1, 5 } } };
	struct madfsm_port_info info = make_port_info(3, MADFSM_PORT_STATE_ACTIVE);
	struct madfsm_mlnx_ext_port_info mlnx_info = { 0 };

	madfsm_mlnx_ext_port_info_set_link_speed_active(&mlnx_info, MADFSM_MLNX_SPEED_FDR10);
	netdisc_port_set_info(netdisc_node_edit_port(router, 1), &info, &mlnx_info);
	netdisc_node_set_name(router, "mapped router");
	netdisc_port_connect(netdisc_node_edit_port(leaf, 1), netdisc_node_edit_port(host, 1));
	netdisc_port_connect(netdisc_node_edit_port(leaf, 2), netdisc_node_edit_port(router, 1));
	netdisc_port_connect(netdisc_node_edit_port(leaf, 3), netdisc_node_edit_port(leaf, 4));
	madfsm_port_info_set_port_state(&info, MADFSM_PORT_STATE_DOWN);
	netdisc_port_set_info(netdisc_node_edit_port(leaf, 6), &info, NULL);
	netdisc_port_set_down(netdisc_node_edit_port(leaf, 6));
	netdisc_builder_add_problem(builder, &problem);
	netdisc_builder_set_origin(builder, &(struct netdisc_origin){ 0x100, 0x101, 1 });
	netdisc_builder_set_time_us(builder, 1754496683000000);
	return netdisc_builder_finish(builder);
}
