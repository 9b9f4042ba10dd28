/* SPDX-License-Identifier: BSD-2-Clause */
/* Warns of errors that were counted in the past and of congestion, by a site's thresholds. */
#pragma once

#include <netdisc/counters.h>

MADFSM_BEGIN_DECLS

/*
 * The highest totals that a site accepts. A zeroed struct has the defaults, which accept no error at all. It
 * may gain members in `reserved`.
 */
struct netdisc_thresholds {
	uint32_t given;         /* bit N is set if values[N] was chosen, and is not the default */
	uint32_t given_details; /* bit N is set if details[N] was chosen */
	uint64_t values[NETDISC_MAX_COUNTERS]; /* indexed by enum netdisc_counter */
	/* Indexed by enum netdisc_counter_detail. This release judges only the uncorrectable FEC blocks. */
	uint64_t details[NETDISC_MAX_COUNTERS];
	uint64_t reserved[4];
};

/*
 * Reads ibqueryerrors' file of thresholds, whose lines are like "SymbolErrorCounter=10". The path "-" is
 * standard input. Fails with -EBADMSG for a bad line, which @error names, or with the error of reading.
 */
int netdisc_thresholds_load(const char *path, struct netdisc_thresholds *ret, struct madfsm_error *error);

/*
 * Whether an error counter of a port, or its count of uncorrectable FEC blocks, is above its threshold in
 * @counters. @guid is that of the node. @thresholds may be NULL, for the defaults.
 */
bool netdisc_thresholds_are_exceeded(const struct netdisc_thresholds *thresholds,
				     const struct netdisc_counters *counters, uint64_t guid, unsigned port);

/*
 * Like netdisc_check_counters(), but PortRcvSwitchRelayErrors gives no finding on a port that has no other
 * finding. It then adds these warnings about linked ports, the worst first:
 *
 * - counter-history, if uncorrectable FEC blocks, or error counters that gave no finding, are above their
 *   thresholds. A warning about FEC blocks alone has -1 as its `counter`.
 * - congestion, if PortXmitWait is above its threshold. Without a threshold, it must have risen by 10 million
 *   a second, or be saturated. Without @earlier, it must exceed both a billion and PortXmitData.
 *
 * @elapsed_us is the time from the start of the reading @earlier to the start of @later. @earlier and
 * @thresholds may be NULL.
 */
void netdisc_check_counters_full(struct netdisc_findings *findings, const struct netdisc_counters *earlier,
				 const struct netdisc_counters *later, uint64_t elapsed_us,
				 const struct netdisc_thresholds *thresholds);

MADFSM_END_DECLS
