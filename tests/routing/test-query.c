/* SPDX-License-Identifier: BSD-2-Clause */
/* The live verdict: its second reading, its questions about lanes, and its end at any moment. */
#include "support.h"

#define HOLE "forward leaf01 node00017 none"

/* Makes a change just after each judgement has begun, which is between two readings. */
struct script {
	Fixture *fixture;
	const char *const *changes;
	unsigned n_judgements;
};

static bool follow_script(enum netdisc_routing_step step, size_t done, size_t total G_GNUC_UNUSED, void *data)
{
	struct script *script = data;

	if (step != NETDISC_ROUTING_STEP_FOLLOWING || done)
		return true;
	script->n_judgements++;
	if (*script->changes)
		fixture_apply(script->fixture, "after 300ms %s", *script->changes++);
	return true;
}

static char *judge_while_changing(const char *at_first, const char *const *changes, unsigned n_judgements)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", at_first);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	struct script script = { fixture, changes };
	const struct netdisc_routing_options options = { .progress = follow_script, .data = &script };
	g_autoptr(Routing) routing = query_routing(fixture, fabric, &options);

	g_assert_cmpuint(script.n_judgements, ==, n_judgements);
	return describe_findings(fabric, routing);
}

static void test_passing_fault(void)
{
	g_autofree char *mended = judge_while_changing(HOLE, (const char *[]){ "heal leaf01", NULL }, 2);
	g_autofree char *avoided =
		judge_while_changing("forward leaf01 node00017 5; forward spine00 node00017 none",
				     (const char *[]){ "heal leaf01", NULL }, 2);

	g_assert_cmpstr(mended, ==, "");
	g_assert_cmpstr(avoided, ==, "");
}

static void test_lasting_fault(void)
{
	g_autofree char *steady = judge_while_changing(HOLE, (const char *[]){ NULL }, 1);
	g_autofree char *amid_change =
		judge_while_changing(HOLE, (const char *[]){ "forward leaf01 node00020 7", NULL }, 2);

	assert_contains(steady, "no-route: leaf01: drops the packets for node00017");
	g_assert_cmpstr(amid_change, ==, steady);
}

static void test_restless_tables(void)
{
	static const char *const changes[] = { "forward leaf01 node00020 6", "forward leaf01 node00020 7",
					       "forward leaf01 node00020 8", NULL };
	g_autofree char *findings = judge_while_changing(HOLE, changes, 3);

	g_assert_cmpstr(
		findings, ==,
		"unchecked: the routing, as the tables kept changing; the last reading had 4 unreachable pairs "
		"and 0 cycles; try again when the subnet manager is done\n");
}

static uint64_t count_mads(const char *source, const char *changes, enum netdisc_sim_counter counter)
{
	g_autoptr(Fixture) fixture = fixture_new(source, changes);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	const uint64_t before = fixture_count(fixture, counter);

	netdisc_routing_free(query_routing(fixture, fabric, NULL));
	return fixture_count(fixture, counter) - before;
}

/* A switch of this fabric takes three SMPs: who it is, its top, and its one block. */
static void test_asks_no_more_than_needed(void)
{
	g_assert_cmpuint(count_mads("fattree:8:2", NULL, NETDISC_SIM_MADS), ==, 36);
	g_assert_cmpuint(count_mads("fattree:8:2", HOLE, NETDISC_SIM_MADS), ==, 39);
	g_assert_cmpuint(count_mads("ring:15", NULL, NETDISC_SIM_SA_MADS), ==, 0);
	g_assert_cmpuint(count_mads("ring:15", "routing minhop", NETDISC_SIM_SA_MADS), <=, 30);
}

static void drop_lane_tables(struct netdisc_sim_exchange *exchange, void *data G_GNUC_UNUSED)
{
	enum { ATTRIBUTE_AT = 17 };
	const uint8_t *request = exchange->request;

	if (request[1] == MADFSM_CLASS_SMP_DIRECTED &&
	    request[ATTRIBUTE_AT] == MADFSM_ATTR_SL_TO_VL_MAPPING_TABLE)
		exchange->size = 0;
}

static void assert_unchecked(const char *change, netdisc_sim_filter_fn filter, const char *why)
{
	g_autoptr(Fixture) fixture = fixture_new("ring:5", "routing minhop");

	fixture_apply(fixture, "%s", change);
	netdisc_sim_set_filter(fixture->sim, filter, NULL);

	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	g_autoptr(Routing) routing = query_routing(fixture, fabric, NULL);
	g_autofree char *findings = describe_findings(fabric, routing);
	g_assert_cmpuint(netdisc_routing_get_summary(routing)->unchecked_cycles, ==, 2);
	assert_contains(findings, why);
}

static void test_lanes_not_to_be_had(void)
{
	assert_unchecked("sa-silent on", NULL, "and the SA did not give the paths' SLs");
	assert_unchecked("p-keys node00002 0x8001", NULL, "and the SA did not give the paths' SLs");
	assert_unchecked("", drop_lane_tables, "and a switch did not give its SLtoVL table");
}

