/* SPDX-License-Identifier: BSD-2-Clause */
/* The words for places, nodes and rates that all messages share. Private to libnetdisc. */
#pragma once

#include "graph.h"
#include "naming.h"

#include <netdisc/names.h>

/* The order of short names in which "leaf2" comes before "leaf10". No two nodes are equal. */
int nodes_compare_names(const struct netdisc_node *a, const struct netdisc_node *b);

/* Appends @before, and then the node as netdisc_node_describe() names it. */
void node_append(GString *text, const char *before, const struct netdisc_node *node);

/* The same as netdisc_port_describe(). The caller frees it. */
char *place_describe(const struct netdisc_port *port);

/* Appends @before, and then the port as place_describe() names it. */
void place_append(GString *text, const char *before, const struct netdisc_port *port);

/*
 * Appends @before and one or more different ports, folded: "spine[00-17] port 4, leaf03 ports 1-3,7". Of a
 * list that stays long it names the beginning, and counts the rest.
 */
void places_append(GString *text, const char *before, const struct netdisc_port *const *ports,
		   size_t n_ports);

/* Likewise, but it names them all. */
void places_append_all(GString *text, const char *before, const struct netdisc_port *const *ports,
		       size_t n_ports);

/*
 * Appends @before and a port that is cabled to @node, preferably a switch's. Appends nothing if @node has no
 * link.
 */
void place_append_way_to(GString *text, const char *before, const struct netdisc_node *node);

/* "switch", "adapter" or "router". */
const char *node_describe_type(const struct netdisc_node *node);

enum { RATE_TEXT_SIZE = 16 };

/* Writes "4xHDR", or as much of it as is known, and returns @text. */
char *rate_format(unsigned lanes, enum netdisc_speed speed, char text[RATE_TEXT_SIZE]);

/* The ending of a noun that counts @number things. */
static inline const char *plural(uint64_t number)
{
	return number == 1 ? "" : "s";
}
