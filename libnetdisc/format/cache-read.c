/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads ibnetdiscover's cache file, in which an attribute that never arrived is all zeros. */
#include "cache.h"

struct stored_port {
	struct cache_port record;
	struct netdisc_port *port;
};

struct cache {
	struct reader *reader;
	struct bytes in;
	uint32_t n_nodes, n_ports;
	struct netdisc_origin origin;
	bool has_origin;
	struct stored_port *ports;
};

bool cache_recognise(struct span input)
{
	return span_starts_with(input, CACHE_MAGIC);
}

static int refuse_short(struct cache *cache)
{
	return reader_fail(cache->reader, "the cache is truncated: it was cut short before its last port");
}

static int read_header(struct cache *cache)
{
	struct bytes *in = &cache->in;
	const struct cache_header header = cache_take_header(in);

	cache->n_nodes = header.n_nodes;
	cache->n_ports = header.n_ports;
	cache->origin.node_guid = header.origin_guid;
	cache->has_origin = header.max_hops != CACHE_NO_ORIGIN_HOPS;
	if (in->overrun)
		return refuse_short(cache);
	if (header.version != CACHE_VERSION)
		return reader_refuse_version(cache->reader, "cache", header.version, CACHE_VERSION);

	/* The count includes each switch's port 0, and the limit does not. */
	int r = reader_check_limits(cache->reader, cache->n_nodes,
				    cache->n_ports - MIN(cache->n_ports, cache->n_nodes));
	uint64_t least =
		(uint64_t)cache->n_nodes * CACHE_NODE_BYTES + (uint64_t)cache->n_ports * CACHE_PORT_BYTES;
	return !r && least > span_length(in->rest) ? refuse_short(cache) : r;
}

/* Our writer makes up a NodeInfo that it lacks, with base version 0. Its zero fields are then unknown. */
static void set_node_info(struct netdisc_node *node, const struct madfsm_node_info *info)
{
	netdisc_node_set_info(node, info);
	if (node_is_switch(node) && madfsm_node_info_get_port_guid(info))
		netdisc_port_set_guid(node->ports, madfsm_node_info_get_port_guid(info));
	if (madfsm_node_info_get_base_version(info))
		return;
	node->info = (struct madfsm_node_info){ 0 };
	node->known = (node->vendor_id ? NODE_VENDOR_ID : 0) | (node->device_id ? NODE_DEVICE_ID : 0) |
		      (node->system_guid ? NODE_SYSTEM_GUID : 0);
}

static int read_node(struct cache *cache)
{
	static const struct madfsm_switch_info no_switch_info;
	const struct cache_node record = cache_take_node(&cache->in);
	struct madfsm_switch_info switch_info;
	struct madfsm_node_info info;
	struct netdisc_node *node;
	int r = cache->in.overrun
			? refuse_short(cache)
			: reader_add_node(cache->reader, record.guid, record.type, record.n_ports, &node);

	if (r < 0)
		return r;
	memcpy(&switch_info, record.switch_info, sizeof switch_info);
	memcpy(&info, record.info, sizeof info);
	set_node_info(node, &info);
	if (*record.description)
		netdisc_node_set_description(node, record.description, sizeof record.description);
	if (node_is_switch(node) && memcmp(&switch_info, &no_switch_info, sizeof switch_info) != 0)
		netdisc_node_set_switch_info(node, &switch_info);
	if (node_is_switch(node) && record.enhanced_port0)
		netdisc_node_set_enhanced_port0(node, true);
	if (record.guid == cache->origin.node_guid) {
		cache->origin.port_guid = madfsm_node_info_get_port_guid(&info);
		cache->origin.port = node_is_switch(node) ? 0 : madfsm_node_info_get_local_port_num(&info);
	}
	return 0;
}

static int read_port(struct cache *cache, struct stored_port *stored)
{
	stored->record = cache_take_port(&cache->in);
	if (cache->in.overrun)
		return refuse_short(cache);
	return reader_find_port(cache->reader, stored->record.node_guid, stored->record.key.number,
				&stored->port);
}

