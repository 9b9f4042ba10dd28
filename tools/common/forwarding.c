/* SPDX-License-Identifier: BSD-2-Clause */
/* Forwarding tables, for the commands that read them from the live fabric or from a snapshot. */
#include "forwarding.h"

#include <netdisc/names.h>
#include <netdisc/table-query.h>

enum { MOST_SWITCHES_NAMED = 10 };

static void show_progress(size_t blocks, size_t total, void *data G_GNUC_UNUSED)
{
	cli_show_step("reading the forwarding tables: %zu%%", blocks * 100 / MAX(total, blocks));
}

static void on_tables(int error, const Tables *tables, const struct madfsm_error *cause, void *data)
{
	cli_end_wait(data, error, cause, netdisc_tables_ref(tables));
}

static Tables *query(struct cli *cli, const Fabric *fabric, const struct netdisc_table_query_options *options)
{
	struct madfsm_engine *engine = cli_open(cli, 0);
	struct cli_wait wait = { 0 };

	if (!engine)
		return NULL;

	const int started = netdisc_table_query_start(engine, fabric, options, on_tables, &wait, NULL);
	if (cli_await(cli, &wait, started, "read the forwarding tables") < 0)
		cli_report_failure(cli, wait.error, wait.cause.message);
	return wait.result;
}

Tables *cli_read_tables(struct cli *cli, const Fabric *fabric, const uint64_t *switches, size_t n_switches)
{
	return query(cli, fabric,
		     &(struct netdisc_table_query_options){ switches, n_switches, show_progress });
}

Tables *cli_read_paths(struct cli *cli, const Fabric *fabric, const GArray *pairs)
{
	return query(
		cli, fabric,
		&(struct netdisc_table_query_options){ .paths = (void *)pairs->data, .n_paths = pairs->len });
}

bool cli_check_has_tables(const Survey *survey, const char *path)
{
	if (!survey->tables)
		cli_report_unsaved(path, "tables", ", or add --tables FILE");
	return survey->tables;
}

enum cli_status cli_report_unread_tables(const Fabric *fabric, const Tables *tables, const uint64_t *switches,
					 size_t n_switches)
{
	const size_t n_nodes = switches ? n_switches : netdisc_fabric_count_nodes(fabric);
	size_t count = 0;

	fflush(stdout);
	for (size_t i = 0; i < n_nodes; i++) {
		const struct netdisc_node *node = switches ? netdisc_fabric_find_node(fabric, switches[i])
							   : netdisc_fabric_get_node(fabric, i);
		const uint64_t guid = netdisc_node_get_guid(node);

		if (netdisc_node_get_type(node) != NETDISC_NODE_SWITCH ||
		    netdisc_tables_is_complete(tables, guid) || ++count > MOST_SWITCHES_NAMED)
			continue;

		g_autofree char *name = netdisc_node_describe(node);
		cli_warn("%s: %s forwarding table could not be read", name,
			 netdisc_tables_get_top(tables, guid) < 0 ? "its" : "part of its");
	}
	if (count > MOST_SWITCHES_NAMED)
		cli_warn("the tables of %zu more switch%s could not be read in full",
			 count - MOST_SWITCHES_NAMED, count - MOST_SWITCHES_NAMED == 1 ? "" : "es");
	return count ? STATUS_PARTIAL : STATUS_CLEAN;
}
