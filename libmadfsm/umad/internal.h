/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of the umad transport share. */
#pragma once

#include "../common.h"
#include "../engine/frame.h"
#include "ports.h"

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
	unsigned count; /* of the entries read so far */
	bool is_whole;
};

struct umad_transport {
	struct madfsm_transport transport;
	struct madfsm_transport_ops adapted_ops; /* see ibsim_adapt() */
	struct candidate chosen; /* as when it was opened, with what the probes have learned */
	enum { GRH_UNKNOWN, GRH_AWAITS_LID, GRH_KNOWN } grh; /* whether chosen.port.grh_required is settled */
	unsigned flags;
	struct device gsi, smi; /* smi is open only where QP0 has a device of its own */
	int gsi_error;          /* what GMPs fail with if a plane does without its main device; else 0 */
	bool needs_gsi;         /* once the main device has been open, a reopen requires it */
	bool smi_first;         /* the next receive tries smi before gsi */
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

static inline bool port_has_lid(const struct madfsm_local_port *port)
{
	return port->lid && port->lid <= MADFSM_MAX_UNICAST_LID;
}

/* agents.c */
int agent_register(struct device *device, const struct madfsm_service *service, struct agent **ret);
int agent_choose(struct device *device, const struct madfsm_packet *packet, int64_t now_us,
		 struct agent **ret, unsigned *timeout_ms);
void agent_note_answer(struct device *device, uint32_t id);
bool agent_any_waits(const struct device *device);
bool agent_serves(const struct device *device, const struct madfsm_service *service);

/* explain.c. Each writes a message, and returns the error to pass on. */
int explain_unreadable(const struct madfsm_local_port *port, int cause, struct madfsm_error *error);
int explain_open(const char *device, unsigned number, int cause, struct madfsm_error *error);
int explain_no_smi_device(const struct madfsm_local_port *port, struct madfsm_error *error);
int explain_no_qp0(const struct candidate *candidate, struct madfsm_error *error);
int explain_no_qp1(const struct madfsm_local_port *port, struct madfsm_error *error);

/* ibsim.c. Whether an open port is simulated by ibsim, and if so, replacing some of its operations. */
bool ibsim_is_behind(const struct umad_transport *umad);
void ibsim_adapt(struct umad_transport *umad);

/* open.c. transport_open() opens umad->chosen by the steps before it. */
struct umad_transport *transport_new(unsigned flags);
int transport_open_main(struct umad_transport *umad, struct madfsm_error *error);
int transport_find_qp1(struct umad_transport *umad, struct madfsm_error *error);
int transport_find_qp0(struct umad_transport *umad, struct madfsm_error *error);
int transport_open(struct umad_transport *umad, struct madfsm_error *error);
void transport_close(struct umad_transport *umad);

/* p-keys.c */

/* Returns the P_Key at @index. Fails with -ENOENT past the table's end. */
int p_keys_get(struct umad_transport *umad, unsigned index);

/* Returns the partition's index, of full membership if the port has that. Fails with -ENOENT. */
int p_keys_find(struct umad_transport *umad, uint16_t p_key);

/* p_keys_check() drops the copy of the table if the table has changed. p_keys_forget() always drops it. */
void p_keys_check(struct umad_transport *umad);
void p_keys_forget(struct umad_transport *umad);

/* probe.c */

/*
 * Settles chosen.port.grh_required, or puts that off if the port has no LID to send the probe to. Fails as a
 * send does, and may then be tried again.
 */
int probe_grh(struct umad_transport *umad);

/* transport.c */
extern const struct madfsm_transport_ops umad_transport_ops;
int transport_write(struct umad_transport *umad, const struct madfsm_packet *packet);
