/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the pattern of uplinks that each switch should follow, and words what it lacks. */
#include "uplinks.h"

#include <stdlib.h>

/* ---- The patterns of a group ---- */

static uint64_t get_name_family(const struct switch_node *sw)
{
	return node_has_own_name(sw->node) ? name_hash_family(netdisc_node_get_short_name(sw->node)) : 0;
}

static uint64_t get_host_family(const Structure *structure, const struct switch_node *sw)
{
	uint64_t family = 0;
	unsigned lead = 0;

	FOR_EACH_PORT(port, sw->node) {
		const struct host_node *host = port->peer ? structure_get_host(structure, port->peer) : NULL;

		if (host && majority_vote(&lead, host->family == family))
			family = host->family;
	}
	return family;
}

static struct uplinks measure_uplinks(const Structure *structure, const struct switch_node *sw)
{
	struct uplinks uplinks = {
		.sw = sw,
		.traits = { [TRAIT_MODEL] = node_hash_model(sw->node),
			    [TRAIT_HOSTS] = get_host_family(structure, sw),
			    [TRAIT_NAME] = get_name_family(sw) },
		.n_downlinks = sw->n_host_links,
	};

	FOR_EACH_TRUNK(trunk, sw) {
		uplinks.n_downlinks += switch_is_above(sw, trunk->to) ? trunk->n_cables : 0;
		if (!switch_is_above(trunk->to, sw))
			continue;
		uplinks.n_each =
			!uplinks.n_switches++ || uplinks.n_each == trunk->n_cables ? trunk->n_cables : 0;
		uplinks.n_cables += trunk->n_cables;
		uplinks.hash = hash_mix(hash_mix(uplinks.hash, trunk->to->node->index), trunk->n_cables);
	}
	return uplinks;
}

static int compare_uplinks(const void *a, const void *b)
{
	const struct uplinks *first = a, *second = b;

	return COMPARE(first->sw->group, second->sw->group) ?: COMPARE(second->n_cables, first->n_cables) ?:
		       COMPARE(first->hash, second->hash) ?: COMPARE(first->sw, second->sw);
}

/* Members with equal uplinks are neighbours in their group. This visits the first of each such run. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_RUN(run, group)                                                                             \
	for (const struct uplinks *run = (group)->members; run < (group)->members + (group)->n_members;      \
	     run += run->n_equal)
/* NOLINTEND(bugprone-macro-parentheses) */

static void count_equals(const struct sibling_group *group)
{
	for (unsigned first = 0, end = 0; first < group->n_members; first = end) {
		while (end < group->n_members && group->members[end].hash == group->members[first].hash)
			end++;
		for (unsigned i = first; i < end; i++)
			group->members[i].n_equal = end - first;
	}
}

static unsigned distance(const struct uplinks *a, const struct uplinks *b)
{
	return MAX(a->n_cables, b->n_cables) - MIN(a->n_cables, b->n_cables);
}

/* The first member of the longest run that has as many uplinks as @member. */
static const struct uplinks *find_commonest(const struct sibling_group *group, const struct uplinks *member)
{
	const struct uplinks *best = member;

	FOR_EACH_RUN(run, group)
		if (run->n_cables == member->n_cables &&
		    (run->hash == best->hash || (COMPARE(run->n_equal, best->n_equal)
							 ?: COMPARE(run->n_switches, best->n_switches)) > 0))
			best = run;
	return best;
}

/*
 * Whether @run alone leads to a switch that is named like the other spines, and has lost the rest of its
 * leaves.
 */
static bool reaches_remnant(const struct uplinks *run, const struct uplinks *usual)
{
	const struct switch_node *extra = NULL, *shared = NULL;
	unsigned n_below = 0;

	if (run->n_each != usual->n_each || run->n_switches != usual->n_switches + 1)
		return false;
	FOR_EACH_TRUNK(trunk, run->sw)
		if (switch_is_above(trunk->to, run->sw))
			*(switch_count_cables_to(usual->sw, trunk->to) ? &shared : &extra) = trunk->to;
	if (!shared || !extra || !get_name_family(extra))
		return false;
	FOR_EACH_TRUNK(trunk, extra)
		n_below += switch_is_above(extra, trunk->to);
	return n_below == run->n_equal && get_name_family(extra) == get_name_family(shared);
}

