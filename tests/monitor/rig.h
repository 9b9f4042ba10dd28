/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A monitor on a simulated fattree:8:2, where leaf N has the hosts 4N to 4N + 3 on ports 1 to 4,
 * then 4 spines.
 */
#pragma once

#include "../common.h"

#include <netdisc/monitor.h>
#include <netdisc/sim.h>

#include <glib.h>

enum { RIG_INTERVAL_MS = 30000 };

struct rig {
	struct netdisc_sim *sim;
	struct madfsm_engine *engine;
	struct netdisc_monitor *monitor;                                  /* NULL after its last callback */
	void (*hook)(struct rig *rig, const struct netdisc_sweep *sweep); /* runs in each other callback */
	GString *kinds, *texts; /* of the events that were not yet taken; texts one a line */
	unsigned n_sweeps, n_rescans, n_ends;
	/* Of the last callback. */
	int error;
	bool has_unread;
	struct netdisc_fabric *known;
	struct netdisc_counters *baseline;
	GArray *outages;
};

typedef void (*rig_test_fn)(struct rig *rig);

/* The test gets a rig whose monitor has not been started. */
void rig_add_test(const char *path, rig_test_fn test);

#define rig_apply(rig, ...) sim_apply((rig)->sim, __VA_ARGS__)
uint64_t rig_guid(const struct rig *rig, const char *name);

/* The caller unreferences the result. */
struct netdisc_fabric *rig_scan(struct rig *rig);

/* Starts a monitor from the last one's state, if there was one. */
void rig_start(struct rig *rig, unsigned flags);
void rig_stop(struct rig *rig);

/* Drives the engine until *@count has risen. */
void rig_await(struct rig *rig, const unsigned *count);

/* Starts a monitor, and waits for a first sweep without events. */
void rig_begin(struct rig *rig, unsigned flags);

/* Waits for a sweep, and takes the events since the last call. Their kinds are separated by spaces. */
char *rig_sweep(struct rig *rig);

#define assert_sweep(rig, expected)                                                                          \
	do {                                                                                                 \
		g_autofree char *kinds_seen = rig_sweep(rig);                                                \
		g_assert_cmpstr(kinds_seen, ==, expected);                                                   \
	} while (0)

#define assert_says(text, words) g_assert_cmpstr(strstr(text, words) ? (words) : (text), ==, words)
