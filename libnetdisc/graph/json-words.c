/* SPDX-License-Identifier: BSD-2-Clause */
/* What the JSON of files, changes and findings has in common. */
#include "json-words.h"

#include "field.h"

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

const char *netdisc_node_type_get_name(enum netdisc_node_type type)
{
	return (unsigned)type < G_N_ELEMENTS(json_types) ? json_types[type] : NULL;
}

const char *netdisc_link_get_name(enum netdisc_link link)
{
	return (unsigned)link < G_N_ELEMENTS(json_links) ? json_links[link] : NULL;
}

static const char *get_word(const struct netdisc_field *field, int code)
{
	return code >= 0 && (unsigned)code <= field->max ? field->words[code] : NULL;
}

const char *netdisc_port_state_get_name(int state)
{
	return get_word(&port_fields[PORT_STATE_INDEX], state);
}

const char *netdisc_physical_state_get_name(int state)
{
	return get_word(&port_fields[PORT_PHYSICAL_STATE_INDEX], state);
}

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
