/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the list of links that ibdiagnet writes as .lst, and OpenSM as opensm-subnet.lst. A line is two ends
 * and "PHY=4x LOG=ACT SPD=100". An end, whose numbers are all hexadecimal, is
 *
 *	{ SW Ports:41 SystemGUID:g NodeGUID:g PortGUID:g VenID:v DevID:d Rev:r {description} LID:00b6 PN:0c }
 */
#include "foreign.h"

enum { MAX_VENDOR_ID = 0xffffff };

struct end {
	enum netdisc_node_type type;
	uint64_t n_ports, system_guid, guid, port_guid, vendor_id, device_id, lid, number;
	size_t vendor_digits;
	struct span description;
};

struct link_line {
	struct end ends[2];
	struct span status_text;
	struct port_status status;
};

struct lst {
	struct reader *reader;
	bool lists_both_ends; /* as OpenSM does; ibdiagnet lists a link once */
	struct span previous_status_text;
};

static enum netdisc_node_type take_type(struct span *rest)
{
	static const char *const words[] = {
		[NETDISC_NODE_CA] = "CA", [NETDISC_NODE_SWITCH] = "SW", [NETDISC_NODE_ROUTER] = "Rt"
	};

	if (!span_take(rest, "{"))
		return 0;

	/* OpenSM adds "-SM" on its own port. */
	const struct span word = span_take_word(rest);
	for (unsigned type = NETDISC_NODE_CA; type <= NETDISC_NODE_ROUTER; type++)
		if (span_length(word) >= 2 && !g_ascii_strncasecmp(word.at, words[type], 2))
			return type;
	return 0;
}

static bool is_link_line(struct span line)
{
	return take_type(&line) && span_take(&line, "Ports:");
}

bool lst_recognise(struct span input)
{
	return span_has_line(input, "Ports:", is_link_line);
}

static int take_number(struct reader *reader, struct span *rest, const char *key, uint64_t max, uint64_t *ret)
{
	span_skip_blanks(rest);

	const struct span found = *rest;
	if (span_take(rest, key) && span_take_number(rest, 16, max, ret))
		return 0;
	if (span_is_empty(found))
		return reader_fail(reader, "the line ends before its '%s'; was it wrapped or cut short?",
				   key);
	return reader_fail(reader, "expected '%s' and a hexadecimal number up to %" PRIx64 ", not '%.*s'",
			   key, max, SPAN_EXCERPT(found));
}

/* A description may hold braces, so it runs to the one that the LID follows. */
static int take_description(struct reader *reader, struct span *rest, struct span *ret)
{
	if (!span_take(rest, "{"))
		return reader_fail(reader,
				   "expected a description in braces; was the line wrapped or cut short?");
	for (const char *close = rest->at; (close = memchr(close, '}', (size_t)(rest->end - close)));
	     close++) {
		struct span after = { close + 1, rest->end };

		if (span_take(&after, "LID:")) {
			*ret = (struct span){ rest->at, close };
			rest->at = close + 1;
			return 0;
		}
	}
	return reader_fail(reader, "no '} LID:' ends the description; was the line wrapped or cut short?");
}

static int take_end(struct reader *reader, struct span *rest, struct end *end)
{
	uint64_t revision;

	end->type = take_type(rest);
	if (!end->type)
		return reader_fail(
			reader,
			"expected an end that begins '{ SW', '{ CA' or '{ Rt'; was the line wrapped or cut short?");

	int r = take_number(reader, rest, "Ports:", UINT8_MAX, &end->n_ports);
	r = r ?: take_number(reader, rest, "SystemGUID:", UINT64_MAX, &end->system_guid);
	r = r ?: take_number(reader, rest, "NodeGUID:", UINT64_MAX, &end->guid);
	r = r ?: take_number(reader, rest, "PortGUID:", UINT64_MAX, &end->port_guid);

	const char *before_vendor = rest->at;
	r = r ?: take_number(reader, rest, "VenID:", UINT32_MAX, &end->vendor_id);
	end->vendor_digits = (size_t)(rest->at - before_vendor) - strlen(" VenID:");
	r = r ?: take_number(reader, rest, "DevID:", UINT32_MAX, &end->device_id);
	r = r ?: take_number(reader, rest, "Rev:", UINT32_MAX, &revision);
	r = r ?: take_description(reader, rest, &end->description);
	r = r ?: take_number(reader, rest, "LID:", UINT16_MAX, &end->lid);
	r = r ?: take_number(reader, rest, "PN:", UINT8_MAX, &end->number);
	if (!r && !span_take(rest, "}"))
		return reader_fail(reader, "expected '}' after the port; was the line wrapped or cut short?");
	return r;
}

