/* SPDX-License-Identifier: BSD-2-Clause */
/* A file of Prometheus text about the latest sweep. */
#pragma once

#include "cli.h"

#include <netdisc/monitor.h>

struct metrics;

/* Returns NULL, and has told the user why, if @path cannot be replaced. @path is not copied. */
struct metrics *metrics_new(const char *path, bool has_counters);
void metrics_free(struct metrics *metrics);

/* Counts the sweep and replaces the file. Of a series of failures, the user is told the first. */
bool metrics_update(struct metrics *metrics, const struct netdisc_sweep *sweep, int64_t time_ms);
