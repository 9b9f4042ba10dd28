/* SPDX-License-Identifier: BSD-2-Clause */
/* Sends and receives through an open port. */
#include "internal.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_P_KEY = 0xffff, RMPP_RETRIES = 3, KEPT_ROOM = 1 << 16 };

static int64_t get_time_us(struct madfsm_transport *transport)
{
	struct timespec now;

	(void)transport;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int get_port(struct madfsm_transport *transport, struct madfsm_local_port *ret)
{
	struct umad_transport *umad = umad_of(transport);

	p_keys_check(umad);
	if (umad->grh == GRH_AWAITS_LID)
		probe_grh(umad);
	return candidate_read(&umad->chosen, ret);
}

/* Grows the buffer to @size. It also shrinks a buffer that one large table has left oversized. */
static int make_room(struct buffer *buffer, size_t size)
{
	size = MAX(size, MADFSM_MAD_SIZE);
	if (size <= buffer->room && buffer->room <= MAX(size, KEPT_ROOM))
		return 0;

	struct ib_user_mad *umad = realloc(buffer->umad, sizeof *umad + size);
	if (!umad)
		return size <= buffer->room ? 0 : -ENOMEM;
	*buffer = (struct buffer){ umad, size };
	return 0;
}

/* Returns the index of the address's P_Key. A port outside the default partition uses its first one. */
static int choose_p_key(struct umad_transport *umad, const struct madfsm_address *address)
{
	int index = address->qp ? p_keys_find(umad, address->p_key ?: DEFAULT_P_KEY) : 0;

	if (index != -ENOENT)
		return index;
	if (!address->p_key)
		return 0;
	/* The port may have joined the partition since its table was read. */
	p_keys_forget(umad);
	index = p_keys_find(umad, address->p_key);
	return index == -ENOENT ? -EINVAL : index;
}

static int write_address(struct umad_transport *umad, const struct madfsm_address *address,
			 ib_mad_addr_t *out)
{
	int index = choose_p_key(umad, address);

	if (index < 0)
		return index;
	*out = (ib_mad_addr_t){
		.qpn = htobe32(address->qp),
		.qkey = htobe32(address->q_key),
		.lid = htobe16(address->lid),
		.sl = address->sl,
		.path_bits = address->path_bits,
		.grh_present = address->has_grh,
		.gid_index = address->gid_index,
		.hop_limit = address->hop_limit,
		.traffic_class = address->traffic_class,
		.flow_label = htobe32(address->flow_label),
		.pkey_index = (uint16_t)index,
	};
	memcpy(out->gid, address->gid.raw, sizeof out->gid);
	return 0;
}

static struct madfsm_address read_address(struct umad_transport *umad, const ib_mad_addr_t *in)
{
	int p_key = p_keys_get(umad, in->pkey_index);
	struct madfsm_address address = {
		.lid = be16toh(in->lid),
		.p_key = (uint16_t)MAX(p_key, 0),
		.qp = be32toh(in->qpn),
		.sl = in->sl,
		.path_bits = in->path_bits,
		.has_grh = in->grh_present,
		.gid_index = in->gid_index,
		.hop_limit = in->hop_limit,
		.traffic_class = in->traffic_class,
		.flow_label = be32toh(in->flow_label),
	};

	memcpy(address.gid.raw, in->gid, sizeof address.gid.raw);
	return address;
}

/* The kernel says EIO once the device has been removed. */
static int last_error(void)
{
	return errno == EIO || errno == ENXIO ? -ENODEV : -(errno ?: ECOMM);
}

int transport_write(struct umad_transport *umad, const struct madfsm_packet *packet)
{
	uint8_t mgmt_class = frame_get_class(packet->mad);
	struct device *device = device_for(umad, mgmt_class);
	struct agent *agent;
	unsigned timeout_ms;

	if (device->port_id < 0)
		return umad->gsi_error ?: -ENODEV;
	if (class_is_smp(mgmt_class) && umad->flags & MADFSM_UMAD_NO_SMP)
		return -EPROTONOSUPPORT;

	int r = make_room(&umad->outgoing, packet->size);
	if (r < 0)
		return r;

	struct ib_user_mad *out = memset(umad->outgoing.umad, 0, sizeof *out);
	r = write_address(umad, &packet->address, &out->addr)
		    ?: agent_choose(device, packet, get_time_us(&umad->transport), &agent, &timeout_ms);
	if (r < 0)
		return r;
	memcpy(umad_get_mad(out), packet->mad, packet->size);

	/* The engine repeats requests itself. Only the segments of a long answer are left to the kernel. */
	int retries = !timeout_ms && packet->size != MADFSM_MAD_SIZE ? RMPP_RETRIES : 0;
	errno = 0;
	if (umad_send(device->port_id, (int)agent->id, out, (int)packet->size, (int)timeout_ms, retries) == 0)
		return 0;
	r = last_error();
	if (timeout_ms)
		agent_note_answer(device, agent->id);
	return r;
}

/* An SMP of no hops is handed to the firmware inside write(), which fails if the firmware refuses it. */
static bool is_for_firmware(const union frame *frame)
{
	return frame_get_class(frame) == MADFSM_CLASS_SMP_DIRECTED &&
	       !madfsm_dr_smp_get_hop_count(&frame->dr);
}

static int send_packet(struct madfsm_transport *transport, const struct madfsm_packet *packet)
{
	struct umad_transport *umad = umad_of(transport);
	int r = transport_write(umad, packet);

	if (r != -EINVAL)
		return r;
	/* After a refusal the engine reads the port again, and repeats the send if a GRH was missing. */
	if (!packet->address.has_grh)
		probe_grh(umad);
	/* A port that requires a GRH is a virtual function, whose firmware usually serves no QP0. */
	else if (umad->chosen.port.grh_required && is_for_firmware(packet->mad))
		return -EPROTONOSUPPORT;
	return r;
}

/* Returns the message's length. One that does not fit stays queued, and the kernel says how long it is. */
static int read_message(struct device *device, struct buffer *buffer)
{
	for (size_t size = MADFSM_MAD_SIZE;;) {
		int r = make_room(buffer, size), length = (int)buffer->room;

		if (r < 0)
			return r;
		errno = 0;
		if (umad_recv(device->port_id, buffer->umad, &length, 0) >= 0)
			return MIN(length, (int)buffer->room);
		if (errno != ENOSPC)
			return last_error();
		size = buffer->umad->length - umad_size();
		if (size <= buffer->room || size > INT32_MAX)
			return -EPROTO;
	}
}

static int receive_from(struct umad_transport *umad, struct device *device, struct madfsm_packet *ret)
{
	int length = device->port_id < 0 ? -EAGAIN : read_message(device, &umad->incoming);

	if (length < 0)
		return length;

	struct ib_user_mad *in = umad->incoming.umad;
	const union frame *frame = umad_get_mad(in);
	*ret = (struct madfsm_packet){
		.mad = frame,
		.size = length,
		.address = read_address(umad, &in->addr),
		.error = length > MADFSM_MAX_MESSAGE_SIZE ? -EMSGSIZE : -umad_status(in),
	};
	if (ret->error || madfsm_mad_header_get_response(&frame->header))
		agent_note_answer(device, in->agent_id);
	return 0;
}

static int receive_packet(struct madfsm_transport *transport, struct madfsm_packet *ret)
{
	struct umad_transport *umad = umad_of(transport);

	umad->smi_first = !umad->smi_first;

	int r = receive_from(umad, umad->smi_first ? &umad->smi : &umad->gsi, ret);
	return r == -EAGAIN ? receive_from(umad, umad->smi_first ? &umad->gsi : &umad->smi, ret) : r;
}

static int get_fds(struct madfsm_transport *transport, int fds[MADFSM_MAX_FDS])
{
	const struct umad_transport *umad = umad_of(transport);
	int count = 0;

	if (umad->gsi.port_id >= 0)
		fds[count++] = umad_get_fd(umad->gsi.port_id);
	if (umad->smi.port_id >= 0)
		fds[count++] = umad_get_fd(umad->smi.port_id);
	return count;
}

static int serve(struct madfsm_transport *transport, const struct madfsm_service *service)
{
	struct umad_transport *umad = umad_of(transport);
	struct device *device = device_for(umad, service->mgmt_class);
	struct agent *agent;

	if (device->port_id < 0)
		return umad->gsi_error ?: -ENODEV;
	if (agent_serves(device, service))
		return 0;

	int r = umad->n_served < UMAD_CA_MAX_AGENTS ? agent_register(device, service, &agent) : -EMFILE;
	if (r < 0)
		return r == -EINVAL ? -EADDRINUSE : r;
	umad->served[umad->n_served++] = *service;
	return 0;
}

static int reopen(struct madfsm_transport *transport, struct madfsm_error *error)
{
	struct umad_transport *umad = umad_of(transport);
	const struct candidate before = umad->chosen;

	/* The devices of an adapter return one by one, so a port that had both waits for both. */
	umad->needs_gsi |= umad->gsi.port_id >= 0;
	transport_close(umad);

	int r = choice_find_again(&umad->chosen, umad->flags, error) ?: transport_open(umad, error);
	/* A replacement that does not open must not hide the original port, which may still return. */
	if (r < 0)
		umad->chosen = before;
	return r;
}

static void free_transport(struct madfsm_transport *transport)
{
	struct umad_transport *umad = umad_of(transport);

	transport_close(umad);
	free(umad->p_keys.table);
	free(umad->incoming.umad);
	free(umad->outgoing.umad);
	free(umad);
}

const struct madfsm_transport_ops umad_transport_ops = {
	.send = send_packet,
	.receive = receive_packet,
	.get_fds = get_fds,
	.get_time_us = get_time_us,
	.get_port = get_port,
	.free = free_transport,
	.serve = serve,
	.reopen = reopen,
};
