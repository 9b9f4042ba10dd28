/* SPDX-License-Identifier: BSD-2-Clause */
/* What the tests in the guest share. */
#pragma once

#include "responder.h"

#include <madfsm/umad.h>

struct madfsm_engine *open_port(void);
struct madfsm_gid link_local(uint64_t guid);
struct madfsm_path_record make_path(struct madfsm_gid from, struct madfsm_gid to);

/* Expects success, and returns the output for the caller to free. */
char *run_command(const char *command);

void add_connection_tests(void);
