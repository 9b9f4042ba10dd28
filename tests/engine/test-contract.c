/* SPDX-License-Identifier: BSD-2-Clause */
/* The rules that every operation follows. */
#include "mock.h"

static void test_post_copies(struct mock *mock)
{
	char data[] = "as posted";
	struct madfsm_route route = { 1, { 0, 5 } };
	struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SMP_DIRECTED, .route = &route, .data = data, .size = sizeof data
	};
	struct result result = { mock };

	g_assert_cmpint(madfsm_engine_post(mock->engine, &request, result_on_reply, &result, NULL), ==, 0);
	data[0] = 'X';
	route.port[1] = 6;
	request.modifier = 1;
	mock_run(mock);
	assert_ended(result, 0);

	const struct message *sent = mock_get_sent(mock, 0);
	g_assert_cmpuint(sent->node, ==, 5);
	g_assert_cmpstr((const char *)madfsm_dr_smp_get_data(&sent->mad.dr), ==, "as posted");
	g_assert_cmpuint(madfsm_mad_header_get_attribute_modifier(&sent->mad.header), ==, 0);
}

static void test_failed_post(struct mock *mock)
{
	static const char data[MADFSM_MAD_SIZE];
	static const struct madfsm_route too_long = { MADFSM_MAX_HOPS + 1 }, here;
	static const struct {
		struct madfsm_request request;
		int error;
	} bad[] = {
		{ { .to.lid = 1 }, -EINVAL },
		{ { MADFSM_CLASS_PERF }, -EINVAL },
		{ { MADFSM_CLASS_SA, .method = 0x81 }, -EINVAL },
		{ { MADFSM_CLASS_SA, .flags = 1 << 20 }, -EINVAL },
		{ { MADFSM_CLASS_SA, .size = 1 }, -EINVAL },
		{ { MADFSM_CLASS_SA, .timeout_ms = 3600001 }, -EINVAL },
		{ { MADFSM_CLASS_SA, .route = &here }, -EINVAL },
		{ { MADFSM_CLASS_SA, .reserved[3] = 1 }, -EINVAL },
		{ { MADFSM_CLASS_SA, .to.reserved[0] = 1 }, -EINVAL },
		{ { MADFSM_CLASS_SMP_DIRECTED, .route = &too_long }, -EINVAL },
		{ { MADFSM_CLASS_SMP_DIRECTED, .data = data, .size = 65 }, -EMSGSIZE },
		{ { MADFSM_CLASS_PERF, .to.lid = 1, .data = data, .size = 193 }, -EMSGSIZE },
		{ { MADFSM_CLASS_SA, .data = data, .size = SIZE_MAX }, -EMSGSIZE },
	};
	struct result result = { mock };

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_cmpint(madfsm_engine_post(mock->engine, &bad[i].request, result_on_reply, &result,
						   &result.handle),
				==, bad[i].error);
	g_assert_cmpint(madfsm_engine_post(mock->engine, &sa_get, NULL, NULL, NULL), ==, -EINVAL);
	madfsm_engine_free(mock->engine);
	g_assert_false(result.done);
	g_assert_cmpuint(result.handle, ==, 0);
}

static void assert_forgotten(struct result *result)
{
	g_assert_cmpint(madfsm_engine_cancel(result->mock->engine, result->handle), ==, -ENOENT);
	g_assert_cmpuint(mock_get_counter(result->mock, MADFSM_COUNTER_PENDING), ==, 0);
}

static void test_only_from_dispatch(struct mock *mock)
{
	struct result answered = { .then = assert_forgotten }, cancelled = { .then = assert_forgotten };

	mock->latency_us = 0;
	mock_post(mock, 1, NULL, &answered);
	g_assert_false(answered.done);
	mock_run(mock);
	assert_ended(answered, 0);
	mock_post(mock, 1, NULL, &cancelled);
	mock_cancel(&cancelled);
	mock_dispatch(mock);
	assert_ended(cancelled, -ECANCELED);
	g_assert_cmpuint(mock->sent->len, ==, 1);
}

static void assert_shut_down(struct result *result)
{
	struct madfsm_engine *engine = result->mock->engine;

	g_assert_cmpint(mock_try_post(result->mock, 1, NULL, result), ==, -ESHUTDOWN);
	g_assert_cmpint(madfsm_engine_add_timer(engine, 0, result_on_timer, result, NULL), ==, -ESHUTDOWN);
	g_assert_cmpint(madfsm_engine_dispatch(engine), ==, -EDEADLK);
	madfsm_engine_free(engine);
}

