/* SPDX-License-Identifier: BSD-2-Clause */
/* What the commands say about the planes of an XDR port. */
#include "state.h"

#include <madfsm/umad.h>

#include <errno.h>

/* The planes of a port share its GUID, and each has a port number of its own. */
bool cli_are_other_planes(const Fabric *a, const Fabric *b)
{
	const struct netdisc_origin *first = netdisc_fabric_get_origin(a),
				    *second = netdisc_fabric_get_origin(b);

	return first && second && first->port_guid && first->port_guid == second->port_guid && first->port &&
	       second->port && first->port != second->port;
}

static bool has_plane(const struct madfsm_local_port *ports, int count, uint64_t guid, unsigned plane)
{
	for (int i = 0; i < count; i++)
		if (ports[i].guid == guid && ports[i].plane == plane)
			return true;
	return false;
}

char *cli_describe_down_planes(const struct madfsm_local_port *port)
{
	g_autofree struct madfsm_local_port *linked = NULL;
	g_autoptr(GString) numbers = g_string_new(NULL);
	const int count = madfsm_umad_list(port->device, 0, 0, &linked, NULL);
	unsigned n_down = 0;

	if (count < 0 && count != -ENOLINK)
		return NULL;
	for (unsigned plane = 1; plane <= port->n_planes; plane++)
		if (!has_plane(linked, count, port->guid, plane))
			g_string_append_printf(numbers, "%s%u", n_down++ ? ", " : "", plane);
	if (!n_down)
		return NULL;
	return g_strdup_printf("plane%s %s of %s %s no link", cli_plural(n_down), numbers->str, port->device,
			       n_down == 1 ? "has" : "have");
}

void cli_mention_plane(const struct cli *cli, struct madfsm_engine *engine)
{
	struct madfsm_local_port port;

	if (madfsm_engine_get_port(engine, &port) < 0 || port.n_planes < 2)
		return;

	/* netdisc-ibnetdiscover, which has no command, has only ibnetdiscover's options. */
	if (port.plane)
		cli_warn(
			"this is plane %u of the %u planes of %s; %s N chooses another, and 'netdisc discover --all-ports' scans them all",
			port.plane, port.n_planes, port.device, cli->command ? "--plane" : "-P");

	g_autofree char *down = cli_describe_down_planes(&port);
	if (down)
		cli_warn("%s; check this host's cable", down);
}

/* Nothing in a GMP selects a plane. Without an SMI device, the number of planes is not known. */
char *cli_describe_plane_of_counters(struct madfsm_engine *engine)
{
	struct madfsm_local_port port;

	if (madfsm_engine_get_port(engine, &port) < 0 || port.kind != MADFSM_LOCAL_PORT_MULTI_PLANE ||
	    port.n_planes == 1)
		return NULL;
	return g_strdup_printf(
		"counters are read through the XDR port of %s as a whole, so they may belong to %s",
		port.device, port.plane ? "another plane than the scanned one" : "any of its planes");
}

void cli_mention_plane_of_counters(struct madfsm_engine *engine)
{
	g_autofree char *caveat = cli_describe_plane_of_counters(engine);

	if (caveat)
		cli_warn("%s", caveat);
}
