/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps the subscription at the SA alive while it has users, and ends it when it has none.
 *
 * The SA answers a Set alike whether it knew the subscriber or not, so only its list shows that it has
 * forgotten. Some managers keep that list to themselves. The Set is then repeated at every check, which heals
 * a restart too. It counts as a renewal only when the list shows the subscription again.
 */
#include "notice-private.h"

enum {
	SA_CLASS_VERSION = 2,
	GSI_QP = 1,
	ANY = 0xffff,
	ANY_PRODUCER = 0xffffff,
	RESPONSE_TIME = 18, /* about a second */
	PARTING_TIMEOUT_MS = 200,
};

struct madfsm_service subscriber_get_service(void)
{
	return (struct madfsm_service){
		.mgmt_class = MADFSM_CLASS_SA,
		.class_version = SA_CLASS_VERSION,
		.methods[0] = 1 << MADFSM_METHOD_REPORT,
	};
}

int subscriber_explain_service(struct madfsm_engine *engine, int code, struct madfsm_error *error)
{
	struct madfsm_local_port port;

	if (code == -EADDRINUSE && madfsm_engine_get_port(engine, &port) == 0)
		return madfsm_error_set(
			error, code,
			"cannot subscribe to traps: another program receives them on %s port %u, "
			"and only one can own the SA's Report method",
			port.device, port.number);
	return madfsm_error_set(error, code, "cannot subscribe to traps: %s", madfsm_strerror(code));
}

/* The SA finds the subscription to end by all of these fields. */
static struct madfsm_inform_info make_inform_info(bool subscribe)
{
	struct madfsm_inform_info info = { 0 };

	madfsm_inform_info_set_lid_range_begin(&info, ANY);
	madfsm_inform_info_set_is_generic(&info, 1);
	madfsm_inform_info_set_subscribe(&info, subscribe);
	madfsm_inform_info_set_type(&info, ANY);
	madfsm_inform_info_set_trap_number(&info, ANY);
	madfsm_inform_info_set_qpn(&info, GSI_QP);
	madfsm_inform_info_set_resp_time_value(&info, RESPONSE_TIME);
	madfsm_inform_info_set_producer_type(&info, ANY_PRODUCER);
	return info;
}

static struct madfsm_request make_set(const struct madfsm_inform_info *info)
{
	return (struct madfsm_request){
		.mgmt_class = MADFSM_CLASS_SA,
		.class_version = SA_CLASS_VERSION,
		.method = MADFSM_METHOD_SET,
		.attribute = MADFSM_ATTR_INFORM_INFO,
		.data = info,
		.size = sizeof *info,
		.flags = MADFSM_REQUEST_REPEATABLE | MADFSM_REQUEST_URGENT,
	};
}

/* Other programs on the port may subscribe for a QP of their own. Without the SM_Key, QPN reads as 0. */
static bool is_ours(const struct madfsm_inform_info *info)
{
	return madfsm_inform_info_get_is_generic(info) && madfsm_inform_info_get_trap_number(info) == ANY &&
	       madfsm_inform_info_get_type(info) == ANY &&
	       madfsm_inform_info_get_lid_range_begin(info) == ANY &&
	       madfsm_inform_info_get_resp_time_value(info) == RESPONSE_TIME &&
	       madfsm_inform_info_get_qpn(info) <= GSI_QP;
}

static bool is_listed(const struct madfsm_reply *reply)
{
	int count = madfsm_reply_count_records(reply, sizeof(struct madfsm_inform_info_record));

	for (int i = 0; i < count; i++)
		if (is_ours(madfsm_inform_info_record_get_inform_info(madfsm_reply_get_record(reply, i))))
			return true;
	return false;
}

/* If the port has changed since the Set went out, another Set follows at once, and that one counts. */
static void agree(struct subscriber *subscriber)
{
	if (subscriber->has_lapsed)
		return;
	subscriber->agreements++;
	subscriber->is_agreed = true;
	subscriber->was_unlisted = false;
	subscriber->error = 0;
}

/* Marks the subscription as interrupted. The caller has written subscriber->cause. */
static void interrupt(struct subscriber *subscriber, int error)
{
	subscriber->is_agreed = false;
	subscriber->error = error;
}

