/* SPDX-License-Identifier: BSD-2-Clause */
/* The ports' error and traffic counters. They are only ever read: clearing them would blind other observers.
 */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

struct netdisc_counters;
struct netdisc_reading;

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

/* Whether it stands still on a healthy link. */
bool netdisc_counter_is_error(enum netdisc_counter counter);

struct netdisc_port_counters {
	uint64_t guid; /* of the node */
	uint8_t port;
	uint32_t known;     /* bit N: the port has counter N */
	uint32_t saturated; /* bit N: counter N is stuck at its maximum */
	uint64_t values[NETDISC_MAX_COUNTERS];
};

/* ---- The counters of many ports: immutable and reference-counted ---- */

/* Copies @ports, each of which is another port. The caller unreferences the result. */
struct netdisc_counters *netdisc_counters_new(const struct netdisc_port_counters *ports, size_t n_ports);
struct netdisc_counters *netdisc_counters_ref(const struct netdisc_counters *counters);
void netdisc_counters_unref(struct netdisc_counters *counters);

/* In the order of GUIDs and ports. NULL stands for no ports, both as @counters and as a result. */
size_t netdisc_counters_count(const struct netdisc_counters *counters);
const struct netdisc_port_counters *netdisc_counters_get(const struct netdisc_counters *counters,
							 size_t index);
const struct netdisc_port_counters *netdisc_counters_find(const struct netdisc_counters *counters,
							  uint64_t guid, unsigned port);

/* ---- Reading them ---- */

/*
 * On success @error is 0, and @counters has the ports that answered; take a reference to keep it. Otherwise
 * @counters is NULL, @cause has the words, and @error is -EHOSTUNREACH if no subnet manager has configured
 * the local port, -ECANCELED, or the error of the local port.
 */
typedef void (*netdisc_reading_fn)(int error, const struct netdisc_counters *counters,
				   const struct madfsm_error *cause, void *data);

/*
 * Reads both ends of each link of @fabric, whose LIDs must be fresh, by the engine's rules. Where a port has
 * a counter in 64 bits, that one is taken. The reading frees itself after its one callback. @ret may be NULL.
 * Fails as madfsm_engine_add_timer() does.
 */
int netdisc_reading_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
			  netdisc_reading_fn callback, void *data, struct netdisc_reading **ret);

/* Has the callback report -ECANCELED from a later dispatch. Not to be called once the callback has begun. */
void netdisc_reading_cancel(struct netdisc_reading *reading);

/*
 * Finds the saturated error counters of @later, those that rose since @earlier, and links that went down
 * between the two. A counter that fell was cleared by someone, and counts from 0. Either reading may be NULL.
 * Linked ports that @later lacks are unchecked.
 */
void netdisc_check_counters(struct netdisc_findings *findings, const struct netdisc_counters *earlier,
			    const struct netdisc_counters *later);

MADFSM_END_DECLS
