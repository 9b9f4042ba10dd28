/* SPDX-License-Identifier: BSD-2-Clause */
/* The checks that need a live fabric: its subnet managers and its counters. */
#include "check.h"

#include <netdisc/counter-query.h>
#include <netdisc/manager-check.h>

#include <errno.h>

/* The one operation that is being waited for. */
struct step {
	struct cli *cli;
	bool is_done;
	int error;
	struct madfsm_error cause;
	struct netdisc_counters *reading;
};

static void on_done(int error, void *data)
{
	struct step *step = data;

	step->error = error;
	step->is_done = true;
}

static void on_result(int error, const struct madfsm_error *cause, void *data)
{
	struct step *step = data;

	if (error)
		step->cause = *cause;
	on_done(error, data);
}

static void on_reading(int error, const struct netdisc_counters *counters, const struct madfsm_error *cause,
		       void *data)
{
	struct step *step = data;

	step->reading = netdisc_counters_ref(counters);
	on_result(error, cause, step);
}

/* Waits for the operation whose start has just returned @started, and returns its result. */
static int await(struct step *step, int started)
{
	if (started < 0)
		return madfsm_error_set(&step->cause, started, "cannot go on with the check: %s",
					g_strerror(-started));
	step->is_done = false;
	cli_drive(step->cli, &step->is_done);
	return step->error;
}

static int check_counters(struct check *check, struct step *step, struct madfsm_engine *engine,
			  uint64_t interval_ms)
{
	int r = await(step, netdisc_counter_query_start(engine, check->fabric, on_reading, step, NULL));
	struct netdisc_counters *earlier = g_steal_pointer(&step->reading);

	r = r ?: await(step, madfsm_engine_add_timer(engine, interval_ms, on_done, step, NULL));
	r = r ?: await(step, netdisc_counter_query_start(engine, check->fabric, on_reading, step, NULL));
	check->counters = step->reading;
	if (r == 0)
		netdisc_check_counters(check->findings, earlier, check->counters);
	netdisc_counters_unref(earlier);
	if (r != -EHOSTUNREACH)
		return r;
	g_ptr_array_add(check->unchecked, g_strdup(step->cause.message));
	return 0;
}

static int start_manager_check(struct check *check, struct step *step, struct madfsm_engine *engine)
{
	if (cli_is_via_sa(step->cli))
		return netdisc_manager_check_start_via_sa(engine, check->findings, on_result, step, NULL);
	return netdisc_manager_check_start(engine, check->findings, on_result, step, NULL);
}

bool check_live(struct check *check, struct cli *cli, uint64_t interval_ms)
{
	struct madfsm_engine *engine = cli_open_for_scan(cli);
	struct step step = { cli };
	int r = await(&step, start_manager_check(check, &step, engine));

	if (r == 0 && check->wants_counters)
		r = check_counters(check, &step, engine, interval_ms);
	if (r < 0)
		cli_report_failure(cli, r, step.cause.message);
	return r == 0;
}
