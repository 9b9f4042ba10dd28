/* SPDX-License-Identifier: BSD-2-Clause */
/* The counters' names, and sets of their values. */
#include "counters.h"

#include "../graph/graph.h"

#include <errno.h>

struct netdisc_counters {
	gatomicrefcount references;
	GArray *ports;
	GArray *details; /* in the same order, for the ports that have any */
	bool lacks_paths;
};

static const char *const names[] = {
	[NETDISC_COUNTER_SYMBOL_ERRORS] = "SymbolErrorCounter",
	[NETDISC_COUNTER_LINK_ERROR_RECOVERIES] = "LinkErrorRecoveryCounter",
	[NETDISC_COUNTER_LINK_DOWNED] = "LinkDownedCounter",
	[NETDISC_COUNTER_RCV_ERRORS] = "PortRcvErrors",
	[NETDISC_COUNTER_RCV_REMOTE_PHYSICAL_ERRORS] = "PortRcvRemotePhysicalErrors",
	[NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS] = "PortRcvSwitchRelayErrors",
	[NETDISC_COUNTER_XMIT_DISCARDS] = "PortXmitDiscards",
	[NETDISC_COUNTER_XMIT_CONSTRAINT_ERRORS] = "PortXmitConstraintErrors",
	[NETDISC_COUNTER_RCV_CONSTRAINT_ERRORS] = "PortRcvConstraintErrors",
	[NETDISC_COUNTER_LOCAL_LINK_INTEGRITY_ERRORS] = "LocalLinkIntegrityErrors",
	[NETDISC_COUNTER_EXCESSIVE_BUFFER_OVERRUNS] = "ExcessiveBufferOverrunErrors",
	[NETDISC_COUNTER_VL15_DROPPED] = "VL15Dropped",
	[NETDISC_COUNTER_QP1_DROPPED] = "QP1Dropped",
	[NETDISC_COUNTER_XMIT_DATA] = "PortXmitData",
	[NETDISC_COUNTER_RCV_DATA] = "PortRcvData",
	[NETDISC_COUNTER_XMIT_PACKETS] = "PortXmitPkts",
	[NETDISC_COUNTER_RCV_PACKETS] = "PortRcvPkts",
	[NETDISC_COUNTER_XMIT_WAIT] = "PortXmitWait",
};

const char *netdisc_counter_get_name(enum netdisc_counter counter)
{
	return (unsigned)counter < G_N_ELEMENTS(names) ? names[counter] : NULL;
}

bool netdisc_counter_is_error(enum netdisc_counter counter)
{
	return (unsigned)counter <= NETDISC_COUNTER_QP1_DROPPED;
}

static const struct {
	const char *name;
	int counter;
} detail_table[] = {
	[NETDISC_COUNTER_DETAIL_FEC_MODE] = { "FECModeActive", -ENOENT },
	[NETDISC_COUNTER_DETAIL_FEC_CORRECTABLE_BLOCKS] = { "PortFECCorrectableBlockCounter", -ENOENT },
	[NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS] = { "PortFECUncorrectableBlockCounter", -ENOENT },
	[NETDISC_COUNTER_DETAIL_FEC_CORRECTED_SYMBOLS] = { "PortFECCorrectedSymbolCounter", -ENOENT },
	[NETDISC_COUNTER_DETAIL_LOCAL_PHYSICAL_ERRORS] = { "PortLocalPhysicalErrors",
							   NETDISC_COUNTER_RCV_ERRORS },
	[NETDISC_COUNTER_DETAIL_MALFORMED_PACKETS] = { "PortMalformedPacketErrors",
						       NETDISC_COUNTER_RCV_ERRORS },
	[NETDISC_COUNTER_DETAIL_BUFFER_OVERRUNS] = { "PortBufferOverrunErrors", NETDISC_COUNTER_RCV_ERRORS },
	[NETDISC_COUNTER_DETAIL_DLID_MAPPING_ERRORS] = { "PortDLIDMappingErrors",
							 NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS },
	[NETDISC_COUNTER_DETAIL_VL_MAPPING_ERRORS] = { "PortVLMappingErrors",
						       NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS },
	[NETDISC_COUNTER_DETAIL_LOOPING_ERRORS] = { "PortLoopingErrors",
						    NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS },
	[NETDISC_COUNTER_DETAIL_INACTIVE_DISCARDS] = { "PortInactiveDiscards",
						       NETDISC_COUNTER_XMIT_DISCARDS },
	[NETDISC_COUNTER_DETAIL_NEIGHBOR_MTU_DISCARDS] = { "PortNeighborMTUDiscards",
							   NETDISC_COUNTER_XMIT_DISCARDS },
	[NETDISC_COUNTER_DETAIL_LIFETIME_DISCARDS] = { "PortSwLifetimeLimitDiscards",
						       NETDISC_COUNTER_XMIT_DISCARDS },
	[NETDISC_COUNTER_DETAIL_HOQ_LIFETIME_DISCARDS] = { "PortSwHOQLifetimeLimitDiscards",
							   NETDISC_COUNTER_XMIT_DISCARDS },
};

const char *netdisc_counter_detail_get_name(enum netdisc_counter_detail detail)
{
	return (unsigned)detail < G_N_ELEMENTS(detail_table) ? detail_table[detail].name : NULL;
}

int netdisc_counter_detail_get_counter(enum netdisc_counter_detail detail)
{
	return (unsigned)detail < G_N_ELEMENTS(detail_table) ? detail_table[detail].counter : -ENOENT;
}

