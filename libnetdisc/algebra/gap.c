/* SPDX-License-Identifier: BSD-2-Clause */
/* A part of a fabric that only one side of a diff saw. */
#include "diff.h"

struct netdisc_gap *diff_add_gap(struct netdisc_diff *diff, enum netdisc_side side,
				 const struct netdisc_node *cause)
{
	struct netdisc_gap *gap = g_new(struct netdisc_gap, 1);

	*gap = (struct netdisc_gap){ side, cause, NULL, g_ptr_array_new(), g_ptr_array_new() };
	g_ptr_array_add(diff->gaps[side], gap);
	return gap;
}

void gap_add_port(const struct netdisc_diff *diff, struct netdisc_gap *gap, const struct netdisc_port *port)
{
	const struct netdisc_node *counterpart = diff_get_match(diff, gap->side, port->node)->counterpart;

	g_ptr_array_add(gap->ports, (void *)port);
	if (!gap->problem)
		gap->problem = fabric_find_problem(diff->fabric[!gap->side], counterpart->guid, port->number);
}

static const void *element(const GPtrArray *array, size_t index)
{
	return index < array->len ? array->pdata[index] : NULL;
}

size_t netdisc_diff_count_unseen(const struct netdisc_diff *diff)
{
	return diff->gaps[NETDISC_OLD]->len;
}

const struct netdisc_gap *netdisc_diff_get_unseen(const struct netdisc_diff *diff, size_t index)
{
	return element(diff->gaps[NETDISC_OLD], index);
}

size_t netdisc_diff_count_learned(const struct netdisc_diff *diff)
{
	return diff->gaps[NETDISC_NEW]->len;
}

const struct netdisc_gap *netdisc_diff_get_learned(const struct netdisc_diff *diff, size_t index)
{
	return element(diff->gaps[NETDISC_NEW], index);
}

const struct netdisc_node *netdisc_gap_get_cause(const struct netdisc_gap *gap)
{
	return gap->cause;
}

size_t netdisc_gap_count_nodes(const struct netdisc_gap *gap)
{
	return gap->nodes->len;
}

const struct netdisc_node *netdisc_gap_get_node(const struct netdisc_gap *gap, size_t index)
{
	return element(gap->nodes, index);
}

size_t netdisc_gap_count_ports(const struct netdisc_gap *gap)
{
	return gap->ports->len;
}

const struct netdisc_port *netdisc_gap_get_port(const struct netdisc_gap *gap, size_t index)
{
	return element(gap->ports, index);
}
