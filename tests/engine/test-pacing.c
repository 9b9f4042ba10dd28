/* SPDX-License-Identifier: BSD-2-Clause */
/* How many requests go out, and when. */
#include "mock.h"

struct peak {
	unsigned in_window, at_node;
};

static struct peak find_peak(const struct mock *mock, unsigned first)
{
	struct peak peak = { 0 };

	for (unsigned i = first; i < mock->sent->len; i++) {
		peak.in_window = MAX(peak.in_window, mock_get_sent(mock, i)->in_window);
		peak.at_node = MAX(peak.at_node, mock_get_sent(mock, i)->at_node);
	}
	return peak;
}

static struct peak run_load(struct mock *mock, unsigned count, unsigned nodes,
			    const struct madfsm_request *model)
{
	const struct result *results = mock_post_many(mock, count, 1, nodes, model);
	unsigned first = mock->sent->len;

	mock_run(mock);
	assert_all_ended(results, count, 0);
	return find_peak(mock, first);
}

static void test_window_grows(struct mock *mock)
{
	g_assert_cmpuint(run_load(mock, 8, 8, NULL).in_window, ==, 4);
	g_assert_cmpuint(run_load(mock, 2000, 100, NULL).in_window, ==, 20);
	g_assert_cmpuint(mock->sent->len, ==, 2008);
}

static void test_cap(struct mock *mock)
{
	static const unsigned caps[] = { 1, 2, 7, 32, 3 };

	for (size_t i = 0; i < G_N_ELEMENTS(caps); i++) {
		mock_set_option(mock, MADFSM_OPTION_SMP_WINDOW, caps[i]);
		mock_set_option(mock, MADFSM_OPTION_GMP_WINDOW, caps[i] + 1);
		g_assert_cmpuint(run_load(mock, 2000, 100, NULL).in_window, ==, caps[i]);
		g_assert_cmpuint(run_load(mock, 2000, 100, &perf_get).in_window, ==, caps[i] + 1);
	}
}

static void test_cap_holds_for_slow_answers(struct mock *mock)
{
	mock_set_option(mock, MADFSM_OPTION_SMP_WINDOW, 2);
	mock_warm_up(mock);
	mock->latency_us = 200 * MS;
	g_assert_cmpuint(run_load(mock, 20, 20, NULL).in_window, ==, 2);
	g_assert_cmpuint(mock->sent->len, ==, 20);
}

static void test_cancelling_keeps_to_the_window(struct mock *mock)
{
	for (unsigned node = 1; node < 100; node++) {
		struct result *result = mock_post_many(mock, 1, node, 1, NULL);

		mock_dispatch(mock);
		mock_cancel(result);
	}
	g_assert_cmpuint(mock->sent->len, ==, 4);
	g_assert_cmpint(mock_ask(mock, 1, NULL).error, ==, 0);
}

static void test_two_per_target(struct mock *mock)
{
	mock_warm_up(mock);
	g_assert_cmpuint(run_load(mock, 300, 3, NULL).at_node, ==, 2);
	g_assert_cmpuint(run_load(mock, 300, 3, &urgent_smp).at_node, ==, 2);
	g_assert_cmpuint(run_load(mock, 300, 3, &perf_get).at_node, ==, 2);
	g_assert_cmpuint(run_load(mock, 1000, 1, &sa_get).at_node, ==, 64);
}

static void test_turns(struct mock *mock)
{
	for (unsigned node = 1; node <= 8; node++)
		mock_post_many(mock, 10, node, 1, NULL);
	mock_run(mock);
	for (unsigned i = 0; i < 8; i++)
		g_assert_cmpuint(mock_get_sent(mock, i)->node, ==, i + 1);
}

static int hold_six(struct mock *mock, const struct message *sent)
{
	return sent->in_window > 6 ? 0 : mock_deliver(mock, sent);
}

