/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the topology text in passes: its size, its nodes, its links, and then its comments. */
#include "foreign/foreign.h"
#include "put.h"
#include "text-line.h"
#include "text-notes.h"

/* ibsim numbers the nodes of each type from a multiple of this. */
enum { IBSIM_GUID_STEP = 0x100000 };

/* The `key=value` lines before a node's line. */
struct preamble {
	unsigned line;
	struct maybe vendor_id, device_id, system_guid, guid, port_guid;
};

struct text {
	struct reader *reader;
	bool ours;
	size_t n_nodes, n_ports;
	struct preamble preamble;
	uint64_t next_guid[NETDISC_NODE_ROUTER + 1]; /* for ids that hold none */
	GPtrArray *nodes;                            /* in the file's order */
	GHashTable *by_free_id;
	struct netdisc_node *node; /* whose record this is */
	unsigned n_records, record_line;
	bool record_has_ports, has_links;
	struct text_comment previous; /* of the port line before */
	struct notes notes;
};

bool text_recognise(struct span input)
{
	uint64_t version;

	while (!span_is_empty(input)) {
		struct span line = span_take_line(&input);

		if (text_line_get_node_type(line) || note_get_version(line, &version))
			return true;
	}
	return false;
}

static int measure(struct text *text, struct span line)
{
	uint64_t number;

	if (note_get_version(line, &number)) {
		text->ours = true;
		return number == NOTES_VERSION
			       ? 0
			       : reader_refuse_version(text->reader, "text", number, NOTES_VERSION);
	}
	if (!text_line_get_node_type(line))
		return ports_is_line(line) || span_take(&line, "\"format\":")
			       ? reader_fail(
					 text->reader,
					 "a fabric in another format is mixed into this topology text; to join files, use 'netdisc merge'")
			       : 0;
	text->n_ports += text_line_count_ports(line);
	return reader_check_limits(text->reader, ++text->n_nodes, text->n_ports);
}

static int read_value(struct text *text, struct span rest, uint64_t max, struct maybe *ret)
{
	struct preamble *preamble = &text->preamble;
	struct span whole = rest, inside;
	bool valid = span_take_number(&rest, 16, max, &ret->value);

	if (valid && ret == &preamble->guid && span_take_between(&rest, '(', ')', &inside))
		valid = preamble->port_guid.given =
			span_to_number(inside, 16, max, &preamble->port_guid.value);
	if (!valid || !(span_take(&rest, "#") || span_is_empty(rest)))
		return reader_fail(text->reader,
				   "expected a hexadecimal number up to 0x%" PRIx64 ", not '%.*s'", max,
				   SPAN_EXCERPT(whole));
	ret->given = true;
	preamble->line = text->reader->line;
	return 0;
}

static bool take_key(struct span *line, const char *key)
{
	struct span rest = *line;

	if (!span_take(&rest, key) || !span_take(&rest, "="))
		return false;
	*line = rest;
	return true;
}

static int read_preamble(struct text *text, struct span line)
{
	struct preamble *preamble = &text->preamble;

	if (span_is_empty(line) || !g_ascii_islower(*line.at))
		return 0;
	if (take_key(&line, "vendid"))
		return read_value(text, line, 0xffffff, &preamble->vendor_id);
	if (take_key(&line, "devid"))
		return read_value(text, line, UINT16_MAX, &preamble->device_id);
	if (take_key(&line, "sysimgguid"))
		return read_value(text, line, UINT64_MAX, &preamble->system_guid);
	for (unsigned type = NETDISC_NODE_CA; type <= NETDISC_NODE_ROUTER; type++)
		if (take_key(&line, node_words[type].guid_key))
			return read_value(text, line, UINT64_MAX, &preamble->guid);
	if (take_key(&line, "hcaguids"))
		return span_take_number(&line, 0, UINT64_MAX, &text->next_guid[NETDISC_NODE_CA])
			       ? 0
			       : reader_fail(text->reader, "expected a GUID");
	if (span_take(&line, "include") && span_take(&line, "\""))
		return reader_fail(text->reader,
				   "ibsim's `include` is not followed; join the files into one");
	return 0;
}

