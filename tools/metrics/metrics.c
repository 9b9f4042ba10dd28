/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps what the metrics need from one sweep to the next, and makes a page after each sweep and rescan. */
#include "metrics.h"

#include "compact.h"
#include "findings.h"
#include "http.h"
#include "summary.h"
#include "text.h"
#include "unseen.h"

enum {
	DEFAULT_INTERVAL_MS = 60000, /* as struct netdisc_monitor_options promises */
	MAX_COMPACT_PLACES = 100,    /* of each kind of finding; alerts.yml names up to as many */
	FILE_BLOCK_BYTES = 64 * 1024,
};

struct metrics {
	struct metrics_options options;
	struct http *http; /* NULL without --listen */
	struct event_counts *events;
	uint64_t n_sweeps, n_rescans;
	bool cannot_write;

	/* Of the last sweep that succeeded */
	int64_t time_ms, duration_us;

	/* Of the last sweep. A rescan reads no counters and only a part of the fabric, so it keeps these. */
	bool is_success;
	GArray *unseen;                    /* NULL unless it succeeded */
	struct netdisc_counters *counters; /* may be NULL */
	size_t n_unread_ports;

	struct netdisc_counters *earlier_counters; /* for compact metrics, of the sweep before; may be NULL */
};

/* ---- Taking a sweep in ---- */

static void take_sweep(struct metrics *metrics, const struct netdisc_sweep *sweep, int64_t time_ms)
{
	const size_t n_ends = sweep->state->fabric ? 2 * netdisc_fabric_count_links(sweep->state->fabric) : 0;

	metrics->n_sweeps++;
	metrics->is_success = !sweep->error;
	g_clear_pointer(&metrics->unseen, g_array_unref);
	g_clear_pointer(&metrics->earlier_counters, netdisc_counters_unref);
	if (metrics->options.is_compact)
		metrics->earlier_counters = g_steal_pointer(&metrics->counters);
	g_clear_pointer(&metrics->counters, netdisc_counters_unref);
	metrics->n_unread_ports = n_ends - MIN(n_ends, netdisc_counters_count(sweep->counters));
	if (sweep->error)
		return;
	metrics->time_ms = time_ms;
	metrics->duration_us = sweep->duration_us;
	metrics->unseen = unseen_find(NULL, sweep);
	if (sweep->counters)
		metrics->counters = netdisc_counters_ref(sweep->counters);
}

/* A rescan that fails says nothing of the fabric. The sweep that follows it at once does. */
static void take_rescan(struct metrics *metrics, const struct netdisc_sweep *rescan)
{
	metrics->n_rescans++;
	if (rescan->error || !metrics->is_success)
		return;

	g_autoptr(GArray) before = metrics->unseen;
	metrics->unseen = unseen_find(before, rescan);
}

/* ---- Making a page ---- */

/* A page with the series about the watch itself, which are all that there is before the first sweep. */
static struct page *start_page(const struct metrics *metrics)
{
	struct page *page = page_new();
	GString *out = page->summary;

	if (metrics->n_sweeps)
		put_single(out, "sweep_success", "Whether the last sweep could read the fabric.",
			   metrics->is_success);
	put_single(out, "sweeps_total", "Sweeps since netdisc watch started.", (double)metrics->n_sweeps);
	put_single(out, "rescans_total", "Scans of one part of the fabric since netdisc watch started.",
		   (double)metrics->n_rescans);
	put_single(out, "sweep_interval_seconds", "The time from the start of one sweep to that of the next.",
		   (double)(metrics->options.interval_ms ?: DEFAULT_INTERVAL_MS) / 1e3);
	if (metrics->time_ms) {
		put_single(out, "sweep_timestamp_seconds", "When the last successful sweep ended.",
			   (double)metrics->time_ms / 1e3);
		put_single(out, "sweep_duration_seconds", "How long it took.",
			   (double)metrics->duration_us / 1e6);
	}
	event_counts_put(out, metrics->events);
	return page;
}

/*
 * The known fabric and its findings are still written after a failed sweep, because nothing has shown them to
 * be gone.
 */
