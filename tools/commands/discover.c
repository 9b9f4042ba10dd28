/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc discover: the live fabric, a part of it, or the subnets of all local ports. */
#include "all-ports.h"
#include "extras.h"
#include "node.h"

#include <netdisc/algebra.h>
#include <netdisc/check.h>

static const char *from, *hops, *earlier_path;
static GPtrArray *with;
static bool all_ports;

static const struct cli_option own_options[] = {
	{ "from", "NODE", "Scan only around this node", .text = &from },
	{ "hops", "N", "How many links to go from it (default: 1)", .text = &hops },
	{ "load", "FILE", "An earlier fabric, to find NODE in and to name what is silent",
	  .text = &earlier_path, .is_input = true },
	{ "all-ports", NULL, "Scan from all of this host's InfiniBand ports and planes", .flag = &all_ports },
	{ "with", "WHAT,...", "Also read and keep: tables, firmware, counters", .list = &with },
	{ 0 },
};

static bool parse_options(struct netdisc_scan_options *options)
{
	uint64_t limit = 1;

	if (hops && !cli_parse_number("--hops", hops, 0, NETDISC_MAX_NODES, &limit))
		return false;
	/* Two partial scans of one subnet may not overlap, and would then be taken for two subnets. */
	if (all_ports && (from || hops)) {
		cli_fail(
			"--all-ports scans whole subnets, so it does not go with %s; choose one port with -C and -P",
			from ? "--from" : "--hops");
		return false;
	}
	if (all_ports && with) {
		cli_fail(
			"--with reads one subnet, so it does not go with --all-ports; choose a port with -C and -P");
		return false;
	}
	options->flags = from || hops ? NETDISC_SCAN_LIMIT_HOPS : 0;
	options->hops = (unsigned)limit;
	return true;
}

/* A name can be looked up only in a fabric, so without an earlier one the whole must be scanned. */
static Fabric *scan_and_cut(struct cli *cli, struct netdisc_scan_options options)
{
	options.flags &= ~NETDISC_SCAN_LIMIT_HOPS;

	g_autoptr(Fabric) whole = cli_scan(cli, &options);
	Fabric *part = whole ? cli_cut(whole, from, options.hops) : NULL;

	if (whole && !part)
		cli_report_problems(whole, NULL);
	return part;
}

static Fabric *scan_one_port(struct cli *cli, struct netdisc_scan_options options)
{
	if (!from)
		return cli_scan(cli, &options);

	const struct node_spec spec = cli_parse_node(from);
	if (spec.kind == SPEC_ROUTE) {
		options.from_route = &spec.route;
		return cli_scan(cli, &options);
	}
	if (!options.earlier)
		return scan_and_cut(cli, options);

	g_autoptr(GPtrArray) centres = cli_find_nodes(options.earlier, from);
	if (!centres)
		return NULL;
	if (centres->len > 1)
		return scan_and_cut(cli, options);

	const uint64_t guid = netdisc_node_get_guid(centres->pdata[0]);
	options.from = &guid;
	return cli_scan(cli, &options);
}

static enum cli_status report(const Fabric *fabric, const Fabric *earlier)
{
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	enum { MOST_SHOWN = 10 };

	netdisc_check_addresses(findings);

	size_t count = netdisc_findings_count(findings);
	for (size_t i = 0; i < MIN(count, MOST_SHOWN); i++)
		cli_warn("%s", netdisc_findings_get(findings, i)->text);
	if (count > MOST_SHOWN)
		cli_warn("%zu more LIDs or GUIDs are wrong; netdisc check lists them all",
			 count - MOST_SHOWN);
	netdisc_findings_free(findings);
	return cli_report_problems(fabric, earlier);
}

static enum cli_status discover_all(struct cli *cli, const struct netdisc_scan_options *options)
{
	enum cli_status status = STATUS_CLEAN;
	g_autoptr(GPtrArray) subnets = all_ports_scan(cli, options, &status);

	if (!subnets || !all_ports_write(cli, subnets))
		return STATUS_FAILED;
	for (unsigned i = 0; i < subnets->len; i++)
		status = report(subnets->pdata[i], options->earlier) ?: status;
	return status;
}

static enum cli_status discover_one(struct cli *cli, const struct netdisc_scan_options *options,
				    unsigned extras)
{
	g_auto(Survey) survey = { scan_one_port(cli, *options) };
	const enum cli_status status = survey.fabric ? extras_read(cli, extras, &survey) : STATUS_FAILED;

	if (status == STATUS_FAILED || !cli_write_survey(cli, &survey))
		return STATUS_FAILED;
	return report(survey.fabric, options->earlier) ?: status;
}

static enum cli_status run(struct cli *cli)
{
	struct netdisc_scan_options options = { 0 };
	g_autoptr(Fabric) earlier = NULL;
	unsigned extras;

	if (!parse_options(&options) || !extras_parse(cli, with, from, &extras) ||
	    (earlier_path && !(earlier = cli_load(cli, earlier_path))))
		return STATUS_FAILED;
	options.earlier = earlier;
	return all_ports ? discover_all(cli, &options) : discover_one(cli, &options, extras);
}

const struct command command_discover = {
	.name = "discover",
	.arguments = "",
	.summary = "Scan the fabric and print it",
	.help = "The exit status is 3 if part of the fabric did not answer; the rest is still printed.\n"
		"NODE is a host name, description, GUID, GID, LID or directed route. Unless it is a route or\n"
		"--load is given, the whole fabric is scanned to find it.\n"
		"With --all-ports, each subnet or XDR plane is a fabric of its own: -o a.snap writes a.snap,\n"
		"a-2.snap and so on.\n"
		"\n"
		"Examples:\n"
		"  netdisc discover --sim fattree:8:2\n"
		"  netdisc discover -o monday.snap\n"
		"  netdisc discover --with tables -o routed.snap\n"
		"  netdisc discover --load monday.snap --from leaf07 --hops 1\n",
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES | CLI_FABRIC_OUTPUT,
	.options = own_options,
	.run = run,
};
