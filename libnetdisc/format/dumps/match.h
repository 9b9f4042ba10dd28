/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Compares what a dump says about switches and LIDs with a fabric. Where they differ in a few places, the
 * fabric has changed since the dump. Where they differ in half, it is another fabric.
 */
#pragma once

#include "../reader.h"

#include <madfsm/transport.h>

enum { N_UNICAST_LIDS = MADFSM_MAX_UNICAST_LID + 1 };

struct tally {
	unsigned n_agreeing, n_differing;
	char *example; /* words for the first that differs */
};

struct dump_match {
	const struct netdisc_fabric *fabric;
	struct tally switches, switch_lids, port_lids;
	bool has_owner[N_UNICAST_LIDS]; /* the dump has named the LID's port */
	bool is_moved[N_UNICAST_LIDS]; /* the LID has changed hands, so its entries say nothing about today */
};

void dump_match_clear(struct dump_match *match);

/* Notes that the dump has a table of the switch with @guid. Returns NULL if the fabric has no such switch. */
const struct netdisc_node *dump_match_switch(struct dump_match *match, uint64_t guid);

/*
 * Notes which LIDs @node delivers to itself, of the @n_lids in @ports. Returns false if there are some, and
 * its own is not among them.
 */
bool dump_match_switch_lid(struct dump_match *match, const struct netdisc_node *node, const uint8_t *ports,
			   unsigned n_lids);

/* Notes that the dump gives @lid to the port with @guid. */
void dump_match_port_lid(struct dump_match *match, unsigned lid, uint64_t guid);

/* Fails with -EXDEV if the dump belongs to another fabric. */
int dump_match_judge(const struct dump_match *match, const struct reader *reader);
