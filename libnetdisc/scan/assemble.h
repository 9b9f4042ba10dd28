/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes a fabric of a finished draft. */
#pragma once

#include "state.h"

/* The caller unreferences the result. */
struct netdisc_fabric *assemble(const struct discovery *discovery);
