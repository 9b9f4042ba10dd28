/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints what netdisc verify has found. */
#include "csv-writer.h"
#include "lines.h"
#include "verify.h"

typedef struct netdisc_cable_finding Finding;

static void print_line(const Finding *finding, const char *text)
{
	if (finding->is_bad_row)
		cli_warn("%s", text);
	else if (finding->kind == NETDISC_FINDING_UNCHECKED)
		cli_warn("not checked: %s", text);
	else
		printf("%s: %s\n", netdisc_finding_kind_get_name(finding->kind), text);
}

static void print_folded(const Finding *first, unsigned number)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (first->is_bad_row)
		g_string_printf(text, "%s (and %u more rows; ", first->text, number - 1);
	else
		g_string_printf(text, "%u cables, because %s (", number, first->cause);
	if (!first->is_bad_row && first->file)
		g_string_append_printf(text, "from %s:%u; ", first->file, first->line);
	print_line(first, g_string_append(text, "--all lists them)")->str);
}

static void print_text(const GPtrArray *findings, bool shows_all)
{
	g_autoptr(GPtrArray) lines = lines_fold_cables(findings);

	for (unsigned i = 0; i < (shows_all ? findings : lines)->len; i++) {
		const GPtrArray *line = shows_all ? NULL : lines->pdata[i];
		const Finding *finding = line ? line->pdata[0] : findings->pdata[i];

		if (line && line->len > 1)
			print_folded(finding, line->len);
		else
			print_line(finding, finding->text);
	}
}

static void put_json(struct json_writer *json, const GPtrArray *findings)
{
	for (unsigned i = 0; i < findings->len; i++) {
		g_autofree char *object = netdisc_cable_finding_to_json(findings->pdata[i]);

		json_put_ready(json, NULL, object);
	}
}

/* The last of @by_kind holds the unchecked cables. */
static void print_json(GPtrArray *const *by_kind)
{
	struct json_writer *json = json_begin(stdout, JSON_DENSE_ROWS);

	json_open_array(json, "findings");
	for (size_t i = 0; i < N_CABLE_KINDS - 1; i++)
		put_json(json, by_kind[i]);
	json_close_array(json);
	json_open_array(json, "unchecked");
	put_json(json, by_kind[N_CABLE_KINDS - 1]);
	json_close_array(json);
	json_end(json);
}

static void put_csv(struct csv_writer *csv, const Finding *finding)
{
	csv_put_text(csv, netdisc_finding_kind_get_name(finding->kind));
	csv_put_text(csv, finding->at.name);
	csv_put_text(csv, finding->at.label);
	csv_put_text(csv, finding->other.name);
	csv_put_text(csv, finding->other.label);
	csv_put_text(csv, finding->planned.name);
	csv_put_text(csv, finding->planned.label);
	csv_put_text(csv, finding->file);
	if (finding->file)
		csv_put_number(csv, finding->line);
	else
		csv_put_text(csv, NULL);
	csv_put_text(csv, finding->text);
	csv_end_row(csv);
}

static void print_csv(GPtrArray *const *by_kind)
{
	struct csv_writer csv = { .stream = stdout };

	csv_put_row(&csv,
		    (const char *const[]){ "kind", "name", "port", "found_name", "found_port", "planned_name",
					   "planned_port", "file", "line", "message", NULL });
	for (size_t i = 0; i < N_CABLE_KINDS; i++)
		for (unsigned j = 0; j < by_kind[i]->len; j++)
			put_csv(&csv, by_kind[i]->pdata[j]);
}

void verify_print_totals(const Verification *verification)
{
	const size_t n_planned = netdisc_verification_count_planned(verification);
	const size_t n_inside = netdisc_verification_count_internal(verification);
	g_autoptr(GString) text = g_string_new(NULL);

	if (n_inside)
		cli_warn(
			"the plan lacks %zu link%s between switches with one system GUID, taken to be inside a director",
			n_inside, cli_plural(n_inside));
	for (size_t i = 0; i < N_CABLE_KINDS; i++) {
		g_autoptr(GPtrArray) findings = lines_select_cables(verification, lines_cable_kinds[i]);

		if (findings->len)
			g_string_append_printf(text, "%s %u %s", text->len ? "," : ";", findings->len,
					       netdisc_finding_kind_get_name(lines_cable_kinds[i]));
	}
	cli_warn("%zu of %zu cable%s as planned%s", netdisc_verification_count_correct(verification),
		 n_planned, cli_plural(n_planned), text->str);
}

void verify_print(const Verification *verification, enum table_format format, bool shows_all,
		  uint64_t ignored)
{
	GPtrArray *by_kind[N_CABLE_KINDS];

	for (size_t i = 0; i < N_CABLE_KINDS; i++)
		by_kind[i] = ignored >> lines_cable_kinds[i] & 1
				     ? g_ptr_array_new()
				     : lines_select_cables(verification, lines_cable_kinds[i]);
	if (format == TABLE_JSON)
		print_json(by_kind);
	else if (format == TABLE_CSV)
		print_csv(by_kind);
	for (size_t i = 0; format == TABLE_TEXT && i < N_CABLE_KINDS - 1; i++)
		print_text(by_kind[i], shows_all);
	fflush(stdout);
	print_text(by_kind[N_CABLE_KINDS - 1], shows_all);
	verify_print_totals(verification);
	for (size_t i = 0; i < N_CABLE_KINDS; i++)
		g_ptr_array_unref(by_kind[i]);
}
