/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The rescan that a trap causes. It reads the switch's own ports, and then follows what it finds: to the far
 * end of a cable that has gone, and through a port that has come up. It is believed once a look leads nowhere
 * new, and agrees with the look before it. What a few switches cannot settle is left to a sweep.
 */
#include "pass.h"

#include <netdisc/algebra.h>

#include <errno.h>

enum { MAX_LOOKS = 6, MOST_SWITCHES = 32 };

static void leave_to_sweep(struct pass *pass)
{
	pass->setup.on_end(pass, -ESTALE, "only a sweep can tell what has changed");
}

/* Returns NULL if the parts contradict each other, as they do if two nodes have one GUID. */
static struct netdisc_fabric *join_parts(const GPtrArray *parts)
{
	g_autoptr(Fabric) joined = netdisc_fabric_ref(parts->pdata[0]);

	for (unsigned i = 1; i < parts->len; i++) {
		g_autoptr(Fabric) before = g_steal_pointer(&joined);

		if (parts_conflict(parts->pdata[i], before) ||
		    netdisc_fabric_merge(before, parts->pdata[i], &joined) < 0)
			return NULL;
	}
	return g_steal_pointer(&joined);
}

/*
 * Whether a switch came, went or was replaced, which needs a sweep. Anything may lie behind a new switch, and
 * a cable that was not scanned may still lead to a switch that seems gone.
 */
static bool changes_switches(const struct view *view)
{
	for (size_t i = 0; i < netdisc_diff_count_changes(view->diff); i++) {
		const struct netdisc_change *change = netdisc_diff_get_change(view->diff, i);
		const struct netdisc_node *before = netdisc_change_get_node(change, NETDISC_OLD);
		const struct netdisc_node *now = netdisc_change_get_node(change, NETDISC_NEW);

		if ((!before || !now || netdisc_change_get_kind(change) == NETDISC_CHANGE_NODE_REPLACED) &&
		    ((before && node_is_switch(before)) || (now && node_is_switch(now))))
			return true;
	}
	return false;
}

/* Adds to @leads what the next look must cover. Returns false if only a sweep can go on. */
static bool find_leads(const struct pass *pass, GArray *leads)
{
	const struct knowledge *known = pass->setup.known;
	const struct view *view = pass->view;

	if (changes_switches(view) || !outages_equal(view->outages, known->outages) ||
	    netdisc_diff_count_learned(view->diff) || !regions_add_changes(leads, view))
		return false;
	regions_add_open_ends(leads, known, view);

	/* If a switch that sent a trap has all its ports as they were, two cables may have changed places. */
	for (unsigned i = 0; i < pass->regions->len; i++) {
		const struct region *region = &g_array_index(pass->regions, struct region, i);

		if (region->expects_news && !regions_find(leads, region->guid))
			regions_add(leads, (struct region){ region->guid, 1 });
	}
	return true;
}

/* Keeping the view of the last look spares a splice and two diffs, whose cost grows with the whole fabric. */
static bool repeats_view(const struct pass *pass, const struct netdisc_fabric *part)
{
	const struct view *view = pass->view;

	return view && netdisc_diff_get_fabric(view->diff, NETDISC_OLD) == pass->setup.known->fabric &&
	       part_confirms(part, view->scan) && part_confirms(view->scan, part);
}

static void judge_parts(struct pass *pass, const GPtrArray *parts)
{
	g_autoptr(Fabric) joined = join_parts(parts);
	g_autoptr(GArray) leads = regions_new();

	/* One route cannot tell a node that is dead from a link that is bad, or a duplicate from a move. */
	if (!joined || fabric_has_other_problem(joined, pass->last_sweep)) {
		leave_to_sweep(pass);
		return;
	}

	if (repeats_view(pass, joined)) {
		pass_believe(pass);
		return;
	}

	int is_sure = pass_take_scan(pass, joined);
	if (is_sure < 0)
		return;
	if (!find_leads(pass, leads))
		leave_to_sweep(pass);
	else if (regions_add_all(pass->regions, leads) || !is_sure)
		pass_scan_again(pass);
	else
		pass_believe(pass);
}

static void on_look(int error, const GPtrArray *parts, const struct madfsm_error *cause, void *data)
{
	struct pass *pass = data;

	pass->look = NULL;
	if (error)
		pass->setup.on_end(pass, error, cause->message);
	else if (pass->is_abandoned)
		leave_to_sweep(pass);
	else if (pass->is_stale)
		pass_scan_again(pass);
	else
		judge_parts(pass, parts);
}

int noticed_start(struct pass *pass)
{
	const struct knowledge *known = pass->setup.known;
	const struct look_plan plan = { pass->view ? pass->view->fabric : known->fabric,
					&pass->last_sweep->origin, known->outages, pass->regions,
					.is_urgent = true };

	if (++pass->n_scans > MAX_LOOKS || pass->regions->len > MOST_SWITCHES)
		return -ESTALE;
	return look_start(pass->setup.engine, &plan, on_look, pass, &pass->look);
}
