/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the subnet managers, and asks them for their states. */
#include <netdisc/manager-check.h>

#include "../analysis/findings.h"

#include <netdisc/bfs.h>

#include <errno.h>

struct netdisc_manager_check {
	struct madfsm_engine *engine;
	struct netdisc_findings *findings;
	netdisc_manager_check_fn callback;
	void *data;
	GArray *managers;
	madfsm_handle timer;
	unsigned pending;
	bool cancelled;
};

struct manager {
	struct netdisc_manager_check *check;
	const struct netdisc_port *port;
	int state; /* MADFSM_SM_STATE_*, or negative if it did not say */
	madfsm_handle request;
};

static bool runs_manager(const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port);

	return port == port_get_base(port) && info &&
	       madfsm_port_info_get_capability_mask(info) & MADFSM_PORT_CAP_IS_SM;
}

/* An adapter answers for the port that the request came in by, so the route must end on that very cable. */
static int route_to(const struct netdisc_bfs *bfs, const struct netdisc_origin *origin,
		    const struct netdisc_port *port, struct madfsm_route *ret)
{
	if (node_is_switch(port->node) ||
	    (port->node->guid == origin->node_guid && port->number == origin->port))
		return netdisc_bfs_get_route(bfs, port->node, ret);
	if (!port->peer || netdisc_bfs_get_route(bfs, port->peer->node, ret) < 0 ||
	    ret->hops == MADFSM_MAX_HOPS)
		return -EHOSTUNREACH;
	ret->port[++ret->hops] = port->peer->number;
	return 0;
}

static void append_manager(GString *list, const struct manager *manager)
{
	g_autofree char *place = place_describe(manager->port);

	g_string_append_printf(list, "%s%s", list->len ? ", " : "", place);
	if (manager->state >= 0 && manager->state != MADFSM_SM_STATE_MASTER)
		g_string_append_printf(list, " (%s)",
				       madfsm_sm_state_to_label(manager->state) ?: "in an unknown state");
}

static void judge(const struct netdisc_manager_check *check)
{
	g_autoptr(GString) masters = g_string_new(NULL), others = g_string_new(NULL),
			   silent = g_string_new(NULL);
	struct netdisc_findings *findings = check->findings;
	unsigned n_masters = 0;

	for (unsigned i = 0; i < check->managers->len; i++) {
		const struct manager *manager = &g_array_index(check->managers, struct manager, i);
		bool is_master = manager->state == MADFSM_SM_STATE_MASTER;

		append_manager(is_master ? masters : manager->state < 0 ? silent : others, manager);
		n_masters += is_master;
	}
	if (silent->len)
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			     "subnet managers that did not tell their state: %s", silent->str);
	if (n_masters > 1)
		findings_add(findings, NETDISC_FINDING_MULTIPLE_MASTERS, NULL, NULL,
			     "%u subnet managers act as master: %s", n_masters, masters->str);
	if (n_masters || silent->len)
		return;
	if (!netdisc_fabric_is_complete(findings->fabric))
		findings_add(
			findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			"no master subnet manager was found, but one may run in the part that was not seen");
	else if (others->len)
		findings_add(findings, NETDISC_FINDING_NO_MASTER, NULL, NULL,
			     "no subnet manager is master: %s", others->str);
	else
		findings_add(findings, NETDISC_FINDING_NO_MASTER, NULL, NULL,
			     "no port runs a subnet manager; start one, such as opensm");
}

static void settle(struct netdisc_manager_check *check, int error)
{
	struct madfsm_error cause;

	check->cancelled |= error == -ECANCELED;
	if (--check->pending)
		return;
	error = check->cancelled
			? madfsm_error_set(&cause, -ECANCELED, "checking the subnet managers was cancelled")
			: madfsm_engine_get_failure(check->engine, &cause);
	if (!error)
		judge(check);
	check->callback(error, error ? &cause : NULL, check->data);
	g_array_unref(check->managers);
	g_free(check);
}

static void on_sm_info(const struct madfsm_reply *reply, void *data)
{
	struct manager *manager = data;

	if (!madfsm_reply_check(reply, NULL))
		manager->state = madfsm_sm_info_get_sm_state(madfsm_reply_get_data(reply, NULL));
	settle(manager->check, madfsm_reply_get_error(reply));
}

static void ask_managers(struct netdisc_manager_check *check)
{
	const struct netdisc_fabric *fabric = check->findings->fabric;
	struct netdisc_bfs *bfs = NULL;

	if (!fabric->has_origin ||
	    netdisc_bfs_new(fabric, netdisc_fabric_find_node(fabric, fabric->origin.node_guid),
			    fabric->origin.port, &bfs) < 0)
		return;
	for (unsigned i = 0; i < check->managers->len; i++) {
		struct manager *manager = &g_array_index(check->managers, struct manager, i);
		struct madfsm_route route;
		const struct madfsm_request request = {
			.mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
			.attribute = MADFSM_ATTR_SM_INFO,
			.route = &route,
		};

		if (!route_to(bfs, &fabric->origin, manager->port, &route) &&
		    !madfsm_engine_post(check->engine, &request, on_sm_info, manager, &manager->request))
			check->pending++;
	}
	netdisc_bfs_free(bfs);
}

static void on_start(int error, void *data)
{
	if (!error)
		ask_managers(data);
	settle(data, error);
}

int netdisc_manager_check_start(struct madfsm_engine *engine, struct netdisc_findings *findings,
				netdisc_manager_check_fn callback, void *data,
				struct netdisc_manager_check **ret)
{
	if (!callback)
		return -EINVAL;

	struct netdisc_manager_check *check = g_new(struct netdisc_manager_check, 1);
	*check = (struct netdisc_manager_check){ engine, findings, callback, data, .pending = 1 };

	int r = madfsm_engine_add_timer(engine, 0, on_start, check, &check->timer);
	if (r < 0) {
		g_free(check);
		return r;
	}
	check->managers = g_array_new(FALSE, FALSE, sizeof(struct manager));
	FOR_EACH_NODE(node, findings->fabric)
		FOR_EACH_PORT(port, node)
			if (runs_manager(port))
				g_array_append_vals(check->managers, &(struct manager){ check, port, -1 }, 1);
	if (ret)
		*ret = check;
	return 0;
}

void netdisc_manager_check_cancel(struct netdisc_manager_check *check)
{
	check->cancelled = true;
	madfsm_engine_cancel(check->engine, check->timer);
	for (unsigned i = 0; i < check->managers->len; i++)
		madfsm_engine_cancel(check->engine,
				     g_array_index(check->managers, struct manager, i).request);
}
