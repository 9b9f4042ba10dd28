/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the leaves, and each switch's distance from them.
 *
 * In a tree, each cable joins an odd tier to an even one. Switches first get the parity that most of their
 * cables agree with, so that a stray cable misleads no later step. The odd switches that are busy with hosts
 * are the leaves.
 */
#include "levels.h"

#include <stdlib.h>

static void mark_busy_switches(const struct sorting *sorting)
{
	FOR_EACH_SWITCH(sw, sorting->structure) {
		struct mark *mark = mark_of(sorting, sw);

		mark->most_hosts = sw->n_host_links;
		FOR_EACH_TRUNK(trunk, sw)
			mark->most_hosts = MAX(mark->most_hosts, trunk->to->n_host_links);
	}
	FOR_EACH_SWITCH(sw, sorting->structure) {
		unsigned most = 0;

		FOR_EACH_TRUNK(trunk, sw)
			most = MAX(most, mark_of(sorting, trunk->to)->most_hosts);
		mark_of(sorting, sw)->is_busy = 2 * sw->n_host_links > most;
	}
}

/*
 * A switch with many hosts is taken for a leaf at first, unless two of its neighbours have at least as many
 * hosts and no more cables.
 */
static bool seems_leaf(const struct sorting *sorting, const struct switch_node *sw)
{
	unsigned n_rivals = 0;

	FOR_EACH_TRUNK(trunk, sw)
		n_rivals +=
			trunk->to->n_host_links >= sw->n_host_links && trunk->to->n_cables <= sw->n_cables;
	return mark_of(sorting, sw)->is_busy && n_rivals < 2;
}

static void enqueue_leaf(struct sorting *sorting, struct switch_node *sw)
{
	mark_of(sorting, sw)->level = 1;
	mark_of(sorting, sw)->is_even = false;
	sorting->queue[sorting->n_queued++] = sw;
}

/*
 * Searches breadth first from the queue's entries from @first on. With @has_parity, it avoids stray cables.
 */
static void spread_levels(struct sorting *sorting, unsigned first, bool has_parity)
{
	for (unsigned i = first; i < sorting->n_queued; i++) {
		const struct mark *near = mark_of(sorting, sorting->queue[i]);

		FOR_EACH_TRUNK(trunk, sorting->queue[i]) {
			struct mark *far = mark_of(sorting, trunk->to);

			if (far->level || (has_parity && far->is_even == near->is_even))
				continue;
			far->level = near->level + 1;
			far->is_even = !near->is_even;
			sorting->queue[sorting->n_queued++] = trunk->to;
		}
	}
}

static unsigned count_disagreeing(const struct sorting *sorting, const struct switch_node *sw)
{
	unsigned number = 0;

	FOR_EACH_TRUNK(trunk, sw)
		if (mark_of(sorting, trunk->to)->is_even == mark_of(sorting, sw)->is_even)
			number += trunk->n_cables;
	return number;
}

static int compare_by_cables(const void *a, const void *b)
{
	const struct switch_node *const *first = a, *const *second = b;

	return COMPARE((*second)->n_cables, (*first)->n_cables) ?:
		       COMPARE((*first)->n_host_links, (*second)->n_host_links) ?: COMPARE(*first, *second);
}

/* A spine of a dragonfly+ may have more cables to other spines than to its leaves. */
static bool is_plainly_spine(const struct sorting *sorting, const struct switch_node *sw)
{
	unsigned n_leaves = 0;

	if (sw->n_host_links || !mark_of(sorting, sw)->is_even)
		return false;
	FOR_EACH_TRUNK(trunk, sw) {
		const struct mark *far = mark_of(sorting, trunk->to);

		if (far->is_busy && far->is_even)
			return false;
		n_leaves += far->is_busy;
	}
	return n_leaves > 1;
}

/* Switches with more cables go first, so that a spine with hosts gives way to its leaves. */
static void settle_parity(const struct sorting *sorting)
{
	enum { MAX_ROUNDS = 8 };
	bool has_changed = true;

	qsort(sorting->queue, sorting->n_queued, sizeof(void *), compare_by_cables);
	for (unsigned round = 0; has_changed && round < MAX_ROUNDS; round++) {
		has_changed = false;
		FOR_EACH_IN(sw, sorting->queue, sorting->n_queued) {
			if (2 * count_disagreeing(sorting, *sw) > (*sw)->n_cables &&
			    !is_plainly_spine(sorting, *sw)) {
				mark_of(sorting, *sw)->is_even ^= true;
				has_changed = true;
			}
		}
	}
}

/*
 * Assigns parities by a search from all likely leaves, or from one of them. Returns the number of cables that
 * then join two switches of the same parity.
 */
static size_t try_parity(struct sorting *sorting, bool is_from_all)
{
	size_t n_ends = 0;

	sorting->n_queued = 0;
	FOR_EACH_SWITCH(sw, sorting->structure)
		mark_of(sorting, sw)->level = 0;
	FOR_EACH_SWITCH(sw, sorting->structure) {
		if (level_of(sorting, sw) || !seems_leaf(sorting, sw))
			continue;
		enqueue_leaf(sorting, sw);
		if (!is_from_all)
			spread_levels(sorting, sorting->n_queued - 1, false);
	}
	if (is_from_all)
		spread_levels(sorting, 0, false);
	settle_parity(sorting);
	FOR_EACH_IN(sw, sorting->queue, sorting->n_queued)
		n_ends += count_disagreeing(sorting, *sw);
	return n_ends / 2;
}

/*
 * Hosts are usually all at one depth. They are not if a director has hosts on some line boards and edge
 * switches on others. The cables of those boards then suggest both parities, and a search from just one leaf
 * does far better.
 */
static void find_parity(struct sorting *sorting)
{
	const size_t n_disagreeing = try_parity(sorting, true);
	bool has_torn_switch = false;

	FOR_EACH_IN(sw, sorting->queue, sorting->n_queued)
		has_torn_switch |= 3 * count_disagreeing(sorting, *sw) > MAX((*sw)->n_cables, 6);
	if (has_torn_switch && 4 * try_parity(sorting, false) > n_disagreeing)
		try_parity(sorting, true);
}

static void assign_levels(struct sorting *sorting)
{
	sorting->n_queued = 0;
	FOR_EACH_SWITCH(sw, sorting->structure) {
		struct mark *mark = mark_of(sorting, sw);
		const bool is_leaf = mark->level && mark->is_busy && !mark->is_even;

		mark->level = 0;
		if (is_leaf)
			enqueue_leaf(sorting, sw);
	}
	spread_levels(sorting, 0, true);
}

void sorting_find_levels(struct sorting *sorting)
{
	mark_busy_switches(sorting);
	find_parity(sorting);
	assign_levels(sorting);
}
