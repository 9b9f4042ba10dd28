/* SPDX-License-Identifier: BSD-2-Clause */
/* Seeded random runs, alone and in threads. MADFSM_TEST_RUNS sets how many. */
#include "chaos.h"

#include <glib.h>
#include <pthread.h>

enum { THREADS = 4, RUNS_PER_THREAD = 40 };

static void test_runs(void)
{
	uint64_t runs = g_ascii_strtoull(g_getenv("MADFSM_TEST_RUNS") ?: "1000", NULL, 10);

	for (uint32_t seed = 0; seed < runs; seed++) {
		if (g_test_verbose())
			g_test_message("seed %u", seed);
		chaos_run(seed);
	}
}

static void *run_some(void *data)
{
	uint64_t *digest = data;

	for (uint32_t seed = 0; seed < RUNS_PER_THREAD; seed++)
		*digest += chaos_run(seed);
	return NULL;
}

static void test_threads(void)
{
	uint64_t alone = 0, digests[THREADS] = { 0 };
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		g_assert_cmpint(pthread_create(&threads[i], NULL, run_some, &digests[i]), ==, 0);
	run_some(&alone);
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		g_assert_cmphex(digests[i], ==, alone);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/random/each-operation-is-called-back-once", test_runs);
	g_test_add_func("/threads/engines-share-nothing", test_threads);
	return g_test_run();
}
