/* SPDX-License-Identifier: BSD-2-Clause */
/* Lookups that are private to libnetdisc. */
#pragma once

#include "graph.h"

/* Port @number of the node with @node_guid, or NULL if there is no such node or port. */
const struct netdisc_port *fabric_find_node_port(const struct netdisc_fabric *fabric, uint64_t node_guid,
						 unsigned number);
