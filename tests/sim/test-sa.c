/* SPDX-License-Identifier: BSD-2-Clause */
/* The SA's tables, and its faults. */
#include "requests.h"

static int count_nodes(Fixture *fixture)
{
	struct madfsm_node_record_query all = { 0 };

	return COUNT_TABLE(fixture, MADFSM_ATTR_NODE_RECORD, all);
}

static void test_whole_tables(void)
{
	static const struct {
		uint16_t attribute;
		int untrusted, trusted;
	} tables[] = {
		{ MADFSM_ATTR_NODE_RECORD, 14, 14 },      { MADFSM_ATTR_PORT_INFO_RECORD, 38, 38 },
		{ MADFSM_ATTR_LINK_RECORD, 32, 32 },      { MADFSM_ATTR_SWITCH_INFO_RECORD, 6, 6 },
		{ MADFSM_ATTR_LFT_RECORD, 6, 6 },         { MADFSM_ATTR_SM_INFO_RECORD, 2, 2 },
		{ MADFSM_ATTR_GUID_INFO_RECORD, 14, 14 }, { MADFSM_ATTR_P_KEY_TABLE_RECORD, -EREMOTEIO, 38 },
		{ MADFSM_ATTR_MC_MEMBER_RECORD, 1, 8 },   { MADFSM_ATTR_SERVICE_RECORD, 1, 1 },
		{ MADFSM_ATTR_INFORM_INFO_RECORD, 2, 2 }, { MADFSM_ATTR_PATH_RECORD, 196, 196 },
		{ 0x7777, -ETIMEDOUT, -ETIMEDOUT },
	};
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	uint64_t blank = 0;

	fixture_apply(fixture, "standby leaf01; service node00003 0x1234 storage");
	for (unsigned key = 0; key <= 1; key++) {
		madfsm_engine_set_option(fixture->engine, MADFSM_OPTION_SM_KEY, key);
		for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
			g_assert_cmpint(count_table(fixture, tables[i].attribute, &blank, sizeof blank, 0),
					==, key ? tables[i].trusted : tables[i].untrusted);
	}
}

static void test_component_mask(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_node_record_query switches = { 0 }, by_lid = { 0 };

	madfsm_node_record_query_set_node_type(&switches, MADFSM_NODE_TYPE_SWITCH);
	g_assert_cmpint(COUNT_TABLE(fixture, MADFSM_ATTR_NODE_RECORD, switches), ==, 6);
	madfsm_node_record_query_set_node_description(&switches, "leaf02", 6);
	g_assert_cmpint(COUNT_TABLE(fixture, MADFSM_ATTR_NODE_RECORD, switches), ==, 1);
	g_assert_cmpuint(madfsm_node_record_get_lid(record_at(fixture, 0)), ==, 6);

	fixture_apply(fixture, "lid node00007 64 2");
	madfsm_node_record_query_set_lid(&by_lid, 66);
	g_assert_cmpint(COUNT_TABLE(fixture, MADFSM_ATTR_NODE_RECORD, by_lid), ==, 1);
	g_assert_cmpuint(madfsm_node_record_get_lid(record_at(fixture, 0)), ==, 64);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS), ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SA_MADS), ==, 3);
}

static void test_none_and_several(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_node_record_query query = { 0 };
	size_t size = 0;

	g_assert_cmpint(ask_sa(fixture, MADFSM_METHOD_GET, MADFSM_ATTR_NODE_RECORD, NULL, 0, 0), ==,
			MADFSM_SA_STATUS_TOO_MANY_RECORDS);
	madfsm_node_record_query_set_lid(&query, 99);
	g_assert_cmpint(ask_sa(fixture, MADFSM_METHOD_GET, MADFSM_ATTR_NODE_RECORD, &query,
			       sizeof query.record, query.mask),
			==, MADFSM_SA_STATUS_NO_RECORDS);
	g_assert_cmpint(COUNT_TABLE(fixture, MADFSM_ATTR_NODE_RECORD, query), ==, 0);

	const struct madfsm_sa_mad *mad = madfsm_reply_get_mad(fixture->reply, &size);
	g_assert_cmpuint(size, ==, 56);
	g_assert_cmpuint(madfsm_reply_get_status(fixture->reply), ==, 0);
	g_assert_cmpuint(madfsm_sa_header_get_attribute_offset(madfsm_sa_mad_get_sa(mad)), ==, 0);
}

static void test_knows_what_the_manager_reaches(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "dead leaf03; state node00002 init");
	g_assert_cmpint(count_nodes(fixture), ==, 11);
}

