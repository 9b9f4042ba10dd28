/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads blocks of forwarding tables into a builder: all of them for a query, or a few for some paths. */
#pragma once

#include "../tables/tables.h"
#include "collector.h"

/* This struct is the first member of its user's struct, so the callbacks may cast it to that. */
struct block_reading {
	struct madfsm_group *group;
	struct netdisc_tables_builder *builder;
	size_t n_switches, n_blocks; /* whose top has been read, and the blocks up to those tops */

	bool (*wants)(struct block_reading *reading, uint64_t guid, unsigned block); /* NULL for all */
	void (*note_block)(struct block_reading *reading);                           /* may be NULL */

	/* These are table-blocks.c's own, and hold until the callback. */
	struct madfsm_engine *engine;
	const struct netdisc_fabric *fabric;
	GPtrArray *switches;
	struct collect_plan plan;
	madfsm_group_fn callback;
};

/*
 * Reads the wanted blocks of @switches, an array of their ports 0. A switch that the builder lacks is first
 * asked who it is, and for its top. What stays unread is asked once more by other routes, since the fault may
 * be that of a link on the way.
 *
 * @callback gets @reading as its data. Fails as collect_start() does, and with -EINVAL if the fabric lacks
 * its origin.
 */
int block_reading_start(struct block_reading *reading, struct madfsm_engine *engine,
			const struct netdisc_fabric *fabric, GPtrArray *switches, madfsm_group_fn callback);
