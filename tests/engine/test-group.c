/* SPDX-License-Identifier: BSD-2-Clause */
/* A request group ends with exactly one callback, however it ends. */
#include "mock.h"

#include "allocator.h"

#include <madfsm/group.h>

struct work {
	struct mock *mock;
	struct madfsm_group *group;
	unsigned replies, timeouts;
	void (*on_each_reply)(struct work *work);
	bool done;
	int error;
	struct madfsm_error cause;
};

static void on_done(int error, const struct madfsm_error *cause, void *data)
{
	struct work *work = data;

	g_assert_false(work->done);
	g_assert_true(error ? cause && cause->message[0] : !cause);
	work->done = true;
	work->error = error;
	if (cause)
		work->cause = *cause;
}

static void on_reply(const struct madfsm_reply *reply, void *data)
{
	struct work *work = data;
	int error = madfsm_reply_get_error(reply);

	g_assert_false(work->done);
	g_assert_true(!error || error == -ETIMEDOUT);
	work->replies++;
	work->timeouts += error != 0;
	if (work->on_each_reply)
		work->on_each_reply(work);
}

static int post(struct work *work, unsigned node)
{
	struct madfsm_request request = perf_get;

	request.to.lid = (uint16_t)node;
	return madfsm_group_post(work->group, &request, on_reply, work);
}

/* Starts a group with one request to each of @count nodes, from @first on. */
static void start(struct mock *mock, struct work *work, unsigned first, unsigned count)
{
	work->mock = mock;
	g_assert_cmpint(madfsm_group_start(mock->engine, on_done, work, &work->group), ==, 0);
	for (unsigned i = 0; i < count; i++)
		g_assert_cmpint(post(work, first + i), ==, 0);
}

/* Checks that the group has not ended before a dispatch, and how it ends then. */
static void expect_end(struct work *work, int error, unsigned replies)
{
	g_assert_false(work->done);
	mock_run(work->mock);
	assert_ended(*work, error);
	g_assert_cmpuint(work->replies, ==, replies);
}

static void test_empty(struct mock *mock)
{
	struct work plain = { 0 }, cancelled = { 0 };

	start(mock, &plain, 1, 0);
	expect_end(&plain, 0, 0);
	start(mock, &cancelled, 1, 0);
	madfsm_group_cancel(cancelled.group);
	expect_end(&cancelled, -ECANCELED, 0);
}

static void test_timeouts_are_no_failure(struct mock *mock)
{
	struct work work = { 0 };

	start(mock, &work, DEAD - 200, 203);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_PENDING), ==, 203);
	expect_end(&work, 0, 203);
	g_assert_cmpuint(work.timeouts, ==, 3);
}

static void follow_up(struct work *work)
{
	if (work->replies < 10)
		post(work, 1);
}

static void test_follow_up(struct mock *mock)
{
	struct work work = { .on_each_reply = follow_up };

	start(mock, &work, 1, 1);
	expect_end(&work, 0, 10);
}

static void test_cancel_spares_others(struct mock *mock)
{
	struct work cancelled = { 0 }, other = { 0 };

	start(mock, &cancelled, 1, 100);
	start(mock, &other, 1, 100);
	mock_dispatch(mock);
	madfsm_group_cancel(cancelled.group);
	madfsm_group_cancel(cancelled.group);
	g_assert_cmpint(post(&cancelled, 1), ==, -ECANCELED);
	expect_end(&cancelled, -ECANCELED, 0);
	assert_ended(other, 0);
	g_assert_cmpuint(other.replies, ==, 100);
}

static void fail_twice(struct work *work)
{
	madfsm_group_fail(work->group, -EBADMSG, "answer %u is bad", work->replies);
	madfsm_group_fail(work->group, -ENOENT, "this comes too late");
	g_assert_false(work->done);
}

static void test_first_failure(struct mock *mock)
{
	for (unsigned count = 1; count <= 5; count += 4) {
		struct work work = { .on_each_reply = fail_twice };

		start(mock, &work, 1, count);
		expect_end(&work, -EBADMSG, 1);
		g_assert_cmpstr(work.cause.message, ==, "answer 1 is bad");
	}
}

static void test_cancel_after_failure(struct mock *mock)
{
	struct work work = { 0 };

	start(mock, &work, 1, 2);
	fail_twice(&work);
	madfsm_group_cancel(work.group);
	expect_end(&work, -ECANCELED, 0);
	g_assert_cmpstr(work.cause.message, ==, "cancelled");
}

