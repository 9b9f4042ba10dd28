/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes, searches and frees libibnetdisc's structs. */
#include "stand-in.h"

enum { LMC_MASK = 7 };

static struct stand_in *stand_in_of(ibnd_fabric_t *fabric)
{
	return (struct stand_in *)fabric;
}

static void node_free(ibnd_node_t *node)
{
	for (int number = 0; node->ports && number <= node->numports; number++)
		g_free(node->ports[number]);
	g_free(node->ports);
	g_free(node);
}

struct stand_in *stand_in_new(void)
{
	struct stand_in *stand_in = g_new0(struct stand_in, 1);

	stand_in->nodes = g_ptr_array_new();
	stand_in->nodes_by_guid = g_hash_table_new_full(hash_guid, g_int64_equal, g_free, NULL);
	stand_in->ports_by_guid = g_hash_table_new_full(hash_guid, g_int64_equal, g_free, NULL);
	stand_in->ports_by_lid = g_hash_table_new(NULL, NULL);
	return stand_in;
}

/* As in libibnetdisc, the lists own their members: a program may take a node out, and keep or free it. */
void ibnd_destroy_fabric(ibnd_fabric_t *fabric)
{
	struct stand_in *stand_in = stand_in_of(fabric);

	if (!fabric)
		return;
	for (ibnd_chassis_t *chassis = fabric->chassis, *next; chassis; chassis = next) {
		next = chassis->next;
		g_free(chassis);
	}
	for (ibnd_node_t *node = fabric->nodes, *next; node; node = next) {
		next = node->next;
		node_free(node);
	}
	g_ptr_array_unref(stand_in->nodes);
	g_hash_table_unref(stand_in->nodes_by_guid);
	g_hash_table_unref(stand_in->ports_by_guid);
	g_hash_table_unref(stand_in->ports_by_lid);
	g_free(stand_in);
}

ibnd_node_t *stand_in_add_node(struct stand_in *stand_in, uint64_t guid, uint8_t type, uint8_t n_ports)
{
	ibnd_node_t *node = g_new0(ibnd_node_t, 1);

	node->guid = guid;
	node->type = type;
	node->numports = n_ports;
	node->ports = g_new0(ibnd_port_t *, n_ports + 1);
	g_ptr_array_add(stand_in->nodes, node);
	g_hash_table_insert(stand_in->nodes_by_guid, g_memdup2(&guid, sizeof guid), node);
	return node;
}

ibnd_port_t *stand_in_get_port(ibnd_node_t *node, uint8_t number)
{
	g_assert(number <= node->numports);
	if (!node->ports[number]) {
		node->ports[number] = g_new0(ibnd_port_t, 1);
		node->ports[number]->node = node;
		node->ports[number]->portnum = number;
	}
	return node->ports[number];
}

/* NULL for a number that is no type. */
static ibnd_node_t **get_type_list(ibnd_fabric_t *fabric, int type)
{
	switch (type) {
	case IB_NODE_SWITCH:
		return &fabric->switches;
	case IB_NODE_CA:
		return &fabric->ch_adapters;
	case IB_NODE_ROUTER:
		return &fabric->routers;
	default:
		return NULL;
	}
}

/* Of the ports that share an address, libibnetdisc finds the last met by GUID, and the first met by LID. */
static void index_port(struct stand_in *stand_in, ibnd_port_t *port)
{
	const unsigned end = port->base_lid + (1U << (port->lmc & LMC_MASK));

	g_hash_table_insert(stand_in->ports_by_guid, g_memdup2(&port->guid, sizeof port->guid), port);
	if (!port->base_lid || port->base_lid > MADFSM_MAX_UNICAST_LID)
		return;
	for (unsigned lid = port->base_lid; lid < end; lid++)
		if (!g_hash_table_contains(stand_in->ports_by_lid, GUINT_TO_POINTER(lid)))
			g_hash_table_insert(stand_in->ports_by_lid, GUINT_TO_POINTER(lid), port);
}

