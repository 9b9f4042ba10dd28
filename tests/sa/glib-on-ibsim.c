/* SPDX-License-Identifier: BSD-2-Clause */
/* The GSource on ibsim, beside descriptors, idle sources and signals. tests/cli/test_sa_opensm.py runs this.
 */
#include <madfsm/glib.h>
#include <madfsm/umad.h>
#include <netdisc/scan.h>

#include <glib-unix.h>

static void on_scan(int error, const struct netdisc_fabric *fabric,
		    G_GNUC_UNUSED const struct madfsm_error *cause, void *done)
{
	g_assert_cmpint(error, ==, 0);
	g_print("%zu nodes\n", netdisc_fabric_count_nodes(fabric));
	*(bool *)done = true;
}

static void on_paths(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer done)
{
	g_autoptr(GError) error = NULL;

	g_assert_null(madfsm_source_query_paths_finish(result, NULL, &error));
	g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
	*(bool *)done = true;
}

static void *write_soon(void *fd)
{
	g_usleep(50000);
	g_assert_cmpint(write(*(int *)fd, "", 1), ==, 1);
	return NULL;
}

static gboolean on_readable(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, gpointer cancellable)
{
	g_cancellable_cancel(cancellable);
	return G_SOURCE_REMOVE;
}

static gboolean raise_signal(G_GNUC_UNUSED gpointer data)
{
	raise(SIGUSR1);
	return G_SOURCE_REMOVE;
}

static gboolean on_signal(gpointer cancellable)
{
	g_cancellable_cancel(cancellable);
	return G_SOURCE_REMOVE;
}

static void await(bool *done)
{
	while (!*done)
		g_main_context_iteration(NULL, TRUE);
	*done = false;
}

int main(void)
{
	const struct madfsm_path_request request = { &(struct madfsm_endpoint){ .lid = 1 }, 1,
						     .timeout_ms = 3600000 };
	g_autoptr(GCancellable) cancellable = g_cancellable_new();
	struct madfsm_engine *engine = NULL;
	bool done = false;
	int ends[2];

	g_assert_cmpint(madfsm_umad_open(NULL, 0, 0, &engine, NULL), ==, 0);

	int fds[MADFSM_MAX_FDS];
	g_assert_cmpint(madfsm_engine_get_fds(engine, fds), ==, 0);
	g_assert_cmpint(madfsm_engine_get_timeout_ms(engine), ==, -1);

	g_autoptr(GSource) source = madfsm_source_new(engine);
	g_source_attach(source, NULL);
	g_assert_cmpint(netdisc_scan_start(engine, NULL, on_scan, &done, NULL), ==, 0);
	await(&done);

	/* OpenSM meets a wrong key with silence, so only the pipe can end this query. */
	madfsm_engine_set_option(engine, MADFSM_OPTION_SM_KEY, 0xbad);
	madfsm_source_query_paths_async(source, &request, cancellable, on_paths, &done);
	g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
	g_unix_fd_add(ends[0], G_IO_IN, on_readable, cancellable);

	GThread *thread = g_thread_new("writer", write_soon, &ends[1]);
	await(&done);
	g_thread_join(thread);

	/* Sources of a lower priority, and signals, are served too while an answer is awaited. */
	g_cancellable_reset(cancellable);
	madfsm_source_query_paths_async(source, &request, cancellable, on_paths, &done);
	g_unix_signal_add(SIGUSR1, on_signal, cancellable);
	g_idle_add(raise_signal, NULL);
	await(&done);
	g_source_destroy(source);
	return 0;
}
