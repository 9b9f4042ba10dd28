/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Proves claimed links, some thirty with each SMP.
 *
 * A claim is false if the switch that answered the probe was a second one with the same GUID. Suppose that a
 * directed route enters a switch by one port, leaves by another, and still arrives where it should. Then
 * both are ports of one switch. So each claimed port starts in a group of its own, and long routes join the
 * groups until all are one with the trusted ports, which the switch has probed itself.
 */
#include "walk.h"
#include "route.h"

enum { MOST_IDLE_HOPS = 4, TRUSTED = 0 };

struct walk {
	struct query query;
	const struct draft_port *arrival;
	uint8_t entries[MADFSM_MAX_HOPS + 1]; /* the port at which each hop should arrive, or 0 for any */
	unsigned n_joins;
	struct {
		struct draft_port *in, *out;
	} joins[];
};

static bool is_plain_switch(const struct draft *draft, const struct draft_node *node)
{
	return draft_node_is_switch(node) && !node->next_duplicate && !draft_node_is_duplicate(draft, node);
}

static bool is_sound(const struct draft_port *port)
{
	return port->health == HEALTH_OK && !has_failed(port, TOPIC_PROBE);
}

static bool is_passable(const struct draft_port *port)
{
	const struct draft_port *peer = port->peer;

	return peer && draft_node_is_switch(peer->node) && peer->node->guid != port->node->guid &&
	       is_sound(port) && is_sound(peer);
}

bool walk_can_prove(const struct draft *draft, const struct draft_port *port)
{
	return port->link == LINK_CLAIMED && state_of(port, TOPIC_PROBE) == UNASKED &&
	       state_of(port, TOPIC_WALK) == UNASKED && is_passable(port) &&
	       is_plain_switch(draft, port->node);
}

static void form_groups(struct draft_node *node)
{
	node->walk.loose_groups = 0;
	FOR_EACH_DRAFT_PORT(port, node) {
		bool is_claimed = port->link == LINK_CLAIMED && state_of(port, TOPIC_PROBE) != ANSWERED;

		port->walk_group = is_claimed ? port->number : TRUSTED;
		if (is_claimed && is_passable(port))
			node->walk.loose_groups++;
	}
}

static void join_groups(const struct draft_port *in, const struct draft_port *out)
{
	uint8_t kept = MIN(in->walk_group, out->walk_group), dropped = MAX(in->walk_group, out->walk_group);

	FOR_EACH_DRAFT_PORT(port, out->node)
		if (port->walk_group == dropped)
			port->walk_group = kept;
}

/* The port to go on by: one of another group, else one that leads to a switch with such work, else any. */
static struct draft_port *choose_exit(const struct draft_port *in, const struct draft_node *avoid)
{
	struct draft_node *node = in->node;
	struct draft_port *best = NULL;

	for (unsigned i = 0; i < node->n_ports; i++) {
		struct draft_port *port = draft_node_next_port(node);

		if (!is_passable(port) || port->peer->node == avoid)
			continue;

		bool leads_to_work = port->peer->node->walk.loose_groups > 0;
		if (port->walk_group != in->walk_group || (leads_to_work && !node->walk.loose_groups))
			return port;
		if (!best || leads_to_work)
			best = port;
	}
	draft_node_next_port(node);
	return best;
}

/* Walks should end at different switches, since each switch has room for only a few SMPs. */
static bool is_busy(const struct draft_node *node)
{
	return draft_node_is_slow(node) || node->walk.ends_a_walk;
}

static void walk_from(struct discovery *discovery, struct draft_port *out, struct madfsm_route route)
{
	struct walk *walk =
		query_new(discovery, out, TOPIC_WALK, sizeof *walk + MADFSM_MAX_HOPS * sizeof *walk->joins);
	struct step step = { .attribute = MADFSM_ATTR_NODE_INFO, .patience = PATIENCE_BRIEF };
	/* Port 0 is trusted, and stands for the port by which the switch's own route comes in. */
	struct draft_port *in = out->node->ports;

	for (unsigned idle_hops = 0;
	     out && idle_hops < MOST_IDLE_HOPS && route_extend(&route, out->number);) {
		/* The last hop is kept free, to get away from a busy switch. */
		bool joins =
			in->walk_group != out->walk_group && (route.hops < MADFSM_MAX_HOPS || !walk->arrival);

		walk->entries[route.hops] = out->peer->number;
		idle_hops = joins ? 0 : idle_hops + 1;
		if (joins) {
			join_groups(in, out);
			out->node->walk.loose_groups--;
			walk->joins[walk->n_joins].in = in;
			walk->joins[walk->n_joins++].out = out;
		}
		if (joins || (walk->arrival && is_busy(walk->arrival->node))) {
			step.route = route;
			walk->arrival = out->peer;
		}
		/* Turning straight back would prove nothing, since that works from any switch. */
		in = out->peer;
		out = choose_exit(in, joins ? out->node : NULL);
	}
	g_assert(walk->arrival); /* the first hop always joins two groups */

	struct draft_node *end = walk->arrival->node;
	end->walk.ends_a_walk = true;
	step.latency_us = (int64_t)end->latency_us * MAX(step.route.hops, end->hops) / MAX(end->hops, 1);
	query_post(&walk->query, &step);
}

static void walk_node(struct discovery *discovery, struct draft_node *node)
{
	struct madfsm_route route;

	route_to_node(&discovery->draft, node, &route);
	FOR_EACH_DRAFT_PORT(port, node) {
		if (!walk_can_prove(&discovery->draft, port))
			continue;
		port->questions[TOPIC_WALK].state = ASKED;
		if (port->walk_group != TRUSTED && route.hops < MADFSM_MAX_HOPS)
			walk_from(discovery, port, route);
	}
}

void walk_claimed_ports(struct discovery *discovery)
{
	/* The routes are planned as if every walk will succeed. Then only those that do may join groups. */
	FOR_EACH_DRAFT_NODE(node, &discovery->draft)
		form_groups(node);
	FOR_EACH_DRAFT_NODE(node, &discovery->draft)
		if (draft_node_is_switch(node))
			walk_node(discovery, node);
	FOR_EACH_DRAFT_NODE(node, &discovery->draft)
		form_groups(node);
}

/* A walk that goes astray can find its way back by chance, but each switch notes where it came in. */
static bool went_astray(const struct walk *walk, const struct madfsm_dr_smp *smp)
{
	const uint8_t *entries = madfsm_dr_smp_get_return_path(smp);

	for (unsigned hop = 1; hop < walk->query.hops; hop++)
		if (walk->entries[hop] && entries[hop] && entries[hop] != walk->entries[hop])
			return true;
	return false;
}

void walk_take(struct query *query, const struct answer *answer)
{
	const struct walk *walk = (const struct walk *)query;

	if (answer->state != ANSWERED || !draft_port_matches(walk->arrival, answer->attribute) ||
	    went_astray(walk, answer->smp))
		return;
	for (unsigned i = 0; i < walk->n_joins; i++)
		join_groups(walk->joins[i].in, walk->joins[i].out);
}

bool walk_has_proven(const struct draft *draft, const struct draft_port *port)
{
	return state_of(port, TOPIC_WALK) != UNASKED && port->walk_group == TRUSTED &&
	       state_of(port, TOPIC_PROBE) == UNASKED && is_plain_switch(draft, port->node);
}
