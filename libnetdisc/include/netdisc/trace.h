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

/* How the path of a packet ends. Later releases may add values. */
enum netdisc_trace_end {
	NETDISC_TRACE_ARRIVED,
	NETDISC_TRACE_LOST,    /* the packet is discarded, or reaches a port that does not have its LID */
	NETDISC_TRACE_LOOP,    /* it comes back to a switch that it has passed */
	NETDISC_TRACE_UNKNOWN, /* an entry, a link or the LID itself is not known */
};

/* Returns "arrived", "lost", "loop" or "unknown", or NULL for any other number. */
const char *netdisc_trace_end_get_name(enum netdisc_trace_end end);

/*
 * Follows a packet from the port @from to the port @to. Any port of a switch stands for its port 0. With an
 * LMC, each LID of @to has a route of its own, and @path_bits is added to the base LID to choose one.
 *
 * The trace points into the ports' fabric, which must outlast it. The caller frees *@ret. Fails with -EINVAL
 * if the ports are not of one fabric, or if @to has no such LID. If @to has no LID at all, the call succeeds,
 * and the trace says so.
 */
int netdisc_trace_new(const struct netdisc_tables *tables, const struct netdisc_port *from,
		      const struct netdisc_port *to, unsigned path_bits, struct netdisc_trace **ret);
void netdisc_trace_free(struct netdisc_trace *trace);

/* Returns the LID that the packet is addressed to, or 0 if the destination has none. */
unsigned netdisc_trace_get_lid(const struct netdisc_trace *trace);

/* A hop is one cable, given as the port that the packet leaves by. An index past the end gives NULL. */
size_t netdisc_trace_count_hops(const struct netdisc_trace *trace);
const struct netdisc_port *netdisc_trace_get_hop(const struct netdisc_trace *trace, size_t index);

enum netdisc_trace_end netdisc_trace_get_end(const struct netdisc_trace *trace);

/*
 * Returns the port at which the path ends. That is the destination if the packet arrived, and in a loop the
 * port that leads back. Otherwise it is the port that the packet was last sent to, or port 0 of a switch
 * whose table gives no port.
 */
const struct netdisc_port *netdisc_trace_get_place(const struct netdisc_trace *trace);

/*
 * Returns a line that says where and why the packet did not arrive, or NULL if it did. The line is safe to
 * print, and belongs to the trace.
 */
const char *netdisc_trace_get_message(const struct netdisc_trace *trace);

/*
 * Returns the index of the hop that is most likely to slow the traffic down, or -ENOENT if no hop has counted
 * errors or waiting. @totals is one reading of the counters, and @rises is what was counted lately, as from
 * netdisc_counters_new_difference(). Either may be NULL.
 *
 * A counter that rises weighs more than a total, and within each, errors weigh more than waiting. An error
 * counter that is saturated in @rises may be rising unseen, so it ranks just below those that do rise. A
 * hop's errors are those of both its ends, and its waiting is the sender's PortXmitWait. Of equally bad hops
 * the last is chosen, because waiting spreads backwards from its cause.
 */
int netdisc_trace_find_worst_hop(const struct netdisc_trace *trace, const struct netdisc_counters *totals,
				 const struct netdisc_counters *rises);

MADFSM_END_DECLS
