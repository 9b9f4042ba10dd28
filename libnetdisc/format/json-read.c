/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the JSON that we write, also after jq or a script has rearranged it. */
#include "json-schema.h"
#include "json.h"

enum { MAX_WORD_BYTES = 255, MAX_NAME_BYTES = 1 << 20 };

struct claim {
	struct netdisc_port *port;
	uint64_t peer_guid;
	unsigned line;
	uint8_t peer_number;
};

/* A port is held until its node's end, because the node's own keys may follow it. */
struct held_port {
	struct netdisc_port details;
	struct claim claim;
};

struct json {
	struct reader *reader;
	struct claim peer;
	GArray *ports, *claims;
};

enum { PEER_NODE, PEER_PORT };

static int finish_peer(void *data, const struct json_value *values)
{
	struct json *json = data;

	json->peer.peer_guid = values[PEER_NODE].number;
	json->peer.peer_number = (uint8_t)values[PEER_PORT].number;
	return 0;
}

static const struct json_object peer_object = {
	"a peer",
	finish_peer,
	.keys = {
		[PEER_NODE] = { "node", JSON_GUID, true },
		[PEER_PORT] = { "port", JSON_NUMBER, true, UINT8_MAX },
	},
};

enum { P_NUMBER, P_GUID, P_LID, P_LMC, P_LINK, P_STATE, P_WIDTH, P_SPEED, P_PEER };

static int set_rate(struct json *json, struct netdisc_port *port, const struct json_value *values)
{
	netdisc_port_set_width(port, (unsigned)values[P_WIDTH].number);
	if (values[P_WIDTH].given && !port->width)
		return reader_fail(json->reader, "the \"width\" of a port must be 1, 2, 4, 8 or 12");
	if (!values[P_SPEED].given)
		return 0;

	enum netdisc_speed speed;
	if (!speed_parse(span_of(values[P_SPEED].text->str), &speed))
		return reader_fail(json->reader, "\"%s\" is no speed, such as \"HDR\"",
				   values[P_SPEED].text->str);
	netdisc_port_set_speed(port, speed);
	return 0;
}

static int finish_port(void *data, const struct json_value *values)
{
	struct json *json = data;
	struct held_port held = { .claim = json->peer };
	struct netdisc_port *port = &held.details;
	bool has_peer = values[P_PEER].given;

	if (json->ports->len > UINT8_MAX)
		return reader_fail(json->reader, "a node has more than %u ports", UINT8_MAX);
	if (values[P_LINK].given && has_peer != (values[P_LINK].number == NETDISC_LINK_LINKED))
		return reader_fail(json->reader,
				   "a port must have a \"peer\" if, and only if, it is \"linked\"");
	held.claim.line = json->reader->line;
	port->number = (uint8_t)values[P_NUMBER].number;
	port->link = has_peer ? NETDISC_LINK_LINKED : (uint8_t)values[P_LINK].number;
	port->guid = values[P_GUID].number;
	port->lid = (uint16_t)values[P_LID].number;
	port->lmc = (uint8_t)values[P_LMC].number;
	port->known = (values[P_GUID].given ? PORT_GUID : 0) | (values[P_LID].given ? PORT_LID : 0) |
		      (values[P_LMC].given ? PORT_LMC : 0);
	netdisc_port_set_state(port, (unsigned)values[P_STATE].number);

	int r = set_rate(json, port, values);
	g_array_append_val(json->ports, held);
	return r;
}

static const struct json_object port_object = {
	"a port",
	finish_port,
	.keys = {
		[P_NUMBER] = { "number", JSON_NUMBER, true, UINT8_MAX },
		[P_GUID] = { "guid", JSON_GUID },
		[P_LID] = { "lid", JSON_NUMBER, .max = UINT16_MAX },
		[P_LMC] = { "lmc", JSON_NUMBER, .max = 7 },
		[P_LINK] = { "link", JSON_WORD, .max = G_N_ELEMENTS(json_links) - 1, json_links },
		[P_STATE] = { "state", JSON_WORD, .max = G_N_ELEMENTS(json_states) - 1, json_states },
		[P_WIDTH] = { "width", JSON_NUMBER, .max = UINT8_MAX },
		[P_SPEED] = { "speed", JSON_TEXT, .max = MAX_WORD_BYTES },
		[P_PEER] = { "peer", JSON_OBJECT, .object = &peer_object },
	},
};

