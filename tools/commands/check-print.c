/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints what netdisc check has found. */
#include "check.h"
#include "json-writer.h"
#include "lines.h"

#include <netdisc/names.h>

static enum check_level get_level(const struct check *check, const struct netdisc_finding *finding)
{
	if (finding->kind == NETDISC_FINDING_UNCHECKED)
		return LEVEL_UNCHECKED;
	if (check->ignored >> finding->kind & 1)
		return LEVEL_IGNORED;
	return netdisc_finding_kind_is_warning(finding->kind) ? LEVEL_WARNING : LEVEL_FINDING;
}

size_t check_count(const struct check *check, enum check_level level)
{
	const struct netdisc_finding *finding;
	size_t number = 0;

	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++)
		number += get_level(check, finding) == level;
	return number;
}

/* Releases @object. */
static void put_object(struct json_writer *json, char *object)
{
	json_put_ready(json, NULL, object);
	free(object);
}

static void put_findings(struct json_writer *json, const char *key, const struct check *check,
			 enum check_level level)
{
	const struct netdisc_finding *finding;

	json_open_array(json, key);
	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++)
		if (get_level(check, finding) == level)
			put_object(json, netdisc_finding_to_json_full(finding));
	for (unsigned i = 0; level == LEVEL_UNCHECKED && i < check->unchecked->len; i++)
		put_object(json, netdisc_finding_to_json(&(struct netdisc_finding){
					 NETDISC_FINDING_UNCHECKED, check->unchecked->pdata[i] }));
	json_close_array(json);
}

static void put_counters(struct json_writer *json, const struct check *check)
{
	const struct netdisc_port_counters *port;

	json_open_array(json, "counters");
	for (size_t i = 0; (port = netdisc_counters_get(check->readings.latest, i)); i++) {
		const struct netdisc_node *node = netdisc_fabric_find_node(check->fabric, port->guid);

		json_open_object(json, NULL);
		json_put_place(json, "at", port->guid, netdisc_node_get_name(node), port->port);
		readings_put_json(json, port);
		json_close_object(json);
	}
	json_close_array(json);
}

static void print_json(const struct check *check)
{
	struct json_writer *json = json_begin(stdout, JSON_DENSE_ROWS);

	put_findings(json, "findings", check, LEVEL_FINDING);
	put_findings(json, "warnings", check, LEVEL_WARNING);
	put_findings(json, "unchecked", check, LEVEL_UNCHECKED);
	for (unsigned i = 0; i < check->members->len; i++)
		json_put_members(json, check->members->pdata[i]);
	if (check->wants_counters)
		put_counters(json, check);
	json_end(json);
}

/* ---- Text ---- */

enum {
	MAX_LINES = 32, /* of the summary, findings and warnings together, so that they fit a screen */
	MIN_LINES_OF_KIND = 2,
	MAX_KINDS = 64,
};

/* The findings of one kind. */
struct section {
	GPtrArray *findings;
	unsigned n_lines;
};

/* Findings that share a line get the same pointer. */
static const char *get_line(const struct check *check, const struct netdisc_finding *finding)
{
	return check->options->all ? finding->text : finding->summary ?: finding->text;
}

static bool begins_line(const struct check *check, const GPtrArray *findings, unsigned index)
{
	return !index ||
	       get_line(check, findings->pdata[index]) != get_line(check, findings->pdata[index - 1]);
}

static unsigned list_sections(const struct check *check, struct section sections[MAX_KINDS])
{
	g_autoptr(GPtrArray) sorted = lines_sort_findings(check->findings);
	enum netdisc_finding_kind kind = 0;
	unsigned n_sections = 0;

	for (unsigned i = 0; i < sorted->len; i++) {
		const struct netdisc_finding *finding = sorted->pdata[i];

		if (get_level(check, finding) > LEVEL_WARNING)
			continue;
		if (!n_sections || finding->kind != kind)
			sections[n_sections++] = (struct section){ g_ptr_array_new() };
		kind = finding->kind;

		struct section *section = &sections[n_sections - 1];
		g_ptr_array_add(section->findings, (void *)finding);
		section->n_lines += begins_line(check, section->findings, section->findings->len - 1);
	}
	return n_sections;
}

