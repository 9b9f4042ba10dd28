/* SPDX-License-Identifier: BSD-2-Clause */
/* An engine's subscriptions: their lifetimes, and what each has been told. */
#include "notice-decode.h"
#include "notice-private.h"

#include <stdlib.h>

enum { DEFAULT_INTERVAL_MS = 10000 };

struct madfsm_subscription {
	struct list link;
	struct subscriber *subscriber; /* NULL once the engine has been freed */
	madfsm_subscription_fn callback;
	void *data;
	unsigned interval_ms;
	uint64_t agreement; /* the last that it was told of, or 0 */
	int error;          /* the interruption that it was last told of, or 0 after an agreement */
};

bool subscriber_has_users(const struct subscriber *subscriber)
{
	return !list_is_empty(&subscriber->subscriptions) || !list_is_empty(&subscriber->untold);
}

static unsigned get_shortest_interval_ms(const struct list *subscriptions)
{
	unsigned interval_ms = UINT32_MAX;

	for (struct list *link = subscriptions->next; link != subscriptions; link = link->next)
		interval_ms = MIN(interval_ms, OWNER(link, struct madfsm_subscription, link)->interval_ms);
	return interval_ms;
}

int64_t subscriber_get_interval_us(const struct subscriber *subscriber)
{
	return (int64_t)MIN(get_shortest_interval_ms(&subscriber->subscriptions),
			    get_shortest_interval_ms(&subscriber->untold)) *
	       US_PER_MS;
}

/* Callbacks may make and free subscriptions, so those that are still to be called wait on a list apart. */
static struct madfsm_subscription *next_untold(struct subscriber *subscriber)
{
	struct madfsm_subscription *subscription =
		LIST_FIRST(&subscriber->untold, struct madfsm_subscription, link);

	if (subscription)
		list_append(&subscriber->subscriptions, &subscription->link);
	return subscription;
}

static struct madfsm_subscription *first_untold(struct subscriber *subscriber)
{
	while (!list_is_empty(&subscriber->subscriptions))
		list_append(&subscriber->untold, subscriber->subscriptions.next);
	return next_untold(subscriber);
}

#define FOR_EACH_USER(subscription, subscriber)                                                              \
	for (struct madfsm_subscription * (subscription) = first_untold(subscriber); (subscription);         \
	     (subscription) = next_untold(subscriber))

void subscriber_tell_notice(struct subscriber *subscriber, const struct madfsm_notice *notice)
{
	const struct madfsm_trap trap = notice_decode(notice);
	const struct madfsm_subscription_event event = {
		.kind = MADFSM_SUBSCRIPTION_NOTICE,
		.trap = &trap,
		.notice = notice,
	};

	FOR_EACH_USER(subscription, subscriber)
	if (!subscriber->engine->closing)
		subscription->callback(&event, subscription->data);
}

static void tell_standing(struct madfsm_subscription *subscription)
{
	const struct subscriber *subscriber = subscription->subscriber;
	const struct madfsm_error cause = subscriber->cause;
	struct madfsm_subscription_event event = { .error = subscriber->error };

	if (subscriber->is_agreed && subscription->agreement != subscriber->agreements) {
		event.kind =
			subscription->agreement ? MADFSM_SUBSCRIPTION_RENEWED : MADFSM_SUBSCRIPTION_STARTED;
		subscription->agreement = subscriber->agreements;
	} else if (subscriber->error && subscription->error != subscriber->error) {
		event.kind = MADFSM_SUBSCRIPTION_INTERRUPTED;
		event.cause = &cause;
	} else {
		return;
	}
	subscription->error = subscriber->error;
	subscription->callback(&event, subscription->data);
}

/* Tells each subscription of the agreement or the interruption that it has not heard of. */
void subscriber_tell_standing(struct subscriber *subscriber)
{
	FOR_EACH_USER(subscription, subscriber)
	if (!subscriber->engine->closing)
		tell_standing(subscription);
}

static void tell_end(struct subscriber *subscriber)
{
	static const struct madfsm_error cause = { "the engine was freed" };
	const struct madfsm_subscription_event event = {
		.kind = MADFSM_SUBSCRIPTION_ENDED,
		.error = -ECANCELED,
		.cause = &cause,
	};

	FOR_EACH_USER(subscription, subscriber)
	{
		list_remove(&subscription->link);
		subscription->subscriber = NULL;
		subscription->callback(&event, subscription->data);
	}
}