static int place_port(struct json *json, const struct netdisc_node *node, struct held_port *held,
		      bool *listed)
{
	struct netdisc_port *port = NULL;

	json->reader->line = held->claim.line;

	int r = reader_find_port(json->reader, node->guid, held->details.number, &port);
	if (r < 0)
		return r;
	if (listed[port->number])
		return reader_fail(json->reader, "port %u is listed twice", port->number);
	if (port != port_get_base(port) && held->details.known & (PORT_GUID | PORT_LID | PORT_LMC))
		return reader_fail(json->reader,
				   "a switch's \"guid\", \"lid\" and \"lmc\" belong on its port 0");
	listed[port->number] = true;
	if (held->details.link == NETDISC_LINK_DOWN)
		netdisc_port_set_down(port);
	port_copy_details(port, &held->details);
	held->claim.port = port;
	if (held->details.link == NETDISC_LINK_LINKED)
		g_array_append_val(json->claims, held->claim);
	return 0;
}

enum {
	N_GUID,
	N_TYPE,
	N_NAME,
	N_DESCRIPTION,
	N_DESCRIPTION_HEX,
	N_VENDOR_ID,
	N_DEVICE_ID,
	N_SYSTEM_GUID,
	N_ENHANCED_PORT0,
	N_PORT_COUNT,
	N_PORTS,
};

static int set_description(struct json *json, struct netdisc_node *node, const struct json_value *values)
{
	char exact[DESCRIPTION_SIZE + 1] = "";

	if (values[N_DESCRIPTION].given)
		netdisc_node_set_description(node, values[N_DESCRIPTION].text->str, DESCRIPTION_SIZE);
	if (!values[N_DESCRIPTION_HEX].given)
		return 0;
	if (!description_from_hex(span_of(values[N_DESCRIPTION_HEX].text->str), exact))
		return reader_fail(json->reader, "\"description_hex\" must be pairs of hexadecimal digits");
	netdisc_node_set_description(node, exact, DESCRIPTION_SIZE);
	return 0;
}

static int finish_node(void *data, const struct json_value *values)
{
	bool listed[UINT8_MAX + 1] = { false };
	struct json *json = data;
	struct netdisc_node *node = NULL;
	int r = reader_add_node(json->reader, values[N_GUID].number, (unsigned)values[N_TYPE].number,
				(unsigned)values[N_PORT_COUNT].number, &node);

	if (r < 0)
		return r;
	if (values[N_NAME].given)
		netdisc_node_set_name(node, values[N_NAME].text->str);
	if (values[N_VENDOR_ID].given)
		netdisc_node_set_vendor_id(node, (uint32_t)values[N_VENDOR_ID].number);
	if (values[N_DEVICE_ID].given)
		netdisc_node_set_device_id(node, (uint16_t)values[N_DEVICE_ID].number);
	if (values[N_SYSTEM_GUID].given)
		netdisc_node_set_system_guid(node, values[N_SYSTEM_GUID].number);
	if (values[N_ENHANCED_PORT0].given)
		netdisc_node_set_enhanced_port0(node, values[N_ENHANCED_PORT0].number);
	r = set_description(json, node, values);
	for (unsigned i = 0; !r && i < json->ports->len; i++)
		r = place_port(json, node, &g_array_index(json->ports, struct held_port, i), listed);
	g_array_set_size(json->ports, 0);
	return r;
}

static const struct json_object node_object = {
	"a node",
	finish_node,
	.keys = {
		[N_GUID] = { "guid", JSON_GUID, true },
		[N_TYPE] = { "type", JSON_WORD, true, G_N_ELEMENTS(json_types) - 1, json_types },
		[N_NAME] = { "mapped_name", JSON_TEXT, .max = MAX_NAME_BYTES },
		[N_DESCRIPTION] = { "description", JSON_TEXT, .max = DESCRIPTION_SIZE },
		[N_DESCRIPTION_HEX] = { "description_hex", JSON_TEXT, .max = 2UL * DESCRIPTION_SIZE },
		[N_VENDOR_ID] = { "vendor_id", JSON_NUMBER, .max = 0xffffff },
		[N_DEVICE_ID] = { "device_id", JSON_NUMBER, .max = UINT16_MAX },
		[N_SYSTEM_GUID] = { "system_guid", JSON_GUID },
		[N_ENHANCED_PORT0] = { "enhanced_port0", JSON_FLAG },
		[N_PORT_COUNT] = { "port_count", JSON_NUMBER, true, UINT8_MAX },
		[N_PORTS] = { "ports", JSON_ARRAY, .object = &port_object },
	},
};

enum { Q_KIND, Q_NODE, Q_PORT, Q_ATTRIBUTE, Q_OTHER_GUID, Q_ROUTE };

