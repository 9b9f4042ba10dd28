/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the report of ibnetdiscover --ports, in which a port's GUID has to stand in for its node's. */
#include "foreign/foreign.h"
#include "put.h"

#define NAME_SEPARATOR "' - '"

struct end {
	uint64_t guid; /* first, as the key of a table */
	uint64_t lid, number;
	enum netdisc_node_type type;
};

struct port_line {
	struct end own, peer; /* the peer's type is 0 if there is none */
	unsigned width;
	enum netdisc_speed speed;
	struct span name, peer_name; /* `at` is NULL if the two names cannot be told apart */
};

static enum netdisc_node_type take_type(struct span *rest)
{
	struct span word = span_take_word(rest);

	for (unsigned type = NETDISC_NODE_CA; type <= NETDISC_NODE_ROUTER; type++)
		if (span_equals(word, node_words[type].ports))
			return type;
	return 0;
}

static bool take_end(struct span *rest, struct end *end)
{
	end->type = take_type(rest);
	return end->type && span_to_number(span_take_word(rest), 10, UINT16_MAX, &end->lid) &&
	       span_to_number(span_take_word(rest), 10, UINT8_MAX, &end->number) && end->number &&
	       span_to_number(span_take_word(rest), 16, UINT64_MAX, &end->guid);
}

bool ports_is_line(struct span line)
{
	struct end end;

	return span_length(line) > 2 && g_ascii_isupper(line.at[1]) && take_end(&line, &end);
}

bool ports_recognise(struct span input)
{
	while (!span_is_empty(input)) {
		struct span line = span_take_line(&input);
		uint64_t lid;

		if (take_type(&line) && span_take_number(&line, 10, UINT64_MAX, &lid))
			return true;
	}
	return false;
}

static bool drop_last(struct span *span, char last)
{
	span_trim(span);
	if (span_is_empty(*span) || span->end[-1] != last)
		return false;
	span->end--;
	return true;
}

static const char *find_separator(struct span names)
{
	return memmem(names.at, span_length(names), NAME_SEPARATOR, strlen(NAME_SEPARATOR));
}

static bool parse_names(struct span rest, struct port_line *parsed)
{
	if (parsed->peer.type && !(span_take(&rest, "(") && drop_last(&rest, ')')))
		return false;
	if (!drop_last(&rest, '\'') || !span_take(&rest, "'"))
		return false;
	if (!parsed->peer.type) {
		parsed->name = rest;
		return true;
	}

	/* If a name holds the separator, there is no telling where it ends. */
	const char *separator = find_separator(rest);
	if (separator && !find_separator((struct span){ separator + 1, rest.end })) {
		parsed->name = (struct span){ rest.at, separator };
		parsed->peer_name = (struct span){ separator + strlen(NAME_SEPARATOR), rest.end };
	}
	return separator != NULL;
}

static int parse_line(struct reader *reader, struct span rest, struct port_line *parsed)
{
	*parsed = (struct port_line){ 0 };
	if (!take_end(&rest, &parsed->own))
		return reader_fail(reader,
				   "expected a LID, a port from 1 to 255 and a GUID after the node's type");
	if (!width_parse(span_take_word(&rest), &parsed->width) ||
	    !speed_parse(span_take_word(&rest), &parsed->speed))
		return reader_fail(reader, "expected a rate, such as 4x HDR, after the GUID");
	if (span_take(&rest, "-") && !take_end(&rest, &parsed->peer))
		return reader_fail(reader, "expected the far end's type, LID, port and GUID after the dash");
	if (!parse_names(rest, parsed))
		return reader_fail(reader, "expected %s at the end of the line; was it wrapped or cut short?",
				   parsed->peer.type ? "( 'name' - 'name' )" : "'name'");
	return 0;
}

/* Returns 1 for a line, and 0 at the end. Progress lines and other noise are passed over. */
static int next_line(struct reader *reader, struct span *rest, struct port_line *parsed)
{
	struct span line;

	while (reader_next_line(reader, rest, &line)) {
		struct span start = line;

		if (take_type(&start) && !span_is_prose(start, '\''))
			return parse_line(reader, line, parsed) ?: 1;
	}
	return 0;
}