static void set_addresses(struct netdisc_port *port, const struct text_comment *comment)
{
	if (comment->own_lid.given)
		netdisc_port_set_lid(port, (uint16_t)comment->own_lid.value);
	if (comment->own_lmc.given)
		netdisc_port_set_lmc(port, (uint8_t)comment->own_lmc.value);
}

static void set_details(struct netdisc_node *node, const struct preamble *preamble,
			const struct text_comment *comment)
{
	if (preamble->vendor_id.given)
		netdisc_node_set_vendor_id(node, (uint32_t)preamble->vendor_id.value);
	if (preamble->device_id.given)
		netdisc_node_set_device_id(node, (uint16_t)preamble->device_id.value);
	if (preamble->system_guid.given)
		netdisc_node_set_system_guid(node, preamble->system_guid.value);
	if (comment->name.at)
		node_set_shown_name(node, comment->name);
	FOR_EACH_PORT(port, node)
		netdisc_port_set_down(port);
	if (!node_is_switch(node))
		return;
	if (preamble->port_guid.given)
		netdisc_port_set_guid(node->ports, preamble->port_guid.value);
	if (comment->enhanced_port0.given)
		netdisc_node_set_enhanced_port0(node, comment->enhanced_port0.value);
	set_addresses(node->ports, comment);
}

/* Gives the node the GUID and the description that ibsim would, so that a scan of it matches the file. */
static int add_free_node(struct text *text, const struct text_node_line *parsed, struct netdisc_node **ret)
{
	g_autofree char *id = g_strndup(parsed->id.text.at, span_length(parsed->id.text));
	uint64_t guid = text->preamble.guid.given ? text->preamble.guid.value : text->next_guid[parsed->type];

	if (g_hash_table_contains(text->by_free_id, id))
		return reader_fail(text->reader, "a second node has the id \"%.*s\"",
				   SPAN_EXCERPT(parsed->id.text));

	int r = reader_add_node(text->reader, guid, parsed->type, parsed->n_ports, ret);
	if (r < 0)
		return r;
	text->next_guid[parsed->type] = guid + 1 + (node_is_switch(*ret) ? 0 : parsed->n_ports);
	netdisc_node_set_description(*ret, id, strlen(id));
	g_hash_table_insert(text->by_free_id, g_steal_pointer(&id), *ret);
	return 0;
}

/* For the chips of a chassis, ibdiagnet writes `switchguid=SYSTEM(NODE)`. */
static bool has_system_guid_first(const struct preamble *preamble, uint64_t node_guid)
{
	if (preamble->port_guid.given && preamble->port_guid.value != node_guid)
		return false;
	return preamble->system_guid.given ? preamble->system_guid.value == preamble->guid.value
					   : preamble->port_guid.given;
}

static int add_node(struct text *text, const struct text_node_line *parsed, struct netdisc_node **ret)
{
	const struct text_id *id = &parsed->id;
	struct maybe guid = text->preamble.guid;

	if (!id->type)
		return add_free_node(text, parsed, ret);
	if (id->type != parsed->type)
		return reader_fail(text->reader, "a %s cannot have the id \"%.*s\"",
				   node_words[parsed->type].list, SPAN_EXCERPT(id->text));
	if (guid.given && guid.value != id->guid && !has_system_guid_first(&text->preamble, id->guid))
		return reader_fail(text->reader,
				   "the id \"%.*s\" contradicts the GUID " GUID_FORMAT " above it",
				   SPAN_EXCERPT(id->text), guid.value);
	return reader_add_node(text->reader, id->guid, id->type, parsed->n_ports, ret);
}

