/* SPDX-License-Identifier: BSD-2-Clause */
/* The GSource, and path queries by GIO's conventions. Real descriptors are for the tests on the kernel. */
#include "support.h"

#include <madfsm/glib.h>
#include <netdisc/scan.h>

struct client {
	GSource *source;
	GThread *thread;
	unsigned calls;
	int code; /* a GIOErrorEnum, or -1 for success */
	gsize n_paths;
	bool drop_source;
};

static struct client attach(struct path_test *test)
{
	struct client client = { madfsm_source_new(g_steal_pointer(&test->fixture->engine)),
				 g_thread_self() };

	g_source_attach(client.source, g_main_context_get_thread_default());
	return client;
}

static void detach(struct client *client)
{
	g_source_destroy(client->source);
	g_source_unref(g_steal_pointer(&client->source));
}

static void on_paths(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer data)
{
	struct client *client = data;
	g_autoptr(GError) error = NULL;
	g_autofree void *paths = madfsm_source_query_paths_finish(result, &client->n_paths, &error);

	g_assert_true(g_thread_self() == client->thread);
	g_assert_true(paths ? !error : error && error->domain == G_IO_ERROR);
	client->calls++;
	client->code = error ? error->code : -1;
	if (client->drop_source && client->source)
		detach(client);
}

static void start(struct client *client, struct path_test *test, GCancellable *cancellable)
{
	unsigned calls = client->calls;

	madfsm_source_query_paths_async(client->source, &test->request, cancellable, on_paths, client);
	g_assert_cmpuint(client->calls, ==, calls);
}

static int await(struct client *client, unsigned calls)
{
	while (client->calls < calls)
		g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
	return client->code;
}

static int query(struct client *client, struct path_test *test, GCancellable *cancellable)
{
	start(client, test, cancellable);
	return await(client, client->calls + 1);
}

static void test_results(struct path_test *test)
{
	struct client client = attach(test);

	fixture_apply(test->fixture, "lid far:1 16 2");
	g_assert_cmpint(query(&client, test, NULL), ==, -1);
	g_assert_cmpuint(client.n_paths, ==, 4);
	fixture_apply(test->fixture, "sa-cut on");
	g_assert_cmpint(query(&client, test, NULL), ==, G_IO_ERROR_INVALID_DATA);
	test->peer.guid = 0;
	g_assert_cmpint(query(&client, test, NULL), ==, G_IO_ERROR_INVALID_ARGUMENT);
	test->peer.guid = 0x999;
	g_assert_cmpint(query(&client, test, NULL), ==, G_IO_ERROR_NOT_FOUND);
	fixture_apply(test->fixture, "sa-silent on");
	g_assert_cmpint(query(&client, test, NULL), ==, G_IO_ERROR_TIMED_OUT);
	fixture_apply(test->fixture, "manager none; advance 2s");
	g_assert_cmpint(query(&client, test, NULL), ==, G_IO_ERROR_HOST_UNREACHABLE);
	g_source_destroy(client.source);
	g_assert_cmpint(query(&client, test, NULL), ==, G_IO_ERROR_CLOSED);
	detach(&client);
}

static void test_cancel(struct path_test *test)
{
	struct client client = attach(test);
	g_autoptr(GCancellable) cancellable = g_cancellable_new();

	g_assert_cmpint(query(&client, test, cancellable), ==, -1);
	start(&client, test, cancellable);
	start(&client, test, cancellable);
	g_cancellable_cancel(cancellable);
	g_assert_cmpuint(client.calls, ==, 1);
	g_assert_cmpint(await(&client, 3), ==, G_IO_ERROR_CANCELLED);

	uint64_t sent = fixture_count(test->fixture, NETDISC_SIM_MADS);
	g_assert_cmpint(query(&client, test, cancellable), ==, G_IO_ERROR_CANCELLED);
	g_assert_cmpuint(fixture_count(test->fixture, NETDISC_SIM_MADS), ==, sent);
	detach(&client);
}

static void *cancel_soon(void *cancellable)
{
	g_usleep(g_random_int_range(0, 500));
	g_cancellable_cancel(cancellable);
	return NULL;
}

