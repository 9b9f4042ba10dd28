/* SPDX-License-Identifier: BSD-2-Clause */
/* Schedules sweeps and rescans, and repeats their scans until what they show can be believed. */
#include "knowledge.h"

#include <netdisc/counter-query.h>
#include <netdisc/scan.h>

#include <errno.h>

enum {
	DEFAULT_INTERVAL_MS = 60000,
	MIN_COOL_DOWN_MS = 100,
	MAX_SCANS = 4, /* a fabric that never holds still must be reported all the same */
};

struct centre {
	uint64_t guid;
	unsigned hops;
};

/* A sweep or a rescan. While it runs, it waits for either a scan or a reading. */
struct pass {
	struct netdisc_monitor *monitor;
	struct netdisc_scan *scan;
	struct netdisc_counter_query *counter_query;
	struct centre centre; /* of a rescan */
	int64_t start_us;
	unsigned n_scans;
	bool is_stale;     /* the other pass has brought news since the scan or reading began */
	struct view *view; /* of the latest scan */
	struct sample sample;
	char *unread; /* why the sample has no counters */
};

struct netdisc_monitor {
	struct madfsm_engine *engine;
	struct netdisc_monitor_options options;
	netdisc_monitor_fn callback;
	void *data;
	struct knowledge known;
	struct pass sweep, rescan;
	GArray *centres; /* of rescans that wait */
	madfsm_handle timer;
	int64_t due_us; /* of the next sweep */
	bool is_reporting, is_stopped;
};

static int start_scan(struct pass *pass);
static void proceed(struct netdisc_monitor *monitor);

static bool is_rescan(const struct pass *pass)
{
	return pass == &pass->monitor->rescan;
}

static bool is_running(const struct pass *pass)
{
	return pass->scan || pass->counter_query;
}

static int64_t get_time_us(const struct netdisc_monitor *monitor)
{
	return madfsm_engine_get_time_us(monitor->engine);
}

static void pass_reset(struct pass *pass)
{
	view_free(pass->view);
	netdisc_fabric_unref(pass->sample.fabric);
	netdisc_counters_unref(pass->sample.counters);
	g_free(pass->unread);
	*pass = (struct pass){ pass->monitor };
}

/* A cancelled timer is armed anew, unless the engine is being freed. */
static void sweep_at(struct netdisc_monitor *monitor, int64_t due_us)
{
	monitor->due_us = due_us;
	madfsm_engine_cancel(monitor->engine, monitor->timer);
}

static void cool_down(struct netdisc_monitor *monitor)
{
	uint64_t delay_ms = madfsm_engine_get_option(monitor->engine, MADFSM_OPTION_COOL_DOWN_MS);

	sweep_at(monitor, get_time_us(monitor) + (int64_t)MAX(delay_ms, MIN_COOL_DOWN_MS) * 1000);
}

/* ---- The end of a pass ---- */

/* The callback may stop the monitor, ask for a rescan, or free the engine. */
static void report(struct pass *pass, struct netdisc_sweep sweep, const GPtrArray *events)
{
	struct netdisc_monitor *monitor = pass->monitor;
	const struct knowledge *known = &monitor->known;
	const struct netdisc_monitor_state state = { known->fabric, known->baseline,
						     (void *)known->outages->data, known->outages->len };

	sweep.is_rescan = is_rescan(pass);
	sweep.duration_us = get_time_us(monitor) - pass->start_us;
	sweep.events = (void *)events->pdata;
	sweep.n_events = events->len;
	sweep.state = &state;
	monitor->is_reporting = true;
	monitor->callback(&sweep, monitor->data);
	monitor->is_reporting = false;
	pass_reset(pass);
}

static void fail(struct pass *pass, int error, const char *cause)
{
	struct netdisc_monitor *monitor = pass->monitor;
	g_autoptr(GPtrArray) events = events_new();

	if (error == -ECANCELED || error == -ESHUTDOWN)
		netdisc_monitor_cancel(monitor);
	if (monitor->is_stopped)
		return;
	if (is_rescan(pass)) {
		sweep_at(monitor, get_time_us(monitor));
	} else {
		outages_fail_local_port(monitor->known.outages, cause, events);
		cool_down(monitor);
	}
	report(pass, (struct netdisc_sweep){ error, cause }, events);
}

static const char *find_unchecked(const struct netdisc_findings *findings)
{
	for (size_t i = 0; i < netdisc_findings_count(findings); i++)
		if (netdisc_findings_get(findings, i)->kind == NETDISC_FINDING_UNCHECKED)
			return netdisc_findings_get(findings, i)->text;
	return NULL;
}

