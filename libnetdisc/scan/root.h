/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the node that a discovery starts from: the local one, or the centre of a limited scan. */
#pragma once

#include "query.h"

void root_seek(struct discovery *discovery);
void root_take(struct query *query, const struct answer *answer);

/*
 * These fail the discovery with -ENOENT, so that a centre with a GUID is sought in the whole fabric instead.
 * The first does so, and returns true, if the route to the root loses SMPs or may make others loop. The
 * second does if the centre has left its place.
 */
bool root_check_route(struct discovery *discovery);
void root_check_centre(struct discovery *discovery);
