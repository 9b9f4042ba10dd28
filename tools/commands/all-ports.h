/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans from all local ports at once, and sorts the results into subnets. */
#pragma once

#include "cli.h"

/*
 * Returns an array with a fabric for each subnet, which the caller unreferences, or NULL if no scan
 * succeeded. If only some ports failed, *@status becomes STATUS_PARTIAL.
 */
GPtrArray *all_ports_scan(struct cli *cli, const struct netdisc_scan_options *options,
			  enum cli_status *status);

/* Writes the subnets one after another on standard output, or each to a file of its own. */
bool all_ports_write(struct cli *cli, const GPtrArray *subnets);
