/* SPDX-License-Identifier: BSD-2-Clause */
/* The words for ports and for planned ends. */
#include "../../graph/words.h"
#include "comparison.h"

#include <inttypes.h>

const char *node_get_words(struct comparison *comparison, const struct netdisc_node *node)
{
	const char *name = comparison->adopted_names[node->index];
	g_autoptr(GString) text = g_string_new(name);

	if (!name)
		node_append(text, "", node);
	return comparison_print(comparison, "%s", text->str);
}

void port_append(const struct comparison *comparison, GString *text, const char *before,
		 const struct netdisc_port *port)
{
	const char *name = comparison->adopted_names[port->node->index];
	char label[NETDISC_LABEL_TEXT_SIZE];

	if (!name)
		return place_append(text, before, port);
	g_string_append_printf(text, "%s%s (0x%016" PRIx64 ")", before, name, port->node->guid);
	g_string_append_printf(text, " port %u", port->number);
	if (netdisc_port_format_label(port, label))
		g_string_append_printf(text, " (panel %s)", label);
}

void end_append(const struct comparison *comparison, GString *text, const char *before, const struct end *end)
{
	if (end->state == END_FOUND)
		return port_append(comparison, text, before, end->port);

	const char *name = end->match->planned->name, *label = end->label;
	const unsigned number = parse_port_number(label);
	if (number)
		g_string_append_printf(text, "%s%s port %u", before, name, number);
	else if (!g_ascii_strncasecmp(label, name, strlen(name)) && label[strlen(name)] == ' ')
		g_string_append_printf(text, "%s%s", before, label);
	else
		g_string_append_printf(text, "%s%s %s%s", before, name,
				       g_ascii_isdigit(*label) ? "port " : "", label);
}
