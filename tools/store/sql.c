/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs statements, and puts their failures into words. */
#include "sql.h"

#include <errno.h>

void sql_refuse(struct store *store, const char *what)
{
	if (!store->has_failed)
		cli_warn("the store '%s' is damaged (%s); restore it from a backup, or move it aside",
			 store->path, what);
	store->has_failed = true;
}

static void report(struct store *store)
{
	int code = sqlite3_errcode(store->db),
	    cause = code == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(store->db);
	bool is_system = cause && (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN);

	if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
	    code == SQLITE_CONSTRAINT)
		sql_refuse(store, sqlite3_errmsg(store->db));
	else
		cli_warn(
			"cannot %s the store '%s': %s%s", store->is_writer ? "write" : "read", store->path,
			is_system ? g_strerror(cause) : sqlite3_errmsg(store->db),
			store->is_writer
				? "; its history is intact, and the next start reports what has changed since"
				: "");
	store->has_failed = true;
}

static int bind(sqlite3_stmt *statement, int index, struct value value)
{
	switch (value.type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(statement, index, value.number);
	case SQLITE_TEXT:
		return sqlite3_bind_text(statement, index, value.bytes, -1, SQLITE_STATIC);
	case SQLITE_BLOB:
		return sqlite3_bind_blob(statement, index, value.bytes, (int)value.number, SQLITE_STATIC);
	default:
		return sqlite3_bind_null(statement, index);
	}
}

sqlite3_stmt *sql_bind(struct store *store, const char *sql, const struct value *values, size_t n_values)
{
	sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
	int r = SQLITE_OK;

	if (store->has_failed || !store->db)
		return NULL;
	if (!statement) {
		r = sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL);
		g_hash_table_insert(store->statements, (void *)sql, statement);
	}
	for (size_t i = 0; r == SQLITE_OK && i < n_values; i++)
		r = bind(statement, (int)i + 1, values[i]);
	if (r != SQLITE_OK)
		report(store);
	return statement;
}

bool sql_next(struct store *store, sqlite3_stmt *rows)
{
	int r = rows && !store->has_failed ? sqlite3_step(rows) : SQLITE_DONE;

	if (r == SQLITE_ROW)
		return true;
	if (r != SQLITE_DONE)
		report(store);
	sqlite3_reset(rows);
	return false;
}

int64_t sql_finish(struct store *store, sqlite3_stmt *rows)
{
	int64_t result = 0;

	while (sql_next(store, rows))
		result = sqlite3_column_int64(rows, 0);
	return result;
}

void sql_script(struct store *store, const char *sql)
{
	if (store->db && !store->has_failed && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
		report(store);
}
