/* SPDX-License-Identifier: BSD-2-Clause */
/* The umad transport on a mock host: its files, agents and buffers. */
#include "allocator.h"
#include "host.h"

#include <fcntl.h>

static const struct madfsm_request smp = { MADFSM_CLASS_SMP_DIRECTED }, sa = { MADFSM_CLASS_SA };

static void test_close_on_exec(void)
{
	int fds[MADFSM_MAX_FDS];

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, MADFSM_UMAD_NO_SMP);
	g_assert_cmpint(madfsm_engine_get_fds(engine, fds), ==, 1);
	g_assert_cmpint(fcntl(fds[0], F_GETFD), ==, FD_CLOEXEC);
	g_assert_cmpint(host_call(engine, &smp), ==, -EPROTONOSUPPORT);
	g_assert_cmpuint(host.ports[0].sends, ==, 0);
	host_close(engine);
}

static void test_long_answers(void)
{
	static const size_t sizes[] = { 257, 256, 1 << 20, 256, 64000 };

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
		struct madfsm_reply *reply;
		size_t size;

		host.answer_size = sizes[i];
		g_assert_cmpint(madfsm_engine_call(engine, &sa, &reply), ==, 0);

		const uint8_t *bytes = madfsm_reply_get_mad(reply, &size);
		g_assert_cmpuint(size, ==, sizes[i]);
		for (size_t at = MADFSM_MAD_SIZE; at < size; at++)
			g_assert_cmpuint(bytes[at], ==, at % 256);
		madfsm_reply_free(reply);
	}
	host_close(engine);
}

static void ignore_reply(const struct madfsm_reply *reply G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

/* The requests are cancelled, but the kernel goes on waiting for their answers. */
static void send_into_silence(struct madfsm_engine *engine, uint8_t mgmt_class, unsigned count)
{
	const struct madfsm_request patient = { mgmt_class, .timeout_ms = 600000 };

	host.silent = true;
	for (unsigned i = 0; i < count; i++) {
		unsigned before = host.ports[0].sends;
		madfsm_handle handle;

		g_assert_cmpint(madfsm_engine_post(engine, &patient, ignore_reply, NULL, &handle), ==, 0);
		while (host.ports[0].sends == before)
			g_assert_cmpint(madfsm_engine_wait(engine, -1), ==, 0);
		g_assert_cmpint(madfsm_engine_cancel(engine, handle), ==, 0);
	}
	host.silent = false;
}

static void test_agents(void)
{
	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	for (int i = 0; i < 1000; i++)
		g_assert_cmpint(host_call(engine, &smp), ==, 0);
	g_assert_cmpuint(host.registrations, ==, 1);

	send_into_silence(engine, MADFSM_CLASS_SMP_DIRECTED, 9 * 128);
	g_assert_cmpuint(host.registrations, ==, 9);
	g_assert_cmpuint(host.brief_sends, ==, 0);
	send_into_silence(engine, MADFSM_CLASS_SMP_DIRECTED, 200);
	g_assert_cmpuint(host.brief_sends, ==, 200);
	g_assert_cmpint(host_call(engine, &smp), ==, 0);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	g_assert_cmpuint(host.held_back, ==, 0);
	host_close(engine);
}

static void test_sa_agents(void)
{
	const struct madfsm_request patient = { MADFSM_CLASS_SA, .timeout_ms = 600000 };

	host = (struct host){ { { "mlx5_0" } }, .silent = true };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	for (int i = 0; i < 64; i++)
		g_assert_cmpint(madfsm_engine_post(engine, &patient, ignore_reply, NULL, NULL), ==, 0);
	while (host.ports[0].sends < 64)
		g_assert_cmpint(madfsm_engine_wait(engine, -1), ==, 0);
	g_assert_cmpuint(host.held_back, ==, 0);
	host_close(engine);
}

/* A full window, each request sent four times. */
static void test_sa_repeats(void)
{
	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	send_into_silence(engine, MADFSM_CLASS_SA, 4 * 64);
	g_assert_cmpuint(host.held_back, ==, 0);
	host_close(engine);
}

static void test_spare_agents(void)
{
	struct madfsm_request other = { MADFSM_CLASS_VENDOR_OUI_FIRST, .to.lid = 1, .oui = 0x1405 };

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	for (int i = 0; i < 4; i++, other.mgmt_class++)
		g_assert_cmpint(host_call(engine, &other), ==, 0);
	g_assert_cmpint(host_call(engine, &smp), ==, 0);
	send_into_silence(engine, MADFSM_CLASS_SMP_DIRECTED, 12 * 128);
	send_into_silence(engine, MADFSM_CLASS_SA, 4 * 64);
	for (int i = 0; i < 4; i++, other.mgmt_class++)
		g_assert_cmpint(host_call(engine, &other), ==, 0);
	host_close(engine);
}

static void ignore_request(const struct madfsm_packet *request G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void test_removal(void)
{
	const struct madfsm_service service = { MADFSM_CLASS_VENDOR_OUI_FIRST, 2, 0x1405, { 2 } };
	struct madfsm_error error;

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	g_assert_cmpint(madfsm_engine_serve(engine, &service, ignore_request, NULL, NULL), ==, 0);
	host.removed = true;
	g_assert_cmpint(host_call(engine, &smp), ==, -ENODEV);
	g_assert_cmpint(madfsm_engine_reopen(engine, &error), ==, -ENODEV);
	g_assert_cmpstr(error.message, ==,
			"mlx5_0 port 1 has gone away; check its driver and the kernel's log");
	g_assert_cmpuint(host.open_files, ==, 0);
	host.removed = false;
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	g_assert_cmpuint(host.registrations, ==, 4);
	g_assert_cmpint(host_call(engine, &smp), ==, 0);
	host_close(engine);
}

static void open_and_ask(void)
{
	struct madfsm_engine *engine = NULL;

	host = (struct host){ { { "mlx5_0" } }, .answer_size = 1000 };

	int r = madfsm_umad_open(NULL, 0, 0, &engine, NULL);
	if (r < 0)
		g_assert_true(r == -ENOMEM && allocator_has_failed());
	else
		g_assert_cmpint(host_call(engine, &sa), ==, 0);
	host_close(engine);
}

static void test_allocations(void)
{
	g_assert_cmpuint(allocator_fail_each(open_and_ask), >=, 6);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/umad/closes-on-exec-and-may-forgo-smps", test_close_on_exec);
	g_test_add_func("/umad/makes-room-for-long-answers", test_long_answers);
	g_test_add_func("/umad/spreads-unanswered-sends-over-agents", test_agents);
	g_test_add_func("/umad/spreads-a-full-window-to-the-sa", test_sa_agents);
	g_test_add_func("/umad/spreads-the-repeats-to-a-silent-sa", test_sa_repeats);
	g_test_add_func("/umad/keeps-agents-for-new-classes", test_spare_agents);
	g_test_add_func("/umad/reopens-after-removal-and-serves-again", test_removal);
	g_test_add_func("/umad/each-allocation-may-fail", test_allocations);
	return g_test_run();
}
