/* SPDX-License-Identifier: BSD-2-Clause */
/* Ways to hold a scan against the truth. */
#pragma once

#include "../support/fixture.h"

#include <netdisc/algebra.h>
#include <netdisc/bfs.h>
#include <netdisc/format.h>

size_t count_problems(const Fabric *fabric, enum netdisc_problem_kind kind);

/* Asserts that the message of some problem matches the glob @pattern. */
void assert_message(const Fabric *fabric, const char *pattern);

/* Asserts that each problem is at an end of @cable, which is a port of @whole. */
void assert_problems_at(const Fabric *scan, const Fabric *whole, const struct netdisc_port *cable);

/* What was true at some time during a scan, and any node that was scanned in the place of its duplicate. */
struct truth {
	const Fabric *before, *after;
	uint64_t shared_guid, impostor;
	bool ports_were_down; /* those that have other peers before and after, in between */
	const Fabric *steady; /* if not NULL, a port whose link is unknown in it may have been down */
};

/* The first thing that @scan claims and that was never true, or NULL. The caller frees it. */
char *find_untruth(const Fabric *scan, const struct truth *truth);

void assert_true_of(const Fabric *scan, const Fabric *truth);

/* True, complete, and with all nodes and links. */
void assert_whole(const Fabric *scan, const Fabric *truth);

/* Whether a request is for this attribute. */
bool exchange_is(const struct netdisc_sim_exchange *exchange, uint16_t attribute);
void *exchange_get_data(struct netdisc_sim_exchange *exchange);

/* NETDISC_FIRST_SEED and NETDISC_SEEDS choose other and longer runs. */
unsigned first_seed(void);
unsigned count_seeds(unsigned usual);
