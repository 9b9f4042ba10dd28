/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Learns whether a port requires a GRH, which sysfs does not show, from the kernel's answer to a send. A
 * probe is a Get to the port itself that wants no reply, so nothing leaves the adapter and nothing is left
 * waiting. It is never an SMP, because the M_Key is not known here and a wrong one counts as a violation.
 *
 * ibsim is never probed. It requires no GRH, and would answer after the port has been closed.
 */
#include "internal.h"

/* The transaction ID stays 0, which the engine never uses. So no request can collide with a probe. */
static int send_probe(struct umad_transport *umad, const struct madfsm_local_port *port, bool with_grh)
{
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_PERF,
		.class_version = 1,
		.method = MADFSM_METHOD_GET,
		.attribute = MADFSM_ATTR_CLASS_PORT_INFO,
	};
	union frame frame = { 0 };
	const struct madfsm_packet packet = {
		.mad = &frame,
		.size = MADFSM_MAD_SIZE,
		.address = {
			.lid = port->lid,
			.qp = 1,
			.q_key = MADFSM_GSI_Q_KEY,
			.has_grh = with_grh,
			.hop_limit = 1,
			.gid = madfsm_gid_make(port->subnet_prefix, port->guid),
		},
	};

	frame_write_request(&frame, &request, 0, 0);
	return transport_write(umad, &packet);
}

/*
 * The kernel refuses a send without a required GRH with EINVAL, as it does many other mistakes. A refused
 * request therefore proves nothing. Only two sends that differ in nothing but the GRH do.
 */
int probe_grh(struct umad_transport *umad)
{
	struct madfsm_local_port *port = &umad->chosen.port, now;

	if (umad->grh == GRH_KNOWN || ibsim_is_behind(umad))
		return 0;

	int r = candidate_read(&umad->chosen, &now);
	if (r < 0)
		return r;
	if (!port_has_lid(&now)) {
		umad->grh = GRH_AWAITS_LID;
		return 0;
	}
	r = send_probe(umad, &now, false);
	if (r == -EINVAL) {
		r = send_probe(umad, &now, true);
		port->grh_required = r == 0;
	}
	if (port->grh_required && port->kind == MADFSM_LOCAL_PORT_INFINIBAND)
		port->kind = MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION;
	umad->grh = r == 0 ? GRH_KNOWN : GRH_UNKNOWN;
	return r;
}
