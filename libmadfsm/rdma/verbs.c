/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns a path into the attributes of an address handle or a queue pair. */
#include <madfsm/rdma.h>

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum { FULL_MEMBER = 0x8000, MAX_ACK_TIMEOUT = 31 };

/* The local end of a path. */
struct source {
	struct ibv_device_attr device;
	struct ibv_port_attr port;
	uint8_t port_number, gid_index;
};

/* What a queue pair keeps once for the primary path and once for the alternate. */
struct leg {
	struct ibv_ah_attr address;
	uint16_t p_key_index;
	uint8_t timeout;
	enum ibv_mtu mtu;
};

static bool find_gid(struct ibv_context *context, const struct madfsm_gid *wanted, struct source *source)
{
	for (int index = 0; index < source->port.gid_tbl_len && index <= UINT8_MAX; index++) {
		union ibv_gid gid;

		if (ibv_query_gid(context, source->port_number, index, &gid) == 0 &&
		    memcmp(gid.raw, wanted->raw, sizeof gid.raw) == 0) {
			source->gid_index = (uint8_t)index;
			return true;
		}
	}
	return false;
}

static int find_source(struct ibv_context *context, const struct madfsm_path_record *path,
		       struct source *source, struct madfsm_error *error)
{
	struct madfsm_gid gid = madfsm_path_record_get_sgid(path);
	int r = ibv_query_device(context, &source->device);

	for (unsigned number = 1; r == 0 && number <= source->device.phys_port_cnt; number++) {
		source->port_number = (uint8_t)number;
		r = ibv_query_port(context, source->port_number, &source->port);
		if (r == 0 && find_gid(context, &gid, source))
			return 0;
	}
	if (r != 0) {
		errno = r;
		return madfsm_error_set(error, -r, "cannot query the adapter: %m");
	}
	return madfsm_error_set(error, -EADDRNOTAVAIL, "the path does not start at a port of this adapter");
}

static bool needs_grh(const struct madfsm_path_record *path, const struct ibv_port_attr *port)
{
	struct madfsm_gid from = madfsm_path_record_get_sgid(path), to = madfsm_path_record_get_dgid(path);

	return madfsm_path_record_get_hop_limit(path) > 1 ||
	       madfsm_gid_get_prefix(&from) != madfsm_gid_get_prefix(&to) ||
	       port->flags & IBV_QPF_GRH_REQUIRED || port->link_layer == IBV_LINK_LAYER_ETHERNET;
}

static int make_address(struct ibv_context *context, const struct madfsm_path_record *path,
			struct source *source, struct ibv_ah_attr *ret, struct madfsm_error *error)
{
	int r = find_source(context, path, source, error);

	if (r < 0)
		return r;

	unsigned slid = madfsm_path_record_get_slid(path), lmc_mask = (1U << source->port.lmc) - 1;
	if (source->port.link_layer != IBV_LINK_LAYER_ETHERNET && (slid & ~lmc_mask) != source->port.lid)
		return madfsm_error_set(
			error, -EADDRNOTAVAIL,
			"the path starts at LID %u, but the port now has LID %u: query it again", slid,
			source->port.lid);
	*ret = (struct ibv_ah_attr){
		.dlid = madfsm_path_record_get_dlid(path),
		.sl = madfsm_path_record_get_sl(path),
		.src_path_bits = (uint8_t)(slid & lmc_mask),
		.static_rate = madfsm_path_record_get_rate(path),
		.port_num = source->port_number,
	};
	if (needs_grh(path, &source->port)) {
		struct madfsm_gid to = madfsm_path_record_get_dgid(path);

		ret->is_global = 1;
		ret->grh.sgid_index = source->gid_index;
		ret->grh.flow_label = madfsm_path_record_get_flow_label(path);
		ret->grh.hop_limit = madfsm_path_record_get_hop_limit(path);
		ret->grh.traffic_class = madfsm_path_record_get_tclass(path);
		memcpy(ret->grh.dgid.raw, to.raw, sizeof to.raw);
	}
	return 0;
}

