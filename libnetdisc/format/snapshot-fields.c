/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The sections of a snapshot for the fields that its core does not hold. A value that a stored attribute
 * gives needs no entry, which is why an ordinary scan needs no section and stays version 1.
 */
#include "snapshot.h"

/* A section is begun at its first entry, so that a field with no entries has none. */
struct section {
	GString *out;
	const char *name;
	const struct netdisc_field *field;
	size_t start; /* 0 until it is begun */
};

/* @port is NULL for a node's field. */
static void put_entry(struct section *section, const struct netdisc_node *node,
		      const struct netdisc_port *port)
{
	const void *owner = port ? (const void *)port : node;
	GString *out = section->out;
	struct netdisc_field_value value = { 0 };

	if (!section->start) {
		section->start = snapshot_begin_section(out, section->name);
		bytes_put_string(out, netdisc_field_get_name(section->field));
	}

	bool is_known = field_get(section->field, owner, &value);
	bytes_put32(out, node->index);
	if (port)
		bytes_put8(out, port->number);
	bytes_put8(out, is_known);
	if (is_known)
		snapshot_put_value(out, section->field, &value);
}

static void end_section(const struct section *section)
{
	if (section->start)
		snapshot_end_section(section->out, section->start);
}

void snapshot_put_field_sections(GString *out, const struct netdisc_fabric *fabric)
{
	FOR_EACH_FIELD(field, node_fields, ~SNAPSHOT_CORE_NODE_FIELDS) {
		struct section section = { out, SNAPSHOT_NODE_FIELD_SECTION, field };

		FOR_EACH_NODE(node, fabric)
			if (!field_follows_from_source(field, node))
				put_entry(&section, node, NULL);
		end_section(&section);
	}
	FOR_EACH_FIELD(field, port_fields, ~SNAPSHOT_CORE_PORT_FIELDS) {
		struct section section = { out, SNAPSHOT_PORT_FIELD_SECTION, field };

		FOR_EACH_NODE(node, fabric)
			FOR_EACH_PORT(port, node)
				if (!field_follows_from_source(field, port))
					put_entry(&section, node, port);
		end_section(&section);
	}
}

static int read_entry(struct reader *reader, const GPtrArray *nodes, struct bytes *in,
		      const struct netdisc_field *field, bool is_of_port)
{
	uint32_t index = bytes_take32(in);
	unsigned number = is_of_port ? bytes_take8(in) : 0, is_known = bytes_take8(in);
	void *owner = index < nodes->len ? nodes->pdata[index] : NULL;

	if (owner && is_of_port)
		owner = netdisc_node_edit_port(owner, number);
	if (!owner || in->overrun || is_known > 1 || (is_known && !snapshot_take_value(in, field, owner)))
		return reader_fail(reader,
				   "the snapshot is damaged: an entry for %s is impossible or cut short",
				   netdisc_field_get_name(field));
	if (!is_known)
		field_forget(field, owner);
	return 0;
}

/* A field that a later release has added is not in the table, and is passed over. */
static int read_field(struct reader *reader, const GPtrArray *nodes, struct bytes *in,
		      const struct netdisc_field *table, uint32_t bits)
{
	const char *name = bytes_take_string(in);
	int r = in->overrun ? snapshot_refuse(reader, "a section does not name its field") : 0;

	FOR_EACH_FIELD(field, table, bits)
		if (!strcmp(name, netdisc_field_get_name(field)))
			while (!r && !span_is_empty(in->rest))
				r = read_entry(reader, nodes, in, field, table == port_fields);
	return r;
}

int snapshot_read_node_field(struct reader *reader, const GPtrArray *nodes, struct bytes *in)
{
	return read_field(reader, nodes, in, node_fields, ~SNAPSHOT_CORE_NODE_FIELDS);
}

int snapshot_read_port_field(struct reader *reader, const GPtrArray *nodes, struct bytes *in)
{
	return read_field(reader, nodes, in, port_fields, ~SNAPSHOT_CORE_PORT_FIELDS);
}
