/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parts of netdisc check, which netdisc report shares.
 *
 * To add a check, give it a file of its own, a row in steps[] of check-steps.c, and rows in CHECK_OPTIONS.
 * A step adds to the findings, and may add summary lines, members of the JSON and notes. Counting, --ignore,
 * folding and the exit status then follow.
 */
#pragma once

#include "readings.h"

#include <netdisc/routing.h>

/* The options, as they were typed. */
struct check_options {
	const char *interval, *thresholds, *format, *earlier;
	const char *tables;
	bool routing, all_lids;
	GPtrArray *ignore;
	bool counters, strict, all;
};

/* The rows of the options that the steps read, which are stored in the struct check_options @typed. */
/* clang-format off */
#define CHECK_OPTIONS(typed) \
	{ "counters", NULL, "Also judge the counters, which it reads twice", .flag = &(typed).counters }, \
	{ "interval", "TIME", "Between those two readings (default: 2s)", .text = &(typed).interval }, \
	{ "thresholds", "FILE", "Judge the counters by this file of ibqueryerrors", \
	  .text = &(typed).thresholds, .is_input = true }, \
	{ "routing", NULL, "Also follow the forwarding tables between all adapters", .flag = &(typed).routing }, \
	{ "tables", "FILE", "Take those tables from a dump; implies --routing", \
	  .text = &(typed).tables, .is_input = true }, \
	{ "all-lids", NULL, "Follow them between switches too; implies --routing", .flag = &(typed).all_lids }
/* clang-format on */

/* One run of the command. */
struct check {
	struct cli *cli;
	const struct check_options *options;
	const char *path; /* of the file that is checked, or NULL for the live fabric */
	uint64_t interval_ms;
	uint64_t ignored; /* bit N stands for enum netdisc_finding_kind N */
	bool is_json;
	bool has_asked_firmware; /* the live fabric was asked for it before the check */

	const Fabric *fabric;
	const Survey *survey;  /* the same fabric, with the tables and counters that its file holds */
	const Fabric *earlier; /* from --load, or NULL */

	/* What the steps have found. The arrays free their texts. */
	struct netdisc_findings *findings;
	struct netdisc_structure *structure;
	GPtrArray *summary;   /* lines that begin the text */
	GPtrArray *members;   /* JSON objects, whose members are added to the document */
	GPtrArray *unchecked; /* texts that say what was not checked, beside the findings of that kind */
	bool has_gaps;        /* something that should be known is not, which gives the exit status 3 */
	bool wants_counters;
	struct readings readings;        /* without counters, its members are NULL */
	struct netdisc_routing *routing; /* or NULL */
};

enum check_level { LEVEL_FINDING, LEVEL_WARNING, LEVEL_UNCHECKED, LEVEL_IGNORED };

size_t check_count(const struct check *check, enum check_level level);

/* ---- check-steps.c ---- */

/* Reads the options, before any long work. The caller has set `cli` and `options`. */
bool check_prepare(struct check *check);

/* Loads the file, or scans. The caller clears *@ret. */
bool check_get_survey(const struct check *check, Survey *ret);

/* Takes all steps. @survey must last as long as the check is read. */
bool check_judge(struct check *check, const Survey *survey);

enum cli_status check_get_status(const struct check *check);
void check_clear(struct check *check);

typedef struct check Check;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

/* ---- check-counters.c ---- */

bool check_prepare_counters(struct check *check);
bool check_counters(struct check *check);

/* ---- check-firmware.c ---- */

bool check_firmware(struct check *check);

/* ---- check-live.c ---- */

bool check_live_managers(struct check *check);

/* ---- check-routing.c ---- */

bool check_prepare_routing(struct check *check);
bool check_routing(struct check *check);

/* ---- check-print.c ---- */

/* Prints the summary, the findings and the warnings on standard output, and the rest on standard error. */
void check_print(const struct check *check);

/* Prints only the last line of that, which counts the findings and warnings. */
void check_print_totals(const struct check *check);
