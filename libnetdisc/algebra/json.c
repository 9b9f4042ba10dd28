/* SPDX-License-Identifier: BSD-2-Clause */
/* Changes and gaps as JSON. docs/reference/fabric.md lists the keys, which are kept for good. */
#include "diff.h"

#include "../graph/json-words.h"
#include "../graph/words.h"

static const char *const side_keys[] = { [NETDISC_OLD] = "old", [NETDISC_NEW] = "new" };

void json_put_node(struct json_writer *json, const char *key, const struct netdisc_node *node)
{
	json_open_node(json, key, node->guid, netdisc_node_get_name(node));
	json_put_string(json, "type", json_types[node->type]);
	json_put_number(json, "port_count", node->n_ports);
	json_close_object(json);
}

static void put_link(struct json_writer *json, const struct netdisc_port *port)
{
	json_put_port(json, "at", port);
	json_put_port(json, "other", port->peer);
}

static void put_links(struct json_writer *json, const struct netdisc_port *const *ports, size_t n_ports)
{
	json_open_array(json, "links");
	for (size_t i = 0; i < n_ports; i++) {
		json_open_object(json, NULL);
		put_link(json, ports[i]);
		json_close_object(json);
	}
	json_close_array(json);
}

static void put_node_with_links(struct json_writer *json, const struct netdisc_node *node)
{
	const struct netdisc_port *ports[UINT8_MAX];
	size_t n_ports = 0;

	FOR_EACH_PORT(port, node)
		if (port->peer && (port->peer->node != node || port < port->peer))
			ports[n_ports++] = port;
	json_put_node(json, "at", node);
	put_links(json, ports, n_ports);
}

static void put_reading(struct json_writer *json, const struct netdisc_change *change, enum netdisc_side side)
{
	struct reading reading[2];
	char rate[RATE_TEXT_SIZE];

	link_read(change->port, reading);
	json_put_string(json, side_keys[side],
			change->kind == NETDISC_CHANGE_LINK_STATE
				? port_fields[PORT_STATE_INDEX].words[reading[side].state]
				: rate_format(reading[side].width, reading[side].speed, rate));
}

static void put_lid(struct json_writer *json, const struct netdisc_port *port, enum netdisc_side side)
{
	if (port->known & PORT_LID)
		json_put_number(json, side_keys[side], port->lid);
	if (port->known & PORT_LMC)
		json_put_number(json, side == NETDISC_OLD ? "old_lmc" : "new_lmc", port->lmc);
}

static void put_firmware(struct json_writer *json, const struct netdisc_node *node, enum netdisc_side side)
{
	if (node->known & NODE_FIRMWARE_VERSION)
		json_put_untrusted(json, side_keys[side], node->firmware_version);
	if (node->known & NODE_PSID)
		json_put_untrusted(json, side == NETDISC_OLD ? "old_psid" : "new_psid", node->psid);
}

static void put_value(struct json_writer *json, const struct netdisc_change *change, enum netdisc_side side)
{
	char text[DESCRIPTION_SIZE + 1];

	switch (change->kind) {
	case NETDISC_CHANGE_NODE_REPLACED:
		json_put_node(json, side_keys[side], change->node[side]);
		break;
	case NETDISC_CHANGE_LINK_MOVED:
		json_put_port(json, side_keys[side], change->port[side]->peer);
		break;
	case NETDISC_CHANGE_LINK_RATE:
	case NETDISC_CHANGE_LINK_STATE:
		put_reading(json, change, side);
		break;
	case NETDISC_CHANGE_LID:
		put_lid(json, change->port[side], side);
		break;
	case NETDISC_CHANGE_DESCRIPTION:
		json_put_string(json, side_keys[side],
				madfsm_text_clean(change->node[side]->description, DESCRIPTION_SIZE, text));
		break;
	case NETDISC_CHANGE_FIRMWARE:
		put_firmware(json, change->node[side], side);
		break;
	case NETDISC_CHANGE_RESTARTED:
		json_put_number(json, side_keys[side], change->node[side]->uptime_s);
		break;
	default:
		break;
	}
}

void json_put_change(struct json_writer *json, const struct netdisc_change *change)
{
	const struct netdisc_node *node = change->node[change_get_side(change)];
	const struct netdisc_port *port = change->port[change_get_side(change)];

	if (change->kind == NETDISC_CHANGE_DESCRIPTION || change->kind == NETDISC_CHANGE_FIRMWARE ||
	    change->kind == NETDISC_CHANGE_RESTARTED)
		json_put_node(json, "at", node);
	else if (change->kind == NETDISC_CHANGE_LID)
		json_put_port(json, "at", port);
	else if (change_is_of_link(change))
		put_link(json, port);
	else
		put_node_with_links(json, node);
	put_value(json, change, NETDISC_OLD);
	put_value(json, change, NETDISC_NEW);
}

char *netdisc_change_to_json(const struct netdisc_change *change)
{
	g_autofree char *message = netdisc_change_describe(change);
	struct json_writer *json = json_begin_entry(netdisc_change_kind_get_name(change->kind));

	json_put_change(json, change);
	return json_end_entry(json, message);
}

char *netdisc_gap_to_json(const struct netdisc_gap *gap)
{
	g_autofree char *message = netdisc_gap_describe(gap);
	struct json_writer *json = json_begin_entry(gap->side == NETDISC_OLD ? "unseen" : "learned");

	json_put_node(json, "at", gap->cause);
	if (gap->problem)
		json_put_string(json, "problem", netdisc_problem_kind_get_name(gap->problem->kind));

	/* Both ports of a lone link lead into its gap. */
	put_links(json, (const void *)gap->ports->pdata, gap->nodes->len ? gap->ports->len : 1);
	json_open_array(json, "nodes");
	for (unsigned i = 0; i < gap->nodes->len; i++)
		json_put_node(json, NULL, gap->nodes->pdata[i]);
	json_close_array(json);
	return json_end_entry(json, message);
}