/* Keeps each node's highest port, which is all that tells how many it has. */
static int measure(struct reader *reader, struct span rest, GHashTable *highest)
{
	struct port_line parsed;
	size_t n_ports = 0;
	int r;

	while ((r = next_line(reader, &rest, &parsed)) > 0) {
		struct end *known = g_hash_table_lookup(highest, &parsed.own);

		if (!known) {
			known = g_new(struct end, 1);
			*known = (struct end){ .guid = parsed.own.guid, .type = parsed.own.type };
			g_hash_table_add(highest, known);
		}
		if (known->type != parsed.own.type)
			return reader_fail(reader, GUID_FORMAT " is of another type on an earlier line",
					   known->guid);
		if (known->number < parsed.own.number) {
			n_ports += parsed.own.number - known->number;
			known->number = parsed.own.number;
		}
		r = reader_check_limits(reader, g_hash_table_size(highest), n_ports);
		if (r < 0)
			break;
	}
	return r;
}

static int add_nodes(struct reader *reader, GHashTable *highest)
{
	struct netdisc_node *node;
	GHashTableIter iterator;
	void *key;
	int r = 0;

	g_hash_table_iter_init(&iterator, highest);
	while (!r && g_hash_table_iter_next(&iterator, &key, NULL)) {
		const struct end *end = key;

		r = reader_add_node(reader, end->guid, end->type, (unsigned)end->number, &node);
	}
	return r;
}

static int read_link(struct reader *reader, struct netdisc_port *port, const struct port_line *parsed)
{
	struct netdisc_port *peer = NULL;

	if (!parsed->peer.type) {
		if (port->peer)
			return reader_fail(reader,
					   "this port has no link here, but has one on an earlier line");
		if (parsed->width)
			netdisc_port_set_down(port);
		return 0;
	}

	int r = reader_find_port(reader, parsed->peer.guid, (unsigned)parsed->peer.number, &peer);
	if (r < 0)
		return r;
	if (peer->node->type != parsed->peer.type)
		return reader_fail(reader, "the far end is of another type on its own line");
	if (port->link == NETDISC_LINK_DOWN || peer->link == NETDISC_LINK_DOWN)
		return reader_fail(reader, "an end of this link has no link on an earlier line");
	netdisc_port_set_width(port, parsed->width);
	netdisc_port_set_speed(port, parsed->speed);
	return reader_link(reader, port, peer);
}

/* The format shows what is not known as 0 or '', so those are taken for unknown. */
static void set_details(struct netdisc_port *port, const struct port_line *parsed)
{
	netdisc_port_set_guid(port, parsed->own.guid);
	if (parsed->own.lid)
		netdisc_port_set_lid(port, (uint16_t)parsed->own.lid);
	if (!span_is_empty(parsed->name))
		node_set_shown_name(port->node, parsed->name);
}

/* A name that holds a quote can be cut so that its line looks whole. */
static bool has_other_name(const struct netdisc_node *node, struct span name)
{
	return !name.at || (node->known & NODE_DESCRIPTION && !span_equals(name, node->description));
}

static bool is_half_line(const struct netdisc_port *port, const struct port_line *parsed)
{
	return has_other_name(port->node, parsed->name) ||
	       (port->peer && has_other_name(port->peer->node, parsed->peer_name));
}

/* A switch's lines count down to port 1, so a cut among its last ones shows even if they have no links. */
static int read_ports(struct reader *reader, struct span input)
{
	struct span rest = input;
	g_autoptr(GHashTable) with_port1 = g_hash_table_new(NULL, NULL);
	struct netdisc_port *port = NULL;
	struct port_line parsed;
	int r;

	while ((r = next_line(reader, &rest, &parsed)) > 0) {
		r = reader_find_port(reader, parsed.own.guid, (unsigned)parsed.own.number, &port);
		if (r < 0)
			return r;
		if (reader->unterminated && is_half_line(port, &parsed))
			return reader_fail(reader, "the file was cut short");
		set_details(port, &parsed);
		if (port->number == 1)
			g_hash_table_add(with_port1, port->node);
		r = read_link(reader, port, &parsed);
		if (r < 0)
			return r;
	}
	r = r ?: reader_check_links(reader);
	if (!r && port && node_is_switch(port->node) && !g_hash_table_contains(with_port1, port->node))
		return reader_fail(reader,
				   "the file was cut short: the last switch, %s, has no line for port 1",
				   netdisc_node_get_name(port->node));

	/* ibnetdiscover prints the node that it started from last. */
	return r ?: failures_read(reader, input, port ? port->node : NULL);
}

int ports_read(struct reader *reader, struct span input)
{
	g_autoptr(GHashTable) highest = g_hash_table_new_full(guid_hash, g_int64_equal, g_free, NULL);
	int r = measure(reader, input, highest) ?: add_nodes(reader, highest);

	if (r < 0)
		return r;
	reader->line = 0;
	return read_ports(reader, input);
}
