/* SPDX-License-Identifier: BSD-2-Clause */
/* Timers, sleeping, options and the blocking calls. */
#include "mock.h"

#include <limits.h>
#include <signal.h>
#include <sys/time.h>

static void note_order(struct result *result)
{
	result->attempts = (*(unsigned *)result->data)++;
}

static void test_timers(struct mock *mock)
{
	enum { COUNT = 500, DELAYS = 37 };
	struct result *timers = mock_new_results(mock, COUNT);
	int64_t start_us = mock->now_us;
	unsigned fired = 0;

	for (unsigned i = 0; i < COUNT; i++) {
		timers[i] = (struct result){ .then = note_order, .data = &fired };
		mock_add_timer(mock, i * 11 % DELAYS, &timers[i]);
	}
	mock_run(mock);
	assert_all_ended(timers, COUNT, 0);
	for (unsigned i = 0; i < COUNT; i++) {
		g_assert_cmpint(timers[i].time_us - start_us, ==, i * 11 % DELAYS * MS);
		if (i >= DELAYS)
			g_assert_cmpuint(timers[i].attempts, ==, timers[i - DELAYS].attempts + 1);
	}
}

static void test_distant_timers(struct mock *mock)
{
	struct result *timers = mock_new_results(mock, 2);

	mock_add_timer(mock, UINT64_MAX, &timers[0]);
	g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), ==, -1);
	mock_add_timer(mock, UINT64_C(1) << 40, &timers[1]);
	g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), ==, INT_MAX);
	mock_cancel(&timers[0]);
	mock_cancel(&timers[1]);
	mock_run(mock);
	assert_all_ended(timers, 2, -ECANCELED);
	g_assert_cmpint(madfsm_engine_add_timer(mock->engine, 0, NULL, NULL, NULL), ==, -EINVAL);
}

static void test_sleep_rounds_up(struct mock *mock)
{
	mock_add_timer(mock, 2, mock_new_results(mock, 1));
	mock->now_us += MS + 1;
	g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), ==, 1);
	mock->now_us += SECOND;
	g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), ==, 0);
}

static void assert_idle(struct mock *mock)
{
	mock_run(mock);
	mock_dispatch(mock);
	g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), ==, -1);
}

static void test_idle(struct mock *mock)
{
	assert_idle(mock);
	mock_warm_up(mock);
	assert_idle(mock);
	mock_post_many(mock, 10, DEAD, 10, NULL);
	assert_idle(mock);

	struct result *sent = mock_post_many(mock, 1, DEAD, 1, NULL);
	mock_dispatch(mock);
	mock_cancel(sent);
	assert_idle(mock);
	mock->gone = true;
	assert_idle(mock);
}

static void test_waiting_is_quiet(struct mock *mock)
{
	g_assert_cmpint(mock_ask(mock, DEAD, NULL).error, ==, -ETIMEDOUT);
	g_assert_cmpuint(mock->calls, <, 300);
	g_assert_cmpuint(mock_count_sent(mock, DEAD), <=, 8);
}

static void test_options(struct mock *mock)
{
	static const struct {
		enum madfsm_option option;
		uint64_t first, most;
	} options[] = {
		{ MADFSM_OPTION_TIMEOUT_MS, 4000, 3600000 },
		{ MADFSM_OPTION_SMP_WINDOW, 0, 1024 },
		{ MADFSM_OPTION_GMP_WINDOW, 0, 1024 },
		{ MADFSM_OPTION_COOL_DOWN_MS, 5000, 3600000 },
	};
	struct madfsm_engine *engine = mock->engine;

	for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
		enum madfsm_option option = options[i].option;

		g_assert_cmpint(madfsm_engine_set_option(engine, option, options[i].most + 1), ==, -ERANGE);
		g_assert_cmpuint(madfsm_engine_get_option(engine, option), ==, options[i].first);
		mock_set_option(mock, option, options[i].most);
		g_assert_cmpuint(madfsm_engine_get_option(engine, option), ==, options[i].most);
	}
	g_assert_cmpint(madfsm_engine_set_option(engine, MADFSM_OPTION_TIMEOUT_MS, 0), ==, -ERANGE);
	g_assert_cmpint(madfsm_engine_set_option(engine, 99, 1), ==, -EINVAL);
	g_assert_cmpuint(madfsm_engine_get_option(engine, 99), ==, 0);
	g_assert_cmpuint(madfsm_engine_get_counter(engine, 99), ==, 0);
}

