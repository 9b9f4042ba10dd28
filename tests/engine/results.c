/* SPDX-License-Identifier: BSD-2-Clause */
/* Posts to the mock's nodes, and records what the callbacks report. */
#include "mock.h"

void result_on_timer(int error, void *data)
{
	struct result *result = data;

	g_assert_false(result->done);
	result->done = true;
	result->error = error;
	result->time_us = result->mock->now_us;
	if (result->then)
		result->then(result);
}

void result_on_reply(const struct madfsm_reply *reply, void *data)
{
	struct result *result = data;

	if (madfsm_reply_get_error(reply))
		g_assert_null(madfsm_reply_get_data(reply, NULL));
	result->status = madfsm_reply_get_status(reply);
	result->attempts = madfsm_reply_get_attempts(reply);
	result->latency_us = madfsm_reply_get_latency_us(reply);
	result_on_timer(madfsm_reply_get_error(reply), result);
}

int mock_try_post(struct mock *mock, unsigned node, const struct madfsm_request *model, struct result *result)
{
	const struct madfsm_route route = {
		node ? 3 : 0, { 0, (uint8_t)node, (uint8_t)(node >> 8), (uint8_t)(node >> 16) }
	};
	struct madfsm_request request = model ? *model : (struct madfsm_request){ 0 };

	request.attribute = request.attribute ?: MADFSM_ATTR_NODE_INFO;
	if (request.mgmt_class) {
		request.to.lid = (uint16_t)node;
	} else {
		request.mgmt_class = MADFSM_CLASS_SMP_DIRECTED;
		request.route = &route;
	}
	result->mock = mock;
	return madfsm_engine_post(mock->engine, &request, result_on_reply, result, &result->handle);
}

void mock_post(struct mock *mock, unsigned node, const struct madfsm_request *model, struct result *result)
{
	g_assert_cmpint(mock_try_post(mock, node, model, result), ==, 0);
}

void mock_add_timer(struct mock *mock, uint64_t delay_ms, struct result *result)
{
	result->mock = mock;
	g_assert_cmpint(
		madfsm_engine_add_timer(mock->engine, delay_ms, result_on_timer, result, &result->handle), ==,
		0);
}

void mock_cancel(struct result *result)
{
	g_assert_cmpint(madfsm_engine_cancel(result->mock->engine, result->handle), ==, 0);
	g_assert_false(result->done);
}

struct result *mock_new_results(struct mock *mock, unsigned count)
{
	struct result *results = g_new0(struct result, count);

	for (unsigned i = 0; i < count; i++)
		results[i].mock = mock;
	g_ptr_array_add(mock->results, results);
	return results;
}

struct result *mock_post_many(struct mock *mock, unsigned count, unsigned first, unsigned nodes,
			      const struct madfsm_request *model)
{
	struct result *results = mock_new_results(mock, count);

	for (unsigned i = 0; i < count; i++)
		mock_post(mock, first + i % nodes, model, &results[i]);
	return results;
}

struct result mock_ask(struct mock *mock, unsigned node, const struct madfsm_request *model)
{
	struct result *result = mock_post_many(mock, 1, node, 1, model);

	mock_run(mock);
	return *result;
}

void mock_warm_up(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 1024, 1, 64, NULL);

	mock_run(mock);
	assert_all_ended(results, 1024, 0);
	g_ptr_array_set_size(mock->sent, 0);
}

void assert_all_ended(const struct result *results, unsigned count, int error)
{
	for (unsigned i = 0; i < count; i++)
		assert_ended(results[i], error);
}
