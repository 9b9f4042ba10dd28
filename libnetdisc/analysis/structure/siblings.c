/* SPDX-License-Identifier: BSD-2-Clause */
/* Groups switches by the switches above them. */
#include "cluster.h"
#include "model.h"

static void mark_regular_switches(const Structure *structure, const struct switch_set *sets,
				  const unsigned *owners)
{
	g_autofree unsigned *widest =
		g_new0(unsigned, structure->n_groups + 1); /* of each group's repeated sets */

	FOR_EACH_IN(set, sets, structure->n_switches)
		if (set->n_equal > 1)
			widest[set->cluster] = MAX(widest[set->cluster], set->n_switches);
	FOR_EACH_IN(set, sets, structure->n_switches) {
		unsigned n_shared = 0;

		FOR_EACH_IN(index, set->switches, set->n_switches)
			n_shared += owners[*index] == set->cluster;
		structure->switches[set - sets].is_regular =
			set->n_equal > 1 || (widest[set->cluster] > 2 && 2 * n_shared > widest[set->cluster]);
	}
}

/*
 * Lists the indexes of the switches above @sw. An annex uses a second range of indexes, so that it does not
 * become a sibling of the spines that hang on the same switches.
 */
static struct switch_set list_switches_above(const Structure *structure, const struct switch_node *sw,
					     unsigned *room)
{
	unsigned number = 0;

	FOR_EACH_TRUNK(trunk, sw)
		if (switch_is_above(trunk->to, sw))
			room[number++] = (unsigned)(trunk->to - structure->switches) +
					 sw->is_annex * structure->n_switches;
	return (struct switch_set){ room, number };
}

void structure_find_siblings(Structure *structure)
{
	g_autofree struct switch_set *sets = g_new(struct switch_set, structure->n_switches);
	g_autofree unsigned *owners = g_new0(unsigned, 2 * (size_t)structure->n_switches);
	size_t n_trunks = 0;

	FOR_EACH_SWITCH(sw, structure)
		n_trunks += sw->n_trunks;

	g_autofree unsigned *room = g_new(unsigned, n_trunks + 1);
	FOR_EACH_SWITCH(sw, structure)
		sets[sw - structure->switches] =
			list_switches_above(structure, sw, room + (sw->trunks - structure->trunks));
	structure->n_groups = cluster_switch_sets(sets, structure->n_switches, owners);
	FOR_EACH_SWITCH(sw, structure)
		sw->group = sets[sw - structure->switches].cluster;
	mark_regular_switches(structure, sets, owners);
}