static void test_free_calls_back(struct mock *mock)
{
	struct result *results = mock_post_many(mock, 100, DEAD, 50, NULL), timer = { 0 };

	results[0].then = timer.then = assert_shut_down;
	mock_add_timer(mock, 10000, &timer);
	mock_run_for(mock, 300 * MS);
	madfsm_engine_free(mock->engine);
	assert_all_ended(results, 100, -ECANCELED);
	assert_ended(timer, -ECANCELED);
	madfsm_engine_free(NULL);
}

static void cancel_one_and_post_another(struct result *result)
{
	mock_cancel(result + 1);
	mock_post(result->mock, 3, NULL, result + 2);
}

static void test_callback_posts_and_cancels(struct mock *mock)
{
	struct result results[3] = { { .then = cancel_one_and_post_another } };

	mock_post(mock, 1, NULL, &results[0]);
	mock_post(mock, 2, NULL, &results[1]);
	mock_run(mock);
	assert_ended(results[1], -ECANCELED);
	assert_ended(results[2], 0);
}

static void free_engine(struct result *result)
{
	madfsm_engine_free(result->mock->engine);
	g_assert_false(result[1].done);
}

static void test_callback_frees(struct mock *mock)
{
	struct result *results = mock_post_many(mock, 10, 1, 10, NULL);

	results[0].then = free_engine;
	mock_run(mock);
	g_assert_null(mock->engine);
	assert_ended(results[0], 0);
	assert_all_ended(results + 1, 9, -ECANCELED);
}

static void try_nesting(struct result *result)
{
	struct madfsm_engine *engine = result->mock->engine;
	struct madfsm_reply *reply = NULL;

	g_assert_cmpint(madfsm_engine_dispatch(engine), ==, -EDEADLK);
	g_assert_cmpint(madfsm_engine_wait(engine, -1), ==, -EDEADLK);
	g_assert_cmpint(madfsm_engine_run(engine), ==, -EDEADLK);
	g_assert_cmpint(madfsm_engine_call(engine, &sa_get, &reply), ==, -EDEADLK);
	assert_forgotten(result);
}

static void test_nesting_refused(struct mock *mock)
{
	struct result result = { .then = try_nesting };

	mock_post(mock, 1, NULL, &result);
	mock_run(mock);
	assert_ended(result, 0);
}

static void test_handles(struct mock *mock)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	madfsm_handle last = 0;

	for (int i = 0; i < 1000; i++) {
		struct result result = { 0 };

		if (i % 2)
			mock_post(mock, 1, NULL, &result);
		else
			mock_add_timer(mock, 0, &result);
		g_assert_true(g_hash_table_add(seen, GSIZE_TO_POINTER(result.handle)));
		g_assert_cmpint(madfsm_engine_cancel(mock->engine, last), ==, -ENOENT);
		mock_run(mock);
		assert_ended(result, 0);
		last = result.handle;
	}
	g_assert_false(g_hash_table_contains(seen, NULL));
}

static void test_cancel_wins(struct mock *mock)
{
	struct result *results = mock_post_many(mock, 1, 1, 1, NULL);

	mock_dispatch(mock);
	mock->now_us += SECOND;
	mock_cancel(results);
	g_assert_cmpint(madfsm_engine_cancel(mock->engine, results->handle), ==, -EALREADY);
	mock_run(mock);
	assert_ended(*results, -ECANCELED);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_DISCARDED), ==, 1);
}

static void cancel_next(struct result *result)
{
	mock_cancel(result + 1);
}

static void test_cancel_wins_over_result(struct mock *mock)
{
	struct result timers[2] = { { .then = cancel_next } };

	mock_add_timer(mock, 5, &timers[0]);
	mock_add_timer(mock, 5, &timers[1]);
	mock_run(mock);
	assert_ended(timers[1], -ECANCELED);
}

static int refuse(struct mock *mock, const struct message *sent)
{
	struct message *answer = mock_answer(mock, sent, 0);

	if (sent->node == 1)
		madfsm_dr_smp_set_status(&answer->mad.dr, MADFSM_STATUS_INVALID_FIELD);
	else
		madfsm_mad_header_set_attribute_id(&answer->mad.header, MADFSM_ATTR_PORT_INFO);
	return 0;
}

