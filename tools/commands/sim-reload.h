/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps the simulator of a long-running command in step with the wall clock and with its file. */
#pragma once

#include "cli.h"

/*
 * Opens the engine as cli_open() does. With --sim FILE, a timer on GLib's default context then reloads FILE
 * whenever it is replaced. That context must not run after the command has returned.
 */
struct madfsm_engine *sim_reload_open(struct cli *cli);