static void add_known(struct page *page, const struct metrics *metrics, const struct netdisc_sweep *sweep)
{
	summary_put_census(page->summary, sweep->state->fabric);
	findings_put(page->summary, sweep, metrics->options.ignored_findings,
		     metrics->options.is_compact ? MAX_COMPACT_PLACES : SIZE_MAX);
	page->has_counters = metrics->options.has_counters;
	if (page->has_counters)
		put_single(page->summary, "unread_ports",
			   "Ends of known links whose counters the last sweep could not read.",
			   (double)metrics->n_unread_ports);
}

/* States and counters are left out after a failed sweep, because they could be wrong by now. */
static void add_seen(struct page *page, const struct metrics *metrics, const struct netdisc_sweep *sweep)
{
	unseen_put(page->summary, metrics->unseen, sweep->state->fabric);
	summary_put_managers(page->summary, sweep);
	page->fabric = netdisc_fabric_ref(sweep->state->fabric);
	page->unseen = g_array_ref(metrics->unseen);
	if (metrics->counters)
		page->counters = netdisc_counters_ref(metrics->counters);
	if (metrics->options.is_compact)
		compact_choose_ports(page, sweep, metrics->events, metrics->earlier_counters);
}

static struct page *make_page(const struct metrics *metrics, const struct netdisc_sweep *sweep)
{
	struct page *page = start_page(metrics);

	if (metrics->options.has_traps)
		put_single(page->summary, "traps_subscribed",
			   "Whether the subnet manager's traps are received.", !sweep->no_traps);
	if (sweep->state->fabric)
		add_known(page, metrics, sweep);
	if (metrics->is_success)
		add_seen(page, metrics, sweep);
	return page;
}

/* ---- Giving it out ---- */

static void write_page(FILE *file, void *page)
{
	g_autoptr(GString) block = g_string_new(NULL);
	struct page_cursor cursor = { 0 };

	while (page_read(page, &cursor, FILE_BLOCK_BYTES, block) &&
	       fwrite(block->str, block->len, 1, file) == 1)
		g_string_truncate(block, 0);
}

static void replace_file(struct metrics *metrics, struct page *page)
{
	struct madfsm_error error;
	const int r = netdisc_file_replace(metrics->options.path, write_page, page, &error);

	if (r < 0 && !metrics->cannot_write)
		cli_warn("%s; each sweep will try again", error.message);
	metrics->cannot_write = r < 0;
}

bool metrics_update(struct metrics *metrics, const struct netdisc_sweep *sweep, int64_t time_ms)
{
	event_counts_add(metrics->events, sweep);
	if (sweep->is_rescan)
		take_rescan(metrics, sweep);
	else
		take_sweep(metrics, sweep, time_ms);

	struct page *page = make_page(metrics, sweep);
	if (metrics->http)
		http_set_page(metrics->http, page);
	if (metrics->options.path)
		replace_file(metrics, page);
	page_unref(page);
	return !metrics->cannot_write;
}

static bool start_server(struct metrics *metrics)
{
	struct page *page = start_page(metrics);

	metrics->http = http_new(metrics->options.listen, page);
	page_unref(page);
	return metrics->http;
}

struct metrics *metrics_new(const struct metrics_options *options)
{
	if (!options->path && !options->listen) {
		cli_warn("--compact-metrics needs --metrics FILE or --listen ADDRESS:PORT");
		return NULL;
	}
	if (options->path && !cli_check_writable(options->path))
		return NULL;

	struct metrics *metrics = g_new0(struct metrics, 1);
	metrics->options = *options;
	metrics->events = event_counts_new(options->has_counters);
	if (options->listen && !start_server(metrics))
		g_clear_pointer(&metrics, metrics_free);
	return metrics;
}

void metrics_free(struct metrics *metrics)
{
	if (!metrics)
		return;
	http_free(metrics->http);
	event_counts_free(metrics->events);
	g_clear_pointer(&metrics->unseen, g_array_unref);
	netdisc_counters_unref(metrics->counters);
	netdisc_counters_unref(metrics->earlier_counters);
	g_free(metrics);
}
