/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts of netdisc query. */
#pragma once

#include "filter.h"
#include "locate.h"

struct query {
	struct cli *cli;
	const char *node; /* or NULL */
	struct filter filter;
	bool has_place;
	uint32_t place; /* the port or block that the user chose */
	struct records found;
};

/* Each fills in query->found, or tells the user why it could not. */
enum cli_status query_sa(struct query *query);
enum cli_status query_smp(struct query *query);
enum cli_status query_perf(struct query *query);
