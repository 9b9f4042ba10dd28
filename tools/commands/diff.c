/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc diff: what happened between two fabrics. */
#include "compare.h"
#include "firmware.h"
#include "json-writer.h"
#include "kinds.h"

#include <netdisc/check.h>

#include <unistd.h>

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_DOT, FORMAT_DOT_PROBLEMS };

/* The ANSI codes of a terminal's text colours. */
enum colour { RED = 31, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

static const char *format_name;
static GPtrArray *ignored_lists;

static const struct cli_option options[] = {
	{ "format", "FORMAT", "text (default), json, dot or dot-problems", .text = &format_name },
	{ "ignore", "KIND,...", "Leave out these kinds of change", .list = &ignored_lists },
	{ 0 },
};

static bool wants_colour(void)
{
	const char *no_colour = g_getenv("NO_COLOR");

	return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
	       g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static enum colour colour_of(enum netdisc_change_kind kind)
{
	switch (kind) {
	case NETDISC_CHANGE_NODE_ADDED:
	case NETDISC_CHANGE_LINK_ADDED:
		return GREEN;
	case NETDISC_CHANGE_NODE_REMOVED:
	case NETDISC_CHANGE_LINK_REMOVED:
		return RED;
	case NETDISC_CHANGE_LID:
	case NETDISC_CHANGE_DESCRIPTION:
	case NETDISC_CHANGE_FIRMWARE:
		return CYAN;
	default:
		return YELLOW;
	}
}

/* Frees @words. */
static void print_line(const char *kind, bool coloured, enum colour colour, char *words)
{
	if (coloured)
		printf("\033[1;%dm%-14s\033[0m %s\n", colour, kind, words);
	else
		printf("%-14s %s\n", kind, words);
	free(words);
}

static void print_text(const Diff *diff)
{
	const bool coloured = wants_colour();
	const struct netdisc_change *change;
	const struct netdisc_gap *gap;

	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++) {
		enum netdisc_change_kind kind = netdisc_change_get_kind(change);

		print_line(netdisc_change_kind_get_name(kind), coloured, colour_of(kind),
			   netdisc_change_describe(change));
	}
	for (size_t i = 0; (gap = netdisc_diff_get_unseen(diff, i)); i++)
		print_line("unseen", coloured, MAGENTA, netdisc_gap_describe(gap));
}

static void print_json(const Diff *diff)
{
	struct json_writer *json = json_begin(stdout, JSON_ROWS);

	json_open_array(json, "changes");
	for (size_t i = 0; i < netdisc_diff_count_changes(diff); i++) {
		g_autofree char *change = netdisc_change_to_json(netdisc_diff_get_change(diff, i));

		json_put_ready(json, NULL, change);
	}
	json_close_array(json);
	json_open_array(json, "unseen");
	for (size_t i = 0; i < netdisc_diff_count_unseen(diff); i++) {
		g_autofree char *gap = netdisc_gap_to_json(netdisc_diff_get_unseen(diff, i));

		json_put_ready(json, NULL, gap);
	}
	json_close_array(json);
	json_end(json);
}

/* The nodes and ports of the new fabric whose links came with a change, and so have no change of state. */
static GHashTable *list_arrivals(const Diff *diff)
{
	GHashTable *arrivals = g_hash_table_new(NULL, NULL);
	const struct netdisc_change *change;

	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++) {
		const enum netdisc_change_kind kind = netdisc_change_get_kind(change);

		if (kind == NETDISC_CHANGE_NODE_ADDED || kind == NETDISC_CHANGE_NODE_REPLACED)
			g_hash_table_add(arrivals, (void *)netdisc_change_get_node(change, NETDISC_NEW));
		else if (kind == NETDISC_CHANGE_LINK_ADDED || kind == NETDISC_CHANGE_LINK_MOVED)
			g_hash_table_add(arrivals, (void *)netdisc_change_get_port(change, NETDISC_NEW));
	}
	return arrivals;
}

static bool has_arrived(GHashTable *arrivals, const struct netdisc_port *port)
{
	return g_hash_table_contains(arrivals, port) ||
	       g_hash_table_contains(arrivals, netdisc_port_get_node(port));
}

