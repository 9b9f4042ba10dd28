/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the engine share. */
#pragma once

#include "../common.h"
#include "frame.h"
#include "pacer.h"

#include <errno.h>

enum { MAX_TIMEOUT_MS = 3600 * 1000 };

enum state {
	QUEUED,      /* waits for room in the window, to be sent for the first time or again */
	SENT,        /* holds a place in the window */
	BACKING_OFF, /* waits for a time: overdue, told that the peer is busy, a timer or a watch */
	CANCELLING,  /* was cancelled, and only waits for its callback */
	DONE,        /* has its result, and only waits for its callback */
	N_STATES,
};

enum kind { REQUEST, TIMER, ROOM_WAITER, SERVER, PORT_WATCH, STANDING_TIMER, N_KINDS };

/* Anything that has a handle. */
struct operation {
	struct table_entry by_handle;
	struct heap_entry alarm;
	struct list link; /* in one of the engine's lists: that of its kind, or the finished */
	enum kind kind;
	enum state state;
	int error;
	union {
		madfsm_reply_fn reply;
		madfsm_timer_fn timer;
		madfsm_serve_fn serve;
		madfsm_port_change_fn port;
	} callback;
	void *data;
};

/* A TID's lower half holds the round's serial number and the attempt's, so any attempt's answer counts. */
enum { ATTEMPT_BITS = 5, MAX_ATTEMPTS = 1 << ATTEMPT_BITS, SERIAL_BITS = 32 - ATTEMPT_BITS };

/* A request's attempts since it was posted, redirected or told to wait. */
struct round {
	struct table_entry by_serial; /* the key is 0 until the first attempt */
	int64_t start_us, deadline_us, repeat_us, gap_us;
	uint32_t sent_us[MAX_ATTEMPTS]; /* from start_us */
	unsigned attempts;
	unsigned level;              /* how many others were in flight at the first attempt */
	unsigned window_before_loss; /* the window's size when the first attempt counted as lost, or 0 */
};

/* How the local port caused a request to fail, where the errno alone does not say. */
struct local_fault {
	enum {
		FAULT_NONE,
		FAULT_FIRST_HOP,
		FAULT_NO_PORT_GUID,
		FAULT_P_KEY,
		FAULT_NO_QP1,
		FAULT_SMP_REFUSED,
		FAULT_REFUSED,
		FAULT_OMNI_PATH,
		FAULT_NO_LINK,
		FAULT_NOT_ACTIVE,
	} kind;
	uint16_t asked, local; /* the port, LID or P_Key that the request had, and the local port's number */
};

struct request {
	struct operation operation;
	struct ticket ticket;
	struct round round;
	struct madfsm_request posted; /* with its defaults; it points to `route` and into `frame` */
	struct madfsm_route route;
	struct madfsm_address address; /* of the next attempt */
	int64_t posted_us, timeout_us;
	uint8_t redirects, busy_answers, failed_sends;
	bool redirected;
	struct local_fault fault;
	size_t size;
	union frame frame; /* may run on past the struct */
};

struct madfsm_reply {
	const struct madfsm_request *request;
	int error;
	struct local_fault fault;
	const union frame *frame; /* at least a frame is readable */
	size_t size;
	unsigned attempts;
	int64_t latency_us;
};

enum {
	SMP_PACER,
	GMP_PACER,
	N_PACERS,
	N_COUNTERS = MADFSM_COUNTER_PENDING,
	N_OPTIONS = MADFSM_OPTION_WATCH_INTERVAL_MS + 1
};

struct madfsm_engine {
	struct madfsm_transport *transport;
	uint64_t options[N_OPTIONS], counters[N_COUNTERS];
	int64_t now_us;
	bool dispatching, closing;
	struct subscriber *subscriber; /* what the subscriptions to notices share, or NULL */

	struct table by_handle, by_serial;
	struct heap alarms;
	struct list waiting[N_KINDS], finished;
	madfsm_handle last_handle;
	uint32_t last_serial;
	size_t pending;
	struct pacer pacers[N_PACERS];

