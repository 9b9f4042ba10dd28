/* SPDX-License-Identifier: BSD-2-Clause */
/* Paths as verbs attributes, on a made-up InfiniBand adapter with two ports and an LMC of 2. */
#include "support.h"

#include <madfsm/rdma.h>

static struct ibv_context adapter;
static uint8_t port_flags, ack_delay;

/* These take the place of libibverbs' own. */

int ibv_query_device(G_GNUC_UNUSED struct ibv_context *context, struct ibv_device_attr *device_attr)
{
	*device_attr = (struct ibv_device_attr){ .phys_port_cnt = 2, .local_ca_ack_delay = ack_delay };
	return 0;
}

int(ibv_query_port)(G_GNUC_UNUSED struct ibv_context *context, uint8_t port_num,
		    struct _compat_ibv_port_attr *port_attr)
{
	*(struct ibv_port_attr *)port_attr = (struct ibv_port_attr){
		.gid_tbl_len = 4,
		.lid = port_num == 1 ? 8 : 12,
		.lmc = 2,
		.link_layer = IBV_LINK_LAYER_INFINIBAND,
		.flags = port_flags,
	};
	return 0;
}

int ibv_query_gid(G_GNUC_UNUSED struct ibv_context *context, uint8_t port_num, int index, union ibv_gid *gid)
{
	struct madfsm_gid own = madfsm_gid_make(LINK_LOCAL, index == port_num ? 0x10 + port_num : 0);

	memcpy(gid->raw, own.raw, sizeof own.raw);
	return 0;
}

int ibv_get_pkey_index(G_GNUC_UNUSED struct ibv_context *context, uint8_t port_num, __be16 pkey)
{
	if (GUINT16_FROM_BE(pkey) == 0x8001)
		return port_num == 1 ? 3 : -1;
	return GUINT16_FROM_BE(pkey) == 0x0001 ? 2 : -1;
}

static struct madfsm_path_record make_path(uint64_t source, uint16_t slid)
{
	struct madfsm_path_record path = { 0 };

	port_flags = ack_delay = 0;
	madfsm_path_record_set_sgid(&path, madfsm_gid_make(LINK_LOCAL, source));
	madfsm_path_record_set_dgid(&path, madfsm_gid_make(LINK_LOCAL, FAR_1));
	madfsm_path_record_set_slid(&path, slid);
	madfsm_path_record_set_dlid(&path, 0x1234);
	madfsm_path_record_set_sl(&path, 15);
	madfsm_path_record_set_p_key(&path, 0x8001);
	madfsm_path_record_set_reversible(&path, true);
	madfsm_path_record_set_mtu_selector(&path, MADFSM_SELECTOR_EXACTLY);
	madfsm_path_record_set_mtu(&path, MADFSM_MTU_4096);
	madfsm_path_record_set_rate_selector(&path, MADFSM_SELECTOR_EXACTLY);
	madfsm_path_record_set_rate(&path, MADFSM_RATE_200_GBPS);
	madfsm_path_record_set_packet_life_time(&path, 14);
	return path;
}

static void test_path_data(void)
{
	struct madfsm_path_record path = make_path(NEAR_1, 8);
	struct ibv_path_data data;

	g_assert_cmpint(madfsm_rdma_init_path_data(&path, &data, NULL), ==, 0);
	g_assert_cmphex(data.flags, ==, 0x2b);
	g_assert_cmphex(GUINT16_FROM_BE(data.path.dlid), ==, 0x1234);
	g_assert_cmphex(data.path.reversible_numpath, ==, IBV_PATH_RECORD_REVERSIBLE);
	madfsm_path_record_set_reversible(&path, false);
	g_assert_cmpint(madfsm_rdma_init_path_data(&path, &data, NULL), ==, -EINVAL);
}

static struct ibv_ah_attr address_of(const struct madfsm_path_record *path)
{
	struct ibv_ah_attr address = { 0 };

	g_assert_cmpint(madfsm_rdma_init_ah_attr(&adapter, path, &address, NULL), ==, 0);
	return address;
}

static void test_local_address(void)
{
	struct madfsm_path_record path = make_path(NEAR_2, 15);
	struct ibv_ah_attr address = address_of(&path);

	g_assert_cmpint(address.port_num, ==, 2);
	g_assert_cmphex(address.dlid, ==, 0x1234);
	g_assert_cmpint(address.sl, ==, 15);
	g_assert_cmpint(address.src_path_bits, ==, 3);
	g_assert_cmpint(address.static_rate, ==, IBV_RATE_200_GBPS);
	g_assert_false(address.is_global);
	port_flags = IBV_QPF_GRH_REQUIRED;
	g_assert_true(address_of(&path).is_global);
}

