/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The order in which people are shown findings, and which of them share a line. The commands, the report and
 * the pictures all follow it. It uses only the public API, because the tools link it too.
 *
 * The caller unreferences each array. The findings in it stay their list's.
 */
#pragma once

#include <netdisc/plan.h>

#include <glib.h>

/*
 * The findings, then the warnings, and then what was not checked. Those of one kind are adjacent, and kinds
 * keep the order in which the checks first met them.
 */
GPtrArray *lines_sort_findings(const struct netdisc_findings *findings);

/* The kinds of a work list, in its order. The last is NETDISC_FINDING_UNCHECKED. */
enum { N_CABLE_KINDS = 5 };
extern const enum netdisc_finding_kind lines_cable_kinds[N_CABLE_KINDS];

/* The cable findings of one kind, with two swapped cables next to each other. */
GPtrArray *lines_select_cables(const struct netdisc_verification *verification,
			       enum netdisc_finding_kind kind);

/*
 * Puts cable findings into lines, each of which is an array of them. Many findings with one cause share a
 * line, in the place of the first. Any other finding has a line of its own.
 */
GPtrArray *lines_fold_cables(const GPtrArray *cables);

/*
 * The most lines that one kind may take, if @needs says how many each kind has and all must fit in @room. A
 * kind that needs fewer leaves the rest to the others. The result is at least @least.
 */
unsigned lines_share(const unsigned *needs, unsigned n_kinds, unsigned room, unsigned least);
