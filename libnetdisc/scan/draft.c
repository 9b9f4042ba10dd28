/* SPDX-License-Identifier: BSD-2-Clause */
/* The nodes and links of a draft. Nothing here asks a question. */
#include "draft.h"

enum { PORTS_PER_NODE = 16, LEAST_PORT_LIMIT = 1 << 20, MOST_REREADS = 3 };

static void free_node(void *data)
{
	struct draft_node *node = data;

	FOR_EACH_DRAFT_PORT(port, node)
		g_free(port->mlnx_info);
	g_free(node);
}

void draft_init(struct draft *draft, size_t max_nodes, unsigned max_distance)
{
	*draft = (struct draft){
		.nodes = g_ptr_array_new(),
		.forgotten = g_ptr_array_new_with_free_func(free_node),
		.by_guid = g_hash_table_new(guid_hash, g_int64_equal),
		.max_nodes = max_nodes,
		.max_distance = max_distance,
	};
}

void draft_clear(struct draft *draft)
{
	g_ptr_array_set_free_func(draft->nodes, free_node);
	g_ptr_array_unref(draft->nodes);
	g_ptr_array_unref(draft->forgotten);
	g_hash_table_unref(draft->by_guid);
}

static void join(struct draft *draft, struct draft_port *a, struct draft_port *b, enum link_state state)
{
	draft->n_links += a->peer != b;
	a->peer = b;
	b->peer = a;
	a->link = b->link = state;
}

static void index_node(struct draft *draft, struct draft_node *node)
{
	struct draft_node *last = draft_find(draft, node->guid);

	while (last && last->next_duplicate)
		last = last->next_duplicate;
	if (last)
		last->next_duplicate = node;
	else
		g_hash_table_add(draft->by_guid, node);
}

static void unindex_node(struct draft *draft, struct draft_node *node)
{
	struct draft_node *before = draft_find(draft, node->guid);

	if (before == node) {
		g_hash_table_remove(draft->by_guid, node);
		if (node->next_duplicate)
			g_hash_table_add(draft->by_guid, node->next_duplicate);
		return;
	}
	while (before->next_duplicate != node)
		before = before->next_duplicate;
	before->next_duplicate = node->next_duplicate;
}

static bool leads_to_centre(const struct draft *draft, const struct draft_port *port)
{
	return !port->node->parent_port && port->number && port->number == draft->centre_port;
}

struct draft_node *draft_add_node(struct draft *draft, struct draft_port *parent_port,
				  const struct madfsm_node_info *info)
{
	uint8_t n_ports = madfsm_node_info_get_num_ports(info);

	if (draft->nodes->len >= draft->max_nodes ||
	    draft->n_ports + n_ports > MAX(PORTS_PER_NODE * draft->max_nodes, LEAST_PORT_LIMIT)) {
		draft->phase = MAX(draft->phase, DRAFT_FULL);
		return NULL;
	}

	struct draft_node *node = g_malloc0(sizeof *node + (n_ports + 1) * sizeof node->ports[0]);
	node->guid = madfsm_node_info_get_node_guid(info);
	node->type = madfsm_node_info_get_node_type(info);
	node->n_ports = n_ports;
	node->info = *info;
	node->cursor = (uint8_t)(guid_hash(&node->guid) % n_ports);
	node->frontier.turn.data = node;
	for (unsigned number = 0; number <= n_ports; number++) {
		node->ports[number].node = node;
		node->ports[number].number = (uint8_t)number;
	}
	node->entry = &node->ports[madfsm_node_info_get_local_port_num(info)];
	node->parent_port = parent_port;
	if (parent_port) {
		node->hops = parent_port->node->hops + 1;
		node->distance = leads_to_centre(draft, parent_port) ? 0 : parent_port->node->distance + 1;
		join(draft, parent_port, node->entry, LINK_PROVEN);
	} else {
		node->hops = draft->root_route.hops;
		node->distance = draft->centre_port != 0;
	}
	index_node(draft, node);
	g_ptr_array_add(draft->nodes, node);
	draft->n_ports += n_ports;
	return node;
}

void draft_remove_forgotten(struct draft *draft)
{
	int kept = 0;

	FOR_EACH_DRAFT_NODE(node, draft) {
		if (node->state == NODE_IN_DRAFT) {
			draft->nodes->pdata[kept++] = node;
			continue;
		}
		unindex_node(draft, node);
		draft->n_ports -= node->n_ports;
		g_ptr_array_add(draft->forgotten, node);
	}
	g_ptr_array_set_size(draft->nodes, kept);
}

static unsigned greatest_common_divisor(unsigned a, unsigned b)
{
	return b ? greatest_common_divisor(b, a % b) : a;
}

