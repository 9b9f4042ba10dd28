/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the output of iblinkinfo, in which a port's GUID has to stand in for its node's. The default style
 * has no GUID for a far end, and the style of --line has no types of nodes.
 */
#include "linkinfo-line.h"

#include <netdisc/names.h>

#define PARTIAL_HINT "was the file cut short? It must be iblinkinfo's whole output"
#define LABEL_HINT "read the .db_csv or .lst of this ibdiagnet run"

struct port_line {
	struct linkinfo_port_line parsed; /* its own end is completed from the title above it */
	unsigned line;
	bool is_ambiguous; /* another line tells the same of its two ends */
	bool has_title;    /* a title above it gives the type of its node */
};

/* The lines under one title, in the default style. */
struct block {
	struct linkinfo_title title;
	unsigned title_line, n_lines;
	bool has_label, has_gap;
};

struct linkinfo {
	struct reader *reader;
	struct census census;
	GArray *lines;       /* of struct port_line */
	GHashTable *by_ends; /* those lines that lack the far end's GUID */
	size_t n_switches, n_linked_ports;
	bool lists_adapters; /* old releases and --switches-only list none */
};

static struct port_line *get_line(const struct linkinfo *info, unsigned index)
{
	return &g_array_index(info->lines, struct port_line, index);
}

/* ---- The lines, and the nodes that they are of ---- */

static int complete_own_end(struct reader *reader, const struct linkinfo_title *title,
			    struct linkinfo_end *own)
{
	if (own->description.at)
		return own->has_guid ? 0
				     : reader_fail(reader, "expected the port's GUID before its description");
	if (!title->type)
		return reader_fail(
			reader,
			"no 'Switch:' or 'CA:' line stands above this port; is the file's start missing?");
	if (!own->has_guid && title->type != NETDISC_NODE_SWITCH)
		return reader_fail(
			reader, "expected the adapter's port GUID; is a 'Switch:' line missing or wrapped?");
	if (title->type == NETDISC_NODE_SWITCH && own->has_guid && own->guid != title->guid)
		return reader_fail(
			reader, "this port's GUID is not its switch's; is a 'CA:' line missing or wrapped?");
	if (!own->has_guid)
		own->guid = title->guid;
	own->description = title->description;
	span_trim(&own->description);
	return 0;
}

/* ibdiagnet may write labels for numbers. A switch has a line for each port, so they can be counted. */
static int number_own_port(struct reader *reader, struct block *block, struct linkinfo_port_line *parsed)
{
	struct linkinfo_end *own = &parsed->own;

	block->n_lines++;
	if (block->title.type == NETDISC_NODE_SWITCH) {
		block->has_label |= !own->number;
		own->number = own->number ?: block->n_lines;
		block->has_gap |= own->number != block->n_lines;
	} else if (!own->number && block->title.type) {
		own->number =
			adapter_port_from_label(own->label, parsed->status.speed, parsed->peer.description);
	}
	if (!own->number || own->number > UINT8_MAX || (block->has_label && block->has_gap))
		return reader_fail(reader,
				   "the ports have labels, whose numbers cannot be told; " LABEL_HINT);
	return 0;
}

/* Counts a port and its node. If @type is 0, a GUID that several ports share is taken for a switch's. */
static int count_port(struct linkinfo *info, const struct linkinfo_end *own, enum netdisc_node_type type)
{
	struct census_entry *entry = census_find(&info->census, own->guid);
	const bool is_shared = entry && (entry->type == NETDISC_NODE_SWITCH || entry->n_ports != own->number);

	if (entry && type && entry->type != type)
		return reader_fail(info->reader, GUID_FORMAT " is of another type on line %u", own->guid,
				   entry->line);

	int r = census_count(info->reader, &info->census, own->guid, own->number, &entry);
	entry->type = type ?: is_shared ? NETDISC_NODE_SWITCH : NETDISC_NODE_CA;
	return r;
}

static int add_line(struct linkinfo *info, struct span text, struct block *block)
{
	struct port_line line = { .line = info->reader->line };
	int r = linkinfo_parse_port_line(info->reader, text, &line.parsed);

	line.has_title = !line.parsed.own.description.at;
	r = r ?: complete_own_end(info->reader, &block->title, &line.parsed.own);
	r = r ?: number_own_port(info->reader, block, &line.parsed);
	r = r ?: count_port(info, &line.parsed.own, line.has_title ? block->title.type : 0);
	r = r ?: reader_check_limits(info->reader, 0, info->lines->len + 1);
	if (!r)
		g_array_append_val(info->lines, line);
	return r;
}

static int add_lines(struct linkinfo *info, struct span rest)
{
	struct linkinfo_title title;
	struct block block = { 0 };
	struct span line;
	int r = 0;

	while (!r && reader_next_line(info->reader, &rest, &line))
		if (linkinfo_is_port_line(line))
			r = add_line(info, line, &block);
		else if (linkinfo_parse_title(line, &title))
			block = (struct block){ title, info->reader->line };
	if (r || block.n_lines || !block.title_line)
		return r;
	info->reader->line = block.title_line;
	return reader_fail(info->reader, "the file was cut short: no port follows this line");
}

