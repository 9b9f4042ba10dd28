/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the JSON that we write, also after jq or a script has rearranged it. */
#include "json-fields.h"
#include "json.h"

enum { MAX_NAME_BYTES = 1 << 20 };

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
	struct netdisc_node
		*stand_in; /* an adapter, which owns the held ports so that each can have addresses */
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

enum { P_NUMBER, P_LINK, P_PEER, P_FIELDS };

static int finish_port(void *data, const struct json_value *values)
{
	struct json *json = data;
	struct held_port held = { .details.node = json->stand_in, .claim = json->peer };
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

	int r = json_set_fields(json->reader, port_fields, port, values + P_FIELDS);
	g_array_append_val(json->ports, held);
	return r;
}

static const struct json_object port_object = {
	"a port",
	finish_port,
	.keys = {
		[P_NUMBER] = { "number", JSON_NUMBER, true, UINT8_MAX },
		[P_LINK] = { "link", JSON_WORD, .max = G_N_ELEMENTS(json_links) - 1, json_links },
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
	if (port != port_get_base(port) && held->details.known & port_get_address_fields())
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

enum { N_GUID, N_TYPE, N_NAME, N_PORT_COUNT, N_PORTS, N_FIELDS };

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
	r = json_set_fields(json->reader, node_fields, node, values + N_FIELDS);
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
		[N_PORT_COUNT] = { "port_count", JSON_NUMBER, true, UINT8_MAX },
		[N_PORTS] = { "ports", JSON_ARRAY },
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
		[Q_KIND] = { "kind", JSON_TEXT, true, JSON_MAX_WORD_BYTES },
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

/* The version is checked as soon as it is read, because a newer version's nodes might not make sense. */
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
		[F_TIME] = { "time", JSON_TEXT, .max = JSON_MAX_WORD_BYTES },
		[F_ORIGIN] = { "origin", JSON_OBJECT, .object = &origin_object },
		[F_PROBLEMS] = { "problems", JSON_ARRAY, .object = &problem_object },
		[F_NODES] = { "nodes", JSON_ARRAY, true },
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
	g_autoptr(GStringChunk) key_names = g_string_chunk_new(JSON_MAX_WORD_BYTES);
	struct json json = { reader, .ports = ports, .claims = claims,
			     .stand_in = node_new(0, NETDISC_NODE_CA, 1) };
	struct json_object fabric = fabric_object, node = node_object, port = port_object;

	json_add_field_keys(port.keys + P_FIELDS, port_fields, key_names);
	json_add_field_keys(node.keys + N_FIELDS, node_fields, key_names);
	node.keys[N_PORTS].object = &port;
	fabric.keys[F_NODES].object = &node;

	int r = json_parse(reader, input, &fabric, &json);
	node_free(json.stand_in);
	for (unsigned i = 0; !r && i < claims->len; i++) {
		const struct claim *claim = &g_array_index(claims, struct claim, i);
		struct netdisc_port *peer = NULL;

		reader->line = claim->line;
		r = reader_find_port(reader, claim->peer_guid, claim->peer_number, &peer);
		r = r ?: reader_link(reader, claim->port, peer);
	}
	return r ?: reader_check_links(reader);
}
