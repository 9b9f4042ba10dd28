/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Guesses which silent links lead to one switch. A silent switch leaves a hole in the shape of its siblings:
 * the switches that a sibling is cabled to each have as many silent ports as they have links to it.
 */
#include "silence.h"

#include <netdisc/structure.h>

enum { N_PORT_NUMBERS = UINT8_MAX + 1 };

struct guess {
	const Fabric *fabric;
	struct netdisc_structure *structure;
	int *votes; /* by tier and port number: the switches found at such ports, less the other nodes */
	const GPtrArray *silent; /* all silent ports, node by node */
	GHashTable *open;        /* those that are in no hole yet */
	GPtrArray *holes;
};

struct hole {
	GPtrArray *ports;
	unsigned tier;             /* of the switch that is missing */
	bool has_lower, has_upper; /* whether it has ports of the tier below, and of the tier above */
};

static unsigned get_tier(const struct guess *guess, const struct netdisc_node *node)
{
	return netdisc_structure_get_tier(guess->structure, node);
}

static int *get_votes(const struct guess *guess, const struct netdisc_node *node)
{
	return guess->votes + (size_t)get_tier(guess, node) * N_PORT_NUMBERS;
}

static void count_votes(struct guess *guess)
{
	guess->votes =
		g_new0(int, (size_t)(netdisc_structure_count_tiers(guess->structure) + 1) * N_PORT_NUMBERS);
	FOR_EACH_NODE(node, guess->fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer && node_is_switch(node))
				get_votes(guess, node)[port->number] +=
					node_is_switch(port->peer->node) ? 1 : -1;
}

/* Whether a port's number tells a switch from a host on nine of ten cabled ports. One port sets no rule. */
static bool follows_scheme(const struct guess *guess)
{
	const size_t n_votes = (size_t)(netdisc_structure_count_tiers(guess->structure) + 1) * N_PORT_NUMBERS;
	size_t n_ports = 0, margin = 0;

	FOR_EACH_NODE(node, guess->fabric)
		FOR_EACH_PORT(port, node)
			n_ports += port->peer && node_is_switch(node);
	for (size_t i = 0; i < n_votes; i++)
		margin += ABS(guess->votes[i]) > 1 ? ABS(guess->votes[i]) : 0;

	/* Each port that goes against its number's majority takes two from the margin. */
	return 10 * (n_ports - margin) <= 2 * n_ports;
}

/*
 * Whether ports with this number usually lead to switches in this tier. If none of them has a link, the
 * nearest numbers on either side decide.
 */
static bool seems_to_face_switch(const struct guess *guess, const struct netdisc_port *port)
{
	const int *votes = get_votes(guess, port->node);
	unsigned below = port->number, above = port->number;

	while (below > 0 && !votes[below])
		below--;
	while (above < port->node->n_ports && !votes[above])
		above++;
	return votes[below] > 0 || votes[above] > 0;
}

/* An open port of @node that is not @taken, by preference one that seems to face a switch. */
static struct netdisc_port *pick_port(const struct guess *guess, struct netdisc_node *node, GPtrArray *taken)
{
	struct netdisc_port *first = NULL;

	FOR_EACH_PORT(port, node) {
		if (!g_hash_table_contains(guess->open, port) || g_ptr_array_find(taken, port, NULL))
			continue;
		if (seems_to_face_switch(guess, port))
			return port;
		first = first ?: port;
	}
	return first;
}

/*
 * Whether the silent @ports lead to one switch, and not to silent hosts. In a fabric that is cabled to a
 * scheme, the port numbers decide. Elsewhere the ports must be parallel links of leaves that are not rails,
 * must match most of the sibling's @n_links, and must leave few silent ports over.
 */
static bool seem_to_be_a_switch(const struct guess *guess, const GPtrArray *ports, unsigned n_links)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
	unsigned n_facing = 0, n_open = 0;
	bool has_rails = false;

	for (unsigned i = 0; i < ports->len; i++) {
		const struct netdisc_port *port = ports->pdata[i];

		n_facing += seems_to_face_switch(guess, port);
		has_rails |= netdisc_structure_get_unit(guess->structure, port->node) != 0;
		if (g_hash_table_add(nodes, port->node))
			FOR_EACH_PORT(other, port->node)
				n_open += g_hash_table_contains(guess->open, other);
	}
	return 2 * n_facing > ports->len || (!has_rails && ports->len >= 2 * g_hash_table_size(nodes) &&
					     4 * ports->len >= 3 * MAX(n_open, n_links));
}

