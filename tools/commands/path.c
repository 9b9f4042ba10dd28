/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc path: the SA's paths between two nodes. */
#include "filter.h"
#include "locate.h"

#include <madfsm/path.h>
#include <madfsm/umad.h>
#include <netdisc/names.h>

#include <errno.h>

static const char *format, *service_id, *p_key, *sl, *qos_class, *mtu, *rate, *lifetime, *max_paths;
static bool reversible, get_multi;

static const struct cli_option options[] = {
	TEXT_OR_JSON_OPTION(&format),
	{ "service-id", "ID", "Paths for this service", .text = &service_id },
	{ "p-key", "KEY", "Paths in this partition", .text = &p_key },
	{ "sl", "N", "Paths on this service level", .text = &sl },
	{ "qos-class", "N", "Paths of this QoS class", .text = &qos_class },
	{ "mtu", "MTU", "In bytes: 2048, '>1024', '<4096' or best", .text = &mtu },
	{ "rate", "RATE", "In Gb/s: 200, '>100', '<400' or best", .text = &rate },
	{ "lifetime", "N", "For 4.096 us * 2^N: 18, '>14', '<20' or best", .text = &lifetime },
	{ "reversible", NULL, "Only paths that also work backwards", .flag = &reversible },
	{ "max-paths", "N", "Only the best N paths, up to 127", .text = &max_paths },
	{ "get-multi", NULL, "Ask by one MultiPathRecord", .flag = &get_multi },
	{ 0 },
};

static bool read_selectors(struct madfsm_path_record_query *match)
{
	const struct {
		const char *option, *field, *value;
	} selectors[] = {
		{ "--service-id", "ServiceID", service_id },
		{ "--p-key", "P_Key", p_key },
		{ "--sl", "SL", sl },
		{ "--qos-class", "QoSClass", qos_class },
		{ "--mtu", "MTU", mtu },
		{ "--rate", "Rate", rate },
		{ "--lifetime", "PacketLifeTime", lifetime },
		{ "--reversible", "Reversible", reversible ? "1" : NULL },
	};
	g_auto(Filter) filter = filter_make(madfsm_path_record_layout());
	uint64_t limit = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++)
		if (selectors[i].value &&
		    !filter_add(&filter, selectors[i].option, selectors[i].field, selectors[i].value))
			return false;
	if (max_paths && !cli_parse_number("--max-paths", max_paths, 1, INT8_MAX, &limit))
		return false;
	memcpy(&match->record, filter.wire, sizeof match->record);
	match->mask = filter.mask;
	if (limit)
		madfsm_path_record_query_set_numb_path(match, (uint8_t)limit);
	return true;
}

/* A GID is passed on without a lookup, since it may belong to another subnet. */
static enum cli_status find_ends(struct locator *locator, const char *text, GArray *ends)
{
	const struct node_spec spec = cli_parse_node(text);

	if (spec.kind == SPEC_GID || (spec.kind == SPEC_LID && !get_multi)) {
		g_array_append_vals(ends, &(struct madfsm_endpoint){ .gid = spec.gid, .lid = spec.lid }, 1);
		return STATUS_CLEAN;
	}

	const enum cli_status status = locator_find(locator, text);
	for (unsigned i = 0; i < locator->ports->len; i++) {
		struct madfsm_endpoint end = {
			.guid = g_array_index(locator->ports, struct end_port, i).guid
		};

		g_array_append_val(ends, end);
	}
	return status;
}

/* @from and @to are the words for the request's ends. */
static enum cli_status ask_paths(struct cli *cli, const struct madfsm_path_request *request, const char *from,
				 const char *to, struct records *records)
{
	struct madfsm_engine *engine = cli_open(cli, MADFSM_UMAD_NO_SMP);
	g_autofree struct madfsm_path_record *paths = NULL;
	struct madfsm_error error;

	if (!engine)
		return STATUS_FAILED;

	const int count = madfsm_path_query_run(engine, request, &paths, &error);
	if (count == -ENOENT) {
		cli_warn("no path from %s to %s: %s", from, to, error.message);
		return STATUS_FINDINGS;
	}
	for (int i = 0; i < count; i++)
		records_add(records, &paths[i], 0);
	return count < 0 ? sa_fail(cli, count, &error) : STATUS_CLEAN;
}

static enum cli_status ask_pair(struct cli *cli, struct madfsm_path_request request,
				const struct netdisc_port_pair *pair, struct records *records)
{
	g_autofree char *from = netdisc_port_describe(pair->from), *to = netdisc_port_describe(pair->to);
	struct madfsm_endpoint source = { 0 }, destination = { 0 };

	if (netdisc_port_get_guid(pair->from, &source.guid) < 0 ||
	    netdisc_port_get_guid(pair->to, &destination.guid) < 0) {
		cli_warn("no path from %s to %s: a port's GUID is not known", from, to);
		return STATUS_FINDINGS;
	}
	request.sources = &source;
	request.destinations = &destination;
	request.n_sources = request.n_destinations = 1;
	return ask_paths(cli, &request, from, to, records);
}

static enum cli_status ask_by_rail(struct locator *locator, const struct madfsm_path_request *request,
				   struct records *records)
{
	struct cli *cli = locator->cli;
	g_autoptr(GArray) pairs = locator_pair(locator, cli->arguments[0], cli->arguments[1]);
	enum cli_status status = pairs ? STATUS_CLEAN : STATUS_FAILED;

