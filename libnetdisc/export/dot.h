/* SPDX-License-Identifier: BSD-2-Clause */
/* Pictures for Graphviz. */
#pragma once

#include <netdisc/diff.h>

#include <stdio.h>

/* The caller checks @stream for errors. */
void dot_write_fabric(const struct netdisc_fabric *fabric, FILE *stream);
void dot_write_problems(const struct netdisc_fabric *fabric, FILE *stream);
void dot_write_diff(const struct netdisc_diff *diff, bool only_problems, FILE *stream);
