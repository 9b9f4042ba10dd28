/* SPDX-License-Identifier: BSD-2-Clause */
/* Reports that the simulator would never send: from strangers, cut short, or under an ID that was used
 * before. */
#include "../engine/mock.h"

#include <madfsm/notice.h>

enum { STRANGER = 42, ELSEWHERE = 50, ID = 0xabc };

struct hearer {
	struct madfsm_subscription *subscription;
	unsigned notices;
};

static void on_event(const struct madfsm_subscription_event *event, void *data)
{
	struct hearer *hearer = data;

	hearer->notices += event->kind == MADFSM_SUBSCRIPTION_NOTICE;
	if (event->kind == MADFSM_SUBSCRIPTION_ENDED) {
		madfsm_subscription_free(hearer->subscription);
		g_free(hearer);
	}
}

/* The result lasts as long as the engine. */
static struct hearer *subscribe(struct mock *mock)
{
	struct hearer *hearer = g_new0(struct hearer, 1);

	g_assert_cmpint(
		madfsm_subscription_new(mock->engine, NULL, on_event, hearer, &hearer->subscription, NULL),
		==, 0);
	mock_run(mock);
	return hearer;
}

static struct message make_report(uint16_t sender, uint64_t id)
{
	struct message report = { .packet = { .size = MADFSM_MAD_SIZE, .address = { sender, .qp = 1 } } };
	struct madfsm_notice notice = { 0 };

	madfsm_notice_set_is_generic(&notice, true);
	madfsm_notice_set_trap_number(&notice, MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED);
	madfsm_sa_mad_set_data(&report.mad.sa, &notice, sizeof notice);
	madfsm_mad_header_set_base_version(&report.mad.header, 1);
	madfsm_mad_header_set_mgmt_class(&report.mad.header, MADFSM_CLASS_SA);
	madfsm_mad_header_set_class_version(&report.mad.header, 2);
	madfsm_mad_header_set_method(&report.mad.header, MADFSM_METHOD_REPORT);
	madfsm_mad_header_set_attribute_id(&report.mad.header, MADFSM_ATTR_NOTICE);
	madfsm_mad_header_set_transaction_id(&report.mad.header, id);
	return report;
}

/* Returns the answer, or NULL if there is none. */
static const struct message *deliver(struct mock *mock, struct message report)
{
	unsigned before = mock->sent->len;

	mock_inject(mock, &report, 0);
	mock_dispatch(mock);
	return mock->sent->len > before ? mock_get_sent(mock, before) : NULL;
}

static void test_acknowledgement(struct mock *mock)
{
	const struct hearer *hearer = subscribe(mock);
	struct message report = make_report(MANAGER, 0x1234567800000abcU);

	report.packet.address.sl = 3;
	report.packet.address.p_key = 0x7fff;

	const struct message *answer = deliver(mock, report);
	g_assert_cmpuint(hearer->notices, ==, 1);
	madfsm_mad_header_set_response(&report.mad.header, true);
	g_assert_cmpmem(&answer->mad, (int)answer->packet.size, &report.mad, MADFSM_MAD_SIZE);
	g_assert_cmpuint(answer->packet.timeout_ms, ==, 0);
	g_assert_cmpuint(answer->packet.address.lid, ==, MANAGER);
	g_assert_cmpuint(answer->packet.address.sl, ==, 3);
	g_assert_cmphex(answer->packet.address.p_key, ==, 0x7fff);
	g_assert_cmphex(answer->packet.address.q_key, ==, MADFSM_GSI_Q_KEY);
}

static void test_stranger(struct mock *mock)
{
	const struct hearer *hearer = subscribe(mock);

	g_assert_null(deliver(mock, make_report(STRANGER, ID)));
	g_assert_null(deliver(mock, make_report(MANAGER - 1, ID)));
	g_assert_cmpuint(hearer->notices, ==, 0);
	g_assert_nonnull(deliver(mock, make_report(MANAGER, ID)));
	g_assert_cmpuint(hearer->notices, ==, 1);
}

static void test_other_lid_of_the_manager(struct mock *mock)
{
	mock->port.lmc = 2;
	mock->port.sm_lid = 8;

	const struct hearer *hearer = subscribe(mock);
	g_assert_null(deliver(mock, make_report(12, ID)));
	g_assert_nonnull(deliver(mock, make_report(11, ID)));
	g_assert_cmpuint(hearer->notices, ==, 1);
}

static void test_former_manager(struct mock *mock)
{
	const struct hearer *hearer = subscribe(mock);

	mock->port.sm_lid = ELSEWHERE;
	mock_run_for(mock, 2 * SECOND);
	g_assert_null(deliver(mock, make_report(MANAGER, ID)));
	g_assert_nonnull(deliver(mock, make_report(ELSEWHERE, ID)));
	g_assert_cmpuint(hearer->notices, ==, 1);
}

