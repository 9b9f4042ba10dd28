/* SPDX-License-Identifier: BSD-2-Clause */
/* Widths and speeds, from the several fields of PortInfo that hold them. */
#include "graph.h"

#include <errno.h>

/*
 * The fields that hold a speed. Each overrides those before it, if it is not zero and the port supports it.
 */
enum field { LEGACY, MLNX, EXT, EXT2, N_FIELDS };

static const struct {
	const char *name;
	unsigned lane_mbps;
	enum field field;
	unsigned code;
} speeds[] = {
	[NETDISC_SPEED_SDR] = { "SDR", 2500, LEGACY, MADFSM_LINK_SPEED_SDR },
	[NETDISC_SPEED_DDR] = { "DDR", 5000, LEGACY, MADFSM_LINK_SPEED_DDR },
	[NETDISC_SPEED_QDR] = { "QDR", 10000, LEGACY, MADFSM_LINK_SPEED_QDR },
	[NETDISC_SPEED_FDR10] = { "FDR10", 10000, MLNX, MADFSM_MLNX_SPEED_FDR10 },
	[NETDISC_SPEED_FDR] = { "FDR", 14000, EXT, MADFSM_LINK_SPEED_EXT_FDR },
	[NETDISC_SPEED_EDR] = { "EDR", 25000, EXT, MADFSM_LINK_SPEED_EXT_EDR },
	[NETDISC_SPEED_HDR] = { "HDR", 50000, EXT, MADFSM_LINK_SPEED_EXT_HDR },
	[NETDISC_SPEED_NDR] = { "NDR", 100000, EXT, MADFSM_LINK_SPEED_EXT_NDR },
	[NETDISC_SPEED_XDR] = { "XDR", 200000, EXT2, MADFSM_LINK_SPEED_EXT2_XDR },
};

const char *netdisc_speed_get_name(enum netdisc_speed speed)
{
	return (unsigned)speed < G_N_ELEMENTS(speeds) ? speeds[speed].name : NULL;
}

unsigned netdisc_speed_get_lane_mbps(enum netdisc_speed speed)
{
	return (unsigned)speed < G_N_ELEMENTS(speeds) ? speeds[speed].lane_mbps : 0;
}

/*
 * Zeroes the codes that the port's capabilities do not cover. Returns false if an extended code is set but
 * the capabilities are not known.
 */
static bool keep_capable(const struct netdisc_port *port, unsigned codes[N_FIELDS])
{
	const struct madfsm_port_info *base = netdisc_port_get_info(port_get_base(port));

	if (!base)
		return !codes[EXT] && !codes[EXT2];

	uint32_t capabilities = madfsm_port_info_get_capability_mask(base);
	if (!(capabilities & MADFSM_PORT_CAP_EXTENDED_SPEEDS))
		codes[EXT] = 0;
	if (!(capabilities & MADFSM_PORT_CAP_CAPABILITY_MASK2) ||
	    !(madfsm_port_info_get_capability_mask2(base) & MADFSM_PORT_CAP2_EXTENDED_SPEEDS2))
		codes[EXT2] = 0;
	return true;
}

enum netdisc_speed port_decode_speed(const struct netdisc_port *port)
{
	unsigned codes[N_FIELDS] = {
		[LEGACY] = madfsm_port_info_get_link_speed_active(&port->info),
		[EXT] = madfsm_port_info_get_link_speed_ext_active(&port->info),
		[EXT2] = madfsm_port_info_get_link_speed_ext2_active(&port->info),
	};
	enum field field = EXT2;

	if (port->mlnx_info)
		codes[MLNX] = madfsm_mlnx_ext_port_info_get_link_speed_active(port->mlnx_info) &
			      MADFSM_MLNX_SPEED_FDR10;
	if (!keep_capable(port, codes))
		return 0;
	while (field > LEGACY && !codes[field])
		field--;
	for (unsigned speed = NETDISC_SPEED_SDR; speed < G_N_ELEMENTS(speeds); speed++)
		if (speeds[speed].field == field && speeds[speed].code == codes[field])
			return speed;
	return 0;
}

int netdisc_port_get_supported_speeds(const struct netdisc_port *port)
{
	unsigned codes[N_FIELDS] = {
		[LEGACY] = madfsm_port_info_get_link_speed_supported(&port->info),
		[MLNX] = port->mlnx_info ? madfsm_mlnx_ext_port_info_get_link_speed_supported(port->mlnx_info)
					 : 0,
		[EXT] = madfsm_port_info_get_link_speed_ext_supported(&port->info),
		[EXT2] = madfsm_port_info_get_link_speed_ext2_supported(&port->info),
	};
	int set = 0;

	if (!keep_capable(port, codes))
		return -ENODATA;
	for (unsigned speed = NETDISC_SPEED_SDR; speed < G_N_ELEMENTS(speeds); speed++)
		if (codes[speeds[speed].field] & speeds[speed].code)
			set |= 1 << speed;
	return set ?: -ENODATA;
}

/* Where another field holds the speed, the legacy field says QDR. */
void port_info_encode_speed(struct madfsm_port_info *info, enum netdisc_speed speed)
{
	uint8_t codes[N_FIELDS] = { [LEGACY] = MADFSM_LINK_SPEED_QDR };

	g_assert(speed < G_N_ELEMENTS(speeds));
	codes[speeds[speed].field] = (uint8_t)speeds[speed].code;
	madfsm_port_info_set_link_speed_active(info, codes[LEGACY]);
	madfsm_port_info_set_link_speed_ext_active(info, codes[EXT]);
	madfsm_port_info_set_link_speed_ext2_active(info, codes[EXT2]);
}

unsigned port_decode_width(const struct netdisc_port *port)
{
	return madfsm_link_width_to_lanes(madfsm_port_info_get_link_width_active(&port->info));
}

int netdisc_port_get_supported_widths(const struct netdisc_port *port)
{
	unsigned codes = madfsm_port_info_get_link_width_supported(&port->info);
	int set = 0;

	for (unsigned code = 1; code <= codes; code <<= 1)
		if (codes & code && madfsm_link_width_to_lanes(code))
			set |= 1 << madfsm_link_width_to_lanes(code);
	return set ?: -ENODATA;
}
