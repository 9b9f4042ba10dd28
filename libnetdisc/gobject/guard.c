/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps threads apart. A language binding lets any thread make calls, and runs its garbage collector in any
 * thread.
 */
#include "engine.h"

struct guard *guard_new(struct netdisc_sim *sim)
{
	struct guard *guard = NDG_BOX(struct guard, .sim = sim);

	g_rec_mutex_init(&guard->mutex);
	return guard;
}

static void clear_guard(void *data)
{
	struct guard *guard = data;

	netdisc_sim_free(guard->sim);
	g_clear_pointer(&guard->context, g_main_context_unref);
	g_rec_mutex_clear(&guard->mutex);
}

struct guard *guard_ref(struct guard *guard)
{
	return g_atomic_rc_box_acquire(guard);
}

void guard_unref(struct guard *guard)
{
	if (guard)
		g_atomic_rc_box_release_full(guard, clear_guard);
}

static bool acquire(GMainContext *context, GError **error)
{
	if (g_main_context_acquire(context))
		return true;
	return ndg_fail(
		error, -EBUSY,
		"another thread is running the main loop; make this call there, as with GLib.idle_add(), "
		"or give each thread an engine and a default main context of its own");
}

Turn *guard_take_turn(struct guard *guard, GError **error)
{
	g_rec_mutex_lock(&guard->mutex);
	if (!guard->context || acquire(guard->context, error))
		return guard;
	g_rec_mutex_unlock(&guard->mutex);
	return NULL;
}

void turn_end(Turn *turn)
{
	if (turn->context)
		g_main_context_release(turn->context);
	g_rec_mutex_unlock(&turn->mutex);
}

bool turn_tie(Turn *turn, GError **error)
{
	g_autoptr(GMainContext) context = g_main_context_ref_thread_default();

	if (!turn->context && acquire(context, error))
		turn->context = g_main_context_ref(context);
	else if (turn->context && turn->context != context)
		ndg_fail(error, -EBUSY, "the engine or its simulator already runs on another main context");
	return turn->context == context;
}

void ndg_defer(GMainContext *context, GSourceFunc function, void *data, GDestroyNotify destroy)
{
	g_autoptr(GSource) source = g_idle_source_new();

	g_source_set_priority(source, G_PRIORITY_DEFAULT);
	g_source_set_callback(source, function, data, destroy);
	g_source_attach(source, context);
}
