/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the counters of a fabric's ports: many nodes at once, and one request at a time from each. */
#include <netdisc/counter-query.h>

#include "../analysis/counters.h"
#include "../graph/graph.h"

#include <madfsm/layout.h>

#include <errno.h>

/*
 * The engine's window sets the pace. This only bounds the queue, and how many silent nodes are
 * waited for at once.
 */
enum { N_VISITS = 512 };

/* The questions to one agent: a switch, or a port of an adapter. */
struct visit {
	struct netdisc_counter_query *query;
	madfsm_handle request;
	const struct netdisc_port *port;
	uint32_t capabilities, capabilities2;
	struct netdisc_port_counters counters;
};

struct netdisc_counter_query {
	struct madfsm_engine *engine;
	struct netdisc_fabric *fabric;
	netdisc_counter_query_fn callback;
	void *data;
	const struct madfsm_field *narrow[NETDISC_MAX_COUNTERS], *wide[NETDISC_MAX_COUNTERS];
	GPtrArray *agents; /* the first linked port of each that is still to be asked */
	GArray *results;
	madfsm_handle timer;
	unsigned pending;
	int error;
	struct madfsm_error cause;
	struct visit visits[N_VISITS];
};

static void visit_next_agent(struct visit *visit);
static void on_port_counters(const struct madfsm_reply *reply, void *data);

static void note_cancelled(struct netdisc_counter_query *query)
{
	query->error = madfsm_error_set(&query->cause, -ECANCELED, "reading the counters was cancelled");
}

static void settle(struct netdisc_counter_query *query)
{
	if (--query->pending)
		return;

	g_autoptr(Counters) counters = counters_new_take(query->results);
	int error = query->error ?: madfsm_engine_get_failure(query->engine, &query->cause);
	query->callback(error, error ? NULL : counters, error ? &query->cause : NULL, query->data);
	g_ptr_array_unref(query->agents);
	netdisc_fabric_unref(query->fabric);
	g_free(query);
}

static bool ask(struct visit *visit, uint16_t attribute, const void *selection, size_t size,
		madfsm_reply_fn callback)
{
	struct netdisc_counter_query *query = visit->query;
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_PERF,
		.attribute = attribute,
		.to.lid = port_get_base(visit->port)->lid,
		.data = selection,
		.size = size,
	};

	if (query->error || madfsm_engine_post(query->engine, &request, callback, visit, &visit->request) < 0)
		return false;
	query->pending++;
	return true;
}

static const struct netdisc_port *first_linked(const struct netdisc_node *node, unsigned number)
{
	for (; number <= node->n_ports; number++)
		if (netdisc_node_get_port(node, number)->peer)
			return netdisc_node_get_port(node, number);
	return NULL;
}

static void visit_port(struct visit *visit, const struct netdisc_port *port)
{
	struct madfsm_port_counters selection = { 0 };

	if (port) {
		visit->port = port;
		visit->counters = (struct netdisc_port_counters){ port->node->guid, port->number };
		madfsm_port_counters_set_port_select(&selection, port->number);
	}
	if (!port || !ask(visit, MADFSM_ATTR_PORT_COUNTERS, &selection, sizeof selection, on_port_counters))
		visit_next_agent(visit);
}

/* An agent that has fallen silent is not asked about its other ports, each of which would cost a timeout. */
static void finish_port(struct visit *visit, const struct madfsm_reply *reply, bool is_read)
{
	const struct netdisc_port *port = visit->port;
	int error = madfsm_reply_get_error(reply);

	if (error == -ECANCELED)
		note_cancelled(visit->query);
	if (is_read)
		g_array_append_val(visit->query->results, visit->counters);
	visit_port(visit,
		   !error && node_is_switch(port->node) ? first_linked(port->node, port->number + 1U) : NULL);
}

static bool has_counter(const struct visit *visit, enum netdisc_counter counter)
{
	if (counter == NETDISC_COUNTER_XMIT_WAIT)
		return visit->capabilities & MADFSM_PERF_CAP_XMIT_WAIT;
	if (counter == NETDISC_COUNTER_QP1_DROPPED)
		return visit->capabilities & MADFSM_PERF_CAP_QP1_DROPPED;
	return netdisc_counter_get_name(counter);
}

static bool has_wide_counter(const struct visit *visit, enum netdisc_counter counter)
{
	if (netdisc_counter_is_error(counter) || counter == NETDISC_COUNTER_XMIT_WAIT)
		return has_counter(visit, counter) &&
		       visit->capabilities2 & MADFSM_PERF_CAP2_ADDITIONAL_COUNTERS;
	return has_counter(visit, counter);
}

static void record(struct visit *visit, enum netdisc_counter counter, const struct madfsm_field *field,
		   const void *wire)
{
	struct netdisc_port_counters *counters = &visit->counters;
	uint64_t value = madfsm_field_get_number(field, wire, 0);

	counters->values[counter] = value;
	counters->known |= 1U << counter;
	counters->saturated &= ~(1U << counter);
	if (value == UINT64_MAX >> (64 - madfsm_field_get_bits(field)))
		counters->saturated |= 1U << counter;
}

/*
 * A refusal leaves the narrow counters. After silence the port stays unread, lest widths be mixed
 * between readings.
 */
