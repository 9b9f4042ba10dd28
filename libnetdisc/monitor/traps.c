/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A notice has its switch rescanned at once. Many notices at a time are a storm, as when a switch or a rack
 * loses its power, and are answered by one sweep when they have stopped. A notice that names an unknown port
 * also causes a sweep, although the port may be a virtual function, which no scan finds.
 */
#include "traps.h"

#include "../graph/link.h"

enum {
	MS = 1000,

	/* Any of these makes a storm. */
	MOST_REGIONS_AT_ONCE = 8,
	MOST_REGIONS_PER_SECOND = 16,
	MOST_NOTICES = 1024,

	QUIET_US = 250 * MS,          /* without a notice, before the sweep */
	LONGEST_STORM_US = 5000 * MS, /* after which it is swept although it goes on */
	ECHO_US = 1000 * MS,          /* in which the other end of a cable, or the manager, tells of it too */
	MANAGER_SWEEP_US = 5000 * MS, /* by when the SA's tables show what a switch has reported */

	FIRST_SEEK_DELAY_US = 1000 * MS,
	LAST_SEEK_DELAY_US = 300000 * MS,

	FIRST_FOLLOW_UP_US = 1000 * MS,
	LAST_FOLLOW_UP_US = 32000 * MS,
};

void traps_init(struct traps *traps, const struct knowledge *known)
{
	*traps = (struct traps){
		.known = known,
		.notices = g_array_new(FALSE, FALSE, sizeof(struct madfsm_trap)),
		.regions = regions_new(),
		.taken = regions_new(),
		.late_sweep_us = NEVER_US,
		.heard = regions_new(),
		.reported = regions_new(),
		.unsettled = regions_new(),
		.follow_up_us = NEVER_US,
	};
	suppression_init(&traps->suppression);
}

void traps_clear(struct traps *traps)
{
	g_array_unref(traps->notices);
	g_array_unref(traps->regions);
	g_array_unref(traps->taken);
	g_array_unref(traps->heard);
	g_array_unref(traps->reported);
	g_array_unref(traps->unsettled);
	suppression_clear(&traps->suppression);
}

/* ---- Sweeps ---- */

static bool awaits_quiet(const struct traps *traps)
{
	return traps->wants_sweep || traps->notices->len;
}

static void note_time(struct traps *traps, int64_t now_us)
{
	if (!awaits_quiet(traps))
		traps->first_us = now_us;
	traps->last_us = now_us;
}

static void drop_waiting(struct traps *traps)
{
	g_array_set_size(traps->notices, 0);
	g_array_set_size(traps->regions, 0);
}

void traps_want_sweep(struct traps *traps, int64_t now_us)
{
	drop_waiting(traps);
	note_time(traps, now_us);
	traps->wants_sweep = true;
}

int64_t traps_get_sweep_due_us(const struct traps *traps)
{
	int64_t quiet_us = MIN(traps->last_us + QUIET_US, traps->first_us + LONGEST_STORM_US);

	if (!traps->wants_sweep)
		quiet_us = MAX(quiet_us, traps->seek_after_us);
	return MAX(MIN(awaits_quiet(traps) ? quiet_us : NEVER_US, traps->late_sweep_us),
		   traps->rest_until_us);
}

void traps_begin_sweep(struct traps *traps, int64_t now_us)
{
	traps->has_caused_sweep = awaits_quiet(traps);
	traps->seeks_unknown_port = !traps->wants_sweep && traps->notices->len;
	traps->wants_sweep = false;
	drop_waiting(traps);
	g_array_set_size(traps->taken, 0);
	if (traps->late_sweep_us <= now_us)
		traps->late_sweep_us = NEVER_US;
}

/* However many traps come, the fabric is left alone for as long as their last sweep took. */
void traps_end_sweep(struct traps *traps, int64_t start_us, int64_t now_us)
{
	if (traps->has_caused_sweep)
		traps->rest_until_us = now_us + (now_us - start_us);
}

/* ---- Notices ---- */

static bool names_gid(const struct madfsm_trap *trap)
{
	return trap->number == MADFSM_TRAP_NUMBER_GID_IN_SERVICE ||
	       trap->number == MADFSM_TRAP_NUMBER_GID_OUT_OF_SERVICE;
}

