/* SPDX-License-Identifier: BSD-2-Clause */
/* Proves or refutes the links that a single probe has only claimed. */
#pragma once

#include "state.h"

/* A stage: once it has nothing to do, every link is proven, or leads to a duplicate, or is unknown. */
bool links_check(struct discovery *discovery);
