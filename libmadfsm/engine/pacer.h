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
	unsigned tickets, holders, most_holders;
	unsigned unanswered; /* requests started since its last answer */
	struct pace pace;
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
	struct pace first_answers; /* what to expect of a target that is new */
	struct table targets;
	struct list repeats; /* of tickets */
	struct list urgent, unasked,
		asked; /* of targets; the last two for bulk work, without and with a holder */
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

/* The ticket that goes next, if the window has room. Without @pile, none whose target is at work on bulk. */
struct ticket *pacer_peek(const struct pacer *pacer, bool pile);

/* Whether a new bulk request to a new target would go next. */
bool pacer_wants_work(const struct pacer *pacer);

/* Takes the ticket that pacer_peek() gave off its queue. */
void pacer_start(struct ticket *ticket, enum lane lane);
void pacer_queue_repeat(struct ticket *ticket);

/* Has a queued bulk ticket go next, whatever its target and the lanes hold. */
void pacer_push(struct ticket *ticket);
void pacer_hold_window(struct ticket *ticket, bool hold);
void pacer_release_target(struct ticket *ticket);

/* Keeps one place of the window taken until @until_us, and gives such places back. */
void pacer_abandon(struct pacer *pacer, int64_t until_us);
void pacer_expire(struct pacer *pacer, int64_t now_us);
