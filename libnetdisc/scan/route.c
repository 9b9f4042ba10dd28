/* SPDX-License-Identifier: BSD-2-Clause */
/* The route to each site is a chain of ways in, which changes when a link on it loses SMPs. */
#include "survey.h"

enum { LEAST_REPEATS = 4, MOST_BLAMES = 2 };

static struct site *parent_of(const struct site *site)
{
	return site->way_in ? site->way_in->peer->site : NULL;
}

static unsigned count_hops(const struct survey *survey, const struct site *site)
{
	unsigned hops = survey->root_route.hops;

	while ((site = parent_of(site)))
		hops++;
	return hops;
}

static bool extend(struct madfsm_route *route, const struct end *exit)
{
	if (route->hops >= MADFSM_MAX_HOPS)
		return false;
	route->port[++route->hops] = exit->number;
	return true;
}

bool route_to_site(const struct survey *survey, const struct site *site, struct madfsm_route *ret)
{
	unsigned hop = count_hops(survey, site);

	if (hop > MADFSM_MAX_HOPS)
		return false;
	*ret = survey->root_route;
	for (ret->hops = (uint8_t)hop; site->way_in; site = parent_of(site))
		ret->port[hop--] = site->way_in->peer->number;
	return true;
}

/* An adapter is asked about each port through that port, and its description by the next port at each try. */
static const struct end *way_into_adapter(const struct survey *survey, const struct site *site,
					  const struct end *end)
{
	if (end)
		return site->way_in || end->number != survey->root_port ? end : NULL;
	if (site->way_in && site->questions[DESCRIPTION].failures % 2)
		for (const struct end *other = site->ends + 1; other <= site->ends + site->n_ports; other++)
			if (other->peer && other != site->way_in)
				return other;
	return site->way_in;
}

bool route_for(const struct survey *survey, enum topic topic, const struct site *site, const struct end *end,
	       struct madfsm_route *ret)
{
	if (topic == END_PEER)
		return route_to_site(survey, site, ret) && extend(ret, end);

	const struct end *way = site_is_switch(site) ? NULL : way_into_adapter(survey, site, end);
	if (!way)
		return route_to_site(survey, site, ret);
	return way->peer && route_to_site(survey, way->peer->site, ret) && extend(ret, way->peer);
}

/* The end by which a query left the last node before its target, if there is one. */
struct end *route_get_last_exit(const struct query *query)
{
	if (query->topic == END_PEER)
		return query->end;
	if (query->end && !site_is_switch(query->site))
		return query->route.hops ? query->end->peer : NULL;
	return query->site->way_in ? query->site->way_in->peer : NULL;
}

bool route_is_lossy(const struct site *site)
{
	for (; site->way_in; site = parent_of(site))
		if (site->way_in->lossy)
			return true;
	return false;
}

bool route_was_replaced(const struct site *site)
{
	for (; site; site = parent_of(site))
		if (site->rerouted)
			return true;
	return false;
}

static bool needs_repeats(const struct site *site)
{
	return site->repeated_answers >= LEAST_REPEATS && 4 * site->repeated_answers >= site->answers;
}

/* A slow switch may merely have had a full queue. */
bool site_loses_smps(const struct site *site)
{
	return !site->slow && needs_repeats(site);
}

/* Blames the last link of the route, unless another is to blame already or this site has blamed enough. */
void route_blame(struct site *site)
{
	if (!site->way_in || site->blames >= MOST_BLAMES || route_is_lossy(site))
		return;
	site->blames++;
	site->way_in->lossy = site->way_in->peer->lossy = site->way_in->peer->blamed = true;
}

/* A silence beyond a switch that needed many repeats may be its route's doing, even if that switch is slow.
 */
void route_blame_for_silent_probe(struct site *site)
{
	struct site *first = NULL;

	for (; site->way_in; site = parent_of(site))
		if (needs_repeats(site))
			first = site;
	if (first)
		route_blame(first);
}

/* The engine has the old routes of whatever is queued or lost. */
static void redirect_queries(struct survey *survey)
{
	for (GList *link = survey->queries.head; link; link = link->next) {
		struct query *query = link->data;
		struct madfsm_route route;

		if (query->topic < START && !query->withdrawn &&
		    route_for(survey, query->topic, query->site, query->end, &route) &&
		    (route.hops != query->route.hops ||
		     memcmp(route.port, query->route.port, route.hops + 1) != 0))
			query_withdraw(query, true);
	}
}

static bool is_sound(const struct end *end)
{
	return end->peer && !end->lossy && !end->unstable && !end->peer->unstable;
}

static bool may_carry(const struct end *end)
{
	return is_sound(end) && site_is_switch(end->peer->site) && !end->site->next_twin &&
	       !end->site->is_twin;
}

/* Gives a switch behind a lossy link the shortest way in from a neighbour that is not. */
bool route_mend(struct survey *survey, struct site *site)
{
	struct end *best = NULL;
	unsigned best_hops = MADFSM_MAX_HOPS;

	if (!site_is_switch(site) || !route_is_lossy(site))
		return false;
	site->troubled = true;
	FOR_EACH_END(end, site) {
		if (may_carry(end) && !route_is_lossy(end->peer->site) &&
		    count_hops(survey, end->peer->site) < best_hops) {
			best = end;
			best_hops = count_hops(survey, end->peer->site);
		}
	}
	if (!best)
		return false;

	/* What was read so far stays, so the old route must not have come to lead elsewhere. */
	struct madfsm_route old;
	if (route_to_site(survey, site, &old))
		query_post(query_new(survey, OLD_WAY, site, site->way_in), &old);

	site->way_in = best;
	site->rerouted = true;
	site->answers = site->repeated_answers = 0;
	if (site->questions[IDENTITY].outcome != ASKED)
		site->questions[IDENTITY].outcome = UNASKED;
	redirect_queries(survey);
	return true;
}

void route_note_answer(struct survey *survey, struct site *site, unsigned attempts)
{
	const struct site *parent = parent_of(site);
	bool explains_silence = site->has_silent_probe && attempts > 2 && !site->slow;

	site->answers++;
	if (attempts == 1)
		return;
	site->repeated_answers++;
	if (parent && (site_loses_smps(site) || explains_silence) &&
	    16 * parent->repeated_answers <= parent->answers)
		route_blame(site);
	route_mend(survey, site);
}

/*
 * Answers come in any order, so a site may have been found by a longer way than it has. This corrects
 * distances, and with @adopt also routes.
 */
void route_find_shortest(struct survey *survey, bool adopt)
{
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);

	g_ptr_array_add(order, survey->sites->pdata[0]);
	g_hash_table_add(reached, survey->sites->pdata[0]);
	for (unsigned i = 0; i < order->len; i++) {
		struct site *site = order->pdata[i];

		FOR_EACH_END(end, site) {
			struct site *next = end->peer ? end->peer->site : NULL;

			if (!next || (adopt && !(is_sound(end) && end_is_way_out(survey, end))) ||
			    !g_hash_table_add(reached, next))
				continue;
			next->distance = MIN(next->distance, site->distance + 1);
			if (adopt && count_hops(survey, site) + 1 < count_hops(survey, next))
				next->way_in = end->peer;
			if (site_is_switch(next))
				g_ptr_array_add(order, next);
		}
	}
}