/* Old releases of OpenSM write no speed. */
static int parse_status(struct reader *reader, struct span rest, struct link_line *parsed)
{
	span_skip_blanks(&rest);
	parsed->status_text = rest;
	if (span_take(&rest, "PHY="))
		parsed->status.lanes = lanes_from_word(span_take_word(&rest));
	if (!span_take(&rest, "LOG="))
		return reader_fail(
			reader,
			"expected 'PHY=' and 'LOG=' after the two ends; was the line wrapped or cut short?");
	parsed->status.state = state_from_word(span_take_word(&rest));
	if (span_take(&rest, "SPD="))
		parsed->status.speed = speed_from_gbps(span_take_word(&rest));
	return 0;
}

/* Whether @line is the end of a "PHY=4x LOG=ACT SPD=100", without which the line before still looks whole. */
static bool is_wrapped_status(struct span line)
{
	for (const char *at = line.at; at < line.end; at++)
		if (!g_ascii_isupper(*at) && !g_ascii_isdigit(*at) && !strchr("=.? ", *at))
			return false;
	return !span_is_empty(line) && span_length(line) <= strlen("ACT SPD=FDR10");
}

/* Returns 1 for a link's line, and 0 at the end. Comments and pasted noise are passed over. */
static int next_link(struct reader *reader, struct span *rest, struct link_line *parsed)
{
	struct span line;

	while (reader_next_line(reader, rest, &line)) {
		if (span_starts_with(line, "#") ||
		    !(span_starts_with(line, "{") || span_find(line, "NodeGUID:")))
			continue;
		*parsed = (struct link_line){ 0 };

		int r = take_end(reader, &line, &parsed->ends[0]);
		r = r ?: take_end(reader, &line, &parsed->ends[1]);
		r = r ?: parse_status(reader, line, parsed);

		struct span after = *rest;
		if (!r && is_wrapped_status(span_take_line(&after)))
			return reader_fail(reader,
					   "this line was wrapped, and goes on in the next; join them");
		return r ?: 1;
	}
	return 0;
}

/* Some simulators' files call every node a CA. Only a switch has many ports and its own GUID on them. */
static enum netdisc_node_type get_type(const struct end *end)
{
	return end->type == NETDISC_NODE_CA && end->n_ports > MOST_ADAPTER_PORTS &&
			       end->port_guid == end->guid
		       ? NETDISC_NODE_SWITCH
		       : end->type;
}

static int count_end(struct reader *reader, struct census *census, const struct end *end)
{
	struct census_entry *entry = census_find(census, end->guid);

	if (entry && (entry->type != get_type(end) || entry->n_ports != end->n_ports))
		return reader_fail(reader,
				   "node " GUID_FORMAT " has another type or number of ports on line %u",
				   end->guid, entry->line);

	int r = census_count(reader, census, end->guid, (unsigned)end->n_ports, &entry);
	entry->type = get_type(end);
	return r;
}

static int add_nodes(struct reader *reader, struct span rest)
{
	g_auto(Census) census = census_make();
	struct link_line parsed;
	int r;

	while ((r = next_link(reader, &rest, &parsed)) > 0) {
		r = count_end(reader, &census, &parsed.ends[0])
			    ?: count_end(reader, &census, &parsed.ends[1]);
		if (r < 0)
			break;
	}
	return r ?: census_add_nodes(reader, &census);
}

