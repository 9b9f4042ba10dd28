/* SPDX-License-Identifier: BSD-2-Clause */
/* The directed routes of a draft, and how well each of them works. */
#pragma once

#include "draft.h"

void route_to_node(const struct draft *draft, const struct draft_node *node, struct madfsm_route *ret);

/* These return false if the route would be too long. Each port of an adapter is reached by its own link. */
bool route_to_port(const struct draft *draft, const struct draft_port *port, struct madfsm_route *ret);
bool route_beyond(const struct draft *draft, const struct draft_port *port, struct madfsm_route *ret);
bool route_extend(struct madfsm_route *route, uint8_t exit);

/* The port by which the route to @port makes its last hop. It is NULL for the root. */
struct draft_port *route_get_last_exit(const struct draft_port *port);

/* The port that holds the TOPIC_CONFIRM of the route to @port. An adapter has one route for each port. */
struct draft_port *route_get_owner(struct draft_port *port);

/* Has the route to @port confirmed again, unless it is known to have failed. */
void route_unconfirm(struct draft_port *port);

/* Likewise for the routes of all switches on the way to @port, to find how far that way still works. */
void route_unconfirm_ancestors(const struct draft_port *port);

/*
 * Counts a question, and how many of its sends got no answer. A probe counts at the port by which it leaves,
 * and any other question at the port where it arrives.
 */
void route_count(struct draft_port *port, enum topic topic, unsigned lost_sends);

/* Whether many of the SMPs that were counted at this port were lost, be it on its link or earlier. */
bool draft_port_is_losing(const struct draft_port *port);

/* Whether the node's route has lost many SMPs. */
bool route_is_losing(const struct draft_node *node);

/* Whether any SMP was lost on the way to the node, or to a neighbour that has answered its probe since. */
bool route_has_lost(const struct draft_node *node);

/*
 * Whether the node has probed only in vain. In a limited scan, its route may then pass through it twice,
 * once on the way to the root, and a fabric may drop what is forwarded by such a route.
 */
bool route_may_loop(const struct draft *draft, struct draft_node *node);

/* Whether the node takes so long that it may drop SMPs itself, for lack of room. */
bool draft_node_is_slow(const struct draft_node *node);
