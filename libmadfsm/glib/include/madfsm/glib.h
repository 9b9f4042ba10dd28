/* SPDX-License-Identifier: BSD-2-Clause */
/* An engine on a GLib main loop, and path queries in the manner of GIO. */
#pragma once

#include <madfsm/path.h>

#include <gio/gio.h>

MADFSM_BEGIN_DECLS

/*
 * Makes a source that owns @engine, and drives it once attached to a GMainContext. It takes no callback, and
 * does not wake the loop while the engine is idle. From then on the engine belongs to that context's thread.
 *
 * To finish, call g_source_destroy() and g_source_unref(), from a callback if need be. The last reference
 * frees the engine, which cancels whatever is outstanding.
 */
GSource *madfsm_source_new(struct madfsm_engine *engine);

/*
 * For requests, timers, scans and reopening, from any code in the source's thread. It remains the source's.
 */
struct madfsm_engine *madfsm_source_get_engine(GSource *source);

/*
 * Starts a path query from the source's thread, and copies @request. @callback runs once, later, in the
 * thread-default main context, with no source object. Any thread may cancel @cancellable, which may be NULL.
 */
void madfsm_source_query_paths_async(GSource *source, const struct madfsm_path_request *request,
				     GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/*
 * Returns at least one path, the best first, for the caller to g_free(). @n_paths may be NULL. Otherwise
 * returns NULL with a G_IO_ERROR that follows madfsm_path_fn's: NOT_FOUND for no path, HOST_UNREACHABLE for
 * no subnet manager, TIMED_OUT, CANCELLED, INVALID_ARGUMENT, INVALID_DATA, NOT_SUPPORTED, or CLOSED if the
 * source had been destroyed, among others.
 */
struct madfsm_path_record *madfsm_source_query_paths_finish(GAsyncResult *result, gsize *n_paths,
							    GError **error);

MADFSM_END_DECLS
