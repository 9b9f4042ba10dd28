/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decides for each planned cable whether it is connected, miswired or missing, or cannot be checked.
 *
 * Each link of the fabric stands for at most one planned cable. So a moved plug is one miswired cable, and
 * not one that is missing and one that is unplanned.
 */
#include "cable.h"
#include "comparison.h"

static void claim(struct comparison *comparison, struct cable *cable, unsigned side, enum cable_state state)
{
	const struct netdisc_port *port = cable->ends[side].port;

	get_socket(comparison, port)->claimed = get_socket(comparison, port->peer)->claimed = cable;
	cable->at = side;
	cable->state = state;
}

static void leave_unchecked(struct cable *cable, const char *reason)
{
	cable->state = CABLE_UNCHECKED;
	cable->reason = reason;
}

static void excuse_nodes(struct comparison *comparison, struct match *match)
{
	for (unsigned i = 0; !match->are_nodes_excused && i < match->n_nodes; i++)
		FOR_EACH_PORT(port, match->nodes[i])
			get_socket(comparison, port)->is_excused = true;
	match->are_nodes_excused = true;
}

/* A cable that a faulty row may mean is not called unplanned. */
static void excuse_ends(struct comparison *comparison, const struct cable *cable)
{
	const bool has_port = cable->ends[0].state == END_FOUND || cable->ends[1].state == END_FOUND;

	for (const struct end *end = cable->ends; end < cable->ends + 2; end++)
		if (end->state == END_FOUND)
			get_socket(comparison, end->port)->is_excused = true;
		else if (!has_port && end->match)
			excuse_nodes(comparison, end->match);
}

static bool is_candidate(const struct end *end, const struct netdisc_node *node)
{
	for (unsigned i = 0; i < end->candidates->n_nodes; i++)
		if (end->candidates->nodes[i] == node)
			return true;
	return false;
}

/* Judges a cable whose link from @side may well be the planned one, though the far end cannot be told. */
static void judge_unsure_link(struct comparison *comparison, struct cable *cable, unsigned side)
{
	const struct netdisc_port *port = end_get_port(&cable->ends[side]), *peer = port ? port->peer : NULL;
	struct end *far = &cable->ends[!side];

	if (!peer || get_socket(comparison, peer)->planned)
		return;
	if (far->state == END_VAGUE && far->port == peer) {
		far->state = END_FOUND;
		claim(comparison, cable, side, CABLE_CONNECTED);
	} else if (far->state == END_VAGUE && is_candidate(far, peer->node)) {
		claim(comparison, cable, side, CABLE_UNCHECKED);
		cable->reason =
			node_is_switch(peer->node)
				? "the board is right, but which of its chips has that label is not known"
				: "the host is right, but it names its adapters in another way than the plan";
	} else if (far->state == END_ABSENT && node_is_unidentified(comparison, peer->node)) {
		claim(comparison, cable, side, CABLE_UNCHECKED);
		cable->reason = "the node at the far end has no name of its own";
	}
}

static void judge_if_connected(struct comparison *comparison, struct cable *cable)
{
	const struct netdisc_port *near = end_get_port(&cable->ends[0]), *far = end_get_port(&cable->ends[1]);

	if (near && far && near->peer == far)
		claim(comparison, cable, 0, CABLE_CONNECTED);
	else if (!near || !far)
		judge_unsure_link(comparison, cable, !near);
}

/* The link at this end of the cable, if there is one. */
static const struct socket *get_link(const struct comparison *comparison, const struct cable *cable,
				     unsigned side)
{
	const struct netdisc_port *port = end_get_port(&cable->ends[side]);

	return port && port->peer ? get_socket(comparison, port) : NULL;
}

/*
 * Scores how likely the link at this end is to be the planned cable with its other plug misplaced. An
 * adapter's link scores highest, because its cable stays with it. Next comes a link that reaches the right
 * node.
 */
static unsigned rate_link(const struct comparison *comparison, const struct cable *cable, unsigned side)
{
	const struct netdisc_port *port = cable->ends[side].port, *far = end_get_port(&cable->ends[!side]);
	const struct socket *link = get_link(comparison, cable, side);

	if (!link || link->claimed)
		return 0;
	if (!node_is_switch(port->node))
		return 3;
	return far && port->peer->node == far->node ? 2 : 1;
}

/*
 * Finds a link for a cable whose links were both given to other miswired cables. Each link touches at most
 * two planned cables, so these form a chain that begins at @side. If a free link lies at its end, each cable
 * on the way passes its link to the one before it.
 */
static bool shift_chain(struct comparison *comparison, struct cable *cable, unsigned side)
{
	const struct socket *link = get_link(comparison, cable, side);

	while (link && link->claimed && link->claimed->state == CABLE_MISWIRED)
		link = get_link(comparison, link->claimed, !link->claimed->at);
	if (!link || link->claimed)
		return false;
	while (cable) {
		struct cable *next = get_link(comparison, cable, side)->claimed;
		const unsigned next_side = next ? !next->at : 0;

		claim(comparison, cable, side, CABLE_MISWIRED);
		cable = next;
		side = next_side;
	}
	return true;
}

