/* SPDX-License-Identifier: BSD-2-Clause */
/* Path queries to a subnet manager that is missing, moving, busy, particular or wrong. */
#include "support.h"

static void test_three_results(struct path_test *test)
{
	g_assert_cmpint(query_paths(test), ==, 1);
	test->peer.guid = 0x999;
	g_assert_cmpint(query_paths(test), ==, -ENOENT);
	madfsm_path_record_query_set_numb_path(&test->request.match, 1);
	g_assert_cmpint(query_paths(test), ==, -ENOENT);
	fixture_apply(test->fixture, "sa-silent on");
	g_assert_cmpint(query_paths(test), ==, -ETIMEDOUT);
	fixture_apply(test->fixture, "manager none");
	g_assert_cmpint(query_paths(test), <, 0);
	g_assert_cmpint(query_paths(test), ==, -EHOSTUNREACH);
}

static void test_redirects(struct path_test *test)
{
	static const char *const changes[] = { "sa-redirect 1", "sa-redirect 2" };

	for (unsigned i = 0; i < G_N_ELEMENTS(changes); i++) {
		fixture_open(test->fixture, 0, 0);
		fixture_apply(test->fixture, "%s", changes[i]);
		expect_lids(test, "8>16");
		g_assert_cmpuint(madfsm_engine_get_counter(test->fixture->engine, MADFSM_COUNTER_SENT), ==,
				 i + 2);
		expect_lids(test, "8>16");
		g_assert_cmpuint(madfsm_engine_get_counter(test->fixture->engine, MADFSM_COUNTER_SENT), ==,
				 i + 3);
	}
}

static void test_redirect_loop(struct path_test *test)
{
	fixture_apply(test->fixture, "sa-redirect loop");
	g_assert_cmpint(query_paths(test), ==, -ELOOP);
	g_assert_cmpuint(fixture_count(test->fixture, NETDISC_SIM_SA_MADS), <, 20);
	fixture_apply(test->fixture, "sa-redirect 0");
	expect_lids(test, "8>16");
}

static void test_busy(struct path_test *test)
{
	fixture_apply(test->fixture, "sa-busy 3");
	expect_lids(test, "8>16");
	g_assert_cmpuint(fixture_count(test->fixture, NETDISC_SIM_TIME_US), >=, 30000);
	fixture_apply(test->fixture, "sa-busy 1000");
	g_assert_cmpint(query_paths(test), ==, -EREMOTEIO);
	g_assert_nonnull(strstr(test->cause.message, "busy"));
}

static void test_failover(struct path_test *test)
{
	fixture_apply(test->fixture, "sa-redirect 1");
	expect_lids(test, "8>16");
	fixture_apply(test->fixture, "sa-redirect 0; manager far:2; sm-sl 3");
	expect_lids(test, "8>16");
}

static void test_particular_subnet(struct path_test *test)
{
	fixture_apply(
		test->fixture,
		"manager far:1; prefix 0xfec0000000000007; sm-sl 5; grh on; p-keys near:1 0x8001 0x7fff");
	expect_lids(test, "8>16");

	struct madfsm_gid gid = madfsm_path_record_get_dgid(test->paths);
	g_assert_cmphex(madfsm_gid_get_prefix(&gid), ==, 0xfec0000000000007);
	fixture_apply(test->fixture, "sa-redirect 1");
	expect_lids(test, "8>16");
}

static void test_sm_key(struct path_test *test)
{
	fixture_apply(test->fixture, "sm-key 0x0102030405060708");
	madfsm_engine_set_option(test->fixture->engine, MADFSM_OPTION_SM_KEY, 0x0807060504030201);
	g_assert_cmpint(query_paths(test), ==, -ETIMEDOUT);
	madfsm_engine_set_option(test->fixture->engine, MADFSM_OPTION_SM_KEY, 0x0102030405060708);
	expect_lids(test, "8>16");
}

static void test_cut_table(struct path_test *test)
{
	fixture_apply(test->fixture, "sa-cut on");
	expect_lids(test, "8>16");
	fixture_apply(test->fixture, "lid far:1 16 2");
	g_assert_cmpint(query_paths(test), ==, -EBADMSG);
}

