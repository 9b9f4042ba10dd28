/* SPDX-License-Identifier: BSD-2-Clause */
/* What the JSON of files, changes and findings has in common. Private to libnetdisc. */
#pragma once

#include "../json/json-writer.h"

/* These are indexed by enum netdisc_node_type and by enum netdisc_link. */
extern const char *const json_types[NETDISC_NODE_ROUTER + 1];
extern const char *const json_links[NETDISC_LINK_LINKED + 1];

/* Starts the one-line object of a change, a gap or a finding, with its "kind". */
struct json_writer *json_begin_entry(const char *kind);

/* Ends that object with its "message", and returns the line, which the caller frees. */
char *json_end_entry(struct json_writer *json, const char *message);
