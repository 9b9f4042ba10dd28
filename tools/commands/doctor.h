/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts of netdisc doctor. */
#pragma once

#include "cli.h"

/* Prints a line of the report, made safe for a terminal. */
void doctor_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a paragraph likewise, folded at spaces, with each line indented by @indent columns. A paragraph that
 * begins with "- " is an item of a list. */
void doctor_explain(int indent, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- doctor-host.c ---- */

/* Prints the versions of netdisc and the kernel, and whether the user is root. */
void doctor_print_versions(void);

/* Prints what the host shows of adapters and drivers, and what to do next, when no port was found. */
void doctor_examine_host(void);

/* ---- doctor-trials.c ---- */

/* Tries each kind of request through @engine, which is open on @report's port. Returns how many failed. */
unsigned doctor_try_port(struct cli *cli, struct madfsm_engine *engine,
			 const struct madfsm_umad_inspection *report);
