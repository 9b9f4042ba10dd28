/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the comments at the top of the text. */
#include "put.h"
#include "text-notes.h"

#include <stdlib.h>

#define NOTE "# " NOTE_MARK " "

/* ibsim splits lines after 254 bytes, and would act on a remainder that begins like one of its keywords. */
enum { MAX_WORDS_BYTES = 200 };

static void write_date(int64_t time_us, FILE *stream)
{
	char date[TEXT_DATE_SIZE];

	fprintf(stream, "#\n# " DATE_MARK " %s\n#\n",
		text_date_format(time_us, date) ? date : "an unknown date");
}

static void write_problem(const struct netdisc_problem *problem, const struct netdisc_fabric *fabric,
			  FILE *stream)
{
	g_autofree char *words = netdisc_problem_describe(problem, fabric, NULL);
	char route[MADFSM_ROUTE_TEXT_SIZE];

	fprintf(stream, "# Problem: %s\n", madfsm_text_clean(words, MAX_WORDS_BYTES, words));
	fprintf(stream,
		NOTE "problem %s at " GUID_FORMAT " port %u attribute 0x%x other 0x%" PRIx64 " route %s\n",
		netdisc_problem_kind_get_name(problem->kind), problem->guid, problem->port,
		problem->attribute, problem->other_guid, madfsm_route_format(&problem->route, route));
}

static bool is_mostly_unknown(enum ambiguity ambiguity, const struct netdisc_fabric *fabric, bool *ret_mixed)
{
	size_t counts[2] = { 0 };

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node) {
			if (ambiguity_arises(ambiguity, port))
				counts[ambiguity_is_known(ambiguity, port)]++;
			if (ambiguity >= AMBIGUITY_VENDOR_ID)
				break;
		}
	*ret_mixed = counts[false] && counts[true];
	return counts[false] > counts[true];
}

static void write_exceptions(enum ambiguity ambiguity, bool known, const struct netdisc_node *node,
			     FILE *stream)
{
	bool started = false;

	FOR_EACH_PORT(port, node) {
		if (!ambiguity_arises(ambiguity, port) || ambiguity_is_known(ambiguity, port) != known)
			continue;
		if (!started)
			fprintf(stream, NOTE "%s %s at " GUID_FORMAT, known ? "known" : "unknown",
				ambiguity_get_name(ambiguity), node->guid);
		if (ambiguity < AMBIGUITY_VENDOR_ID)
			put_decimal(stream, started ? "," : " port ", port->number, 0);
		started = true;
	}
	if (started)
		put_text(stream, "\n");
}

static void write_ambiguity(enum ambiguity ambiguity, const struct netdisc_fabric *fabric, FILE *stream)
{
	bool mixed, mostly_unknown = is_mostly_unknown(ambiguity, fabric, &mixed);

	if (mostly_unknown)
		fprintf(stream, NOTE "unknown %s wherever %s\n", ambiguity_get_name(ambiguity),
			ambiguity_get_scope(ambiguity));
	if (mixed)
		FOR_EACH_NODE(node, fabric)
			write_exceptions(ambiguity, mostly_unknown, node, stream);
}

static void write_description(const struct netdisc_node *node, FILE *stream)
{
	char shown[DESCRIPTION_SIZE + 1];

	if ((node_is_switch(node) && node->mapped_name) ||
	    !strcmp(node_show_description(node, shown), node->description))
		return;
	fprintf(stream, NOTE "description of " GUID_FORMAT " in hex ", node->guid);
	for (const char *at = node->description; *at; at++)
		put_hex(stream, "", (uint8_t)*at, 2);
	put_text(stream, "\n");
}

/* No comment may follow the records, so the top says where they end. */
static void write_end(const struct netdisc_node *last, FILE *stream)
{
	unsigned number = 0;

	put_decimal(stream, NOTE "format ", NOTES_VERSION, 0);
	if (!last) {
		put_text(stream, ", with no nodes\n");
		return;
	}
	FOR_EACH_PORT(port, last)
		if (port->peer)
			number = port->number;
	fprintf(stream, ", ends at " GUID_FORMAT " port %u\n", last->guid, number);
}

void notes_write(const struct netdisc_fabric *fabric, const struct netdisc_node *last, FILE *stream)
{
	write_date(fabric->time_us, stream);
	if (fabric->has_origin)
		fprintf(stream, "# " ORIGIN_MARK " %016" PRIx64 " port %016" PRIx64 "\n",
			fabric->origin.node_guid, fabric->origin.port_guid);
	for (size_t i = 0; i < fabric->problems->len; i++)
		write_problem(netdisc_fabric_get_problem(fabric, i), fabric, stream);
	for (enum ambiguity ambiguity = 0; ambiguity < N_AMBIGUITIES; ambiguity++)
		write_ambiguity(ambiguity, fabric, stream);
	FOR_EACH_NODE(node, fabric)
		write_description(node, stream);
	write_end(last, stream);
}
