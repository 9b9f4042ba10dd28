/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts of netdisc check. */
#pragma once

#include "cli.h"

#include <netdisc/counters.h>

/* What a check has found. */
struct check {
	const Fabric *fabric;
	struct netdisc_findings *findings;
	GPtrArray *unchecked; /* texts that say what was not checked, beside the findings of that kind */
	bool wants_counters;
	struct netdisc_counters *counters; /* the second reading, or NULL */
};

/* Counts either the findings of the kind "unchecked", or all the others. */
size_t check_count(const struct check *check, bool unchecked);

/* ---- check-live.c ---- */

/* Checks the subnet managers and, if wanted, two readings of the counters that are @interval_ms apart. */
bool check_live(struct check *check, struct cli *cli, uint64_t interval_ms);

/* ---- check-print.c ---- */

/* Prints the findings on standard output, and the rest on standard error. */
void check_print(const struct check *check, bool is_json);
