/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc watch: stores and prints the outcome of a sweep. */
#include "date.h"
#include "watch.h"

#include <netdisc/algebra.h>

#include <errno.h>
#include <inttypes.h>

static bool print_event(const struct stored_event *event, void *data)
{
	struct watch *watch = data;
	g_autofree char *line = format_event_line(event, watch->style);

	watch->has_printed = true;
	watch->has_news |= !event->is_initial;
	return line && main_loop_print(watch->loop, line);
}

static bool prune(struct watch *watch, int64_t now_ms, bool warns)
{
	const struct cutoff cutoff = { CUTOFF_KEEP, now_ms - (int64_t)watch->keep_ms, now_ms };
	uint64_t n_spared = 0;

	if (watch->keep_ms && store_prune(watch->store, &cutoff, warns ? &n_spared : NULL) < 0)
		return false;
	warn_of_spared_events(&cutoff, n_spared);
	return true;
}

/* Marking events as printed needs room, which on a full disk only pruning can make. */
bool watch_catch_up(struct watch *watch)
{
	return store_list_unprinted(watch->store, print_event, watch) == 0 &&
	       (!watch->has_printed || prune(watch, date_now_ms(), false)) &&
	       store_mark_printed(watch->store) == 0;
}

/*
 * Events are printed from the store, so that a kill can neither undo a printed one nor lose an unprinted one.
 */
static bool print_events(struct watch *watch)
{
	return store_list_unprinted(watch->store, print_event, watch) == 0 &&
	       store_mark_printed(watch->store) == 0;
}

/*
 * Events that could not be stored are printed as warnings, because the next start cannot report them if the
 * fabric has changed back or the store is gone. They stay off standard output, where each event has an id and
 * comes only once.
 */
static void warn_of_unstored_events(const struct netdisc_sweep *sweep, int64_t now_ms)
{
	g_autofree char *time = date_format(now_ms);

	for (size_t i = 0; i < sweep->n_events; i++)
		cli_warn("not stored: %s %s: %s", time, sweep->events[i]->kind, sweep->events[i]->text);
}

static bool has_event(const struct netdisc_sweep *sweep, const char *kind)
{
	for (size_t i = 0; i < sweep->n_events; i++)
		if (!strcmp(sweep->events[i]->kind, kind))
			return true;
	return false;
}

static bool is_raising(const struct netdisc_event *event)
{
	return !strcmp(event->kind, "finding-raised");
}

/* A finding is raised only once, so after a restart a quiet output could pass for a healthy fabric. */
static void warn_of_earlier_findings(const struct netdisc_sweep *sweep)
{
	size_t n_earlier = sweep->n_findings;

	for (size_t i = 0; i < sweep->n_events; i++) {
		const struct netdisc_event *event = sweep->events[i];

		n_earlier -= is_raising(event);
		for (size_t j = 0; j < event->n_folded; j++)
			n_earlier -= is_raising(event->folded[j]);
	}
	if (n_earlier)
		cli_warn(
			"%zu finding%s from before this start %s not been cleared; 'netdisc check' lists what is wrong now",
			n_earlier, cli_plural(n_earlier), n_earlier == 1 ? "has" : "have");
}

/* Warns of gaps that no event reports. Each warning comes when the gap appears, and not in every sweep. */
static void warn_of_gaps(struct watch *watch, const struct netdisc_sweep *sweep)
{
	bool is_incomplete = !netdisc_fabric_is_complete(sweep->scan);

	if (watch->is_new)
		cli_warn("recorded %zu nodes and %zu links; changes count from here",
			 netdisc_fabric_count_nodes(sweep->scan), netdisc_fabric_count_links(sweep->scan));
	if (is_incomplete && !watch->is_incomplete && !has_event(sweep, "unreachable"))
		cli_report_problems(sweep->scan, sweep->state->fabric);
	if (is_incomplete && !watch->is_incomplete)
		cli_advise_on_scan(watch->cli, sweep->scan);
	if (sweep->unread && !watch->has_unread)
		cli_warn("%s", sweep->unread);
	watch->is_new = false;
	watch->is_incomplete = is_incomplete;
	watch->has_unread = sweep->unread;
}

/*
 * A failure of the SA is no event, so it gets a warning when it begins. The cause of a last sweep's failure
 * is always told, because it decides the exit status.
 */
