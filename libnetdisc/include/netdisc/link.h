/* SPDX-License-Identifier: BSD-2-Clause */
/* A link as a whole, from either of its ports. */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/*
 * The active lanes and the enum netdisc_speed of the link at @port. Where its two ends disagree, each is the
 * lower one. Where only one end is known, that end decides. Fails with -ENODATA if neither is.
 */
int netdisc_link_get_width(const struct netdisc_port *port);
int netdisc_link_get_speed(const struct netdisc_port *port);

MADFSM_END_DECLS
