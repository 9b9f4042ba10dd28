/* SPDX-License-Identifier: BSD-2-Clause */
/* An engine's operation as a GTask: its cancellation, and its end when the source is destroyed. */
#include "internal.h"

#include <errno.h>

#define TIE_KEY "madfsm-tie"

/*
 * A signal handler on a task's cancellable. The cancellable owns this struct, because another thread may
 * still be running the handler.
 */
struct watch {
	gulong handler;
	GSource *waker;
	gint cancelled; /* atomic; it stays set if the cancellable is reset */
};

/* What ties a task to a source. The task owns it. */
struct tie {
	/* comes first; links the tie into its owner's `tasks`, and has the task as its data */
	GList link;
	struct engine_source *owner;  /* NULL once the task has returned */
	madfsm_task_cancel_fn cancel; /* NULL once it has been called, or the operation has ended */
	struct watch *watch;          /* NULL without a cancellable, and once the task has returned */
};

static struct tie *get_tie(GTask *task)
{
	return g_object_get_data(G_OBJECT(task), TIE_KEY);
}

static void untie(GTask *task)
{
	struct tie *tie = get_tie(task);

	g_queue_unlink(&tie->owner->tasks, &tie->link);
	tie->owner = NULL;
	if (tie->watch)
		g_signal_handler_disconnect(g_task_get_cancellable(task), tie->watch->handler);
	tie->watch = NULL;
}

static void cancel_once(gpointer task, G_GNUC_UNUSED gpointer unused)
{
	struct tie *tie = get_tie(task);
	madfsm_task_cancel_fn cancel = tie->cancel;

	tie->cancel = NULL;
	if (cancel)
		cancel(g_task_get_task_data(task));
}

static void return_error(GTask *task, int error, const struct madfsm_error *cause)
{
	GError *converted = NULL;

	madfsm_set_io_error(&converted, error, cause);
	g_task_return_error(task, converted);
}

/* ---- Cancellation ---- */

/* The tasks are listed first, because cancelling one may end others and free the source. */
static gboolean waker_dispatch(GSource *waker, G_GNUC_UNUSED GSourceFunc callback, gpointer data)
{
	g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_object_unref);
	const struct engine_source *self = data;

	g_source_set_ready_time(waker, -1);
	for (GList *link = self->tasks.head; link; link = link->next) {
		const struct tie *tie = (struct tie *)link;

		if (tie->watch && g_atomic_int_get(&tie->watch->cancelled))
			g_ptr_array_add(tasks, g_object_ref(link->data));
	}
	g_ptr_array_foreach(tasks, cancel_once, NULL);
	return G_SOURCE_CONTINUE;
}

/*
 * The waker carries a cancellation from any thread into the engine's own. All tasks share it, because the
 * main loop looks at every source in each turn.
 */
static GSource *obtain_waker(struct engine_source *self)
{
	static const GSourceFuncs functions = { .dispatch = waker_dispatch };

	if (!self->waker) {
		self->waker = g_source_new((GSourceFuncs *)&functions, sizeof(GSource));
		g_source_set_name(self->waker, "madfsm waker");
		g_source_set_callback(self->waker, NULL, self, NULL);
		g_source_add_child_source(&self->source, self->waker);
		g_source_unref(self->waker);
	}
	return self->waker;
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, gpointer data)
{
	struct watch *watch = data;

	g_atomic_int_set(&watch->cancelled, TRUE);
	g_source_set_ready_time(watch->waker, 0);
}

static void free_watch(gpointer data, G_GNUC_UNUSED GClosure *closure)
{
	struct watch *watch = data;

	g_source_unref(watch->waker);
	g_free(watch);
}

/*
 * This avoids g_cancellable_connect(), whose disconnection deadlocks if a program's own handler ends the
 * task.
 */
static struct watch *watch_cancellable(struct engine_source *self, GCancellable *cancellable)
{
	struct watch *watch = g_new0(struct watch, 1);

	watch->waker = g_source_ref(obtain_waker(self));
	watch->handler = g_signal_connect_data(cancellable, "cancelled", G_CALLBACK(on_cancelled), watch,
					       free_watch, 0);
	if (g_cancellable_is_cancelled(cancellable))
		on_cancelled(cancellable, watch);
	return watch;
}

/* ---- A task's beginning and end ---- */

/* The engine's own callbacks come when it is freed, and madfsm_task_return() then only releases the tasks. */
static void end_tasks(struct engine_source *self)
{
	g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_object_unref);

	while (self->tasks.head) {
		g_ptr_array_add(tasks, g_object_ref(self->tasks.head->data));
		untie(self->tasks.head->data);
	}
	g_ptr_array_foreach(tasks, cancel_once, NULL);
	/* These callbacks may drop the last reference to the engine's source. */
	for (unsigned i = 0; i < tasks->len; i++)
		return_error(tasks->pdata[i], -ECANCELED, NULL);
}

gboolean madfsm_task_begin(GTask *task, GSource *source, madfsm_task_cancel_fn cancel)
{
	g_return_val_if_fail(madfsm_source_get_engine(source) != NULL && cancel != NULL, FALSE);
	g_return_val_if_fail(G_IS_TASK(task) && !get_tie(task), FALSE);

	if (g_task_return_error_if_cancelled(task))
		return FALSE;
	if (g_source_is_destroyed(source)) {
		g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_CLOSED,
					"the engine's source was destroyed");
		return FALSE;
	}

	struct engine_source *self = (struct engine_source *)source;
	GCancellable *cancellable = g_task_get_cancellable(task);
	struct tie *tie = g_new(struct tie, 1);

	*tie = (struct tie){
		.link.data = g_object_ref(task),
		.owner = self,
		.cancel = cancel,
		.watch = cancellable ? watch_cancellable(self, cancellable) : NULL,
	};
	g_queue_push_tail_link(&self->tasks, &tie->link);
	g_object_set_data_full(G_OBJECT(task), TIE_KEY, tie, g_free);
	self->end_tasks = end_tasks;
	source_place_closer(self, g_source_get_context(source) ?: g_task_get_context(task));
	return TRUE;
}

void madfsm_task_return(GTask *task, int error, const struct madfsm_error *cause, gpointer result,
			GDestroyNotify free_result)
{
	g_return_if_fail(G_IS_TASK(task) && get_tie(task));

	struct tie *tie = get_tie(task);

	tie->cancel = NULL;
	if (tie->owner) {
		untie(task);
		if (error < 0)
			return_error(task, error, cause);
		else
			g_task_return_pointer(task, g_steal_pointer(&result), free_result);
	}
	if (result && free_result)
		free_result(result);
	g_object_unref(task);
}
