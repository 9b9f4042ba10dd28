/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Path queries when memory runs out. The engine and the query are linked in, so that their
 * allocations can fail.
 */
#include "support.h"

#include "../engine/allocator.h"

static struct path_test *test;

static void scenario(void)
{
	struct madfsm_transport *transport = NULL;
	struct madfsm_engine *engine = NULL;
	struct madfsm_path_record *paths = NULL;
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_sim_open_transport(test->fixture->sim, 0, 0, &transport, NULL), ==, 0);
	if (madfsm_engine_new(transport, &engine) < 0)
		return;

	int started = madfsm_path_query_start(engine, &test->request, note_outcome, &outcome, NULL, NULL);
	int count = madfsm_path_query_run(engine, &test->request, &paths, NULL);
	madfsm_engine_run(engine);
	g_assert_cmpuint(outcome.calls, ==, started == 0);
	g_assert_cmpint(started ?: outcome.error ?: MIN(count, 0), ==, allocator_has_failed() ? -ENOMEM : 0);
	g_assert_true(count < 0 ? !paths : count == 4);
	g_free(paths);
	madfsm_engine_free(engine);
}

static void test_allocations(struct path_test *given)
{
	test = given;
	use_both_rails(test);
	g_assert_cmpuint(allocator_fail_each(scenario), >, 20);
	test->request.flags = MADFSM_PATH_GET_MULTI;
	g_assert_cmpuint(allocator_fail_each(scenario), >, 10);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	path_test_add("/memory/each-allocation-may-fail", test_allocations);
	return g_test_run();
}
