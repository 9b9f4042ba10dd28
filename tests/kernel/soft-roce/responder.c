/* SPDX-License-Identifier: BSD-2-Clause */
/* Answers path queries, well or badly as each one asks. */
#include "support.h"

static void respond(struct responder *responder, const struct madfsm_packet *request, uint16_t status,
		    const void *data, size_t size, size_t record_size)
{
	g_assert_cmpint(madfsm_engine_respond(responder->engine, request, status, data, size, record_size),
			==, 0);
}

static void send_paths(struct responder *responder, const struct madfsm_packet *request, unsigned count)
{
	const struct madfsm_path_record *asked = (const void *)madfsm_sa_mad_get_data(request->mad);
	g_autofree struct madfsm_path_record *paths = g_new(struct madfsm_path_record, count);

	for (unsigned i = 0; i < count; i++) {
		paths[i] = make_path(madfsm_path_record_get_sgid(asked), madfsm_path_record_get_dgid(asked));
		madfsm_path_record_set_dlid(&paths[i], madfsm_path_record_get_dlid(asked)
							       ?: (uint16_t)(ANSWERED_DLID + i));
	}
	respond(responder, request, 0, paths, count * sizeof *paths, sizeof *paths);
}

/* The GID that the first request came to redirects for ever, so only a request sent elsewhere succeeds. */
static bool redirect(struct responder *responder, const struct madfsm_packet *request)
{
	struct madfsm_class_port_info info = { 0 };

	if (!g_atomic_int_get(&responder->redirects))
		responder->redirecting_gid_index = request->address.gid_index;
	if (request->address.gid_index != responder->redirecting_gid_index)
		return false;
	madfsm_class_port_info_set_redirect_gid(&info, link_local(2));
	madfsm_class_port_info_set_redirect_p_key(&info, 0xffff);
	madfsm_class_port_info_set_redirect_qp(&info, 1);
	madfsm_class_port_info_set_redirect_q_key(&info, MADFSM_GSI_Q_KEY);
	g_atomic_int_inc(&responder->redirects);
	respond(responder, request, MADFSM_STATUS_REDIRECT, &info, sizeof info, 0);
	return true;
}

static void on_request(const struct madfsm_packet *request, void *data)
{
	struct responder *responder = data;

	if (!request)
		return;

	bool first = g_atomic_int_add(&responder->requests, 1) == 0;
	enum treatment treatment = madfsm_mad_header_get_attribute_modifier(request->mad);
	if (treatment == IGNORE || (treatment == IGNORE_FIRST && first) ||
	    (treatment == REDIRECT && redirect(responder, request)))
		return;
	send_paths(responder, request, treatment == SEND_TABLE ? TABLE_RECORDS : 1);
}

static void on_vendor_request(const struct madfsm_packet *request, void *data)
{
	if (request)
		respond(data, request, 0, madfsm_vendor_mad_get_data(request->mad),
			request->size - MADFSM_VENDOR_MAD_DATA_OFFSET, 0);
}

static void *serve(void *data)
{
	struct responder *responder = data;

	while (!g_atomic_int_get(&responder->stop))
		madfsm_engine_wait(responder->engine, 20);
	return NULL;
}

void responder_start(struct responder *responder)
{
	const struct madfsm_service sa = {
		.mgmt_class = MADFSM_CLASS_SA,
		.class_version = 2,
		.methods = { 1U << MADFSM_METHOD_GET | 1U << MADFSM_METHOD_GET_TABLE },
	};
	const struct madfsm_service echo = {
		.mgmt_class = MADFSM_CLASS_VENDOR_OUI_FIRST,
		.class_version = 1,
		.oui = ECHO_OUI,
		.methods = { 1U << MADFSM_METHOD_GET },
	};

	*responder = (struct responder){ .engine = open_port() };
	g_assert_cmpint(madfsm_engine_serve(responder->engine, &sa, on_request, responder, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_serve(responder->engine, &echo, on_vendor_request, responder, NULL), ==,
			0);
	responder->thread = g_thread_new("responder", serve, responder);
}

void responder_stop(struct responder *responder)
{
	g_atomic_int_set(&responder->stop, true);
	g_thread_join(responder->thread);
	madfsm_engine_free(responder->engine);
}
