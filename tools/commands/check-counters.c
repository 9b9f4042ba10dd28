/* SPDX-License-Identifier: BSD-2-Clause */
/* The step of netdisc check that judges two readings of the live counters, or the one that a file holds. */
#include "check.h"

#include <netdisc/counter-check.h>

#include <errno.h>

static struct netdisc_thresholds thresholds;

bool check_prepare_counters(struct check *check)
{
	const struct check_options *options = check->options;
	struct madfsm_error error;

	check->wants_counters = options->counters || options->thresholds;
	if (!readings_parse_interval(options->interval, check->wants_counters, check->path,
				     &check->interval_ms))
		return false;
	if (!options->thresholds || netdisc_thresholds_load(options->thresholds, &thresholds, &error) == 0)
		return true;
	cli_warn("%s", error.message);
	return false;
}

static void judge(struct check *check, const struct readings *readings)
{
	const size_t n_unchecked = check_count(check, LEVEL_UNCHECKED);

	check->readings = (struct readings){ netdisc_counters_ref(readings->earlier),
					     netdisc_counters_ref(readings->latest), readings->elapsed_us };
	netdisc_check_counters_full(check->findings, readings->earlier, readings->latest,
				    readings->elapsed_us, &thresholds);
	check->has_gaps |= check_count(check, LEVEL_UNCHECKED) > n_unchecked;
}

static bool check_file(struct check *check)
{
	if (!check->survey->counters) {
		cli_report_unsaved(check->path, "counters", "");
		return false;
	}
	judge(check, &(struct readings){ .latest = check->survey->counters });
	g_ptr_array_add(check->unchecked,
			g_strdup("a file does not say whether its counters are still rising"));
	return true;
}

static bool check_fabric(struct check *check)
{
	const struct netdisc_counter_query_options options = { .flags = READINGS_IN_DETAIL };
	g_auto(Readings) readings = { 0 };
	struct madfsm_error error;
	const int r =
		readings_take(check->cli, check->fabric, &options, &check->interval_ms, &readings, &error);

	if (r == -EHOSTUNREACH) {
		g_ptr_array_add(check->unchecked, g_strdup(error.message));
		check->has_gaps = true;
		return true;
	}
	if (r < 0) {
		cli_report_failure(check->cli, r, error.message);
		return false;
	}
	judge(check, &readings);

	/* This limit holds for every run on such a port, and so leaves the exit status alone. */
	char *caveat = cli_describe_plane_of_counters(cli_open_for_scan(check->cli));
	if (caveat)
		g_ptr_array_add(check->unchecked, caveat);
	return true;
}

bool check_counters(struct check *check)
{
	if (check->wants_counters)
		return check->path ? check_file(check) : check_fabric(check);
	if (check->survey->counters)
		g_ptr_array_add(check->unchecked,
				g_strdup("the file holds counters, which --counters judges"));
	return true;
}
