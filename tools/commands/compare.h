/* SPDX-License-Identifier: BSD-2-Clause */
/* Compares two fabrics as netdisc diff and netdisc report do. */
#pragma once

#include "cli.h"

#include <netdisc/diff.h>

typedef struct netdisc_diff Diff;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, netdisc_diff_free)

struct comparison {
	const Fabric *older, *newer;
	const char *old_name, *new_name; /* the files; the second is NULL for a scan */
	unsigned ignored;                /* bit N stands for enum netdisc_change_kind N */
};

/* Whether the live fabric's firmware could show a change. `newer` need not be set yet. */
bool comparison_needs_firmware(const struct comparison *comparison);

/* Refuses two fabrics that have nothing in common. The caller frees the result. */
Diff *comparison_make_diff(const struct comparison *comparison);

/* Mentions the nodes that could not be compared, and returns the exit status that the diff alone gives. */
enum cli_status comparison_conclude(const struct comparison *comparison, const Diff *diff);
