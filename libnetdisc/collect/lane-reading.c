/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks the SA for the SLs of paths between other ports, and then the switches for their SLtoVL tables. */
#include "lane-reading.h"

#include "../graph/bfs.h"
#include "../scan/sa/table-timeout.h"

/*
 * The SA serves the whole subnet, so it gets few questions at a time. A source with many paths is asked about
 * as a whole.
 */
enum { N_PATH_ASKERS = 4, N_MAP_ASKERS = 64, LEAST_PATHS_FOR_TABLE = 8 };

/* Works through one source LID after another. */
struct path_asker {
	struct reading *reading;
	struct crossing *next, *end; /* the crossings of its source that are left */
};

struct map_asker {
	struct reading *reading;
	struct lane_map *map;
};

struct reading {
	struct lane_reading result;
	const struct netdisc_routing *routing;
	const struct netdisc_routing_options *options;
	unsigned table_timeout_ms;

	unsigned n_taken, n_busy; /* crossings, and path askers */
	bool refuses_tables;
	bool was_answered; /* the last question about a path */
	struct path_asker path_askers[N_PATH_ASKERS];

	struct netdisc_bfs *bfs;
	GHashTableIter next_map;
	unsigned n_maps_taken;
	GHashTable *silent_switches;
	struct map_asker map_askers[N_MAP_ASKERS];
};

static void report_progress(const struct reading *reading, size_t done, size_t total)
{
	const struct netdisc_routing_options *options = reading->options;

	if (options->progress &&
	    !options->progress(NETDISC_ROUTING_STEP_READING_LANES, done, total, options->data))
		madfsm_group_cancel(reading->result.group);
}

/* ---- SLtoVL ---- */

static void ask_next_map(struct map_asker *asker);

static void on_map(const struct madfsm_reply *reply, void *data)
{
	struct map_asker *asker = data;
	struct lane_map *map = asker->map;

	if (madfsm_reply_get_error(reply) < 0) {
		g_hash_table_add(asker->reading->silent_switches, map->out->node);
	} else if (!madfsm_reply_get_status(reply)) {
		for (unsigned level = 0; level < N_SERVICE_LEVELS; level++)
			map->lanes[level] = madfsm_sl_to_vl_mapping_table_get_vl(
				madfsm_reply_get_data(reply, NULL), level);
		map->is_known = true;
	}
	ask_next_map(asker);
}

static void ask_next_map(struct map_asker *asker)
{
	struct reading *reading = asker->reading;
	const unsigned n_maps = g_hash_table_size(reading->result.maps);
	struct madfsm_route route;
	void *next;

	while (reading->n_maps_taken < n_maps && g_hash_table_iter_next(&reading->next_map, NULL, &next)) {
		const struct lane_map *map = asker->map = next;

		report_progress(reading, reading->n_maps_taken++, n_maps);
		if (g_hash_table_contains(reading->silent_switches, map->out->node) ||
		    netdisc_bfs_get_port_route(reading->bfs, port_get_base(map->out), &route) < 0)
			continue;

		const struct madfsm_request request = {
			.mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
			.attribute = MADFSM_ATTR_SL_TO_VL_MAPPING_TABLE,
			.modifier = (uint32_t)map->in->number << 8 | map->out->number,
			.route = &route,
		};
		madfsm_group_post(reading->result.group, &request, on_map, asker);
		return;
	}
}

static void ask_maps(struct reading *reading)
{
	reading->result.maps = lanes_list_maps(reading->routing, reading->result.crossings);
	g_hash_table_iter_init(&reading->next_map, reading->result.maps);
	if (bfs_new_for_requests(reading->routing->network.fabric, NULL, &reading->bfs) < 0)
		return;
	for (unsigned i = 0; i < N_MAP_ASKERS; i++) {
		reading->map_askers[i].reading = reading;
		ask_next_map(&reading->map_askers[i]);
	}
}

/* ---- SLs ---- */

static void ask_next_path(struct path_asker *asker);

static void note_path(const struct path_asker *asker, const struct madfsm_path_record *path)
{
	const struct crossing key = { .source_lid = madfsm_path_record_get_slid(path),
				      .destination_lid = madfsm_path_record_get_dlid(path) };
	struct crossing *crossing =
		bsearch(&key, asker->next, (size_t)(asker->end - asker->next), sizeof key, crossing_compare);

	/* Several steps of a cycle can have the same example. */
	while (crossing && crossing > asker->next && !crossing_compare(crossing - 1, &key))
		crossing--;
	for (; crossing && crossing < asker->end && !crossing_compare(crossing, &key); crossing++)
		crossing->levels |= (uint16_t)(1U << madfsm_path_record_get_sl(path));
}

