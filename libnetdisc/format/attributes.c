/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts a fabric's details back into attributes. */
#include "attributes.h"

/*
 * Whether @info would decode to another speed than the port has. That happens after a merge, if the
 * capabilities come from an older scan and do not allow the newer speed.
 */
static bool would_mislead(const struct netdisc_port *port, const struct madfsm_port_info *info)
{
	struct netdisc_port probe = *port;

	probe.info = *info;
	return port_get_base(port)->known & PORT_INFO && port->speed > NETDISC_SPEED_FDR10 &&
	       port_decode_speed(&probe) != port->speed;
}

void port_info_allow_all_speeds(struct madfsm_port_info *info)
{
	madfsm_port_info_set_capability_mask(info, MADFSM_PORT_CAP_EXTENDED_SPEEDS |
							   MADFSM_PORT_CAP_CAPABILITY_MASK2);
	madfsm_port_info_set_capability_mask2(info, MADFSM_PORT_CAP2_EXTENDED_SPEEDS2);
}

struct madfsm_port_info netdisc_port_make_info(const struct netdisc_port *port)
{
	bool is_real = port->known & PORT_INFO, is_base = port == port_get_base(port);
	struct madfsm_port_info info = port->info;

	if (!is_real && is_base)
		port_info_allow_all_speeds(&info);
	if (port->known & PORT_LID)
		madfsm_port_info_set_lid(&info, port->lid);
	if (port->known & PORT_LMC)
		madfsm_port_info_set_lmc(&info, port->lmc);
	if (port->state)
		madfsm_port_info_set_port_state(&info, port->state);
	if (port->width)
		madfsm_port_info_set_link_width_active(&info,
						       (uint8_t)madfsm_link_width_from_lanes(port->width));
	if (port->speed && (!is_real || port->speed != port_decode_speed(port)))
		port_info_encode_speed(&info, port->speed);
	if (would_mislead(port, &info))
		port_info_encode_speed(&info, 0);
	return info;
}

struct madfsm_node_info netdisc_node_make_info(const struct netdisc_node *node, uint8_t port)
{
	const struct netdisc_port *arrival = netdisc_node_get_port(node, node_is_switch(node) ? 0 : port);
	struct madfsm_node_info info = node->info;

	madfsm_node_info_set_node_type(&info, node->type);
	madfsm_node_info_set_num_ports(&info, node->n_ports);
	madfsm_node_info_set_node_guid(&info, node->guid);
	madfsm_node_info_set_system_image_guid(&info, node->system_guid);
	madfsm_node_info_set_vendor_id(&info, node->vendor_id);
	madfsm_node_info_set_device_id(&info, node->device_id);
	madfsm_node_info_set_port_guid(&info, arrival ? arrival->guid : 0);
	madfsm_node_info_set_local_port_num(&info, port);
	return info;
}

uint64_t port_get_key_guid(const struct netdisc_port *port)
{
	return port_get_base(port)->guid ?: port->node->guid;
}
