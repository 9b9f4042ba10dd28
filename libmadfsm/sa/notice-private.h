/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the subscription share. */
#pragma once

#include <madfsm/notice.h>

#include "../engine/internal.h"

/* The request that the SA has yet to answer. There is never more than one. */
enum step {
	STEP_NONE,
	STEP_CHECK,     /* asks whether the SA lists the subscription */
	STEP_SUBSCRIBE, /* sets InformInfo */
	STEP_CONFIRM,   /* asks again, to see whether the Set has made a difference */
	STEP_LEAVE,
};

/* The Reports that came lately. */
struct recent_reports {
	struct table by_digest;
	struct list by_age;
};

/* An engine's one subscription at the SA, which its users share. It lasts as long as the engine. */
struct subscriber {
	struct madfsm_engine *engine;
	madfsm_handle timer, port_watch;
	struct list subscriptions;
	struct list untold; /* the subscriptions that the present event has yet to reach */
	struct recent_reports recent;

	enum step step;
	bool was_unlisted;  /* a query since the last agreement has not shown the subscription */
	int64_t check_us;   /* when the next check is due */
	bool has_lapsed;    /* the port has changed, so the next check subscribes at once */
	bool set_is_news;   /* whether the Set on its way ends a lapse */
	bool may_be_listed; /* a Set has subscribed since the last one that unsubscribed */

	bool has_address;              /* the SA has answered the last request, and the port is as it was */
	struct madfsm_address address; /* where that request went, perhaps after a redirect */
	uint16_t sa_lid;               /* where the SA last answered, or 0 */

	uint64_t agreements; /* counts the start and the renewals */
	bool is_agreed;
	int error; /* why the subscription is interrupted, or 0 */
	struct madfsm_error cause;
};

/* notice-reports.c */
int recent_reports_init(struct recent_reports *recent);
void recent_reports_forget(struct recent_reports *recent, int64_t until_us);
void recent_reports_clear(struct recent_reports *recent);
void subscriber_take_report(struct subscriber *subscriber, const struct madfsm_packet *report);

/* notice-renewal.c */
struct madfsm_service subscriber_get_service(void);
int subscriber_explain_service(struct madfsm_engine *engine, int code, struct madfsm_error *error);
void subscriber_advance(struct subscriber *subscriber);
void subscriber_on_port_change(const struct madfsm_port_change *change, void *data);
void subscriber_leave_at_once(struct subscriber *subscriber);

/* notice-users.c */
bool subscriber_has_users(const struct subscriber *subscriber);
int64_t subscriber_get_interval_us(const struct subscriber *subscriber);
void subscriber_tell_notice(struct subscriber *subscriber, const struct madfsm_notice *notice);
void subscriber_tell_standing(struct subscriber *subscriber);
