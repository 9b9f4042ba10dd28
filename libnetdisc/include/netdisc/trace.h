/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The path that a packet takes, by the forwarding tables. <netdisc/table-query.h> can read just the entries
 * that some paths need.
 */
#pragma once

#include <netdisc/counters.h>
#include <netdisc/tables.h>

MADFSM_BEGIN_DECLS

struct netdisc_trace;

/* Later releases may add ends. */
enum netdisc_trace_end {
	NETDISC_TRACE_ARRIVED,
	NETDISC_TRACE_LOST,    /* the packet is discarded, or reaches a port that does not have its LID */
	NETDISC_TRACE_LOOP,    /* it comes back to a switch that it has passed */
	NETDISC_TRACE_UNKNOWN, /* an entry, a link or the LID itself is not known */
};

/* Returns "arrived", "lost", "loop" or "unknown", or NULL for any other number. */
const char *netdisc_trace_end_get_name(enum netdisc_trace_end end);

/*
 * Follows a packet from the port @from to the port @to, where any port of a switch stands for its port 0.
 * With an LMC, each LID of @to has a route of its own, and @path_bits counts from the base LID.
 *
 * The trace points into the ports' fabric, which must outlast it. The caller frees *@ret. Fails with -EINVAL
 * if the ports are not of one fabric, or if @to has no such LID. A @to without any LID is no failure.
 */
int netdisc_trace_new(const struct netdisc_tables *tables, const struct netdisc_port *from,
		      const struct netdisc_port *to, unsigned path_bits, struct netdisc_trace **ret);
void netdisc_trace_free(struct netdisc_trace *trace);

/* The LID that the packet is addressed to, or 0 if @to has none. */
unsigned netdisc_trace_get_lid(const struct netdisc_trace *trace);

/* A hop is one cable, given as the port that the packet leaves by. An index past the end gives NULL. */
size_t netdisc_trace_count_hops(const struct netdisc_trace *trace);
const struct netdisc_port *netdisc_trace_get_hop(const struct netdisc_trace *trace, size_t index);

enum netdisc_trace_end netdisc_trace_get_end(const struct netdisc_trace *trace);

/*
 * Where to look for the cause of the end: the port that the packet was last sent to, or port 0 of a switch
 * whose table gives no port. In a loop it is the port that leads back. If the packet arrived, it is @to.
 */
const struct netdisc_port *netdisc_trace_get_place(const struct netdisc_trace *trace);

/* A line that names the place and the cause, safe to print, or NULL if the packet arrived. */
const char *netdisc_trace_get_message(const struct netdisc_trace *trace);

/*
 * The index of the hop that is most likely to slow the traffic down, or -ENOENT if none has counted errors or
 * waiting. @totals is one reading, and @rises is what was counted lately; either may be NULL.
 *
 * What rises comes before what was counted at some time, and within each, errors come before waiting. An
 * error counter that is stuck at its maximum in @rises may be rising unseen, so it comes right after those
 * that do. A hop's errors are those of both its ends, and its waiting is the sender's PortXmitWait. Of hops
 * that are equally bad it is the last, because waiting spreads back from its cause.
 */
int netdisc_trace_find_worst_hop(const struct netdisc_trace *trace, const struct netdisc_counters *totals,
				 const struct netdisc_counters *rises);

MADFSM_END_DECLS
