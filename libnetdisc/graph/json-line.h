/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes an event as one line of JSON. A @key is NULL inside an array. Private to libnetdisc. */
#pragma once

#include <netdisc/fabric.h>

#include <yajl/yajl_gen.h>

/* The words of both files and events, by enum netdisc_node_type, enum netdisc_link and port state. */
extern const char *const json_types[NETDISC_NODE_ROUTER + 1];
extern const char *const json_links[NETDISC_LINK_LINKED + 1];
extern const char *const json_states[MADFSM_PORT_STATE_ACTIVE + 1];

/* Opens the object, with its kind. */
yajl_gen line_begin(const char *kind);

/* Closes it with its message, and returns the line, which the caller frees. */
char *line_end(yajl_gen json, const char *message);

void line_put_key(yajl_gen json, const char *key);
void line_put_string(yajl_gen json, const char *key, const char *text);
void line_put_number(yajl_gen json, const char *key, uint64_t number);

/* Opens an object with the node's GUID and name, for the caller to go on with and close. */
void line_open_node(yajl_gen json, const char *key, const struct netdisc_node *node);

/* An object with the GUID and name of the port's node, and the port's number. */
void line_put_port(yajl_gen json, const char *key, const struct netdisc_port *port);
