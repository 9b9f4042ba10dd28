/* SPDX-License-Identifier: BSD-2-Clause */
/* The cables that a fabric lacks, to judge by its own pattern. Private to libnetdisc. */
#pragma once

#include "../findings.h"

#include <netdisc/structure.h>

/*
 * Returns a struct missing_cables for each gap that a few-uplinks warning tells of. Its `node` is the lower
 * switch. The caller unreferences the array.
 */
GArray *structure_list_missing_cables(const struct netdisc_structure *structure);
