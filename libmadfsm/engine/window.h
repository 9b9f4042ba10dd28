/* SPDX-License-Identifier: BSD-2-Clause */
/* What the engine learns of a fabric: how long answers take, and how many requests it can hold. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A smoothed round-trip time. It is all zero until the first sample. */
struct rtt {
	int64_t mean_us, deviation_us;
};

void rtt_add_sample(struct rtt *rtt, int64_t sample_us);

/* The time after which an answer is overdue. */
int64_t rtt_get_limit_us(const struct rtt *rtt);

/* So many answers are read before the window is refilled, because sends in a batch cost fewer wake-ups. */
enum { WINDOW_BATCH = 6 };

struct window {
	bool flow_controlled; /* true for GMPs; set before window_init(), which keeps it */
	unsigned size;
	unsigned cap;      /* the user's limit, or 0 */
	unsigned credit;   /* answers since the size last changed */
	unsigned ceiling;  /* the size at which something was last lost, or 0 */
	unsigned setbacks; /* how many losses in a row happened at that same size */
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
