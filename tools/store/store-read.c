/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes a fabric and a monitor's state from a store's rows. */
#include "sql.h"

#include <netdisc/builder.h>

#define HOLDS_THEN "since_ms <= ?1 AND (until_ms IS NULL OR until_ms > ?1)"

#define NODE_COLUMNS                                                                                         \
	"guid, type, ports, description, vendor_id, device_id, system_guid, enhanced_port0, node_info, switch_info"
enum {
	GUID,
	TYPE,
	PORTS,
	DESCRIPTION,
	VENDOR_ID,
	DEVICE_ID,
	SYSTEM_GUID,
	ENHANCED_PORT0,
	NODE_INFO,
	SWITCH_INFO
};

#define PORT_COLUMNS                                                                                         \
	"guid, port, link, peer_guid, peer_port, port_guid, lid, lmc, state, width, speed, port_info, mlnx_port_info"
enum {
	PORT = GUID + 1,
	LINK,
	PEER_GUID,
	PEER_PORT,
	PORT_GUID,
	LID,
	LMC,
	STATE,
	WIDTH,
	SPEED,
	PORT_INFO,
	MLNX_PORT_INFO
};

void stored_clear(struct stored *stored)
{
	g_clear_pointer(&stored->fabric, netdisc_fabric_unref);
	g_clear_pointer(&stored->baseline, netdisc_counters_unref);
	g_clear_pointer(&stored->outages, g_array_unref);
}

struct netdisc_monitor_state stored_get_state(const struct stored *stored)
{
	return (struct netdisc_monitor_state){ stored->fabric, stored->baseline,
					       (void *)stored->outages->data, stored->outages->len };
}

static bool read_node(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	const struct madfsm_node_info *info = sql_wire(row, NODE_INFO, sizeof *info);
	const struct madfsm_switch_info *switch_info = sql_wire(row, SWITCH_INFO, sizeof *switch_info);
	struct netdisc_node *node;

	if (netdisc_builder_add_node(builder, sql_number(row, GUID), (unsigned)sql_number(row, TYPE),
				     (unsigned)sql_number(row, PORTS), &node) < 0)
		return false;
	if (info)
		netdisc_node_set_info(node, info);
	if (switch_info)
		netdisc_node_set_switch_info(node, switch_info);
	if (sql_has(row, DESCRIPTION))
		netdisc_node_set_description(node, sqlite3_column_blob(row, DESCRIPTION) ?: "",
					     (size_t)sqlite3_column_bytes(row, DESCRIPTION));
	if (sql_has(row, VENDOR_ID))
		netdisc_node_set_vendor_id(node, (uint32_t)sql_number(row, VENDOR_ID));
	if (sql_has(row, DEVICE_ID))
		netdisc_node_set_device_id(node, (uint16_t)sql_number(row, DEVICE_ID));
	if (sql_has(row, SYSTEM_GUID))
		netdisc_node_set_system_guid(node, sql_number(row, SYSTEM_GUID));
	if (sql_has(row, ENHANCED_PORT0))
		netdisc_node_set_enhanced_port0(node, sql_number(row, ENHANCED_PORT0));
	return true;
}

static struct netdisc_port *find_port(struct netdisc_builder *builder, sqlite3_stmt *row, int guid,
				      int number)
{
	struct netdisc_node *node = netdisc_builder_edit_node(builder, sql_number(row, guid));

	return node ? netdisc_node_edit_port(node, (unsigned)sql_number(row, number)) : NULL;
}

static void read_addresses(struct netdisc_port *port, sqlite3_stmt *row)
{
	if (sql_has(row, PORT_GUID))
		netdisc_port_set_guid(port, sql_number(row, PORT_GUID));
	if (sql_has(row, LID))
		netdisc_port_set_lid(port, (uint16_t)sql_number(row, LID));
	if (sql_has(row, LMC))
		netdisc_port_set_lmc(port, (uint8_t)sql_number(row, LMC));
}

