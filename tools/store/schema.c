/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A store's tables, and the migration of older stores.
 *
 * The tables node and port have a column for each field of <netdisc/field.h>. A writer adds the columns that
 * a store lacks, and a reader takes them as NULL. Statements name their columns, so those of a later release
 * do no harm. A new field therefore needs neither code here nor a new version.
 *
 * Version 1 has the same tables, but its programs count on a fixed number of columns. The higher version
 * keeps them from opening a store that has more.
 */
#include "schema.h"

/*
 * A row of node, port or outage holds from since_ms until just before until_ms, which is NULL while it still
 * holds. Both are times of revisions. In any other column, NULL means "not known".
 */
/* clang-format off */
static const char empty_store[] =
	"PRAGMA auto_vacuum = FULL;"
	"PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";"
	"CREATE TABLE revision (time_ms INTEGER PRIMARY KEY, origin_guid INT, origin_port_guid INT,"
	" origin_port INT);"
	"CREATE TABLE node (guid INT, since_ms INT, until_ms INT, type INT NOT NULL, ports INT NOT NULL,"
	" PRIMARY KEY (guid, since_ms)) WITHOUT ROWID;"
	"CREATE INDEX ended_node ON node (until_ms) WHERE until_ms NOT NULL;"
	"CREATE TABLE port (guid INT, port INT, since_ms INT, until_ms INT, link INT NOT NULL, peer_guid INT,"
	" peer_port INT, PRIMARY KEY (guid, port, since_ms)) WITHOUT ROWID;"
	"CREATE INDEX ended_port ON port (until_ms) WHERE until_ms NOT NULL;"
	"CREATE TABLE outage (kind INT, guid INT, port INT, since_ms INT, until_ms INT,"
	" PRIMARY KEY (kind, guid, port, since_ms)) WITHOUT ROWID;"
	"CREATE TABLE baseline (guid INT, port INT, known INT NOT NULL, saturated INT NOT NULL, counts BLOB,"
	" PRIMARY KEY (guid, port)) WITHOUT ROWID;"
	"CREATE TABLE event (id INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INT NOT NULL, kind TEXT NOT NULL,"
	" text TEXT NOT NULL, json TEXT NOT NULL);"
	"CREATE INDEX event_time ON event (time_ms);"
	"CREATE TABLE event_node (event INT, guid INT, PRIMARY KEY (event, guid)) WITHOUT ROWID;"
	"CREATE TABLE flap (time_ms INT, guid INT, port INT, peer_guid INT NOT NULL, peer_port INT NOT NULL,"
	" times INT NOT NULL, PRIMARY KEY (time_ms, guid, port)) WITHOUT ROWID;"
	"CREATE TABLE printed (event INT NOT NULL);"
	"INSERT INTO printed VALUES (0)";
/* clang-format on */

static bool has_column(struct store *store, const char *table, const struct netdisc_field *field)
{
	return SQL(store, "SELECT count(*) FROM pragma_table_info(?) WHERE name = ?", STRING(table),
		   STRING(netdisc_field_get_name(field)));
}

/* SQLite adds a column without rewriting the rows, so this is quick in a store of any size. */
static void add_missing_columns(struct store *store, const char *table, field_at_fn field_at)
{
	const struct netdisc_field *field;

	for (size_t i = 0; (field = field_at(i)); i++) {
		g_autofree char *sql = g_strdup_printf("ALTER TABLE %s ADD COLUMN [%s] %s", table,
						       netdisc_field_get_name(field),
						       netdisc_field_is_number(field) ? "INT" : "BLOB");

		if (!has_column(store, table, field))
			sql_script(store, sql);
	}
}

static void update(struct store *store)
{
	if (SQL(store, "PRAGMA user_version") < SCHEMA_VERSION)
		sql_script(store, "PRAGMA user_version = " G_STRINGIFY(SCHEMA_VERSION));
	add_missing_columns(store, "node", netdisc_node_field_at);
	add_missing_columns(store, "port", netdisc_port_field_at);
	store->has_current_schema = true;
}

void schema_create(struct store *store)
{
	sql_script(store, "BEGIN");
	sql_script(store, empty_store);
	update(store);
	sql_script(store, "COMMIT");
}

void schema_begin_write(struct store *store)
{
	sql_script(store, "BEGIN IMMEDIATE");
	if (!store->has_current_schema)
		update(store);
}

const char *schema_select(struct store *store, const char *table, const char *columns, field_at_fn field_at,
			  const char *rest)
{
	g_autoptr(GString) sql = g_string_new(NULL);
	const struct netdisc_field *field;

	g_string_printf(sql, "SELECT %s", columns);
	for (size_t i = 0; (field = field_at(i)); i++) {
		if (has_column(store, table, field))
			g_string_append_printf(sql, ", [%s]", netdisc_field_get_name(field));
		else
			g_string_append(sql, ", NULL");
	}
	g_string_append_printf(sql, " FROM %s %s", table, rest);
	return g_intern_string(sql->str);
}

const char *schema_insert(const char *table, const char *columns, field_at_fn field_at)
{
	g_autoptr(GString) sql = g_string_new(NULL);
	g_autoptr(GString) values = g_string_new("?");
	const struct netdisc_field *field;

	g_string_printf(sql, "INSERT INTO %s (%s", table, columns);
	for (const char *comma = columns; (comma = strchr(comma, ',')); comma++)
		g_string_append(values, ", ?");
	for (size_t i = 0; (field = field_at(i)); i++) {
		g_string_append_printf(sql, ", [%s]", netdisc_field_get_name(field));
		g_string_append(values, ", ?");
	}
	g_string_append_printf(sql, ") VALUES (%s)", values->str);
	return g_intern_string(sql->str);
}
