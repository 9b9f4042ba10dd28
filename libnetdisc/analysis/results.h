/* SPDX-License-Identifier: BSD-2-Clause */
/* What a report reads from a verification and a routing verdict, beyond their public functions. */
#pragma once

#include <netdisc/plan.h>
#include <netdisc/routing.h>

const struct netdisc_fabric *verification_get_fabric(const struct netdisc_verification *verification);
const struct netdisc_fabric *routing_get_fabric(const struct netdisc_routing *routing);

/* The second word of a plan's name such as "gpu1 mlx5_0" or "gpu1 HCA-1", or NULL for any other name. */
const char *name_find_device(const char *name);

/* The destination LIDs whose paths leave a switch by @port, or -1 if it does not lead to another switch. */
int64_t routing_get_load(const struct netdisc_routing *routing, const struct netdisc_port *port);