static bool concerns_fabric(const struct madfsm_trap *trap)
{
	return names_gid(trap) || trap->number == MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED ||
	       trap->number == MADFSM_TRAP_NUMBER_LOCAL_CHANGES;
}

void traps_add(struct traps *traps, const struct madfsm_trap *trap, int64_t now_us)
{
	if (!concerns_fabric(trap))
		return;
	if (traps->known->is_via_sa && trap->number == MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED)
		traps->late_sweep_us = now_us + MANAGER_SWEEP_US;
	if (trap->number == MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED)
		suppression_note_trap(&traps->suppression, traps->known->fabric, trap->lid, now_us);
	if (traps->known->is_via_sa || traps->wants_sweep || traps->notices->len == MOST_NOTICES) {
		traps_want_sweep(traps, now_us);
	} else {
		note_time(traps, now_us);
		g_array_append_vals(traps->notices, trap, 1);
	}
}

static const struct netdisc_port *find_port(const struct netdisc_fabric *fabric,
					    const struct madfsm_trap *trap, const struct netdisc_port *after)
{
	if (names_gid(trap))
		return netdisc_fabric_find_port(fabric, madfsm_gid_get_guid(&trap->gid), after);
	return netdisc_fabric_find_lid(fabric, trap->lid, after);
}

/* Returns whether the switch has already reported a link change in the present burst of traps. */
static bool hear_switch(struct traps *traps, uint64_t guid, bool is_scanning, int64_t now_us)
{
	if (!is_scanning && !traps->regions->len && now_us - traps->heard_us >= ECHO_US)
		g_array_set_size(traps->heard, 0);
	traps->heard_us = now_us;
	return !regions_add(traps->heard, (struct region){ guid });
}

static bool add_switch_of(struct traps *traps, const struct madfsm_trap *trap,
			  const struct netdisc_port *port, bool is_scanning, int64_t now_us)
{
	const bool is_switch = node_is_switch(port->node);

	/* What an adapter says of itself, such as a new description, is not seen at its switch's port. */
	if (trap->number == MADFSM_TRAP_NUMBER_LOCAL_CHANGES)
		return regions_add_port(traps->regions, port, (struct region){ .hops = !is_switch });
	if (!is_switch && (trap->number == MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED || !port->peer))
		return false;

	const uint64_t guid = is_switch ? port->node->guid : port->peer->node->guid;
	const bool is_echo = now_us - traps->reported_us < ECHO_US && regions_find(traps->reported, guid);

	/* A link that went down and came up may lead elsewhere now, which its own port does not show. */
	const bool may_be_recabled = trap->number == MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED &&
				     hear_switch(traps, guid, is_scanning, now_us);
	return regions_add_port(traps->regions, port,
				(struct region){ .hops = may_be_recabled, .expects_news = !is_echo });
}

/* Returns whether @trap has been dealt with. */
static bool place_notice(struct traps *traps, const struct madfsm_trap *trap, bool is_scanning,
			 int64_t now_us)
{
	const struct netdisc_fabric *fabric = traps->known->fabric;
	bool is_placed = false;

	for (const struct netdisc_port *port = NULL; fabric && (port = find_port(fabric, trap, port));)
		is_placed |= add_switch_of(traps, trap, port, is_scanning, now_us);

	/* A port that has gone, and is not known or has no link, is no news. */
	return is_placed || (trap->number == MADFSM_TRAP_NUMBER_GID_OUT_OF_SERVICE && !is_scanning);
}

/* ---- Links that wait for the manager, which sends no trap when it activates one ---- */

static bool has_inactive_link(const struct netdisc_fabric *fabric, uint64_t guid)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, guid);

	if (node)
		FOR_EACH_PORT(port, node)
			if (port->peer && link_get_state(port) != MADFSM_PORT_STATE_ACTIVE)
				return true;
	return false;
}

