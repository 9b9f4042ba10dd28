/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a port's umad devices, and finds out whether it can send SMPs and GMPs. */
#include "internal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static const struct madfsm_service directed_smps = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
						     .class_version = 1 };
static const struct madfsm_service sa_queries = { .mgmt_class = MADFSM_CLASS_SA, .class_version = 2 };

static int open_device(struct device *device, const char *name, unsigned number, struct madfsm_error *error)
{
	errno = 0;

	/* libibumad returns -EIO for whatever open() said, and leaves that in errno. */
	int id = umad_open_port(name, (int)number);
	if (id < 0)
		return explain_open(name, number, id == -EIO && errno ? -errno : id, error);
	*device = (struct device){ .port_id = id };
	fcntl(umad_get_fd(id), F_SETFD, FD_CLOEXEC);
	return 0;
}

static void close_device(struct device *device)
{
	if (device->port_id >= 0)
		umad_close_port(device->port_id);
	*device = (struct device){ .port_id = -1 };
}

void transport_close(struct umad_transport *umad)
{
	close_device(&umad->smi);
	close_device(&umad->gsi);
	umad->gsi_error = 0;
}

struct umad_transport *transport_new(unsigned flags)
{
	struct umad_transport *umad = malloc(sizeof *umad);

	if (umad)
		*umad = (struct umad_transport){
			{ &umad_transport_ops }, .flags = flags, .gsi = { -1 }, .smi = { -1 }
		};
	return umad;
}

int transport_open_main(struct umad_transport *umad, struct madfsm_error *error)
{
	struct madfsm_local_port *port = &umad->chosen.port;
	int r = candidate_read(&umad->chosen, port);

	if (r < 0)
		return explain_unreadable(port, r, error);
	p_keys_forget(umad);
	port->grh_required = port->kind == MADFSM_LOCAL_PORT_ETHERNET;
	umad->grh = port->grh_required ? GRH_KNOWN : GRH_UNKNOWN;
	r = open_device(&umad->gsi, port->device, umad->chosen.gsi_number, error);

	/*
	 * The SMPs of a plane need only the SMI device, which may be the only one that the user was given. A
	 * GMP must then not fail with -ENODEV, which the engine would take for the loss of the whole port.
	 */
	if (port->plane && !umad->needs_gsi && (r == -EACCES || r == -ENODEV))
		umad->gsi_error = r == -ENODEV ? -EPROTONOSUPPORT : r;
	return r;
}

int transport_find_qp1(struct umad_transport *umad, struct madfsm_error *error)
{
	const struct candidate *chosen = &umad->chosen;
	struct agent *agent;
	int r = agent_register(&umad->gsi, &sa_queries, &agent);

	if (r == -EPROTONOSUPPORT)
		return explain_no_qp1(&chosen->port, error);
	return r < 0 ? explain_open(chosen->port.device, chosen->gsi_number, r, error) : 0;
}

/*
 * Tells apart the kinds of port that have no QP0, and fails with -EPROTONOSUPPORT for them. An ordinary port
 * is spared the probe. A virtual function may register an agent for SMPs and then have each of them refused
 * by its firmware, but only the program's first SMP, which has the M_Key, can show that.
 */
static int examine_qp0(struct umad_transport *umad, bool is_registered)
{
	struct madfsm_local_port *port = &umad->chosen.port;
	bool is_sm_disabled = candidate_is_sm_disabled(&umad->chosen);

	if (is_registered && !is_sm_disabled && port->kind != MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION)
		return 0;
	if (probe_grh(umad) == -ENOMEM)
		return -ENOMEM;
	if (!is_registered && is_sm_disabled && port->kind == MADFSM_LOCAL_PORT_INFINIBAND &&
	    sysfs_has_xdr_rate(port->device, port->number))
		port->kind = MADFSM_LOCAL_PORT_MULTI_PLANE;
	return is_registered ? 0 : -EPROTONOSUPPORT;
}

int transport_find_qp0(struct umad_transport *umad, struct madfsm_error *error)
{
	const struct madfsm_local_port *port = &umad->chosen.port;
	const char *device = candidate_get_smi_device(&umad->chosen);
	struct agent *agent;
	int r = port->plane ? open_device(&umad->smi, device, port->number, error) : 0;

	if (r < 0)
		return r;
	r = agent_register(device_for(umad, directed_smps.mgmt_class), &directed_smps, &agent);
	if (!port->plane && (r == 0 || r == -EPROTONOSUPPORT || r == -EINVAL))
		r = examine_qp0(umad, r == 0);
	if (r == -EPROTONOSUPPORT)
		return explain_no_qp0(&umad->chosen, error);
	return r < 0 ? explain_open(device, port->number, r, error) : 0;
}

static bool is_for_traps(const struct madfsm_service *service)
{
	return service->mgmt_class == MADFSM_CLASS_SA && service->methods[0] == 1 << MADFSM_METHOD_REPORT &&
	       !service->methods[1];
}

/*
 * Registers the served methods again after a reopening. If another program has taken the traps meanwhile, the
 * port still opens, and the subscription reports the loss.
 */
static int serve_again(struct umad_transport *umad, struct madfsm_error *error)
{
	for (size_t i = umad->n_served; i--;) {
		struct madfsm_service *service = &umad->served[i];
		struct agent *agent;
		int r = agent_register(device_for(umad, service->mgmt_class), service, &agent);

		if (r == -EINVAL && is_for_traps(service))
			*service = umad->served[--umad->n_served];
		else if (r < 0)
			return madfsm_error_set(
				error, r, "cannot serve class 0x%02x on %s port %u again: %s",
				service->mgmt_class, umad->chosen.port.device, umad->chosen.port.number,
				r == -EINVAL ? "another program has taken its methods" : strerrordesc_np(-r));
	}
	return 0;
}

int transport_open(struct umad_transport *umad, struct madfsm_error *error)
{
	int r = transport_open_main(umad, error);

	if (r < 0 && !umad->gsi_error)
		return r;
	if (umad->flags & MADFSM_UMAD_NO_SMP) {
		/* QP0 is not needed, but its absence shows what kind of port this is. */
		transport_find_qp0(umad, NULL);
		r = transport_find_qp1(umad, error);
	} else {
		r = transport_find_qp0(umad, error);
	}
	if (r == 0)
		r = serve_again(umad, error);
	if (r < 0)
		transport_close(umad);
	return r;
}

/* If no port opens, the error of the best one is reported. */
static int open_first(struct umad_transport *umad, const struct survey *choice, struct madfsm_error *error)
{
	int first_error = 0;

	for (size_t i = 0; i < choice->count; i++) {
		umad->chosen = choice->candidates[i];

		int r = transport_open(umad, i ? NULL : error);
		if (r == 0)
			return 0;
		first_error = first_error ?: r;
	}
	return first_error;
}

int madfsm_umad_open(const char *device, unsigned port, unsigned flags, struct madfsm_engine **ret,
		     struct madfsm_error *error)
{
	struct survey choice;
	int r = choice_make(device, port, flags, &choice, error);

	if (r < 0)
		return r;

	struct umad_transport *umad = transport_new(flags);
	r = umad ? open_first(umad, &choice, error) : 0;
	free(choice.candidates);
	if (r < 0) {
		umad_transport_ops.free(&umad->transport);
		return r;
	}
	if (umad)
		ibsim_adapt(umad);
	if (!umad || madfsm_engine_new(&umad->transport, ret) < 0)
		return madfsm_error_set(error, -ENOMEM, "out of memory");
	return 0;
}