static bool is_first_of_node(const struct guess *guess, unsigned index)
{
	const struct netdisc_port *const *ports = (const void *)guess->silent->pdata;

	return !index || ports[index - 1]->node != ports[index]->node;
}

static unsigned count_links(const struct netdisc_node *from, const struct netdisc_node *to)
{
	unsigned number = 0;

	FOR_EACH_PORT(port, from)
		number += port->peer && port->peer->node == to;
	return number;
}

/*
 * A cable that passes nothing is silent at both ends. So a hole is no switch if one that did answer has as
 * many silent ports towards switches, and fewer links to @node than @sibling has.
 */
static bool has_far_ends(const struct guess *guess, const struct netdisc_node *node,
			 const struct netdisc_node *sibling, unsigned n_ports)
{
	unsigned n_facing = 0;

	for (unsigned i = 0; i < guess->silent->len; i++) {
		const struct netdisc_port *port = guess->silent->pdata[i];

		if (is_first_of_node(guess, i))
			n_facing = 0;
		if (get_tier(guess, port->node) != get_tier(guess, sibling) ||
		    !seems_to_face_switch(guess, port))
			continue;
		if (++n_facing == n_ports && count_links(port->node, node) < count_links(sibling, node))
			return true;
	}
	return false;
}

/*
 * The open ports in @tier that a switch cabled like @sibling would take. Returns NULL unless they are at
 * least half as many as the sibling's own links to that tier.
 */
static GPtrArray *fit_sibling(const struct guess *guess, const struct netdisc_node *sibling, unsigned tier)
{
	g_autoptr(GPtrArray) taken = g_ptr_array_new();
	unsigned n_links = 0;

	FOR_EACH_PORT(link, sibling) {
		if (!link->peer || get_tier(guess, link->peer->node) != tier)
			continue;

		struct netdisc_port *port = pick_port(guess, link->peer->node, taken);
		if (port)
			g_ptr_array_add(taken, port);
		n_links++;
	}
	if (taken->len < 2 || 2 * taken->len < n_links || !seem_to_be_a_switch(guess, taken, n_links))
		return NULL;
	return g_steal_pointer(&taken);
}

/* The hole at @node that the best of its neighbours fits. Its ports are NULL if none does. */
static struct hole fit_hole(const struct guess *guess, const struct netdisc_node *node)
{
	const unsigned tier = get_tier(guess, node);
	const struct netdisc_node *sibling = NULL;
	struct hole best = { 0 };

	FOR_EACH_PORT(port, node) {
		const unsigned other_tier = port->peer ? get_tier(guess, port->peer->node) : 0;
		g_autoptr(GPtrArray) taken =
			other_tier && other_tier != tier ? fit_sibling(guess, port->peer->node, tier) : NULL;

		if (!taken || (best.ports && taken->len <= best.ports->len))
			continue;
		g_clear_pointer(&best.ports, g_ptr_array_unref);
		best = (struct hole){ g_steal_pointer(&taken), other_tier, other_tier > tier,
				      other_tier < tier };
		sibling = port->peer->node;
	}
	if (best.ports && has_far_ends(guess, node, sibling, best.ports->len))
		g_clear_pointer(&best.ports, g_ptr_array_unref);
	return best;
}

/* A switch of a middle tier leaves half a hole below it and half a hole above. */
static void add_hole(struct guess *guess, const struct hole *hole)
{
	for (unsigned i = 0; i < hole->ports->len; i++)
		g_hash_table_remove(guess->open, hole->ports->pdata[i]);
	for (unsigned i = 0; i < guess->holes->len; i++) {
		struct hole *half = guess->holes->pdata[i];

		if (half->tier == hole->tier && half->has_lower != hole->has_lower &&
		    half->has_upper != hole->has_upper) {
			g_ptr_array_extend_and_steal(half->ports, hole->ports);
			half->has_lower = half->has_upper = true;
			return;
		}
	}
	g_ptr_array_add(guess->holes, g_memdup2(hole, sizeof *hole));
}

static unsigned count_ports_of(const GPtrArray *ports, const struct netdisc_node *node)
{
	unsigned number = 0;

	for (unsigned i = 0; i < ports->len; i++)
		number += ((const struct netdisc_port *)ports->pdata[i])->node == node;
	return number;
}

