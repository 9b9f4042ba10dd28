/* SPDX-License-Identifier: BSD-2-Clause */
/* Combines the fabric files that a command was given, for merge, splice and diff. */
#pragma once

#include "cli.h"

/*
 * Replaces both fabrics by ones that give each adapter the same GUID. That is needed when one file knows an
 * adapter only by the GUID of a port.
 */
void fold_align(Fabric **a, Fabric **b);

typedef int (*fold_fn)(const Fabric *older, const Fabric *newer, Fabric **ret);

/* Combines the files that the arguments name, from the first to the last, and writes the result. */
enum cli_status fold_files(struct cli *cli, fold_fn fold);
