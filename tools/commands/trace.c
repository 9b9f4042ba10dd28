/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc trace: the paths that traffic takes between two nodes, by the forwarding tables. */
#include "trace.h"

#include "dump.h"
#include "node.h"

enum { DEFAULT_INTERVAL_MS = 1000 };

static const char *load, *dump_path, *format, *interval;
static bool wants_counters;

static const struct cli_option options[] = {
	{ "counters", NULL, "Show each hop's errors and waiting, and mark the worst",
	  .flag = &wants_counters },
	{ "interval", "TIME", "Between the two readings of the counters (default: 1s)", .text = &interval },
	LOAD_OPTION(&load),
	TABLES_OPTION(&dump_path),
	TEXT_OR_JSON_OPTION(&format),
	{ 0 },
};

static void clear_path(void *data)
{
	const struct path *path = data;

	netdisc_trace_free(path->trace);
}

static void clear_tracing(struct tracing *tracing)
{
	g_clear_pointer(&tracing->paths, g_array_unref);
	netdisc_counters_unref(tracing->totals);
	netdisc_counters_unref(tracing->rises);
	netdisc_findings_free(tracing->findings);
	netdisc_survey_clear(&tracing->survey);
}

typedef struct tracing Tracing;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracing, clear_tracing)

/* Some of a port's LIDs, counted from its base LID. */
struct lid_range {
	unsigned first, count;
};

/* A NODE that is a LID means that one, and any other means all LIDs of the port. */
static struct lid_range choose_lids(const struct netdisc_port *port, const char *text)
{
	const struct node_spec spec = cli_parse_node(text);
	const unsigned count = 1U << MAX(netdisc_port_get_lmc(port), 0);
	const unsigned offset = (unsigned)(spec.lid - netdisc_port_get_lid(port));

	return spec.kind == SPEC_LID && offset < count ? (struct lid_range){ offset, 1 }
						       : (struct lid_range){ 0, count };
}

static void add_pair(GArray *paths, struct netdisc_port_pair pair, char **arguments)
{
	const struct lid_range out = choose_lids(pair.to, arguments[1]),
			       back = choose_lids(pair.from, arguments[0]);

	for (unsigned i = 0; i < MAX(out.count, back.count); i++) {
		const struct path way_out = { pair, out.first + i };
		const struct path way_back = { { pair.to, pair.from }, back.first + i, true };

		if (i < out.count)
			g_array_append_val(paths, way_out);
		if (i < back.count)
			g_array_append_val(paths, way_back);
	}
}

static GArray *list_paths(const Fabric *fabric, char **arguments)
{
	g_autoptr(GArray) pairs = cli_find_pairs(fabric, arguments[0], arguments[1]);

	if (!pairs)
		return NULL;

	GArray *paths = g_array_new(FALSE, FALSE, sizeof(struct path));
	g_array_set_clear_func(paths, clear_path);
	for (unsigned i = 0; i < pairs->len; i++)
		add_pair(paths, g_array_index(pairs, struct netdisc_port_pair, i), arguments);
	return paths;
}

/* Traces every path anew, and returns the exit status that their ends call for. */
static enum cli_status follow(GArray *paths, const Tables *tables)
{
	bool is_broken = false, is_unknown = false;

	FOR_EACH_PATH(path, paths) {
		netdisc_trace_free(path->trace);
		netdisc_trace_new(tables, path->ends.from, path->ends.to, path->path_bits, &path->trace);

		const enum netdisc_trace_end end = netdisc_trace_get_end(path->trace);
		is_unknown |= end == NETDISC_TRACE_UNKNOWN;
		is_broken |= end != NETDISC_TRACE_UNKNOWN && end != NETDISC_TRACE_ARRIVED;
	}
	return is_broken ? STATUS_FINDINGS : is_unknown ? STATUS_PARTIAL : STATUS_CLEAN;
}

static enum cli_status read_and_follow(struct cli *cli, const Fabric *fabric, GArray *paths)
{
	g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(struct netdisc_port_pair));

	FOR_EACH_PATH(path, paths)
		g_array_append_val(ends, path->ends);

	g_autoptr(Tables) tables = cli_read_paths(cli, fabric, ends);
	return tables ? follow(paths, tables) : STATUS_FAILED;
}

static enum cli_status trace_paths(struct cli *cli, Tracing *tracing)
{
	const Fabric *fabric = tracing->survey.fabric;

	tracing->paths = list_paths(fabric, cli->arguments);
	if (!tracing->paths)
		return STATUS_FAILED;
	if (dump_path) {
		g_autoptr(Tables) tables = cli_load_dump(dump_path, fabric);

		return tables ? follow(tracing->paths, tables) : STATUS_FAILED;
	}
	return load ? follow(tracing->paths, tracing->survey.tables)
		    : read_and_follow(cli, fabric, tracing->paths);
}

/*
 * Links, LIDs and entries from before and after a change can make a broken path that never existed, so all of
 * them are read again. The scan's problems are not told twice.
 */
static enum cli_status trace_again(struct cli *cli, Tracing *tracing)
{
	const bool had_problems = netdisc_fabric_count_problems(tracing->survey.fabric);

	clear_tracing(tracing);
	*tracing = (Tracing){ .survey.fabric = cli_scan(cli, NULL) };
	if (!tracing->survey.fabric)
		return STATUS_FAILED;
	if (!had_problems)
		cli_report_problems(tracing->survey.fabric, NULL);
	return trace_paths(cli, tracing);
}