static bool read_port(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	struct netdisc_port *port = find_port(builder, row, GUID, PORT),
			    *peer = find_port(builder, row, PEER_GUID, PEER_PORT);
	const struct madfsm_port_info *info = sql_wire(row, PORT_INFO, sizeof *info);

	if (!port)
		return false;
	if (info)
		netdisc_port_set_info(
			port, info, sql_wire(row, MLNX_PORT_INFO, sizeof(struct madfsm_mlnx_ext_port_info)));
	if (sql_number(row, LINK) == NETDISC_LINK_DOWN)
		netdisc_port_set_down(port);
	read_addresses(port, row);
	netdisc_port_set_state(port, (unsigned)sql_number(row, STATE));
	netdisc_port_set_width(port, (unsigned)sql_number(row, WIDTH));
	netdisc_port_set_speed(port, (unsigned)sql_number(row, SPEED));
	return sql_number(row, LINK) != NETDISC_LINK_LINKED || (peer && !netdisc_port_connect(port, peer));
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

static struct netdisc_fabric *read_fabric(struct store *store, int64_t time_ms)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);

	read_rows(store, builder,
		  SQL_QUERY(store, "SELECT * FROM revision WHERE time_ms <= ? ORDER BY time_ms DESC LIMIT 1",
			    NUMBER(time_ms)),
		  read_revision);
	read_rows(store, builder,
		  SQL_QUERY(store, "SELECT " NODE_COLUMNS " FROM node WHERE " HOLDS_THEN, NUMBER(time_ms)),
		  read_node);
	read_rows(store, builder,
		  SQL_QUERY(store,
			    "SELECT " PORT_COLUMNS " FROM port WHERE " HOLDS_THEN " ORDER BY guid, port",
			    NUMBER(time_ms)),
		  read_port);

	struct netdisc_fabric *fabric = netdisc_builder_finish(builder);
	if (!netdisc_fabric_count_nodes(fabric))
		g_clear_pointer(&fabric, netdisc_fabric_unref);
	return fabric;
}

/* SQL would put the GUIDs with the highest bit set first. */
static GArray *read_outages(struct store *store, int64_t time_ms)
{
	GArray *outages = g_array_new(FALSE, FALSE, sizeof(struct netdisc_outage));
	sqlite3_stmt *rows = SQL_QUERY(store,
				       "SELECT kind, port, guid FROM outage WHERE " HOLDS_THEN
				       " ORDER BY kind, guid < 0, guid, port",
				       NUMBER(time_ms));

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
	return SQL(store, "SELECT time_ms FROM revision WHERE origin_guid NOT NULL ORDER BY time_ms LIMIT 1");
}

int store_read(struct store *store, int64_t time_ms, struct stored *ret)
{
	*ret = (struct stored){ .fabric = read_fabric(store, time_ms),
				.outages = read_outages(store, time_ms) };
	return sql_check(store);
}

const struct stored *store_resume(struct store *store)
{
	store_read(store, STORE_NOW, &store->stored);
	store->stored.baseline = read_baseline(store);
	return sql_check(store) < 0 ? NULL : &store->stored;
}

/* A node may have had other ports earlier. */
static bool read_last_addresses(struct netdisc_builder *builder, sqlite3_stmt *row)
{
	struct netdisc_port *port = find_port(builder, row, GUID, PORT);

	if (port)
		read_addresses(port, row);
	return true;
}

/* In SQLite, the columns beside max() are those of the row that has the maximum. */
struct netdisc_fabric *store_read_all_nodes(struct store *store)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);

	read_rows(store, builder,
		  SQL_QUERY(store, "SELECT " NODE_COLUMNS ", max(since_ms) FROM node GROUP BY guid"),
		  read_node);
	read_rows(store, builder,
		  SQL_QUERY(store, "SELECT " PORT_COLUMNS
				   ", max(since_ms) FROM port WHERE port_guid NOT NULL GROUP BY guid, port"),
		  read_last_addresses);

	struct netdisc_fabric *fabric = netdisc_builder_finish(builder);
	if (sql_check(store) < 0)
		g_clear_pointer(&fabric, netdisc_fabric_unref);
	return fabric;
}