static void swap_destination(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	madfsm_path_record_set_dgid((void *)madfsm_sa_mad_get_data(exchange->reply),
				    madfsm_gid_make(LINK_LOCAL, FAR_2));
}

static void test_wrong_path(struct path_test *test)
{
	netdisc_sim_set_filter(test->fixture->sim, swap_destination, NULL);
	g_assert_cmpint(query_paths(test), ==, -EBADMSG);
}

static const struct madfsm_path_record *asked_in(const struct netdisc_sim_exchange *exchange)
{
	return (const void *)madfsm_sa_mad_get_data(exchange->request);
}

static void insist_on_numb_path(struct netdisc_sim_exchange *exchange, void *always)
{
	if (always || !madfsm_path_record_get_numb_path(asked_in(exchange)))
		madfsm_mad_header_set_status(exchange->reply, MADFSM_SA_STATUS_TOO_FEW_COMPONENTS);
}

static void test_numb_path_required(struct path_test *test)
{
	netdisc_sim_set_filter(test->fixture->sim, insist_on_numb_path, NULL);
	expect_lids(test, "8>16");
	netdisc_sim_set_filter(test->fixture->sim, insist_on_numb_path, test);
	g_assert_cmpint(query_paths(test), ==, -EREMOTEIO);
}

static void ignore_far_2(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	struct madfsm_gid gid = madfsm_path_record_get_dgid(asked_in(exchange));

	if (madfsm_gid_get_guid(&gid) == FAR_2)
		exchange->size = 0;
}

static void test_no_partial_result(struct path_test *test)
{
	use_both_rails(test);
	netdisc_sim_set_filter(test->fixture->sim, ignore_far_2, NULL);
	g_assert_cmpint(query_paths(test), ==, -ETIMEDOUT);
}

static void deny_multi_path(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	madfsm_class_port_info_set_capability_mask((void *)madfsm_sa_mad_get_data(exchange->reply), 0);
}

static void test_no_get_multi(struct path_test *test)
{
	test->request.flags = MADFSM_PATH_GET_MULTI;
	netdisc_sim_set_filter(test->fixture->sim, deny_multi_path, NULL);
	g_assert_cmpint(query_paths(test), ==, -EOPNOTSUPP);
}

static void test_urgent(struct path_test *test)
{
	enum { BACKLOG = 100000 };
	struct outcome backlog = { 0 };

	for (int i = 0; i < BACKLOG; i++)
		g_assert_cmpint(madfsm_path_query_start(test->fixture->engine, &test->request, note_outcome,
							&backlog, NULL, NULL),
				==, 0);
	while (backlog.calls < 100)
		madfsm_engine_wait(test->fixture->engine, -1);
	test->request.flags = MADFSM_PATH_URGENT;
	expect_lids(test, "8>16");
	g_assert_cmpuint(backlog.calls, <, 300);
	madfsm_engine_free(g_steal_pointer(&test->fixture->engine));
	g_assert_cmpuint(backlog.calls, ==, BACKLOG);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	path_test_add("/manager/success-no-record-and-no-manager-differ", test_three_results);
	path_test_add("/manager/redirects-are-followed-and-remembered", test_redirects);
	path_test_add("/manager/redirect-loop-ends", test_redirect_loop);
	path_test_add("/manager/busy", test_busy);
	path_test_add("/manager/failover", test_failover);
	path_test_add("/manager/other-prefix-sl-p-key-and-grh", test_particular_subnet);
	path_test_add("/manager/sm-key", test_sm_key);
	path_test_add("/manager/cut-table", test_cut_table);
	path_test_add("/manager/wrong-path", test_wrong_path);
	path_test_add("/manager/numb-path-required", test_numb_path_required);
	path_test_add("/manager/one-silent-pair-gives-no-partial-result", test_no_partial_result);
	path_test_add("/manager/no-get-multi", test_no_get_multi);
	path_test_add("/manager/urgent-overtakes-a-backlog", test_urgent);
	return g_test_run();
}
