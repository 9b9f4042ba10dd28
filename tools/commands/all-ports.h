/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans from all local ports at once, and sorts the results into subnets. */
#pragma once

#include "cli.h"

/* Returns a fabric for each subnet, which the caller unreferences. A port that failed makes *@status partial.
 */
GPtrArray *all_ports_scan(struct cli *cli, const struct netdisc_scan_options *options,
			  enum cli_status *status);

/* Writes them one after another on standard output, or each to a file of its own. */
bool all_ports_write(struct cli *cli, const GPtrArray *subnets);
