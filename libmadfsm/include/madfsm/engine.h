/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The MAD engine: post requests with callbacks, and drive it from any poll loop.
 *
 * An engine belongs to one thread at a time, and engines share nothing. Every operation that returns a handle
 * follows the same rules:
 *
 *  - It copies its input. If it fails there is no callback; if it succeeds there is exactly one.
 *  - Callbacks run only from madfsm_engine_dispatch() or madfsm_engine_free().
 *  - A callback may post, cancel, or free the engine. Dispatching or blocking in it fails with -EDEADLK.
 */
#pragma once

#include <madfsm/transport.h>
#include <madfsm/wire.h>

MADFSM_BEGIN_DECLS

struct madfsm_engine;
struct madfsm_reply;

/* Names a request, timer, server or watch. It is never 0, and an engine never gives one out twice. */
typedef uint64_t madfsm_handle;

/* ---- Lifetime and settings ---- */

/* Makes an engine that owns @transport, and frees the transport on failure. See also madfsm_umad_open(). */
int madfsm_engine_new(struct madfsm_transport *transport, struct madfsm_engine **ret);

/*
 * Calls back everything outstanding with -ECANCELED, and closes the port. From a callback, that happens once
 * the callback has returned. Posting from those last callbacks fails with -ESHUTDOWN.
 */
void madfsm_engine_free(struct madfsm_engine *engine);

enum madfsm_option {
	/* The wait for an answer, from the first send and for all repeats. 4000 at first, at most an hour. */
	MADFSM_OPTION_TIMEOUT_MS,
	/*
	 * The most SMPs, or GMPs, outstanding: 1 to 1024, or 0, as at first, to leave it to the engine. A
	 * request stops counting once it is overdue, and no sooner than a sixteenth of its timeout.
	 */
	MADFSM_OPTION_SMP_WINDOW,
	MADFSM_OPTION_GMP_WINDOW,
	/* The keys that later SMPs and SA requests carry. 0 at first. */
	MADFSM_OPTION_M_KEY,
	MADFSM_OPTION_SM_KEY,
	/* How long after a failure of the port madfsm_engine_reopen() is refused. 5000 at first. */
	MADFSM_OPTION_COOL_DOWN_MS,
	/*
	 * If this is 1, the engine reopens a failed port by itself. It tries after each cool-down, but at
	 * most every 100 ms, during a dispatch or when a request is posted. 0 at first.
	 */
	MADFSM_OPTION_REOPEN,
	/* How often the port is read for madfsm_engine_watch_port(). 1000 at first, at most an hour. */
	MADFSM_OPTION_WATCH_INTERVAL_MS,
};

/* Fails with -ERANGE for a bad value, or -EINVAL for an unknown option, which reads as 0. */
int madfsm_engine_set_option(struct madfsm_engine *engine, enum madfsm_option option, uint64_t value);
uint64_t madfsm_engine_get_option(const struct madfsm_engine *engine, enum madfsm_option option);

enum madfsm_counter {
	MADFSM_COUNTER_SENT, /* MADs, repeats included */
	MADFSM_COUNTER_REPEATED,
	MADFSM_COUNTER_TIMED_OUT, /* requests */
	MADFSM_COUNTER_DISCARDED, /* late, duplicate and unsolicited messages */
	MADFSM_COUNTER_PENDING,   /* requests, timers and waits for room whose callback is still to come */
};

uint64_t madfsm_engine_get_counter(const struct madfsm_engine *engine, enum madfsm_counter counter);

/* Reads the local port's present state. */
int madfsm_engine_get_port(struct madfsm_engine *engine, struct madfsm_local_port *ret);

/* The clock that deadlines and timers follow: CLOCK_MONOTONIC, or a simulator's. */
int64_t madfsm_engine_get_time_us(const struct madfsm_engine *engine);

/* ---- Driving it ---- */

/*
 * Stores the descriptors to poll for input, and returns how many. There are none on a simulator or while the
 * port has failed, and a reopen may change them, so ask before each poll. They remain the engine's.
 */
