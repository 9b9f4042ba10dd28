/* SPDX-License-Identifier: BSD-2-Clause */
/* Schedules sweeps and rescans, and reports the outcome of each. */
#include "pass.h"
#include "traps.h"

#include "../collect/local-error.h"

#include <errno.h>

enum {
	DEFAULT_INTERVAL_MS = 60000,
	MIN_COOL_DOWN_MS = 100,
	/*
	 * How often the subscription is checked, and so the longest that a restart of the manager hides
	 * traps.
	 */
	SUBSCRIPTION_CHECK_MS = 5000,
	/* The kernel logs each attempt to take the Report method from another program. */
	RESUBSCRIBE_US = 300 * G_USEC_PER_SEC,
	ALL_FLAGS = 2 * NETDISC_MONITOR_ACTIVATIONS - 1,
};

struct netdisc_monitor {
	struct madfsm_engine *engine;
	uint64_t interval_ms;
	netdisc_monitor_fn callback;
	void *data;
	struct knowledge known;
	struct pass passes[N_PASS_KINDS];
	GArray *requests; /* regions that wait for a rescan */
	int64_t due_us;   /* of the next sweep, unless traps bring it forward */
	int64_t swept_us; /* when the last one began */
	madfsm_handle timer;
	int64_t timer_us; /* what it is set for */
	bool is_reporting, is_stopped;

	struct madfsm_subscription *subscription;
	int64_t subscribe_us; /* when to try next, while there is none */
	char *no_traps;
	struct traps traps;
	struct netdisc_fabric *last_sweep; /* its scan; NULL if it failed */
};

static int64_t get_time_us(const struct netdisc_monitor *monitor)
{
	return madfsm_engine_get_time_us(monitor->engine);
}

static int64_t get_option_us(const struct netdisc_monitor *monitor, enum madfsm_option option)
{
	return (int64_t)madfsm_engine_get_option(monitor->engine, option) * 1000;
}

static bool is_running(const struct netdisc_monitor *monitor, enum pass_kind kind)
{
	return pass_is_running(&monitor->passes[kind]);
}

static void sweep_now(struct netdisc_monitor *monitor)
{
	monitor->due_us = get_time_us(monitor);
}

/* ---- The end of a pass ---- */

/* The callback may stop the monitor, ask for a rescan, or free the engine. */
static void report(struct pass *pass, struct netdisc_sweep sweep, const GPtrArray *events)
{
	struct netdisc_monitor *monitor = pass->setup.data;
	struct netdisc_monitor_state state;

	sweep.is_rescan = pass->setup.kind != PASS_SWEEP;
	sweep.duration_us = get_time_us(monitor) - pass->start_us;
	sweep.events = (void *)events->pdata;
	sweep.n_events = events->len;
	sweep.no_traps = monitor->no_traps;
	knowledge_lend(&monitor->known, &state, &sweep);
	monitor->is_reporting = true;
	monitor->callback(&sweep, monitor->data);
	monitor->is_reporting = false;
}

/* Whether a scan failed because the SA was absent, silent or unusable, while the local port works. */
static bool is_failure_of_sa(const struct pass *pass, int error)
{
	return pass->setup.known->is_via_sa && (error == -EHOSTUNREACH || !is_local_error(error));
}

