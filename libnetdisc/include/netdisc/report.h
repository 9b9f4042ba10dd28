/* SPDX-License-Identifier: BSD-2-Clause */
/* A report on a fabric: one HTML file with its findings, a map and a search, which loads nothing else. */
#pragma once

#include <netdisc/check.h>

#include <stdio.h>

MADFSM_BEGIN_DECLS

struct netdisc_counters;
struct netdisc_diff;
struct netdisc_routing;
struct netdisc_structure;
struct netdisc_verification;

/*
 * What a report shows. The report makes no check of its own, so the caller runs those that it wants. Start
 * from a zeroed struct: only `findings` is required. What the members point to stays the caller's, and is
 * needed only during the call that writes the report.
 */
struct netdisc_report {
	const struct netdisc_findings *findings;   /* their fabric is the one that is shown */
	const struct netdisc_structure *structure; /* of that fabric; default: it is inferred */
	const char *title;                         /* such as the name of the fabric's file */
	const char *const *unchecked;              /* further things that were not checked; ends with NULL */
	uint64_t ignored_findings;                 /* if bit N is set, findings of kind N are left out */

	const struct netdisc_diff *diff; /* from an earlier fabric to this one */
	const char *earlier_title;

	const struct netdisc_verification *verification; /* of this fabric against a plan */
	const struct netdisc_routing *routing;           /* the verdict on this fabric */

	/* As for netdisc_check_counters_full(). Traffic is shown as a rate if there are two readings. */
	const struct netdisc_counters *earlier_counters, *counters;
	uint64_t elapsed_us;

	uint64_t reserved[8];
};

/*
 * These write the report as netdisc_fabric_save() and netdisc_fabric_write() write a fabric. The same input
 * always gives the same bytes. They fail as the write does, and with -EINVAL if there are no `findings`, if
 * the structure, verification or routing is of another fabric, or if `reserved` is not zero.
 */
int netdisc_report_save(const struct netdisc_report *report, const char *path, struct madfsm_error *error);
int netdisc_report_write(const struct netdisc_report *report, FILE *stream, struct madfsm_error *error);

MADFSM_END_DECLS
