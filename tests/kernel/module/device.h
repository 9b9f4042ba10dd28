/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the module share. It is for the QEMU guest only: never load it on a real machine. */
#pragma once

#include "ibpipe.h"

#include <rdma/ib_mad.h>
#include <rdma/ib_verbs.h>

struct pipe_qp;

struct pipe_port {
	struct ibpipe_port settings;
	struct pipe_qp *qps[2]; /* QP0 and QP1, or NULL */
};

struct pipe_device {
	struct ib_device ib;
	enum ibpipe_kind kind;
	bool registered;
	struct pipe_port ports[IBPIPE_MAX_PORTS + 1]; /* by number */

	spinlock_t lock;        /* guards the lists and queues of the device */
	struct list_head sent;  /* the packets that the program has yet to read */
	wait_queue_head_t wait; /* is woken by a sent packet, a new receive buffer and a local answer */

	struct mutex firmware;       /* lets one local SMP through at a time */
	struct ibpipe_packet *local; /* the local SMP that awaits its answer, or NULL */
	bool closing;
};

static inline struct pipe_device *to_pipe_device(struct ib_device *ib)
{
	return container_of(ib, struct pipe_device, ib);
}

/* device.c */
int pipe_device_register(struct pipe_device *device, const struct ibpipe_identity *identity);
int pipe_device_set_port(struct pipe_device *device, const struct ibpipe_port *settings);
void pipe_port_get_gid(const struct pipe_port *port, union ib_gid *gid);

/* queues.c */
extern const struct ib_device_ops pipe_queue_ops;

/* Hands a packet from the wire to the QP that it names. */
int pipe_deliver(struct pipe_device *device, const struct ibpipe_packet *packet);

/* file.c: queues a copy of @packet for the program. */
int pipe_send(struct pipe_device *device, const struct ibpipe_packet *packet);

/* Sends a local SMP and sleeps until the answer has replaced it. Returns whether there was one. */
bool pipe_ask_firmware(struct pipe_device *device, struct ibpipe_packet *packet);