static int finish_problem(void *data, const struct json_value *values)
{
	struct json *json = data;
	struct netdisc_problem problem = {
		.kind = problem_kind_from_name(span_of(values[Q_KIND].text->str)),
		.guid = values[Q_NODE].number,
		.port = (uint8_t)values[Q_PORT].number,
		.attribute = (uint16_t)values[Q_ATTRIBUTE].number,
		.other_guid = values[Q_OTHER_GUID].number,
	};

	if (values[Q_ROUTE].given && madfsm_route_parse(values[Q_ROUTE].text->str, &problem.route) < 0)
		return reader_fail(json->reader, "a problem's \"route\" must be like \"0,1,19\"");
	return reader_add_problem(json->reader, &problem);
}

static const struct json_object problem_object = {
	"a problem",
	finish_problem,
	.keys = {
		[Q_KIND] = { "kind", JSON_TEXT, true, MAX_WORD_BYTES },
		[Q_NODE] = { "node", JSON_GUID, true },
		[Q_PORT] = { "port", JSON_NUMBER, .max = UINT8_MAX },
		[Q_ATTRIBUTE] = { "attribute", JSON_NUMBER, .max = UINT16_MAX },
		[Q_OTHER_GUID] = { "other_guid", JSON_GUID },
		[Q_ROUTE] = { "route", JSON_TEXT, .max = MADFSM_ROUTE_TEXT_SIZE },
	},
};

enum { ORIGIN_NODE, ORIGIN_PORT, ORIGIN_PORT_GUID };

static int finish_origin(void *data, const struct json_value *values)
{
	struct json *json = data;
	struct netdisc_origin origin = {
		.node_guid = values[ORIGIN_NODE].number,
		.port_guid = values[ORIGIN_PORT_GUID].number,
		.port = (uint8_t)values[ORIGIN_PORT].number,
	};

	netdisc_builder_set_origin(json->reader->builder, &origin);
	return 0;
}

static const struct json_object origin_object = {
	"the origin",
	finish_origin,
	.keys = {
		[ORIGIN_NODE] = { "node", JSON_GUID, true },
		[ORIGIN_PORT] = { "port", JSON_NUMBER, .max = UINT8_MAX },
		[ORIGIN_PORT_GUID] = { "port_guid", JSON_GUID },
	},
};

enum { F_FORMAT, F_VERSION, F_TIME, F_ORIGIN, F_PROBLEMS, F_NODES };

/* As early as can be, because a newer version's nodes might not make sense. */
static int check_version(void *data, const struct json_value *values)
{
	struct json *json = data;

	if (!values[F_VERSION].given || values[F_VERSION].number == JSON_VERSION)
		return 0;
	return reader_refuse_version(json->reader, "JSON", values[F_VERSION].number, JSON_VERSION);
}

static int finish_fabric(void *data, const struct json_value *values)
{
	struct json *json = data;

	if (!values[F_TIME].given)
		return 0;

	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(values[F_TIME].text->str, utc);
	if (!time)
		return reader_fail(json->reader, "the \"time\" must be like \"2025-08-06T16:11:23Z\"");
	netdisc_builder_set_time_us(json->reader->builder, g_date_time_to_unix(time) * G_USEC_PER_SEC +
								   g_date_time_get_microsecond(time));
	return 0;
}

static const char *const format_names[] = { JSON_FORMAT_NAME };

static const struct json_object fabric_object = {
	"a fabric",
	finish_fabric,
	check_version,
	.keys = {
		[F_FORMAT] = { "format", JSON_WORD, true, .words = format_names },
		[F_VERSION] = { "version", JSON_NUMBER, true, UINT32_MAX },
		[F_TIME] = { "time", JSON_TEXT, .max = MAX_WORD_BYTES },
		[F_ORIGIN] = { "origin", JSON_OBJECT, .object = &origin_object },
		[F_PROBLEMS] = { "problems", JSON_ARRAY, .object = &problem_object },
		[F_NODES] = { "nodes", JSON_ARRAY, true, .object = &node_object },
	},
};

bool json_recognise(struct span input)
{
	while (!span_is_empty(input) && g_ascii_isspace(*input.at))
		input.at++;
	return span_starts_with(input, "{");
}

int json_read(struct reader *reader, struct span input)
{
	g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(struct held_port));
	g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(struct claim));
	struct json json = { reader, .ports = ports, .claims = claims };
	int r = json_parse(reader, input, &fabric_object, &json);

	for (unsigned i = 0; !r && i < claims->len; i++) {
		const struct claim *claim = &g_array_index(claims, struct claim, i);
		struct netdisc_port *peer = NULL;

		reader->line = claim->line;
		r = reader_find_port(reader, claim->peer_guid, claim->peer_number, &peer);
		r = r ?: reader_link(reader, claim->port, peer);
	}
	return r ?: reader_check_links(reader);
}