static void test_shrinks_on_loss(struct mock *mock)
{
	mock_warm_up(mock);
	mock->fabric = hold_six;
	run_load(mock, 3000, 64, NULL);

	unsigned before = mock->sent->len;
	run_load(mock, 5000, 64, NULL);
	g_assert_cmpuint(mock->sent->len - before, <=, 5050);
	mock->fabric = mock_deliver;
	g_assert_cmpuint(run_load(mock, 100, 64, NULL).in_window, <=, 8);
	g_assert_cmpuint(run_load(mock, 5000, 64, NULL).in_window, ==, 20);
}

static int answer_some_late(struct mock *mock, const struct message *sent)
{
	if (mock->sent->len % 101)
		return mock_deliver(mock, sent);
	mock_answer(mock, sent, 3 * MS);
	return 0;
}

static void test_late_is_no_congestion(struct mock *mock)
{
	mock_warm_up(mock);
	mock->fabric = answer_some_late;
	run_load(mock, 5000, 64, NULL);
	mock->fabric = mock_deliver;
	g_assert_cmpuint(run_load(mock, 20, 20, NULL).in_window, >=, 18);
}

static void test_dead_is_no_congestion(struct mock *mock)
{
	mock_warm_up(mock);

	const struct result *dead = mock_post_many(mock, 100, DEAD, 100, NULL);
	const struct result *live = mock_post_many(mock, 100, 1, 64, NULL);
	mock_run_for(mock, 20 * MS);
	assert_all_ended(live, 100, 0);
	mock_run(mock);
	assert_all_ended(dead, 100, -ETIMEDOUT);
	g_assert_cmpuint(run_load(mock, 20, 20, NULL).in_window, ==, 20);
}

/* Node 1 takes 30 ms for each request, one after another, and drops what is more than four. */
static int slow_node(struct mock *mock, const struct message *sent)
{
	int64_t *free_us = mock->data;

	if (sent->node != 1)
		return mock_deliver(mock, sent);
	if (sent->at_node <= 4) {
		*free_us = MAX(*free_us, mock->now_us) + 30 * MS;
		mock_answer(mock, sent, *free_us - mock->now_us);
	}
	return 0;
}

static void test_slow_target(struct mock *mock)
{
	int64_t free_us = 0, start_us = mock->now_us;
	const struct result *fast = mock_post_many(mock, 2000, 2, 50, NULL);

	mock->fabric = slow_node;
	mock->data = &free_us;
	run_load(mock, 200, 1, NULL);
	g_assert_cmpuint(mock_count_sent(mock, 1), <=, 206);
	g_assert_cmpint(mock->now_us - start_us, <=, 206 * 30 * MS);
	g_assert_cmpint(fast[1999].time_us - start_us, <, 30 * MS);
}

static void test_repeats(struct mock *mock)
{
	mock_warm_up(mock);
	mock->lose_next = 3;
	g_assert_cmpuint(mock_ask(mock, 1, NULL).attempts, ==, 4);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_REPEATED), ==, 3);

	int64_t gap_us = 0;
	for (unsigned i = 1; i < 4; i++) {
		const struct message *sent = mock_get_sent(mock, i), *before = mock_get_sent(mock, i - 1);

		g_assert_cmpuint(madfsm_mad_header_get_transaction_id(&sent->mad.header), !=,
				 madfsm_mad_header_get_transaction_id(&before->mad.header));
		g_assert_cmpint(sent->time_us - before->time_us, >, gap_us);
		gap_us = sent->time_us - before->time_us;
	}
}

static void test_silent_queue(struct mock *mock)
{
	const struct madfsm_request patient = { .timeout_ms = 20000 };
	const struct result *results = mock_post_many(mock, 10000, DEAD, 1, NULL);
	const struct result *last = mock_post_many(mock, 1, DEAD, 1, &patient);

	mock_run_for(mock, 9 * SECOND);
	assert_all_ended(results, 10000, -ETIMEDOUT);
	g_assert_false(last->done);
	g_assert_cmpuint(mock->sent->len, <, 300);
}

