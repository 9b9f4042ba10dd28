/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the rows of the nodes and ports that differ between two fabrics. */
#include "write-fabric.h"

#include "schema.h"

#include <netdisc/algebra.h>

struct writer {
	struct store *store;
	struct revision revision;
	const struct netdisc_fabric *earlier, *later;
	const char *insert_node, *insert_port;
	GPtrArray *node_fields, *port_fields;
	GArray *row; /* the struct value of each column of the row that is being inserted */
};

static GPtrArray *list_fields(field_at_fn field_at)
{
	GPtrArray *fields = g_ptr_array_new();

	while (field_at(fields->len))
		g_ptr_array_add(fields, (void *)field_at(fields->len));
	return fields;
}

/* These two return @buffer, or NULL if the value is not known. */
static const struct netdisc_field_value *get_node_value(const struct netdisc_node *node,
							const struct netdisc_field *field,
							struct netdisc_field_value *buffer)
{
	return netdisc_node_get_field(node, field, buffer) == 0 ? buffer : NULL;
}

static const struct netdisc_field_value *get_port_value(const struct netdisc_port *port,
							const struct netdisc_field *field,
							struct netdisc_field_value *buffer)
{
	return netdisc_port_get_field(port, field, buffer) == 0 ? buffer : NULL;
}

static void append_field(GArray *row, const struct netdisc_field_value *value)
{
	const struct value column =
		value && value->bytes ? BLOB(value->bytes, value->size) : NUMBER_IF(value, value->number);

	g_array_append_val(row, column);
}

/* The first column is since_ms. */
static void insert_row(const struct writer *writer, const char *sql)
{
	sql_insert_dated(writer->store, sql, (void *)writer->row->data, writer->row->len);
	g_array_set_size(writer->row, 0);
}

/* ---- Ports ---- */

#define PORT_COLUMNS "since_ms, since_revision, guid, port, link, peer_guid, peer_port"

static uint64_t guid_of(const struct netdisc_port *port)
{
	return netdisc_node_get_guid(netdisc_port_get_node(port));
}

static unsigned get_stored_link(const struct netdisc_port *port)
{
	const enum netdisc_link link = netdisc_port_get_link(port);

	return link == NETDISC_LINK_UNKNOWN && netdisc_port_has_loopback(port) ? STORED_LOOPBACK : link;
}

static void insert_port(const struct writer *writer, const struct netdisc_port *port)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	const struct value columns[] = {
		REVISION_VALUES(writer->revision),     NUMBER(guid_of(port)),
		NUMBER(netdisc_port_get_number(port)), NUMBER(get_stored_link(port)),
		NUMBER_IF(peer, guid_of(peer)),        NUMBER_IF(peer, netdisc_port_get_number(peer)),
	};
	struct netdisc_field_value buffer;

	g_array_append_vals(writer->row, columns, G_N_ELEMENTS(columns));
	for (unsigned i = 0; i < writer->port_fields->len; i++)
		append_field(writer->row, get_port_value(port, writer->port_fields->pdata[i], &buffer));
	insert_row(writer, writer->insert_port);
}

/* Whether @earlier was linked, and @later, which may be NULL, is no longer linked to the same port. */
static bool has_lost_peer(const struct netdisc_port *earlier, const struct netdisc_port *later)
{
	const struct netdisc_port *before = netdisc_port_get_peer(earlier);
	const struct netdisc_port *after = later ? netdisc_port_get_peer(later) : NULL;

	return before && (!after || guid_of(before) != guid_of(after) ||
			  netdisc_port_get_number(before) != netdisc_port_get_number(after));
}

static bool port_has_changed(const struct writer *writer, const struct netdisc_port *earlier,
			     const struct netdisc_port *later)
{
	struct netdisc_field_value before, after;

	for (unsigned i = 0; i < writer->port_fields->len; i++) {
		const struct netdisc_field *field = writer->port_fields->pdata[i];

		if (netdisc_field_has_lasting_change(field, get_port_value(earlier, field, &before),
						     get_port_value(later, field, &after)))
			return true;
	}
	return get_stored_link(earlier) != get_stored_link(later) || has_lost_peer(earlier, later);
}

/* A link has one row, under whichever of its ports has the lower GUID and number. */
void write_flap(struct store *store, struct revision revision, const struct netdisc_port *port,
		uint64_t times)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	const bool is_first = guid_of(port) == guid_of(peer)
				      ? netdisc_port_get_number(port) < netdisc_port_get_number(peer)
				      : guid_of(port) < guid_of(peer);
	const struct netdisc_port *first = is_first ? port : peer, *second = is_first ? peer : port;

	SQL(store,
	    "INSERT OR IGNORE INTO flap (time_ms, revision, guid, port, peer_guid, peer_port, times)"
	    " VALUES (?, ?, ?, ?, ?, ?, ?)",
	    REVISION_VALUES(revision), NUMBER(guid_of(first)), NUMBER(netdisc_port_get_number(first)),
	    NUMBER(guid_of(second)), NUMBER(netdisc_port_get_number(second)), NUMBER(times));
}

