/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The route to a switch that reports a pulled cable often leads over that very cable, and a scan by that
 * route would wait for its whole timeout. So a look first asks each switch on the way for the port that the
 * route leaves by. The switch before a cut answers at once that the port is down, and another route is
 * chosen.
 */
#include "look.h"

#include "../collect/refusal.h"

#include <madfsm/group.h>
#include <netdisc/algebra.h>
#include <netdisc/bfs.h>
#include <netdisc/scan.h>

#include <errno.h>

enum { MAX_DETOURS = 4 };

struct look {
	struct madfsm_engine *engine;
	struct netdisc_origin origin;
	GArray *regions;
	bool is_urgent, checks_down_ports;
	look_fn callback;
	void *data;

	struct netdisc_fabric *map; /* has at least the origin and the switches that answer */
	struct netdisc_bfs *bfs;
	unsigned n_detours;

	/* First the ports are asked. */
	struct madfsm_group *group;
	GHashTable *questions;          /* by port of the map */
	const struct netdisc_port *cut; /* on a route, and down */

	/* Then the regions are scanned. */
	struct visit *visits;
	unsigned n_visits, n_running;
	GPtrArray *parts;

	int error;
	struct madfsm_error cause;
};

struct question {
	struct look *look;
	const struct netdisc_port *port;
};

struct visit {
	struct look *look;
	struct region region;
	struct madfsm_route route;
	struct netdisc_scan *scan; /* NULL unless it runs */
};

static void look_free(struct look *look)
{
	g_array_unref(look->regions);
	netdisc_fabric_unref(look->map);
	netdisc_bfs_free(look->bfs);
	g_hash_table_unref(look->questions);
	g_ptr_array_unref(look->parts);
	g_free(look->visits);
	g_free(look);
}

static void end(struct look *look)
{
	look->callback(look->error, look->parts, &look->cause, look->data);
	look_free(look);
}

/* Keeps the first error, and cancels the scans that still run. @cause may be NULL. */
static void fail(struct look *look, int error, const struct madfsm_error *cause)
{
	if (look->error)
		return;
	look->error = error == -ESHUTDOWN ? -ECANCELED : error;
	if (cause)
		look->cause = *cause;
	else
		explain_refusal(look->engine, error, "cannot scan", &look->cause);
	for (unsigned i = 0; i < look->n_visits; i++)
		netdisc_scan_cancel(look->visits[i].scan);
}

/* ---- Scanning the regions ---- */

static bool is_centred_on(const struct netdisc_fabric *part, const struct region *region)
{
	const struct netdisc_node *centre = netdisc_fabric_find_node(part, region->guid);

	/* Of the other switches only the ports that lead to the centre have been read. */
	if (centre)
		FOR_EACH_PORT(port, centre)
			if (port->number && !port->state)
				return false;
	return centre;
}

static void on_scan(int error, const struct netdisc_fabric *part, const struct madfsm_error *cause,
		    void *data)
{
	struct visit *visit = data;
	struct look *look = visit->look;

	visit->scan = NULL;
	if (error == -ENOENT || (!error && !is_centred_on(part, &visit->region)))
		fail(look, -ESTALE, NULL);
	else if (error)
		fail(look, error, cause);
	else
		g_ptr_array_add(look->parts, netdisc_fabric_ref(part));
	if (!--look->n_running)
		end(look);
}

static void scan_regions(struct look *look)
{
	for (unsigned i = 0; i < look->n_visits && !look->error; i++) {
		struct visit *visit = &look->visits[i];
		const struct netdisc_scan_options options = {
			.flags = NETDISC_SCAN_LIMIT_HOPS | (look->is_urgent ? NETDISC_SCAN_URGENT : 0),
			.hops = visit->region.hops,
			.from_route = &visit->route,
		};
		int r = netdisc_scan_start(look->engine, &options, on_scan, visit, &visit->scan);

		if (r < 0)
			fail(look, r, NULL);
		else
			look->n_running++;
	}
}

/* ---- The map ---- */

/* The origin, and the switches other than the silent ones. @outages may be NULL. */
static struct netdisc_fabric *keep_switches(const struct netdisc_fabric *fabric,
					    const struct netdisc_origin *origin, const GArray *outages)
{
	g_autoptr(GArray) guids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	struct netdisc_fabric *map = NULL;

	FOR_EACH_NODE(node, fabric)
		if ((node_is_switch(node) || node->guid == origin->node_guid) &&
		    !(outages && outages_have_node(outages, node)))
			g_array_append_val(guids, node->guid);
	netdisc_fabric_subgraph(fabric, (const uint64_t *)guids->data, guids->len, &map);
	return map;
}

/* Copying takes longer than the rest of a look, so the fabric is its own map unless a switch is silent. */
static struct netdisc_fabric *draw_map(const struct look_plan *plan)
{
	for (unsigned i = 0; i < plan->outages->len; i++) {
		const struct netdisc_node *node = netdisc_fabric_find_node(
			plan->fabric, g_array_index(plan->outages, struct netdisc_outage, i).guid);

		if (node && node_is_switch(node) && outages_have_node(plan->outages, node))
			return keep_switches(plan->fabric, plan->origin, plan->outages);
	}
	return netdisc_fabric_ref(plan->fabric);
}

