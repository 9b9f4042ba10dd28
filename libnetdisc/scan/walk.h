/* SPDX-License-Identifier: BSD-2-Clause */
/* Proves many claimed links with one long directed route. */
#pragma once

#include "query.h"

/* Whether the claim on this port is still to be tried by a walk. */
bool walk_can_prove(const struct draft *draft, const struct draft_port *port);

/* Sends walks through all such ports. A link that is still claimed afterwards needs a probe of its own. */
void walk_claimed_ports(struct discovery *discovery);

/* Whether the walks that have come back prove the claim on this port. */
bool walk_has_proven(const struct draft *draft, const struct draft_port *port);

void walk_take(struct query *query, const struct answer *answer);
