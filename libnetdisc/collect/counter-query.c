/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the counters of each port that has a link. */
#include <netdisc/counter-query.h>

#include "../analysis/counters.h"
#include "../graph/graph.h"
#include "collector.h"

#include <errno.h>

struct netdisc_counter_query {
	struct madfsm_group *group;
	netdisc_counter_query_fn callback;
	void *data;
	/* Each counter's field in PortCounters, and in PortCountersExtended. */
	const struct madfsm_field *narrow[NETDISC_MAX_COUNTERS], *wide[NETDISC_MAX_COUNTERS];
	GArray *results;
	bool lacks_paths;
};

/* What one agent has answered so far. An agent that refuses ClassPortInfo has only the mandatory counters. */
struct reading {
	uint32_t capabilities, capabilities2;
	struct netdisc_port_counters counters; /* of the port that is being read */
};

static bool has_counter(const struct reading *reading, enum netdisc_counter counter)
{
	if (counter == NETDISC_COUNTER_XMIT_WAIT)
		return reading->capabilities & MADFSM_PERF_CAP_XMIT_WAIT;
	if (counter == NETDISC_COUNTER_QP1_DROPPED)
		return reading->capabilities & MADFSM_PERF_CAP_QP1_DROPPED;
	return netdisc_counter_get_name(counter);
}

static bool has_wide_counter(const struct reading *reading, enum netdisc_counter counter)
{
	if (netdisc_counter_is_error(counter) || counter == NETDISC_COUNTER_XMIT_WAIT)
		return has_counter(reading, counter) &&
		       reading->capabilities2 & MADFSM_PERF_CAP2_ADDITIONAL_COUNTERS;
	return has_counter(reading, counter);
}

static void record(struct netdisc_port_counters *counters, enum netdisc_counter counter,
		   const struct madfsm_field *field, const void *attribute)
{
	uint64_t value = madfsm_field_get_number(field, attribute, 0);

	counters->values[counter] = value;
	counters->known |= 1U << counter;
	counters->saturated &= ~(1U << counter);
	if (value == UINT64_MAX >> (64 - madfsm_field_get_bits(field)))
		counters->saturated |= 1U << counter;
}

static void decode_capabilities(const struct agent *agent, const void *info)
{
	struct reading *reading = agent->state;

	reading->capabilities = madfsm_class_port_info_get_capability_mask(info);
	reading->capabilities2 = madfsm_class_port_info_get_capability_mask2(info);
}

static void decode_narrow(const struct agent *agent, const void *attribute)
{
	const struct netdisc_counter_query *query = agent->data;
	struct reading *reading = agent->state;

	reading->counters = (struct netdisc_port_counters){ agent->port->node->guid, (uint8_t)agent->item };
	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (has_counter(reading, counter))
			record(&reading->counters, counter, query->narrow[counter], attribute);
}

static bool offers_wide(const struct agent *agent)
{
	const struct reading *reading = agent->state;

	return reading->counters.known && reading->capabilities & (MADFSM_PERF_CAP_EXTENDED_WIDTH |
								   MADFSM_PERF_CAP_EXTENDED_WIDTH_NO_IETF);
}

static void decode_wide(const struct agent *agent, const void *attribute)
{
	const struct netdisc_counter_query *query = agent->data;
	struct reading *reading = agent->state;

	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (has_wide_counter(reading, counter))
			record(&reading->counters, counter, query->wide[counter], attribute);
}

/* A switch answers for all of its linked ports, and an adapter's port only for itself. */
static int find_port(const struct agent *agent, unsigned from)
{
	const struct netdisc_node *node = agent->port->node;

	if (!node_is_switch(node))
		return from <= agent->port->number ? agent->port->number : -1;
	for (unsigned number = from; number <= node->n_ports; number++)
		if (netdisc_node_get_port(node, number)->peer)
			return (int)number;
	return -1;
}

/*
 * This is not reached if PortCountersExtended went unanswered. The port then stays unread, because its narrow
 * counters must not be compared with the wide ones of another reading.
 */
static void keep_port(const struct agent *agent)
{
	const struct netdisc_counter_query *query = agent->data;
	struct reading *reading = agent->state;

	if (reading->counters.known)
		g_array_append_val(query->results, reading->counters);
	reading->counters.known = 0;
}

static void note_missing_path(const struct agent *agent)
{
	struct netdisc_counter_query *query = agent->data;

	query->lacks_paths = true;
}

static const struct question first_questions[] = {
	{ MADFSM_CLASS_PERF, madfsm_class_port_info_layout, decode_capabilities },
	{ 0 },
};

static const struct question repeated_questions[] = {
	{ MADFSM_CLASS_PERF, madfsm_port_counters_layout, decode_narrow },
	{ MADFSM_CLASS_PERF, madfsm_port_counters_extended_layout, decode_wide, offers_wide },
	{ 0 },
};

static const struct collect_plan plan = {
	.subject = "the counters",
	.state_size = sizeof(struct reading),
	.first = first_questions,
	.repeated = repeated_questions,
	.find_item = find_port,
	.finish_item = keep_port,
	.note_missing_path = note_missing_path,
};

/* Lists each linked port of an adapter, and one linked port of each switch. */
static GPtrArray *list_agents(const struct netdisc_fabric *fabric)
{
	GPtrArray *ports = g_ptr_array_new();

	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_PORT(port, node) {
			if (!port->peer)
				continue;
			g_ptr_array_add(ports, (void *)port);
			if (node_is_switch(node))
				break;
		}
	}
	return ports;
}

static void on_collected(int error, const struct madfsm_error *cause, void *data)
{
	struct netdisc_counter_query *query = data;
	g_autoptr(Counters) counters = counters_new_take(query->results);

	counters_set_lack_paths(counters, query->lacks_paths);
	query->callback(error, error ? NULL : counters, cause, query->data);
	g_free(query);
}

int netdisc_counter_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				netdisc_counter_query_fn callback, void *data,
				struct netdisc_counter_query **ret)
{
	if (!callback)
		return -EINVAL;

	g_autoptr(GPtrArray) ports = list_agents(fabric);
	struct netdisc_counter_query *query = g_new0(struct netdisc_counter_query, 1);
	int r = collect_start(engine, fabric, ports, &plan, on_collected, query, &query->group);

	if (r < 0) {
		g_free(query);
		return r;
	}
	query->callback = callback;
	query->data = data;
	query->results = port_counters_array_new();
	for (unsigned counter = 0; netdisc_counter_get_name(counter); counter++) {
		const char *name = netdisc_counter_get_name(counter);

		query->narrow[counter] = madfsm_layout_find_field(madfsm_port_counters_layout(), name);
		query->wide[counter] = madfsm_layout_find_field(madfsm_port_counters_extended_layout(), name);
	}
	if (ret)
		*ret = query;
	return 0;
}

void netdisc_counter_query_cancel(struct netdisc_counter_query *query)
{
	madfsm_group_cancel(query->group);
}
