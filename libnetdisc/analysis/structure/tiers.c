/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Sorts the switches into tiers.
 *
 * A switch's level is its distance from the leaves. That is also its tier if it joins switches that nothing
 * below them joins already. Any other switch is "folded" down to a lower tier: it is a leaf with few or no
 * hosts, or the spine of such leaves.
 */
#include "levels.h"

/* Whether @lower is one level nearer to the leaves than @sw, and has kept that place. */
static bool supports(const struct sorting *sorting, const struct switch_node *lower,
		     const struct switch_node *sw)
{
	return level_of(sorting, lower) + 1 == level_of(sorting, sw) && !mark_of(sorting, lower)->is_folded;
}

static unsigned count_supports(const struct sorting *sorting, const struct switch_node *sw)
{
	unsigned number = 0;

	FOR_EACH_TRUNK(trunk, sw)
		number += supports(sorting, trunk->to, sw);
	return number;
}

static bool reaches_supports(const struct sorting *sorting, const struct switch_node *from,
			     const struct switch_node *sw, unsigned may_miss)
{
	FOR_EACH_TRUNK(trunk, sw)
		if (supports(sorting, trunk->to, sw) && !switch_count_cables_to(from, trunk->to) &&
		    !may_miss--)
			return false;
	return true;
}

/* Returns the widest of the switches below @middle that reach the supports of @sw, if most of them do. */
static const struct switch_node *find_counterpart_below(const struct sorting *sorting,
							const struct switch_node *sw,
							const struct switch_node *middle, unsigned may_miss)
{
	const struct switch_node *widest = NULL;
	unsigned n_reaching = 0;

	FOR_EACH_TRUNK(trunk, middle) {
		if (!supports(sorting, trunk->to, middle) ||
		    !reaches_supports(sorting, trunk->to, sw, may_miss))
			continue;
		n_reaching++;
		widest = widest && widest->n_trunks >= trunk->to->n_trunks ? widest : trunk->to;
	}
	return 2 * n_reaching > count_supports(sorting, middle) ? widest : NULL;
}

/* Finds a switch two levels down that joins the same switches as @sw, give or take one misplaced cable. */
static const struct switch_node *find_counterpart(const struct sorting *sorting, const struct switch_node *sw)
{
	const unsigned may_miss = count_supports(sorting, sw) >= 3;
	const struct switch_node *counterpart = NULL;
	unsigned n_tried = 0;

	FOR_EACH_TRUNK(trunk, sw)
		if (!counterpart && supports(sorting, trunk->to, sw) && n_tried++ <= may_miss)
			counterpart = find_counterpart_below(sorting, sw, trunk->to, may_miss);
	return counterpart;
}

/* The neighbours that have hosts, and can be reached only from the level of @sw. */
static unsigned count_further(const struct sorting *sorting, const struct switch_node *sw)
{
	unsigned number = 0;

	FOR_EACH_TRUNK(trunk, sw)
		number += level_of(sorting, trunk->to) > level_of(sorting, sw) && trunk->to->n_host_links;
	return number;
}

enum role {
	ROLE_UPPER,    /* it joins what nothing below joins */
	ROLE_LOWER,    /* it is like a switch two levels down */
	ROLE_DOUBTFUL, /* it joins nothing new, but has too few neighbours to be like one */
};

static enum role find_role(const struct sorting *sorting, const struct switch_node *sw)
{
	const struct switch_node *counterpart = find_counterpart(sorting, sw);
	unsigned n_above = 0;

	if (!counterpart)
		return ROLE_UPPER;
	/* A director's spine boards join the same line boards as the leaves outside it may do. */
	if (switches_share_chassis(sw, sw->trunks->to) && !switches_share_chassis(sw, counterpart) &&
	    !sw->n_host_links)
		return ROLE_UPPER;
	/* Spine boards also show by leading on to several line boards that have hosts. */
	if (level_of(sorting, sw) == 3 && count_further(sorting, sw) > 1 && !sw->n_host_links)
		return ROLE_UPPER;
	FOR_EACH_TRUNK(trunk, counterpart)
		n_above += supports(sorting, counterpart, trunk->to);
	return sw->n_host_links || 2 * count_supports(sorting, sw) > n_above ? ROLE_LOWER : ROLE_DOUBTFUL;
}

/* A spine with a few hosts is cabled as the other spines are. An annex has far fewer cables. */
static bool is_annex(const struct sorting *sorting, const struct switch_node *sw)
{
	if (!sw->n_host_links || level_of(sorting, sw) % 2)
		return false;
	if (level_of(sorting, sw) > 2 || (sw->n_trunks == 1 && sw->trunks->to->n_trunks == 1))
		return true;
	FOR_EACH_TRUNK(down, sw)
		FOR_EACH_TRUNK(up, down->to)
			if (level_of(sorting, down->to) == 1 && level_of(sorting, up->to) == 2 &&
			    up->to->n_cables >= 2 * sw->n_cables)
				return true;
	return sw->n_trunks == 1;
}

static void fold(const struct sorting *sorting, struct switch_node *sw, unsigned tier, bool as_annex)
{
	mark_of(sorting, sw)->is_folded = true;
	sw->tier = tier;
	sw->is_annex = as_annex;
}

/* A switch that is reached only through folded ones lies below them. */
static void fold_further(const struct sorting *sorting, struct switch_node *sw)
{
	unsigned above = 1;

	FOR_EACH_TRUNK(trunk, sw)
		if (level_of(sorting, trunk->to) < level_of(sorting, sw))
			above = MAX(above, trunk->to->tier);
	fold(sorting, sw, MAX(above - 1, 1), above == 1);
}

/* Doubtful switches are a tier if there are many, as the cores are while only one pod is in use. */
static void place_level(const struct sorting *sorting, struct switch_node **members, unsigned n_members,
			unsigned n_below)
{
	const unsigned level = level_of(sorting, members[0]);
	g_autoptr(GPtrArray) doubtful = g_ptr_array_new();

	FOR_EACH_IN(member, members, n_members) {
		struct switch_node *sw = *member;
		const enum role role = level > 2 ? find_role(sorting, sw) : ROLE_UPPER;

		sw->tier = level;
		if (level > 1 && !count_supports(sorting, sw))
			fold_further(sorting, sw);
		else if (is_annex(sorting, sw))
			fold(sorting, sw, 1, true);
		else if (role == ROLE_LOWER)
			fold(sorting, sw, level - 2, false);
		else if (role == ROLE_DOUBTFUL)
			g_ptr_array_add(doubtful, sw);
	}
	if (doubtful->len < 2 || doubtful->len * (doubtful->len > 2 ? 2 : 1) < n_below)
		FOR_EACH_IN(sw, doubtful->pdata, doubtful->len)
			fold(sorting, *sw, level - 2, false);
}

static void place_levels(const struct sorting *sorting)
{
	for (unsigned first = 0, end = 0, n_below = 0; first < sorting->n_queued; first = end) {
		while (end < sorting->n_queued &&
		       level_of(sorting, sorting->queue[end]) == level_of(sorting, sorting->queue[first]))
			end++;
		place_level(sorting, sorting->queue + first, end - first, n_below);
		n_below = end - first;
	}
}

void structure_find_tiers(Structure *structure)
{
	g_autofree struct mark *marks = g_new0(struct mark, structure->n_switches + 1);
	g_autofree struct switch_node **queue = g_new(struct switch_node *, structure->n_switches + 1);
	struct sorting sorting = { structure, marks, queue };

	sorting_find_levels(&sorting);
	place_levels(&sorting);
}
