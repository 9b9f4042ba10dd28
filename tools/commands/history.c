/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc history: a store's events, its flapping links, and the fabric as it was. */
#include "history.h"

#include "date.h"
#include "json-writer.h"

#include <netdisc/names.h>

#include <inttypes.h>

static struct {
	const char *store, *since, *until, *node, *at, *prune;
	bool flaps, all;
} typed;

static const struct cli_option options[] = {
	{ "store", "FILE", "The store that netdisc watch keeps", .text = &typed.store },
	{ "since", "TIME", "Leave out what happened before TIME", .text = &typed.since },
	{ "until", "TIME", "Leave out what happened after TIME", .text = &typed.until },
	{ "node", "NODE", "Only what concerns NODE or its cables", .text = &typed.node },
	ALL_EVENTS_OPTION(&typed.all),
	{ "flaps", NULL, "Rank the links by how often they went down", .flag = &typed.flaps },
	{ "at", "TIME", "Write the fabric as it was at TIME", .text = &typed.at },
	{ "prune", "TIME", "Delete the history before TIME", .text = &typed.prune },
	{ 0 },
};

/* ---- Events and flaps ---- */

struct listing {
	enum event_style style;
	int64_t lead; /* the id of the last listed event that is not folded into another */
};

/* An event is folded only into one that was selected too. */
static bool print_event(const struct stored_event *event, void *data)
{
	struct listing *listing = data;
	const bool needs_line = listing->style == EVENTS_FOLDED && event->folded_into != listing->lead;
	g_autofree char *line = format_event_line(event, needs_line ? EVENTS_ALL : listing->style);

	if (!event->folded_into)
		listing->lead = event->id;
	return line && fputs(line, stdout) != EOF;
}

static const char *find_name(const Fabric *nodes, uint64_t guid)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(nodes, guid);

	return node ? netdisc_node_get_name(node) : "?";
}

char *history_describe_place(const Fabric *nodes, uint64_t guid, unsigned number)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(nodes, guid);
	const struct netdisc_port *port = node ? netdisc_node_get_port(node, number) : NULL;

	return port ? netdisc_port_describe(port) : g_strdup_printf("0x%016" PRIx64 " port %u", guid, number);
}

static void print_flaps_text(const struct flaps *flaps, void *nodes)
{
	g_autofree char *last = date_format(flaps->last_ms);
	g_autofree char *near = history_describe_place(nodes, flaps->guids[0], flaps->ports[0]);
	g_autofree char *far = history_describe_place(nodes, flaps->guids[1], flaps->ports[1]);

	printf("%5" PRIu64 "  %s to %s, last at %s\n", flaps->times, near, far, last);
}

static void print_flaps_json(const struct flaps *flaps, void *nodes)
{
	g_autofree char *last = date_format(flaps->last_ms);
	struct json_writer *json = json_begin(stdout, JSON_ONE_LINE);

	json_put_number(json, "flaps", flaps->times);
	json_put_string(json, "last", last);
	json_open_array(json, "ends");
	for (size_t i = 0; i < G_N_ELEMENTS(flaps->guids); i++)
		json_put_place(json, NULL, flaps->guids[i], find_name(nodes, flaps->guids[i]),
			       flaps->ports[i]);
	json_close_array(json);
	json_end(json);
}

static Fabric *read_all_nodes(struct cli *cli, struct store *store)
{
	g_autoptr(Fabric) nodes = store_read_all_nodes(store);

	return nodes ? cli_apply_names(cli, nodes) : NULL;
}

/* "now" is after the last sweep, even if a wrong clock has dated that later. */
static bool parse_end(const char *what, const char *text, int64_t *ret_ms)
{
	*ret_ms = STORE_NOW;
	return !g_strcmp0(text, "now") || date_parse(what, text, ret_ms);
}

/* An adapter's events are not folded, because the line that would stand for them may not name the adapter. */
static bool selects_adapter(const Fabric *nodes, const struct selection *selection)
{
	for (size_t i = 0; i < selection->n_nodes; i++) {
		const struct netdisc_node *node = netdisc_fabric_find_node(nodes, selection->nodes[i].guid);

		if (node && netdisc_node_get_type(node) != NETDISC_NODE_SWITCH)
			return true;
	}
	return false;
}

