/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An engine on a GLib main loop, with requests and path queries in the manner of GIO.
 *
 * Call an _async function from the source's thread. It copies its input. Its callback runs once, later, in
 * the thread-default main context, with no source object. Any thread may cancel its @cancellable, which may
 * be NULL. Errors are those of madfsm_io_error_from_errno(). On a source that was destroyed, it fails with
 * G_IO_ERROR_CLOSED.
 */
#pragma once

#include <madfsm/notice.h>
#include <madfsm/path.h>

#include <gio/gio.h>

MADFSM_BEGIN_DECLS

/* Each object that a caller frees has a type named like its struct, as in g_autoptr(madfsm_reply). */
typedef struct madfsm_engine madfsm_engine;
typedef struct madfsm_reply madfsm_reply;
typedef struct madfsm_subscription madfsm_subscription;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(madfsm_engine, madfsm_engine_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(madfsm_reply, madfsm_reply_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(madfsm_subscription, madfsm_subscription_free)

/* ---- The source ---- */

/*
 * Makes a source that owns @engine, and drives it once attached to a GMainContext. It takes no callback, and
 * does not wake the loop while the engine is idle. An engine that always has work, as on a simulator's
 * virtual clock, leaves turns to sources of lower priority. From then on the engine belongs to that context's
 * thread.
 *
 * To finish, call g_source_destroy() and g_source_unref(), from a callback if need be. The _async operations
 * then fail with G_IO_ERROR_CANCELLED at the loop's next turn. The last reference frees the engine, which
 * cancels whatever else is outstanding.
 */
GSource *madfsm_source_new(struct madfsm_engine *engine);

/* Returns the source's engine, which any code in the source's thread may use. The source still owns it. */
struct madfsm_engine *madfsm_source_get_engine(GSource *source);

/* ---- Errors ---- */

/*
 * Returns the code for a negative errno of these libraries. It is that of g_io_error_from_errno(), except for
 *
 *   NETWORK_UNREACHABLE  -ENOLINK and -ENETDOWN: the local port has failed
 *   NO_SUCH_DEVICE       -ENODEV: its device has gone. Before GLib 2.74, NETWORK_UNREACHABLE
 *   CONNECTION_REFUSED   -EREMOTEIO: the peer answered with a status
 *   INVALID_DATA         -EBADMSG, -EPROTO, and -ELOOP: the peer redirected too often
 *   NOT_FOUND            -ENODATA, -ENOKEY and -EADDRNOTAVAIL, as well as -ENOENT
 *   INVALID_ARGUMENT     -ERANGE, -E2BIG, -ESTALE and -EXDEV, as well as -EINVAL
 *   CLOSED               -ESHUTDOWN: the engine is being freed
 *   BUSY                 -EDEADLK: a blocking call from a callback
 *   PENDING              -EALREADY: it is being cancelled already
 *   WOULD_BLOCK          -EINTR, as well as -EAGAIN: call again
 */
GIOErrorEnum madfsm_io_error_from_errno(int error);

/*
 * Sets *@ret to a G_IO_ERROR for a negative errno, as g_set_error() would. The message is that of @cause, or
 * of madfsm_strerror() if @cause is NULL.
 */
void madfsm_set_io_error(GError **ret, int error, const struct madfsm_error *cause);

/* ---- Requests and path queries ---- */

/* Posts a request of any class, as madfsm_engine_post() does. */
void madfsm_source_request_async(GSource *source, const struct madfsm_request *request,
				 GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/*
 * Returns the answer, for the caller to madfsm_reply_free(). As with madfsm_engine_call(), it may be a
 * refusal, so look at its status. If no answer came, returns NULL with an error whose message says what was
 * asked.
 */
struct madfsm_reply *madfsm_source_request_finish(GAsyncResult *result, GError **error);

/* Starts a path query, as described in <madfsm/path.h>. */
void madfsm_source_query_paths_async(GSource *source, const struct madfsm_path_request *request,
				     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/*
 * Returns at least one path, the best first, for the caller to g_free(). @n_paths may be NULL. Otherwise
 * returns NULL with a G_IO_ERROR that follows madfsm_path_fn's: NOT_FOUND for no path, HOST_UNREACHABLE for
 * no subnet manager, TIMED_OUT, CANCELLED, INVALID_ARGUMENT, INVALID_DATA or NOT_SUPPORTED, among others.
 */
struct madfsm_path_record *madfsm_source_query_paths_finish(GAsyncResult *result, gsize *n_paths,
							    GError **error);

/* ---- Making an _async function of any other operation ---- */

/* Cancels the operation. madfsm_task_return() must still be called, by this function or later. */
typedef void (*madfsm_task_cancel_fn)(gpointer task_data);

/*
 * Ties @task to @source, before its operation is started. Returns FALSE if the task is cancelled already or
 * the source is destroyed, and has then returned that error on the task.
 *
 * Otherwise the task is kept alive until madfsm_task_return(). Before that, @cancel is called at most once,
 * in the source's thread, if the task is cancelled or the source is destroyed.
 */
gboolean madfsm_task_begin(GTask *task, GSource *source, madfsm_task_cancel_fn cancel);

/*
 * Ends a task that has begun. Call it exactly once: from the operation's callback, or if the operation did
 * not start. A negative @error is returned as madfsm_set_io_error() gives it. Otherwise @result is returned,
 * as by g_task_return_pointer(). A result that is not NULL and is not returned goes to @free_result.
 */
void madfsm_task_return(GTask *task, int error, const struct madfsm_error *cause, gpointer result,
			GDestroyNotify free_result);

MADFSM_END_DECLS
