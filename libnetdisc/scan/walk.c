/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks the ports that were only claimed, some thirty to an SMP.
 *
 * A claim is false if it was a second switch with the same GUID that answered. A directed route that enters
 * by one port and leaves by another, and still arrives where it should, shows that both are ports of one
 * switch. So each claimed port starts as a group of its own, and long routes join the groups until all are
 * one with the ports that the switch has seen through itself. If such a route fails, its ports are probed one
 * by one.
 */
#include "survey.h"

enum { MOST_DETOURS = 4, TRUSTED = 0 };

static bool is_passable(const struct end *end)
{
	return end->peer && site_is_switch(end->peer->site) && end->peer->site != end->site && !end->lossy &&
	       !end->was_silent && !end->peer->was_silent;
}

static bool is_busy(const struct site *site)
{
	return site->slow || site->ends_a_walk;
}

static void join_groups(struct query *query, struct end *in, struct end *out)
{
	uint8_t kept = MIN(in->group, out->group), dropped = MAX(in->group, out->group);

	FOR_EACH_END(end, out->site)
		if (end->group == dropped)
			end->group = kept;
	out->site->loose_groups--;
	g_ptr_array_add(query->walked, in);
	g_ptr_array_add(query->walked, out);
}

/* The port to go on by: one of another group, else one that leads to a switch with such work, else any. */
static struct end *choose_exit(const struct end *in, const struct site *avoid)
{
	struct site *site = in->site;
	struct end *best = NULL;

	for (unsigned i = 0; i < site->n_ports; i++) {
		struct end *end = site_next_end(site);

		if (!is_passable(end) || end->peer->site == avoid)
			continue;
		if (end->group != in->group || (end->peer->site->loose_groups && !site->loose_groups))
			return end;
		if (!best || end->peer->site->loose_groups)
			best = end;
	}
	site_next_end(site);
	return best;
}

static void walk_from(struct survey *survey, struct end *out, const struct madfsm_route *route)
{
	struct query *query = query_new(survey, WALK, out->site, NULL);
	/* Port 0 is trusted, and stands for the one by which the site's own route comes in. */
	struct end *in = &out->site->ends[0];
	struct madfsm_route walked = *route, useful = *route;

	query->walked = g_ptr_array_new();
	for (unsigned detours = 0; out && walked.hops < MADFSM_MAX_HOPS && detours < MOST_DETOURS;) {
		/* The last hop is kept free, to get away from a busy switch. */
		bool joins = in->group != out->group && (walked.hops + 1 < MADFSM_MAX_HOPS || !query->end);

		walked.port[++walked.hops] = out->number;
		detours = joins ? 0 : detours + 1;
		if (joins)
			join_groups(query, in, out);
		if (joins || (query->end && is_busy(query->end->site))) {
			useful = walked;
			query->end = out->peer;
		}
		/* Turning straight back would prove nothing, since that works from anywhere. */
		in = out->peer;
		out = choose_exit(in, joins ? out->site : NULL);
	}
	if (query->end)
		query->end->site->ends_a_walk = true;
	query_post(query, &useful);
}

static bool leads_away(const struct end *end)
{
	return end && end->peer && end->peer->site->guid != end->site->guid && !end->lossy;
}

/* The way in at first. After a silence, each of the links that the switch has seen through itself in turn. */
static struct end *choose_loop_exit(const struct end *loop)
{
	struct site *site = loop->site;

	if (!loop->loop_walks && leads_away(site->way_in))
		return site->way_in;
	for (unsigned i = 0; i < site->n_ports; i++) {
		struct end *end = site_next_end(site);

		if (end->seen && end != site->way_in && leads_away(end) && !end->was_silent)
			return end;
	}
	return site->way_in;
}

static bool wants_loop_walk(const struct end *end)
{
	return end->peer && end->peer->site == end->site && end->peer->number > end->number &&
	       (!end->loop_walks || (end->loop_outcome == SILENT && end->loop_walks < MOST_TRIES));
}

/* Twins joined by two crossed cables look like one switch with a loopback, until it leads somewhere else. */
static void walk_loopback(struct survey *survey, struct end *loop)
{
	struct end *out = choose_loop_exit(loop);
	struct madfsm_route route;

	loop->loop_walks++;
	if (!out || !route_for(survey, END_PEER, loop->site, loop, &route) || route.hops == MADFSM_MAX_HOPS)
		return;

	struct query *query = query_new(survey, WALK, loop->site, out->peer);
	route.port[++route.hops] = out->number;
	query->loop = loop;
	query_post(query, &route);
}

static void form_groups(struct survey *survey, struct site *site)
{
	site->loose_groups = 0;
	FOR_EACH_END(end, site) {
		bool claimed =
			end->peer && !end->seen && !end->walked && end_outcome(end, END_PEER) == UNASKED;

		end->walked |= claimed;
		end->group = claimed && is_passable(end) ? end->number : TRUSTED;
		site->loose_groups += end->group != TRUSTED;
		if (claimed && !is_passable(end))
			ask_end(survey, end, END_PEER);
		if (wants_loop_walk(end))
			walk_loopback(survey, end);
	}
}

void walk_claimed_links(struct survey *survey)
{
	FOR_EACH_SITE(site, survey)
		if (site_is_switch(site))
			form_groups(survey, site);
	FOR_EACH_SITE(site, survey) {
		struct madfsm_route route;

		if (!site->loose_groups || !route_to_site(survey, site, &route) ||
		    route.hops == MADFSM_MAX_HOPS)
			continue;
		FOR_EACH_END(end, site)
			if (end->group != TRUSTED)
				walk_from(survey, end, &route);
	}
}

/* A failure may also be the route's, or mean that one of the two cables has been moved. */
static void finish_loop_walk(const struct query *query, enum outcome outcome)
{
	struct end *loop = query->loop, *out = query->end->peer;

	if (loop->peer)
		loop->loop_outcome = loop->peer->loop_outcome = (uint8_t)outcome;
	if (outcome == ANSWERED)
		return;
	site_doubt_route(loop->site);
	loop->stale = true;
	if (outcome == REFUSED && out)
		out->stale = true;
}

void walk_finish(struct query *query, enum outcome outcome)
{
	if (query->loop)
		finish_loop_walk(query, outcome);
	for (unsigned i = 0; query->walked && i < query->walked->len && outcome != ANSWERED; i++) {
		struct end *end = query->walked->pdata[i];

		if (end->walked && end_outcome(end, END_PEER) == UNASKED)
			ask_end(query->survey, end, END_PEER);
	}
}
