/* SPDX-License-Identifier: BSD-2-Clause */
/* The engine's work and memory. It is compiled in here to count the basic blocks that it runs. */
#include "allocator.h"
#include "mock.h"

static uint64_t blocks;

void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void)
{
	blocks++;
}

enum phase { POST, CANCEL, ANSWER, FREE, N_PHASES };
enum shape { ONE_TARGET, ALL_TARGETS, TIMERS, N_SHAPES };

struct meter {
	double blocks[N_PHASES]; /* for each operation */
	unsigned count;
	uint64_t last_blocks;
};

static void end_phase(struct meter *meter, enum phase phase)
{
	meter->blocks[phase] = (double)(blocks - meter->last_blocks) / meter->count;
	meter->last_blocks = blocks;
}

static int answer_all(struct mock *mock, const struct message *sent)
{
	mock_answer(mock, sent, 0);
	return 0;
}

/* A third is cancelled in a scattered order, a third completes, and the rest goes with the engine. */
static struct meter measure(enum shape shape, unsigned count)
{
	struct mock *mock = mock_new();
	struct result *results = mock_new_results(mock, count);
	struct meter meter = { .count = count, .last_blocks = blocks };

	mock->fabric = answer_all;
	for (unsigned i = 0; i < count; i++) {
		if (shape == TIMERS)
			mock_add_timer(mock, (count - i) / 10, &results[i]);
		else
			mock_post(mock, shape == ONE_TARGET ? 1 : i + 1, NULL, &results[i]);
	}
	end_phase(&meter, POST);
	for (unsigned i = 0; i < count / 3; i++)
		mock_cancel(&results[i * 7919 % count]);
	end_phase(&meter, CANCEL);
	while (mock_get_counter(mock, MADFSM_COUNTER_PENDING) > count / 3) {
		mock->now_us += MS;
		madfsm_engine_get_timeout_ms(mock->engine);
		mock_dispatch(mock);
	}
	end_phase(&meter, ANSWER);
	mock_free(mock);
	end_phase(&meter, FREE);
	return meter;
}

/* From 1,000 to 100,000, a logarithm grows by two thirds, and a square root tenfold. */
static void test_scale(void)
{
	for (enum shape shape = 0; shape < N_SHAPES; shape++) {
		struct meter few = measure(shape, 1000), many = measure(shape, 100000);

		for (enum phase phase = 0; phase < N_PHASES; phase++) {
			g_test_message("shape %d, phase %d: %.1f and %.1f blocks", shape, phase,
				       few.blocks[phase], many.blocks[phase]);
			g_assert_cmpfloat(few.blocks[phase], >, 1);
			g_assert_cmpfloat(many.blocks[phase], <, 2.5 * few.blocks[phase]);
		}
	}
}

static bool succeeded(int r)
{
	if (r < 0) {
		g_assert_cmpint(r, ==, -ENOMEM);
		g_assert_true(allocator_has_failed());
	}
	return r >= 0;
}

static void on_request(const struct madfsm_packet *request, void *data)
{
	if (request)
		succeeded(madfsm_engine_respond(data, request, 0, NULL, 0, 0));
}

static void serve_and_call(struct mock *mock)
{
	const struct madfsm_service service = { MADFSM_CLASS_SA, 2, .methods = { 1 << MADFSM_METHOD_GET } };
	struct madfsm_reply *reply = NULL;

	mock->latency_us = 0;
	mock_inject(mock, mock_get_sent(mock, mock->sent->len - 1), 0);
	succeeded(madfsm_engine_serve(mock->engine, &service, on_request, mock->engine, NULL));
	bool called = succeeded(madfsm_engine_call(mock->engine, &sa_get, &reply));
	g_assert_cmpint(reply != NULL, ==, called);
	madfsm_reply_free(reply);
}

/* Enough for every table to grow, and silence for the watchdog to look into. */
static void use_everything(struct mock *mock)
{
	enum { COUNT = 150 };
	struct result *results = mock_new_results(mock, COUNT);
	int expected[COUNT];

	for (unsigned i = 0; i < COUNT; i++) {
		expected[i] = i > 1 && i % 2 ? -ETIMEDOUT : 0;
		if (i == 0)
			succeeded(madfsm_engine_add_timer(mock->engine, 1, result_on_timer, results,
							  &results->handle));
		else if (i == 1)
			succeeded(madfsm_engine_await_room(mock->engine, result_on_timer, &results[i],
							   &results[i].handle));
		else
			succeeded(mock_try_post(mock, i % 2 * DEAD + i, NULL, &results[i]));
	}
	mock_run(mock);
	for (unsigned i = 0; i < COUNT; i++) {
		g_assert_cmpint(results[i].done, ==, results[i].handle != 0);
		g_assert_cmpint(results[i].error, ==, results[i].done ? expected[i] : 0);
	}
	if (succeeded(mock_try_post(mock, 0, &sa_get, mock_new_results(mock, 1)))) {
		mock_run(mock);
		serve_and_call(mock);
	}
}

static void scenario(void)
{
	struct mock *mock = mock_new_transport();

	/* The transport clears this, so mock_free() sees whether a failure has released it. */
	mock->engine = (void *)mock;
	if (succeeded(madfsm_engine_new(&mock->transport, &mock->engine)))
		use_everything(mock);
	else
		g_assert_null(mock->engine);
	mock_free(mock);
}

static void test_allocations(void)
{
	g_assert_cmpuint(allocator_fail_each(scenario), >, 300);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cost/work-per-request-is-flat-up-to-100000", test_scale);
	g_test_add_func("/cost/each-allocation-may-fail", test_allocations);
	return g_test_run();
}
