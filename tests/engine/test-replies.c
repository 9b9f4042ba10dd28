/* SPDX-License-Identifier: BSD-2-Clause */
/* What is sent, sends that fail, and answers that are late, repeated or malformed. */
#include "mock.h"

struct failing {
	unsigned first, last;
	int error;
};

static int fail_sends(struct mock *mock, const struct message *sent)
{
	const struct failing *failing = mock->data;

	return mock->sent->len >= failing->first && mock->sent->len <= failing->last
		       ? failing->error
		       : mock_deliver(mock, sent);
}

/* Returns how many of 20 requests failed. Some sends are lost, so that repeats fail too. */
static unsigned run_failing(unsigned window, struct failing failing)
{
	struct mock *mock = mock_new();
	const struct result *results = mock_post_many(mock, 20, 1, 5, NULL);
	unsigned failed = 0;

	mock_set_option(mock, MADFSM_OPTION_SMP_WINDOW, window);
	mock->fabric = fail_sends;
	mock->data = &failing;
	mock->lose_next = 2;
	mock_run(mock);
	for (int i = 0; i < 20; i++) {
		g_assert_true(results[i].done);
		failed += results[i].error != 0;
		if (results[i].error && results[i].error != -ETIMEDOUT)
			g_assert_cmpint(results[i].error, ==, failing.error);
	}
	mock_free(mock);
	return failed;
}

static void test_nth_send_fails(struct mock *unused G_GNUC_UNUSED)
{
	for (unsigned window = 0; window <= 1; window++) {
		for (unsigned n = 1; n <= 22; n++) {
			g_assert_cmpuint(run_failing(window, (struct failing){ n, n, -ENOBUFS }), ==, 0);
			g_assert_cmpuint(run_failing(window, (struct failing){ n, n, -EINVAL }), <=, 1);
		}
	}
}

static void test_sends_fail_for_good(struct mock *unused G_GNUC_UNUSED)
{
	static const int errors[] = { -ENOBUFS, -EINVAL, -ENODEV };

	for (unsigned i = 0; i < 2 * G_N_ELEMENTS(errors); i++) {
		for (unsigned n = 1; n <= 22; n++) {
			unsigned answered = MAX(n, 3) - 3;

			g_assert_cmpuint(run_failing(i % 2, (struct failing){ n, UINT_MAX, errors[i / 2] }),
					 >=, 20 - answered);
		}
	}
}

static void test_late_answer(struct mock *mock)
{
	g_assert_cmpint(mock_ask(mock, DEAD, NULL).error, ==, -ETIMEDOUT);

	unsigned late = mock->sent->len;
	const struct result *next = mock_post_many(mock, 1, DEAD, 1, NULL);
	for (unsigned i = 0; i < late; i++)
		mock_answer(mock, mock_get_sent(mock, i), MS);
	mock_run(mock);
	assert_ended(*next, -ETIMEDOUT);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_DISCARDED), ==, late);
}

static void test_earlier_attempt(struct mock *mock)
{
	mock->latency_us = 700 * MS;

	struct result result = mock_ask(mock, 1, NULL);
	assert_ended(result, 0);
	g_assert_cmpuint(mock->sent->len, >, 1);
	g_assert_cmpuint(result.attempts, ==, 1);
	g_assert_cmpint(result.latency_us, ==, 700 * MS);
}

static int answer_twice_with_other_upper_bits(struct mock *mock, const struct message *sent)
{
	uint64_t id = madfsm_mad_header_get_transaction_id(&sent->mad.header);

	for (uint64_t upper = 0xfffffffe; upper <= 0xffffffff; upper++)
		madfsm_mad_header_set_transaction_id(&mock_answer(mock, sent, 0)->mad.header,
						     upper << 32 | (uint32_t)id);
	return 0;
}

static void test_twice(struct mock *mock)
{
	const struct result *results = mock_post_many(mock, 100, 1, 10, NULL);

	mock->fabric = answer_twice_with_other_upper_bits;
	mock_run(mock);
	mock_run_for(mock, MS);
	assert_all_ended(results, 100, 0);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_SENT), ==, 100);
	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_DISCARDED), ==, 100);
}

