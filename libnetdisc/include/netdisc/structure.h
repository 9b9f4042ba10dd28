/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What a fabric was built to be, as far as its links and names show it: tiers, groups of sibling switches and
 * rails. A few missing or misplaced cables do not change the answer.
 *
 * A structure is immutable, so any thread may read it. A node of another fabric stands for the one with the
 * same GUID, and gives 0 if there is none.
 */
#pragma once

#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

struct netdisc_structure;

/* Infers the structure of @fabric, to which it holds a reference. The caller frees it. */
struct netdisc_structure *netdisc_structure_new(const struct netdisc_fabric *fabric);
void netdisc_structure_free(struct netdisc_structure *structure);

/* Counts the tiers of switches. Returns 0 if they form no tree, as in a torus, or if there is no switch. */
unsigned netdisc_structure_count_tiers(const struct netdisc_structure *structure);

/*
 * Returns a switch's tier: 1 for a leaf, 2 for a switch above leaves, and so on. Each chip of a director
 * counts as a switch. It is 0 for any other node, and for all nodes if there are no tiers.
 */
unsigned netdisc_structure_get_tier(const struct netdisc_structure *structure,
				    const struct netdisc_node *node);

/*
 * Siblings are switches of one tier that are cabled to the same switches above. Returns a number from 1 that
 * siblings share. It is 0 for a node that has no tier, or no switch above it.
 */
unsigned netdisc_structure_get_group(const struct netdisc_structure *structure,
				     const struct netdisc_node *node);

/*
 * Where hosts spread their adapters over several leaves, the leaves that serve the same hosts form a unit,
 * and each of them is one rail. These return a leaf's unit and its rail in that unit, each from 1. They are 0
 * for any other node.
 */
unsigned netdisc_structure_get_unit(const struct netdisc_structure *structure,
				    const struct netdisc_node *node);
unsigned netdisc_structure_get_rail(const struct netdisc_structure *structure,
				    const struct netdisc_node *node);

/*
 * Returns a few lines that say what the fabric is. Each ends in a newline, and is safe to print. The caller
 * releases the text with free().
 */
char *netdisc_structure_describe(const struct netdisc_structure *structure);

/*
 * Warns of what departs from the fabric's own pattern: few-uplinks, odd-link, missing-adapter, wrong-rail,
 * slow-link and no-description. @structure must be of the fabric that @findings is about.
 */
void netdisc_check_structure(struct netdisc_findings *findings, const struct netdisc_structure *structure);

MADFSM_END_DECLS
