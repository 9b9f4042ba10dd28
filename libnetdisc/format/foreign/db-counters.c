/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the ports' counters from the table PM_INFO of a db_csv. */
#include "../../analysis/counters.h"
#include "db-table.h"

#include <madfsm/layout.h>

/* ibdiagnet may write a counter that a port lacks as -1 or -2 in 64 bits. */
#define FIRST_ABSENT_VALUE (UINT64_MAX - 1)

struct counter_columns {
	int narrow, wide;
	uint64_t narrow_max;
};

static uint64_t get_narrow_max(const char *name)
{
	const struct madfsm_layout *layout, *wide = madfsm_layout_find("PortCountersExtended");

	for (size_t i = 0; (layout = madfsm_layout_at(i)); i++) {
		const struct madfsm_field *field = madfsm_layout_find_field(layout, name);

		if (field && layout != wide && madfsm_layout_get_class(layout) == MADFSM_CLASS_PERF)
			return UINT64_MAX >> (64 - madfsm_field_get_bits(field));
	}
	return UINT64_MAX;
}

/* ibdiagnet has names of its own for three counters, beside the specification's. */
static int find_narrow_column(const struct db_table *table, const char *name)
{
	static const char *const other_names[][2] = {
		{ "LinkDownedCounter", "link_down_counter" },
		{ "PortXmitDiscards", "port_xmit_discard" },
		{ "ExcessiveBufferOverrunErrors", "excessive_buffer_errors" },
	};
	int column = db_table_find(table, name);

	for (size_t i = 0; column == DB_NO_COLUMN && i < G_N_ELEMENTS(other_names); i++)
		if (!strcmp(name, other_names[i][0]))
			column = db_table_find(table, other_names[i][1]);
	return column;
}

/* A column has the specification's name, and the one for 64 bits adds "Extended" or "Ext" to that. */
static struct counter_columns find_columns(const struct db_table *table, const char *name)
{
	if (!name)
		return (struct counter_columns){ DB_NO_COLUMN, DB_NO_COLUMN };

	g_autofree char *extended = g_strconcat(name, "Extended", NULL),
			*ext = g_strconcat(name, "Ext", NULL);
	return (struct counter_columns){
		.narrow = find_narrow_column(table, name),
		.wide = MAX(db_table_find(table, extended), db_table_find(table, ext)),
		.narrow_max = get_narrow_max(name),
	};
}

static bool get_value(struct db_table *table, int column, uint64_t *ret)
{
	uint64_t value;

	if (span_equals(db_table_get_text(table, column), "-2") ||
	    !db_table_get_number(table, column, UINT64_MAX, &value) || value >= FIRST_ABSENT_VALUE)
		return false;
	*ret = value;
	return true;
}

static void read_counter(struct db_table *table, const struct counter_columns *columns, unsigned counter,
			 struct netdisc_port_counters *port)
{
	uint64_t wide = 0, narrow = 0;
	const bool has_wide = get_value(table, columns->wide, &wide),
		   has_narrow = get_value(table, columns->narrow, &narrow);

	if (!has_wide && !has_narrow)
		return;

	const bool is_wide = has_wide && (!has_narrow || counter_takes_wide(counter, wide));
	port->values[counter] = is_wide ? wide : narrow;
	port->known |= 1U << counter;
	if (!is_wide && narrow == columns->narrow_max)
		port->saturated |= 1U << counter;
}

/* Reads one row's counters, or its details, and adds them to @ports if it has any. */
static void read_values(struct db_table *table, const struct counter_columns columns[NETDISC_MAX_COUNTERS],
			const struct netdisc_port *port, GArray *ports)
{
	struct netdisc_port_counters values = { port->node->guid, port->number };

	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		read_counter(table, &columns[counter], counter, &values);
	if (values.known)
		g_array_append_val(ports, values);
}

void db_read_counters(struct db_table *table)
{
	const int guid = db_table_need(table, "NodeGUID"), number = db_table_need(table, "PortNumber");
	g_autoptr(GArray) counters = port_counters_array_new(), details = port_counters_array_new();
	struct counter_columns of_counters[NETDISC_MAX_COUNTERS], of_details[NETDISC_MAX_COUNTERS];
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	struct netdisc_port *port;

	for (unsigned i = 0; i < NETDISC_MAX_COUNTERS; i++) {
		of_counters[i] = find_columns(table, netdisc_counter_get_name(i));
		of_details[i] = find_columns(table, netdisc_counter_detail_get_name(i));
	}
	while (db_table_next_row(table) && (port = db_table_need_port(table, guid, number))) {
		const unsigned n_before = counters->len;

		if (!g_hash_table_add(seen, port))
			db_table_fail(table, "%s port %u has a second row", netdisc_node_get_name(port->node),
				      port->number);
		read_values(table, of_counters, port, counters);
		if (counters->len > n_before)
			read_values(table, of_details, port, details);
	}
	if (table->status || !counters->len)
		return;
	table->reader->counters = counters_new_take(g_steal_pointer(&counters));
	counters_take_details(table->reader->counters, g_steal_pointer(&details));
}

void db_read_fec_modes(struct db_table *table)
{
	const int guid = db_table_find(table, "NodeGuid"), number = db_table_find(table, "PortNum"),
		  mode = db_table_find(table, "FECActv");
	struct netdisc_counters *counters = table->reader->counters;
	const struct netdisc_port *port;

	if (!counters || mode == DB_NO_COLUMN)
		return;

	GArray *all = port_counters_array_new();
	while (db_table_next_row(table) && (port = db_table_need_port(table, guid, number))) {
		struct netdisc_port_counters details = { port->node->guid, port->number };

		details = *(netdisc_counters_find_details(counters, details.guid, details.port) ?: &details);
		if (db_table_get_number(table, mode, UINT16_MAX,
					&details.values[NETDISC_COUNTER_DETAIL_FEC_MODE]))
			details.known |= 1U << NETDISC_COUNTER_DETAIL_FEC_MODE;
		if (details.known && netdisc_counters_find(counters, details.guid, details.port))
			g_array_append_val(all, details);
	}
	counters_take_details(counters, all);
}
