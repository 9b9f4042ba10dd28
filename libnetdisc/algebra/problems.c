/* SPDX-License-Identifier: BSD-2-Clause */
/* Which problems a merge keeps: those that still hide something, and the newer side's findings. */
#include "assemble.h"

/* Whether @node has what the problem hid. A port that is down there counts only if that was seen later. */
static bool has_answer(const struct netdisc_node *node, const struct netdisc_problem *problem, bool later)
{
	const struct netdisc_port *port = node ? netdisc_node_get_port(node, problem->port) : NULL;

	if (!port)
		return node != NULL;
	if (port->link == NETDISC_LINK_DOWN)
		return later || problem->attribute == MADFSM_ATTR_PORT_INFO;

	switch (problem->attribute) {
	case MADFSM_ATTR_PORT_INFO:
		return port->known & (port->number ? PORT_INFO | PORT_WIDTH : PORT_LID);
	case MADFSM_ATTR_MLNX_EXT_PORT_INFO:
		return port->known & PORT_SPEED;
	default:
		return port->peer || !port->number;
	}
}

static bool is_answered(const struct netdisc_node *node, const struct netdisc_problem *problem, bool later)
{
	if (node && problem->attribute == MADFSM_ATTR_NODE_DESCRIPTION)
		return node->known & NODE_DESCRIPTION;
	if (node && problem->attribute == MADFSM_ATTR_SWITCH_INFO)
		return node->known & NODE_ENHANCED_PORT0;
	return has_answer(node, problem, later);
}

static bool older_stands(struct netdisc_builder *builder, const struct netdisc_problem *problem,
			 const struct netdisc_fabric *newer, bool splicing)
{
	if (splicing && !netdisc_builder_edit_node(builder, problem->guid))
		return false;
	return !fabric_has_problem(newer, problem) &&
	       !is_answered(netdisc_fabric_find_node(newer, problem->guid), problem, true);
}

static bool newer_stands(struct netdisc_builder *builder, const struct netdisc_problem *problem,
			 const struct netdisc_fabric *newer)
{
	if (problem->kind == NETDISC_PROBLEM_DUPLICATE_GUID || problem->kind == NETDISC_PROBLEM_LOSSY_LINK ||
	    problem->kind == NETDISC_PROBLEM_LOOPBACK)
		return true;
	/* If the scan had the answer and still complained, then the older side has resolved nothing. */
	return is_answered(netdisc_fabric_find_node(newer, problem->guid), problem, false) ||
	       !is_answered(netdisc_builder_edit_node(builder, problem->guid), problem, false);
}

int builder_merge_problems(struct netdisc_builder *builder, const struct netdisc_fabric *older,
			   const struct netdisc_fabric *newer, bool splicing)
{
	const struct netdisc_problem *problem;
	int r = 0;

	for (size_t i = 0; r == 0 && (problem = netdisc_fabric_get_problem(older, i)); i++)
		if (older_stands(builder, problem, newer, splicing))
			r = netdisc_builder_add_problem(builder, problem);
	for (size_t i = 0; r == 0 && (problem = netdisc_fabric_get_problem(newer, i)); i++)
		if (newer_stands(builder, problem, newer))
			r = netdisc_builder_add_problem(builder, problem);
	return r;
}
