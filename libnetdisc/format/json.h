/* SPDX-License-Identifier: BSD-2-Clause */
/* What the JSON reader and writer agree on. */
#pragma once

#include "formats.h"

#define JSON_FORMAT_NAME "netdisc-fabric"

enum { JSON_VERSION = 1 };

/* By enum netdisc_node_type, enum netdisc_link and port state. */
extern const char *const json_types[NETDISC_NODE_ROUTER + 1];
extern const char *const json_links[NETDISC_LINK_LINKED + 1];
extern const char *const json_states[MADFSM_PORT_STATE_ACTIVE + 1];