static bool is_half_node_line(const struct text *text, const struct text_node_line *parsed)
{
	bool has_end = parsed->type == NETDISC_NODE_SWITCH ? parsed->comment.own_lmc.given
							   : !!parsed->comment.name.at;

	return text->reader->unterminated && (text->ours || (parsed->id.type && !has_end));
}

static int read_nodes(struct text *text, struct span line)
{
	struct text_node_line parsed;
	struct netdisc_node *node = NULL;

	if (!text_line_get_node_type(line))
		return read_preamble(text, line);

	int r = text_line_parse_node(text->reader, line, &parsed) ?: add_node(text, &parsed, &node);
	if (r)
		return r;
	if (is_half_node_line(text, &parsed))
		return reader_fail(text->reader, "the file was cut short");
	set_details(node, &text->preamble, &parsed.comment);
	text->preamble = (struct preamble){ 0 };
	g_ptr_array_add(text->nodes, node);
	return 0;
}

static int find_peer(struct text *text, const struct text_port_line *parsed, struct netdisc_port **ret)
{
	const struct text_id *id = &parsed->peer_id;
	uint64_t guid = id->guid;

	if (!id->type) {
		g_autofree char *key = g_strndup(id->text.at, span_length(id->text));
		const struct netdisc_node *node = g_hash_table_lookup(text->by_free_id, key);

		if (!node)
			return reader_fail(text->reader,
					   "node \"%.*s\" has no record; was the file cut short?",
					   SPAN_EXCERPT(id->text));
		guid = node->guid;
	}

	int r = reader_find_port(text->reader, guid, (unsigned)parsed->peer.number.value, ret);
	if (!r && id->type && id->type != (*ret)->node->type)
		return reader_fail(text->reader, "\"%.*s\" is a %s in its own record", SPAN_EXCERPT(id->text),
				   node_words[(*ret)->node->type].list);
	return r;
}

static int read_port_guid(struct text *text, struct netdisc_port *port, struct span label)
{
	uint64_t guid;

	if (node_is_switch(port->node) || !label.at || memchr(label.at, '/', span_length(label)))
		return 0;
	if (!span_to_number(label, 16, UINT64_MAX, &guid))
		return reader_fail(text->reader, "'%.*s' is no port GUID", SPAN_EXCERPT(label));
	if (port->known & PORT_GUID && port->guid != guid)
		return reader_fail(text->reader,
				   "%s port %u has the GUID " GUID_FORMAT " here, but " GUID_FORMAT
				   " at the link's other end",
				   netdisc_node_get_name(port->node), port->number, guid, port->guid);
	netdisc_port_set_guid(port, guid);
	return 0;
}

/*
 * Whether a last line without a line break was cut. It was if it lacks a part that the line before it had, if
 * its "FDR" may be the start of "FDR10", or if it ends in a LID that is not the peer's.
 */
static bool is_half_port_line(const struct text *text, const struct text_comment *comment,
			      const struct netdisc_port *peer)
{
	const struct text_comment *previous = &text->previous;

	if (!text->reader->unterminated)
		return false;
	if (comment->has_rate)
		return comment->speed == NETDISC_SPEED_FDR &&
		       (text->ours || peer->speed == NETDISC_SPEED_FDR10);
	if (previous->has_rate || previous->width > comment->width)
		return true;
	if (comment->peer_lid.given)
		return (int)comment->peer_lid.value != netdisc_port_get_lid(peer);
	return previous->peer_lid.given;
}