ibnd_fabric_t *stand_in_finish(struct stand_in *stand_in)
{
	ibnd_fabric_t *fabric = &stand_in->fabric;

	for (unsigned i = stand_in->nodes->len; i--;) {
		ibnd_node_t *node = stand_in->nodes->pdata[i];
		ibnd_node_t **list = get_type_list(fabric, node->type);

		node->next = fabric->nodes;
		node->type_next = *list;
		fabric->nodes = *list = node;
		for (int number = 0; number <= node->numports; number++)
			if (node->ports[number])
				index_port(stand_in, node->ports[number]);
	}
	stand_in_add_chassis(stand_in);
	return fabric;
}

/* ---- Lookups ---- */

/* A node or port whose GUID the program has edited is no longer found by the old GUID. */
ibnd_node_t *ibnd_find_node_guid(ibnd_fabric_t *fabric, uint64_t guid)
{
	ibnd_node_t *node = fabric ? g_hash_table_lookup(stand_in_of(fabric)->nodes_by_guid, &guid) : NULL;

	return node && node->guid == guid ? node : NULL;
}

ibnd_port_t *ibnd_find_port_guid(ibnd_fabric_t *fabric, uint64_t guid)
{
	ibnd_port_t *port = fabric ? g_hash_table_lookup(stand_in_of(fabric)->ports_by_guid, &guid) : NULL;

	return port && port->guid == guid ? port : NULL;
}

ibnd_port_t *ibnd_find_port_lid(ibnd_fabric_t *fabric, uint16_t lid)
{
	return fabric ? g_hash_table_lookup(stand_in_of(fabric)->ports_by_lid, GUINT_TO_POINTER(lid)) : NULL;
}

/* Returns the node that @text leads to from the scan's start. Each hop sets *@ret_arrival. */
static ibnd_node_t *follow_route(const ibnd_fabric_t *fabric, char *text, ibnd_port_t **ret_arrival)
{
	ibnd_node_t *node = fabric ? fabric->from_node : NULL;
	ib_dr_path_t path;

	if (!text || str2drpath(&path, text, 0, 0) < 0)
		return NULL;
	for (int hop = 0; node && hop <= path.cnt; hop++) {
		const ibnd_port_t *exit = path.p[hop] <= node->numports ? node->ports[path.p[hop]] : NULL;

		if (!path.p[hop])
			continue;
		*ret_arrival = exit ? exit->remoteport : NULL;
		node = *ret_arrival ? (*ret_arrival)->node : NULL;
	}
	return node;
}

ibnd_node_t *ibnd_find_node_dr(ibnd_fabric_t *fabric, char *dr_str)
{
	ibnd_port_t *arrival;

	return follow_route(fabric, dr_str, &arrival);
}

ibnd_port_t *ibnd_find_port_dr(ibnd_fabric_t *fabric, char *dr_str)
{
	ibnd_port_t *arrival = NULL;

	follow_route(fabric, dr_str, &arrival);
	return arrival;
}

/* ---- Iterators ---- */

void ibnd_iter_nodes(ibnd_fabric_t *fabric, ibnd_iter_node_func_t func, void *user_data)
{
	for (ibnd_node_t *node = fabric && func ? fabric->nodes : NULL; node; node = node->next)
		func(node, user_data);
}

void ibnd_iter_nodes_type(ibnd_fabric_t *fabric, ibnd_iter_node_func_t func, int node_type, void *user_data)
{
	ibnd_node_t **list = fabric && func ? get_type_list(fabric, node_type) : NULL;

	for (ibnd_node_t *node = list ? *list : NULL; node; node = node->type_next)
		func(node, user_data);
}

void ibnd_iter_ports(ibnd_fabric_t *fabric, ibnd_iter_port_func_t func, void *user_data)
{
	for (ibnd_node_t *node = fabric && func ? fabric->nodes : NULL; node; node = node->next)
		for (int number = 0; number <= node->numports; number++)
			if (node->ports[number])
				func(node->ports[number], user_data);
}
