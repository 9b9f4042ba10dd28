/* SPDX-License-Identifier: BSD-2-Clause */
/* The mock host's ports, and the steps that its tests share. */
#include "host.h"

#include "../../libmadfsm/umad/ports.h"

#include <stdlib.h>

struct host host;

static uint8_t get_number(const struct host_port *port)
{
	return (uint8_t)(port->is_switch ? 0 : port->number ?: 1);
}

struct host_port *host_find(const char *device, int number)
{
	g_assert_nonnull(device); /* libibumad's own choice may be an Ethernet port */
	for (struct host_port *port = host.ports; port->device && !host.removed; port++)
		if (!strcmp(port->device, device) && number == get_number(port))
			return port;
	return NULL;
}

int sysfs_read_gid(const char *device, unsigned number, struct madfsm_local_port *port)
{
	const struct host_port *found = host_find(device, (int)number);

	if (!found)
		return -ENODEV;
	port->subnet_prefix = HOST_PREFIX;
	port->guid = found->guid ?: 0x1000 + (uint64_t)(found - host.ports);
	return 0;
}

int sysfs_list_ports(struct survey *ret)
{
	struct survey survey = { calloc(HOST_MOST_PORTS, sizeof *survey.candidates) };

	if (!survey.candidates)
		return -ENOMEM;
	for (const struct host_port *port = host.ports; port->device && !host.removed; port++) {
		struct candidate *added = &survey.candidates[survey.count++];

		g_strlcpy(added->port.device, port->device, sizeof added->port.device);
		added->port.number = added->gsi_number = get_number(port);
		added->port.kind = (uint16_t)port->kind;
		sysfs_read_gid(port->device, get_number(port), &added->port);
	}
	*ret = survey;
	return 0;
}

int64_t sysfs_read_attribute(const char *device, unsigned number, enum port_attribute attribute)
{
	const struct host_port *port = host_find(device, (int)number);

	if (!port || port->unreadable)
		return -ENODEV;

	const int64_t values[PORT_SM_SL + 1] = {
		[PORT_STATE] = port->state ?: MADFSM_PORT_STATE_ACTIVE,
		[PORT_PHYS_STATE] = port->phys_state ?: MADFSM_PHYS_STATE_LINK_UP,
		[PORT_CAP_MASK] = port->sm_disabled ? MADFSM_PORT_CAP_SM_DISABLED : 0,
		[PORT_LID] = port->smi_only || port->no_lid ? 0 : HOST_LID,
		[PORT_SM_LID] = port->smi_only ? 0 : HOST_MANAGER,
	};
	host.queries++;
	return values[attribute];
}

bool sysfs_has_xdr_rate(const char *device, unsigned number)
{
	const struct host_port *port = host_find(device, (int)number);

	host.queries++;
	return port && port->has_xdr_rate;
}

int sysfs_read_p_key(const char *device, unsigned number, unsigned index)
{
	const struct host_port *port = host_find(device, (int)number);

	if (!port || index >= HOST_P_KEYS)
		return -ENODEV;
	host.queries++;
	return port->p_keys[index];
}

int sysfs_find_umad(const char *device, unsigned number, char path[UMAD_PATH_SIZE])
{
	const struct host_port *port = host_find(device, (int)number);

	if (!port || host.no_module)
		return -ENODEV;
	g_snprintf(path, UMAD_PATH_SIZE, "/dev/infiniband/umad%td", port - host.ports);
	return 0;
}

struct madfsm_engine *host_open(const char *device, unsigned port, unsigned flags)
{
	struct madfsm_engine *engine;

	g_assert_cmpint(madfsm_umad_open(device, port, flags, &engine, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_set_option(engine, MADFSM_OPTION_COOL_DOWN_MS, 0), ==, 0);
	return engine;
}

void host_close(struct madfsm_engine *engine)
{
	madfsm_engine_free(engine);
	g_assert_cmpuint(host.open_files, ==, 0);
}

static struct madfsm_error last_cause;

static void on_reply(const struct madfsm_reply *reply, void *data)
{
	last_cause = (struct madfsm_error){ 0 };
	*(int *)data = madfsm_reply_check(reply, &last_cause);
}

int host_call(struct madfsm_engine *engine, const struct madfsm_request *request)
{
	int result = 1, r = madfsm_engine_post(engine, request, on_reply, &result, NULL);

	while (r == 0 && result > 0)
		r = madfsm_engine_wait(engine, -1);
	return r ?: result;
}

const char *host_get_message(void)
{
	return last_cause.message;
}

struct madfsm_local_port host_get_port(struct madfsm_engine *engine)
{
	struct madfsm_local_port port;

	g_assert_cmpint(madfsm_engine_get_port(engine, &port), ==, 0);
	return port;
}
