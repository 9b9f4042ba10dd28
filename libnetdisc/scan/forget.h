/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Forgetting is the scan's one remedy for a change in the fabric and for a route that fails. The ports that
 * led to what was forgotten are left unexplained, so the frontier reads and probes them again.
 */
#pragma once

#include "state.h"

enum reason {
	REASON_CHANGE,  /* the answers contradict each other */
	REASON_SILENCE, /* the answers have stopped */
	REASON_DETOUR,  /* there is a better way to the far end, which is to be tried first */
	REASON_NONE,    /* the link is not at fault */
};

/*
 * Forgets the link at @port with what is known of both its ends, and every node whose route runs over it. The
 * reason is held against @port. forget_finish() must follow, after any number of these.
 */
void forget_link(struct discovery *discovery, struct draft_port *port, enum reason reason);

/* Likewise for the last link of the route to @port. For the root, that forgets everything. */
void forget_route(struct discovery *discovery, struct draft_port *port, enum reason reason);

/*
 * Forgets only what an adapter said over the silent route that @owner stands for. The adapter and its link
 * stay, because its NodeInfo named it and nothing was found through it.
 */
void forget_adapters_answers(struct draft_port *owner);

void forget_finish(struct discovery *discovery);
