/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes a fabric and a monitor's state from a store's rows. */
#include "schema.h"
#include "timeline.h"

#include <netdisc/builder.h>

#define HOLDS_THEN SINCE " <= ?1 AND (until_ms IS NULL OR " UNTIL " > ?1)"

/* The first columns of a row that is read. The fields follow them. */
#define NODE_COLUMNS "guid, type, ports"
enum { NODE_GUID, NODE_TYPE, NODE_PORTS, NODE_FIELDS };

#define PORT_COLUMNS "guid, port, link, peer_guid, peer_port"
enum { PORT_NODE, PORT_NUMBER, PORT_LINK, PORT_PEER_NODE, PORT_PEER_NUMBER, PORT_FIELDS };

void stored_clear(struct stored *stored)
{
	g_clear_pointer(&stored->fabric, netdisc_fabric_unref);
	g_clear_pointer(&stored->baseline, netdisc_counters_unref);
	g_clear_pointer(&stored->outages, g_array_unref);
	g_clear_pointer(&stored->memory, g_free);
}

struct netdisc_monitor_state stored_get_state(const struct stored *stored)
{
	return (struct netdisc_monitor_state){ stored->fabric, stored->baseline,
					       (void *)stored->outages->data, stored->outages->len,
					       .memory = stored->memory };
}

/* Returns false if the column is NULL. */
static bool read_value(sqlite3_stmt *row, size_t column, struct netdisc_field_value *ret)
{
	sqlite3_value *value = sqlite3_column_value(row, (int)column);
	const int type = sqlite3_value_type(value);

	if (type == SQLITE_NULL)
		return false;
	if (type == SQLITE_INTEGER) {
		*ret = (struct netdisc_field_value){ .number = (uint64_t)sqlite3_value_int64(value) };
	} else {
		*ret = (struct netdisc_field_value){ .bytes = sqlite3_value_blob(value) ?: "" };
		ret->size = (size_t)sqlite3_value_bytes(value);
	}
	return true;
}

/*
 * A NULL column sets nothing, so a row that is older than a field gets it from the stored attribute. A value
 * that the library refuses, such as a speed that only a later release knows, is passed over.
 */
static void read_node_fields(struct netdisc_node *node, sqlite3_stmt *row)
{
	const struct netdisc_field *field;
	struct netdisc_field_value value;

	for (size_t i = 0; (field = netdisc_node_field_at(i)); i++)
		if (read_value(row, NODE_FIELDS + i, &value))
			netdisc_node_set_field(node, field, &value);
}

static void read_port_fields(struct netdisc_port *port, sqlite3_stmt *row)
{
	const struct netdisc_field *field;
	struct netdisc_field_value value;

	for (size_t i = 0; (field = netdisc_port_field_at(i)); i++)
		if (read_value(row, PORT_FIELDS + i, &value))
			netdisc_port_set_field(port, field, &value);
}

static bool add_node(struct netdisc_builder *builder, sqlite3_stmt *row, struct netdisc_node **ret)
{
	return netdisc_builder_add_node(builder, sql_number(row, NODE_GUID),
					(unsigned)sql_number(row, NODE_TYPE),
					(unsigned)sql_number(row, NODE_PORTS), ret) == 0;
}

static bool read_node(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	struct netdisc_node *node;

	if (!add_node(builder, row, &node))
		return false;
	read_node_fields(node, row);
	return true;
}

/* Finds the port whose node's GUID and whose number are in these two columns. */
static struct netdisc_port *find_port(struct netdisc_builder *builder, sqlite3_stmt *row, int guid,
				      int number)
{
	struct netdisc_node *node = netdisc_builder_edit_node(builder, sql_number(row, guid));

	return node ? netdisc_node_edit_port(node, (unsigned)sql_number(row, number)) : NULL;
}

static bool read_port(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	struct netdisc_port *port = find_port(builder, row, PORT_NODE, PORT_NUMBER);
	const uint64_t link = sql_number(row, PORT_LINK);

	if (!port)
		return false;
	if (link == NETDISC_LINK_DOWN)
		netdisc_port_set_down(port);
	if (link == STORED_LOOPBACK)
		netdisc_builder_add_problem(
			builder, &(struct netdisc_problem){ .kind = NETDISC_PROBLEM_LOOPBACK,
							    .attribute = MADFSM_ATTR_NODE_INFO,
							    .port = (uint8_t)sql_number(row, PORT_NUMBER),
							    .guid = sql_number(row, PORT_NODE) });
	read_port_fields(port, row);
	if (link != NETDISC_LINK_LINKED)
		return true;

	struct netdisc_port *peer = find_port(builder, row, PORT_PEER_NODE, PORT_PEER_NUMBER);
	return peer && netdisc_port_connect(port, peer) == 0;
}

