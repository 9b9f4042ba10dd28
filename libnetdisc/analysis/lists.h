/* SPDX-License-Identifier: BSD-2-Clause */
/* Names many nodes in few words, for a line that stands for many findings. */
#pragma once

#include "../graph/graph.h"
#include "../graph/naming.h"

#include <netdisc/names.h>

/* The order of short names in which "leaf2" comes before "leaf10". No two nodes are equal. */
int nodes_compare_names(const struct netdisc_node *a, const struct netdisc_node *b);

static inline char *nodes_fold(const GPtrArray *nodes)
{
	return netdisc_nodes_fold((const struct netdisc_node *const *)nodes->pdata, nodes->len);
}
