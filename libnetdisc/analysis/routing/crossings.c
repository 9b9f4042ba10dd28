/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists the paths whose SLs decide whether a cycle is a credit loop. */
#include "lanes.h"

struct cycle *routing_find_unchecked_cycle(const struct netdisc_routing *routing, uint32_t first,
					   uint32_t second)
{
	const uint32_t knot = routing->knots[first];

	if (!knot || knot != routing->knots[second])
		return NULL;

	struct cycle *cycle = &g_array_index(routing->cycles, struct cycle, knot - 1);
	return cycle->state == CYCLE_UNCHECKED ? cycle : NULL;
}

int crossing_compare(const void *a, const void *b)
{
	const struct crossing *first = a, *second = b;

	return COMPARE(first->source_lid, second->source_lid)
		       ?: COMPARE(first->destination_lid, second->destination_lid);
}

static void add_crossing(GArray *crossings, const struct endpoint *source, unsigned offset, unsigned lid)
{
	const struct crossing crossing = { source->channel, (uint16_t)(source->lid + offset), (uint16_t)lid };

	g_array_append_val(crossings, crossing);
}

/* ---- One for each step of a cycle ---- */

struct example_search {
	GArray *crossings;
	uint32_t
		*wanted; /* by channel: the next one of its cycle, until a path has taken both; otherwise 0 */
	size_t n_wanted;
};

static bool take_examples(const struct sweep *sweep, void *data)
{
	struct example_search *search = data;

	for (uint32_t i = 0; i < sweep->n_visited; i++) {
		const struct hop *hop = &sweep->hops[sweep->visited[i]];

		if (!hop_has_dependency(hop) ||
		    search->wanted[hop->channel] != sweep->hops[hop->next].channel)
			continue;
		add_crossing(search->crossings,
			     network_find_sender(sweep->network, hop->sender, sweep->destination), 0,
			     sweep->lid);
		search->wanted[hop->channel] = 0;
		search->n_wanted--;
	}
	return search->n_wanted;
}

int crossings_find_examples(const struct netdisc_routing *routing,
			    const struct netdisc_routing_options *options, GArray **ret)
{
	g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(struct crossing));
	g_autofree uint32_t *wanted = g_new0(uint32_t, routing->network.n_channels);
	struct example_search search = { crossings, wanted };

	for (unsigned i = 0; i < routing->cycles->len; i++) {
		const struct cycle *cycle = &g_array_index(routing->cycles, struct cycle, i);
		const struct cycle_link *links = (const struct cycle_link *)cycle->links->data;

		for (unsigned j = 0; cycle->state == CYCLE_UNCHECKED && j < cycle->links->len; j++) {
			wanted[links[j].channel] = links[(j + 1) % cycle->links->len].channel;
			search.n_wanted++;
		}
	}

	const int r = sweep_run(&routing->network, options, take_examples, &search);
	if (r < 0)
		return r;
	g_array_sort(crossings, crossing_compare);
	*ret = g_steal_pointer(&crossings);
	return 0;
}

/* ---- All ---- */

struct full_search {
	const struct netdisc_routing *routing;
	GArray *crossings;
	bool *crosses; /* by switch: its path to the current LID is a crossing */
};

/* An engine may give each LID of a source its own SL. */
static bool take_all(const struct sweep *sweep, void *data)
{
	struct full_search *search = data;
	const struct network *network = sweep->network;
	bool has_any = false;

	memset(search->crosses, 0, network->n_switches * sizeof *search->crosses);
	for (uint32_t i = 0; i < sweep->n_visited; i++) {
		const struct hop *hop = &sweep->hops[sweep->visited[i]];

		if (hop_has_dependency(hop) && (search->crosses[hop->next] ||
						routing_find_unchecked_cycle(search->routing, hop->channel,
									     sweep->hops[hop->next].channel)))
			has_any = search->crosses[sweep->visited[i]] = true;
	}
	for (uint32_t i = 0; has_any && i < network->n_endpoints; i++) {
		const struct endpoint *source = &network->endpoints[i];

		if (!search->crosses[source->at] || source == sweep->destination)
			continue;
		for (unsigned offset = 0; offset < source->n_lids; offset++)
			add_crossing(search->crossings, source, offset, sweep->lid);
		if (search->crossings->len > MAX_CROSSINGS)
			return false;
	}
	return true;
}

int crossings_find_all(const struct netdisc_routing *routing, const struct netdisc_routing_options *options,
		       GArray **ret)
{
	g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(struct crossing));
	g_autofree bool *crosses = g_new(bool, routing->network.n_switches);
	const int r = sweep_run(&routing->network, options, take_all,
				&(struct full_search){ routing, crossings, crosses });

	if (r < 0)
		return r;
	if (crossings->len > MAX_CROSSINGS)
		return -E2BIG;
	g_array_sort(crossings, crossing_compare);
	*ret = g_steal_pointer(&crossings);
	return 0;
}
