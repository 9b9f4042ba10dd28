/* SPDX-License-Identifier: BSD-2-Clause */
/* What the tests of libnetdisc share: scoped cleanup, and changes to a simulator that must succeed. */
#pragma once

#include <netdisc/builder.h>
#include <netdisc/diff.h>
#include <netdisc/sim.h>

#include <glib.h>

typedef struct netdisc_builder Builder;
typedef struct netdisc_diff Diff;
typedef struct netdisc_fabric Fabric;
typedef struct netdisc_sim Sim;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, netdisc_builder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, netdisc_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fabric, netdisc_fabric_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sim, netdisc_sim_free)

G_GNUC_PRINTF(2, 3) static inline void sim_apply(Sim *sim, const char *format, ...)
{
	struct madfsm_error error;
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *changes = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (netdisc_sim_apply(sim, changes, &error) < 0)
		g_error("%s", error.message);
}

/* On failure, this shows the whole of @text. */
#define assert_contains(text, words) g_assert_cmpstr(strstr(text, words) ? (words) : (text), ==, words)
