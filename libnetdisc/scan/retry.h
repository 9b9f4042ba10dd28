/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks again what went unanswered. */
#pragma once

#include "state.h"

/* A stage: once it has nothing to do, every question has its answer or has had all its tries. */
bool retry_questions(struct discovery *discovery);
