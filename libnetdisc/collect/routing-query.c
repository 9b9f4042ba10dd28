/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The steps of a live verdict on the routing:
 *
 *	read all tables -> judge -> pause -> read the suspects -> example lanes -> all lanes -> done
 *	      ^-------------------------------------' (if they have changed)
 *
 * Each step after the judgement is taken only if the verdict so far needs it.
 */
#include <netdisc/routing-query.h>

#include "lane-reading.h"
#include "refusal.h"

#include <netdisc/table-query.h>

enum { PAUSE_MS = 1000, MOST_READINGS = 3 };

struct netdisc_routing_query {
	struct madfsm_engine *engine;
	struct netdisc_fabric *fabric;
	struct netdisc_tables *given_tables;
	struct netdisc_routing_options options;
	netdisc_routing_query_fn callback;
	void *data;

	struct netdisc_routing *routing;
	unsigned n_readings;
	bool is_cancelled, has_all_crossings;

	/* At most one of these is under way. */
	struct netdisc_table_query *table_query;
	struct lane_reading *lanes;
	madfsm_handle timer;
};

static void query_free(struct netdisc_routing_query *query)
{
	netdisc_routing_free(query->routing);
	netdisc_tables_unref(query->given_tables);
	netdisc_fabric_unref(query->fabric);
	g_free(query);
}

/* @cause may be NULL. */
static void finish(struct netdisc_routing_query *query, int error, const struct madfsm_error *cause)
{
	struct madfsm_error words = { 0 };

	if (query->is_cancelled)
		error = -ECANCELED;
	if (error == -ECANCELED)
		madfsm_error_set(&words, error, "judging the routing was cancelled");
	else if (error && cause)
		words = *cause;
	else if (error)
		explain_refusal(query->engine, error, "cannot judge the routing", &words);
	query->callback(error, error ? NULL : g_steal_pointer(&query->routing), error ? &words : NULL,
			query->data);
	query_free(query);
}

/*
 * Takes the result of a step: 1 if the step has started work whose callback continues the query, 0 if the
 * verdict is final, or a negative errno.
 */
static void end_step(struct netdisc_routing_query *query, int result)
{
	if (result <= 0)
		finish(query, result, NULL);
	else if (query->is_cancelled)
		netdisc_routing_query_cancel(query); /* the progress function asked for it during the step */
}

/* ---- Lanes ---- */

static int read_lanes(struct netdisc_routing_query *query, bool wants_all);

static void on_lanes(int error, const struct madfsm_error *cause, void *data)
{
	struct netdisc_routing_query *query = data;
	struct lane_reading *lanes = g_steal_pointer(&query->lanes);
	const bool may_learn_more = !query->has_all_crossings && !lanes->is_sa_silent;

	if (!error)
		lanes_judge(query->routing, lanes->crossings, lanes->maps, query->has_all_crossings);
	lane_reading_free(lanes);
	if (error)
		finish(query, error, cause);
	else
		end_step(query, may_learn_more ? read_lanes(query, true) : 0);
}

static int read_lanes(struct netdisc_routing_query *query, bool wants_all)
{
	struct netdisc_routing *routing = query->routing;
	g_autoptr(GArray) crossings = NULL;
	struct madfsm_group *group = NULL;

	if (!routing->summary.unchecked_cycles)
		return 0;

	int r = (wants_all ? crossings_find_all : crossings_find_examples)(routing, &query->options,
									   &crossings);
	if (r == -E2BIG) {
		routing->why_unchecked = "too many paths take it to ask the SA for all their SLs";
		return 0;
	}
	r = r ?: madfsm_group_start(query->engine, on_lanes, query, &group);
	if (r < 0)
		return r;
	query->has_all_crossings = wants_all;
	query->lanes = lane_reading_start(query->engine, group, routing, &query->options,
					  g_steal_pointer(&crossings));
	return 1;
}

/* ---- Tables ---- */

static void report_progress(size_t blocks, size_t total, void *data)
{
	struct netdisc_routing_query *query = data;

	if (!query->options.progress(NETDISC_ROUTING_STEP_READING_TABLES, blocks, MAX(blocks, total),
				     query->options.data))
		netdisc_routing_query_cancel(query);
}

