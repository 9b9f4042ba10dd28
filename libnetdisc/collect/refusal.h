/* SPDX-License-Identifier: BSD-2-Clause */
/* Says why an engine refused to start something. Private to libnetdisc. */
#pragma once

#include <madfsm/engine.h>

#include <glib.h>

/* If the local port has failed, the message is that failure. Otherwise it is @action and the errno's text. */
static inline void explain_refusal(const struct madfsm_engine *engine, int code, const char *action,
				   struct madfsm_error *error)
{
	if (madfsm_engine_get_failure(engine, error) == 0)
		madfsm_error_set(error, code, "%s: %s", action, g_strerror(-code));
}
