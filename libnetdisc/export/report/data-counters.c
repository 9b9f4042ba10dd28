/* SPDX-License-Identifier: BSD-2-Clause */
/* The errors and the hot links in the data of a report's page. */
#include "../../analysis/rate.h"
#include "data.h"

#include <netdisc/counters.h>

enum { MAX_HOT_LINKS = 50, BYTES_PER_DATA_UNIT = 4 };

typedef struct netdisc_counters Counters;

struct readings {
	const Content *content;
	const Counters *totals;
	Counters *rises; /* NULL if there is one reading */
	double seconds;  /* in which they rose, or 0 */
};

static void put_real(struct json_writer *json, const char *key, const char *format, double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	json_put_ready(json, key, g_ascii_formatd(text, sizeof text, format, number));
}

/* ---- Errors ---- */

struct faulty_port {
	const struct netdisc_port *port;
	uint64_t rank_of_rises, rank;
};

static int compare_faulty_ports(const void *a, const void *b)
{
	const struct faulty_port *first = a, *second = b;

	return COMPARE(second->rank_of_rises, first->rank_of_rises) ?: COMPARE(second->rank, first->rank);
}

/* Forward error correction mends blocks on every healthy link. */
static bool detail_is_error(enum netdisc_counter_detail detail)
{
	return detail == NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS ||
	       netdisc_counter_detail_get_counter(detail) >= 0;
}

static void put_counts(struct json_writer *json, const char *key, const Counters *counters,
		       const struct netdisc_port *port)
{
	const struct netdisc_port_counters *counts =
		netdisc_counters_find(counters, port->node->guid, port->number);
	const struct netdisc_port_counters *details =
		netdisc_counters_find_details(counters, port->node->guid, port->number);

	json_open_object(json, key);
	for (unsigned i = 0; counts && netdisc_counter_get_name(i); i++)
		if (counts->values[i] && netdisc_counter_is_error(i))
			json_put_number(json, netdisc_counter_get_name(i), counts->values[i]);
	for (unsigned i = 0; details && netdisc_counter_detail_get_name(i); i++)
		if (details->values[i] && detail_is_error(i))
			json_put_number(json, netdisc_counter_detail_get_name(i), details->values[i]);
	json_close_object(json);
}

/* Errors that still rise come before those of the past. */
static void put_errors(struct json_writer *json, const struct readings *readings)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct faulty_port));

	FOR_EACH_NODE(node, readings->content->fabric) {
		FOR_EACH_PORT(port, node) {
			const struct faulty_port row = {
				port,
				netdisc_counters_rank_port(readings->rises, node->guid, port->number),
				netdisc_counters_rank_port(readings->totals, node->guid, port->number),
			};

			if (row.rank)
				g_array_append_val(rows, row);
		}
	}
	g_array_sort(rows, compare_faulty_ports);

	json_open_array(json, "errors");
	FOR_EACH_OF(const struct faulty_port, row, rows) {
		json_open_object(json, NULL);
		data_put_place(json, "at", readings->content, place_of(row->port));
		put_counts(json, "totals", readings->totals, row->port);
		put_counts(json, "rises", readings->rises, row->port);
		json_close_object(json);
	}
	json_close_array(json);
}

static void put_unread(struct json_writer *json, const struct readings *readings)
{
	json_open_array(json, "unread");
	FOR_EACH_NODE(node, readings->content->fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer && !node_is_aggregation_node(node) &&
			    !netdisc_counters_find(readings->totals, node->guid, port->number))
				data_put_place(json, NULL, readings->content, place_of(port));
	json_close_array(json);
}

/* ---- Traffic ---- */

struct hot_port {
	const struct netdisc_port *port;
	double value;
};

/* The counter's rise in a second if there are two readings, or else its total. It is -1 if not known. */
static double measure(const struct readings *readings, const struct netdisc_port *port,
		      enum netdisc_counter counter)
{
	const struct netdisc_port_counters *counts =
		netdisc_counters_find(readings->rises ?: readings->totals, port->node->guid, port->number);

