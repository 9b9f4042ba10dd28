/* SPDX-License-Identifier: BSD-2-Clause */
/* The option --ignore of the commands that report findings or changes. */
#pragma once

#include "cli.h"

/* The row of the option, which collects its values in @lists. */
#define IGNORE_FINDINGS_OPTION(lists)                                                                        \
	{                                                                                                    \
		"ignore", "KIND,...", "Leave out these kinds of finding, such as slow-link", .list = (lists) \
	}

/* Sets bit N of *@ret for each enum netdisc_finding_kind N in @lists, which may be NULL. */
bool kinds_parse_ignored(const GPtrArray *lists, uint64_t *ret);

/* Likewise, and for each enum netdisc_change_kind. The kinds of a result that is NULL are refused. */
bool kinds_parse_either(const GPtrArray *lists, uint64_t *ret_findings, unsigned *ret_changes);
