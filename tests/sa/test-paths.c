/* SPDX-License-Identifier: BSD-2-Clause */
/* What a path query asks, and the order and results that it gives. */
#include "support.h"

static void test_endpoints(struct bed *bed)
{
	const struct madfsm_endpoint ways[] = { { .guid = FAR_1 },
						{ .lid = FAR_1_LID },
						{ .gid = madfsm_gid_make(LINK_LOCAL, FAR_1) } };

	for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
		bed->request = (struct madfsm_path_request){ &ways[i], 1 };
		bed_expect_lids(bed, "8>16");
		bed->request = (struct madfsm_path_request){ &(struct madfsm_endpoint){ .guid = NEAR_2 }, 1,
							     &ways[i], 1 };
		bed_expect_lids(bed, "16>12");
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
static void test_bytes_on_the_wire(struct bed *bed)
{
	struct madfsm_path_record_query *match = &bed->request.match;
	uint8_t mad[MADFSM_MAD_SIZE] = { 0 };

	bed_apply(bed, "prefix 0xfec0000000001234");
	netdisc_sim_set_filter(bed->sim, keep_request, mad);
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
	bed_expect_lids(bed, "8>16");

	expect_bytes(mad, 0, "01030212");
	expect_bytes(mad, 48, "00000000003ff80f");
	expect_bytes(mad, 56,
		     "0102030405060708fec00000000012340000000000000021fec00000000012340000000000000011");
	expect_bytes(mad, 105, "fffffffff08410c0");
}

static void test_selectors(struct bed *bed)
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

	madfsm_path_record_query_set_rate(&bed->request.match, MADFSM_RATE_400_GBPS);
	g_assert_cmpint(bed_query(bed), ==, -ENOENT);
	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		madfsm_path_record_query_set_rate_selector(&bed->request.match, rates[i].selector);
		madfsm_path_record_query_set_rate(&bed->request.match, rates[i].asked);

		int r = bed_query(bed);
		g_assert_cmpint(r < 0 ? r : madfsm_path_record_get_rate(bed->paths), ==, rates[i].given);
	}
}

static void test_order(struct bed *bed)
{
	bed_use_both_rails(bed);
	bed_expect_lids(bed, "8>16 12>20 8>20 12>16");
	bed_apply(bed, "lid near:1 8 1; lid near:2 12 1; lid far:1 16 1; lid far:2 20 1");
	for (unsigned flags = 0; flags <= MADFSM_PATH_GET_MULTI; flags += MADFSM_PATH_GET_MULTI) {
		bed->request.flags = flags;
		bed_expect_lids(bed, "8>16 12>20 8>20 12>16 9>17 13>21 9>21 13>17 "
				     "8>17 12>21 8>21 12>17 9>16 13>20 9>20 13>16");
	}
}

/* The code of 56 Gb/s is above that of 120. */
static void test_faster_first(struct bed *bed)
{
	bed_use_both_rails(bed);
	bed_apply(bed, "rate far:1 4xFDR; rate far:2 12xQDR");
	bed_expect_lids(bed, "12>20 8>20 8>16 12>16");
	madfsm_path_record_query_set_numb_path(&bed->request.match, 3);
	bed_expect_lids(bed, "12>20 8>20 8>16");
	madfsm_path_record_query_set_numb_path(&bed->request.match, 1);
	bed_expect_lids(bed, "12>20");
}

static void test_all_of_a_large_lmc(struct bed *bed)
{
	bed_apply(bed, "lid near:1 128 7; lid far:1 256 7; manager left");
	g_assert_cmpint(bed_query(bed), ==, 128 * 128);
	g_assert_cmpint(madfsm_path_record_get_preference(&bed->paths[127]), ==, 0);
	g_assert_cmpint(madfsm_path_record_get_preference(&bed->paths[128]), >, 0);
}

static void test_a_lost_rail(struct bed *bed)
{
	bed_use_both_rails(bed);
	bed_apply(bed, "unplug far:1");
	bed_expect_lids(bed, "12>20 8>20");
	bed_apply(bed, "unplug far:2");
	g_assert_cmpint(bed_query(bed), ==, -ENOENT);
}

static void test_get_multi_carries_the_match(struct bed *bed)
{
	uint8_t mad[MADFSM_MAD_SIZE] = { 0 };

	netdisc_sim_set_filter(bed->sim, keep_request, mad);
	bed_use_both_rails(bed);
	bed->request.flags = MADFSM_PATH_GET_MULTI;
	madfsm_path_record_query_set_service_id(&bed->request.match, 0x8102030405060708);
	madfsm_path_record_query_set_mtu(&bed->request.match, MADFSM_MTU_512);
	madfsm_path_record_query_set_numb_path(&bed->request.match, 2);
	g_assert_cmpint(bed_query(bed), ==, 2);
	expect_bytes(mad, 0, "01030214");
	expect_bytes(mad, 69, "8140020202030405060708");
	g_assert_cmpint(madfsm_path_record_get_mtu(bed->paths), ==, MADFSM_MTU_512);
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_SA_MADS), ==, 2);
}

