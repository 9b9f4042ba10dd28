/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How a diff is held and worked out. Private to libnetdisc.
 *
 * Added and learned mirror removed and unseen, so most steps take a side, and are run for both.
 */
#pragma once

#include "compare.h"

/* What the other side says of a node. */
enum fate {
	FATE_OPEN,      /* the other side lacks the node, for a reason not yet found */
	FATE_SAME,      /* the other side has the node */
	FATE_REPLACED,  /* the other side has another node in its place */
	FATE_RULED_OUT, /* the node was removed or added */
	FATE_HIDDEN,    /* the node is unseen or learned */
};

struct match {
	const struct netdisc_node *counterpart; /* for FATE_SAME and FATE_REPLACED */
	enum fate fate;
};

struct netdisc_change {
	enum netdisc_change_kind kind;
	const struct netdisc_node *node[2];
	const struct netdisc_port *port[2];
};

struct netdisc_gap {
	enum netdisc_side side; /* the side that has these nodes */
	const struct netdisc_node *cause;
	const struct netdisc_problem *problem; /* the other side's, at one of the ports, or NULL */
	GPtrArray *nodes, *ports;
};

struct netdisc_diff {
	struct netdisc_fabric *fabric[2];
	struct match *matches[2]; /* by the node's index */
	GArray *changes;
	GPtrArray *gaps[2];
	unsigned ignored; /* bit N is set if the changes of kind N were dropped */
};

static inline struct match *diff_get_match(const struct netdisc_diff *diff, enum netdisc_side side,
					   const struct netdisc_node *node)
{
	return &diff->matches[side][node->index];
}

/* The port with this number on the node's counterpart, or NULL. */
static inline const struct netdisc_port *diff_get_counterpart_port(const struct netdisc_diff *diff,
								   enum netdisc_side side,
								   const struct netdisc_port *port)
{
	const struct netdisc_node *counterpart = diff_get_match(diff, side, port->node)->counterpart;

	return counterpart ? netdisc_node_get_port(counterpart, port->number) : NULL;
}

/* Whether the other side has the port's node, and knows if and where that port is linked. */
static inline bool diff_knows_port(const struct netdisc_diff *diff, enum netdisc_side side,
				   const struct netdisc_port *port)
{
	const struct netdisc_port *counterpart = diff_get_counterpart_port(diff, side, port);

	if (!counterpart)
		return diff_get_match(diff, side, port->node)->counterpart != NULL;
	return counterpart->peer || port_is_down(counterpart) || netdisc_port_has_loopback(counterpart);
}

/* @port is NULL for a change of the node itself. */
void diff_add_change(struct netdisc_diff *diff, enum netdisc_change_kind kind, enum netdisc_side side,
		     const struct netdisc_node *node, const struct netdisc_port *port);
void diff_sort_changes(struct netdisc_diff *diff);
struct netdisc_gap *diff_add_gap(struct netdisc_diff *diff, enum netdisc_side side,
				 const struct netdisc_node *cause);

/* Notes a port that leads into the gap. */
void gap_add_port(const struct netdisc_diff *diff, struct netdisc_gap *gap, const struct netdisc_port *port);

/* Settles the fate of each open node, anew. With @group, the hidden ones become gaps. */
void diff_settle_fates(struct netdisc_diff *diff, enum netdisc_side side, bool group);

/* Pairs removed nodes with added ones in their places. */
void diff_find_replacements(struct netdisc_diff *diff);

void diff_compare_links(struct netdisc_diff *diff);

/* A link's state, width and speed: the lower of its ends', or 0 if not known. */
struct reading {
	uint8_t state, width, speed;
};

/* Reads one link on both sides, so that what only one side knows is no difference. */
void link_read(const struct netdisc_port *const port[2], struct reading ret[2]);

static inline bool change_is_of_link(const struct netdisc_change *change)
{
	return change->kind >= NETDISC_CHANGE_LINK_ADDED && change->kind <= NETDISC_CHANGE_LINK_STATE;
}

/* The side whose names describe a change: the new one, unless it is about what is gone. */
static inline enum netdisc_side change_get_side(const struct netdisc_change *change)
{
	return change->kind == NETDISC_CHANGE_NODE_REMOVED || change->kind == NETDISC_CHANGE_LINK_REMOVED
		       ? NETDISC_OLD
		       : NETDISC_NEW;
}

struct json_writer;

/* Adds the members of a change's JSON between "kind" and "message". */
void json_put_change(struct json_writer *json, const struct netdisc_change *change);

/* Adds a node as the JSON of a change names it. */
void json_put_node(struct json_writer *json, const char *key, const struct netdisc_node *node);
