/* SPDX-License-Identifier: BSD-2-Clause */
/* The order in which a scan explores. */
#pragma once

#include "query.h"

/* Has a node that was just found read, and then its ports probed. */
void frontier_add_new(struct discovery *discovery, struct draft_node *node);

/* Likewise for every node that has an unasked question. Returns whether there is one. */
bool frontier_add_unfinished(struct discovery *discovery);

/* Likewise for one port, whose PortInfo has come or whose link has changed. */
void frontier_add_port(struct discovery *discovery, struct draft_port *port);

void frontier_remove(struct draft_node *node);

bool frontier_wants_info(const struct draft *draft, const struct draft_port *port);
bool frontier_wants_probe(const struct draft *draft, const struct draft_port *port);

/* To be called for every reply. @answer is NULL if it is ignored. */
void frontier_note_reply(struct query *query, const struct answer *answer);

enum frontier_state {
	FRONTIER_EMPTY,
	FRONTIER_READY,     /* frontier_step() has a question to ask */
	FRONTIER_HELD_BACK, /* probes must wait for an answer, or for time to pass */
};

enum frontier_state frontier_get_state(struct discovery *discovery);
void frontier_step(struct discovery *discovery);
