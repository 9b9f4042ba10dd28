/* SPDX-License-Identifier: BSD-2-Clause */
/* What libibmad calls each of our fields. Every list ends in an empty entry. */
#pragma once

#include "support.h"

#include <infiniband/mad.h>

/* Of an array, libibmad's name is that of the first element. */
struct pair {
	const char *ours;
	enum MAD_FIELDS theirs;
};

struct counterpart {
	const struct madfsm_layout *(*layout)(void);
	const struct pair *pairs[6];
	size_t offset; /* of our struct, where libibmad counts from the start of the MAD */
};

extern const struct counterpart counterparts[];