static int64_t never_sleep(struct madfsm_transport *transport G_GNUC_UNUSED, int64_t wake_us G_GNUC_UNUSED)
{
	return 0;
}

static void jump(struct madfsm_transport *transport, int64_t wake_us)
{
	g_assert_cmpint(wake_us, !=, MADFSM_NEVER);
	((struct mock *)transport)->now_us = wake_us;
}

static void use_virtual_clock(struct mock *mock)
{
	mock->latency_us = 0;
	mock->ops.get_sleep_us = never_sleep;
	mock->ops.idle = jump;
}

static void test_call(struct mock *mock)
{
	struct madfsm_request request = { MADFSM_CLASS_SMP, .to.lid = DEAD, .data = "echo", .size = 5 };
	const struct result *other = mock_post_many(mock, 1, 1, 1, NULL);
	struct madfsm_reply *reply = NULL;
	size_t size;

	use_virtual_clock(mock);
	g_assert_cmpint(madfsm_engine_call(mock->engine, &request, &reply), ==, -ETIMEDOUT);
	g_assert_null(reply);
	assert_ended(*other, 0);
	request.to.lid = 2;
	g_assert_cmpint(madfsm_engine_call(mock->engine, &request, &reply), ==, 0);
	madfsm_engine_free(mock->engine);
	g_assert_cmpstr(madfsm_reply_get_data(reply, &size), ==, "echo");
	g_assert_cmpuint(size, ==, 64);
	madfsm_reply_free(reply);
}

static void free_engine(struct result *result)
{
	madfsm_engine_free(result->mock->engine);
}

static void test_call_on_freed_engine(struct mock *mock)
{
	const struct madfsm_request request = { MADFSM_CLASS_SMP, .to.lid = DEAD };
	struct result timer = { .then = free_engine };
	struct madfsm_reply *reply = NULL;

	use_virtual_clock(mock);
	mock_add_timer(mock, 100, &timer);
	g_assert_cmpint(madfsm_engine_call(mock->engine, &request, &reply), ==, -ESHUTDOWN);
	g_assert_null(reply);
	g_assert_null(mock->engine);
}

static void test_run(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 1000, 1, 10, NULL);
	struct result timer = { 0 };

	use_virtual_clock(mock);
	mock_add_timer(mock, 60000, &timer);
	g_assert_cmpint(madfsm_engine_run(mock->engine), ==, 0);
	assert_all_ended(results, 1000, 0);
	assert_ended(timer, 0);
	g_assert_cmpint(madfsm_engine_run(mock->engine), ==, 0);
}

static void on_signal(int number G_GNUC_UNUSED)
{
}

static void test_wait(struct mock *mock)
{
	g_assert_cmpint(madfsm_engine_wait(mock->engine, 1), ==, 0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 2000 }, { 0, 2000 } }, NULL);
	g_assert_cmpint(madfsm_engine_wait(mock->engine, -1), ==, -EINTR);
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/timers/fire-on-time-and-in-order", test_timers },
		{ "/timers/distant-ones-do-not-overflow", test_distant_timers },
		{ "/sleep/rounds-up", test_sleep_rounds_up },
		{ "/sleep/idle-engine-asks-for-no-wake-up", test_idle },
		{ "/sleep/waiting-for-a-dead-node-is-quiet", test_waiting_is_quiet },
		{ "/options/have-limits", test_options },
		{ "/blocking/call", test_call },
		{ "/blocking/call-survives-a-callback-that-frees", test_call_on_freed_engine },
		{ "/blocking/run-ends-when-nothing-is-left", test_run },
		{ "/blocking/wait-ends-at-its-limit-or-a-signal", test_wait },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
