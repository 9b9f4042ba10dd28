/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds out whether two routes that end at one GUID end at one node. */
#pragma once

#include "query.h"

/* Compares the node that @port's probe saw with the first node that has that GUID. */
void compare_start(struct discovery *discovery, struct draft_port *port);

void compare_take(struct query *query, const struct answer *answer);