static int read_port_line(struct text *text, struct span line)
{
	struct reader *reader = text->reader;
	struct netdisc_port *port = NULL, *peer = NULL;
	struct text_port_line parsed;
	const struct text_comment *comment = &parsed.comment;

	if (!text->node)
		return reader_fail(reader, "a port comes before any node; is the file's start missing?");

	int r = text_line_parse_port(reader, line, node_is_switch(text->node), &parsed);
	r = r ?: reader_find_port(reader, text->node->guid, (unsigned)parsed.own.number.value, &port);
	r = r ?: find_peer(text, &parsed, &peer);
	r = r ?: reader_link(reader, port, peer);
	r = r ?: read_port_guid(text, port, parsed.own.label);
	r = r ?: read_port_guid(text, peer, parsed.peer.label);
	if (r)
		return r;
	if (is_half_port_line(text, comment, peer))
		return reader_fail(reader, "the file was cut short");

	if (!node_is_switch(text->node))
		set_addresses(port, comment);
	if (comment->peer_lid.given && netdisc_port_get_lid(peer) < 0)
		netdisc_port_set_lid(peer, (uint16_t)comment->peer_lid.value);
	netdisc_port_set_state(port, 0);
	netdisc_port_set_width(port, comment->width);
	netdisc_port_set_speed(port, comment->speed);
	text->previous = *comment;
	text->record_has_ports = text->has_links = true;
	return 0;
}

static int read_links(struct text *text, struct span line)
{
	if (text_line_is_port(line))
		return read_port_line(text, line);
	if (text_line_get_node_type(line)) {
		text->node = text->nodes->pdata[text->n_records++];
		text->record_line = text->reader->line;
		text->record_has_ports = false;
	}
	return 0;
}

static int read_comments(struct text *text, struct span line)
{
	return span_take(&line, "#") ? notes_read(text->reader, &text->notes, line) : 0;
}

static int run_pass(struct text *text, struct span rest,
		    int (*read_line)(struct text *text, struct span line))
{
	struct span line;
	int r = 0;

	text->reader->line = 0;
	while (!r && reader_next_line(text->reader, &rest, &line))
		r = read_line(text, line);
	return r;
}

/* A file of ours has its problems in its comments. */
static int read_failures(struct text *text, struct span input)
{
	const struct notes *notes = &text->notes;
	struct netdisc_node *origin =
		notes->has_origin ? netdisc_builder_edit_node(text->reader->builder, notes->origin.node_guid)
				  : NULL;

	return text->ours ? 0 : failures_read(text->reader, input, origin);
}

/* Detects the truncated and filtered files in which no link leads to a missing node. */
static int check_end(struct text *text)
{
	struct reader *reader = text->reader;
	const struct notes *notes = &text->notes;

	reader->line = text->preamble.line;
	if (reader->line)
		return reader_fail(reader, "the file was cut short: no node follows this line");
	reader->line = text->record_line;
	if (!text->ours && text->n_records == 1 && !text->record_has_ports && notes->has_origin &&
	    notes->origin.node_guid != text->node->guid)
		return reader_fail(
			reader, "the file was cut short: the node that the scan started from has no record");
	/* No scan gets to a second node without a link. */
	if (!text->ours && text->n_records > 1 && !text->has_links && !g_hash_table_size(text->by_free_id))
		return reader_fail(reader,
				   "no node has a port line; was the file filtered? Use the whole file, "
				   "or 'netdisc cut' for a part");
	return 0;
}

int text_read(struct reader *reader, struct span input)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	g_autoptr(GHashTable) by_free_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) exceptions = g_hash_table_new(NULL, NULL);
	struct text text = { reader, .nodes = nodes, .by_free_id = by_free_id,
			     .notes.exceptions = exceptions };

	for (uint64_t type = NETDISC_NODE_CA; type <= NETDISC_NODE_ROUTER; type++)
		text.next_guid[type] = type * IBSIM_GUID_STEP;
	ibdiagnet_read_time(reader, input);

	int r = run_pass(&text, input, measure);
	r = r ?: text_check_wrapping(reader, input);
	r = r ?: run_pass(&text, input, read_nodes);
	r = r ?: run_pass(&text, input, read_links);
	r = r ?: reader_check_links(reader);
	r = r ?: run_pass(&text, input, read_comments);
	r = r ?: check_end(&text);
	r = r ?: read_failures(&text, input);
	for (unsigned i = 0; !r && i < nodes->len; i++)
		notes_apply(&text.notes, nodes->pdata[i]);
	return r;
}
