/* SPDX-License-Identifier: BSD-2-Clause */
/* What route and trace print for each cable. */
#include "hops.h"

#include <netdisc/link.h>
#include <netdisc/names.h>

#include <glib.h>
#include <stdio.h>

static int get_end_width(const struct netdisc_port *port)
{
	g_autofree char *words = netdisc_port_describe(port);

	return (int)g_utf8_strlen(words, -1);
}

int hop_get_width(const struct netdisc_port *exit)
{
	return MAX(get_end_width(exit), get_end_width(netdisc_port_get_peer(exit)));
}

static void print_end(const struct netdisc_port *port, int width)
{
	g_autofree char *words = netdisc_port_describe(port);

	printf("%s%*s  ", words, width - (int)g_utf8_strlen(words, -1), "");
}

void hop_print(size_t number, const struct netdisc_port *exit, int width)
{
	const int lanes = netdisc_link_get_width(exit), speed = netdisc_link_get_speed(exit);

	printf("%2zu  ", number);
	print_end(exit, width);
	fputs(" -> ", stdout);
	print_end(netdisc_port_get_peer(exit), width);
	if (lanes < 0 || speed < 0)
		fputs(" rate unknown", stdout);
	else
		printf(" %dx%s, %g Gb/s", lanes, netdisc_speed_get_name(speed),
		       lanes * netdisc_speed_get_lane_mbps(speed) / 1000.0);
}

void hop_put_json(struct json_writer *json, const struct netdisc_port *exit)
{
	const int lanes = netdisc_link_get_width(exit), speed = netdisc_link_get_speed(exit);
	g_autofree char *rate = lanes < 0 || speed < 0
					? NULL
					: g_strdup_printf("%dx%s", lanes, netdisc_speed_get_name(speed));

	json_put_port(json, "at", exit);
	json_put_port(json, "other", netdisc_port_get_peer(exit));
	json_put_string(json, "rate", rate);
}