/* The planes of an XDR adapter share a GUID as a switch's ports do. Each is a link of one or two lanes. */
static void find_adapters_with_planes(struct linkinfo *info)
{
	for (unsigned i = 0; i < info->lines->len; i++) {
		const struct port_line *line = get_line(info, i);
		const struct port_status *status = &line->parsed.status;

		if (line->has_title || status->speed != NETDISC_SPEED_XDR || status->lanes > 2)
			continue;

		struct census_entry *entry = census_find(&info->census, line->parsed.own.guid);
		if (entry->n_ports <= MOST_ADAPTER_PORTS)
			entry->type = NETDISC_NODE_CA;
	}
}

static void take_stock(struct linkinfo *info)
{
	find_adapters_with_planes(info);
	for (unsigned i = 0; i < info->lines->len; i++) {
		const struct port_line *line = get_line(info, i);
		const struct census_entry *entry = census_find(&info->census, line->parsed.own.guid);

		info->n_switches += entry->type == NETDISC_NODE_SWITCH && entry->line == line->line;
		info->lists_adapters |= entry->type != NETDISC_NODE_SWITCH;
		info->n_linked_ports += line->parsed.has_peer;
	}
}

/*
 * Whether this far end may lack a line of its own in a complete file, as an adapter does in a list of
 * switches.
 */
static bool may_be_unlisted(const struct linkinfo *info, const struct linkinfo_end *end)
{
	const unsigned number = adapter_port_from_label(end->label, 0, span_of(""));

	return !info->lists_adapters && number && number <= MOST_ADAPTER_PORTS;
}

/*
 * In a list of switches, the far ends that have no lines are the adapters. That does not hold for the lines
 * of a single switch, which --port-guid prints.
 */
static int count_unlisted_adapters(struct linkinfo *info)
{
	for (unsigned i = 0; i < info->lines->len; i++) {
		const struct port_line *line = get_line(info, i);
		const struct linkinfo_end *peer = &line->parsed.peer;

		info->reader->line = line->line;
		if (info->n_switches < 2 || !peer->has_guid || !may_be_unlisted(info, peer) ||
		    census_find(&info->census, peer->guid))
			continue;

		const int r = count_port(info, peer, NETDISC_NODE_CA);
		if (r < 0)
			return r;
	}
	return 0;
}

/* ---- Finding a far end by what its own line says, since LIDs alone need not tell nodes apart ---- */

static guint end_hash(const struct linkinfo_end *end, guint seed)
{
	return span_hash(end->description, span_hash(end->label, seed ^ guid_hash(&end->lid)));
}

static guint ends_hash(const void *key)
{
	const struct port_line *line = key;

	return end_hash(&line->parsed.own, end_hash(&line->parsed.peer, 0));
}

static bool end_equal(const struct linkinfo_end *a, const struct linkinfo_end *b)
{
	return a->lid == b->lid && span_equals_span(a->label, b->label) &&
	       span_equals_span(a->description, b->description);
}

static gboolean ends_equal(const void *a, const void *b)
{
	const struct port_line *first = a, *second = b;

	return end_equal(&first->parsed.own, &second->parsed.own) &&
	       end_equal(&first->parsed.peer, &second->parsed.peer);
}

static void index_ends(struct linkinfo *info)
{
	for (unsigned i = 0; i < info->lines->len; i++) {
		struct port_line *line = get_line(info, i);

		if (line->parsed.has_peer && !line->parsed.peer.has_guid)
			line->is_ambiguous = !g_hash_table_add(info->by_ends, line);
	}
}

/* Gives NULL for a far end that is no node of the file. */
static int find_peer(struct linkinfo *info, const struct linkinfo_port_line *parsed,
		     struct netdisc_port **ret)
{
	const struct port_line mirrored = { { .own = parsed->peer, .peer = parsed->own } };
	const struct linkinfo_end *end = &parsed->peer;
	const struct port_line *far = end->has_guid ? NULL : g_hash_table_lookup(info->by_ends, &mirrored);

	if (far && far->is_ambiguous)
		return reader_fail(
			info->reader,
			"several nodes are \"%.*s\" with the LID %" PRIu64
			", so the far end cannot be told; use 'iblinkinfo --line', which gives its GUID",
			SPAN_EXCERPT(end->description), end->lid);
	if (far)
		return reader_find_port(info->reader, far->parsed.own.guid, far->parsed.own.number, ret);
	if (end->has_guid && census_find(&info->census, end->guid))
		return reader_find_port(info->reader, end->guid, end->number, ret);
	if (!may_be_unlisted(info, end))
		return reader_fail(info->reader,
				   "\"%.*s\" with the LID %" PRIu64
				   " has no line that leads back from its port %.*s; " PARTIAL_HINT,
				   SPAN_EXCERPT(end->description), end->lid, SPAN_EXCERPT(end->label));
	*ret = NULL;
	return 0;
}