int madfsm_engine_get_fds(const struct madfsm_engine *engine, int fds[MADFSM_MAX_FDS]);

/*
 * How long the loop may sleep before it dispatches, or -1 for ever. Ask before each poll. On ibsim, which has
 * no descriptor to offer, this call itself waits up to 5 ms for a message.
 */
int madfsm_engine_get_timeout_ms(const struct madfsm_engine *engine);

/*
 * Does a bounded share of the waiting work, without blocking, and runs the callbacks that are due. It is
 * harmless when there is none. Fails only with -EDEADLK, or with -ESHUTDOWN if a callback freed the engine.
 */
int madfsm_engine_dispatch(struct madfsm_engine *engine);

/* One turn of a loop: sleeps up to @timeout_ms (-1: no limit), then dispatches. Also fails with -EINTR. */
int madfsm_engine_wait(struct madfsm_engine *engine, int timeout_ms);

/* Waits and dispatches until no request or timer is left. Fails as dispatch does. */
int madfsm_engine_run(struct madfsm_engine *engine);

/* ---- Requests ---- */

enum madfsm_request_flags {
	/* Overtake other queued requests, without starving them. */
	MADFSM_REQUEST_URGENT = 1 << 0,
	/* May be sent more than once. The Get methods always may, and no others without this. */
	MADFSM_REQUEST_REPEATABLE = 1 << 1,
	/* Expect no reply, and complete once sent, with an empty one. */
	MADFSM_REQUEST_NO_REPLY = 1 << 2,
};

/* What to ask of whom. Members left zero take their defaults. */
struct madfsm_request {
	uint8_t mgmt_class;    /* MADFSM_CLASS_*, or any other */
	uint8_t class_version; /* default: 2 for the SA, else 1 */
	uint8_t method;        /* default: MADFSM_METHOD_GET */
	uint16_t attribute;
	uint32_t modifier;
	const struct madfsm_route *route; /* for MADFSM_CLASS_SMP_DIRECTED; default: the local node */
	struct madfsm_address to; /* for other classes; for the SA, LID 0 follows the subnet manager */
	const void *data;         /* the attribute, which goes after the class's headers */
	size_t size;
	uint64_t component_mask; /* for the SA */
	uint32_t oui;            /* for the vendor classes 0x30 to 0x4f */
	unsigned flags;
	unsigned timeout_ms; /* default: MADFSM_OPTION_TIMEOUT_MS */
	uint64_t reserved[4];
};

/* The reply lasts until the callback returns. */
typedef void (*madfsm_reply_fn)(const struct madfsm_reply *reply, void *data);

/*
 * Queues a request. @ret may be NULL. Fails with -EINVAL, -EMSGSIZE if the data does not fit the class,
 * -ENOMEM, or the error of madfsm_engine_get_failure().
 */
int madfsm_engine_post(struct madfsm_engine *engine, const struct madfsm_request *request,
		       madfsm_reply_fn callback, void *data, madfsm_handle *ret);

/*
 * Posts a request and drives the engine, other callbacks included, until it is done. Fails as posting,
 * dispatching and madfsm_reply_get_error() do. The caller frees the reply, and must still look at its status.
 */
int madfsm_engine_call(struct madfsm_engine *engine, const struct madfsm_request *request,
		       struct madfsm_reply **ret);

/*
 * After this succeeds, the callback reports -ECANCELED from a later dispatch, whatever has arrived meanwhile.
 * Fails with -ENOENT once the callback has begun, and with -EALREADY the second time.
 */
int madfsm_engine_cancel(struct madfsm_engine *engine, madfsm_handle handle);

enum { MADFSM_REQUEST_TEXT_SIZE = 384 };

/* Describes a request, as in "Get PortInfo (modifier 3) at route 0,1,19". Returns @text. */
char *madfsm_request_format(const struct madfsm_request *request, char text[MADFSM_REQUEST_TEXT_SIZE]);

/* ---- Replies ---- */

