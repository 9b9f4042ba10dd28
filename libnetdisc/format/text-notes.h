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
 * What records leave in ambiguity: a 0 or "" may be unknown, a missing line too, and a name may be a mapped
 * one.
 */
enum ambiguity {
	AMBIGUITY_SWITCH_LINK,
	AMBIGUITY_ADAPTER_LINK,
	AMBIGUITY_PORT_GUID,
	AMBIGUITY_LID,
	AMBIGUITY_LMC,
	AMBIGUITY_VENDOR_ID, /* this and the rest are about a node, and are asked of its first port */
	AMBIGUITY_DEVICE_ID,
	AMBIGUITY_ENHANCED_PORT0,
	AMBIGUITY_DESCRIPTION,
	AMBIGUITY_SWITCH_NAME,
	N_AMBIGUITIES,
};

const char *ambiguity_get_name(enum ambiguity ambiguity);

/* Where it arises, in words. */
const char *ambiguity_get_scope(enum ambiguity ambiguity);

/* Whether the records leave it in ambiguity at @port, and if so whether the fabric knows it there. */
bool ambiguity_arises(enum ambiguity ambiguity, const struct netdisc_port *port);
bool ambiguity_is_known(enum ambiguity ambiguity, const struct netdisc_port *port);

/* Takes back what a reader of the records assumed. */
void ambiguity_forget(enum ambiguity ambiguity, struct netdisc_port *port);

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
	bool unknown_by_default[N_AMBIGUITIES];
	GHashTable *exceptions; /* for a port, the set of ambiguities in which it differs from the default */
};

/* Whether @line is the note that marks a file as ours. */
bool note_get_version(struct span line, uint64_t *ret);

/* Call this when all records are in, for each comment in turn, and then notes_apply() for each node. */
int notes_read(struct reader *reader, struct notes *notes, struct span comment);
void notes_apply(const struct notes *notes, struct netdisc_node *node);
