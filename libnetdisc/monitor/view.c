/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out what a monitor would know if it believed a scan, and whether that would be news. */
#include "knowledge.h"

#include <netdisc/algebra.h>
#include <netdisc/format.h>

/*
 * Returns the `seen` of @view. It is NULL for a rescan before the first sweep, and for one that met a new
 * problem. Such a rescan is not judged, because only a sweep can look into it.
 */
static struct netdisc_fabric *make_seen(const struct knowledge *known, const struct view *view)
{
	struct netdisc_fabric *seen = NULL;

	if (view->is_whole)
		return netdisc_fabric_ref(view->scan);
	if (!known->seen || fabric_has_other_problem(view->scan, known->seen))
		return NULL;
	if (known->seen == known->fabric)
		return netdisc_fabric_ref(view->fabric);
	return netdisc_fabric_splice(known->seen, view->scan, &seen) == 0 ? seen : NULL;
}

int view_new(const struct knowledge *known, const struct netdisc_fabric *scan, bool is_whole,
	     struct view **ret)
{
	struct netdisc_fabric *fabric = NULL;

	/* A complete sweep replaces what is known, since a splice would keep a former local adapter. */
	if (!known->fabric || (is_whole && netdisc_fabric_is_complete(scan))) {
		fabric = netdisc_fabric_ref(scan);
	} else {
		struct netdisc_fabric *believed = netdisc_fabric_identify(scan, known->fabric);
		int r = netdisc_fabric_splice(known->fabric, believed, &fabric);

		netdisc_fabric_unref(believed);
		if (r < 0)
			return r;
	}

	struct view *view = *ret = g_new0(struct view, 1);
	view->scan = netdisc_fabric_ref(scan);
	view->fabric = fabric;
	view->is_whole = is_whole;
	view->diff = known->fabric ? netdisc_diff_new(known->fabric, fabric) : NULL;
	view->outages = outages_find(known, view);
	view->seen = knowledge_judges(known) ? make_seen(known, view) : NULL;
	view->manager_ports = view->seen ? fabric_list_managers(view->seen) : NULL;
	return 0;
}

void view_free(struct view *view)
{
	if (!view)
		return;
	netdisc_fabric_unref(view->scan);
	netdisc_fabric_unref(view->fabric);
	netdisc_diff_free(view->diff);
	g_array_unref(view->outages);
	netdisc_fabric_unref(view->seen);
	g_clear_pointer(&view->manager_ports, g_ptr_array_unref);
	netdisc_fabric_unref(view->firmware);
	manager_states_free(view->managers);
	g_free(view);
}

bool view_has_changes(const struct view *view)
{
	return view->diff && netdisc_diff_count_changes(view->diff);
}

/* A new problem is news even if it hides no node and so causes no outage, because it gives a finding. */
static bool has_new_problem(const struct view *view, const struct knowledge *known)
{
	if (!view->seen || !(known->flags & NETDISC_MONITOR_CHECKS) || known->is_via_sa)
		return false;
	return known->seen ? fabric_has_other_problem(view->seen, known->seen)
			   : netdisc_fabric_count_problems(view->seen);
}

bool view_has_news(const struct view *view, const struct knowledge *known)
{
	return view_has_changes(view) || !outages_equal(view->outages, known->outages) ||
	       managers_have_moved(&known->managers, view) || has_new_problem(view, known);
}

static bool have_same_managers(const GPtrArray *a, const GPtrArray *b)
{
	for (unsigned i = 0; i < MIN(a->len, b->len); i++)
		if (!place_is_port(port_get_place(a->pdata[i]), b->pdata[i]))
			return false;
	return a->len == b->len;
}

bool views_agree(const struct view *a, const struct view *b)
{
	if (a->seen && b->seen &&
	    (!have_same_managers(a->manager_ports, b->manager_ports) ||
	     fabric_has_other_problem(b->seen, a->seen)))
		return false;

	struct netdisc_diff *diff = netdisc_diff_new(a->fabric, b->fabric);
	bool agree = !netdisc_diff_count_changes(diff) && outages_equal(a->outages, b->outages);

	netdisc_diff_free(diff);
	return agree;
}
