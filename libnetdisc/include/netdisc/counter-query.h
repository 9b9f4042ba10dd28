/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the ports' counters. They are never cleared, because that would blind other observers. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/counters.h>

MADFSM_BEGIN_DECLS

struct netdisc_counter_query;

/*
 * On success @error is 0, and @counters has the ports that answered; take a reference to keep it. Otherwise
 * @counters is NULL, @cause describes the failure, and @error is -EHOSTUNREACH if no subnet manager has
 * configured the local port, -ECANCELED, or the error of the local port.
 */
typedef void (*netdisc_counter_query_fn)(int error, const struct netdisc_counters *counters,
					 const struct madfsm_error *cause, void *data);

/*
 * Reads both ends of each link of @fabric, whose LIDs must be current. It follows the rules of
 * <madfsm/engine.h>, and sends no SMP. Where a port has a counter in 64 bits, that one is taken, unless it is
 * an error counter at 0. Each port is asked on the SL that one table of the SA's PathRecords gives for its
 * LID, or on SL 0 if there is none. A silent SA delays the query by one timeout.
 *
 * The query holds a reference to the fabric, and frees itself after its one callback. @ret may be NULL. Fails
 * as madfsm_engine_add_timer() does.
 */
int netdisc_counter_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				netdisc_counter_query_fn callback, void *data,
				struct netdisc_counter_query **ret);

enum netdisc_counter_query_flags {
	/* Read PortRcvErrorDetails and PortXmitDiscardDetails of the ports that have counted such errors. */
	NETDISC_COUNTER_QUERY_ERROR_DETAILS = 1 << 0,
	/* Read the FEC mode and the FEC counters of the links that offer them. This sends SMPs, by LID. */
	NETDISC_COUNTER_QUERY_FEC = 1 << 1,
};

/* Members left zero take their defaults, which are what netdisc_counter_query_start() reads. */
struct netdisc_counter_query_options {
	unsigned flags;
	/*
	 * If not NULL, only these ports of the fabric are read, in any order and perhaps with repeats. A
	 * switch also answers for its ports that are down, and for an enhanced port 0. The list is copied.
	 */
	const struct netdisc_port *const *ports;
	size_t n_ports;
	uint64_t reserved[4];
};

/*
 * Like netdisc_counter_query_start(), with @options, which may be NULL. Details are read after all counters,
 * so a port that refuses or ignores those requests lacks only its details. It also fails with -EINVAL for
 * invalid options, such as a port of another fabric.
 */
int netdisc_counter_query_start_full(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				     const struct netdisc_counter_query_options *options,
				     netdisc_counter_query_fn callback, void *data,
				     struct netdisc_counter_query **ret);

/* The callback reports -ECANCELED from a later dispatch. Do not call this once the callback has begun. */
void netdisc_counter_query_cancel(struct netdisc_counter_query *query);

MADFSM_END_DECLS