static void on_reply(const struct madfsm_reply *reply, void *data);

/* A query that cannot be posted is left to the next check. */
static void post(struct subscriber *subscriber, enum step step, const struct madfsm_request *request)
{
	int r = madfsm_engine_post(subscriber->engine, request, on_reply, subscriber, NULL);

	if (r == 0)
		subscriber->step = step;
	else if (step == STEP_SUBSCRIBE)
		interrupt(subscriber, subscriber_explain_service(subscriber->engine, r, &subscriber->cause));
}

static void ask_for_listing(struct subscriber *subscriber, enum step step)
{
	const struct madfsm_local_port *port = &subscriber->engine->recalled.port;
	struct madfsm_inform_info_record_query wanted = { 0 };

	madfsm_inform_info_record_query_set_subscriber_gid(&wanted,
							   madfsm_gid_make(port->subnet_prefix, port->guid));

	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = MADFSM_METHOD_GET_TABLE,
		.attribute = MADFSM_ATTR_INFORM_INFO_RECORD,
		.data = &wanted.record,
		.size = sizeof wanted.record,
		.component_mask = wanted.mask,
		.flags = MADFSM_REQUEST_URGENT,
	};
	post(subscriber, step, &request);
}

static void subscribe(struct subscriber *subscriber)
{
	const struct madfsm_inform_info info = make_inform_info(true);
	const struct madfsm_request request = make_set(&info);

	subscriber->set_is_news = subscriber->has_lapsed || !subscriber->is_agreed;
	subscriber->has_lapsed = false;
	/* A restarted manager uses its transaction IDs again, so its Reports can look like repeats. */
	recent_reports_forget(&subscriber->recent, MADFSM_NEVER);
	post(subscriber, STEP_SUBSCRIBE, &request);
	subscriber->may_be_listed |= subscriber->step == STEP_SUBSCRIBE;
}

static void leave(struct subscriber *subscriber)
{
	const struct madfsm_inform_info info = make_inform_info(false);
	const struct madfsm_request request = make_set(&info);

	post(subscriber, STEP_LEAVE, &request);
}

static void begin_check(struct subscriber *subscriber)
{
	struct madfsm_engine *engine = subscriber->engine;
	const struct madfsm_service service = subscriber_get_service();
	const struct madfsm_local_port *port;

	/* A port that was opened again serves Report only if no other program has taken it meanwhile. */
	int r = madfsm_engine_get_failure(engine, NULL)
			?: engine->transport->ops->serve(engine->transport, &service)
			   ?: address_recall_port(engine, INT64_MAX, &port);
	if (r < 0) {
		/* The record at the SA, which knows only the port, is then that program's. */
		subscriber->may_be_listed &= r != -EADDRINUSE;
		interrupt(subscriber, subscriber_explain_service(engine, r, &subscriber->cause));
	} else if (subscriber->is_agreed && !subscriber->has_lapsed) {
		ask_for_listing(subscriber, STEP_CHECK);
	} else {
		subscribe(subscriber);
	}
}

/* Takes the next step, if none is under way, and sets the timer. This calls no user back. */
void subscriber_advance(struct subscriber *subscriber)
{
	struct madfsm_engine *engine = subscriber->engine;
	int64_t now_us = madfsm_engine_get_time_us(engine), due_us = MADFSM_NEVER;

	if (subscriber->step != STEP_NONE || engine->closing)
		return;
	if (!subscriber_has_users(subscriber)) {
		subscriber->is_agreed = false;
		subscriber->error = 0;
		if (subscriber->may_be_listed)
			leave(subscriber);
	} else {
		if (subscriber->check_us <= now_us) {
			subscriber->check_us = MADFSM_NEVER;
			begin_check(subscriber);
		}
		if (subscriber->step == STEP_NONE)
			due_us = subscriber->check_us =
				MIN(subscriber->check_us, now_us + subscriber_get_interval_us(subscriber));
	}
	standing_timer_set(engine, subscriber->timer, due_us);
}

