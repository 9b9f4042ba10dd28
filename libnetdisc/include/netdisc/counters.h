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

/*
 * The details that some ports report beside their counters: the state of their forward error correction
 * (FEC), and why they dropped packets. Later releases may add details, up to NETDISC_MAX_COUNTERS.
 */
enum netdisc_counter_detail {
	NETDISC_COUNTER_DETAIL_FEC_MODE, /* an enum madfsm_fec_mode; every other detail is a count */
	NETDISC_COUNTER_DETAIL_FEC_CORRECTABLE_BLOCKS,
	NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS,
	NETDISC_COUNTER_DETAIL_FEC_CORRECTED_SYMBOLS,

	/* Of PortRcvErrorDetails */
	NETDISC_COUNTER_DETAIL_LOCAL_PHYSICAL_ERRORS,
	NETDISC_COUNTER_DETAIL_MALFORMED_PACKETS,
	NETDISC_COUNTER_DETAIL_BUFFER_OVERRUNS,
	NETDISC_COUNTER_DETAIL_DLID_MAPPING_ERRORS,
	NETDISC_COUNTER_DETAIL_VL_MAPPING_ERRORS,
	NETDISC_COUNTER_DETAIL_LOOPING_ERRORS,

	/* Of PortXmitDiscardDetails */
	NETDISC_COUNTER_DETAIL_INACTIVE_DISCARDS,
	NETDISC_COUNTER_DETAIL_NEIGHBOR_MTU_DISCARDS,
	NETDISC_COUNTER_DETAIL_LIFETIME_DISCARDS,
	NETDISC_COUNTER_DETAIL_HOQ_LIFETIME_DISCARDS,
};

/*
 * Returns the name of the field, such as "PortInactiveDiscards", or NULL for a number that is not a detail.
 */
const char *netdisc_counter_detail_get_name(enum netdisc_counter_detail detail);

/* Returns the enum netdisc_counter that includes the detail's count, or -ENOENT if none does. */
int netdisc_counter_detail_get_counter(enum netdisc_counter_detail detail);

/* One port's counters. This struct keeps its size, because new counters take the spare places of `values`. */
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

/*
 * Like netdisc_counters_new(), and also copies @details for some of those ports, in the form that
 * netdisc_counters_find_details() returns.
 */
struct netdisc_counters *netdisc_counters_new_full(const struct netdisc_port_counters *ports, size_t n_ports,
						   const struct netdisc_port_counters *details,
						   size_t n_details);

/* Returns @counters, which may be NULL, with one more reference. */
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
 * Returns a port's details, which belong to @counters, or NULL if it has none. In the result, `values`,
 * `known` and `saturated` are indexed by enum netdisc_counter_detail.
 */
const struct netdisc_port_counters *netdisc_counters_find_details(const struct netdisc_counters *counters,
								  uint64_t guid, unsigned port);

/*
 * Returns what was counted between two readings, for the ports and counters that both have. A counter that
 * fell was cleared by someone, and counts from 0. The FEC mode and `saturated` are those of @later. Either
 * set may be NULL. The caller unreferences the result.
 */
struct netdisc_counters *netdisc_counters_new_difference(const struct netdisc_counters *earlier,
							 const struct netdisc_counters *later);

/*
 * Returns a number by which to sort ports. It is 0 for a port without errors, and higher for a worse one.
 * Damaged data comes first, then links that went down, then dropped packets, then PortRcvSwitchRelayErrors.
 * Within each of these, more is worse. Only the order of the numbers has a meaning.
 */
uint64_t netdisc_counters_rank_port(const struct netdisc_counters *counters, uint64_t guid, unsigned port);

/*
 * Finds the saturated error counters of @later, those that rose since @earlier, and links that went down
 * between the two. A counter that fell was cleared by someone, and counts from 0. Either set may be NULL.
 * Linked ports that @later lacks are unchecked.
 */
void netdisc_check_counters(struct netdisc_findings *findings, const struct netdisc_counters *earlier,
			    const struct netdisc_counters *later);

MADFSM_END_DECLS
