/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the umad transport share. */
#pragma once

#include "../common.h"
#include "../engine/frame.h"

#include <madfsm/umad.h>

#include <errno.h>
#include <infiniband/umad.h>
#include <sys/param.h>

/* A registration with the kernel for one class. */
struct agent {
	struct madfsm_service service;
	uint32_t id;
	unsigned waiting; /* sends for which the kernel still awaits an answer */
	int64_t waiting_until_us;
};

/* One open umad device. */
struct device {
	int port_id; /* negative while closed */
	struct agent agents[UMAD_CA_MAX_AGENTS];
	unsigned n_agents;
};

struct p_keys {
	uint16_t *table;
	unsigned size;
};

struct umad_transport {
	struct madfsm_transport transport;
	struct madfsm_transport_ops adapted_ops; /* see ibsim_adapt() */
	struct madfsm_local_port port;           /* as when it was chosen */
	unsigned flags;
	struct device gsi, smi; /* smi is open only where QP0 has a device of its own */
	bool smi_first;         /* to be read next */
	struct p_keys p_keys;
	struct madfsm_service served[UMAD_CA_MAX_AGENTS];
	unsigned n_served;
	struct buffer {
		struct ib_user_mad *umad;
		size_t room; /* for the message */
	} incoming, outgoing;
};

static inline struct umad_transport *umad_of(struct madfsm_transport *transport)
{
	return (struct umad_transport *)transport;
}

static inline struct device *device_for(struct umad_transport *umad, uint8_t mgmt_class)
{
	return class_is_smp(mgmt_class) && umad->smi.port_id >= 0 ? &umad->smi : &umad->gsi;
}

/* agents.c */
int agent_register(struct device *device, const struct madfsm_service *service, struct agent **ret);
int agent_choose(struct device *device, const struct madfsm_packet *packet, int64_t now_us,
		 struct agent **ret, unsigned *timeout_ms);
void agent_note_answer(struct device *device, uint32_t id);
bool agent_any_waits(const struct device *device);
bool agent_serves(const struct device *device, const struct madfsm_service *service);

/* ports.c. @p_keys may be NULL */
int port_read(const char *device, unsigned number, struct madfsm_local_port *ret, struct p_keys *p_keys);

/* Opens a port by one of libibumad's calls. Returns its id, or a negative errno. */
int port_open(int (*open_port)(const char *, int), const char *device, unsigned number);

/*
 * Opens the device that has QP0 for this port, if that is another one. Returns its id, or a negative errno.
 */
int port_open_separate_smi(const struct madfsm_local_port *port);

/* open.c */
int transport_open(struct umad_transport *umad, struct madfsm_error *error);
void transport_close(struct umad_transport *umad);

/* ibsim.c. Replaces some operations of an open transport if its port is simulated by ibsim. */
void ibsim_adapt(struct umad_transport *umad);

/* transport.c */
extern const struct madfsm_transport_ops umad_transport_ops;
