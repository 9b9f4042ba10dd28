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

/* A decoded notice. Members that its trap number does not have are zero. May gain members at its end. */
struct madfsm_trap {
	uint16_t number;     /* MADFSM_TRAP_NUMBER_*, or any other; 0 for a vendor's notice */
	uint16_t issuer_lid; /* of the port that sent the trap, or of the manager for 64 to 67 */
	/* For trap 128, the switch at which some link went down or came up. For trap 144, the port. */
	uint16_t lid;
	uint16_t changes;         /* for trap 144, MADFSM_LOCAL_CHANGE_* */
	uint32_t capability_mask; /* for trap 144, the port's new CapabilityMask */
	/* For traps 64 and 65, the port that came or went. For traps 66 and 67, the multicast group. */
	struct madfsm_gid gid;
	struct madfsm_gid issuer_gid;
};

enum madfsm_subscription_event_kind {
	/* A notice has come. Notices may come out of order, and even before STARTED. */
	MADFSM_SUBSCRIPTION_NOTICE,
	/* The SA has accepted the subscription. This comes once. Nothing earlier is reported. */
	MADFSM_SUBSCRIPTION_STARTED,
	/*
	 * The SA has accepted the subscription again, after it had forgotten it or could not be reached.
	 * Notices may have been missed.
	 */
	MADFSM_SUBSCRIPTION_RENEWED,
	/*
	 * The SA is silent or refuses, or the local port has failed. The subscription keeps trying. Until it
	 * succeeds, this event comes again only if the error changes.
	 */
	MADFSM_SUBSCRIPTION_INTERRUPTED,
	/* The engine is being freed. This is the last event. The subscription must still be freed. */
	MADFSM_SUBSCRIPTION_ENDED,
};

/*
 * An event, and all that it points to, lasts until the callback returns. It may gain members at its end.
 * Ignore kinds that you do not know.
 */
struct madfsm_subscription_event {
	enum madfsm_subscription_event_kind kind;
	/*
	 * For INTERRUPTED: an error of madfsm_reply_check(), -ENOMEM, or -EADDRINUSE if another program took
	 * the Report method while the port was closed. For ENDED: -ECANCELED. Otherwise 0.
	 */
	int error;
	const struct madfsm_error *cause;   /* the error in words, or NULL if there is none */
	const struct madfsm_trap *trap;     /* NULL unless this is a NOTICE */
	const struct madfsm_notice *notice; /* the same notice, not decoded */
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
 * Subscribes to all generic notices. The caller frees *@ret. @options is copied, and may be NULL. The first
 * event other than a notice is STARTED or INTERRUPTED. The engine serves the SA's Report method from now on,
 * also after the subscription is freed.
 *
 * Only one program on a port can serve that method. If another does, this fails with -EADDRINUSE, and has
 * sent nothing. It also fails with -EINVAL, -ENOMEM, -EOPNOTSUPP, or the error of
 * madfsm_engine_get_failure().
 */
int madfsm_subscription_new(struct madfsm_engine *engine, const struct madfsm_subscription_options *options,
			    madfsm_subscription_fn callback, void *data, struct madfsm_subscription **ret,
			    struct madfsm_error *error);

/* Asks the SA now whether it still has the subscription. Call this when the manager may have changed. */
void madfsm_subscription_check(struct madfsm_subscription *subscription);

/*
 * Frees the subscription, before or after its engine. No callback comes after this. With the engine's last
 * subscription the SA is told to stop, and madfsm_engine_run() waits for its answer. Freeing the engine also
 * tells the SA, but with a single MAD and without waiting.
 */
void madfsm_subscription_free(struct madfsm_subscription *subscription);

MADFSM_END_DECLS