/*
 * Returns the request that the reply belongs to, with the defaults filled in. An empty reply has one too. The
 * request, with its route and data, lasts as long as the reply, and may be posted again as it is.
 */
const struct madfsm_request *madfsm_reply_get_request(const struct madfsm_reply *reply);

/*
 * 0 if a well-formed answer came, whatever its status. Otherwise the reply is empty, and this is
 *
 *   -ETIMEDOUT     no answer, though the local port works
 *   -ECANCELED     cancelled, or the engine was freed
 *   -EBADMSG       the answer was short, or was not for this class, method, attribute or port
 *   -ELOOP         redirected too often
 *   -EHOSTUNREACH  the local port knows no subnet manager
 *   -EINVAL        the local port cannot send this, as with a directed route that leaves by another port
 *
 * or an error of madfsm_engine_get_failure(), or that of a send that kept failing. Where the local port is
 * the cause, madfsm_reply_check() says how.
 */
int madfsm_reply_get_error(const struct madfsm_reply *reply);

/* The answer's own status, without the direction bit: 0, MADFSM_STATUS_* or MADFSM_SA_STATUS_*. */
uint16_t madfsm_reply_get_status(const struct madfsm_reply *reply);

/* What follows the class's headers, to cast to the attribute's struct. NULL if empty. @size may be NULL. */
const void *madfsm_reply_get_data(const struct madfsm_reply *reply, size_t *size);

/* The whole message. NULL if empty. @size may be NULL. */
const void *madfsm_reply_get_mad(const struct madfsm_reply *reply, size_t *size);

/*
 * How many records the SA sent, if each is @record_size bytes. Fails with the reply's error, -EREMOTEIO for a
 * status other than success or "no records", and -EBADMSG if records are smaller or the table was cut short.
 */
int madfsm_reply_count_records(const struct madfsm_reply *reply, size_t record_size);

/* One of the records counted above. It lasts as long as the reply. */
const void *madfsm_reply_get_record(const struct madfsm_reply *reply, size_t index);

/* How many times the request had been sent when the answered send went out, that one included. */
unsigned madfsm_reply_get_attempts(const struct madfsm_reply *reply);

/* The time from the answered send to its answer. */
int64_t madfsm_reply_get_latency_us(const struct madfsm_reply *reply);

/* 0 for an answer of success. Otherwise the error, or -EREMOTEIO for a status, put into words. */
int madfsm_reply_check(const struct madfsm_reply *reply, struct madfsm_error *error);

/* Returns a static text that says what a negative errno means when an engine gives it. */
const char *madfsm_strerror(int error);

/* Makes a reply that outlasts the callback and the engine. Fails with -ENOMEM. */
int madfsm_reply_copy(const struct madfsm_reply *reply, struct madfsm_reply **ret);

/* Only for a copy, or the result of madfsm_engine_call(). */
void madfsm_reply_free(struct madfsm_reply *reply);

/* ---- Timers ---- */

/* @error is 0 or -ECANCELED. A wait for room also ends with the error of madfsm_engine_get_failure(). */
typedef void (*madfsm_timer_fn)(int error, void *data);

/*
 * Calls back once, after @delay_ms. Timers go on while the port has failed. @ret may be NULL. Fails with
 * -EINVAL without a callback, with -ENOMEM, or with -ESHUTDOWN while the engine is being freed.
 */
int madfsm_engine_add_timer(struct madfsm_engine *engine, uint64_t delay_ms, madfsm_timer_fn callback,
			    void *data, madfsm_handle *ret);

/*
 * Calls back once, when the SMP window has room that no queued request can use. This lets a walk of the
 * fabric choose each request at the last moment, and keeps the queue short. @ret may be NULL.
 */
int madfsm_engine_await_room(struct madfsm_engine *engine, madfsm_timer_fn callback, void *data,
			     madfsm_handle *ret);

/* ---- Serving ---- */

/*
 * Called with each request, which lasts until the callback returns, and a last time with NULL when the server
 * is cancelled or the engine is freed.
 */
