/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes the verdict, in one sweep over the destinations. */
#include "routing.h"

#include <netdisc/structure.h>

struct judge {
	struct netdisc_routing *routing;
	struct fault_finder *faults;
	struct link_tally *tally;
};

/* A hop is a cable, so a path from or to a switch's port 0 has one fewer. */
static void count_paths(const struct judge *judge, const struct sweep *sweep)
{
	const struct network *network = sweep->network;
	const struct endpoint *destination = sweep->destination;
	const bool ends_by_cable = !node_is_switch(destination->port->node);
	uint64_t *paths = judge->routing->paths_by_hops + ends_by_cable;

	for (uint32_t i = sweep->island->first_sender; i < sweep->island->end_sender; i++) {
		const uint32_t at = network->senders[i];
		const unsigned n_senders = sweep_count_senders(sweep, at);
		const struct hop *hop = &sweep->hops[at];

		if (!n_senders)
			continue;
		if (hop->fate != FATE_ARRIVES) {
			fault_finder_add(judge->faults, sweep, at);
			continue;
		}

		const bool sends_itself =
			network->switches[at].is_endpoint && (ends_by_cable || at != destination->at);
		paths[hop->n_links + 1] += n_senders - sends_itself;
		if (sends_itself)
			paths[hop->n_links]++;
	}
}

static bool visit(const struct sweep *sweep, void *data)
{
	struct judge *judge = data;

	count_paths(judge, sweep);
	link_tally_add(judge->tally, sweep);
	return true;
}

static void clear_cycle(void *data)
{
	struct cycle *cycle = data;

	g_array_unref(cycle->links);
}

static struct netdisc_routing *routing_new(const struct netdisc_fabric *fabric,
					   const struct netdisc_tables *tables, unsigned flags)
{
	struct netdisc_routing *routing = g_new0(struct netdisc_routing, 1);
	struct network *network = &routing->network;

	network_init(network, fabric, tables, flags & NETDISC_ROUTING_ALL_LIDS);
	routing->n_hop_counts = network->n_switches + 2;
	routing->paths_by_hops = g_new0(uint64_t, routing->n_hop_counts);
	routing->faults = g_ptr_array_new_with_free_func(g_free);
	routing->cycles = g_array_new(FALSE, FALSE, sizeof(struct cycle));
	g_array_set_clear_func(routing->cycles, clear_cycle);
	routing->loads = g_new0(uint32_t, network->n_channels);
	routing->tiers = g_new0(unsigned, network->n_switches);
	routing->tier_loads = g_array_new(FALSE, FALSE, sizeof(struct tier_load));

	routing->summary.pairs = routing->paths_by_hops[1] = network->n_direct_senders;
	for (uint32_t i = 0; i < network->n_islands; i++)
		routing->summary.pairs +=
			network->islands[i].n_endpoints * (network->islands[i].n_endpoints - 1);
	return routing;
}

void netdisc_routing_free(struct netdisc_routing *routing)
{
	if (!routing)
		return;
	g_free(routing->paths_by_hops);
	g_ptr_array_unref(routing->faults);
	g_array_unref(routing->cycles);
	g_free(routing->knots);
	g_free(routing->loads);
	g_free(routing->tiers);
	g_array_unref(routing->tier_loads);
	network_clear(&routing->network);
	g_free(routing);
}

static int judge_paths(struct netdisc_routing *routing, const struct netdisc_routing_options *options)
{
	const struct dependencies dependencies = dependencies_make(&routing->network);
	struct judge judge = { routing, fault_finder_new(routing), link_tally_new(routing, &dependencies) };
	const int r = sweep_run(&routing->network, options, visit, &judge);

	fault_finder_free(judge.faults);
	link_tally_finish(judge.tally);
	if (r == 0)
		routing_find_cycles(routing, &dependencies);
	g_free(dependencies.ports);
	return r;
}

bool routing_options_are_valid(const struct netdisc_routing_options *options)
{
	return !(options->flags & ~NETDISC_ROUTING_ALL_LIDS) && RESERVED_IS_ZERO(options);
}

int netdisc_routing_new(const struct netdisc_fabric *fabric, const struct netdisc_tables *tables,
			const struct netdisc_routing_options *options, struct netdisc_routing **ret)
{
	static const struct netdisc_routing_options defaults;

	options = options ?: &defaults;
	if (!routing_options_are_valid(options))
		return -EINVAL;

	g_autoptr(Routing) routing = routing_new(fabric, tables, options->flags);
	const int r = judge_paths(routing, options);
	if (r < 0)
		return r;

	struct netdisc_structure *inferred = options->structure ? NULL : netdisc_structure_new(fabric);
	routing_sum_tiers(routing, options->structure ?: inferred);
	netdisc_structure_free(inferred);
	*ret = g_steal_pointer(&routing);
	return 0;
}

const struct netdisc_routing_summary *netdisc_routing_get_summary(const struct netdisc_routing *routing)
{
	return &routing->summary;
}
