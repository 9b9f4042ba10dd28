/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc merge: the union of fabric files. */
#include "fold.h"

#include <netdisc/algebra.h>

static enum cli_status run(struct cli *cli)
{
	return fold_files(cli, netdisc_fabric_merge);
}

const struct command command_merge = {
	.name = "merge",
	.arguments = "FILE...",
	.summary = "Join fabric files into one",
	.help = "A later file wins wherever it knows, so name the oldest first. No node is dropped:\n"
		"to drop those that a rescan shows to be gone, use 'netdisc splice'.\n"
		"\n"
		"Example:\n"
		"  netdisc merge east.snap west.snap -o both.snap\n",
	.min_arguments = 1,
	.max_arguments = G_MAXUINT,
	.groups = CLI_NAMES | CLI_FABRIC_OUTPUT,
	.run = run,
};
