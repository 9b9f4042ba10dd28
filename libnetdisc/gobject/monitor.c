/* SPDX-License-Identifier: BSD-2-Clause */
/* The monitor and its signals. */
#include "engine.h"
#include "sweep.h"

#include <netdisc/names.h>

/*
 * The library's monitor outlives the object until its last callback, and so do sweeps on their way to the
 * signals. They share this g_atomic_rc_box, which does not keep the object alive.
 */
struct watch {
	/*
	 * This is not a GWeakRef, because GLib holds one lock for all of those while it takes a reference,
	 * which may wait for Python's lock. A thread that holds Python's lock and drops any monitor would
	 * then deadlock.
	 */
	GMutex object_lock;
	NdgMonitor *object; /* NULL once it is disposed of */

	int is_running;        /* atomic */
	GMainContext *context; /* NULL if it was never started */

	/* These need a turn on the engine. */
	struct netdisc_monitor *monitor; /* NULL after its last callback */
	struct netdisc_names *names;
	NdgFabric *known;
	GQueue undelivered; /* of NdgSweep */
};

struct _NdgMonitor {
	GObject parent;
	NdgEngine *engine; /* NULL if it was never started */
	struct watch *watch;
};

G_DEFINE_TYPE(NdgMonitor, ndg_monitor, G_TYPE_OBJECT)

static unsigned event_signal, sweep_signal, stopped_signal;

static void clear_watch(void *data)
{
	struct watch *watch = data;

	g_mutex_clear(&watch->object_lock);
	netdisc_names_free(watch->names);
	ndg_fabric_unref(watch->known);
	g_queue_clear_full(&watch->undelivered, (GDestroyNotify)ndg_sweep_unref);
	g_clear_pointer(&watch->context, g_main_context_unref);
}

static void watch_unref(void *watch)
{
	g_atomic_rc_box_release_full(watch, clear_watch);
}

static void defer(struct watch *watch, GSourceFunc function)
{
	ndg_defer(watch->context, function, g_atomic_rc_box_acquire(watch), watch_unref);
}

static NdgMonitor *ref_object(struct watch *watch)
{
	g_mutex_lock(&watch->object_lock);
	NdgMonitor *self = watch->object ? g_object_ref(watch->object) : NULL;
	g_mutex_unlock(&watch->object_lock);
	return self;
}

/* Any handler may stop or drop the monitor, or close its engine, so each signal looks anew. */
static void emit(struct watch *watch, unsigned signal, const char *detail, void *value)
{
	g_autoptr(NdgMonitor) self = ref_object(watch);

	if (self && ndg_monitor_is_running(self))
		g_signal_emit(self, signal, g_quark_from_string(detail), value);
}

/*
 * Each iteration of the context delivers one sweep, so no further sweep is delivered after a handler quits
 * the loop.
 */
static gboolean deliver(void *data)
{
	struct watch *watch = data;
	g_autoptr(NdgSweep) sweep = g_queue_pop_head(&watch->undelivered);

	if (watch->undelivered.length)
		defer(watch, deliver);
	for (const GList *at = sweep->events; at; at = at->next)
		emit(watch, event_signal, ndg_event_get_kind(at->data), at->data);
	emit(watch, sweep_signal, NULL, sweep);
	return G_SOURCE_REMOVE;
}

static gboolean announce_stop(void *data)
{
	struct watch *watch = data;
	g_autoptr(NdgMonitor) self = ref_object(watch);

	if (self)
		g_signal_emit(self, stopped_signal, 0);
	return G_SOURCE_REMOVE;
}

static void mark_stopped(struct watch *watch)
{
	if (g_atomic_int_compare_and_exchange(&watch->is_running, TRUE, FALSE))
		defer(watch, announce_stop);
}

static void on_sweep(const struct netdisc_sweep *sweep, void *data)
{
	struct watch *watch = data;

	if (!sweep) {
		watch->monitor = NULL;
		mark_stopped(watch);
		watch_unref(watch);
		return;
	}
	if (!g_atomic_int_get(&watch->is_running)) {
		netdisc_monitor_cancel(watch->monitor);
		return;
	}

	NdgSweep *copy = ndg_sweep_copy(sweep, watch->known);

	ndg_fabric_unref(watch->known);
	watch->known = ndg_fabric_ref(copy->fabric);
	g_queue_push_tail(&watch->undelivered, copy);
	if (watch->undelivered.length == 1)
		defer(watch, deliver);
}

/* Without a turn, as when another thread runs the loop, the monitor is cancelled after its next sweep. */
void ndg_monitor_stop(NdgMonitor *self)
{
	g_autoptr(Turn) turn = self->engine ? guard_take_turn(self->engine->guard, NULL) : NULL;

	mark_stopped(self->watch);
	if (turn && self->engine->engine && self->watch->monitor)
		netdisc_monitor_cancel(self->watch->monitor);
}

gboolean ndg_monitor_is_running(NdgMonitor *self)
{
	return g_atomic_int_get(&self->watch->is_running) && g_atomic_pointer_get(&self->engine->engine);
}

GMainContext *ndg_monitor_get_context(NdgMonitor *self)
{
	return self->watch->context;
}

