/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc check --routing: the verdict on the forwarding tables, from the fabric, a snapshot or a dump. */
#include "check.h"
#include "dump.h"

#include <netdisc/routing-query.h>

typedef struct netdisc_routing Routing;

static bool is_wanted(const struct check *check)
{
	return check->options->routing || check->options->tables || check->options->all_lids;
}

bool check_prepare_routing(struct check *check)
{
	return !is_wanted(check) ||
	       cli_check_source_of_tables(check->cli, check->options->tables, check->path);
}

static bool show_progress(enum netdisc_routing_step step, size_t done, size_t total, void *data G_GNUC_UNUSED)
{
	static const char *const steps[] = {
		[NETDISC_ROUTING_STEP_FOLLOWING] = "following the paths",
		[NETDISC_ROUTING_STEP_READING_TABLES] = "reading the forwarding tables",
		[NETDISC_ROUTING_STEP_READING_LANES] = "reading the virtual lanes",
	};

	cli_show_step("%s: %zu%%", steps[step], done * 100 / MAX(total, 1));
	return true;
}

static void on_judged(int error, Routing *routing, const struct madfsm_error *cause, void *data)
{
	cli_end_wait(data, error, cause, routing);
}

static Routing *judge_live(const struct check *check, const Tables *tables,
			   const struct netdisc_routing_options *options)
{
	struct madfsm_engine *engine = cli_open(check->cli, 0);
	struct cli_wait wait = { 0 };

	if (!engine)
		return NULL;

	const int started =
		netdisc_routing_query_start(engine, check->fabric, tables, options, on_judged, &wait, NULL);
	if (cli_await(check->cli, &wait, started, "judge the routing") < 0)
		cli_report_failure(check->cli, wait.error, wait.cause.message);
	return wait.result;
}

static Routing *judge(const struct check *check, const Tables *tables)
{
	const struct netdisc_routing_options options = {
		.flags = check->options->all_lids ? NETDISC_ROUTING_ALL_LIDS : 0,
		.structure = check->structure,
		.progress = show_progress,
	};
	Routing *routing = NULL;

	if (!check->path && !cli_is_via_sa(check->cli))
		return judge_live(check, tables, &options);
	if (!tables && !cli_check_has_tables(check->survey, check->path))
		return NULL;
	cli_end_on_signal();

	const int result = netdisc_routing_new(check->fabric, tables, &options, &routing);
	cli_clear_progress();
	if (result < 0)
		cli_warn("cannot judge the routing: %s", g_strerror(-result));
	return routing;
}

static void add_verdict(struct check *check, const Routing *routing)
{
	const size_t n_unchecked = check_count(check, LEVEL_UNCHECKED);
	g_autofree char *text = netdisc_routing_describe(routing), *json = netdisc_routing_to_json(routing);

	if (*text)
		g_ptr_array_add(check->summary, g_strdup(g_strchomp(text)));
	g_ptr_array_add(check->members, g_strdup_printf("{\"routing\":%s}", json));
	netdisc_check_routing(check->findings, routing);
	check->has_gaps |= check_count(check, LEVEL_UNCHECKED) > n_unchecked;
}

bool check_routing(struct check *check)
{
	const char *dump = check->options->tables;

	if (!is_wanted(check))
		return true;

	g_autoptr(Tables) tables =
		dump ? cli_load_dump(dump, check->fabric) : netdisc_tables_ref(check->survey->tables);
	if (dump && !tables)
		return false;

	check->routing = judge(check, tables);
	if (check->routing)
		add_verdict(check, check->routing);
	return check->routing;
}
