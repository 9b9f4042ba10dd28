/* SPDX-License-Identifier: BSD-2-Clause */
/* Says why a port cannot be used, and what to do about it. */
#include "internal.h"

#include <string.h>

int explain_unreadable(const struct madfsm_local_port *port, int cause, struct madfsm_error *error)
{
	return madfsm_error_set(error, cause, "cannot read the state of %s port %u in " SYS_INFINIBAND ": %s",
				port->device, port->number,
				cause == -ENODEV ? "check its driver and the kernel's log"
						 : strerrordesc_np(-cause));
}

int explain_open(const char *device, unsigned number, int cause, struct madfsm_error *error)
{
	char path[UMAD_PATH_SIZE] = "/dev/infiniband/umad*";
	bool is_known = sysfs_find_umad(device, number, path) == 0;

	if (cause == -EACCES || cause == -EPERM)
		return madfsm_error_set(error, -EACCES,
					"no permission to open %s port %u: run as root, or get access to %s",
					device, number, path);
	if (cause != -ENOENT && cause != -ENODEV && cause != -ENXIO && cause != -EINVAL &&
	    cause != -EOPNOTSUPP)
		return madfsm_error_set(error, cause, "cannot open %s port %u: %s", device, number,
					strerrordesc_np(-cause));
	if (!is_known)
		return madfsm_error_set(error, -ENODEV,
					"%s port %u has no umad device: is the module ib_umad loaded?",
					device, number);
	if (strlen(device) >= UMAD_CA_NAME_LEN)
		return madfsm_error_set(
			error, -ENODEV,
			"libibumad cannot open %s, because its name is longer than %d characters: rename it with `rdma dev set %s name NEW`",
			device, UMAD_CA_NAME_LEN - 1, device);
	return madfsm_error_set(
		error, -ENODEV,
		"cannot open %s port %u, because %s is missing or stale: in a container, pass that device in",
		device, number, path);
}

int explain_no_smi_device(const struct madfsm_local_port *port, struct madfsm_error *error)
{
	return madfsm_error_set(
		error, -EPROTONOSUPPORT,
		"%s port %u has no QP0, as on an XDR adapter whose SMI device has not been created: as root, run `rdma dev add smi-%.15s type SMI parent %s`; the SA can be asked without it",
		port->device, port->number, port->device, port->device);
}

int explain_no_qp0(const struct candidate *candidate, struct madfsm_error *error)
{
	const struct madfsm_local_port *port = &candidate->port;

	if (port->kind == MADFSM_LOCAL_PORT_MULTI_PLANE && !port->n_planes)
		return explain_no_smi_device(port, error);
	if (port->kind == MADFSM_LOCAL_PORT_ETHERNET)
		return madfsm_error_set(error, -EPROTONOSUPPORT,
					"%s port %u has no QP0, because it is an Ethernet (RoCE) port",
					port->device, port->number);
	/* An XDR adapter cannot be recognised while its link is down or runs at a lower rate. */
	if (port->kind == MADFSM_LOCAL_PORT_INFINIBAND && candidate_is_sm_disabled(candidate))
		return madfsm_error_set(
			error, -EPROTONOSUPPORT,
			"%s port %u has no QP0, so it cannot send SMPs; the SA can still be asked. It may be a virtual function, or an XDR adapter that lacks its SMI device, though its rate is not XDR",
			port->device, port->number);
	return madfsm_error_set(
		error, -EPROTONOSUPPORT,
		"%s port %u has no QP0, as on a virtual function, so it cannot send SMPs; the SA can still be asked",
		port->device, port->number);
}

int explain_no_qp1(const struct madfsm_local_port *port, struct madfsm_error *error)
{
	return madfsm_error_set(
		error, -EPROTONOSUPPORT,
		"%s port %u has no QP1, as on an SMI device whose parent is not visible here, so it can send only SMPs; in a container, pass in both devices",
		port->device, port->number);
}
