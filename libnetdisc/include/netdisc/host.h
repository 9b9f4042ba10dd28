/* SPDX-License-Identifier: BSD-2-Clause */
/* Hosts, as the descriptions of their adapters name them. */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/*
 * Returns the host name in a node's description: "gpu041" for the adapter "gpu041 mlx5_2", and "leaf07" for
 * the managed switch "MF0;leaf07:MQM8700/U1". The name is safe to print, and the caller releases it with
 * free().
 *
 * Returns NULL for a factory description, for "localhost", for an aggregation node, and for a switch that is
 * described in any other form. A name map has no effect.
 */
char *netdisc_node_dup_host_name(const struct netdisc_node *node);

/*
 * A host consists of the adapters that have the same host name. A managed switch is not a host. Hosts and
 * their names last as long as their fabric, and any thread may read them.
 */
struct netdisc_host;

/* Hosts are numbered from 0 in name order, with "n2" before "n10". An index past the end gives NULL. */
size_t netdisc_fabric_count_hosts(const struct netdisc_fabric *fabric);
const struct netdisc_host *netdisc_fabric_get_host(const struct netdisc_fabric *fabric, size_t index);

/* Returns the host with exactly this name, or NULL. */
const struct netdisc_host *netdisc_fabric_find_host(const struct netdisc_fabric *fabric, const char *name);

/* Returns the host of an adapter, or NULL if the node belongs to no host. */
const struct netdisc_host *netdisc_node_get_host(const struct netdisc_node *node);

/* These return the host's index for netdisc_fabric_get_host(), and its name, which is safe to print. */
size_t netdisc_host_get_index(const struct netdisc_host *host);
const char *netdisc_host_get_name(const struct netdisc_host *host);

/*
 * A host has at least one adapter. Its adapters are in the order of their descriptions. An index past the end
 * gives NULL.
 */
size_t netdisc_host_count_adapters(const struct netdisc_host *host);
const struct netdisc_node *netdisc_host_get_adapter(const struct netdisc_host *host, size_t index);

/* The two ends of a path. This struct will never gain a member. */
struct netdisc_port_pair {
	const struct netdisc_port *from, *to;
};

enum { NETDISC_MAX_PAIRED_PORTS = 256 };

/*
 * Pairs the ports of two hosts by rail. It prefers the ports with the fewest links between them, then those
 * with the same device name, and then those at the same place in the two lists. A port that is left over is
 * paired with its nearest partner, so every port is in some pair, even one that can reach no other.
 *
 * Returns the number of pairs, which are in the order of @from. The caller releases *@ret with free(). Fails
 * with -EINVAL if a list is empty, is longer than NETDISC_MAX_PAIRED_PORTS, or has a port of another fabric.
 */
int netdisc_fabric_pair_ports(const struct netdisc_fabric *fabric, const struct netdisc_port *const *from,
			      size_t n_from, const struct netdisc_port *const *to, size_t n_to,
			      struct netdisc_port_pair **ret);

MADFSM_END_DECLS