struct draft_port *draft_node_next_port(struct draft_node *node)
{
	/* A stride that shares no divisor with the number of ports visits them all. */
	for (unsigned stride = node->n_ports * 3 / 8 + 1; !node->stride; stride++)
		if (greatest_common_divisor(node->n_ports, stride) == 1)
			node->stride = (uint8_t)stride;
	node->cursor = (uint8_t)((node->cursor + node->stride) % node->n_ports);
	return &node->ports[node->cursor + 1];
}

bool draft_node_has_probe(struct draft_node *node, enum question_state state)
{
	FOR_EACH_DRAFT_PORT(port, node)
		if (state_of(port, TOPIC_PROBE) == state)
			return true;
	return false;
}

bool draft_port_is_in_scope(const struct draft *draft, const struct draft_port *port)
{
	return leads_to_centre(draft, port) ||
	       (port->number && port->node->distance < draft->max_distance && draft_port_forwards(port));
}

bool draft_port_is_given_up(const struct draft_port *port)
{
	return port->silences + port->changes >= MOST_REREADS;
}

struct draft_node *draft_port_get_child(const struct draft_port *port)
{
	if (!port->peer)
		return NULL;
	if (port->peer->node->parent_port == port)
		return port->peer->node;
	return port->node->parent_port == port->peer ? port->node : NULL;
}

void draft_port_set_seen(struct draft_port *port, const struct madfsm_node_info *info)
{
	port->seen_guid = madfsm_node_info_get_node_guid(info);
	port->seen_port = madfsm_node_info_get_local_port_num(info);
	port->seen_type = madfsm_node_info_get_node_type(info);
	port->seen_n_ports = madfsm_node_info_get_num_ports(info);
}

bool draft_port_has_seen(const struct draft_port *port, const struct madfsm_node_info *info)
{
	return port->seen_guid == madfsm_node_info_get_node_guid(info) &&
	       port->seen_port == madfsm_node_info_get_local_port_num(info);
}

bool draft_port_matches(const struct draft_port *port, const struct madfsm_node_info *info)
{
	return port->node->guid == madfsm_node_info_get_node_guid(info) &&
	       port->number == madfsm_node_info_get_local_port_num(info);
}

static bool probe_arrived_at(const struct draft_port *port, const struct draft_port *other)
{
	return state_of(port, TOPIC_PROBE) == ANSWERED && port->seen_guid == other->node->guid &&
	       port->seen_port == other->number && port->seen_type == other->node->type &&
	       port->seen_n_ports == other->node->n_ports;
}

bool draft_match(struct draft *draft, struct draft_port *port)
{
	struct draft_node *first = draft_find(draft, port->seen_guid);

	/* The port's own probe outranks another port's claim on it. */
	if (port->peer && !probe_arrived_at(port, port->peer))
		draft_unlink(draft, port);

	/*
	 * Two probes that saw each other prove a link, unless it loops back, which two duplicates can mimic.
	 */
	for (struct draft_node *node = first; node; node = node->next_duplicate) {
		struct draft_port *far = draft_node_get_port(node, port->seen_port);

		if (far && probe_arrived_at(port, far) && probe_arrived_at(far, port) &&
		    far->peer == (port->peer ? port : NULL)) {
			join(draft, port, far, node == port->node ? LINK_CLAIMED : LINK_PROVEN);
			return true;
		}
	}

	/* One probe alone claims the port of the first node with that GUID, if that port is free. */
	struct draft_port *far = draft_node_get_port(first, port->seen_port);
	if (!port->peer && far && probe_arrived_at(port, far) && far->link == LINK_UNKNOWN &&
	    !draft_port_is_down(far))
		join(draft, port, far, LINK_CLAIMED);
	if (!port->peer)
		port->link = LINK_UNMATCHED;
	return port->peer != NULL;
}

void draft_link_prove(struct draft_port *port)
{
	port->link = port->peer->link = LINK_PROVEN;
}

void draft_link_unprove(struct draft_port *port)
{
	port->link = port->peer->link = LINK_CLAIMED;
}

void draft_port_forget_info(struct draft_port *port)
{
	port->questions[TOPIC_PORT_INFO] = port->questions[TOPIC_MLNX_PORT_INFO] =
		(struct question){ UNASKED };
	g_clear_pointer(&port->mlnx_info, g_free);
	port->has_info = false;
}

static void part(struct draft_port *port)
{
	port->peer = NULL;
	port->link = state_of(port, TOPIC_PROBE) == ANSWERED ? LINK_UNMATCHED : LINK_UNKNOWN;
	port->questions[TOPIC_WALK].state = UNASKED;
	/* An adapter's further port was read through this link, so the answers may be another adapter's. */
	if (!draft_node_is_switch(port->node) && port != port->node->entry)
		draft_port_forget_info(port);
}

void draft_unlink(struct draft *draft, struct draft_port *port)
{
	if (port->peer) {
		draft->n_links--;
		part(port->peer);
	}
	part(port);
}

void draft_port_set_duplicate(struct draft_port *port)
{
	port->link = LINK_DUPLICATE;
}
