/* SPDX-License-Identifier: BSD-2-Clause */
/* A node's performance management agent. Counters are held at full width, and narrowed for PortCounters. */
#include "traffic.h"

#include <madfsm/layout.h>

enum { ALL_PORTS = 0xff };

struct madfsm_port_counters_extended *sim_port_edit_counters(struct sim_port *port)
{
	if (!port->faults.counters)
		port->faults.counters = g_new0(struct madfsm_port_counters_extended, 1);
	return port->faults.counters;
}

void sim_port_count_link_down(struct sim_port *port)
{
	struct madfsm_port_counters_extended *counters = sim_port_edit_counters(port);

	madfsm_port_counters_extended_set_link_downed_counter(
		counters, madfsm_port_counters_extended_get_link_downed_counter(counters) + 1);
}

/* Adds a port's counters to the fields of the same name in @sums, which stick at their maximum. */
static void add_counters(const struct sim_port *port, const struct madfsm_layout *layout, void *sums,
			 const struct madfsm_field *end)
{
	const struct madfsm_field *field;

	for (size_t i = 0; port->faults.counters && (field = madfsm_layout_get_field(layout, i)) != end;
	     i++) {
		const struct madfsm_field *wide = madfsm_layout_find_field(
			madfsm_port_counters_extended_layout(), madfsm_field_get_name(field));
		uint64_t sum = madfsm_field_get_number(field, sums, 0);
		uint64_t room = (UINT64_MAX >> (64 - madfsm_field_get_bits(field))) - sum;
		uint64_t count = madfsm_field_get_number(wide, port->faults.counters, 0);

		madfsm_field_set_number(field, sums, 0, sum + MIN(count, room));
	}
}

/* Fills in the counters of @layout that come before the field @end, or all of them if @end is NULL. */
static int get_counters(const struct sim_request *request, const struct madfsm_layout *layout,
			const struct madfsm_field *end)
{
	const void *asked = madfsm_perf_mad_get_data((const void *)request->header);
	const struct sim_node *node = request->arrival->node;
	uint8_t select = madfsm_port_counters_get_port_select(asked);
	uint8_t number = select || node->is_switch ? select : request->arrival->number;
	struct madfsm_port_counters_extended sums = { 0 };

	if (number > node->n_ports && number != ALL_PORTS)
		return MADFSM_STATUS_INVALID_FIELD;
	FOR_EACH_PORT(port, node)
		if (port->number == number || number == ALL_PORTS)
			add_counters(port, layout, &sums, end);
	madfsm_port_counters_extended_set_port_select(&sums, select);
	madfsm_perf_mad_set_data((void *)request->reply->data, &sums, sizeof sums);
	return 0;
}

static int get_class_port_info(const struct sim_request *request)
{
	struct madfsm_class_port_info info = { 0 };

	madfsm_class_port_info_set_base_version(&info, 1);
	madfsm_class_port_info_set_class_version(&info, 1);
	madfsm_class_port_info_set_capability_mask(&info, MADFSM_PERF_CAP_ALL_PORT_SELECT |
								  MADFSM_PERF_CAP_EXTENDED_WIDTH |
								  MADFSM_PERF_CAP_XMIT_WAIT);
	if (request->sim->wide_errors)
		madfsm_class_port_info_set_capability_mask2(&info, MADFSM_PERF_CAP2_ADDITIONAL_COUNTERS);
	madfsm_class_port_info_set_resp_time_value(&info, SUBNET_TIMEOUT);
	madfsm_perf_mad_set_data((void *)request->reply->data, &info, sizeof info);
	return 0;
}

int sim_answer_perf(const struct sim_request *request)
{
	const struct madfsm_layout *extended = madfsm_port_counters_extended_layout();

	if (madfsm_mad_header_get_class_version(request->header) != 1)
		return MADFSM_STATUS_BAD_VERSION;
	if (madfsm_mad_header_get_method(request->header) != MADFSM_METHOD_GET)
		return MADFSM_STATUS_BAD_METHOD;
	switch (madfsm_mad_header_get_attribute_id(request->header)) {
	case MADFSM_ATTR_CLASS_PORT_INFO:
		return get_class_port_info(request);
	case MADFSM_ATTR_PORT_COUNTERS:
		return get_counters(request, madfsm_port_counters_layout(), NULL);
	case MADFSM_ATTR_PORT_COUNTERS_EXTENDED:
		return get_counters(request, extended,
				    request->sim->wide_errors
					    ? NULL
					    : madfsm_layout_find_field(extended, "SymbolErrorCounter"));
	default:
		return MADFSM_STATUS_BAD_ATTRIBUTE;
	}
}
