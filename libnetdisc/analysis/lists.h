/* SPDX-License-Identifier: BSD-2-Clause */
/* Names many nodes in few words, for a line that stands for many findings. */
#pragma once

#include "../graph/words.h"

static inline char *nodes_fold(const GPtrArray *nodes)
{
	return netdisc_nodes_fold((const struct netdisc_node *const *)nodes->pdata, nodes->len);
}