static bool list(struct cli *cli, struct store *store)
{
	struct selection selection = { .since_ms = INT64_MIN, .now_ms = date_now_ms() };
	const bool is_json = cli_get_format(cli) == NETDISC_FORMAT_JSON;
	g_autoptr(GArray) selected = NULL;
	g_autoptr(Fabric) nodes = NULL;

	if (!date_parse("--since", typed.since, &selection.since_ms) ||
	    !parse_end("--until", typed.until, &selection.until_ms) ||
	    ((typed.node || typed.flaps) && !(nodes = read_all_nodes(cli, store))) ||
	    (typed.node && !(selected = history_find_nodes(cli, store, nodes, typed.node))))
		return false;
	selection.nodes = selected ? (const void *)selected->data : NULL;
	selection.n_nodes = selected ? selected->len : 0;
	if (typed.flaps)
		return store_rank_flaps(store, &selection, is_json ? print_flaps_json : print_flaps_text,
					nodes) == 0;

	struct listing listing = { choose_event_style(is_json,
						      typed.all || selects_adapter(nodes, &selection)) };
	return store_list_events(store, &selection, print_event, &listing) == 0;
}

/* ---- Pruning ---- */

static bool prune(struct store *store, int64_t time_ms)
{
	const struct cutoff cutoff = { date_is_age(typed.prune) ? CUTOFF_AGE : CUTOFF_DATE, time_ms,
				       date_now_ms() };
	uint64_t n_spared;

	if (store_prune(store, &cutoff, &n_spared) < 0)
		return false;
	warn_of_spared_events(&cutoff, n_spared);
	return true;
}

/* ---- The command ---- */

static bool check_options(const struct cli *cli)
{
	bool selects = typed.since || typed.until || typed.node || typed.all || typed.flaps;

	if (selects + !!typed.at + !!typed.prune > 1)
		cli_warn(
			"--at and --prune each stand alone, without --since, --until, --node, --all or --flaps");
	else if (!typed.at && strcmp(cli_get_output(cli), "-") != 0)
		cli_warn("-o is for the fabric of --at TIME; redirect a list with > instead");
	else if (!typed.at && cli_get_format(cli) != NETDISC_FORMAT_TEXT &&
		 cli_get_format(cli) != NETDISC_FORMAT_JSON)
		cli_warn("a list is text or json; for the fabric in this format, add --at TIME");
	else if (store_is_at(typed.store, cli_get_output(cli)))
		cli_warn("-o would replace the store; name another file");
	else
		return true;
	return false;
}

static enum cli_status run(struct cli *cli)
{
	int64_t time_ms = 0;

	if (!check_options(cli) ||
	    !parse_end(typed.at ? "--at" : "--prune", typed.at ?: typed.prune, &time_ms))
		return STATUS_FAILED;

	g_autoptr(Store) store = open_store_or_warn(typed.store, typed.prune ? STORE_PRUNE : STORE_READ);
	if (!store)
		return STATUS_FAILED;

	enum cli_status status;
	if (typed.at)
		status = history_write_fabric(cli, store, typed.store, time_ms);
	else if (typed.prune)
		status = prune(store, time_ms) ? STATUS_CLEAN : STATUS_FAILED;
	else
		status = list(cli, store) ? STATUS_CLEAN : STATUS_FAILED;
	warn_of_store_failure(store);
	return status;
}

const struct command command_history = {
	.name = "history",
	.summary = "List what netdisc watch recorded, or give back the fabric as it was",
	.help = "TIME is like 2026-03-01T14:05:09Z, '2026-03-01 14:05' or 14:05 in local time, now,\n"
		"or an age: 90s, 15m, 2h, 7d. Lists are text, or one JSON object a line.\n"
		"\n"
		"Examples:\n"
		"  netdisc history --store fabric.db --since 2h --node leaf07\n"
		"  netdisc history --store fabric.db --since 7d --flaps\n"
		"  netdisc history --store fabric.db --at '2026-03-01 14:05' -o then.snap\n",
	.groups = CLI_NAMES | CLI_FABRIC_OUTPUT,
	.options = options,
	.run = run,
};