static void read_rows(struct store *store, struct netdisc_builder *builder, sqlite3_stmt *rows,
		      bool (*read_row)(struct netdisc_builder *builder, sqlite3_stmt *row))
{
	while (sql_next(store, rows))
		if (!read_row(builder, rows))
			sql_refuse(store, "its nodes and ports do not fit together");
}

static bool read_revision(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	const struct netdisc_origin origin = { sql_number(row, 1), sql_number(row, 2),
					       (uint8_t)sql_number(row, 3) };

	netdisc_builder_set_origin(builder, sql_has(row, 1) ? &origin : NULL);
	netdisc_builder_set_time_us(builder, (int64_t)(sql_number(row, 0) * 1000));
	return true;
}

static struct netdisc_fabric *read_fabric(struct store *store, int64_t revision)
{
	const char *nodes =
		schema_select(store, "node", NODE_COLUMNS, netdisc_node_field_at, "WHERE " HOLDS_THEN);
	const char *ports = schema_select(store, "port", PORT_COLUMNS, netdisc_port_field_at,
					  "WHERE " HOLDS_THEN " ORDER BY guid, port");
	struct netdisc_builder *builder = netdisc_builder_new(NULL);

	read_rows(store, builder,
		  SQL_QUERY(store, "SELECT * FROM revision WHERE " SEQUENCE " = ?", NUMBER(revision)),
		  read_revision);
	read_rows(store, builder, SQL_QUERY(store, nodes, NUMBER(revision)), read_node);
	read_rows(store, builder, SQL_QUERY(store, ports, NUMBER(revision)), read_port);

	struct netdisc_fabric *fabric = netdisc_builder_finish(builder);
	if (!netdisc_fabric_count_nodes(fabric))
		g_clear_pointer(&fabric, netdisc_fabric_unref);
	return fabric;
}

/* The monitor wants GUIDs in unsigned order, but to SQLite those with the highest bit set are negative. */
static GArray *read_outages(struct store *store, int64_t revision)
{
	GArray *outages = g_array_new(FALSE, FALSE, sizeof(struct netdisc_outage));
	sqlite3_stmt *rows = SQL_QUERY(store,
				       "SELECT kind, port, guid FROM outage WHERE " HOLDS_THEN
				       " ORDER BY kind, guid < 0, guid, port",
				       NUMBER(revision));

	while (sql_next(store, rows)) {
		const struct netdisc_outage outage = { (unsigned)sql_number(rows, 0),
						       (uint8_t)sql_number(rows, 1), sql_number(rows, 2) };

		g_array_append_val(outages, outage);
	}
	return outages;
}

static struct netdisc_counters *read_baseline(struct store *store)
{
	g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(struct netdisc_port_counters));
	sqlite3_stmt *rows = SQL_QUERY(store, "SELECT guid, port, known, saturated, counts FROM baseline");

	while (sql_next(store, rows)) {
		struct netdisc_port_counters port = { sql_number(rows, 0), (uint8_t)sql_number(rows, 1),
						      (uint32_t)sql_number(rows, 2),
						      (uint32_t)sql_number(rows, 3) };
		const void *counts = sqlite3_column_blob(rows, 4);

		if (counts)
			memcpy(port.values, counts,
			       MIN((size_t)sqlite3_column_bytes(rows, 4), sizeof port.values));
		for (size_t i = 0; i < NETDISC_MAX_COUNTERS; i++)
			port.values[i] = GUINT64_FROM_BE(port.values[i]);
		g_array_append_val(ports, port);
	}
	return ports->len ? netdisc_counters_new((void *)ports->data, ports->len) : NULL;
}

int64_t store_get_beginning(struct store *store)
{
	return SQL(store, "SELECT min(time_ms) + 1 FROM revision WHERE origin_guid NOT NULL") - 1;
}

static int read_state(struct store *store, int64_t revision, struct stored *ret)
{
	*ret = (struct stored){ .fabric = read_fabric(store, revision),
				.outages = read_outages(store, revision) };
	return sql_check(store);
}

