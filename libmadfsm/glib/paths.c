/* SPDX-License-Identifier: BSD-2-Clause */
/* A path query as a GTask. */
#include <madfsm/glib.h>

#include <errno.h>

struct operation {
	struct madfsm_path_query *query;
	GSource *cancellation;
	gsize n_paths;
};

static void return_error(GTask *task, int error, const char *message)
{
	GIOErrorEnum code = error == -EBADMSG ? G_IO_ERROR_INVALID_DATA : g_io_error_from_errno(-error);

	g_task_return_error(task, g_error_new_literal(G_IO_ERROR, code, message));
}

static void on_paths(int error, const struct madfsm_path_record *paths, size_t n_paths,
		     const struct madfsm_error *cause, void *data)
{
	g_autoptr(GTask) task = data;
	struct operation *operation = g_task_get_task_data(task);

	if (operation->cancellation) {
		g_source_destroy(operation->cancellation);
		g_source_unref(operation->cancellation);
	}
	operation->n_paths = n_paths;
	if (error < 0)
		return_error(task, error, cause->message);
	else
		g_task_return_pointer(task, g_memdup2(paths, n_paths * sizeof *paths), g_free);
}

static gboolean on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, gpointer data)
{
	struct operation *operation = data;

	madfsm_path_query_cancel(operation->query);
	return G_SOURCE_REMOVE;
}

/* A child source carries the cancellation from any thread into the engine's own. */
static void watch_cancellable(struct operation *operation, GSource *source, GCancellable *cancellable)
{
	operation->cancellation = g_cancellable_source_new(cancellable);
	g_source_set_callback(operation->cancellation, G_SOURCE_FUNC(on_cancelled), operation, NULL);
	g_source_add_child_source(source, operation->cancellation);
}

void madfsm_source_query_paths_async(GSource *source, const struct madfsm_path_request *request,
				     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
	struct madfsm_engine *engine = madfsm_source_get_engine(source);

	g_return_if_fail(engine != NULL && request != NULL);

	g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
	struct operation *operation = g_new0(struct operation, 1);
	struct madfsm_error cause;

	g_task_set_source_tag(task, madfsm_source_query_paths_async);
	g_task_set_task_data(task, operation, g_free);
	if (g_task_return_error_if_cancelled(task))
		return;
	if (g_source_is_destroyed(source)) {
		g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_CLOSED,
					"the engine's source was destroyed");
		return;
	}

	int r = madfsm_path_query_start(engine, request, on_paths, task, &operation->query, &cause);
	if (r < 0) {
		return_error(task, r, cause.message);
		return;
	}
	g_object_ref(task);
	if (cancellable)
		watch_cancellable(operation, source, cancellable);
}

struct madfsm_path_record *madfsm_source_query_paths_finish(GAsyncResult *result, gsize *n_paths,
							    GError **error)
{
	g_return_val_if_fail(g_task_is_valid(result, NULL), NULL);
	g_return_val_if_fail(g_async_result_is_tagged(result, madfsm_source_query_paths_async), NULL);

	const struct operation *operation = g_task_get_task_data(G_TASK(result));
	struct madfsm_path_record *paths = g_task_propagate_pointer(G_TASK(result), error);

	if (paths && n_paths)
		*n_paths = operation->n_paths;
	return paths;
}
