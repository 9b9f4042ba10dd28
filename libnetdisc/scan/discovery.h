/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs one discovery by directed routes. */
#pragma once

#include "state.h"

/* The discovery frees itself before its one callback. Fails as madfsm_engine_post() does. */
int discovery_start(struct madfsm_engine *engine, const struct discovery_plan *plan, struct discovery **ret);

void discovery_cancel(struct discovery *discovery);
