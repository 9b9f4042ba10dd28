/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a fabric as JSON. A detail that is not known has no key. */
#include "json.h"

#include <yajl/yajl_gen.h>

static void print(void *stream, const char *text, size_t length)
{
	while (length--)
		putc_unlocked(*text++, stream);
}

static void put_string(yajl_gen json, const char *text)
{
	yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void put_text(yajl_gen json, const char *key, const char *text)
{
	if (!text)
		return;
	put_string(json, key);
	put_string(json, text);
}

static void put_number(yajl_gen json, const char *key, int number)
{
	if (number < 0)
		return;
	put_string(json, key);
	yajl_gen_integer(json, number);
}

static void put_flag(yajl_gen json, const char *key, int flag)
{
	if (flag < 0)
		return;
	put_string(json, key);
	yajl_gen_bool(json, flag);
}

static void put_hex(yajl_gen json, const char *key, uint64_t number, int digits)
{
	char text[sizeof "0x0123456789abcdef"];

	snprintf(text, sizeof text, "0x%0*" PRIx64, digits, number);
	put_text(json, key, text);
}

static void put_guid(yajl_gen json, const char *key, uint64_t guid)
{
	put_hex(json, key, guid, 2 * sizeof guid);
}

static void open_object(yajl_gen json, const char *key)
{
	put_string(json, key);
	yajl_gen_map_open(json);
}

static void open_array(yajl_gen json, const char *key)
{
	put_string(json, key);
	yajl_gen_array_open(json);
}

/*
 * yajl escapes the control characters below the blank. Whatever else is unsafe is replaced, and kept in hex.
 */
static void put_description(yajl_gen json, const char *description)
{
	char shown[DESCRIPTION_SIZE + 1], hex[2 * DESCRIPTION_SIZE + 1] = "";

	madfsm_text_clean(description, DESCRIPTION_SIZE, shown);
	for (size_t i = 0; description[i]; i++)
		if ((uint8_t)description[i] < ' ')
			shown[i] = description[i];
	put_text(json, "description", shown);
	if (!strcmp(shown, description))
		return;
	for (size_t i = 0; description[i]; i++)
		snprintf(hex + 2 * i, sizeof "ff", "%02x", (uint8_t)description[i]);
	put_text(json, "description_hex", hex);
}

static void put_port(yajl_gen json, const struct netdisc_port *port)
{
	yajl_gen_map_open(json);
	put_number(json, "number", port->number);
	if (port->known & PORT_GUID)
		put_guid(json, "guid", port->guid);
	if (port == port_get_base(port)) {
		put_number(json, "lid", netdisc_port_get_lid(port));
		put_number(json, "lmc", netdisc_port_get_lmc(port));
	}
	put_text(json, "link", port->number ? json_links[port->link] : NULL);
	put_text(json, "state", json_states[port->state]);
	put_number(json, "width", netdisc_port_get_width(port));
	put_text(json, "speed", netdisc_speed_get_name(port->speed));
	if (port->peer) {
		open_object(json, "peer");
		put_guid(json, "node", port->peer->node->guid);
		put_text(json, "name", netdisc_node_get_name(port->peer->node));
		put_number(json, "port", port->peer->number);
		yajl_gen_map_close(json);
	}
	yajl_gen_map_close(json);
}

static void put_node(yajl_gen json, const struct netdisc_node *node)
{
	yajl_gen_map_open(json);
	put_guid(json, "guid", node->guid);
	put_text(json, "type", json_types[node->type]);
	put_text(json, "name", netdisc_node_get_name(node));
	put_text(json, "mapped_name", node->mapped_name);
	if (node->known & NODE_DESCRIPTION)
		put_description(json, node->description);
	if (node->known & NODE_VENDOR_ID)
		put_hex(json, "vendor_id", node->vendor_id, 0);
	if (node->known & NODE_DEVICE_ID)
		put_hex(json, "device_id", node->device_id, 0);
	if (node->known & NODE_SYSTEM_GUID)
		put_guid(json, "system_guid", node->system_guid);
	put_flag(json, "enhanced_port0", netdisc_node_get_enhanced_port0(node));
	put_number(json, "port_count", node->n_ports);
	open_array(json, "ports");
	FOR_EACH_PORT(port, node)
		put_port(json, port);
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
}

static void put_problem(yajl_gen json, const struct netdisc_problem *problem,
			const struct netdisc_fabric *fabric)
{
	g_autofree char *message = netdisc_problem_describe(problem, fabric, NULL);
	char route[MADFSM_ROUTE_TEXT_SIZE];

	yajl_gen_map_open(json);
	put_text(json, "kind", netdisc_problem_kind_get_name(problem->kind));
	put_guid(json, "node", problem->guid);
	put_number(json, "port", problem->port);
	if (problem->attribute)
		put_hex(json, "attribute", problem->attribute, 0);
	if (problem->other_guid)
		put_guid(json, "other_guid", problem->other_guid);
	put_text(json, "route", madfsm_route_format(&problem->route, route));
	put_text(json, "message", message);
	yajl_gen_map_close(json);
}

static void put_time(yajl_gen json, int64_t time_us)
{
	g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
	g_autoptr(GDateTime) time =
		time_us >= 0 && time_us < INT64_MAX / 2 ? g_date_time_add(epoch, time_us) : NULL;
	g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;

	put_text(json, "time", text);
}

static void put_origin(yajl_gen json, const struct netdisc_origin *origin)
{
	open_object(json, "origin");
	put_guid(json, "node", origin->node_guid);
	put_number(json, "port", origin->port);
	if (origin->port_guid)
		put_guid(json, "port_guid", origin->port_guid);
	yajl_gen_map_close(json);
}

void json_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	yajl_gen json = yajl_gen_alloc(NULL);

	yajl_gen_config(json, yajl_gen_beautify, 1);
	yajl_gen_config(json, yajl_gen_indent_string, "  ");
	yajl_gen_config(json, yajl_gen_print_callback, print, stream);
	yajl_gen_map_open(json);
	put_text(json, "format", JSON_FORMAT_NAME);
	put_number(json, "version", JSON_VERSION);
	put_time(json, fabric->time_us);
	if (fabric->has_origin)
		put_origin(json, &fabric->origin);
	put_flag(json, "complete", netdisc_fabric_is_complete(fabric));
	open_array(json, "problems");
	for (size_t i = 0; i < fabric->problems->len; i++)
		put_problem(json, netdisc_fabric_get_problem(fabric, i), fabric);
	yajl_gen_array_close(json);
	open_array(json, "nodes");
	FOR_EACH_NODE(node, fabric)
		put_node(json, node);
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
	yajl_gen_free(json);
}
