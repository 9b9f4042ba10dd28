/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Cuts the SA's tables into RMPP segments, for the kernel to put together again. No segment is ever lost on
 * the way into the kernel, so none is sent twice.
 */
#include "adapter.h"

enum { SEGMENT_SIZE = MADFSM_SA_MAD_DATA_SIZE, NO_RESPONSE_TIME = 0x1f };

struct transfer {
	uint64_t transaction_id;
	struct ibpipe_packet headers; /* the address and the headers, which every segment repeats */
	uint32_t n_sent, n_segments;
	size_t size;
	uint8_t data[];
};

GHashTable *rmpp_new_transfers(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

static void send_segment(const struct device *device, struct transfer *transfer)
{
	struct ibpipe_packet segment = transfer->headers;
	struct madfsm_rmpp_header *rmpp = madfsm_sa_mad_edit_rmpp((void *)segment.mad);
	size_t offset = (size_t)transfer->n_sent++ * SEGMENT_SIZE;
	size_t size = MIN(transfer->size - offset, SEGMENT_SIZE), payload = 0;
	bool first = transfer->n_sent == 1, last = transfer->n_sent == transfer->n_segments;

	/* The last segment states its own length, and the first that of all. Both count the SA headers. */
	if (last)
		payload = size + sizeof(struct madfsm_sa_header);
	else if (first)
		payload = transfer->size + transfer->n_segments * sizeof(struct madfsm_sa_header);

	madfsm_rmpp_header_set_rmpp_version(rmpp, 1);
	madfsm_rmpp_header_set_rmpp_type(rmpp, MADFSM_RMPP_TYPE_DATA);
	madfsm_rmpp_header_set_r_resp_time(rmpp, NO_RESPONSE_TIME);
	madfsm_rmpp_header_set_rmpp_flags(rmpp, MADFSM_RMPP_FLAG_ACTIVE |
							(first ? MADFSM_RMPP_FLAG_FIRST : 0) |
							(last ? MADFSM_RMPP_FLAG_LAST : 0));
	madfsm_rmpp_header_set_segment_number(rmpp, transfer->n_sent);
	madfsm_rmpp_header_set_payload_length(rmpp, (uint32_t)payload);
	madfsm_sa_mad_set_data((void *)segment.mad, transfer->data + offset, size);
	device_write(device, &segment);
}

void rmpp_start(struct bridge *bridge, const struct device *device, const struct ibpipe_packet *reply,
		const void *table, size_t size)
{
	size_t data_size = size - MADFSM_SA_MAD_DATA_OFFSET;
	struct transfer *transfer = g_malloc(sizeof *transfer + data_size);

	*transfer = (struct transfer){
		.transaction_id = madfsm_mad_header_get_transaction_id((const void *)reply->mad),
		.headers = *reply,
		.n_segments = (uint32_t)MAX((data_size + SEGMENT_SIZE - 1) / SEGMENT_SIZE, 1),
		.size = data_size,
	};
	memcpy(transfer->data, (const uint8_t *)table + MADFSM_SA_MAD_DATA_OFFSET, data_size);
	g_hash_table_replace(bridge->transfers, &transfer->transaction_id, transfer);
	send_segment(device, transfer);
}

bool rmpp_handle_control(struct bridge *bridge, const struct device *device,
			 const struct ibpipe_packet *packet)
{
	const void *mad = packet->mad;
	const struct madfsm_rmpp_header *rmpp = madfsm_sa_mad_get_rmpp(mad);
	uint8_t type = madfsm_rmpp_header_get_rmpp_type(rmpp);

	if (madfsm_mad_header_get_mgmt_class(mad) != MADFSM_CLASS_SA ||
	    !(madfsm_rmpp_header_get_rmpp_flags(rmpp) & MADFSM_RMPP_FLAG_ACTIVE) ||
	    type == MADFSM_RMPP_TYPE_DATA)
		return false;

	uint64_t transaction_id = madfsm_mad_header_get_transaction_id(mad);
	struct transfer *transfer = g_hash_table_lookup(bridge->transfers, &transaction_id);
	if (!transfer)
		return true;

	/* In an ACK, the place of the payload length holds the last segment that may be sent. */
	uint32_t window_end = type == MADFSM_RMPP_TYPE_ACK ? madfsm_rmpp_header_get_payload_length(rmpp) : 0;
	while (transfer->n_sent < MIN(window_end, transfer->n_segments))
		send_segment(device, transfer);
	if (type != MADFSM_RMPP_TYPE_ACK || transfer->n_sent == transfer->n_segments)
		g_hash_table_remove(bridge->transfers, &transaction_id);
	return true;
}
