/* SPDX-License-Identifier: BSD-2-Clause */
/* Sets of counters, inside libnetdisc. */
#pragma once

#include <netdisc/counters.h>

#include <glib.h>

typedef struct netdisc_counters Counters;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, netdisc_counters_unref)

static inline GArray *port_counters_array_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct netdisc_port_counters));
}

/* Takes ownership of @ports, which port_counters_array_new() has made. */
struct netdisc_counters *counters_new_take(GArray *ports);

/* Whether a port that stayed silent was asked on SL 0, because the SA gave no path to it. */
bool counters_lack_paths(const struct netdisc_counters *counters);
void counters_set_lack_paths(struct netdisc_counters *counters, bool lack_paths);
