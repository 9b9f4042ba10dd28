/* SPDX-License-Identifier: BSD-2-Clause */
/* Enters the answers about nodes and ports into the draft. */
#pragma once

#include "query.h"

/* For the topics of one step, up to TOPIC_CONFIRM. */
void answers_take(struct query *query, const struct answer *answer);

/* Adds the node that sent this NodeInfo behind @port, or as the root if that is NULL, and explores it. */
void answers_add_node(struct discovery *discovery, struct draft_port *port, const struct answer *answer);
