/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts the paths that do not arrive, and blames each on the switch that causes it. */
#include "routing.h"

#define UNREACHED UINT16_MAX
#define FNV_PRIME UINT64_C(0x100000001b3)

/* What is known so far of the paths from one switch to the current destination, which may have many LIDs. */
struct pair_state {
	const struct endpoint *destination;
	bool is_unreachable; /* otherwise it is unknown */
};

/* The switch that is blamed for a loop. */
struct blame {
	uint32_t round, culprit;
};

struct fault_finder {
	struct netdisc_routing *routing;
	struct fault *(*faults)[N_FATES];
	struct pair_state *pairs;
	struct blame *blames;
	uint16_t **distances; /* to a switch from each other one, measured at first use */
};

struct fault_finder *fault_finder_new(struct netdisc_routing *routing)
{
	const uint32_t n_switches = routing->network.n_switches;
	struct fault_finder *finder = g_new(struct fault_finder, 1);

	*finder = (struct fault_finder){
		.routing = routing,
		.faults = g_malloc0_n(n_switches, sizeof *finder->faults),
		.pairs = g_new0(struct pair_state, n_switches),
		.blames = g_new0(struct blame, n_switches),
		.distances = g_new0(uint16_t *, n_switches),
	};
	return finder;
}

void fault_finder_free(struct fault_finder *finder)
{
	for (uint32_t i = 0; i < finder->routing->network.n_switches; i++)
		g_free(finder->distances[i]);
	g_free(finder->distances);
	g_free(finder->blames);
	g_free(finder->pairs);
	g_free(finder->faults);
	g_free(finder);
}

static uint16_t *measure_distances(const struct network *network, uint32_t target)
{
	uint16_t *distances = g_new(uint16_t, network->n_switches);
	g_autofree uint32_t *queue = g_new(uint32_t, network->n_switches);
	uint32_t n_queued = 0;

	memset(distances, 0xff, network->n_switches * sizeof *distances);
	distances[target] = 0;
	queue[n_queued++] = target;
	for (uint32_t i = 0; i < n_queued; i++) {
		const struct net_switch *at = &network->switches[queue[i]];

		for (unsigned port = 1; port <= at->n_ports; port++) {
			const int32_t next = network->leads_to[at->first_channel + port];

			if (next < 0 || distances[next] != UNREACHED)
				continue;
			distances[next] = (uint16_t)MIN(distances[queue[i]] + 1, UNREACHED - 1);
			queue[n_queued++] = (uint32_t)next;
		}
	}
	return distances;
}

/*
 * Blames the switch of a loop that is nearest to the destination, because that one turns the packet away from
 * it. Of several, it blames the one that sends the packet furthest away.
 */
static uint32_t find_culprit(struct fault_finder *finder, const struct sweep *sweep, uint32_t member)
{
	const uint32_t target = sweep->destination->at;
	uint32_t culprit = member;

	if (finder->blames[member].round == sweep->round)
		return finder->blames[member].culprit;
	if (!finder->distances[target])
		finder->distances[target] = measure_distances(sweep->network, target);

	const uint16_t *distances = finder->distances[target];
	for (uint32_t at = (uint32_t)sweep->hops[member].next; at != member;
	     at = (uint32_t)sweep->hops[at].next) {
		const int order = COMPARE(distances[at], distances[culprit]) ?:
				COMPARE(distances[sweep->hops[culprit].next], distances[sweep->hops[at].next]) ?:
				COMPARE(at, culprit);

		if (order < 0)
			culprit = at;
	}
	finder->blames[member] = (struct blame){ sweep->round, culprit };
	return culprit;
}

static struct fault *get_fault(struct fault_finder *finder, const struct sweep *sweep, uint32_t sender)
{
	const struct hop *hop = &sweep->hops[sender];
	const uint32_t at = hop->fate == FATE_LOOPS ? find_culprit(finder, sweep, hop->last) : hop->last;
	struct fault **fault = &finder->faults[at][hop->fate];

	if (!*fault) {
		*fault = g_new(struct fault, 1);
		**fault = (struct fault){
			.fate = hop->fate,
			.at = at,
			.sender = network_find_sender(sweep->network, sender, sweep->destination),
			.destination = sweep->destination,
			.lid = sweep->lid,
			.entry = table_row_get_port(sweep->network->switches[at].row, sweep->lid),
		};
		g_ptr_array_add(finder->routing->faults, *fault);
	}
	return *fault;
}

static void note_destination(struct fault *fault, const struct sweep *sweep)
{
	if (fault->last_lid != sweep->lid) {
		fault->last_lid = sweep->lid;
		fault->n_lids++;
		fault->lids_hash = (fault->lids_hash ^ sweep->lid) * FNV_PRIME;
		fault->has_other_entries |= table_row_get_port(sweep->network->switches[fault->at].row,
							       sweep->lid) != fault->entry;
	}
	if (fault->last_destination != sweep->destination) {
		fault->last_destination = sweep->destination;
		if (fault->n_destinations < MOST_DESTINATIONS_KEPT)
			fault->destinations[fault->n_destinations] = sweep->destination;
		fault->n_destinations++;
	}
}

/* A pair counts once, by the worst of its paths. */
static void count_pairs(struct fault_finder *finder, const struct sweep *sweep, uint32_t sender)
{
	struct netdisc_routing_summary *summary = &finder->routing->summary;
	const unsigned n_pairs = sweep_count_senders(sweep, sender);
	struct pair_state *state = &finder->pairs[sender];

	if (state->destination != sweep->destination) {
		*state = (struct pair_state){ sweep->destination };
		summary->unknown_pairs += n_pairs;
	}
	if (sweep->hops[sender].fate != FATE_UNKNOWN && !state->is_unreachable) {
		state->is_unreachable = true;
		summary->unknown_pairs -= n_pairs;
		summary->unreachable_pairs += n_pairs;
	}
}

void fault_finder_add(struct fault_finder *finder, const struct sweep *sweep, uint32_t sender)
{
	struct fault *fault = get_fault(finder, sweep, sender);

	fault->n_paths += sweep_count_senders(sweep, sender);
	note_destination(fault, sweep);
	count_pairs(finder, sweep, sender);
}

/* A manager may mend a path anywhere before the switch at which it fails, so all of it is suspect. */
static void mark_example(const struct network *network, const struct fault *fault, const struct fault **marks)
{
	for (int32_t at = (int32_t)fault->sender->at; at >= 0 && marks[at] != fault;
	     at = network_get_next(network, (uint32_t)at, fault->lid))
		marks[at] = fault;
}

GArray *routing_list_suspects(const struct netdisc_routing *routing)
{
	const struct network *network = &routing->network;
	g_autofree const struct fault **marks = g_new0(const struct fault *, network->n_switches);
	g_autofree bool *is_on_cycle = g_new0(bool, network->n_switches);
	GArray *guids = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	for (unsigned i = 0; i < routing->faults->len; i++) {
		const struct fault *fault = routing->faults->pdata[i];

		if (fault->fate != FATE_UNKNOWN)
			mark_example(network, fault, marks);
	}
	for (unsigned i = 0; i < routing->cycles->len; i++) {
		const GArray *links = g_array_index(routing->cycles, struct cycle, i).links;

		for (unsigned j = 0; j < links->len; j++)
			is_on_cycle[network->owner[g_array_index(links, struct cycle_link, j).channel]] =
				true;
	}
	for (uint32_t at = 0; at < network->n_switches; at++)
		if (marks[at] || is_on_cycle[at])
			g_array_append_val(guids, network->switches[at].node->guid);
	return guids;
}
