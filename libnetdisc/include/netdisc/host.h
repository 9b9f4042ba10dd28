/* SPDX-License-Identifier: BSD-2-Clause */
/* Hosts, as the descriptions of their adapters name them. */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/*
 * The host name in a node's description: "gpu041" for the adapter "gpu041 mlx5_2", and "leaf07" for the
 * managed switch "MF0;leaf07:MQM8700/U1". Adapters with the same host name make up one host.
 *
 * Returns NULL for a factory description, for "localhost", for an aggregation node, and for a switch that is
 * described in any other form. A name map has no effect. The name is safe to print, and the caller releases
 * it with free().
 */
char *netdisc_node_dup_host_name(const struct netdisc_node *node);

MADFSM_END_DECLS
