/* SPDX-License-Identifier: BSD-2-Clause */
/* Decides what to scan, and when, in answer to traps. None of it touches the engine. */
#pragma once

#include "suppression.h"

#include <madfsm/notice.h>

struct traps {
	const struct knowledge *known;
	GArray *notices; /* of struct madfsm_trap, whose switch has not been found yet */
	GArray *regions; /* that wait for a rescan */
	GArray *taken;   /* the regions whose rescan has begun since the last sweep did */

	/* A sweep is due when the notices have stopped. They began at first_us. */
	bool wants_sweep;
	int64_t first_us, last_us;
	bool has_caused_sweep; /* traps caused the sweep that is running */
	int64_t rest_until_us; /* traps cause no further sweep before this time */
	int64_t late_sweep_us; /* a sweep for when the SA has learned of the change too */

	/* Notices about unknown ports wait ever longer for their sweep, while such sweeps find nothing. */
	bool seeks_unknown_port; /* the running sweep has no other cause among the traps */
	int64_t seek_after_us, seek_delay_us;

	unsigned n_rescanned; /* regions, in the second that began at second_us */
	int64_t second_us;

	GArray *heard; /* the switches that have told of a link since the last lull */
	int64_t heard_us;

	GArray *reported; /* the switches of the last changes */
	int64_t reported_us;

	GArray *unsettled; /* switches with a new link that the manager has yet to activate */
	int64_t follow_up_us, follow_up_delay_us;

	struct suppression suppression;
};

void traps_init(struct traps *traps, const struct knowledge *known);
void traps_clear(struct traps *traps);

void traps_add(struct traps *traps, const struct madfsm_trap *trap, int64_t now_us);

/* Drops what waits for a rescan, in favour of a sweep. */
void traps_want_sweep(struct traps *traps, int64_t now_us);

/*
 * Returns the regions to rescan now, which the caller unreferences, or NULL. They are to join those that are
 * @running, which may be NULL. If that makes too many, a sweep is wanted instead.
 */
GArray *traps_take_regions(struct traps *traps, const GArray *running, int64_t now_us);

/*
 * Finds the switches of the notices, and of the follow-ups that are due. @is_scanning says that a scan is
 * running, which may yet find a port that is not known now.
 */
void traps_update(struct traps *traps, bool is_scanning, int64_t now_us);

/* When to sweep, and when else to call traps_update(). Either may be NEVER_US. */
int64_t traps_get_sweep_due_us(const struct traps *traps);
int64_t traps_get_update_due_us(const struct traps *traps);

/* A sweep answers every notice that came before its beginning. */
void traps_begin_sweep(struct traps *traps, int64_t now_us);
void traps_end_sweep(struct traps *traps, int64_t start_us, int64_t now_us);

/* Takes note of a view that is believed. What is known must still be from before it. */
void traps_note_view(struct traps *traps, const struct view *view, int64_t now_us);
