/* SPDX-License-Identifier: BSD-2-Clause */
/* A random fabric with random faults, and a record of what each fault may do to a scan. */
#pragma once

#include "support.h"

typedef struct {
	GRand *random;
	Fixture *fixture;
	GString *log; /* the shape and the changes, to repeat the trial by hand */

	/* Each of these is the fabric with some links made unknown. */
	Fabric *reachable; /* those that any fault may block */
	Fabric *lossless;  /* those that lose SMPs, bounce or are moved */
	Fabric *steady;    /* those that bounce */
	Fabric *unchanged; /* those that bounce or are moved */

	Fabric *before;         /* the truth when the scan begins */
	uint64_t duplicates[2]; /* the node that owns a GUID and the one that copies it, or 0 */
	const struct netdisc_port *loopback;
	bool moves, bounces;
} Trial;

enum trial_scope {
	TRIAL_BASIC, /* dead, mute and slow nodes, lossy links, and a duplicate GUID or moved cables */
	TRIAL_FULL,  /* the same, and perhaps bouncing cables, dropped routes, a loopback plug and copied LIDs
		      */
};

Trial *trial_new(unsigned seed, enum trial_scope scope);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Any node but the local one, and a switch more often than not. */
const struct netdisc_node *trial_pick_node(const Trial *trial);
