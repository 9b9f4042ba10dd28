/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the switches' linear forwarding tables. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/host.h>
#include <netdisc/tables.h>

MADFSM_BEGIN_DECLS

struct netdisc_table_query;

/*
 * On success @error is 0. Take a reference to keep @tables, in which the entries that a switch did not give
 * are unknown. Otherwise @tables is NULL, @cause describes the failure, and @error is -ECANCELED or the error
 * of the local port.
 */
typedef void (*netdisc_table_query_fn)(int error, const struct netdisc_tables *tables,
				       const struct madfsm_error *cause, void *data);

/* Members left zero take their defaults. */
struct netdisc_table_query_options {
	/* The node GUIDs of the switches to read. Other nodes are skipped. Default: every switch. */
	const uint64_t *switches;
	size_t n_switches;

	/*
	 * This is called with the query's data after each block of 64 entries, and may cancel the query.
	 * @total is an estimate.
	 */
	void (*progress)(size_t blocks, size_t total, void *data);

	/*
	 * Instead of whole tables, read only the blocks that netdisc_trace_new() needs for these paths, to
	 * each LID of their destinations. The list is copied.
	 */
	const struct netdisc_port_pair *paths;
	size_t n_paths;
	uint64_t reserved[4];
};

/*
 * Reads the tables of many switches of @fabric at once. It uses directed routes, so it works whatever the
 * tables hold. The fabric's origin must be the engine's port. A request that gets no answer is sent once more
 * by another route. A switch is left out if it is silent, or if another node answers in its place.
 *
 * The query follows the rules of <madfsm/engine.h>. It holds a reference to the fabric, and frees itself
 * after its one callback. @options and @ret may be NULL. Fails as madfsm_engine_add_timer() does. It also
 * fails with -EINVAL if the fabric lacks its origin, or if the options have both switches and paths, or a
 * port of another fabric.
 */
int netdisc_table_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
			      const struct netdisc_table_query_options *options,
			      netdisc_table_query_fn callback, void *data, struct netdisc_table_query **ret);

/* The callback reports -ECANCELED from a later dispatch. Do not call this once the callback has begun. */
void netdisc_table_query_cancel(struct netdisc_table_query *query);

MADFSM_END_DECLS
