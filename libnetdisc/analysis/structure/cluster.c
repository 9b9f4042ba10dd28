/* SPDX-License-Identifier: BSD-2-Clause */
/* Gathers sets of switches that are nearly the same. */
#include "cluster.h"

#include "model.h"

struct cluster {
	unsigned n_sets, n_switches;
	unsigned n_votes; /* zero between calls of find_cluster() */
};

static int compare_contents(const void *a, const void *b)
{
	const struct switch_set *first = *(void *const *)a, *second = *(void *const *)b;

	return COMPARE(first->n_switches, second->n_switches)
		       ?: memcmp(first->switches, second->switches, first->n_switches * sizeof(unsigned));
}

/*
 * Sets that occur more than once come first, so that a single large set does not start a cluster. Such a set
 * arises when many machines call themselves "ubuntu".
 */
static int compare_weights(const void *a, const void *b)
{
	const struct switch_set *first = *(void *const *)a, *second = *(void *const *)b;

	return COMPARE(second->n_equal > 1, first->n_equal > 1) ?: COMPARE((size_t)second->n_equal * second->n_switches,
		       (size_t)first->n_equal * first->n_switches)
		       ?: compare_contents(a, b);
}

static void count_equals(GPtrArray *order)
{
	g_ptr_array_sort(order, compare_contents);
	for (unsigned first = 0, end = 0; first < order->len; first = end) {
		while (end < order->len && compare_contents(&order->pdata[first], &order->pdata[end]) == 0)
			end++;
		for (unsigned i = first; i < end; i++)
			((struct switch_set *)order->pdata[i])->n_equal = end - first;
	}
}

/*
 * Returns the cluster that owns at least half of the switches of @set, or 0. In a tie it takes the cluster
 * with fewer sets, which is more likely to have lost one.
 */
static unsigned find_cluster(const struct switch_set *set, const unsigned *owners, struct cluster *clusters)
{
	unsigned best = 0;

	FOR_EACH_IN(index, set->switches, set->n_switches) {
		const unsigned owner = owners[*index];

		if (!owner)
			continue;
		clusters[owner].n_votes++;
		if ((COMPARE(clusters[owner].n_votes, clusters[best].n_votes)
			     ?: COMPARE(clusters[best].n_sets, clusters[owner].n_sets)) > 0)
			best = owner;
	}

	const unsigned n_votes = clusters[best].n_votes;
	FOR_EACH_IN(index, set->switches, set->n_switches)
		clusters[owners[*index]].n_votes = 0;
	return 2 * n_votes >= set->n_switches ? best : 0;
}

unsigned cluster_switch_sets(struct switch_set *sets, size_t n_sets, unsigned *owners)
{
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	unsigned n_clusters = 0;

	FOR_EACH_IN(set, sets, n_sets)
		if (set->n_switches)
			g_ptr_array_add(order, set);
	count_equals(order);
	g_ptr_array_sort(order, compare_weights);

	g_autofree struct cluster *clusters = g_new0(struct cluster, order->len + 1);
	for (unsigned i = 0; i < order->len; i++) {
		struct switch_set *set = order->pdata[i];
		const bool is_repeat = i && compare_contents(&order->pdata[i - 1], &order->pdata[i]) == 0;

		set->cluster = is_repeat ? ((struct switch_set *)order->pdata[i - 1])->cluster
					 : find_cluster(set, owners, clusters) ?: ++n_clusters;

		/*
		 * The first set gives a cluster its switches. A larger set that occurs twice adds those that
		 * the first one has lost.
		 */
		struct cluster *cluster = &clusters[set->cluster];
		if (cluster->n_sets++ && (set->n_equal < 2 || set->n_switches <= cluster->n_switches))
			continue;
		cluster->n_switches = set->n_switches;
		FOR_EACH_IN(index, set->switches, set->n_switches)
			owners[*index] = owners[*index] ?: set->cluster;
	}
	return n_clusters;
}
