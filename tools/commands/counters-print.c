/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints netdisc counters. Text lists a port's errors in one cell; JSON and CSV have a column for each. */
#include "counters.h"
#include "view.h"

enum { DATA_UNIT_BITS = 32, RATE_DECIMALS = 3 };

static struct quantity counter_quantity(enum netdisc_counter counter)
{
	return (struct quantity){ netdisc_counter_get_name(counter), false, counter };
}

static struct quantity detail_quantity(enum netdisc_counter_detail detail)
{
	return (struct quantity){ netdisc_counter_detail_get_name(detail), true, detail };
}

struct quantity quantity_at(unsigned position)
{
	static unsigned n_counters;

	while (netdisc_counter_get_name(n_counters))
		n_counters++;
	return position < n_counters
		       ? counter_quantity(position)
		       : detail_quantity(NETDISC_COUNTER_DETAIL_FEC_MODE + 1 + position - n_counters);
}

struct tally tally_find(const Counters *counters, const struct netdisc_port *port)
{
	const uint64_t guid = netdisc_node_get_guid(netdisc_port_get_node(port));

	return (struct tally){ netdisc_counters_find(counters, guid, netdisc_port_get_number(port)),
			       netdisc_counters_find_details(counters, guid, netdisc_port_get_number(port)) };
}

bool tally_get(struct tally tally, struct quantity quantity, uint64_t *ret)
{
	const struct netdisc_port_counters *row = quantity.is_detail ? tally.details : tally.counters;

	if (!row || !(row->known >> quantity.index & 1))
		return false;
	*ret = row->values[quantity.index];
	return true;
}

static bool is_saturated(struct tally tally, struct quantity quantity)
{
	const struct netdisc_port_counters *row = quantity.is_detail ? tally.details : tally.counters;

	return row && row->saturated >> quantity.index & 1;
}

/* ---- Cells ---- */

static void put_count(struct table *table, struct tally tally, struct quantity quantity)
{
	uint64_t count;

	if (tally_get(tally, quantity, &count))
		table_put_number(table, count);
	else
		table_put_unknown(table);
}

/* A saturated counter has no rate, because it would look like that of an idle link. */
static void put_rate(struct table *table, struct tally rise, struct quantity quantity, double divisor,
		     int decimals)
{
	uint64_t count;

	if (tally_get(rise, quantity, &count) && !is_saturated(rise, quantity))
		table_put_real(table, (double)count / divisor, decimals);
	else
		table_put_unknown(table);
}

static void put_gbps(struct table *table, struct tally rise, double seconds)
{
	const double divisor = seconds * 1e9 / DATA_UNIT_BITS;

	put_rate(table, rise, counter_quantity(NETDISC_COUNTER_XMIT_DATA), divisor, RATE_DECIMALS);
	put_rate(table, rise, counter_quantity(NETDISC_COUNTER_RCV_DATA), divisor, RATE_DECIMALS);
}

static void put_fec_mode(struct table *table, struct tally tally)
{
	uint64_t mode;

	if (!tally_get(tally, detail_quantity(NETDISC_COUNTER_DETAIL_FEC_MODE), &mode))
		table_put_unknown(table);
	else if (madfsm_fec_mode_to_label((uint32_t)mode))
		table_put_text(table, madfsm_fec_mode_to_label((uint32_t)mode));
	else
		table_put_printf(table, "mode-%u", (unsigned)mode);
}

/* ---- Text ---- */

/* Whether the text shows the quantity also when the rows are not sorted by it. */
static bool is_in_text(struct quantity quantity, bool has_rates)
{
	if (quantity.is_detail)
		return quantity.index == NETDISC_COUNTER_DETAIL_FEC_CORRECTABLE_BLOCKS;
	return quantity.index == NETDISC_COUNTER_XMIT_WAIT ||
	       (has_rates &&
		(quantity.index == NETDISC_COUNTER_XMIT_DATA || quantity.index == NETDISC_COUNTER_RCV_DATA));
}

static void put_amount(struct table *table, const struct counter_report *report, struct tally tally,
		       struct quantity quantity)
{
	if (is_saturated(tally, quantity))
		table_put_text(table, "stuck");
	else if (report->rises)
		put_rate(table, tally, quantity, report->seconds, 0);
	else
		put_count(table, tally, quantity);
}

static void put_text_row(struct table *table, const struct counter_report *report,
			 const struct netdisc_port *port, bool shows_sort)
{
	const Counters *shown = report->rises ?: report->totals;
	const struct tally tally = tally_find(shown, port);
	g_autofree char *errors = readings_describe_errors(shown, port, report->seconds);

	view_put_end(table, port);
	view_put_end(table, netdisc_port_get_peer(port));
	if (netdisc_port_get_link(port) == NETDISC_LINK_DOWN)
		table_put_text(table, "down");
	else
		view_put_rate(table, port);
	put_gbps(table, report->rises ? tally : (struct tally){ 0 }, report->seconds);
	put_amount(table, report, shows_sort ? tally : (struct tally){ 0 }, report->sort);
	put_amount(table, report, tally, counter_quantity(NETDISC_COUNTER_XMIT_WAIT));
	put_fec_mode(table, tally);
	put_amount(table, report, tally, detail_quantity(NETDISC_COUNTER_DETAIL_FEC_CORRECTABLE_BLOCKS));
	table_put_text(table, errors);
}

