/* SPDX-License-Identifier: BSD-2-Clause */
/* The destinations on each link between switches, and the links that carry far more than their share. */
#include "../results.h"
#include "routing.h"

#include <netdisc/structure.h>

/*
 * A link is far above its siblings if it has this many times their mean, and the LIDs of this many ports
 * more. Engines that balance the whole fabric, such as dfsssp, leave smaller differences as a matter of
 * course.
 */
enum { UNEVEN_FACTOR = 2, UNEVEN_MARGIN = 8 };

static void add_to_tier(GArray *tier_loads, unsigned from, unsigned to, uint32_t load)
{
	const struct tier_load first = { from, to, 1, load, load };

	for (unsigned i = 0; i < tier_loads->len; i++) {
		struct tier_load *tier = &g_array_index(tier_loads, struct tier_load, i);

		if (tier->from != from || tier->to != to)
			continue;
		tier->n_links++;
		tier->least = MIN(tier->least, load);
		tier->most = MAX(tier->most, load);
		return;
	}
	g_array_append_val(tier_loads, first);
}

static int compare_tiers(const void *a, const void *b)
{
	const struct tier_load *first = a, *second = b;

	return COMPARE(first->from, second->from) ?: COMPARE(first->to, second->to);
}

void routing_sum_tiers(struct netdisc_routing *routing, const struct netdisc_structure *structure)
{
	const struct network *network = &routing->network;

	for (uint32_t at = 0; at < network->n_switches; at++)
		routing->tiers[at] = netdisc_structure_get_tier(structure, network->switches[at].node);
	for (uint32_t channel = 0; channel < network->n_channels; channel++)
		if (network->leads_to[channel] >= 0 && network_get_port(network, channel)->peer)
			add_to_tier(routing->tier_loads, routing->tiers[network->owner[channel]],
				    routing->tiers[network->leads_to[channel]], routing->loads[channel]);
	g_array_sort(routing->tier_loads, compare_tiers);
}

const struct netdisc_fabric *routing_get_fabric(const struct netdisc_routing *routing)
{
	return routing->network.fabric;
}

int64_t routing_get_load(const struct netdisc_routing *routing, const struct netdisc_port *port)
{
	if (!port->peer || !node_is_switch(port->node) || !node_is_switch(port->peer->node))
		return -1;
	return routing->loads[network_get_channel(&routing->network, port)];
}

static bool is_uplink(const struct netdisc_routing *routing, uint32_t channel)
{
	const struct network *network = &routing->network;

	return network->leads_to[channel] >= 0 &&
	       routing->tiers[network->leads_to[channel]] > routing->tiers[network->owner[channel]];
}

/*
 * Siblings are links that the manager could have taken instead: a switch's uplinks, or its links to one other
 * switch. The load on other links follows from what lies behind them.
 */
static bool are_siblings(const struct netdisc_routing *routing, uint32_t channel, uint32_t other)
{
	if (is_uplink(routing, channel))
		return is_uplink(routing, other);
	return routing->network.leads_to[channel] == routing->network.leads_to[other];
}

/* The loads on the siblings of one link. */
struct siblings {
	uint32_t count, least, most;
	uint64_t sum;
};

static struct siblings weigh_siblings(const struct netdisc_routing *routing, uint32_t channel)
{
	const struct net_switch *at = &routing->network.switches[routing->network.owner[channel]];
	struct siblings siblings = { .least = UINT32_MAX };

	for (uint32_t other = at->first_channel + 1; other <= at->first_channel + at->n_ports; other++) {
		if (other == channel || !are_siblings(routing, channel, other))
			continue;
		siblings.count++;
		siblings.sum += routing->loads[other];
		siblings.least = MIN(siblings.least, routing->loads[other]);
		siblings.most = MAX(siblings.most, routing->loads[other]);
	}
	return siblings;
}