static void test_bad_requests(struct bed *bed)
{
	static const struct madfsm_endpoint none, both = { .guid = 1, .lid = 1 },
						  twice[] = { { .lid = 1 }, { .lid = 1 } };
	struct madfsm_endpoint many[MADFSM_MAX_ENDPOINTS + 1];
	struct madfsm_path_request requests[] = {
		{ &bed->peer, 1 },
		{ &bed->peer, 1 },
		{ &bed->peer, 1 },
		{ 0 },
		{ &none, 1 },
		{ &both, 1 },
		{ twice, 2 },
		{ many, G_N_ELEMENTS(many) },
		{ &bed->peer, 1, &bed->peer, 0 },
		{ &bed->peer, 1, .flags = 1U << 20 },
		{ &bed->peer, 1, .reserved[3] = 1 },
		{ twice, 1, .flags = MADFSM_PATH_GET_MULTI },
		{ many, 11, .flags = MADFSM_PATH_GET_MULTI },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(many); i++)
		many[i] = (struct madfsm_endpoint){ .guid = i + 1 };
	madfsm_path_record_query_set_dlid(&requests[0].match, 1);
	madfsm_path_record_query_set_numb_path(&requests[1].match, 0);
	madfsm_path_record_query_set_mtu_selector(&requests[2].match, MADFSM_SELECTOR_LESS);
	for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
		bed->request = requests[i];
		g_assert_cmpint(bed_query(bed), ==, -EINVAL);
	}
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_MADS), ==, 0);
}

static void test_cancel_at_each_step(struct bed *bed)
{
	bed_use_both_rails(bed);
	for (unsigned run = 0; run < 40; run++) {
		struct madfsm_path_query *query = NULL;
		struct outcome outcome = { 0 };

		bed->request.flags = run % 2 ? MADFSM_PATH_GET_MULTI : 0;
		g_assert_cmpint(madfsm_path_query_start(bed->engine, &bed->request, note_outcome, &outcome,
							&query, NULL),
				==, 0);
		for (unsigned step = 0; step < run / 2; step++)
			madfsm_engine_dispatch(bed->engine);

		bool cancelled = !outcome.calls;
		for (int twice = 0; cancelled && twice < 2; twice++)
			madfsm_path_query_cancel(query);
		g_assert_cmpuint(outcome.calls, ==, !cancelled);
		madfsm_engine_run(bed->engine);
		g_assert_cmpuint(outcome.calls, ==, 1);
		g_assert_cmpint(outcome.error, ==, cancelled ? -ECANCELED : 0);
	}
}

static void test_engine_freed(struct bed *bed)
{
	struct outcome outcome = { 0 };

	bed_use_both_rails(bed);
	g_assert_cmpint(
		madfsm_path_query_start(bed->engine, &bed->request, note_outcome, &outcome, NULL, NULL), ==,
		0);
	madfsm_engine_free(g_steal_pointer(&bed->engine));
	g_assert_cmpuint(outcome.calls, ==, 1);
	g_assert_cmpint(outcome.error, ==, -ECANCELED);
}

static void block_then_free(G_GNUC_UNUSED int error, void *data)
{
	struct bed *bed = data;
	struct madfsm_path_record *paths = NULL;

	g_assert_cmpint(madfsm_path_query_run(bed->engine, &bed->request, &paths, NULL), ==, -EDEADLK);
	madfsm_engine_free(g_steal_pointer(&bed->engine));
}

static void test_blocking_and_callbacks(struct bed *bed)
{
	bed_apply(bed, "sa-silent on");
	madfsm_engine_add_timer(bed->engine, 1, block_then_free, bed, NULL);
	g_assert_cmpint(bed_query(bed), ==, -ECANCELED);
	g_assert_null(bed->engine);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	bed_add_test("/paths/by-guid-lid-or-gid", test_endpoints);
	bed_add_test("/paths/bytes-on-the-wire", test_bytes_on_the_wire);
	bed_add_test("/paths/selectors", test_selectors);
	bed_add_test("/paths/order-across-ports-and-lmc", test_order);
	bed_add_test("/paths/faster-first-and-limited", test_faster_first);
	bed_add_test("/paths/all-of-a-large-lmc", test_all_of_a_large_lmc);
	bed_add_test("/paths/a-lost-rail", test_a_lost_rail);
	bed_add_test("/paths/get-multi-carries-the-match", test_get_multi_carries_the_match);
	bed_add_test("/paths/bad-requests", test_bad_requests);
	bed_add_test("/paths/cancel-at-each-step", test_cancel_at_each_step);
	bed_add_test("/paths/engine-freed", test_engine_freed);
	bed_add_test("/paths/blocking-and-callbacks", test_blocking_and_callbacks);
	return g_test_run();
}
