/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of netdisc verify share, also with netdisc report. */
#pragma once

#include "cli.h"
#include "table.h"

#include <netdisc/plan.h>

typedef struct netdisc_plan Plan;
typedef struct netdisc_verification Verification;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, netdisc_plan_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verification, netdisc_verification_free)

/* Makes one plan of the files, and mentions the rows that it passed over. The caller frees the plan. */
Plan *verify_load_plans(char *const *paths, unsigned n_paths);

/* Bit N of @ignored stands for enum netdisc_finding_kind N. */
enum cli_status verify_get_status(const Verification *verification, uint64_t ignored);

/*
 * Prints the findings on standard output, and on standard error the bad rows, what was not checked, and the
 * totals. Unless @shows_all, text gives many cables with one cause one line. Only the totals count the
 * @ignored kinds.
 */
void verify_print(const Verification *verification, enum table_format format, bool shows_all,
		  uint64_t ignored);

/* Prints only the totals. */
void verify_print_totals(const Verification *verification);