static void succeed(struct pass *pass)
{
	struct netdisc_monitor *monitor = pass->monitor;
	struct pass *other = is_rescan(pass) ? &monitor->sweep : &monitor->rescan;
	g_autoptr(GPtrArray) events = events_new();

	other->is_stale |= view_has_news(pass->view, &monitor->known);
	if (is_rescan(pass) && !netdisc_fabric_is_complete(pass->view->scan))
		sweep_at(monitor, get_time_us(monitor));

	g_autoptr(Findings) findings =
		knowledge_accept(&monitor->known, pass->view, &pass->sample, get_time_us(monitor), events);
	report(pass,
	       (struct netdisc_sweep){ .scan = pass->view->scan,
				       .counters = pass->sample.counters,
				       .unread = pass->unread ?: find_unchecked(findings) },
	       events);
}

static void fail_to_start(struct pass *pass, int error)
{
	struct madfsm_error cause;

	if (!madfsm_engine_get_failure(pass->monitor->engine, &cause))
		madfsm_error_set(&cause, error, "cannot scan: %s", g_strerror(-error));
	fail(pass, error, cause.message);
}

/* ---- Scanning until two scans agree ---- */

static void scan_or_fail(struct pass *pass)
{
	int r = start_scan(pass);

	if (r < 0)
		fail_to_start(pass, r);
}

/*
 * A cable that is pulled between the scan and the reading would pass for a flap, or for a link with errors.
 */
static void on_counters(int error, const struct netdisc_counters *counters, const struct madfsm_error *cause,
			void *data)
{
	struct pass *pass = data;
	struct netdisc_monitor *monitor = pass->monitor;

	pass->counter_query = NULL;
	pass->sample.counters = netdisc_counters_ref(counters);
	pass->unread = error ? g_strdup(cause->message) : NULL;
	if (error && error != -EHOSTUNREACH)
		fail(pass, error, cause->message);
	else if (pass->is_stale || view_has_news(pass->view, &monitor->known) ||
		 baseline_suspects_pull(&monitor->known, &pass->sample))
		scan_or_fail(pass);
	else
		succeed(pass);
	proceed(monitor);
}

static void read_counters(struct pass *pass)
{
	int r = netdisc_counter_query_start(pass->monitor->engine, pass->view->scan, on_counters, pass,
					    &pass->counter_query);

	pass->sample.fabric = netdisc_fabric_ref(pass->view->scan);
	if (r < 0)
		fail_to_start(pass, r);
}

static void weigh(struct pass *pass, const struct netdisc_fabric *scan)
{
	struct netdisc_monitor *monitor = pass->monitor;
	const struct netdisc_names *names = monitor->options.names;
	g_autoptr(Fabric) named = names ? netdisc_names_apply(names, scan) : netdisc_fabric_ref(scan);
	struct view *view;

	if (view_new(&monitor->known, named, !is_rescan(pass), &view) < 0) {
		fail(pass, -E2BIG,
		     "the fabric, with the parts that do not answer, has too many nodes or ports");
		return;
	}

	bool is_believed = !view_has_news(view, &monitor->known) || ++pass->n_scans >= MAX_SCANS ||
			   (pass->view && views_agree(pass->view, view));
	view_free(pass->view);
	pass->view = view;
	if (!is_rescan(pass) && monitor->options.flags & NETDISC_MONITOR_COUNTERS && !pass->sample.fabric)
		read_counters(pass);
	else if (is_believed)
		succeed(pass);
	else
		scan_or_fail(pass);
}

static bool has_lost_link(const struct netdisc_fabric *scan)
{
	const struct netdisc_port *port =
		place_find(scan, (struct place){ scan->origin.node_guid, scan->origin.port });

	return port && port->link == NETDISC_LINK_DOWN;
}

static void on_scan(int error, const struct netdisc_fabric *scan, const struct madfsm_error *cause,
		    void *data)
{
	struct pass *pass = data;

	pass->scan = NULL;
	if (error)
		fail(pass, error, cause->message);
	else if (has_lost_link(scan))
		fail(pass, -ENOLINK, "the local port has no link");
	else if (pass->is_stale)
		scan_or_fail(pass);
	else
		weigh(pass, scan);
	proceed(pass->monitor);
}

static int start_scan(struct pass *pass)
{
	const struct netdisc_scan_options around = {
		.flags = NETDISC_SCAN_URGENT | NETDISC_SCAN_LIMIT_HOPS,
		.hops = pass->centre.hops,
		.from = &pass->centre.guid,
		.earlier = pass->monitor->known.fabric,
	};

	pass->is_stale = false;
	return netdisc_scan_start(pass->monitor->engine, is_rescan(pass) ? &around : NULL, on_scan, pass,
				  &pass->scan);
}

/* ---- What to do next ---- */

static void start_sweep(struct netdisc_monitor *monitor)
{
	struct pass *pass = &monitor->sweep;
	struct madfsm_error cause;
	int r = madfsm_engine_reopen(monitor->engine, &cause);

	pass->start_us = get_time_us(monitor);
	monitor->due_us = pass->start_us + (int64_t)monitor->options.interval_ms * 1000;
	/* Within the cool-down, the scan fails with the port's own error. */
	if (r < 0 && r != -EAGAIN)
		fail(pass, r, cause.message);
	else
		scan_or_fail(pass);
}

