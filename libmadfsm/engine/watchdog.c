/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells a local port that has failed from a fabric that is silent, and opens the port again. */
#include "internal.h"

enum { LEAST_PROBE_TIMEOUT_MS = 500 };

/* Returns 1 or 0, or -ENODEV. */
static int has_link(struct madfsm_engine *engine)
{
	struct madfsm_local_port port;
	int r = madfsm_engine_get_port(engine, &port);

	if (r < 0)
		return r == -ENODEV ? r : engine->watchdog.had_link;
	return port.state != MADFSM_PORT_STATE_DOWN;
}

void watchdog_start(struct madfsm_engine *engine)
{
	engine->watchdog.failure = 0;
	engine->watchdog.heard_us = engine_tick(engine);
	engine->watchdog.had_link = has_link(engine) > 0;
	engine->recalled.known = false;
}

static void start_cool_down(struct madfsm_engine *engine)
{
	engine->watchdog.reopen_us =
		engine_tick(engine) + (int64_t)engine->options[MADFSM_OPTION_COOL_DOWN_MS] * US_PER_MS;
}

void watchdog_fail_port(struct madfsm_engine *engine, int failure)
{
	if (engine->watchdog.failure)
		return;
	engine->watchdog.failure = failure;
	start_cool_down(engine);
	operation_finish_all(engine, REQUEST, failure);
	operation_finish_all(engine, ROOM_WAITER, failure);
}

static void on_probe(const struct madfsm_reply *reply, void *data)
{
	struct madfsm_engine *engine = data;

	engine->watchdog.probing = false;
	if (reply->error == -ETIMEDOUT && engine->watchdog.heard_us < engine->watchdog.probed_us)
		watchdog_fail_port(engine, -ENETDOWN);
	else
		engine->watchdog.heard_us = engine->now_us;
}

/* Whoever sends only GMPs may have no QP0, or has promised to send no SMP, and gets by with the port's state.
 */
static void examine(struct madfsm_engine *engine, bool with_smp)
{
	const struct madfsm_request probe = {
		.mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
		.attribute = MADFSM_ATTR_NODE_INFO,
		.flags = MADFSM_REQUEST_URGENT,
		.timeout_ms =
			(unsigned)MAX(engine->options[MADFSM_OPTION_TIMEOUT_MS], LEAST_PROBE_TIMEOUT_MS),
	};
	int link = has_link(engine);

	if (link < 0 || (!link && engine->watchdog.had_link)) {
		watchdog_fail_port(engine, link ?: -ENOLINK);
		return;
	}
	engine->watchdog.had_link = link;
	engine->watchdog.probed_us = engine->now_us;
	engine->watchdog.probing =
		with_smp && madfsm_engine_post(engine, &probe, on_probe, engine, NULL) == 0;
	if (!engine->watchdog.probing)
		engine->watchdog.heard_us = engine->now_us;
}

/* Whether it is too early to blame the fabric for this request. It may also fail the port. */
bool watchdog_has_doubts(struct madfsm_engine *engine, const struct request *unanswered)
{
	int64_t silence_us = engine->now_us - MAX(engine->watchdog.heard_us, unanswered->round.start_us);
	bool is_smp = class_is_smp(frame_get_class(&unanswered->frame));

	if (unanswered->operation.callback.reply == on_probe || silence_us < unanswered->timeout_us / 4)
		return false;
	if (!engine->watchdog.probing)
		examine(engine, is_smp);
	return engine->watchdog.probing;
}

int madfsm_engine_get_failure(const struct madfsm_engine *engine, struct madfsm_error *error)
{
	int failure = engine->watchdog.failure;

	return failure ? madfsm_error_set(error, failure, "%s", error_get_words(failure)) : 0;
}

int madfsm_engine_reopen(struct madfsm_engine *engine, struct madfsm_error *error)
{
	struct madfsm_transport *transport = engine->transport;
	int64_t left_us = engine->watchdog.reopen_us - madfsm_engine_get_time_us(engine);

	if (!engine->watchdog.failure)
		return 0;
	if (left_us > 0)
		return madfsm_error_set(error, -EAGAIN, "the local port is cooling down for %lld ms more",
					(long long)howmany(left_us, US_PER_MS));

	int r = transport->ops->reopen ? transport->ops->reopen(transport, error) : 0;
	if (r >= 0 && engine->watchdog.had_link && has_link(engine) == 0)
		r = madfsm_error_set(error, -ENOLINK, "%s", error_get_words(-ENOLINK));
	if (r < 0) {
		start_cool_down(engine);
		return r;
	}
	watchdog_start(engine);
	return 0;
}
