/* SPDX-License-Identifier: BSD-2-Clause */
/* The tree that a scheduler needs: each host under one branch, and each branch under one parent. */
#pragma once

#include "../graph/graph.h"
#include "../graph/naming.h"

/* One or more switches that are equally near to the same hosts. */
struct branch {
	char *name;          /* unique, and legal both in Slurm and as the value of a Kubernetes label */
	GPtrArray *children; /* names: of hosts at the lowest level, and otherwise of branches */
	GPtrArray *switches; /* the names of those that it stands for, made legal in the same way */
	const struct branch *parent;
	size_t anchor; /* the index of one of its switches; past the last node for hosts that have none */
};

struct host_tree {
	GPtrArray *levels;             /* lowest first; each is an array of branches, in the order of names */
	const struct branch **by_host; /* by the host's index */
};

/* The names of hosts belong to @fabric, which must outlast the tree. */
struct host_tree *host_tree_new(const struct netdisc_fabric *fabric);
void host_tree_free(struct host_tree *tree);
typedef struct host_tree HostTree;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostTree, host_tree_free)