int madfsm_rdma_init_ah_attr(struct ibv_context *context, const struct madfsm_path_record *path,
			     struct ibv_ah_attr *ret, struct madfsm_error *error)
{
	struct source source = { 0 };

	return make_address(context, path, &source, ret, error);
}

/* The record names the partition; whether this port is a full member of it is in the port's own table. */
static int find_p_key(struct ibv_context *context, uint8_t port, uint16_t p_key)
{
	int index = ibv_get_pkey_index(context, port, htobe16(p_key | FULL_MEMBER));

	return index >= 0 ? index : ibv_get_pkey_index(context, port, htobe16(p_key & (FULL_MEMBER - 1)));
}

/* All are powers of two: the wait covers the way there and back, plus the adapter's delay. */
static uint8_t ack_timeout(unsigned lifetime, unsigned ack_delay)
{
	unsigned longer = MAX(lifetime + 1, ack_delay);

	return (uint8_t)MIN(longer + 1, MAX_ACK_TIMEOUT);
}

static int make_leg(struct ibv_context *context, const struct madfsm_path_record *path, struct leg *leg,
		    struct madfsm_error *error)
{
	struct source source = { 0 };
	uint16_t p_key = madfsm_path_record_get_p_key(path);
	int r = make_address(context, path, &source, &leg->address, error);

	if (r < 0)
		return r;
	leg->mtu = madfsm_path_record_get_mtu(path);
	if (leg->mtu < IBV_MTU_256 || leg->mtu > IBV_MTU_4096)
		return madfsm_error_set(error, -EINVAL, "the path has the unknown MTU code %u", leg->mtu);

	int index = find_p_key(context, source.port_number, p_key);
	if (index < 0)
		return madfsm_error_set(error, -ENOKEY,
					"port %u is not in the path's partition, P_Key 0x%04x",
					source.port_number, p_key);
	leg->p_key_index = (uint16_t)index;
	leg->timeout =
		ack_timeout(madfsm_path_record_get_packet_life_time(path), source.device.local_ca_ack_delay);
	return 0;
}

static int mask_for(enum ibv_qp_state state, bool has_alternate)
{
	switch (state) {
	case IBV_QPS_INIT:
		return IBV_QP_PKEY_INDEX | IBV_QP_PORT;
	case IBV_QPS_RTR:
		return IBV_QP_AV | IBV_QP_PATH_MTU | (has_alternate ? IBV_QP_ALT_PATH : 0);
	case IBV_QPS_RTS:
		return IBV_QP_TIMEOUT | (has_alternate ? IBV_QP_PATH_MIG_STATE : 0);
	default:
		return 0;
	}
}

int madfsm_rdma_init_qp_attr(struct ibv_context *context, const struct madfsm_path_record *primary,
			     const struct madfsm_path_record *alternate, struct ibv_qp_attr *attr,
			     struct madfsm_error *error)
{
	struct leg first = { 0 }, second = { 0 };
	int mask = mask_for(attr->qp_state, alternate != NULL);

	if (!mask)
		return madfsm_error_set(error, -EINVAL, "set qp_state to INIT, RTR or RTS first");

	int r = make_leg(context, primary, &first, error);
	if (r == 0 && alternate)
		r = make_leg(context, alternate, &second, error);
	if (r < 0)
		return r;

	attr->ah_attr = first.address;
	attr->port_num = first.address.port_num;
	attr->pkey_index = first.p_key_index;
	attr->timeout = first.timeout;
	attr->path_mtu = first.mtu;
	if (alternate) {
		attr->alt_ah_attr = second.address;
		attr->alt_port_num = second.address.port_num;
		attr->alt_pkey_index = second.p_key_index;
		attr->alt_timeout = second.timeout;
		attr->path_mig_state = IBV_MIG_REARM;
		/* A queue pair has one MTU, which must survive the migration. */
		attr->path_mtu = MIN(first.mtu, second.mtu);
	}
	return mask;
}