static void print_text(const struct counter_report *report)
{
	const bool shows_sort = report->sort.name && !is_in_text(report->sort, report->rises);
	g_autofree char *sort = g_strconcat(report->sort.name ?: "", report->rises ? "/s" : "", NULL);
	const unsigned optional_number = TABLE_RIGHT | TABLE_OPTIONAL;
	const struct table_column columns[] = {
		VIEW_END_COLUMNS("NODE"),
		VIEW_END_COLUMNS("PEER"),
		{ "RATE" },
		{ "TX Gb/s", .flags = optional_number },
		{ "RX Gb/s", .flags = optional_number },
		{ sort, .flags = optional_number },
		{ report->rises ? "WAIT/s" : "WAIT", .flags = optional_number },
		{ "FEC", .flags = TABLE_OPTIONAL },
		{ report->rises ? "CORRECTED/s" : "CORRECTED", .flags = optional_number },
		{ "ERRORS" },
		{ 0 },
	};
	struct table *table = table_begin(TABLE_TEXT, NULL, columns);

	for (unsigned i = 0; i < report->ports->len; i++)
		put_text_row(table, report, report->ports->pdata[i], shows_sort);
	table_end(table);
}

/* ---- JSON and CSV ---- */

static void add_column(GArray *columns, const char *json, const char *csv)
{
	const struct table_column column = { NULL, json, csv };

	g_array_append_val(columns, column);
}

static const char *join(GStringChunk *names, const char *start, const char *end)
{
	g_autofree char *name = g_strconcat(start, end, NULL);

	return g_string_chunk_insert(names, name);
}

/* The columns of put_data_row(), whose names are kept in @names. */
static GArray *make_data_columns(bool has_rates, GStringChunk *names)
{
	static const struct table_column places[] = { VIEW_PLACE_COLUMNS };
	GArray *columns = g_array_new(TRUE, TRUE, sizeof(struct table_column));
	const char *name;

	g_array_append_vals(columns, places, G_N_ELEMENTS(places));
	add_column(columns, "fec_mode", "fec_mode");
	for (unsigned i = 0; (name = quantity_at(i).name); i++)
		add_column(columns, name, name);
	add_column(columns, "saturated", "saturated");
	if (!has_rates)
		return columns;
	add_column(columns, "transmit_gbps", "transmit_gbps");
	add_column(columns, "receive_gbps", "receive_gbps");
	for (unsigned i = 0; (name = quantity_at(i).name); i++)
		add_column(columns, join(names, "increase.", name), NULL);
	for (unsigned i = 0; (name = quantity_at(i).name); i++)
		add_column(columns, join(names, "per_second.", name), join(names, name, "_per_second"));
	return columns;
}

static void put_data_row(struct table *table, const struct counter_report *report,
			 const struct netdisc_port *port)
{
	const struct tally total = tally_find(report->totals, port), rise = tally_find(report->rises, port);
	const char *saturated[2 * NETDISC_MAX_COUNTERS + 1] = { 0 };
	struct quantity quantity;

	view_put_places(table, port);
	put_fec_mode(table, total);
	for (unsigned i = 0, n_saturated = 0; (quantity = quantity_at(i)).name; i++) {
		put_count(table, total, quantity);
		if (is_saturated(total, quantity))
			saturated[n_saturated++] = quantity.name;
	}
	table_put_list(table, saturated);
	if (!report->rises)
		return;
	put_gbps(table, rise, report->seconds);
	for (unsigned i = 0; (quantity = quantity_at(i)).name; i++)
		put_count(table, rise, quantity);
	for (unsigned i = 0; (quantity = quantity_at(i)).name; i++)
		put_rate(table, rise, quantity, report->seconds, RATE_DECIMALS);
}

static void print_data(const struct counter_report *report, enum table_format format)
{
	g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
	g_autoptr(GArray) columns = make_data_columns(report->rises, names);
	struct table *table =
		table_begin(format, "counters", &g_array_index(columns, struct table_column, 0));

	for (unsigned i = 0; i < report->ports->len; i++)
		put_data_row(table, report, report->ports->pdata[i]);

	struct json_writer *json = table_extend_json(table);
	if (json && report->rises)
		readings_put_interval(json, report->seconds);
	table_end(table);
}

void counter_report_print(const struct counter_report *report, enum table_format format)
{
	if (format == TABLE_TEXT)
		print_text(report);
	else
		print_data(report, format);
}
