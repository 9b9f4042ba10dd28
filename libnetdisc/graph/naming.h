/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells given names from factory ones, and folds names into lists. Private to libnetdisc. */
#pragma once

#include <netdisc/fabric.h>

/*
 * Whether somebody named the node, by a name map, a host name or a switch's description. A factory
 * description and "localhost" are not such names.
 */
bool node_has_own_name(const struct netdisc_node *node);

/*
 * Folds names into a host list that any version of Slurm reads, such as "gpu[001-004,009],login1". Only a
 * number at the end of a name is folded. The result does not depend on the order of @names, and holds a
 * repeated name once. The caller frees it.
 */
char *host_list_fold(const char *const *names, size_t n_names);
