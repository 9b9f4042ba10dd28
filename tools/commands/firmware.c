/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the nodes' firmware from the live fabric. */
#include "firmware.h"

#include <netdisc/firmware-query.h>
#include <netdisc/names.h>

#include <errno.h>

enum { MOST_NAMED = 3 };

static void on_firmware(int error, const Fabric *fabric, const struct madfsm_error *cause, void *data)
{
	cli_end_wait(data, error, cause, error ? NULL : netdisc_fabric_ref(fabric));
}

static void warn_of_unknown(const Fabric *fabric)
{
	g_autoptr(GString) names = g_string_new(NULL);
	const struct netdisc_node *node;
	size_t count = 0;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++) {
		if (!netdisc_node_can_report_firmware(node) || netdisc_node_get_firmware_version(node) ||
		    ++count > MOST_NAMED)
			continue;

		g_autofree char *name = netdisc_node_describe(node);
		g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", name);
	}
	if (count > MOST_NAMED)
		g_string_append_printf(names, " and %zu more", count - MOST_NAMED);
	if (count)
		cli_warn("the firmware of %s could not be read", names->str);
}

/*
 * Replaces *@fabric. Returns false, and has told the user why, if the local port failed. The lack of a subnet
 * manager is left in @wait.
 */
static bool query(struct cli *cli, Fabric **fabric, bool is_in_passing, struct cli_wait *wait)
{
	struct madfsm_engine *engine = cli_open_for_scan(cli);

	if (!engine)
		return false;

	const struct netdisc_firmware_query_options options = {
		.flags = is_in_passing ? NETDISC_FIRMWARE_QUERY_QUICK : 0,
	};
	const int started = netdisc_firmware_query_start(engine, *fabric, &options, on_firmware, wait, NULL);

	cli_show_step("reading the firmware");
	if (cli_await(cli, wait, started, "read the firmware") == 0) {
		netdisc_fabric_unref(*fabric);
		*fabric = wait->result;
	} else if (wait->error != -EHOSTUNREACH) {
		cli_report_failure(cli, wait->error, wait->cause.message);
		return false;
	}
	return true;
}

bool firmware_read(struct cli *cli, Fabric **fabric)
{
	struct cli_wait wait = { 0 };

	if (!query(cli, fabric, false, &wait))
		return false;
	if (wait.error)
		cli_warn("%s", wait.cause.message);
	else
		warn_of_unknown(*fabric);
	return true;
}

bool firmware_read_in_passing(struct cli *cli, Fabric **fabric)
{
	return query(cli, fabric, true, &(struct cli_wait){ 0 });
}

enum cli_status firmware_read_extra(struct cli *cli, Survey *survey)
{
	return firmware_read(cli, &survey->fabric) ? STATUS_CLEAN : STATUS_FAILED;
}
