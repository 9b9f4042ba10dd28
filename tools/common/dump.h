/* SPDX-License-Identifier: BSD-2-Clause */
/* The option --tables FILE, which takes forwarding tables from another tool's dump. */
#pragma once

#include "forwarding.h"

/* clang-format off */
#define TABLES_OPTION(typed) \
	{ "tables", "FILE", "Take the tables from a dump of dump_fts, ibroute or OpenSM", .text = (typed), \
	  .is_input = true }
/* clang-format on */

/*
 * Checks, before a long scan, that the tables can be had. @path follows --tables, and @fabric_path is the
 * fabric's file. Either may be NULL.
 */
bool cli_check_source_of_tables(const struct cli *cli, const char *path, const char *fabric_path);

/* Reads the tables of @fabric's switches, with progress on a terminal. The caller unreferences the result. */
Tables *cli_load_dump(const char *path, const Fabric *fabric);
