/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the port at which a packet arrives, by a directed route or by LID. */
#include "traffic.h"

static void claim_lids(struct netdisc_sim *sim, struct sim_port *port)
{
	unsigned last = MIN(port->lid + (1U << port->lmc) - 1, MADFSM_MAX_UNICAST_LID);

	for (unsigned lid = port->lid; lid && lid <= last; lid++) {
		/* Where ranges overlap, a LID goes to the first port that has it as its base LID. */
		if (!sim->by_lid[lid] || (lid == port->lid && sim->by_lid[lid]->lid != lid))
			sim->by_lid[lid] = port;
		sim->top_lid = (uint16_t)MAX(sim->top_lid, lid);
	}
}

uint16_t sim_get_top_lid(struct netdisc_sim *sim)
{
	if (sim->lids_version == sim->version)
		return sim->top_lid;
	sim->lids_version = sim->version;
	if (!sim->by_lid)
		sim->by_lid = g_new0(struct sim_port *, MADFSM_MAX_UNICAST_LID + 1);
	for (; sim->top_lid; sim->top_lid--)
		sim->by_lid[sim->top_lid] = NULL;
	FOR_EACH_NODE(node, sim)
		FOR_EACH_PORT(port, node)
			claim_lids(sim, port);
	return sim->top_lid;
}

struct sim_port *sim_find_lid(struct netdisc_sim *sim, uint16_t lid)
{
	return lid <= sim_get_top_lid(sim) ? sim->by_lid[lid] : NULL;
}

static bool carries(const struct sim_tree *tree, const struct sim_port *port)
{
	if (!port_get_far_end(port) || port->node->faults.dead || port->peer->node->faults.dead)
		return false;
	return tree->any_state ||
	       (port->state == MADFSM_PORT_STATE_ACTIVE && port->peer->state == MADFSM_PORT_STATE_ACTIVE);
}

static struct sim_port **arrival_at(const struct sim_tree *tree, const struct sim_node *node)
{
	return &tree->arrivals[netdisc_node_get_index(node->source)];
}

static void arrive(const struct sim_tree *tree, struct sim_port *arrival, GQueue *switches)
{
	if (!arrival->node->is_switch || *arrival_at(tree, arrival->node))
		return;
	*arrival_at(tree, arrival->node) = arrival;
	g_queue_push_tail(switches, arrival->node);
}

/* The tree avoids broken links and dead nodes, as if the manager had rerouted at once. */
void sim_tree_update(struct netdisc_sim *sim, struct sim_tree *tree, const struct sim_port *root)
{
	GQueue switches = G_QUEUE_INIT;

	if (tree->version == sim->version && tree->root == root)
		return;
	g_free(tree->arrivals);
	tree->arrivals = g_new0(struct sim_port *, sim->n_nodes);
	tree->version = sim->version;
	tree->root = root;
	arrive(tree, carries(tree, root) ? root->peer : port_get_base(root), &switches);
	for (const struct sim_node *node; (node = g_queue_pop_head(&switches));)
		FOR_EACH_PORT(port, node)
			if (carries(tree, port))
				arrive(tree, port->peer, &switches);
}

struct sim_port *sim_tree_reach(const struct sim_tree *tree, const struct sim_port *port)
{
	if (port->node->is_switch)
		return *arrival_at(tree, port->node);
	if (port == tree->root)
		return port_get_base(port);
	return carries(tree, port) && sim_tree_step_back(tree, port) ? port_get_base(port) : NULL;
}

struct sim_port *sim_tree_step_back(const struct sim_tree *tree, const struct sim_port *arrival)
{
	if (arrival == tree->root)
		return NULL;
	return arrival->peer == tree->root ? arrival->peer : *arrival_at(tree, arrival->peer->node);
}

void sim_route_by_lid(struct sim_request *request, struct sim_tree *tree)
{
	struct netdisc_sim *sim = request->sim;
	const struct sim_port *to = sim_get_sm_lid(sim) ? sim_find_lid(sim, request->address->lid) : NULL;

	if (!to)
		return;
	sim_tree_update(sim, tree, request->from);

	struct sim_port *arrival = sim_tree_reach(tree, to);
	for (const struct sim_port *at = arrival; at && at != tree->root; at = sim_tree_step_back(tree, at)) {
		request->hops++;
		if (sim_happens(sim, at->faults.loss))
			return;
	}
	request->arrival = arrival;
}

static struct sim_port *hop(struct netdisc_sim *sim, const struct sim_port *at, uint8_t exit, bool is_first)
{
	const struct sim_node *node = at->node;

	if (node->faults.dead || !exit || exit > node->n_ports)
		return NULL;
	if (!node->is_switch && (!is_first || exit != at->number))
		return NULL;
	return sim_happens(sim, node->ports[exit].faults.loss) ? NULL : node->ports[exit].peer;
}

static bool is_among(const struct sim_node *node, const struct sim_node *const *nodes, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		if (nodes[i] == node)
			return true;
	return false;
}

void sim_route_directed(struct sim_request *request, struct sim_tree *tree)
{
	const struct madfsm_dr_smp *smp = (const void *)request->header;
	const uint8_t *path = madfsm_dr_smp_get_initial_path(smp);
	unsigned hops = madfsm_dr_smp_get_hop_count(smp);
	uint8_t way_back[MADFSM_MAX_HOPS + 1] = { 0 };
	const struct sim_node *left[MADFSM_MAX_HOPS]; /* the node that each hop has left */
	bool starts_here = madfsm_dr_smp_get_dr_slid(smp) == MADFSM_PERMISSIVE_LID;

	if (madfsm_dr_smp_get_dr_dlid(smp) != MADFSM_PERMISSIVE_LID || hops > request->sim->max_hops)
		return;
	if (!starts_here)
		sim_route_by_lid(request, tree);
	else if (!hops || request->address->lid == MADFSM_PERMISSIVE_LID)
		request->arrival = request->from;
	for (unsigned i = 1; i <= hops && request->arrival; i++) {
		left[i - 1] = request->arrival->node;
		if (!request->sim->looping_routes && is_among(left[i - 1], left, i - 1))
			request->arrival = NULL;
		else
			request->arrival =
				hop(request->sim, request->arrival, path[i], starts_here && i == 1);
		way_back[i] = request->arrival ? request->arrival->number : 0;
	}
	request->hops += hops;
	madfsm_dr_smp_set_return_path((void *)request->reply->data, way_back, sizeof way_back);
}
