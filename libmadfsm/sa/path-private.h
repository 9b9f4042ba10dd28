/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of a path query share. */
#pragma once

#include <madfsm/path.h>

enum { MAX_NUMB_PATH = 127 };

/* A request that has been checked and completed. Each endpoint has either a LID or a GID. */
struct path_plan {
	struct madfsm_path_record_query match;
	size_t n_sources, n_destinations;
	struct madfsm_endpoint ends[]; /* the sources, then the destinations */
};

/* The caller releases *@ret with free(). */
int path_plan_new(const struct madfsm_path_request *request, const struct madfsm_local_port *port,
		  struct path_plan **ret, struct madfsm_error *error);

/* Pairs are numbered from 0, by source and then destination. */
size_t path_plan_count_pairs(const struct path_plan *plan);
bool path_plan_pair_has(const struct path_plan *plan, size_t pair, const struct madfsm_path_record *path);
struct madfsm_path_record_query path_plan_make_pair(const struct path_plan *plan, size_t pair);
struct madfsm_multi_path_record_query path_plan_make_multi(const struct path_plan *plan);

struct path_candidate {
	struct madfsm_path_record record;
	size_t rank; /* among its pair's paths, in the SA's order */
	size_t turn; /* its pair's place in the order of pairs: see path_plan_get_turn() */
};

size_t path_plan_get_turn(const struct path_plan *plan, size_t pair);
void path_candidates_sort(struct path_candidate *candidates, size_t count);
