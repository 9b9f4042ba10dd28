// SPDX-License-Identifier: BSD-2-Clause
/* The device and its ports, as the RDMA core sees them. Where drivers differ, this follows mlx5. */
#include "device.h"

#include <linux/module.h>
#include <rdma/ib_smi.h>

enum { MAX_QUEUE_SIZE = 4096, OMNI_PATH_MAD_SIZE = 2048 };

static unsigned int queries;
module_param(queries, uint, 0644);
MODULE_PARM_DESC(queries, "How often any device was asked for a port, a GID or a P_Key");

static const u32 capabilities[] = {
	[IBPIPE_PHYSICAL] = RDMA_CORE_PORT_IBA_IB,
	[IBPIPE_VIRTUAL] = (RDMA_CORE_PORT_IBA_IB & ~RDMA_CORE_CAP_IB_SMI) | RDMA_CORE_CAP_IB_GRH_REQUIRED,
	[IBPIPE_OMNI_PATH] = RDMA_CORE_PORT_INTEL_OPA,
	[IBPIPE_XDR] = RDMA_CORE_PORT_IBA_IB & ~RDMA_CORE_CAP_IB_SMI,
	[IBPIPE_SMI] = RDMA_CORE_CAP_IB_MAD | RDMA_CORE_CAP_IB_SMI,
	[IBPIPE_SM_DISABLED] = RDMA_CORE_PORT_IBA_IB,
	[IBPIPE_NO_QP0] = RDMA_CORE_PORT_IBA_IB & ~RDMA_CORE_CAP_IB_SMI,
};

static int query_device(struct ib_device *ib, struct ib_device_attr *attr, struct ib_udata *udata)
{
	attr->kernel_cap_flags = IBK_LOCAL_DMA_LKEY;
	attr->max_pkeys = IBPIPE_N_P_KEYS;
	attr->max_cqe = MAX_QUEUE_SIZE;
	attr->max_qp_wr = MAX_QUEUE_SIZE;
	attr->max_send_sge = 2;
	attr->max_recv_sge = 1;
	return 0;
}

static int query_port(struct ib_device *ib, u32 number, struct ib_port_attr *attr)
{
	const struct pipe_device *device = to_pipe_device(ib);
	const struct ibpipe_port *port = &device->ports[number].settings;
	bool has_planes = device->kind == IBPIPE_XDR || device->kind == IBPIPE_SMI;
	bool can_run_sm =
		capabilities[device->kind] & RDMA_CORE_CAP_IB_SMI && device->kind != IBPIPE_SM_DISABLED;

	queries++;
	*attr = (struct ib_port_attr){
		.state = port->state,
		.phys_state =
			port->state == IB_PORT_DOWN ? IB_PORT_PHYS_STATE_POLLING : IB_PORT_PHYS_STATE_LINK_UP,
		.lid = port->lid,
		.lmc = port->lmc,
		.sm_lid = port->sm_lid,
		.sm_sl = port->sm_sl,
		.subnet_prefix = port->subnet_prefix,
		.gid_tbl_len = 1,
		.pkey_tbl_len = IBPIPE_N_P_KEYS,
		.active_width = device->kind == IBPIPE_SMI ? IB_WIDTH_1X : IB_WIDTH_4X,
		.active_speed = has_planes ? IB_SPEED_XDR : IB_SPEED_HDR,
		.max_mtu = IB_MTU_4096,
		.active_mtu = IB_MTU_4096,
		.port_cap_flags = can_run_sm ? 0 : IB_PORT_SM_DISABLED,
	};
	return 0;
}

static int get_port_immutable(struct ib_device *ib, u32 number, struct ib_port_immutable *immutable)
{
	enum ibpipe_kind kind = to_pipe_device(ib)->kind;

	*immutable = (struct ib_port_immutable){
		.pkey_tbl_len = IBPIPE_N_P_KEYS,
		.gid_tbl_len = 1,
		.core_cap_flags = capabilities[kind],
		.max_mad_size = kind == IBPIPE_OMNI_PATH ? OMNI_PATH_MAD_SIZE : IB_MGMT_MAD_SIZE,
	};
	return 0;
}

static int query_pkey(struct ib_device *ib, u32 number, u16 index, u16 *p_key)
{
	if (index >= IBPIPE_N_P_KEYS)
		return -EINVAL;
	queries++;
	*p_key = to_pipe_device(ib)->ports[number].settings.p_keys[index];
	return 0;
}

void pipe_port_get_gid(const struct pipe_port *port, union ib_gid *gid)
{
	gid->global.subnet_prefix = cpu_to_be64(port->settings.subnet_prefix);
	gid->global.interface_id = cpu_to_be64(port->settings.guid);
}

