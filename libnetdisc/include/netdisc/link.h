/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The width and speed of a link, from what both of its ports report. For the rate of one port as text, see
 * netdisc_port_format_rate() in <netdisc/text.h>.
 */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/*
 * These return the active lanes and the enum netdisc_speed of the link at @port. If the two ends disagree,
 * they return the lower value. If only one end is known, they return its value. They fail with -ENODATA if
 * neither is known.
 */
int netdisc_link_get_width(const struct netdisc_port *port);
int netdisc_link_get_speed(const struct netdisc_port *port);

MADFSM_END_DECLS
