/* SPDX-License-Identifier: BSD-2-Clause */
/* The state of one comparison of a plan with a fabric, and its steps. Private to libnetdisc. */
#pragma once

#include "../results.h"
#include "name-index.h"
#include "plan.h"

/* What a name of the plan stands for in the fabric. */
enum match_kind {
	MATCH_NONE,
	MATCH_NODE,
	MATCH_HOST,    /* the port's label chooses among the adapters */
	MATCH_CHASSIS, /* the port's label chooses among the chips */
	MATCH_SEVERAL, /* nodes that have nothing in common but the name */
};

struct match {
	const struct plan_node *planned;
	enum match_kind kind;
	const struct netdisc_node **nodes; /* owned */
	unsigned n_nodes;
	const char *device; /* for MATCH_HOST, if the name is also that of an adapter, as in "gpu1 mlx5_0" */
	bool are_nodes_excused;

	/* For MATCH_NONE only. */
	GPtrArray *cables;      /* those that are planned for it */
	bool has_missing_cable; /* a port that should lead to it is down, or leads elsewhere */
	bool has_silent_cable;  /* a port that should lead to it did not answer */
};

enum end_state {
	END_ABSENT, /* its node is not in the fabric, or not under that name */
	END_FOUND,
	END_VAGUE, /* its host or board is there, but the label does not tell which port is meant */
	END_BAD,   /* the row is at fault */
};

struct end {
	struct match *match; /* NULL if the row lacks this end */
	const char *label;
	enum end_state state;

	/* The port of END_FOUND. For END_VAGUE, the one that is probably meant, or NULL. */
	const struct netdisc_port *port;
	const struct match *candidates; /* for END_VAGUE, the host or board */
};

enum cable_state {
	CABLE_OPEN,     /* still to be judged */
	CABLE_REPEATED, /* an earlier row has it too */
	CABLE_BAD_ROW,
	CABLE_DISPUTED, /* a later row plans one of its ports otherwise, and is reported */
	CABLE_UNCHECKED,
	CABLE_CONNECTED, /* between the planned ports, at whatever rate */
	CABLE_MISWIRED,
	CABLE_MISSING,
};

/* A row of the plan, as it bears on the fabric. */
struct cable {
	const struct plan_row *row;
	const struct plan_row *rated; /* of the rows that list the cable, the one that gives its rate */
	struct end ends[2];
	enum cable_state state;
	unsigned at;        /* the end by which it is reported */
	const char *reason; /* for CABLE_BAD_ROW and CABLE_UNCHECKED */
	struct netdisc_cable_finding *finding;
};

/* What the comparison knows of one port of the fabric. */
struct socket {
	struct cable *planned; /* the cable that belongs here */
	struct cable *claimed; /* the planned cable that the link at this port is taken to be */
	bool is_excused;       /* a row that could not be judged may mean this port */
};

struct comparison {
	const struct netdisc_plan *plan;
	const struct netdisc_fabric *fabric;
	struct name_index *names;
	GPtrArray *matches;         /* owns them */
	struct match **match_of;    /* by plan_node.index; names that differ only in case may share one */
	bool *is_identified;        /* by the node's index: some name of the plan stands for it */
	const char **adopted_names; /* by the node's index: the plan's name, if its neighbours matched it */
	struct cable *cables;       /* one for each row */
	size_t n_cables;
	struct socket *sockets;
	size_t *first_socket;     /* by the node's index */
	size_t n_taken_as_inside; /* links that the plan lacks, and that are likely to be inside a director */
	GStringChunk *texts;      /* the result takes these over */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_CABLE(cable, comparison)                                                                    \
	for (struct cable *cable = (comparison)->cables;                                                     \
	     cable < (comparison)->cables + (comparison)->n_cables; cable++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline struct socket *get_socket(const struct comparison *comparison, const struct netdisc_port *port)
{
	return &comparison->sockets[comparison->first_socket[port->node->index] + port->number];
}

/* The end's port if that is certain, or else NULL. */
static inline const struct netdisc_port *end_get_port(const struct end *end)
{
	return end->state == END_FOUND ? end->port : NULL;
}

/* Formats a text that lasts as long as the result. Equal texts share one pointer. */
const char *comparison_print(struct comparison *comparison, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Whether the node has no unique name of its own, and no name of the plan has been matched to it in another
 * way.
 */
bool node_is_unidentified(const struct comparison *comparison, const struct netdisc_node *node);

/* Gives the match the nodes that @name fits, and their kind. */
void match_find(struct comparison *comparison, struct match *match, const char *name);

/* Takes the cable out of the comparison, because its row is at fault. The first reason is kept. */
void cable_refuse(struct cable *cable, const char *reason);

/* The port of a switch with one chip that @label names, or NULL. */
const struct netdisc_port *switch_find_label(const struct netdisc_node *node, const char *label);

/* Finds the port that an end's label names, now that its match is known. */
void end_resolve(struct comparison *comparison, struct cable *cable, struct end *end);

/* Reads "2", "P2" or "Port 2". Returns 0 for anything else. */
unsigned parse_port_number(const char *text);

/* The node's name in the plan if its neighbours matched it, and otherwise what messages call it. */
const char *node_get_words(struct comparison *comparison, const struct netdisc_node *node);

/* Like place_append(), but a switch that was matched by its neighbours goes by its name in the plan. */
void port_append(const struct comparison *comparison, GString *text, const char *before,
		 const struct netdisc_port *port);

/* Appends the end's port, or else the plan's words for it. */
void end_append(const struct comparison *comparison, GString *text, const char *before,
		const struct end *end);

/* The steps, in their order. */
void match_nodes(struct comparison *comparison);
void resolve_ports(struct comparison *comparison);
void match_by_neighbours(struct comparison *comparison);
void find_conflicts(struct comparison *comparison);
void judge_cables(struct comparison *comparison);

/* Returns one port of each cable that the plan lacks, by name. The caller frees the array. */
GPtrArray *find_unplanned(struct comparison *comparison);

/* Appends to @findings, which owns them, and returns the number of cables that are as planned. */
size_t report_cables(struct comparison *comparison, GPtrArray *findings);
