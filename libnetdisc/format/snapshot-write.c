/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a snapshot. */
#include "snapshot.h"

struct writer {
	GString *out;
	const struct madfsm_port_info *last_info;
};

static void put_header(GString *out, const struct netdisc_fabric *fabric)
{
	size_t n_ports = 0;

	FOR_EACH_NODE(node, fabric)
		n_ports += node->n_ports;
	bytes_put(out, SNAPSHOT_MAGIC, strlen(SNAPSHOT_MAGIC));
	bytes_put32(out, SNAPSHOT_VERSION);
	bytes_put64(out, 0); /* the size, once it is known */
	bytes_put32(out, fabric->nodes->len);
	bytes_put32(out, n_ports);
	bytes_put32(out, fabric->problems->len);
	bytes_put64(out, (uint64_t)MAX(fabric->time_us, -1));
	bytes_put8(out, fabric->has_origin);
	bytes_put64(out, fabric->origin.node_guid);
	bytes_put64(out, fabric->origin.port_guid);
	bytes_put8(out, fabric->origin.port);
}

static void put_port(struct writer *writer, const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port);
	bool same_info = info && writer->last_info && !memcmp(info, writer->last_info, sizeof *info);
	GString *out = writer->out;

	bytes_put8(out, port->link | (same_info ? SNAPSHOT_SAME_INFO : 0));
	bytes_put8(out, port->known | (port->mlnx_info ? SNAPSHOT_PORT_MLNX_INFO : 0));
	if (port->peer) {
		bytes_put32(out, port->peer->node->index);
		bytes_put8(out, port->peer->number);
	}
	if (port->known & PORT_GUID)
		bytes_put64(out, port->guid);
	if (port->known & PORT_LID)
		bytes_put16(out, port->lid);
	if (port->known & PORT_LMC)
		bytes_put8(out, port->lmc);
	if (port->known & PORT_STATE)
		bytes_put8(out, port->state);
	if (port->known & PORT_WIDTH)
		bytes_put8(out, port->width);
	if (port->known & PORT_SPEED)
		bytes_put8(out, port->speed);
	if (info && !same_info) {
		bytes_put(out, info, sizeof *info);
		writer->last_info = info;
	}
	if (port->mlnx_info)
		bytes_put(out, port->mlnx_info, sizeof *port->mlnx_info);
}

static void put_node(struct writer *writer, const struct netdisc_node *node)
{
	GString *out = writer->out;

	bytes_put64(out, node->guid);
	bytes_put8(out, node->type);
	bytes_put8(out, node->n_ports);
	bytes_put8(out, node->known | (node->mapped_name ? SNAPSHOT_NODE_NAME : 0));
	if (node->known & NODE_DESCRIPTION)
		bytes_put(out, node->description, strlen(node->description) + 1);
	if (node->known & NODE_VENDOR_ID)
		bytes_put32(out, node->vendor_id);
	if (node->known & NODE_DEVICE_ID)
		bytes_put16(out, node->device_id);
	if (node->known & NODE_SYSTEM_GUID)
		bytes_put64(out, node->system_guid);
	if (node->known & NODE_ENHANCED_PORT0)
		bytes_put8(out, node->enhanced_port0);
	if (node->known & NODE_INFO)
		bytes_put(out, &node->info, sizeof node->info);
	if (node->known & NODE_SWITCH_INFO)
		bytes_put(out, &node->switch_info, sizeof node->switch_info);
	if (node->mapped_name)
		bytes_put(out, node->mapped_name, strlen(node->mapped_name) + 1);
	FOR_EACH_PORT(port, node)
		put_port(writer, port);
}

static void put_problem(GString *out, const struct netdisc_problem *problem)
{
	bytes_put8(out, problem->kind);
	bytes_put16(out, problem->attribute);
	bytes_put64(out, problem->guid);
	bytes_put8(out, problem->port);
	bytes_put64(out, problem->other_guid);
	bytes_put8(out, problem->route.hops);
	bytes_put(out, problem->route.port + 1, problem->route.hops);
}

void snapshot_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	g_autoptr(GString) out = g_string_new(NULL);
	struct writer writer = { out };

	put_header(out, fabric);
	FOR_EACH_NODE(node, fabric)
		put_node(&writer, node);
	for (size_t i = 0; i < fabric->problems->len; i++)
		put_problem(out, netdisc_fabric_get_problem(fabric, i));

	uint64_t size = GUINT64_TO_LE(out->len + sizeof(uint32_t));
	memcpy(out->str + SNAPSHOT_SIZE_OFFSET, &size, sizeof size);
	bytes_put32(out, snapshot_checksum(out->str, out->len));
	fwrite(out->str, 1, out->len, stream);
}
