/* SPDX-License-Identifier: BSD-2-Clause */
/* The state behind struct cli. Only tools/common and the two main functions use it. */
#pragma once

#include "cli.h"

enum { CLI_MAX_PORT = 255, CLI_MAX_WINDOW = 1024, CLI_MAX_TIMEOUT_MS = 3600 * 1000 };

/* Zero and NULL mean the default. The strings are borrowed from the command line. */
struct cli_state {
	const char *device;
	uint64_t port, plane, timeout_ms, window, m_key, sm_key;
	bool is_via_sa;
	const char *sim_source;
	GPtrArray *faults;
	const char *names_path;
	const char *output;
	enum netdisc_format format;

	struct netdisc_names *names;
	Fabric *sim_fabric;
	struct netdisc_sim *sim;
	GPtrArray *engines;
	unsigned umad_flags;
	bool has_skipped_planes;
};

/*
 * Fills in @cli from the words after the program's name. If they ask for help, it prints that and
 * sets *@helped.
 */
bool cli_parse_options(struct cli *cli, char **words, bool *helped);
void cli_print_help(const struct command *command);

/* Refuses --fault without --sim. */
bool cli_check_faults(const struct cli_state *state);

/* Reads a management key. The message about a bad one does not quote it. */
bool cli_parse_key(const char *what, const char *text, uint64_t *ret);

/* Reads the name map that was asked for, or the system's if there is one. */
bool cli_load_names(struct cli *cli);
bool cli_choose_format(struct cli *cli, const char *name);

/*
 * A program calls these first and last. cli_end() releases everything, and returns false if a write to
 * standard output has failed.
 */
void cli_begin(const char *program);
bool cli_end(struct cli *cli);
