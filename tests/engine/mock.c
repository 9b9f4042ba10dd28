/* SPDX-License-Identifier: BSD-2-Clause */
/* The mock transport, and the loop that drives an engine on it. */
#include "mock.h"

const struct madfsm_request urgent_smp = { .flags = MADFSM_REQUEST_URGENT },
			    set_smp = { .method = MADFSM_METHOD_SET },
			    perf_get = { .mgmt_class = MADFSM_CLASS_PERF },
			    sa_get = { .mgmt_class = MADFSM_CLASS_SA };

static struct mock *enter(struct madfsm_transport *transport)
{
	struct mock *mock = (struct mock *)transport;

	if (++mock->calls == mock->stop_at_call)
		mock->now_us += 10 * SECOND;
	return mock;
}

static bool is_directed(const struct message *message)
{
	return madfsm_mad_header_get_mgmt_class(&message->mad.header) == MADFSM_CLASS_SMP_DIRECTED;
}

static unsigned find_node(const struct message *message)
{
	const uint8_t *path = madfsm_dr_smp_get_initial_path(&message->mad.dr);

	return is_directed(message) ? path[1] | path[2] << 8 | path[3] << 16 : message->packet.address.lid;
}

static int send_packet(struct madfsm_transport *transport, const struct madfsm_packet *packet)
{
	struct mock *mock = enter(transport);

	if (mock->gone)
		return -ENODEV;

	struct message *sent = g_new(struct message, 1);
	*sent = (struct message){ .packet = *packet, .time_us = mock->now_us, .in_window = 1, .at_node = 1 };
	memcpy(&sent->mad, packet->mad, MIN(packet->size, sizeof sent->mad));
	sent->node = find_node(sent);
	for (const GList *link = mock->inbox.head; link; link = link->next) {
		const struct message *due = link->data;

		sent->in_window += is_directed(due) == is_directed(sent);
		sent->at_node += due->node == sent->node;
	}
	g_ptr_array_add(mock->sent, sent);
	return mock->fabric(mock, sent);
}

static int64_t next_arrival_us(const struct mock *mock)
{
	return mock->inbox.head ? ((struct message *)mock->inbox.head->data)->time_us : MADFSM_NEVER;
}

static int receive_packet(struct madfsm_transport *transport, struct madfsm_packet *ret)
{
	struct mock *mock = enter(transport);

	g_clear_pointer(&mock->received, g_free);
	if (mock->gone)
		return -ENODEV;
	if (next_arrival_us(mock) > mock->now_us)
		return -EAGAIN;

	/* No more is allocated than arrived, so that AddressSanitizer sees a read past a short message. */
	g_autofree struct message *message = g_queue_pop_head(&mock->inbox);
	*ret = message->packet;
	ret->mad = mock->received = g_memdup2(&message->mad, ret->size);
	return 0;
}

static int get_fds(struct madfsm_transport *transport G_GNUC_UNUSED, int fds[MADFSM_MAX_FDS])
{
	fds[0] = -1; /* which poll() passes over */
	return 1;
}

static int64_t get_time_us(struct madfsm_transport *transport)
{
	return enter(transport)->now_us;
}

static int get_port(struct madfsm_transport *transport, struct madfsm_local_port *ret)
{
	struct mock *mock = enter(transport);

	*ret = mock->port;
	return mock->gone ? -ENODEV : 0;
}

static void close_port(struct madfsm_transport *transport)
{
	enter(transport)->engine = NULL;
}

static int serve(struct madfsm_transport *transport, const struct madfsm_service *service G_GNUC_UNUSED)
{
	return enter(transport)->gone ? -ENODEV : 0;
}

static int reopen(struct madfsm_transport *transport, struct madfsm_error *error)
{
	struct mock *mock = enter(transport);

	mock->reopenings++;
	g_queue_clear_full(&mock->inbox, g_free);
	return mock->gone ? madfsm_error_set(error, -ENODEV, "still gone") : 0;
}

struct mock *mock_new_transport(void)
{
	struct mock *mock = g_new(struct mock, 1);

	*mock = (struct mock){
		.transport = { &mock->ops },
		.ops = { send_packet, receive_packet, get_fds, get_time_us, get_port, close_port, serve,
			 reopen },
		.port = { .lid = 1, .sm_lid = MANAGER, .state = MADFSM_PORT_STATE_ACTIVE },
		.now_us = 1000 * SECOND,
		.latency_us = LATENCY_US,
		.sent = g_ptr_array_new_with_free_func(g_free),
		.results = g_ptr_array_new_with_free_func(g_free),
		.random = g_rand_new_with_seed(1),
		.fabric = mock_deliver,
	};
	return mock;
}

