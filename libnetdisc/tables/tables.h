/* SPDX-License-Identifier: BSD-2-Clause */
/* How forwarding tables are held, for code that reads whole rows. Private to libnetdisc. */
#pragma once

#include <netdisc/tables.h>

#include <errno.h>
#include <glib.h>

enum { LIDS_PER_BLOCK = 64 };

/*
 * One switch's table. An unknown entry holds NETDISC_NO_ROUTE in `ports`, so a loop over a row needs to ask
 * table_row_is_known() only when it meets that value. Rows are GAtomicRcBoxes, which sets of tables share.
 */
struct table_row {
	uint64_t guid;
	bool has_top;    /* if so, the top is n_lids - 1; if not, all LIDs from n_lids on are unknown */
	uint32_t n_lids; /* the length of `ports` */
	uint8_t *ports;  /* by LID */
	/* A word for each block and a bit for each LID, or NULL if all of `ports` is known. */
	uint64_t *unknown;
};

struct netdisc_tables {
	gatomicrefcount references;
	GPtrArray *rows; /* in order of GUID */
};

/* A @row of NULL, for a switch that was not read, has no known entry. */
static inline bool table_row_is_known(const struct table_row *row, unsigned lid)
{
	if (!row || lid >= row->n_lids)
		return row && row->has_top;
	return !row->unknown || !(row->unknown[lid / LIDS_PER_BLOCK] >> lid % LIDS_PER_BLOCK & 1);
}

/* As netdisc_tables_get_port(). */
static inline int table_row_get_port(const struct table_row *row, unsigned lid)
{
	if (!table_row_is_known(row, lid))
		return -ENODATA;
	return lid < row->n_lids ? row->ports[lid] : NETDISC_NO_ROUTE;
}

static inline bool table_row_is_complete(const struct table_row *row)
{
	return row && row->has_top && !row->unknown;
}

/* A binary search. Returns NULL if the switch has no row, or if @tables is NULL. */
const struct table_row *tables_find_row(const struct netdisc_tables *tables, uint64_t guid);

/* Takes over @rows, a table_rows_new() in any order that has no GUID twice. */
struct netdisc_tables *tables_new(GPtrArray *rows);
GPtrArray *table_rows_new(void);

/* The rows of @newer, and those of @older for the other switches. No row is copied. Either may be NULL. */
struct netdisc_tables *tables_overlay(const struct netdisc_tables *older, const struct netdisc_tables *newer);

/* What a builder holds so far for a switch, or NULL. The next change to that switch may move its arrays. */
const struct table_row *tables_builder_find_row(const struct netdisc_tables_builder *builder, uint64_t guid);

/* Tables that share a builder's rows. They must be unreferenced before the builder is used again. */
struct netdisc_tables *tables_builder_peek(const struct netdisc_tables_builder *builder);

typedef struct netdisc_tables Tables;
typedef struct netdisc_tables_builder TablesBuilder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, netdisc_tables_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TablesBuilder, netdisc_tables_builder_free)
