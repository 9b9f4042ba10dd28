/* SPDX-License-Identifier: BSD-2-Clause */
/* The changes of links: one for each cable, where a cable that keeps one end has moved. */
#include "diff.h"

#include "../graph/link.h"

/* The links that the other side contradicts, while they wait to be explained. */
struct loose {
	struct netdisc_diff *diff;
	GPtrArray *links[2]; /* each by its leading end */
	GHashTable *ends;    /* both ends of those that no move has explained yet */
};

/* @values is by side and end. An end that both sides know says more than ends that only one knows. */
static void read_detail(uint8_t values[2][2], uint8_t *ret_old, uint8_t *ret_new)
{
	for (int end = 0; end < 2; end++)
		if (values[0][end] && values[1][end] && !(values[0][!end] && values[1][!end]))
			values[0][!end] = values[1][!end] = 0;
	*ret_old = detail_lower(values[NETDISC_OLD][0], values[NETDISC_OLD][1]);
	*ret_new = detail_lower(values[NETDISC_NEW][0], values[NETDISC_NEW][1]);
}

static uint8_t speed_against(const struct netdisc_port *port, const struct netdisc_port *other)
{
	return port_may_hide_fdr10(port, other) ? other->speed : port->speed;
}

void link_read(const struct netdisc_port *const port[2], struct reading ret[2])
{
	uint8_t states[2][2], widths[2][2], speeds[2][2];

	for (int side = 0; side < 2; side++)
		for (int end = 0; end < 2; end++) {
			const struct netdisc_port *own = end ? port[side]->peer : port[side];

			states[side][end] = own->state;
			widths[side][end] = own->width;
			speeds[side][end] = speed_against(own, end ? port[!side]->peer : port[!side]);
		}
	read_detail(states, &ret[NETDISC_OLD].state, &ret[NETDISC_NEW].state);
	read_detail(widths, &ret[NETDISC_OLD].width, &ret[NETDISC_NEW].width);
	read_detail(speeds, &ret[NETDISC_OLD].speed, &ret[NETDISC_NEW].speed);
}

static bool differ(uint8_t a, uint8_t b)
{
	return a && b && a != b;
}

static bool is_replaced(const struct netdisc_diff *diff, enum netdisc_side side,
			const struct netdisc_node *node)
{
	return diff_get_match(diff, side, node)->fate == FATE_REPLACED;
}

/*
 * Which of its ports a new adapter takes the cable by is part of its replacement. A switch's ports do matter.
 */
static bool keeps_link_at(const struct netdisc_diff *diff, enum netdisc_side side,
			  const struct netdisc_port *port)
{
	const struct netdisc_port *counterpart = diff_get_counterpart_port(diff, side, port),
				  *peer = port->peer;

	if (!counterpart || !counterpart->peer ||
	    counterpart->peer->node != diff_get_match(diff, side, peer->node)->counterpart)
		return false;
	return counterpart->peer->number == peer->number ||
	       (is_replaced(diff, side, peer->node) && node_is_switch(port->node) &&
		node_is_switch(counterpart->node) && !node_is_switch(peer->node) &&
		!node_is_switch(counterpart->peer->node));
}

/* Whether the other side has this linked port's cable too. */
static bool diff_keeps_link(const struct netdisc_diff *diff, enum netdisc_side side,
			    const struct netdisc_port *port)
{
	return keeps_link_at(diff, side, port) || keeps_link_at(diff, side, port->peer);
}

static void compare_kept_link(struct netdisc_diff *diff, const struct netdisc_port *port)
{
	const struct netdisc_port *both[] = { port, diff_get_counterpart_port(diff, NETDISC_OLD, port) };
	struct reading reading[2];

	g_assert(both[NETDISC_NEW] && both[NETDISC_NEW]->peer);
	link_read(both, reading);
	if (differ(reading[0].width, reading[1].width) || differ(reading[0].speed, reading[1].speed))
		diff_add_change(diff, NETDISC_CHANGE_LINK_RATE, NETDISC_OLD, port->node, port);

	/* A new node's links wait for the subnet manager as a matter of course. */
	if (differ(reading[0].state, reading[1].state) && !is_replaced(diff, NETDISC_OLD, port->node) &&
	    !is_replaced(diff, NETDISC_OLD, port->peer->node))
		diff_add_change(diff, NETDISC_CHANGE_LINK_STATE, NETDISC_OLD, port->node, port);
}

static void sort_link(struct loose *loose, enum netdisc_side side, const struct netdisc_port *port)
{
	struct netdisc_diff *diff = loose->diff;

	if (diff_keeps_link(diff, side, port)) {
		if (side == NETDISC_OLD)
			compare_kept_link(diff, port);
	} else if (diff_knows_port(diff, side, port) || diff_knows_port(diff, side, port->peer)) {
		g_ptr_array_add(loose->links[side], (void *)port);
		g_hash_table_add(loose->ends, (void *)port);
		g_hash_table_add(loose->ends, port->peer);
	} else if (diff_get_match(diff, side, port->node)->counterpart &&
		   diff_get_match(diff, side, port->peer->node)->counterpart) {
		struct netdisc_gap *gap = diff_add_gap(diff, side, port->node);

		gap_add_port(diff, gap, port);
		gap_add_port(diff, gap, port->peer);
	}
}

