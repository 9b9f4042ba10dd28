/* SPDX-License-Identifier: BSD-2-Clause */
/* The trials of netdisc doctor that need SMPs: the local port, its planes and its neighbour. */
#include "doctor-trials.h"

#include <errno.h>

/* A wrong M_Key silences only SMPs. An adapter that has hung also ignores a request for its own counters. */
static bool are_gmps_silent(const struct trials *trials)
{
	const struct madfsm_local_port *port = &trials->report->port;
	struct madfsm_port_counters selection;
	struct madfsm_request request = make_counter_request(&selection, MAX(port->number, 1));
	g_autoptr(Reply) reply = NULL;

	return port_is_configured(port) &&
	       !find_address_of_lid(trials->engine, port->lid, port->guid, &request.to) &&
	       ask_and_wait(trials->engine, &request, &reply, NULL) == -ETIMEDOUT;
}

static int ask_node(struct trials *trials, struct madfsm_route route, union attribute *ret,
		    struct outcome *outcome)
{
	struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
					  .attribute = MADFSM_ATTR_NODE_INFO,
					  .route = &route };
	const struct madfsm_node_info *info = &ret->node_info;
	union attribute description;
	const int r = trial_measure(trials, &request, ret, outcome);

	if (r < 0)
		return r;
	request.attribute = MADFSM_ATTR_NODE_DESCRIPTION;

	const bool has_description =
		route.hops && ask_attribute(trials->engine, &request, &description, NULL) == 0;
	g_autofree char *name = route.hops
					? trial_name_node(trials, info, has_description ? &description : NULL)
					: g_strdup(LOCAL_NAME);
	return madfsm_error_set(&outcome->words, 0, "%s port %u (vendor 0x%x, device 0x%x)", name,
				madfsm_node_info_get_local_port_num(info),
				madfsm_node_info_get_vendor_id(info), madfsm_node_info_get_device_id(info));
}

enum verdict try_local_smp(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_umad_inspection *report = trials->report;
	union attribute answer;

	if (cli_is_via_sa(trials->cli))
		return CONCLUDE(outcome, SKIPPED, NULL, "--via sa sends no SMP");
	if (report->qp0_result)
		return CONCLUDE(outcome, FAILED, report->qp0_error.message, "the port's QP0 cannot be used");

	const int r = ask_node(trials, (struct madfsm_route){ 0 }, &answer, outcome);
	if (r == -EPROTONOSUPPORT || r == -EINVAL)
		return trial_fail(
			outcome,
			"A virtual function refuses SMPs: use --via sa there. On another port, check --m-key.");
	if (r < 0) {
		/* The engine has given up on the port, which may still carry GMPs. */
		madfsm_engine_reopen(trials->engine, NULL);
		trials->has_hung = are_gmps_silent(trials);
		if (trials->has_hung)
			return CONCLUDE(
				outcome, FAILED,
				"The adapter or its driver has hung: look in dmesg, and reload the driver.",
				"this adapter answers neither an SMP nor a request for its own counters");
		return trial_fail(
			outcome,
			"If the subnet uses an M_Key, give it with --m-key. Otherwise the adapter or its driver has hung: look in dmesg, and reload the driver.");
	}
	trials->has_local_smp = true;
	return PASSED;
}

enum verdict try_planes(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_local_port *port = &trials->report->port;
	g_autofree char *down = cli_describe_down_planes(port);

	if (down)
		return CONCLUDE(
			outcome, FAILED,
			"Check this host's cable, and that each plane's switch is on and its port is enabled.",
			"%s", down);
	return CONCLUDE(outcome, PASSED, NULL, "all %u have a link", port->n_planes);
}

enum verdict try_neighbour(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_local_port *port = &trials->report->port;
	union attribute answer;

	if (trials->report->phys_state == MADFSM_PHYS_STATE_DISABLED)
		return CONCLUDE(outcome, FAILED,
				"Enable it with ibportstate, or choose another port with -C and -P.",
				"the port is disabled");
	if (port->state == MADFSM_PORT_STATE_DOWN)
		return CONCLUDE(outcome, FAILED,
				"Check this host's cable, and that the switch is on and its port is enabled.",
				"the port has no link");
	if (!trials->has_local_smp)
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs SMPs");
	if (!port->number)
		return CONCLUDE(outcome, SKIPPED, NULL, "this is a switch's own port 0, which has no cable");
	if (ask_node(trials, (struct madfsm_route){ 1, { 0, port->number } }, &answer, outcome) < 0)
		return trial_fail(
			outcome,
			"A node ignores SMPs with the wrong M_Key, and counts them as violations. Give the subnet's key with --m-key, or use --via sa if each port has its own. If there is no M_Key, the switch may have hung.");
	trials->has_neighbour = true;
	trials->neighbour = answer.node_info;
	return PASSED;
}
