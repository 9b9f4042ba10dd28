/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc counters: the ports that have errors, or the rates of all, the worst first. */
#include "counters.h"

#include "view.h"

#include <netdisc/counter-check.h>

enum {
	MOST_WAITING_IN_TEXT = 10, /* nearly every port of a busy fabric has waited at some time */
};

static struct {
	const char *interval, *top, *sort, *thresholds;
	struct view_options view;
	bool all;
} typed;

static const struct cli_option options[] = {
	{ "interval", "TIME", "Read twice, this far apart, and show rates", .text = &typed.interval },
	{ "top", "N", "Only the first N ports", .text = &typed.top },
	{ "sort", "COUNTER", "The highest of this counter first, such as PortXmitData", .text = &typed.sort },
	{ "all", NULL, "Also the ports that have no errors", .flag = &typed.all },
	{ "thresholds", "FILE", "Only ports above the thresholds in this file of ibqueryerrors",
	  .text = &typed.thresholds, .is_input = true },
	VIEW_OPTIONS(typed.view),
	{ 0 },
};

struct request {
	uint64_t interval_ms, top;
	struct quantity sort;
	struct netdisc_thresholds thresholds;
};

/* ---- Options ---- */

static bool parse_sort(const char *text, struct quantity *ret)
{
	const char *names[2 * NETDISC_MAX_COUNTERS + 1] = { 0 };
	unsigned choice;

	for (unsigned i = 0; (names[i] = quantity_at(i).name); i++)
		if (!g_ascii_strcasecmp(text, names[i]))
			text = names[i];
	if (!cli_parse_choice("--sort", text, names, &choice))
		return false;
	*ret = quantity_at(choice);
	return true;
}

static bool parse_options(struct request *request)
{
	struct madfsm_error error;

	if (typed.thresholds && (typed.interval || typed.all))
		cli_warn("--thresholds chooses ports by their totals, so it does not go with %s",
			 typed.all ? "--all" : "--interval");
	else if (typed.thresholds &&
		 netdisc_thresholds_load(typed.thresholds, &request->thresholds, &error) < 0)
		cli_warn("%s", error.message);
	else
		return readings_parse_interval(typed.interval, true, typed.view.path,
					       &request->interval_ms) &&
		       (!typed.top ||
			cli_parse_number("--top", typed.top, 1, NETDISC_MAX_PORTS, &request->top)) &&
		       (!typed.sort || parse_sort(typed.sort, &request->sort));
	return false;
}

/* ---- Which ports, and in what order ---- */

/* A port, with what it is sorted by. With --interval these are rises. */
struct row {
	const struct netdisc_port *port;
	uint64_t chosen, rank, waiting, traffic;
};

static int compare_counts(uint64_t first, uint64_t second)
{
	return (first < second) - (first > second);
}

static int compare_rows(const void *a, const void *b)
{
	const struct row *first = a, *second = b;

	return compare_counts(first->chosen, second->chosen) ?: compare_counts(first->rank, second->rank) ?:
	       compare_counts(first->waiting, second->waiting) ?: compare_counts(first->traffic, second->traffic);
}

/* Returns whether the port is to be listed. As for ibqueryerrors, it is enough that the port has waited. */
static bool make_row(const struct request *request, const Counters *shown, const struct netdisc_port *port,
		     struct row *ret)
{
	const struct tally tally = tally_find(shown, port);

	if (!tally.counters)
		return false;

	const bool is_faulty = netdisc_thresholds_are_exceeded(&request->thresholds, shown,
							       tally.counters->guid, tally.counters->port);
	*ret = (struct row){
		.port = port,
		.rank = is_faulty ? netdisc_counters_rank_port(shown, tally.counters->guid,
							       tally.counters->port)
				  : 0,
		.waiting = tally.counters->values[NETDISC_COUNTER_XMIT_WAIT],
		.traffic = typed.interval ? tally.counters->values[NETDISC_COUNTER_XMIT_DATA] : 0,
	};
	if (request->sort.name)
		tally_get(tally, request->sort, &ret->chosen);
	return is_faulty || ret->waiting > request->thresholds.values[NETDISC_COUNTER_XMIT_WAIT] ||
	       (ret->chosen && !typed.thresholds) || typed.all ||
	       (typed.interval && netdisc_port_get_peer(port));
}

