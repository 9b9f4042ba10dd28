/* SPDX-License-Identifier: BSD-2-Clause */
/* Numbers a fabric's switches, channels and endpoints. */
#include "network.h"

#include "../../graph/link.h"

#include <madfsm/transport.h>

#define UNNUMBERED UINT32_MAX

enum { MOST_LIDS_OF_PORT = 128 };

static bool leads_to_switch(const struct netdisc_port *port)
{
	return port->peer && node_is_switch(port->peer->node);
}

/* A link that is up carries only SMPs until the manager has made it active. */
static bool may_be_active(const struct netdisc_port *port)
{
	const uint8_t state = link_get_state(port);

	return !state || state >= MADFSM_PORT_STATE_ACTIVE;
}

static bool has_unicast_lid(const struct netdisc_port *port)
{
	return port->lid && port->lid <= MADFSM_MAX_UNICAST_LID;
}

static bool is_endpoint(const struct netdisc_port *port, bool has_all_lids)
{
	if (!has_unicast_lid(port))
		return false;
	if (node_is_switch(port->node))
		return has_all_lids && !port->number;
	return port->peer && may_be_active(port) && (has_all_lids || !node_is_aggregation_node(port->node));
}

static void add_switch(struct network *network, const struct netdisc_node *node)
{
	network->switch_of_node[node->index] = network->n_switches;
	network->switches[network->n_switches++] = (struct net_switch){
		.node = node,
		.row = tables_find_row(network->tables, node->guid),
		.first_channel = network->n_channels,
		.island = network->n_islands,
		.n_ports = node->n_ports,
	};
	network->n_channels += node_count_slots(node);
	network->most_ports = MAX(network->most_ports, node->n_ports);
}

static void add_island(struct network *network, const struct netdisc_node *first)
{
	uint32_t at = network->n_switches;

	for (add_switch(network, first); at < network->n_switches; at++)
		FOR_EACH_PORT(port, network->switches[at].node)
			if (leads_to_switch(port) &&
			    network->switch_of_node[port->peer->node->index] == UNNUMBERED)
				add_switch(network, port->peer->node);
	network->n_islands++;
}

static void number_switches(struct network *network)
{
	const size_t n_nodes = netdisc_fabric_count_nodes(network->fabric);
	size_t n_switches = 0;

	network->switch_of_node = g_new(uint32_t, n_nodes);
	FOR_EACH_NODE(node, network->fabric) {
		network->switch_of_node[node->index] = UNNUMBERED;
		n_switches += node_is_switch(node);
	}
	network->switches = g_new0(struct net_switch, n_switches);
	FOR_EACH_NODE(node, network->fabric)
		if (node_is_switch(node) && network->switch_of_node[node->index] == UNNUMBERED)
			add_island(network, node);
}

static int32_t find_far_end(const struct network *network, const struct netdisc_port *port)
{
	if (!port->number || !may_be_active(port))
		return LEADS_NO_FURTHER;
	if (leads_to_switch(port))
		return (int32_t)network->switch_of_node[port->peer->node->index];
	if (port->link != NETDISC_LINK_UNKNOWN)
		return LEADS_NO_FURTHER;
	if (netdisc_port_has_loopback(port))
		return (int32_t)network->switch_of_node[port->node->index];
	return LEADS_TO_UNKNOWN;
}

static void connect_channels(struct network *network)
{
	network->leads_to = g_new(int32_t, network->n_channels);
	network->owner = g_new(uint32_t, network->n_channels);
	FOR_EACH_NODE(node, network->fabric) {
		if (!node_is_switch(node))
			continue;
		FOR_EACH_PORT(port, node) {
			const uint32_t channel = network_get_channel(network, port);

			network->leads_to[channel] = find_far_end(network, port);
			network->owner[channel] = network->switch_of_node[node->index];
		}
	}
}

static struct endpoint make_endpoint(const struct network *network, const struct netdisc_port *port)
{
	const uint32_t channel = network_get_channel(network, node_is_switch(port->node) ? port : port->peer);
	const unsigned n_lids = MIN(1U << port->lmc, MADFSM_MAX_UNICAST_LID + 1U - port->lid);

	return (struct endpoint){ port, network->owner[channel], channel, port->lid, (uint16_t)n_lids };
}

static int compare_endpoints(const void *a, const void *b)
{
	const struct endpoint *first = a, *second = b;

	return COMPARE(first->lid, second->lid) ?: COMPARE(first->channel, second->channel);
}