static bool is_uneven(const struct netdisc_routing *routing, uint32_t channel, uint64_t margin)
{
	const uint64_t load = routing->loads[channel];

	if (load < margin)
		return false;

	const struct siblings siblings = weigh_siblings(routing, channel);
	return siblings.count && load * siblings.count >= UNEVEN_FACTOR * siblings.sum &&
	       load * siblings.count >= siblings.sum + margin * siblings.count;
}

static const struct netdisc_finding *add_warning(struct netdisc_findings *findings,
						 const struct netdisc_routing *routing, uint32_t channel)
{
	const struct siblings siblings = weigh_siblings(routing, channel);
	const struct netdisc_port *port = network_get_port(&routing->network, channel);
	const char *noun = is_uplink(routing, channel) ? "uplink" : "parallel link";
	g_autoptr(GString) others = g_string_new(NULL);

	if (siblings.count == 1)
		g_string_printf(others, "the other %s carries ", noun);
	else
		g_string_printf(others, "the %u other %ss carry ", siblings.count, noun);
	if (siblings.least < siblings.most)
		g_string_append_printf(others, "%u to ", siblings.least);
	return findings_add(findings, NETDISC_FINDING_UNEVEN_LOAD, port, port->peer,
			    "carries %u destinations; %s%u", routing->loads[channel], others->str,
			    siblings.most);
}

/* An engine that loads one switch unevenly does so with its whole tier, so a tier's warnings share a line. */
static void check_tier(struct netdisc_findings *findings, const struct netdisc_routing *routing,
		       const GArray *uneven, unsigned tier)
{
	const size_t first = netdisc_findings_count(findings);
	const struct netdisc_finding *fullest = NULL;
	uint32_t most = 0, n_switches = 0, last_switch = UINT32_MAX;

	for (unsigned i = 0; i < uneven->len; i++) {
		const uint32_t channel = g_array_index(uneven, uint32_t, i),
			       at = routing->network.owner[channel];

		if (routing->tiers[at] != tier)
			continue;

		const struct netdisc_finding *warning = add_warning(findings, routing, channel);
		n_switches += at != last_switch;
		last_switch = at;
		if (routing->loads[channel] > most) {
			most = routing->loads[channel];
			fullest = warning;
		}
	}
	if (fullest)
		findings_fold(findings, first,
			      "%zu links of %u switch%s carry at least twice as many destinations as their "
			      "siblings; the fullest is %s",
			      netdisc_findings_count(findings) - first, n_switches,
			      n_switches == 1 ? "" : "es", fullest->text);
}

/* A switch with unknown entries is left out, because they may be what its other links carry. */
static GArray *list_uneven_channels(const struct netdisc_routing *routing)
{
	const struct network *network = &routing->network;
	g_autofree bool *has_unknown = g_new0(bool, network->n_switches);
	GArray *channels = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	uint64_t lids_per_port = 1;

	for (unsigned i = 0; i < routing->faults->len; i++) {
		const struct fault *fault = routing->faults->pdata[i];

		has_unknown[fault->at] |= fault->fate == FATE_UNKNOWN;
	}
	for (uint32_t i = 0; i < network->n_endpoints; i++)
		lids_per_port = MAX(lids_per_port, network->endpoints[i].n_lids);
	for (uint32_t channel = 0; channel < network->n_channels; channel++)
		if (!has_unknown[network->owner[channel]] &&
		    is_uneven(routing, channel, UNEVEN_MARGIN * lids_per_port))
			g_array_append_val(channels, channel);
	return channels;
}

void routing_check_load(struct netdisc_findings *findings, const struct netdisc_routing *routing)
{
	g_autoptr(GArray) uneven = list_uneven_channels(routing);
	unsigned top_tier = 0;

	for (uint32_t at = 0; at < routing->network.n_switches; at++)
		top_tier = MAX(top_tier, routing->tiers[at]);
	for (unsigned tier = 0; tier <= top_tier; tier++)
		check_tier(findings, routing, uneven, tier);
}
