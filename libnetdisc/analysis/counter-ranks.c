/* SPDX-License-Identifier: BSD-2-Clause */
/* Ranks ports by how much harm their errors do to the traffic. */
#include "counters.h"

enum harm counter_get_harm(enum netdisc_counter counter)
{
	switch (counter) {
	case NETDISC_COUNTER_SYMBOL_ERRORS:
	case NETDISC_COUNTER_LINK_ERROR_RECOVERIES:
	case NETDISC_COUNTER_RCV_ERRORS:
	case NETDISC_COUNTER_RCV_REMOTE_PHYSICAL_ERRORS:
	case NETDISC_COUNTER_LOCAL_LINK_INTEGRITY_ERRORS:
	case NETDISC_COUNTER_EXCESSIVE_BUFFER_OVERRUNS:
		return HARM_DAMAGE;
	case NETDISC_COUNTER_LINK_DOWNED:
		return HARM_LINK_DOWN;
	case NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS:
		return HARM_RELAY;
	default:
		return netdisc_counter_is_error(counter) ? HARM_DROPS : HARM_NONE;
	}
}

/* A rank has the greatest harm in its top bits, and the sum of the counts of that harm below them. */
enum { SUM_BITS = 60 };

enum harm rank_get_harm(uint64_t rank)
{
	return (enum harm)(rank >> SUM_BITS);
}

uint64_t rank_add(uint64_t rank, enum harm harm, uint64_t count)
{
	const uint64_t most = (UINT64_C(1) << SUM_BITS) - 1;

	if (!count || harm == HARM_NONE || harm < rank_get_harm(rank))
		return rank;

	const uint64_t sum = harm == rank_get_harm(rank) ? rank & most : 0;
	return (uint64_t)harm << SUM_BITS | (sum + MIN(count, most - sum));
}

uint64_t netdisc_counters_rank_port(const struct netdisc_counters *counters, uint64_t guid, unsigned port)
{
	const struct netdisc_port_counters *counts = netdisc_counters_find(counters, guid, port);
	const struct netdisc_port_counters *details = netdisc_counters_find_details(counters, guid, port);
	uint64_t rank = 0;

	for (unsigned counter = 0; counts && netdisc_counter_get_name(counter); counter++)
		rank = rank_add(rank, counter_get_harm(counter), counts->values[counter]);
	return details ? rank_add(rank, HARM_DAMAGE,
				  details->values[NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS])
		       : rank;
}
