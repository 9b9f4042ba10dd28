/* SPDX-License-Identifier: BSD-2-Clause */
/* The order in which a fabric holds its problems, and finding them and their places. */
#include "graph.h"

int problem_compare(const struct netdisc_problem *a, const struct netdisc_problem *b)
{
	const uint64_t keys[][2] = { { a->guid, b->guid },
				     { a->port, b->port },
				     { a->kind, b->kind },
				     { a->attribute, b->attribute },
				     { a->other_guid, b->other_guid } };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (keys[i][0] != keys[i][1])
			return COMPARE(keys[i][0], keys[i][1]);
	return 0;
}

/* Returns the first problem at the key's port that does not sort before the key, or NULL. */
static const struct netdisc_problem *seek(const struct netdisc_fabric *fabric,
					  const struct netdisc_problem *key)
{
	const struct netdisc_problem *problem;
	size_t low = 0, high = fabric->problems->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (problem_compare(netdisc_fabric_get_problem(fabric, middle), key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	problem = netdisc_fabric_get_problem(fabric, low);
	return problem && problem->guid == key->guid && problem->port == key->port ? problem : NULL;
}

const struct netdisc_problem *fabric_find_problem(const struct netdisc_fabric *fabric, uint64_t guid,
						  uint8_t port)
{
	return seek(fabric, &(struct netdisc_problem){ .guid = guid, .port = port });
}

bool fabric_has_problem(const struct netdisc_fabric *fabric, const struct netdisc_problem *problem)
{
	const struct netdisc_problem *found = seek(fabric, problem);

	return found && problem_compare(found, problem) == 0;
}

const struct netdisc_port *problem_get_port(const struct netdisc_problem *problem,
					    const struct netdisc_fabric *fabric)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, problem->guid);

	return node ? netdisc_node_get_port(node, problem->port) ?: node->ports : NULL;
}

bool netdisc_port_has_loopback(const struct netdisc_port *port)
{
	const struct netdisc_fabric *fabric = port->node->fabric;

	if (!fabric)
		return false;

	const struct netdisc_problem *problem = fabric_find_problem(fabric, port->node->guid, port->number);
	const struct netdisc_problem *last = netdisc_fabric_get_problem(fabric, fabric->problems->len - 1);

	for (;
	     problem && problem <= last && problem->guid == port->node->guid && problem->port == port->number;
	     problem++)
		if (problem->kind == NETDISC_PROBLEM_LOOPBACK)
			return true;
	return false;
}
