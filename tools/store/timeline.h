/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds a time among a store's revisions. Their order is that of their sequence numbers. Their times are only
 * what the writer's clock showed, which may have jumped either way.
 */
#pragma once

#include "sql.h"

/* The store's revisions, for the functions below. The caller unreferences the array. */
GArray *timeline_read(struct store *store);

/* The sequence number of the revision that held at a time, or 0 if all are dated later. */
int64_t timeline_find_at(const GArray *timeline, int64_t time_ms);

/*
 * The sequence number of the first revision that may have been made at or after @time_ms. Revisions that a
 * slow clock has dated too early are included.
 */
int64_t timeline_find_since(const GArray *timeline, int64_t time_ms, int64_t now_ms);
