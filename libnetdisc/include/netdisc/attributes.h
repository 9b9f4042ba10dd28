/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes NodeInfo and PortInfo for code that decodes them by itself, as with libibmad's mad_get_field().
 * Unlike the getters of <netdisc/fabric.h>, these functions also work where the fabric did not keep the
 * attribute, as when it was read from text. They then build it from what is known, and leave the other fields
 * 0.
 */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/*
 * Returns the NodeInfo that @node gives to a request that arrives at its port @port. The port decides
 * LocalPortNum and an adapter's PortGUID. A NodeInfo that had to be built has base version 0.
 */
struct madfsm_node_info netdisc_node_make_info(const struct netdisc_node *node, uint8_t port);

/* Returns the port's PortInfo, without LocalPortNum. One that had to be built has no physical state. */
struct madfsm_port_info netdisc_port_make_info(const struct netdisc_port *port);

MADFSM_END_DECLS
