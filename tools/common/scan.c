/* SPDX-License-Identifier: BSD-2-Clause */
/* A scan that a person can watch and interrupt. */
#include "state.h"

#include <madfsm/umad.h>

#include <signal.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL_US = 200 * 1000 };

struct wait {
	Fabric *fabric;
	struct madfsm_error cause;
	bool done;
};

static struct {
	int64_t due_us;
	volatile sig_atomic_t shown;
} meter;

void cli_show_progress(const struct netdisc_progress *progress, void *data G_GNUC_UNUSED)
{
	const int64_t now_us = g_get_monotonic_time();

	if (now_us < meter.due_us)
		return;
	/* The first call only starts the clock, so that a short scan does not flicker. */
	if (meter.due_us && isatty(STDERR_FILENO)) {
		meter.shown = true;
		fprintf(stderr, "\rscanning: %zu nodes, %zu links\033[K", progress->nodes, progress->links);
	}
	meter.due_us = now_us + PROGRESS_INTERVAL_US;
}

void cli_clear_progress(void)
{
	static const char wipe[] = "\r\033[K";

	if (meter.shown && write(STDERR_FILENO, wipe, strlen(wipe)) > 0)
		meter.shown = false;
	meter.due_us = 0;
}

static void on_scanned(int error, const Fabric *fabric, const struct madfsm_error *cause, void *data)
{
	struct wait *wait = data;

	if (error < 0)
		wait->cause = *cause;
	wait->fabric = netdisc_fabric_ref(fabric);
	wait->done = true;
}

static bool start(struct madfsm_engine *engine, const struct netdisc_scan_options *options, struct wait *wait)
{
	int result = netdisc_scan_start(engine, options, on_scanned, wait, NULL);

	if (result < 0 && madfsm_engine_get_failure(engine, &wait->cause) == 0)
		madfsm_error_set(&wait->cause, result, "cannot start the scan: %s", strerror(-result));
	return result >= 0;
}

Fabric *cli_scan(struct cli *cli, const struct netdisc_scan_options *options)
{
	struct netdisc_scan_options shown = options ? *options : (struct netdisc_scan_options){ 0 };
	struct madfsm_engine *engine =
		cli_open(cli, shown.flags & NETDISC_SCAN_VIA_SA ? MADFSM_UMAD_NO_SMP : 0);
	struct wait wait = { 0 };

	if (!engine)
		return NULL;
	shown.progress = cli_show_progress;
	if (start(engine, &shown, &wait))
		cli_drive(cli, &wait.done);
	cli_clear_progress();

	g_autoptr(Fabric) fabric = wait.fabric;
	if (!fabric)
		cli_warn("%s", wait.cause.message);
	return fabric ? cli_apply_names(cli, fabric) : NULL;
}
