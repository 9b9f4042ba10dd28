/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the GLib binding share. */
#pragma once

#include <madfsm/glib.h>

struct engine_source {
	GSource source;
	struct madfsm_engine *engine;
	int n_fds;
	int fds[MADFSM_MAX_FDS];
	gpointer tags[MADFSM_MAX_FDS];

	/* Leaving turns to sources of lower priority */
	gint64 busy_slot; /* the slot of time in which the engine last ran; 0 if it has rested since */
	GSource *pause;   /* an idle source that lasts as long as the pause, or NULL */
	unsigned paused_turns;

	/* The operations of _async functions */
	GQueue tasks;   /* those that have not returned */
	GSource *waker; /* a child, so gone once the source is destroyed; NULL until the first cancellable */
	void (*end_tasks)(struct engine_source *self); /* NULL until the first task */
	GSource *closer;                               /* calls end_tasks once the source is destroyed */
};

/* source.c */
void source_place_closer(struct engine_source *self, GMainContext *context);
