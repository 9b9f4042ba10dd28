/* SPDX-License-Identifier: BSD-2-Clause */
/* The tables of ibdiagnet's db_csv. Each stands between START_NAME and END_NAME, and has a heading. */
#pragma once

#include "foreign.h"

struct db_section {
	struct span name, body;
	unsigned line;    /* of its first mark */
	bool lacks_start; /* only its END_ mark was found, so it has no body */
};

/* Lists the file's sections in @sections, of struct db_section. Fails if one is not closed. */
int db_find_sections(struct reader *reader, struct span input, GArray *sections);

/* Gives NULL if the file has no such section, and fails if it has two, or only the end of one. */
int db_get_section(struct reader *reader, const GArray *sections, const char *name,
		   const struct db_section **ret);

enum { DB_MAX_COLUMNS = 1024, DB_NO_COLUMN = -1 };

/* A section that is being read. Its first failure is kept in `status`, and ends the rows. */
struct db_table {
	struct reader *reader;
	const struct db_section *section;
	struct span rest;
	char separator;
	int status;
	unsigned n_columns;
	struct span heading[DB_MAX_COLUMNS], cells[DB_MAX_COLUMNS];
};

/* Reads the heading. The caller releases the table with g_free(). */
struct db_table *db_table_open(struct reader *reader, const struct db_section *section);

/* Letter case and underscores do not count in a name. Only db_table_need() fails for a missing column. */
int db_table_find(const struct db_table *table, const char *name);
int db_table_need(struct db_table *table, const char *name);

bool db_table_next_row(struct db_table *table);

/* A cell without its quotes. It is empty for DB_NO_COLUMN. */
struct span db_table_get_text(const struct db_table *table, int column);

/* Returns false for DB_NO_COLUMN and for "N/A", and also, with a failure, for what is no number up to @max.
 */
bool db_table_get_number(struct db_table *table, int column, uint64_t max, uint64_t *ret);

/* As above, but an absent value is a failure too. Returns 0 after any failure. */
uint64_t db_table_need_number(struct db_table *table, int column, uint64_t max);

/* The node or port of the builder that these cells name. Returns NULL after any failure. */
struct netdisc_node *db_table_need_node(struct db_table *table, int guid_column);
struct netdisc_port *db_table_need_port(struct db_table *table, int guid_column, int number_column);

#define db_table_fail(table, ...)                                                                            \
	((table)->status = (table)->status ?: reader_fail((table)->reader, __VA_ARGS__))

/* ---- The readers of single tables. Each reads all rows, and leaves any failure in the table. ---- */

void db_read_nodes(struct db_table *table);
void db_read_switches(struct db_table *table);
void db_read_ports(struct db_table *table);
void db_read_counters(struct db_table *table);

/* Adds the active FEC modes of PORTS to the counters, if there are any. */
void db_read_fec_modes(struct db_table *table);

/* Once the tables are read, settles the ports that have no link, and adds the problems that the run met. */
int db_read_problems(struct reader *reader, const GArray *sections);
