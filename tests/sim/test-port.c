/* SPDX-License-Identifier: BSD-2-Clause */
/* An open port: the kernel's rules, the clock and the timing model. */
#include "requests.h"

enum { TIMEOUT_MS = 10 };

typedef struct madfsm_transport Transport;

static void transport_free(Transport *transport)
{
	transport->ops->free(transport);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transport, transport_free)

static Transport *open_transport(Fixture *fixture)
{
	Transport *transport = NULL;

	g_assert_cmpint(netdisc_sim_open_transport(fixture->sim, 0, 0, &transport, NULL), ==, 0);
	return transport;
}

static int send_smp(Transport *transport, const char *text, uint64_t tid)
{
	struct madfsm_dr_smp smp = { 0 };
	struct madfsm_mad_header *header = madfsm_dr_smp_edit_header(&smp);
	struct madfsm_packet packet = { &smp, sizeof smp, { .lid = MADFSM_PERMISSIVE_LID }, TIMEOUT_MS };
	struct madfsm_route route;

	g_assert_cmpint(madfsm_route_parse(text, &route), ==, 0);
	madfsm_mad_header_set_base_version(header, 1);
	madfsm_mad_header_set_mgmt_class(header, MADFSM_CLASS_SMP_DIRECTED);
	madfsm_mad_header_set_class_version(header, 1);
	madfsm_mad_header_set_method(header, MADFSM_METHOD_GET);
	madfsm_mad_header_set_transaction_id(header, tid);
	madfsm_mad_header_set_attribute_id(header, MADFSM_ATTR_NODE_INFO);
	madfsm_dr_smp_set_dr_slid(&smp, MADFSM_PERMISSIVE_LID);
	madfsm_dr_smp_set_dr_dlid(&smp, MADFSM_PERMISSIVE_LID);
	madfsm_dr_smp_set_hop_count(&smp, route.hops);
	madfsm_dr_smp_set_initial_path(&smp, route.port, sizeof route.port);
	return transport->ops->send(transport, &packet);
}

/* The packet is empty if nothing more is to come. */
static struct madfsm_packet await(Transport *transport)
{
	struct madfsm_packet packet = { 0 };

	while (transport->ops->receive(transport, &packet) == -EAGAIN &&
	       transport->ops->get_sleep_us(transport, MADFSM_NEVER) != MADFSM_NEVER)
		transport->ops->idle(transport, MADFSM_NEVER);
	return packet;
}

static unsigned count_replies(Transport *transport)
{
	unsigned replies = 0;

	for (struct madfsm_packet packet; (packet = await(transport)).mad;)
		replies += !packet.error;
	return replies;
}

static void test_transaction_ids(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);

	g_assert_cmpint(send_smp(transport, "0,1", 0xaaaaaaaa00000007), ==, 0);
	g_assert_cmpint(send_smp(transport, "0,1", 0xbbbbbbbb00000007), ==, -EINVAL);

	uint64_t tid = madfsm_mad_header_get_transaction_id(await(transport).mad);
	g_assert_cmphex((uint32_t)tid, ==, 7);
	g_assert_cmphex(tid >> 32, !=, 0xaaaaaaaa);
	g_assert_cmpint(send_smp(transport, "0,1", 7), ==, 0);
}

static void test_first_hop_is_the_open_port(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);

	g_assert_cmpint(send_smp(transport, "0,2", 1), ==, -EINVAL);
}

static void test_late_reply_is_a_timeout(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);

	fixture_apply(fixture, "host-time 0; slow leaf00 11ms");
	g_assert_cmpint(send_smp(transport, "0,1", 1), ==, 0);

	struct madfsm_packet packet = await(transport);
	g_assert_cmpint(packet.error, ==, -ETIMEDOUT);
	g_assert_cmpuint(packet.size, ==, 24);
	g_assert_false(madfsm_mad_header_get_response(packet.mad));
	g_assert_null(await(transport).mad);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US), ==, TIMEOUT_MS * 1000);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIMEOUTS), ==, 1);
}

