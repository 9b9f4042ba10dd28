/* SPDX-License-Identifier: BSD-2-Clause */
/* Fabrics for tests: sketched in a line, or made at random. */
#pragma once

#include "../support/common.h"

#include <netdisc/algebra.h>
#include <netdisc/builder.h>
#include <netdisc/diff.h>

#include <glib.h>

/*
 * sN is a switch of 8 ports, and hN an adapter of 2; the first h0:1 is the origin. As after a scan, a port
 * that is not named is down on a switch, and unknown on an adapter. The words are:
 *
 *   s1             the node            s1:1-h2:1   a link           s1*4       it has 4 ports (before other
 * words) s1:1?          an unknown port     s1:1!       a silent peer    s1:1~      its PortInfo was lost
 *   h1:2.          a down port         s1:1/1xHDR  that end's rate  s1:1^2     that end's state
 *   h1:1@5         a LID               h1=text     a description
 */
Fabric *sketch(const char *words);
uint64_t guid_of(const char *name);
const struct netdisc_port *port_of(const Fabric *fabric, const char *name, unsigned number);

/* Like "link-moved h1:1; unseen s2 (s2 h3); learned h4 (h4)". The caller frees it. */
char *summarise(const Fabric *older, const Fabric *newer);

Fabric *merge(const Fabric *older, const Fabric *newer);
Fabric *splice_into(const Fabric *base, const Fabric *part);

/* Up to a dozen nodes from one small pool of GUIDs, with anything known or unknown. */
Fabric *random_fabric(GRand *rand);

/* The same fabric after a few random edits. */
Fabric *random_edit(GRand *rand, const Fabric *fabric);

Fabric *random_subgraph(GRand *rand, const Fabric *fabric);

/* Runs @check with the seeds from 1 to @rounds, or to NETDISC_TEST_ROUNDS. */
void for_each_seed(unsigned rounds, void (*check)(GRand *rand));
