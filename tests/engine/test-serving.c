/* SPDX-License-Identifier: BSD-2-Clause */
/* Serving requests, and answering them. */
#include "mock.h"

enum { CLIENT = 42, ID = 0x1234 };

static const struct madfsm_service gets = { MADFSM_CLASS_SA, 2, .methods = { 1 << MADFSM_METHOD_GET } };

struct server {
	struct mock *mock;
	madfsm_handle handle;
	unsigned requests, endings;
	struct message kept;
	bool once;
};

static void on_request(const struct madfsm_packet *request, void *data)
{
	struct server *server = data;

	g_assert_cmpuint(server->endings, ==, 0);
	if (!request) {
		server->endings++;
		return;
	}
	server->requests++;
	server->kept.packet = *request;
	server->kept.packet.mad = memcpy(&server->kept.mad, request->mad, request->size);
	if (server->once)
		g_assert_cmpint(madfsm_engine_cancel(server->mock->engine, server->handle), ==, 0);
}

static int serve(struct server *server, const struct madfsm_service *service)
{
	return madfsm_engine_serve(server->mock->engine, service, on_request, server, &server->handle);
}

static struct message *arrive(struct mock *mock, uint8_t mgmt_class, uint8_t version, uint8_t method)
{
	struct message request = { .packet = { .size = MADFSM_MAD_SIZE, .address = { CLIENT, .qp = 5 } } };

	madfsm_mad_header_set_mgmt_class(&request.mad.header, mgmt_class);
	madfsm_mad_header_set_class_version(&request.mad.header, version);
	madfsm_mad_header_set_method(&request.mad.header, method);
	madfsm_mad_header_set_transaction_id(&request.mad.header, ID);
	return mock_inject(mock, &request, 0);
}

static void test_routing(struct mock *mock)
{
	const struct madfsm_service high = { MADFSM_CLASS_SA, 2, .methods = { 0, UINT64_C(1) << 63 } };
	struct server first = { mock }, second = { mock };

	g_assert_cmpint(serve(&first, &gets), ==, 0);
	g_assert_cmpint(serve(&second, &high), ==, 0);
	arrive(mock, MADFSM_CLASS_SA, 2, MADFSM_METHOD_GET);
	arrive(mock, MADFSM_CLASS_SA, 2, 127);
	arrive(mock, MADFSM_CLASS_SA, 2, MADFSM_METHOD_SET);
	arrive(mock, MADFSM_CLASS_SA, 1, MADFSM_METHOD_GET);
	arrive(mock, MADFSM_CLASS_PERF, 2, MADFSM_METHOD_GET);
	arrive(mock, MADFSM_CLASS_SA, 2, MADFSM_METHOD_GET)->packet.size = 55;
	mock_dispatch(mock);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_DISCARDED), ==, 4);
	g_assert_cmpint(madfsm_engine_get_timeout_ms(mock->engine), ==, -1);
	g_assert_cmpint(madfsm_engine_run(mock->engine), ==, 0);
	madfsm_engine_free(mock->engine);
	g_assert_true(first.requests == 1 && first.endings == 1);
	g_assert_true(second.requests == 1 && second.endings == 1);
}

static void test_refusals(struct mock *mock)
{
	struct server server = { mock }, refused = { mock };

	g_assert_cmpint(serve(&server, &gets), ==, 0);
	g_assert_cmpint(serve(&refused, &gets), ==, -EADDRINUSE);
	g_assert_cmpint(serve(&refused, &(struct madfsm_service){ MADFSM_CLASS_PERF, 1 }), ==, -EINVAL);
	mock->ops.serve = NULL;
	g_assert_cmpint(serve(&refused, &gets), ==, -EOPNOTSUPP);
	madfsm_engine_free(mock->engine);
	g_assert_cmpuint(refused.endings, ==, 0);
}

static void test_cancel_in_callback(struct mock *mock)
{
	struct server server = { mock, .once = true };

	g_assert_cmpint(serve(&server, &gets), ==, 0);
	arrive(mock, MADFSM_CLASS_SA, 2, MADFSM_METHOD_GET);
	arrive(mock, MADFSM_CLASS_SA, 2, MADFSM_METHOD_GET);
	mock_dispatch(mock);
	g_assert_true(server.requests == 1 && server.endings == 1);
}

static void test_respond(struct mock *mock)
{
	const struct madfsm_service both = { MADFSM_CLASS_PERF, 1, .methods = { 1 << MADFSM_METHOD_SET } };
	static const char data[193] = "answer";
	struct server server = { mock };

	g_assert_cmpint(serve(&server, &both), ==, 0);
	arrive(mock, MADFSM_CLASS_PERF, 1, MADFSM_METHOD_SET);
	mock_dispatch(mock);

	const struct madfsm_packet *request = &server.kept.packet;
	g_assert_cmpint(madfsm_engine_respond(mock->engine, request, 0, data, 193, 0), ==, -EMSGSIZE);
	g_assert_cmpint(madfsm_engine_respond(mock->engine, request, 0, NULL, 1, 0), ==, -EINVAL);
	g_assert_cmpint(madfsm_engine_respond(mock->engine, request, 0, data, 7, 7), ==, -EINVAL);
	g_assert_cmpint(madfsm_engine_respond(mock->engine, request, 0x100, data, 192, 0), ==, 0);

	const struct message *sent = mock_get_sent(mock, 0);
	g_assert_true(madfsm_mad_header_get_response(&sent->mad.header));
	g_assert_cmpuint(madfsm_mad_header_get_method(&sent->mad.header), ==, MADFSM_METHOD_GET);
	g_assert_cmphex(madfsm_mad_header_get_status(&sent->mad.header), ==, 0x100);
	g_assert_cmphex(madfsm_mad_header_get_transaction_id(&sent->mad.header), ==, ID);
	g_assert_cmpstr((const char *)sent->mad.bytes + MADFSM_PERF_MAD_DATA_OFFSET, ==, "answer");
	g_assert_true(sent->node == CLIENT && sent->packet.address.qp == 5 && !sent->packet.timeout_ms);
	madfsm_engine_free(mock->engine);
}

static void test_outlives_failure(struct mock *mock)
{
	struct server server = { mock };

	g_assert_cmpint(serve(&server, &gets), ==, 0);
	mock_set_option(mock, MADFSM_OPTION_COOL_DOWN_MS, 0);
	mock->gone = true;
	mock_dispatch(mock);
	mock->gone = false;
	g_assert_cmpint(madfsm_engine_reopen(mock->engine, NULL), ==, 0);
	arrive(mock, MADFSM_CLASS_SA, 2, MADFSM_METHOD_GET);
	mock_dispatch(mock);
	g_assert_cmpuint(server.requests, ==, 1);
	madfsm_engine_free(mock->engine);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/serve/by-class-version-and-method", test_routing },
		{ "/serve/refusals", test_refusals },
		{ "/serve/cancelled-from-its-callback", test_cancel_in_callback },
		{ "/serve/respond-later-from-a-copy", test_respond },
		{ "/serve/outlives-a-failure-of-the-port", test_outlives_failure },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
