/* SPDX-License-Identifier: BSD-2-Clause */
/* The headers that each management class puts before its data. */
#pragma once

#include <madfsm/engine.h>

/* Any MAD, by its class's view of it. */
union frame {
	struct madfsm_mad_header header;
	struct madfsm_smp smp;
	struct madfsm_dr_smp dr;
	struct madfsm_sa_mad sa;
	struct madfsm_vendor_mad vendor;
	uint8_t bytes[MADFSM_MAD_SIZE];
};

enum { RMPP_VERSION = 1, RECORD_UNIT = 8 };

static inline bool class_is_smp(uint8_t mgmt_class)
{
	return mgmt_class == MADFSM_CLASS_SMP || mgmt_class == MADFSM_CLASS_SMP_DIRECTED;
}

static inline bool class_has_oui(uint8_t mgmt_class)
{
	return mgmt_class >= MADFSM_CLASS_VENDOR_OUI_FIRST && mgmt_class <= MADFSM_CLASS_VENDOR_OUI_LAST;
}

static inline uint8_t frame_get_class(const union frame *frame)
{
	return madfsm_mad_header_get_mgmt_class(&frame->header);
}

static inline uint8_t frame_get_method(const union frame *frame)
{
	return madfsm_mad_header_get_method(&frame->header);
}

static inline bool service_is_same_class(const struct madfsm_service *a, const struct madfsm_service *b)
{
	return a->mgmt_class == b->mgmt_class && a->class_version == b->class_version &&
	       (a->oui == b->oui || !class_has_oui(a->mgmt_class));
}

bool class_has_rmpp(uint8_t mgmt_class);
size_t class_get_data_offset(uint8_t mgmt_class);
bool method_gets_table(uint8_t method);

/* The class that a message of at least one header belongs to, with no methods. */
struct madfsm_service frame_get_service(const union frame *frame, size_t size);

uint16_t frame_get_status(const union frame *frame);

/* Whether this is a table of the SA that did not arrive in RMPP segments, and so is one MAD at most. */
bool frame_is_unsegmented_table(const union frame *frame);

/*
 * The size of a message with @data_size bytes of data, of which at least a frame is allocated. Or -EMSGSIZE.
 */
int frame_measure(uint8_t mgmt_class, uint8_t method, size_t data_size, bool response);

/* These fill zeroed memory of that size. */
void frame_write_request(union frame *frame, const struct madfsm_request *request, uint64_t m_key,
			 uint64_t sm_key);
void frame_write_response(union frame *frame, const union frame *request, uint16_t status, const void *data,
			  size_t size, size_t record_size);

/* Whether @answer, of @size bytes, is whole and is what @request asked for. */
bool frame_answers(const union frame *answer, size_t size, const union frame *request);
