/* SPDX-License-Identifier: BSD-2-Clause */
/* ibnetdiscover's --diff: the lines of the text that differ, under their node's header. */
#include "compat.h"

#define OLD "< "
#define NEW "> "

/* One node as both fabrics have it. */
struct pair {
	const struct netdisc_node *older, *newer;
	unsigned checks, text_flags;
	bool has_header;
	FILE *stream;
};

/* A detail that one side could not read is no difference. */
static bool lids_differ(const struct netdisc_port *a, const struct netdisc_port *b)
{
	const int first = a ? netdisc_port_get_lid(a) : -1, second = b ? netdisc_port_get_lid(b) : -1;

	return first >= 0 && second >= 0 && first != second;
}

static bool guids_differ(const struct netdisc_port *a, const struct netdisc_port *b)
{
	uint64_t first, second;

	return netdisc_port_get_guid(a, &first) == 0 && netdisc_port_get_guid(b, &second) == 0 &&
	       first != second;
}

static bool descriptions_differ(const struct netdisc_node *a, const struct netdisc_node *b)
{
	const char *first = netdisc_node_get_description(a), *second = netdisc_node_get_description(b);

	return first && second && strcmp(first, second) != 0;
}

/* All ports of a switch have one GUID, so only their numbers show cables that were crossed. */
static bool peers_differ(const struct netdisc_port *a, const struct netdisc_port *b, unsigned checks)
{
	const struct netdisc_node *first = netdisc_port_get_node(a), *second = netdisc_port_get_node(b);

	return netdisc_node_get_guid(first) != netdisc_node_get_guid(second) || guids_differ(a, b) ||
	       netdisc_port_get_number(a) != netdisc_port_get_number(b) ||
	       (checks & SELECT_LID && lids_differ(a, b)) ||
	       (checks & SELECT_DESCRIPTION && descriptions_differ(first, second));
}

static bool lines_differ(const struct netdisc_port *a, const struct netdisc_port *b, unsigned checks)
{
	const struct netdisc_port *first = netdisc_port_get_peer(a), *second = netdisc_port_get_peer(b);

	if (!first && !second)
		return false;
	if (checks & SELECT_LID && lids_differ(a, b))
		return true;
	return checks & SELECT_PORT &&
	       (!first || !second || guids_differ(a, b) || peers_differ(first, second, checks));
}

static void write_header(struct pair *pair, const char *prefix)
{
	if (pair->has_header)
		return;
	netdisc_text_write_ids(pair->older, pair->text_flags, 0, NULL, pair->stream);
	netdisc_text_write_node_line(pair->older, prefix, pair->stream);
	pair->has_header = true;
}

static void compare_headers(struct pair *pair)
{
	const struct netdisc_port *first = netdisc_node_get_port(pair->older, 0);
	const struct netdisc_port *second = netdisc_node_get_port(pair->newer, 0);

	if ((pair->checks & SELECT_LID && lids_differ(first, second)) ||
	    (pair->checks & SELECT_DESCRIPTION && descriptions_differ(pair->older, pair->newer))) {
		write_header(pair, OLD);
		netdisc_text_write_node_line(pair->newer, NEW, pair->stream);
	}
}

static void compare_ports(struct pair *pair)
{
	const unsigned n_old = netdisc_node_count_ports(pair->older),
		       n_new = netdisc_node_count_ports(pair->newer);

	if (n_old != n_new) {
		write_header(pair, NULL);
		fprintf(pair->stream, OLD "numports = %u\n" NEW "numports = %u\n", n_old, n_new);
		return;
	}
	for (unsigned number = 1; number <= n_old; number++) {
		const struct netdisc_port *first = netdisc_node_get_port(pair->older, number);
		const struct netdisc_port *second = netdisc_node_get_port(pair->newer, number);

		if (!lines_differ(first, second, pair->checks))
			continue;
		write_header(pair, NULL);
		netdisc_text_write_port_line(first, pair->text_flags, OLD, pair->stream);
		netdisc_text_write_port_line(second, pair->text_flags, NEW, pair->stream);
	}
}

static const struct netdisc_node *find_counterpart(const struct walk *other, const struct netdisc_node *node)
{
	const struct netdisc_node *counterpart =
		netdisc_fabric_find_node(other->fabric, netdisc_node_get_guid(node));

	return counterpart && netdisc_node_get_type(counterpart) == netdisc_node_get_type(node) ? counterpart
												: NULL;
}

static void compare_type(const struct walk *older, const struct walk *newer, unsigned type,
			 const struct flags *flags, FILE *stream)
{
	const unsigned text_flags = flags->text & ~NETDISC_TEXT_GROUPED;

	for (unsigned i = 0; i < older->nodes->len; i++) {
		const struct netdisc_node *node = older->nodes->pdata[i];

		if (!is_selected(node, type))
			continue;

		struct pair pair = {
			node, find_counterpart(newer, node), flags->diff_checks, text_flags, false, stream
		};
		if (!pair.newer) {
			write_record(node, text_flags, 0, OLD, stream);
		} else if (pair.checks & ~SELECT_NODES) {
			compare_headers(&pair);
			compare_ports(&pair);
		}
	}
	for (unsigned i = 0; i < newer->nodes->len; i++)
		if (is_selected(newer->nodes->pdata[i], type) &&
		    !find_counterpart(older, newer->nodes->pdata[i]))
			write_record(newer->nodes->pdata[i], text_flags, 0, NEW, stream);
}

void write_diff(const struct walk *older, const struct walk *newer, const struct flags *flags, FILE *stream)
{
	for (size_t i = 0; i < G_N_ELEMENTS(record_order); i++)
		compare_type(older, newer, record_order[i] & flags->diff_checks, flags, stream);
}