/* The link of a node that was added or removed needs no change of its own. */
static bool goes_with_node(const struct netdisc_diff *diff, enum netdisc_side side,
			   const struct netdisc_port *port)
{
	return diff_get_match(diff, side, port->node)->fate == FATE_RULED_OUT ||
	       diff_get_match(diff, side, port->peer->node)->fate == FATE_RULED_OUT;
}

/* The other side's end in the same port, if both are loose and at most @spare of the two go with a node. */
static const struct netdisc_port *find_partner(const struct loose *loose, enum netdisc_side side,
					       const struct netdisc_port *end, int spare)
{
	const struct netdisc_port *counterpart = diff_get_counterpart_port(loose->diff, side, end);

	if (!counterpart || !g_hash_table_contains(loose->ends, end) ||
	    !g_hash_table_contains(loose->ends, counterpart))
		return NULL;
	return goes_with_node(loose->diff, side, end) + goes_with_node(loose->diff, !side, counterpart) <=
			       spare
		       ? counterpart
		       : NULL;
}

/* Records a move of the cable in @end if there is one, and returns the other side's end. */
static const struct netdisc_port *try_move(struct loose *loose, enum netdisc_side side,
					   const struct netdisc_port *end, int spare)
{
	const struct netdisc_port *counterpart = find_partner(loose, side, end, spare);

	if (!counterpart)
		return NULL;

	const struct netdisc_port *explained[] = { end, end->peer, counterpart, counterpart->peer };
	for (size_t i = 0; i < G_N_ELEMENTS(explained); i++)
		g_hash_table_remove(loose->ends, explained[i]);
	diff_add_change(loose->diff, NETDISC_CHANGE_LINK_MOVED, side, end->node, end);
	return counterpart;
}

/*
 * Old and new links that share ports form chains and rings. Pairing them off along one leaves at
 * most one over.
 */
static void follow_chain(struct loose *loose, enum netdisc_side side, const struct netdisc_port *end)
{
	const struct netdisc_port *counterpart;

	while (end && (counterpart = try_move(loose, side, end, 0))) {
		const struct netdisc_port *next =
			diff_get_counterpart_port(loose->diff, !side, counterpart->peer);

		end = next ? next->peer : NULL;
	}
}

/* Moves are sought in rounds, which try the likeliest explanation first. */
enum round { ROUND_HOSTS, ROUND_CHAINS, ROUND_RINGS, ROUND_REST, N_ROUNDS };

static void explain_end(struct loose *loose, enum round round, enum netdisc_side side,
			const struct netdisc_port *end)
{
	if (round == ROUND_HOSTS) {
		if (!node_is_switch(end->node))
			try_move(loose, side, end, 1);
	} else if (round == ROUND_REST) {
		try_move(loose, side, end, 1);
	} else if (round == ROUND_RINGS || !find_partner(loose, side, end->peer, 0)) {
		follow_chain(loose, side, end);
	}
}

static void find_moves(struct loose *loose)
{
	for (enum round round = 0; round < N_ROUNDS; round++)
		for (int side = 0; side < 2; side++)
			for (unsigned i = 0; i < loose->links[side]->len; i++) {
				const struct netdisc_port *port = loose->links[side]->pdata[i];

				explain_end(loose, round, side, port);
				explain_end(loose, round, side, port->peer);
			}
}

static void report_rest(const struct loose *loose, enum netdisc_side side)
{
	for (unsigned i = 0; i < loose->links[side]->len; i++) {
		const struct netdisc_port *port = loose->links[side]->pdata[i];

		if (g_hash_table_contains(loose->ends, port) && !goes_with_node(loose->diff, side, port))
			diff_add_change(loose->diff,
					side == NETDISC_OLD ? NETDISC_CHANGE_LINK_REMOVED
							    : NETDISC_CHANGE_LINK_ADDED,
					side, port->node, port);
	}
}

void diff_compare_links(struct netdisc_diff *diff)
{
	g_autoptr(GPtrArray) gone = g_ptr_array_new(), come = g_ptr_array_new();
	g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
	struct loose loose = { diff, { gone, come }, ends };

	for (int side = 0; side < 2; side++)
		FOR_EACH_NODE(node, diff->fabric[side])
			FOR_EACH_PORT(port, node)
				if (port_leads_link(port))
					sort_link(&loose, side, port);
	find_moves(&loose);
	for (int side = 0; side < 2; side++)
		report_rest(&loose, side);
}