static int compare_ports(const void *a, const void *b)
{
	const struct netdisc_port_counters *first = a, *second = b;

	return COMPARE(first->guid, second->guid) ?: COMPARE(first->port, second->port);
}

struct netdisc_counters *counters_new_take(GArray *ports)
{
	struct netdisc_counters *counters = g_new0(struct netdisc_counters, 1);

	g_atomic_ref_count_init(&counters->references);
	g_array_sort(ports, compare_ports);
	counters->ports = ports;
	counters->details = port_counters_array_new();
	return counters;
}

void counters_take_details(struct netdisc_counters *counters, GArray *details)
{
	g_array_sort(details, compare_ports);
	g_array_unref(counters->details);
	counters->details = details;
}

const GArray *counters_get_details(const struct netdisc_counters *counters)
{
	return counters->details;
}

struct netdisc_counters *netdisc_counters_new(const struct netdisc_port_counters *ports, size_t n_ports)
{
	return counters_new_take(g_array_append_vals(port_counters_array_new(), ports, (guint)n_ports));
}

struct netdisc_counters *netdisc_counters_new_full(const struct netdisc_port_counters *ports, size_t n_ports,
						   const struct netdisc_port_counters *details,
						   size_t n_details)
{
	struct netdisc_counters *counters = netdisc_counters_new(ports, n_ports);

	counters_take_details(counters,
			      g_array_append_vals(port_counters_array_new(), details, (guint)n_details));
	return counters;
}

struct netdisc_counters *netdisc_counters_ref(const struct netdisc_counters *counters)
{
	struct netdisc_counters *counted = (struct netdisc_counters *)counters;

	if (counted)
		g_atomic_ref_count_inc(&counted->references);
	return counted;
}

void netdisc_counters_unref(struct netdisc_counters *counters)
{
	if (!counters || !g_atomic_ref_count_dec(&counters->references))
		return;
	g_array_unref(counters->ports);
	g_array_unref(counters->details);
	g_free(counters);
}

size_t netdisc_counters_count(const struct netdisc_counters *counters)
{
	return counters ? counters->ports->len : 0;
}

const struct netdisc_port_counters *netdisc_counters_get(const struct netdisc_counters *counters,
							 size_t index)
{
	if (index >= netdisc_counters_count(counters))
		return NULL;
	return &g_array_index(counters->ports, struct netdisc_port_counters, index);
}

static const struct netdisc_port_counters *find_port(const GArray *ports, uint64_t guid, unsigned port)
{
	const struct netdisc_port_counters key = { .guid = guid, .port = (uint8_t)port };

	if (!ports->len || port > UINT8_MAX)
		return NULL;
	return bsearch(&key, ports->data, ports->len, sizeof key, compare_ports);
}

const struct netdisc_port_counters *netdisc_counters_find(const struct netdisc_counters *counters,
							  uint64_t guid, unsigned port)
{
	return counters ? find_port(counters->ports, guid, port) : NULL;
}

const struct netdisc_port_counters *netdisc_counters_find_details(const struct netdisc_counters *counters,
								  uint64_t guid, unsigned port)
{
	return counters ? find_port(counters->details, guid, port) : NULL;
}

/* ---- The difference of two readings ---- */

static struct netdisc_port_counters subtract_port(const struct netdisc_port_counters *now,
						  const struct netdisc_port_counters *before)
{
	struct netdisc_port_counters rise = { now->guid, now->port, now->known & before->known };

	rise.saturated = now->saturated & rise.known;
	for (unsigned i = 0; i < NETDISC_MAX_COUNTERS; i++)
		if (rise.known >> i & 1)
			rise.values[i] = counter_get_rise(before->values[i], now->values[i]);
	return rise;
}

/* The FEC mode is no count, and is kept as it is now. @before may be NULL. */
static struct netdisc_port_counters subtract_details(const struct netdisc_port_counters *now,
						     const struct netdisc_port_counters *before)
{
	struct netdisc_port_counters base = before ? *before : (struct netdisc_port_counters){ 0 };

	base.known |= 1U << NETDISC_COUNTER_DETAIL_FEC_MODE;
	base.values[NETDISC_COUNTER_DETAIL_FEC_MODE] = 0;
	return subtract_port(now, &base);
}

struct netdisc_counters *netdisc_counters_new_difference(const struct netdisc_counters *earlier,
							 const struct netdisc_counters *later)
{
	struct netdisc_counters *rises = counters_new_take(port_counters_array_new());
	const struct netdisc_port_counters *now;

	for (size_t i = 0; (now = netdisc_counters_get(later, i)); i++) {
		const struct netdisc_port_counters *before =
			netdisc_counters_find(earlier, now->guid, now->port);
		const struct netdisc_port_counters *details = find_port(later->details, now->guid, now->port);

		if (!before)
			continue;

		struct netdisc_port_counters rise = subtract_port(now, before);
		g_array_append_val(rises->ports, rise);
		if (details) {
			rise = subtract_details(details, find_port(earlier->details, now->guid, now->port));
			g_array_append_val(rises->details, rise);
		}
	}
	return rises;
}

/* ---- How bad a port is ---- */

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

	for (unsigned counter = 0; counts && counter < G_N_ELEMENTS(names); counter++)
		rank = rank_add(rank, counter_get_harm(counter), counts->values[counter]);
	return details ? rank_add(rank, HARM_DAMAGE,
				  details->values[NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS])
		       : rank;
}

/* ---- Paths ---- */

bool counters_lack_paths(const struct netdisc_counters *counters)
{
	return counters && counters->lacks_paths;
}

void counters_set_lack_paths(struct netdisc_counters *counters, bool lack_paths)
{
	counters->lacks_paths = lack_paths;
}