/* Whether most of the group lacks a cable to the same spine, and @run shows the complete, even pattern. */
static bool fills_common_gap(const struct sibling_group *group, const struct uplinks *run,
			     const struct uplinks *usual)
{
	return !usual->n_each && 2 * usual->n_equal > group->n_members &&
	       run->n_switches == usual->n_switches && distance(run, usual) < run->n_switches &&
	       (run->n_equal >= 2 || group->n_members <= 5);
}

/*
 * The pattern has the median number of uplinks. Cables are lost far more often than added, so it has more if
 * a good part of the group agrees on an even spread of more.
 */
static const struct uplinks *find_main_pattern(const struct sibling_group *group)
{
	const struct uplinks *high = find_commonest(group, &group->members[(group->n_members - 1) / 2]);
	const struct uplinks *low = find_commonest(group, &group->members[group->n_members / 2]);

	FOR_EACH_RUN(run, group) {
		const bool is_good_part =
			run->n_equal >= 2 && (run->n_equal > 2 ? 4 : 3) * run->n_equal >= group->n_members;

		if (run->n_cables > high->n_cables && run->n_each &&
		    (is_good_part || fills_common_gap(group, run, high) || reaches_remnant(run, high)))
			return run;
	}
	return !high->n_each && low->n_each && low->n_switches == high->n_switches ? low : high;
}

/* Whether a switch of @run, other than @member, has the same @trait as @member. */
static bool run_shares(const struct uplinks *run, const struct uplinks *member, enum trait trait)
{
	FOR_EACH_IN(sibling, run, run->n_equal)
		if (sibling != member && member->traits[trait] &&
		    sibling->traits[trait] == member->traits[trait])
			return true;
	return false;
}

/*
 * Whether @uplinks is @pattern with the same number of cables more or fewer to each spine, which is a sign of
 * design and not of failures. One cable to each of two spines may fail by chance, so that case needs more
 * evidence.
 */
static bool is_scaled_copy(const struct uplinks *uplinks, const struct uplinks *pattern)
{
	const unsigned difference = distance(uplinks, pattern),
		       fewer = MIN(uplinks->n_cables, pattern->n_cables);

	if (!uplinks->n_each || uplinks->n_switches != pattern->n_switches ||
	    difference < uplinks->n_switches)
		return false;
	if (uplinks->n_switches == 1)
		return difference >= fewer;
	return difference > 2 || 2 * difference >= fewer || uplinks->n_equal >= 4 ||
	       (uplinks->n_equal >= 2 && !run_shares(pattern, uplinks, TRAIT_MODEL));
}

static int compare_likeness(const struct uplinks *member, const struct uplinks *a, const struct uplinks *b)
{
	for (enum trait trait = 0; trait < N_TRAITS; trait++) {
		const int order = COMPARE(run_shares(a, member, trait), run_shares(b, member, trait));

		if (order)
			return order;
	}
	return COMPARE(distance(member, b), distance(member, a));
}

/* A group may have classes, such as older leaves with more uplinks. A switch follows the one most like it. */
static const struct uplinks *find_own_pattern(const struct sibling_group *group, const struct uplinks *member)
{
	const struct uplinks *best = group->pattern;

	FOR_EACH_RUN(run, group)
		if (run->n_equal >= 2 && is_scaled_copy(run, group->pattern) &&
		    compare_likeness(member, run, best) > 0)
			best = run;
	return best;
}

/* ---- Switches that were meant to differ ---- */

/* Whether @member differs in @trait from all who follow its pattern, while some of those agree in it. */
static bool stands_out(const struct uplinks *member, enum trait trait)
{
	const struct uplinks *pattern = member->pattern;

	if (!member->traits[trait] || run_shares(pattern, member, trait))
		return false;
	FOR_EACH_IN(sibling, pattern, pattern->n_equal)
		if (run_shares(pattern, sibling, trait))
			return true;
	return pattern->n_equal == 1;
}

/* Management and storage leaves have far fewer uplinks by design, and differ in some other way too. */
static bool is_meant_to_differ(const struct uplinks *member)
{
	const struct uplinks *pattern = member->pattern;
	const bool is_scaled = is_scaled_copy(member, pattern);
	const unsigned load = member->n_downlinks;
	unsigned usual_load = 0;

	if (member->hash == pattern->hash || (!is_scaled && 2 * member->n_cables > pattern->n_cables))
		return false;
	FOR_EACH_IN(sibling, pattern, pattern->n_equal)
		usual_load = MAX(usual_load, sibling->n_downlinks);

	/*
	 * Only its name can show that a switch with nothing below it is one of the others. The rails of a
	 * unit are built alike, however few hosts it has.
	 */
	const bool is_light = load ? (is_scaled ? 2 : 3) * load <= usual_load : !member->traits[TRAIT_NAME];
	if (is_light && member->most_in_unit < pattern->n_cables)
		return true;

	/* A full switch whose uplinks are spread unevenly has lost some, whatever it is called or serves. */
	const bool is_half_empty = 2 * load <= usual_load;
	return !run_shares(pattern, member, TRAIT_MODEL) ||
	       ((is_scaled || is_half_empty) && stands_out(member, TRAIT_NAME)) ||
	       ((member->n_each || is_half_empty) && stands_out(member, TRAIT_HOSTS));
}

