/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes MADs, and checks answers against their requests. */
#include "frame.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum { BASE_VERSION = 1 };

/* An SMP's modifier may say there that the requester knows extended speeds, and not every node echoes it. */
#define MODIFIER_MASK 0x7fffffffU

static bool is_device_class(uint8_t mgmt_class)
{
	return mgmt_class == MADFSM_CLASS_DEVICE || mgmt_class == MADFSM_CLASS_DEVICE_ADMIN ||
	       mgmt_class == MADFSM_CLASS_BIS;
}

bool class_has_rmpp(uint8_t mgmt_class)
{
	return mgmt_class == MADFSM_CLASS_SA || class_has_oui(mgmt_class) || is_device_class(mgmt_class);
}

size_t class_get_data_offset(uint8_t mgmt_class)
{
	if (class_is_smp(mgmt_class))
		return MADFSM_SMP_DATA_OFFSET;
	if (mgmt_class == MADFSM_CLASS_SA)
		return MADFSM_SA_MAD_DATA_OFFSET;
	if (mgmt_class == MADFSM_CLASS_PERF || is_device_class(mgmt_class))
		return MADFSM_PERF_MAD_DATA_OFFSET;
	return class_has_oui(mgmt_class) ? MADFSM_VENDOR_MAD_DATA_OFFSET : MADFSM_GMP_DATA_OFFSET;
}

bool method_gets_table(uint8_t method)
{
	return method == MADFSM_METHOD_GET_TABLE || method == MADFSM_METHOD_GET_TRACE_TABLE ||
	       method == MADFSM_METHOD_GET_MULTI;
}

static uint8_t method_get_response(uint8_t method)
{
	if (method == MADFSM_METHOD_SET)
		return MADFSM_METHOD_GET;
	return method == MADFSM_METHOD_GET_TRACE_TABLE ? MADFSM_METHOD_GET_TABLE : method;
}

struct madfsm_service frame_get_service(const union frame *frame, size_t size)
{
	bool has_oui = class_has_oui(frame_get_class(frame)) && size >= MADFSM_VENDOR_MAD_DATA_OFFSET;

	return (struct madfsm_service){
		.mgmt_class = frame_get_class(frame),
		.class_version = madfsm_mad_header_get_class_version(&frame->header),
		.oui = has_oui ? madfsm_vendor_mad_get_oui(&frame->vendor) : 0,
	};
}

uint16_t frame_get_status(const union frame *frame)
{
	if (frame_get_class(frame) == MADFSM_CLASS_SMP_DIRECTED)
		return madfsm_dr_smp_get_status(&frame->dr);
	return madfsm_mad_header_get_status(&frame->header);
}

bool frame_is_unsegmented_table(const union frame *frame)
{
	return frame_get_class(frame) == MADFSM_CLASS_SA && method_gets_table(frame_get_method(frame)) &&
	       !madfsm_rmpp_header_get_segment_number(madfsm_sa_mad_get_rmpp(&frame->sa));
}

static bool needs_rmpp(uint8_t mgmt_class, uint8_t method, size_t data_size, bool response)
{
	if (mgmt_class == MADFSM_CLASS_SA &&
	    (response ? method_gets_table(method) : method == MADFSM_METHOD_GET_MULTI))
		return true;
	return data_size > (class_is_smp(mgmt_class) ? MADFSM_SMP_DATA_SIZE
						     : MADFSM_MAD_SIZE - class_get_data_offset(mgmt_class));
}

int frame_measure(uint8_t mgmt_class, uint8_t method, size_t data_size, bool response)
{
	if (!needs_rmpp(mgmt_class, method, data_size, response))
		return MADFSM_MAD_SIZE;
	if (!class_has_rmpp(mgmt_class) || data_size > MADFSM_MAX_MESSAGE_SIZE - MADFSM_MAD_SIZE)
		return -EMSGSIZE;
	return (int)(class_get_data_offset(mgmt_class) + data_size);
}

static void write_data(union frame *frame, const void *data, size_t size, size_t record_size)
{
	uint8_t mgmt_class = frame_get_class(frame);
	bool response = madfsm_mad_header_get_response(&frame->header);

	if (size)
		memcpy((uint8_t *)frame + class_get_data_offset(mgmt_class), data, size);
	if (mgmt_class == MADFSM_CLASS_SA)
		madfsm_sa_header_set_attribute_offset(madfsm_sa_mad_edit_sa(&frame->sa),
						      (uint16_t)howmany(record_size, RECORD_UNIT));
	if (!class_has_rmpp(mgmt_class))
		return;

	/* Every class has its RMPP header in the same place. The kernel fills in the rest of it. */
	struct madfsm_rmpp_header *rmpp = madfsm_sa_mad_edit_rmpp(&frame->sa);
	*rmpp = (struct madfsm_rmpp_header){ 0 };
	if (needs_rmpp(mgmt_class, frame_get_method(frame), size, response)) {
		madfsm_rmpp_header_set_rmpp_version(rmpp, RMPP_VERSION);
		madfsm_rmpp_header_set_rmpp_type(rmpp, MADFSM_RMPP_TYPE_DATA);
		madfsm_rmpp_header_set_rmpp_flags(rmpp, MADFSM_RMPP_FLAG_ACTIVE);
	}
}

