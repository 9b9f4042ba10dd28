/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc watch: sweeps the fabric, and stores and prints what happens. */
#include "watch.h"

#include "date.h"
#include "kinds.h"
#include "sim-reload.h"

#include <errno.h>

static struct {
	const char *store, *interval, *count, *metrics, *listen, *keep, *format;
	GPtrArray *ignore;
	bool counters, traps, all, compact_metrics;
} typed;

static const struct cli_option options[] = {
	{ "store", "FILE", "The SQLite file that keeps the history; made if absent", .text = &typed.store },
	{ "interval", "TIME", "Between sweeps: 500ms, 30s or 5m (default: 60s)", .text = &typed.interval },
	{ "count", "N", "Stop after N sweeps", .text = &typed.count },
	{ "traps", NULL, "Subscribe to the SA's traps, to report changes at once", .flag = &typed.traps },
	IGNORE_FINDINGS_OPTION(&typed.ignore),
	ALL_EVENTS_OPTION(&typed.all),
	{ "counters", NULL, "Also report rising errors, and flaps between sweeps", .flag = &typed.counters },
	{ "metrics", "FILE", "Replace FILE with Prometheus text after each sweep", .text = &typed.metrics },
	{ "listen", "ADDRESS:PORT", "Serve /metrics by HTTP, as at 127.0.0.1:9316", .text = &typed.listen },
	{ "compact-metrics", NULL, "Keep the metrics small: details only for troubled ports",
	  .flag = &typed.compact_metrics },
	{ "keep", "AGE", "Prune history older than this, such as 90d", .text = &typed.keep },
	{ "format", "FORMAT", "text (default), or json for one object a line", .text = &typed.format },
	{ 0 },
};

/* Cancelling makes the monitor call back one last time, and that callback ends the loop. */
static void stop(void *data)
{
	struct watch *watch = data;

	if (watch->monitor)
		netdisc_monitor_cancel(watch->monitor);
}

static void on_sweep(const struct netdisc_sweep *sweep, void *data)
{
	struct watch *watch = data;

	if (!sweep) {
		watch->monitor = NULL;
		main_loop_quit(watch->loop);
		return;
	}
	watch->is_broken |= !watch_take_sweep(watch, sweep);
	if (watch->is_broken || (watch->count && watch->n_sweeps == watch->count))
		stop(watch);
}

/* Sweeps may be far apart, and another program may take the store's name meanwhile. */
static gboolean check_store(void *data)
{
	struct watch *watch = data;

	if (store_check_file(watch->store) < 0) {
		watch->is_broken = true;
		stop(watch);
	}
	return G_SOURCE_CONTINUE;
}

/* An interval of 0 means no pause. It becomes 1 ms, because the monitor takes 0 for its default. */
static bool parse_interval(const char *text, uint64_t *ret_ms)
{
	return cli_parse_duration("--interval", strcmp(text, "0") ? text : "1ms", 1000, DATE_MAX_AGE_MS,
				  ret_ms);
}

static bool read_options(struct watch *watch)
{
	bool is_json;

	if (!cli_parse_text_or_json(typed.format, &is_json))
		return false;
	watch->style = choose_event_style(is_json, typed.all);
	return kinds_parse_ignored(typed.ignore, &watch->ignored) &&
	       (!typed.count || cli_parse_number("--count", typed.count, 1, UINT32_MAX, &watch->count)) &&
	       (!typed.keep ||
		cli_parse_duration("--keep", typed.keep, 86400000, DATE_MAX_AGE_MS, &watch->keep_ms)) &&
	       (!typed.interval || parse_interval(typed.interval, &watch->interval_ms));
}

static bool open_metrics(struct watch *watch)
{
	const struct metrics_options settings = {
		.path = typed.metrics,
		.listen = typed.listen,
		.interval_ms = watch->interval_ms,
		.has_counters = typed.counters,
		.has_traps = typed.traps,
		.ignored_findings = watch->ignored,
		.is_compact = typed.compact_metrics,
	};

	if (!typed.metrics && !typed.listen && !typed.compact_metrics)
		return true;
	watch->metrics = metrics_new(&settings);
	return watch->metrics;
}

static bool check_metrics_path(void)
{
	if (!typed.metrics || !store_is_at(typed.store, typed.metrics))
		return true;
	cli_warn("--metrics would replace the store; name another file");
	return false;
}

static unsigned get_flags(const struct cli *cli)
{
	return NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS | NETDISC_MONITOR_RETURNS |
	       NETDISC_MONITOR_FOLD | (typed.counters ? NETDISC_MONITOR_COUNTERS : 0) |
	       (typed.traps ? NETDISC_MONITOR_TRAPS : 0) | (cli_is_via_sa(cli) ? NETDISC_MONITOR_VIA_SA : 0);
}

