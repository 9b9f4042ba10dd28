/* SPDX-License-Identifier: BSD-2-Clause */
/* PathRecords handed to the kernel's connection manager and verbs. */
#include "support.h"

#include <madfsm/rdma.h>

#include <arpa/inet.h>
#include <errno.h>

static void expect_event(struct rdma_event_channel *channel, enum rdma_cm_event_type type)
{
	struct rdma_cm_event *event = NULL;

	g_assert_cmpint(rdma_get_cm_event(channel, &event), ==, 0);
	g_assert_cmpstr(rdma_event_str(event->event), ==, rdma_event_str(type));
	rdma_ack_cm_event(event);
}

static void test_route_resolved(void)
{
	struct madfsm_path_record path = make_path(link_local(1), link_local(1));
	struct sockaddr_in peer = { .sin_family = AF_INET, .sin_addr.s_addr = inet_addr("192.0.2.1") };
	struct rdma_event_channel *channel = rdma_create_event_channel();
	struct rdma_cm_id *id = NULL;

	g_assert_nonnull(channel);
	g_assert_cmpint(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP), ==, 0);
	g_assert_cmpint(madfsm_rdma_set_path(id, &path, NULL), ==, -EINVAL);
	g_assert_cmpint(rdma_resolve_addr(id, NULL, (struct sockaddr *)&peer, 20000), ==, 0);
	expect_event(channel, RDMA_CM_EVENT_ADDR_RESOLVED);
	g_assert_cmpint(madfsm_rdma_set_path(id, &path, NULL), ==, 0);
	expect_event(channel, RDMA_CM_EVENT_ROUTE_RESOLVED);
	g_assert_cmpint(id->route.num_paths, ==, 1);
	g_assert_cmpint(id->route.path_rec->mtu, ==, IBV_MTU_1024);
	g_assert_cmpint(id->route.path_rec->rate, ==, IBV_RATE_200_GBPS);
	g_assert_cmpint(id->route.path_rec->packet_life_time, ==, 16);
	rdma_destroy_id(id);
	rdma_destroy_event_channel(channel);
}

/* The kernel allows no alternate path on RoCE. */
static void advance(struct ibv_qp *qp, enum ibv_qp_state state, int own_mask)
{
	const struct madfsm_path_record path = make_path(link_local(1), link_local(1));
	struct ibv_qp_attr attr = {
		.qp_state = state,
		.qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
		.dest_qp_num = qp->qp_num,
		.retry_cnt = 7,
	};
	struct madfsm_error error;
	int mask = madfsm_rdma_init_qp_attr(qp->context, &path, NULL, &attr, &error);

	if (mask < 0)
		g_error("%s", error.message);
	g_assert_cmpint(ibv_modify_qp(qp, &attr, IBV_QP_STATE | own_mask | mask), ==, 0);
}

static void write_to_self(struct ibv_qp *qp)
{
	char memory[2][8] = { "carried" };
	struct ibv_mr *mr =
		ibv_reg_mr(qp->pd, memory, sizeof memory, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);

	g_assert_nonnull(mr);

	struct ibv_send_wr *bad, write = {
		.sg_list = &(struct ibv_sge){ (uintptr_t)memory[0], sizeof memory[0], mr->lkey },
		.num_sge = 1,
		.opcode = IBV_WR_RDMA_WRITE,
		.send_flags = IBV_SEND_SIGNALED,
		.wr.rdma = { (uintptr_t)memory[1], mr->rkey },
	};
	struct ibv_wc completion;

	g_assert_cmpint(ibv_post_send(qp, &write, &bad), ==, 0);
	while (ibv_poll_cq(qp->send_cq, 1, &completion) == 0)
		g_usleep(1000);
	g_assert_cmpint(completion.status, ==, IBV_WC_SUCCESS);
	g_assert_cmpstr(memory[1], ==, "carried");
	ibv_dereg_mr(mr);
}

static void test_queue_pair(void)
{
	struct ibv_context **devices = rdma_get_devices(NULL);

	g_assert_nonnull(devices);

	struct ibv_pd *pd = ibv_alloc_pd(devices[0]);
	struct ibv_cq *cq = ibv_create_cq(devices[0], 4, NULL, NULL, 0);
	struct ibv_qp *qp = ibv_create_qp(
		pd, &(struct ibv_qp_init_attr){
			    .send_cq = cq, .recv_cq = cq, .cap = { 1, 1, 1, 1 }, .qp_type = IBV_QPT_RC });

	g_assert_nonnull(qp);
	advance(qp, IBV_QPS_INIT, IBV_QP_ACCESS_FLAGS);
	advance(qp, IBV_QPS_RTR,
		IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);
	advance(qp, IBV_QPS_RTS,
		IBV_QP_SQ_PSN | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC);
	write_to_self(qp);
	ibv_destroy_qp(qp);
	ibv_destroy_cq(cq);
	ibv_dealloc_pd(pd);
	rdma_free_devices(devices);
}

void add_connection_tests(void)
{
	g_test_add_func("/connection/route-resolved", test_route_resolved);
	g_test_add_func("/connection/queue-pair-carries-data", test_queue_pair);
}
