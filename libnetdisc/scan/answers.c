/* SPDX-License-Identifier: BSD-2-Clause */
/* Enters the answers about nodes and ports into the draft. */
#include "answers.h"
#include "frontier.h"
#include "route.h"

enum { MELLANOX = 0x0002c9, BULL = 0x00119f };

/* No cable is moved to another node, and trained, in less time than this. */
enum { LEAST_SWAP_MS = 100 };

static uint32_t get_time_ms(const struct discovery *discovery, int64_t ago_us)
{
	return (uint32_t)((madfsm_engine_get_time_us(discovery->engine) - ago_us) / G_TIME_SPAN_MILLISECOND);
}

static bool is_prompt(const struct discovery *discovery, struct draft_port *port)
{
	return get_time_ms(discovery, 0) - route_get_owner(port)->identified_ms <= LEAST_SWAP_MS;
}

/* The probe that arrives at an adapter is the first confirmation of that route. */
static void note_arrival(struct discovery *discovery, struct draft_port *port, const struct answer *answer)
{
	struct draft_port *owner = route_get_owner(port);

	if (owner->number)
		port->guid = madfsm_node_info_get_port_guid(answer->attribute);
	owner->identified_ms = get_time_ms(discovery, answer->latency_us);
	if (!draft_node_is_switch(port->node))
		owner->questions[TOPIC_CONFIRM].state = ANSWERED;
}

void answers_add_node(struct discovery *discovery, struct draft_port *port, const struct answer *answer)
{
	struct draft_node *node = draft_add_node(&discovery->draft, port, answer->attribute);

	if (!node)
		return;
	node->latency_us = (uint32_t)MIN(answer->latency_us, UINT32_MAX);
	node->vouches_for_parent = port && is_prompt(discovery, port);
	note_arrival(discovery, node->entry, answer);
	frontier_add_new(discovery, node);
}

static void take_probe(struct discovery *discovery, struct draft_port *port, const struct answer *answer)
{
	struct draft_port *earlier_peer = port->peer;

	draft_port_set_seen(port, answer->attribute);
	if (draft_match(&discovery->draft, port) && port->peer != earlier_peer) {
		if (!draft_node_is_switch(port->peer->node))
			note_arrival(discovery, port->peer, answer);
		frontier_add_port(discovery, port->peer);
	} else if (!draft_find(&discovery->draft, port->seen_guid)) {
		answers_add_node(discovery, port, answer);
	}
}

/* FDR10 passes for QDR, and only a vendor's attribute tells them apart. Old devices are not asked. */
static bool may_be_fdr10(const struct draft_port *port)
{
	unsigned vendor = madfsm_node_info_get_vendor_id(&port->node->info);
	unsigned device = madfsm_node_info_get_device_id(&port->node->info);
	bool old = (device >= 0x5000 && device < 0x7000) || (device >= 0xa800 && device < 0xc000);
	bool rebadged = device == 0x1003 || device == 0x1007 || device == 0x1011 || device == 0xc738;

	return (rebadged || ((vendor == MELLANOX || vendor == BULL) && !old)) && port->number &&
	       draft_port_is_up(port) &&
	       madfsm_port_info_get_link_speed_active(&port->info) == MADFSM_LINK_SPEED_QDR &&
	       !madfsm_port_info_get_link_speed_ext_active(&port->info) &&
	       !madfsm_port_info_get_link_speed_ext2_active(&port->info);
}

static void take_port_info(struct discovery *discovery, struct draft_port *port, const struct answer *answer)
{
	/* If the link has been trained anew since the port was last read, the vendor's attribute is out of
	 * date. */
	if (port->mlnx_info && madfsm_port_info_get_link_width_active(&port->info) !=
				       madfsm_port_info_get_link_width_active(answer->attribute)) {
		g_clear_pointer(&port->mlnx_info, g_free);
		port->questions[TOPIC_MLNX_PORT_INFO].state = UNASKED;
	}
	memcpy(&port->info, answer->attribute, sizeof port->info);
	port->has_info = true;

	/* An adapter without its link must not pass for a fabric of one node. */
	if (draft_port_is_local(port) && draft_port_is_down(port) && discovery->had_link)
		query_fail(discovery, -ENOLINK, "the local port has lost its link; check this host's cable");
	if (may_be_fdr10(port) && state_of(port, TOPIC_MLNX_PORT_INFO) == UNASKED)
		query_ask(discovery, port, TOPIC_MLNX_PORT_INFO);
	frontier_add_port(discovery, port);
}