static bool start_monitor(struct cli *cli, struct watch *watch, struct madfsm_engine *engine)
{
	const struct stored *stored = store_resume(watch->store);

	if (!stored || !watch_catch_up(watch))
		return false;

	struct netdisc_monitor_state state = stored_get_state(stored);
	const struct netdisc_monitor_options settings = {
		.flags = get_flags(cli),
		.interval_ms = watch->interval_ms,
		.state = &state,
		.names = cli_get_names(cli),
		.ignored_findings = watch->ignored,
	};
	state.fabric = watch->stored = stored->fabric ? cli_apply_names(cli, stored->fabric) : NULL;
	watch->is_new = !state.fabric;

	int r = netdisc_monitor_start(engine, &settings, on_sweep, watch, &watch->monitor);
	if (r == -EBADMSG) {
		cli_warn(
			"the findings that the store '%s' remembers cannot be read; those that still stand are raised again",
			watch->path);
		state.memory = NULL;
		r = netdisc_monitor_start(engine, &settings, on_sweep, watch, &watch->monitor);
	}
	if (r < 0)
		cli_warn("cannot start to watch: %s", g_strerror(-r));
	return r == 0;
}

static enum cli_status get_status(const struct watch *watch)
{
	if (watch->is_broken)
		return STATUS_FAILED;
	if (main_loop_is_stopping(watch->loop))
		return STATUS_CLEAN;
	if (watch->has_failed)
		return STATUS_FAILED;
	if (watch->has_news)
		return STATUS_FINDINGS;
	return watch->is_incomplete || watch->has_unread ? STATUS_PARTIAL : STATUS_CLEAN;
}

static enum cli_status watch_fabric(struct cli *cli, struct watch *watch, struct madfsm_engine *engine)
{
	enum cli_status status = STATUS_FAILED;

	if (!engine)
		return STATUS_FAILED;
	cli_mention_plane(cli, engine);
	if (typed.counters)
		cli_mention_plane_of_counters(engine);
	watch->loop = main_loop_new(cli, stop, watch);
	if (start_monitor(cli, watch, engine)) {
		const unsigned timer = g_timeout_add_seconds(1, check_store, watch);

		/* A signal may have come while the events of an earlier run were being printed. */
		if (main_loop_is_stopping(watch->loop))
			stop(watch);
		main_loop_run(watch->loop);
		g_source_remove(timer);
		check_store(watch);
		status = get_status(watch);
	}
	main_loop_free(watch->loop);
	return status;
}

static enum cli_status open_and_watch(struct cli *cli, struct watch *watch)
{
	/*
	 * For a new store the port and the metrics are opened first, so that a missing adapter or a busy
	 * address leaves no empty store behind. An existing store is opened first, so that a second writer is
	 * told of the lock whatever else is wrong.
	 */
	struct madfsm_engine *engine = NULL;
	if (typed.store && !g_file_test(typed.store, G_FILE_TEST_EXISTS)) {
		engine = sim_reload_open(cli);
		if (!engine || !open_metrics(watch))
			return STATUS_FAILED;
	}

	g_autoptr(Store) store = watch->store = open_store_or_warn(typed.store, STORE_CREATE);
	if (!store || !check_metrics_path() || (!engine && !open_metrics(watch)))
		return STATUS_FAILED;

	enum cli_status status = watch_fabric(cli, watch, engine ?: sim_reload_open(cli));
	warn_of_store_failure(store);
	return status;
}

static enum cli_status run(struct cli *cli)
{
	struct watch watch = { cli, typed.store };

	if (!read_options(&watch))
		return STATUS_FAILED;

	enum cli_status status = open_and_watch(cli, &watch);
	metrics_free(watch.metrics);
	netdisc_fabric_unref(watch.stored);
	g_free(watch.no_traps);
	return status;
}

const struct command command_watch = {
	.name = "watch",
	.summary = "Sweep the fabric at an interval, and print and store what changes",
	.help = "It also runs the checks of 'netdisc check', and reports each finding as it comes and goes.\n"
		"It goes on from the store, so what changed while it was not running is reported first.\n"
		"SIGTERM and Ctrl-C end it with status 0. After --count sweeps the status is 1 if there\n"
		"were events; the findings that a store's first sweep lists do not count.\n"
		"With --sim FILE, replace FILE to recable the simulated fabric.\n"
		"\n"
		"Examples:\n"
		"  netdisc watch --store fabric.db --traps --counters --metrics netdisc.prom\n"
		"  netdisc watch --store demo.db --sim fattree:8:2 --interval 1 --fault 'after 2s unplug leaf01:5'\n",
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run,
};
