/* SPDX-License-Identifier: BSD-2-Clause */
/* What all folders of libmadfsm share. */
#pragma once

#include <madfsm/base.h>

enum { US_PER_MS = 1000 };

static inline bool words_are_zero(const uint64_t *words, size_t n_words)
{
	while (n_words && !words[n_words - 1])
		n_words--;
	return !n_words;
}

/* A caller that could leave rubbish there would break once a later release gave it a meaning. */
#define RESERVED_IS_ZERO(object)                                                                             \
	words_are_zero((object)->reserved, sizeof(object)->reserved / sizeof(uint64_t))
