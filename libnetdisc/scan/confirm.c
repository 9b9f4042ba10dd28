/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Confirms each route by asking its node once more who it is. Most attributes do not say whose they are, so
 * they would otherwise be credited to the wrong node after a cable on the route was moved.
 */
#include "confirm.h"
#include "detour.h"
#include "forget.h"
#include "query.h"
#include "route.h"

/* A switch has one route, and an adapter one for each linked port. The local node's cannot change. */
static bool owns_route(struct draft_port *port)
{
	return route_get_owner(port) == port && (port->number ? port->peer != NULL : port->node->hops > 0);
}

/*
 * If a linked port now reads Down, its cable was pulled. But if the link was only claimed, the probe may have
 * reached a duplicate, so only the claim is dropped.
 */
static bool forget_pulled_cables(struct discovery *discovery)
{
	bool changed = false;

	FOR_EACH_DRAFT_NODE(node, &discovery->draft) {
		FOR_EACH_DRAFT_PORT(port, node) {
			if (port->link == LINK_UNKNOWN || !draft_port_is_down(port))
				continue;
			if (port->link == LINK_CLAIMED && state_of(port, TOPIC_PROBE) != ANSWERED &&
			    draft_node_is_switch(node))
				draft_unlink(&discovery->draft, port);
			else
				forget_link(discovery,
					    port->peer && port->peer == route_get_last_exit(port) ? port->peer
												  : port,
					    REASON_CHANGE);
			changed = true;
		}
	}
	if (changed)
		forget_finish(discovery);
	return changed;
}

static bool is_behind_failed_route(const struct draft_port *owner)
{
	for (struct draft_port *exit = route_get_last_exit(owner); exit; exit = exit->node->parent_port)
		if (has_failed(exit->node->ports, TOPIC_CONFIRM))
			return true;
	return false;
}

/*
 * A silent switch's second try goes to a child that can vouch for it. Returns that child's port 0, or NULL.
 */
static struct draft_port *find_witness(const struct draft_port *owner)
{
	const struct question *question = &owner->questions[TOPIC_CONFIRM];

	if (owner->number || question->state != SILENT || question->failures != 1)
		return NULL;
	FOR_EACH_DRAFT_PORT(port, owner->node) {
		struct draft_node *far = port->peer ? port->peer->node : NULL;

		if (far && far->parent_port == port && far->vouches_for_parent &&
		    !has_failed(far->ports, TOPIC_CONFIRM))
			return far->ports;
	}
	return NULL;
}

/* Returns whether it has forgotten the route. Otherwise the route is due for another try. */
static bool forget_route_if_hopeless(struct discovery *discovery, struct draft_port *owner)
{
	bool is_silent = state_of(owner, TOPIC_CONFIRM) == SILENT;

	if (owner->node->state == NODE_FORGOTTEN)
		return true;
	if (find_witness(owner))
		return false;
	if (is_silent && !owner->number && detour_around_losses(discovery, owner->node))
		return true;
	if (state_of(owner, TOPIC_CONFIRM) != MISROUTED &&
	    owner->questions[TOPIC_CONFIRM].failures < MOST_TRIES)
		return false;
	if (is_silent && !draft_node_is_switch(owner->node))
		forget_adapters_answers(owner);
	else
		forget_route(discovery, owner, is_silent ? REASON_SILENCE : REASON_CHANGE);
	return true;
}

/* The port before a silence is read again, because its cable may have been pulled. */
static void try_again(struct discovery *discovery, struct draft_port *owner)
{
	struct draft_port *exit = route_get_last_exit(owner), *witness = find_witness(owner);

	if (witness)
		owner->questions[TOPIC_CONFIRM].failures = 2;
	query_ask(discovery, witness ?: owner, TOPIC_CONFIRM);
	if (exit)
		query_ask(discovery, exit, TOPIC_PORT_INFO);
}

bool confirm_routes(struct discovery *discovery)
{
	/* Only the first route that fails on each way is dealt with, since it explains those behind it. */
	g_autoptr(GPtrArray) failed = g_ptr_array_new();
	bool forgot = false;

	if (forget_pulled_cables(discovery))
		return true;
	FOR_EACH_DRAFT_NODE(node, &discovery->draft) {
		for (unsigned number = 0; number <= (draft_node_is_switch(node) ? 0 : node->n_ports);
		     number++) {
			struct draft_port *owner = &node->ports[number];

			if (!owns_route(owner) || state_of(owner, TOPIC_CONFIRM) == ANSWERED ||
			    is_behind_failed_route(owner))
				continue;
			if (has_failed(owner, TOPIC_CONFIRM))
				g_ptr_array_add(failed, owner);
			else
				query_ask(discovery, owner, TOPIC_CONFIRM);
		}
	}
	if (discovery->outstanding)
		return true;
	for (unsigned i = 0; i < failed->len; i++) {
		if (forget_route_if_hopeless(discovery, failed->pdata[i]))
			forgot = true;
		else
			try_again(discovery, failed->pdata[i]);
	}
	if (forgot)
		forget_finish(discovery);
	return failed->len > 0;
}
