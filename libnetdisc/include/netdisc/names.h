/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What people call nodes and ports: short names, and the labels on a switch's front panel. For node name maps
 * (struct netdisc_names), see <netdisc/format.h>.
 *
 * All text is safe to print. Any thread may call these functions on a finished fabric.
 */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/*
 * Returns "leaf07" for "MF0;leaf07:MQM9700/U1", and "core1/L16/U2" for the director's chip
 * "MF0;core1:MCS8500/L16/U2". Any other name is as netdisc_node_get_name() gives it. The name lasts as long
 * as the fabric.
 */
const char *netdisc_node_get_short_name(const struct netdisc_node *node);

/* Whether another node of the fabric has the same short name. */
bool netdisc_node_shares_name(const struct netdisc_node *node);

/* Whether the node is the SHARP processor inside a switch, which is not a host and has no cable. */
bool netdisc_node_is_aggregation_node(const struct netdisc_node *node);

/*
 * Names a node for a message: its short name, and its GUID if another node has that name too, as in "Quantum
 * Mellanox Technologies (0x0002c90300001234)". The caller releases the text with free().
 */
char *netdisc_node_describe(const struct netdisc_node *node);

/*
 * Names a port for a message: its node, its number unless that is 0, and its label if it has one, as in
 * "leaf07 port 19 (panel 1/10/1)". The caller releases the text with free().
 */
char *netdisc_port_describe(const struct netdisc_port *port);

/*
 * Names many nodes in few words, such as "gpu[001-004],leaf07": an adapter by its host, and any other node by
 * its short name. A long list ends as in "and 12 more". The caller releases the text with free().
 */
char *netdisc_nodes_fold(const struct netdisc_node *const *nodes, size_t n_nodes);

enum { NETDISC_LABEL_TEXT_SIZE = 32 };

/*
 * Writes the port's label on the front panel, such as "1/10/1", and returns @text. Returns NULL if the model
 * does not make the label certain, or if the label is just the port's number.
 */
char *netdisc_port_format_label(const struct netdisc_port *port, char text[NETDISC_LABEL_TEXT_SIZE]);

/*
 * Returns the port that a label names, or NULL if there is none. Letter case does not matter.
 *
 *	"19", "P19", "Port 19"                   the port with that number, on any node
 *	"1/10/1", "10/1", "sw10p1", "1/19"       a panel label, read as the switch's model requires
 *	"Blade 16_Port 2/20", "L16/U2/P20"       port 20 of the chip L16/U2 in @node's chassis
 */
const struct netdisc_port *netdisc_node_find_label(const struct netdisc_node *node, const char *label);

MADFSM_END_DECLS
