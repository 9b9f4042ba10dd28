/* SPDX-License-Identifier: BSD-2-Clause */
/* Failures of the local port, and of the process, are not the fabric's. */
#include "mock.h"

static void assert_failure(struct mock *mock, int failure, const char *words)
{
	struct madfsm_error error;
	struct result refused = { 0 };
	int fds[MADFSM_MAX_FDS];

	g_assert_cmpint(madfsm_engine_get_failure(mock->engine, &error), ==, failure);
	g_assert_nonnull(strstr(error.message, words));
	g_assert_cmpint(mock_try_post(mock, 1, NULL, &refused), ==, failure);
	g_assert_cmpint(madfsm_engine_await_room(mock->engine, result_on_timer, &refused, NULL), ==, failure);
	g_assert_cmpint(madfsm_engine_get_fds(mock->engine, fds), ==, 0);
}

static void test_dead_fabric(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 50, DEAD, 50, NULL);

	mock_run(mock);
	assert_all_ended(results, 50, -ETIMEDOUT);
	g_assert_cmpint(madfsm_engine_get_failure(mock->engine, NULL), ==, 0);
	g_assert_cmpuint(mock_count_sent(mock, LOCAL), <=, 5);
}

static void hang_under_load(struct mock *mock, unsigned first, unsigned nodes,
			    const struct madfsm_request *model)
{
	mock_warm_up(mock);
	mock->hung = true;

	const struct result *results = mock_post_many(mock, 5000, first, nodes, model);
	mock_run_for(mock, 12 * SECOND);
	assert_all_ended(results, 5000, -ENETDOWN);
	assert_failure(mock, -ENETDOWN, "the local port itself does not answer");
}

static void test_hung(struct mock *mock)
{
	hang_under_load(mock, 1, 5000, NULL);
}

static void test_hung_with_urgent_backlog(struct mock *mock)
{
	hang_under_load(mock, 1, 5000, &urgent_smp);
}

static void test_hung_with_local_backlog(struct mock *mock)
{
	hang_under_load(mock, LOCAL, 1, &urgent_smp);
}

static void test_hung_with_short_timeout(struct mock *mock)
{
	mock_set_option(mock, MADFSM_OPTION_TIMEOUT_MS, 10);
	hang_under_load(mock, 1, 100, NULL);
}

static void test_hung_with_gmps(struct mock *mock)
{
	const struct madfsm_request hasty = { MADFSM_CLASS_PERF, .timeout_ms = 400 };
	const struct result *smp = mock_post_many(mock, 1, 1, 1, NULL);

	mock->hung = true;
	mock_post_many(mock, 1000, 1, 1000, &hasty);
	mock_run(mock);
	assert_ended(*smp, -ENETDOWN);
}

static void test_dead_fabric_with_urgent_backlog(struct mock *mock)
{
	mock_warm_up(mock);

	const struct result *results = mock_post_many(mock, 3000, DEAD, 3000, &urgent_smp);
	mock_run_for(mock, 12 * SECOND);
	assert_all_ended(results, 3000, -ETIMEDOUT);
}

static void test_hiccup(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 20, 1, 20, NULL);

	mock->hung = true;
	mock_run_for(mock, 2500 * MS);
	mock->hung = false;
	mock_run(mock);
	assert_all_ended(results, 20, 0);
}

static void test_gmps_bring_no_smp(struct mock *mock)
{
	g_assert_cmpint(mock_ask(mock, DEAD, &perf_get).error, ==, -ETIMEDOUT);
	g_assert_cmpuint(mock_count_sent(mock, DEAD), ==, mock->sent->len);
}

static void test_removal(struct mock *mock)
{
	const struct result *smps = mock_post_many(mock, 500, DEAD, 50, NULL);
	const struct result *gmps = mock_post_many(mock, 500, DEAD, 50, &perf_get);
	struct result timer = { 0 }, waiter = { mock };

	mock_add_timer(mock, 1000, &timer);
	g_assert_cmpint(madfsm_engine_await_room(mock->engine, result_on_timer, &waiter, NULL), ==, 0);
	mock_run_for(mock, 200 * MS);
	mock->gone = true;
	mock_run_for(mock, 1);
	assert_all_ended(smps, 500, -ENODEV);
	assert_all_ended(gmps, 500, -ENODEV);
	assert_ended(waiter, -ENODEV);
	assert_failure(mock, -ENODEV, "the local device has gone away");
	mock_run(mock);
	assert_ended(timer, 0);
}

static int vanish(struct mock *mock, const struct message *sent G_GNUC_UNUSED)
{
	mock->gone = true;
	return -ENODEV;
}

static void test_removal_in_send(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 10, 1, 10, NULL);

	mock->fabric = vanish;
	mock_run(mock);
	assert_all_ended(results, 10, -ENODEV);
}

static void test_lost_link(struct mock *mock)
{
	struct madfsm_error error;

	mock_set_option(mock, MADFSM_OPTION_COOL_DOWN_MS, 0);
	for (int gmp = 0; gmp < 2; gmp++) {
		mock->port.state = MADFSM_PORT_STATE_DOWN;
		g_assert_cmpint(mock_ask(mock, 1, gmp ? &perf_get : NULL).error, ==, -ENOLINK);
		assert_failure(mock, -ENOLINK, "check this host's cable");
		g_assert_cmpint(madfsm_engine_reopen(mock->engine, &error), ==, -ENOLINK);
		g_assert_nonnull(strstr(error.message, "lost its link"));
		mock->port.state = MADFSM_PORT_STATE_INIT;
		g_assert_cmpint(madfsm_engine_reopen(mock->engine, NULL), ==, 0);
	}
}

