/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The interface of /dev/ibpipe, which lets a program play an InfiniBand adapter.
 *
 * Each open file is one RDMA device. IBPIPE_SET_PORT describes its ports, IBPIPE_REGISTER makes it appear,
 * and closing the file removes it. A read takes one packet that the kernel has sent; a write delivers one.
 */
#pragma once

#include <linux/ioctl.h>
#include <linux/types.h>

enum {
	IBPIPE_MAX_PORTS = 8,
	IBPIPE_N_P_KEYS = 128,
	IBPIPE_MAD_SIZE = 256,
	IBPIPE_GID_SIZE = 16,
	IBPIPE_NAME_SIZE = 64,
};

enum ibpipe_kind {
	IBPIPE_PHYSICAL,    /* has QP0 and QP1 */
	IBPIPE_VIRTUAL,     /* has no QP0, sets IsSMDisabled, and needs a GRH on every send */
	IBPIPE_OMNI_PATH,   /* has both, and its link layer also reads "InfiniBand" */
	IBPIPE_XDR,         /* the main device of a multi-plane adapter: has no QP0, and sets IsSMDisabled */
	IBPIPE_SMI,         /* the other device of such an adapter: has only QP0, and a port for each plane */
	IBPIPE_SM_DISABLED, /* has QP0 and QP1, but sets IsSMDisabled */
	IBPIPE_NO_QP0,      /* has no QP0 and sets IsSMDisabled, but is not XDR and needs no GRH */
};

struct ibpipe_identity {
	char name[IBPIPE_NAME_SIZE];
	__u64 node_guid;
	__u32 kind;
	__u32 n_ports;
};

struct ibpipe_port {
	__u64 guid;
	__u64 subnet_prefix;
	__u16 lid;
	__u16 sm_lid;
	__u16 p_keys[IBPIPE_N_P_KEYS];
	__u8 number;
	__u8 lmc;
	__u8 sm_sl;
	__u8 state; /* as in PortInfo */
};

enum ibpipe_packet_kind {
	IBPIPE_WIRE,          /* travels over the port's cable */
	IBPIPE_LOCAL,         /* an SMP for the adapter's own firmware, or its answer */
	IBPIPE_LOCAL_FAILURE, /* written when the firmware has no answer */
};

/* The address is always that of the far end. */
struct ibpipe_packet {
	__u8 kind;
	__u8 port;
	__u8 qp;
	__u8 sl;
	__u16 lid;
	__u16 p_key_index;
	__u8 has_grh;
	__u8 gid[IBPIPE_GID_SIZE];
	__u8 mad[IBPIPE_MAD_SIZE];
};

#define IBPIPE_SET_PORT _IOW('i', 1, struct ibpipe_port)
#define IBPIPE_REGISTER _IOW('i', 2, struct ibpipe_identity)