static void spoil_second_path(struct netdisc_sim_exchange *exchange, void *data)
{
	enum { ATTRIBUTE_AT = 17 };
	const uint8_t *request = exchange->request;
	unsigned *n_paths = data;

	if (request[1] == MADFSM_CLASS_SA && request[ATTRIBUTE_AT] == MADFSM_ATTR_PATH_RECORD &&
	    ++*n_paths == 2)
		((uint8_t *)exchange->reply)[ATTRIBUTE_AT] = MADFSM_ATTR_NODE_RECORD;
}

static void test_one_bad_answer(void)
{
	g_autoptr(Fixture) fixture = fixture_new("ring:9", "routing minhop");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	unsigned n_paths = 0;

	netdisc_sim_set_filter(fixture->sim, spoil_second_path, &n_paths);

	g_autoptr(Routing) routing = query_routing(fixture, fabric, NULL);
	g_assert_cmpuint(netdisc_routing_get_summary(routing)->credit_loops, ==, 2);
}

/* With 128 LIDs on each of 20 adapters, there are 5.6 million paths over two links of the ring. */
static void test_too_many_paths(void)
{
	g_autoptr(Fixture) fixture = fixture_new("ring:20", "routing minhop");

	for (unsigned host = 0; host < 20; host++)
		fixture_apply(fixture, "lid node%05u %u 7; path-sl node%05u %u", host, (host + 1) * 128, host,
			      host / 5);

	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	g_autoptr(Routing) routing = query_routing(fixture, fabric, NULL);
	g_autofree char *findings = describe_findings(fabric, routing);
	g_assert_cmpuint(netdisc_routing_get_summary(routing)->unchecked_cycles, ==, 2);
	assert_contains(findings, "too many paths take it");
}

enum ending { BY_RESULT, BY_CANCEL, BY_CANCEL_BETWEEN_DISPATCHES, BY_FREEING_THE_ENGINE, N_ENDINGS };

struct countdown {
	enum ending ending;
	unsigned left;
	struct netdisc_routing_query *query;
};

static bool count_down(enum netdisc_routing_step step G_GNUC_UNUSED, size_t done, size_t total, void *data)
{
	struct countdown *countdown = data;

	g_assert_cmpuint(done, <=, total);
	if (countdown->ending > BY_CANCEL || countdown->left--)
		return true;
	if (countdown->ending == BY_CANCEL)
		netdisc_routing_query_cancel(countdown->query);
	return countdown->ending != BY_RESULT;
}

/* Returns false if the query was done before that moment. */
static bool end_query(enum ending ending, unsigned moment)
{
	g_autoptr(Fixture) fixture = fixture_new("ring:5", "routing minhop; path-sl node00000 1");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	struct countdown countdown = { ending, moment };
	const struct netdisc_routing_options options = { .progress = count_down, .data = &countdown };
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_routing_query_start(fixture->engine, fabric, NULL, &options, on_outcome,
						    &outcome, &countdown.query),
			==, 0);
	for (unsigned i = 0; ending > BY_CANCEL && i < moment && !outcome.n_calls; i++)
		madfsm_engine_dispatch(fixture->engine);
	if (ending == BY_CANCEL_BETWEEN_DISPATCHES && !outcome.n_calls)
		netdisc_routing_query_cancel(countdown.query);
	if (ending == BY_FREEING_THE_ENGINE)
		fixture_open(fixture, 0, 0);
	if (!outcome.n_calls)
		fixture_await(fixture, &outcome.n_calls);
	g_assert_cmpuint(outcome.n_calls, ==, 1);
	g_assert_cmpint(outcome.error, ==, outcome.routing ? 0 : -ECANCELED);
	netdisc_routing_free(outcome.routing);
	return outcome.error;
}

static void test_ends_at_any_moment(void)
{
	for (enum ending ending = 0; ending < N_ENDINGS; ending++) {
		unsigned moment = 0;

		while (end_query(ending, moment))
			g_assert_cmpuint(++moment, <, 1000);
		g_assert_cmpuint(moment, >, 10);
	}
}

static void test_bad_options(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
	const struct netdisc_routing_options flagged = { .flags = 2 }, reserved = { .reserved = { 1 } };
	Routing *routing = NULL;

	g_assert_cmpint(netdisc_routing_new(fixture->served, NULL, &flagged, &routing), ==, -EINVAL);
	g_assert_cmpint(netdisc_routing_query_start(fixture->engine, fixture->served, NULL, &reserved,
						    on_outcome, NULL, NULL),
			==, -EINVAL);
	g_assert_null(routing);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/query/passing-fault", test_passing_fault);
	g_test_add_func("/query/lasting-fault", test_lasting_fault);
	g_test_add_func("/query/restless-tables", test_restless_tables);
	g_test_add_func("/query/asks-no-more-than-needed", test_asks_no_more_than_needed);
	g_test_add_func("/query/lanes-not-to-be-had", test_lanes_not_to_be_had);
	g_test_add_func("/query/one-bad-answer", test_one_bad_answer);
	g_test_add_func("/query/too-many-paths", test_too_many_paths);
	g_test_add_func("/query/ends-at-any-moment", test_ends_at_any_moment);
	g_test_add_func("/query/bad-options", test_bad_options);
	return g_test_run();
}