static void set_port_info(const struct stored_port *stored)
{
	struct netdisc_port *port = stored->port;
	struct madfsm_port_info info;

	memcpy(&info, stored->record.info, sizeof info);
	if (!node_is_switch(port->node) && stored->record.key.guid &&
	    madfsm_port_info_get_local_port_num(&info) != CACHE_NO_PORT_GUID)
		netdisc_port_set_guid(port, stored->record.key.guid);
	if (madfsm_port_info_get_port_physical_state(&info) || madfsm_port_info_get_capability_mask(&info) ||
	    madfsm_port_info_get_port_state(&info) || madfsm_port_info_get_link_width_active(&info) ||
	    madfsm_port_info_get_link_speed_active(&info))
		netdisc_port_set_info(port, &info, NULL);
	if (port->state == MADFSM_PORT_STATE_DOWN && !stored->record.has_peer)
		netdisc_port_set_down(port);
}

/* Our writer makes up a PortInfo that it lacks. That is not kept, and a zero LID or LMC in it is unknown. */
static void drop_made_up_info(struct netdisc_port *port)
{
	bool is_real = madfsm_port_info_get_port_physical_state(&port->info) ||
		       madfsm_port_info_get_link_width_supported(&port->info);

	if (is_real)
		return;
	if (port->speed == NETDISC_SPEED_QDR &&
	    madfsm_port_info_get_link_speed_enabled(&port->info) == CACHE_MADE_UP_FDR10)
		netdisc_port_set_speed(port, NETDISC_SPEED_FDR10);
	port->info = (struct madfsm_port_info){ 0 };
	port->known &= ~(PORT_INFO | (port->lid ? 0 : PORT_LID) | (port->lmc ? 0 : PORT_LMC));
}

static void add_loopback(struct cache *cache, const struct netdisc_port *port)
{
	const struct netdisc_problem plug = {
		.kind = NETDISC_PROBLEM_LOOPBACK,
		.attribute = MADFSM_ATTR_NODE_INFO,
		.port = port->number,
		.guid = port->node->guid,
	};

	netdisc_builder_add_problem(cache->reader->builder, &plug);
}

/*
 * A lost PortInfo leaves a port out of the file, or leaves it with GUID 0. A link to such a port is taken
 * only if that one names it back; otherwise the port stays unknown.
 */
static int make_links(struct cache *cache)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new(cache_key_hash, cache_keys_equal);

	for (uint32_t i = 0; i < cache->n_ports; i++)
		if (cache->ports[i].record.key.guid)
			g_hash_table_add(by_key, &cache->ports[i]);
	for (const struct stored_port *own = cache->ports; own < cache->ports + cache->n_ports; own++) {
		const struct stored_port *peer =
			own->record.has_peer ? g_hash_table_lookup(by_key, &own->record.peer_key) : NULL;

		if (peer == own)
			add_loopback(cache, own->port);
		if (!peer || peer == own)
			continue;
		if (!peer->record.has_peer || !cache_keys_equal(&peer->record.peer_key, &own->record.key) ||
		    netdisc_port_connect(own->port, peer->port) < 0)
			return reader_fail(
				cache->reader,
				"the cache contradicts itself: %s port %u leads to a port that does not lead back",
				netdisc_node_get_name(own->port->node), own->port->number);
	}
	return 0;
}

static void set_port_details(struct cache *cache)
{
	/* Each port 0 is set first, because its capabilities decide how the switch's other ports are read. */
	for (unsigned numbered = 0; numbered <= 1; numbered++)
		for (uint32_t i = 0; i < cache->n_ports; i++)
			if (!!cache->ports[i].record.key.number == numbered)
				set_port_info(&cache->ports[i]);
	for (uint32_t i = 0; i < cache->n_ports; i++)
		drop_made_up_info(cache->ports[i].port);
}

int cache_read(struct reader *reader, struct span input)
{
	struct cache cache = { reader, { input } };
	int r = read_header(&cache);

	if (r < 0)
		return r;

	g_autofree struct stored_port *ports = g_new0(struct stored_port, cache.n_ports + 1);
	cache.ports = ports;
	for (uint32_t i = 0; !r && i < cache.n_nodes; i++)
		r = read_node(&cache);
	for (uint32_t i = 0; !r && i < cache.n_ports; i++)
		r = read_port(&cache, &ports[i]);
	if (r)
		return r;
	if (!span_is_empty(cache.in.rest))
		return reader_fail(reader, "the cache is damaged: it is longer than its header says");
	if (!netdisc_builder_edit_node(reader->builder, cache.origin.node_guid))
		return reader_fail(reader,
				   "the cache is damaged: it lacks the node that the scan started from");
	netdisc_builder_set_origin(reader->builder, cache.has_origin ? &cache.origin : NULL);
	set_port_details(&cache);
	return make_links(&cache);
}
