/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells a program what has changed at the local port. umad has no event for that, so the port is read at
 * intervals. All watches share the reading by which requests are addressed.
 */
#include "internal.h"

#include <stdlib.h>

struct port_watch {
	struct operation operation;
	struct madfsm_local_port port; /* as the program last heard of it */
	bool failed;                   /* the program last heard of a failure */
	int untold_failure; /* kept here, because the port may be reopened before the alarm rings */
};

static struct port_watch *watch_of(struct list *link)
{
	return OWNER(link, struct port_watch, operation.link);
}

static unsigned compare(const struct madfsm_local_port *a, const struct madfsm_local_port *b)
{
	unsigned what = 0;

	if (a->sm_lid != b->sm_lid || a->sm_sl != b->sm_sl)
		what |= MADFSM_PORT_CHANGE_MANAGER;
	if (a->lid != b->lid || a->lmc != b->lmc || a->subnet_prefix != b->subnet_prefix ||
	    a->guid != b->guid)
		what |= MADFSM_PORT_CHANGE_ADDRESS;
	if (a->state != b->state)
		what |= MADFSM_PORT_CHANGE_STATE;
	return what;
}

/* The alarm is set in the past, so that it rings in this dispatch or the next. */
static void wake(struct madfsm_engine *engine, struct port_watch *watch)
{
	heap_set(&engine->alarms, &watch->operation.alarm, engine->read_until_us);
}

void port_watch_wake_all(struct madfsm_engine *engine)
{
	const struct list *watches = &engine->waiting[PORT_WATCH];

	for (struct list *link = watches->next; link != watches; link = link->next)
		wake(engine, watch_of(link));
}

void port_watch_note_reading(struct madfsm_engine *engine)
{
	const struct list *watches = &engine->waiting[PORT_WATCH];

	for (struct list *link = watches->next; link != watches; link = link->next)
		if (compare(&watch_of(link)->port, &engine->recalled.port))
			wake(engine, watch_of(link));
}

void port_watch_note_failure(struct madfsm_engine *engine)
{
	const struct list *watches = &engine->waiting[PORT_WATCH];

	for (struct list *link = watches->next; link != watches; link = link->next)
		if (!watch_of(link)->failed)
			watch_of(link)->untold_failure = engine->watchdog.failure;
	port_watch_wake_all(engine);
}

/* Returns a reading from after @stale_us, or NULL if there is none. This may fail the port. */
static const struct madfsm_local_port *read_port(struct madfsm_engine *engine, int64_t stale_us)
{
	const struct madfsm_local_port *port = NULL;

	if (engine->watchdog.failure)
		return NULL;
	/* An old reading must not fail a port whose link has come up since. */
	if (engine->recalled.port.state == MADFSM_PORT_STATE_DOWN)
		stale_us = INT64_MAX;

	int r = address_recall_port(engine, stale_us, &port) ?: watchdog_judge_link(engine, port);
	if (r == -ENODEV || r == -ENOLINK)
		watchdog_fail_port(engine, r);
	return r < 0 ? NULL : port;
}

/* Returns what the program has yet to hear, and counts it as heard. @port may be NULL. */
static struct madfsm_port_change take_change(struct port_watch *watch, const struct madfsm_local_port *port)
{
	struct madfsm_port_change change = { .port = watch->port, .before = watch->port };

	if (watch->untold_failure) {
		change.what = MADFSM_PORT_CHANGE_FAILED;
		change.failure = watch->untold_failure;
		watch->untold_failure = 0;
		watch->failed = true;
	} else if (port) {
		change.what =
			compare(&watch->port, port) | (watch->failed ? MADFSM_PORT_CHANGE_RECOVERED : 0);
		change.port = watch->port = *port;
		watch->failed = false;
	}
	return change;
}

void port_watch_on_alarm(struct madfsm_engine *engine, struct operation *operation)
{
	struct port_watch *watch = OWNER(operation, struct port_watch, operation);
	int64_t interval_us = (int64_t)engine->options[MADFSM_OPTION_WATCH_INTERVAL_MS] * US_PER_MS;
	const struct madfsm_local_port *port = read_port(engine, engine->now_us - interval_us);
	const struct madfsm_port_change change = take_change(watch, port);

	if (engine->watchdog.failure) /* Reopening wakes the watch. */
		heap_remove(&engine->alarms, &operation->alarm);
	else if (watch->failed && port)
		wake(engine, watch);
	else
		heap_set(&engine->alarms, &operation->alarm,
			 (port ? engine->recalled.read_us : engine->now_us) + interval_us);
	if (change.what)
		operation->callback.port(&change, operation->data);
}

int madfsm_engine_watch_port(struct madfsm_engine *engine, madfsm_port_change_fn callback, void *data,
			     madfsm_handle *ret)
{
	int r = callback ? operation_check_new(engine, PORT_WATCH) : -EINVAL;

	if (r < 0)
		return r;

	struct port_watch *watch = malloc(sizeof *watch);
	if (!watch)
		return -ENOMEM;

	const struct madfsm_local_port *port = read_port(engine, INT64_MAX);
	*watch = (struct port_watch){
		.operation = { .kind = PORT_WATCH,
			       .state = BACKING_OFF,
			       .callback.port = callback,
			       .data = data },
		.port = port ? *port : engine->watchdog.port,
		.untold_failure = engine->watchdog.failure,
	};
	operation_add(engine, &watch->operation, ret);
	wake(engine, watch);
	return 0;
}