/* The most lines that one kind may take. */
static unsigned share_lines(const struct check *check, const struct section *sections, unsigned n_sections)
{
	const unsigned room = MAX_LINES - MIN(check->summary->len, MAX_LINES);
	unsigned needs[MAX_KINDS] = { 0 };

	for (unsigned i = 0; i < n_sections; i++)
		needs[i] = sections[i].n_lines;
	return check->options->all ? G_MAXUINT : lines_share(needs, n_sections, room, MIN_LINES_OF_KIND);
}

static void print_rest(const GPtrArray *findings, unsigned first)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	const struct netdisc_finding *finding = findings->pdata[first];

	printf("%s: %u more", netdisc_finding_kind_get_name(finding->kind), findings->len - first);
	for (unsigned i = first; i < findings->len; i++) {
		finding = findings->pdata[i];
		if (finding->port)
			g_ptr_array_add(nodes, (void *)netdisc_port_get_node(finding->port));
	}

	g_autofree char *names =
		netdisc_nodes_fold((const struct netdisc_node *const *)nodes->pdata, nodes->len);
	printf("%s%s; --all lists them\n", nodes->len ? ", at " : "", names);
}

static void print_section(const struct check *check, const struct section *section, unsigned max_lines)
{
	for (unsigned i = 0, n_lines = 0; i < section->findings->len; i++) {
		const struct netdisc_finding *finding = section->findings->pdata[i];

		if (!begins_line(check, section->findings, i))
			continue;
		if (++n_lines == max_lines && section->n_lines > max_lines) {
			print_rest(section->findings, i);
			return;
		}
		printf("%s: %s\n", netdisc_finding_kind_get_name(finding->kind), get_line(check, finding));
	}
}

static void print_text(const struct check *check)
{
	struct section sections[MAX_KINDS];
	const unsigned n_sections = list_sections(check, sections);
	const unsigned max_lines = share_lines(check, sections, n_sections);

	for (unsigned i = 0; i < check->summary->len; i++)
		puts(check->summary->pdata[i]);
	for (unsigned i = 0; i < n_sections; i++) {
		print_section(check, &sections[i], max_lines);
		g_ptr_array_unref(sections[i].findings);
	}
}

static void print_unchecked(const struct check *check)
{
	const struct netdisc_finding *finding;
	const char *last = NULL;

	for (size_t i = 0; (finding = netdisc_findings_get(check->findings, i)); i++) {
		const char *line = get_line(check, finding);

		if (finding->kind == NETDISC_FINDING_UNCHECKED && line != last)
			cli_warn("not checked: %s", line);
		last = line;
	}
	for (unsigned i = 0; i < check->unchecked->len; i++)
		cli_warn("not checked: %s", (const char *)check->unchecked->pdata[i]);
}

/* Whether the text gives some findings or warnings one line between them. */
static bool is_folded(const struct check *check)
{
	const struct netdisc_finding *finding;
	const char *last = NULL;

	for (size_t i = 0; !check->is_json && (finding = netdisc_findings_get(check->findings, i)); i++) {
		if (get_level(check, finding) == LEVEL_IGNORED)
			continue;
		if (get_line(check, finding) == last)
			return true;
		last = get_line(check, finding);
	}
	return false;
}

static void print_totals(const struct check *check, const char *hint)
{
	size_t n_findings = check_count(check, LEVEL_FINDING);
	size_t n_nodes = netdisc_fabric_count_nodes(check->fabric),
	       n_links = netdisc_fabric_count_links(check->fabric);

	const size_t n_warnings = check_count(check, LEVEL_WARNING);
	g_autofree char *warnings = g_strdup_printf(" and %zu warning%s", n_warnings, cli_plural(n_warnings));
	cli_warn("%zu finding%s%s in %zu node%s and %zu link%s%s", n_findings, cli_plural(n_findings),
		 n_warnings ? warnings : "", n_nodes, cli_plural(n_nodes), n_links, cli_plural(n_links),
		 hint);
}

void check_print_totals(const struct check *check)
{
	print_totals(check, "");
}

void check_print(const struct check *check)
{
	if (check->is_json)
		print_json(check);
	else
		print_text(check);
	fflush(stdout);
	print_unchecked(check);
	print_totals(check, is_folded(check) ? "; --all gives each its own line" : "");
}
