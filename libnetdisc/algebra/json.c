/* SPDX-License-Identifier: BSD-2-Clause */
/* Changes and gaps as JSON. docs/fabric.md lists the keys, which are kept for good. */
#include "diff.h"

#include "../graph/json-line.h"
#include "../graph/words.h"

static const char *const side_keys[] = { [NETDISC_OLD] = "old", [NETDISC_NEW] = "new" };

static void put_node(yajl_gen json, const char *key, const struct netdisc_node *node)
{
	line_open_node(json, key, node);
	line_put_string(json, "type", json_types[node->type]);
	line_put_number(json, "port_count", node->n_ports);
	yajl_gen_map_close(json);
}

static void put_link(yajl_gen json, const struct netdisc_port *port)
{
	line_put_port(json, "at", port);
	line_put_port(json, "other", port->peer);
}

static void put_links(yajl_gen json, const struct netdisc_port *const *ports, size_t n_ports)
{
	line_put_key(json, "links");
	yajl_gen_array_open(json);
	for (size_t i = 0; i < n_ports; i++) {
		yajl_gen_map_open(json);
		put_link(json, ports[i]);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void put_node_with_links(yajl_gen json, const struct netdisc_node *node)
{
	const struct netdisc_port *ports[UINT8_MAX];
	size_t n_ports = 0;

	FOR_EACH_PORT(port, node)
		if (port->peer && (port->peer->node != node || port < port->peer))
			ports[n_ports++] = port;
	put_node(json, "at", node);
	put_links(json, ports, n_ports);
}

static void put_reading(yajl_gen json, const struct netdisc_change *change, enum netdisc_side side)
{
	struct reading reading[2];
	char rate[RATE_TEXT_SIZE];

	link_read(change->port, reading);
	line_put_string(json, side_keys[side],
			change->kind == NETDISC_CHANGE_LINK_STATE
				? json_states[reading[side].state]
				: rate_format(reading[side].width, reading[side].speed, rate));
}

static void put_lid(yajl_gen json, const struct netdisc_port *port, enum netdisc_side side)
{
	if (port->known & PORT_LID)
		line_put_number(json, side_keys[side], port->lid);
	if (port->known & PORT_LMC)
		line_put_number(json, side == NETDISC_OLD ? "old_lmc" : "new_lmc", port->lmc);
}

static void put_value(yajl_gen json, const struct netdisc_change *change, enum netdisc_side side)
{
	char text[DESCRIPTION_SIZE + 1];

	switch (change->kind) {
	case NETDISC_CHANGE_NODE_REPLACED:
		put_node(json, side_keys[side], change->node[side]);
		break;
	case NETDISC_CHANGE_LINK_MOVED:
		line_put_port(json, side_keys[side], change->port[side]->peer);
		break;
	case NETDISC_CHANGE_LINK_RATE:
	case NETDISC_CHANGE_LINK_STATE:
		put_reading(json, change, side);
		break;
	case NETDISC_CHANGE_LID:
		put_lid(json, change->port[side], side);
		break;
	case NETDISC_CHANGE_DESCRIPTION:
		line_put_string(json, side_keys[side],
				madfsm_text_clean(change->node[side]->description, DESCRIPTION_SIZE, text));
		break;
	default:
		break;
	}
}

char *netdisc_change_to_json(const struct netdisc_change *change)
{
	const struct netdisc_node *node = change->node[change_get_side(change)];
	const struct netdisc_port *port = change->port[change_get_side(change)];
	g_autofree char *message = netdisc_change_describe(change);
	yajl_gen json = line_begin(netdisc_change_kind_get_name(change->kind));

	if (change->kind == NETDISC_CHANGE_DESCRIPTION)
		put_node(json, "at", node);
	else if (change->kind == NETDISC_CHANGE_LID)
		line_put_port(json, "at", port);
	else if (change_is_of_link(change))
		put_link(json, port);
	else
		put_node_with_links(json, node);
	put_value(json, change, NETDISC_OLD);
	put_value(json, change, NETDISC_NEW);
	return line_end(json, message);
}

char *netdisc_gap_to_json(const struct netdisc_gap *gap)
{
	g_autofree char *message = netdisc_gap_describe(gap);
	yajl_gen json = line_begin(gap->side == NETDISC_OLD ? "unseen" : "learned");

	put_node(json, "at", gap->cause);
	if (gap->problem)
		line_put_string(json, "problem", netdisc_problem_kind_get_name(gap->problem->kind));

	/* Both ports of a lone link lead into its gap. */
	put_links(json, (const void *)gap->ports->pdata, gap->nodes->len ? gap->ports->len : 1);
	line_put_key(json, "nodes");
	yajl_gen_array_open(json);
	for (unsigned i = 0; i < gap->nodes->len; i++)
		put_node(json, NULL, gap->nodes->pdata[i]);
	yajl_gen_array_close(json);
	return line_end(json, message);
}
