/* SPDX-License-Identifier: BSD-2-Clause */
/* Judges the subnet managers' states: there should be exactly one master. */
#include "../graph/lookup.h"
#include "manager-states.h"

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

bool manager_states_may_hide_master(const struct manager_states *managers)
{
	return all_deny_being_master(managers) && !sees_whole_subnet(managers);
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
