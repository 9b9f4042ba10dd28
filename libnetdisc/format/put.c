/* SPDX-License-Identifier: BSD-2-Clause */
/* The words and numbers of ibnetdiscover's lines. */
#include "put.h"

#include <netdisc/text.h>

const struct node_words node_words[] = {
	[NETDISC_NODE_CA] = { "Ca", "caguid", "H-", "Ca", "CA" },
	[NETDISC_NODE_SWITCH] = { "Switch", "switchguid", "S-", "Switch", "SW" },
	[NETDISC_NODE_ROUTER] = { "Rt", "rtguid", "R-", "Router", "RT" },
};

static inline void put_number(FILE *stream, uint64_t number, unsigned base, unsigned width, char filler)
{
	char digits[sizeof "18446744073709551615"];
	unsigned count = 0;

	do
		digits[count++] = "0123456789abcdef"[number % base];
	while (number /= base);
	for (; width > count; width--)
		putc_unlocked(filler, stream);
	while (count)
		putc_unlocked(digits[--count], stream);
}

void put_decimal(FILE *stream, const char *before, unsigned number, unsigned width)
{
	put_text(stream, before);
	put_number(stream, number, 10, width, ' ');
}

void put_hex(FILE *stream, const char *before, uint64_t number, unsigned width)
{
	put_text(stream, before);
	put_number(stream, number, 16, width, '0');
}

char *node_show_description(const struct netdisc_node *node, char text[DESCRIPTION_SIZE + 1])
{
	memcpy(text, node->description, sizeof node->description);
	for (char *at = text; *at; at++)
		if (!g_ascii_isprint(*at))
			*at = ' ';
	return text;
}

void put_description(FILE *stream, const struct netdisc_node *node)
{
	char text[DESCRIPTION_SIZE + 1];

	put_text(stream, node_show_description(node, text));
}

void put_name(FILE *stream, const struct netdisc_node *node)
{
	if (node->mapped_name)
		put_text(stream, node->mapped_name);
	else
		put_description(stream, node);
}

void put_rate(FILE *stream, unsigned lanes, const char *between, enum netdisc_speed speed)
{
	if (lanes)
		put_decimal(stream, "", lanes, 0);
	put_text(stream, lanes ? "x" : "??");
	put_text(stream, between);
	put_text(stream, netdisc_speed_get_name(speed) ?: "???");
}

char *netdisc_port_format_rate(const struct netdisc_port *port, char text[NETDISC_RATE_TEXT_SIZE])
{
	const char *speed = netdisc_speed_get_name(port->speed);

	if (port->width)
		snprintf(text, NETDISC_RATE_TEXT_SIZE, "%ux%s", port->width, speed ?: "???");
	else
		snprintf(text, NETDISC_RATE_TEXT_SIZE, "%s%s", speed ? "??" : "", speed ?: "");
	return text;
}
