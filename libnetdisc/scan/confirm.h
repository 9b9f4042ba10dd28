/* SPDX-License-Identifier: BSD-2-Clause */
/* Confirms routes. */
#pragma once

#include "state.h"

/* A stage: once it has nothing to do, every node's route has been confirmed after that node's last answer. */
bool confirm_routes(struct discovery *discovery);
