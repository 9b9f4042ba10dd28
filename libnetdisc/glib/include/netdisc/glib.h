/* SPDX-License-Identifier: BSD-2-Clause */
/* A scan in the manner of GIO, by the rules of <madfsm/glib.h>, and types for g_autoptr(). */
#pragma once

#include <madfsm/glib.h>
#include <netdisc/bfs.h>
#include <netdisc/builder.h>
#include <netdisc/check.h>
#include <netdisc/counters.h>
#include <netdisc/diff.h>
#include <netdisc/format.h>
#include <netdisc/plan.h>
#include <netdisc/routing.h>
#include <netdisc/scan.h>
#include <netdisc/sim.h>
#include <netdisc/structure.h>
#include <netdisc/survey.h>
#include <netdisc/tables.h>
#include <netdisc/trace.h>

MADFSM_BEGIN_DECLS

/*
 * Each object that a caller frees or unreferences has a type named like its struct, as in
 * g_autoptr(netdisc_fabric). Only a program that uses netdisc_sim needs libnetdisc-sim.
 */
#define NETDISC_DEFINE_AUTOPTR(type, release)                                                                \
	typedef struct type type;                                                                            \
	G_DEFINE_AUTOPTR_CLEANUP_FUNC(type, release)

NETDISC_DEFINE_AUTOPTR(netdisc_bfs, netdisc_bfs_free)
NETDISC_DEFINE_AUTOPTR(netdisc_builder, netdisc_builder_free)
NETDISC_DEFINE_AUTOPTR(netdisc_counters, netdisc_counters_unref)
NETDISC_DEFINE_AUTOPTR(netdisc_diff, netdisc_diff_free)
NETDISC_DEFINE_AUTOPTR(netdisc_fabric, netdisc_fabric_unref)
NETDISC_DEFINE_AUTOPTR(netdisc_findings, netdisc_findings_free)
NETDISC_DEFINE_AUTOPTR(netdisc_names, netdisc_names_free)
NETDISC_DEFINE_AUTOPTR(netdisc_plan, netdisc_plan_free)
NETDISC_DEFINE_AUTOPTR(netdisc_routing, netdisc_routing_free)
NETDISC_DEFINE_AUTOPTR(netdisc_sim, netdisc_sim_free)
NETDISC_DEFINE_AUTOPTR(netdisc_structure, netdisc_structure_free)
NETDISC_DEFINE_AUTOPTR(netdisc_tables, netdisc_tables_unref)
NETDISC_DEFINE_AUTOPTR(netdisc_tables_builder, netdisc_tables_builder_free)
NETDISC_DEFINE_AUTOPTR(netdisc_trace, netdisc_trace_free)
NETDISC_DEFINE_AUTOPTR(netdisc_verification, netdisc_verification_free)

#undef NETDISC_DEFINE_AUTOPTR

/* A survey lives on the stack, as in `g_auto(netdisc_survey) survey = { 0 };`. */
typedef struct netdisc_survey netdisc_survey;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(netdisc_survey, netdisc_survey_clear)

/*
 * Starts a scan on the engine of @source, which is from madfsm_source_new(). @options may be NULL. Its
 * `progress` is called with @data, in the source's thread, and never after @callback.
 */
void netdisc_scan_async(GSource *source, const struct netdisc_scan_options *options,
			GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/*
 * Returns the fabric, which the caller unreferences. It may have gaps: see netdisc_fabric_is_complete(). On
 * failure, returns NULL with the G_IO_ERROR for the errno of netdisc_scan_fn, such as NOT_FOUND if the centre
 * of a limited scan was not found.
 */
struct netdisc_fabric *netdisc_scan_finish(GAsyncResult *result, GError **error);

MADFSM_END_DECLS
