/* SPDX-License-Identifier: BSD-2-Clause */
/* The verdict on small random fabrics equals that of a plain walk of every pair. */
#include "support.h"

#include <inttypes.h>

enum {
	MOST_SWITCHES = 9,
	N_PORTS = 7,
	MOST_HOSTS = 14,
	MOST_LIDS = 256,
	N_LANES = 2,
	FIRST_HOST_GUID = 0x100
};
enum { N_BUFFERS = MOST_SWITCHES * (N_PORTS + 1) * N_LANES };

/* Switches have the GUIDs from 1, and so the first indices. */
struct world {
	GRand *random;
	unsigned n_switches, top;
	Fabric *fabric;
	Tables *tables;
	bool has_all_lids, has_lanes;
	uint8_t levels[MOST_LIDS];
};

/* What the plain walk finds. */
struct truth {
	struct netdisc_routing_summary summary;
	uint64_t paths_by_hops[MOST_SWITCHES + 2];
	bool drops[MOST_SWITCHES], is_on_loop[MOST_SWITCHES], has_loop;
	bool carries[MOST_SWITCHES][N_PORTS + 1][MOST_LIDS];
	bool waits[N_BUFFERS][N_BUFFERS];
};

static unsigned pick(const struct world *world, unsigned n_choices)
{
	return (unsigned)g_rand_int_range(world->random, 0, (int)n_choices);
}

static struct netdisc_port *pick_free_port(const struct world *world, Builder *builder, unsigned index)
{
	struct netdisc_node *node = netdisc_builder_edit_node(builder, index + 1);

	for (unsigned i = 0, first = pick(world, N_PORTS); i < N_PORTS; i++) {
		struct netdisc_port *port = netdisc_node_edit_port(node, (first + i) % N_PORTS + 1);

		if (netdisc_port_get_peer(port))
			continue;
		netdisc_port_set_state(port, 0);
		return port;
	}
	return NULL;
}

static void give_lids(struct world *world, struct netdisc_port *port, unsigned lmc)
{
	const unsigned lid = ((world->top + pick(world, 5)) / (1U << lmc) + 1) << lmc;

	netdisc_port_set_lid(port, (uint16_t)lid);
	netdisc_port_set_lmc(port, (uint8_t)lmc);
	world->top = lid + (1U << lmc) - 1;
}

static void add_switches(struct world *world, Builder *builder)
{
	for (unsigned i = 0; i < world->n_switches; i++) {
		struct netdisc_node *node;

		netdisc_builder_add_node(builder, i + 1, NETDISC_NODE_SWITCH, N_PORTS, &node);
		give_lids(world, netdisc_node_edit_port(node, 0), 0);
		for (unsigned port = 1; port <= N_PORTS; port++)
			if (world->has_lanes || pick(world, 10))
				netdisc_port_set_down(netdisc_node_edit_port(node, port));
		if (i)
			netdisc_port_connect(pick_free_port(world, builder, i),
					     pick_free_port(world, builder, i - 1));
	}
	for (unsigned i = 0, n_more = pick(world, 4); i <= n_more; i++) {
		struct netdisc_port *a =
			pick_free_port(world, builder, i ? pick(world, world->n_switches) : 0);
		struct netdisc_port *b = pick_free_port(
			world, builder, i ? pick(world, world->n_switches) : world->n_switches - 1);

		if (a && b && netdisc_port_connect(a, b) == 0 && !world->has_lanes && !pick(world, 8))
			netdisc_port_set_state(a, MADFSM_PORT_STATE_INIT);
	}
}

static void make_fabric(struct world *world)
{
	Builder *builder = netdisc_builder_new(NULL);
	const unsigned lmc = pick(world, 3);

	add_switches(world, builder);
	for (unsigned i = 0, n_hosts = 2 + pick(world, MOST_HOSTS - 1); i < n_hosts; i++) {
		struct netdisc_port *at = pick_free_port(world, builder, pick(world, world->n_switches));
		struct netdisc_node *host;

		if (!at)
			continue;
		netdisc_builder_add_node(builder, FIRST_HOST_GUID + 2 * i, NETDISC_NODE_CA, 1, &host);
		give_lids(world, netdisc_node_edit_port(host, 1), lmc);
		netdisc_port_connect(at, netdisc_node_edit_port(host, 1));
	}
	world->fabric = netdisc_builder_finish(builder);
}

