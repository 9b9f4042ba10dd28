/* SPDX-License-Identifier: BSD-2-Clause */
/* Warns of adapters that name no host, in a fabric where adapters usually do. */
#include "model.h"

static int compare_places(const void *a, const void *b)
{
	const struct netdisc_port *first = *(void *const *)a, *second = *(void *const *)b;

	return nodes_compare_names(first->peer->node, second->peer->node)
		       ?: COMPARE(first->peer->number, second->peer->number);
}

void warn_of_no_descriptions(Findings *findings, const Structure *structure)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new(), switches = g_ptr_array_new();
	const size_t first = netdisc_findings_count(findings);
	size_t n_named = 0;

	FOR_EACH_NODE(node, structure->fabric) {
		if (node->type != NETDISC_NODE_CA || !netdisc_node_get_description(node))
			continue;
		if (netdisc_node_get_host(node) || node_has_own_name(node))
			n_named++;
		else if (!node_is_aggregation_node(node) && node_find_linked_port(node))
			g_ptr_array_add(ports, (void *)node_find_linked_port(node));
	}
	if (!ports->len || 3 * n_named < ports->len)
		return;

	const size_t n_adapters = n_named + ports->len;
	g_ptr_array_sort(ports, compare_places);
	for (unsigned i = 0; i < ports->len; i++) {
		const struct netdisc_port *port = ports->pdata[i];

		findings_add(findings, NETDISC_FINDING_NO_DESCRIPTION, port, port->peer,
			     "its description names no host, as those of %zu of %zu adapters do", n_named,
			     n_adapters);
		g_ptr_array_add(switches, port->peer->node);
	}

	g_autofree char *names = nodes_fold(switches);
	findings_fold(findings, first,
		      "%u of %zu adapters name no host in their descriptions; they are on %s", ports->len,
		      n_adapters, names);
}
