/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a fabric as JSON. A detail that is not known has no key. */
#include "json.h"

FIELD_INLINE void put_field(struct json_writer *json, const struct netdisc_field *field,
			    const struct netdisc_field_value *value)
{
	switch (field->type) {
	case FIELD_NUMBER:
	case FIELD_WIDTH:
		json_put_number(json, field->key, value->number);
		break;
	case FIELD_HEX:
		json_put_hex(json, field->key, value->number);
		break;
	case FIELD_GUID:
		json_put_guid(json, field->key, value->number);
		break;
	case FIELD_FLAG:
		json_put_bool(json, field->key, value->number);
		break;
	case FIELD_WORD:
		json_put_string(json, field->key, field->words[value->number]);
		break;
	case FIELD_SPEED:
		json_put_string(json, field->key, netdisc_speed_get_name((unsigned)value->number));
		break;
	case FIELD_TEXT:
		json_put_untrusted(json, field->key, value->bytes);
		break;
	case FIELD_ATTRIBUTE:
		break;
	}
}

FIELD_INLINE void put_fields(struct json_writer *json, const struct netdisc_field *table, uint32_t bits,
			     const void *owner)
{
	struct netdisc_field_value value;

	FOR_EACH_FIELD(field, table, bits)
		if (field_get(field, owner, &value))
			put_field(json, field, &value);
}

static void put_port(struct json_writer *json, const struct netdisc_port *port)
{
	json_open_object(json, NULL);
	json_put_number(json, "number", port->number);
	put_fields(json, port_fields, port->known & port_get_address_fields(), port);
	json_put_string(json, "link", port->number ? json_links[port->link] : NULL);
	put_fields(json, port_fields, port->known & ~port_get_address_fields(), port);
	if (port->peer) {
		json_open_object(json, "peer");
		json_put_guid(json, "node", port->peer->node->guid);
		json_put_string(json, "name", netdisc_node_get_name(port->peer->node));
		json_put_number(json, "port", port->peer->number);
		json_close_object(json);
	}
	json_close_object(json);
}

static void put_node(struct json_writer *json, const struct netdisc_node *node)
{
	json_open_object(json, NULL);
	json_put_guid(json, "guid", node->guid);
	json_put_string(json, "type", json_types[node->type]);
	json_put_string(json, "name", netdisc_node_get_name(node));
	json_put_string(json, "mapped_name", node->mapped_name);
	put_fields(json, node_fields, node->known, node);
	json_put_number(json, "port_count", node->n_ports);
	json_open_array(json, "ports");
	FOR_EACH_PORT(port, node)
		put_port(json, port);
	json_close_array(json);
	json_close_object(json);
}

static void put_problem(struct json_writer *json, const struct netdisc_problem *problem,
			const struct netdisc_fabric *fabric)
{
	g_autofree char *message = netdisc_problem_describe(problem, fabric, NULL);
	char route[MADFSM_ROUTE_TEXT_SIZE];

	json_open_object(json, NULL);
	json_put_string(json, "kind", netdisc_problem_kind_get_name(problem->kind));
	json_put_guid(json, "node", problem->guid);
	json_put_number(json, "port", problem->port);
	if (problem->attribute)
		json_put_hex(json, "attribute", problem->attribute);
	if (problem->other_guid)
		json_put_guid(json, "other_guid", problem->other_guid);
	json_put_string(json, "route", madfsm_route_format(&problem->route, route));
	json_put_string(json, "message", message);
	json_close_object(json);
}

static void put_time(struct json_writer *json, int64_t time_us)
{
	g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
	g_autoptr(GDateTime) time =
		time_us >= 0 && time_us < INT64_MAX / 2 ? g_date_time_add(epoch, time_us) : NULL;
	g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;

	json_put_string(json, "time", text);
}

static void put_origin(struct json_writer *json, const struct netdisc_origin *origin)
{
	json_open_object(json, "origin");
	json_put_guid(json, "node", origin->node_guid);
	json_put_number(json, "port", origin->port);
	if (origin->port_guid)
		json_put_guid(json, "port_guid", origin->port_guid);
	json_close_object(json);
}

void json_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	struct json_writer *json = json_begin(stream, JSON_INDENTED);

	json_put_string(json, "format", JSON_FORMAT_NAME);
	json_put_number(json, "version", JSON_VERSION);
	put_time(json, fabric->time_us);
	if (fabric->has_origin)
		put_origin(json, &fabric->origin);
	json_put_bool(json, "complete", netdisc_fabric_is_complete(fabric));
	json_open_array(json, "problems");
	for (size_t i = 0; i < fabric->problems->len; i++)
		put_problem(json, netdisc_fabric_get_problem(fabric, i), fabric);
	json_close_array(json);
	json_open_array(json, "nodes");
	FOR_EACH_NODE(node, fabric)
		put_node(json, node);
	json_close_array(json);
	json_end(json);
}
