/* SPDX-License-Identifier: BSD-2-Clause */
/* Waits for readings of the counters, and puts them into words. */
#include "readings.h"

#include <netdisc/names.h>

#include <inttypes.h>

bool readings_parse_interval(const char *text, bool wants_counters, const char *path, uint64_t *ret_ms)
{
	enum { SECOND_MS = 1000, DAY_MS = 86400 * SECOND_MS };

	if (!text)
		return true;
	if (path)
		cli_warn("--interval needs a live fabric, because a file holds only one reading");
	else if (!wants_counters)
		cli_warn("--interval is the time between two readings of the counters; add --counters");
	else
		return cli_parse_duration("--interval", text, SECOND_MS, DAY_MS, ret_ms);
	return false;
}

void readings_clear(struct readings *readings)
{
	g_clear_pointer(&readings->earlier, netdisc_counters_unref);
	g_clear_pointer(&readings->latest, netdisc_counters_unref);
}

static void on_timer(int error, void *data)
{
	struct madfsm_error cause;

	madfsm_error_set(&cause, error, "cannot wait for the second reading: %s", g_strerror(-error));
	cli_end_wait(data, error, &cause, NULL);
}

static int pause_for(struct cli *cli, uint64_t pause_ms, struct madfsm_error *error)
{
	struct cli_wait wait = { 0 };
	const int started = madfsm_engine_add_timer(cli_open_for_scan(cli), pause_ms, on_timer, &wait, NULL);

	if (cli_await(cli, &wait, started, "wait for the second reading") < 0)
		*error = wait.cause;
	return wait.error;
}

static void on_reading(int error, const Counters *counters, const struct madfsm_error *cause, void *data)
{
	cli_end_wait(data, error, cause, netdisc_counters_ref(counters));
}

static int read_once(struct cli *cli, const Fabric *fabric,
		     const struct netdisc_counter_query_options *options, Counters **ret,
		     struct madfsm_error *error)
{
	struct cli_wait wait = { 0 };
	const int started = netdisc_counter_query_start_full(cli_open_for_scan(cli), fabric, options,
							     on_reading, &wait, NULL);

	if (cli_await(cli, &wait, started, "read the counters") < 0)
		*error = wait.cause;
	*ret = wait.result;
	return wait.error;
}

int readings_take(struct cli *cli, const Fabric *fabric, const struct netdisc_counter_query_options *options,
		  const uint64_t *pause_ms, struct readings *ret, struct madfsm_error *error)
{
	struct netdisc_counter_query_options asked =
		options ? *options : (struct netdisc_counter_query_options){ 0 };
	struct madfsm_engine *engine = cli_open_for_scan(cli);
	const int64_t start_us = madfsm_engine_get_time_us(engine);
	int r = 0;

	if (cli_is_via_sa(cli))
		asked.flags &= ~NETDISC_COUNTER_QUERY_FEC;
	if (pause_ms) {
		r = read_once(cli, fabric, &asked, &ret->earlier, error) ?: pause_for(cli, *pause_ms, error);
		ret->elapsed_us = MAX(madfsm_engine_get_time_us(engine) - start_us, 1);
	}
	return r ?: read_once(cli, fabric, &asked, &ret->latest, error);
}

void readings_list_ports(const struct netdisc_node *node, GPtrArray *ports)
{
	const bool is_switch = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;

	for (unsigned at = netdisc_node_get_enhanced_port0(node) > 0 ? 0 : 1;
	     at <= netdisc_node_count_ports(node); at++) {
		const struct netdisc_port *port = netdisc_node_get_port(node, at);

		if (is_switch || netdisc_port_get_peer(port) ||
		    netdisc_port_get_state(port) > MADFSM_PORT_STATE_DOWN)
			g_ptr_array_add(ports, (void *)port);
	}
}

bool readings_take_in_detail(struct cli *cli, const Fabric *fabric, const GPtrArray *ports,
			     const uint64_t *pause_ms, struct readings *ret)
{
	static const struct netdisc_port *const no_ports[1];
	const struct netdisc_counter_query_options options = {
		.flags = READINGS_IN_DETAIL,
		.ports = ports->len ? (const struct netdisc_port *const *)ports->pdata : no_ports,
		.n_ports = ports->len,
	};
	struct madfsm_error error;
	const int r = readings_take(cli, fabric, &options, pause_ms, ret, &error);

	if (r < 0)
		cli_report_failure(cli, r, error.message);
	else
		cli_mention_plane_of_counters(cli_open_for_scan(cli));
	return r == 0;
}