static void mention_inactive_arrivals(const Diff *diff)
{
	g_autoptr(GHashTable) arrivals = list_arrivals(diff);
	const struct netdisc_finding *finding, *first = NULL;
	size_t count = 0;

	if (!g_hash_table_size(arrivals))
		return;

	struct netdisc_findings *findings = netdisc_findings_new(netdisc_diff_get_fabric(diff, NETDISC_NEW));
	netdisc_check_links(findings);
	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		/* A finding without a port is about all links. */
		if (finding->kind != NETDISC_FINDING_LINK_NOT_ACTIVE ||
		    (finding->port && !has_arrived(arrivals, finding->port) &&
		     !has_arrived(arrivals, netdisc_port_get_peer(finding->port))))
			continue;
		first = first ?: finding;
		count++;
	}
	if (first)
		cli_warn("%s", first->text);
	if (count > 1)
		cli_warn("%zu new links are not active; 'netdisc check' lists them", count);
	netdisc_findings_free(findings);
}

/* A write that fails is reported at the end of the program. */
static enum cli_status report(const struct comparison *comparison, const Diff *diff, enum format format)
{
	if (format == FORMAT_TEXT)
		print_text(diff);
	else if (format == FORMAT_JSON)
		print_json(diff);
	else if (format == FORMAT_DOT)
		netdisc_diff_write_dot(diff, stdout, NULL);
	else
		netdisc_diff_write_dot_problems(diff, stdout, NULL);
	fflush(stdout);
	mention_inactive_arrivals(diff);

	/* The diff may lack a node whose GUID is shared, so the warnings use the fabric as it was read. */
	const enum cli_status status =
		cli_report_problems(comparison->newer, netdisc_diff_get_fabric(diff, NETDISC_OLD));
	return comparison_conclude(comparison, diff) ?: status;
}

static Fabric *scan(struct cli *cli, const struct comparison *comparison)
{
	g_autoptr(Fabric) fabric = cli_scan(cli, NULL);

	if (fabric && comparison_needs_firmware(comparison) && !firmware_read(cli, &fabric))
		return NULL;
	return g_steal_pointer(&fabric);
}

static enum cli_status run(struct cli *cli)
{
	static const char *const formats[] = { "text", "json", "dot", "dot-problems", NULL };
	const char *new_name = cli->arguments[1];
	struct comparison comparison = { .old_name = cli->arguments[0], .new_name = new_name };
	g_autoptr(Fabric) older = NULL, newer = NULL;
	unsigned format;

	if (!cli_parse_choice("--format", format_name, formats, &format) ||
	    !kinds_parse_either(ignored_lists, NULL, &comparison.ignored))
		return STATUS_FAILED;
	if (new_name && !cli_check_no_scan(cli, new_name))
		return STATUS_FAILED;

	comparison.older = older = cli_load(cli, comparison.old_name);
	if (!older)
		return STATUS_FAILED;
	comparison.newer = newer = new_name ? cli_load(cli, new_name) : scan(cli, &comparison);
	if (!newer)
		return STATUS_FAILED;

	g_autoptr(Diff) diff = comparison_make_diff(&comparison);
	return diff ? report(&comparison, diff, format) : STATUS_FAILED;
}

const struct command command_diff = {
	.name = "diff",
	.arguments = "OLD [NEW]",
	.summary = "Say what changed between two fabric files, or since one",
	.help = "Without NEW, OLD is compared with the live fabric. Each physical event is one change:\n"
		"node-added, node-removed, node-replaced, link-added, link-removed, link-moved, link-rate,\n"
		"link-state, lid or description; and where both sides have firmware, firmware or restarted.\n"
		"What did not answer is unseen, and never removed.\n"
		"The exit status is 1 for changes, and 3 for none but with part of the fabric unseen.\n"
		"\n"
		"Examples:\n"
		"  netdisc diff monday.snap tuesday.snap --ignore lid,description\n"
		"  netdisc diff monday.snap --format dot | dot -Tsvg > changes.svg\n",
	.min_arguments = 1,
	.max_arguments = 2,
	.groups = CLI_NAMES | CLI_LIVE | CLI_VIA,
	.options = options,
	.run = run,
};