/* ---- Trying the routes ---- */

static void on_port_info(const struct madfsm_reply *reply, void *data)
{
	const struct question *question = data;
	struct look *look = question->look;

	if (madfsm_reply_check(reply, NULL) == 0) {
		const struct madfsm_port_info *info = madfsm_reply_get_data(reply, NULL);
		bool is_down = madfsm_port_info_get_port_state(info) == MADFSM_PORT_STATE_DOWN;

		if (is_down == !question->port->peer)
			return;
		if (is_down)
			look->cut = question->port;
	}
	madfsm_group_fail(look->group, -ESTALE, "a port has changed");
}

static void ask_port(struct look *look, const struct netdisc_port *port)
{
	struct madfsm_route route;
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
		.attribute = MADFSM_ATTR_PORT_INFO,
		.modifier = port->number,
		.route = &route,
		.flags = look->is_urgent ? MADFSM_REQUEST_URGENT : 0,
	};

	if (!node_is_switch(port->node) || g_hash_table_contains(look->questions, port) ||
	    netdisc_bfs_get_route(look->bfs, port->node, &route) < 0)
		return;

	struct question *question = g_memdup2(&(struct question){ look, port }, sizeof *question);
	g_hash_table_insert(look->questions, (void *)port, question);
	madfsm_group_post(look->group, &request, on_port_info, question);
}

static void ask_ports(struct look *look)
{
	g_hash_table_remove_all(look->questions);
	for (unsigned i = 0; i < look->n_visits; i++) {
		const struct netdisc_node *node =
			netdisc_fabric_find_node(look->map, look->visits[i].region.guid);

		for (const struct netdisc_port *arrival; (arrival = netdisc_bfs_get_arrival(look->bfs, node));
		     node = arrival->peer->node)
			ask_port(look, arrival->peer);
	}
	if (look->checks_down_ports)
		FOR_EACH_NODE(node, look->map)
			FOR_EACH_PORT(port, node)
				if (port->link == NETDISC_LINK_DOWN)
					ask_port(look, port);
}

static bool plan_visits(struct look *look)
{
	const struct netdisc_node *start = netdisc_fabric_find_node(look->map, look->origin.node_guid);

	g_clear_pointer(&look->bfs, netdisc_bfs_free);
	if (!start || netdisc_bfs_new(look->map, start, look->origin.port, &look->bfs) < 0)
		return false;
	g_free(look->visits);
	look->n_visits = look->regions->len;
	look->visits = g_new0(struct visit, look->n_visits);
	for (unsigned i = 0; i < look->n_visits; i++) {
		struct visit *visit = &look->visits[i];

		*visit = (struct visit){ look, g_array_index(look->regions, struct region, i) };

		const struct netdisc_node *centre = netdisc_fabric_find_node(look->map, visit->region.guid);
		if (!centre || netdisc_bfs_get_route(look->bfs, centre, &visit->route) < 0)
			return false;
	}
	return true;
}

static void on_ports_asked(int error, const struct madfsm_error *cause, void *data);

static int try_routes(struct look *look)
{
	int r = plan_visits(look) ? madfsm_group_start(look->engine, on_ports_asked, look, &look->group)
				  : -ESTALE;

	if (r == 0)
		ask_ports(look);
	return r;
}

static int take_detour(struct look *look)
{
	const struct place place = port_get_place(g_steal_pointer(&look->cut));
	g_autoptr(Fabric) switches = keep_switches(look->map, &look->origin, NULL);
	struct netdisc_builder *builder = netdisc_builder_new(switches);

	netdisc_port_set_down(
		netdisc_node_edit_port(netdisc_builder_edit_node(builder, place.guid), place.port));
	netdisc_fabric_unref(look->map);
	look->map = netdisc_builder_finish(builder);
	regions_add(look->regions, (struct region){ place.guid });
	return try_routes(look);
}

static void on_ports_asked(int error, const struct madfsm_error *cause, void *data)
{
	struct look *look = data;

	look->group = NULL;
	if (error == -ESTALE && look->cut && look->n_detours++ < MAX_DETOURS) {
		error = take_detour(look);
		cause = NULL;
	} else if (!error) {
		scan_regions(look);
	}
	if (error)
		fail(look, error, cause);
	if (!look->group && !look->n_running)
		end(look);
}

/* ---- Starting and cancelling ---- */

int look_start(struct madfsm_engine *engine, const struct look_plan *plan, look_fn callback, void *data,
	       struct look **ret)
{
	struct look *look = g_new(struct look, 1);

	*look = (struct look){
		.engine = engine,
		.origin = *plan->origin,
		.regions = g_array_ref(plan->regions),
		.is_urgent = plan->is_urgent,
		.checks_down_ports = plan->checks_down_ports,
		.callback = callback,
		.data = data,
		.map = draw_map(plan),
		.questions = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.parts = g_ptr_array_new_with_free_func((GDestroyNotify)netdisc_fabric_unref),
	};

	int r = try_routes(look);
	if (r < 0)
		look_free(look);
	else
		*ret = look;
	return r;
}

void look_cancel(struct look *look)
{
	if (look->group)
		madfsm_group_cancel(look->group);
	fail(look, -ECANCELED, NULL);
	look->error = -ECANCELED;
}
