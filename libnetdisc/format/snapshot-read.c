/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a snapshot. A right checksum is no reason to trust what it holds. */
#include "snapshot.h"

struct snapshot {
	struct reader *reader;
	struct bytes in;
	GPtrArray *nodes;
	uint32_t n_nodes, n_ports, n_problems;
	struct madfsm_port_info last_info;
	GArray *links; /* they can be made only when all nodes are there */
};

struct link {
	struct netdisc_port *port;
	uint32_t peer_index;
	uint8_t peer_number;
};

bool snapshot_recognise(struct span input)
{
	/* The rest of the magic number shows whether something has changed the line breaks. */
	return span_starts_with(input, "\x89NDS");
}

static int refuse(struct snapshot *snapshot, const char *why)
{
	return reader_fail(snapshot->reader, "the snapshot is damaged: %s", why);
}

/* Checks all that does not depend on the content, and leaves only that. */
static int open_envelope(struct snapshot *snapshot)
{
	struct span whole = snapshot->in.rest;
	struct reader *reader = snapshot->reader;
	struct bytes *in = &snapshot->in;

	if (span_length(whole) < SNAPSHOT_SIZE_OFFSET + sizeof(uint64_t) + sizeof(uint32_t))
		return reader_fail(reader, "the snapshot is truncated: it was cut short within its header");
	if (!span_take(&in->rest, SNAPSHOT_MAGIC))
		return refuse(snapshot, "its magic number is wrong; was it copied as text?");

	uint32_t version = bytes_take32(in);
	if (version != SNAPSHOT_VERSION)
		return reader_refuse_version(reader, "snapshot", version, SNAPSHOT_VERSION);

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

static const char *take_string(struct bytes *in)
{
	const char *string = in->rest.at, *end = memchr(string, '\0', span_length(in->rest));

	if (!end) {
		in->overrun = true;
		return "";
	}
	in->rest.at = end + 1;
	return string;
}

/* The attributes are put in place as they are, because the details beside them may be newer. */
static void read_port_attributes(struct snapshot *snapshot, struct netdisc_port *port, unsigned known,
				 bool same_info)
{
	if (known & PORT_INFO) {
		if (!same_info) {
			bytes_take(&snapshot->in, &snapshot->last_info, sizeof snapshot->last_info);
			madfsm_port_info_set_m_key(&snapshot->last_info, 0);
		}
		port->info = snapshot->last_info;
		port->known |= PORT_INFO;
	}
	if (known & SNAPSHOT_PORT_MLNX_INFO) {
		port->mlnx_info = g_malloc(sizeof *port->mlnx_info);
		bytes_take(&snapshot->in, port->mlnx_info, sizeof *port->mlnx_info);
	}
}

static int read_port(struct snapshot *snapshot, struct netdisc_port *port)
{
	struct bytes *in = &snapshot->in;
	unsigned first = bytes_take8(in), known = bytes_take8(in), link = first & ~SNAPSHOT_SAME_INFO;

	if (link > NETDISC_LINK_LINKED || (link && !port->number))
		return refuse(snapshot, "a port has an impossible link");
	if (link == NETDISC_LINK_LINKED) {
		struct link claim = { port, bytes_take32(in) };

		claim.peer_number = bytes_take8(in);
		g_array_append_val(snapshot->links, claim);
	} else {
		port->link = (uint8_t)link;
	}
	if (known & PORT_GUID)
		netdisc_port_set_guid(port, bytes_take64(in));
	if (known & PORT_LID)
		netdisc_port_set_lid(port, bytes_take16(in));
	if (known & PORT_LMC)
		netdisc_port_set_lmc(port, bytes_take8(in));
	if (known & PORT_STATE)
		netdisc_port_set_state(port, bytes_take8(in));
	if (known & PORT_WIDTH)
		netdisc_port_set_width(port, bytes_take8(in));
	if (known & PORT_SPEED)
		netdisc_port_set_speed(port, bytes_take8(in));
	read_port_attributes(snapshot, port, known, first & SNAPSHOT_SAME_INFO);
	if (port->known != (known & ~SNAPSHOT_PORT_MLNX_INFO))
		return refuse(snapshot,
			      "a port has a detail that is impossible, or that needs a newer netdisc");
	return 0;
}

static void read_node_details(struct bytes *in, struct netdisc_node *node)
{
	unsigned known = bytes_take8(in);

	if (known & NODE_DESCRIPTION)
		netdisc_node_set_description(node, take_string(in), DESCRIPTION_SIZE);
	if (known & NODE_VENDOR_ID)
		netdisc_node_set_vendor_id(node, bytes_take32(in));
	if (known & NODE_DEVICE_ID)
		netdisc_node_set_device_id(node, bytes_take16(in));
	if (known & NODE_SYSTEM_GUID)
		netdisc_node_set_system_guid(node, bytes_take64(in));
	if (known & NODE_ENHANCED_PORT0)
		netdisc_node_set_enhanced_port0(node, bytes_take8(in));
	if (known & NODE_INFO)
		bytes_take(in, &node->info, sizeof node->info);
	if (known & NODE_SWITCH_INFO)
		bytes_take(in, &node->switch_info, sizeof node->switch_info);
	if (known & SNAPSHOT_NODE_NAME)
		netdisc_node_set_name(node, take_string(in));
	node->known |= known & (NODE_INFO | NODE_SWITCH_INFO);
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
	read_node_details(in, node);
	FOR_EACH_PORT(port, node)
		r = r ?: read_port(snapshot, port);
	return r;
}

/* A port speaks once, so if each link is made by one end and confirmed by the other, all are symmetric. */
static int make_links(struct snapshot *snapshot)
{
	size_t n_made = 0;

	for (unsigned i = 0; i < snapshot->links->len; i++) {
		const struct link *link = &g_array_index(snapshot->links, struct link, i);
		struct netdisc_port *peer = NULL;

		if (link->peer_index < snapshot->nodes->len)
			peer = netdisc_node_edit_port(snapshot->nodes->pdata[link->peer_index],
						      link->peer_number);
		n_made += !link->port->peer;
		if (!peer || netdisc_port_connect(link->port, peer) < 0)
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

int snapshot_read(struct reader *reader, struct span input)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
	struct snapshot snapshot = { reader, { input }, .nodes = nodes, .links = links };
	int r = open_envelope(&snapshot) ?: read_header(&snapshot);

	for (uint32_t i = 0; !r && i < snapshot.n_nodes; i++)
		r = read_node(&snapshot);
	for (uint32_t i = 0; !r && i < snapshot.n_problems; i++)
		r = read_problem(&snapshot);
	if (!r && (snapshot.in.overrun || !span_is_empty(snapshot.in.rest) || snapshot.n_ports))
		return refuse(&snapshot, "its content does not match its header");
	return r ?: make_links(&snapshot);
}