static void test_error_and_status(struct mock *mock)
{
	mock->fabric = refuse;

	struct result refused = mock_ask(mock, 1, NULL), wrong = mock_ask(mock, 2, NULL);
	assert_ended(refused, 0);
	g_assert_cmphex(refused.status, ==, MADFSM_STATUS_INVALID_FIELD);
	assert_ended(wrong, -EBADMSG);
	g_assert_cmphex(wrong.status, ==, 0);
}

static void post_again(struct result *result)
{
	result->done = false;
	if (result->error != -ECANCELED)
		mock_post(result->mock, 1, NULL, result);
}

static void test_bounded_work(struct mock *mock)
{
	struct result *endless = mock_post_many(mock, 1, 1, 1, NULL), timer = { 0 };

	endless->then = post_again;
	mock->latency_us = 0;
	mock_add_timer(mock, 1, &timer);
	for (int i = 0; i < 10; i++, mock->now_us += MS) {
		g_ptr_array_set_size(mock->sent, 0);
		mock_dispatch(mock);
		g_assert_cmpuint(mock->sent->len, <=, 256);
		g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), <=, 1);
	}
	assert_ended(timer, 0);
}

static void test_flood(struct mock *mock)
{
	const struct message junk = { .packet.size = MADFSM_MAD_SIZE };
	struct result timer = { 0 };

	mock_add_timer(mock, 1, &timer);
	mock->now_us += MS;
	for (int i = 0; i < 20000; i++)
		mock_inject(mock, &junk, 0);
	mock_run(mock);
	assert_ended(timer, 0);
	g_assert_cmpuint(mock->inbox.length, >, 10000);
}

static void test_replies_before_deadlines(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 200, 1, 200, &set_smp);

	/* All are sent, and all are answered at the last moment, when the process has stopped. */
	mock->hung = true;
	mock_set_option(mock, MADFSM_OPTION_TIMEOUT_MS, 60000);
	mock_run_for(mock, 3900 * MS);
	for (unsigned i = 0; i < mock->sent->len; i++)
		mock_answer(mock, mock_get_sent(mock, i), 0);
	mock->now_us += 10 * SECOND;
	mock_run(mock);
	assert_all_ended(results, 200, 0);
}

static void test_own_deadline(struct mock *mock)
{
	static const unsigned timeouts_ms[] = { 0, 1, 5, 20, 39, 100, 1000, 60000 };

	for (size_t i = 0; i < 3 * G_N_ELEMENTS(timeouts_ms); i++) {
		struct madfsm_request request =
			*(const struct madfsm_request *[]){ &urgent_smp, &set_smp, &perf_get }[i % 3];
		int64_t start_us = mock->now_us, timeout_us = (timeouts_ms[i / 3] ?: 4000) * MS;

		request.timeout_ms = timeouts_ms[i / 3];

		struct result result = mock_ask(mock, DEAD, &request);
		assert_ended(result, -ETIMEDOUT);
		g_assert_cmpint(result.time_us - start_us, >=, timeout_us);
		g_assert_cmpint(result.time_us - start_us, <=, timeout_us + 70 * MS);
		g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_TIMED_OUT), ==, i + 1);
	}
}

static void test_only_safe_repeats(struct mock *mock)
{
	static const struct {
		struct madfsm_request request;
		bool repeated;
	} kinds[] = {
		{ { .method = MADFSM_METHOD_GET }, true },
		{ { .method = MADFSM_METHOD_SET }, false },
		{ { .method = MADFSM_METHOD_SET, .flags = MADFSM_REQUEST_REPEATABLE }, true },
		{ { MADFSM_CLASS_SA, .method = MADFSM_METHOD_GET_TABLE }, true },
		{ { MADFSM_CLASS_SA, .method = MADFSM_METHOD_DELETE }, false },
		{ { MADFSM_CLASS_VENDOR_FIRST, .method = MADFSM_METHOD_GET_TABLE }, false },
	};

	for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++) {
		mock->lose_next = 1;

		struct result result = mock_ask(mock, 1 + i, &kinds[i].request);
		assert_ended(result, kinds[i].repeated ? 0 : -ETIMEDOUT);
		g_assert_cmpuint(mock_count_sent(mock, 1 + i), ==, 1 + kinds[i].repeated);
	}
}

