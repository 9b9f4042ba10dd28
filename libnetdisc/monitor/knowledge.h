/* SPDX-License-Identifier: BSD-2-Clause */
/* What a monitor knows, and the events by which a scan changes that. None of it touches the engine. */
#pragma once

#include "../analysis/counters.h"
#include "../analysis/findings.h"
#include "../graph/lookup.h"
#include "departures.h"
#include "events.h"
#include "lossy.h"
#include "managers.h"
#include "standing.h"

#include <netdisc/monitor.h>

/* The flags that make a monitor keep `memory` in its state. */
enum { FLAGS_WITH_MEMORY = NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS | NETDISC_MONITOR_RETURNS };

struct knowledge {
	unsigned flags;
	struct netdisc_fabric *fabric; /* NULL before the first sweep */
	struct netdisc_counters *baseline;
	GArray *outages;
	GHashTable *streaks;  /* see baseline.c */
	GHashTable *settling; /* see settling.c */
	bool is_via_sa;
	struct netdisc_fabric *shown; /* what the SA showed in this monitor's last sweep, or NULL */
	struct netdisc_fabric *seen;  /* `seen` of the last view that had one, or NULL */

	/* These are what `memory` records. Code that changes one of them must set has_changed. */
	struct checks checks;
	struct managers managers;
	struct departures departures;
	bool has_changed;
	char *memory;
	uint64_t memory_serial;
};

/* Whether the monitor judges what it sees, for which it also reads the managers' states. */
static inline bool knowledge_judges(const struct knowledge *known)
{
	return known->flags & (NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS);
}

/* What would be known if one scan were believed. */
struct view {
	struct netdisc_fabric *scan, *fabric;
	struct netdisc_diff *diff; /* from what is known; NULL if nothing is */
	GArray *outages;
	bool is_whole; /* the scan was a sweep, and not a rescan */

	/*
	 * What a scan of everything would show now: the last sweep with the rescans since, and without what
	 * is only remembered. NULL, like the rest, unless the monitor judges this view.
	 */
	struct netdisc_fabric *seen;
	GPtrArray *manager_ports;
	struct manager_states *managers; /* NULL unless they have been read */
	unsigned n_manager_readings;
	enum { FIRMWARE_OF_NONE, FIRMWARE_OF_NEW, FIRMWARE_OF_ALL } firmware_scope; /* what was asked for */
	struct netdisc_fabric *firmware; /* NULL unless it could be read */
};

/* One reading of the counters, and the scan that supplied its links and LIDs. Both may be NULL. */
struct sample {
	struct netdisc_fabric *fabric;
	struct netdisc_counters *counters;
};

/* ---- knowledge.c ---- */

/* Fails with -EBADMSG if the state's memory is damaged. @known must be cleared even then. */
int knowledge_init(struct knowledge *known, const struct netdisc_monitor_options *options,
		   uint64_t interval_ms);
void knowledge_clear(struct knowledge *known);

/* Fills in @state, and the members of @sweep that come from @known. Both are valid until @known changes. */
void knowledge_lend(struct knowledge *known, struct netdisc_monitor_state *state,
		    struct netdisc_sweep *sweep);

/*
 * Believes @view, and adds the events. They point into @view and into the findings that this returns, which
 * the caller frees.
 */
struct netdisc_findings *knowledge_accept(struct knowledge *known, const struct view *view,
					  const struct sample *sample, int64_t now_us, GPtrArray *events);

/* ---- view.c ---- */

/* Fails as netdisc_fabric_splice() does. */
int view_new(const struct knowledge *known, const struct netdisc_fabric *scan, bool is_whole,
	     struct view **ret);
void view_free(struct view *view);

bool view_has_changes(const struct view *view);

/* Whether @view differs from what is known in its links and nodes, outages, managers or problems. */
bool view_has_news(const struct view *view, const struct knowledge *known);

/* Whether the later view @b confirms the earlier view @a. */
bool views_agree(const struct view *a, const struct view *b);

/* ---- changes.c ---- */

/* Adds the events for view->diff. known->fabric must still be the fabric from before @view. */
void changes_report(struct knowledge *known, const struct view *view, int64_t now_us, GPtrArray *events);

/* ---- memory.c ---- */

/* The caller frees the text. */
char *memory_write(const struct knowledge *known);

/* Reads @memory, which may be NULL. Fails with -EBADMSG, and @known then holds a part of it. */
int memory_read(struct knowledge *known, const char *memory);

/* ---- outages.c ---- */

GArray *outages_new(const struct netdisc_outage *outages, size_t n_outages);
bool outages_equal(const GArray *a, const GArray *b);
bool outages_have_node(const GArray *outages, const struct netdisc_node *node);

/* The known outages that still last in @view. A scan of the whole fabric may also add new ones. */
GArray *outages_find(const struct knowledge *known, const struct view *view);
void outages_report(const GArray *before, const struct view *view, GPtrArray *events);

/* Adds an outage of the local port and its event, unless @outages already has one. */
void outages_fail_local_port(GArray *outages, const char *cause, GPtrArray *events);

/* ---- baseline.c ---- */

/*
 * Adds the events about counters, and updates the baseline. known->fabric must still be the fabric from
 * before @view. Returns as knowledge_accept() does.
 */
struct netdisc_findings *baseline_advance(struct knowledge *known, const struct view *view,
					  const struct sample *sample, GPtrArray *events);

/* ---- settling.c ---- */

/* Whether @change is only a subnet manager bringing up a link that was reported as new a moment ago. */
bool settling_explains(GHashTable *settling, const struct netdisc_change *change);
void settling_note(GHashTable *settling, const struct netdisc_change *change, int64_t now_us);
void settling_expire(GHashTable *settling, int64_t now_us);