static int query_gid(struct ib_device *ib, u32 number, int index, union ib_gid *gid)
{
	queries++;
	pipe_port_get_gid(&to_pipe_device(ib)->ports[number], gid);
	return 0;
}

static int modify_port(struct ib_device *ib, u32 number, int mask, struct ib_port_modify *changes)
{
	return 0;
}

/*
 * The core offers this every MAD that arrives, and every directed route of no hops. The firmware answers the
 * local Gets at once. SMInfo is answered only if a subnet manager runs on the port.
 */
static int process_mad(struct ib_device *ib, int flags, u32 number, const struct ib_wc *wc,
		       const struct ib_grh *grh, const struct ib_mad *request, struct ib_mad *reply,
		       size_t *reply_size, u16 *p_key_index)
{
	const struct ib_mad_hdr *header = &request->mad_hdr;
	struct ibpipe_packet packet = {
		.kind = IBPIPE_LOCAL,
		.port = number,
		.lid = be16_to_cpu(IB_LID_PERMISSIVE),
	};

	if (header->mgmt_class != IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE || header->method != IB_MGMT_METHOD_GET)
		return IB_MAD_RESULT_SUCCESS;
	memcpy(packet.mad, request, sizeof(packet.mad));
	if (!pipe_ask_firmware(to_pipe_device(ib), &packet))
		return IB_MAD_RESULT_FAILURE;
	memcpy(reply, packet.mad, sizeof(packet.mad));
	if (header->attr_id == IB_SMP_ATTR_SM_INFO && (reply->mad_hdr.status & ~IB_SMP_DIRECTION))
		return IB_MAD_RESULT_SUCCESS;
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

static const struct ib_device_ops device_ops = {
	.owner = THIS_MODULE,
	.query_device = query_device,
	.query_port = query_port,
	.get_port_immutable = get_port_immutable,
	.query_pkey = query_pkey,
	.query_gid = query_gid,
	.modify_port = modify_port,
	.process_mad = process_mad,
};

int pipe_device_register(struct pipe_device *device, const struct ibpipe_identity *identity)
{
	int r;

	if (device->registered || identity->kind >= ARRAY_SIZE(capabilities) || !identity->n_ports ||
	    identity->n_ports > IBPIPE_MAX_PORTS || identity->name[IBPIPE_NAME_SIZE - 1])
		return -EINVAL;
	device->kind = identity->kind;
	device->ib.node_type = RDMA_NODE_IB_CA;
	device->ib.node_guid = cpu_to_be64(identity->node_guid);
	device->ib.phys_port_cnt = identity->n_ports;
	device->ib.num_comp_vectors = 1;
	if (device->kind == IBPIPE_SMI)
		device->ib.type = RDMA_DEVICE_TYPE_SMI;
	ib_set_device_ops(&device->ib, &device_ops);
	ib_set_device_ops(&device->ib, &pipe_queue_ops);

	/* With no DMA device, the core passes kernel addresses in its work requests. */
	r = ib_register_device(&device->ib, identity->name, NULL);
	device->registered = r == 0;
	return r;
}

/* Events make the core read the port again, and renew what it has cached. */
static void raise_event(struct pipe_device *device, u32 number, enum ib_event_type type)
{
	struct ib_event event = { .device = &device->ib, .element.port_num = number, .event = type };

	ib_dispatch_event(&event);
}

int pipe_device_set_port(struct pipe_device *device, const struct ibpipe_port *settings)
{
	u32 number = settings->number;
	struct ibpipe_port old;

	if (!number || number > (device->registered ? device->ib.phys_port_cnt : IBPIPE_MAX_PORTS))
		return -EINVAL;
	old = device->ports[number].settings;
	device->ports[number].settings = *settings;
	if (!device->registered)
		return 0;

	if (old.state != settings->state)
		raise_event(device, number,
			    settings->state == IB_PORT_ACTIVE ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR);
	if (old.lid != settings->lid || old.lmc != settings->lmc)
		raise_event(device, number, IB_EVENT_LID_CHANGE);
	if (old.sm_lid != settings->sm_lid || old.sm_sl != settings->sm_sl)
		raise_event(device, number, IB_EVENT_CLIENT_REREGISTER);
	if (old.guid != settings->guid || old.subnet_prefix != settings->subnet_prefix)
		raise_event(device, number, IB_EVENT_GID_CHANGE);
	if (memcmp(old.p_keys, settings->p_keys, sizeof(old.p_keys)))
		raise_event(device, number, IB_EVENT_PKEY_CHANGE);
	return 0;
}
