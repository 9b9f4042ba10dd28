// SPDX-License-Identifier: BSD-2-Clause
/* The verbs that ib_mad needs: address handles, completion queues, and QP0 and QP1. */
#include "device.h"

#include <linux/kfifo.h>

#define BUFFER_WAIT (5 * HZ)

struct pipe_pd {
	struct ib_pd ib;
};

struct pipe_ah {
	struct ib_ah ib;
	struct rdma_ah_attr attr;
};

struct pipe_cq {
	struct ib_cq ib;
	bool armed;
	DECLARE_KFIFO_PTR(completions, struct ib_wc);
};

struct receive_buffer {
	struct ib_cqe *cqe;
	struct ib_grh *grh; /* the MAD follows it */
};

struct pipe_qp {
	struct ib_qp ib;
	struct pipe_port *port;
	DECLARE_KFIFO_PTR(buffers, struct receive_buffer);
};

#define to_pipe_ah(pointer) container_of(pointer, struct pipe_ah, ib)
#define to_pipe_cq(pointer) container_of(pointer, struct pipe_cq, ib)
#define to_pipe_qp(pointer) container_of(pointer, struct pipe_qp, ib)

/* A protection domain has no state here, so this both allocates and frees one. */
static int accept_pd(struct ib_pd *pd, struct ib_udata *udata)
{
	return 0;
}

static int create_ah(struct ib_ah *ah, struct rdma_ah_init_attr *init, struct ib_udata *udata)
{
	to_pipe_ah(ah)->attr = *init->ah_attr;
	to_pipe_ah(ah)->attr.grh.sgid_attr = NULL;
	return 0;
}

static int query_ah(struct ib_ah *ah, struct rdma_ah_attr *attr)
{
	*attr = to_pipe_ah(ah)->attr;
	return 0;
}

static int destroy_ah(struct ib_ah *ah, u32 flags)
{
	return 0;
}

static int create_cq(struct ib_cq *cq, const struct ib_cq_init_attr *init, struct uverbs_attr_bundle *attrs)
{
	return kfifo_alloc(&to_pipe_cq(cq)->completions, init->cqe, GFP_KERNEL);
}

static int destroy_cq(struct ib_cq *cq, struct ib_udata *udata)
{
	kfifo_free(&to_pipe_cq(cq)->completions);
	return 0;
}

static int poll_cq(struct ib_cq *cq, int count, struct ib_wc *wc)
{
	return kfifo_out_spinlocked(&to_pipe_cq(cq)->completions, wc, count,
				    &to_pipe_device(cq->device)->lock);
}

static int req_notify_cq(struct ib_cq *ib, enum ib_cq_notify_flags flags)
{
	struct pipe_cq *cq = to_pipe_cq(ib);

	guard(spinlock_irqsave)(&to_pipe_device(ib->device)->lock);
	cq->armed = true;
	return (flags & IB_CQ_REPORT_MISSED_EVENTS) && !kfifo_is_empty(&cq->completions);
}

/* Adds a completion, and returns whether the queue was armed. */
static bool add_completion(struct pipe_cq *cq, const struct ib_wc *wc)
{
	guard(spinlock_irqsave)(&to_pipe_device(cq->ib.device)->lock);
	WARN_ON(!kfifo_put(&cq->completions, *wc));
	return xchg(&cq->armed, false);
}

static void complete_work(struct ib_cq *cq, const struct ib_wc *wc)
{
	if (add_completion(to_pipe_cq(cq), wc))
		cq->comp_handler(cq, cq->cq_context);
}

static int create_qp(struct ib_qp *ib, struct ib_qp_init_attr *init, struct ib_udata *udata)
{
	struct pipe_qp *qp = to_pipe_qp(ib);
	int r;

	if (init->qp_type != IB_QPT_SMI && init->qp_type != IB_QPT_GSI)
		return -EOPNOTSUPP;
	r = kfifo_alloc(&qp->buffers, init->cap.max_recv_wr, GFP_KERNEL);
	if (r)
		return r;
	ib->qp_num = init->qp_type == IB_QPT_GSI;
	qp->port = &to_pipe_device(ib->device)->ports[init->port_num];
	qp->port->qps[ib->qp_num] = qp;
	return 0;
}

static int modify_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
	return 0;
}

static int destroy_qp(struct ib_qp *ib, struct ib_udata *udata)
{
	struct pipe_qp *qp = to_pipe_qp(ib);

	qp->port->qps[ib->qp_num] = NULL;
	kfifo_free(&qp->buffers);
	return 0;
}

