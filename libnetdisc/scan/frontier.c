/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Chooses the next switch to read or port to probe, whenever the engine has room.
 *
 * The engine paces requests by their target, but nobody knows yet where a probe leads. Three measures keep
 * probes from piling up on one node. Each switch probes only a few ports at a time, in an order of its own.
 * Only a few probes may be old, which means unanswered for unusually long. And a slow switch probes its own
 * links before its neighbours do, because it forwards much faster than it answers.
 */
#include "frontier.h"
#include "route.h"

enum {
	YOUNG_PROBES_PER_SWITCH = 2,
	MOST_PROBERS = 32,
	SLOW_FACTOR = 20, /* times the typical answer to a probe */
	LEAST_OLD_US = 2000,
	FIRST_OLD_PROBES = 4,
	/* The longer a silence lasts, the less it looks like one slow node, and the more like damage. */
	OLD_PROBES_DOUBLE_US = 90000,
	MOST_DOUBLINGS = 16,
	LEAST_SILENT_PROBE_LIMIT = 1 << 16,
};

/* ---- What is wanted ---- */

/* Of a switch at the rim of a limited scan, only the ports that lead inwards are read. */
bool frontier_wants_info(const struct draft *draft, const struct draft_port *port)
{
	const struct draft_node *node = port->node;

	if (node->distance > draft->max_distance)
		return false;
	if (!draft_node_is_switch(node))
		return port->peer || port == node->entry;
	return !port->number || port->peer || !node->distance || draft_port_is_in_scope(draft, port);
}

/*
 * A port that gives no PortInfo may still lead somewhere. The local port is probed even if it is down,
 * because the silence makes the engine report a link that was lost since the port was opened.
 */
bool frontier_wants_probe(const struct draft *draft, const struct draft_port *port)
{
	if (port->link != LINK_UNKNOWN || state_of(port, TOPIC_PROBE) != UNASKED ||
	    draft->phase != DRAFT_GROWING || !draft_port_is_in_scope(draft, port) ||
	    draft_port_is_given_up(port))
		return false;
	return port->has_info ? draft_port_is_up(port) || draft_port_is_local(port)
			      : port->questions[TOPIC_PORT_INFO].failures >= MOST_TRIES;
}

/* ---- The queues ---- */

static void enqueue(struct draft_node *node, GQueue *queue)
{
	if (node->frontier.queue)
		g_queue_unlink(node->frontier.queue, &node->frontier.turn);
	node->frontier.queue = queue;
	if (queue)
		g_queue_push_tail_link(queue, &node->frontier.turn);
}

void frontier_remove(struct draft_node *node)
{
	enqueue(node, NULL);
}

static void enqueue_to_probe(struct frontier *frontier, struct draft_node *node)
{
	if (!node->frontier.queue && draft_port_forwards(node->entry))
		enqueue(node, node->frontier.slow
				      ? &frontier->slow_to_probe
				      : &frontier->to_probe[MIN(node->distance, MADFSM_MAX_HOPS)]);
}

static void ask_once(struct discovery *discovery, struct draft_port *port, enum topic topic)
{
	struct query *query = state_of(port, topic) == UNASKED ? query_ask(discovery, port, topic) : NULL;

	if (query && topic == TOPIC_PORT_INFO && port->node->frontier.slow) {
		query->frontier_list = &discovery->frontier.slow_reads;
		g_queue_push_tail_link(query->frontier_list, &query->frontier_link);
	}
}

static void read_port(struct discovery *discovery, struct draft_port *port)
{
	if (frontier_wants_info(&discovery->draft, port))
		ask_once(discovery, port, TOPIC_PORT_INFO);
}

static void read_node(struct discovery *discovery, struct draft_node *node)
{
	for (unsigned i = 0; i < node->n_ports; i++)
		read_port(discovery, draft_node_next_port(node));
	if (node->distance <= discovery->draft.max_distance) {
		if (draft_node_is_switch(node)) {
			read_port(discovery, node->ports);
			ask_once(discovery, node->ports, TOPIC_SWITCH_INFO);
		}
		ask_once(discovery, node->ports, TOPIC_DESCRIPTION);
	}
	enqueue_to_probe(&discovery->frontier, node);
}

/* An adapter does not wait, because its answers need no confirmation if they closely follow its probe. */
static void frontier_add(struct discovery *discovery, struct draft_node *node)
{
	if (!draft_node_is_switch(node))
		read_node(discovery, node);
	else if (node->frontier.queue != &discovery->frontier.to_read)
		enqueue(node, &discovery->frontier.to_read);
}

static bool is_unfinished(const struct draft *draft, struct draft_node *node)
{
	if (state_of(node->ports, TOPIC_DESCRIPTION) == UNASKED && node->distance <= draft->max_distance)
		return true;
	FOR_EACH_DRAFT_PORT(port, node)
		if ((state_of(port, TOPIC_PORT_INFO) == UNASKED && frontier_wants_info(draft, port)) ||
		    (node->hops < MADFSM_MAX_HOPS && frontier_wants_probe(draft, port)))
			return true;
	return false;
}

bool frontier_add_unfinished(struct discovery *discovery)
{
	bool added = false;

	FOR_EACH_DRAFT_NODE(node, &discovery->draft) {
		if (is_unfinished(&discovery->draft, node)) {
			frontier_add(discovery, node);
			added = true;
		}
	}
	return added;
}

/* Old probes are likely to be waiting at the slow switch, and each repeat keeps it from its work. */
static void withdraw_old_probes(struct frontier *frontier)
{
	for (GList *link = frontier->old_probes.head; link; link = link->next) {
		struct query *query = link->data;

		if (!query->port->node->frontier.slow)
			query_withdraw(query);
	}
}

