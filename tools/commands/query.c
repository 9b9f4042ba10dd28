/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc query: any attribute or record, by its name or its number. */
#include "query.h"

static const char *format;
static bool show_keys;

static const struct cli_option options[] = {
	TEXT_OR_JSON_OPTION(&format),
	{ "show-keys", NULL, "Print management and service keys", .flag = &show_keys },
	{ 0 },
};

static const struct madfsm_layout *find_layout(const char *name)
{
	const struct madfsm_layout *layout = madfsm_layout_find(name);

	if (layout)
		return layout;

	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (size_t i = 0; (layout = madfsm_layout_at(i)); i++)
		g_ptr_array_add(names, (void *)madfsm_layout_get_name(layout));
	report_unknown("there is no attribute", name, names);
	return NULL;
}

/* Whether a node has this attribute for each "port", for each "block", or just once (NULL). */
static const char *place_of(const struct madfsm_layout *layout)
{
	if (madfsm_layout_get_modifier(layout) == MADFSM_MODIFIER_BLOCK)
		return "block";
	if (madfsm_layout_get_modifier(layout) == MADFSM_MODIFIER_PORT ||
	    madfsm_layout_find_field(layout, "PortSelect"))
		return "port";
	return NULL;
}

static bool read_place(struct query *query, const char *value)
{
	const char *place = query->found.place;
	uint64_t number;

	if (query->has_place) {
		cli_warn("the %s is given twice", place);
		return false;
	}
	if (!cli_parse_number(place, value, 0, strcmp(place, "port") ? UINT32_MAX : UINT8_MAX, &number))
		return false;
	query->has_place = true;
	query->place = (uint32_t)number;
	return true;
}

static bool is_term(const char *argument)
{
	return g_regex_match_simple("^[][\\w]+=", argument, G_REGEX_RAW, 0);
}

static bool read_term(struct query *query, const char *argument)
{
	g_auto(GStrv) parts = g_strsplit(argument, "=", 2);
	const struct madfsm_field *field = madfsm_layout_find_field(query->filter.layout, parts[0]);
	const bool is_place = field ? !strcmp(madfsm_field_get_name(field), "PortSelect")
				    : query->found.place && !g_ascii_strcasecmp(parts[0], query->found.place);

	return is_place ? read_place(query, parts[1])
			: filter_add(&query->filter, argument, parts[0], parts[1]);
}

static enum cli_status ask(struct query *query)
{
	const struct madfsm_layout *layout = query->filter.layout;

	if (layout == madfsm_inform_info_layout())
		return cli_fail(
			"InformInfo is only ever written, to subscribe; InformInfoRecord lists the subscriptions");
	if (madfsm_layout_get_class(layout) == MADFSM_CLASS_SMP || layout == madfsm_notice_layout())
		return query_smp(query);
	if (madfsm_layout_get_class(layout) == MADFSM_CLASS_PERF ||
	    madfsm_layout_get_class(layout) == MADFSM_CLASS_MLNX ||
	    (layout == madfsm_class_port_info_layout() && query->node))
		return query_perf(query);
	return query_sa(query);
}

static enum cli_status answer(struct query *query, char *const *terms, size_t n_terms, bool json)
{
	for (size_t i = 0; i < n_terms; i++)
		if (!read_term(query, terms[i]))
			return STATUS_FAILED;

	enum cli_status status = ask(query);
	if (status == STATUS_FAILED)
		return status;
	if (status == STATUS_CLEAN && !query->found.wires->len) {
		cli_warn("no %s matches", madfsm_layout_get_name(query->found.layout));
		status = STATUS_FINDINGS;
	}
	if (json)
		records_print_json(&query->found, "records");
	else
		records_print_text(&query->found);
	return status;
}

static enum cli_status query_name(struct query *query, char *const *terms, size_t n_terms, bool json)
{
	const struct madfsm_layout *layout = find_layout(query->cli->arguments[0]);

	if (!layout)
		return STATUS_FAILED;
	query->filter = filter_make(layout);
	query->found = records_make(layout == madfsm_multi_path_record_layout() ? madfsm_path_record_layout()
										: layout);
	query->found.place = place_of(layout);
	query->found.show_keys = show_keys;

	const enum cli_status status = answer(query, terms, n_terms, json);
	filter_clear(&query->filter);
	records_clear(&query->found);
	return status;
}

static enum cli_status run(struct cli *cli)
{
	const bool has_node = cli->n_arguments > 1 && !is_term(cli->arguments[1]);
	struct query query = { .cli = cli, .node = has_node ? cli->arguments[1] : NULL };
	char *const *terms = cli->arguments + 1 + has_node;
	const size_t n_terms = cli->n_arguments - 1 - has_node;
	bool json;

	if (!records_parse_format(format, &json))
		return STATUS_FAILED;
	for (size_t i = 0; i < n_terms; i++)
		if (!is_term(terms[i]))
			return cli_fail(
				"'%s' is not FIELD=VALUE; only the argument after the attribute can be a NODE",
				terms[i]);
	if (g_ascii_isdigit(*cli->arguments[0]))
		return query_number(&query, terms, n_terms, show_keys, json);
	return query_name(&query, terms, n_terms, json);
}

const struct command command_query = {
	.name = "query",
	.arguments = "ATTRIBUTE [NODE] [FIELD=VALUE...]",
	.summary = "Read any attribute of a node, or any table of the subnet manager",
	.help = "An ATTRIBUTE that ends in Record, such as NodeRecord or LinkRecord, comes from the subnet\n"
		"manager, for NODE or for all. Others, such as PortInfo or PortCounters, come from NODE itself, or\n"
		"from the local node; port=N or block=N chooses one. Only what matches each FIELD=VALUE is printed,\n"
		"and the exit status is 1 if nothing does.\n"
		"\n"
		"An ATTRIBUTE that is a number is printed as bytes. It takes class= (smp by default), modifier=,\n"
		"port=, block=, oui= and version=.\n"
		"\n"
		"Examples:\n"
		"  netdisc query --sim fattree:8:2 NodeRecord NodeType=switch\n"
		"  netdisc query --sim fattree:8:2 PortInfo leaf03 port=1\n"
		"  netdisc query --sim fattree:8:2 0x12 leaf03 class=perf port=1",
	.min_arguments = 1,
	.max_arguments = G_MAXUINT,
	.groups = CLI_LIVE | CLI_NAMES,
	.options = options,
	.run = run,
};
