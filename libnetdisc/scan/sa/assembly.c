/* SPDX-License-Identifier: BSD-2-Clause */
/* Joins the SA's records by their LIDs, and notes whatever they lack or disagree on. */
#include "assembly.h"

#include "../../graph/graph.h"

#include <netdisc/bfs.h>

#include <errno.h>
#include <inttypes.h>

struct assembly {
	struct netdisc_builder *builder;
	GPtrArray *nodes;
	GHashTable *peers;    /* from a port to the peer that its LinkRecord names */
	GHashTable *suspects; /* ports whose records are missing or contradictory */
	bool has_strays;      /* whether some record belongs to no node */
	struct {
		struct netdisc_port *port; /* of a switch, port 0 */
		bool is_duplicate;
	} lids[MADFSM_MAX_UNICAST_LID + 1];
};

struct assembly *assembly_new(void)
{
	struct assembly *assembly = g_new0(struct assembly, 1);

	assembly->builder = netdisc_builder_new(NULL);
	assembly->nodes = g_ptr_array_new();
	assembly->peers = g_hash_table_new(NULL, NULL);
	assembly->suspects = g_hash_table_new(NULL, NULL);
	return assembly;
}

void assembly_free(struct assembly *assembly)
{
	netdisc_builder_free(assembly->builder);
	g_ptr_array_unref(assembly->nodes);
	g_hash_table_unref(assembly->peers);
	g_hash_table_unref(assembly->suspects);
	g_free(assembly);
}

/* @port is NULL for a record that names no port that exists. */
static void suspect(struct assembly *assembly, struct netdisc_port *port)
{
	if (port)
		g_hash_table_add(assembly->suspects, port);
	else
		assembly->has_strays = true;
}

/* Records under a LID that two ports have could describe either, so they are used for neither. */
static void assign_lid(struct assembly *assembly, unsigned lid, struct netdisc_port *port)
{
	if (!lid || lid > MADFSM_MAX_UNICAST_LID) {
		suspect(assembly, port);
	} else if (assembly->lids[lid].port && assembly->lids[lid].port != port) {
		assembly->lids[lid].is_duplicate = true;
		suspect(assembly, assembly->lids[lid].port);
		suspect(assembly, port);
	} else {
		assembly->lids[lid].port = port;
	}
}

/* @number is used only for a switch, since each port of an adapter or router has its own LID. */
static struct netdisc_port *find_port(struct assembly *assembly, unsigned lid, unsigned number)
{
	struct netdisc_port *port = lid <= MADFSM_MAX_UNICAST_LID ? assembly->lids[lid].port : NULL;

	if (port && assembly->lids[lid].is_duplicate)
		return NULL;
	if (port && node_is_switch(port->node))
		port = netdisc_node_edit_port(port->node, number);
	if (!port)
		suspect(assembly, NULL);
	return port;
}

static struct netdisc_node *add_node(struct assembly *assembly, const struct madfsm_node_record *record)
{
	const struct madfsm_node_info *info = madfsm_node_record_get_node_info(record);
	struct netdisc_node *node;

	if (netdisc_builder_add_node(assembly->builder, madfsm_node_info_get_node_guid(info),
				     madfsm_node_info_get_node_type(info),
				     madfsm_node_info_get_num_ports(info), &node) < 0)
		return NULL;
	netdisc_node_set_info(node, info);
	netdisc_node_set_description(node, madfsm_node_record_get_node_description(record), DESCRIPTION_SIZE);
	g_ptr_array_add(assembly->nodes, node);
	return node;
}