static bool is_switch(const struct netdisc_port *port)
{
	return port && netdisc_node_get_type(netdisc_port_get_node(port)) == NETDISC_NODE_SWITCH;
}

static unsigned index_of(const struct netdisc_port *port)
{
	return (unsigned)netdisc_node_get_index(netdisc_port_get_node(port));
}

static const struct netdisc_port *get_port(const struct world *world, unsigned index, unsigned number)
{
	return netdisc_node_get_port(netdisc_fabric_get_node(world->fabric, index), number);
}

/* The switch's port by which @endpoint sends and receives. */
static const struct netdisc_port *get_attachment(const struct netdisc_port *endpoint)
{
	return is_switch(endpoint) ? endpoint : netdisc_port_get_peer(endpoint);
}

/* Shortest paths, by a search that starts at a random port of each switch. */
static void route_lid(const struct world *world, unsigned lid, uint8_t ports[][MOST_LIDS])
{
	const struct netdisc_port *owner = netdisc_fabric_find_lid(world->fabric, (uint16_t)lid, NULL);
	unsigned queue[MOST_SWITCHES], n_queued = 0;

	if (!owner)
		return;
	queue[n_queued++] = index_of(get_attachment(owner));
	ports[queue[0]][lid] = (uint8_t)netdisc_port_get_number(get_attachment(owner));
	for (unsigned i = 0; i < n_queued; i++)
		for (unsigned j = 0, first = pick(world, N_PORTS); j < N_PORTS; j++) {
			const struct netdisc_port *peer =
				netdisc_port_get_peer(get_port(world, queue[i], (first + j) % N_PORTS + 1));

			if (!is_switch(peer) || ports[index_of(peer)][lid] != NETDISC_NO_ROUTE)
				continue;
			ports[index_of(peer)][lid] = (uint8_t)netdisc_port_get_number(peer);
			queue[n_queued++] = index_of(peer);
		}
}

static void make_tables(struct world *world, bool is_damaged)
{
	struct netdisc_tables_builder *builder = netdisc_tables_builder_new();
	uint8_t ports[MOST_SWITCHES][MOST_LIDS];

	memset(ports, NETDISC_NO_ROUTE, sizeof ports);
	for (unsigned lid = 1; lid <= world->top; lid++)
		route_lid(world, lid, ports);
	for (unsigned i = is_damaged ? pick(world, 40) : 0; i; i--)
		ports[pick(world, world->n_switches)][pick(world, world->top + 1)] =
			(uint8_t)(pick(world, N_PORTS + 3) - 1);
	for (unsigned i = 0; i < world->n_switches; i++) {
		const unsigned mishap = is_damaged ? pick(world, 40) : UINT_MAX,
			       end = pick(world, world->top + 1);

		if (mishap == 0)
			continue;
		netdisc_tables_builder_add_switch(builder, i + 1,
						  mishap == 1   ? (int)end
						  : mishap == 2 ? -1
								: (int)world->top);
		netdisc_tables_builder_set_ports(builder, i + 1, 0, ports[i],
						 mishap == 2 || mishap == 3 ? end : MOST_LIDS);
	}
	world->tables = netdisc_tables_builder_finish(builder);
}

/* An SLtoVL table that depends on everything that it may depend on, and mostly on the SL. */
static unsigned get_lane(uint64_t guid, unsigned in, unsigned out, unsigned level)
{
	return (level + ((guid * 7 + in * 5 + out * 3) % 4 == 0)) % N_LANES;
}

static unsigned get_buffer(const struct world *world, const struct netdisc_port *in, unsigned out,
			   unsigned lid)
{
	const unsigned lane =
		get_lane(index_of(in) + 1, netdisc_port_get_number(in), out, world->levels[lid]);

	return (index_of(in) * (N_PORTS + 1) + out) * N_LANES + (world->has_lanes ? lane : 0);
}

