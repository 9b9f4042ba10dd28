/* SPDX-License-Identifier: BSD-2-Clause */
/* A scan that a person can watch and interrupt. */
#include "state.h"

#include <signal.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL_US = 200 * 1000 };

static struct {
	int64_t due_us;
	volatile sig_atomic_t shown;
} meter;

void cli_show_step(const char *format, ...)
{
	const int64_t now_us = g_get_monotonic_time();
	va_list arguments;

	if (now_us < meter.due_us)
		return;
	/* The first call only starts the clock, so that short work does not flicker. */
	if (meter.due_us && isatty(STDERR_FILENO)) {
		meter.shown = true;
		va_start(arguments, format);

		g_autofree char *line = g_strdup_vprintf(format, arguments);
		va_end(arguments);
		fprintf(stderr, "\r%s\033[K", line);
	}
	meter.due_us = now_us + PROGRESS_INTERVAL_US;
}

void cli_show_progress(const struct netdisc_progress *progress, void *data G_GNUC_UNUSED)
{
	cli_show_step("scanning: %zu nodes, %zu links", progress->nodes, progress->links);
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
	cli_end_wait(data, error, cause, netdisc_fabric_ref(fabric));
}

bool cli_is_via_sa(const struct cli *cli)
{
	return cli->state->is_via_sa;
}

bool cli_scan_or_load(struct cli *cli, const char *path, Survey *ret)
{
	if (path)
		return cli_check_no_scan(cli, path) && cli_load_survey(cli, path, ret);
	ret->fabric = cli_scan(cli, NULL);
	return ret->fabric;
}

void cli_report_unsaved(const char *path, const char *extra, const char *more_advice)
{
	cli_warn("%s holds no %s%s; save a snapshot with 'netdisc discover --with %s -o FILE.snap'%s",
		 strcmp(path, "-") != 0 ? path : "standard input",
		 strcmp(extra, "tables") != 0 ? "" : "forwarding ", extra, extra, more_advice);
}

bool cli_check_no_scan(const struct cli *cli, const char *path)
{
	if (cli->state->sim_source)
		cli_warn("'%s' and --sim each give a fabric; drop one of them", path);
	else if (cli_is_via_sa(cli))
		cli_warn("--via sa reads a live fabric, and '%s' is a file; drop one of them", path);
	else if (cli->state->plane)
		cli_warn("--plane chooses what to scan, and '%s' is a file; drop one of them", path);
	else
		return true;
	return false;
}

/*
 * A wrong M_Key looks like silence. The local node may answer without one, so the silence begins next to it.
 */
static bool is_first_neighbour_silent(const Fabric *scan)
{
	const struct netdisc_problem *problem;

	if (netdisc_fabric_count_links(scan))
		return false;
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(scan, i)); i++)
		if (problem->kind == NETDISC_PROBLEM_SILENT_PEER &&
		    problem->guid == netdisc_fabric_get_origin(scan)->node_guid)
			return true;
	return false;
}

void cli_advise_on_scan(const struct cli *cli, const Fabric *scan)
{
	const bool has_via = cli->command && cli->command->groups & CLI_VIA;

	if (is_first_neighbour_silent(scan))
		cli_warn(
			"the first neighbour is silent, which a wrong M_Key can cause: %s %s, or %s, which needs no M_Key",
			cli->state->m_key ? "check the key after" : "give the subnet's key with",
			cli->command ? "--m-key" : "--m_key",
			has_via ? "add --via sa" : "try 'netdisc discover --via sa'");
}

Fabric *cli_scan(struct cli *cli, const struct netdisc_scan_options *options)
{
	struct netdisc_scan_options shown = options ? *options : (struct netdisc_scan_options){ 0 };
	struct madfsm_engine *engine = cli_open_for_scan(cli);
	struct cli_wait wait = { 0 };

	if (!engine)
		return NULL;
	cli_mention_plane(cli, engine);
	shown.flags |= cli_is_via_sa(cli) ? NETDISC_SCAN_VIA_SA : 0;
	shown.progress = cli_show_progress;

	const int started = netdisc_scan_start(engine, &shown, on_scanned, &wait, NULL);
	if (cli_await(cli, &wait, started, "start the scan") < 0 && started < 0)
		madfsm_engine_get_failure(engine,
					  &wait.cause); /* a port that has failed gives the better cause */

	g_autoptr(Fabric) fabric = wait.result;
	if (!fabric) {
		cli_report_failure(cli, wait.error, wait.cause.message);
		return NULL;
	}
	cli_advise_on_scan(cli, fabric);
	return cli_apply_names(cli, fabric);
}
