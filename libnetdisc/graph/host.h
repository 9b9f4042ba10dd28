/* SPDX-License-Identifier: BSD-2-Clause */
/* The one parser of node descriptions. Private to libnetdisc. */
#pragma once

#include "graph.h"
#include "naming.h"

/* The parts of "MF0;core1:MCS8500/L16/U2". They point into the description. */
struct managed_switch {
	const char *name; /* "core1", which is not terminated */
	int name_length;
	const char *model; /* "MCS8500/L16/U2" */
	const char *slot;  /* "/L16/U2", or "" for a switch that has only one chip */
};

/* Returns false if @description is not of the form that a managed switch uses. */
bool managed_switch_parse(const char *description, struct managed_switch *ret);

/* The length of the host name with which an adapter's description begins, or 0 if @node has no host. */
size_t adapter_measure_host_name(const struct netdisc_node *node);
