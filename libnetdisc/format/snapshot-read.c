/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a snapshot. A right checksum is no reason to trust what it holds. */
#include "snapshot.h"

struct snapshot {
	struct reader *reader;
	struct bytes in;
	GPtrArray *nodes;
	uint32_t version, n_nodes, n_ports, n_problems;
	struct span last_info; /* the PortInfo that was stored last */
	GArray *links;         /* links can be made only when all nodes are there */
};

/* A port that names its peer. Most ports need one of these, and indices are smaller than pointers. */
struct link {
	uint32_t index, peer_index;
	uint8_t number, peer_number;
};

bool snapshot_recognise(struct span input)
{
	/* The rest of the magic number shows whether something has changed the line breaks. */
	return span_starts_with(input, "\x89NDS");
}

static int refuse(struct snapshot *snapshot, const char *why)
{
	return snapshot_refuse(snapshot->reader, why);
}

/* Checks the magic number, version, size and checksum, and leaves only the content in snapshot->in. */
static int open_envelope(struct snapshot *snapshot)
{
	struct span whole = snapshot->in.rest;
	struct reader *reader = snapshot->reader;
	struct bytes *in = &snapshot->in;

	if (span_length(whole) < SNAPSHOT_SIZE_OFFSET + sizeof(uint64_t) + sizeof(uint32_t))
		return reader_fail(reader, "the snapshot is truncated: it was cut short within its header");
	if (!span_take(&in->rest, SNAPSHOT_MAGIC))
		return refuse(snapshot, "its magic number is wrong; was it copied as text?");

	snapshot->version = bytes_take32(in);
	if (snapshot->version != SNAPSHOT_PLAIN && snapshot->version != SNAPSHOT_SECTIONED)
		return reader_refuse_version(reader, "snapshot", snapshot->version, SNAPSHOT_SECTIONED);

	uint64_t size = bytes_take64(in);
	if (size > span_length(whole))
		return reader_fail(
			reader, "the snapshot is truncated: it was cut short after %zu of %" PRIu64 " bytes",
			span_length(whole), size);
	if (size < span_length(whole))
		return refuse(snapshot, "it is longer than its header says");

	in->rest.end -= sizeof(uint32_t);
	struct bytes tail = { .rest = { in->rest.end, whole.end } };
	if (bytes_take32(&tail) != snapshot_checksum(whole.at, size - sizeof(uint32_t)))
		return refuse(snapshot, "its checksum is wrong");
	return 0;
}

static int read_header(struct snapshot *snapshot)
{
	struct netdisc_builder *builder = snapshot->reader->builder;
	struct bytes *in = &snapshot->in;
	struct netdisc_origin origin;

	snapshot->n_nodes = bytes_take32(in);
	snapshot->n_ports = bytes_take32(in);
	snapshot->n_problems = bytes_take32(in);
	netdisc_builder_set_time_us(builder, (int64_t)bytes_take64(in));

	bool has_origin = bytes_take8(in);
	origin.node_guid = bytes_take64(in);
	origin.port_guid = bytes_take64(in);
	origin.port = bytes_take8(in);
	netdisc_builder_set_origin(builder, has_origin ? &origin : NULL);
	return reader_check_limits(snapshot->reader, snapshot->n_nodes, snapshot->n_ports);
}

/*
 * A PortInfo that equals the previous one is not stored, so it is read again from the previous one's bytes.
 */
FIELD_INLINE bool read_port_field(struct snapshot *snapshot, struct netdisc_port *port,
				  const struct netdisc_field *field, bool same_info)
{
	if (field->bit == PORT_INFO && same_info)
		return snapshot_take_value(&(struct bytes){ snapshot->last_info }, field, port);
	if (field->bit == PORT_INFO)
		snapshot->last_info = snapshot->in.rest;
	return snapshot_take_value(&snapshot->in, field, port);
}

static int read_port(struct snapshot *snapshot, struct netdisc_port *port)
{
	struct bytes *in = &snapshot->in;
	unsigned first = bytes_take8(in), known = bytes_take8(in), link = first & ~SNAPSHOT_SAME_INFO;

	if (link > NETDISC_LINK_LINKED || (link && !port->number))
		return refuse(snapshot, "a port has an impossible link");
	if (link == NETDISC_LINK_LINKED) {
		struct link claim = { snapshot->nodes->len - 1, bytes_take32(in), port->number };

		claim.peer_number = bytes_take8(in);
		g_array_append_val(snapshot->links, claim);
	} else {
		port->link = (uint8_t)link;
	}
	FOR_EACH_FIELD(field, port_fields, known)
		if (!read_port_field(snapshot, port, field, first & SNAPSHOT_SAME_INFO))
			return refuse(
				snapshot,
				"a port has a detail that is impossible, or that needs a newer netdisc");
	return 0;
}

