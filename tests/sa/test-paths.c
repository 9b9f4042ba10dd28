/* SPDX-License-Identifier: BSD-2-Clause */
/* What a path query asks, and the order and results that it gives. */
#include "support.h"

static void test_endpoints(struct path_test *test)
{
	const struct madfsm_endpoint ways[] = { { .guid = FAR_1 },
						{ .lid = FAR_1_LID },
						{ .gid = madfsm_gid_make(LINK_LOCAL, FAR_1) } };

	for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
		test->request = (struct madfsm_path_request){ &ways[i], 1 };
		expect_lids(test, "8>16");
		test->request = (struct madfsm_path_request){ &(struct madfsm_endpoint){ .guid = NEAR_2 }, 1,
							      &ways[i], 1 };
		expect_lids(test, "16>12");
	}
}

static void keep_request(struct netdisc_sim_exchange *exchange, void *data)
{
	memcpy(data, exchange->request, MADFSM_MAD_SIZE);
}

static void expect_bytes(const uint8_t *mad, size_t offset, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);

	while (text->len < strlen(expected))
		g_string_append_printf(text, "%02x", mad[offset++]);
	g_assert_cmpstr(text->str, ==, expected);
}

/* The offsets are the specification's, on purpose. Values of all ones and of zero count as given. */
static void test_bytes_on_the_wire(struct path_test *test)
{
	struct madfsm_path_record_query *match = &test->request.match;
	uint8_t mad[MADFSM_MAD_SIZE] = { 0 };

	fixture_apply(test->fixture, "prefix 0xfec0000000001234");
	netdisc_sim_set_filter(test->fixture->sim, keep_request, mad);
	madfsm_path_record_query_set_service_id(match, 0x0102030405060708);
	madfsm_path_record_query_set_p_key(match, 0xffff);
	madfsm_path_record_query_set_qos_class(match, 0xfff);
	madfsm_path_record_query_set_sl(match, 0);
	madfsm_path_record_query_set_reversible(match, true);
	madfsm_path_record_query_set_numb_path(match, 127);
	madfsm_path_record_query_set_mtu(match, MADFSM_MTU_2048);
	madfsm_path_record_query_set_rate_selector(match, MADFSM_SELECTOR_GREATER);
	madfsm_path_record_query_set_rate(match, MADFSM_RATE_100_GBPS);
	madfsm_path_record_query_set_packet_life_time_selector(match, MADFSM_SELECTOR_BEST);
	expect_lids(test, "8>16");

	expect_bytes(mad, 0, "01030212");
	expect_bytes(mad, 48, "00000000003ff80f");
	expect_bytes(mad, 56,
		     "0102030405060708fec00000000012340000000000000021fec00000000012340000000000000011");
	expect_bytes(mad, 105, "fffffffff08410c0");
}

static void test_selectors(struct path_test *test)
{
	static const struct {
		uint8_t selector, asked;
		int given;
	} rates[] = {
		{ MADFSM_SELECTOR_GREATER, MADFSM_RATE_168_GBPS, MADFSM_RATE_200_GBPS },
		{ MADFSM_SELECTOR_GREATER, MADFSM_RATE_200_GBPS, -ENOENT },
		{ MADFSM_SELECTOR_LESS, MADFSM_RATE_100_GBPS, MADFSM_RATE_80_GBPS },
		{ MADFSM_SELECTOR_EXACTLY, MADFSM_RATE_200_GBPS, MADFSM_RATE_200_GBPS },
	};

	madfsm_path_record_query_set_rate(&test->request.match, MADFSM_RATE_400_GBPS);
	g_assert_cmpint(query_paths(test), ==, -ENOENT);
	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		madfsm_path_record_query_set_rate_selector(&test->request.match, rates[i].selector);
		madfsm_path_record_query_set_rate(&test->request.match, rates[i].asked);

		int r = query_paths(test);
		g_assert_cmpint(r < 0 ? r : madfsm_path_record_get_rate(test->paths), ==, rates[i].given);
	}
}

