/* SPDX-License-Identifier: BSD-2-Clause */
/* What the wrapper's files share. None of it is in the typelib, so no script can upset a reference count. */
#pragma once

#include "live.h"

#include <netdisc/glib.h>
#include <netdisc/host.h>
#include <netdisc/survey.h>

#include <errno.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */

/*
 * Values are boxed and opaque rather than objects, because a binding cannot then make an empty one. Each is a
 * g_atomic_rc_box, which @clear empties when the last reference goes.
 */
#define NDG_DECLARE_BOX(Type, prefix)                                                                        \
	Type *prefix##_ref(Type *self);                                                                      \
	void prefix##_unref(Type *self);                                                                     \
	G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, prefix##_unref)

#define NDG_DEFINE_BOX(Type, prefix, clear)                                                                  \
	Type *prefix##_ref(Type *self)                                                                       \
	{                                                                                                    \
		return self ? g_atomic_rc_box_acquire(self) : NULL;                                          \
	}                                                                                                    \
	void prefix##_unref(Type *self)                                                                      \
	{                                                                                                    \
		if (self)                                                                                    \
			g_atomic_rc_box_release_full(self, (GDestroyNotify)(clear));                         \
	}                                                                                                    \
	G_DEFINE_BOXED_TYPE(Type, prefix, prefix##_ref, prefix##_unref)

/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes a value from the initialisers of its members. */
#define NDG_BOX(Type, ...) ((Type *)g_atomic_rc_box_dup(sizeof(Type), (&(Type){ __VA_ARGS__ })))

/* A new list, with a new reference to each value. */
static inline GList *ndg_copy_boxes(GList *boxes)
{
	for (const GList *at = boxes; at; at = at->next)
		g_atomic_rc_box_acquire(at->data);
	return g_list_copy(boxes);
}

NDG_DECLARE_BOX(NdgFabric, ndg_fabric)
NDG_DECLARE_BOX(NdgNode, ndg_node)
NDG_DECLARE_BOX(NdgPort, ndg_port)
NDG_DECLARE_BOX(NdgHost, ndg_host)
NDG_DECLARE_BOX(NdgSearch, ndg_search)
NDG_DECLARE_BOX(NdgDiff, ndg_diff)
NDG_DECLARE_BOX(NdgChange, ndg_change)
NDG_DECLARE_BOX(NdgGap, ndg_gap)
NDG_DECLARE_BOX(NdgFinding, ndg_finding)
NDG_DECLARE_BOX(NdgTrace, ndg_trace)
NDG_DECLARE_BOX(NdgSimulator, ndg_simulator)
NDG_DECLARE_BOX(NdgPath, ndg_path)
NDG_DECLARE_BOX(NdgSweep, ndg_sweep)
NDG_DECLARE_BOX(NdgEvent, ndg_event)

/* ---- error.c ---- */

/* Sets @error for the negative errno @code, and returns NULL. */
void *ndg_fail(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether @result is a success. Otherwise it sets @error from @cause. */
bool ndg_succeeded(int result, const struct madfsm_error *cause, GError **error);

/* ---- The graph ---- */

struct NdgFabric {
	struct netdisc_fabric *fabric;
	struct netdisc_tables *tables;
	struct netdisc_counters *counters;
	int64_t counted_us;                  /* the engine's time when it began to read the counters, or 0 */
	struct netdisc_structure *structure; /* inferred when it is first needed */
};

struct NdgNode {
	NdgFabric *owner;
	const struct netdisc_node *node;
};

struct NdgPort {
	NdgFabric *owner;
	const struct netdisc_port *port;
};

/* These give NULL for NULL. The first takes over the reference to @fabric. */
NdgFabric *ndg_fabric_take(struct netdisc_fabric *fabric);
NdgNode *ndg_node_wrap(NdgFabric *owner, const struct netdisc_node *node);
NdgPort *ndg_port_wrap(NdgFabric *owner, const struct netdisc_port *port);
NdgHost *ndg_host_wrap(NdgFabric *owner, const struct netdisc_host *host);

/* A new value that refers to these parts, and to those of @self where they are NULL. */
NdgFabric *ndg_fabric_derive(NdgFabric *self, const struct netdisc_fabric *fabric,
			     const struct netdisc_tables *tables, const struct netdisc_counters *counters);

const struct netdisc_structure *ndg_fabric_get_structure(NdgFabric *self);
bool ndg_fabric_need_tables(const NdgFabric *self, GError **error);

/* The node of @self that has the GUID of @node, which may be of any fabric. */
const struct netdisc_node *ndg_fabric_match_node(NdgFabric *self, const NdgNode *node, GError **error);

/* The library's diff, which lasts as long as @self. */
const struct netdisc_diff *ndg_diff_peek(const NdgDiff *self);

/* ---- Checks and traces, which a file and a live fabric share ---- */

/*
 * The first runs the checks that need neither the firmware, the forwarding tables nor an engine. The second
 * takes over its result, and gives the findings, followed by what the fabric does not show.
 */
struct netdisc_findings *ndg_begin_checks(NdgFabric *fabric, NdgFabric *earlier, bool via_sa);
GList *ndg_end_checks(NdgFabric *fabric, struct netdisc_findings *findings, bool via_sa);

/* Returns an array of struct netdisc_port_pair, whose ports are of @fabric. */
GArray *ndg_pair_ports(NdgFabric *fabric, GList *sources, GList *destinations, GError **error);
GList *ndg_trace_pairs(NdgFabric *fabric, const struct netdisc_tables *tables, const GArray *pairs);
