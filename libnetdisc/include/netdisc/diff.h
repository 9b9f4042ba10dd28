/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How one fabric differs from another: losslessly, and as one change for each physical event.
 *
 * A diff holds a reference to both fabrics. What its getters return lasts as long as it does, and an index
 * past the end gives NULL. Text and JSON are one line without its end, safe to print, and the caller releases
 * them with free().
 */
#pragma once

#include <netdisc/fabric.h>

#include <stdio.h>

MADFSM_BEGIN_DECLS

struct netdisc_diff;
struct netdisc_change;
struct netdisc_gap;

enum netdisc_side { NETDISC_OLD, NETDISC_NEW };

/* Compares the two. The caller frees the diff. */
struct netdisc_diff *netdisc_diff_new(const struct netdisc_fabric *older, const struct netdisc_fabric *newer);
void netdisc_diff_free(struct netdisc_diff *diff);

const struct netdisc_fabric *netdisc_diff_get_fabric(const struct netdisc_diff *diff, enum netdisc_side side);

/* Whether the fabrics are equal. They can differ without a change or a gap, as in a violation counter. */
bool netdisc_diff_is_empty(const struct netdisc_diff *diff);

/*
 * Makes every difference in a copy of @fabric, which the caller unreferences. Fails with -ESTALE
 * unless @fabric has the old value of each node and port that differs, and with -E2BIG beyond the
 * limits of a fabric.
 */
int netdisc_diff_apply(const struct netdisc_diff *diff, const struct netdisc_fabric *fabric,
		       struct netdisc_fabric **ret, struct madfsm_error *error);

/* Draws both fabrics as one Graphviz graph, and flushes @stream. Fails with the error of the write. */
int netdisc_diff_write_dot(const struct netdisc_diff *diff, FILE *stream, struct madfsm_error *error);

/*
 * Like netdisc_diff_write_dot(), but draws only the changes, the unseen parts, the degraded links, and their
 * surroundings.
 */
int netdisc_diff_write_dot_problems(const struct netdisc_diff *diff, FILE *stream,
				    struct madfsm_error *error);

/* ---- Changes: what both sides know, and know differently ---- */

/* Later releases may add kinds. */
enum netdisc_change_kind {
	NETDISC_CHANGE_NODE_ADDED = 1, /* with its links */
	NETDISC_CHANGE_NODE_REMOVED,   /* likewise */
	NETDISC_CHANGE_NODE_REPLACED,  /* another node in the same place */
	NETDISC_CHANGE_LINK_ADDED,
	NETDISC_CHANGE_LINK_REMOVED,
	NETDISC_CHANGE_LINK_MOVED, /* the port's cable has another far end */
	NETDISC_CHANGE_LINK_RATE,  /* width or speed */
	NETDISC_CHANGE_LINK_STATE,
	NETDISC_CHANGE_LID, /* LID or LMC */
	NETDISC_CHANGE_DESCRIPTION,

	/* Only after netdisc_diff_compare_firmware() */
	NETDISC_CHANGE_FIRMWARE,  /* version or PSID */
	NETDISC_CHANGE_RESTARTED, /* a switch restarted between the two fabrics' times */
};

/* "link-moved", or NULL for a number that is no kind. Kinds are numbered from 1 without gaps. */
const char *netdisc_change_kind_get_name(enum netdisc_change_kind kind);

/* Changes are in the order of their kinds, GUIDs and ports. */
size_t netdisc_diff_count_changes(const struct netdisc_diff *diff);
const struct netdisc_change *netdisc_diff_get_change(const struct netdisc_diff *diff, size_t index);

/*
 * Adds a change for each node whose firmware differs, and for each switch that restarted, where both fabrics
 * know the node's firmware. This invalidates all pointers to changes. A second call adds nothing.
 */
void netdisc_diff_compare_firmware(struct netdisc_diff *diff);

/*
 * Drops the changes of one kind from the list. This invalidates all pointers to changes. netdisc_diff_apply()
 * still makes every difference.
 */
void netdisc_diff_ignore(struct netdisc_diff *diff, enum netdisc_change_kind kind);

enum netdisc_change_kind netdisc_change_get_kind(const struct netdisc_change *change);

/*
 * The node and port that changed, as the fabric on @side has them, so that their getters give the old and
 * the new value, and the port's peer the old and the new far end. The node is NULL only on the side that
 * lacks an added or removed one. The port is NULL for a node's kinds, a description, firmware and a restart,
 * and on a side whose node lacks it.
 */
const struct netdisc_node *netdisc_change_get_node(const struct netdisc_change *change,
						   enum netdisc_side side);
const struct netdisc_port *netdisc_change_get_port(const struct netdisc_change *change,
						   enum netdisc_side side);

/* The text does not repeat the kind. The JSON is an object whose first key is "kind". */
char *netdisc_change_describe(const struct netdisc_change *change);
char *netdisc_change_to_json(const struct netdisc_change *change);

/* ---- Gaps: connected parts that one side has, and that lie behind unknown ports on the other ---- */

/* A gap is "unseen" if only the old fabric has it, and "learned" if only the new one does. */
size_t netdisc_diff_count_unseen(const struct netdisc_diff *diff);
const struct netdisc_gap *netdisc_diff_get_unseen(const struct netdisc_diff *diff, size_t index);
size_t netdisc_diff_count_learned(const struct netdisc_diff *diff);
const struct netdisc_gap *netdisc_diff_get_learned(const struct netdisc_diff *diff, size_t index);

/*
 * Where to look: the gap's first node, behind which the others lie; or a switch that both sides have, whose
 * ports to several hosts were not read; or one end of a lone link.
 */
const struct netdisc_node *netdisc_gap_get_cause(const struct netdisc_gap *gap);

/* The nodes that the other side lacks, nearest first. A lone link between known nodes has none. */
size_t netdisc_gap_count_nodes(const struct netdisc_gap *gap);
const struct netdisc_node *netdisc_gap_get_node(const struct netdisc_gap *gap, size_t index);

/*
 * The ports that lead into it, of the fabric that has it. On the other side they are unknown.
 * There may be none.
 */
size_t netdisc_gap_count_ports(const struct netdisc_gap *gap);
const struct netdisc_port *netdisc_gap_get_port(const struct netdisc_gap *gap, size_t index);

/* As for a change, with the kind "unseen" or "learned". */
char *netdisc_gap_describe(const struct netdisc_gap *gap);
char *netdisc_gap_to_json(const struct netdisc_gap *gap);

MADFSM_END_DECLS
