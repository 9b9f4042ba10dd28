/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulated subnet of two hosts on two rails, and path queries on it. */
#include "support.h"

Fixture *two_rails_new(void)
{
	return fixture_new(g_test_get_filename(G_TEST_DIST, "sa", "two-rails.topo", NULL), NULL);
}

static void run_test(const void *run)
{
	g_autoptr(Fixture) fixture = two_rails_new();
	struct path_test test = { fixture, .request = { &test.peer, 1 }, .peer.guid = FAR_1 };

	((void (*)(struct path_test *))run)(&test);
	g_free(test.paths);
}

void path_test_add(const char *name, void (*run)(struct path_test *test))
{
	g_test_add_data_func(name, (const void *)run, run_test);
}

int query_paths(struct path_test *test)
{
	g_clear_pointer(&test->paths, g_free);
	test->cause.message[0] = '\0';

	int r = madfsm_path_query_run(test->fixture->engine, &test->request, &test->paths, &test->cause);
	g_assert_true(r > 0 ? test->paths != NULL : r < 0 && !test->paths && test->cause.message[0]);
	return r;
}

void expect_lids(struct path_test *test, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	int count = query_paths(test);

	for (int i = 0; i < count; i++)
		g_string_append_printf(text, "%s%u>%u", i ? " " : "",
				       madfsm_path_record_get_slid(&test->paths[i]),
				       madfsm_path_record_get_dlid(&test->paths[i]));
	g_assert_cmpstr(count < 0 ? test->cause.message : text->str, ==, expected);
}

void use_both_rails(struct path_test *test)
{
	static const struct madfsm_endpoint near[] = { { .guid = NEAR_1 }, { .guid = NEAR_2 } };
	static const struct madfsm_endpoint far[] = { { .guid = FAR_1 }, { .guid = FAR_2 } };

	test->request = (struct madfsm_path_request){ far, G_N_ELEMENTS(far), near, G_N_ELEMENTS(near) };
}

void note_outcome(int error, const struct madfsm_path_record *paths, size_t n_paths,
		  const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;

	g_assert_true(error ? !paths && !n_paths && cause : paths && n_paths);
	outcome->calls++;
	outcome->error = error;
}
