/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc report: what check, diff and verify find, with a map, as one HTML file. */
#include "check.h"
#include "compare.h"
#include "firmware.h"
#include "kinds.h"
#include "verify.h"

#include <netdisc/report.h>

#include <sys/stat.h>
#include <unistd.h>

static struct {
	struct check_options check;
	const char *output, *title;
	GPtrArray *plans;
} typed;

static const struct cli_option options[] = {
	{ "output", "FILE", "Replace this HTML file; - is standard output", 'o', .text = &typed.output },
	{ "title", "TEXT", "The report's heading (default: the name of FILE)", .text = &typed.title },
	{ "since", "OLD", "Also show the changes since this fabric file", .text = &typed.check.earlier,
	  .is_input = true },
	{ "plan", "PLAN", "Also compare the cables with this plan; repeatable", .list = &typed.plans,
	  .is_input = true },
	CHECK_OPTIONS(typed.check),
	{ "strict", NULL, "Exit with 1 for warnings too", .flag = &typed.check.strict },
	{ "ignore", "KIND,...", "Leave out these kinds of finding or change", .list = &typed.check.ignore },
	{ 0 },
};

/* One run of the command. The diff is NULL without --since, and the verification without --plan. */
struct run {
	struct check check;
	struct comparison comparison;
	Survey survey;
	Fabric *earlier;
	Plan *plan;
	Diff *diff;
	Verification *verification;
};

static void run_clear(struct run *run)
{
	check_clear(&run->check);
	netdisc_survey_clear(&run->survey);
	netdisc_fabric_unref(run->earlier);
	netdisc_plan_free(run->plan);
	netdisc_diff_free(run->diff);
	netdisc_verification_free(run->verification);
}

/* ---- Before the long work ---- */