typedef void (*madfsm_serve_fn)(const struct madfsm_packet *request, void *data);

/*
 * Serves the given methods of a class. Fails with -EADDRINUSE if they are taken, or -EOPNOTSUPP. The methods
 * stay reserved for this engine until it is freed. @ret may be NULL.
 */
int madfsm_engine_serve(struct madfsm_engine *engine, const struct madfsm_service *service,
			madfsm_serve_fn callback, void *data, madfsm_handle *ret);

/*
 * Sends the answer to @request, now or later from a copy of the packet and its bytes. @data goes after
 * the class's headers, by RMPP if it is long and the class allows that. For a table of the SA,
 * @record_size is the distance between records, a multiple of 8; otherwise it is 0. Fails with -EINVAL,
 * -EMSGSIZE or the send's error.
 */
int madfsm_engine_respond(struct madfsm_engine *engine, const struct madfsm_packet *request, uint16_t status,
			  const void *data, size_t size, size_t record_size);

/* ---- Failure of the local port ---- */

/*
 * 0 while the port works. Otherwise -ENODEV if its device went away, -ENOLINK if it lost its link,
 * or -ENETDOWN if it stopped answering. Each request that was outstanding has then failed once with
 * the same error.
 */
int madfsm_engine_get_failure(const struct madfsm_engine *engine, struct madfsm_error *error);

/*
 * Opens a failed port again, and does nothing to one that works. A real port is found by its GUID, whatever
 * its device is now called, and keeps its plane. If no port has that GUID, the one with the same device name
 * and number is taken, which may be on another subnet. Fails with -EAGAIN during the cool-down, and otherwise
 * as madfsm_umad_open() does, which starts another cool-down.
 */
int madfsm_engine_reopen(struct madfsm_engine *engine, struct madfsm_error *error);

/* ---- Watching the local port ---- */

enum madfsm_port_change_flags {
	/* The port has failed. This flag comes alone, and the next change is the recovery. */
	MADFSM_PORT_CHANGE_FAILED = 1 << 0,
	/* The port was reopened, and takes requests. The SA can be reached once the port is Active. */
	MADFSM_PORT_CHANGE_RECOVERED = 1 << 1,
	/* The port's sm_lid or sm_sl has changed: it has another subnet manager, its first one, or none. */
	MADFSM_PORT_CHANGE_MANAGER = 1 << 2,
	/* The port's lid, lmc, subnet_prefix or guid has changed. */
	MADFSM_PORT_CHANGE_ADDRESS = 1 << 3,
	/* The port's state has changed, as when a manager has made it Active. */
	MADFSM_PORT_CHANGE_STATE = 1 << 4,
};

/* May gain members at its end. */
struct madfsm_port_change {
	unsigned what;                   /* MADFSM_PORT_CHANGE_*, at least one */
	int failure;                     /* with FAILED, an error of madfsm_engine_get_failure(); else 0 */
	struct madfsm_local_port port;   /* as it is now; with FAILED, the same as `before` */
	struct madfsm_local_port before; /* as at the last change, or when the watch began */
};

/*
 * Called with each change, which lasts until the callback returns, and a last time with NULL when the watch
 * is cancelled or the engine is freed.
 */
typedef void (*madfsm_port_change_fn)(const struct madfsm_port_change *change, void *data);

/*
 * Reports changes of the local port. The engine reads the port once in each MADFSM_OPTION_WATCH_INTERVAL_MS,
 * which sends nothing, so a lost link fails the port even while no request is outstanding. A change that is
 * undone between two readings is not seen. If the port has failed already, that is the first change.
 *
 * A watch is not counted as pending, so madfsm_engine_run() does not wait for it. Pass *@ret to
 * madfsm_engine_cancel() to end the watch. @ret may be NULL. Fails as madfsm_engine_add_timer() does.
 */
int madfsm_engine_watch_port(struct madfsm_engine *engine, madfsm_port_change_fn callback, void *data,
			     madfsm_handle *ret);

MADFSM_END_DECLS