static void warn_of_failure(struct watch *watch, const struct netdisc_sweep *sweep)
{
	const bool is_new = sweep->error != watch->error;
	const bool needs_words = !has_event(sweep, "local-port-failed") || sweep->error == -EPROTONOSUPPORT;

	if (sweep->error && ((is_new && needs_words) || watch->n_sweeps == watch->count))
		cli_report_failure(watch->cli, sweep->error, sweep->cause);
	watch->error = sweep->error;
}

/*
 * After a restart, or when another adapter has taken the name of a removed one, the port may be on another
 * subnet, whose fabric would replace the stored one.
 */
static bool check_subnet(const struct watch *watch, const Fabric *known, const Fabric *scan)
{
	if (known && cli_are_other_planes(known, scan)) {
		cli_warn(
			"the store '%s' was kept from plane %u, and each plane needs a store of its own; add --plane %u, or name another file",
			watch->path, netdisc_fabric_get_origin(known)->port,
			netdisc_fabric_get_origin(known)->port);
		return false;
	}
	if (!known || netdisc_fabric_same_subnet(known, scan))
		return true;
	cli_warn(
		"the store '%s' was kept from another port, whose fabric has no switch in common with this one; "
		"choose that port by -C and -P, or name another file",
		watch->path);
	return false;
}

static void warn_of_other_port(const Fabric *known, const Fabric *scan)
{
	const struct netdisc_origin *before = netdisc_fabric_get_origin(known),
				    *now = netdisc_fabric_get_origin(scan);

	if (before && now && before->port_guid != now->port_guid)
		cli_warn("the local port now has the GUID 0x%016" PRIx64 ", and is on the same subnet",
			 now->port_guid);
}

static void warn_of_clock(const struct watch *watch)
{
	const int64_t step_ms = store_get_clock_step_ms(watch->store);

	if (step_ms)
		cli_warn("the clock was set %s by %" PRId64
			 " s; events bear the time that it shows, and history keeps its order",
			 step_ms > 0 ? "ahead" : "back", (ABS(step_ms) + 500) / 1000);
}

static void warn_of_traps(struct watch *watch, const struct netdisc_sweep *sweep)
{
	if (!g_strcmp0(sweep->no_traps, watch->no_traps))
		return;
	if (sweep->no_traps)
		cli_warn("receiving no traps: %s; sweeps go on", sweep->no_traps);
	else
		cli_warn("receiving traps now");
	g_free(watch->no_traps);
	watch->no_traps = g_strdup(sweep->no_traps);
}

/* Pruning comes first, so that it can make the room for the sweep. */
static bool record_sweep(struct watch *watch, const struct netdisc_sweep *sweep, int64_t now_ms)
{
	const bool is_first = !watch->n_sweeps && !sweep->is_rescan;

	if (!prune(watch, now_ms, is_first) || store_commit(watch->store, sweep, now_ms) < 0) {
		warn_of_unstored_events(sweep, now_ms);
		return false;
	}

	const bool is_printed = print_events(watch);
	store_flush(watch->store);
	return is_printed;
}

static bool accept_fabric(struct watch *watch, const struct netdisc_sweep *sweep)
{
	if (!sweep->error && !sweep->is_rescan) {
		if (!check_subnet(watch, watch->stored, sweep->scan))
			return false;
		if (watch->stored && watch->n_sweeps)
			warn_of_other_port(watch->stored, sweep->scan);
	}
	netdisc_fabric_unref(watch->stored);
	watch->stored = netdisc_fabric_ref(sweep->state->fabric);
	return true;
}

/* A rescan sees only a part, so it says nothing about the gaps, and does not count. */
bool watch_take_sweep(struct watch *watch, const struct netdisc_sweep *sweep)
{
	const int64_t now_ms = date_now_ms();

	if (!accept_fabric(watch, sweep) || !record_sweep(watch, sweep, now_ms))
		return false;

	const bool has_metrics = !watch->metrics || metrics_update(watch->metrics, sweep, now_ms);
	if (!sweep->is_rescan) {
		if (!watch->n_sweeps++)
			warn_of_earlier_findings(sweep);
		watch->has_failed = sweep->error || !has_metrics;
		if (!sweep->error)
			warn_of_gaps(watch, sweep);
		warn_of_failure(watch, sweep);
	}
	warn_of_clock(watch);
	warn_of_traps(watch, sweep);
	return true;
}