static void find_miswired(struct comparison *comparison)
{
	for (unsigned wanted = 3; wanted > 0; wanted--)
		FOR_EACH_CABLE(cable, comparison)
			for (unsigned side = 0; side < 2; side++)
				if (cable->state == CABLE_OPEN &&
				    rate_link(comparison, cable, side) == wanted)
					claim(comparison, cable, side, CABLE_MISWIRED);
	FOR_EACH_CABLE(cable, comparison)
		if (cable->state == CABLE_OPEN && !shift_chain(comparison, cable, 0))
			shift_chain(comparison, cable, 1);
}

static bool is_silent(const struct netdisc_port *port)
{
	return port->link == NETDISC_LINK_UNKNOWN && !netdisc_port_has_loopback(port);
}

/* Judges a cable that has no link, if one of its ports is in the fabric. */
static void judge_by_ports(struct cable *cable)
{
	for (unsigned side = 0; side < 2 && cable->state != CABLE_MISSING; side++) {
		const struct netdisc_port *port = end_get_port(&cable->ends[side]);

		if (!port)
			continue;
		cable->at = side;
		if (is_silent(port))
			leave_unchecked(cable, "the far end did not answer or was not scanned");
		else
			cable->state = CABLE_MISSING;
	}

	struct match *far = cable->ends[!cable->at].match;
	far->has_missing_cable |= cable->state == CABLE_MISSING;
	far->has_silent_cable |= cable->state == CABLE_UNCHECKED;
}

/* Whether the port has a cable that any row may mean, because neither of its nodes could be identified. */
static bool has_nameless_cable(const struct comparison *comparison, const struct netdisc_port *port)
{
	return port->peer && node_is_unidentified(comparison, port->node) &&
	       node_is_unidentified(comparison, port->peer->node) && link_may_be_cable(port);
}

/* The reasons why a cable may be in the fabric although neither of its names was found. */
struct blind_spots {
	bool has_silent_port, has_nameless_cable;
};

static struct blind_spots find_blind_spots(const struct comparison *comparison)
{
	const struct netdisc_fabric *fabric = comparison->fabric;
	/* A scan that could not leave its own adapter has seen nothing. */
	struct blind_spots spots = { .has_silent_port =
					     !fabric->n_links && !netdisc_fabric_is_complete(fabric) };

	FOR_EACH_NODE(node, fabric) {
		FOR_EACH_PORT(port, node) {
			spots.has_nameless_cable |= has_nameless_cable(comparison, port);
			spots.has_silent_port |= node_is_switch(node) && port->number && is_silent(port);
		}
	}
	return spots;
}

static bool is_gone(const struct end *end)
{
	return end->state == END_ABSENT && end->match->has_missing_cable && !end->match->has_silent_cable;
}

static void judge_unseen(struct comparison *comparison, struct cable *cable, struct blind_spots spots)
{
	const struct end *near = &cable->ends[0], *far = &cable->ends[1];

	if (near->state == END_VAGUE && far->state == END_VAGUE) {
		leave_unchecked(cable, "neither label tells which port is meant");
		excuse_ends(comparison, cable);
	} else if (spots.has_nameless_cable) {
		leave_unchecked(cable, "neither end was found, and some nodes have no name of their own");
	} else if (spots.has_silent_port && !is_gone(near) && !is_gone(far)) {
		leave_unchecked(cable, "neither end was found, and part of the fabric was not seen");
	} else {
		cable->state = CABLE_MISSING;
		cable->at = is_gone(near);
	}
}

/* Judges the cables that are still open, of which neither port is in the fabric. */
static void judge_all_unseen(struct comparison *comparison)
{
	const struct blind_spots spots = find_blind_spots(comparison);

	FOR_EACH_CABLE(cable, comparison)
		if (cable->state == CABLE_OPEN)
			judge_unseen(comparison, cable, spots);
	FOR_EACH_NODE(node, comparison->fabric)
		FOR_EACH_PORT(port, node)
			if (has_nameless_cable(comparison, port))
				get_socket(comparison, port)->is_excused = true;
}

void judge_cables(struct comparison *comparison)
{
	bool has_unseen = false;

	FOR_EACH_CABLE(cable, comparison)
		if (cable->state == CABLE_OPEN)
			judge_if_connected(comparison, cable);
		else if (cable->state != CABLE_REPEATED)
			excuse_ends(comparison, cable);
	find_miswired(comparison);
	FOR_EACH_CABLE(cable, comparison) {
		if (cable->state == CABLE_OPEN)
			judge_by_ports(cable);
		has_unseen |= cable->state == CABLE_OPEN;
	}
	if (has_unseen)
		judge_all_unseen(comparison);
}
