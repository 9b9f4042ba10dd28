/* SPDX-License-Identifier: BSD-2-Clause */
/* A link as a whole, from either of its ports. Private to libnetdisc. */
#pragma once

#include "graph.h"

/* The lower of two values, where 0 means "not known" and gives way to the other value. */
static inline uint8_t detail_lower(uint8_t a, uint8_t b)
{
	return a && b ? MIN(a, b) : a | b;
}

/* True for exactly one end of each link. Between a switch and another node, that is the switch's end. */
bool port_leads_link(const struct netdisc_port *port);

/* The lower of the values at the two ends of the port's link, or 0 if neither is known. */
uint8_t link_get_state(const struct netdisc_port *port);
uint8_t link_get_width(const struct netdisc_port *port);
uint8_t link_get_speed(const struct netdisc_port *port);
