/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc tables: the switches' linear forwarding tables. */
#include "dump.h"
#include "json-writer.h"
#include "node.h"

#include <madfsm/transport.h>

static const char *load, *dump_path, *format;

static const struct cli_option options[] = {
	LOAD_OPTION(&load),
	TABLES_OPTION(&dump_path),
	TEXT_OR_JSON_OPTION(&format),
	{ 0 },
};

static bool is_switch(const struct netdisc_node *node)
{
	return netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;
}

static GPtrArray *list_switches(const Fabric *fabric)
{
	GPtrArray *switches = g_ptr_array_new();
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		if (is_switch(node))
			g_ptr_array_add(switches, (void *)node);
	return switches;
}

/* The GUIDs of the switches that NODE names, or of all if @text is NULL. */
static GArray *choose_switches(const Fabric *fabric, const char *text)
{
	g_autoptr(GPtrArray) nodes = text ? cli_find_nodes(fabric, text) : list_switches(fabric);
	g_autoptr(GArray) guids = g_array_sized_new(FALSE, FALSE, sizeof(uint64_t), 1);

	if (!nodes)
		return NULL;
	for (unsigned i = 0; i < nodes->len; i++) {
		const uint64_t guid = netdisc_node_get_guid(nodes->pdata[i]);

		if (is_switch(nodes->pdata[i]))
			g_array_append_val(guids, guid);
	}
	if (guids->len || !text)
		return g_steal_pointer(&guids);
	cli_warn("'%s' is no switch, so it has no forwarding table; netdisc trace shows the paths to it",
		 text);
	return NULL;
}

/* The table's LinearFDBTop or, if that is not known, the last LID whose entry is. */
static int find_last_lid(const Tables *tables, uint64_t guid)
{
	int last = netdisc_tables_get_top(tables, guid);

	if (last >= 0)
		return last;
	for (last = MADFSM_MAX_UNICAST_LID; last >= 0; last--)
		if (netdisc_tables_get_port(tables, guid, (unsigned)last) >= 0)
			break;
	return last;
}

static void put_table(struct json_writer *json, const Survey *survey, uint64_t guid)
{
	const int top = netdisc_tables_get_top(survey->tables, guid),
		  last = find_last_lid(survey->tables, guid);

	json_open_object(json, NULL);
	json_open_node(json, "at", guid,
		       netdisc_node_get_name(netdisc_fabric_find_node(survey->fabric, guid)));
	json_close_object(json);
	json_put_bool(json, "complete", netdisc_tables_is_complete(survey->tables, guid));
	if (top >= 0)
		json_put_number(json, "top_lid", (unsigned)top);
	json_open_array(json, "ports");
	for (int lid = 0; lid <= last; lid++) {
		const int port = netdisc_tables_get_port(survey->tables, guid, (unsigned)lid);

		if (port < 0)
			json_put_ready(json, NULL, "null");
		else
			json_put_number(json, NULL, (unsigned)port);
	}
	json_close_array(json);
	json_close_object(json);
}

static void print_json(const Survey *survey, const uint64_t *switches, size_t n_switches)
{
	struct json_writer *json = json_begin(stdout, JSON_DENSE_ROWS);

	json_open_array(json, "tables");
	for (size_t i = 0; i < n_switches && !ferror(stdout); i++)
		put_table(json, survey, switches[i]);
	json_close_array(json);
	json_end(json);
}

static enum cli_status run(struct cli *cli)
{
	g_auto(Survey) survey = { 0 };
	bool is_json;

	if (!cli_parse_text_or_json(format, &is_json) || !cli_check_source_of_tables(cli, dump_path, load) ||
	    !cli_scan_or_load(cli, load, &survey) ||
	    (load && !dump_path && !cli_check_has_tables(&survey, load)))
		return STATUS_FAILED;

	/* The problems are printed first, because one of them may be the reason why a node is missing. */
	const enum cli_status status = cli_report_problems(survey.fabric, NULL);
	g_autoptr(GArray) chosen =
		choose_switches(survey.fabric, cli->n_arguments ? cli->arguments[0] : NULL);
	if (!chosen)
		return STATUS_FAILED;

	const uint64_t *switches = &g_array_index(chosen, uint64_t, 0);
	if (dump_path || !load) {
		netdisc_tables_unref(survey.tables);
		survey.tables = dump_path ? cli_load_dump(dump_path, survey.fabric)
					  : cli_read_tables(cli, survey.fabric, switches, chosen->len);
	}
	if (!survey.tables)
		return STATUS_FAILED;

	struct madfsm_error error;
	if (is_json) {
		print_json(&survey, switches, chosen->len);
	} else if (netdisc_tables_write(survey.tables, survey.fabric, switches, chosen->len, stdout, &error) <
		   0) {
		cli_report_unwritten(&error);
		return STATUS_FAILED;
	}
	return cli_report_unread_tables(survey.fabric, survey.tables, switches, chosen->len) ?: status;
}

const struct command command_tables = {
	.name = "tables",
	.arguments = "[NODE]",
	.summary = "Print the switches' forwarding tables",
	.help = "NODE is a switch, or a director for all of its chips. The text is that of dump_fts, which\n"
		"OpenSM's file engine loads. The exit status is 3 if part of a table could not be read.\n"
		"\n"
		"Examples:\n"
		"  netdisc tables leaf01 --sim fattree:8:2\n"
		"  netdisc tables --load routed.snap --format json\n",
	.max_arguments = 1,
	.groups = CLI_NAMES | CLI_LIVE | CLI_VIA,
	.options = options,
	.run = run,
};
