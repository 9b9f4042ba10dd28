/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests the links that are suspected of losing SMPs. */
#pragma once

#include "query.h"

/* A stage: once it has nothing to do, each suspected link has been tested. */
bool loss_test_links(struct discovery *discovery);

void loss_take(struct query *query, const struct answer *answer);
