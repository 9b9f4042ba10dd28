/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the subnet managers, and asks them or the SA for their states. */
#include <netdisc/manager-check.h>

#include "../analysis/findings.h"
#include "collector.h"

#include <errno.h>

enum { STATE_UNKNOWN = -1 };

struct netdisc_manager_check {
	struct madfsm_group *group;
	struct netdisc_findings *findings;
	netdisc_manager_check_fn callback;
	void *data;
	bool is_via_sa;
	bool is_one_plane; /* of several, and a manager has configured the local port */
	GPtrArray *ports;  /* that run a manager */
	int states[];      /* for each of them, MADFSM_SM_STATE_* or STATE_UNKNOWN */
};

static void decode_sm_info(const struct agent *agent, const void *info)
{
	struct netdisc_manager_check *check = agent->data;

	check->states[agent->position] = madfsm_sm_info_get_sm_state(info);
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
	struct netdisc_manager_check *check = data;
	int count = madfsm_reply_count_records(reply, sizeof(struct madfsm_sm_info_record));

	for (int i = 0; i < count; i++) {
		const struct madfsm_sm_info_record *record = madfsm_reply_get_record(reply, i);
		const struct netdisc_port *port = netdisc_fabric_find_lid(
			check->findings->fabric, madfsm_sm_info_record_get_lid(record), NULL);
		unsigned position;

		if (g_ptr_array_find(check->ports, port, &position))
			check->states[position] =
				madfsm_sm_info_get_sm_state(madfsm_sm_info_record_get_sm_info(record));
	}
}

static bool runs_manager(const struct netdisc_port *port)
{
	const struct madfsm_port_info *info = netdisc_port_get_info(port);

	return port == port_get_base(port) && info &&
	       madfsm_port_info_get_capability_mask(info) & MADFSM_PORT_CAP_IS_SM;
}

static void append_manager(GString *list, const struct netdisc_port *port, int state)
{
	g_autofree char *place = place_describe(port);

	g_string_append_printf(list, "%s%s", list->len ? ", " : "", place);
	if (state != STATE_UNKNOWN && state != MADFSM_SM_STATE_MASTER)
		g_string_append_printf(list, " (%s)",
				       madfsm_sm_state_to_label(state) ?: "in an unknown state");
}

static void judge(const struct netdisc_manager_check *check)
{
	g_autoptr(GString) masters = g_string_new(NULL), others = g_string_new(NULL),
			   silent = g_string_new(NULL);
	struct netdisc_findings *findings = check->findings;
	unsigned n_masters = 0;

	for (unsigned i = 0; i < check->ports->len; i++) {
		int state = check->states[i];
		bool is_master = state == MADFSM_SM_STATE_MASTER;

		append_manager(is_master                ? masters
			       : state == STATE_UNKNOWN ? silent
							: others,
			       check->ports->pdata[i], state);
		n_masters += is_master;
	}
	if (silent->len)
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL, "subnet managers %s: %s",
			     check->is_via_sa ? "whose state the SA did not tell"
					      : "that did not tell their state",
			     silent->str);
	if (n_masters > 1)
		findings_add(findings, NETDISC_FINDING_MULTIPLE_MASTERS, NULL, NULL,
			     "%u subnet managers act as master: %s", n_masters, masters->str);
	if (n_masters || silent->len)
		return;
	/* Only a master's SA answers, so there is a master even if the SA hides it. */
	if (check->is_via_sa)
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			     "the SA does not show which subnet manager is master");
	else if (check->is_one_plane)
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			     "no master subnet manager was found on this plane, but one may run on another");
	else if (!netdisc_fabric_is_complete(findings->fabric))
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

static void check_free(struct netdisc_manager_check *check)
{
	g_ptr_array_unref(check->ports);
	g_free(check);
}

static void on_collected(int error, const struct madfsm_error *cause, void *data)
{
	struct netdisc_manager_check *check = data;

	if (!error)
		judge(check);
	check->callback(error, cause, check->data);
	check_free(check);
}

static int ask_sa(struct madfsm_engine *engine, struct netdisc_manager_check *check)
{
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = MADFSM_METHOD_GET_TABLE,
		.attribute = MADFSM_ATTR_SM_INFO_RECORD,
	};
	int r = madfsm_group_start(engine, on_collected, check, &check->group);

	if (r == 0)
		madfsm_group_post(check->group, &request, on_sm_info_records, check);
	return r;
}

static bool is_one_plane(struct madfsm_engine *engine)
{
	struct madfsm_local_port local;

	return madfsm_engine_get_port(engine, &local) == 0 && local.n_planes > 1 && local.sm_lid;
}

static int start(struct madfsm_engine *engine, struct netdisc_findings *findings, bool is_via_sa,
		 netdisc_manager_check_fn callback, void *data, struct netdisc_manager_check **ret)
{
	if (!callback)
		return -EINVAL;

	GPtrArray *ports = g_ptr_array_new();
	FOR_EACH_NODE(node, findings->fabric)
		FOR_EACH_PORT(port, node)
			if (runs_manager(port))
				g_ptr_array_add(ports, (void *)port);

	struct netdisc_manager_check *check = g_malloc(sizeof *check + ports->len * sizeof *check->states);
	*check = (struct netdisc_manager_check){ .findings = findings,
						 .callback = callback,
						 .data = data,
						 .is_via_sa = is_via_sa,
						 .is_one_plane = is_one_plane(engine),
						 .ports = ports };
	for (unsigned i = 0; i < ports->len; i++)
		check->states[i] = STATE_UNKNOWN;

	int r = is_via_sa ? ask_sa(engine, check)
			  : collect_start(engine, findings->fabric, ports, &plan, on_collected, check,
					  &check->group);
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
	return start(engine, findings, false, callback, data, ret);
}

int netdisc_manager_check_start_via_sa(struct madfsm_engine *engine, struct netdisc_findings *findings,
				       netdisc_manager_check_fn callback, void *data,
				       struct netdisc_manager_check **ret)
{
	return start(engine, findings, true, callback, data, ret);
}

void netdisc_manager_check_cancel(struct netdisc_manager_check *check)
{
	madfsm_group_cancel(check->group);
}
