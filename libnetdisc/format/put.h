/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The words and numbers of ibnetdiscover's lines, onto a locked stream. printf() would take most of the time.
 */
#pragma once

#include "../graph/graph.h"

#include <stdio.h>

enum { GUID_DIGITS = 16 };

/* What each output calls a type of node. */
struct node_words {
	const char *header, *guid_key, *id, *list, *ports;
};

extern const struct node_words node_words[NETDISC_NODE_ROUTER + 1];

static inline void put_text(FILE *stream, const char *text)
{
	while (*text)
		putc_unlocked(*text++, stream);
}

/* These write @before, then the number, filled to @width with blanks or zeros. */
void put_decimal(FILE *stream, const char *before, unsigned number, unsigned width);
void put_hex(FILE *stream, const char *before, uint64_t number, unsigned width);

/* The description as ibnetdiscover shows it, with a blank for each byte that is not printable ASCII. */
char *node_show_description(const struct netdisc_node *node, char text[DESCRIPTION_SIZE + 1]);
void put_description(FILE *stream, const struct netdisc_node *node);

/* The mapped name, or else the description. */
void put_name(FILE *stream, const struct netdisc_node *node);

/* "4x" or "??", @between, then "HDR" or "???". */
void put_rate(FILE *stream, unsigned lanes, const char *between, enum netdisc_speed speed);