	/* A counter that is stuck at its maximum does not rise, however busy the link is. */
	if (!port->peer || !counts || !(counts->known >> counter & 1) ||
	    (readings->rises && counts->saturated >> counter & 1))
		return -1;
	return (double)counts->values[counter] / (readings->rises ? readings->seconds : 1);
}

/*
 * How much of its link's capacity a port used for sending, or -1 if that is not known. Up to QDR, two of
 * every ten bits of the nominal rate are line coding. Faster nominal rates count only the data.
 */
static int64_t get_percent(const struct netdisc_port *port, void *data)
{
	const struct readings *readings = data;
	const double units = readings->rises ? measure(readings, port, NETDISC_COUNTER_XMIT_DATA) : -1;

	if (units < 0)
		return -1;

	const struct rate rate = link_get_rate(port);
	const double bytes_per_second =
		rate_get_mbps(rate) * 1e6 / (rate.speed <= NETDISC_SPEED_QDR ? 10 : 8);
	return bytes_per_second > 0
		       ? (int64_t)MIN(100, 100 * units * BYTES_PER_DATA_UNIT / bytes_per_second + 0.5)
		       : -1;
}

static int compare_hot_ports(const void *a, const void *b)
{
	return COMPARE(((const struct hot_port *)b)->value, ((const struct hot_port *)a)->value);
}

/* The ports at which @counter is highest, as for netdisc counters --sort. The caller frees the array. */
static GArray *list_hottest(const struct readings *readings, enum netdisc_counter counter)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct hot_port));

	FOR_EACH_NODE(node, readings->content->fabric) {
		FOR_EACH_PORT(port, node) {
			const struct hot_port row = { port, measure(readings, port, counter) };

			if (row.value > 0)
				g_array_append_val(rows, row);
		}
	}
	g_array_sort(rows, compare_hot_ports);
	return g_array_set_size(rows, MIN(rows->len, MAX_HOT_LINKS));
}

static void put_busiest(struct json_writer *json, struct readings *readings)
{
	g_autoptr(GArray) rows = list_hottest(readings, NETDISC_COUNTER_XMIT_DATA);

	json_open_array(json, "busiest");
	FOR_EACH_OF(const struct hot_port, row, rows) {
		const int64_t percent = get_percent(row->port, readings);

		json_open_object(json, NULL);
		data_put_place(json, "at", readings->content, place_of(row->port));
		put_real(json, "bytes", "%.0f", row->value * BYTES_PER_DATA_UNIT);
		if (percent >= 0)
			json_put_number(json, "percent", percent);
		json_close_object(json);
	}
	json_close_array(json);
}

static void put_waiting(struct json_writer *json, const struct readings *readings)
{
	g_autoptr(GArray) rows = list_hottest(readings, NETDISC_COUNTER_XMIT_WAIT);

	json_open_array(json, "waiting");
	FOR_EACH_OF(const struct hot_port, row, rows) {
		json_open_object(json, NULL);
		data_put_place(json, "at", readings->content, place_of(row->port));
		put_real(json, "ticks", "%.0f", row->value);
		json_close_object(json);
	}
	json_close_array(json);
}

void data_put_counters(struct json_writer *json, const Content *content)
{
	const struct netdisc_report *report = content->report;
	struct readings readings = { content, report->counters };

	if (report->earlier_counters && report->elapsed_us) {
		readings.rises = netdisc_counters_new_difference(report->earlier_counters, report->counters);
		readings.seconds = (double)report->elapsed_us / G_USEC_PER_SEC;
	}
	json_open_object(json, "counters");
	put_real(json, "seconds", "%.3g", readings.seconds);
	put_errors(json, &readings);
	put_unread(json, &readings);
	put_busiest(json, &readings);
	put_waiting(json, &readings);
	if (readings.rises)
		data_put_port_column(json, "percent", content, get_percent, &readings, -1);
	json_close_object(json);
	netdisc_counters_unref(readings.rises);
}