void frontier_add_new(struct discovery *discovery, struct draft_node *node)
{
	struct frontier *frontier = &discovery->frontier;

	node->frontier.slow = draft_node_is_switch(node) && draft_node_is_slow(node) &&
			      frontier->typical_us && node->latency_us > SLOW_FACTOR * frontier->typical_us;
	if (node->frontier.slow)
		withdraw_old_probes(frontier);
	frontier_add(discovery, node);
}

/* A probe that is stuck need not be waited for once its link has been seen from the other end. */
static void withdraw_old_probe(struct frontier *frontier, const struct draft_port *port)
{
	for (GList *link = frontier->old_probes.head; link; link = link->next)
		if (((struct query *)link->data)->port == port)
			query_withdraw(link->data);
}

void frontier_add_port(struct discovery *discovery, struct draft_port *port)
{
	if (port->peer && state_of(port, TOPIC_PROBE) == ASKED)
		withdraw_old_probe(&discovery->frontier, port);
	if (port->node->frontier.queue != &discovery->frontier.to_read)
		read_port(discovery, port);
	if (frontier_wants_probe(&discovery->draft, port))
		enqueue_to_probe(&discovery->frontier, port->node);
}

/* ---- Probes ---- */

static void learn_latency(struct frontier *frontier, int64_t latency_us)
{
	int64_t typical_us = frontier->typical_us ?: MAX(latency_us, 1);

	frontier->typical_us = typical_us + (CLAMP(latency_us, 1, 4 * typical_us + 16) - typical_us) / 16;
}

void frontier_note_reply(struct query *query, const struct answer *answer)
{
	struct discovery *discovery = query->discovery;
	struct frontier *frontier = &discovery->frontier;

	if (query->frontier_list == &frontier->young_probes)
		query->port->node->frontier.young_probes--;
	if (query->frontier_list)
		g_queue_unlink(g_steal_pointer(&query->frontier_list), &query->frontier_link);
	if (query->topic != TOPIC_PROBE && query->topic != TOPIC_ROOT)
		return;
	if (answer && answer->state == ANSWERED)
		learn_latency(frontier, answer->latency_us);
	if (!query->port || query->port->node->state == NODE_FORGOTTEN)
		return;
	if (!answer)
		enqueue_to_probe(frontier, query->port->node);
	else if (answer->state == SILENT && query->port->questions[TOPIC_PROBE].failures == 1 &&
		 ++frontier->silent_probes >= MAX(discovery->draft.max_nodes, LEAST_SILENT_PROBE_LIMIT))
		discovery->draft.phase = MAX(discovery->draft.phase, DRAFT_FULL);
}

static bool has_too_many_old_probes(struct discovery *discovery)
{
	struct frontier *frontier = &discovery->frontier;
	int64_t now_us = madfsm_engine_get_time_us(discovery->engine);
	int64_t old_us = MAX(8 * frontier->typical_us, LEAST_OLD_US);
	struct query *query;

	while ((query = g_queue_peek_head(&frontier->young_probes)) && now_us - query->posted_us > old_us) {
		query->port->node->frontier.young_probes--;
		query->frontier_list = &frontier->old_probes;
		g_queue_push_tail_link(query->frontier_list, g_queue_pop_head_link(&frontier->young_probes));
	}
	query = g_queue_peek_head(&frontier->old_probes);
	if (!query)
		return false;

	int64_t doublings = MIN((now_us - query->posted_us) / OLD_PROBES_DOUBLE_US, MOST_DOUBLINGS);
	return frontier->old_probes.length >= (unsigned)FIRST_OLD_PROBES << doublings;
}

/* The nearest switch in line that may have another probe under way. Slow switches come before all others. */
static struct draft_node *choose_prober(struct frontier *frontier)
{
	int last_level = frontier->slow_reads.length ? -1 : MADFSM_MAX_HOPS;
	unsigned passed = 0;

	for (int level = -1; level <= last_level; level++) {
		const GQueue *queue = level < 0 ? &frontier->slow_to_probe : &frontier->to_probe[level];

		for (GList *link = queue->head; link; link = link->next) {
			struct draft_node *node = link->data;

			if (node->frontier.young_probes < YOUNG_PROBES_PER_SWITCH)
				return node;
			if (++passed == MOST_PROBERS)
				return NULL;
		}
	}
	return NULL;
}

static bool probe_from(struct discovery *discovery, struct draft_node *node)
{
	for (unsigned i = 0; i < node->n_ports; i++) {
		struct draft_port *port = draft_node_next_port(node);
		struct query *query = frontier_wants_probe(&discovery->draft, port)
					      ? query_ask(discovery, port, TOPIC_PROBE)
					      : NULL;

		if (query) {
			node->frontier.young_probes++;
			query->frontier_list = &discovery->frontier.young_probes;
			g_queue_push_tail_link(query->frontier_list, &query->frontier_link);
			return true;
		}
	}
	return false;
}

enum frontier_state frontier_get_state(struct discovery *discovery)
{
	struct frontier *frontier = &discovery->frontier;

	if (discovery->error)
		return FRONTIER_EMPTY;
	if (frontier->to_read.length)
		return FRONTIER_READY;

	bool held_back = has_too_many_old_probes(discovery);
	if (choose_prober(frontier))
		return held_back ? FRONTIER_HELD_BACK : FRONTIER_READY;
	return frontier->young_probes.length ? FRONTIER_HELD_BACK : FRONTIER_EMPTY;
}

void frontier_step(struct discovery *discovery)
{
	struct draft_node *node = g_queue_peek_head(&discovery->frontier.to_read);

	if (node) {
		frontier_remove(node);
		read_node(discovery, node);
		return;
	}
	while ((node = choose_prober(&discovery->frontier)) && !probe_from(discovery, node))
		frontier_remove(node);
}