enum end { ARRIVED, UNKNOWN, FAILED };

struct path {
	unsigned n_links, buffers[2 * MOST_SWITCHES];
	const struct netdisc_port *ports[2 * MOST_SWITCHES];
};

static bool is_inactive(const struct netdisc_port *port)
{
	return netdisc_port_get_state(port) == MADFSM_PORT_STATE_INIT;
}

static enum end walk(const struct world *world, struct truth *truth, const struct netdisc_port *in,
		     const struct netdisc_port *exit, unsigned lid, struct path *path)
{
	for (; path->n_links < G_N_ELEMENTS(path->ports); path->n_links++) {
		const int entry = netdisc_tables_get_port(world->tables, index_of(in) + 1, lid);
		const struct netdisc_port *out =
			entry < 0 ? NULL : get_port(world, index_of(in), (unsigned)entry);
		const struct netdisc_port *peer = out ? netdisc_port_get_peer(out) : NULL;

		if (out == exit)
			return ARRIVED;
		if (entry < 0 || (entry && out && netdisc_port_get_link(out) == NETDISC_LINK_UNKNOWN))
			return UNKNOWN;
		if (!is_switch(peer) || is_inactive(out) || is_inactive(peer)) {
			truth->drops[index_of(in)] = true;
			return FAILED;
		}
		truth->is_on_loop[index_of(in)] |= path->n_links >= MOST_SWITCHES;
		path->ports[path->n_links] = out;
		path->buffers[path->n_links] = get_buffer(world, in, (unsigned)entry, lid);
		in = peer;
	}
	truth->has_loop = true;
	path->n_links = 0;
	return FAILED;
}

static void walk_pair(const struct world *world, struct truth *truth, const struct netdisc_port *from,
		      const struct netdisc_port *to)
{
	enum end worst = ARRIVED;

	for (unsigned i = 0; i < 1U << netdisc_port_get_lmc(to); i++) {
		const unsigned lid = (unsigned)netdisc_port_get_lid(to) + i;
		struct path path = { 0 };
		const enum end end = walk(world, truth, get_attachment(from), get_attachment(to), lid, &path);

		worst = MAX(worst, end);
		for (unsigned j = 0; j < path.n_links; j++) {
			truth->carries[index_of(path.ports[j])][netdisc_port_get_number(path.ports[j])][lid] =
				true;
			if (j && end == ARRIVED)
				truth->waits[path.buffers[j - 1]][path.buffers[j]] = true;
		}
		if (end == ARRIVED)
			truth->paths_by_hops[path.n_links + !is_switch(from) + !is_switch(to)]++;
	}
	truth->summary.pairs++;
	truth->summary.unknown_pairs += worst == UNKNOWN;
	truth->summary.unreachable_pairs += worst == FAILED;
}

static const struct netdisc_port *get_endpoint(const struct world *world, size_t index)
{
	return get_port(world, (unsigned)index, index >= world->n_switches);
}

static struct truth *walk_all(const struct world *world)
{
	const size_t first = world->has_all_lids ? 0 : world->n_switches;
	struct truth *truth = g_new0(struct truth, 1);

	for (size_t i = first; i < netdisc_fabric_count_nodes(world->fabric); i++)
		for (size_t j = first; j < netdisc_fabric_count_nodes(world->fabric); j++)
			if (i != j)
				walk_pair(world, truth, get_endpoint(world, i), get_endpoint(world, j));
	return truth;
}

/* Closes `waits` under transitivity, and counts the sets of buffers that wait for each other. */
static unsigned count_knots(struct truth *truth)
{
	unsigned n_knots = 0;

	for (unsigned via = 0; via < N_BUFFERS; via++)
		for (unsigned from = 0; from < N_BUFFERS; from++)
			for (unsigned to = 0; truth->waits[from][via] && to < N_BUFFERS; to++)
				truth->waits[from][to] |= truth->waits[via][to];
	for (unsigned i = 0; i < N_BUFFERS; i++) {
		unsigned first = 0;

		while (first < i && !(truth->waits[first][i] && truth->waits[i][first]))
			first++;
		n_knots += first == i && truth->waits[i][i];
	}
	return n_knots;
}

