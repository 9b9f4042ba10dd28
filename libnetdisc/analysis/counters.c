/* SPDX-License-Identifier: BSD-2-Clause */
/* Sets of the counters of many ports. */
#include "counters.h"

#include "../graph/graph.h"

struct netdisc_counters {
	gatomicrefcount references;
	GArray *ports;
	GArray *details; /* in the same order, for the ports that have any */
	bool lacks_paths;
};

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

/* ---- Paths ---- */

bool counters_lack_paths(const struct netdisc_counters *counters)
{
	return counters && counters->lacks_paths;
}

void counters_set_lack_paths(struct netdisc_counters *counters, bool lack_paths)
{
	counters->lacks_paths = lack_paths;
}
