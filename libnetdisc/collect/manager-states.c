/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the subnet managers, and asks them or the SA for their states. */
#include "manager-states.h"

#include "collector.h"
#include "refusal.h"

#include <errno.h>

bool port_runs_manager(const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port);

	return port == port_get_base(port) && info &&
	       madfsm_port_info_get_capability_mask(info) & MADFSM_PORT_CAP_IS_SM;
}

GPtrArray *fabric_list_managers(const struct netdisc_fabric *fabric)
{
	GPtrArray *ports = g_ptr_array_new();

	FOR_EACH_NODE(node, fabric)
		for (unsigned i = 0; i < (node_is_switch(node) ? 1U : node->n_ports); i++)
			if (port_runs_manager(&node->ports[i]))
				g_ptr_array_add(ports, (void *)&node->ports[i]);
	return ports;
}

struct manager_states *manager_states_new(const struct netdisc_fabric *fabric, GPtrArray *ports,
					  bool is_via_sa)
{
	struct manager_states *managers = g_malloc(sizeof *managers + ports->len * sizeof *managers->states);

	*managers = (struct manager_states){ netdisc_fabric_ref(fabric), is_via_sa,
					     .ports = g_ptr_array_ref(ports) };
	for (unsigned i = 0; i < ports->len; i++)
		managers->states[i] = MANAGER_STATE_UNKNOWN;
	return managers;
}

void manager_states_free(struct manager_states *managers)
{
	if (!managers)
		return;
	g_ptr_array_unref(managers->ports);
	netdisc_fabric_unref(managers->fabric);
	g_free(managers);
}

/* ---- Reading the states ---- */

static void decode_sm_info(const struct agent *agent, const void *info)
{
	struct manager_states *managers = agent->data;

	managers->states[agent->position] = madfsm_sm_info_get_sm_state(info);
}

static const struct question first_questions[] = {
	{ MADFSM_CLASS_SMP_DIRECTED, madfsm_sm_info_layout, decode_sm_info },
	{ 0 },
};

static const struct collect_plan plan = {
	.subject = "the subnet managers' states",
	.first = first_questions,
};

/* If the SA does not give its table, the states stay unknown, which is reported as unchecked. */
static void on_sm_info_records(const struct madfsm_reply *reply, void *data)
{
	struct manager_states *managers = data;
	int count = madfsm_reply_count_records(reply, sizeof(struct madfsm_sm_info_record));

	for (int i = 0; i < count; i++) {
		const struct madfsm_sm_info_record *record = madfsm_reply_get_record(reply, i);
		const struct netdisc_port *port = netdisc_fabric_find_lid(
			managers->fabric, madfsm_sm_info_record_get_lid(record), NULL);
		unsigned position;

		if (g_ptr_array_find(managers->ports, port, &position))
			managers->states[position] =
				madfsm_sm_info_get_sm_state(madfsm_sm_info_record_get_sm_info(record));
	}
}

static bool is_one_plane(struct madfsm_engine *engine)
{
	struct madfsm_local_port local;

	return madfsm_engine_get_port(engine, &local) == 0 && local.n_planes > 1 && local.sm_lid;
}

static void on_read(int error, const struct madfsm_error *cause, void *data)
{
	struct manager_states *managers = data;

	managers->callback(error, cause, managers->data);
}

/* A refusal is an answer too. An error of the local port says nothing of the SA. */
static void on_sa_reply(const struct madfsm_reply *reply, void *data)
{
	struct manager_states *managers = data;
	const int error = madfsm_reply_get_error(reply);

	if (!error)
		managers->sa = SA_ANSWERS;
	else if (error == -ETIMEDOUT || error == -EHOSTUNREACH)
		managers->sa = SA_IS_SILENT;
}

/* A host that reaches no other node is cut off, and would not hear a healthy SA either. */
static bool must_ask_sa(const struct manager_states *managers)
{
	return manager_states_may_hide_master(managers) && managers->sa != SA_ANSWERS &&
	       managers->fabric->nodes->len > 1;
}

static void on_sm_infos(int error, const struct madfsm_error *cause, void *data)
{
	const struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SA,
						.attribute = MADFSM_ATTR_CLASS_PORT_INFO };
	struct manager_states *managers = data;
	struct madfsm_error failure;

	if (error || !must_ask_sa(managers)) {
		on_read(error, cause, managers);
		return;
	}

	int r = madfsm_group_start(managers->engine, on_read, managers, managers->group);
	if (r == 0) {
		madfsm_group_post(*managers->group, &request, on_sa_reply, managers);
		return;
	}
	explain_refusal(managers->engine, r, "cannot ask the SA", &failure);
	on_read(r, &failure, managers);
}

int manager_states_read(struct madfsm_engine *engine, struct manager_states *managers,
			madfsm_group_fn callback, void *data, struct madfsm_group **ret)
{
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = MADFSM_METHOD_GET_TABLE,
		.attribute = MADFSM_ATTR_SM_INFO_RECORD,
	};

	managers->is_one_plane = is_one_plane(engine);
	managers->engine = engine;
	managers->group = ret;
	managers->callback = callback;
	managers->data = data;
	if (!managers->is_via_sa)
		return collect_start(engine, managers->fabric, managers->ports, &plan, on_sm_infos, managers,
				     ret);

	int r = madfsm_group_start(engine, callback, data, ret);
	if (r == 0)
		madfsm_group_post(*ret, &request, on_sm_info_records, managers);
	return r;
}