	for (unsigned i = 0; status != STATUS_FAILED && i < pairs->len; i++)
		status = ask_pair(cli, *request, &g_array_index(pairs, struct netdisc_port_pair, i), records)
				 ?: status;
	return status;
}

static enum cli_status find_paths(struct cli *cli, struct madfsm_path_request *request,
				  struct records *records)
{
	g_autoptr(GArray) from = g_array_new(FALSE, FALSE, sizeof(struct madfsm_endpoint));
	g_autoptr(GArray) to = g_array_new(FALSE, FALSE, sizeof(struct madfsm_endpoint));
	g_auto(Locator) locator = { .cli = cli };
	const char *to_text = cli->arguments[cli->n_arguments - 1];
	enum cli_status status = STATUS_CLEAN;

	/* A directed route needs the port opened for SMPs, on the chosen plane, whichever end it gives. */
	if (cli_parse_node(to_text).kind == SPEC_ROUTE && !cli_open(cli, 0))
		return STATUS_FAILED;
	if (cli->n_arguments > 1)
		status = find_ends(&locator, cli->arguments[0], from);

	const bool is_from_host = locator.is_several_nodes;
	locator.is_several_nodes = false;
	if (status == STATUS_CLEAN)
		status = find_ends(&locator, to_text, to);
	if (status != STATUS_CLEAN)
		return status;
	if (is_from_host && locator.is_several_nodes)
		return ask_by_rail(&locator, request, records);
	request->sources = from->len ? (const void *)from->data : NULL;
	request->n_sources = from->len;
	request->destinations = (const void *)to->data;
	request->n_destinations = to->len;
	return ask_paths(cli, request, cli->n_arguments > 1 ? cli->arguments[0] : "this port", to_text,
			 records);
}

/* ---- The table ---- */

static const char *const columns[] = { "SGID", "SLID", "DGID",           "DLID",       "SL",        "P_Key",
				       "MTU",  "Rate", "PacketLifeTime", "Reversible", "Preference" };

static void format_lifetime(unsigned exponent, char text[MADFSM_FIELD_TEXT_SIZE])
{
	const double us = 4.096 * (double)(1ULL << exponent);

	if (us < 1e3)
		snprintf(text, MADFSM_FIELD_TEXT_SIZE, "%.3g us", us);
	else if (us < 1e6)
		snprintf(text, MADFSM_FIELD_TEXT_SIZE, "%.3g ms", us / 1e3);
	else
		snprintf(text, MADFSM_FIELD_TEXT_SIZE, "%.*f s", us < 1e8 ? 2 : 0, us / 1e6);
}

/* Row 0 is the heading. */
static const char *cell(const struct records *records, unsigned row, const char *column,
			char text[MADFSM_FIELD_TEXT_SIZE])
{
	if (!row)
		return column;

	const struct madfsm_path_record *path =
		&g_array_index(records->wires, struct madfsm_path_record, row - 1);
	if (!strcmp(column, "Reversible"))
		return madfsm_path_record_get_reversible(path) ? "yes" : "no";
	if (!strcmp(column, "PacketLifeTime"))
		format_lifetime(madfsm_path_record_get_packet_life_time(path), text);
	else
		madfsm_field_format(madfsm_layout_find_field(records->layout, column), path, 0, text);
	return text;
}

static void print_table(const struct records *records)
{
	const size_t last = G_N_ELEMENTS(columns) - 1;
	size_t widths[G_N_ELEMENTS(columns)] = { 0 };
	char text[MADFSM_FIELD_TEXT_SIZE];

	for (unsigned row = 0; row <= records->wires->len; row++)
		for (size_t i = 0; i < last; i++)
			widths[i] = MAX(widths[i], strlen(cell(records, row, columns[i], text)));
	for (unsigned row = 0; row <= records->wires->len; row++)
		for (size_t i = 0; i <= last; i++)
			printf("%-*s%s", (int)widths[i], cell(records, row, columns[i], text),
			       i < last ? "  " : "\n");
}

static enum cli_status run(struct cli *cli)
{
	struct madfsm_path_request request = { .flags = get_multi ? MADFSM_PATH_GET_MULTI : 0 };
	g_auto(Records) records = records_make(madfsm_path_record_layout());
	bool json;

	if (!records_parse_format(format, &json) || !read_selectors(&request.match))
		return STATUS_FAILED;

	const enum cli_status status = find_paths(cli, &request, &records);
	if (json && status != STATUS_FAILED)
		records_print_json(&records, "paths");
	else if (status != STATUS_FAILED && records.wires->len)
		print_table(&records);
	return status;
}

const struct command command_path = {
	.name = "path",
	.arguments = "[FROM] TO",
	.summary = "Ask the subnet manager for the paths between two nodes",
	.help = "FROM and TO are host names, descriptions, GUIDs, GIDs, LIDs or directed routes. FROM is this\n"
		"port unless given. The best path comes first. The exit status is 1 if there is no path, and 2 if\n"
		"there is no subnet manager. A host stands for all of its adapters, and two hosts are paired by rail.\n"
		"\n"
		"Example:\n"
		"  netdisc path --sim fattree:8:2 node00017 --mtu '>1024'",
	.min_arguments = 1,
	.max_arguments = 2,
	.groups = CLI_LIVE | CLI_NAMES,
	.options = options,
	.run = run,
};
