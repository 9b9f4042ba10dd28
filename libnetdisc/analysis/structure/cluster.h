/* SPDX-License-Identifier: BSD-2-Clause */
/* Gathers sets of switches that are nearly the same: the spines of a leaf, or the leaves of a host. */
#pragma once

#include <stddef.h>

struct switch_set {
	const unsigned *switches; /* their indexes, ascending and distinct */
	unsigned n_switches;

	/* The results. */
	unsigned cluster; /* from 1; 0 for an empty set */
	unsigned n_equal; /* how many sets equal this one, itself included */
};

/*
 * The commonest sets each start a cluster, which owns their switches. Any other set joins the cluster that
 * owns at least half of it. @owners has a zero for each switch, and receives its cluster. Returns the number
 * of clusters.
 */
unsigned cluster_switch_sets(struct switch_set *sets, size_t n_sets, unsigned *owners);
