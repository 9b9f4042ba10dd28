/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc watch: sweeps the fabric, and stores and prints what happens. */
#include "date.h"
#include "metrics.h"
#include "sim-reload.h"
#include "store-print.h"

static struct {
	const char *store, *interval, *count, *metrics, *keep, *format;
	bool counters;
} typed;

static const struct cli_option own_options[] = {
	{ "store", "FILE", "The SQLite file that keeps the history; made if absent", .text = &typed.store },
	{ "interval", "SECONDS", "Between sweeps: 0.5, 30 or 5m (default: 60)", .text = &typed.interval },
	{ "count", "N", "Stop after N sweeps", .text = &typed.count },
	{ "counters", NULL, "Also report rising errors, and flaps between sweeps", .flag = &typed.counters },
	{ "metrics", "FILE", "Replace FILE with Prometheus text after each sweep", .text = &typed.metrics },
	{ "keep", "AGE", "Prune history older than this, such as 90d", .text = &typed.keep },
	{ "format", "FORMAT", "text (default), or json for one object a line", .text = &typed.format },
	{ 0 },
};

struct watch {
	uint64_t interval_ms, keep_ms, count; /* 0 if not given */
	bool is_json;
	struct store *store;
	Fabric *resumed; /* what the store knew, until a sweep has succeeded */
	struct metrics *metrics;
	struct netdisc_monitor *monitor;
	uint64_t n_sweeps, n_events;
	bool is_new, is_done;
	bool is_broken;                             /* the store or the output */
	bool has_failed, is_incomplete, has_unread; /* in the last sweep */
};

static void print_event(const struct stored_event *event, void *data)
{
	struct watch *watch = data;

	lines_print_event(event, &watch->is_json);
	watch->n_events++;
}

/*
 * Events are printed from the store, so none is printed that a kill could undo, and none is left unprinted.
 */
static bool print_events(struct watch *watch)
{
	return store_list_unprinted(watch->store, print_event, watch) == 0 && !ferror(stdout) &&
	       store_mark_printed(watch->store) == 0;
}

/* Says once, and not in every sweep, what no event says. */
static void warn_of_gaps(struct watch *watch, const struct netdisc_sweep *sweep)
{
	bool is_incomplete = !netdisc_fabric_is_complete(sweep->scan);

	if (watch->is_new)
		cli_warn("recorded %zu nodes and %zu links; changes count from here",
			 netdisc_fabric_count_nodes(sweep->scan), netdisc_fabric_count_links(sweep->scan));
	if (is_incomplete && !watch->is_incomplete && !sweep->n_events)
		cli_report_problems(sweep->scan, sweep->state->fabric);
	if (sweep->unread && !watch->has_unread)
		cli_warn("%s", sweep->unread);
	watch->is_new = false;
	watch->is_incomplete = is_incomplete;
	watch->has_unread = sweep->unread;
}

static bool share_a_switch(const Fabric *a, const Fabric *b)
{
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(a, i)); i++)
		if (netdisc_node_get_type(node) == NETDISC_NODE_SWITCH &&
		    netdisc_fabric_find_node(b, netdisc_node_get_guid(node)))
			return true;
	return false;
}

/* After a restart the default port may be one on another rail, whose fabric would take the place of this one.
 */
static bool is_same_subnet(struct watch *watch, const Fabric *scan)
{
	g_autoptr(Fabric) known = g_steal_pointer(&watch->resumed);
	const struct netdisc_origin *then = known ? netdisc_fabric_get_origin(known) : NULL;
	const struct netdisc_origin *now = netdisc_fabric_get_origin(scan);

	if (!then || !now || (then->node_guid == now->node_guid && then->port == now->port) ||
	    share_a_switch(known, scan))
		return true;
	cli_warn(
		"the store '%s' was kept from another port, whose fabric has no switch in common with this one; "
		"choose that port by -C and -P, or name another file",
		typed.store);
	return false;
}

static void on_sweep(const struct netdisc_sweep *sweep, void *data)
{
	struct watch *watch = data;
	int64_t now_ms = date_now_ms();

	if (!sweep) {
		watch->is_done = true;
		return;
	}
	watch->is_broken =
		(!sweep->error && !is_same_subnet(watch, sweep->scan)) ||
		store_commit(watch->store, sweep, now_ms) < 0 || !print_events(watch) ||
		(watch->keep_ms && store_prune(watch->store, now_ms - (int64_t)watch->keep_ms) < 0);
	watch->has_failed = sweep->error;
	if (!watch->is_broken && watch->metrics && !metrics_update(watch->metrics, sweep, now_ms))
		watch->has_failed = true;
	if (!watch->is_broken && !sweep->error)
		warn_of_gaps(watch, sweep);
	if (++watch->n_sweeps == watch->count && sweep->error)
		cli_warn("%s", sweep->cause);
	if (watch->is_broken || watch->n_sweeps == watch->count)
		netdisc_monitor_cancel(watch->monitor);
}

