/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Statements on a store. The first one that fails records why, and the rest then do nothing, so that a
 * series of them needs one check at its end, and half a transaction is never committed.
 */
#pragma once

#include "store.h"

#include <sqlite3.h>
#include <sys/stat.h>

enum { BUSY_TIMEOUT_MS = 10000 };

struct revision {
	int64_t sequence, time_ms;
};

struct store {
	char *path, *real_path;
	int fd;      /* holds the writer's lock */
	sqlite3 *db; /* NULL for a reader of a store that is still empty */
	GHashTable *statements;
	bool is_writer, has_current_schema;
	int error; /* the first failure, as a negative errno */
	struct madfsm_error cause;
	struct stat unlocked; /* the file as it was, if it is read without SQLite's locks; else zero */

	/* Of a writer */
	struct stored stored;
	uint64_t memory_serial;     /* of the monitor's memory that was last committed */
	bool has_names;             /* those of its name map are recorded */
	struct revision last;       /* zero if there is none */
	int64_t first_kept;         /* what lies before this revision has been pruned */
	int64_t clock_step_ms;      /* as the last commit found it */
	struct stat log, log_index; /* the files -wal and -shm; zero until they are seen */
};

/* These are in store-open.c. Connecting again clears the store's earlier failure. */
int sql_connect(struct store *store);
void sql_disconnect(struct store *store);
bool sql_is_store_file(int fd);

/* A value to bind to a statement. One that is all zeros is SQL's NULL. */
struct value {
	int type;       /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_BLOB */
	int64_t number; /* or the size of a blob */
	const void *bytes;
};

/* A GUID goes in as the signed number with the same bits. */
#define NUMBER(n) ((struct value){ SQLITE_INTEGER, (int64_t)(n) })
#define NUMBER_IF(is_known, n) ((is_known) ? NUMBER(n) : (struct value){ 0 })
#define STRING(text) ((struct value){ SQLITE_TEXT, 0, text })
#define BLOB(bytes, size) ((struct value){ SQLITE_BLOB, (int64_t)(size), bytes })

#define REVISION_VALUES(revision) NUMBER((revision).time_ms), NUMBER((revision).sequence)

/*
 * Binds the values to @sql, which must last as long as the store because its address finds the prepared
 * statement. The values must last until sql_next() has returned false.
 */
sqlite3_stmt *sql_bind(struct store *store, const char *sql, const struct value *values, size_t n_values);
#define SQL_QUERY(store, sql, ...)                                                                           \
	sql_bind(store, sql, (struct value[]){ { 0 }, __VA_ARGS__ } + 1,                                     \
		 G_N_ELEMENTS(((struct value[]){ { 0 }, __VA_ARGS__ })) - 1)

/* Whether there is another row. */
bool sql_next(struct store *store, sqlite3_stmt *rows);

/* Runs a statement to its end, and returns the first column of its last row. That is 0 for NULL or no row. */
int64_t sql_finish(struct store *store, sqlite3_stmt *rows);
#define SQL(store, sql, ...) sql_finish(store, SQL_QUERY(store, sql, __VA_ARGS__))

/*
 * Runs an INSERT OR IGNORE whose first value is a time that is part of the key. A clock that was set back can
 * repeat that of an older row, so the time is raised until the row is new.
 */
void sql_insert_dated(struct store *store, const char *sql, struct value *values, size_t n_values);

/* Several statements without values. */
void sql_script(struct store *store, const char *sql);

/* Undoes the transaction that has failed, and forgets the failure. */
void sql_roll_back(struct store *store);

/*
 * Empties the write-ahead log into the file, as far as readers and room allow, and returns whether the file
 * has all of it now. It never waits, and records no failure.
 */
bool sql_flush(struct store *store);

/* Records that the store could not be read or written. @cause is an errno. */
void sql_fail(struct store *store, int cause, const char *words);

/* Returns the first failure, or zero if all that was read and written so far can be trusted. */
int sql_check(struct store *store);

/* Records that the store is damaged: it holds something that this program cannot have written. */
void sql_refuse(struct store *store, const char *what);

static inline bool sql_has(sqlite3_stmt *row, int column)
{
	return sqlite3_column_type(row, column) != SQLITE_NULL;
}

static inline uint64_t sql_number(sqlite3_stmt *row, int column)
{
	return (uint64_t)sqlite3_column_int64(row, column);
}
