/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Notices from the subnet administrator (SA): a link changed, a port came or went, and other traps.
 *
 * A subscription looks after itself. It acknowledges the SA's Reports, drops the repeats, and ignores Reports
 * from other ports. A manager that restarts or hands over forgets its subscribers silently, so the
 * subscription asks the SA at intervals whether it is still listed, and subscribes again if it is not. It
 * does the same after madfsm_engine_reopen(). Traps also get lost without any sign, so take a notice as a
 * reason to look sooner, and never take silence as proof that nothing happened.
 *
 * Subscribing and leaving are Sets of InformInfo. These libraries make no other Set by themselves.
 *
 * An engine may have any number of subscriptions. They share one at the SA, and each gets every notice.
 * Callbacks run only from madfsm_engine_dispatch() or madfsm_engine_free(). They may free any subscription,
 * make another, or free the engine. Between its checks a subscription does not keep madfsm_engine_run() from
 * returning.
 */
#pragma once

#include <madfsm/engine.h>

MADFSM_BEGIN_DECLS

struct madfsm_subscription;

/* A decoded notice. It may gain members at its end. Members that its number does not have are zero. */
struct madfsm_trap {
	uint16_t number;     /* MADFSM_TRAP_NUMBER_*, or any other; 0 for a vendor's notice */
	uint16_t issuer_lid; /* of the port that sent the trap, or of the manager for 64 to 67 */
	/* 128: the switch of which a link went down or came up; it does not say which. 144: the port. */
	uint16_t lid;
	uint16_t changes;         /* 144: MADFSM_LOCAL_CHANGE_*, for what else has changed */
	uint32_t capability_mask; /* 144: the port's new one */
	/* 64 and 65: the port that can now, or no longer, be reached. 66 and 67: the multicast group. */
	struct madfsm_gid gid;
	struct madfsm_gid issuer_gid;
};

enum madfsm_subscription_event_kind {
	/* A notice has come. One may overtake another, or the event that says that the SA has agreed. */
	MADFSM_SUBSCRIPTION_NOTICE,
	/* The SA has agreed. This comes once. What happened before it was not reported. */
	MADFSM_SUBSCRIPTION_STARTED,
	/* The SA has agreed again, after it had forgotten or could not be reached. Notices may be missing. */
	MADFSM_SUBSCRIPTION_RENEWED,
	/*
	 * The SA is silent or refuses, or the local port has failed. The subscription keeps trying, and this
	 * comes again before STARTED or RENEWED only if the error becomes another.
	 */
	MADFSM_SUBSCRIPTION_INTERRUPTED,
	/* The engine is being freed. This is the last event. The subscription must still be freed. */
	MADFSM_SUBSCRIPTION_ENDED,
};

/* It lasts until the callback returns, and may gain members at its end. Ignore kinds that you do not know. */
struct madfsm_subscription_event {
	enum madfsm_subscription_event_kind kind;
	/*
	 * For INTERRUPTED: an error of madfsm_reply_check(), -ENOMEM, or -EADDRINUSE if another program took
	 * the Report method while the port was closed. For ENDED: -ECANCELED. Otherwise 0.
	 */
	int error;
	const struct madfsm_error *cause;   /* the error in words, or NULL if there is none */
	const struct madfsm_trap *trap;     /* NULL unless this is a NOTICE */
	const struct madfsm_notice *notice; /* the same, as it came */
};

typedef void (*madfsm_subscription_fn)(const struct madfsm_subscription_event *event, void *data);

/* Members left zero take their defaults. */
struct madfsm_subscription_options {
	/*
	 * The time between two checks, each of which costs the SA one query. It is also how long a manager's
	 * restart can go unnoticed. Default: 10000. The shortest among an engine's subscriptions counts.
	 */
	unsigned check_interval_ms;
	uint64_t reserved[4];
};

/*
 * Subscribes to all generic notices. @options may be NULL. The first event other than a notice is STARTED or
 * INTERRUPTED. The engine serves the SA's Report method from now on, also after the subscription is freed.
 *
 * Only one program on a port can do that: this fails with -EADDRINUSE if another does, and has then sent
 * nothing. It also fails with -EINVAL, -ENOMEM, -EOPNOTSUPP, or the error of madfsm_engine_get_failure().
 */
int madfsm_subscription_new(struct madfsm_engine *engine, const struct madfsm_subscription_options *options,
			    madfsm_subscription_fn callback, void *data, struct madfsm_subscription **ret,
			    struct madfsm_error *error);

/* Makes the next check now. Call it when there is reason to think that the manager has changed. */
void madfsm_subscription_check(struct madfsm_subscription *subscription);

/*
 * Frees the subscription, before or after its engine. No callback comes after this. With the engine's last
 * subscription the SA is told to stop, and madfsm_engine_run() waits for its answer. Freeing the engine also
 * tells the SA, but with a single MAD and without waiting.
 */
void madfsm_subscription_free(struct madfsm_subscription *subscription);

MADFSM_END_DECLS