/* One question that is lost between answers is no reason to give up on the others. */
static void note_answer(struct reading *reading, bool is_answered)
{
	reading->result.is_sa_silent |= !is_answered && !reading->was_answered;
	reading->was_answered = is_answered;
}

static void on_path(const struct madfsm_reply *reply, void *data)
{
	struct path_asker *asker = data;

	if (madfsm_reply_count_records(reply, sizeof(struct madfsm_path_record)) > 0)
		note_path(asker, madfsm_reply_get_record(reply, 0));
	note_answer(asker->reading, madfsm_reply_get_error(reply) == 0);
	asker->next++;
	ask_next_path(asker);
}

/* An SA may refuse so large an answer, and a port without RMPP cuts it short. Each path is then asked for. */
static void on_paths(const struct madfsm_reply *reply, void *data)
{
	struct path_asker *asker = data;
	const int count = madfsm_reply_count_records(reply, sizeof(struct madfsm_path_record));

	for (int i = 0; i < count; i++)
		note_path(asker, madfsm_reply_get_record(reply, i));
	if (count < 0)
		asker->reading->refuses_tables = true;
	else
		asker->next = asker->end;
	ask_next_path(asker);
}

static void post_path_query(struct path_asker *asker, bool is_for_table)
{
	struct madfsm_path_record_query query = { 0 };

	madfsm_path_record_query_set_slid(&query, asker->next->source_lid);
	if (!is_for_table)
		madfsm_path_record_query_set_dlid(&query, asker->next->destination_lid);

	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = is_for_table ? MADFSM_METHOD_GET_TABLE : MADFSM_METHOD_GET,
		.attribute = MADFSM_ATTR_PATH_RECORD,
		.data = &query.record,
		.size = sizeof query.record,
		.component_mask = query.mask,
		.timeout_ms = is_for_table ? asker->reading->table_timeout_ms : 0,
	};
	madfsm_group_post(asker->reading->result.group, &request, is_for_table ? on_paths : on_path, asker);
}

static bool take_next_source(struct path_asker *asker)
{
	struct reading *reading = asker->reading;
	const GArray *crossings = reading->result.crossings;

	if (reading->n_taken == crossings->len)
		return false;
	report_progress(reading, reading->n_taken, crossings->len);
	asker->next = asker->end = &g_array_index(crossings, struct crossing, reading->n_taken);
	for (; reading->n_taken < crossings->len && asker->end->source_lid == asker->next->source_lid;
	     asker->end++)
		reading->n_taken++;
	return true;
}

static void ask_next_path(struct path_asker *asker)
{
	struct reading *reading = asker->reading;

	if (!reading->result.is_sa_silent && (asker->next < asker->end || take_next_source(asker)))
		post_path_query(asker, !reading->refuses_tables &&
					       asker->end - asker->next >= LEAST_PATHS_FOR_TABLE);
	else if (!--reading->n_busy)
		ask_maps(reading);
}

struct lane_reading *lane_reading_start(struct madfsm_engine *engine, struct madfsm_group *group,
					const struct netdisc_routing *routing,
					const struct netdisc_routing_options *options, GArray *crossings)
{
	struct reading *reading = g_new(struct reading, 1);
	struct madfsm_local_port local;

	*reading = (struct reading){
		.result = { .crossings = crossings, .group = group },
		.routing = routing,
		.options = options,
		.table_timeout_ms = sa_get_table_timeout_ms(engine),
		.n_busy = N_PATH_ASKERS,
		.silent_switches = g_hash_table_new(NULL, NULL),
	};
	reading->result.is_sa_silent = madfsm_engine_get_port(engine, &local) == 0 && !local.sm_lid;
	for (unsigned i = 0; i < N_PATH_ASKERS; i++) {
		reading->path_askers[i].reading = reading;
		ask_next_path(&reading->path_askers[i]);
	}
	return &reading->result;
}

void lane_reading_free(struct lane_reading *result)
{
	struct reading *reading = (struct reading *)result;

	g_array_unref(result->crossings);
	g_clear_pointer(&result->maps, g_hash_table_unref);
	g_hash_table_unref(reading->silent_switches);
	netdisc_bfs_free(reading->bfs);
	g_free(reading);
}
