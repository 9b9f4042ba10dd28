/* SPDX-License-Identifier: BSD-2-Clause */
/* Fills libibnetdisc's structs from a fabric. */
#include "stand-in.h"

#include <netdisc/attributes.h>
#include <netdisc/builder.h>

/* libibnetdisc has a port if it read that port or arrived at it. Its callers rely on a switch's port 0. */
static bool is_present(const struct netdisc_port *port)
{
	return port && (!netdisc_port_get_number(port) || netdisc_port_get_state(port) >= 0 ||
			netdisc_port_get_info(port) || netdisc_port_get_peer(port));
}

static void fill_mlnx_info(ibnd_port_t *to, const struct netdisc_port *port)
{
	const struct madfsm_mlnx_ext_port_info *info = netdisc_port_get_mlnx_info(port);

	if (info)
		memcpy(to->ext_info, info, sizeof *info);
	else if (netdisc_port_get_speed(port) == NETDISC_SPEED_FDR10)
		madfsm_mlnx_ext_port_info_set_link_speed_active((void *)to->ext_info,
								MADFSM_MLNX_SPEED_FDR10);
}

static void add_port(ibnd_node_t *node, const struct netdisc_port *port, uint8_t entry, unsigned flags)
{
	const uint8_t number = (uint8_t)netdisc_port_get_number(port);
	struct madfsm_port_info info = netdisc_port_make_info(port);
	ibnd_port_t *to = stand_in_get_port(node, number);

	/* A cache tells its ports apart by GUID, so a port whose GUID is not known takes its node's. */
	if (netdisc_port_get_guid(port, &to->guid) < 0)
		to->guid = node->guid;
	to->base_lid = (uint16_t)MAX(netdisc_port_get_lid(port), 0);
	to->lmc = (uint8_t)MAX(netdisc_port_get_lmc(port), 0);
	madfsm_port_info_set_local_port_num(&info, node->type == IB_NODE_SWITCH ? entry : number);
	memcpy(to->info, &info, sizeof info);
	if (flags & CONVERT_MLNX_INFO)
		fill_mlnx_info(to, port);
}

static void add_node(struct stand_in *stand_in, const struct walk *walk, const struct netdisc_node *node,
		     unsigned flags)
{
	const uint8_t entry = walk_get_entry(walk, node), n_ports = (uint8_t)netdisc_node_count_ports(node);
	const struct madfsm_node_info info = netdisc_node_make_info(node, entry);
	const struct madfsm_switch_info *switch_info = netdisc_node_get_switch_info(node);
	ibnd_node_t *to = stand_in_add_node(stand_in, netdisc_node_get_guid(node),
					    (uint8_t)netdisc_node_get_type(node), n_ports);

	memcpy(to->info, &info, sizeof info);
	g_strlcpy(to->nodedesc, netdisc_node_get_description(node) ?: "", sizeof to->nodedesc);
	for (unsigned number = 0; number <= n_ports; number++)
		if (is_present(netdisc_node_get_port(node, number)))
			add_port(to, netdisc_node_get_port(node, number), entry, flags);
	if (to->type != IB_NODE_SWITCH)
		return;
	if (switch_info)
		memcpy(to->switchinfo, switch_info, sizeof *switch_info);
	to->smaenhsp0 = netdisc_node_get_enhanced_port0(node) > 0;
	to->smalid = to->ports[0]->base_lid;
	to->smalmc = to->ports[0]->lmc;
}

static ibnd_port_t *find_port(ibnd_fabric_t *fabric, const struct netdisc_port *port)
{
	const uint64_t guid = netdisc_node_get_guid(netdisc_port_get_node(port));

	return ibnd_find_node_guid(fabric, guid)->ports[netdisc_port_get_number(port)];
}

/* To libibnetdisc, a port with a loopback plug is its own peer. */
static void link_node(ibnd_fabric_t *fabric, ibnd_node_t *to, const Fabric *from)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(from, to->guid);

	for (int number = 1; number <= to->numports; number++) {
		const struct netdisc_port *port = netdisc_node_get_port(node, number);

		if (netdisc_port_get_peer(port))
			to->ports[number]->remoteport = find_port(fabric, netdisc_port_get_peer(port));
		else if (to->ports[number] && netdisc_port_has_loopback(port))
			to->ports[number]->remoteport = to->ports[number];
	}
}

/* The same walk without the links at which the scan met a problem, or NULL if it met none. */
static struct walk *walk_around_problems(const struct walk *walk)
{
	const struct netdisc_problem *problem;

	if (!netdisc_fabric_count_problems(walk->fabric))
		return NULL;

	struct netdisc_builder *builder = netdisc_builder_new(walk->fabric);
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(walk->fabric, i)); i++) {
		struct netdisc_node *node = netdisc_builder_edit_node(builder, problem->guid);
		struct netdisc_port *port = node ? netdisc_node_edit_port(node, problem->port) : NULL;

		if (port)
			netdisc_port_set_unknown(port);
	}
	return walk_new_at(netdisc_builder_finish(builder), &walk->start);
}

static bool find_route(const struct walk *walk, uint64_t guid, struct madfsm_route *ret)
{
	return walk && walk_get_route(walk, netdisc_fabric_find_node(walk->fabric, guid), ret);
}

/* The caller will send by these routes, so they avoid a lossy link where they can. */
static void add_routes(struct stand_in *stand_in, const struct walk *walk, const ib_portid_t *address)
{
	g_autoptr(Walk) sound = walk_around_problems(walk);

	for (unsigned i = 0; i < stand_in->nodes->len; i++) {
		ibnd_node_t *node = stand_in->nodes->pdata[i];
		struct madfsm_route route;

		if (!find_route(sound, node->guid, &route) && !find_route(walk, node->guid, &route))
			continue;
		node->path_portid = *address;
		node->path_portid.drpath.cnt = route.hops;
		memcpy(node->path_portid.drpath.p, route.port, sizeof route.port);
	}
}

ibnd_fabric_t *convert(const struct walk *walk, unsigned flags, const ib_portid_t *address)
{
	struct stand_in *stand_in = stand_in_new();
	ibnd_fabric_t *fabric = &stand_in->fabric;

	for (unsigned i = 0; i < walk->nodes->len; i++)
		add_node(stand_in, walk, walk->nodes->pdata[i], flags);
	for (unsigned i = 0; i < stand_in->nodes->len; i++)
		link_node(fabric, stand_in->nodes->pdata[i], walk->fabric);
	if (flags & CONVERT_ROUTES)
		add_routes(stand_in, walk, address);
	stand_in_finish(stand_in);

	/* A file need not say where it was seen from, but callers take from_node for granted. */
	fabric->from_node = ibnd_find_node_guid(fabric, walk->start.guid) ?: fabric->nodes;
	fabric->from_portnum = walk->start.port;
	fabric->maxhops_discovered = walk->bfs ? netdisc_bfs_get_max_hops(walk->bfs) : 0;
	return fabric;
}