static void test_round_trip_time(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);

	fixture_apply(fixture, "host-time 1us; hop-time 10us; service-time 0.5ms");
	g_assert_cmpint(send_smp(transport, "0,1,3,2", 1), ==, 0);
	g_assert_cmpuint(count_replies(transport), ==, 1);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US), ==, 1 + 30 + 500 + 30 + 1);
}

static void test_no_room_drops(void)
{
	static const struct {
		const char *model;
		unsigned replies;
	} models[] = { { "", 4 }, { "queue 2", 2 }, { "queue 100; transit 7", 7 }, { "queue 10", 10 } };

	for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
		g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
		g_autoptr(Transport) transport = open_transport(fixture);

		fixture_apply(fixture, "%s", models[i].model);
		for (unsigned tid = 0; tid < 10; tid++)
			g_assert_cmpint(send_smp(transport, "0,1", tid), ==, 0);
		g_assert_cmpuint(count_replies(transport), ==, models[i].replies);
		g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_PEAK_SMPS), ==, models[i].replies);
		g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_OVERRUNS), ==, 10 - models[i].replies);
	}
}

/* The transaction IDs of the replies to 200 requests, in their order. */
static GArray *trace(const char *changes)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);
	GArray *tids = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	fixture_apply(fixture, "service-time 0; transit 1000; %s", changes);
	for (unsigned tid = 0; tid < 200; tid++)
		g_assert_cmpint(send_smp(transport, "0,1,3", tid), ==, 0);
	for (struct madfsm_packet packet; (packet = await(transport)).mad;)
		if (!packet.error)
			g_array_append_vals(
				tids,
				&(uint32_t){ (uint32_t)madfsm_mad_header_get_transaction_id(packet.mad) }, 1);
	return tids;
}

static void test_loss_and_duplication(void)
{
	g_autoptr(GArray) lost = trace("loss 0.5"), doubled = trace("duplicate 1");
	g_autoptr(GArray) on_route = trace("lossy spine00:1 0.5"), off_route = trace("lossy spine01:1 1");

	g_assert_true(lost->len > 70 && lost->len < 130);
	g_assert_true(on_route->len > 70 && on_route->len < 130);
	g_assert_cmpuint(off_route->len, ==, 200);
	g_assert_cmpuint(doubled->len, ==, 400);
}

static void test_chance_follows_the_seed(void)
{
	g_autoptr(GArray) first = trace("seed 5; jitter 1ms"), again = trace("seed 5; jitter 1ms");
	g_autoptr(GArray) other = trace("seed 6; jitter 1ms");
	int size = 200 * sizeof(uint32_t);

	g_assert_cmpuint(other->len, ==, 200);
	g_assert_cmpmem(first->data, size, again->data, size);
	g_assert_cmpint(memcmp(first->data, other->data, size), !=, 0);
}

static void test_failing_send(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);

	fixture_apply(fixture, "fail-send 2");
	for (unsigned n = 1; n <= 3; n++)
		g_assert_cmpint(send_smp(transport, "0", n), ==, n == 2 ? -EIO : 0);
	fixture_apply(fixture, "no-qp0");
	g_assert_cmpint(send_smp(transport, "0", 4), ==, -EPROTONOSUPPORT);
}

static void test_hung_port_says_nothing(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Transport) transport = open_transport(fixture);

	g_assert_cmpint(send_smp(transport, "0", 1), ==, 0);
	fixture_apply(fixture, "hang");
	g_assert_cmpint(send_smp(transport, "0", 2), ==, 0);
	g_assert_null(await(transport).mad);
	g_assert_cmpint(ask_route(fixture, "0,1", MADFSM_ATTR_NODE_INFO, 0), ==, -ENETDOWN);
}

static void test_removed_device(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "after 1 remove; after 8s restore");
	g_assert_cmpint(ask_route(fixture, "0,1", MADFSM_ATTR_NODE_INFO, 0), ==, -ENODEV);
	fixture_apply(fixture, "advance 6s");
	g_assert_cmpint(madfsm_engine_reopen(fixture->engine, NULL), ==, -ENODEV);
	fixture_apply(fixture, "advance 6s");
	g_assert_cmpint(madfsm_engine_reopen(fixture->engine, NULL), ==, 0);
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, LEAF_GUID(0));
}

