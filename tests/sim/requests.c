/* SPDX-License-Identifier: BSD-2-Clause */
/* Blocking requests to the simulator. */
#include "requests.h"

int ask_route(Fixture *fixture, const char *route, uint16_t attribute, uint32_t modifier)
{
	struct madfsm_route parsed;

	g_assert_cmpint(madfsm_route_parse(route, &parsed), ==, 0);
	return fixture_call(fixture, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
							      .route = &parsed,
							      .attribute = attribute,
							      .modifier = modifier });
}

int ask_lid(Fixture *fixture, uint16_t lid, uint16_t attribute, uint32_t modifier)
{
	return fixture_call(fixture, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SMP,
							      .to.lid = lid,
							      .attribute = attribute,
							      .modifier = modifier });
}

int ask_sa(Fixture *fixture, uint8_t method, uint16_t attribute, const void *record, size_t size,
	   uint64_t mask)
{
	return fixture_call(fixture, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SA,
							      .method = method,
							      .attribute = attribute,
							      .data = record,
							      .size = size,
							      .component_mask = mask });
}

const void *answer(const Fixture *fixture)
{
	return madfsm_reply_get_data(fixture->reply, NULL);
}

const void *get(Fixture *fixture, const char *route, uint16_t attribute, uint32_t modifier)
{
	g_assert_cmpint(ask_route(fixture, route, attribute, modifier), ==, 0);
	return answer(fixture);
}

const struct madfsm_port_info *get_port_info(Fixture *fixture, const char *route, unsigned port)
{
	return get(fixture, route, MADFSM_ATTR_PORT_INFO, port | MADFSM_PORT_INFO_MODIFIER_EXTENDED_SPEEDS);
}

uint64_t who_is_at(Fixture *fixture, const char *route)
{
	return ask_route(fixture, route, MADFSM_ATTR_NODE_INFO, 0)
		       ? 0
		       : madfsm_node_info_get_node_guid(answer(fixture));
}

int count_table(Fixture *fixture, uint16_t attribute, const void *record, size_t size, uint64_t mask)
{
	int r = ask_sa(fixture, MADFSM_METHOD_GET_TABLE, attribute, record, size, mask);

	return r < 0 ? r : madfsm_reply_count_records(fixture->reply, size);
}

const void *record_at(const Fixture *fixture, size_t index)
{
	const void *record = madfsm_reply_get_record(fixture->reply, index);

	g_assert_nonnull(record);
	return record;
}

const struct netdisc_port *port_of(const struct netdisc_fabric *fabric, uint64_t guid, unsigned number)
{
	return netdisc_node_get_port(netdisc_fabric_find_node(fabric, guid), number);
}
