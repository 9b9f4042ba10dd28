/* SPDX-License-Identifier: BSD-2-Clause */
/* The directed routes of a draft, and how well each of them works. */
#include "route.h"

enum {
	MOST_LOSSES_PER_QUESTION = 4, /* so that one outage does not outweigh many answers */
	LEAST_LOSSES = 4,
	ANSWERS_PER_LOSS = 4,
	ANSWERS_REMEMBERED = 32,
	SLOW_US = 10000,
};

void route_to_node(const struct draft *draft, const struct draft_node *node, struct madfsm_route *ret)
{
	*ret = draft->root_route;
	for (ret->hops = node->hops; node->parent_port; node = node->parent_port->node)
		ret->port[node->hops] = node->parent_port->number;
}

bool route_extend(struct madfsm_route *route, uint8_t exit)
{
	if (route->hops >= MADFSM_MAX_HOPS)
		return false;
	route->port[++route->hops] = exit;
	return true;
}

bool route_beyond(const struct draft *draft, const struct draft_port *port, struct madfsm_route *ret)
{
	route_to_node(draft, port->node, ret);
	return route_extend(ret, port->number);
}

static bool has_route_of_its_own(const struct draft_port *port)
{
	return !draft_node_is_switch(port->node) && port->number && port != port->node->entry;
}

bool route_to_port(const struct draft *draft, const struct draft_port *port, struct madfsm_route *ret)
{
	if (has_route_of_its_own(port))
		return port->peer && route_beyond(draft, port->peer, ret);
	route_to_node(draft, port->node, ret);
	return true;
}

struct draft_port *route_get_last_exit(const struct draft_port *port)
{
	return has_route_of_its_own(port) ? port->peer : port->node->parent_port;
}

struct draft_port *route_get_owner(struct draft_port *port)
{
	return has_route_of_its_own(port) ? port : port->node->ports;
}

void route_unconfirm(struct draft_port *port)
{
	struct draft_port *owner = route_get_owner(port);

	if (!has_failed(owner, TOPIC_CONFIRM))
		owner->questions[TOPIC_CONFIRM].state = UNASKED;
}

void route_unconfirm_ancestors(const struct draft_port *port)
{
	for (struct draft_port *exit = route_get_last_exit(port); exit; exit = exit->node->parent_port)
		if (state_of(route_get_owner(exit), TOPIC_CONFIRM) == ANSWERED)
			route_unconfirm(exit);
}

void route_count(struct draft_port *port, enum topic topic, unsigned lost_sends)
{
	if (topic != TOPIC_PROBE && !has_route_of_its_own(port))
		port = port->node->entry;
	if (port->answers == ANSWERS_REMEMBERED) {
		port->answers /= 2;
		port->losses = (uint8_t)((port->losses + 1) / 2);
	}
	port->answers++;
	port->losses = (uint8_t)(port->losses + MIN(lost_sends, MOST_LOSSES_PER_QUESTION));
}

bool draft_port_is_losing(const struct draft_port *port)
{
	return port->losses >= LEAST_LOSSES && port->losses * ANSWERS_PER_LOSS >= port->answers;
}

bool route_is_losing(const struct draft_node *node)
{
	return node->hops && draft_port_is_losing(node->entry);
}

bool route_has_lost(const struct draft_node *node)
{
	if (!node->hops)
		return false;
	for (unsigned number = 1; number <= node->n_ports; number++)
		if (node->ports[number].losses && state_of(&node->ports[number], TOPIC_PROBE) == ANSWERED)
			return true;
	return node->entry->losses;
}

bool route_may_loop(const struct draft *draft, struct draft_node *node)
{
	return draft->root_route.hops && node->parent_port && draft_node_has_probe(node, SILENT) &&
	       !draft_node_has_probe(node, ANSWERED);
}

bool draft_node_is_slow(const struct draft_node *node)
{
	return node->latency_us > SLOW_US;
}