struct mock *mock_new(void)
{
	struct mock *mock = mock_new_transport();

	g_assert_cmpint(madfsm_engine_new(&mock->transport, &mock->engine), ==, 0);
	return mock;
}

void mock_free(struct mock *mock)
{
	madfsm_engine_free(mock->engine);
	g_assert_null(mock->engine);
	g_queue_clear_full(&mock->inbox, g_free);
	g_ptr_array_unref(mock->sent);
	g_ptr_array_unref(mock->results);
	g_rand_free(mock->random);
	g_free(mock->received);
	g_free(mock);
}

int mock_deliver(struct mock *mock, const struct message *sent)
{
	bool cut_off = sent->node != LOCAL && mock->port.state == MADFSM_PORT_STATE_DOWN;

	if (mock->lose_next)
		mock->lose_next--;
	else if (sent->packet.timeout_ms && sent->node < DEAD && !mock->hung && !cut_off &&
		 g_rand_double(mock->random) >= mock->loss)
		mock_answer(mock, sent, mock->latency_us);
	return 0;
}

struct message *mock_inject(struct mock *mock, const struct message *model, int64_t delay_us)
{
	struct message *message = g_memdup2(model, sizeof *model);
	GList *before = mock->inbox.tail;

	message->time_us = mock->now_us + delay_us;
	while (before && ((struct message *)before->data)->time_us > message->time_us)
		before = before->prev;
	g_queue_insert_after(&mock->inbox, before, message);
	return message;
}

struct message *mock_answer(struct mock *mock, const struct message *sent, int64_t delay_us)
{
	struct message *answer = mock_inject(mock, sent, delay_us);
	struct madfsm_mad_header *header = &answer->mad.header;

	madfsm_mad_header_set_response(header, true);
	if (madfsm_mad_header_get_method(header) == MADFSM_METHOD_SET)
		madfsm_mad_header_set_method(header, MADFSM_METHOD_GET);
	if (is_directed(sent))
		madfsm_dr_smp_set_direction(&answer->mad.dr, true);
	return answer;
}

const struct message *mock_get_sent(const struct mock *mock, unsigned index)
{
	g_assert_cmpuint(index, <, mock->sent->len);
	return mock->sent->pdata[index];
}

unsigned mock_count_sent(const struct mock *mock, unsigned node)
{
	unsigned count = 0;

	for (unsigned i = 0; i < mock->sent->len; i++)
		count += mock_get_sent(mock, i)->node == node;
	return count;
}

uint64_t mock_get_counter(const struct mock *mock, enum madfsm_counter counter)
{
	return madfsm_engine_get_counter(mock->engine, counter);
}

void mock_set_option(struct mock *mock, enum madfsm_option option, uint64_t value)
{
	g_assert_cmpint(madfsm_engine_set_option(mock->engine, option, value), ==, 0);
}

void mock_dispatch(struct mock *mock)
{
	int r = madfsm_engine_dispatch(mock->engine);

	g_assert_cmpint(r, ==, mock->engine ? 0 : -ESHUTDOWN);
}

static void turn(struct mock *mock, int64_t until_us)
{
	int fds[MADFSM_MAX_FDS], timeout_ms = madfsm_engine_get_timeout_ms(mock->engine);

	if (timeout_ms >= 0)
		until_us = MIN(until_us, mock->now_us + timeout_ms * MS);
	if (madfsm_engine_get_fds(mock->engine, fds))
		until_us = MIN(until_us, mock->gone ? 0 : next_arrival_us(mock));
	mock->now_us = MAX(mock->now_us, until_us);
	mock_dispatch(mock);
}

void mock_run_for(struct mock *mock, int64_t duration_us)
{
	int64_t until_us = mock->now_us + duration_us;

	do
		turn(mock, until_us);
	while (mock->engine && mock->now_us < until_us);
}

void mock_run(struct mock *mock)
{
	int64_t limit_us = mock->now_us + 600 * SECOND;

	while (mock->engine && mock_get_counter(mock, MADFSM_COUNTER_PENDING)) {
		turn(mock, limit_us);
		g_assert_cmpint(mock->now_us, <, limit_us);
	}
}

static void run_test(const void *data)
{
	struct mock *mock = mock_new();

	((const struct mock_test *)data)->run(mock);
	mock_free(mock);
}

int mock_main(int argc, char **argv, const struct mock_test *tests)
{
	g_test_init(&argc, &argv, NULL);
	for (; tests->name; tests++)
		g_test_add_data_func(tests->name, tests, run_test);
	return g_test_run();
}
