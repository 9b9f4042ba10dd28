/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the comments at the top of the text. */
#include "put.h"
#include "text-notes.h"

static bool take_field(struct span *rest, const char *key, uint64_t max, uint64_t *ret)
{
	return span_take(rest, key) && span_take_number(rest, 0, max, ret);
}

static int refuse_note(struct reader *reader)
{
	return reader_fail(reader, "this comment of netdisc's is damaged");
}

static void read_date(struct reader *reader, struct span rest)
{
	int64_t time_us = text_date_parse(rest);

	if (time_us >= 0)
		netdisc_builder_set_time_us(reader->builder, time_us);
}

static void read_origin(struct reader *reader, struct notes *notes, struct span rest)
{
	struct netdisc_origin origin = { 0 };

	if (!span_take_number(&rest, 16, UINT64_MAX, &origin.node_guid))
		return;
	if (span_take(&rest, "port"))
		span_take_number(&rest, 16, UINT64_MAX, &origin.port_guid);

	const struct netdisc_node *node = netdisc_builder_edit_node(reader->builder, origin.node_guid);
	if (node && origin.port_guid)
		FOR_EACH_PORT(port, node)
			if (port->guid == origin.port_guid)
				origin.port = port->number;
	notes->has_origin = true;
	notes->origin = origin;
	netdisc_builder_set_origin(reader->builder, &origin);
}

static int read_problem(struct reader *reader, struct span rest)
{
	struct netdisc_problem problem = { .kind = problem_kind_from_name(span_take_word(&rest)) };
	uint64_t port, attribute;

	if (!take_field(&rest, "at", UINT64_MAX, &problem.guid) ||
	    !take_field(&rest, "port", UINT8_MAX, &port) ||
	    !take_field(&rest, "attribute", UINT16_MAX, &attribute) ||
	    !take_field(&rest, "other", UINT64_MAX, &problem.other_guid) || !span_take(&rest, "route"))
		return refuse_note(reader);

	struct span word = span_take_word(&rest);
	g_autofree char *route = g_strndup(word.at, span_length(word));
	if (madfsm_route_parse(route, &problem.route) < 0)
		return refuse_note(reader);
	problem.port = (uint8_t)port;
	problem.attribute = (uint16_t)attribute;
	return reader_add_problem(reader, &problem);
}

/* A note about a node or port that someone has since deleted from the file says nothing. */
static int read_exceptions(struct reader *reader, struct notes *notes, enum ambiguity ambiguity,
			   struct span rest)
{
	uint64_t guid, number;

	if (!take_field(&rest, "at", UINT64_MAX, &guid))
		return refuse_note(reader);

	struct netdisc_node *node = netdisc_builder_edit_node(reader->builder, guid);
	if (!node)
		return 0;
	number = node->ports->number;
	if (ambiguity < AMBIGUITY_VENDOR_ID && !take_field(&rest, "port", UINT8_MAX, &number))
		return refuse_note(reader);
	do {
		struct netdisc_port *port = netdisc_node_edit_port(node, (unsigned)number);
		unsigned set = GPOINTER_TO_UINT(g_hash_table_lookup(notes->exceptions, port));

		g_hash_table_insert(notes->exceptions, port, GUINT_TO_POINTER(set | 1U << ambiguity));
	} while (take_field(&rest, ",", UINT8_MAX, &number));
	return span_is_empty(rest) ? 0 : refuse_note(reader);
}

static int read_ambiguity(struct reader *reader, struct notes *notes, bool known, struct span rest)
{
	struct span name = span_take_word(&rest);
	enum ambiguity ambiguity = 0;

	while (ambiguity < N_AMBIGUITIES && !span_equals(name, ambiguity_get_name(ambiguity)))
		ambiguity++;
	if (ambiguity == N_AMBIGUITIES)
		return refuse_note(reader);
	if (!known && span_take(&rest, "wherever")) {
		notes->unknown_by_default[ambiguity] = true;
		return 0;
	}
	return known == notes->unknown_by_default[ambiguity] ? read_exceptions(reader, notes, ambiguity, rest)
							     : 0;
}

static int read_description(struct reader *reader, struct span rest)
{
	struct netdisc_node exact = { 0 };
	char shown[DESCRIPTION_SIZE + 1];
	uint64_t guid;

	if (!take_field(&rest, "of", UINT64_MAX, &guid) || !span_take(&rest, "in") ||
	    !span_take(&rest, "hex") ||
	    !text_from_hex(span_take_word(&rest), exact.description, DESCRIPTION_SIZE))
		return refuse_note(reader);

	/* The note does not apply if someone has since edited the description in the node's record. */
	struct netdisc_node *node = netdisc_builder_edit_node(reader->builder, guid);
	if (node && !strcmp(node_show_description(&exact, shown), node->description))
		netdisc_node_set_description(node, exact.description, DESCRIPTION_SIZE);
	return 0;
}

static int read_end(struct reader *reader, struct span rest)
{
	uint64_t version, guid, number;

	if (!take_field(&rest, "", UINT64_MAX, &version) || !span_take(&rest, ","))
		return refuse_note(reader);
	if (span_take(&rest, "with no nodes"))
		return 0;
	if (!take_field(&rest, "ends at", UINT64_MAX, &guid) ||
	    !take_field(&rest, "port", UINT8_MAX, &number))
		return refuse_note(reader);

	const struct netdisc_node *node = netdisc_builder_edit_node(reader->builder, guid);
	const struct netdisc_port *port = node ? netdisc_node_get_port(node, (unsigned)number) : NULL;
	if (node && (!number || (port && port->peer)))
		return 0;
	return reader_fail(reader,
			   "the file was cut short: it lacks the last line, which this comment names; "
			   "if you removed that on purpose, remove this comment too");
}

bool note_get_version(struct span line, uint64_t *ret)
{
	return span_take(&line, "#") && span_take(&line, NOTE_MARK) &&
	       take_field(&line, "format", UINT64_MAX, ret);
}

int notes_read(struct reader *reader, struct notes *notes, struct span comment)
{
	if (span_take(&comment, DATE_MARK))
		read_date(reader, comment);
	else if (span_take(&comment, ORIGIN_MARK))
		read_origin(reader, notes, comment);
	else if (span_take(&comment, NOTE_MARK)) {
		struct span word = span_take_word(&comment);

		if (span_equals(word, "problem"))
			return read_problem(reader, comment);
		if (span_equals(word, "known") || span_equals(word, "unknown"))
			return read_ambiguity(reader, notes, span_equals(word, "known"), comment);
		if (span_equals(word, "description"))
			return read_description(reader, comment);
		if (span_equals(word, "format"))
			return read_end(reader, comment);
	}
	return 0;
}

void notes_apply(const struct notes *notes, struct netdisc_node *node)
{
	FOR_EACH_PORT(port, node) {
		unsigned exceptions = GPOINTER_TO_UINT(g_hash_table_lookup(notes->exceptions, port));

		for (enum ambiguity ambiguity = 0; ambiguity < N_AMBIGUITIES; ambiguity++)
			if (notes->unknown_by_default[ambiguity] != (exceptions >> ambiguity & 1) &&
			    ambiguity_arises(ambiguity, port))
				ambiguity_forget(ambiguity, port);
	}
}
