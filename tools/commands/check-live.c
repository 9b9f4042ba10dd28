/* SPDX-License-Identifier: BSD-2-Clause */
/* The check of a live fabric's subnet managers. */
#include "check.h"

#include <netdisc/manager-check.h>

struct wait {
	bool is_done;
	int error;
	struct madfsm_error cause;
};

static void on_result(int error, const struct madfsm_error *cause, void *data)
{
	struct wait *wait = data;

	if (error)
		wait->cause = *cause;
	wait->error = error;
	wait->is_done = true;
}

bool check_live_managers(struct check *check)
{
	struct madfsm_engine *engine = cli_open_for_scan(check->cli);
	const struct netdisc_manager_check_options options = {
		.flags = cli_is_via_sa(check->cli) ? NETDISC_MANAGER_CHECK_VIA_SA : 0,
	};
	struct wait wait = { 0 };

	wait.error =
		netdisc_manager_check_start_full(engine, check->findings, &options, on_result, &wait, NULL);
	if (wait.error < 0)
		madfsm_error_set(&wait.cause, wait.error, "cannot go on with the check: %s",
				 g_strerror(-wait.error));
	else
		cli_drive(check->cli, &wait.is_done);
	if (wait.error < 0)
		cli_report_failure(check->cli, wait.error, wait.cause.message);
	return wait.error == 0;
}
