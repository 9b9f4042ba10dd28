/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * SMPs have no flow control, and a node serves one request at a time, so speed comes from spreading requests.
 * Targets take turns, and one gets a second request only when no other can use the room.
 */
#include "pacer.h"

#include <errno.h>
#include <stdlib.h>

enum {
	MOST_IDLE_TARGETS = 4096, /* whose round-trip time and redirect are remembered */
	MOST_UNANSWERED = 1024,   /* beyond the window, before bulk work waits for some to time out */
	MOST_URGENT_STREAK = 8,
};

int pacer_init(struct pacer *pacer)
{
	struct list *lists[] = { &pacer->repeats, &pacer->urgent, &pacer->unasked, &pacer->asked,
				 &pacer->idle };

	for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++)
		list_init(lists[i]);
	window_init(&pacer->window, 0);
	return table_init(&pacer->targets);
}

static void forget_idle_targets(struct pacer *pacer, unsigned keep)
{
	for (struct list *link = pacer->idle.next, *next; pacer->n_idle > keep;
	     pacer->n_idle--, link = next) {
		struct target *target = OWNER(link, struct target, idle);

		next = link->next;
		list_remove(link);
		table_remove(&pacer->targets, &target->by_key);
		free(target);
	}
}

void pacer_clear(struct pacer *pacer)
{
	forget_idle_targets(pacer, 0);
	table_clear(&pacer->targets);
}

static struct target *get_target(struct pacer *pacer, uint64_t key, unsigned most_holders)
{
	struct table_entry *entry = table_find(&pacer->targets, key);
	struct target *target = entry ? OWNER(entry, struct target, by_key) : malloc(sizeof *target);

	if (entry) {
		pacer->n_idle -= !target->tickets;
		list_remove(&target->idle);
	} else if (target) {
		*target = (struct target){ .by_key.key = key,
					   .most_holders = most_holders,
					   .answered_us = INT64_MIN };
		for (enum lane lane = 0; lane < N_LANES; lane++) {
			list_init(&target->queue[lane]);
			list_init(&target->turn[lane]);
		}
		list_init(&target->idle);
		table_add(&pacer->targets, &target->by_key);
	}
	return target;
}

/* A target that already has a turn keeps it. */
static void review_turns(struct pacer *pacer, struct target *target)
{
	struct list *lines[] = {
		[LANE_BULK] = target->holders ? &pacer->asked : &pacer->unasked,
		[LANE_URGENT] = &pacer->urgent,
	};

	for (enum lane lane = 0; lane < N_LANES; lane++) {
		if (target->holders >= target->most_holders || list_is_empty(&target->queue[lane]))
			list_remove(&target->turn[lane]);
		else if (list_is_empty(&target->turn[lane]))
			list_append(lines[lane], &target->turn[lane]);
	}
}

static void hold_target(struct ticket *ticket, bool hold)
{
	struct target *target = ticket->target;

	if (hold != ticket->holds_target) {
		target->holders += hold ? 1 : -1;
		ticket->holds_target = hold;
		list_remove(&target->turn[LANE_BULK]);
	}
	review_turns(ticket->pacer, target);
}

int pacer_add(struct pacer *pacer, struct ticket *ticket, uint64_t target_key, unsigned most_holders,
	      enum lane lane)
{
	struct target *target = get_target(pacer, target_key, most_holders);

	if (!target)
		return -ENOMEM;
	*ticket = (struct ticket){ .pacer = pacer, .target = target };
	list_init(&ticket->link);
	list_append(&target->queue[lane], &ticket->link);
	target->tickets++;
	review_turns(pacer, target);
	return 0;
}

void pacer_remove(struct ticket *ticket)
{
	struct pacer *pacer = ticket->pacer;

	list_remove(&ticket->link);
	pacer_hold_window(ticket, false);
	hold_target(ticket, false);
	pacer->started -= ticket->started;
	if (!--ticket->target->tickets) {
		list_append(&pacer->idle, &ticket->target->idle);
		pacer->n_idle++;
		forget_idle_targets(pacer, MOST_IDLE_TARGETS);
	}
	ticket->target = NULL;
}

static bool has_room(const struct pacer *pacer)
{
	return pacer->in_flight + pacer->abandoned < pacer->window.size;
}

static bool takes_new(const struct pacer *pacer, enum lane lane)
{
	return pacer->started - pacer->in_flight < (lane == LANE_URGENT ? 2 : 1) * MOST_UNANSWERED;
}

static struct ticket *first_in(const struct pacer *pacer, const struct list *line, enum lane lane)
{
	if (list_is_empty(line) || !takes_new(pacer, lane))
		return NULL;

	const struct target *target = OWNER(line->next - lane, struct target, turn);
	return LIST_FIRST(&target->queue[lane], struct ticket, link);
}

struct ticket *pacer_peek(const struct pacer *pacer, bool pile)
{
	if (!has_room(pacer))
		return NULL;
	if (!list_is_empty(&pacer->repeats))
		return LIST_FIRST(&pacer->repeats, struct ticket, link);

	struct ticket *urgent = first_in(pacer, &pacer->urgent, LANE_URGENT);
	if (urgent && pacer->urgent_streak < MOST_URGENT_STREAK)
		return urgent;

	struct ticket *bulk = first_in(pacer, &pacer->unasked, LANE_BULK);
	return bulk || !pile ? bulk : first_in(pacer, &pacer->asked, LANE_BULK) ?: urgent;
}

bool pacer_wants_work(const struct pacer *pacer)
{
	return has_room(pacer) && takes_new(pacer, LANE_BULK) && !pacer_peek(pacer, false);
}

void pacer_start(struct ticket *ticket, enum lane lane)
{
	struct pacer *pacer = ticket->pacer;

	list_remove(&ticket->link);
	if (ticket->started)
		return;
	ticket->started = true;
	pacer->started++;
	ticket->target->unanswered++;
	/* The count also wraps when it was bulk work's turn and no bulk request was queued. */
	pacer->urgent_streak = lane == LANE_URGENT ? pacer->urgent_streak % MOST_URGENT_STREAK + 1 : 0;
	list_remove(&ticket->target->turn[lane]);
	hold_target(ticket, true);
}

void pacer_queue_repeat(struct ticket *ticket)
{
	list_append(&ticket->pacer->repeats, &ticket->link);
}

void pacer_push(struct ticket *ticket)
{
	pacer_start(ticket, LANE_BULK);
	list_append(ticket->pacer->repeats.next, &ticket->link);
}

void pacer_hold_window(struct ticket *ticket, bool hold)
{
	ticket->pacer->in_flight += hold - ticket->holds_window;
	ticket->holds_window = hold;
}

void pacer_release_target(struct ticket *ticket)
{
	hold_target(ticket, false);
}

void pacer_abandon(struct pacer *pacer, int64_t until_us)
{
	pacer->abandoned_until_us = pacer->abandoned++ ? MAX(pacer->abandoned_until_us, until_us) : until_us;
}

void pacer_expire(struct pacer *pacer, int64_t now_us)
{
	if (pacer->abandoned_until_us <= now_us)
		pacer->abandoned = 0;
}