static void subscriber_free(struct subscriber *subscriber)
{
	subscriber->engine->subscriber = NULL;
	operation_discard(subscriber->engine, subscriber->timer);
	operation_discard(subscriber->engine, subscriber->port_watch);
	recent_reports_clear(&subscriber->recent);
	free(subscriber);
}

static void on_report(const struct madfsm_packet *report, void *data)
{
	struct subscriber *subscriber = data;

	if (report) {
		subscriber_take_report(subscriber, report);
		return;
	}
	subscriber_leave_at_once(subscriber);
	tell_end(subscriber);
	subscriber_free(subscriber);
}

static void on_timer(int error, void *data)
{
	struct subscriber *subscriber = data;

	if (error)
		return;
	recent_reports_forget(&subscriber->recent, subscriber->engine->now_us);
	subscriber_advance(subscriber);
	subscriber_tell_standing(subscriber);
}

static int subscriber_new(struct madfsm_engine *engine)
{
	const struct madfsm_service service = subscriber_get_service();
	struct subscriber *subscriber = calloc(1, sizeof *subscriber);

	if (!subscriber)
		return -ENOMEM;
	subscriber->engine = engine;
	engine->subscriber = subscriber;
	list_init(&subscriber->subscriptions);
	list_init(&subscriber->untold);

	int r = recent_reports_init(&subscriber->recent);
	r = r ?: standing_timer_add(engine, on_timer, subscriber, &subscriber->timer);
	r = r
		    ?: madfsm_engine_watch_port(engine, subscriber_on_port_change, subscriber,
						&subscriber->port_watch);
	r = r ?: madfsm_engine_serve(engine, &service, on_report, subscriber, NULL);
	if (r < 0)
		subscriber_free(subscriber);
	return r;
}

int madfsm_subscription_new(struct madfsm_engine *engine, const struct madfsm_subscription_options *options,
			    madfsm_subscription_fn callback, void *data, struct madfsm_subscription **ret,
			    struct madfsm_error *error)
{
	if (!callback || (options && !RESERVED_IS_ZERO(options)))
		return madfsm_error_set(error, -EINVAL, "cannot subscribe to traps: %s",
					callback ? "the options have unknown members"
						 : "there is no callback");

	int r = operation_check_new(engine, SERVER);
	struct madfsm_subscription *subscription = r < 0 ? NULL : malloc(sizeof *subscription);
	if (!subscription)
		return subscriber_explain_service(engine, r ?: -ENOMEM, error);
	if (!engine->subscriber && (r = subscriber_new(engine)) < 0) {
		free(subscription);
		return subscriber_explain_service(engine, r, error);
	}

	struct subscriber *subscriber = engine->subscriber;
	*subscription = (struct madfsm_subscription){
		.subscriber = subscriber,
		.callback = callback,
		.data = data,
		.interval_ms = options && options->check_interval_ms ? options->check_interval_ms
								     : DEFAULT_INTERVAL_MS,
	};
	list_init(&subscription->link);
	list_append(&subscriber->subscriptions, &subscription->link);
	/* A user that joins others hears how things stand once the SA has been asked afresh. */
	madfsm_subscription_check(subscription);
	*ret = subscription;
	return 0;
}

void madfsm_subscription_check(struct madfsm_subscription *subscription)
{
	struct subscriber *subscriber = subscription->subscriber;

	if (!subscriber || subscriber->engine->closing)
		return;
	subscriber->check_us = 0;
	subscriber_advance(subscriber);
	/* If no request could be posted, the timer brings the news, because no callback may run from here. */
	if (subscriber->step == STEP_NONE)
		standing_timer_set(subscriber->engine, subscriber->timer, 0);
}

void madfsm_subscription_free(struct madfsm_subscription *subscription)
{
	if (!subscription)
		return;

	struct subscriber *subscriber = subscription->subscriber;
	list_remove(&subscription->link);
	free(subscription);
	if (subscriber && !subscriber_has_users(subscriber))
		subscriber_advance(subscriber);
}
