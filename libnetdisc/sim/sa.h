/* SPDX-License-Identifier: BSD-2-Clause */
/* A query to the SA, while its records are being collected. */
#pragma once

#include "traffic.h"

#include <madfsm/layout.h>

struct sa_query {
	const struct sim_request *request;
	struct netdisc_sim *sim;
	const struct madfsm_layout *layout; /* of the records in the answer */
	const void *wanted;
	uint64_t mask; /* the components that records must still match */
	bool trusted;  /* it came with the SM_Key */
	size_t n_records;
	int status;
};

/* The bits of a component mask that select by the field called @name. */
static inline uint64_t mask_of(const struct madfsm_layout *layout, const char *name)
{
	return madfsm_field_get_mask(madfsm_layout_find_field(layout, name), 0);
}

/* Whether the query selects by this field. From now on, matching that is up to the caller. */
bool sa_query_take(struct sa_query *query, const char *name);

/* Adds @record to the answer if it matches. */
void sa_query_offer(struct sa_query *query, const void *record);

/* Whether the manager knows this base port, and may tell the requester of it. */
bool sa_query_sees(const struct sa_query *query, const struct sim_port *port);

/*
 * The P_Key by which two ports can talk, in the partition of @p_key unless that is 0. It is 0 if
 * there is none.
 */
uint16_t sa_share_p_key(const struct sim_port *a, const struct sim_port *b, uint16_t p_key);

/* Returns false for an attribute that is not one of these records. */
bool sa_find_records(struct sa_query *query, uint16_t attribute);
void sa_find_paths(struct sa_query *query);
void sa_find_multi_paths(struct sa_query *query);
