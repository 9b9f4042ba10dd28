/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulated subnet of two hosts on two rails, and path queries on it. */
#pragma once

#include "../common.h"

#include <madfsm/path.h>
#include <netdisc/sim.h>

#include <errno.h>
#include <glib.h>

/* As in two-rails.topo. The engine and the manager are at NEAR_1. */
enum { NEAR_1 = 0x11, NEAR_2 = 0x12, FAR_1 = 0x21, FAR_2 = 0x22, NEAR_1_LID = 8, FAR_1_LID = 16 };

#define LINK_LOCAL 0xfe80000000000000U

struct bed {
	struct netdisc_sim *sim;
	struct madfsm_engine *engine;
	struct madfsm_path_request request; /* at first, for FAR_1 */
	struct madfsm_endpoint peer;
	struct madfsm_path_record *paths;
	struct madfsm_error cause;
};

void bed_open(struct bed *bed, const char *source);
void bed_close(struct bed *bed);
void bed_add_test(const char *name, void (*test)(struct bed *bed));
void bed_apply(struct bed *bed, const char *changes);
uint64_t bed_count(const struct bed *bed, enum netdisc_sim_counter counter);

/* Runs bed->request, and returns the number of paths or the error. */
int bed_query(struct bed *bed);

/* Runs it, and compares the paths with "SLID>DLID SLID>DLID...". */
void bed_expect_lids(struct bed *bed, const char *expected);

/* Asks from both near ports to both far ones. */
void bed_use_both_rails(struct bed *bed);

/* A madfsm_path_fn, for a struct outcome. */
struct outcome {
	unsigned calls;
	int error;
};

void note_outcome(int error, const struct madfsm_path_record *paths, size_t n_paths,
		  const struct madfsm_error *cause, void *data);
