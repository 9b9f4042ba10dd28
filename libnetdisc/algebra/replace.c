/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the added node that has taken the place of a removed one. */
#include "diff.h"

/* The node of the other side that hangs on the cable which led to @port, if it could be a successor. */
static const struct netdisc_node *successor_by(const struct netdisc_diff *diff, enum netdisc_side side,
					       const struct netdisc_port *port)
{
	const struct netdisc_port *anchor =
		port->peer ? diff_get_counterpart_port(diff, side, port->peer) : NULL;
	const struct netdisc_node *successor = anchor && anchor->peer ? anchor->peer->node : NULL;

	if (!successor || successor->type != port->node->type ||
	    diff_get_match(diff, !side, successor)->fate != FATE_RULED_OUT)
		return NULL;
	return successor;
}

struct candidate {
	const struct netdisc_node *successor; /* the one with the most of the node's cables */
	unsigned shared;                      /* how many that is */
	unsigned anchored;                    /* the node's cables to nodes that both sides have */
};

static struct candidate best_candidate(const struct netdisc_diff *diff, enum netdisc_side side,
				       const struct netdisc_node *node, uint8_t *votes)
{
	struct candidate candidate = { 0 };

	FOR_EACH_PORT(port, node) {
		const struct netdisc_node *successor = successor_by(diff, side, port);

		candidate.anchored += port->peer && diff_get_match(diff, side, port->peer->node)->counterpart;
		if (!successor)
			continue;

		/* A tie goes to the lower GUID, so that some pair always chooses each other. */
		unsigned count = ++votes[successor->index];
		if (!candidate.successor || count > candidate.shared ||
		    (count == candidate.shared && successor->guid < candidate.successor->guid)) {
			candidate.successor = successor;
			candidate.shared = count;
		}
	}
	FOR_EACH_PORT(port, node) {
		const struct netdisc_node *successor = successor_by(diff, side, port);

		if (successor)
			votes[successor->index] = 0;
	}
	return candidate;
}

static bool try_to_replace(struct netdisc_diff *diff, const struct netdisc_node *node, uint8_t *votes)
{
	const struct candidate candidate = best_candidate(diff, NETDISC_OLD, node, votes);

	if (!candidate.successor)
		return false;

	const struct candidate back = best_candidate(diff, NETDISC_NEW, candidate.successor, votes);
	if (back.successor != node || candidate.shared * 2 < MIN(candidate.anchored, back.anchored))
		return false;
	*diff_get_match(diff, NETDISC_OLD, node) = (struct match){ candidate.successor, FATE_REPLACED };
	*diff_get_match(diff, NETDISC_NEW, candidate.successor) = (struct match){ node, FATE_REPLACED };
	return true;
}

static void enqueue(const struct netdisc_diff *diff, GQueue *queue, bool *queued,
		    const struct netdisc_node *node)
{
	if (queued[node->index] || diff_get_match(diff, NETDISC_OLD, node)->fate != FATE_RULED_OUT)
		return;
	queued[node->index] = true;
	g_queue_push_tail(queue, (void *)node);
}

void diff_find_replacements(struct netdisc_diff *diff)
{
	const struct netdisc_fabric *older = diff->fabric[NETDISC_OLD], *newer = diff->fabric[NETDISC_NEW];
	g_autofree uint8_t *votes = g_new0(uint8_t, MAX(older->nodes->len, newer->nodes->len));
	g_autofree bool *queued = g_new0(bool, older->nodes->len);
	GQueue queue = G_QUEUE_INIT;

	FOR_EACH_NODE(node, older)
		enqueue(diff, &queue, queued, node);

	/* A replaced switch gives a place to its neighbours, which may have been replaced with it. */
	for (const struct netdisc_node *node; (node = g_queue_pop_head(&queue));) {
		queued[node->index] = false;
		if (try_to_replace(diff, node, votes))
			FOR_EACH_PORT(port, node)
				if (port->peer)
					enqueue(diff, &queue, queued, port->peer->node);
	}
}
