/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulator with one engine, and blocking questions to it. */
#include "support.h"

struct netdisc_fabric *load(const char *source)
{
	struct netdisc_fabric *fabric = NULL;
	struct madfsm_error error;

	if (netdisc_sim_load(source, &fabric, &error) < 0)
		g_error("%s", error.message);
	return fabric;
}

Bed *bed_new(const char *source)
{
	g_autoptr(Fabric) fabric = load(source);
	Bed *bed = g_new0(Bed, 1);

	bed->sim = netdisc_sim_new(fabric);
	bed_open(bed, 0, 0);
	return bed;
}

void bed_open(Bed *bed, uint64_t guid, unsigned port)
{
	madfsm_engine_free(bed->engine);
	g_assert_cmpint(netdisc_sim_open(bed->sim, guid, port, &bed->engine, NULL), ==, 0);
}

void bed_free(Bed *bed)
{
	madfsm_reply_free(bed->reply);
	netdisc_sim_free(bed->sim);
	madfsm_engine_free(bed->engine);
	g_free(bed);
}

uint64_t count(const Bed *bed, enum netdisc_sim_counter counter)
{
	return netdisc_sim_get_counter(bed->sim, counter);
}

int ask(Bed *bed, struct madfsm_request request)
{
	g_clear_pointer(&bed->reply, madfsm_reply_free);
	return madfsm_engine_call(bed->engine, &request, &bed->reply) ?: madfsm_reply_get_status(bed->reply);
}

int ask_route(Bed *bed, const char *route, uint16_t attribute, uint32_t modifier)
{
	struct madfsm_route parsed;

	g_assert_cmpint(madfsm_route_parse(route, &parsed), ==, 0);
	return ask(bed, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
						 .route = &parsed,
						 .attribute = attribute,
						 .modifier = modifier });
}

int ask_lid(Bed *bed, uint16_t lid, uint16_t attribute, uint32_t modifier)
{
	return ask(bed, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SMP,
						 .to.lid = lid,
						 .attribute = attribute,
						 .modifier = modifier });
}

int ask_sa(Bed *bed, uint8_t method, uint16_t attribute, const void *record, size_t size, uint64_t mask)
{
	return ask(bed, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SA,
						 .method = method,
						 .attribute = attribute,
						 .data = record,
						 .size = size,
						 .component_mask = mask });
}

const void *answer(const Bed *bed)
{
	return madfsm_reply_get_data(bed->reply, NULL);
}

const void *get(Bed *bed, const char *route, uint16_t attribute, uint32_t modifier)
{
	g_assert_cmpint(ask_route(bed, route, attribute, modifier), ==, 0);
	return answer(bed);
}

const struct madfsm_port_info *get_port_info(Bed *bed, const char *route, unsigned port)
{
	return get(bed, route, MADFSM_ATTR_PORT_INFO, port | MADFSM_PORT_INFO_MODIFIER_EXTENDED_SPEEDS);
}

uint64_t who_is_at(Bed *bed, const char *route)
{
	return ask_route(bed, route, MADFSM_ATTR_NODE_INFO, 0) ? 0
							       : madfsm_node_info_get_node_guid(answer(bed));
}

int count_table(Bed *bed, uint16_t attribute, const void *record, size_t size, uint64_t mask)
{
	int r = ask_sa(bed, MADFSM_METHOD_GET_TABLE, attribute, record, size, mask);

	return r < 0 ? r : madfsm_reply_count_records(bed->reply, size);
}

const void *record_at(const Bed *bed, size_t index)
{
	const void *record = madfsm_reply_get_record(bed->reply, index);

	g_assert_nonnull(record);
	return record;
}

const struct netdisc_port *port_of(const struct netdisc_fabric *fabric, uint64_t guid, unsigned number)
{
	return netdisc_node_get_port(netdisc_fabric_find_node(fabric, guid), number);
}
