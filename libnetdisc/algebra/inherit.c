/* SPDX-License-Identifier: BSD-2-Clause */
/* Which older details a merge keeps: those that the newer side lacks and has not made stale. */
#include "assemble.h"

enum {
	PORT_ADDRESS = PORT_GUID | PORT_LID | PORT_LMC,
	PORT_DECODED = PORT_ADDRESS | PORT_STATE | PORT_WIDTH | PORT_SPEED,
};

void node_inherit(struct netdisc_node *node, const struct netdisc_node *older)
{
	unsigned lacking = older->known & ~node->known;

	if (lacking & NODE_DESCRIPTION)
		netdisc_node_set_description(node, older->description, DESCRIPTION_SIZE);
	if (lacking & NODE_VENDOR_ID)
		netdisc_node_set_vendor_id(node, older->vendor_id);
	if (lacking & NODE_DEVICE_ID)
		netdisc_node_set_device_id(node, older->device_id);
	if (lacking & NODE_SYSTEM_GUID)
		netdisc_node_set_system_guid(node, older->system_guid);
	if (lacking & NODE_ENHANCED_PORT0)
		netdisc_node_set_enhanced_port0(node, older->enhanced_port0);

	if (lacking & NODE_INFO && node->vendor_id == older->vendor_id &&
	    node->device_id == older->device_id && node->system_guid == older->system_guid) {
		node->info = older->info;
		node->known |= NODE_INFO;
	}
	if (lacking & NODE_SWITCH_INFO && node->enhanced_port0 == older->enhanced_port0) {
		node->switch_info = older->switch_info;
		node->known |= NODE_SWITCH_INFO;
	}
}

static void fill(struct netdisc_port *port, const struct netdisc_port *older, unsigned details)
{
	unsigned lacking = details & older->known & ~port->known;

	port->guid = lacking & PORT_GUID ? older->guid : port->guid;
	port->lid = lacking & PORT_LID ? older->lid : port->lid;
	port->lmc = lacking & PORT_LMC ? older->lmc : port->lmc;
	port->state = lacking & PORT_STATE ? older->state : port->state;
	port->width = lacking & PORT_WIDTH ? older->width : port->width;
	port->speed = lacking & PORT_SPEED ? older->speed : port->speed;
	port->known |= (uint8_t)lacking;
}

/*
 * A PortInfo settles all that it holds, even by a code that is new to us. Only its speed needs
 * other attributes.
 */
static unsigned unsettled_details(const struct netdisc_port *newer)
{
	if (!(newer->known & PORT_INFO))
		return PORT_DECODED;
	if (port_get_base(newer)->known & PORT_INFO && !port_decode_speed(newer))
		return PORT_GUID;
	return PORT_GUID | PORT_SPEED;
}

static bool agrees_with_info(const struct netdisc_port *port, const struct netdisc_port *older)
{
	return port->lid == older->lid && port->lmc == older->lmc && port->state == older->state &&
	       (port->width == older->width || !older->width) &&
	       (port->speed == older->speed || !older->speed);
}

static void inherit_all(struct netdisc_port *port, const struct netdisc_port *older,
			const struct netdisc_port *newer)
{
	fill(port, older, unsettled_details(newer));
	if (port_may_hide_fdr10(newer, older))
		port->speed = older->speed;
	if (older->known & ~port->known & PORT_INFO && agrees_with_info(port, older)) {
		port->info = older->info;
		port->known |= PORT_INFO;
	}
	if (older->mlnx_info && !port->mlnx_info && port->known & PORT_INFO && port->speed == older->speed)
		port->mlnx_info = g_memdup2(older->mlnx_info, sizeof *older->mlnx_info);
}

static bool is_up(const struct netdisc_port *port)
{
	return !port_is_down(port) && (port->peer || port->known & (PORT_STATE | PORT_WIDTH | PORT_SPEED));
}

static bool link_is_unchanged(const struct netdisc_port *older, const struct netdisc_port *newer,
			      bool survives)
{
	if (older->peer)
		return survives || port_same_peer(older, newer);
	return !(is_up(older) && port_is_down(newer)) && !(port_is_down(older) && is_up(newer));
}

void port_inherit(struct netdisc_port *port, const struct netdisc_port *older,
		  const struct netdisc_port *newer, bool survives)
{
	bool stays_down = older->link == NETDISC_LINK_DOWN && newer->link == NETDISC_LINK_UNKNOWN;

	if (stays_down)
		port->link = NETDISC_LINK_DOWN;
	if (!port->number || link_is_unchanged(older, newer, survives))
		inherit_all(port, older, newer);
	else if (stays_down) /* until its far end is seen, which is then added and not merely learned */
		port_copy_details(port, older);
	else if (newer->peer)
		fill(port, older, PORT_ADDRESS);
}

void port_forget_link(struct netdisc_port *port)
{
	struct netdisc_port address = { 0 };

	fill(&address, port, PORT_ADDRESS);
	port_copy_details(port, &address);
}
