/* SPDX-License-Identifier: BSD-2-Clause */
/* A random program on a random fabric, which checks the engine's promises as it goes. */
#pragma once

#include <stdint.h>

/* Returns a digest of all that the callbacks reported, which depends only on @seed. */
uint64_t chaos_run(uint32_t seed);
