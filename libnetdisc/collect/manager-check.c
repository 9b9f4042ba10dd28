/* SPDX-License-Identifier: BSD-2-Clause */
/* The public check of the subnet managers, which reads their states and then judges them. */
#include <netdisc/manager-check.h>

#include "manager-states.h"

#include <errno.h>

struct netdisc_manager_check {
	struct madfsm_group *group;
	struct netdisc_findings *findings;
	netdisc_manager_check_fn callback;
	void *data;
	struct manager_states *managers;
};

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
