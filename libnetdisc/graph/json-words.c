/* SPDX-License-Identifier: BSD-2-Clause */
/* What the JSON of files, changes and findings has in common. */
#include "json-words.h"

const char *const json_types[] = {
	[NETDISC_NODE_CA] = "ca",
	[NETDISC_NODE_SWITCH] = "switch",
	[NETDISC_NODE_ROUTER] = "router",
};

const char *const json_links[] = {
	[NETDISC_LINK_UNKNOWN] = "unknown",
	[NETDISC_LINK_DOWN] = "down",
	[NETDISC_LINK_LINKED] = "linked",
};

struct json_writer *json_begin_entry(const char *kind)
{
	struct json_writer *json = json_begin(NULL, JSON_ONE_LINE);

	json_put_string(json, "kind", kind);
	return json;
}

char *json_end_entry(struct json_writer *json, const char *message)
{
	json_put_string(json, "message", message);
	return json_end(json);
}