static int ignore_sm_info(struct mock *mock, const struct message *sent)
{
	return madfsm_mad_header_get_attribute_id(&sent->mad.header) == MADFSM_ATTR_SM_INFO
		       ? 0
		       : mock_deliver(mock, sent);
}

/* The node's second request has its turn only after the first has timed out. */
static void test_one_silence_condemns_no_queue(struct mock *mock)
{
	const struct madfsm_request ignored = { .attribute = MADFSM_ATTR_SM_INFO };
	const struct result *first = mock_post_many(mock, 1, 1, 1, &ignored);
	const struct result *second = mock_post_many(mock, 1, 1, 1, NULL);

	mock->fabric = ignore_sm_info;
	mock->latency_us = 40 * MS;
	mock_post_many(mock, 3000, 2, 3000, NULL);
	mock_run(mock);
	assert_ended(*first, -ETIMEDOUT);
	assert_ended(*second, 0);
	g_assert_cmpint(second->time_us, >, first->time_us);
}

static void await_room(struct mock *mock, struct result *result)
{
	result->mock = mock;
	g_assert_cmpint(madfsm_engine_await_room(mock->engine, result_on_timer, result, &result->handle), ==,
			0);
}

static void test_room(struct mock *mock)
{
	struct result waiter = { 0 }, cancelled = { 0 };

	mock_post_many(mock, 6, 1, 6, NULL);
	await_room(mock, &waiter);
	await_room(mock, &cancelled);
	mock_cancel(&cancelled);
	mock_run_for(mock, LATENCY_US - 1);
	g_assert_false(waiter.done);
	assert_ended(cancelled, -ECANCELED);
	mock_run_for(mock, 1);
	assert_ended(waiter, 0);
	g_assert_cmpuint(mock->sent->len, ==, 6);
}

static void walk_on(struct result *waiter)
{
	struct mock *mock = waiter->mock;

	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_PENDING), <, 20);
	mock_post_many(mock, 1, ++waiter->attempts, 1, NULL);
	waiter->done = waiter->attempts == 1000;
	if (!waiter->done)
		await_room(mock, waiter);
}

static void test_room_fills_the_window(struct mock *mock)
{
	struct result waiter = { .then = walk_on };

	await_room(mock, &waiter);
	mock_run(mock);
	g_assert_cmpuint(mock->sent->len, ==, 1000);
	g_assert_cmpuint(find_peak(mock, 0).in_window, ==, 20);
}

static void test_room_despite_urgent(struct mock *mock)
{
	struct result waiter = { 0 };

	mock_post_many(mock, 1000, 1, 100, &urgent_smp);
	await_room(mock, &waiter);
	mock_run_for(mock, 3 * LATENCY_US);
	assert_ended(waiter, 0);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/window/starts-at-4-and-grows", test_window_grows },
		{ "/window/keeps-to-the-cap", test_cap },
		{ "/window/cap-holds-for-slow-answers", test_cap_holds_for_slow_answers },
		{ "/window/cancelling-does-not-widen-it", test_cancelling_keeps_to_the_window },
		{ "/window/shrinks-on-loss-and-recovers", test_shrinks_on_loss },
		{ "/window/late-answers-do-not-shrink-it", test_late_is_no_congestion },
		{ "/window/dead-nodes-neither-hold-nor-shrink-it", test_dead_is_no_congestion },
		{ "/targets/have-at-most-two-requests", test_two_per_target },
		{ "/targets/take-turns", test_turns },
		{ "/targets/slow-one-is-not-swamped", test_slow_target },
		{ "/targets/repeats-have-new-ids-and-growing-gaps", test_repeats },
		{ "/targets/long-queue-for-a-silent-one-ends-soon", test_silent_queue },
		{ "/targets/one-silence-condemns-no-queue", test_one_silence_condemns_no_queue },
		{ "/room/comes-after-the-queue", test_room },
		{ "/room/keeps-the-window-full-and-the-queue-short", test_room_fills_the_window },
		{ "/room/is-not-starved-by-urgent-requests", test_room_despite_urgent },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