static void list_endpoints(struct network *network, bool has_all_lids)
{
	GArray *endpoints = g_array_new(FALSE, FALSE, sizeof(struct endpoint));

	FOR_EACH_NODE(node, network->fabric)
		FOR_EACH_PORT(port, node) {
			if (!is_endpoint(port, has_all_lids))
				continue;
			if (node_is_switch(node) || leads_to_switch(port)) {
				const struct endpoint endpoint = make_endpoint(network, port);

				g_array_append_val(endpoints, endpoint);
			} else {
				network->n_direct_senders += is_endpoint(port->peer, has_all_lids);
			}
		}
	g_array_sort(endpoints, compare_endpoints);
	network->n_endpoints = endpoints->len;
	network->endpoints = (struct endpoint *)g_array_free(endpoints, FALSE);
}

static bool lacks_lmc(const struct endpoint *endpoint)
{
	return !node_is_switch(endpoint->port->node) && netdisc_port_get_lmc(endpoint->port) < 0;
}

/* Whether each port without an LMC has room for @n_lids, and most get the last of those from their switch. */
static bool tables_show_lids(const struct network *network, unsigned n_lids)
{
	uint32_t n_ports = 0, n_delivered = 0;

	for (uint32_t i = 0; i < network->n_endpoints; i++) {
		const struct endpoint *endpoint = &network->endpoints[i];

		if (!lacks_lmc(endpoint))
			continue;
		if (endpoint->lid % n_lids)
			return false;
		n_ports++;
		n_delivered += network_forward(network, endpoint->at, endpoint->lid + n_lids - 1) ==
			       endpoint->channel;
	}
	return n_delivered > n_ports / 2;
}

/* Some files, such as a .lst, do not give the LMC. A manager gives all adapters the same one. */
static void infer_lmc(struct network *network)
{
	uint16_t n_lids = 1;

	while (n_lids < MOST_LIDS_OF_PORT && tables_show_lids(network, 2 * n_lids))
		n_lids *= 2;
	for (uint32_t i = 0; i < network->n_endpoints; i++)
		if (lacks_lmc(&network->endpoints[i]))
			network->endpoints[i].n_lids = n_lids;
}

static void list_senders(struct network *network)
{
	uint32_t n_senders = 0;

	network->islands = g_new0(struct island, network->n_islands);
	network->senders = g_new(uint32_t, network->n_switches);
	for (uint32_t i = 0; i < network->n_endpoints; i++) {
		struct net_switch *at = &network->switches[network->endpoints[i].at];
		const unsigned n_earlier = at->n_endpoints + at->is_endpoint;

		if (n_earlier < G_N_ELEMENTS(at->an_endpoint))
			at->an_endpoint[n_earlier] = i;
		if (network->endpoints[i].channel == at->first_channel)
			at->is_endpoint = true;
		else
			at->n_endpoints++;
		network->islands[at->island].n_endpoints++;
	}
	for (uint32_t i = 0; i < network->n_switches; i++) {
		const struct net_switch *at = &network->switches[i];
		struct island *island = &network->islands[at->island];

		if (!i || at->island != at[-1].island)
			island->first_sender = n_senders;
		if (at->n_endpoints || at->is_endpoint)
			network->senders[n_senders++] = i;
		island->end_sender = n_senders;
	}
}

void network_init(struct network *network, const struct netdisc_fabric *fabric,
		  const struct netdisc_tables *tables, bool has_all_lids)
{
	*network = (struct network){ netdisc_fabric_ref(fabric), netdisc_tables_ref(tables) };
	number_switches(network);
	connect_channels(network);
	list_endpoints(network, has_all_lids);
	infer_lmc(network);
	list_senders(network);
}

void network_clear(struct network *network)
{
	g_free(network->switches);
	g_free(network->endpoints);
	g_free(network->islands);
	g_free(network->senders);
	g_free(network->switch_of_node);
	g_free(network->leads_to);
	g_free(network->owner);
	netdisc_tables_unref(network->tables);
	netdisc_fabric_unref(network->fabric);
}

int64_t network_forward(const struct network *network, uint32_t at, unsigned lid)
{
	const struct net_switch *from = &network->switches[at];
	const int port = table_row_get_port(from->row, lid);

	if (port < 0 || port > from->n_ports || port == NETDISC_NO_ROUTE)
		return -1;
	return from->first_channel + (uint32_t)port;
}

int32_t network_get_next(const struct network *network, uint32_t at, unsigned lid)
{
	const int64_t channel = network_forward(network, at, lid);

	return channel < 0 ? LEADS_NO_FURTHER : network->leads_to[channel];
}

const struct endpoint *network_find_sender(const struct network *network, uint32_t at,
					   const struct endpoint *destination)
{
	const uint32_t *choices = network->switches[at].an_endpoint;

	return &network->endpoints[choices[&network->endpoints[choices[0]] == destination]];
}