static unsigned count_ends(const GArray *paths, bool is_way_back)
{
	g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);

	FOR_EACH_PATH(path, paths)
		if (path->is_way_back == is_way_back)
			g_hash_table_add(ends, (void *)path->ends.from);
	return g_hash_table_size(ends);
}

/* An adapter whose cable is out is not in the fabric at all, so only this count can show it. */
static void mention_unequal_hosts(const Tracing *tracing, char **names)
{
	const unsigned n_from = count_ends(tracing->paths, false), n_to = count_ends(tracing->paths, true);

	if (n_from != n_to && netdisc_fabric_find_host(tracing->survey.fabric, names[0]) &&
	    netdisc_fabric_find_host(tracing->survey.fabric, names[1]))
		cli_warn("%s has %u linked port%s and %s has %u, so some paths share a port", names[0],
			 n_from, cli_plural(n_from), names[1], n_to);
}

/* Both ends of every hop, each once. */
static GPtrArray *list_ports(const GArray *paths)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	GPtrArray *ports = g_ptr_array_new();
	const struct netdisc_port *exit;

	FOR_EACH_PATH(path, paths)
		for (size_t i = 0; (exit = netdisc_trace_get_hop(path->trace, i)); i++) {
			const struct netdisc_port *ends[] = { exit, netdisc_port_get_peer(exit) };

			for (size_t j = 0; j < G_N_ELEMENTS(ends); j++)
				if (g_hash_table_add(listed, (void *)ends[j]))
					g_ptr_array_add(ports, (void *)ends[j]);
		}
	return ports;
}

/* The paths are worth printing even if their counters cannot be read. */
static enum cli_status add_counters(struct cli *cli, uint64_t interval_ms, Tracing *tracing)
{
	const Survey *survey = &tracing->survey;
	g_autoptr(GPtrArray) ports = list_ports(tracing->paths);
	g_auto(Readings) readings = { .latest = netdisc_counters_ref(survey->counters) };

	if (!ports->len)
		return STATUS_CLEAN;
	if (!load && !readings_take_in_detail(cli, survey->fabric, ports, &interval_ms, &readings))
		return STATUS_PARTIAL;
	tracing->totals = netdisc_counters_ref(readings.latest);
	tracing->rises =
		readings.earlier ? netdisc_counters_new_difference(readings.earlier, readings.latest) : NULL;
	tracing->elapsed_us = readings.elapsed_us;
	return readings_report_unread(readings.latest, ports);
}

static bool check_file(const Survey *survey)
{
	if (!dump_path && !cli_check_has_tables(survey, load))
		return false;
	if (!wants_counters || survey->counters)
		return true;
	cli_report_unsaved(load, "counters", "");
	return false;
}

/* A path can arrive and still be at fault, by a degraded link or by a LID that two ports have. */
static void judge_paths(Tracing *tracing)
{
	tracing->findings = netdisc_findings_new(tracing->survey.fabric);
	netdisc_check_links(tracing->findings);
	netdisc_check_addresses(tracing->findings);
	FOR_EACH_PATH(path, tracing->paths)
		path->worst_hop = netdisc_trace_find_worst_hop(path->trace, tracing->totals, tracing->rises);
}

static enum cli_status run(struct cli *cli)
{
	uint64_t interval_ms = DEFAULT_INTERVAL_MS;
	g_auto(Tracing) tracing = { 0 };
	bool is_json;

	if (!cli_parse_text_or_json(format, &is_json) ||
	    !readings_parse_interval(interval, wants_counters, load, &interval_ms) ||
	    !cli_check_source_of_tables(cli, dump_path, load) ||
	    !cli_scan_or_load(cli, load, &tracing.survey) || (load && !check_file(&tracing.survey)))
		return STATUS_FAILED;

	/* The problems are printed first, because one of them may be the reason why a node is missing. */
	cli_report_problems(tracing.survey.fabric, NULL);

	enum cli_status of_paths = trace_paths(cli, &tracing);
	if (of_paths == STATUS_FINDINGS && !load && !dump_path)
		of_paths = trace_again(cli, &tracing);
	if (of_paths == STATUS_FAILED)
		return STATUS_FAILED;
	mention_unequal_hosts(&tracing, cli->arguments);

	const enum cli_status of_counters =
		wants_counters ? add_counters(cli, interval_ms, &tracing) : STATUS_CLEAN;
	judge_paths(&tracing);
	if (is_json)
		trace_print_json(&tracing);
	else
		trace_print_text(&tracing);
	if (of_paths || of_counters)
		return of_paths ?: of_counters;
	return netdisc_fabric_is_complete(tracing.survey.fabric) ? STATUS_CLEAN : STATUS_PARTIAL;
}

const struct command command_trace = {
	.name = "trace",
	.arguments = "FROM TO",
	.summary = "Follow the forwarding tables from one node to another, and back",
	.help = "FROM and TO are host names, descriptions, GUIDs, GIDs, LIDs or directed routes. Between two\n"
		"hosts it traces every rail. With an LMC it traces each LID of a port, unless one is named.\n"
		"The exit status is 1 if a path ends early or loops, and 3 if it could not be followed.\n"
		"\n"
		"Examples:\n"
		"  netdisc trace gpu041 gpu107 --counters\n"
		"  netdisc trace node00000 node00020 --sim fattree:8:2\n",
	.min_arguments = 2,
	.max_arguments = 2,
	.groups = CLI_NAMES | CLI_LIVE | CLI_VIA,
	.options = options,
	.run = run,
};
