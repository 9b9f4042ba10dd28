/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The seam between an engine and a port. <madfsm/umad.h> and <netdisc/sim.h> make transports; a program needs
 * the operations below only to write one of its own.
 */
#pragma once

#include <madfsm/base.h>

MADFSM_BEGIN_DECLS

enum {
	MADFSM_MAD_SIZE = 256,
	MADFSM_MAX_FDS = 2,                  /* XDR adapters put SMPs and GMPs on separate devices */
	MADFSM_MAX_MESSAGE_SIZE = 256 << 20, /* of a reassembled RMPP message */
	MADFSM_DEVICE_NAME_SIZE = 64,
	MADFSM_PERMISSIVE_LID = 0xffff,
	MADFSM_MAX_UNICAST_LID = 0xbfff,
};

#define MADFSM_GSI_Q_KEY 0x80010000U
#define MADFSM_NEVER INT64_MAX

/* The far end of a LID-routed MAD. Numbers are in host order. */
struct madfsm_address {
	uint16_t lid;
	uint16_t p_key; /* of the local port's table; 0 for the default one, a full member's first */
	uint32_t qp;    /* 0 for the class's own */
	uint32_t q_key; /* 0 for the well-known one */
	uint8_t sl;
	uint8_t path_bits;
	bool has_grh;      /* whether the members from here to the GID count */
	uint8_t gid_index; /* of the local GID */
	uint8_t hop_limit;
	uint8_t traffic_class;
	uint32_t flow_label;
	struct madfsm_gid gid;
	/*
	 * The GUID of the port that has this LID (on a switch, of port 0), or 0. If the local port requires a
	 * GRH and the address has none, the engine makes one from this. Requests to the SA do not need it.
	 */
	uint64_t port_guid;
	uint64_t reserved[1];
};

enum madfsm_local_port_kind {
	MADFSM_LOCAL_PORT_INFINIBAND,
	/* An SR-IOV function of this host, or an InfiniBand port that requires a GRH, as one in a VM does. */
	MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION,
	/* An XDR port, whose QP0 is on a separate SMI device. If n_planes is 0, that device is missing. */
	MADFSM_LOCAL_PORT_MULTI_PLANE,
	/* Any port whose link layer is not InfiniBand: RoCE, iWARP or an unknown one. */
	MADFSM_LOCAL_PORT_ETHERNET,
	MADFSM_LOCAL_PORT_OMNI_PATH,
};

/* A local port, as its subnet manager last left it. */
struct madfsm_local_port {
	char device[MADFSM_DEVICE_NAME_SIZE];
	uint64_t guid;
	uint64_t subnet_prefix;
	uint16_t lid;
	uint16_t sm_lid; /* 0 if no manager has configured the port */
	uint8_t number;  /* on an adapter, this is also the first hop of every directed route */
	uint8_t lmc;
	uint8_t sm_sl;
	uint8_t state; /* MADFSM_PORT_STATE_* */
	bool grh_required;
	uint64_t : 0;      /* programs built before the next members existed may leave this padding unset */
	uint16_t kind;     /* MADFSM_LOCAL_PORT_* */
	uint16_t plane;    /* the plane that SMPs travel on, from 1; 0 if there is none or none was chosen */
	uint16_t n_planes; /* 0 for a port without planes */
	uint64_t reserved[3];
};

/* A management class, and the methods of it that a program serves. */
struct madfsm_service {
	uint8_t mgmt_class;
	uint8_t class_version;
	uint32_t oui;        /* for the vendor classes 0x30 to 0x4f */
	uint64_t methods[2]; /* method N is bit N % 64 of methods[N / 64] */
	uint64_t reserved[2];
};

/* A message and its far end. */
struct madfsm_packet {
	const void *mad; /* more than one MAD's worth only with RMPP: the headers once, then all the data */
	size_t size;
	struct madfsm_address address; /* on sending, qp and q_key are filled in */
	unsigned timeout_ms;           /* on sending: how long a reply is wanted, or 0 if none is */
	int error; /* on receiving: a negative errno if this is no reply, but the header of a failed send */
	uint64_t reserved[2];
};

struct madfsm_transport;

/* None of these blocks. From any of them, -ENODEV says that the device has gone. */
struct madfsm_transport_ops {
	/* May overwrite the upper half of a request's transaction ID. */
	int (*send)(struct madfsm_transport *transport, const struct madfsm_packet *packet);

	/*
	 * Fails with -EAGAIN if nothing waits. The bytes are the transport's, and last until
	 * the next receive.
	 */
	int (*receive)(struct madfsm_transport *transport, struct madfsm_packet *ret);

	/* Stores the descriptors that become readable when a message waits, and returns how many. */
	int (*get_fds)(struct madfsm_transport *transport, int fds[MADFSM_MAX_FDS]);

	/* A monotonic clock. */
	int64_t (*get_time_us)(struct madfsm_transport *transport);

	/* Reads the port's present state. */
	int (*get_port)(struct madfsm_transport *transport, struct madfsm_local_port *ret);

	void (*free)(struct madfsm_transport *transport);

	/* The rest may be NULL. */

	/* Has requests of this class delivered from now on, also after a reopen. */
	int (*serve)(struct madfsm_transport *transport, const struct madfsm_service *service);

	/* Closes the port and opens it again, forgetting all sends. */
	int (*reopen)(struct madfsm_transport *transport, struct madfsm_error *error);

	/*
	 * For a simulation: how many real microseconds the loop may sleep, or MADFSM_NEVER, given that the
	 * engine must run when the clock reaches @wake_us, which may be MADFSM_NEVER. A transport that has no
	 * descriptor to offer may itself wait here for a message, for a few milliseconds at most.
	 */
	int64_t (*get_sleep_us)(struct madfsm_transport *transport, int64_t wake_us);

	/* For a simulation: a dispatch found nothing to do before @wake_us, so a virtual clock may jump. */
	void (*idle)(struct madfsm_transport *transport, int64_t wake_us);

	void (*reserved[6])(void);
};

/* The first member of a transport's own struct. */
struct madfsm_transport {
	const struct madfsm_transport_ops *ops;
};

MADFSM_END_DECLS
