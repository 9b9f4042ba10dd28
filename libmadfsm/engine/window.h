/* SPDX-License-Identifier: BSD-2-Clause */
/* What the engine learns of a fabric: how long answers take, and how many requests it can hold. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A smoothed round trip. All zero has no sample yet. */
struct pace {
	int64_t mean_us, deviation_us;
};

void pace_learn(struct pace *pace, int64_t sample_us);

/* The time after which an answer is overdue. */
int64_t pace_get_limit_us(const struct pace *pace);

/* Up to so many answers are read before their places are filled, as sends that go together cost fewer
 * wake-ups. */
enum { WINDOW_BATCH = 6 };

struct window {
	bool flow_controlled; /* as GMPs are; set before window_init(), which keeps it */
	unsigned size;
	unsigned cap;      /* the user's, or 0 */
	unsigned credit;   /* answers since it last changed */
	unsigned ceiling;  /* the size at which something was last lost, or 0 */
	unsigned setbacks; /* how often in a row that was the same size */
	unsigned losses;   /* a decaying count */
};

void window_init(struct window *window, unsigned cap);

/* @level is how many other requests were in flight when this one was sent. */
void window_note_answer(struct window *window, unsigned level);
void window_note_loss(struct window *window, unsigned level);

/*
 * Takes back a loss that proved to be a late answer. @size is what the window was before. Without this, nodes
 * that are late with one answer in a hundred would keep the window near its least size.
 */
void window_undo_loss(struct window *window, unsigned size);

/* Whether so much is being lost that a few repeats would not be enough. */
bool window_is_lossy(const struct window *window);

/* Whether no loss has been proven lately. */
bool window_is_lossless(const struct window *window);
