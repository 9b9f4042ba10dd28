/* SPDX-License-Identifier: BSD-2-Clause */
/* Nodes that lie or are broken cannot crash a scan, hang it, or exhaust its memory. */
#include "support.h"

struct lie {
	const char *name;
	uint16_t attribute;
	void (*tell)(struct netdisc_sim_exchange *exchange);
	uint64_t liar;
};

static void enter_beyond_count(struct netdisc_sim_exchange *exchange)
{
	madfsm_node_info_set_local_port_num(exchange_get_data(exchange), 200);
}

static void enter_by_port_0(struct netdisc_sim_exchange *exchange)
{
	madfsm_node_info_set_local_port_num(exchange_get_data(exchange), 0);
}

static void have_no_ports(struct netdisc_sim_exchange *exchange)
{
	madfsm_node_info_set_num_ports(exchange_get_data(exchange), 0);
}

static void be_of_no_type(struct netdisc_sim_exchange *exchange)
{
	madfsm_node_info_set_node_type(exchange_get_data(exchange), 9);
}

static void be_in_no_state(struct netdisc_sim_exchange *exchange)
{
	if (madfsm_mad_header_get_attribute_modifier(exchange->request) & 0xff)
		madfsm_port_info_set_port_state(exchange_get_data(exchange), 0);
}

static void change_attribute(struct netdisc_sim_exchange *exchange)
{
	madfsm_mad_header_set_attribute_id(exchange->reply, MADFSM_ATTR_SM_INFO);
}

static void change_port(struct netdisc_sim_exchange *exchange)
{
	madfsm_mad_header_set_attribute_modifier(exchange->reply, 77);
}

static void cut_short(struct netdisc_sim_exchange *exchange)
{
	exchange->size = MADFSM_SMP_DATA_OFFSET + 8;
}

static void refuse(struct netdisc_sim_exchange *exchange)
{
	madfsm_dr_smp_set_status(exchange->reply, MADFSM_STATUS_BAD_ATTRIBUTE);
}

static void stay_busy(struct netdisc_sim_exchange *exchange)
{
	madfsm_dr_smp_set_status(exchange->reply, MADFSM_STATUS_BUSY);
}

static void tell_lie(struct netdisc_sim_exchange *exchange, void *data)
{
	const struct lie *lie = data;

	if (exchange->guid == lie->liar && exchange->size && exchange_is(exchange, lie->attribute))
		lie->tell(exchange);
}

static void test_lie(const void *data)
{
	static const char *const liars[] = { "leaf02", "node00005" };

	for (size_t i = 0; i < G_N_ELEMENTS(liars); i++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
		struct lie lie = *(const struct lie *)data;

		lie.liar = guid_named(fixture->served, liars[i]);
		netdisc_sim_set_filter(fixture->sim, tell_lie, &lie);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_true_of(scan, fixture->served);
		g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_BAD_REPLY), >, 0);
		g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_BAD_REPLY), ==,
				 netdisc_fabric_count_problems(scan));
		g_assert_nonnull(netdisc_fabric_find_name(scan, "node00007", NULL));
	}
}

/* Every route but the empty one ends at another switch, with all ports up. */
static void invent_switches(struct netdisc_sim_exchange *exchange, void *data)
{
	const uint8_t *path = madfsm_dr_smp_get_initial_path(exchange->request), *n_ports = data;
	void *attribute = exchange_get_data(exchange);
	uint64_t guid = 0;

	if (!madfsm_dr_smp_get_hop_count(exchange->request))
		return;
	for (unsigned hop = 1; hop <= madfsm_dr_smp_get_hop_count(exchange->request); hop++)
		guid = guid * 1000003 + path[hop];
	exchange->size = MADFSM_MAD_SIZE;
	madfsm_dr_smp_set_status(exchange->reply, 0);
	memset(attribute, 0, MADFSM_SMP_DATA_SIZE);
	if (exchange_is(exchange, MADFSM_ATTR_PORT_INFO))
		madfsm_port_info_set_port_state(attribute, MADFSM_PORT_STATE_ACTIVE);
	if (exchange_is(exchange, MADFSM_ATTR_NODE_INFO)) {
		madfsm_node_info_set_node_type(attribute, MADFSM_NODE_TYPE_SWITCH);
		madfsm_node_info_set_num_ports(attribute, *n_ports);
		madfsm_node_info_set_local_port_num(attribute, 1);
		madfsm_node_info_set_node_guid(attribute, guid);
	}
}

static Fabric *scan_endless(uint8_t n_ports, size_t max_nodes)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);

	netdisc_sim_set_filter(fixture->sim, invent_switches, &n_ports);
	return fixture_scan(fixture, &(struct netdisc_scan_options){ .max_nodes = max_nodes });
}