static void on_listing(struct subscriber *subscriber, enum step step, const struct madfsm_reply *reply)
{
	if (is_listed(reply)) {
		if (subscriber->was_unlisted)
			agree(subscriber);
		return;
	}
	subscriber->was_unlisted = true;
	if (step == STEP_CHECK && subscriber_has_users(subscriber))
		subscribe(subscriber);
}

static void on_subscribed(struct subscriber *subscriber, const struct madfsm_reply *reply)
{
	struct madfsm_error cause;
	int r = madfsm_reply_check(reply, &cause);

	if (r < 0)
		interrupt(subscriber,
			  madfsm_error_set(&subscriber->cause, r, "cannot subscribe to traps at the SA: %s",
					   cause.message));
	else if (subscriber->set_is_news)
		agree(subscriber);
	else
		ask_for_listing(subscriber, STEP_CONFIRM);
}

/*
 * Notes where the SA answers. The MAD that unsubscribes when the engine is freed cannot wait for a redirect,
 * so it goes there.
 */
static void note_address(struct subscriber *subscriber, const struct madfsm_reply *reply)
{
	const struct request *request = OWNER(reply->request, struct request, posted);

	subscriber->has_address = !reply->error;
	subscriber->address = request->address;
	if (!reply->error)
		subscriber->sa_lid = request->address.lid;
}

/* Whether a request has gone straight to where the SA answers. It gets its address when it is sent. */
static bool is_on_its_way(const struct subscriber *subscriber, const struct madfsm_reply *reply)
{
	const struct request *request = OWNER(reply->request, struct request, posted);

	return subscriber->has_address && !request->redirected && !request->failed_sends &&
	       request->address.lid == subscriber->address.lid &&
	       request->address.qp == subscriber->address.qp;
}

static void on_reply(const struct madfsm_reply *reply, void *data)
{
	struct subscriber *subscriber = data;
	enum step step = subscriber->step;

	subscriber->step = STEP_NONE;
	if (subscriber->engine->closing) {
		/* OpenSM would log an error for a second request to leave. */
		if (step == STEP_LEAVE && is_on_its_way(subscriber, reply))
			subscriber->may_be_listed = false;
		return;
	}
	note_address(subscriber, reply);
	if (step == STEP_SUBSCRIBE)
		on_subscribed(subscriber, reply);
	else if (step == STEP_LEAVE)
		subscriber->may_be_listed = false;
	else
		on_listing(subscriber, step, reply);
	subscriber_advance(subscriber);
	subscriber_tell_standing(subscriber);
}

/* Whatever has changed at the port, Reports may have been lost, and the SA may have the wrong address. */
void subscriber_on_port_change(const struct madfsm_port_change *change, void *data)
{
	struct subscriber *subscriber = data;

	if (!change)
		return;
	subscriber->has_lapsed = true;
	subscriber->has_address = false;
	subscriber->check_us = 0;
	subscriber_advance(subscriber);
	subscriber_tell_standing(subscriber);
}

/* An engine that is being freed takes no more requests, so this one goes straight to the transport. */
void subscriber_leave_at_once(struct subscriber *subscriber)
{
	struct madfsm_engine *engine = subscriber->engine;
	const struct madfsm_inform_info info = make_inform_info(false);
	const struct madfsm_request set = make_set(&info);
	const struct madfsm_local_port *port;
	struct target sa = { 0 };
	struct request request = { .ticket.target = &sa,
				   .redirected = subscriber->has_address,
				   .address = subscriber->address };

	frame_write_request(&request.frame, &set, 0, engine->options[MADFSM_OPTION_SM_KEY]);
	/* The engine's own transaction IDs are all higher. */
	madfsm_mad_header_set_transaction_id(&request.frame.header, 1);
	if (!subscriber->may_be_listed || madfsm_engine_get_failure(engine, NULL) < 0 ||
	    address_recall_port(engine, INT64_MAX, &port) < 0 || address_choose(engine, &request) < 0)
		return;

	const struct madfsm_packet packet = {
		.mad = &request.frame,
		.size = MADFSM_MAD_SIZE,
		.address = request.address,
		.timeout_ms = PARTING_TIMEOUT_MS,
	};
	engine->transport->ops->send(engine->transport, &packet);
}
