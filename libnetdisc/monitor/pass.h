/* SPDX-License-Identifier: BSD-2-Clause */
/* One sweep or rescan. It scans, and reads the counters, until its result can be believed. */
#pragma once

#include "knowledge.h"

/* What a rescan covers: the nodes up to so many links from one node. */
struct region {
	uint64_t guid;
	unsigned hops;
};

struct pass {
	/* The owner sets these, and pass_reset() keeps them. */
	struct pass_setup {
		struct madfsm_engine *engine;
		const struct knowledge *known;
		const struct netdisc_names *names; /* may be NULL */
		unsigned scan_flags;
		bool is_rescan, reads_counters;
		/* Called once after a start that succeeded. @cause is NULL unless there is an @error. */
		void (*on_end)(struct pass *pass, int error, const char *cause);
		void *data;
	} setup;

	struct region region; /* of a rescan */
	int64_t start_us;
	bool is_stale; /* what is known has changed since the scan or the reading of the counters began */

	/* While the pass runs, exactly one of these is not NULL. */
	struct netdisc_scan *scan;
	struct netdisc_counter_query *counter_query;
	unsigned n_scans; /* that showed news */

	/* The result. */
	struct view *view; /* of the latest scan */
	struct sample sample;
	char *unread; /* why the sample has no counters */
};

/* Fails as netdisc_scan_start() does, and then puts the failure into words. */
int pass_start(struct pass *pass, struct madfsm_error *error);

bool pass_is_running(const struct pass *pass);

/* Has a running pass end with -ECANCELED from a later dispatch. */
void pass_cancel(struct pass *pass);

/* Frees the result of a pass that is not running. */
void pass_reset(struct pass *pass);
