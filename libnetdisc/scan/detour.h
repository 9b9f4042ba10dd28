/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a node again by another route, if its present one loses SMPs or is too long. */
#pragma once

#include "state.h"

/*
 * Forgets @node if the losses on its route begin at its own link, and another link leads to it or to a node
 * behind it. Returns whether it did, in which case forget_finish() must follow.
 */
bool detour_around_losses(struct discovery *discovery, struct draft_node *node);

/* A stage: corrects each node's distance, and explores what has thereby come into reach. */
bool detour_extend_reach(struct discovery *discovery);