static void set_flag(G_GNUC_UNUSED int error, void *data)
{
	*(bool *)data = true;
}

static void test_timers_go_on_after_a_failure(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	bool rang = false;

	fixture_apply(fixture, "remove");
	g_assert_cmpint(madfsm_engine_add_timer(fixture->engine, 3600000, set_flag, &rang, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);
	g_assert_true(rang);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US) / G_USEC_PER_SEC, ==, 3600);
}

static void test_real_clock_sleeps(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	bool rang = false;

	g_assert_cmpint(madfsm_engine_get_timeout_ms(fixture->engine), ==, -1);
	g_assert_cmpint(madfsm_engine_add_timer(fixture->engine, 3600000, set_flag, &rang, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_get_timeout_ms(fixture->engine), ==, 0);
	fixture_apply(fixture, "clock real");
	g_assert_cmphex(who_is_at(fixture, "0,1"), ==, LEAF_GUID(0));
	g_assert_cmpint(madfsm_engine_get_timeout_ms(fixture->engine), >, 3000000);
	g_assert_false(rang);
	g_clear_pointer(&fixture->engine, madfsm_engine_free);
}

static void echo(const struct madfsm_packet *request, void *engine)
{
	static const uint8_t long_answer[5000] = { [4999] = 42 };

	if (!request)
		return;
	g_assert_cmpuint(request->address.lid, ==, 1);
	g_assert_cmpint(madfsm_engine_respond(engine, request, 0, long_answer, sizeof long_answer, 0), ==, 0);
}

static void keep_reply(const struct madfsm_reply *reply, void *fixture)
{
	g_assert_cmpint(madfsm_reply_get_error(reply), ==, 0);
	g_assert_cmpint(madfsm_reply_copy(reply, &((Fixture *)fixture)->reply), ==, 0);
}

static void test_one_engine_serves_another(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_service service = { 0x31, 1, 0x123456, { 1 << MADFSM_METHOD_GET } };
	struct madfsm_request request = { .mgmt_class = 0x31, .oui = 0x123456, .to.lid = 14 };
	struct madfsm_engine *server = NULL;
	size_t size = 0;

	g_assert_cmpint(netdisc_sim_open(fixture->sim, HOST_GUID(7), 0, &server, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_serve(server, &service, echo, server, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_post(fixture->engine, &request, keep_reply, fixture, NULL), ==, 0);
	while (!fixture->reply) {
		madfsm_engine_wait(fixture->engine, 0);
		madfsm_engine_wait(server, 0);
	}
	g_assert_cmpuint(((const uint8_t *)madfsm_reply_get_data(fixture->reply, &size))[4999], ==, 42);
	g_assert_cmpuint(size, ==, 5000);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 2);
	g_assert_cmpint(fixture_call(fixture, request), ==, -ETIMEDOUT);
	madfsm_engine_free(server);
	g_assert_cmpint(fixture_call(fixture, request), ==, MADFSM_STATUS_BAD_ATTRIBUTE);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/port/transaction-ids", test_transaction_ids);
	g_test_add_func("/port/first-hop-is-the-open-port", test_first_hop_is_the_open_port);
	g_test_add_func("/port/late-reply-is-a-timeout", test_late_reply_is_a_timeout);
	g_test_add_func("/port/round-trip-time", test_round_trip_time);
	g_test_add_func("/port/no-room-drops", test_no_room_drops);
	g_test_add_func("/port/loss-and-duplication", test_loss_and_duplication);
	g_test_add_func("/port/chance-follows-the-seed", test_chance_follows_the_seed);
	g_test_add_func("/port/failing-send", test_failing_send);
	g_test_add_func("/port/hung-port-says-nothing", test_hung_port_says_nothing);
	g_test_add_func("/port/removed-device", test_removed_device);
	g_test_add_func("/port/timers-go-on-after-a-failure", test_timers_go_on_after_a_failure);
	g_test_add_func("/port/real-clock-sleeps", test_real_clock_sleeps);
	g_test_add_func("/port/one-engine-serves-another", test_one_engine_serves_another);
	return g_test_run();
}
