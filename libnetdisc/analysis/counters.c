/* SPDX-License-Identifier: BSD-2-Clause */
/* The counters' names, and sets of their values. */
#include "counters.h"

#include "../graph/graph.h"

struct netdisc_counters {
	gatomicrefcount references;
	GArray *ports;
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
	return counters;
}

struct netdisc_counters *netdisc_counters_new(const struct netdisc_port_counters *ports, size_t n_ports)
{
	return counters_new_take(g_array_append_vals(port_counters_array_new(), ports, (guint)n_ports));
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

const struct netdisc_port_counters *netdisc_counters_find(const struct netdisc_counters *counters,
							  uint64_t guid, unsigned port)
{
	const struct netdisc_port_counters key = { .guid = guid, .port = (uint8_t)port };

	if (!netdisc_counters_count(counters) || port > UINT8_MAX)
		return NULL;
	return bsearch(&key, counters->ports->data, counters->ports->len, sizeof key, compare_ports);
}

bool counters_lack_paths(const struct netdisc_counters *counters)
{
	return counters && counters->lacks_paths;
}

void counters_set_lack_paths(struct netdisc_counters *counters, bool lack_paths)
{
	counters->lacks_paths = lack_paths;
}
