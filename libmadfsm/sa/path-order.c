/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts paths in order of preference. */
#include "path-private.h"

#include <stdlib.h>

/*
 * Returns a pair's place in the order of pairs. That order follows the diagonals of the table of sources and
 * destinations, because the pairs on one diagonal share no port.
 */
size_t path_plan_get_turn(const struct path_plan *plan, size_t pair)
{
	size_t source = pair / plan->n_destinations, destination = pair % plan->n_destinations;
	size_t side = plan->n_sources > plan->n_destinations ? plan->n_sources : plan->n_destinations;

	return (destination + side - source) % side * side + source;
}

enum { N_KEYS = 5 };

/* The lowest comes first. */
static void get_keys(const struct path_candidate *candidate, int64_t keys[N_KEYS])
{
	const struct madfsm_path_record *path = &candidate->record;

	keys[0] = madfsm_path_record_get_preference(path);
	keys[1] = -(int64_t)madfsm_rate_to_mbps(madfsm_path_record_get_rate(path));
	keys[2] = -(int64_t)madfsm_mtu_to_bytes(madfsm_path_record_get_mtu(path));
	keys[3] = (int64_t)candidate->rank;
	keys[4] = (int64_t)candidate->turn;
}

static int compare(const void *a, const void *b)
{
	int64_t first[N_KEYS], second[N_KEYS];

	get_keys(a, first);
	get_keys(b, second);
	for (size_t i = 0; i < N_KEYS; i++)
		if (first[i] != second[i])
			return first[i] < second[i] ? -1 : 1;
	return 0;
}

void path_candidates_sort(struct path_candidate *candidates, size_t count)
{
	qsort(candidates, count, sizeof *candidates, compare);
}
