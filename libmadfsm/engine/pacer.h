/* SPDX-License-Identifier: BSD-2-Clause */
/* Decides which queued request goes next. SMPs have one pacer, and GMPs another. */
#pragma once

#include "containers.h"
#include "window.h"

#include <madfsm/transport.h>

enum lane { LANE_BULK, LANE_URGENT, N_LANES };

/* Whatever serves requests one after another: the end of a directed route, or a class at a LID. */
struct target {
	struct table_entry by_key;
	struct list queue[N_LANES]; /* of tickets that were never sent */
	struct list turn[N_LANES];  /* its place among the targets that could be sent to */
	struct list idle;
	unsigned tickets;
	unsigned holders, most_holders; /* requests that it is taken to be working on, and their limit */
	unsigned unanswered;            /* requests started since its last answer */
	struct rtt rtt;
	int64_t answered_us;
	bool redirected;
	struct madfsm_address redirect;
};

/* A request's place with its pacer. */
struct ticket {
	struct pacer *pacer;
	struct target *target;
	struct list link;
	bool started, holds_target, holds_window;
};

struct pacer {
	struct window window;
	struct rtt first_answers; /* the estimate for a target that has not answered yet */
	struct table targets;
	struct list repeats; /* of tickets */
	struct list urgent;  /* of targets with an urgent request queued */
	struct list unasked; /* of targets with bulk requests queued, and none outstanding */
	struct list asked;   /* of targets with bulk requests queued, and some outstanding */
	struct list idle;
	unsigned n_idle, in_flight, started, urgent_streak;
	unsigned abandoned; /* cancelled requests that may still be on the wire */
	int64_t abandoned_until_us;
};

int pacer_init(struct pacer *pacer);
void pacer_clear(struct pacer *pacer);

/* Fails with -ENOMEM. */
int pacer_add(struct pacer *pacer, struct ticket *ticket, uint64_t target_key, unsigned most_holders,
	      enum lane lane);
void pacer_remove(struct ticket *ticket);

/*
 * The ticket that goes next, or NULL if the window is full. Without @pile, a bulk ticket is offered only if
 * its target has no request outstanding.
 */
struct ticket *pacer_peek(const struct pacer *pacer, bool pile);

/* Whether a new bulk request to a new target would go next. */
bool pacer_wants_work(const struct pacer *pacer);

/* Takes the ticket that pacer_peek() gave off its queue. */
void pacer_start(struct ticket *ticket, enum lane lane);
void pacer_queue_repeat(struct ticket *ticket);

/* Moves a queued bulk ticket to the front, ahead of all lanes and whatever its target is doing. */
void pacer_push(struct ticket *ticket);
void pacer_hold_window(struct ticket *ticket, bool hold);
void pacer_release_target(struct ticket *ticket);

/* Keeps a cancelled request's place in the window taken until @until_us. pacer_expire() frees it. */
void pacer_abandon(struct pacer *pacer, int64_t until_us);
void pacer_expire(struct pacer *pacer, int64_t now_us);
