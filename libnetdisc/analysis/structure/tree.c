/* SPDX-License-Identifier: BSD-2-Clause */
/* Any graph can be sorted into tiers. This decides whether the result is a tree that somebody designed. */
#include "uplinks.h"

/* An inner switch is one that traffic between others passes through, and that is no leaf. */
struct census {
	unsigned top_tier;
	bool has_loops;
	size_t n_inner, n_inner_with_hosts;
	size_t n_host_links, n_inner_host_links;
	size_t n_ends, n_askew_ends; /* of cables between switches, loops included */
	size_t n_crosslink_ends;     /* those of the askew ones that join two spines */
	size_t n_trunks;             /* each counted at both ends */
	size_t n_leaf_ends, n_regular_uplinks;
	size_t n_idle_leaves;
	size_t n_regular;        /* regular switches of any tier that have several uplinks */
	size_t n_compared;       /* switches that have siblings, and a pattern to follow */
	size_t n_departing;      /* those of them that do not follow it exactly */
	size_t n_equally_loaded; /* those of them with several hosts, and as many as the pattern's switch */
	size_t n_even;           /* uplinks that follow a pattern, in groups that show an even spread */
	size_t n_uneven;         /* the same in the other groups */
};

static void count_cables(struct census *census, const struct switch_node *sw)
{
	unsigned n_uplinks = 0, n_downlinks = 0;

	FOR_EACH_TRUNK(trunk, sw) {
		census->n_askew_ends += switches_are_askew(sw, trunk->to) ? trunk->n_cables : 0;
		census->n_crosslink_ends += sw->tier == 2 && trunk->to->tier == 2 ? trunk->n_cables : 0;
		n_uplinks += switch_is_above(trunk->to, sw) ? trunk->n_cables : 0;
		n_downlinks += switch_is_above(sw, trunk->to) ? trunk->n_cables : 0;
	}
	census->n_ends += sw->n_cables + 2 * sw->n_loops;
	census->n_askew_ends += 2 * (size_t)sw->n_loops;
	census->n_regular += sw->is_regular && n_uplinks > 1;
	census->has_loops |= sw->n_loops > 0;
	if (sw->tier == 1) {
		census->n_leaf_ends += sw->n_cables - n_downlinks;
		census->n_regular_uplinks += sw->is_regular && n_uplinks > 1 ? n_uplinks : 0;
	}
}

static void compare_siblings(struct census *census, const struct sibling_group *group)
{
	FOR_EACH_IN(member, group->members, group->n_members) {
		if (!member->pattern || group->n_members < 2)
			continue;

		const struct uplinks *pattern = member->pattern;
		const unsigned n_fitting = member->n_cables - uplinks_count_lacking(pattern, member);
		const unsigned load = member->sw->n_host_links;

		census->n_compared++;
		census->n_departing += member->hash != pattern->hash;
		census->n_equally_loaded +=
			member != pattern && load > 1 && load == pattern->sw->n_host_links;
		*(pattern->n_each || group->members->n_each ? &census->n_even : &census->n_uneven) +=
			n_fitting;
	}
}

static struct census take_census(const Structure *structure)
{
	AUTO_SIBLING_GROUPS all = sibling_groups_find(structure);
	struct census census = { 0 };

	FOR_EACH_SWITCH(sw, structure) {
		const bool is_inner = sw->tier != 1 || (sw->is_annex && sw->n_trunks > 1 && !sw->group);

		census.n_trunks += sw->n_trunks;
		census.top_tier = MAX(census.top_tier, sw->tier);
		census.n_inner += is_inner;
		census.n_inner_with_hosts += is_inner && sw->n_host_links;
		census.n_host_links += sw->n_host_links;
		census.n_inner_host_links += is_inner ? sw->n_host_links : 0;
		census.n_idle_leaves += !is_inner && !sw->n_host_links && !sw->n_unknown;
		count_cables(&census, sw);
	}
	FOR_EACH_IN(group, all.groups, all.n_groups)
		compare_siblings(&census, group);
	return census;
}

/*
 * Whether the graph has many hosts above the leaves or many askew cables, as one that is not a tree usually
 * has. A small tree that is otherwise tidy may have one swap of cables, which leaves four ends askew.
 */
static bool is_doubtful(const struct census *census)
{
	const bool has_hosts_above = 4 * census->n_inner_with_hosts > census->n_inner;
	const size_t n_excused_ends = has_hosts_above || census->has_loops || census->top_tier > 2 ? 0 : 4;

	return (has_hosts_above && census->n_inner_with_hosts > 1) ||
	       (census->n_askew_ends > n_excused_ends && 32 * census->n_askew_ends > census->n_ends);
}

