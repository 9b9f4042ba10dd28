/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Matches switches that have no name of their own by their neighbours.
 *
 * A name of the plan is a switch of the fabric if most of the name's cables from known ports arrive at that
 * switch, and most of that switch's cables from planned ports are planned for that name. Each match makes
 * more ports known. A match that rests on a single cable waits until no better one is left.
 */
#include "../vote.h"
#include "comparison.h"

#include <netdisc/names.h>

/* No switch has more rows than this, even if its cables are listed from both ends in two files. */
enum { MAX_ROWS_OF_SWITCH = 4 * UINT8_MAX };

struct evidence {
	const struct netdisc_node *node; /* NULL if there is no majority */
	unsigned n_cables;
};

static const struct end *get_own_end(const struct cable *cable, const struct match *match)
{
	return &cable->ends[cable->ends[0].match != match];
}

static const struct end *get_far_end(const struct cable *cable, const struct match *match)
{
	return &cable->ends[cable->ends[0].match == match];
}

/* The port at which a cable that is planned for @match really arrives, or NULL. */
static const struct netdisc_port *get_arrival(const struct comparison *comparison, const struct cable *cable,
					      const struct match *match)
{
	const struct netdisc_port *port = end_get_port(get_far_end(cable, match));

	/* A cable that is listed twice counts once. */
	return port && get_socket(comparison, port)->planned == cable ? port->peer : NULL;
}

/* If most cables of @match arrive at one node, this returns a port of that node. */
static const struct netdisc_port *find_leader(const struct comparison *comparison, const struct match *match)
{
	const struct netdisc_port *leader = NULL;
	unsigned lead = 0;

	for (unsigned i = 0; i < match->cables->len; i++) {
		const struct netdisc_port *arrival = get_arrival(comparison, match->cables->pdata[i], match);

		if (arrival && majority_vote(&lead, leader && arrival->node == leader->node))
			leader = arrival;
	}
	return leader;
}

static unsigned count_planned_arrivals(const struct comparison *comparison, const struct netdisc_node *node)
{
	unsigned number = 0;

	FOR_EACH_PORT(port, node)
		number += port->peer && get_socket(comparison, port->peer)->planned;
	return number;
}

static struct evidence weigh(const struct comparison *comparison, const struct match *match)
{
	const struct netdisc_port *leader = find_leader(comparison, match);
	unsigned n_cables = 0, n_agreeing = 0, n_exact = 0;

	if (!leader || !node_is_switch(leader->node) || !node_is_unidentified(comparison, leader->node))
		return (struct evidence){ 0 };
	for (unsigned i = 0; i < match->cables->len; i++) {
		const struct cable *cable = match->cables->pdata[i];
		const struct netdisc_port *arrival = get_arrival(comparison, cable, match);
		const char *label = get_own_end(cable, match)->label;

		n_cables += arrival != NULL;
		if (arrival && arrival->node == leader->node) {
			n_agreeing++;
			n_exact += switch_find_label(leader->node, label) == arrival;
		}
	}
	if (2 * n_agreeing <= n_cables ||
	    2 * n_agreeing <= count_planned_arrivals(comparison, leader->node) ||
	    (n_agreeing == 1 && !n_exact))
		return (struct evidence){ 0 };
	return (struct evidence){ leader->node, n_agreeing };
}

/* Whether most of the plan's labels for @match are ports of @node. A host's or a director's are not. */
static bool has_most_ports(const struct match *match, const struct netdisc_node *node)
{
	unsigned n_ports = 0;

	for (unsigned i = 0; i < match->cables->len; i++) {
		const struct cable *cable = match->cables->pdata[i];

		n_ports += switch_find_label(node, get_own_end(cable, match)->label) != NULL;
	}
	return 2 * n_ports > match->cables->len;
}

static void enqueue(GQueue *queue, struct match *match)
{
	if (match && match->kind == MATCH_NONE && match->cables && match->cables->len <= MAX_ROWS_OF_SWITCH)
		g_queue_push_tail(queue, match);
}

static void adopt(struct comparison *comparison, struct match *match, const struct netdisc_node *node,
		  GQueue *queue)
{
	match->kind = MATCH_NODE;
	match->nodes = g_renew(const struct netdisc_node *, match->nodes, 1);
	match->nodes[0] = node;
	match->n_nodes = 1;
	comparison->is_identified[node->index] = true;
	/* A name that holds a GUID is that of a switch which this one has replaced. */
	if (!strstr(match->planned->name, "0x"))
		comparison->adopted_names[node->index] = match->planned->name;
	for (unsigned i = 0; i < match->cables->len; i++) {
		struct cable *cable = match->cables->pdata[i];

		for (struct end *end = cable->ends; end < cable->ends + 2; end++)
			if (end->match == match)
				end_resolve(comparison, cable, end);
			else
				enqueue(queue, end->match);
	}
}

void match_by_neighbours(struct comparison *comparison)
{
	g_auto(GQueue) fresh = G_QUEUE_INIT;
	g_auto(GQueue) doubtful = G_QUEUE_INIT;

	for (unsigned i = 0; i < comparison->matches->len; i++)
		enqueue(&fresh, comparison->matches->pdata[i]);
	while (fresh.length || doubtful.length) {
		const bool is_last_resort = !fresh.length;
		struct match *match = g_queue_pop_head(is_last_resort ? &doubtful : &fresh);

		if (match->kind != MATCH_NONE)
			continue;

		const struct evidence evidence = weigh(comparison, match);
		if (!evidence.node || !has_most_ports(match, evidence.node))
			continue;
		if (evidence.n_cables > 1 || is_last_resort)
			adopt(comparison, match, evidence.node, &fresh);
		else
			g_queue_push_tail(&doubtful, match);
	}
}
