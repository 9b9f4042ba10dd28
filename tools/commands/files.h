/* SPDX-License-Identifier: BSD-2-Clause */
/* What the commands on fabric files share. */
#pragma once

#include "cli.h"

/* Writes a result and warns of its problems. Returns the exit status. */
enum cli_status files_finish(struct cli *cli, const Fabric *fabric);

/*
 * Replaces both fabrics by ones that agree on an adapter's GUID, where one input names it by a port's alone.
 */
void files_align(Fabric **a, Fabric **b);

typedef int (*fold_fn)(const Fabric *older, const Fabric *newer, Fabric **ret);

/* Folds the files that the arguments name, from the first to the last, and finishes with the result. */
enum cli_status files_fold(struct cli *cli, fold_fn fold);
