/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The pieces of ibnetdiscover's output, for programs that arrange them in their own way. Whole files are
 * written by <netdisc/format.h>.
 *
 * Each function writes whole lines, with mapped names where ibnetdiscover shows them. A number that is not
 * known is written as 0. A failed write is left in the stream's error flag, as stdio leaves it.
 */
#pragma once

#include <netdisc/fabric.h>

#include <stdio.h>

MADFSM_BEGIN_DECLS

enum netdisc_text_flags {
	NETDISC_TEXT_FULL = 1 << 0,    /* as with -f: port lines end in their speed, width and VL codes */
	NETDISC_TEXT_GROUPED = 1 << 1, /* as with -g: a switch's `switchguid=` line ends in a comment sign */
};

/* A blank line, the node's header, and a line for each linked port. */
void netdisc_text_write_record(const struct netdisc_node *node, unsigned flags, FILE *stream);

/*
 * A record's start: a blank line, then the lines from `vendid=` to the node's GUID. Each starts with @prefix,
 * such as "< ", which may be NULL. @chassis is the number that -g gives to the node's chassis, or 0.
 */
void netdisc_text_write_ids(const struct netdisc_node *node, unsigned flags, unsigned chassis,
			    const char *prefix, FILE *stream);

/* The `Switch`, `Ca` or `Rt` line that follows them. */
void netdisc_text_write_node_line(const struct netdisc_node *node, const char *prefix, FILE *stream);

/* A record's line for one port, or nothing unless the port is linked. */
void netdisc_text_write_port_line(const struct netdisc_port *port, unsigned flags, const char *prefix,
				  FILE *stream);

/*
 * The node's lines of --ports. A port with no link gets a line if its PortInfo is known, or if it belongs to
 * a switch and is down.
 */
void netdisc_text_write_ports(const struct netdisc_node *node, FILE *stream);

/* The node's line of --list. */
void netdisc_text_write_list_line(const struct netdisc_node *node, FILE *stream);

enum { NETDISC_RATE_TEXT_SIZE = 16 };

/*
 * Writes "4xHDR" and returns @text. A half that is not known is "??" or "???", and with neither it is empty.
 */
char *netdisc_port_format_rate(const struct netdisc_port *port, char text[NETDISC_RATE_TEXT_SIZE]);

MADFSM_END_DECLS