/* First against an answer on its way, then while the loop sleeps for what would be an hour. */
static void test_cancel_from_a_thread(struct path_test *test)
{
	struct client client = attach(test);

	test->request.timeout_ms = 3600 * 1000;
	fixture_apply(test->fixture, "clock real");
	for (int run = 0; run < 200; run++) {
		g_autoptr(GCancellable) cancellable = g_cancellable_new();

		if (run == 190)
			fixture_apply(test->fixture, "sa-silent on");

		GThread *thread = g_thread_new("canceller", cancel_soon, cancellable);
		int code = query(&client, test, cancellable);
		g_thread_join(thread);
		g_assert_true(code == G_IO_ERROR_CANCELLED || (code == -1 && run < 190));
	}
	g_assert_cmpuint(
		madfsm_engine_get_counter(madfsm_source_get_engine(client.source), MADFSM_COUNTER_PENDING),
		==, 0);
	detach(&client);
}

static void test_last_reference_in_a_callback(struct path_test *test)
{
	struct client client = attach(test);
	g_autoptr(GCancellable) cancellable = g_cancellable_new();

	client.drop_source = true;
	for (int i = 0; i < 500; i++)
		start(&client, test, i % 2 ? cancellable : NULL);
	g_assert_cmpint(await(&client, 500), ==, G_IO_ERROR_CANCELLED);
	g_cancellable_cancel(cancellable);
	g_assert_false(g_main_context_iteration(NULL, FALSE));
	g_assert_cmpuint(client.calls, ==, 500);
}

static void test_never_attached(struct path_test *test)
{
	struct client client = { madfsm_source_new(g_steal_pointer(&test->fixture->engine)),
				 g_thread_self() };
	g_autoptr(GCancellable) cancellable = g_cancellable_new();

	start(&client, test, cancellable);
	g_source_unref(client.source);
	g_assert_cmpint(await(&client, 1), ==, G_IO_ERROR_CANCELLED);
}

static void test_idle_engine_sleeps(struct path_test *test)
{
	struct client client = attach(test);
	int priority, timeout_ms;
	GPollFD fds[8];

	g_assert_cmpint(query(&client, test, NULL), ==, -1);
	for (int i = 0; i < 3; i++)
		g_main_context_iteration(NULL, FALSE);
	g_assert_true(g_main_context_acquire(NULL));
	g_assert_false(g_main_context_prepare(NULL, &priority));
	g_main_context_query(g_main_context_default(), priority, &timeout_ms, fds, G_N_ELEMENTS(fds));
	g_main_context_release(NULL);
	g_assert_cmpint(timeout_ms, ==, -1);
	detach(&client);
}

static void test_own_context(struct path_test *test)
{
	g_autoptr(GMainContext) context = g_main_context_new();

	g_main_context_push_thread_default(context);

	struct client client = attach(test);
	start(&client, test, NULL);
	g_assert_false(g_main_context_pending(g_main_context_default()));
	g_assert_cmpint(await(&client, 1), ==, -1);
	detach(&client);
	g_main_context_pop_thread_default(context);
}

static void on_scan(int error, const struct netdisc_fabric *fabric,
		    G_GNUC_UNUSED const struct madfsm_error *cause, void *data)
{
	struct client *client = data;

	g_assert_cmpint(error, ==, 0);
	g_assert_cmpuint(netdisc_fabric_count_nodes(fabric), ==, 4);
	client->calls++;
}

static gboolean start_scan(gpointer data)
{
	struct client *client = data;

	g_assert_cmpint(
		netdisc_scan_start(madfsm_source_get_engine(client->source), NULL, on_scan, client, NULL), ==,
		0);
	return G_SOURCE_REMOVE;
}

static void test_scan_from_another_source(struct path_test *test)
{
	struct client client = attach(test);

	g_timeout_add(1, start_scan, &client);
	start(&client, test, NULL);
	g_assert_cmpint(await(&client, 2), ==, -1);
	detach(&client);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	path_test_add("/glib/results-have-their-own-codes", test_results);
	path_test_add("/glib/cancel", test_cancel);
	path_test_add("/glib/cancel-from-a-thread", test_cancel_from_a_thread);
	path_test_add("/glib/last-reference-in-a-callback", test_last_reference_in_a_callback);
	path_test_add("/glib/never-attached", test_never_attached);
	path_test_add("/glib/idle-engine-sleeps", test_idle_engine_sleeps);
	path_test_add("/glib/own-context", test_own_context);
	path_test_add("/glib/scan-started-from-another-source", test_scan_from_another_source);
	return g_test_run();
}
