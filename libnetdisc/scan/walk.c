/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks claimed links from their other end, some thirty to an SMP.
 *
 * A claim is false if it came from a second switch with the same GUID. A long directed route that leaves by
 * each claimed port in turn arrives where it should only if all of them lead where they are thought to. It
 * does not turn back after such a port, because it could come back from anywhere. If it fails, its ports are
 * probed one by one.
 */
#include "survey.h"

enum { MOST_DETOURS = 4 };

static bool is_passable(const struct end *end)
{
	return end->peer && site_is_switch(end->peer->site) && !end->lossy && !end->was_silent;
}

static bool is_unchecked(const struct end *end)
{
	return end->peer && !end->seen && !end->walked && end_outcome(end, END_PEER) == UNASKED;
}

/* The port to go on by: an unchecked one, else one that leads to some, else any. */
static struct end *choose_exit(struct site *site, const struct site *avoid)
{
	struct end *best = NULL;

	for (unsigned i = 0; i < site->n_ports; i++) {
		struct end *end = site_next_end(site);

		if (!is_passable(end) || end->peer->site == avoid || end->peer->site == site)
			continue;
		if (is_unchecked(end) || (end->peer->site->unchecked && !site->unchecked))
			return end;
		if (!best || end->peer->site->unchecked)
			best = end;
	}
	site_next_end(site);
	return best;
}

static void walk_from(struct survey *survey, struct end *exit, const struct madfsm_route *route)
{
	struct query *query = query_new(survey, WALK, exit->site, NULL);
	struct madfsm_route walked = *route;

	query->walked = g_ptr_array_new();
	for (unsigned detours = 0; exit && walked.hops < MADFSM_MAX_HOPS && detours < MOST_DETOURS;) {
		/* The last hop is kept free, to get away from a slow switch. */
		bool checks = is_unchecked(exit) && (walked.hops + 1 < MADFSM_MAX_HOPS || !query->end);

		walked.port[++walked.hops] = exit->number;
		detours = checks ? 0 : detours + 1;
		if (checks) {
			exit->walked = true;
			exit->site->unchecked--;
			g_ptr_array_add(query->walked, exit);
		}
		if (checks || query->end->site->slow) {
			query->route = walked;
			query->end = exit->peer;
		}
		exit = choose_exit(exit->peer->site, checks ? exit->site : NULL);
	}
	survey_post(query);
}

void walk_claimed_links(struct survey *survey)
{
	FOR_EACH_SITE(site, survey) {
		site->unchecked = 0;
		FOR_EACH_END(end, site)
			site->unchecked += site_is_switch(site) && is_unchecked(end);
	}
	FOR_EACH_SITE(site, survey) {
		struct madfsm_route route;

		if (!site->unchecked || !route_to_site(survey, site, &route) || route.hops == MADFSM_MAX_HOPS)
			continue;
		FOR_EACH_END(end, site) {
			if (!is_unchecked(end))
				continue;
			if (is_passable(end) && end->peer->site != site)
				walk_from(survey, end, &route);
			else
				ask_end(survey, end, END_PEER);
		}
	}
}

void walk_finish(struct query *query, bool arrived)
{
	for (unsigned i = 0; i < query->walked->len && !arrived; i++)
		ask_end(query->survey, query->walked->pdata[i], END_PEER);
}
