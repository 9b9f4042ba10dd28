/* SPDX-License-Identifier: BSD-2-Clause */
/* Path queries to a subnet manager that is missing, moving, busy, particular or wrong. */
#include "support.h"

static void test_three_results(struct bed *bed)
{
	g_assert_cmpint(bed_query(bed), ==, 1);
	bed->peer.guid = 0x999;
	g_assert_cmpint(bed_query(bed), ==, -ENOENT);
	madfsm_path_record_query_set_numb_path(&bed->request.match, 1);
	g_assert_cmpint(bed_query(bed), ==, -ENOENT);
	bed_apply(bed, "sa-silent on");
	g_assert_cmpint(bed_query(bed), ==, -ETIMEDOUT);
	bed_apply(bed, "manager none");
	g_assert_cmpint(bed_query(bed), <, 0);
	g_assert_cmpint(bed_query(bed), ==, -EHOSTUNREACH);
}

static void test_redirects(struct bed *bed)
{
	static const char *const changes[] = { "sa-redirect 1", "sa-redirect 2" };

	for (unsigned i = 0; i < G_N_ELEMENTS(changes); i++) {
		madfsm_engine_free(bed->engine);
		g_assert_cmpint(netdisc_sim_open(bed->sim, 0, 0, &bed->engine, NULL), ==, 0);
		bed_apply(bed, changes[i]);
		bed_expect_lids(bed, "8>16");
		g_assert_cmpuint(madfsm_engine_get_counter(bed->engine, MADFSM_COUNTER_SENT), ==, i + 2);
		bed_expect_lids(bed, "8>16");
		g_assert_cmpuint(madfsm_engine_get_counter(bed->engine, MADFSM_COUNTER_SENT), ==, i + 3);
	}
}

static void test_redirect_loop(struct bed *bed)
{
	bed_apply(bed, "sa-redirect loop");
	g_assert_cmpint(bed_query(bed), ==, -ELOOP);
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_SA_MADS), <, 20);
	bed_apply(bed, "sa-redirect 0");
	bed_expect_lids(bed, "8>16");
}

static void test_busy(struct bed *bed)
{
	bed_apply(bed, "sa-busy 3");
	bed_expect_lids(bed, "8>16");
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_TIME_US), >=, 30000);
	bed_apply(bed, "sa-busy 1000");
	g_assert_cmpint(bed_query(bed), ==, -EREMOTEIO);
	g_assert_nonnull(strstr(bed->cause.message, "busy"));
}

static void test_failover(struct bed *bed)
{
	bed_apply(bed, "sa-redirect 1");
	bed_expect_lids(bed, "8>16");
	bed_apply(bed, "sa-redirect 0; manager far:2; sm-sl 3");
	bed_expect_lids(bed, "8>16");
}

static void test_particular_subnet(struct bed *bed)
{
	bed_apply(bed,
		  "manager far:1; prefix 0xfec0000000000007; sm-sl 5; grh on; p-keys near:1 0x8001 0x7fff");
	bed_expect_lids(bed, "8>16");

	struct madfsm_gid gid = madfsm_path_record_get_dgid(bed->paths);
	g_assert_cmphex(madfsm_gid_get_prefix(&gid), ==, 0xfec0000000000007);
	bed_apply(bed, "sa-redirect 1");
	bed_expect_lids(bed, "8>16");
}

static void test_sm_key(struct bed *bed)
{
	bed_apply(bed, "sm-key 0x0102030405060708");
	madfsm_engine_set_option(bed->engine, MADFSM_OPTION_SM_KEY, 0x0807060504030201);
	g_assert_cmpint(bed_query(bed), ==, -ETIMEDOUT);
	madfsm_engine_set_option(bed->engine, MADFSM_OPTION_SM_KEY, 0x0102030405060708);
	bed_expect_lids(bed, "8>16");
}

static void test_cut_table(struct bed *bed)
{
	bed_apply(bed, "sa-cut on");
	bed_expect_lids(bed, "8>16");
	bed_apply(bed, "lid far:1 16 2");
	g_assert_cmpint(bed_query(bed), ==, -EBADMSG);
}

static void swap_destination(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	madfsm_path_record_set_dgid((void *)madfsm_sa_mad_get_data(exchange->reply),
				    madfsm_gid_make(LINK_LOCAL, FAR_2));
}

static void test_wrong_path(struct bed *bed)
{
	netdisc_sim_set_filter(bed->sim, swap_destination, NULL);
	g_assert_cmpint(bed_query(bed), ==, -EBADMSG);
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

static void test_numb_path_required(struct bed *bed)
{
	netdisc_sim_set_filter(bed->sim, insist_on_numb_path, NULL);
	bed_expect_lids(bed, "8>16");
	netdisc_sim_set_filter(bed->sim, insist_on_numb_path, bed);
	g_assert_cmpint(bed_query(bed), ==, -EREMOTEIO);
}

static void ignore_far_2(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	struct madfsm_gid gid = madfsm_path_record_get_dgid(asked_in(exchange));

	if (madfsm_gid_get_guid(&gid) == FAR_2)
		exchange->size = 0;
}

static void test_no_partial_result(struct bed *bed)
{
	bed_use_both_rails(bed);
	netdisc_sim_set_filter(bed->sim, ignore_far_2, NULL);
	g_assert_cmpint(bed_query(bed), ==, -ETIMEDOUT);
}

static void deny_multi_path(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	madfsm_class_port_info_set_capability_mask((void *)madfsm_sa_mad_get_data(exchange->reply), 0);
}

static void test_no_get_multi(struct bed *bed)
{
	bed->request.flags = MADFSM_PATH_GET_MULTI;
	netdisc_sim_set_filter(bed->sim, deny_multi_path, NULL);
	g_assert_cmpint(bed_query(bed), ==, -EOPNOTSUPP);
}

static void test_urgent(struct bed *bed)
{
	enum { BACKLOG = 100000 };
	struct outcome backlog = { 0 };

	for (int i = 0; i < BACKLOG; i++)
		g_assert_cmpint(madfsm_path_query_start(bed->engine, &bed->request, note_outcome, &backlog,
							NULL, NULL),
				==, 0);
	while (backlog.calls < 100)
		madfsm_engine_wait(bed->engine, -1);
	bed->request.flags = MADFSM_PATH_URGENT;
	bed_expect_lids(bed, "8>16");
	g_assert_cmpuint(backlog.calls, <, 300);
	madfsm_engine_free(g_steal_pointer(&bed->engine));
	g_assert_cmpuint(backlog.calls, ==, BACKLOG);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	bed_add_test("/manager/success-no-record-and-no-manager-differ", test_three_results);
	bed_add_test("/manager/redirects-are-followed-and-remembered", test_redirects);
	bed_add_test("/manager/redirect-loop-ends", test_redirect_loop);
	bed_add_test("/manager/busy", test_busy);
	bed_add_test("/manager/failover", test_failover);
	bed_add_test("/manager/other-prefix-sl-p-key-and-grh", test_particular_subnet);
	bed_add_test("/manager/sm-key", test_sm_key);
	bed_add_test("/manager/cut-table", test_cut_table);
	bed_add_test("/manager/wrong-path", test_wrong_path);
	bed_add_test("/manager/numb-path-required", test_numb_path_required);
	bed_add_test("/manager/one-silent-pair-gives-no-partial-result", test_no_partial_result);
	bed_add_test("/manager/no-get-multi", test_no_get_multi);
	bed_add_test("/manager/urgent-overtakes-a-backlog", test_urgent);
	return g_test_run();
}
