/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells what one line of a dump of forwarding tables says, whichever tool wrote it. */
#pragma once

#include "../span.h"

enum dump_line_kind {
	DUMP_LINE_NOTHING,      /* blank, a comment or the titles of the columns */
	DUMP_LINE_HEADER,       /* begins a switch's unicast table */
	DUMP_LINE_ENTRY,        /* a LID and its port */
	DUMP_LINE_END,          /* "103 valid lids dumped" */
	DUMP_LINE_OTHER_TABLE,  /* begins a multicast or a private table */
	DUMP_LINE_FAILED_BLOCK, /* the tool's message that it could not read a block */
	DUMP_LINE_FOREIGN,      /* any other text, such as a prompt or a warning */
	DUMP_LINE_BAD_HEADER,
	DUMP_LINE_BAD_ENTRY,
};

struct dump_line {
	enum dump_line_kind kind;
	struct span text;

	uint64_t guid; /* of a header's or a failed block's switch; 0 if the line does not say */
	unsigned block;

	unsigned first_lid; /* of a header */
	int last_lid;       /* of a header; -1 if it gives no range */
	bool is_by_diags;   /* the header is in the form of dump_fts and ibroute */

	unsigned lid, port; /* of an entry */
	struct span remark; /* what follows the port */
};

/* Takes the next line of @rest. Of *@ret, it sets the text and the members that belong to the kind. */
void dump_line_take(struct span *rest, struct dump_line *ret);

/* The port GUID that an entry's remark gives for its LID, or 0. */
uint64_t dump_line_get_port_guid(const struct dump_line *entry);

/* Whether a foreign line is an entry with other text before it, as pdsh and logs add. */
bool dump_line_hides_entry(const struct dump_line *line);
