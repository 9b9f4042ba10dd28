/* SPDX-License-Identifier: BSD-2-Clause */
/* The timeout for a table of the SA that covers the whole subnet. */
#pragma once

#include <madfsm/engine.h>

#include <glib.h>

/* A full subnet's PortInfoRecords are some 100,000 MADs, and the timeout must cover them all. */
static inline unsigned sa_get_table_timeout_ms(struct madfsm_engine *engine)
{
	enum { FACTOR = 8, MAX_TIMEOUT_MS = 60 * 60 * 1000 };

	return (unsigned)MIN(madfsm_engine_get_option(engine, MADFSM_OPTION_TIMEOUT_MS) * FACTOR,
			     MAX_TIMEOUT_MS);
}