static void test_never_had_link(struct mock *unused G_GNUC_UNUSED)
{
	struct mock *mock = mock_new_transport();

	mock->port.state = MADFSM_PORT_STATE_DOWN;
	g_assert_cmpint(madfsm_engine_new(&mock->transport, &mock->engine), ==, 0);
	g_assert_cmpint(mock_ask(mock, 1, NULL).error, ==, -ETIMEDOUT);
	g_assert_cmpint(mock_ask(mock, LOCAL, NULL).error, ==, 0);
	mock_free(mock);
}

static void test_cool_down(struct mock *mock)
{
	struct madfsm_error error;

	g_assert_cmpint(madfsm_engine_reopen(mock->engine, NULL), ==, 0);
	mock->gone = true;
	mock_dispatch(mock);
	mock->now_us += 4 * SECOND;
	g_assert_cmpint(madfsm_engine_reopen(mock->engine, &error), ==, -EAGAIN);
	g_assert_cmpstr(error.message, ==, "the local port is cooling down for 1000 ms more");
	g_assert_cmpuint(mock->reopenings, ==, 0);
	mock->now_us += SECOND;
	g_assert_cmpint(madfsm_engine_reopen(mock->engine, &error), ==, -ENODEV);
	g_assert_cmpstr(error.message, ==, "still gone");
	mock->gone = false;
	g_assert_cmpint(madfsm_engine_reopen(mock->engine, NULL), ==, -EAGAIN);
	mock->now_us += 5 * SECOND;
	g_assert_cmpint(madfsm_engine_reopen(mock->engine, NULL), ==, 0);
	g_assert_cmpint(mock_ask(mock, 1, NULL).error, ==, 0);
	g_assert_cmpint(mock_ask(mock, DEAD, NULL).error, ==, -ETIMEDOUT);
}

static void test_reopen_needs_the_device(struct mock *mock)
{
	mock_set_option(mock, MADFSM_OPTION_COOL_DOWN_MS, 0);
	mock->ops.reopen = NULL;
	mock->gone = true;
	mock_dispatch(mock);
	g_assert_cmpint(madfsm_engine_reopen(mock->engine, NULL), ==, -ENODEV);
}

/* Returns whether the run got as far as the stop. */
static bool run_with_stop(unsigned call, double loss, int64_t latency_us)
{
	struct mock *mock = mock_new();
	const struct result *smps = mock_post_many(mock, 24, 1, 6, NULL);
	const struct result *gmps = mock_post_many(mock, 4, 1, 2, &perf_get);

	mock->stop_at_call = mock->calls + call;
	mock->loss = loss;
	mock->latency_us = latency_us;

	const struct result *once = mock_post_many(mock, 2, 9, 1, loss > 0 ? NULL : &set_smp);
	mock_run(mock);
	assert_all_ended(smps, 24, 0);
	assert_all_ended(gmps, 4, 0);
	assert_all_ended(once, 2, 0);

	bool stopped = mock->calls >= mock->stop_at_call;
	mock_free(mock);
	return stopped;
}

static void test_stop(struct mock *unused G_GNUC_UNUSED)
{
	for (int variant = 0; variant < 4; variant++) {
		unsigned call = 1;

		while (run_with_stop(call, variant & 1 ? 0.2 : 0, variant & 2 ? 80 * MS : LATENCY_US))
			call++;
		g_assert_cmpuint(call, >, 100);
	}
}

static void test_stop_teaches_no_pace(struct mock *mock)
{
	mock_post_many(mock, 1, 1, 1, NULL);
	mock_dispatch(mock);
	mock->now_us += 10 * SECOND;
	mock_run(mock);
	mock->lose_next = 1;

	const struct result *repeated = mock_post_many(mock, 1, 1, 1, NULL);
	mock_run_for(mock, 200 * MS);
	assert_ended(*repeated, 0);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/watchdog/dead-fabric-leaves-the-port-working", test_dead_fabric },
		{ "/watchdog/dead-fabric-with-an-urgent-backlog", test_dead_fabric_with_urgent_backlog },
		{ "/watchdog/hung-port-fails-each-request-once", test_hung },
		{ "/watchdog/hung-port-with-an-urgent-backlog", test_hung_with_urgent_backlog },
		{ "/watchdog/hung-port-with-a-backlog-for-itself", test_hung_with_local_backlog },
		{ "/watchdog/hung-port-with-a-short-timeout", test_hung_with_short_timeout },
		{ "/watchdog/hung-port-is-not-hidden-by-gmps", test_hung_with_gmps },
		{ "/watchdog/hiccup-is-no-failure", test_hiccup },
		{ "/watchdog/gmps-alone-bring-no-smp", test_gmps_bring_no_smp },
		{ "/watchdog/removal-fails-requests-and-spares-timers", test_removal },
		{ "/watchdog/removal-seen-by-a-send", test_removal_in_send },
		{ "/watchdog/lost-link", test_lost_link },
		{ "/watchdog/port-opened-without-a-link", test_never_had_link },
		{ "/watchdog/cool-down-and-reopening", test_cool_down },
		{ "/watchdog/reopening-needs-the-device", test_reopen_needs_the_device },
		{ "/stop/at-any-point-gives-no-false-timeout", test_stop },
		{ "/stop/is-not-taken-for-a-slow-node", test_stop_teaches_no_pace },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