/* 0 asks for one sweep after the other, and the monitor would take it for its default. */
static bool parse_interval(const char *text, uint64_t *ret_ms)
{
	return cli_parse_duration("--interval", strcmp(text, "0") ? text : "1ms", 1000, DATE_MAX_AGE_MS,
				  ret_ms);
}

static bool read_options(struct watch *watch)
{
	return cli_parse_text_or_json(typed.format, &watch->is_json) &&
	       (!typed.count || cli_parse_number("--count", typed.count, 1, UINT32_MAX, &watch->count)) &&
	       (!typed.keep ||
		cli_parse_duration("--keep", typed.keep, 86400000, DATE_MAX_AGE_MS, &watch->keep_ms)) &&
	       (!typed.interval || parse_interval(typed.interval, &watch->interval_ms));
}

static bool open_metrics(struct watch *watch)
{
	if (store_is_at(typed.store, typed.metrics)) {
		cli_warn("--metrics would replace the store; name another file");
		return false;
	}
	watch->metrics = metrics_new(typed.metrics, typed.counters);
	return watch->metrics;
}

static bool start_monitor(struct cli *cli, struct watch *watch, struct madfsm_engine *engine)
{
	const struct stored *stored = store_resume(watch->store);

	if (!stored || !print_events(watch))
		return false;

	g_autoptr(Fabric) named = stored->fabric ? cli_apply_names(cli, stored->fabric) : NULL;
	struct netdisc_monitor_state state = stored_get_state(stored);
	const struct netdisc_monitor_options settings = {
		.flags = typed.counters ? NETDISC_MONITOR_COUNTERS : 0,
		.interval_ms = watch->interval_ms,
		.state = &state,
		.names = cli_get_names(cli),
	};
	state.fabric = named;
	watch->is_new = !named;
	watch->resumed = netdisc_fabric_ref(named);

	int r = netdisc_monitor_start(engine, &settings, on_sweep, watch, &watch->monitor);
	if (r < 0)
		cli_warn("cannot start to watch: %s", g_strerror(-r));
	return r == 0;
}

static enum cli_status watch_fabric(struct cli *cli, struct watch *watch, struct madfsm_engine *engine)
{
	if (!engine || !start_monitor(cli, watch, engine))
		return STATUS_FAILED;
	if (!cli_drive(cli, &watch->is_done)) {
		cli_accept_signal(cli);
		if (!watch->is_done)
			netdisc_monitor_cancel(watch->monitor);
		while (!watch->is_done)
			madfsm_engine_dispatch(engine);
		return watch->is_broken ? STATUS_FAILED : STATUS_CLEAN;
	}
	if (watch->is_broken || watch->has_failed)
		return STATUS_FAILED;
	if (watch->n_events)
		return STATUS_FINDINGS;
	return watch->is_incomplete || watch->has_unread ? STATUS_PARTIAL : STATUS_CLEAN;
}

static enum cli_status run(struct cli *cli)
{
	struct watch watch = { 0 };

	if (!read_options(&watch))
		return STATUS_FAILED;

	/*
	 * A second writer hears of the lock before anything else, and a missing adapter leaves no
	 * new store behind.
	 */
	struct madfsm_engine *engine = NULL;
	if (typed.store && !g_file_test(typed.store, G_FILE_TEST_EXISTS)) {
		engine = sim_feed_open(cli);
		if (!engine)
			return STATUS_FAILED;
	}

	g_autoptr(Store) store = watch.store = open_store_or_warn(typed.store, STORE_CREATE);
	if (!store || (typed.metrics && !open_metrics(&watch)))
		return STATUS_FAILED;

	enum cli_status status = watch_fabric(cli, &watch, engine ?: sim_feed_open(cli));
	warn_of_store_failure(store);
	metrics_free(watch.metrics);
	netdisc_fabric_unref(watch.resumed);
	return status;
}

const struct command command_watch = {
	.name = "watch",
	.summary = "Sweep the fabric at an interval, and print and store what changes",
	.help = "It goes on from the store, so what changed while it was not running is reported first.\n"
		"SIGTERM and Ctrl-C end it with status 0. After --count sweeps the status is 1 if there\n"
		"were events. With --sim FILE, replace FILE to recable the simulated fabric.\n"
		"\n"
		"Examples:\n"
		"  netdisc watch --store fabric.db --counters --metrics netdisc.prom\n"
		"  netdisc watch --store demo.db --sim fattree:8:2 --interval 1 --fault 'after 2s unplug leaf01:5'\n",
	.groups = CLI_LIVE | CLI_NAMES,
	.own_options = own_options,
	.run = run,
};
