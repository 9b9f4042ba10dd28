/* SPDX-License-Identifier: BSD-2-Clause */
/* Forwarding tables, for the commands that read them from the live fabric or from a snapshot. */
#pragma once

#include "cli.h"

#include <netdisc/tables.h>

typedef struct netdisc_tables Tables;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, netdisc_tables_unref)

/*
 * Reads the tables of the switches with these GUIDs, or of all if @switches is NULL, with progress on a
 * terminal. @fabric comes from cli_scan(). A signal ends the program. The caller unreferences the result.
 */
Tables *cli_read_tables(struct cli *cli, const Fabric *fabric, const uint64_t *switches, size_t n_switches);

/* Likewise reads only the blocks on the paths of @pairs, a non-empty array of struct netdisc_port_pair. */
Tables *cli_read_paths(struct cli *cli, const Fabric *fabric, const GArray *pairs);

/* Refuses the file at @path if @survey, which was read from it, has no tables. */
bool cli_check_has_tables(const Survey *survey, const char *path);

/*
 * Warns of those of @switches, or of all if it is NULL, whose tables are not wholly known, and returns
 * STATUS_PARTIAL if there are any.
 */
enum cli_status cli_report_unread_tables(const Fabric *fabric, const Tables *tables, const uint64_t *switches,
					 size_t n_switches);
