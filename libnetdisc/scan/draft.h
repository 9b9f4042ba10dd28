/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The draft: the fabric as far as a scan knows it, with the state of each question that was asked.
 *
 * A node of the draft is whatever answers at the end of one directed route, and it keeps that route for
 * life. The routes form a tree, in which a node's parent is the switch whose probe found it. Unlike a
 * finished fabric, a draft may hold several nodes with one GUID, and links that have yet to be proven.
 */
#pragma once

#include "../graph/graph.h"

/*
 * What can be asked. Questions about a node as a whole are recorded on its port 0. The order matters: the
 * topics up to TOPIC_PROBE are the facts that make up a fabric, and those from TOPIC_PROBE to
 * TOPIC_COMPARE concern the port's link. The last four are exchanges, which make their own requests.
 */
enum topic {
	TOPIC_DESCRIPTION,
	TOPIC_SWITCH_INFO,
	TOPIC_PORT_INFO,
	TOPIC_MLNX_PORT_INFO,
	TOPIC_PROBE,   /* NodeInfo from one hop beyond the port */
	TOPIC_CONFIRM, /* NodeInfo again: does the route still lead to this node? */
	TOPIC_WALK,    /* see walk.c */
	TOPIC_COMPARE, /* see compare.c */
	TOPIC_LOSS,    /* see loss.c */
	TOPIC_ROOT,    /* see root.c; the only topic that is recorded on no port */
	N_TOPICS,
};

/*
 * Posting a query makes its question ASKED, and the reply makes it ANSWERED, SILENT or REFUSED. A question is
 * set back to UNASKED when its answer no longer counts. One walk asks TOPIC_WALK of many ports, which stay
 * ASKED.
 */
enum question_state {
	UNASKED,
	ASKED,
	ANSWERED,
	SILENT,
	REFUSED,
	MISROUTED, /* of TOPIC_CONFIRM: another node answered */
};

struct question {
	uint8_t state : 4;
	uint8_t failures : 4; /* silences and refusals since the last answer */
};

/*
 * What is known of a port's far end. Only draft.c changes it.
 *
 *   to PROVEN      a probe found a new node, or each end's probe saw the other, or a check bore out a claim
 *   to CLAIMED     a probe arrived at a free port of a known GUID; or that GUID has since come into question
 *   to UNMATCHED   the answer to the port's own probe fits no free port, or its peer has been taken away
 *   to DUPLICATE   a comparison showed a second node with that GUID; PROVEN follows if that node is added
 *   to UNKNOWN     the link was forgotten, or another port's claim on this one was dropped
 */
enum link_state { LINK_UNKNOWN, LINK_CLAIMED, LINK_PROVEN, LINK_UNMATCHED, LINK_DUPLICATE };

/* A link is avoided on mere suspicion, but it is called lossy only after a test of its own. */
enum link_health { HEALTH_OK, HEALTH_AVOIDED, HEALTH_LOSSY };

struct draft_port {
	struct draft_node *node;
	struct draft_port *peer; /* while the link is claimed or proven */
	struct madfsm_mlnx_ext_port_info *mlnx_info;
	union {
		uint64_t seen_guid; /* with the other seen_ members, the answer to this port's own probe */
		uint64_t guid;      /* of an adapter's port other than its entry, which is never probed */
	};
	union {
		uint32_t identified_ms; /* of a route's owner: when the probe that arrived by it was sent */
		uint16_t avoided_lid; /* of a switch: the LID of the switch that was found behind this port */
	};
	uint8_t seen_port, seen_type, seen_n_ports;
	uint8_t number;
	enum link_state link : 3;
	enum link_health health : 2;
	bool has_info : 1;
	bool plain_modifier : 1;   /* the node refuses the modifier bit that asks for extended speeds */
	uint8_t answers, losses;   /* of the recent questions whose last hop crossed this port; see route.c */
	uint8_t silences, changes; /* how often its link was forgotten for each of these reasons */
	uint8_t walk_group;
	struct question questions[TOPIC_ROOT];
	struct madfsm_port_info info;
};

enum node_state {
	NODE_IN_DRAFT,
	NODE_FORGOTTEN, /* kept only until the queries that point to it have been called back */
};

struct draft_node {
	uint64_t guid;                     /* comes first, because it is the key of by_guid */
	struct draft_node *next_duplicate; /* the next node that was found with this GUID */
	struct draft_port *parent_port;    /* whose probe found it; NULL for the root */
	struct draft_port *entry;          /* the port at which its route arrives */
	uint32_t latency_us;               /* of its latest answer */
	unsigned distance;                 /* in links from the centre of a limited scan */
	uint8_t hops;                      /* of its route */
	uint8_t type, n_ports;
	uint8_t state;           /* enum node_state */
	bool vouches_for_parent; /* it was found so soon after its parent that no cable can have moved */
	uint8_t cursor, stride;  /* of draft_node_next_port() */

	struct {
		GQueue *queue; /* in which the node waits, or NULL */
		GList turn;
		uint8_t young_probes;
		bool slow; /* a switch whose first answer took far longer than others' */
	} frontier;
	struct {
		uint8_t loose_groups;
		bool ends_a_walk;
	} walk;

	struct madfsm_node_info info;
	struct madfsm_node_description description;
	struct madfsm_switch_info switch_info;
	struct draft_port ports[]; /* by number, from 0 */
};

enum { NO_LIMIT = G_MAXINT };

/* Only a growing draft has its ports probed. */
enum draft_phase {
	DRAFT_GROWING,
	DRAFT_FULL,   /* it has reached a limit of nodes or ports */
	DRAFT_CLOSED, /* the rounds have run out, because the fabric keeps changing or losing SMPs */
};