static void write_route(struct madfsm_dr_smp *smp, const struct madfsm_route *route)
{
	madfsm_dr_smp_set_dr_slid(smp, MADFSM_PERMISSIVE_LID);
	madfsm_dr_smp_set_dr_dlid(smp, MADFSM_PERMISSIVE_LID);
	if (route) {
		struct madfsm_route clean = *route;

		clean.port[0] = 0;
		madfsm_dr_smp_set_hop_count(smp, clean.hops);
		madfsm_dr_smp_set_initial_path(smp, clean.port, clean.hops + 1U);
	}
}

void frame_write_request(union frame *frame, const struct madfsm_request *request, uint64_t m_key,
			 uint64_t sm_key)
{
	madfsm_mad_header_set_base_version(&frame->header, BASE_VERSION);
	madfsm_mad_header_set_mgmt_class(&frame->header, request->mgmt_class);
	madfsm_mad_header_set_class_version(&frame->header, request->class_version);
	madfsm_mad_header_set_method(&frame->header, request->method);
	madfsm_mad_header_set_attribute_id(&frame->header, request->attribute);
	madfsm_mad_header_set_attribute_modifier(&frame->header, request->modifier);
	if (class_is_smp(request->mgmt_class))
		madfsm_smp_set_m_key(&frame->smp, m_key);
	if (request->mgmt_class == MADFSM_CLASS_SMP_DIRECTED)
		write_route(&frame->dr, request->route);
	if (request->mgmt_class == MADFSM_CLASS_SA) {
		madfsm_sa_header_set_sm_key(madfsm_sa_mad_edit_sa(&frame->sa), sm_key);
		madfsm_sa_header_set_component_mask(madfsm_sa_mad_edit_sa(&frame->sa),
						    request->component_mask);
	}
	if (class_has_oui(request->mgmt_class))
		madfsm_vendor_mad_set_oui(&frame->vendor, request->oui);
	write_data(frame, request->data, request->size, request->size);
}

void frame_write_response(union frame *frame, const union frame *request, uint16_t status, const void *data,
			  size_t size, size_t record_size)
{
	uint8_t mgmt_class = frame_get_class(request);

	memcpy(frame, request, class_get_data_offset(mgmt_class));
	madfsm_mad_header_set_response(&frame->header, true);
	madfsm_mad_header_set_method(&frame->header, method_get_response(frame_get_method(request)));
	madfsm_mad_header_set_status(&frame->header, status);
	if (mgmt_class == MADFSM_CLASS_SA)
		madfsm_sa_header_set_sm_key(madfsm_sa_mad_edit_sa(&frame->sa), 0);
	write_data(frame, data, size, record_size);
}

bool frame_answers(const union frame *answer, size_t size, const union frame *request)
{
	uint8_t mgmt_class = frame_get_class(request), method = frame_get_method(request);
	uint32_t modifier = madfsm_mad_header_get_attribute_modifier(&request->header);
	uint16_t attribute = madfsm_mad_header_get_attribute_id(&request->header);
	size_t least = class_get_data_offset(mgmt_class);

	if (frame_get_class(answer) != mgmt_class || size < least)
		return false;
	/* A refusal, such as a redirect with its ClassPortInfo, need not resemble the request any further. */
	if (frame_get_status(answer))
		return true;
	if (frame_get_method(answer) != method_get_response(method))
		return false;
	if (class_is_smp(mgmt_class)) {
		if (size < least + MADFSM_SMP_DATA_SIZE ||
		    (madfsm_mad_header_get_attribute_modifier(&answer->header) ^ modifier) & MODIFIER_MASK)
			return false;
	} else if (!class_has_rmpp(mgmt_class) && size < MADFSM_MAD_SIZE) {
		return false;
	}
	if (mgmt_class == MADFSM_CLASS_SA && method == MADFSM_METHOD_GET_TRACE_TABLE)
		return true;

	uint16_t answered = madfsm_mad_header_get_attribute_id(&answer->header);
	return answered == attribute ||
	       (method == MADFSM_METHOD_GET_MULTI && answered == MADFSM_ATTR_PATH_RECORD);
}
