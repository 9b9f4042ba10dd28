/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc verify: the fabric's cables against a plan. */
#include "verify.h"

#include "kinds.h"

static const char *load, *format_name;
static GPtrArray *ignored_lists;
static bool shows_all;

static const struct cli_option options[] = {
	{ "all", NULL, "Give every cable a line of its own", .flag = &shows_all },
	{ "ignore", "KIND,...", "Leave out these kinds of finding, such as unplanned",
	  .list = &ignored_lists },
	LOAD_OPTION(&load),
	{ "format", "FORMAT", "text (default), json or csv", .text = &format_name },
	{ 0 },
};

Plan *verify_load_plans(char *const *paths, unsigned n_paths)
{
	g_autoptr(Plan) plan = netdisc_plan_new();
	struct madfsm_error error;
	const char *note;

	for (unsigned i = 0; i < n_paths; i++) {
		if (netdisc_plan_load(plan, paths[i], &error) < 0) {
			cli_warn("%s", error.message);
			return NULL;
		}
	}
	for (size_t i = 0; (note = netdisc_plan_get_note(plan, i)); i++)
		cli_warn("%s", note);
	return g_steal_pointer(&plan);
}

enum cli_status verify_get_status(const Verification *verification, uint64_t ignored)
{
	const struct netdisc_cable_finding *finding;
	enum cli_status status = STATUS_CLEAN;

	for (size_t i = 0; (finding = netdisc_verification_get_finding(verification, i)); i++) {
		if (finding->is_bad_row)
			return STATUS_FAILED;
		if (ignored >> finding->kind & 1)
			continue;
		if (finding->kind != NETDISC_FINDING_UNCHECKED)
			status = STATUS_FINDINGS;
		else if (status == STATUS_CLEAN)
			status = STATUS_PARTIAL;
	}
	return status;
}

static enum cli_status run(struct cli *cli)
{
	g_auto(Survey) survey = { 0 };
	enum table_format format;
	uint64_t ignored = 0;

	if (!table_parse_format(format_name, &format) || !kinds_parse_cables(ignored_lists, &ignored))
		return STATUS_FAILED;

	g_autoptr(Plan) plan = verify_load_plans(cli->arguments, cli->n_arguments);
	if (!plan || !cli_scan_or_load(cli, load, &survey))
		return STATUS_FAILED;

	g_autoptr(Verification) verification = netdisc_verification_new(plan, survey.fabric);
	const enum cli_status scan_status = cli_report_problems(survey.fabric, NULL);
	verify_print(verification, format, shows_all, ignored);
	return verify_get_status(verification, ignored) ?: scan_status;
}

const struct command command_verify = {
	.name = "verify",
	.arguments = "PLAN...",
	.summary = "Compare the cables with a cabling plan",
	.help = "A PLAN is netdisc's own cable list, UFM's NDT, a sheet of NVIDIA's cable validation tool\n"
		"saved as CSV, or IBDM's .topo. Several files make one plan. The exit status is 1 if a cable\n"
		"is miswired, missing, unplanned or at the wrong rate, 2 if a row of the plan is at fault,\n"
		"and 3 if nothing is wrong but some cables could not be checked.\n"
		"\n"
		"Example:\n"
		"  netdisc discover --sim fattree:8:2 -o plan.csv\n"
		"  netdisc verify plan.csv --sim fattree:8:2 --fault 'unplug leaf01:5'\n",
	.min_arguments = 1,
	.max_arguments = G_MAXUINT,
	.groups = CLI_NAMES | CLI_LIVE | CLI_VIA,
	.options = options,
	.run = run,
};