static struct revision read_last_revision(struct store *store)
{
	sqlite3_stmt *rows =
		SQL_QUERY(store, "SELECT " SEQUENCE ", time_ms FROM revision ORDER BY 1 DESC LIMIT 1");
	struct revision last = { 0 };

	while (sql_next(store, rows))
		last = (struct revision){ sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1) };
	return last;
}

int store_read(struct store *store, int64_t time_ms, struct stored *ret)
{
	if (time_ms == STORE_NOW)
		return read_state(store, read_last_revision(store).sequence, ret);

	g_autoptr(GArray) timeline = timeline_read(store);
	return read_state(store, timeline_find_at(timeline, time_ms), ret);
}

static char *read_memory(struct store *store)
{
	sqlite3_stmt *rows = SQL_QUERY(store, "SELECT text FROM memory LIMIT 1");
	char *memory = NULL;

	while (sql_next(store, rows))
		memory = g_strdup((const char *)sqlite3_column_text(rows, 0));
	return memory;
}

const struct stored *store_resume(struct store *store)
{
	store->last = read_last_revision(store);
	read_state(store, store->last.sequence, &store->stored);
	store->stored.baseline = read_baseline(store);
	store->stored.memory = read_memory(store);
	return sql_check(store) < 0 ? NULL : &store->stored;
}

/* A row whose port is not found is no damage here, because the node may once have had more ports. */
static bool read_port_without_link(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	struct netdisc_port *port = find_port(builder, row, PORT_NODE, PORT_NUMBER);

	if (port)
		read_port_fields(port, row);
	return true;
}

/* A port's rows are read oldest first, which leaves each of its fields with the last value that was known. */
struct netdisc_fabric *store_read_all_nodes(struct store *store)
{
	const char *nodes = schema_select(store, "node", NODE_COLUMNS, netdisc_node_field_at,
					  "WHERE (guid, " SINCE ") IN (SELECT guid, max(" SINCE
					  ") FROM node GROUP BY guid)");
	const char *ports = schema_select(store, "port", PORT_COLUMNS, netdisc_port_field_at,
					  "ORDER BY guid, port, " SINCE);
	struct netdisc_builder *builder = netdisc_builder_new(NULL);

	read_rows(store, builder, SQL_QUERY(store, nodes), read_node);
	read_rows(store, builder, SQL_QUERY(store, ports), read_port_without_link);

	struct netdisc_fabric *fabric = netdisc_builder_finish(builder);
	if (sql_check(store) < 0)
		g_clear_pointer(&fabric, netdisc_fabric_unref);
	return fabric;
}

/* clang-format off */
static const char other_names[] =
	"SELECT " NODE_COLUMNS ", description, NULL,"
	" (SELECT min(" SINCE ") FROM node WHERE guid = had.guid AND " SINCE " > had.last) AS changed_in"
	" FROM (SELECT " NODE_COLUMNS ", description, max(" SINCE ") AS last FROM node"
	"  WHERE description NOT NULL GROUP BY guid, description) AS had"
	" WHERE changed_in NOT NULL"
	" UNION ALL SELECT DISTINCT " NODE_COLUMNS ", NULL, name, name.until_revision"
	" FROM name JOIN node USING (guid)";
/* clang-format on */

int store_list_names(struct store *store, store_name_fn callback, void *data)
{
	enum { DESCRIPTION = NODE_FIELDS, NAME, CHANGED_IN };
	sqlite3_stmt *rows = SQL_QUERY(store, other_names);

	while (sql_next(store, rows)) {
		struct netdisc_builder *builder = netdisc_builder_new(NULL);
		const void *description = sqlite3_column_blob(rows, DESCRIPTION);
		struct netdisc_node *node;

		if (add_node(builder, rows, &node)) {
			netdisc_node_set_description(node, description ?: "",
						     (size_t)sqlite3_column_bytes(rows, DESCRIPTION));
			netdisc_node_set_name(node, (const char *)sqlite3_column_text(rows, NAME));
		}

		struct netdisc_fabric *fabric = netdisc_builder_finish(builder);
		callback(fabric,
			 sql_has(rows, CHANGED_IN) ? sqlite3_column_int64(rows, CHANGED_IN) : STORE_NOW,
			 data);
		netdisc_fabric_unref(fabric);
	}
	return sql_check(store);
}