/* Either port may be NULL. */
static void write_port(const struct writer *writer, const struct netdisc_port *earlier,
		       const struct netdisc_port *later)
{
	if (earlier && later && !port_has_changed(writer, earlier, later))
		return;
	if (earlier)
		SQL(writer->store,
		    "UPDATE port SET until_ms = ?, until_revision = ? WHERE guid = ? AND port = ? AND until_ms IS NULL",
		    REVISION_VALUES(writer->revision), NUMBER(guid_of(earlier)),
		    NUMBER(netdisc_port_get_number(earlier)));
	if (earlier && has_lost_peer(earlier, later))
		write_flap(writer->store, writer->revision, earlier, 1);
	if (later)
		insert_port(writer, later);
}

/* ---- Nodes ---- */

#define NODE_COLUMNS "since_ms, since_revision, guid, type, ports"

static void insert_node(const struct writer *writer, const struct netdisc_node *node)
{
	const struct value columns[] = {
		REVISION_VALUES(writer->revision),
		NUMBER(netdisc_node_get_guid(node)),
		NUMBER(netdisc_node_get_type(node)),
		NUMBER(netdisc_node_count_ports(node)),
	};
	struct netdisc_field_value buffer;

	g_array_append_vals(writer->row, columns, G_N_ELEMENTS(columns));
	for (unsigned i = 0; i < writer->node_fields->len; i++)
		append_field(writer->row, get_node_value(node, writer->node_fields->pdata[i], &buffer));
	insert_row(writer, writer->insert_node);
}

static bool node_has_changed(const struct writer *writer, const struct netdisc_node *earlier,
			     const struct netdisc_node *later)
{
	struct netdisc_field_value before, after;

	for (unsigned i = 0; i < writer->node_fields->len; i++) {
		const struct netdisc_field *field = writer->node_fields->pdata[i];

		if (netdisc_field_has_lasting_change(field, get_node_value(earlier, field, &before),
						     get_node_value(later, field, &after)))
			return true;
	}
	return netdisc_node_get_type(earlier) != netdisc_node_get_type(later) ||
	       netdisc_node_count_ports(earlier) != netdisc_node_count_ports(later);
}

/* Either node may be NULL. */
static void write_node(const struct writer *writer, const struct netdisc_node *earlier,
		       const struct netdisc_node *later)
{
	const bool has_changed = !earlier || !later || node_has_changed(writer, earlier, later);
	const unsigned n_earlier = earlier ? netdisc_node_count_ports(earlier) : 0;
	const unsigned n_later = later ? netdisc_node_count_ports(later) : 0;

	if (earlier && has_changed)
		SQL(writer->store,
		    "UPDATE node SET until_ms = ?, until_revision = ? WHERE guid = ? AND until_ms IS NULL",
		    REVISION_VALUES(writer->revision), NUMBER(netdisc_node_get_guid(earlier)));
	if (later && has_changed)
		insert_node(writer, later);
	for (unsigned number = 0; number <= MAX(n_earlier, n_later); number++)
		write_port(writer, earlier ? netdisc_node_get_port(earlier, number) : NULL,
			   later ? netdisc_node_get_port(later, number) : NULL);
}

/* Both fabrics list their nodes in the order of GUIDs, so one pass pairs them. */
static void write_nodes(const struct writer *writer, const struct netdisc_fabric *earlier,
			const struct netdisc_fabric *later)
{
	for (size_t i = 0, j = 0;;) {
		const struct netdisc_node *before = earlier ? netdisc_fabric_get_node(earlier, i) : NULL;
		const struct netdisc_node *after = netdisc_fabric_get_node(later, j);

		if (!before && !after)
			return;
		if (before && after && netdisc_node_get_guid(before) < netdisc_node_get_guid(after))
			after = NULL;
		else if (before && after && netdisc_node_get_guid(before) > netdisc_node_get_guid(after))
			before = NULL;
		write_node(writer, before, after);
		i += before != NULL;
		j += after != NULL;
	}
}

void write_fabric(struct store *store, struct revision revision, const struct netdisc_fabric *earlier,
		  const struct netdisc_fabric *later)
{
	if (!later || (earlier && netdisc_fabric_equal(earlier, later) &&
		       netdisc_fabric_count_problems(earlier) == netdisc_fabric_count_problems(later)))
		return;

	g_autoptr(GPtrArray) node_fields = list_fields(netdisc_node_field_at);
	g_autoptr(GPtrArray) port_fields = list_fields(netdisc_port_field_at);
	g_autoptr(GArray) row = g_array_new(FALSE, FALSE, sizeof(struct value));
	const struct writer writer = {
		.store = store,
		.revision = revision,
		.earlier = earlier,
		.later = later,
		.insert_node = schema_insert("node", NODE_COLUMNS, netdisc_node_field_at),
		.insert_port = schema_insert("port", PORT_COLUMNS, netdisc_port_field_at),
		.node_fields = node_fields,
		.port_fields = port_fields,
		.row = row,
	};

	write_nodes(&writer, earlier, later);
}
