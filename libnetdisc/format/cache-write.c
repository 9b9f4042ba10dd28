/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes ibnetdiscover's cache file. */
#include "attributes.h"
#include "cache.h"

#include <netdisc/bfs.h>

/* A port that is left out, or that is up with no peer, reads back as unknown. */
static bool is_stored(const struct netdisc_port *port)
{
	if (!port->number || port->link != NETDISC_LINK_UNKNOWN)
		return true;
	return port->known & PORT_INFO && port->state > MADFSM_PORT_STATE_DOWN;
}

static unsigned count_stored(const struct netdisc_node *node)
{
	unsigned count = 0;

	FOR_EACH_PORT(port, node)
		count += is_stored(port);
	return count;
}

int cache_check(const struct netdisc_fabric *fabric, struct madfsm_error *error)
{
	if (!fabric->nodes->len)
		return madfsm_error_set(error, -EINVAL,
					"a cache cannot hold a fabric with no nodes; use a snapshot");
	FOR_EACH_NODE(node, fabric)
		if (count_stored(node) > UINT8_MAX)
			return madfsm_error_set(error, -E2BIG,
						"a cache cannot hold the %u ports of %s; use a snapshot",
						node->n_ports, netdisc_node_get_name(node));
	return 0;
}

static uint32_t count_hops(const struct netdisc_fabric *fabric, const struct netdisc_node *origin)
{
	struct netdisc_bfs *bfs;

	if (netdisc_bfs_new(fabric, origin, fabric->origin.port, &bfs) < 0)
		return 0;

	uint32_t hops = netdisc_bfs_get_max_hops(bfs);
	netdisc_bfs_free(bfs);
	return hops;
}

static void put_header(GString *out, const struct netdisc_fabric *fabric)
{
	const struct netdisc_node *origin =
		fabric->has_origin ? netdisc_fabric_find_node(fabric, fabric->origin.node_guid) : NULL;
	size_t n_ports = 0;

	FOR_EACH_NODE(node, fabric)
		n_ports += count_stored(node);
	bytes_put(out, CACHE_MAGIC, strlen(CACHE_MAGIC));
	bytes_put32(out, CACHE_VERSION);
	bytes_put32(out, fabric->nodes->len);
	bytes_put32(out, n_ports);
	bytes_put64(out, (origin ?: netdisc_fabric_get_node(fabric, 0))->guid);
	bytes_put32(out, origin ? count_hops(fabric, origin) : CACHE_NO_ORIGIN_HOPS);
}

static void put_attribute(GString *out, const void *attribute, size_t size)
{
	static const uint8_t padding[CACHE_ATTRIBUTE_BYTES];

	bytes_put(out, attribute, size);
	bytes_put(out, padding, sizeof padding - size);
}

static void put_key(GString *out, const struct netdisc_port *port)
{
	bytes_put64(out, port ? port_get_key_guid(port) : 0);
	bytes_put8(out, port ? port->number : 0);
}

/* The stock tools take the origin's port from its NodeInfo. */
static struct madfsm_node_info make_info(const struct netdisc_node *node, const struct netdisc_fabric *fabric)
{
	struct madfsm_node_info info = node_make_info(node);
	const struct netdisc_port *port = node->ports;

	while (!node_is_switch(node) && !port->peer && port->number < node->n_ports)
		port++;
	madfsm_node_info_set_port_guid(&info, port->guid);
	madfsm_node_info_set_local_port_num(&info, port->number);
	if (fabric->has_origin && node->guid == fabric->origin.node_guid) {
		madfsm_node_info_set_local_port_num(&info, fabric->origin.port);
		if (!node_is_switch(node))
			madfsm_node_info_set_port_guid(&info, fabric->origin.port_guid);
	}
	return info;
}

static void put_node(GString *out, const struct netdisc_node *node, const struct netdisc_fabric *fabric)
{
	struct madfsm_node_info info = make_info(node, fabric);

	bytes_put16(out, node_is_switch(node) ? node->ports->lid : 0);
	bytes_put8(out, node_is_switch(node) ? node->ports->lmc : 0);
	bytes_put8(out, node->enhanced_port0);
	put_attribute(out, &node->switch_info, sizeof node->switch_info);
	bytes_put64(out, node->guid);
	bytes_put8(out, node->type);
	bytes_put8(out, node->n_ports);
	put_attribute(out, &info, sizeof info);
	put_attribute(out, node->description, DESCRIPTION_SIZE);
	bytes_put8(out, count_stored(node));
	FOR_EACH_PORT(port, node)
		if (is_stored(port))
			put_key(out, port);
}

static struct madfsm_port_info make_port_info(const struct netdisc_port *port)
{
	struct madfsm_port_info info = port_make_info(port);

	if (port->link == NETDISC_LINK_DOWN)
		madfsm_port_info_set_port_state(&info, MADFSM_PORT_STATE_DOWN);
	if (!(port->known & PORT_INFO) && port->speed == NETDISC_SPEED_FDR10)
		madfsm_port_info_set_link_speed_enabled(&info, CACHE_MADE_UP_FDR10);
	if (!port_get_base(port)->guid)
		madfsm_port_info_set_local_port_num(&info, CACHE_NO_PORT_GUID);
	return info;
}

static void put_port(GString *out, const struct netdisc_port *port)
{
	struct madfsm_port_info info = make_port_info(port);

	put_key(out, port);
	bytes_put8(out, 0); /* its number on a chassis */
	bytes_put16(out, port_get_base(port)->lid);
	bytes_put8(out, port_get_base(port)->lmc);
	put_attribute(out, &info, sizeof info);
	bytes_put64(out, port->node->guid);
	bytes_put8(out, port->peer != NULL);
	put_key(out, port->peer);
}

static void flush(GString *out, FILE *stream)
{
	fwrite(out->str, 1, out->len, stream);
	g_string_truncate(out, 0);
}

void cache_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	g_autoptr(GString) out = g_string_new(NULL);

	put_header(out, fabric);
	FOR_EACH_NODE(node, fabric) {
		put_node(out, node, fabric);
		flush(out, stream);
	}
	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_PORT(port, node)
			if (is_stored(port))
				put_port(out, port);
		flush(out, stream);
	}
}