static void compare_hops(const struct truth *truth, const char *json)
{
	g_autoptr(GString) expected = g_string_new("\"paths_by_hops\":[");

	for (unsigned hops = 0; hops < G_N_ELEMENTS(truth->paths_by_hops); hops++)
		if (truth->paths_by_hops[hops])
			g_string_append_printf(expected, "%s{\"hops\":%u,\"paths\":%" PRIu64 "}",
					       g_str_has_suffix(expected->str, "[") ? "" : ",", hops,
					       truth->paths_by_hops[hops]);
	g_string_append_c(expected, ']');
	assert_contains(json, expected->str);
}

/* The least and the greatest number that follows @key. */
static void find_extremes(const char *json, const char *key, unsigned *least, unsigned *most)
{
	for (const char *at = json; (at = strstr(at, key)); at++) {
		const unsigned number = (unsigned)g_ascii_strtoull(at + strlen(key), NULL, 10);

		*least = MIN(*least, number);
		*most = MAX(*most, number);
	}
}

static void compare_loads(const struct world *world, const struct truth *truth, const char *json)
{
	unsigned least = UINT_MAX, most = 0, said_least = UINT_MAX, said_most = 0;

	for (unsigned i = 0; i < world->n_switches * N_PORTS; i++) {
		const struct netdisc_port *port = get_port(world, i / N_PORTS, i % N_PORTS + 1);
		unsigned load = 0;

		if (!is_switch(netdisc_port_get_peer(port)) || is_inactive(port) ||
		    is_inactive(netdisc_port_get_peer(port)))
			continue;
		for (unsigned lid = 0; lid < MOST_LIDS; lid++)
			load += truth->carries[i / N_PORTS][i % N_PORTS + 1][lid];
		least = MIN(least, load);
		most = MAX(most, load);
	}
	find_extremes(json, "\"least\":", &said_least, &said_most);
	find_extremes(json, "\"most\":", &said_least, &said_most);
	g_assert_cmpuint(said_least, ==, least);
	g_assert_cmpuint(said_most, ==, most);
}

static void compare_blame(const struct world *world, const struct truth *truth, const Routing *routing)
{
	g_autoptr(Findings) findings = list_findings(world->fabric, routing);
	const struct netdisc_finding *finding;
	bool drops[MOST_SWITCHES] = { 0 }, has_loop = false;

	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		if (finding->kind == NETDISC_FINDING_NO_ROUTE) {
			g_assert_false(drops[index_of(finding->port)]);
			drops[index_of(finding->port)] = true;
		} else if (finding->kind == NETDISC_FINDING_FORWARDING_LOOP) {
			g_assert_true(truth->is_on_loop[index_of(finding->port)]);
			has_loop = true;
		}
	}
	g_assert_cmpmem(drops, sizeof drops, truth->drops, sizeof drops);
	g_assert_cmpint(has_loop, ==, truth->has_loop);
}

static void world_clear(struct world *world)
{
	netdisc_tables_unref(world->tables);
	netdisc_fabric_unref(world->fabric);
	g_rand_free(world->random);
}

