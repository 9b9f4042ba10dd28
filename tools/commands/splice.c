/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc splice: folds a rescan into a fabric file. */
#include "fold.h"

#include <netdisc/algebra.h>

static enum cli_status run(struct cli *cli)
{
	return fold_files(cli, netdisc_fabric_splice);
}

const struct command command_splice = {
	.name = "splice",
	.arguments = "BASE PART",
	.summary = "Fold a partial rescan into a fabric file",
	.help = "PART wins wherever it knows. Nodes outside it are kept, unless it shows that they can\n"
		"no longer be reached from where BASE was scanned.\n"
		"\n"
		"Example:\n"
		"  netdisc discover --from leaf07 --hops 1 -o leaf07.snap\n"
		"  netdisc splice fabric.snap leaf07.snap -o fabric.snap\n",
	.min_arguments = 2,
	.max_arguments = 2,
	.groups = CLI_NAMES | CLI_FABRIC_OUTPUT,
	.run = run,
};