static void test_order(struct path_test *test)
{
	use_both_rails(test);
	expect_lids(test, "8>16 12>20 8>20 12>16");
	fixture_apply(test->fixture, "lid near:1 8 1; lid near:2 12 1; lid far:1 16 1; lid far:2 20 1");
	for (unsigned flags = 0; flags <= MADFSM_PATH_GET_MULTI; flags += MADFSM_PATH_GET_MULTI) {
		test->request.flags = flags;
		expect_lids(test, "8>16 12>20 8>20 12>16 9>17 13>21 9>21 13>17 "
				  "8>17 12>21 8>21 12>17 9>16 13>20 9>20 13>16");
	}
}

/* The code of 56 Gb/s is above that of 120. */
static void test_faster_first(struct path_test *test)
{
	use_both_rails(test);
	fixture_apply(test->fixture, "rate far:1 4xFDR; rate far:2 12xQDR");
	expect_lids(test, "12>20 8>20 8>16 12>16");
	madfsm_path_record_query_set_numb_path(&test->request.match, 3);
	expect_lids(test, "12>20 8>20 8>16");
	madfsm_path_record_query_set_numb_path(&test->request.match, 1);
	expect_lids(test, "12>20");
}

static void test_all_of_a_large_lmc(struct path_test *test)
{
	fixture_apply(test->fixture, "lid near:1 128 7; lid far:1 256 7; manager left");
	g_assert_cmpint(query_paths(test), ==, 128 * 128);
	g_assert_cmpint(madfsm_path_record_get_preference(&test->paths[127]), ==, 0);
	g_assert_cmpint(madfsm_path_record_get_preference(&test->paths[128]), >, 0);
}

static void test_a_lost_rail(struct path_test *test)
{
	use_both_rails(test);
	fixture_apply(test->fixture, "unplug far:1");
	expect_lids(test, "12>20 8>20");
	fixture_apply(test->fixture, "unplug far:2");
	g_assert_cmpint(query_paths(test), ==, -ENOENT);
}

static void test_get_multi_carries_the_match(struct path_test *test)
{
	uint8_t mad[MADFSM_MAD_SIZE] = { 0 };

	netdisc_sim_set_filter(test->fixture->sim, keep_request, mad);
	use_both_rails(test);
	test->request.flags = MADFSM_PATH_GET_MULTI;
	madfsm_path_record_query_set_service_id(&test->request.match, 0x8102030405060708);
	madfsm_path_record_query_set_mtu(&test->request.match, MADFSM_MTU_512);
	madfsm_path_record_query_set_numb_path(&test->request.match, 2);
	g_assert_cmpint(query_paths(test), ==, 2);
	expect_bytes(mad, 0, "01030214");
	expect_bytes(mad, 69, "8140020202030405060708");
	g_assert_cmpint(madfsm_path_record_get_mtu(test->paths), ==, MADFSM_MTU_512);
	g_assert_cmpuint(fixture_count(test->fixture, NETDISC_SIM_SA_MADS), ==, 2);
}

static void test_bad_requests(struct path_test *test)
{
	static const struct madfsm_endpoint none, both = { .guid = 1, .lid = 1 },
						  twice[] = { { .lid = 1 }, { .lid = 1 } };
	struct madfsm_endpoint many[MADFSM_MAX_ENDPOINTS + 1];
	struct madfsm_path_request requests[] = {
		{ &test->peer, 1 },
		{ &test->peer, 1 },
		{ &test->peer, 1 },
		{ 0 },
		{ &none, 1 },
		{ &both, 1 },
		{ twice, 2 },
		{ many, G_N_ELEMENTS(many) },
		{ &test->peer, 1, &test->peer, 0 },
		{ &test->peer, 1, .flags = 1U << 20 },
		{ &test->peer, 1, .reserved[3] = 1 },
		{ twice, 1, .flags = MADFSM_PATH_GET_MULTI },
		{ many, 11, .flags = MADFSM_PATH_GET_MULTI },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(many); i++)
		many[i] = (struct madfsm_endpoint){ .guid = i + 1 };
	madfsm_path_record_query_set_dlid(&requests[0].match, 1);
	madfsm_path_record_query_set_numb_path(&requests[1].match, 0);
	madfsm_path_record_query_set_mtu_selector(&requests[2].match, MADFSM_SELECTOR_LESS);
	for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
		test->request = requests[i];
		g_assert_cmpint(query_paths(test), ==, -EINVAL);
	}
	g_assert_cmpuint(fixture_count(test->fixture, NETDISC_SIM_MADS), ==, 0);
}

