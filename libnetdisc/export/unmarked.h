/* SPDX-License-Identifier: BSD-2-Clause */
/* The warnings that neither a picture nor a report's map marks. */
#pragma once

#include <netdisc/check.h>

/* Names and firmware are often wrong on hundreds of nodes, whose marks would hide those on the cables. */
static inline bool finding_kind_is_left_unmarked(enum netdisc_finding_kind kind)
{
	return kind == NETDISC_FINDING_NO_DESCRIPTION || kind == NETDISC_FINDING_FIRMWARE_MISMATCH;
}
