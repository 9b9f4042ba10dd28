/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks that a subnet has exactly one master subnet manager. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

/* @error is 0, -ECANCELED if the engine was freed, or the error of the local port. */
typedef void (*netdisc_check_fn)(int error, void *data);

/*
 * Asks each port that has the IsSM capability for its SMInfo, by directed route and by the engine's rules.
 * The fabric must have been scanned through @engine's port, and @findings must last until the callback, which
 * comes within the engine's timeout. Fails as madfsm_engine_add_timer() does.
 */
int netdisc_check_managers(struct madfsm_engine *engine, struct netdisc_findings *findings,
			   netdisc_check_fn callback, void *data);

MADFSM_END_DECLS
