/* SPDX-License-Identifier: BSD-2-Clause */
/* Hands incoming requests to the program's servers, and sends their answers. */
#include "internal.h"

#include <stdlib.h>

enum { METHODS_PER_WORD = 64 };

struct server {
	struct operation operation;
	struct madfsm_service service;
};

static const struct server *find_server(const struct madfsm_engine *engine,
					const struct madfsm_service *wanted)
{
	const struct list *servers = &engine->waiting[SERVER];

	for (struct list *link = servers->next; link != servers; link = link->next) {
		const struct server *server = OWNER(link, struct server, operation.link);

		if (service_is_same_class(&server->service, wanted) &&
		    (server->service.methods[0] & wanted->methods[0] ||
		     server->service.methods[1] & wanted->methods[1]))
			return server;
	}
	return NULL;
}

int madfsm_engine_serve(struct madfsm_engine *engine, const struct madfsm_service *service,
			madfsm_serve_fn callback, void *data, madfsm_handle *ret)
{
	int r = operation_check_new(engine, SERVER);

	if (r < 0)
		return r;
	if (!callback || !service->mgmt_class || !(service->methods[0] | service->methods[1]) ||
	    !RESERVED_IS_ZERO(service))
		return -EINVAL;
	if (!engine->transport->ops->serve)
		return -EOPNOTSUPP;
	if (find_server(engine, service))
		return -EADDRINUSE;

	struct server *server = malloc(sizeof *server);
	if (!server)
		return -ENOMEM;
	*server = (struct server){ { .kind = SERVER, .callback.serve = callback, .data = data }, *service };
	r = engine->transport->ops->serve(engine->transport, service);
	if (r < 0) {
		free(server);
		return r;
	}
	operation_add(engine, &server->operation, ret);
	return 0;
}

/* Returns whether anything serves it. */
bool server_handle(struct madfsm_engine *engine, const union frame *frame, const struct madfsm_packet *packet)
{
	struct madfsm_service wanted = frame_get_service(frame, packet->size);
	struct madfsm_packet request = *packet;
	uint8_t method = frame_get_method(frame);

	wanted.methods[method / METHODS_PER_WORD] = UINT64_C(1) << method % METHODS_PER_WORD;

	const struct server *server = find_server(engine, &wanted);
	if (!server || packet->size < class_get_data_offset(wanted.mgmt_class))
		return false;
	request.mad = frame;
	server->operation.callback.serve(&request, server->operation.data);
	return true;
}

int madfsm_engine_respond(struct madfsm_engine *engine, const struct madfsm_packet *request, uint16_t status,
			  const void *data, size_t size, size_t record_size)
{
	const union frame *asked = request->mad;

	if (request->size < sizeof asked->header ||
	    request->size < class_get_data_offset(frame_get_class(asked)) || (size && !data) ||
	    record_size % RECORD_UNIT || record_size / RECORD_UNIT > UINT16_MAX)
		return -EINVAL;
	if (engine->watchdog.failure)
		return engine->watchdog.failure;

	int r = frame_measure(frame_get_class(asked), frame_get_method(asked), size, true);
	if (r < 0)
		return r;

	union frame *frame = calloc(1, MAX(r, MADFSM_MAD_SIZE));
	if (!frame)
		return -ENOMEM;
	frame_write_response(frame, asked, status, data, size, record_size);

	const struct madfsm_packet packet = {
		.mad = frame,
		.size = r,
		.address = address_complete(request->address, frame_get_class(asked)),
	};
	r = engine->transport->ops->send(engine->transport, &packet);
	engine->counters[MADFSM_COUNTER_SENT] += r >= 0;
	free(frame);
	return MIN(r, 0);
}
