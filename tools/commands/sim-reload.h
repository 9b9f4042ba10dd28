/* SPDX-License-Identifier: BSD-2-Clause */
/* Lets a long-running command's simulator follow the wall clock and its file. */
#pragma once

#include "cli.h"

/* Opens the engine as cli_open() does. With --sim FILE, a timer is pending on it for as long as it lasts. */
struct madfsm_engine *sim_feed_open(struct cli *cli);
