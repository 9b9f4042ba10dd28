/* SPDX-License-Identifier: BSD-2-Clause */
/* A port's link and details. */
#include "field.h"

#include <errno.h>

static int detail(const struct netdisc_port *port, uint32_t which, int value)
{
	return port->known & which ? value : -ENODATA;
}

static struct netdisc_port *edit_base(struct netdisc_port *port, uint32_t which)
{
	struct netdisc_port *base = (struct netdisc_port *)port_get_base(port);

	base->known |= which;
	return base;
}

const struct netdisc_node *netdisc_port_get_node(const struct netdisc_port *port)
{
	return port->node;
}

unsigned netdisc_port_get_number(const struct netdisc_port *port)
{
	return port->number;
}

enum netdisc_link netdisc_port_get_link(const struct netdisc_port *port)
{
	return port->link;
}

const struct netdisc_port *netdisc_port_get_peer(const struct netdisc_port *port)
{
	return port->peer;
}

int netdisc_port_connect(struct netdisc_port *a, struct netdisc_port *b)
{
	if (a == b || !a->number || !b->number)
		return -EINVAL;
	if ((a->peer && a->peer != b) || (b->peer && b->peer != a))
		return -EBUSY;
	a->peer = b;
	b->peer = a;
	a->link = b->link = NETDISC_LINK_LINKED;
	return 0;
}

void netdisc_port_set_unknown(struct netdisc_port *port)
{
	if (port->peer) {
		port->peer->link = NETDISC_LINK_UNKNOWN;
		port->peer->peer = NULL;
	}
	port->link = NETDISC_LINK_UNKNOWN;
	port->peer = NULL;
}

void netdisc_port_set_down(struct netdisc_port *port)
{
	if (!port->number)
		return;
	netdisc_port_set_unknown(port);
	port->link = NETDISC_LINK_DOWN;
	/* A physical state that was read while the port was not down no longer holds. */
	if (port->known & (PORT_STATE | PORT_INFO) && port->state != MADFSM_PORT_STATE_DOWN)
		netdisc_port_set_physical_state(port, 0);
	netdisc_port_set_state(port, MADFSM_PORT_STATE_DOWN);
	netdisc_port_set_width(port, 0);
	netdisc_port_set_speed(port, 0);
}

int netdisc_port_get_guid(const struct netdisc_port *port, uint64_t *ret)
{
	port = port_get_base(port);
	if (!(port->known & PORT_GUID))
		return -ENODATA;
	*ret = port->guid;
	return 0;
}

void netdisc_port_set_guid(struct netdisc_port *port, uint64_t guid)
{
	edit_base(port, PORT_GUID)->guid = guid;
}

int netdisc_port_get_lid(const struct netdisc_port *port)
{
	port = port_get_base(port);
	return detail(port, PORT_LID, port->lid);
}

void netdisc_port_set_lid(struct netdisc_port *port, uint16_t lid)
{
	edit_base(port, PORT_LID)->lid = lid;
}

int netdisc_port_get_lmc(const struct netdisc_port *port)
{
	port = port_get_base(port);
	return detail(port, PORT_LMC, port->lmc);
}

void netdisc_port_set_lmc(struct netdisc_port *port, uint8_t lmc)
{
	edit_base(port, PORT_LMC)->lmc = lmc & 7;
}

int netdisc_port_get_state(const struct netdisc_port *port)
{
	return detail(port, PORT_STATE, port->state);
}

void netdisc_port_set_state(struct netdisc_port *port, unsigned state)
{
	field_set_number(&port_fields[PORT_STATE_INDEX], port, state);
}

int netdisc_port_get_physical_state(const struct netdisc_port *port)
{
	return detail(port, PORT_PHYSICAL_STATE, port->physical_state);
}

void netdisc_port_set_physical_state(struct netdisc_port *port, unsigned state)
{
	field_set_number(&port_fields[PORT_PHYSICAL_STATE_INDEX], port, state);
}

int netdisc_port_get_width(const struct netdisc_port *port)
{
	return detail(port, PORT_WIDTH, port->width);
}

void netdisc_port_set_width(struct netdisc_port *port, unsigned lanes)
{
	field_set_number(&port_fields[PORT_WIDTH_INDEX], port, lanes);
}

int netdisc_port_get_speed(const struct netdisc_port *port)
{
	return detail(port, PORT_SPEED, port->speed);
}

void netdisc_port_set_speed(struct netdisc_port *port, enum netdisc_speed speed)
{
	field_set_number(&port_fields[PORT_SPEED_INDEX], port, speed);
}

const struct madfsm_port_info *netdisc_port_get_info(const struct netdisc_port *port)
{
	return port->known & PORT_INFO ? &port->info : NULL;
}

const struct madfsm_mlnx_ext_port_info *netdisc_port_get_mlnx_info(const struct netdisc_port *port)
{
	return port->mlnx_info;
}

void netdisc_port_set_info(struct netdisc_port *port, const struct madfsm_port_info *info,
			   const struct madfsm_mlnx_ext_port_info *mlnx_info)
{
	field_set(&port_fields[PORT_INFO_INDEX], port,
		  &(struct netdisc_field_value){ 0, info, sizeof *info });
	field_set(&port_fields[PORT_MLNX_INFO_INDEX], port,
		  &(struct netdisc_field_value){ 0, mlnx_info, sizeof *mlnx_info });
	fields_decode(port_fields, fields_held_by(port_fields, PORT_INFO | (mlnx_info ? PORT_MLNX_INFO : 0)),
		      port);
}

void port_copy_details(struct netdisc_port *port, const struct netdisc_port *from)
{
	struct netdisc_port copy = *from;

	fields_unshare(port_fields, &copy);
	fields_release(port_fields, port);
	copy.node = port->node;
	copy.peer = port->peer;
	copy.number = port->number;
	copy.link = port->link;
	*port = copy;
}