/* ib_mad posts one work request at a time, here and for sends. */
static int post_recv(struct ib_qp *qp, const struct ib_recv_wr *wr, const struct ib_recv_wr **bad_wr)
{
	struct pipe_device *device = to_pipe_device(qp->device);
	struct receive_buffer buffer = { wr->wr_cqe, ib_virt_dma_to_ptr(wr->sg_list->addr) };

	if (!kfifo_in_spinlocked(&to_pipe_qp(qp)->buffers, &buffer, 1, &device->lock))
		return -ENOMEM;
	wake_up(&device->wait);
	return 0;
}

static int post_send(struct ib_qp *qp, const struct ib_send_wr *wr, const struct ib_send_wr **bad_wr)
{
	const struct rdma_ah_attr *to = &to_pipe_ah(ud_wr(wr)->ah)->attr;
	struct ib_wc wc = { .wr_cqe = wr->wr_cqe, .opcode = IB_WC_SEND, .qp = qp };
	struct ibpipe_packet packet = {
		.kind = IBPIPE_WIRE,
		.port = to_pipe_qp(qp)->port->settings.number,
		.qp = qp->qp_num,
		.sl = rdma_ah_get_sl(to),
		.lid = rdma_ah_get_dlid(to),
		.p_key_index = ud_wr(wr)->pkey_index,
		.has_grh = !!(rdma_ah_get_ah_flags(to) & IB_AH_GRH),
	};
	size_t size = 0;
	int r;

	memcpy(packet.gid, rdma_ah_read_grh(to)->dgid.raw, sizeof(packet.gid));
	for (int i = 0; i < wr->num_sge; i++) {
		size_t length = min_t(size_t, wr->sg_list[i].length, sizeof(packet.mad) - size);

		memcpy(packet.mad + size, ib_virt_dma_to_ptr(wr->sg_list[i].addr), length);
		size += length;
	}
	r = pipe_send(to_pipe_device(qp->device), &packet);
	if (!r)
		complete_work(qp->send_cq, &wc);
	return r;
}

int pipe_deliver(struct pipe_device *device, const struct ibpipe_packet *packet)
{
	struct ib_wc wc = {
		.opcode = IB_WC_RECV,
		.byte_len = sizeof(struct ib_grh) + sizeof(packet->mad),
		.src_qp = packet->qp,
		.slid = packet->lid,
		.sl = packet->sl,
		.pkey_index = packet->p_key_index,
		.port_num = packet->port,
		.wc_flags = packet->has_grh ? IB_WC_GRH : 0,
	};
	struct receive_buffer buffer;
	struct pipe_qp *qp;

	if (packet->port > IBPIPE_MAX_PORTS || packet->qp > 1)
		return -EINVAL;
	qp = device->ports[packet->port].qps[packet->qp];
	if (!qp)
		return -ENXIO;

	/* Waiting for a buffer keeps a slow guest from losing packets that no test meant it to lose. */
	wait_event_timeout(device->wait, !kfifo_is_empty(&qp->buffers), BUFFER_WAIT);
	if (!kfifo_out_spinlocked(&qp->buffers, &buffer, 1, &device->lock))
		return -ENOBUFS;

	memset(buffer.grh, 0, sizeof(*buffer.grh));
	memcpy(buffer.grh->sgid.raw, packet->gid, sizeof(packet->gid));
	pipe_port_get_gid(qp->port, &buffer.grh->dgid);
	memcpy(buffer.grh + 1, packet->mad, sizeof(packet->mad));
	wc.wr_cqe = buffer.cqe;
	wc.qp = &qp->ib;
	complete_work(qp->ib.recv_cq, &wc);
	return 0;
}

/* The core offers a device to ib_mad only if it has these three, but they are never needed. */
static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static struct ib_mr *reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 address, int access,
				 struct ib_udata *udata)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static int dereg_mr(struct ib_mr *mr, struct ib_udata *udata)
{
	return -EOPNOTSUPP;
}

const struct ib_device_ops pipe_queue_ops = {
	.alloc_pd = accept_pd,
	.dealloc_pd = accept_pd,
	.create_ah = create_ah,
	.query_ah = query_ah,
	.destroy_ah = destroy_ah,
	.create_cq = create_cq,
	.destroy_cq = destroy_cq,
	.poll_cq = poll_cq,
	.req_notify_cq = req_notify_cq,
	.create_qp = create_qp,
	.modify_qp = modify_qp,
	.destroy_qp = destroy_qp,
	.post_send = post_send,
	.post_recv = post_recv,
	.get_dma_mr = get_dma_mr,
	.reg_user_mr = reg_user_mr,
	.dereg_mr = dereg_mr,
	INIT_RDMA_OBJ_SIZE(ib_pd, pipe_pd, ib),
	INIT_RDMA_OBJ_SIZE(ib_ah, pipe_ah, ib),
	INIT_RDMA_OBJ_SIZE(ib_cq, pipe_cq, ib),
	INIT_RDMA_OBJ_SIZE(ib_qp, pipe_qp, ib),
};
