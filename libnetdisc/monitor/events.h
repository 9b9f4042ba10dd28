/* SPDX-License-Identifier: BSD-2-Clause */
/* A list of events, as the steps of a monitor make, reword and fold it. */
#pragma once

#include "../algebra/diff.h"
#include "../analysis/findings.h"

#include <netdisc/monitor.h>

struct event {
	struct netdisc_event base;        /* it owns the text, the JSON and the GUIDs */
	const struct netdisc_port *at;    /* NULL if there is no port, or for a whole node */
	struct netdisc_change own_change; /* base.change points here if no diff has the change */
	char *summary;      /* Adjacent events with the same summary have the same cause. May be NULL. */
	const char *remark; /* why a finding is cleared without a repair, or "" */
	bool is_notable;    /* the event must not be folded, because its text has unique details */
	GPtrArray *folded;
};

GPtrArray *events_new(void);

/* These return the new event, which belongs to the list. */
struct event *events_add_change(GPtrArray *events, const struct netdisc_change *change);
struct event *events_add_finding(GPtrArray *events, const struct netdisc_finding *finding);

/* Like events_add_change(), for a change that is in no diff. The event holds a copy of it. */
struct event *events_add_own_change(GPtrArray *events, struct netdisc_change change);

/* Adds an event at @port, which also concerns the nodes in @behind. Either may be NULL. */
struct event *events_add(GPtrArray *events, const char *kind, const struct netdisc_port *port,
			 const GPtrArray *behind, const char *text);

/* Takes over @text and @json. The event concerns no node yet. */
struct event *events_add_ready(GPtrArray *events, const char *kind, char *text, char *json);

void event_add_guids(struct event *event, const uint64_t *guids, size_t n_guids);

/* Takes over @text, and @json unless that is NULL. */
void event_reword(struct event *event, char *text, char *json);

static inline bool event_is(const struct event *event, const char *kind)
{
	return strcmp(event->base.kind, kind) == 0;
}

/* The node that an event is about, or the one at its place. */
static inline const struct netdisc_node *event_get_node(const struct event *event)
{
	const struct netdisc_change *change = event->base.change;

	return change ? change->node[change_get_side(change)] : event->at ? event->at->node : NULL;
}

static inline bool event_is_of_whole_node(const struct event *event)
{
	return event->base.change && event->base.change->kind <= NETDISC_CHANGE_NODE_REPLACED;
}

/* Moves the events that have one cause into the one that stands for them. */
void events_fold(GPtrArray *events);
