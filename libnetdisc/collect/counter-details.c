/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads why a port has dropped packets, and the state of its forward error correction. */
#include "../graph/graph.h"
#include "counter-query.h"

struct reading {
	uint32_t capabilities;                /* of the agent's ClassPortInfo */
	struct netdisc_port_counters details; /* of the port that is being read */
};

static const struct netdisc_port *get_port(const struct agent *agent)
{
	return netdisc_node_get_port(agent->port->node, agent->item);
}

/* ---- What to ask of a port ---- */

static uint64_t get_count(const struct netdisc_counter_query *query, const struct netdisc_port *port,
			  enum netdisc_counter counter)
{
	return netdisc_counters_find(query->counters, port->node->guid, port->number)->values[counter];
}

static bool wants_rcv_errors(const struct netdisc_counter_query *query, const struct netdisc_port *port)
{
	return query->flags & NETDISC_COUNTER_QUERY_ERROR_DETAILS &&
	       (get_count(query, port, NETDISC_COUNTER_RCV_ERRORS) ||
		get_count(query, port, NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS));
}

static bool wants_discards(const struct netdisc_counter_query *query, const struct netdisc_port *port)
{
	return query->flags & NETDISC_COUNTER_QUERY_ERROR_DETAILS &&
	       get_count(query, port, NETDISC_COUNTER_XMIT_DISCARDS);
}

static bool wants_fec(const struct netdisc_counter_query *query, const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port_get_base(port));

	return query->flags & NETDISC_COUNTER_QUERY_FEC && port->peer && info &&
	       madfsm_port_info_get_capability_mask(info) & MADFSM_PORT_CAP_CAPABILITY_MASK2 &&
	       madfsm_port_info_get_capability_mask2(info) & MADFSM_PORT_CAP2_PORT_INFO_EXTENDED;
}

bool counter_query_wants_details(const struct netdisc_counter_query *query, const struct netdisc_port *port)
{
	return wants_rcv_errors(query, port) || wants_discards(query, port) || wants_fec(query, port);
}

static bool has_rcv_errors(const struct agent *agent)
{
	return wants_rcv_errors(agent->data, get_port(agent));
}

static bool has_discards(const struct agent *agent)
{
	return wants_discards(agent->data, get_port(agent));
}

static bool offers_fec_mode(const struct agent *agent)
{
	return wants_fec(agent->data, get_port(agent));
}

static bool uses_fec(const struct agent *agent)
{
	const struct reading *reading = agent->state;

	return reading->details.values[NETDISC_COUNTER_DETAIL_FEC_MODE] != MADFSM_FEC_MODE_NONE;
}

/* ---- The answers ---- */

static void record_field(const struct agent *agent, enum netdisc_counter_detail detail,
			 const struct madfsm_layout *layout, const char *name, const void *attribute)
{
	struct reading *reading = agent->state;
	const struct madfsm_field *field = madfsm_layout_find_field(layout, name);

	if (field)
		counter_record(&reading->details, detail, field, attribute);
}

/* Records each detail for which @layout has a field of the same name. */
static void record_fields(const struct agent *agent, const struct madfsm_layout *layout,
			  const void *attribute)
{
	for (unsigned detail = 0; netdisc_counter_detail_get_name(detail); detail++)
		record_field(agent, detail, layout, netdisc_counter_detail_get_name(detail), attribute);
}

static void decode_capabilities(const struct agent *agent, const void *info)
{
	struct reading *reading = agent->state;

	reading->capabilities = madfsm_class_port_info_get_capability_mask(info);
}

static void decode_rcv_errors(const struct agent *agent, const void *attribute)
{
	record_fields(agent, madfsm_port_rcv_error_details_layout(), attribute);
}

static void decode_discards(const struct agent *agent, const void *attribute)
{
	record_fields(agent, madfsm_port_xmit_discard_details_layout(), attribute);
}

static void decode_fec_mode(const struct agent *agent, const void *info)
{
	if (madfsm_port_info_extended_get_capability_mask(info) & MADFSM_PORT_EXT_CAP_FEC_MODE)
		record_fields(agent, madfsm_port_info_extended_layout(), info);
}

/* Every code but the Fire code is a Reed-Solomon code. The attribute's first form counts by lane. */
static void decode_fec_counters(const struct agent *agent, const void *attribute)
{
	const struct madfsm_layout *layout = madfsm_port_extended_speeds_counters_layout();
	const struct reading *reading = agent->state;

	if (reading->capabilities & MADFSM_PERF_CAP_RS_FEC_COUNTERS &&
	    reading->details.values[NETDISC_COUNTER_DETAIL_FEC_MODE] != MADFSM_FEC_MODE_FIRE_CODE) {
		record_fields(agent, layout, attribute);
		return;
	}
	record_field(agent, NETDISC_COUNTER_DETAIL_FEC_CORRECTABLE_BLOCKS, layout,
		     "FECCorrectableBlockCounterLane", attribute);
	record_field(agent, NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS, layout,
		     "FECUncorrectableBlockCounterLane", attribute);
}

/* ---- The plan ---- */

static int find_port(const struct agent *agent, unsigned from)
{
	const struct netdisc_counter_query *query = agent->data;

	return port_list_find(&query->ports, agent, from);
}

static void keep_port(const struct agent *agent)
{
	const struct netdisc_counter_query *query = agent->data;
	struct reading *reading = agent->state;

	reading->details.guid = agent->port->node->guid;
	reading->details.port = (uint8_t)agent->item;
	if (reading->details.known)
		g_array_append_val(query->results, reading->details);
	reading->details = (struct netdisc_port_counters){ 0 };
}

static const struct question first_questions[] = {
	{ MADFSM_CLASS_PERF, madfsm_class_port_info_layout, decode_capabilities },
	{ 0 },
};

/* The SMP goes by LID, because a part of a fabric need not hold the directed route to its nodes. */
static const struct question repeated_questions[] = {
	{ MADFSM_CLASS_PERF, madfsm_port_rcv_error_details_layout, decode_rcv_errors, has_rcv_errors },
	{ MADFSM_CLASS_PERF, madfsm_port_xmit_discard_details_layout, decode_discards, has_discards },
	{ MADFSM_CLASS_SMP, madfsm_port_info_extended_layout, decode_fec_mode, offers_fec_mode },
	{ MADFSM_CLASS_PERF, madfsm_port_extended_speeds_counters_layout, decode_fec_counters, uses_fec },
	{ 0 },
};

const struct collect_plan counter_details_plan = {
	.subject = "the counters",
	.state_size = sizeof(struct reading),
	.first = first_questions,
	.repeated = repeated_questions,
	.find_item = find_port,
	.finish_item = keep_port,
};