static GArray *list_rows(const struct request *request, const Counters *shown, const GPtrArray *ports)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct row));
	struct row row;

	for (unsigned i = 0; i < ports->len; i++)
		if (make_row(request, shown, ports->pdata[i], &row))
			g_array_append_val(rows, row);
	g_array_sort(rows, compare_rows);
	return rows;
}

/* ---- The command ---- */

static void print_ports(const struct request *request, struct counter_report *report, const GPtrArray *ports,
			enum table_format format)
{
	g_autoptr(GArray) rows = list_rows(request, report->rises ?: report->totals, ports);
	g_autoptr(GPtrArray) listed = g_ptr_array_new();
	const bool is_folded =
		format == TABLE_TEXT && !typed.all && !typed.top && !typed.sort && !typed.interval;
	size_t n_faulty = 0, n_read = 0;

	for (unsigned i = 0; i < rows->len; i++) {
		const struct row *row = &g_array_index(rows, struct row, i);

		n_faulty += row->rank > 0;
		if (i < (is_folded ? n_faulty + MOST_WAITING_IN_TEXT : request->top))
			g_ptr_array_add(listed, (void *)row->port);
	}
	report->ports = listed;
	counter_report_print(report, format);

	for (unsigned i = 0; i < ports->len; i++)
		n_read += tally_find(report->rises ?: report->totals, ports->pdata[i]).counters != NULL;
	if (is_folded && listed->len < rows->len)
		cli_warn(
			"left out %u more port%s with no errors but some waiting; --sort PortXmitWait lists all",
			rows->len - listed->len, cli_plural(rows->len - listed->len));
	if (report->rises)
		cli_warn("errors rose on %zu of %zu port%s in %.2f s", n_faulty, n_read, cli_plural(n_read),
			 report->seconds);
	else
		cli_warn("errors%s on %zu of %zu port%s", typed.thresholds ? " above the thresholds" : "",
			 n_faulty, n_read, cli_plural(n_read));
}

static GPtrArray *list_ports(const struct view *view)
{
	GPtrArray *ports = g_ptr_array_new();

	if (view->port)
		g_ptr_array_add(ports, (void *)view->port);
	for (unsigned i = 0; !view->port && i < view->nodes->len; i++)
		readings_list_ports(view->nodes->pdata[i], ports);
	return ports;
}

static bool get_readings(struct cli *cli, const struct request *request, const struct view *view,
			 const GPtrArray *ports, struct readings *ret)
{
	if (!typed.view.path)
		return readings_take_in_detail(cli, view->survey.fabric, ports,
					       typed.interval ? &request->interval_ms : NULL, ret);
	ret->latest = netdisc_counters_ref(view->survey.counters);
	if (!ret->latest)
		cli_report_unsaved(typed.view.path, "counters", "");
	return ret->latest;
}

static enum cli_status run(struct cli *cli)
{
	struct request request = { .top = UINT64_MAX };
	g_auto(Readings) readings = { 0 };
	g_auto(View) view = { 0 };

	if (!parse_options(&request) || !view_open(&view, cli, &typed.view))
		return STATUS_FAILED;

	g_autoptr(GPtrArray) ports = list_ports(&view);
	if (!get_readings(cli, &request, &view, ports, &readings))
		return STATUS_FAILED;

	g_autoptr(Counters) rises =
		readings.earlier ? netdisc_counters_new_difference(readings.earlier, readings.latest) : NULL;
	struct counter_report report = { readings.latest, rises, (double)readings.elapsed_us / G_USEC_PER_SEC,
					 request.sort };
	print_ports(&request, &report, ports, view.format);

	const enum cli_status status = view_report_problems(&view);
	return readings_report_unread(rises ?: readings.latest, ports) ?: status;
}

const struct command command_counters = {
	.name = "counters",
	.arguments = "[NODE]",
	.summary = "List the ports that have errors, or the rates of traffic and waiting",
	.help = "The worst port comes first, and no counter is ever cleared. With NODE, only its ports are read.\n"
		"The exit status is 3 if a port could not be read; 'netdisc check --counters' judges errors.\n"
		"\n"
		"Examples:\n"
		"  netdisc counters --sim fattree:8:2 --fault 'errors leaf01:5 SymbolErrorCounter 48211'\n"
		"  netdisc counters --interval 5s --sort PortXmitWait --top 10\n"
		"  netdisc counters --load ibdiagnet2.db_csv --format csv\n",
	.max_arguments = 1,
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run,
};