/*
 * A link that is down for a moment looks like one that has fallen from FDR10 to QDR. So that answer must come
 * twice, and the port must be up after each.
 */
static void take_mlnx_info(struct discovery *discovery, struct draft_port *port, const struct answer *answer)
{
	const struct madfsm_mlnx_ext_port_info *info = answer->attribute;

	if (madfsm_mlnx_ext_port_info_get_link_speed_supported(info) &
	    ~madfsm_mlnx_ext_port_info_get_link_speed_active(info) & MADFSM_MLNX_SPEED_FDR10) {
		if (!port->mlnx_info)
			port->questions[TOPIC_MLNX_PORT_INFO].state = UNASKED;
		query_ask(discovery, port, TOPIC_PORT_INFO);
	}
	g_free(port->mlnx_info);
	port->mlnx_info = g_memdup2(info, sizeof *info);
}

/*
 * A switch that has stopped answering may still forward, and then a child confirms its route for it. If the
 * child needs no repeat, the losses were the switch's own, and another route would not help.
 */
static void take_confirmation(struct draft_port *owner, const struct answer *answer)
{
	const struct draft_node *node = owner->node;
	struct draft_node *parent = draft_node_get_parent(node);

	if (!draft_port_matches(owner->number ? owner : node->entry, answer->attribute)) {
		owner->questions[TOPIC_CONFIRM].state = MISROUTED;
	} else if (!owner->number && parent && node->vouches_for_parent &&
		   state_of(parent->ports, TOPIC_CONFIRM) == SILENT) {
		parent->ports->questions[TOPIC_CONFIRM] = (struct question){ ANSWERED };
		if (answer->attempts == 1)
			parent->entry->losses = 0;
	}
}

static void take_attribute(struct query *query, const struct answer *answer)
{
	struct draft_node *node = query->port->node;

	switch (query->topic) {
	case TOPIC_DESCRIPTION:
		memcpy(&node->description, answer->attribute, sizeof node->description);
		break;
	case TOPIC_SWITCH_INFO:
		memcpy(&node->switch_info, answer->attribute, sizeof node->switch_info);
		break;
	case TOPIC_PORT_INFO:
		take_port_info(query->discovery, query->port, answer);
		break;
	case TOPIC_MLNX_PORT_INFO:
		take_mlnx_info(query->discovery, query->port, answer);
		break;
	case TOPIC_PROBE:
		take_probe(query->discovery, query->port, answer);
		break;
	default:
		take_confirmation(query->port, answer);
	}
}

/* A node owes us neither the vendor's attribute nor the modifier bit that asks for extended speeds. */
static void take_refusal(struct query *query, uint16_t status)
{
	struct draft_port *port = query->port;

	if (!status || status == MADFSM_STATUS_BUSY)
		return;
	if (query->topic == TOPIC_MLNX_PORT_INFO)
		port->questions[TOPIC_MLNX_PORT_INFO] = (struct question){ ANSWERED };
	if (query->topic == TOPIC_PORT_INFO && !port->plain_modifier) {
		port->plain_modifier = true;
		port->questions[TOPIC_PORT_INFO] = (struct question){ UNASKED };
		query_ask(query->discovery, port, TOPIC_PORT_INFO);
	}
}

/* Confirming every adapter would take a seventh more SMPs, so a prompt answer of one is trusted as it is. */
static bool needs_confirmation(const struct query *query, const struct answer *answer)
{
	if (query->topic == TOPIC_CONFIRM)
		return false;
	return draft_node_is_switch(query->port->node) || answer->state == SILENT ||
	       !is_prompt(query->discovery, query->port);
}

static void note_route(const struct query *query, const struct answer *answer)
{
	struct draft_port *port = query->port;

	route_count(port, query->topic, answer->state == SILENT ? UINT_MAX : MAX(answer->attempts, 1) - 1);
	if (query->topic != TOPIC_PROBE && answer->state == ANSWERED)
		port->node->latency_us = (uint32_t)MIN(answer->latency_us, UINT32_MAX);
	if (needs_confirmation(query, answer))
		route_unconfirm(port);
}

void answers_take(struct query *query, const struct answer *answer)
{
	note_route(query, answer);
	if (answer->state == ANSWERED)
		take_attribute(query, answer);
	else if (answer->state == REFUSED)
		take_refusal(query, answer->status);
	if (answer->state == SILENT || has_failed(route_get_owner(query->port), TOPIC_CONFIRM))
		route_unconfirm_ancestors(query->port);
}