	int64_t read_until_us; /* everything that arrived before this has been read */
	unsigned read_since;
	bool more_to_read;

	struct {
		struct madfsm_local_port port;
		int64_t read_us;
		bool known;
	} recalled;

	struct {
		struct madfsm_local_port port; /* as at the last check of its link */
		int64_t heard_us, probed_us;
		int64_t failed_us, reopen_us; /* the start and the end of the cool-down */
		bool had_link, probing;
		int failure;
	} watchdog;
};

static inline int64_t engine_tick(struct madfsm_engine *engine)
{
	return engine->now_us = madfsm_engine_get_time_us(engine);
}

static inline struct request *request_of(struct ticket *ticket)
{
	return OWNER(ticket, struct request, ticket);
}

/* operation.c */
int operation_check_new(struct madfsm_engine *engine, enum kind kind);
void operation_add(struct madfsm_engine *engine, struct operation *operation, madfsm_handle *ret);
struct operation *operation_find(const struct madfsm_engine *engine, madfsm_handle handle);
void operation_enter(struct madfsm_engine *engine, struct operation *operation, enum state state);
void operation_finish(struct madfsm_engine *engine, struct operation *operation, int error);
void operation_finish_all(struct madfsm_engine *engine, enum kind kind, int error);
void operation_discard(struct madfsm_engine *engine, madfsm_handle handle);
void operation_call_back(struct madfsm_engine *engine, struct operation *operation,
			 const struct madfsm_reply *reply);
int standing_timer_add(struct madfsm_engine *engine, madfsm_timer_fn callback, void *data,
		       madfsm_handle *ret);
void standing_timer_set(struct madfsm_engine *engine, madfsm_handle handle, int64_t due_us);
void standing_timer_on_alarm(struct madfsm_engine *engine, struct operation *operation);

/* request.c */
void request_send(struct madfsm_engine *engine, struct request *request);
void request_on_alarm(struct madfsm_engine *engine, struct request *request);
void request_restart(struct madfsm_engine *engine, struct request *request, int64_t delay_us);
void request_end_round(struct madfsm_engine *engine, struct request *request);

/* answer.c */
bool answer_handle(struct madfsm_engine *engine, const union frame *frame,
		   const struct madfsm_packet *packet);

/* address.c */
struct madfsm_address address_complete(struct madfsm_address address, uint8_t mgmt_class);
int address_recall_port(struct madfsm_engine *engine, int64_t stale_us, const struct madfsm_local_port **ret);
int address_choose(struct madfsm_engine *engine, struct request *request);
bool address_learn_grh(struct madfsm_engine *engine, const struct request *refused);
int address_follow_redirect(struct request *request, const union frame *answer, size_t size);

/* local-fault.c */
struct local_fault local_fault_find_refusal(struct madfsm_engine *engine, const struct request *request,
					    int error);
struct local_fault local_fault_find_silence(struct madfsm_engine *engine, const struct request *request);
int local_fault_explain(struct local_fault fault, int code, struct madfsm_error *error);

/* server.c */
bool server_handle(struct madfsm_engine *engine, const union frame *frame,
		   const struct madfsm_packet *packet);

/* port-watch.c */
void port_watch_on_alarm(struct madfsm_engine *engine, struct operation *operation);
void port_watch_wake_all(struct madfsm_engine *engine);
void port_watch_note_reading(struct madfsm_engine *engine);
void port_watch_note_failure(struct madfsm_engine *engine);

/* watchdog.c */
int watchdog_judge_link(struct madfsm_engine *engine, const struct madfsm_local_port *port);
int64_t watchdog_get_reopen_us(const struct madfsm_engine *engine);
void watchdog_reopen_if_due(struct madfsm_engine *engine);
void watchdog_start(struct madfsm_engine *engine);
bool watchdog_awaits_verdict(struct madfsm_engine *engine, const struct request *unanswered);
void watchdog_fail_port(struct madfsm_engine *engine, int failure);

/* engine.c */
void engine_destroy(struct madfsm_engine *engine);
