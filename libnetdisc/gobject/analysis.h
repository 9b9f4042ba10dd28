/* SPDX-License-Identifier: BSD-2-Clause */
/* What is worked out from fabrics: their algebra, the checks and traces. The rules of graph.h hold. */
#pragma once

#include "graph.h"

#pragma GCC visibility push(default)

typedef struct NdgDiff NdgDiff;
typedef struct NdgChange NdgChange;
typedef struct NdgGap NdgGap;
typedef struct NdgFinding NdgFinding;
typedef struct NdgTrace NdgTrace;

GType ndg_diff_get_type(void);
GType ndg_change_get_type(void);
GType ndg_gap_get_type(void);
GType ndg_finding_get_type(void);
GType ndg_trace_get_type(void);

/* ---- The algebra, as in <netdisc/algebra.h>. The results have neither tables nor counters ---- */

gboolean ndg_fabric_equal(NdgFabric *self, NdgFabric *other);
NdgFabric *ndg_fabric_merge(NdgFabric *self, NdgFabric *newer, GError **error);
NdgFabric *ndg_fabric_splice(NdgFabric *self, NdgFabric *part, GError **error);

/**
 * ndg_fabric_cut:
 * @guids: (array length=n_guids): the nodes to keep, with all that lies within @hops links of them
 */
NdgFabric *ndg_fabric_cut(NdgFabric *self, const guint64 *guids, gsize n_guids, guint hops, GError **error);

/* ---- Differences, as in <netdisc/diff.h> ---- */

NdgDiff *ndg_fabric_diff(NdgFabric *self, NdgFabric *newer);

/**
 * ndg_diff_get_changes:
 * Returns: (transfer full) (element-type NdgChange): one for each physical event
 */
GList *ndg_diff_get_changes(NdgDiff *self);

/**
 * ndg_diff_get_unseen:
 * Returns: (transfer full) (element-type NdgGap): the parts that the newer fabric could not see
 */
GList *ndg_diff_get_unseen(NdgDiff *self);

/**
 * ndg_diff_get_learned:
 * Returns: (transfer full) (element-type NdgGap): the parts that the older fabric could not see
 */
GList *ndg_diff_get_learned(NdgDiff *self);

const char *ndg_change_get_kind(NdgChange *self);
char *ndg_change_get_text(NdgChange *self);
char *ndg_change_to_json(NdgChange *self);

/**
 * ndg_change_get_node:
 * Returns: (nullable): the node that changed, as the newer or the older fabric has it
 */
NdgNode *ndg_change_get_node(NdgChange *self, gboolean newer);

/**
 * ndg_change_get_port:
 * Returns: (nullable): the port that changed, as the newer or the older fabric has it
 */
NdgPort *ndg_change_get_port(NdgChange *self, gboolean newer);

/* "unseen" or "learned". */
const char *ndg_gap_get_kind(NdgGap *self);
char *ndg_gap_get_text(NdgGap *self);
char *ndg_gap_to_json(NdgGap *self);
NdgNode *ndg_gap_get_cause(NdgGap *self);

/**
 * ndg_gap_get_nodes:
 * Returns: (transfer full) (element-type NdgNode): those that the other fabric lacks, nearest first
 */
GList *ndg_gap_get_nodes(NdgGap *self);

/* ---- Checks, as in <netdisc/check.h> ---- */

/**
 * ndg_fabric_get_problems:
 * Returns: (transfer full) (element-type NdgFinding): one for each problem that its scan met
 */
GList *ndg_fabric_get_problems(NdgFabric *self);

/**
 * ndg_fabric_check:
 * @earlier: (nullable): names what is silent now, and has the counters to compare with
 * @routing: whether to judge the fabric's forwarding tables too
 * Returns: (transfer full) (element-type NdgFinding): in the order of the checks
 */
GList *ndg_fabric_check(NdgFabric *self, NdgFabric *earlier, gboolean routing, GError **error);

/**
 * ndg_fabric_save_report:
 * @path: (type filename): the HTML file to replace
 * @earlier: (nullable): as for ndg_fabric_check(); the report also shows the changes since then
 * @routing: whether to judge the fabric's forwarding tables too
 * @title: (nullable): the report's heading
 */
gboolean ndg_fabric_save_report(NdgFabric *self, const char *path, NdgFabric *earlier, gboolean routing,
				const char *title, GError **error);

const char *ndg_finding_get_kind(NdgFinding *self);
const char *ndg_finding_get_text(NdgFinding *self);
const char *ndg_finding_to_json(NdgFinding *self);

/* "finding", "warning" or "unchecked". */
const char *ndg_finding_get_level(NdgFinding *self);

/**
 * ndg_finding_get_port:
 * Returns: (nullable): where it is, unless it is about the fabric as a whole
 */
NdgPort *ndg_finding_get_port(NdgFinding *self);

/**
 * ndg_finding_get_other:
 * Returns: (nullable): the link's far end, or the second claimant of an address
 */
NdgPort *ndg_finding_get_other(NdgFinding *self);

/* ---- Traces, as in <netdisc/trace.h> ---- */

/**
 * ndg_fabric_trace:
 * @sources: (element-type NdgPort): the ports of one host
 * @destinations: (element-type NdgPort): those of another, which are paired with them by rail
 * Returns: (transfer full) (element-type NdgTrace): one for each pair and each LID of its destination
 */
GList *ndg_fabric_trace(NdgFabric *self, GList *sources, GList *destinations, GError **error);

NdgPort *ndg_trace_get_source(NdgTrace *self);
NdgPort *ndg_trace_get_destination(NdgTrace *self);
NdgPort *ndg_trace_get_place(NdgTrace *self);
guint ndg_trace_get_lid(NdgTrace *self);

/* "arrived", "lost", "loop" or "unknown". */
const char *ndg_trace_get_end(NdgTrace *self);

/**
 * ndg_trace_get_message:
 * Returns: (nullable): where and why the packet did not arrive
 */
const char *ndg_trace_get_message(NdgTrace *self);

/**
 * ndg_trace_get_hops:
 * Returns: (transfer full) (element-type NdgPort): the ports that the packet leaves by
 */
GList *ndg_trace_get_hops(NdgTrace *self);

#pragma GCC visibility pop
