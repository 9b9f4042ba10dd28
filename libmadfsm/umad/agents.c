/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Registers agents as their classes are first used.
 *
 * Newer kernels let an agent await only so many answers, and silently hold back further sends. A send cannot
 * be cancelled, so those to dead nodes would stall all others. They are therefore spread over several agents,
 * and the last ones of a class wait only briefly, so that these always drain.
 */
#include "internal.h"

enum {
	SA_WAITING = 16,
	SA_AGENTS = 16, /* a window of 64 requests, each sent four times */
	OTHER_WAITING = 128,
	DIRECTED_AGENTS = 12,
	BRIEF_AGENTS = 3,
	OTHER_AGENTS = 4,
	SPARE_AGENTS = 4, /* kept for servers, and for classes that have none yet */
	BRIEF_TIMEOUT_MS = 250,
};

int agent_register(struct device *device, const struct madfsm_service *service, struct agent **ret)
{
	uint8_t rmpp_version = class_has_rmpp(service->mgmt_class) ? RMPP_VERSION : 0;
	uint8_t oui[] = { (uint8_t)(service->oui >> 16), (uint8_t)(service->oui >> 8),
			  (uint8_t)service->oui };
	enum { LONG_BITS = 8 * sizeof(long), WORD_BITS = 64 };
	long methods[sizeof service->methods / sizeof(long)];
	int id;

	if (device->n_agents == UMAD_CA_MAX_AGENTS)
		return -EMFILE;
	for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++)
		methods[i] = (long)(service->methods[i * LONG_BITS / WORD_BITS] >> i * LONG_BITS % WORD_BITS);

	errno = 0;
	if (!class_has_oui(service->mgmt_class)) {
		id = umad_register(device->port_id, service->mgmt_class, service->class_version, rmpp_version,
				   methods);
	} else if (service->class_version == 1) {
		id = umad_register_oui(device->port_id, service->mgmt_class, rmpp_version, oui, methods);
	} else {
		/* Only this newer call takes a vendor class's version. Not every umad device has it. */
		struct umad_reg_attr attributes = {
			.mgmt_class = service->mgmt_class,
			.mgmt_class_version = service->class_version,
			.method_mask = { service->methods[0], service->methods[1] },
			.oui = service->oui,
			.rmpp_version = rmpp_version,
		};
		uint32_t registered = 0;

		errno = umad_register2(device->port_id, &attributes, &registered);
		id = errno ? -1 : (int)registered;
	}
	if (id < 0)
		return errno == EPIPE || errno == EIO ? -ENODEV : -(errno ?: EPERM);
	*ret = &device->agents[device->n_agents++];
	**ret = (struct agent){ .service = *service, .id = id };
	return 0;
}

static bool is_server(const struct agent *agent)
{
	return agent->service.methods[0] | agent->service.methods[1];
}

bool agent_serves(const struct device *device, const struct madfsm_service *service)
{
	for (const struct agent *agent = device->agents; agent < device->agents + device->n_agents; agent++)
		if (service_is_same_class(&agent->service, service) &&
		    !(service->methods[0] & ~agent->service.methods[0]) &&
		    !(service->methods[1] & ~agent->service.methods[1]))
			return true;
	return false;
}

/* The acknowledgements of an RMPP answer go to the agent that serves the method, so that one must send it. */
static struct agent *find_server(struct device *device, const struct madfsm_service *service, uint8_t method)
{
	struct agent *found = NULL;

	for (struct agent *agent = device->agents; agent < device->agents + device->n_agents; agent++)
		if (is_server(agent) && service_is_same_class(&agent->service, service) &&
		    (!found || agent->service.methods[method / 64] >> method % 64 & 1))
			found = agent;
	return found;
}

static int choose_client(struct device *device, const struct madfsm_service *service, int64_t now_us,
			 struct agent **ret, bool *brief)
{
	bool sa = service->mgmt_class == MADFSM_CLASS_SA,
	     directed = service->mgmt_class == MADFSM_CLASS_SMP_DIRECTED;
	unsigned most_agents = sa ? SA_AGENTS : directed ? DIRECTED_AGENTS : OTHER_AGENTS, rank = 0;
	unsigned patient_agents = sa ? most_agents : most_agents - (directed ? BRIEF_AGENTS : 1);
	struct agent *last = NULL;

	for (struct agent *agent = device->agents; agent < device->agents + device->n_agents; agent++) {
		if (is_server(agent) || !service_is_same_class(&agent->service, service))
			continue;
		/* The kernel drops some sends silently, so the count is reset once all have expired. */
		if (agent->waiting_until_us < now_us)
			agent->waiting = 0;
		last = *ret = agent;
		*brief = rank++ >= patient_agents;
		if (agent->waiting < (sa ? SA_WAITING : OTHER_WAITING))
			return 0;
	}
	if (rank >= most_agents || (last && device->n_agents >= UMAD_CA_MAX_AGENTS - SPARE_AGENTS))
		return 0;

	int r = agent_register(device, service, ret);
	if (r == 0)
		*brief = rank >= patient_agents;
	return last ? 0 : r;
}

int agent_choose(struct device *device, const struct madfsm_packet *packet, int64_t now_us,
		 struct agent **ret, unsigned *timeout_ms)
{
	const union frame *frame = packet->mad;
	const struct madfsm_service service = frame_get_service(frame, packet->size);
	bool response = madfsm_mad_header_get_response(&frame->header), brief = false;
	struct agent *agent = response ? find_server(device, &service, frame_get_method(frame)) : NULL;
	int r = agent ? 0 : choose_client(device, &service, now_us, &agent, &brief);

	if (!agent)
		return r;
	*ret = agent;
	*timeout_ms = brief ? MIN(packet->timeout_ms, BRIEF_TIMEOUT_MS) : packet->timeout_ms;
	if (*timeout_ms) {
		agent->waiting++;
		agent->waiting_until_us =
			MAX(agent->waiting_until_us, now_us + (int64_t)*timeout_ms * US_PER_MS);
	}
	return 0;
}

void agent_note_answer(struct device *device, uint32_t id)
{
	for (struct agent *agent = device->agents; agent < device->agents + device->n_agents; agent++)
		if (agent->id == id && agent->waiting)
			agent->waiting--;
}

bool agent_any_waits(const struct device *device)
{
	for (const struct agent *agent = device->agents; agent < device->agents + device->n_agents; agent++)
		if (agent->waiting)
			return true;
	return false;
}
