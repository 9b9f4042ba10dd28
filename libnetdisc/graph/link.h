/* SPDX-License-Identifier: BSD-2-Clause */
/* A link as a whole, from either of its ports. Private to libnetdisc. */
#pragma once

#include "graph.h"

/* The lower of those that are not 0. */
static inline uint8_t detail_lower(uint8_t a, uint8_t b)
{
	return a && b ? MIN(a, b) : a | b;
}

/* True for one end of each link: a switch's, if only one end is. */
bool port_leads_link(const struct netdisc_port *port);

/* Of a linked port: the lower of the two ends' values, or 0 if neither is known. */
uint8_t link_get_state(const struct netdisc_port *port);
uint8_t link_get_width(const struct netdisc_port *port);
uint8_t link_get_speed(const struct netdisc_port *port);
