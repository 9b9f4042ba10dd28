/* SPDX-License-Identifier: BSD-2-Clause */
/* Follows the paths to each destination. */
#include "sweep.h"

enum { CACHE_LINE_BYTES = 64, ENDPOINTS_PER_REPORT = 64, ROWS_AHEAD = 8 };

/*
 * The rows lie far apart in memory, where the processor cannot foresee them. Unless this is inlined, gcc
 * finds it without effect and drops the call.
 */
static inline __attribute__((always_inline)) void prefetch_rows(const struct network *network, uint32_t at,
								unsigned first_lid)
{
	if (at + 2 * ROWS_AHEAD >= network->n_switches)
		return;

	const struct table_row *row = network->switches[at + ROWS_AHEAD].row;
	__builtin_prefetch(network->switches[at + 2 * ROWS_AHEAD].row);
	if (row && first_lid + LIDS_PER_BLOCK <= row->n_lids) {
		__builtin_prefetch(row->ports + first_lid);
		__builtin_prefetch(row->ports + first_lid + LIDS_PER_BLOCK - 1);
	}
}

/*
 * The tables are stored by switch, but are needed by LID. So one block of LIDs at a time is transposed, which
 * keeps it in the cache.
 */
static void load_block(struct sweep *sweep, unsigned block)
{
	const unsigned first_lid = block * LIDS_PER_BLOCK;
	const size_t column_size = sweep->column_size;

	memset(sweep->columns, NETDISC_NO_ROUTE, LIDS_PER_BLOCK * column_size);
	for (uint32_t at = 0; at < sweep->network->n_switches; at++) {
		const struct table_row *row = sweep->network->switches[at].row;

		prefetch_rows(sweep->network, at, first_lid);
		if (!row || row->n_lids <= first_lid)
			continue;

		const unsigned n_lids = MIN(row->n_lids - first_lid, LIDS_PER_BLOCK);
		const uint8_t *ports = row->ports + first_lid;
		uint8_t *entries = sweep->columns + at;
		for (unsigned i = 0; i < n_lids; i++)
			entries[i * column_size] = ports[i];
	}
	sweep->block = (int)block;
}

/* The fate of a packet that switch @at hands to no other switch. */
static enum fate find_fate(const struct sweep *sweep, uint32_t at, uint8_t port)
{
	const struct net_switch *last = &sweep->network->switches[at];

	if (port == NETDISC_NO_ROUTE)
		return table_row_is_known(last->row, sweep->lid) ? FATE_DROPPED : FATE_UNKNOWN;
	if (port > last->n_ports)
		return FATE_DROPPED;
	if (last->first_channel + port == sweep->destination->channel)
		return FATE_ARRIVES;
	return sweep->network->leads_to[last->first_channel + port] == LEADS_TO_UNKNOWN ? FATE_UNKNOWN
											: FATE_DROPPED;
}

/*
 * Goes from @sender to the end of its path, or to a switch that has been visited, and then hands the result
 * back along the way. Until then, each switch says that the path loops, which is true if the walk meets it
 * again.
 */
static inline void follow(struct sweep *sweep, const uint8_t *column, uint32_t sender)
{
	const struct net_switch *switches = sweep->network->switches;
	const int32_t *leads_to = sweep->network->leads_to;
	const uint32_t round = sweep->round;
	struct hop *hops = sweep->hops;
	uint32_t at = sender, length = 0;

	while (hops[at].round != round) {
		const uint8_t port = column[at];
		const uint32_t channel = switches[at].first_channel + port;
		const bool is_port = port <= switches[at].n_ports && port != NETDISC_NO_ROUTE;
		const int32_t next = is_port ? leads_to[channel] : LEADS_NO_FURTHER;

		hops[at] = (struct hop){ round, next, channel, sender, at, 0, port, FATE_LOOPS };
		if (next < 0) {
			hops[at].fate = (uint8_t)find_fate(sweep, at, port);
			sweep->visited[sweep->n_visited++] = at;
			break;
		}
		sweep->trail[length++] = at;
		at = (uint32_t)next;
	}

	const uint32_t last = hops[at].last;
	const uint8_t fate = hops[at].fate;
	for (uint32_t n_links = hops[at].n_links; length--;) {
		struct hop *hop = &hops[sweep->trail[length]];

		hop->last = last;
		hop->n_links = ++n_links;
		hop->fate = fate;
		sweep->visited[sweep->n_visited++] = sweep->trail[length];
	}
}

static void follow_all(struct sweep *sweep)
{
	const uint32_t *senders = sweep->network->senders;

	if (sweep->block != (int)(sweep->lid / LIDS_PER_BLOCK))
		load_block(sweep, sweep->lid / LIDS_PER_BLOCK);

	const uint8_t *column = sweep->columns + sweep->lid % LIDS_PER_BLOCK * sweep->column_size;
	sweep->round++;
	sweep->n_visited = 0;
	for (uint32_t i = sweep->island->first_sender; i < sweep->island->end_sender; i++)
		if (sweep_count_senders(sweep, senders[i]))
			follow(sweep, column, senders[i]);
}

static int visit_all(struct sweep *sweep, const struct netdisc_routing_options *options,
		     bool (*visit)(const struct sweep *sweep, void *data), void *data)
{
	const struct network *network = sweep->network;

	for (uint32_t i = 0; i < network->n_endpoints; i++) {
		const struct endpoint *destination = &network->endpoints[i];

		if (i % ENDPOINTS_PER_REPORT == 0 && options->progress &&
		    !options->progress(NETDISC_ROUTING_STEP_FOLLOWING, i, network->n_endpoints,
				       options->data))
			return -ECANCELED;
		sweep->destination = destination;
		sweep->island = &network->islands[network->switches[destination->at].island];
		for (unsigned offset = 0; offset < destination->n_lids; offset++) {
			sweep->lid = destination->lid + offset;
			follow_all(sweep);
			if (!visit(sweep, data))
				return 0;
		}
	}
	return 0;
}

int sweep_run(const struct network *network, const struct netdisc_routing_options *options,
	      bool (*visit)(const struct sweep *sweep, void *data), void *data)
{
	/* An odd number of cache lines keeps the columns from evicting each other. */
	const size_t column_size =
		(size_t)((network->n_switches / CACHE_LINE_BYTES + 1) | 1) * CACHE_LINE_BYTES;
	g_autofree struct hop *hops = g_new0(struct hop, network->n_switches);
	g_autofree uint32_t *visited = g_new(uint32_t, network->n_switches);
	g_autofree uint32_t *trail = g_new(uint32_t, network->n_switches);
	g_autofree uint8_t *columns = g_malloc_n(LIDS_PER_BLOCK, column_size);
	struct sweep sweep = {
		.network = network,
		.hops = hops,
		.visited = visited,
		.trail = trail,
		.columns = columns,
		.column_size = column_size,
		.block = -1,
	};

	return visit_all(&sweep, options, visit, data);
}