/* A switch has one NodeRecord, and another node has one for each of its ports. */
void assembly_add_node(struct assembly *assembly, const void *node_record)
{
	const struct madfsm_node_info *info = madfsm_node_record_get_node_info(node_record);
	uint64_t port_guid = madfsm_node_info_get_port_guid(info);
	uint16_t lid = madfsm_node_record_get_lid(node_record);
	struct netdisc_node *node =
		netdisc_builder_edit_node(assembly->builder, madfsm_node_info_get_node_guid(info));

	if (!node)
		node = add_node(assembly, node_record);
	if (!node) {
		suspect(assembly, NULL);
		return;
	}

	struct netdisc_port *port = netdisc_node_edit_port(
		node, node_is_switch(node) ? 0 : madfsm_node_info_get_local_port_num(info));
	if (!port || node->type != madfsm_node_info_get_node_type(info) ||
	    node->n_ports != madfsm_node_info_get_num_ports(info) ||
	    (port->known & PORT_GUID && (port->guid != port_guid || port->lid != lid))) {
		suspect(assembly, port ?: node->ports);
		return;
	}
	netdisc_port_set_guid(port, port_guid);
	netdisc_port_set_lid(port, lid);
	assign_lid(assembly, lid, port);
}

void assembly_add_switch(struct assembly *assembly, const void *switch_info_record)
{
	struct netdisc_port *port =
		find_port(assembly, madfsm_switch_info_record_get_lid(switch_info_record), 0);

	if (port && node_is_switch(port->node))
		netdisc_node_set_switch_info(port->node,
					     madfsm_switch_info_record_get_switch_info(switch_info_record));
	else if (port)
		suspect(assembly, port);
}

static struct netdisc_port *port_of(struct assembly *assembly, const struct madfsm_port_info_record *record)
{
	return find_port(assembly, madfsm_port_info_record_get_endport_lid(record),
			 madfsm_port_info_record_get_port_num(record));
}

static void set_port_info(struct assembly *assembly, struct netdisc_port *port,
			  const struct madfsm_port_info *info)
{
	if (port->known & PORT_INFO && port->state != madfsm_port_info_get_port_state(info))
		suspect(assembly, port);
	else
		netdisc_port_set_info(port, info, NULL);
}

/* End ports are added first, because a switch's port 0 says how to read the speeds of its other ports. */
void assembly_add_end_port(struct assembly *assembly, const void *port_info_record)
{
	const struct madfsm_port_info *info = madfsm_port_info_record_get_port_info(port_info_record);
	struct netdisc_port *port = port_of(assembly, port_info_record);

	if (!port || port != port_get_base(port))
		return;
	if (madfsm_port_info_get_lid(info) != port->lid) {
		suspect(assembly, port);
		return;
	}
	set_port_info(assembly, port, info);
	for (unsigned offset = 1; offset < 1U << port->lmc; offset++)
		assign_lid(assembly, port->lid + offset, port);
}

void assembly_add_switch_port(struct assembly *assembly, const void *port_info_record)
{
	struct netdisc_port *port = port_of(assembly, port_info_record);

	if (port && port != port_get_base(port))
		set_port_info(assembly, port, madfsm_port_info_record_get_port_info(port_info_record));
}

void assembly_add_link(struct assembly *assembly, const void *link_record)
{
	unsigned from_number = madfsm_link_record_get_from_port(link_record);
	unsigned to_number = madfsm_link_record_get_to_port(link_record);
	struct netdisc_port *from =
		find_port(assembly, madfsm_link_record_get_from_lid(link_record), from_number);
	struct netdisc_port *to = find_port(assembly, madfsm_link_record_get_to_lid(link_record), to_number);

	if (!from)
		return;

	const struct netdisc_port *earlier = g_hash_table_lookup(assembly->peers, from);
	if (!to || from->number != from_number || to->number != to_number || (earlier && earlier != to))
		suspect(assembly, from);
	else
		g_hash_table_insert(assembly->peers, from, to);
}

static bool may_be_linked(struct assembly *assembly, const struct netdisc_port *port)
{
	return port->state != MADFSM_PORT_STATE_DOWN && !g_hash_table_contains(assembly->suspects, port);
}