/* Whether the hole has some of @node's ports, but fewer than of another switch. */
static bool is_short_at(const struct hole *hole, const struct netdisc_node *node)
{
	const unsigned own = count_ports_of(hole->ports, node);

	for (unsigned i = 0; own && i < hole->ports->len; i++)
		if (count_ports_of(hole->ports, ((const struct netdisc_port *)hole->ports->pdata[i])->node) >
		    own)
			return true;
	return false;
}

/* The sibling that gave a hole its shape may lack a cable that the missing switch has. */
static void add_leftover(struct guess *guess, const struct netdisc_port *port)
{
	for (unsigned i = 0; i < guess->holes->len; i++) {
		struct hole *hole = guess->holes->pdata[i];

		if (is_short_at(hole, port->node)) {
			g_ptr_array_add(hole->ports, (void *)port);
			return;
		}
	}
}

static void find_holes_in_tiers(struct guess *guess)
{
	const GPtrArray *ports = guess->silent;

	for (unsigned i = 0; i < ports->len; i++) {
		const struct netdisc_port *port = ports->pdata[i];

		for (struct hole hole;
		     is_first_of_node(guess, i) && (hole = fit_hole(guess, port->node)).ports;)
			add_hole(guess, &hole);
	}
	for (unsigned i = 0; i < ports->len; i++)
		if (g_hash_table_contains(guess->open, ports->pdata[i]))
			add_leftover(guess, ports->pdata[i]);
}

/* The links that @node has to switches, with those of @ports that are its own. */
static unsigned count_switch_links(const struct netdisc_node *node, const GPtrArray *ports)
{
	unsigned number = count_ports_of(ports, node);

	FOR_EACH_PORT(port, node)
		number += port->peer && node_is_switch(port->peer->node);
	return number;
}

/*
 * Without tiers there are no siblings to compare with. The silent ports are then taken for one switch if
 * another switch has about that many links.
 */
static void find_hole_by_size(struct guess *guess)
{
	g_autoptr(GPtrArray) open = g_ptr_array_new();

	for (unsigned i = 0; i < guess->silent->len; i++)
		if (seems_to_face_switch(guess, guess->silent->pdata[i]))
			g_ptr_array_add(open, guess->silent->pdata[i]);
	if (open->len < 2 || open->len >= N_PORT_NUMBERS)
		return;
	FOR_EACH_NODE(node, guess->fabric) {
		const unsigned n_links = node_is_switch(node) ? count_switch_links(node, open) : 0;

		if (open->len <= n_links && 2 * open->len > n_links) {
			add_hole(guess, &(struct hole){ .ports = g_steal_pointer(&open) });
			return;
		}
	}
}

/* If all hosts are silent, as with an M_Key that only they have, the leaves seem full of holes for spines. */
static void take_credible_holes(const struct guess *guess, GPtrArray *switches)
{
	const unsigned n_tiers = netdisc_structure_count_tiers(guess->structure);
	g_autofree unsigned *n_holes = g_new0(unsigned, n_tiers + 1), *n_seen = g_new0(unsigned, n_tiers + 1);

	FOR_EACH_NODE(node, guess->fabric)
		n_seen[get_tier(guess, node)]++;
	for (unsigned i = 0; i < guess->holes->len; i++)
		n_holes[((const struct hole *)guess->holes->pdata[i])->tier]++;
	for (unsigned i = 0; i < guess->holes->len; i++) {
		const struct hole *hole = guess->holes->pdata[i];

		if (n_holes[hole->tier] <= MAX(2, n_seen[hole->tier] / 2))
			g_ptr_array_add(switches, hole->ports);
		else
			g_ptr_array_unref(hole->ports);
	}
}

GPtrArray *silence_guess_switches(const Fabric *fabric, const GPtrArray *ports)
{
	GPtrArray *switches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	if (ports->len < 2)
		return switches;

	struct guess guess = {
		.fabric = fabric,
		.structure = netdisc_structure_new(fabric),
		.silent = ports,
		.open = g_hash_table_new(NULL, NULL),
		.holes = g_ptr_array_new_with_free_func(g_free),
	};
	count_votes(&guess);
	for (unsigned i = 0; i < ports->len; i++)
		g_hash_table_add(guess.open, ports->pdata[i]);
	if (netdisc_structure_count_tiers(guess.structure) > 1)
		find_holes_in_tiers(&guess);
	else if (follows_scheme(&guess))
		find_hole_by_size(&guess);
	take_credible_holes(&guess, switches);
	netdisc_structure_free(guess.structure);
	g_free(guess.votes);
	g_hash_table_unref(guess.open);
	g_ptr_array_unref(guess.holes);
	return switches;
}