struct draft {
	GPtrArray *nodes; /* in the order found, so each comes after its parent */
	GPtrArray *forgotten;
	GHashTable *by_guid; /* the first node with each GUID */
	size_t n_ports, n_links;

	struct madfsm_route root_route;
	uint8_t centre_port;   /* if not 0, the centre is the adapter behind this port of the root */
	unsigned max_distance; /* or NO_LIMIT */
	size_t max_nodes;
	enum draft_phase phase;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */

/* Nodes may be added meanwhile. */
#define FOR_EACH_DRAFT_NODE(each, draft)                                                                     \
	for (size_t index_ = 0; index_ < (draft)->nodes->len; index_++)                                      \
		for (struct draft_node *each = (draft)->nodes->pdata[index_]; each; each = NULL)

/* Port 0 is left out. */
#define FOR_EACH_DRAFT_PORT(each, owner)                                                                     \
	for (struct draft_port *each = (owner)->ports + 1; (each) <= (owner)->ports + (owner)->n_ports;      \
	     (each)++)

/* NOLINTEND(bugprone-macro-parentheses) */

void draft_init(struct draft *draft, size_t max_nodes, unsigned max_distance);
void draft_clear(struct draft *draft);

/* ---- Nodes ---- */

/* Adds the root, or the node behind @parent_port with a proven link. Returns NULL if the draft is full. */
struct draft_node *draft_add_node(struct draft *draft, struct draft_port *parent_port,
				  const struct madfsm_node_info *info);

/* Takes out the nodes that are marked as forgotten. No other node may have a link to them any more. */
void draft_remove_forgotten(struct draft *draft);

/* Goes round the node's ports in large steps, because adjacent ports often lead to the same neighbour. */
struct draft_port *draft_node_next_port(struct draft_node *node);

/* Whether the probe of any of the node's ports is in this state. */
bool draft_node_has_probe(struct draft_node *node, enum question_state state);

/* The first node that was found with this GUID, or NULL. */
static inline struct draft_node *draft_find(const struct draft *draft, uint64_t guid)
{
	return g_hash_table_lookup(draft->by_guid, &guid);
}

/* A duplicate is explored for the nodes behind it, but a fabric has no place for it. */
static inline bool draft_node_is_duplicate(const struct draft *draft, const struct draft_node *node)
{
	return draft_find(draft, node->guid) != node;
}

static inline bool draft_node_is_switch(const struct draft_node *node)
{
	return node->type == NETDISC_NODE_SWITCH;
}

static inline struct draft_node *draft_node_get_parent(const struct draft_node *node)
{
	return node->parent_port ? node->parent_port->node : NULL;
}

/* The hops of the shortest known route to the node, which may be fewer than those of its own. */
static inline unsigned draft_node_get_fewest_hops(const struct draft *draft, const struct draft_node *node)
{
	return draft->root_route.hops + node->distance - (draft->centre_port != 0);
}

/* NULL if the node has no such port, or if @node is NULL. */
static inline struct draft_port *draft_node_get_port(struct draft_node *node, unsigned number)
{
	return node && number <= node->n_ports ? &node->ports[number] : NULL;
}

/* ---- Ports ---- */

static inline enum question_state state_of(const struct draft_port *port, enum topic topic)
{
	return port->questions[topic].state;
}

static inline bool has_failed(const struct draft_port *port, enum topic topic)
{
	return state_of(port, topic) >= SILENT;
}

static inline bool draft_port_is_down(const struct draft_port *port)
{
	return port->has_info && madfsm_port_info_get_port_state(&port->info) == MADFSM_PORT_STATE_DOWN;
}

static inline bool draft_port_is_up(const struct draft_port *port)
{
	return port->has_info && !draft_port_is_down(port);
}

/* Whether this is the adapter's port from which the scan sends. */
static inline bool draft_port_is_local(const struct draft_port *port)
{
	return !port->node->hops && port == port->node->entry && port->number;
}

/* Only switches forward SMPs, so a route leaves no adapter except by the local port. */
static inline bool draft_port_forwards(const struct draft_port *port)
{
	return draft_node_is_switch(port->node) || draft_port_is_local(port);
}

/* Whether the scan is to go on through this port, within the limit of hops that the user set. */
bool draft_port_is_in_scope(const struct draft *draft, const struct draft_port *port);

/* Whether the port's link was forgotten so often that the port is probed no more. */
bool draft_port_is_given_up(const struct draft_port *port);

/* Sets the port's attributes back to unasked. */
void draft_port_forget_info(struct draft_port *port);

/* ---- Links ---- */

/* The node whose route ends with this port's link, or NULL. */
struct draft_node *draft_port_get_child(const struct draft_port *port);

/*
 * Gives a port whose probe has been answered the link that this answer implies, to a node that is in the
 * draft. Returns whether the port has a peer. Otherwise it is left unmatched.
 */
bool draft_match(struct draft *draft, struct draft_port *port);

/* Records the answer to a port's probe. draft_add_node() or draft_match() must follow. */
void draft_port_set_seen(struct draft_port *port, const struct madfsm_node_info *info);

/* Whether @info is the NodeInfo that the port's probe has seen. */
bool draft_port_has_seen(const struct draft_port *port, const struct madfsm_node_info *info);

/* Whether @info says that its request arrived at this port. */
bool draft_port_matches(const struct draft_port *port, const struct madfsm_node_info *info);

/* Both ends change. */
void draft_link_prove(struct draft_port *port);
void draft_link_unprove(struct draft_port *port);

/* Parts a port from its peer. Each end becomes unmatched if its own probe was answered, and else unknown. */
void draft_unlink(struct draft *draft, struct draft_port *port);

/* Records that an unmatched port leads to a second node with that GUID. */
void draft_port_set_duplicate(struct draft_port *port);
