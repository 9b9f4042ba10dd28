/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc check: what is wrong with a fabric, and what could not be checked. */
#include "check.h"

#include "kinds.h"

static struct check_options typed;

static const struct cli_option options[] = {
	{ "strict", NULL, "Exit with 1 for warnings too", .flag = &typed.strict },
	{ "all", NULL, "Give every finding and warning a line of its own", .flag = &typed.all },
	IGNORE_FINDINGS_OPTION(&typed.ignore),
	{ "load", "EARLIER", "An earlier fabric, to name what is silent", .text = &typed.earlier,
	  .is_input = true },
	CHECK_OPTIONS(typed),
	TEXT_OR_JSON_OPTION(&typed.format),
	{ 0 },
};

static enum cli_status run(struct cli *cli)
{
	g_auto(Check) check = { .cli = cli, .options = &typed };
	g_autoptr(Fabric) earlier = NULL;
	g_auto(Survey) survey = { 0 };

	if (!kinds_parse_ignored(typed.ignore, &check.ignored) ||
	    !cli_parse_text_or_json(typed.format, &check.is_json) || !check_prepare(&check))
		return STATUS_FAILED;
	if (typed.earlier && !(check.earlier = earlier = cli_load(cli, typed.earlier)))
		return STATUS_FAILED;
	if (!check_get_survey(&check, &survey) || !check_judge(&check, &survey))
		return STATUS_FAILED;
	check_print(&check);
	return check_get_status(&check);
}

const struct command command_check = {
	.name = "check",
	.arguments = "[FILE]",
	.summary = "Look for missing cables, wrong rails, slow links and other faults",
	.help = "Without FILE it checks the live fabric, and also its subnet managers. The exit status is\n"
		"1 if there are findings, and otherwise 3 if a port, a manager or a counter is not known.\n"
		"A warning, such as few-uplinks, departs from the fabric's own pattern and may be meant.\n"
		"\n"
		"Examples:\n"
		"  netdisc check --counters\n"
		"  netdisc check --routing\n"
		"  netdisc check opensm-subnet.lst --tables opensm.fdbs\n"
		"  netdisc check --via sa\n"
		"  netdisc check monday.snap --format json\n"
		"  netdisc check --sim fattree:8:2 --fault 'rate leaf01:5 1xHDR'\n",
	.max_arguments = 1,
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run,
};