/* Two ports are linked only if each has a LinkRecord to the other. A port is down only if it has none. */
static void settle_link(struct assembly *assembly, struct netdisc_port *port)
{
	struct netdisc_port *peer = g_hash_table_lookup(assembly->peers, port);

	if (peer && g_hash_table_lookup(assembly->peers, peer) == port && may_be_linked(assembly, port) &&
	    may_be_linked(assembly, peer))
		netdisc_port_connect(port, peer);
	else if (!peer && port->state == MADFSM_PORT_STATE_DOWN &&
		 !g_hash_table_contains(assembly->suspects, port))
		netdisc_port_set_down(port);
}

static bool is_whole(struct assembly *assembly, const struct netdisc_port *port)
{
	if (g_hash_table_contains(assembly->suspects, port))
		return false;
	if (!node_is_switch(port->node) && !(port->known & PORT_GUID))
		return true; /* unplugged, or on another subnet */
	if (!(port->known & PORT_INFO))
		return false;
	return port->number ? port->link != NETDISC_LINK_UNKNOWN : port->node->known & NODE_SWITCH_INFO;
}

static void add_problem(struct netdisc_builder *builder, uint64_t guid, uint8_t port)
{
	netdisc_builder_add_problem(builder, &(struct netdisc_problem){ .kind = NETDISC_PROBLEM_SA_INCOMPLETE,
									.guid = guid,
									.port = port });
}

/* Returns whether there were no problems. */
static bool settle_ports(struct assembly *assembly)
{
	bool whole = true;

	for (unsigned i = 0; i < assembly->nodes->len; i++) {
		struct netdisc_node *node = assembly->nodes->pdata[i];

		FOR_EACH_PORT(port, node) {
			settle_link(assembly, port);
			if (!is_whole(assembly, port)) {
				add_problem(assembly->builder, node->guid, port->number);
				whole = false;
			}
		}
	}
	return whole;
}

/* A virtual function has a GUID of its own, which no NodeRecord holds, and shares its physical port's LID. */
static const struct netdisc_port *find_local(struct assembly *assembly, const struct madfsm_local_port *local)
{
	for (unsigned i = 0; i < assembly->nodes->len; i++) {
		const struct netdisc_node *node = assembly->nodes->pdata[i];

		FOR_EACH_PORT(port, node)
			if (port->known & PORT_GUID && port->guid == local->guid)
				return port;
	}
	return local->grh_required ? find_port(assembly, local->lid, 0) : NULL;
}

/*
 * Adds a problem for each node that no link leads to. The manager has reached every node, so such a node
 * means that the tables come from different sweeps.
 */
static Fabric *mark_unreachable(Fabric *fabric)
{
	struct netdisc_bfs *bfs;

	if (netdisc_bfs_new_from_origin(fabric, &bfs) < 0)
		g_assert_not_reached();
	if (netdisc_bfs_count_nodes(bfs) < netdisc_fabric_count_nodes(fabric)) {
		struct netdisc_builder *builder = netdisc_builder_new(fabric);

		FOR_EACH_NODE(node, fabric)
			if (netdisc_bfs_get_hops(bfs, node) < 0)
				add_problem(builder, node->guid, 0);
		netdisc_fabric_unref(fabric);
		fabric = netdisc_builder_finish(builder);
	}
	netdisc_bfs_free(bfs);
	return fabric;
}

int assembly_finish(struct assembly *assembly, const struct madfsm_local_port *local,
		    struct netdisc_fabric **ret, struct madfsm_error *error)
{
	const struct netdisc_port *start = find_local(assembly, local);

	if (!start)
		return madfsm_error_set(error, -EBADMSG,
					"the SA's NodeRecord table lacks the local port 0x%016" PRIx64
					", so it is not whole; try again, or scan by directed routes",
					local->guid);

	bool whole = settle_ports(assembly);
	if (whole && assembly->has_strays)
		add_problem(assembly->builder, start->node->guid, 0);
	netdisc_builder_set_origin(assembly->builder,
				   &(struct netdisc_origin){ start->node->guid, start->guid, start->number });
	netdisc_builder_set_time_us(assembly->builder, g_get_real_time());

	Fabric *fabric = netdisc_builder_finish(g_steal_pointer(&assembly->builder));
	*ret = whole ? mark_unreachable(fabric) : fabric;
	return 0;
}
