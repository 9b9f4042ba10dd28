/* SPDX-License-Identifier: BSD-2-Clause */
/* The option --ignore of the commands that report findings or changes. */
#pragma once

#include "cli.h"

/* The row of the option, which collects its values in @lists. */
#define IGNORE_FINDINGS_OPTION(lists)                                                                        \
	{                                                                                                    \
		"ignore", "KIND,...", "Leave out these kinds of finding, such as slow-link", .list = (lists) \
	}

/*
 * Sets bit N of *@ret for each enum netdisc_finding_kind N in @lists, which may be NULL. The first function
 * takes the kinds that a check can find, and the second those that only a plan can show.
 */
bool kinds_parse_ignored(const GPtrArray *lists, uint64_t *ret);
bool kinds_parse_cables(const GPtrArray *lists, uint64_t *ret);

/* Takes all kinds of findings unless @ret_findings is NULL, and of changes unless @ret_changes is. */
bool kinds_parse_either(const GPtrArray *lists, uint64_t *ret_findings, unsigned *ret_changes);