static int read_node_fields(struct snapshot *snapshot, struct netdisc_node *node)
{
	unsigned known = bytes_take8(&snapshot->in);

	FOR_EACH_FIELD(field, node_fields, known & SNAPSHOT_CORE_NODE_FIELDS)
		if (!snapshot_take_value(&snapshot->in, field, node))
			return refuse(snapshot, "a node has a detail that is impossible");
	if (known & SNAPSHOT_NODE_NAME)
		netdisc_node_set_name(node, bytes_take_string(&snapshot->in));
	return 0;
}

static int read_node(struct snapshot *snapshot)
{
	struct bytes *in = &snapshot->in;
	uint64_t guid = bytes_take64(in);
	unsigned type = bytes_take8(in), n_ports = bytes_take8(in);
	struct netdisc_node *node;

	if (in->overrun || n_ports > snapshot->n_ports)
		return refuse(snapshot, "its nodes do not match its header");
	snapshot->n_ports -= n_ports;

	int r = reader_add_node(snapshot->reader, guid, type, n_ports, &node);
	if (r < 0)
		return r;
	g_ptr_array_add(snapshot->nodes, node);
	r = read_node_fields(snapshot, node);
	FOR_EACH_PORT(port, node)
		r = r ?: read_port(snapshot, port);
	return r;
}

/* Each port names its peer once. So the links are symmetric if there are half as many as such ports. */
static int make_links(struct snapshot *snapshot)
{
	size_t n_made = 0;

	for (unsigned i = 0; i < snapshot->links->len; i++) {
		const struct link *link = &g_array_index(snapshot->links, struct link, i);
		struct netdisc_port *port =
			netdisc_node_edit_port(snapshot->nodes->pdata[link->index], link->number);
		struct netdisc_port *peer = NULL;

		if (link->peer_index < snapshot->nodes->len)
			peer = netdisc_node_edit_port(snapshot->nodes->pdata[link->peer_index],
						      link->peer_number);
		n_made += !port->peer;
		if (!peer || netdisc_port_connect(port, peer) < 0)
			return refuse(snapshot, "its links contradict each other");
	}
	return 2 * n_made == snapshot->links->len ? 0 : refuse(snapshot, "a link has only one end");
}

static int read_problem(struct snapshot *snapshot)
{
	struct bytes *in = &snapshot->in;
	struct netdisc_problem problem = { .kind = bytes_take8(in) };

	problem.attribute = bytes_take16(in);
	problem.guid = bytes_take64(in);
	problem.port = bytes_take8(in);
	problem.other_guid = bytes_take64(in);
	problem.route.hops = bytes_take8(in);
	bytes_take(in, problem.route.port + 1, MIN(problem.route.hops, MADFSM_MAX_HOPS));
	return reader_add_problem(snapshot->reader, &problem);
}

/* Reads what is all of version 1's content, and the first section of version 2. */
static int read_core(struct snapshot *snapshot)
{
	int r = read_header(snapshot);

	for (uint32_t i = 0; !r && i < snapshot->n_nodes; i++)
		r = read_node(snapshot);
	for (uint32_t i = 0; !r && i < snapshot->n_problems; i++)
		r = read_problem(snapshot);
	if (!r && (snapshot->in.overrun || !span_is_empty(snapshot->in.rest) || snapshot->n_ports))
		return refuse(snapshot, "its content does not match its header");
	return r ?: make_links(snapshot);
}

/* The sections that may follow the core. Any other is from a later release, and is passed over. */
static const struct {
	const char *name;
	int (*read)(struct reader *reader, const GPtrArray *nodes, struct bytes *in);
} sections[] = {
	{ SNAPSHOT_NODE_FIELD_SECTION, snapshot_read_node_field },
	{ SNAPSHOT_PORT_FIELD_SECTION, snapshot_read_port_field },
	{ SNAPSHOT_COUNTERS_SECTION, snapshot_read_counters },
	{ SNAPSHOT_TABLES_SECTION, snapshot_read_tables },
	{ SNAPSHOT_COUNTER_DETAILS_SECTION, snapshot_read_counter_details },
};

static int read_section(struct snapshot *snapshot, struct bytes *file, bool is_first)
{
	const char *name = bytes_take_string(file);

	snapshot->in = (struct bytes){ bytes_take_span(file, bytes_take64(file)) };
	if (file->overrun)
		return refuse(snapshot, "a section goes beyond the end of the file");
	if (is_first != !strcmp(name, SNAPSHOT_CORE_SECTION))
		return refuse(snapshot, "its first section, and no other, must be the fabric");
	if (is_first)
		return read_core(snapshot);
	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
		if (!strcmp(name, sections[i].name))
			return sections[i].read(snapshot->reader, snapshot->nodes, &snapshot->in);
	return 0;
}

int snapshot_read(struct reader *reader, struct span input)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
	struct snapshot snapshot = { reader, { input }, .nodes = nodes, .links = links };
	int r = open_envelope(&snapshot);

	if (r < 0 || snapshot.version == SNAPSHOT_PLAIN)
		return r ?: read_core(&snapshot);

	struct bytes file = snapshot.in;
	r = read_section(&snapshot, &file, true);
	while (!r && !span_is_empty(file.rest))
		r = read_section(&snapshot, &file, false);
	return r;
}
