/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a fabric's cables as CSV, which reads back as a plan. */
#include "../analysis/plan/cable.h"
#include "../analysis/plan/name-index.h"
#include "../csv/csv-writer.h"
#include "../graph/link.h"
#include "../graph/words.h"
#include "lists.h"

#include <inttypes.h>

/*
 * The node's short name, with its GUID unless the name alone leads back to it. A factory description always
 * gets the GUID, because the next node that is plugged in may have the same.
 */
static char *name_for_plan(const struct name_index *index, const struct netdisc_node *node)
{
	const char *name = netdisc_node_get_short_name(node);
	g_autoptr(GPtrArray) fitting = g_ptr_array_new();
	g_autofree char *as_read = g_strdup(name);

	if (node_has_own_name(node) && !netdisc_node_shares_name(node))
		name_index_find(index, csv_tidy(as_read), fitting);
	if (*as_read && fitting->len == 1 && fitting->pdata[0] == node)
		return g_strdup(name);
	return g_strdup_printf("%s (0x%016" PRIx64 ")", name, node->guid);
}

static GPtrArray *list_cables(const struct netdisc_fabric *fabric)
{
	GPtrArray *ports = g_ptr_array_new();

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_cable(port))
				g_ptr_array_add(ports, (void *)port);
	ports_sort_by_name(ports);
	return ports;
}

void cable_list_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	g_autoptr(NameIndex) index = name_index_new(fabric);
	g_autoptr(GPtrArray) ports = list_cables(fabric), names = g_ptr_array_new_with_free_func(g_free);
	struct csv_writer csv = { .stream = stream };

	FOR_EACH_NODE(node, fabric)
		g_ptr_array_add(names, name_for_plan(index, node));
	csv_put_row(&csv, (const char *const[]){ "name", "port", "peer_name", "peer_port", "rate", NULL });
	for (unsigned i = 0; i < ports->len; i++) {
		const struct netdisc_port *port = ports->pdata[i];
		char rate[RATE_TEXT_SIZE];

		csv_put_text(&csv, names->pdata[port->node->index]);
		csv_put_number(&csv, port->number);
		csv_put_text(&csv, names->pdata[port->peer->node->index]);
		csv_put_number(&csv, port->peer->number);
		csv_put_text(&csv, rate_format(link_get_width(port), link_get_speed(port), rate));
		csv_end_row(&csv);
	}
}
