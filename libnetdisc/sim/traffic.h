/* SPDX-License-Identifier: BSD-2-Clause */
/* Open ports, the messages on their way to them, and the agents that answer requests. */
#pragma once

#include "model.h"

/* An open port. */
struct sim_local {
	struct madfsm_transport transport;
	struct netdisc_sim *sim;
	struct sim_place place;
	unsigned device_number;
	uint32_t agent; /* the upper half of its transaction IDs */
	bool gone;
	bool has_read; /* since it was last idle */
	bool deaf;     /* its engine no longer reads, so waiting messages must not hold up the clock */
	GArray *services;
	GHashTable *pending; /* the messages that will end its requests, by key */
	GQueue ready;
	struct sim_message *received;
	int64_t wake_us;
	uint64_t idle_at; /* the simulator's activity when it was last idle */
};

struct sim_message {
	uint64_t key; /* of the request that it ends, or 0 */
	struct sim_local *to;
	GSequenceIter *position;
	int64_t due_us;
	bool in_transit;
	struct madfsm_packet packet;
	uint8_t bytes[];
};

/* A request at the node that it has reached. */
struct sim_request {
	struct netdisc_sim *sim;
	const struct madfsm_mad_header *header; /* of a whole MAD */
	const struct madfsm_address *address;
	struct sim_port *from, *arrival;
	unsigned hops;
	GByteArray *reply; /* at first one MAD, with its headers and no data */
};

/* An agent returns the status of its reply, or NO_ANSWER. */
enum { NO_ANSWER = -1 };

static inline bool class_is_smp(uint8_t mgmt_class)
{
	return mgmt_class == MADFSM_CLASS_SMP || mgmt_class == MADFSM_CLASS_SMP_DIRECTED;
}

/* The kernel tells pending requests apart by class and transaction ID. */
static inline uint64_t header_get_key(const struct madfsm_mad_header *header)
{
	return (uint64_t)(madfsm_mad_header_get_mgmt_class(header) + 1) << 32 |
	       (uint32_t)madfsm_mad_header_get_transaction_id(header);
}

int sim_answer_smp(const struct sim_request *request);
int sim_answer_sa(const struct sim_request *request);
int sim_answer_perf(const struct sim_request *request);
int sim_answer_mlnx(const struct sim_request *request);

/* route.c. These set the request's arrival, which stays NULL if it gets nowhere, and its hops. */
void sim_route_directed(struct sim_request *request);
void sim_route_by_lid(struct sim_request *request);

/* Whether the tables lead back from the arrival of a request that was routed by LID. */
bool sim_reply_finds_way(const struct sim_request *request);

/*
 * exchange.c: carries a packet that the local port has accepted, and schedules its answer or its timeout. The
 * packet is at least one MAD long.
 */
void sim_carry(struct sim_local *local, const struct madfsm_packet *packet);

/* clock.c */
struct sim_message *sim_schedule(struct sim_local *to, const struct madfsm_packet *packet, int64_t due_us);
void sim_unschedule(struct sim_message *message);
void sim_forget_messages(struct sim_local *local);

/* Moves the clock on by @delay_us, and delivers what is then due. */
void sim_advance(struct netdisc_sim *sim, int64_t delay_us);

/* Accounts for the host's work. A real clock has moved on by itself, so only a virtual one is advanced. */
void sim_spend(struct netdisc_sim *sim, int64_t cost_us);
void sim_set_real_time(struct netdisc_sim *sim, bool real_time);
int64_t sim_get_sleep_us(struct madfsm_transport *transport, int64_t wake_us);
void sim_idle(struct madfsm_transport *transport, int64_t wake_us);

/* transport.c: fails the open ports whose device is no longer there. */
void sim_check_devices(struct netdisc_sim *sim);

/* The open port on @port that serves this request, or NULL. */
struct sim_local *sim_find_server(const struct netdisc_sim *sim, const struct sim_port *port,
				  const void *mad);

/* The open port on @port that this response is addressed to, or NULL. */
struct sim_local *sim_find_client(const struct netdisc_sim *sim, const struct sim_port *port,
				  const void *mad);
