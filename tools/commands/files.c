/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads, folds and writes the fabrics that a command was given. */
#include "files.h"

enum cli_status files_finish(struct cli *cli, const Fabric *fabric)
{
	return cli_write(cli, fabric) ? cli_report_problems(fabric, NULL) : STATUS_FAILED;
}

static void replace(Fabric **place, Fabric *fabric)
{
	netdisc_fabric_unref(*place);
	*place = fabric;
}

void files_align(Fabric **a, Fabric **b)
{
	replace(a, netdisc_fabric_identify(*a, *b));
	replace(b, netdisc_fabric_identify(*b, *a));
}

enum cli_status files_fold(struct cli *cli, fold_fn fold)
{
	g_autoptr(Fabric) result = cli_load(cli, cli->arguments[0]);

	if (!result)
		return STATUS_FAILED;
	for (unsigned i = 1; i < cli->n_arguments; i++) {
		g_autoptr(Fabric) next = cli_load(cli, cli->arguments[i]);
		int64_t time_us = next ? netdisc_fabric_get_time_us(next) : 0;
		Fabric *folded;

		if (!next)
			return STATUS_FAILED;
		/* Text keeps whole seconds. */
		if (time_us >= 0 && time_us + G_USEC_PER_SEC < netdisc_fabric_get_time_us(result))
			cli_warn(
				"%s was captured earlier than the file before it, and still wins; name the oldest first",
				cli->arguments[i]);
		files_align(&result, &next);
		if (fold(result, next, &folded) < 0)
			return cli_fail("%s takes the fabric beyond the limit of %d nodes or %d ports",
					cli->arguments[i], NETDISC_MAX_NODES, NETDISC_MAX_PORTS);
		replace(&result, folded);
	}
	return files_finish(cli, result);
}