static void on_timer(int error, void *data)
{
	struct netdisc_monitor *monitor = data;

	monitor->timer = 0;
	if (!error && !monitor->is_stopped)
		start_sweep(monitor);
	proceed(monitor);
}

static int arm_timer(struct netdisc_monitor *monitor)
{
	int64_t delay_us = MAX(monitor->due_us - get_time_us(monitor), 0);

	return madfsm_engine_add_timer(monitor->engine, (uint64_t)(delay_us + 999) / 1000, on_timer, monitor,
				       &monitor->timer);
}

static int start_rescan(struct netdisc_monitor *monitor, struct centre centre)
{
	monitor->rescan.centre = centre;
	monitor->rescan.start_us = get_time_us(monitor);
	return start_scan(&monitor->rescan);
}

static void monitor_free(struct netdisc_monitor *monitor)
{
	pass_reset(&monitor->sweep);
	pass_reset(&monitor->rescan);
	knowledge_clear(&monitor->known);
	g_array_unref(monitor->centres);
	g_free(monitor);
}

/*
 * Ends each of the engine's callbacks, and may free the monitor. Until then, another of them is
 * always to come.
 */
static void proceed(struct netdisc_monitor *monitor)
{
	if (!monitor->is_stopped && !is_running(&monitor->rescan) && monitor->centres->len) {
		int r = start_rescan(monitor, g_array_index(monitor->centres, struct centre, 0));

		g_array_remove_index(monitor->centres, 0);
		/* The port has failed, and the sweep that follows its reopening covers them all. */
		if (r < 0) {
			fail_to_start(&monitor->rescan, r);
			g_array_set_size(monitor->centres, 0);
		}
	}
	if (!monitor->is_stopped && !monitor->timer && !is_running(&monitor->sweep) && arm_timer(monitor) < 0)
		netdisc_monitor_cancel(monitor);
	if (!monitor->is_stopped || monitor->timer || is_running(&monitor->sweep) ||
	    is_running(&monitor->rescan))
		return;
	monitor->callback(NULL, monitor->data);
	monitor_free(monitor);
}

int netdisc_monitor_start(struct madfsm_engine *engine, const struct netdisc_monitor_options *options,
			  netdisc_monitor_fn callback, void *data, struct netdisc_monitor **ret)
{
	static const struct netdisc_monitor_options defaults;

	options = options ?: &defaults;
	if (!callback || options->flags & ~NETDISC_MONITOR_COUNTERS ||
	    options->interval_ms > INT64_MAX / 4000 || !RESERVED_IS_ZERO(options) ||
	    (options->state && !RESERVED_IS_ZERO(options->state)))
		return -EINVAL;

	struct netdisc_monitor *monitor = g_new(struct netdisc_monitor, 1);
	*monitor = (struct netdisc_monitor){
		engine, *options, callback, data, .sweep = { monitor }, .rescan = { monitor }
	};
	monitor->options.interval_ms = options->interval_ms ?: DEFAULT_INTERVAL_MS;
	monitor->centres = g_array_new(FALSE, FALSE, sizeof(struct centre));
	monitor->due_us = get_time_us(monitor);
	knowledge_init(&monitor->known, options->state);

	int r = arm_timer(monitor);
	if (r < 0)
		monitor_free(monitor);
	else if (ret)
		*ret = monitor;
	return r;
}

static void pass_cancel(struct pass *pass)
{
	if (pass->scan)
		netdisc_scan_cancel(pass->scan);
	if (pass->counter_query)
		netdisc_counter_query_cancel(pass->counter_query);
}

void netdisc_monitor_cancel(struct netdisc_monitor *monitor)
{
	if (!monitor || monitor->is_stopped)
		return;
	monitor->is_stopped = true;
	madfsm_engine_cancel(monitor->engine, monitor->timer);
	pass_cancel(&monitor->sweep);
	pass_cancel(&monitor->rescan);
}

/* Requests for one node that pile up become one. */
static void queue_rescan(struct netdisc_monitor *monitor, struct centre centre)
{
	for (unsigned i = 0; i < monitor->centres->len; i++) {
		struct centre *waiting = &g_array_index(monitor->centres, struct centre, i);

		if (waiting->guid == centre.guid) {
			waiting->hops = MAX(waiting->hops, centre.hops);
			return;
		}
	}
	g_array_append_val(monitor->centres, centre);
}

int netdisc_monitor_rescan(struct netdisc_monitor *monitor, uint64_t guid, unsigned hops)
{
	if (monitor->is_stopped)
		return -ESHUTDOWN;
	if (!monitor->known.fabric || !netdisc_fabric_find_node(monitor->known.fabric, guid))
		return -ENOENT;
	if (!monitor->is_reporting && !is_running(&monitor->rescan))
		return start_rescan(monitor, (struct centre){ guid, hops });
	queue_rescan(monitor, (struct centre){ guid, hops });
	return 0;
}
