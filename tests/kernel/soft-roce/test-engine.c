/* SPDX-License-Identifier: BSD-2-Clause */
/* The engine over the kernel's ib_umad. */
#include "support.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Emulation is slow, and a patient request must never be repeated by chance. */
enum { PATIENT_MS = 120000, OUTSTANDING = 50 };

struct fixture {
	struct responder responder;
	struct madfsm_engine *engine;
	GSource *source;
	unsigned calls, attempts;
	int error, count;
};

static void set_up(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	responder_start(&f->responder);
	f->engine = open_port();
	f->source = madfsm_source_new(f->engine);
	g_source_attach(f->source, NULL);
}

static void tear_down(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	g_source_destroy(f->source);
	g_source_unref(f->source);
	responder_stop(&f->responder);
}

static struct madfsm_address responder_address(void)
{
	return (struct madfsm_address){ .has_grh = true, .hop_limit = 64, .gid = link_local(1) };
}

static void on_reply(const struct madfsm_reply *reply, void *data)
{
	struct fixture *f = data;

	if (f->calls++ && f->error == -ENODEV)
		g_assert_cmpint(madfsm_reply_get_error(reply), ==, -ENODEV);
	f->error = madfsm_reply_get_error(reply);
	f->attempts = madfsm_reply_get_attempts(reply);
	f->count = madfsm_reply_count_records(reply, sizeof(struct madfsm_path_record));
	for (int i = 0; i < f->count; i++)
		g_assert_cmpint(madfsm_path_record_get_dlid(madfsm_reply_get_record(reply, i)), ==,
				ANSWERED_DLID + i);
}

static madfsm_handle post(struct fixture *f, enum treatment treatment, unsigned timeout_ms)
{
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = treatment == SEND_TABLE ? MADFSM_METHOD_GET_TABLE : MADFSM_METHOD_GET,
		.attribute = MADFSM_ATTR_PATH_RECORD,
		.modifier = treatment,
		.to = responder_address(),
		.timeout_ms = timeout_ms,
	};
	madfsm_handle handle = 0;

	g_assert_cmpint(madfsm_engine_post(f->engine, &request, on_reply, f, &handle), ==, 0);
	return handle;
}

/* Returns how often the loop woke. */
static unsigned await_calls(struct fixture *f, unsigned calls)
{
	unsigned turns = 0;

	for (; f->calls < calls; turns++)
		g_main_context_iteration(NULL, TRUE);
	return turns;
}

static void await_requests(struct fixture *f, int requests)
{
	while (g_atomic_int_get(&f->responder.requests) < requests)
		madfsm_engine_wait(f->engine, 10);
}

static void expect_answer(struct fixture *f, enum treatment treatment, int count)
{
	post(f, treatment, PATIENT_MS);
	await_calls(f, f->calls + 1);
	g_assert_cmpint(f->error, ==, 0);
	g_assert_cmpint(f->count, ==, count);
	g_assert_cmpuint(f->attempts, ==, 1);
}

static void test_refuses_ethernet(void)
{
	struct madfsm_engine *engine = NULL;
	struct madfsm_error error;

	g_assert_cmpint(madfsm_umad_open(NULL, 0, 0, &engine, &error), ==, -ENODEV);
	g_assert_nonnull(strstr(error.message, "rxe0 port 1 is an Ethernet (RoCE) port"));
	g_assert_cmpint(madfsm_umad_open("rxe0", 1, MADFSM_UMAD_NO_SMP, &engine, &error), ==, -ENODEV);
	g_assert_null(engine);
}

static void test_reports_no_qp0(void)
{
	struct madfsm_engine *engine = NULL;
	struct madfsm_error error;

	g_assert_cmpint(madfsm_umad_open(NULL, 0, MADFSM_UMAD_ALLOW_ETHERNET, &engine, &error), ==,
			-EPROTONOSUPPORT);
	g_assert_nonnull(strstr(error.message, "no QP0"));
}

static void test_reports_no_permission(void)
{
	struct madfsm_engine *engine = NULL;
	struct madfsm_error error;

	g_assert_cmpint(seteuid(1000), ==, 0);

	int r = madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP | MADFSM_UMAD_ALLOW_ETHERNET, &engine, &error);
	g_assert_cmpint(seteuid(0), ==, 0);
	g_assert_cmpint(r, ==, -EACCES);
	g_assert_nonnull(strstr(error.message, "no permission"));
}

static void test_answer_under_glib(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	expect_answer(f, ANSWER, 1);
}

static void test_answers_under_epoll(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	int epoll = epoll_create1(EPOLL_CLOEXEC), fds[MADFSM_MAX_FDS];
	struct epoll_event event = { .events = EPOLLIN };

	g_assert_cmpint(madfsm_engine_get_fds(f->engine, fds), ==, 1);
	g_assert_cmpint(epoll_ctl(epoll, EPOLL_CTL_ADD, fds[0], &event), ==, 0);
	for (int i = 0; i < OUTSTANDING; i++)
		post(f, ANSWER, PATIENT_MS);
	while (f->calls < OUTSTANDING) {
		epoll_wait(epoll, &event, 1, madfsm_engine_get_timeout_ms(f->engine));
		madfsm_engine_dispatch(f->engine);
		g_assert_cmpint(f->error, ==, 0);
	}
	g_assert_cmpint(f->count, ==, 1);
	g_assert_cmpint(g_atomic_int_get(&f->responder.requests), ==, OUTSTANDING);
	close(epoll);
}