/*
 * Whether most of the leaves' cables follow a pattern. More must do so if several upper switches have hosts,
 * because such a graph looks like a tree by chance more easily.
 */
static bool has_regular_leaves(const struct census *census)
{
	const size_t n_irregular = census->n_leaf_ends - census->n_regular_uplinks;

	return census->n_regular_uplinks &&
	       n_irregular * (census->n_inner_with_hosts > 2 ? 6 : 3) <= census->n_leaf_ends;
}

/* The groups of a dragonfly+ are trees of two tiers, and many cables join their spines. */
static bool is_dragonfly_plus(const struct census *census)
{
	return census->top_tier == 2 && 4 * census->n_inner_with_hosts <= census->n_inner &&
	       16 * (census->n_askew_ends - census->n_crosslink_ends) <= census->n_leaf_ends &&
	       has_regular_leaves(census);
}

/*
 * A handful of switches with a few cables can nearly always be read as a faulty tree. So each askew cable
 * must be outweighed by regular uplinks, and by more of them if the upper switches have about as many hosts
 * as the leaves.
 */
static bool may_be_chance(const struct census *census, size_t n_switches)
{
	const bool has_busy_inner = 3 * census->n_inner_host_links * (n_switches - census->n_inner) >
				    (census->n_host_links - census->n_inner_host_links) * census->n_inner;

	if (census->n_askew_ends && n_switches < 4)
		return true;
	if (has_busy_inner)
		return census->n_regular_uplinks < 7 + census->n_askew_ends;
	return census->n_regular_uplinks < (census->n_inner_with_hosts ? 2 : 1) * census->n_askew_ends;
}

/*
 * Weighs what a designer would have built against what has to be explained away, in units of one uplink of an
 * even pattern. A misplaced cable is askew and leaves a gap too, so only the weightier of the two counts.
 * Nobody needs a third tier for a handful of cables. A fabric with evidence beyond chance is a tree however
 * many faults it has.
 */
static bool has_too_little_evidence(const struct census *census)
{
	enum { BEYOND_CHANCE = 24 };
	const size_t evidence = census->n_even + census->n_uneven / 2 + 4 * census->n_equally_loaded +
				2 * (census->n_inner - census->n_inner_with_hosts);
	const size_t faults = MAX(3 * census->n_departing, 2 * census->n_askew_ends);
	const size_t n_upper_tiers = MAX(census->top_tier, 2) - 2;
	const size_t needed = 2 + faults + 2 * census->n_idle_leaves + 12 * n_upper_tiers;

	return faults && evidence < MIN(needed, BEYOND_CHANCE);
}

/*
 * Every cable of a hypercube or an even torus fits the tiers if its hosts happen to lie right. But switches
 * that share a neighbour or two differ in the rest. In a tree that is so only if uplinks are dealt out over
 * the spines, and then the hosts show plainly which switches are the leaves.
 */
static bool is_mesh(const struct census *census)
{
	const bool is_plain = census->top_tier == 2 && !census->n_inner_with_hosts && !census->n_idle_leaves;

	return !is_plain && census->n_departing > 1 && 2 * census->n_regular < census->n_compared &&
	       8 * (census->n_even + census->n_uneven) < 7 * (census->n_ends / 2);
}

static bool is_tree(const struct census *census, size_t n_switches)
{
	if (census->top_tier > MAX_TIERS)
		return false;
	if (!census->n_inner)
		return true;
	if (has_too_little_evidence(census) || is_mesh(census))
		return false;
	if (is_dragonfly_plus(census))
		return true;
	if (4 * census->n_askew_ends > census->n_ends || may_be_chance(census, n_switches))
		return false;
	if (3 * census->n_inner_host_links > census->n_host_links)
		return 32 * census->n_askew_ends <= census->n_ends && has_regular_leaves(census);

	/* With five neighbours to a switch, it is no chance that every cable fits the tiers. */
	if (!census->n_askew_ends && census->n_trunks >= 5 * n_switches)
		return true;
	return !is_doubtful(census) || has_regular_leaves(census);
}

void structure_confirm_tree(Structure *structure)
{
	const struct census census = take_census(structure);

	if (is_tree(&census, structure->n_switches)) {
		structure->n_tiers = census.top_tier;
		return;
	}
	structure->n_groups = 0;
	FOR_EACH_SWITCH(sw, structure) {
		sw->tier = sw->group = 0;
		sw->is_annex = false;
	}
}
