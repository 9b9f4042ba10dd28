/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells a monitor on the simulator a story of faults, and compares what it says. After every callback, the
 * findings that were raised and not cleared must be those that are said to stand.
 */
#pragma once

#include "../support/fixture.h"

#include <netdisc/monitor.h>

enum {
	STORY_FLAGS = NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS | NETDISC_MONITOR_RETURNS |
		      NETDISC_MONITOR_FOLD
};

struct story {
	Fixture *fixture;
	struct netdisc_monitor_options options; /* a test may change these before a start */
	bool restarts;                          /* every sweep is made by a new monitor */
	struct netdisc_monitor *monitor;
	void (*hook)(struct story *story, const struct netdisc_sweep *sweep); /* runs after each callback */
	unsigned n_sweeps, n_ends;

	/* Since the last step began. A kind is followed by "+N" if N events are folded into it. */
	GString *kinds, *texts, *json;

	/* What the last callback said. */
	GHashTable *raised; /* of ids */
	unsigned n_held;
	int n_masters;
	Fabric *known;
	GArray *outages;
	char *memory;
	uint64_t memory_serial;
};

typedef void (*story_fn)(struct story *story);

/* Adds a test in which one monitor runs throughout. */
void story_add(const char *path, const char *shape, story_fn test);

/* Adds that, and another in which the monitor starts anew from its state for every sweep. */
void story_add_with_restarts(const char *path, const char *shape, story_fn test);

int story_start(struct story *story);
void story_stop(struct story *story);

/* Makes @changes, which may be "", and waits for one sweep. Returns the kinds of its events. */
const char *story_step(struct story *story, const char *changes);

#define assert_step(story, changes, expected) g_assert_cmpstr(story_step(story, changes), ==, expected)
#define assert_said(story, part) assert_contains((story)->texts->str, part)
#define assert_json(story, part) assert_contains((story)->json->str, part)