static int answer_with_status(struct mock *mock, const struct message *sent)
{
	madfsm_mad_header_set_status(&mock_answer(mock, sent, 0)->mad.header, (uint16_t)sent->node);
	return 0;
}

static void test_busy_and_redirects_end(struct mock *mock)
{
	mock->fabric = answer_with_status;

	struct result busy = mock_ask(mock, MADFSM_STATUS_BUSY, &perf_get);
	assert_ended(busy, 0);
	g_assert_cmphex(busy.status, ==, MADFSM_STATUS_BUSY);
	g_assert_cmpuint(mock->sent->len, ==, 9);
	g_assert_cmpint(mock_get_sent(mock, 8)->time_us - mock_get_sent(mock, 7)->time_us, >=, SECOND);
	g_assert_cmpint(mock_ask(mock, MADFSM_STATUS_REDIRECT, &perf_get).error, ==, -ELOOP);
	g_assert_cmpuint(mock->sent->len, ==, 18);
}

static void test_separate_windows(struct mock *mock)
{
	for (int smps_first = 0; smps_first < 2; smps_first++) {
		const struct madfsm_request *blocked = smps_first ? NULL : &perf_get;
		int64_t start_us = mock->now_us;

		mock_post_many(mock, 100, DEAD, 100, blocked);
		mock_dispatch(mock);

		const struct result *other = mock_post_many(mock, 1, 1, 1, blocked ? NULL : &perf_get);
		mock_run(mock);
		assert_ended(*other, 0);
		g_assert_cmpint(other->time_us - start_us, ==, LATENCY_US);
	}
}

static void test_urgent_overtakes(struct mock *mock)
{
	mock_post_many(mock, 100000, 1, 1000, NULL);
	mock_run_for(mock, MS);

	/* To a node with a backlog of its own, and to one without. */
	const struct result *urgent = mock_post_many(mock, 2, 1000, 2, &urgent_smp);
	mock_run_for(mock, 3 * LATENCY_US);
	assert_all_ended(urgent, 2, 0);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_PENDING), >, 99000);
}

static void test_urgent_does_not_starve(struct mock *mock)
{
	for (unsigned nodes = 1; nodes <= 100; nodes *= 100) {
		const struct result *urgent = mock_post_many(mock, 2000, 1, nodes, &urgent_smp);
		const struct result *bulk = mock_post_many(mock, 100, 1, nodes, NULL);

		mock_run(mock);
		assert_all_ended(bulk, 100, 0);
		g_assert_cmpint(bulk[99].time_us, >, urgent[400].time_us);
		g_assert_cmpint(bulk[99].time_us, <, urgent[1200].time_us);
	}
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/contract/post-copies-its-input", test_post_copies },
		{ "/contract/failed-post-has-no-callback", test_failed_post },
		{ "/contract/callbacks-run-from-dispatch-after-leaving-every-index",
		  test_only_from_dispatch },
		{ "/contract/freeing-calls-back-everything", test_free_calls_back },
		{ "/contract/callback-may-post-and-cancel", test_callback_posts_and_cancels },
		{ "/contract/callback-may-free-the-engine", test_callback_frees },
		{ "/contract/nested-dispatch-and-blocking-are-refused", test_nesting_refused },
		{ "/contract/handles-are-never-reused", test_handles },
		{ "/contract/cancel-wins-over-an-arrived-reply", test_cancel_wins },
		{ "/contract/cancel-wins-over-an-unreported-result", test_cancel_wins_over_result },
		{ "/contract/errors-and-status-stay-apart", test_error_and_status },
		{ "/contract/dispatch-does-bounded-work", test_bounded_work },
		{ "/contract/flood-does-not-stop-the-clock", test_flood },
		{ "/contract/replies-are-read-before-deadlines-expire", test_replies_before_deadlines },
		{ "/contract/every-request-has-a-deadline", test_own_deadline },
		{ "/contract/only-what-is-safe-is-repeated", test_only_safe_repeats },
		{ "/contract/busy-and-redirects-are-bounded", test_busy_and_redirects_end },
		{ "/contract/smps-and-gmps-have-separate-windows", test_separate_windows },
		{ "/contract/urgent-overtakes-100000", test_urgent_overtakes },
		{ "/contract/urgent-does-not-starve-bulk", test_urgent_does_not_starve },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