static void find_patterns(struct sibling_group *group)
{
	count_equals(group);
	group->pattern = find_main_pattern(group);
	FOR_EACH_IN(member, group->members, group->n_members) {
		member->pattern = find_own_pattern(group, member);
		if (is_meant_to_differ(member))
			member->pattern = NULL;
	}
}

static void compare_within_units(const Structure *structure, struct uplinks *members, size_t n_members)
{
	g_autofree unsigned *most = g_new0(unsigned, structure->n_units + 1);

	FOR_EACH_IN(member, members, n_members)
		if (member->sw->unit)
			most[member->sw->unit] = MAX(most[member->sw->unit], member->n_cables);
	FOR_EACH_IN(member, members, n_members)
		member->most_in_unit = most[member->sw->unit];
}

struct sibling_groups sibling_groups_find(const Structure *structure)
{
	const struct sibling_groups all = {
		.groups = g_new0(struct sibling_group, structure->n_groups),
		.n_groups = structure->n_groups,
		.storage = g_new(struct uplinks, structure->n_switches + 1),
	};
	size_t n_members = 0;

	FOR_EACH_SWITCH(sw, structure)
		if (sw->group)
			all.storage[n_members++] = measure_uplinks(structure, sw);
	compare_within_units(structure, all.storage, n_members);
	qsort(all.storage, n_members, sizeof(struct uplinks), compare_uplinks);
	FOR_EACH_IN(member, all.storage, n_members) {
		struct sibling_group *group = &all.groups[member->sw->group - 1];

		if (!group->n_members++)
			group->members = member;
	}
	FOR_EACH_IN(group, all.groups, all.n_groups)
		find_patterns(group);
	return all;
}

void sibling_groups_clear(struct sibling_groups *groups)
{
	g_free(groups->groups);
	g_free(groups->storage);
}

/* ---- Words ---- */

struct gap {
	const struct netdisc_node *upper;
	unsigned n_found, n_wanted;
};

static int compare_counts(const struct gap *a, const struct gap *b)
{
	return COMPARE(a->n_found, b->n_found) ?: a->n_found ? COMPARE(a->n_wanted, b->n_wanted) : 0;
}

static int compare_gaps(const void *a, const void *b)
{
	const struct gap *first = a, *second = b;

	return compare_counts(first, second) ?: nodes_compare_names(first->upper, second->upper);
}

unsigned uplinks_count_lacking(const struct uplinks *uplinks, const struct uplinks *example)
{
	unsigned number = 0;

	FOR_EACH_TRUNK(trunk, example->sw)
		if (switch_is_above(trunk->to, example->sw))
			number += trunk->n_cables -
				  MIN(trunk->n_cables, switch_count_cables_to(uplinks->sw, trunk->to));
	return number;
}

void uplinks_append_gaps(GString *text, const struct uplinks *uplinks, const struct uplinks *example)
{
	const struct switch_node *pattern = example->sw;
	struct gap gaps[UINT8_MAX];
	unsigned n_gaps = 0;

	FOR_EACH_TRUNK(trunk, pattern) {
		const unsigned n_found = switch_count_cables_to(uplinks->sw, trunk->to);

		if (switch_is_above(trunk->to, pattern) && n_found < trunk->n_cables)
			gaps[n_gaps++] = (struct gap){ trunk->to->node, n_found, trunk->n_cables };
	}
	qsort(gaps, n_gaps, sizeof(struct gap), compare_gaps);
	FOR_EACH_IN(gap, gaps, n_gaps) {
		if (gap > gaps && compare_counts(gap - 1, gap) == 0)
			g_string_append(text, ", ");
		else if (gap->n_found)
			g_string_append_printf(text, "%s%u of %u to ", gap > gaps ? "; " : "", gap->n_found,
					       gap->n_wanted);
		else
			g_string_append(text, "none to ");
		node_append(text, "", gap->upper);
	}
}
