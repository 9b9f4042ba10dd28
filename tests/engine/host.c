/* SPDX-License-Identifier: BSD-2-Clause */
/* The mock libibumad's adapters. */
#include "host.h"

#include <stdlib.h>

struct host host;

int host_get_number(const struct host_port *port)
{
	return port->is_switch ? 0 : port->number ?: 1;
}

struct host_port *host_find(const char *device, int number)
{
	g_assert_nonnull(device); /* libibumad's own choice may be an Ethernet port */
	for (struct host_port *port = host.ports; port->device && !host.removed; port++)
		if (!strcmp(port->device, device) && (!number || number == host_get_number(port)))
			return port->unreadable ? NULL : port;
	return NULL;
}

static uint64_t get_guid(const struct host_port *port)
{
	return port->guid ?: 0x1000 + (uint64_t)(port - host.ports);
}

struct umad_device_node *umad_get_ca_device_list(void)
{
	struct umad_device_node *first = NULL, **next = &first;

	for (const struct host_port *port = host.ports; port->device; port++) {
		if (g_strcmp0(port->device, port[1].device) == 0)
			continue;
		*next = g_new0(struct umad_device_node, 1);
		(*next)->ca_name = port->device;
		next = &(*next)->next;
	}
	return first;
}

void umad_free_ca_device_list(struct umad_device_node *head)
{
	for (struct umad_device_node *next; head; head = next) {
		next = head->next;
		g_free(head);
	}
}

int umad_get_port(const char *ca_name, int portnum, umad_port_t *port)
{
	const struct host_port *found = host_find(ca_name, portnum);

	if (!found)
		return -EIO;
	*port = (umad_port_t){
		.portnum = host_get_number(found),
		.base_lid = 3,
		.sm_lid = HOST_MANAGER,
		.state = found->state ?: MADFSM_PORT_STATE_ACTIVE,
		.phys_state = found->phys_state ?: MADFSM_PHYS_STATE_LINK_UP,
		.capmask = GUINT32_TO_BE(found->no_qp0 ? MADFSM_PORT_CAP_SM_DISABLED : 0),
		.gid_prefix = GUINT64_TO_BE(0xfec0000000000001),
		.port_guid = GUINT64_TO_BE(get_guid(found)),
		.pkeys_size = HOST_P_KEYS,
		.pkeys = g_memdup2(found->p_keys, sizeof found->p_keys),
	};
	g_strlcpy(port->ca_name, ca_name, sizeof port->ca_name);
	g_strlcpy(port->link_layer, found->link_layer ?: "InfiniBand", sizeof port->link_layer);
	return 0;
}

int umad_release_port(umad_port_t *port)
{
	g_free(port->pkeys);
	return 0;
}

int umad_get_ca(const char *ca_name, umad_ca_t *ca)
{
	const struct host_port *port = host_find(ca_name, 0);

	if (!port)
		return -EIO;
	*ca = (umad_ca_t){ 0 };
	for (; g_strcmp0(port->device, ca_name) == 0; port++) {
		ca->numports = host_get_number(port);
		ca->ports[ca->numports] = g_new(umad_port_t, 1);
		umad_get_port(ca_name, ca->numports, ca->ports[ca->numports]);
	}
	return 0;
}

int umad_release_ca(umad_ca_t *ca)
{
	for (int i = 0; i <= ca->numports; i++) {
		if (ca->ports[i])
			umad_release_port(ca->ports[i]);
		g_free(ca->ports[i]);
	}
	return 0;
}

int umad_open_smi_port(const char *ca_name, int portnum)
{
	const struct host_port *port = host_find(ca_name, portnum);

	return port && !port->no_qp0 ? umad_open_port(ca_name, portnum) : -ENODEV;
}

/* A device with both kinds of queue pair is its own partner. */
int umad_get_smi_gsi_pairs(struct umad_ca_pair cas[], size_t max)
{
	size_t count = 0;

	for (const struct host_port *gsi = host.ports; gsi->device && count < max; gsi++) {
		if (gsi->smi_only)
			continue;

		struct umad_ca_pair *pair = &cas[count++];
		*pair = (struct umad_ca_pair){ .gsi_preferred_port = host_get_number(gsi) };
		g_strlcpy(pair->gsi_name, gsi->device, sizeof pair->gsi_name);
		for (const struct host_port *smi = host.ports; smi->device && !*pair->smi_name; smi++) {
			if (!smi->no_qp0 && get_guid(smi) == get_guid(gsi)) {
				g_strlcpy(pair->smi_name, smi->device, sizeof pair->smi_name);
				pair->smi_preferred_port = host_get_number(smi);
			}
		}
	}
	return (int)count;
}