static void dispose(GObject *object)
{
	NdgMonitor *self = NDG_MONITOR(object);

	g_mutex_lock(&self->watch->object_lock);
	self->watch->object = NULL;
	g_mutex_unlock(&self->watch->object_lock);
	ndg_monitor_stop(self);
	G_OBJECT_CLASS(ndg_monitor_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
	NdgMonitor *self = NDG_MONITOR(object);

	watch_unref(self->watch);
	g_clear_object(&self->engine);
	G_OBJECT_CLASS(ndg_monitor_parent_class)->finalize(object);
}

static void ndg_monitor_class_init(NdgMonitorClass *class)
{
	G_OBJECT_CLASS(class)->dispose = dispose;
	G_OBJECT_CLASS(class)->finalize = finalize;

	/**
	 * NdgMonitor::event:
	 * @self: the monitor
	 * @event: what happened
	 *
	 * Comes for each event of a sweep. The detail is its kind, as in "event::link-removed".
	 */
	event_signal = g_signal_new("event", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED,
				    0, NULL, NULL, NULL, G_TYPE_NONE, 1, ndg_event_get_type());
	/**
	 * NdgMonitor::sweep:
	 * @self: the monitor
	 * @sweep: its outcome
	 *
	 * Comes for each sweep and rescan, after its events.
	 */
	sweep_signal = g_signal_new("sweep", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
				    G_TYPE_NONE, 1, ndg_sweep_get_type());
	/**
	 * NdgMonitor::stopped:
	 * @self: the monitor
	 *
	 * Comes last, once the monitor was stopped or its engine closed.
	 */
	stopped_signal = g_signal_new("stopped", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
				      NULL, G_TYPE_NONE, 0);
}

static void ndg_monitor_init(NdgMonitor *self)
{
	self->watch = g_atomic_rc_box_new0(struct watch);
	g_mutex_init(&self->watch->object_lock);
	self->watch->object = self;
}

static bool add_flag(const char *name, unsigned *flags, GError **error)
{
	static const struct {
		const char *name;
		unsigned flag;
	} known[] = {
		{ "counters", NETDISC_MONITOR_COUNTERS }, { "traps", NETDISC_MONITOR_TRAPS },
		{ "checks", NETDISC_MONITOR_CHECKS },     { "managers", NETDISC_MONITOR_MANAGERS },
		{ "returns", NETDISC_MONITOR_RETURNS },   { "activations", NETDISC_MONITOR_ACTIVATIONS },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (strcmp(name, known[i].name) == 0) {
			*flags |= known[i].flag;
			return true;
		}
	return ndg_fail(error, -EINVAL, "a monitor has no flag '%s'", name);
}

static bool start(NdgMonitor *self, const struct netdisc_monitor_options *options, GError **error)
{
	g_autoptr(Turn) turn = ndg_engine_take_turn_on_loop(self->engine, error);
	struct watch *watch = self->watch;

	if (!turn)
		return false;
	watch->context = g_main_context_ref(turn->context);

	const int result =
		netdisc_monitor_start(self->engine->engine, options, on_sweep, watch, &watch->monitor);
	if (result < 0)
		return ndg_fail(error, result, "cannot start the monitor: %s", madfsm_strerror(result));
	g_atomic_int_set(&watch->is_running, TRUE);
	return g_atomic_rc_box_acquire(watch);
}

NdgMonitor *ndg_engine_watch(NdgEngine *self, guint64 interval_ms, const char *const *flags, NdgFabric *since,
			     const char *names, GError **error)
{
	g_autoptr(NdgMonitor) monitor = g_object_new(ndg_monitor_get_type(), NULL);
	struct watch *watch = monitor->watch;
	struct netdisc_monitor_state state = { 0 };
	struct netdisc_monitor_options options = { self->via_sa ? NETDISC_MONITOR_VIA_SA : 0, interval_ms };
	struct madfsm_error cause = { "" };

	for (; flags && *flags; flags++)
		if (!add_flag(*flags, &options.flags, error))
			return NULL;
	if (names && !ndg_succeeded(netdisc_names_load(names, &watch->names, &cause), &cause, error))
		return NULL;
	options.names = watch->names;
	if (since) {
		watch->known = ndg_fabric_take(names ? netdisc_names_apply(watch->names, since->fabric)
						     : netdisc_fabric_ref(since->fabric));
		state.fabric = watch->known->fabric;
		options.state = &state;
	}
	monitor->engine = g_object_ref(self);
	return start(monitor, &options, error) ? g_steal_pointer(&monitor) : NULL;
}

static Turn *take_turn_while_running(NdgMonitor *self, GError **error)
{
	if (!ndg_monitor_is_running(self))
		return ndg_fail(error, -ESHUTDOWN, "the monitor is not running");
	return ndg_engine_take_turn(self->engine, error);
}

gboolean ndg_monitor_rescan(NdgMonitor *self, NdgNode *around, guint hops, GError **error)
{
	g_autoptr(Turn) turn = take_turn_while_running(self, error);
	g_autofree char *name = netdisc_node_describe(around->node);

	if (!turn)
		return FALSE;

	struct netdisc_monitor *monitor = self->watch->monitor;
	const int result =
		monitor ? netdisc_monitor_rescan(monitor, netdisc_node_get_guid(around->node), hops)
			: -ESHUTDOWN;
	if (result < 0)
		ndg_fail(error, result, "cannot rescan around %s: %s", name,
			 result == -ENOENT ? "the monitor does not know it" : madfsm_strerror(result));
	return result >= 0;
}

NdgFabric *ndg_monitor_get_fabric(NdgMonitor *self, GError **error)
{
	g_autoptr(Turn) turn = self->engine ? guard_take_turn(self->engine->guard, error) : NULL;

	return turn ? ndg_fabric_ref(self->watch->known) : NULL;
}
