/* SPDX-License-Identifier: BSD-2-Clause */
/* What a monitor needs of the firmware query. Private to libnetdisc. */
#pragma once

#include <netdisc/firmware-query.h>

/* Where a node is asked. NULL if it cannot tell its firmware, or has no port that a LID leads to. */
const struct netdisc_port *node_get_firmware_port(const struct netdisc_node *node);

/*
 * Like netdisc_firmware_query_start(), but @options must not be NULL. @is_subscriber says that this program
 * receives traps. ibsim then takes it for a subnet manager, so its node is not among the first to be asked.
 */
int firmware_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
			 const struct netdisc_firmware_query_options *options, bool is_subscriber,
			 netdisc_firmware_query_fn callback, void *data, struct netdisc_firmware_query **ret);
