/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the value that most items of a list have. Private to libnetdisc. */
#pragma once

#include <stdbool.h>

/*
 * One step of the Boyer-Moore vote, which finds in one pass the value that most items have, if there is one.
 * *@lead starts at 0. Returns whether this item's value becomes the candidate.
 */
static inline bool majority_vote(unsigned *lead, bool is_for_candidate)
{
	const bool takes_over = !*lead;

	*lead = takes_over || is_for_candidate ? *lead + 1 : *lead - 1;
	return takes_over;
}