/* Sends a request, and returns its answer to be spoiled. */
static struct message *intercept(struct mock *mock, const struct madfsm_request *model, struct result *result)
{
	*result = (struct result){ 0 };
	mock->lose_next = 1;
	mock_post(mock, 1, model, result);
	mock_dispatch(mock);
	return mock_answer(mock, mock_get_sent(mock, mock->sent->len - 1), 0);
}

static void test_other_id(struct mock *mock)
{
	for (int bit = 0; bit < 32; bit++) {
		struct result result;
		struct madfsm_mad_header *header = &intercept(mock, NULL, &result)->mad.header;

		madfsm_mad_header_set_transaction_id(header, madfsm_mad_header_get_transaction_id(header) ^
								     1U << bit);
		mock_run(mock);
		assert_ended(result, 0);
		g_assert_cmpuint(result.attempts, ==, 2);
	}
}

static void test_mismatch(struct mock *mock)
{
	for (int spoiled = 0; spoiled < 5; spoiled++) {
		struct result result;
		struct madfsm_mad_header *header = &intercept(mock, NULL, &result)->mad.header;

		if (spoiled == 0)
			madfsm_mad_header_set_mgmt_class(header, MADFSM_CLASS_SA);
		else if (spoiled == 1)
			madfsm_mad_header_set_method(header, MADFSM_METHOD_REPORT);
		else if (spoiled == 2)
			madfsm_mad_header_set_attribute_id(header, MADFSM_ATTR_SWITCH_INFO);
		else /* the top bit of a modifier need not be echoed */
			madfsm_mad_header_set_attribute_modifier(header, spoiled == 3 ? 1 : 1U << 31);
		mock_run(mock);
		assert_ended(result, spoiled == 4 ? 0 : -EBADMSG);
	}
}

static void test_short(struct mock *mock)
{
	static const struct {
		const struct madfsm_request *model;
		size_t least;
	} kinds[] = { { NULL, 128 }, { &perf_get, 256 }, { &sa_get, 56 } };

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		for (size_t size = 0; size <= MADFSM_MAD_SIZE; size++) {
			bool has_header = size >= sizeof(struct madfsm_mad_header);
			struct result result;

			intercept(mock, kinds[i].model, &result)->packet.size = size;
			mock_run(mock);
			assert_ended(result, has_header && size < kinds[i].least ? -EBADMSG : 0);
			g_assert_cmpint(result.attempts == 2, ==, !has_header);
		}
	}
}

static void test_failed_send_comes_back(struct mock *mock)
{
	for (int timed_out = 0; timed_out < 2; timed_out++) {
		struct result result;
		struct message *report = intercept(mock, NULL, &result);

		madfsm_mad_header_set_response(&report->mad.header, false);
		report->packet.size = sizeof report->mad.header;
		report->packet.error = timed_out ? -ETIMEDOUT : -ECOMM;
		mock_run(mock);
		assert_ended(result, timed_out ? 0 : -ECOMM);
	}
}

static void test_busy_set(struct mock *mock)
{
	struct result result;

	madfsm_dr_smp_set_status(&intercept(mock, &set_smp, &result)->mad.dr, MADFSM_STATUS_BUSY);
	mock_run(mock);
	assert_ended(result, 0);
	g_assert_cmphex(result.status, ==, 0);
	g_assert_cmpuint(mock->sent->len, ==, 2);
}

static void test_redirect_is_the_vendors(struct mock *mock)
{
	const struct madfsm_request ours = { MADFSM_CLASS_VENDOR_OUI_FIRST, .oui = 1 },
				    theirs = { MADFSM_CLASS_VENDOR_OUI_FIRST, .oui = 2 };
	struct result result;
	union mad *answer = &intercept(mock, &ours, &result)->mad;

	madfsm_mad_header_set_status(&answer->header, MADFSM_STATUS_REDIRECT);
	madfsm_class_port_info_set_redirect_lid((void *)(answer->bytes + MADFSM_VENDOR_MAD_DATA_OFFSET), 9);
	mock_run(mock);
	assert_ended(result, 0);
	mock_ask(mock, 1, &ours);
	mock_ask(mock, 1, &theirs);
	g_assert_cmpuint(mock_get_sent(mock, 2)->node, ==, 9);
	g_assert_cmpuint(mock_get_sent(mock, 3)->node, ==, 1);
}

