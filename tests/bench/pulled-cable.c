/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * usage: pulled-cable SHAPE trap|sweep PORT
 *
 * Watches a simulated fabric as `netdisc watch` does, and pulls the cable of PORT. Prints the MADs of a plain
 * scan; the MADs that the cable then cost; the modelled and the CPU microseconds until its event; and the
 * number of sweeps in that time.
 *
 * By trap, the MADs are all those of the next minute, with the acknowledgements and the subscription's
 * checks, and the time begins with the trap. By sweep, both are those of the sweep that finds the cable gone.
 */
#include <netdisc/monitor.h>
#include <netdisc/scan.h>
#include <netdisc/sim.h>

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum { INTERVAL_MS = 600000, AFTERMATH_US = 60 * G_USEC_PER_SEC };

struct run {
	struct netdisc_sim *sim;
	struct madfsm_engine *engine;
	unsigned n_sweeps;
	bool has_event;
	int64_t duration_us; /* of the last sweep or rescan */
};

struct reading {
	uint64_t mads;
	int64_t time_us, cpu_us;
};

static void require(int r, const struct madfsm_error *error)
{
	if (r >= 0)
		return;
	fprintf(stderr, "pulled-cable: %s\n", error ? error->message : g_strerror(-r));
	exit(1);
}

static struct reading read_since(const struct run *run, struct reading start)
{
	return (struct reading){ netdisc_sim_get_counter(run->sim, NETDISC_SIM_MADS) - start.mads,
				 madfsm_engine_get_time_us(run->engine) - start.time_us,
				 clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC - start.cpu_us };
}

static void on_sweep(const struct netdisc_sweep *sweep, void *data)
{
	struct run *run = data;

	if (!sweep)
		return;
	require(sweep->error, NULL);
	run->n_sweeps += !sweep->is_rescan;
	run->duration_us = sweep->duration_us;
	for (size_t i = 0; i < sweep->n_events; i++)
		run->has_event |= g_str_has_suffix(sweep->events[i]->kind, "-removed");
}

static uint64_t open_and_scan(struct run *run, const char *shape)
{
	struct netdisc_fabric *fabric, *scan;
	struct madfsm_error error;

	require(netdisc_sim_load(shape, &fabric, &error), &error);
	run->sim = netdisc_sim_new(fabric);
	require(netdisc_sim_open(run->sim, 0, 0, &run->engine, &error), &error);
	require(netdisc_scan_run(run->engine, NULL, NULL, &scan, &error), &error);
	netdisc_fabric_unref(scan);
	netdisc_fabric_unref(fabric);
	return netdisc_sim_get_counter(run->sim, NETDISC_SIM_MADS);
}

static void pull(struct run *run, const char *port, bool by_trap)
{
	g_autofree char *change = g_strconcat("unplug ", port, NULL);
	const struct reading start = read_since(run, (struct reading){ 0 });
	struct madfsm_error error;

	require(netdisc_sim_apply(run->sim, change, &error), &error);
	while (!run->has_event && run->n_sweeps < 3)
		require(madfsm_engine_wait(run->engine, -1), NULL);

	const struct reading event = read_since(run, start);
	while (by_trap && read_since(run, start).time_us < AFTERMATH_US)
		require(madfsm_engine_wait(run->engine, -1), NULL);
	printf("%" PRIu64 " %" PRId64 " %" PRId64 " %u\n", read_since(run, start).mads,
	       by_trap ? event.time_us : run->duration_us, event.cpu_us, run->n_sweeps - 1);
}

int main(int argc, char **argv)
{
	struct run run = { 0 };

	if (argc != 4) {
		fprintf(stderr, "usage: pulled-cable SHAPE trap|sweep PORT\n");
		return 2;
	}

	const bool by_trap = strcmp(argv[2], "trap") == 0;
	const struct netdisc_monitor_options options = {
		NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS | NETDISC_MONITOR_RETURNS |
			NETDISC_MONITOR_FOLD | (by_trap ? NETDISC_MONITOR_TRAPS : 0),
		INTERVAL_MS,
	};
	printf("%" PRIu64 " ", open_and_scan(&run, argv[1]));
	require(netdisc_monitor_start(run.engine, &options, on_sweep, &run, NULL), NULL);
	while (!run.n_sweeps)
		require(madfsm_engine_wait(run.engine, -1), NULL);
	pull(&run, argv[3], by_trap);
	madfsm_engine_free(run.engine);
	netdisc_sim_free(run.sim);
	return !run.has_event;
}
