/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a port's umad devices, and says plainly why that failed. */
#include "internal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static const struct madfsm_service directed_smps = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
						     .class_version = 1 };

static void adopt(struct device *device, int port_id)
{
	*device = (struct device){ .port_id = port_id };
	if (port_id >= 0)
		fcntl(umad_get_fd(port_id), F_SETFD, FD_CLOEXEC);
}

static void close_device(struct device *device)
{
	if (device->port_id >= 0)
		umad_close_port(device->port_id);
	adopt(device, -1);
}

void transport_close(struct umad_transport *umad)
{
	close_device(&umad->smi);
	close_device(&umad->gsi);
}

static int explain_open(const struct madfsm_local_port *port, int cause, struct madfsm_error *error)
{
	if (cause == EACCES || cause == EPERM)
		return madfsm_error_set(
			error, -EACCES,
			"no permission to open %s port %u: run as root, or get access to /dev/infiniband/umad*",
			port->device, port->number);
	if (cause == ENOENT || cause == ENODEV || cause == ENXIO || cause == EINVAL || cause == EOPNOTSUPP)
		return madfsm_error_set(error, -ENODEV,
					"%s port %u has no umad device: is the module ib_umad loaded?",
					port->device, port->number);
	return madfsm_error_set(error, -cause, "cannot open %s port %u: %s", port->device, port->number,
				strerrordesc_np(cause));
}

static int find_qp0(struct umad_transport *umad, struct madfsm_error *error)
{
	struct agent *agent;
	int r = agent_register(&umad->gsi, &directed_smps, &agent);

	if (r == 0)
		return 0;
	adopt(&umad->smi, port_open_separate_smi(&umad->port));
	if (umad->smi.port_id >= 0 && agent_register(&umad->smi, &directed_smps, &agent) == 0)
		return 0;
	if (umad->smi.port_id == -EACCES || umad->smi.port_id == -EPERM)
		r = umad->smi.port_id;
	if (r != -EPROTONOSUPPORT && r != -EINVAL)
		return explain_open(&umad->port, -r, error);
	return madfsm_error_set(
		error, -EPROTONOSUPPORT,
		"%s port %u has no QP0, as on a virtual function, so it cannot send SMPs; the SA can still be asked",
		umad->port.device, umad->port.number);
}

int transport_open(struct umad_transport *umad, struct madfsm_error *error)
{
	struct madfsm_local_port *port = &umad->port;
	struct agent *agent;
	int r = port_read(port->device, port->number, port, &umad->p_keys);

	if (r < 0)
		return madfsm_error_set(error, r, "cannot read the state of %s port %u: %s", port->device,
					port->number, strerrordesc_np(-r));
	adopt(&umad->gsi, port_open(umad_open_port, port->device, port->number));
	if (umad->gsi.port_id < 0)
		return explain_open(port, -umad->gsi.port_id, error);
	if (!(umad->flags & MADFSM_UMAD_NO_SMP))
		r = find_qp0(umad, error);
	for (unsigned i = 0; r == 0 && i < umad->n_served; i++) {
		r = agent_register(device_for(umad, umad->served[i].mgmt_class), &umad->served[i], &agent);
		if (r < 0)
			madfsm_error_set(error, r, "cannot serve class 0x%02x on %s port %u again: %s",
					 umad->served[i].mgmt_class, port->device, port->number,
					 strerrordesc_np(-r));
	}
	if (r < 0)
		transport_close(umad);
	return r;
}

int madfsm_umad_open(const char *device, unsigned port, unsigned flags, struct madfsm_engine **ret,
		     struct madfsm_error *error)
{
	struct madfsm_local_port *ports;
	int count = madfsm_umad_list(device, port, flags, &ports, error), first_error = 0, r = -ENOMEM;

	if (count < 0)
		return count;

	struct umad_transport *umad = malloc(sizeof *umad);
	if (umad)
		*umad = (struct umad_transport){
			{ &umad_transport_ops }, .flags = flags, .gsi = { -1 }, .smi = { -1 }
		};
	/* If no port opens, the error of the best one is reported. */
	for (int i = 0; umad && i < count && r < 0; i++) {
		umad->port = ports[i];
		r = transport_open(umad, i ? NULL : error);
		first_error = first_error ?: r;
	}
	free(ports);
	if (umad && r < 0) {
		umad_transport_ops.free(&umad->transport);
		return first_error;
	}
	if (umad)
		ibsim_adapt(umad);
	if (!umad || madfsm_engine_new(&umad->transport, ret) < 0)
		return madfsm_error_set(error, -ENOMEM, "out of memory");
	return 0;
}
