/* SPDX-License-Identifier: BSD-2-Clause */
/* The sections of a snapshot that hold the ports' counters and their details. Both have the same rows. */
#include "../analysis/counters.h"
#include "snapshot.h"

static void put_port(GString *out, const struct netdisc_port_counters *port)
{
	const uint32_t known = port->known & ((1U << NETDISC_MAX_COUNTERS) - 1);

	bytes_put64(out, port->guid);
	bytes_put8(out, port->port);
	bytes_put32(out, known);
	bytes_put32(out, port->saturated & known);
	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (known >> counter & 1)
			bytes_put64(out, port->values[counter]);
}

void snapshot_put_counters(GString *out, const struct netdisc_counters *counters)
{
	const GArray *details = counters_get_details(counters);
	size_t start = snapshot_begin_section(out, SNAPSHOT_COUNTERS_SECTION);

	bytes_put8(out, counters_lack_paths(counters));
	for (size_t i = 0; i < netdisc_counters_count(counters); i++)
		put_port(out, netdisc_counters_get(counters, i));
	snapshot_end_section(out, start);
	if (!details->len)
		return;
	start = snapshot_begin_section(out, SNAPSHOT_COUNTER_DETAILS_SECTION);
	for (unsigned i = 0; i < details->len; i++)
		put_port(out, &g_array_index(details, struct netdisc_port_counters, i));
	snapshot_end_section(out, start);
}

/* A counter or detail that a later release has added is passed over. */
static struct netdisc_port_counters take_port(struct bytes *in, bool is_details)
{
	struct netdisc_port_counters port = { .guid = bytes_take64(in) };

	port.port = bytes_take8(in);

	const uint32_t stored = bytes_take32(in), saturated = bytes_take32(in);
	for (unsigned counter = 0; counter < CHAR_BIT * sizeof stored; counter++) {
		if (!(stored >> counter & 1))
			continue;

		const uint64_t value = bytes_take64(in);
		if (is_details ? netdisc_counter_detail_get_name(counter)
			       : netdisc_counter_get_name(counter)) {
			port.known |= 1U << counter;
			port.values[counter] = value;
		}
	}
	port.saturated = saturated & port.known;
	return port;
}

static bool follows(const struct netdisc_port_counters *port, const GArray *earlier)
{
	if (!earlier->len)
		return true;

	const struct netdisc_port_counters *last =
		&g_array_index(earlier, struct netdisc_port_counters, earlier->len - 1);
	return (COMPARE(port->guid, last->guid) ?: COMPARE(port->port, last->port)) > 0;
}

static int take_ports(struct reader *reader, const GPtrArray *nodes, struct bytes *in, bool is_details,
		      GArray *ports)
{
	while (!in->overrun && !span_is_empty(in->rest)) {
		const struct netdisc_port_counters port = take_port(in, is_details);
		const int r = reader_check_limits(reader, nodes->len, ports->len);

		if (r < 0)
			return r;
		if (!in->overrun && !follows(&port, ports))
			return snapshot_refuse(reader, "its counters are out of order");
		g_array_append_val(ports, port);
	}
	return in->overrun ? snapshot_refuse(reader, "its counters are cut short") : 0;
}

int snapshot_read_counters(struct reader *reader, const GPtrArray *nodes, struct bytes *in)
{
	g_autoptr(GArray) ports = port_counters_array_new();
	const bool lack_paths = bytes_take8(in);

	if (reader->counters)
		return snapshot_refuse(reader, "it has two sections of counters");

	const int r = take_ports(reader, nodes, in, false, ports);
	if (r < 0)
		return r;
	reader->counters = counters_new_take(g_steal_pointer(&ports));
	counters_set_lack_paths(reader->counters, lack_paths);
	return 0;
}

int snapshot_read_counter_details(struct reader *reader, const GPtrArray *nodes, struct bytes *in)
{
	g_autoptr(GArray) details = port_counters_array_new();

	if (!reader->counters || counters_get_details(reader->counters)->len)
		return snapshot_refuse(reader,
				       "the details of its counters must come once, after the counters");

	const int r = take_ports(reader, nodes, in, true, details);
	if (r == 0)
		counters_take_details(reader->counters, g_steal_pointer(&details));
	return r;
}