static void set_details(struct netdisc_node *node, const struct end *end)
{
	/* OpenSM writes the second end's device id in the upper half of 32 bits, and old ones may write 0. */
	const uint64_t device_id = end->device_id > UINT16_MAX ? end->device_id >> 16 : end->device_id;

	if (device_id)
		netdisc_node_set_device_id(node, (uint16_t)device_id);
	if (node->known & NODE_SYSTEM_GUID)
		return;
	netdisc_node_set_system_guid(node, end->system_guid);
	if (end->vendor_id <= MAX_VENDOR_ID)
		netdisc_node_set_vendor_id(node, (uint32_t)end->vendor_id);

	/* A switch's ports with no line are down. An adapter's may be in another subnet. */
	if (node_is_switch(node))
		FOR_EACH_PORT(port, node)
			netdisc_port_set_down(port);
}

/*
 * Given a topology file, ibdiagnet 1 writes a port's name from that for the description: "leaf/P7", or
 * "port=7" for one that the topology lacks. Such a name is the node's, but no description.
 */
static int read_description(struct reader *reader, struct netdisc_node *node, struct span text)
{
	const char *slash = memrchr(text.at, '/', span_length(text));
	struct span port = { slash ?: text.at, text.end };
	uint64_t number;

	if (!span_take(&port, slash ? "/P" : "port=") || !span_to_number(port, 10, UINT8_MAX, &number))
		return reader_repeat_description(reader, node, text);
	if (slash && slash != text.at && !node->mapped_name) {
		g_autofree char *name = g_strndup(text.at, (size_t)(slash - text.at));

		netdisc_node_set_name(node, name);
	}
	return 0;
}

static int read_end(struct reader *reader, const struct end *end, struct netdisc_port **ret)
{
	int r = reader_find_port(reader, end->guid, (unsigned)end->number, ret);

	if (r < 0)
		return r;

	struct netdisc_node *node = (*ret)->node;
	set_details(node, end);
	r = read_description(reader, node, end->description);
	r = r ?: reader_repeat_port_guid(reader, *ret, end->port_guid);
	return r ?: reader_repeat_lid(reader, *ret, end->lid);
}

/* A last line with no line break may end in a stump, such as the "SPD=10" of "SPD=100". */
static bool is_half_line(const struct lst *lst, const struct link_line *parsed,
			 const struct netdisc_port *port)
{
	const struct span text = parsed->status_text, previous = lst->previous_status_text;

	if (!lst->reader->unterminated)
		return false;
	if (port->peer)
		return parsed->status.speed != port->speed || (!parsed->status.state && port->state);
	return span_length(text) < span_length(previous) && !memcmp(text.at, previous.at, span_length(text));
}

static int read_link(struct lst *lst, const struct link_line *parsed)
{
	struct reader *reader = lst->reader;
	struct netdisc_port *port = NULL, *peer = NULL;
	int r = read_end(reader, &parsed->ends[0], &port) ?: read_end(reader, &parsed->ends[1], &peer);

	if (r)
		return r;
	if (is_half_line(lst, parsed, port))
		return reader_fail(reader, "the file was cut short");

	const bool is_second_listing = port->peer;
	r = reader_link(reader, port, peer);
	if (r < 0)
		return r;
	port_set_status(port, &parsed->status);
	if (!is_second_listing)
		port_set_status(peer, &parsed->status);

	/*
	 * OpenSM's file can be recognised from its first line, because it pads the vendor's ID differently at
	 * the two ends.
	 */
	lst->lists_both_ends |=
		is_second_listing || parsed->ends[0].vendor_digits != parsed->ends[1].vendor_digits;
	lst->previous_status_text = parsed->status_text;
	return 0;
}

int lst_read(struct reader *reader, struct span input)
{
	struct lst lst = { reader };
	struct link_line parsed;
	int r = ibdiagnet_check_end(reader, input) ?: add_nodes(reader, input);

	ibdiagnet_read_time(reader, input);
	while (!r && (r = next_link(reader, &input, &parsed)) > 0)
		r = read_link(&lst, &parsed);
	return r ?: lst.lists_both_ends ? reader_check_links(reader) : 0;
}