static void test_endless_chain(void)
{
	g_autoptr(Fabric) scan = scan_endless(2, 0);

	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 1 + MADFSM_MAX_HOPS);
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_TOO_FAR), ==, 1);
}

static void test_endless_tree(void)
{
	g_autoptr(Fabric) scan = scan_endless(8, 500);

	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 500);
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_TOO_LARGE), ==, 499 * 7 - 498);
}

static void test_endless_tree_by_default(void)
{
	g_autoptr(Fabric) scan = scan_endless(255, 0);

	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, 1 + (1 << 20) / 255);
}

struct reluctance {
	unsigned asked[MADFSM_MAX_HOPS + 1], switches, first_refusals;
};

/* Each switch of a chain refuses its first NodeInfo, so that each takes a round of its own. */
static void refuse_at_first(struct netdisc_sim_exchange *exchange, void *data)
{
	struct reluctance *chain = data;
	unsigned hops = madfsm_dr_smp_get_hop_count(exchange->request);

	if (exchange_is(exchange, MADFSM_ATTR_NODE_INFO) && hops && hops <= chain->switches &&
	    chain->asked[hops]++ < (hops == 1 ? chain->first_refusals : 1))
		refuse(exchange);
}

static void test_out_of_patience(void)
{
	for (unsigned i = 50; i < 80; i++) {
		struct reluctance chain = { .switches = i / 2, .first_refusals = 1 + i % 2 };
		g_autofree char *shape = g_strdup_printf("chain:%u", chain.switches);
		g_autoptr(Fixture) fixture = fixture_new(shape, NULL);

		netdisc_sim_set_filter(fixture->sim, refuse_at_first, &chain);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_true_of(scan, fixture->served);
		/* The last switch has refused, been found, and confirmed who it is. */
		if (netdisc_fabric_is_complete(scan))
			g_assert_cmpuint(chain.asked[chain.switches], ==, 3);
	}
}

static void scramble(struct netdisc_sim_exchange *exchange, void *data)
{
	uint8_t *attribute = exchange_get_data(exchange);

	if (exchange->size && madfsm_dr_smp_get_hop_count(exchange->request) &&
	    g_rand_int_range(data, 0, 4) == 0)
		for (int flips = 0; flips < 4; flips++)
			attribute[g_rand_int_range(data, 0, 40)] ^=
				(uint8_t)(1 << g_rand_int_range(data, 0, 3));
}

static void test_noise(void)
{
	for (unsigned seed = first_seed(); seed < first_seed() + count_seeds(150); seed++) {
		g_autoptr(Fixture) fixture = fixture_new(seed % 2 ? "random:6:12:4" : "fattree:4:3", NULL);
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);

		netdisc_sim_set_filter(fixture->sim, scramble, random);

		g_autoptr(Fabric) scan = fixture_scan(
			fixture, &(struct netdisc_scan_options){ seed % 3 ? 0 : NETDISC_SCAN_LIMIT_HOPS,
								 seed % 5, .max_nodes = 200 });
		g_assert_cmpuint(netdisc_fabric_count_nodes(scan), <=, 200);
		g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), <, 100000);
	}
}

int main(int argc, char **argv)
{
	static const struct lie lies[] = {
		{ "/scan/lie/port-beyond-its-count", MADFSM_ATTR_NODE_INFO, enter_beyond_count },
		{ "/scan/lie/entered-by-port-0", MADFSM_ATTR_NODE_INFO, enter_by_port_0 },
		{ "/scan/lie/no-ports", MADFSM_ATTR_NODE_INFO, have_no_ports },
		{ "/scan/lie/no-type", MADFSM_ATTR_NODE_INFO, be_of_no_type },
		{ "/scan/lie/no-state", MADFSM_ATTR_PORT_INFO, be_in_no_state },
		{ "/scan/lie/wrong-attribute", MADFSM_ATTR_NODE_DESCRIPTION, change_attribute },
		{ "/scan/lie/wrong-port", MADFSM_ATTR_PORT_INFO, change_port },
		{ "/scan/lie/short-reply", MADFSM_ATTR_NODE_INFO, cut_short },
		{ "/scan/lie/refusal", MADFSM_ATTR_PORT_INFO, refuse },
		{ "/scan/lie/busy-for-ever", MADFSM_ATTR_NODE_DESCRIPTION, stay_busy },
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(lies); i++)
		g_test_add_data_func(lies[i].name, &lies[i], test_lie);
	g_test_add_func("/scan/endless/chain", test_endless_chain);
	g_test_add_func("/scan/endless/tree", test_endless_tree);
	g_test_add_func("/scan/endless/tree-at-the-default-limit", test_endless_tree_by_default);
	g_test_add_func("/scan/unfinished-checks-are-owned-up-to", test_out_of_patience);
	g_test_add_func("/scan/noise-ends", test_noise);
	return g_test_run();
}