/* @switches is NULL for all. */
static int read_tables(struct netdisc_routing_query *query, const GArray *switches,
		       netdisc_table_query_fn callback)
{
	const struct netdisc_table_query_options options = {
		.switches = switches ? (const uint64_t *)switches->data : NULL,
		.n_switches = switches ? switches->len : 0,
		.progress = query->options.progress ? report_progress : NULL,
	};

	return netdisc_table_query_start(query->engine, query->fabric, &options, callback, query,
					 &query->table_query)
		       ?: 1;
}

/* An entry that one of the readings lacks is no sign of a change. */
static bool has_changed(const struct netdisc_tables *before, const struct netdisc_tables *now)
{
	for (size_t i = 0; i < netdisc_tables_count_switches(now); i++) {
		const struct table_row *new = now->rows->pdata[i], *old = tables_find_row(before, new->guid);

		for (unsigned lid = 1; old && lid < MAX(old->n_lids, new->n_lids); lid++) {
			const int was = table_row_get_port(old, lid), is = table_row_get_port(new, lid);

			if (was != is && was >= 0 && is >= 0)
				return true;
		}
	}
	return false;
}

static void on_tables(int error, const struct netdisc_tables *tables, const struct madfsm_error *cause,
		      void *data);

static void on_suspects(int error, const struct netdisc_tables *tables, const struct madfsm_error *cause,
			void *data)
{
	struct netdisc_routing_query *query = data;

	query->table_query = NULL;
	if (error) {
		finish(query, error, cause);
	} else if (!has_changed(query->routing->network.tables, tables)) {
		end_step(query, read_lanes(query, false));
	} else if (query->n_readings == MOST_READINGS) {
		query->routing->is_unsettled = true;
		finish(query, 0, NULL);
	} else {
		g_clear_pointer(&query->routing, netdisc_routing_free);
		end_step(query, read_tables(query, NULL, on_tables));
	}
}

static void on_pause_over(int error, void *data)
{
	struct netdisc_routing_query *query = data;
	g_autoptr(GArray) suspects = routing_list_suspects(query->routing);

	query->timer = 0;
	end_step(query, error ?: read_tables(query, suspects, on_suspects));
}

static int pause_if_suspect(struct netdisc_routing_query *query)
{
	if (!query->routing->summary.unreachable_pairs && !query->routing->cycles->len)
		return 0;
	return madfsm_engine_add_timer(query->engine, PAUSE_MS, on_pause_over, query, &query->timer) ?: 1;
}

static void on_tables(int error, const struct netdisc_tables *tables, const struct madfsm_error *cause,
		      void *data)
{
	struct netdisc_routing_query *query = data;

	query->table_query = NULL;
	query->n_readings++;
	if (error)
		finish(query, error, cause);
	else
		end_step(query, netdisc_routing_new(query->fabric, tables, &query->options, &query->routing)
					?: pause_if_suspect(query));
}

static void on_given_tables(int error, void *data)
{
	struct netdisc_routing_query *query = data;

	query->timer = 0;
	error = error
			?: netdisc_routing_new(query->fabric, query->given_tables, &query->options,
					       &query->routing);
	end_step(query, error ?: read_lanes(query, false));
}

int netdisc_routing_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				const struct netdisc_tables *tables,
				const struct netdisc_routing_options *options,
				netdisc_routing_query_fn callback, void *data,
				struct netdisc_routing_query **ret)
{
	if (!callback || (options && !routing_options_are_valid(options)))
		return -EINVAL;

	struct netdisc_routing_query *query = g_new(struct netdisc_routing_query, 1);
	*query = (struct netdisc_routing_query){
		.engine = engine,
		.fabric = netdisc_fabric_ref(fabric),
		.given_tables = netdisc_tables_ref(tables),
		.options = options ? *options : (struct netdisc_routing_options){ 0 },
		.callback = callback,
		.data = data,
	};

	const int r = tables ? madfsm_engine_add_timer(engine, 0, on_given_tables, query, &query->timer)
			     : read_tables(query, NULL, on_tables);
	if (r < 0) {
		query_free(query);
		return r;
	}
	if (ret)
		*ret = query;
	return 0;
}

void netdisc_routing_query_cancel(struct netdisc_routing_query *query)
{
	query->is_cancelled = true;
	if (query->table_query)
		netdisc_table_query_cancel(query->table_query);
	else if (query->lanes)
		madfsm_group_cancel(query->lanes->group);
	else if (query->timer)
		madfsm_engine_cancel(query->engine, query->timer);
}