static void fail(struct pass *pass, int error, const char *cause)
{
	struct netdisc_monitor *monitor = pass->setup.data;
	g_autoptr(GPtrArray) events = events_new();

	if (error == -ECANCELED || error == -ESHUTDOWN)
		netdisc_monitor_cancel(monitor);
	if (monitor->is_stopped)
		return;
	if (pass->setup.kind == PASS_NOTICED && error == -ESTALE) {
		if (!pass->is_abandoned)
			traps_want_sweep(&monitor->traps, get_time_us(monitor));
		return;
	}
	if (pass->setup.kind != PASS_SWEEP) {
		sweep_now(monitor);
	} else if (is_failure_of_sa(pass, error)) {
		managers_fail_sa(&monitor->known, cause, events);
	} else {
		outages_fail_local_port(monitor->known.outages, cause, events);
		g_clear_pointer(&monitor->last_sweep, netdisc_fabric_unref);
		monitor->due_us =
			get_time_us(monitor) + MAX(get_option_us(monitor, MADFSM_OPTION_COOL_DOWN_MS),
						   MIN_COOL_DOWN_MS * G_TIME_SPAN_MILLISECOND);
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

/*
 * Updates the other passes and the schedule for a view that is about to be accepted. monitor->known must
 * still be from before that view.
 */
static void draw_consequences(struct netdisc_monitor *monitor, const struct pass *pass)
{
	const struct view *view = pass->view;

	if (view_has_news(view, &monitor->known) || (view->diff && netdisc_diff_count_learned(view->diff)))
		for (enum pass_kind kind = 0; kind < N_PASS_KINDS; kind++)
			monitor->passes[kind].is_stale |= is_running(monitor, kind);
	if (monitor->subscription)
		traps_note_view(&monitor->traps, view, get_time_us(monitor));
	if (pass->setup.kind == PASS_REQUESTED && !netdisc_fabric_is_complete(view->scan))
		sweep_now(monitor);
	if (pass->setup.kind == PASS_SWEEP) {
		netdisc_fabric_unref(monitor->last_sweep);
		monitor->last_sweep = netdisc_fabric_ref(view->scan);
	}
}

static void succeed(struct pass *pass)
{
	struct netdisc_monitor *monitor = pass->setup.data;
	g_autoptr(GPtrArray) events = events_new();

	draw_consequences(monitor, pass);

	g_autoptr(Findings) findings =
		knowledge_accept(&monitor->known, pass->view, &pass->sample, get_time_us(monitor), events);
	/* News that no trap told of may mean that the manager has forgotten the subscription. */
	if (monitor->subscription && pass->setup.kind == PASS_SWEEP && events->len)
		madfsm_subscription_check(monitor->subscription);
	report(pass,
	       (struct netdisc_sweep){ .scan = pass->view->scan,
				       .counters = pass->sample.counters,
				       .unread = pass->unread ?: find_unchecked(findings) },
	       events);
}

static void end_pass(struct pass *pass, int error, const char *cause)
{
	struct netdisc_monitor *monitor = pass->setup.data;

	if (pass->setup.kind == PASS_SWEEP)
		traps_end_sweep(&monitor->traps, pass->start_us, get_time_us(monitor));
	if (error)
		fail(pass, error, cause);
	else
		succeed(pass);
	pass_reset(pass);
}

/* ---- Traps ---- */

static void proceed(struct netdisc_monitor *monitor);

static void set_no_traps(struct netdisc_monitor *monitor, const struct madfsm_error *cause)
{
	g_free(monitor->no_traps);
	monitor->no_traps = cause ? g_strdup(cause->message) : NULL;
}

/*
 * Each change of the subscription calls for a sweep. Before it is started or renewed, notices have been
 * missed. If it is interrupted, the manager may have died, and no trap reports that.
 */
static void on_subscription(const struct madfsm_subscription_event *event, void *data)
{
	struct netdisc_monitor *monitor = data;

	if (event->kind == MADFSM_SUBSCRIPTION_NOTICE) {
		traps_add(&monitor->traps, event->trap, get_time_us(monitor));
	} else if (event->kind == MADFSM_SUBSCRIPTION_ENDED) {
		netdisc_monitor_cancel(monitor);
	} else {
		set_no_traps(monitor, event->cause);
		sweep_now(monitor);
	}
	proceed(monitor);
}

/* Returns whether a subscription has just been asked for. */
static bool subscribe(struct netdisc_monitor *monitor)
{
	static const struct madfsm_subscription_options options = { SUBSCRIPTION_CHECK_MS };
	struct madfsm_error cause;

	if (!(monitor->known.flags & NETDISC_MONITOR_TRAPS) || monitor->subscription ||
	    get_time_us(monitor) < monitor->subscribe_us)
		return false;

	int r = madfsm_subscription_new(monitor->engine, &options, on_subscription, monitor,
					&monitor->subscription, &cause);
	set_no_traps(monitor, r < 0 ? &cause : NULL);
	if (r == -EADDRINUSE)
		monitor->subscribe_us = get_time_us(monitor) + RESUBSCRIBE_US;
	return r == 0;
}

/* ---- What to do next ---- */

/* Takes over @regions. */
static int start_rescan(struct pass *pass, GArray *regions, struct madfsm_error *error)
{
	pass->regions = regions;
	pass->start_us = get_time_us(pass->setup.data);
	return pass_start(pass, error);
}

static int start_requested(struct netdisc_monitor *monitor, struct region region, struct madfsm_error *error)
{
	GArray *regions = regions_new();

	regions_add(regions, region);
	return start_rescan(&monitor->passes[PASS_REQUESTED], regions, error);
}

static void serve_requests(struct netdisc_monitor *monitor)
{
	struct madfsm_error cause;

	if (is_running(monitor, PASS_REQUESTED) || !monitor->requests->len)
		return;

	int r = start_requested(monitor, g_array_index(monitor->requests, struct region, 0), &cause);
	g_array_remove_index(monitor->requests, 0);
	/* The port has failed. The sweep after its reopening covers all waiting regions. */
	if (r < 0) {
		end_pass(&monitor->passes[PASS_REQUESTED], r, cause.message);
		g_array_set_size(monitor->requests, 0);
	}
}

/*
 * A rescan with news makes a running sweep begin again. Once it has, no further rescan starts, or a flapping
 * link would keep the sweep from ever ending.
 */
static bool may_start_noticed(const struct netdisc_monitor *monitor)
{
	return monitor->last_sweep && !monitor->passes[PASS_SWEEP].n_restarts;
}

/* The traps of one event come a moment apart, so those that come during a rescan's first look join it. */
static void serve_traps(struct netdisc_monitor *monitor)
{
	struct pass *pass = &monitor->passes[PASS_NOTICED];
	const bool runs = pass_is_running(pass);
	struct madfsm_error cause;
	GArray *regions = NULL;

	traps_update(&monitor->traps, runs || is_running(monitor, PASS_SWEEP), get_time_us(monitor));
	if (runs ? pass->n_scans == 1 && !pass->is_abandoned : may_start_noticed(monitor))
		regions = traps_take_regions(&monitor->traps, pass->regions, get_time_us(monitor));
	if (runs && regions) {
		regions_add_all(pass->regions, regions);
		g_array_unref(regions);
		pass->is_stale = true;
	} else if (runs) {
		pass->is_abandoned |= monitor->traps.wants_sweep;
	} else if (regions) {
		pass->last_sweep = netdisc_fabric_ref(monitor->last_sweep);

		int r = start_rescan(pass, regions, &cause);
		if (r < 0)
			end_pass(pass, r, cause.message);
	}
}

static void start_sweep(struct netdisc_monitor *monitor)
{
	struct pass *pass = &monitor->passes[PASS_SWEEP];
	struct madfsm_error cause;
	int r = madfsm_engine_reopen(monitor->engine, &cause);

	/* The sweep awaits the SA's answer, so that no change falls between it and the first trap. */
	if (r >= 0 && subscribe(monitor)) {
		monitor->due_us = get_time_us(monitor) + 4 * get_option_us(monitor, MADFSM_OPTION_TIMEOUT_MS);
		return;
	}
	pass->start_us = get_time_us(monitor);
	monitor->due_us = pass->start_us + (int64_t)monitor->interval_ms * 1000;
	monitor->swept_us = pass->start_us;
	traps_begin_sweep(&monitor->traps, pass->start_us);
	/* During the cool-down the port stays closed, and the scan then fails with the port's error. */
	if (r >= 0 || r == -EAGAIN)
		r = pass_start(pass, &cause);
	if (r < 0)
		end_pass(pass, r, cause.message);
}

static int64_t get_sweep_due_us(const struct netdisc_monitor *monitor)
{
	return MIN(MIN(monitor->due_us, traps_get_sweep_due_us(&monitor->traps)),
		   checks_get_due_us(&monitor->known.checks, monitor->swept_us));
}

static void on_timer(int error, void *data)
{
	struct netdisc_monitor *monitor = data;

	monitor->timer = 0;
	if (!error && !monitor->is_stopped && get_sweep_due_us(monitor) <= get_time_us(monitor))
		start_sweep(monitor);
	proceed(monitor);
}

/* A timer that is set too late is cancelled, and its callback then sets a new one. */
static int arm_timer(struct netdisc_monitor *monitor)
{
	int64_t due_us = MIN(get_sweep_due_us(monitor), traps_get_update_due_us(&monitor->traps));

	if (monitor->timer) {
		if (due_us < monitor->timer_us)
			madfsm_engine_cancel(monitor->engine, monitor->timer);
		return 0;
	}
	monitor->timer_us = due_us;
	return madfsm_engine_add_timer(monitor->engine,
				       (uint64_t)(MAX(due_us - get_time_us(monitor), 0) + 999) / 1000,
				       on_timer, monitor, &monitor->timer);
}

static void monitor_free(struct netdisc_monitor *monitor)
{
	traps_clear(&monitor->traps);
	knowledge_clear(&monitor->known);
	netdisc_fabric_unref(monitor->last_sweep);
	g_array_unref(monitor->requests);
	g_free(monitor->no_traps);
	g_free(monitor);
}

/*
 * Starts whatever is due, at the end of a timer, a pass or a notice. A stopped monitor is freed here, once
 * neither its timer nor a pass has a callback to come.
 */
static void proceed(struct netdisc_monitor *monitor)
{
	if (!monitor->is_stopped)
		serve_requests(monitor);
	if (!monitor->is_stopped)
		serve_traps(monitor);
	if (!monitor->is_stopped && !is_running(monitor, PASS_SWEEP) && arm_timer(monitor) < 0)
		netdisc_monitor_cancel(monitor);
	if (!monitor->is_stopped || monitor->timer)
		return;
	for (enum pass_kind kind = 0; kind < N_PASS_KINDS; kind++)
		if (is_running(monitor, kind))
			return;
	monitor->callback(NULL, monitor->data);
	monitor_free(monitor);
}

static void on_pass_end(struct pass *pass, int error, const char *cause)
{
	end_pass(pass, error, cause);
	proceed(pass->setup.data);
}

int netdisc_monitor_start(struct madfsm_engine *engine, const struct netdisc_monitor_options *options,
			  netdisc_monitor_fn callback, void *data, struct netdisc_monitor **ret)
{
	static const struct netdisc_monitor_options defaults;

	options = options ?: &defaults;
	if (!callback || options->flags & ~ALL_FLAGS || options->interval_ms > INT64_MAX / 4000 ||
	    !RESERVED_IS_ZERO(options) || (options->state && !RESERVED_IS_ZERO(options->state)))
		return -EINVAL;

	struct netdisc_monitor *monitor = g_new(struct netdisc_monitor, 1);

	*monitor = (struct netdisc_monitor){ engine, options->interval_ms ?: DEFAULT_INTERVAL_MS, callback,
					     data };
	for (enum pass_kind kind = 0; kind < N_PASS_KINDS; kind++)
		monitor->passes[kind].setup =
			(struct pass_setup){ kind,           engine,      &monitor->known,
					     options->names, on_pass_end, monitor };
	monitor->requests = regions_new();
	traps_init(&monitor->traps, &monitor->known);
	sweep_now(monitor);

	int r = knowledge_init(&monitor->known, options, monitor->interval_ms) ?: arm_timer(monitor);
	if (r < 0)
		monitor_free(monitor);
	else if (ret)
		*ret = monitor;
	return r;
}

void netdisc_monitor_cancel(struct netdisc_monitor *monitor)
{
	if (!monitor || monitor->is_stopped)
		return;
	monitor->is_stopped = true;
	madfsm_engine_cancel(monitor->engine, monitor->timer);
	g_clear_pointer(&monitor->subscription, madfsm_subscription_free);
	for (enum pass_kind kind = 0; kind < N_PASS_KINDS; kind++)
		pass_cancel(&monitor->passes[kind]);
}

int netdisc_monitor_rescan(struct netdisc_monitor *monitor, uint64_t guid, unsigned hops)
{
	if (monitor->is_stopped)
		return -ESHUTDOWN;
	if (!monitor->known.fabric || !netdisc_fabric_find_node(monitor->known.fabric, guid))
		return -ENOENT;
	if (monitor->is_reporting || is_running(monitor, PASS_REQUESTED)) {
		regions_add(monitor->requests, (struct region){ guid, hops });
		return 0;
	}

	int r = start_requested(monitor, (struct region){ guid, hops }, NULL);
	if (r < 0)
		pass_reset(&monitor->passes[PASS_REQUESTED]);
	return r;
}
