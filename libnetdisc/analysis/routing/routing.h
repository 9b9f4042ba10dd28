/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How a verdict is held. Private to libnetdisc.
 *
 * judge.c makes one sweep, and hands each LID's paths to faults.c and tally.c, from whose counts credits.c
 * finds the cycles and load.c the uneven links. Where a cycle needs them, crossings.c lists the paths to ask
 * about and lanes.c judges the answers. report.c and describe.c put the verdict into words.
 */
#pragma once

#include "../findings.h"
#include "sweep.h"

enum { MOST_DESTINATIONS_KEPT = 64 };

/* All paths that one switch drops, sends into a loop or leaves unknown. */
struct fault {
	enum fate fate;
	uint32_t at;
	uint64_t n_paths;
	unsigned n_lids, last_lid;
	uint64_t lids_hash;
	bool has_other_entries; /* the entries for its LIDs are not all the same as `entry` */

	/* The first of those paths, and the switch's entry for it, which may be -ENODATA. */
	const struct endpoint *sender, *destination;
	unsigned lid;
	int entry;

	unsigned n_destinations;
	const struct endpoint *last_destination, *destinations[MOST_DESTINATIONS_KEPT];
};

enum cycle_state { CYCLE_UNCHECKED, CYCLE_LOOPS, CYCLE_HARMLESS };

struct cycle_link {
	uint32_t channel;
	uint8_t lane; /* if the cycle loops */
};

/* One cycle of a knot, which is a set of channels that all wait for each other's credits. */
struct cycle {
	enum cycle_state state;
	GArray *links;
};

/* The links from the switches of one tier to those of another. */
struct tier_load {
	unsigned from, to;
	uint32_t n_links, least, most;
};

struct netdisc_routing {
	struct network network;
	struct netdisc_routing_summary summary;
	uint64_t *paths_by_hops; /* of those that arrive */
	uint32_t n_hop_counts;
	GPtrArray *faults;

	GArray *cycles;
	uint32_t *knots;           /* by channel: the position of its knot's cycle plus one, or 0 */
	const char *why_unchecked; /* static text that says why cycles are unchecked */

	uint32_t *loads; /* by channel: the LIDs whose paths take it */
	unsigned *tiers; /* by switch */
	GArray *tier_loads;

	bool is_unsettled; /* the tables changed whenever a fault was read again */
};

typedef struct netdisc_routing Routing;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routing, netdisc_routing_free)

/* ---- judge.c ---- */

bool routing_options_are_valid(const struct netdisc_routing_options *options);

/* ---- faults.c ---- */

struct fault_finder *fault_finder_new(struct netdisc_routing *routing);
void fault_finder_free(struct fault_finder *finder);

/* Notes that the paths from switch @sender to the sweep's LID do not arrive. */
void fault_finder_add(struct fault_finder *finder, const struct sweep *sweep, uint32_t sender);

/* The GUIDs of the switches on whose tables the faults and cycles rest, each once. */
GArray *routing_list_suspects(const struct netdisc_routing *routing);

/* ---- credits.c ---- */

enum { PORTS_PER_WORD = 64 };

/* For each channel, the ports of the next switch by which its packets go on. */
struct dependencies {
	uint64_t *ports;
	unsigned n_words; /* for each channel */
};

static inline void dependencies_add(const struct dependencies *dependencies, uint32_t channel,
				    unsigned next_port)
{
	const unsigned bit = next_port - 1;

	dependencies->ports[(size_t)channel * dependencies->n_words + bit / PORTS_PER_WORD] |=
		UINT64_C(1) << bit % PORTS_PER_WORD;
}

struct dependencies dependencies_make(const struct network *network);
void routing_find_cycles(struct netdisc_routing *routing, const struct dependencies *dependencies);
void routing_count_cycles(struct netdisc_routing *routing);

/* ---- tally.c ---- */

/*
 * A tally counts the links that paths take, into the loads of @routing and into @dependencies. Both are
 * complete only after link_tally_finish(), which frees the tally.
 */
struct link_tally *link_tally_new(struct netdisc_routing *routing, const struct dependencies *dependencies);
void link_tally_add(struct link_tally *tally, const struct sweep *sweep);
void link_tally_finish(struct link_tally *tally);

/* ---- load.c ---- */

void routing_sum_tiers(struct netdisc_routing *routing, const struct netdisc_structure *structure);
void routing_check_load(struct netdisc_findings *findings, const struct netdisc_routing *routing);
