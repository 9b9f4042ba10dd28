/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc nodes: the switches, the adapters, or the hosts with their adapters. */
#include "nodes.h"

#include "firmware.h"
#include "view.h"

#include <netdisc/host.h>
#include <netdisc/names.h>

static struct view_options typed;
static bool switches, adapters, hosts, firmware;

static const struct cli_option options[] = {
	{ "switches", NULL, "List only the switches", .flag = &switches },
	{ "adapters", NULL, "List only the adapters", .flag = &adapters },
	{ "hosts", NULL, "List the hosts, each with its adapters", .flag = &hosts },
	{ "firmware", NULL, "Add the firmware version, PSID and uptime", .flag = &firmware },
	VIEW_OPTIONS(typed),
	{ 0 },
};

static bool add_firmware(struct cli *cli, struct view *view)
{
	if (typed.path) {
		if (!netdisc_fabric_has_firmware(view->survey.fabric))
			cli_report_unsaved(typed.path, "firmware", "");
		return true;
	}
	if (!firmware_read(cli, &view->survey.fabric))
		return false;
	g_ptr_array_unref(view->nodes);
	view->nodes = view_list_nodes(view->survey.fabric);
	return true;
}

static void mention_adapters_without_host(const Fabric *fabric)
{
	const struct netdisc_node *node;
	size_t count = 0;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		count += netdisc_node_get_type(node) == NETDISC_NODE_CA && !netdisc_node_get_host(node) &&
			 !netdisc_node_is_aggregation_node(node);
	if (count)
		cli_warn("left out %zu adapter%s whose description names no host; --adapters lists all",
			 count, cli_plural(count));
}

static enum cli_status run(struct cli *cli)
{
	const enum netdisc_node_type type = switches ? NETDISC_NODE_SWITCH : adapters ? NETDISC_NODE_CA : 0;
	g_auto(View) view = { 0 };

	if (switches + adapters + hosts > 1)
		return cli_fail("choose one of --switches, --adapters and --hosts, or none for all nodes");
	if (!view_open(&view, cli, &typed) || (firmware && !add_firmware(cli, &view)))
		return STATUS_FAILED;
	if (hosts) {
		nodes_print_hosts(view.survey.fabric, view.format, firmware);
		mention_adapters_without_host(view.survey.fabric);
	} else {
		nodes_print(view.nodes, type, view.format, firmware);
	}
	return view_report_problems(&view);
}

const struct command command_nodes = {
	.name = "nodes",
	.arguments = "",
	.summary = "List the switches, adapters or hosts, and their firmware",
	.help = "Only Mellanox's and NVIDIA's devices are asked for their firmware. One that does not tell it\n"
		"shows '-'. The exit status is 3 if part of the fabric did not answer the scan.\n"
		"\n"
		"Examples:\n"
		"  netdisc nodes --sim fattree:8:2 --switches --firmware\n"
		"  netdisc nodes --hosts --load monday.snap --format csv\n",
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.options = options,
	.run = run,
};