/* ---- The ports ---- */

/* Blanks round a description are lost in the padding, so one that has nothing else is not known. */
static int set_addresses(struct reader *reader, struct netdisc_port *port, const struct linkinfo_end *end)
{
	netdisc_port_set_guid(port, port->node->guid);

	int r = span_is_empty(end->description)
			? 0
			: reader_repeat_description(reader, port->node, end->description);
	return r ?: reader_repeat_lid(reader, port, end->lid);
}

static int read_link(struct linkinfo *info, const struct linkinfo_port_line *parsed,
		     struct netdisc_port *port)
{
	struct reader *reader = info->reader;
	struct netdisc_port *peer = NULL;
	int r = find_peer(info, parsed, &peer);

	if (r || !peer)
		return r;
	r = set_addresses(reader, peer, &parsed->peer) ?: reader_link(reader, port, peer);
	if (r || info->lists_adapters || node_is_switch(peer->node))
		return r;

	/* The adapter has no line in which to confirm the link. */
	port_set_status(peer, &parsed->status);
	return reader_link(reader, peer, port);
}

/* A missing line would shift the ports that were counted. That shows where the model's labels are known. */
static int check_label(struct reader *reader, const struct netdisc_port *port, struct span label)
{
	uint64_t number;

	if (!node_is_switch(port->node) || span_to_number(label, 10, UINT8_MAX, &number))
		return 0;

	g_autofree char *text = g_strndup(label.at, span_length(label));
	const struct netdisc_port *labelled = netdisc_node_find_label(port->node, text);
	if (labelled && labelled != port)
		return reader_fail(
			reader,
			"the label '%.*s' is that of port %u, but stands in the place of port %u; " LABEL_HINT,
			SPAN_EXCERPT(label), labelled->number, port->number);
	return 0;
}

static int read_port(struct linkinfo *info, const struct linkinfo_port_line *parsed)
{
	struct reader *reader = info->reader;
	struct netdisc_port *port = NULL;
	int r = reader_list_port(reader, parsed->own.guid, parsed->own.number, &port);

	r = r ?: set_addresses(reader, port, &parsed->own);
	r = r ?: check_label(reader, port, parsed->own.label);
	if (!r && parsed->has_peer)
		r = read_link(info, parsed, port);
	else if (!r && parsed->status.state > MADFSM_PORT_STATE_DOWN)
		r = reader_add_silent_peer(reader, port);
	if (!r)
		port_set_status(port, &parsed->status);
	return r;
}

/* A port whose PortInfo did not come has the states "NoChange/NoChange", and its LID may be a mere 0. */
static int add_unread_ports(struct linkinfo *info)
{
	int r = 0;

	for (unsigned i = 0; !r && i < info->lines->len; i++) {
		const struct linkinfo_port_line *parsed = &get_line(info, i)->parsed;
		struct netdisc_problem problem = { .kind = NETDISC_PROBLEM_NO_ANSWER,
						   .attribute = MADFSM_ATTR_PORT_INFO,
						   .guid = parsed->own.guid };

		if (parsed->status.state || parsed->status.physical_state)
			continue;

		struct netdisc_node *node = netdisc_builder_edit_node(info->reader->builder, problem.guid);
		struct netdisc_port *base =
			netdisc_node_edit_port(node, node_is_switch(node) ? 0 : parsed->own.number);
		problem.port = parsed->own.lid ? (uint8_t)parsed->own.number : base->number;
		if (parsed->own.lid || port_forget_zero_lid(base))
			r = reader_add_problem(info->reader, &problem);
	}
	return r;
}

static int read_ports(struct linkinfo *info)
{
	/* No scan gets to a second node without a link. */
	if (!info->n_linked_ports && g_hash_table_size(info->census.entries) > 1)
		return reader_fail(info->reader,
				   "no port has a link; was the output filtered, or made with --down?");
	index_ends(info);
	for (unsigned i = 0; i < info->lines->len; i++) {
		const struct port_line *line = get_line(info, i);

		info->reader->line = line->line;

		const int r = read_port(info, &line->parsed);
		if (r < 0)
			return r;
	}
	return reader_check_links(info->reader) ?: add_unread_ports(info);
}

int linkinfo_read(struct reader *reader, struct span input)
{
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct port_line));
	g_autoptr(GHashTable) by_ends = g_hash_table_new(ends_hash, ends_equal);
	struct linkinfo info = { reader, census_make(), lines, by_ends };
	int r = add_lines(&info, input);

	ibdiagnet_read_time(reader, input);
	if (!r)
		take_stock(&info);
	r = r ?: count_unlisted_adapters(&info);
	r = r ?: census_add_nodes(reader, &info.census);
	r = r ?: read_ports(&info);
	census_clear(&info.census);
	return r;
}
