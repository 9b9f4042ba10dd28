/* SPDX-License-Identifier: BSD-2-Clause */
/* The pieces of an event in JSON. */
#include "json-line.h"

#include <glib.h>
#include <inttypes.h>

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

const char *const json_states[] = {
	[MADFSM_PORT_STATE_DOWN] = "down",
	[MADFSM_PORT_STATE_INIT] = "init",
	[MADFSM_PORT_STATE_ARMED] = "armed",
	[MADFSM_PORT_STATE_ACTIVE] = "active",
};

static void put_text(yajl_gen json, const char *text)
{
	yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

void line_put_key(yajl_gen json, const char *key)
{
	if (key)
		put_text(json, key);
}

void line_put_string(yajl_gen json, const char *key, const char *text)
{
	line_put_key(json, key);
	put_text(json, text);
}

void line_put_number(yajl_gen json, const char *key, uint64_t number)
{
	g_autofree char *digits = g_strdup_printf("%" PRIu64, number);

	line_put_key(json, key);
	yajl_gen_number(json, digits, strlen(digits));
}

void line_open_node(yajl_gen json, const char *key, const struct netdisc_node *node)
{
	g_autofree char *guid = g_strdup_printf("0x%016" PRIx64, netdisc_node_get_guid(node));

	line_put_key(json, key);
	yajl_gen_map_open(json);
	line_put_string(json, "guid", guid);
	line_put_string(json, "name", netdisc_node_get_name(node));
}

void line_put_port(yajl_gen json, const char *key, const struct netdisc_port *port)
{
	line_open_node(json, key, netdisc_port_get_node(port));
	line_put_number(json, "port", netdisc_port_get_number(port));
	yajl_gen_map_close(json);
}

yajl_gen line_begin(const char *kind)
{
	yajl_gen json = yajl_gen_alloc(NULL);

	yajl_gen_map_open(json);
	line_put_string(json, "kind", kind);
	return json;
}

char *line_end(yajl_gen json, const char *message)
{
	const unsigned char *bytes = NULL;
	size_t size = 0;

	line_put_string(json, "message", message);
	yajl_gen_map_close(json);
	yajl_gen_get_buf(json, &bytes, &size);

	char *line = g_strndup((const char *)bytes, size);
	yajl_gen_free(json);
	return line;
}
