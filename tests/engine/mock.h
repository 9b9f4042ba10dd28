/* SPDX-License-Identifier: BSD-2-Clause */
/* An engine on a mock transport with a manual clock. */
#pragma once

#include <madfsm/engine.h>

#include <errno.h>
#include <glib.h>

#define MS G_TIME_SPAN_MILLISECOND
#define SECOND G_TIME_SPAN_SECOND

/* A node's number is its LID, and also its directed route, a byte a hop. Those from DEAD on never answer. */
enum { LOCAL = 0, MANAGER = 7, DEAD = 0x8000, LATENCY_US = 100 };

union mad {
	struct madfsm_mad_header header;
	struct madfsm_smp smp;
	struct madfsm_dr_smp dr;
	struct madfsm_sa_mad sa;
	uint8_t bytes[MADFSM_MAD_SIZE];
};

struct message {
	union mad mad;
	struct madfsm_packet packet;
	int64_t time_us; /* of sending, or of arrival */
	unsigned node;
	unsigned in_window, at_node; /* of a send: how many answers of its kind were then due, with its own */
};

struct mock {
	struct madfsm_transport transport;
	struct madfsm_transport_ops ops;
	struct madfsm_engine *engine; /* NULL once it has closed the transport */
	struct madfsm_local_port port;
	int64_t now_us, latency_us;
	GPtrArray *sent, *results;
	GQueue inbox;
	void *received;
	GRand *random;

	/* Decides what becomes of a send, and returns its result. At first it is mock_deliver(). */
	int (*fabric)(struct mock *mock, const struct message *sent);
	void *data;
	double loss;
	unsigned lose_next;
	bool hung, gone;
	unsigned reopenings;
	unsigned calls, stop_at_call; /* the process stops for 10 s in that call of the transport */
};

/* The first makes no engine. */
struct mock *mock_new_transport(void);
struct mock *mock_new(void);
void mock_free(struct mock *mock);

int mock_deliver(struct mock *mock, const struct message *sent);

/* These return the message that will arrive, which the caller may still alter. An answer echoes the data. */
struct message *mock_inject(struct mock *mock, const struct message *model, int64_t delay_us);
struct message *mock_answer(struct mock *mock, const struct message *sent, int64_t delay_us);

const struct message *mock_get_sent(const struct mock *mock, unsigned index);
unsigned mock_count_sent(const struct mock *mock, unsigned node);
uint64_t mock_get_counter(const struct mock *mock, enum madfsm_counter counter);
void mock_set_option(struct mock *mock, enum madfsm_option option, uint64_t value);

/* A poll loop, which sleeps just as the engine asks. mock_run() fails if the work does not end. */
void mock_dispatch(struct mock *mock);
void mock_run_for(struct mock *mock, int64_t duration_us);
void mock_run(struct mock *mock);

/* What a callback reported. A second call fails the test. */
struct result {
	struct mock *mock;
	madfsm_handle handle;
	bool done;
	int error;
	uint16_t status;
	unsigned attempts;
	int64_t time_us, latency_us;
	void (*then)(struct result *result); /* runs inside the callback */
	void *data;
};

void result_on_reply(const struct madfsm_reply *reply, void *data);
void result_on_timer(int error, void *data);

/* A directed Get of NodeInfo, or a request of @model's kind, to @node. */
int mock_try_post(struct mock *mock, unsigned node, const struct madfsm_request *model,
		  struct result *result);
void mock_post(struct mock *mock, unsigned node, const struct madfsm_request *model, struct result *result);
void mock_add_timer(struct mock *mock, uint64_t delay_ms, struct result *result);
void mock_cancel(struct result *result);

/* The results last as long as the mock. The second posts in turn to @nodes nodes from @first on. */
struct result *mock_new_results(struct mock *mock, unsigned count);
struct result *mock_post_many(struct mock *mock, unsigned count, unsigned first, unsigned nodes,
			      const struct madfsm_request *model);

/* Posts one request, and runs until it is done. */
struct result mock_ask(struct mock *mock, unsigned node, const struct madfsm_request *model);

/* Lets the engine learn the pace of nodes 1 to 64 and open its window, and forgets what was sent. */
void mock_warm_up(struct mock *mock);

void assert_all_ended(const struct result *results, unsigned count, int error);
#define assert_ended(result, expected)                                                                       \
	do {                                                                                                 \
		g_assert_true((result).done);                                                                \
		g_assert_cmpint((result).error, ==, expected);                                               \
	} while (0)

extern const struct madfsm_request urgent_smp, set_smp, perf_get, sa_get;

struct mock_test {
	const char *name;
	void (*run)(struct mock *mock);
};

/* Runs each test on a mock of its own. The list ends with a zeroed entry. */
int mock_main(int argc, char **argv, const struct mock_test *tests);
