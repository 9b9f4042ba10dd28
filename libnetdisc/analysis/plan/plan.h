/* SPDX-License-Identifier: BSD-2-Clause */
/* How a plan is held: its rows as they were written, with no regard to any fabric. Private to libnetdisc. */
#pragma once

#include "../../graph/graph.h"

#include <netdisc/plan.h>

/* A name that rows use. */
struct plan_node {
	const char *name;
	uint64_t guid;  /* from a column of its own, to tell nodes of one name apart; or 0 */
	uint32_t index; /* in plan.nodes */
};

struct plan_end {
	const struct plan_node *node; /* NULL if the row lacks the name or the port */
	const char *label;
};

/* A member that the plan does not state is 0. */
struct plan_rate {
	uint8_t lanes;
	uint8_t speed;      /* enum netdisc_speed */
	uint32_t lane_mbps; /* which IBDM gives in place of a speed */
	uint32_t mbps;      /* of all lanes together */
};

/* Whether two figures of a rate are both stated, and are not equal. */
static inline bool figures_differ(unsigned a, unsigned b)
{
	return a && b && a != b;
}

/* What a bare number means as the port of a host. */
enum host_numbering {
	NUMBERS_PORTS,         /* that port of its only adapter */
	NUMBERS_FIRST_ADAPTER, /* that port of its first adapter, as in IBDM */
	NUMBERS_ADAPTERS,      /* 1 is mlx5_0, as in the cable validation tool */
};

struct plan_row {
	struct plan_end ends[2];
	struct plan_rate rate;
	enum host_numbering numbering;
	unsigned line;
	const char *file;
	const char *mistake; /* why the row cannot be understood, or NULL */
};

struct netdisc_plan {
	GArray *rows;
	GPtrArray *nodes;
	GHashTable *node_set;
	GPtrArray *notes;
	GStringChunk *texts;
	const char *devices[UINT8_MAX + 1]; /* for NUMBERS_ADAPTERS, where a table overrides mlx5_N */
};

/* Returns the plan's own copy of @text. Equal texts share one. */
const char *plan_keep_text(struct netdisc_plan *plan, const char *text);

/* Finds or adds a name. */
const struct plan_node *plan_get_node(struct netdisc_plan *plan, const char *name, uint64_t guid);