static int redirect(struct mock *mock, const struct message *sent)
{
	struct madfsm_class_port_info info = { 0 };

	if (sent->node != MANAGER || !sent->packet.timeout_ms)
		return mock_deliver(mock, sent);

	struct message *answer = mock_answer(mock, sent, LATENCY_US);
	madfsm_class_port_info_set_redirect_lid(&info, ELSEWHERE);
	madfsm_sa_mad_set_data(&answer->mad.sa, &info, sizeof info);
	madfsm_mad_header_set_status(&answer->mad.header, MADFSM_STATUS_REDIRECT);
	return 0;
}

static void test_redirected_sa(struct mock *mock)
{
	mock->fabric = redirect;

	const struct hearer *hearer = subscribe(mock);
	deliver(mock, make_report(ELSEWHERE, ID));
	deliver(mock, make_report(MANAGER, ID + 1));
	deliver(mock, make_report(STRANGER, ID + 2));
	g_assert_cmpuint(hearer->notices, ==, 2);
}

static void test_id_used_again_after_a_restart(struct mock *mock)
{
	const struct hearer *hearer = subscribe(mock);

	deliver(mock, make_report(MANAGER, ID));
	g_assert_nonnull(deliver(mock, make_report(MANAGER, ID)));
	g_assert_cmpuint(hearer->notices, ==, 1);

	/* The mock's SA lists nobody. */
	madfsm_subscription_check(hearer->subscription);
	mock_run(mock);
	deliver(mock, make_report(MANAGER, ID));
	g_assert_cmpuint(hearer->notices, ==, 2);
}

static void test_every_length(struct mock *mock)
{
	const size_t least = MADFSM_SA_MAD_DATA_OFFSET + sizeof(struct madfsm_notice);
	const struct hearer *hearer = subscribe(mock);

	for (size_t size = 0; size <= MADFSM_MAD_SIZE; size++) {
		struct message report = make_report(MANAGER, size);

		report.packet.size = size;
		g_assert_cmpint(deliver(mock, report) != NULL, ==, size >= least);
	}
	g_assert_cmpuint(hearer->notices, ==, MADFSM_MAD_SIZE + 1 - least);
}

static void test_other_attribute(struct mock *mock)
{
	const struct hearer *hearer = subscribe(mock);
	struct message report = make_report(MANAGER, ID);

	madfsm_mad_header_set_attribute_id(&report.mad.header, MADFSM_ATTR_INFORM_INFO);
	g_assert_cmphex(madfsm_mad_header_get_status(&deliver(mock, report)->mad.header), ==,
			MADFSM_STATUS_BAD_ATTRIBUTE);
	g_assert_cmpuint(hearer->notices, ==, 0);
}

/* There are more of them than the subscription remembers. */
static void test_random_bytes(struct mock *mock)
{
	enum { N_REPORTS = 70000 };
	const struct hearer *hearer = subscribe(mock);

	for (unsigned i = 0; i < N_REPORTS; i++) {
		struct message report = make_report(MANAGER, i);

		for (size_t at = sizeof report.mad.header; at < MADFSM_MAD_SIZE; at += sizeof(uint32_t))
			memcpy(report.mad.bytes + at, &(uint32_t){ g_rand_int(mock->random) },
			       sizeof(uint32_t));

		const struct message *answer = deliver(mock, report);
		g_assert_cmpuint(answer->packet.size, ==, MADFSM_MAD_SIZE);
		g_assert_cmphex(madfsm_sa_header_get_sm_key(madfsm_sa_mad_get_sa(&answer->mad.sa)), ==, 0);
		g_ptr_array_set_size(mock->sent, 0);
	}
	g_assert_cmpuint(hearer->notices, ==, N_REPORTS);
}

int main(int argc, char **argv)
{
	static const struct mock_test tests[] = {
		{ "/reports/acknowledgement-is-the-same-mad", test_acknowledgement },
		{ "/reports/stranger-is-ignored", test_stranger },
		{ "/reports/other-lid-of-the-manager-is-heard", test_other_lid_of_the_manager },
		{ "/reports/former-manager-is-ignored", test_former_manager },
		{ "/reports/redirected-sa-is-heard", test_redirected_sa },
		{ "/reports/id-may-be-used-again-after-a-restart", test_id_used_again_after_a_restart },
		{ "/reports/every-length", test_every_length },
		{ "/reports/other-attribute-is-refused", test_other_attribute },
		{ "/reports/random-bytes", test_random_bytes },
		{ 0 },
	};

	return mock_main(argc, argv, tests);
}
