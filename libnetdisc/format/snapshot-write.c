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
	bytes_put32(out, fabric->nodes->len);
	bytes_put32(out, n_ports);
	bytes_put32(out, fabric->problems->len);
	bytes_put64(out, (uint64_t)MAX(fabric->time_us, -1));
	bytes_put8(out, fabric->has_origin);
	bytes_put64(out, fabric->origin.node_guid);
	bytes_put64(out, fabric->origin.port_guid);
	bytes_put8(out, fabric->origin.port);
}

FIELD_INLINE void put_fields(GString *out, const struct netdisc_field *table, uint32_t bits,
			     const void *owner)
{
	struct netdisc_field_value value;

	FOR_EACH_FIELD(field, table, bits)
		if (field_get(field, owner, &value))
			snapshot_put_value(out, field, &value);
}

static void put_port(struct writer *writer, const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port);
	bool same_info = info && writer->last_info && !memcmp(info, writer->last_info, sizeof *info);
	const uint32_t known = port->known & SNAPSHOT_CORE_PORT_FIELDS;
	GString *out = writer->out;

	bytes_put8(out, port->link | (same_info ? SNAPSHOT_SAME_INFO : 0));
	bytes_put8(out, known);
	if (port->peer) {
		bytes_put32(out, port->peer->node->index);
		bytes_put8(out, port->peer->number);
	}
	put_fields(out, port_fields, same_info ? known & ~PORT_INFO : known, port);
	writer->last_info = info ?: writer->last_info;
}

static void put_node(struct writer *writer, const struct netdisc_node *node)
{
	const uint32_t known = node->known & SNAPSHOT_CORE_NODE_FIELDS;
	GString *out = writer->out;

	bytes_put64(out, node->guid);
	bytes_put8(out, node->type);
	bytes_put8(out, node->n_ports);
	bytes_put8(out, known | (node->mapped_name ? SNAPSHOT_NODE_NAME : 0));
	put_fields(out, node_fields, known, node);
	if (node->mapped_name)
		bytes_put_string(out, node->mapped_name);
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

static void put_core(GString *out, const struct netdisc_fabric *fabric)
{
	struct writer writer = { out };

	put_header(out, fabric);
	FOR_EACH_NODE(node, fabric)
		put_node(&writer, node);
	for (size_t i = 0; i < fabric->problems->len; i++)
		put_problem(out, netdisc_fabric_get_problem(fabric, i));
}

static bool has_later_problem(const struct netdisc_fabric *fabric)
{
	for (size_t i = 0; i < fabric->problems->len; i++)
		if ((unsigned)netdisc_fabric_get_problem(fabric, i)->kind > SNAPSHOT_LAST_PLAIN_PROBLEM)
			return true;
	return false;
}

void snapshot_write(const struct netdisc_survey *survey, FILE *stream)
{
	const struct netdisc_fabric *fabric = survey->fabric;
	g_autoptr(GString) out = g_string_new(SNAPSHOT_MAGIC), sections = g_string_new(NULL);

	snapshot_put_field_sections(sections, fabric);
	if (survey->counters)
		snapshot_put_counters(sections, survey->counters);

	const bool is_plain = !sections->len && !survey->tables && !has_later_problem(fabric);
	bytes_put32(out, is_plain ? SNAPSHOT_PLAIN : SNAPSHOT_SECTIONED);
	bytes_put64(out, 0); /* room for the file's size */
	if (is_plain) {
		put_core(out, fabric);
	} else {
		size_t start = snapshot_begin_section(out, SNAPSHOT_CORE_SECTION);

		put_core(out, fabric);
		snapshot_end_section(out, start);
		bytes_put(out, sections->str, sections->len);
		if (survey->tables)
			snapshot_put_tables(out, survey->tables);
	}
	bytes_patch64(out, SNAPSHOT_SIZE_OFFSET, out->len + sizeof(uint32_t));
	bytes_put32(out, snapshot_checksum(out->str, out->len));
	fwrite(out->str, 1, out->len, stream);
}