static void test_timeout(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	int64_t start_us = g_get_monotonic_time();

	post(f, IGNORE, 1000);
	g_assert_cmpuint(await_calls(f, 1), <, 50);
	g_assert_cmpint(f->error, ==, -ETIMEDOUT);
	g_assert_cmpint(g_get_monotonic_time() - start_us, >=, 1000000);
	g_assert_cmpint(madfsm_engine_get_failure(f->engine, NULL), ==, 0);
	expect_answer(f, ANSWER, 1);
}

static void test_retry(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	post(f, IGNORE_FIRST, 6000);
	await_calls(f, 1);
	g_assert_cmpint(f->count, ==, 1);
	g_assert_cmpuint(f->attempts, ==, 2);
}

/* The answer is on its way, or already waits in the descriptor. */
static void test_cancel(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	madfsm_handle handle = post(f, ANSWER, PATIENT_MS);

	madfsm_engine_dispatch(f->engine);
	while (!g_atomic_int_get(&f->responder.requests))
		g_usleep(1000);
	g_assert_cmpint(madfsm_engine_cancel(f->engine, handle), ==, 0);
	await_calls(f, 1);
	g_assert_cmpint(f->error, ==, -ECANCELED);
	expect_answer(f, ANSWER, 1);
	g_assert_cmpuint(f->calls, ==, 2);
	g_assert_cmpuint(madfsm_engine_get_counter(f->engine, MADFSM_COUNTER_DISCARDED), ==, 1);
}

static void test_redirect(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	expect_answer(f, REDIRECT, 1);
	expect_answer(f, REDIRECT, 1);
	g_assert_cmpint(g_atomic_int_get(&f->responder.redirects), ==, 1);
	g_assert_cmpint(g_atomic_int_get(&f->responder.requests), ==, 3);
}

static void test_table(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	expect_answer(f, SEND_TABLE, TABLE_RECORDS);
	expect_answer(f, ANSWER, 1);
	expect_answer(f, SEND_TABLE, TABLE_RECORDS);
}

static void test_vendor_class(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	uint8_t message[3000];
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_VENDOR_OUI_FIRST,
		.oui = ECHO_OUI,
		.to = responder_address(),
		.data = message,
		.size = sizeof message,
		.timeout_ms = PATIENT_MS,
	};
	struct madfsm_reply *reply = NULL;
	size_t size;

	for (size_t i = 0; i < sizeof message; i++)
		message[i] = (uint8_t)(i % 251);
	g_assert_cmpint(madfsm_engine_call(f->engine, &request, &reply), ==, 0);

	const void *echo = madfsm_reply_get_data(reply, &size);
	g_assert_true(size == sizeof message && memcmp(echo, message, size) == 0);
	madfsm_reply_free(reply);
}

static void test_removal(struct fixture *f, G_GNUC_UNUSED const void *data)
{
	int fds[MADFSM_MAX_FDS];

	madfsm_engine_set_option(f->engine, MADFSM_OPTION_COOL_DOWN_MS, 0);
	for (int i = 0; i < OUTSTANDING; i++)
		post(f, IGNORE, PATIENT_MS);
	await_requests(f, 2);
	g_free(run_command("soft-roce remove"));
	await_calls(f, OUTSTANDING);
	g_assert_cmpint(f->error, ==, -ENODEV);
	g_assert_cmpint(madfsm_engine_get_failure(f->engine, NULL), ==, -ENODEV);
	g_assert_cmpint(madfsm_engine_get_fds(f->engine, fds), ==, 0);
	g_assert_false(g_main_context_pending(NULL));
	g_assert_cmpint(madfsm_engine_reopen(f->engine, NULL), ==, -ENODEV);
	g_assert_cmpuint(f->calls, ==, OUTSTANDING);

	responder_stop(&f->responder);
	g_free(run_command("soft-roce add"));
	g_assert_cmpint(madfsm_engine_reopen(f->engine, NULL), ==, 0);
	responder_start(&f->responder);
	f->error = 0;
	expect_answer(f, ANSWER, 1);
}

static void add(const char *name, void (*test)(struct fixture *, const void *))
{
	g_test_add(name, struct fixture, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/open/refuses-ethernet", test_refuses_ethernet);
	g_test_add_func("/open/reports-no-qp0", test_reports_no_qp0);
	g_test_add_func("/open/reports-no-permission", test_reports_no_permission);
	add("/engine/answer-under-glib", test_answer_under_glib);
	add("/engine/answers-under-epoll", test_answers_under_epoll);
	add("/engine/timeout", test_timeout);
	add("/engine/retry", test_retry);
	add("/engine/cancel", test_cancel);
	add("/engine/redirect-is-followed-and-remembered", test_redirect);
	add("/engine/table-of-1000-by-rmpp", test_table);
	add("/engine/vendor-class-by-rmpp-both-ways", test_vendor_class);
	add("/engine/removal-and-reopening", test_removal);
	add_connection_tests();
	return g_test_run();
}
