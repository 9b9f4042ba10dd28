/* SPDX-License-Identifier: BSD-2-Clause */
/* The ports' error and traffic counters, and their check. <netdisc/counter-query.h> reads them. */
#pragma once

#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

struct netdisc_counters;

/* Later releases may add counters. */
enum netdisc_counter {
	NETDISC_COUNTER_SYMBOL_ERRORS,
	NETDISC_COUNTER_LINK_ERROR_RECOVERIES,
	NETDISC_COUNTER_LINK_DOWNED,
	NETDISC_COUNTER_RCV_ERRORS,
	NETDISC_COUNTER_RCV_REMOTE_PHYSICAL_ERRORS,
	NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS,
	NETDISC_COUNTER_XMIT_DISCARDS,
	NETDISC_COUNTER_XMIT_CONSTRAINT_ERRORS,
	NETDISC_COUNTER_RCV_CONSTRAINT_ERRORS,
	NETDISC_COUNTER_LOCAL_LINK_INTEGRITY_ERRORS,
	NETDISC_COUNTER_EXCESSIVE_BUFFER_OVERRUNS,
	NETDISC_COUNTER_VL15_DROPPED,
	NETDISC_COUNTER_QP1_DROPPED,
	NETDISC_COUNTER_XMIT_DATA, /* in units of 4 bytes */
	NETDISC_COUNTER_RCV_DATA,  /* likewise */
	NETDISC_COUNTER_XMIT_PACKETS,
	NETDISC_COUNTER_RCV_PACKETS,
	NETDISC_COUNTER_XMIT_WAIT,
	NETDISC_MAX_COUNTERS = 24,
};

/* The specification's name, such as "SymbolErrorCounter", or NULL for a number that is no counter. */
const char *netdisc_counter_get_name(enum netdisc_counter counter);

/* Whether the counter counts errors, and so does not rise on a healthy link. */
bool netdisc_counter_is_error(enum netdisc_counter counter);

/* Its size is fixed: new counters take the spare places of `values`. */
struct netdisc_port_counters {
	uint64_t guid; /* of the node */
	uint8_t port;
	uint32_t known;     /* bit N: the port has counter N */
	uint32_t saturated; /* bit N: counter N is stuck at its maximum */
	uint64_t values[NETDISC_MAX_COUNTERS];
};

/* ---- The counters of many ports: immutable and reference-counted ---- */

/* Copies @ports, which must not list a port twice. The caller unreferences the result. */
struct netdisc_counters *netdisc_counters_new(const struct netdisc_port_counters *ports, size_t n_ports);
struct netdisc_counters *netdisc_counters_ref(const struct netdisc_counters *counters);
void netdisc_counters_unref(struct netdisc_counters *counters);

/*
 * Ports are in the order of their GUIDs and numbers. @counters may be NULL, for an empty set. A port that the
 * set lacks gives NULL.
 */
size_t netdisc_counters_count(const struct netdisc_counters *counters);
const struct netdisc_port_counters *netdisc_counters_get(const struct netdisc_counters *counters,
							 size_t index);
const struct netdisc_port_counters *netdisc_counters_find(const struct netdisc_counters *counters,
							  uint64_t guid, unsigned port);

/*
 * Finds the saturated error counters of @later, those that rose since @earlier, and links that went down
 * between the two. A counter that fell was cleared by someone, and counts from 0. Either set may be NULL.
 * Linked ports that @later lacks are unchecked.
 */
void netdisc_check_counters(struct netdisc_findings *findings, const struct netdisc_counters *earlier,
			    const struct netdisc_counters *later);

MADFSM_END_DECLS