static void test_keys(struct mock *mock)
{
	const struct madfsm_request routed = { MADFSM_CLASS_SMP };
	const uint64_t m_key = 0x8102030405060708, sm_key = 0xf1f2f3f4f5f6f7f8;

	mock_post_many(mock, 1, 1, 1, NULL);
	mock_set_option(mock, MADFSM_OPTION_M_KEY, m_key);
	mock_set_option(mock, MADFSM_OPTION_SM_KEY, sm_key);
	mock_run(mock);
	mock_ask(mock, 1, NULL);
	mock_ask(mock, 1, &routed);
	mock_ask(mock, 0, &sa_get);
	mock_ask(mock, 1, &perf_get);
	g_assert_cmphex(madfsm_dr_smp_get_m_key(&mock_get_sent(mock, 0)->mad.dr), ==, 0);
	g_assert_cmphex(madfsm_dr_smp_get_m_key(&mock_get_sent(mock, 1)->mad.dr), ==, m_key);
	g_assert_cmphex(madfsm_smp_get_m_key(&mock_get_sent(mock, 2)->mad.smp), ==, m_key);
	g_assert_cmphex(madfsm_sa_header_get_sm_key(madfsm_sa_mad_get_sa(&mock_get_sent(mock, 3)->mad.sa)),
			==, sm_key);
	g_assert_cmphex(madfsm_smp_get_m_key(&mock_get_sent(mock, 4)->mad.smp), ==, 0);
}

static void test_addresses(struct mock *mock)
{
	mock_ask(mock, 5, NULL);
	mock_ask(mock, 0, &sa_get);

	const struct message *smp = mock_get_sent(mock, 0), *sa = mock_get_sent(mock, 1);
	g_assert_cmphex(smp->packet.address.lid, ==, 0xffff);
	g_assert_cmpuint(smp->packet.address.qp, ==, 0);
	g_assert_cmphex(madfsm_dr_smp_get_dr_slid(&smp->mad.dr), ==, 0xffff);
	g_assert_cmphex(madfsm_dr_smp_get_dr_dlid(&smp->mad.dr), ==, 0xffff);
	g_assert_cmpuint(madfsm_dr_smp_get_hop_count(&smp->mad.dr), ==, 3);
	g_assert_cmpuint(smp->packet.timeout_ms, ==, 4000);
	g_assert_cmpuint(sa->packet.address.lid, ==, MANAGER);
	g_assert_cmpuint(sa->packet.address.qp, ==, 1);
	g_assert_cmphex(sa->packet.address.q_key, ==, 0x80010000);
	g_assert_cmpuint(madfsm_mad_header_get_class_version(&sa->mad.header), ==, 2);
}

static void test_no_reply(struct mock *mock)
{
	const struct madfsm_request trap = { MADFSM_CLASS_VENDOR_FIRST, .method = MADFSM_METHOD_SEND,
					     .flags = MADFSM_REQUEST_NO_REPLY };

	g_assert_cmpint(mock_ask(mock, DEAD, &trap).error, ==, 0);
	g_assert_cmpuint(mock->sent->len, ==, 1);
	g_assert_cmpuint(mock_get_sent(mock, 0)->packet.timeout_ms, ==, 0);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/send/nth-fails-once", test_nth_send_fails },
		{ "/send/all-fail-from-the-nth", test_sends_fail_for_good },
		{ "/send/failure-reported-later", test_failed_send_comes_back },
		{ "/send/carries-the-keys", test_keys },
		{ "/send/fills-in-addresses", test_addresses },
		{ "/send/may-expect-no-reply", test_no_reply },
		{ "/answer/late-one-is-discarded", test_late_answer },
		{ "/answer/to-an-earlier-attempt-counts", test_earlier_attempt },
		{ "/answer/twice-and-with-other-upper-bits", test_twice },
		{ "/answer/with-another-id-is-discarded", test_other_id },
		{ "/answer/must-fit-its-request", test_mismatch },
		{ "/answer/of-every-length", test_short },
		{ "/answer/busy-lets-even-a-set-go-again", test_busy_set },
		{ "/answer/redirect-binds-only-its-own-vendor", test_redirect_is_the_vendors },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
