/* SPDX-License-Identifier: BSD-2-Clause */
/* A port's link and details. */
#include "graph.h"

#include <errno.h>

static int detail(const struct netdisc_port *port, enum port_detail which, int value)
{
	return port->known & which ? value : -ENODATA;
}

static uint8_t note(struct netdisc_port *port, enum port_detail which, bool known, unsigned value)
{
	port->known = (uint8_t)(known ? port->known | which : port->known & ~which);
	return known ? (uint8_t)value : 0;
}

static struct netdisc_port *edit_base(struct netdisc_port *port, enum port_detail which)
{
	struct netdisc_port *base = (struct netdisc_port *)port_get_base(port);

	base->known |= (uint8_t)which;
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
	bool known = state >= MADFSM_PORT_STATE_DOWN && state <= MADFSM_PORT_STATE_ACTIVE;

	port->state = note(port, PORT_STATE, known, state);
}

int netdisc_port_get_width(const struct netdisc_port *port)
{
	return detail(port, PORT_WIDTH, port->width);
}

void netdisc_port_set_width(struct netdisc_port *port, unsigned lanes)
{
	port->width = note(port, PORT_WIDTH,
			   lanes == 1 || lanes == 2 || lanes == 4 || lanes == 8 || lanes == 12, lanes);
}

int netdisc_port_get_speed(const struct netdisc_port *port)
{
	return detail(port, PORT_SPEED, port->speed);
}

void netdisc_port_set_speed(struct netdisc_port *port, enum netdisc_speed speed)
{
	port->speed = note(port, PORT_SPEED, netdisc_speed_get_name(speed) != NULL, speed);
}

const struct madfsm_port_info *netdisc_port_get_info(const struct netdisc_port *port)
{
	return port->known & PORT_INFO ? &port->info : NULL;
}

const struct madfsm_mlnx_ext_port_info *netdisc_port_get_mlnx_info(const struct netdisc_port *port)
{
	return port->mlnx_info;
}

static void set_mlnx_info(struct netdisc_port *port, const struct madfsm_mlnx_ext_port_info *mlnx_info)
{
	struct madfsm_mlnx_ext_port_info *copy = mlnx_info ? g_memdup2(mlnx_info, sizeof *mlnx_info) : NULL;

	g_free(port->mlnx_info);
	port->mlnx_info = copy;
}

void netdisc_port_set_info(struct netdisc_port *port, const struct madfsm_port_info *info,
			   const struct madfsm_mlnx_ext_port_info *mlnx_info)
{
	port->info = *info;
	port->known |= PORT_INFO;
	madfsm_port_info_set_m_key(&port->info, 0);
	madfsm_port_info_set_local_port_num(&port->info, 0);
	set_mlnx_info(port, mlnx_info);
	if (port == port_get_base(port)) {
		netdisc_port_set_lid(port, madfsm_port_info_get_lid(info));
		netdisc_port_set_lmc(port, madfsm_port_info_get_lmc(info));
	}
	netdisc_port_set_state(port, madfsm_port_info_get_port_state(info));

	bool has_rate = port->number && port->state != MADFSM_PORT_STATE_DOWN;
	netdisc_port_set_width(port, has_rate ? port_decode_width(port) : 0);
	netdisc_port_set_speed(port, has_rate ? port_decode_speed(port) : 0);
}

void port_copy_details(struct netdisc_port *port, const struct netdisc_port *from)
{
	struct netdisc_port copy = *from;

	set_mlnx_info(port, from->mlnx_info);
	copy.node = port->node;
	copy.peer = port->peer;
	copy.mlnx_info = port->mlnx_info;
	copy.number = port->number;
	copy.link = port->link;
	*port = copy;
}