static void test_address_on_another_subnet(void)
{
	struct madfsm_path_record path = make_path(NEAR_2, 12);

	madfsm_path_record_set_dgid(&path, madfsm_gid_make(0xfec0000000000001, FAR_1));
	g_assert_true(address_of(&path).is_global);
	madfsm_path_record_set_flow_label(&path, 0xabcde);
	madfsm_path_record_set_hop_limit(&path, 255);
	madfsm_path_record_set_tclass(&path, 7);

	struct ibv_global_route grh = address_of(&path).grh;
	g_assert_cmphex(GUINT64_FROM_BE(grh.dgid.global.subnet_prefix), ==, 0xfec0000000000001);
	g_assert_cmphex(grh.flow_label, ==, 0xabcde);
	g_assert_cmpint(grh.hop_limit, ==, 255);
	g_assert_cmpint(grh.traffic_class, ==, 7);
	g_assert_cmpint(grh.sgid_index, ==, 2);
}

static void test_queue_pair_with_alternate(void)
{
	struct madfsm_path_record primary = make_path(NEAR_1, 9), alternate = make_path(NEAR_2, 14);
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_RTR, .dest_qp_num = 42 };

	madfsm_path_record_set_mtu(&alternate, MADFSM_MTU_2048);
	madfsm_path_record_set_packet_life_time(&alternate, 63);
	g_assert_cmpint(madfsm_rdma_init_qp_attr(&adapter, &primary, &alternate, &attr, NULL), ==,
			IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_ALT_PATH);
	g_assert_cmpint(attr.dest_qp_num, ==, 42);
	g_assert_cmpint(attr.path_mtu, ==, IBV_MTU_2048);
	g_assert_true(attr.port_num == 1 && attr.pkey_index == 3 && attr.ah_attr.src_path_bits == 1);
	g_assert_true(attr.alt_port_num == 2 && attr.alt_pkey_index == 2 &&
		      attr.alt_ah_attr.src_path_bits == 2);
	g_assert_cmpint(attr.timeout, ==, 16);
	g_assert_cmpint(attr.alt_timeout, ==, 31);

	attr.qp_state = IBV_QPS_RTS;
	g_assert_cmpint(madfsm_rdma_init_qp_attr(&adapter, &primary, &alternate, &attr, NULL), ==,
			IBV_QP_TIMEOUT | IBV_QP_PATH_MIG_STATE);
	g_assert_cmpint(attr.path_mig_state, ==, IBV_MIG_REARM);
	ack_delay = 20;
	g_assert_cmpint(madfsm_rdma_init_qp_attr(&adapter, &primary, NULL, &attr, NULL), ==, IBV_QP_TIMEOUT);
	g_assert_cmpint(attr.timeout, ==, 21);
	g_assert_cmpint(attr.path_mtu, ==, IBV_MTU_4096);
}

static void test_unusable_paths(void)
{
	static const int errors[] = { -EADDRNOTAVAIL, -EADDRNOTAVAIL, -ENOKEY, -EINVAL };
	struct madfsm_path_record good = make_path(NEAR_1, 8);
	struct madfsm_path_record bad[] = { make_path(FAR_1, 8), make_path(NEAR_1, 12), good, good };
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_RESET };

	g_assert_cmpint(madfsm_rdma_init_qp_attr(&adapter, &good, NULL, &attr, NULL), ==, -EINVAL);
	attr.qp_state = IBV_QPS_INIT;
	madfsm_path_record_set_p_key(&bad[2], 0x8002);
	madfsm_path_record_set_mtu(&bad[3], 6);
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_cmpint(madfsm_rdma_init_qp_attr(&adapter, &good, &bad[i], &attr, NULL), ==,
				errors[i]);
	g_assert_cmpint(attr.port_num, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/rdma/path-data", test_path_data);
	g_test_add_func("/rdma/local-address", test_local_address);
	g_test_add_func("/rdma/address-on-another-subnet", test_address_on_another_subnet);
	g_test_add_func("/rdma/queue-pair-with-alternate", test_queue_pair_with_alternate);
	g_test_add_func("/rdma/unusable-paths", test_unusable_paths);
	return g_test_run();
}
