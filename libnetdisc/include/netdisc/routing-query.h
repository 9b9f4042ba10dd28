/* SPDX-License-Identifier: BSD-2-Clause */
/* Judges the routing of a live fabric, and asks it for whatever the verdict needs. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/routing.h>

MADFSM_BEGIN_DECLS

struct netdisc_routing_query;

/*
 * On success @error is 0, and the callback owns @routing, which it frees with netdisc_routing_free().
 * Otherwise @routing is NULL, @cause describes the failure, and @error is -ECANCELED or the error of the
 * local port.
 */
typedef void (*netdisc_routing_query_fn)(int error, struct netdisc_routing *routing,
					 const struct madfsm_error *cause, void *data);

/*
 * Reads the forwarding tables of @fabric, unless @tables gives them, and judges them as netdisc_routing_new()
 * does. The judging blocks the engine's loop, for some seconds on the largest fabrics.
 *
 * A subnet manager may be rerouting, so the switches that cause a fault are read again a second later. If
 * their tables have changed, the query starts over. After three readings it leaves the faults unchecked.
 * Tables given in @tables are not read again. Where links wait for each other in a cycle, the query asks the
 * SA for the SLs of the paths there, and the switches for their SLtoVL tables.
 *
 * The fabric's origin must be the engine's port. The query follows the rules of <madfsm/engine.h>. It holds
 * references to @fabric and @tables, and frees itself after its one callback. @options is copied, but its
 * `structure` must last until the callback. @tables, @options and @ret may be NULL. Fails with -EINVAL for
 * invalid options, or as netdisc_table_query_start() does.
 */
int netdisc_routing_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				const struct netdisc_tables *tables,
				const struct netdisc_routing_options *options,
				netdisc_routing_query_fn callback, void *data,
				struct netdisc_routing_query **ret);

/* The callback reports -ECANCELED from a later dispatch. Do not call this once the callback has begun. */
void netdisc_routing_query_cancel(struct netdisc_routing_query *query);

MADFSM_END_DECLS