static void test_tables(void)
{
	unsigned n_with_cycles = 0, n_with_loops = 0, n_with_unknown = 0;

	for (unsigned seed = 0; seed < 1500; seed++) {
		struct world world = { g_rand_new_with_seed(seed), 1 + seed % MOST_SWITCHES,
				       .has_all_lids = seed % 5 == 0 };
		const struct netdisc_routing_options options = { world.has_all_lids ? NETDISC_ROUTING_ALL_LIDS
										    : 0 };
		g_autoptr(Routing) routing = NULL;

		make_fabric(&world);
		make_tables(&world, seed % 4);
		g_assert_cmpint(netdisc_routing_new(world.fabric, world.tables, &options, &routing), ==, 0);

		const struct netdisc_routing_summary *summary = netdisc_routing_get_summary(routing);
		g_autofree struct truth *truth = walk_all(&world);
		g_autofree char *json = netdisc_routing_to_json(routing);

		g_assert_cmpuint(summary->pairs, ==, truth->summary.pairs);
		g_assert_cmpuint(summary->unreachable_pairs, ==, truth->summary.unreachable_pairs);
		g_assert_cmpuint(summary->unknown_pairs, ==, truth->summary.unknown_pairs);
		g_assert_cmpuint(summary->unchecked_cycles, ==, count_knots(truth));
		compare_hops(truth, json);
		compare_loads(&world, truth, json);
		compare_blame(&world, truth, routing);
		n_with_cycles += !!summary->unchecked_cycles;
		n_with_loops += truth->has_loop;
		n_with_unknown += !!summary->unknown_pairs;
		world_clear(&world);
	}
	g_assert_cmpuint(MIN(MIN(n_with_cycles, n_with_loops), n_with_unknown), >, 50);
}

static void answer_lanes(struct netdisc_sim_exchange *exchange, void *data G_GNUC_UNUSED)
{
	enum { ATTRIBUTE_AT = 17, IN_PORT_AT = 22, OUT_PORT_AT = 23, DATA_AT = 64, N_LEVELS = 16 };
	const uint8_t *request = exchange->request;
	void *table = (uint8_t *)exchange->reply + DATA_AT;

	if (request[1] != MADFSM_CLASS_SMP_DIRECTED ||
	    request[ATTRIBUTE_AT] != MADFSM_ATTR_SL_TO_VL_MAPPING_TABLE)
		return;
	for (unsigned level = 0; level < N_LEVELS; level++)
		madfsm_sl_to_vl_mapping_table_set_vl(
			table, level,
			(uint8_t)get_lane(exchange->guid, request[IN_PORT_AT], request[OUT_PORT_AT], level));
}

static void serve(struct world *world, Fixture *fixture)
{
	fixture->sim = netdisc_sim_new(world->fabric);
	netdisc_sim_set_tables(fixture->sim, world->tables);
	netdisc_sim_set_filter(fixture->sim, answer_lanes, NULL);
	fixture_open(fixture, 0, 0);
	for (size_t i = world->n_switches; i < netdisc_fabric_count_nodes(world->fabric); i++) {
		const struct netdisc_port *port = get_endpoint(world, i);
		const unsigned level = pick(world, 2);

		fixture_apply(fixture, "path-sl %#" PRIx64 " %u",
			      netdisc_node_get_guid(netdisc_port_get_node(port)), level);
		memset(world->levels + netdisc_port_get_lid(port), (int)level,
		       1U << netdisc_port_get_lmc(port));
	}
}

static void test_lanes(void)
{
	unsigned n_looping = 0, n_harmless = 0;

	for (unsigned seed = 0; seed < 400; seed++) {
		struct world world = { g_rand_new_with_seed(seed), 5 + seed % (MOST_SWITCHES - 4),
				       .has_lanes = true };
		g_autoptr(Fixture) fixture = g_new0(Fixture, 1);

		make_fabric(&world);
		make_tables(&world, false);
		serve(&world, fixture);
		if (seed % 2)
			fixture_apply(fixture, "sa-cut on");

		g_autoptr(Fabric) scanned = fixture_scan(fixture, NULL);
		g_autoptr(Routing) routing = query_routing(fixture, scanned, NULL);
		const struct netdisc_routing_summary *summary = netdisc_routing_get_summary(routing);
		g_autofree struct truth *truth = walk_all(&world);

		g_assert_cmpuint(summary->pairs, ==, truth->summary.pairs);
		g_assert_cmpuint(summary->unchecked_cycles, ==, 0);
		g_assert_cmpint(!!summary->credit_loops, ==, !!count_knots(truth));
		n_looping += !!summary->credit_loops;
		n_harmless += summary->harmless_cycles && !summary->credit_loops;
		world_clear(&world);
	}
	g_assert_cmpuint(MIN(n_looping, n_harmless), >, 10);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/walk/tables", test_tables);
	g_test_add_func("/walk/lanes", test_lanes);
	return g_test_run();
}
