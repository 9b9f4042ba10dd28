/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the subnet managers, and asks them or the SA for their states. */
#include <netdisc/manager-check.h>

#include "../graph/lookup.h"
#include "collector.h"
#include "manager-states.h"

#include <errno.h>

struct netdisc_manager_check {
	struct madfsm_group *group;
	struct netdisc_findings *findings;
	netdisc_manager_check_fn callback;
	void *data;
	struct manager_states *managers;
};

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

bool port_runs_manager(const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port);

	return port == port_get_base(port) && info &&
	       madfsm_port_info_get_capability_mask(info) & MADFSM_PORT_CAP_IS_SM;
}

static void append_manager(GString *list, const struct netdisc_port *port, int state)
{
	g_autofree char *place = place_describe(port);

	g_string_append_printf(list, "%s%s", list->len ? ", " : "", place);
	if (state != MANAGER_STATE_UNKNOWN && state != MADFSM_SM_STATE_MASTER)
		g_string_append_printf(list, " (%s)",
				       madfsm_sm_state_to_label(state) ?: "in an unknown state");
}

/* Whether every manager in sight has said that it is not the master. */
static bool all_deny_being_master(const struct manager_states *managers)
{
	for (unsigned i = 0; i < managers->ports->len; i++)
		if (managers->states[i] == MADFSM_SM_STATE_MASTER ||
		    managers->states[i] == MANAGER_STATE_UNKNOWN)
			return false;
	return true;
}

/* A part of a fabric may lack the manager's port, and most formats do not keep a port's capabilities. */
static bool shows_every_manager(const struct netdisc_fabric *fabric)
{
	if (!netdisc_fabric_is_complete(fabric) || netdisc_fabric_count_unknown_ports(fabric, NULL))
		return false;
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer && !netdisc_port_get_info(port_get_base(port)))
				return false;
	return true;
}

static bool sees_whole_subnet(const struct manager_states *managers)
{
	return !managers->is_via_sa && !managers->is_one_plane && shows_every_manager(managers->fabric);
}

bool manager_states_lack_master(const struct manager_states *managers)
{
	return all_deny_being_master(managers) &&
	       (sees_whole_subnet(managers) || managers->sa == SA_IS_SILENT);
}

/* The local port keeps the LID of its last master, which is where to look for the cause. */
static void append_last_master(GString *text, const struct netdisc_fabric *fabric)
{
	const struct netdisc_port *local =
		fabric_find_node_port(fabric, fabric->origin.node_guid, fabric->origin.port);
	const struct madfsm_port_info *info = local ? netdisc_port_get_info(local) : NULL;
	const uint16_t lid = info ? madfsm_port_info_get_master_sm_lid(info) : 0;
	const struct netdisc_port *port = lid ? netdisc_fabric_find_lid(fabric, lid, NULL) : NULL;

	if (port)
		place_append(text, "; the last master was ", port);
	else if (lid)
		g_string_append_printf(text, "; the last master had LID %u", lid);
}

static void add_no_master(const struct manager_states *managers, const GString *others,
			  struct netdisc_findings *findings)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (others->len)
		g_string_append_printf(text, "no subnet manager is master: %s", others->str);
	else if (sees_whole_subnet(managers))
		g_string_append(text, "no port runs a subnet manager; start one, such as opensm");
	else
		g_string_append(text, "no port in sight runs a subnet manager");
	if (!sees_whole_subnet(managers)) {
		g_string_append(text, ", and no SA answers");
		append_last_master(text, managers->fabric);
	}
	findings_add(findings, NETDISC_FINDING_NO_MASTER, NULL, NULL, "%s", text->str);
}

static const char *explain_hidden_master(const struct manager_states *managers)
{
	/* Only a master's SA answers, so there is a master even if the SA hides it. */
	if (managers->is_via_sa)
		return "the SA does not show which subnet manager is master";
	if (managers->is_one_plane)
		return "no master subnet manager was found on this plane, but one may run on another";
	return "no master subnet manager was found, but one may run in the part that was not seen";
}

void manager_states_judge(const struct manager_states *managers, struct netdisc_findings *findings)
{
	g_autoptr(GString) masters = g_string_new(NULL), others = g_string_new(NULL),
			   silent = g_string_new(NULL);
	unsigned n_masters = 0;

	for (unsigned i = 0; i < managers->ports->len; i++) {
		int state = managers->states[i];
		bool is_master = state == MADFSM_SM_STATE_MASTER;

		append_manager(is_master                        ? masters
			       : state == MANAGER_STATE_UNKNOWN ? silent
								: others,
			       managers->ports->pdata[i], state);
		n_masters += is_master;
	}
	if (silent->len)
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL, "subnet managers %s: %s",
			     managers->is_via_sa ? "whose state the SA did not tell"
						 : "that did not tell their state",
			     silent->str);
	if (n_masters > 1)
		findings_add(findings, NETDISC_FINDING_MULTIPLE_MASTERS, NULL, NULL,
			     "%u subnet managers act as master: %s", n_masters, masters->str);
	if (manager_states_lack_master(managers))
		add_no_master(managers, others, findings);
	else if (all_deny_being_master(managers))
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL, "%s",
			     explain_hidden_master(managers));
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
	return all_deny_being_master(managers) && !sees_whole_subnet(managers) &&
	       managers->sa != SA_ANSWERS && managers->fabric->nodes->len > 1;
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
	if (!madfsm_engine_get_failure(managers->engine, &failure))
		madfsm_error_set(&failure, r, "cannot ask the SA: %s", g_strerror(-r));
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

static void check_free(struct netdisc_manager_check *check)
{
	manager_states_free(check->managers);
	g_free(check);
}

static void on_collected(int error, const struct madfsm_error *cause, void *data)
{
	struct netdisc_manager_check *check = data;

	if (!error)
		manager_states_judge(check->managers, check->findings);
	check->callback(error, cause, check->data);
	check_free(check);
}

int netdisc_manager_check_start_full(struct madfsm_engine *engine, struct netdisc_findings *findings,
				     const struct netdisc_manager_check_options *options,
				     netdisc_manager_check_fn callback, void *data,
				     struct netdisc_manager_check **ret)
{
	const unsigned flags = options ? options->flags : 0;

	if (!callback || flags & ~NETDISC_MANAGER_CHECK_VIA_SA || (options && !RESERVED_IS_ZERO(options)))
		return -EINVAL;

	g_autoptr(GPtrArray) ports = fabric_list_managers(findings->fabric);
	struct netdisc_manager_check *check = g_new(struct netdisc_manager_check, 1);
	*check = (struct netdisc_manager_check){ NULL, findings, callback, data,
						 manager_states_new(findings->fabric, ports,
								    flags & NETDISC_MANAGER_CHECK_VIA_SA) };

	int r = manager_states_read(engine, check->managers, on_collected, check, &check->group);
	if (r < 0)
		check_free(check);
	else if (ret)
		*ret = check;
	return r;
}

int netdisc_manager_check_start(struct madfsm_engine *engine, struct netdisc_findings *findings,
				netdisc_manager_check_fn callback, void *data,
				struct netdisc_manager_check **ret)
{
	return netdisc_manager_check_start_full(engine, findings, NULL, callback, data, ret);
}

void netdisc_manager_check_cancel(struct netdisc_manager_check *check)
{
	madfsm_group_cancel(check->group);
}