static void on_extended_counters(const struct madfsm_reply *reply, void *data)
{
	struct visit *visit = data;
	const void *wire = madfsm_reply_get_data(reply, NULL);

	if (!madfsm_reply_check(reply, NULL))
		for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
			if (has_wide_counter(visit, counter))
				record(visit, counter, visit->query->wide[counter], wire);
	finish_port(visit, reply, !madfsm_reply_get_error(reply));
	settle(visit->query);
}

static void on_port_counters(const struct madfsm_reply *reply, void *data)
{
	struct visit *visit = data;
	const void *wire = madfsm_reply_get_data(reply, NULL);
	struct madfsm_port_counters_extended selection = { 0 };
	bool is_read = !madfsm_reply_check(reply, NULL) &&
		       madfsm_port_counters_get_port_select(wire) == visit->port->number;
	bool is_wide = visit->capabilities &
		       (MADFSM_PERF_CAP_EXTENDED_WIDTH | MADFSM_PERF_CAP_EXTENDED_WIDTH_NO_IETF);

	for (unsigned counter = 0; is_read && counter < NETDISC_MAX_COUNTERS; counter++)
		if (has_counter(visit, counter))
			record(visit, counter, visit->query->narrow[counter], wire);
	madfsm_port_counters_extended_set_port_select(&selection, visit->port->number);
	if (!is_read || !is_wide ||
	    !ask(visit, MADFSM_ATTR_PORT_COUNTERS_EXTENDED, &selection, sizeof selection,
		 on_extended_counters))
		finish_port(visit, reply, is_read && !is_wide);
	settle(visit->query);
}

/* An agent that refuses ClassPortInfo may still have the mandatory counters. */
static void on_class_port_info(const struct madfsm_reply *reply, void *data)
{
	struct visit *visit = data;
	const struct madfsm_class_port_info *info = madfsm_reply_get_data(reply, NULL);
	bool is_read = !madfsm_reply_check(reply, NULL);

	visit->capabilities = is_read ? madfsm_class_port_info_get_capability_mask(info) : 0;
	visit->capabilities2 = is_read ? madfsm_class_port_info_get_capability_mask2(info) : 0;
	if (madfsm_reply_get_error(reply))
		finish_port(visit, reply, false);
	else
		visit_port(visit, visit->port);
	settle(visit->query);
}

static void visit_next_agent(struct visit *visit)
{
	GPtrArray *agents = visit->query->agents;

	while (agents->len) {
		visit->port = g_ptr_array_steal_index_fast(agents, agents->len - 1);
		if (ask(visit, MADFSM_ATTR_CLASS_PORT_INFO, NULL, 0, on_class_port_info))
			return;
	}
}

/* With a LID that two ports claim, there is no telling whose counters come back. */
static bool is_addressable(const struct netdisc_fabric *fabric, const struct netdisc_port *port)
{
	const struct netdisc_port *base = port_get_base(port);

	if (!base->lid || base->lid > MADFSM_MAX_UNICAST_LID)
		return false;
	if (!node_is_switch(port->node) && port->state && port->state != MADFSM_PORT_STATE_ACTIVE)
		return false;
	return netdisc_fabric_find_lid(fabric, base->lid, NULL) == base &&
	       !netdisc_fabric_find_lid(fabric, base->lid, base);
}

static void list_agents(struct netdisc_counter_query *query)
{
	FOR_EACH_NODE(node, query->fabric) {
		const struct netdisc_port *port = first_linked(node, 1);

		for (; port; port = node_is_switch(node) ? NULL : first_linked(node, port->number + 1U))
			if (is_addressable(query->fabric, port))
				g_ptr_array_add(query->agents, (void *)port);
	}
}

static int check_local_port(struct netdisc_counter_query *query)
{
	struct madfsm_local_port local;

	if (!madfsm_engine_get_port(query->engine, &local) &&
	    (!local.sm_lid || local.state != MADFSM_PORT_STATE_ACTIVE))
		return madfsm_error_set(
			&query->cause, -EHOSTUNREACH,
			"could not read the counters: no subnet manager has configured %s port %u",
			local.device, local.number);
	return 0;
}

static void on_start(int error, void *data)
{
	struct netdisc_counter_query *query = data;

	if (error)
		note_cancelled(query);
	else
		query->error = check_local_port(query);
	if (!query->error)
		list_agents(query);
	for (struct visit *visit = query->visits; visit < query->visits + N_VISITS; visit++) {
		visit->query = query;
		visit_next_agent(visit);
	}
	settle(query);
}

int netdisc_counter_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				netdisc_counter_query_fn callback, void *data,
				struct netdisc_counter_query **ret)
{
	if (!callback)
		return -EINVAL;

	struct netdisc_counter_query *query = g_new0(struct netdisc_counter_query, 1);
	int r = madfsm_engine_add_timer(engine, 0, on_start, query, &query->timer);

	if (r < 0) {
		g_free(query);
		return r;
	}
	query->engine = engine;
	query->fabric = netdisc_fabric_ref(fabric);
	query->callback = callback;
	query->data = data;
	query->agents = g_ptr_array_new();
	query->results = port_counters_array_new();
	query->pending = 1;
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
	note_cancelled(query);
	madfsm_engine_cancel(query->engine, query->timer);
	for (size_t i = 0; i < N_VISITS; i++)
		madfsm_engine_cancel(query->engine, query->visits[i].request);
}
