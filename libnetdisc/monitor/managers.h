/* SPDX-License-Identifier: BSD-2-Clause */
/* What a monitor knows of the subnet managers. */
#pragma once

#include "../collect/manager-states.h"

#include <netdisc/monitor.h>

struct knowledge;
struct view;

struct manager {
	struct netdisc_manager base; /* it owns the name */
	char *place;                 /* in words */
};

struct managers {
	GPtrArray *list;      /* by GUID and port */
	bool is_known;        /* they have been read at least once */
	bool may_hide_master; /* none answers as master, but one may be silent or out of sight */
	uint64_t prefix;      /* 0 if not known */
};

void managers_init(struct managers *managers);
void managers_clear(struct managers *managers);

/* Adds a copy of @manager to the end of the list. */
void managers_append(struct managers *managers, const struct netdisc_manager *manager, const char *place);

/* As `n_masters` of struct netdisc_sweep. */
int managers_count_masters(const struct managers *managers);

/* Whether the managers, as known after @reading, contradict a finding of @kind, which is about them. */
bool managers_rule_out(const struct managers *managers, const struct manager_states *reading,
		       enum netdisc_finding_kind kind);

/* Whether @view shows a port that has begun or ceased to run a manager. */
bool managers_have_moved(const struct managers *managers, const struct view *view);

/* Whether managers_read() must be called before @view is believed. News is read twice. */
bool managers_want_reading(const struct knowledge *known, const struct view *view);

/* Reads the managers' states into @view, in a group that *@ret can cancel. Fails as starting a group does. */
int managers_read(struct madfsm_engine *engine, const struct knowledge *known, struct view *view,
		  madfsm_group_fn callback, void *data, struct madfsm_group **ret);

/* Accepts the states that @view has read, and adds the events. Returns whether any manager changed. */
bool managers_advance(struct knowledge *known, const struct view *view, GPtrArray *events);

/*
 * Records that a sweep by way of the SA has failed for @cause. That is the only sign of a dead master that
 * such a monitor gets.
 */
void managers_fail_sa(struct knowledge *known, const char *cause, GPtrArray *events);
