/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tests the links that are suspected of losing SMPs.
 *
 * A lost SMP does not tell where it was lost: any link on its route, a full queue or a bouncing cable may be
 * the cause. So one link at a time is tested, while nothing else is under way. NodeInfo is asked in turn of
 * the node before the link and of the node behind it. Whatever lies earlier on the route harms both alike,
 * and the link is called lossy only if far more of the second kind go unanswered.
 */
#include "loss.h"
#include "route.h"

enum {
	MOST_TESTS = 32,
	FIRST_PAIRS = 16,
	PAIRS_PER_POINT = 16, /* each point that is scored makes the test this much longer */
	MOST_PAIRS = 384,
	/*
	 * A pair scores a point if only its far ping is lost, and forfeits three if only its near one is. If
	 * both are lost alike, at whatever rate, fewer than one test in ten million reaches the verdict.
	 */
	FORFEIT = 3,
	POINTS_FOR_VERDICT = 28,
};

struct loss_test {
	struct query query;
	int pings;
	int points;
	bool near_lost;    /* in the present pair */
	bool far_answered; /* ever */
};

static bool is_behind_lossy_link(const struct draft_node *node)
{
	for (; node->parent_port; node = draft_node_get_parent(node))
		if (node->parent_port->health == HEALTH_LOSSY)
			return true;
	return false;
}

/* A node that is slow, or that loses SMPs by another route too, may be dropping them itself. */
static bool is_reliable(const struct draft_node *node, const struct draft_port *except)
{
	return !draft_node_is_slow(node) && (node->parent_port == except || !route_is_losing(node));
}

static bool is_due(const struct draft_port *port)
{
	if (port->link != LINK_PROVEN || !draft_port_forwards(port) || port->health == HEALTH_LOSSY)
		return false;
	if (port->health != HEALTH_AVOIDED && !draft_port_is_losing(port) &&
	    !draft_port_is_losing(port->peer))
		return false;
	return port->peer != port->node->parent_port && state_of(port, TOPIC_LOSS) == UNASKED &&
	       state_of(port->peer, TOPIC_LOSS) == UNASKED && port->node->hops < MADFSM_MAX_HOPS &&
	       !draft_node_is_slow(port->node) && is_reliable(port->peer->node, port) &&
	       !is_behind_lossy_link(port->node);
}

static void ping(struct loss_test *test)
{
	const struct draft_port *port = test->query.port;
	struct step step = { .attribute = MADFSM_ATTR_NODE_INFO, .patience = PATIENCE_BRIEF };

	route_to_node(&test->query.discovery->draft, port->node, &step.route);
	if (test->pings++ % 2)
		route_extend(&step.route, port->number);
	step.latency_us = MAX(port->node->latency_us, port->peer->node->latency_us);
	query_post(&test->query, &step);
}

bool loss_test_links(struct discovery *discovery)
{
	FOR_EACH_DRAFT_NODE(node, &discovery->draft) {
		FOR_EACH_DRAFT_PORT(port, node) {
			if (is_due(port) && discovery->loss_tests < MOST_TESTS) {
				discovery->loss_tests++;
				ping(query_new(discovery, port, TOPIC_LOSS, sizeof(struct loss_test)));
				return true;
			}
		}
	}
	return false;
}

void loss_take(struct query *query, const struct answer *answer)
{
	struct loss_test *test = (struct loss_test *)query;
	struct draft_port *port = query->port;
	bool lost = answer->state == SILENT || answer->attempts > 1;

	if (test->pings % 2) {
		test->near_lost = lost;
		ping(test);
		return;
	}
	test->far_answered |= answer->state != SILENT;
	if (lost != test->near_lost)
		test->points += lost ? 1 : -FORFEIT;

	int pairs = FIRST_PAIRS + PAIRS_PER_POINT * test->points;
	if (test->points >= POINTS_FOR_VERDICT) {
		/*
		 * If no far ping was answered, the far node must answer by another route, and the near node
		 * must have forwarded something. Otherwise either of them may be at fault.
		 */
		if (test->far_answered ||
		    (port->peer->node->parent_port != port && draft_node_has_probe(port->node, ANSWERED)))
			port->health = HEALTH_LOSSY;
	} else if (test->pings / 2 < MIN(pairs, MOST_PAIRS)) {
		ping(test);
		return;
	}
	loss_test_links(query->discovery);
}