static uint64_t get_guid(const struct netdisc_port *port)
{
	return netdisc_node_get_guid(netdisc_port_get_node(port));
}

enum cli_status readings_report_unread(const Counters *counters, const GPtrArray *ports)
{
	g_autofree char *first = NULL;
	size_t n_linked = 0, n_unread = 0;

	for (unsigned i = 0; i < ports->len; i++) {
		const struct netdisc_port *port = ports->pdata[i];

		if (!netdisc_port_get_peer(port))
			continue;
		n_linked++;
		if (!netdisc_counters_find(counters, get_guid(port), netdisc_port_get_number(port)) &&
		    !n_unread++)
			first = netdisc_port_describe(port);
	}
	if (!n_unread)
		return STATUS_CLEAN;
	cli_warn(
		"the counters of %zu of %zu linked ports could not be read, such as %s: that needs an active link and a subnet manager's routes",
		n_unread, n_linked, first);
	return STATUS_PARTIAL;
}

/* The scan is worth keeping even if no counter can be read, as when there is no subnet manager. */
enum cli_status readings_add_to_survey(struct cli *cli, Survey *survey)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	g_auto(Readings) readings = { 0 };
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(survey->fabric, i)); i++)
		readings_list_ports(node, ports);
	if (!readings_take_in_detail(cli, survey->fabric, ports, NULL, &readings))
		return STATUS_PARTIAL;
	survey->counters = g_steal_pointer(&readings.latest);
	return readings_report_unread(survey->counters, ports);
}

/* ---- Words ---- */

static void append_count(GString *text, const char *name, const struct netdisc_port_counters *row,
			 unsigned index, double seconds)
{
	const uint64_t count = row->values[index];
	const bool is_stuck = row->saturated >> index & 1;

	if (!count && !is_stuck)
		return;
	g_string_append_printf(text, "%s%s ", text->len ? ", " : "", name);
	if (seconds == 0)
		g_string_append_printf(text, "%s%" PRIu64, is_stuck ? "stuck at " : "", count);
	else if (is_stuck)
		g_string_append(text, "stuck");
	else
		g_string_append_printf(text, (double)count < 100 * seconds ? "%.3g/s" : "%.0f/s",
				       (double)count / seconds);
}

static void append_details(GString *text, const struct netdisc_port_counters *details,
			   enum netdisc_counter counter, double seconds)
{
	g_autoptr(GString) parts = g_string_new(NULL);

	for (unsigned detail = 0; netdisc_counter_detail_get_name(detail); detail++)
		if (netdisc_counter_detail_get_counter(detail) == (int)counter)
			append_count(parts, netdisc_counter_detail_get_name(detail), details, detail,
				     seconds);
	if (parts->len)
		g_string_append_printf(text, " (%s)", parts->str);
}

char *readings_describe_errors(const Counters *counters, const struct netdisc_port *port, double seconds)
{
	const enum netdisc_counter_detail uncorrectable = NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS;
	const unsigned number = netdisc_port_get_number(port);
	const struct netdisc_port_counters *counts = netdisc_counters_find(counters, get_guid(port), number);
	const struct netdisc_port_counters *details =
		netdisc_counters_find_details(counters, get_guid(port), number);
	GString *text = g_string_new(NULL);

	for (unsigned counter = 0; counts && counter < NETDISC_MAX_COUNTERS; counter++) {
		if (!netdisc_counter_is_error(counter))
			continue;
		append_count(text, netdisc_counter_get_name(counter), counts, counter, seconds);
		if (details && counts->values[counter])
			append_details(text, details, counter, seconds);
	}
	if (details)
		append_count(text, netdisc_counter_detail_get_name(uncorrectable), details, uncorrectable,
			     seconds);
	return g_string_free(text, !text->len);
}

void readings_put_json(struct json_writer *json, const struct netdisc_port_counters *counts)
{
	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (counts->known >> counter & 1)
			json_put_number(json, netdisc_counter_get_name(counter), counts->values[counter]);
}

void readings_put_interval(struct json_writer *json, double seconds)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	json_put_ready(json, "interval_s", g_ascii_formatd(text, sizeof text, "%.6f", seconds));
}