static void test_cancel_at_each_step(struct path_test *test)
{
	use_both_rails(test);
	for (unsigned run = 0; run < 40; run++) {
		struct madfsm_path_query *query = NULL;
		struct outcome outcome = { 0 };

		test->request.flags = run % 2 ? MADFSM_PATH_GET_MULTI : 0;
		g_assert_cmpint(madfsm_path_query_start(test->fixture->engine, &test->request, note_outcome,
							&outcome, &query, NULL),
				==, 0);
		for (unsigned step = 0; step < run / 2; step++)
			madfsm_engine_dispatch(test->fixture->engine);

		bool cancelled = !outcome.calls;
		for (int twice = 0; cancelled && twice < 2; twice++)
			madfsm_path_query_cancel(query);
		g_assert_cmpuint(outcome.calls, ==, !cancelled);
		madfsm_engine_run(test->fixture->engine);
		g_assert_cmpuint(outcome.calls, ==, 1);
		g_assert_cmpint(outcome.error, ==, cancelled ? -ECANCELED : 0);
	}
}

static void test_engine_freed(struct path_test *test)
{
	struct outcome outcome = { 0 };

	use_both_rails(test);
	g_assert_cmpint(madfsm_path_query_start(test->fixture->engine, &test->request, note_outcome, &outcome,
						NULL, NULL),
			==, 0);
	madfsm_engine_free(g_steal_pointer(&test->fixture->engine));
	g_assert_cmpuint(outcome.calls, ==, 1);
	g_assert_cmpint(outcome.error, ==, -ECANCELED);
}

static void block_then_free(G_GNUC_UNUSED int error, void *data)
{
	struct path_test *test = data;
	struct madfsm_path_record *paths = NULL;

	g_assert_cmpint(madfsm_path_query_run(test->fixture->engine, &test->request, &paths, NULL), ==,
			-EDEADLK);
	madfsm_engine_free(g_steal_pointer(&test->fixture->engine));
}

static void test_blocking_and_callbacks(struct path_test *test)
{
	fixture_apply(test->fixture, "sa-silent on");
	madfsm_engine_add_timer(test->fixture->engine, 1, block_then_free, test, NULL);
	g_assert_cmpint(query_paths(test), ==, -ECANCELED);
	g_assert_null(test->fixture->engine);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	path_test_add("/paths/by-guid-lid-or-gid", test_endpoints);
	path_test_add("/paths/bytes-on-the-wire", test_bytes_on_the_wire);
	path_test_add("/paths/selectors", test_selectors);
	path_test_add("/paths/order-across-ports-and-lmc", test_order);
	path_test_add("/paths/faster-first-and-limited", test_faster_first);
	path_test_add("/paths/all-of-a-large-lmc", test_all_of_a_large_lmc);
	path_test_add("/paths/a-lost-rail", test_a_lost_rail);
	path_test_add("/paths/get-multi-carries-the-match", test_get_multi_carries_the_match);
	path_test_add("/paths/bad-requests", test_bad_requests);
	path_test_add("/paths/cancel-at-each-step", test_cancel_at_each_step);
	path_test_add("/paths/engine-freed", test_engine_freed);
	path_test_add("/paths/blocking-and-callbacks", test_blocking_and_callbacks);
	return g_test_run();
}