/* Either may be "-", which the shell may have connected to a file. */
static bool is_same_file(const char *input, const char *output)
{
	struct stat first, second;

	return !(strcmp(input, "-") != 0 ? stat(input, &first) : fstat(STDIN_FILENO, &first)) &&
	       !(strcmp(output, "-") != 0 ? stat(output, &second) : fstat(STDOUT_FILENO, &second)) &&
	       S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Nothing can read a fabric back from a report, so one must never take the place of an input. */
static bool check_paths(const struct cli *cli)
{
	g_autoptr(GPtrArray) inputs = cli_list_inputs(cli);

	for (unsigned i = 0; i < inputs->len; i++) {
		if (is_same_file(inputs->pdata[i], typed.output)) {
			cli_warn("the report would replace its own input '%s'; give -o another file",
				 (const char *)inputs->pdata[i]);
			return false;
		}
	}
	return true;
}

static bool check_output(void)
{
	if (!typed.output)
		cli_warn("name the file to write, as in 'netdisc report -o fabric.html'");
	else if (netdisc_format_from_path(typed.output) != NETDISC_FORMAT_TEXT)
		cli_warn("a report is HTML, which the name '%s' does not suggest; let it end in .html",
			 typed.output);
	else
		return cli_check_writable(typed.output);
	return false;
}

static bool prepare(struct run *run)
{
	struct check *check = &run->check;

	if (!kinds_parse_either(typed.check.ignore, &check->ignored, &run->comparison.ignored) ||
	    !check_output() || !check_prepare(check) || !check_paths(check->cli))
		return false;
	if (typed.plans && !(run->plan = verify_load_plans((char **)typed.plans->pdata, typed.plans->len)))
		return false;
	if (typed.check.earlier && !(run->earlier = cli_load(check->cli, typed.check.earlier)))
		return false;
	check->earlier = run->comparison.older = run->earlier;
	run->comparison.old_name = typed.check.earlier;
	run->comparison.new_name = check->path;
	return true;
}

/* ---- The work ---- */

/* The firmware is read before the check, so that the report's fabric has it. */
static bool get_survey(struct run *run)
{
	struct check *check = &run->check;

	if (!check_get_survey(check, &run->survey))
		return false;
	if (check->path)
		return true;
	check->has_asked_firmware = true;
	if (run->earlier && comparison_needs_firmware(&run->comparison))
		return firmware_read(check->cli, &run->survey.fabric);
	return check->ignored >> NETDISC_FINDING_FIRMWARE_MISMATCH & 1 ||
	       firmware_read_in_passing(check->cli, &run->survey.fabric);
}

static bool judge(struct run *run)
{
	run->comparison.newer = run->survey.fabric;
	if (run->earlier && !(run->diff = comparison_make_diff(&run->comparison)))
		return false;
	if (run->plan)
		run->verification = netdisc_verification_new(run->plan, run->survey.fabric);
	return check_judge(&run->check, &run->survey);
}

/* A report is often sent to others, so it names a file without its folder. The caller frees the name. */
static char *name_file(const char *path)
{
	return strcmp(path, "-") != 0 ? g_path_get_basename(path) : g_strdup("standard input");
}

static char *make_title(const struct check *check)
{
	const char *simulated = cli_get_sim_source(check->cli);
	g_autofree char *name = check->path || simulated ? name_file(check->path ?: simulated) : NULL;

	if (typed.title && *typed.title)
		return g_strdup(typed.title);
	if (check->path)
		return g_steal_pointer(&name);
	return simulated ? g_strdup_printf("Simulation of %s", name)
			 : g_strdup_printf("The fabric of %s", g_get_host_name());
}

static bool save(const struct run *run)
{
	const struct check *check = &run->check;
	g_autofree char *title = make_title(check);
	g_autofree char *earlier_title = run->earlier ? name_file(typed.check.earlier) : NULL;
	g_autofree const char **unchecked = g_new0(const char *, check->unchecked->len + 1);
	const struct netdisc_report report = {
		.findings = check->findings,
		.structure = check->structure,
		.title = title,
		.unchecked = unchecked,
		.ignored_findings = check->ignored,
		.diff = run->diff,
		.earlier_title = earlier_title,
		.verification = run->verification,
		.routing = check->routing,
		.earlier_counters = check->readings.earlier,
		.counters = check->readings.latest,
		.elapsed_us = check->readings.elapsed_us,
	};
	struct madfsm_error error;

	for (unsigned i = 0; i < check->unchecked->len; i++)
		unchecked[i] = check->unchecked->pdata[i];
	if (netdisc_report_save(&report, typed.output, &error) == 0)
		return true;
	cli_report_unwritten(&error);
	return false;
}

/* ---- The result ---- */

static enum cli_status worse(enum cli_status a, enum cli_status b)
{
	static const int weights[] = { [STATUS_PARTIAL] = 1, [STATUS_FINDINGS] = 2, [STATUS_FAILED] = 3 };

	return weights[a] > weights[b] ? a : b;
}

static enum cli_status conclude_diff(const struct run *run)
{
	const enum cli_status status = comparison_conclude(&run->comparison, run->diff);
	const size_t n_changes = netdisc_diff_count_changes(run->diff);

	cli_warn("%zu change%s since %s%s", n_changes, cli_plural(n_changes),
		 strcmp(typed.check.earlier, "-") != 0 ? typed.check.earlier : "the fabric on standard input",
		 netdisc_diff_count_unseen(run->diff) ? ", and part of it was not seen" : "");
	return status;
}

static enum cli_status conclude_plan(const struct run *run)
{
	const enum cli_status status = verify_get_status(run->verification, run->check.ignored);

	if (status == STATUS_FAILED)
		cli_warn("the plan has rows that are at fault; the report lists them as unchecked");
	verify_print_totals(run->verification);
	return status;
}

static enum cli_status conclude(const struct run *run)
{
	enum cli_status status = check_get_status(&run->check);

	if (run->diff)
		status = worse(status, conclude_diff(run));
	if (run->verification)
		status = worse(status, conclude_plan(run));
	if (run->check.has_gaps)
		cli_warn("part of the fabric could not be checked; the report says which");
	check_print_totals(&run->check);
	return status;
}

static enum cli_status run_report(struct cli *cli)
{
	__attribute__((cleanup(run_clear))) struct run run = { .check = { .cli = cli,
									  .options = &typed.check } };

	return prepare(&run) && get_survey(&run) && judge(&run) && save(&run) ? conclude(&run)
									      : STATUS_FAILED;
}

const struct command command_report = {
	.name = "report",
	.arguments = "[FILE] -o FILE.html",
	.summary = "Write the findings, a map and a search as one HTML file",
	.help = "Without FILE it reports on the live fabric. The report holds what 'netdisc check' finds, and\n"
		"loads nothing from elsewhere. The exit status is the worst of those that check, diff and\n"
		"verify would give: 1 for findings, changes or wrong cables, and else 3 if something is not known.\n"
		"\n"
		"Examples:\n"
		"  netdisc report --counters --routing -o today.html\n"
		"  netdisc report tuesday.snap --since monday.snap --plan cables.csv -o tuesday.html\n"
		"  netdisc report --sim fattree:8:2 --fault 'unplug leaf01:5' -o demo.html\n",
	.max_arguments = 1,
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run_report,
};
