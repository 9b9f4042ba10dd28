/* SPDX-License-Identifier: BSD-2-Clause */
/* What a monitor remembers of the links and nodes that have left, and what it says when they return. */
#pragma once

#include "places.h"

struct knowledge;
struct view;

/* One end of a cable that has gone. It is kept until its port has a link again. */
struct departure {
	struct place place, peer;
	uint64_t serial; /* later departures have higher ones */
	uint8_t width, speed;
	uint8_t peer_type, peer_n_ports;
	const char *peer_name;       /* as JSON has it */
	const char *peer_short_name; /* as text has it */
};

struct departures {
	GHashTable *table; /* by place */
	uint64_t last_serial;
};

void departures_init(struct departures *departures);
void departures_clear(struct departures *departures);

/* Adds a copy of @departure as the latest, in the place of any that its port has. */
void departures_add(struct departures *departures, const struct departure *departure);

static inline const struct departure *departures_find(const struct departures *departures, struct place place)
{
	return g_hash_table_lookup(departures->table, &place);
}

/*
 * Whether the far end of @departure remembers the same cable. It does not if it was cabled elsewhere since.
 */
bool departures_are_mutual(const struct departures *departures, const struct departure *departure);

/* Oldest first. The caller unreferences the list, which lasts until the departures change. */
GPtrArray *departures_list(const struct departures *departures);

/* Remembers the links of @before that @now lacks. */
void departures_note(struct departures *departures, const struct netdisc_fabric *before,
		     const struct netdisc_fabric *now);

/* Passes what is remembered of each replaced node to its successor. @successors maps a GUID to a node. */
void departures_pass_on(struct departures *departures, GHashTable *successors);

/* Forgets the ports that have a link in @fabric, and the oldest ones if there are too many. */
void departures_prune(struct departures *departures, const struct netdisc_fabric *fabric);

/* ---- returns.c ---- */

/* Rewords the events of @view that are about something which returns, and updates the departures. */
void returns_advance(struct knowledge *known, const struct view *view, GPtrArray *events);