static void follow_up(struct traps *traps, int64_t now_us)
{
	for (unsigned i = traps->unsettled->len; i-- > 0;)
		if (!has_inactive_link(traps->known->fabric,
				       g_array_index(traps->unsettled, struct region, i).guid))
			g_array_remove_index_fast(traps->unsettled, i);
	if (!traps->wants_sweep)
		regions_add_all(traps->regions, traps->unsettled);
	traps->follow_up_delay_us *= 2;
	if (traps->follow_up_delay_us > LAST_FOLLOW_UP_US)
		g_array_set_size(traps->unsettled, 0);
	traps->follow_up_us = traps->unsettled->len ? now_us + traps->follow_up_delay_us : NEVER_US;
}

/* ---- Views ---- */

static void note_search(struct traps *traps, const struct view *view, int64_t now_us)
{
	traps->seek_delay_us = view_has_changes(view) ? 0
						      : CLAMP(2 * traps->seek_delay_us, FIRST_SEEK_DELAY_US,
							      LAST_SEEK_DELAY_US);
	traps->seek_after_us = now_us + traps->seek_delay_us;
}

static void note_changes(struct traps *traps, const struct view *view, int64_t now_us)
{
	regions_add_changes(g_array_set_size(traps->reported, 0), view);
	traps->reported_us = now_us;
	for (unsigned i = 0; i < traps->reported->len; i++) {
		const struct region *region = &g_array_index(traps->reported, struct region, i);
		struct region *waiting = regions_find(traps->regions, region->guid);

		suppression_note_change(&traps->suppression, region->guid, now_us);
		if (waiting)
			waiting->expects_news = false;
		if (!region->hops || !has_inactive_link(view->fabric, region->guid))
			continue;
		regions_add(traps->unsettled, (struct region){ region->guid });
		traps->follow_up_delay_us = FIRST_FOLLOW_UP_US;
		traps->follow_up_us = MIN(traps->follow_up_us, now_us + FIRST_FOLLOW_UP_US);
	}
}

void traps_note_view(struct traps *traps, const struct view *view, int64_t now_us)
{
	if (view->is_whole && traps->seeks_unknown_port)
		note_search(traps, view, now_us);
	if (view_has_changes(view))
		note_changes(traps, view, now_us);

	/*
	 * A fault may have been repaired after the sweep had read it. The rescan for that trap then saw
	 * nothing new. It is repeated now that the sweep has reported the fault.
	 */
	if (view->is_whole && !traps->wants_sweep && view_has_news(view, traps->known))
		regions_add_all(traps->regions, traps->taken);
}

/* ---- Rescans ---- */

void traps_update(struct traps *traps, bool is_scanning, int64_t now_us)
{
	for (unsigned i = traps->notices->len; i-- > 0;)
		if (place_notice(traps, &g_array_index(traps->notices, struct madfsm_trap, i), is_scanning,
				 now_us))
			g_array_remove_index_fast(traps->notices, i);
	if (traps->follow_up_us <= now_us)
		follow_up(traps, now_us);
	suppression_take_due(&traps->suppression, traps->regions, now_us);
	if (traps->regions->len > (traps->known->is_via_sa ? 0 : MOST_REGIONS_AT_ONCE))
		traps_want_sweep(traps, now_us);
}

int64_t traps_get_update_due_us(const struct traps *traps)
{
	return MIN(traps->follow_up_us, traps->suppression.due_us);
}

GArray *traps_take_regions(struct traps *traps, const GArray *running, int64_t now_us)
{
	GArray *regions = traps->regions;
	unsigned n_new = 0;

	if (!regions->len)
		return NULL;
	for (unsigned i = 0; i < regions->len; i++)
		n_new += !running || !regions_find(running, g_array_index(regions, struct region, i).guid);
	if (now_us - traps->second_us >= G_USEC_PER_SEC) {
		traps->second_us = now_us;
		traps->n_rescanned = 0;
	}
	traps->n_rescanned += n_new;
	if (traps->n_rescanned > MOST_REGIONS_PER_SECOND ||
	    n_new + (running ? running->len : 0) > MOST_REGIONS_AT_ONCE) {
		traps_want_sweep(traps, now_us);
		return NULL;
	}
	regions_add_all(traps->taken, regions);
	traps->regions = regions_new();
	return regions;
}