static void test_keys(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_port_info_record_query query = { 0 };

	fixture_apply(fixture, "sm-key 7; m-key 9; p-keys node00007 0x8001");
	madfsm_port_info_record_query_set_endport_lid(&query, 8);
	for (unsigned key = 0; key <= 7; key += 7) {
		madfsm_engine_set_option(fixture->engine, MADFSM_OPTION_SM_KEY, key);
		g_assert_cmpint(count_nodes(fixture), ==, key ? 14 : 13);
		g_assert_cmpint(COUNT_TABLE(fixture, MADFSM_ATTR_PORT_INFO_RECORD, query), ==, 1);
		g_assert_cmpuint(madfsm_port_info_get_m_key(
					 madfsm_port_info_record_get_port_info(record_at(fixture, 0))),
				 ==, key ? 9 : 0);
	}
	fixture_apply(fixture, "m-key 0; sm-key 8");
	g_assert_cmpint(count_nodes(fixture), ==, -ETIMEDOUT);
}

static void test_redirects(void)
{
	for (unsigned redirects = 1; redirects <= 2; redirects++) {
		g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

		fixture_apply(fixture, "sa-redirect %u; grh on; sm-sl 3", redirects);
		g_assert_cmpint(count_nodes(fixture), ==, 14);
		g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SA_MADS), ==, 1 + redirects);
		fixture_apply(fixture, "sa-redirect loop");
		g_assert_cmpint(count_nodes(fixture), ==, -ELOOP);
	}
}

static void test_busy(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	fixture_apply(fixture, "sa-busy 3");
	g_assert_cmpint(count_nodes(fixture), ==, 14);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SA_MADS), ==, 4);
}

static void test_cut_table_claims_success(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	size_t size = 0;

	fixture_apply(fixture, "sa-cut on");
	g_assert_cmpint(count_nodes(fixture), ==, -EBADMSG);
	g_assert_nonnull(madfsm_reply_get_mad(fixture->reply, &size));
	g_assert_cmpuint(size, ==, MADFSM_MAD_SIZE);
	g_assert_cmpuint(madfsm_reply_get_status(fixture->reply), ==, 0);
}

static void test_ignores_a_wrong_address(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SA,
					  .attribute = MADFSM_ATTR_CLASS_PORT_INFO,
					  .to.lid = 1 };

	g_assert_cmpint(fixture_call(fixture, request), ==, 0);
	fixture_apply(fixture, "sm-sl 2");
	g_assert_cmpint(fixture_call(fixture, request), ==, -ETIMEDOUT);
	fixture_apply(fixture, "sm-sl 0; grh on");
	request.to.has_grh = true;
	request.to.gid = madfsm_gid_make(DEFAULT_PREFIX, HOST_GUID(1) + 1);
	g_assert_cmpint(fixture_call(fixture, request), ==, -ETIMEDOUT);
	request.to = (struct madfsm_address){ .lid = 1 };
	fixture_apply(fixture, "grh off; manager leaf02");
	g_assert_cmpint(fixture_call(fixture, request), ==, -ETIMEDOUT);
}

static void test_failover(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	g_assert_cmpint(count_nodes(fixture), ==, 14);
	fixture_apply(fixture, "manager node00005");
	g_assert_cmpint(count_nodes(fixture), ==, 14);
	g_assert_cmpuint(madfsm_port_info_get_master_sm_lid(get_port_info(fixture, "0", 1)), ==, 12);
	fixture_apply(fixture, "sa-silent on");
	g_assert_cmpint(count_nodes(fixture), ==, -ETIMEDOUT);
	fixture_apply(fixture, "manager none");
	fixture_open(fixture, 0, 0);
	g_assert_cmpint(count_nodes(fixture), ==, -EHOSTUNREACH);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sa/whole-tables", test_whole_tables);
	g_test_add_func("/sa/component-mask", test_component_mask);
	g_test_add_func("/sa/none-and-several", test_none_and_several);
	g_test_add_func("/sa/knows-what-the-manager-reaches", test_knows_what_the_manager_reaches);
	g_test_add_func("/sa/keys", test_keys);
	g_test_add_func("/sa/redirects", test_redirects);
	g_test_add_func("/sa/busy", test_busy);
	g_test_add_func("/sa/cut-table-claims-success", test_cut_table_claims_success);
	g_test_add_func("/sa/ignores-a-wrong-address", test_ignores_a_wrong_address);
	g_test_add_func("/sa/failover", test_failover);
	return g_test_run();
}
