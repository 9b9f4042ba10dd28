/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulated subnet of two hosts on two rails, and path queries on it. */
#pragma once

#include "../support/fixture.h"

#include <madfsm/path.h>

/* As in two-rails.topo. The engine and the manager are at NEAR_1. */
enum { NEAR_1 = 0x11, NEAR_2 = 0x12, FAR_1 = 0x21, FAR_2 = 0x22, NEAR_1_LID = 8, FAR_1_LID = 16 };

#define LINK_LOCAL 0xfe80000000000000U

struct path_test {
	Fixture *fixture;
	struct madfsm_path_request request; /* at first, for FAR_1 */
	struct madfsm_endpoint peer;
	struct madfsm_path_record *paths;
	struct madfsm_error cause;
};

/* Serves two-rails.topo. */
Fixture *two_rails_new(void);

/* Adds a test that runs on a two_rails_new() of its own. */
void path_test_add(const char *name, void (*run)(struct path_test *test));

/* Runs test->request, and returns the number of paths or the error. */
int query_paths(struct path_test *test);

/* Runs it, and compares the paths with "SLID>DLID SLID>DLID...". */
void expect_lids(struct path_test *test, const char *expected);

/* Asks from both near ports to both far ones. */
void use_both_rails(struct path_test *test);

/* A madfsm_path_fn, for a struct outcome. */
struct outcome {
	unsigned calls;
	int error;
};

void note_outcome(int error, const struct madfsm_path_record *paths, size_t n_paths,
		  const struct madfsm_error *cause, void *data);
