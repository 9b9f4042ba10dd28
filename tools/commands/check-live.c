/* SPDX-License-Identifier: BSD-2-Clause */
/* The check of a live fabric's subnet managers. */
#include "check.h"

#include <netdisc/manager-check.h>

static void on_result(int error, const struct madfsm_error *cause, void *data)
{
	cli_end_wait(data, error, cause, NULL);
}

bool check_live_managers(struct check *check)
{
	struct madfsm_engine *engine = cli_open_for_scan(check->cli);
	const struct netdisc_manager_check_options options = {
		.flags = cli_is_via_sa(check->cli) ? NETDISC_MANAGER_CHECK_VIA_SA : 0,
	};
	struct cli_wait wait = { 0 };
	const int started =
		netdisc_manager_check_start_full(engine, check->findings, &options, on_result, &wait, NULL);

	if (cli_await(check->cli, &wait, started, "go on with the check") < 0)
		cli_report_failure(check->cli, wait.error, wait.cause.message);
	return wait.error == 0;
}
