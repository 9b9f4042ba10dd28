/* SPDX-License-Identifier: BSD-2-Clause */
/* The comments at the top of the text. Our own, the notes, say what the records have no way to say. */
#pragma once

#include "reader.h"

#include <stdio.h>

#define NOTE_MARK "netdisc:"
#define DATE_MARK "Topology file: generated on"
#define ORIGIN_MARK "Initiated from node"

enum { NOTES_VERSION = 1 };

/*
 * What records leave in doubt: a 0 or "" may be unknown, a missing line too, and a name may be a mapped one.
 */
enum doubt {
	DOUBT_SWITCH_LINK,
	DOUBT_ADAPTER_LINK,
	DOUBT_PORT_GUID,
	DOUBT_LID,
	DOUBT_LMC,
	DOUBT_VENDOR_ID, /* this and the rest are about a node, and are asked of its first port */
	DOUBT_DEVICE_ID,
	DOUBT_ENHANCED_PORT0,
	DOUBT_DESCRIPTION,
	DOUBT_SWITCH_NAME,
	N_DOUBTS,
};

const char *doubt_get_name(enum doubt doubt);

/* Where it arises, in words. */
const char *doubt_get_scope(enum doubt doubt);

/* Whether the records leave it in doubt at @port, and if so whether the fabric knows it there. */
bool doubt_arises(enum doubt doubt, const struct netdisc_port *port);
bool doubt_is_known(enum doubt doubt, const struct netdisc_port *port);

/* Takes back what a reader of the records assumed. */
void doubt_forget(enum doubt doubt, struct netdisc_port *port);

enum { TEXT_DATE_SIZE = sizeof "Wed Aug  6 16:11:23 2025" };

/* Writes a date like that one. Fails for a time that is not known, or that lies beyond the year 9999. */
bool text_date_format(int64_t time_us, char text[TEXT_DATE_SIZE]);

/* Returns such a date in microseconds since 1970, or -1 if @text is none. */
int64_t text_date_parse(struct span text);

void notes_write(const struct netdisc_fabric *fabric, const struct netdisc_node *last, FILE *stream);

/* What the comments have said so far. */
struct notes {
	bool has_origin;
	struct netdisc_origin origin;
	bool unknown_by_default[N_DOUBTS];
	GHashTable *exceptions; /* for a port, the set of doubts in which it differs from the default */
};

/* Whether @line is the note that marks a file as ours. */
bool note_get_version(struct span line, uint64_t *ret);

/* Call this when all records are in, for each comment in turn, and then notes_apply() for each node. */
int notes_read(struct reader *reader, struct notes *notes, struct span comment);
void notes_apply(const struct notes *notes, struct netdisc_node *node);
