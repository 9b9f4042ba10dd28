/* SPDX-License-Identifier: BSD-2-Clause */
/* How calls from any thread take turns on an engine, which itself belongs to one thread at a time. */
#pragma once

#include "private.h"

/* ---- guard.c ---- */

/* Guards what must be used by one thread at a time: a real engine, or a simulator with all of its engines. */
struct guard {
	GRecMutex mutex;
	GMainContext *context; /* once this is set, a turn also owns it, which keeps its loop out */
	struct netdisc_sim *sim;
};

/* Takes over @sim, which may be NULL. */
struct guard *guard_new(struct netdisc_sim *sim);
struct guard *guard_ref(struct guard *guard);
void guard_unref(struct guard *guard);

/* The right to use what a guard guards. It ends with the scope of its g_autoptr. */
typedef struct guard Turn;

/* Waits for other calls to end. Returns NULL while another thread runs the guard's main context. */
Turn *guard_take_turn(struct guard *guard, GError **error);
void turn_end(Turn *turn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Turn, turn_end)

/* Ties the guard to the thread-default main context, for good. */
bool turn_tie(Turn *turn, GError **error);

/* Calls @function once, from a later iteration of @context, and then @destroy. */
void ndg_defer(GMainContext *context, GSourceFunc function, void *data, GDestroyNotify destroy);

/* ---- engine.c ---- */

struct _NdgEngine {
	GObject parent;
	struct guard *guard;
	struct madfsm_engine *engine; /* NULL while it is closed */
	GSource *source;              /* owns the engine from the first asynchronous call on */
	bool via_sa;
};

/* Takes over @engine. @shared is the guard of its simulator, or NULL. */
NdgEngine *ndg_engine_wrap(struct madfsm_engine *engine, struct guard *shared, bool via_sa);

/* These take a turn, and fail if the engine is closed. The second also puts the engine on the main loop. */
Turn *ndg_engine_take_turn(NdgEngine *self, GError **error);
Turn *ndg_engine_take_turn_on_loop(NdgEngine *self, GError **error);

/* ---- relay.c ---- */

/*
 * The result of one of the libraries' asynchronous calls may come from inside the engine, where a callback
 * could not block. A relay passes it on from the main context instead.
 *
 * Give ndg_relay_pass_on() as that call's callback, with the new relay as its data. Either that function or
 * ndg_relay_fail() takes over the relay.
 */
GTask *ndg_relay_new(NdgEngine *self, void *tag, GAsyncReadyCallback callback, void *data);
void ndg_relay_pass_on(GObject *source, GAsyncResult *result, void *relay);
void ndg_relay_fail(GTask *relay, GError *error);

/* Gives the library's own result, once. It fails if @result is not a relay of @self with this @tag. */
GAsyncResult *ndg_relay_finish(NdgEngine *self, GAsyncResult *result, void *tag, GError **error);