static void test_bad_request(struct mock *mock)
{
	for (unsigned count = 0; count <= 1; count++) {
		struct work work = { 0 };

		start(mock, &work, 1, count);
		g_assert_cmpint(post(&work, 0), ==, -EINVAL);
		expect_end(&work, -EINVAL, 0);
	}
	g_assert_cmpuint(mock->sent->len, ==, 0);
}

static void test_port_failure(struct mock *mock)
{
	struct work busy = { 0 }, empty = { 0 }, late = { 0 };

	start(mock, &busy, DEAD, 100);
	mock_dispatch(mock);
	mock->gone = true;
	expect_end(&busy, -ENODEV, 0);
	g_assert_cmpstr(busy.cause.message, ==, "the local device has gone away");
	start(mock, &empty, 1, 0);
	expect_end(&empty, -ENODEV, 0);
	start(mock, &late, 1, 0);
	g_assert_cmpint(post(&late, 1), ==, -ENODEV);
	expect_end(&late, -ENODEV, 0);
}

static void test_teardown(struct mock *mock)
{
	struct work busy = { 0 }, empty = { 0 };

	start(mock, &busy, DEAD, 100);
	mock_dispatch(mock);
	start(mock, &empty, 1, 0);
	madfsm_engine_free(mock->engine);
	assert_ended(busy, -ECANCELED);
	assert_ended(empty, -ECANCELED);
	g_assert_cmpuint(busy.replies, ==, 0);
}

static void free_engine(struct work *work)
{
	madfsm_engine_free(work->mock->engine);
}

static void test_teardown_from_last_reply(struct mock *mock)
{
	struct work work = { .on_each_reply = free_engine };

	start(mock, &work, 1, 1);
	mock_dispatch(mock);
	mock->now_us += LATENCY_US;
	g_assert_cmpint(madfsm_engine_dispatch(mock->engine), ==, -ESHUTDOWN);
	assert_ended(work, -ECANCELED);
}

static void discard(struct work *work)
{
	madfsm_group_discard(work->group);
}

static void test_discard(struct mock *mock)
{
	for (unsigned count = 0; count <= 3; count += 3) {
		struct work work = { 0 };

		start(mock, &work, 1, count);
		discard(&work);
		g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_PENDING), ==, 0);
		g_assert_false(work.done);
	}

	struct work work = { .on_each_reply = discard };
	start(mock, &work, 1, 100);
	mock_run(mock);
	g_assert_cmpuint(work.replies, ==, 1);
	g_assert_false(work.done);
}

static void scenario(void)
{
	struct mock *mock = mock_new_transport();
	struct work work = { mock, .on_each_reply = follow_up };

	if (madfsm_engine_new(&mock->transport, &mock->engine) == 0 &&
	    madfsm_group_start(mock->engine, on_done, &work, &work.group) == 0) {
		for (unsigned node = 1; node <= 3; node++)
			post(&work, node);
		g_assert_false(work.done);
		mock_run(mock);
		assert_ended(work, allocator_has_failed() ? -ENOMEM : 0);
		g_assert_true(work.error || work.replies == 12);
	} else {
		g_assert_true(allocator_has_failed() && !work.group && !work.done);
	}
	mock_free(mock);
}

static void test_allocations(G_GNUC_UNUSED struct mock *mock)
{
	g_assert_cmpuint(allocator_fail_each(scenario), >, 24);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/group/an-empty-one-ends-from-a-dispatch", test_empty },
		{ "/group/timeouts-do-not-fail-it", test_timeouts_are_no_failure },
		{ "/group/waits-for-requests-posted-by-callbacks", test_follow_up },
		{ "/group/cancelling-spares-other-groups", test_cancel_spares_others },
		{ "/group/keeps-the-first-failure", test_first_failure },
		{ "/group/cancelling-overrides-a-failure", test_cancel_after_failure },
		{ "/group/a-failed-post-fails-it", test_bad_request },
		{ "/group/ends-when-the-port-fails", test_port_failure },
		{ "/group/ends-when-the-engine-is-freed", test_teardown },
		{ "/group/ends-when-its-last-reply-frees-the-engine", test_teardown_from_last_reply },
		{ "/group/a-discarded-one-never-calls-back", test_discard },
		{ "/group/each-allocation-may-fail", test_allocations },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
