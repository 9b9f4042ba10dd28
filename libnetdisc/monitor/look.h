/* SPDX-License-Identifier: BSD-2-Clause */
/* A "look" scans a few regions of a fabric at once, over routes that it has checked first. */
#pragma once

#include "regions.h"

struct look;

struct look_plan {
	/* Routes lead from @origin through the switches of @fabric, other than those with an outage. */
	const struct netdisc_fabric *fabric;
	const struct netdisc_origin *origin;
	const GArray *outages;
	GArray *regions; /* gains the switch at which a route turns out to be cut */
	bool is_urgent;
	bool checks_down_ports; /* fail unless all ports of switches that were down still are */
};

/*
 * On success @parts has the scan of each region, and lasts until the callback returns. Otherwise @error is
 * -ESTALE if the fabric is too unlike the plan's for anything but a whole scan, -ECANCELED, or an error of
 * the local port.
 */
typedef void (*look_fn)(int error, const GPtrArray *parts, const struct madfsm_error *cause, void *data);

/* The look frees itself after its one callback. Fails with -ESTALE, or as madfsm_engine_post() does. */
int look_start(struct madfsm_engine *engine, const struct look_plan *plan, look_fn callback, void *data,
	       struct look **ret);

/* Has the callback report -ECANCELED from a later dispatch. */
void look_cancel(struct look *look);
