/* SPDX-License-Identifier: BSD-2-Clause */
/* What a survey does when nothing is outstanding: it goes over its doubts, one kind at a time. */
#include "survey.h"

enum { MOST_REVIEWS = 64, MOST_TWINS = 8 };

static void probe_again(struct survey *survey, struct end *end)
{
	if (end_is_way_out(survey, end) && !end_is_down(end))
		ask_end(survey, end, END_PEER);
}

/* Two sightings that contradict each other are a moved cable, unless both can be had again. */
static void recheck_dispute(struct survey *survey, struct end *end)
{
	struct site *first = g_hash_table_lookup(survey->by_guid, &end->seen_guid);
	struct end *claimed = link_get_claimed(survey, end);

	end->rechecked = true;
	probe_again(survey, end);
	if (claimed && claimed->has_info && site_is_switch(first))
		ask_end(survey, claimed, END_INFO);
	if (claimed && claimed->seen)
		probe_again(survey, claimed);

	/* Any other claim on that site may be a twin's as well. */
	FOR_EACH_END(other, first) {
		if (!site_is_switch(first) && other->number != site_get_first_port(survey, first))
			link_refuse_claims(survey, other);
		else if (other->peer && !other->seen && end_outcome(other, END_PEER) == UNASKED)
			probe_again(survey, other);
		if (other->peer && other->peer->seen && (other == claimed || !site_is_switch(first)))
			probe_again(survey, other->peer);
	}
}

static void recheck_disputes(struct survey *survey)
{
	FOR_EACH_SITE(site, survey)
		FOR_EACH_END(end, site)
			if (end->disputed && !end->rechecked && !site->is_twin)
				recheck_dispute(survey, end);
}

/* A probe by a new route cannot vouch for what an adapter said late, by the old one. */
static void reread_adapter(struct survey *survey, struct end *end)
{
	if (!end || site_is_switch(end->site) || end->reread || !route_was_replaced(end->peer->site))
		return;
	end->reread = true;
	end->has_info = false;
	ask_end(survey, end, END_INFO);
	ask_site(survey, end->site, DESCRIPTION);
}

/* What was seen late, over a route that was failing, may have been seen from another switch. */
static void refresh_sightings(struct survey *survey)
{
	FOR_EACH_SITE(site, survey) {
		FOR_EACH_END(end, site) {
			bool suspect = end->seen_late && !end->refreshed && site->troubled &&
				       site->questions[IDENTITY].outcome == ANSWERED;

			if (end->stale || suspect) {
				if (end->stale)
					reread_adapter(survey, end->peer);
				end->refreshed |= suspect;
				end->stale = false;
				probe_again(survey, end);
			}
		}
	}
}

static void doubt_the_unexplained(struct survey *survey)
{
	FOR_EACH_SITE(site, survey)
		FOR_EACH_END(end, site)
			if (!site->is_twin &&
			    (end_is_unconfirmed(end) || (end->disputed && !link_is_duplicate(survey, end))))
				survey_note_change(survey);
}

static void confirm_identities(struct survey *survey)
{
	FOR_EACH_SITE(site, survey)
		if (site_is_switch(site) && site->questions[IDENTITY].outcome == UNASKED &&
		    site->distance <= survey->plan.max_distance)
			ask_site(survey, site, IDENTITY);
}

/* Whether its own attributes went unanswered, or its probes did while its answers took many sends. */
static bool has_failing_route(const struct site *site)
{
	const struct site *parent = site->way_in->peer->site;

	if (parent->questions[IDENTITY].outcome == SILENT)
		return false;
	return site_has_silence(site) ||
	       (site->has_silent_probe && site_loses_smps(site) && !site_loses_smps(parent));
}

/* A silence is blamed on the first link of its route beyond which no switch answers. */
static void mend_routes(struct survey *survey)
{
	FOR_EACH_SITE(site, survey)
		if (site_is_switch(site) && site->way_in && has_failing_route(site))
			route_blame(site);
	FOR_EACH_SITE(site, survey)
		if (site->has_silent_probe && !route_is_lossy(site))
			route_blame_for_silent_probe(site);
	FOR_EACH_SITE(site, survey)
		site->troubled |= route_is_lossy(site);

	/* A switch that has found a new way in may be one for its neighbours. */
	for (bool mended = true; mended;) {
		mended = false;
		FOR_EACH_SITE(site, survey)
			mended |= route_mend(survey, site);
	}
}

static bool deserves_retry(const struct question *question)
{
	return question->outcome >= SILENT && question->failures < MOST_TRIES;
}

/* A far end that never answered, on a route that works, has had all the patience there is. */
static bool probe_deserves_retry(const struct end *end)
{
	return end_outcome(end, END_PEER) != SILENT || end->site->troubled || end->peer || end->seen;
}

/* Whether the switch, or each of the adapter's, was last asked who it is in vain and has no new route. */
static bool is_cut_off(const struct site *site)
{
	if (site_is_switch(site) || !site->way_in)
		return site->questions[IDENTITY].outcome == SILENT;
	for (unsigned number = 1; number <= site->n_ports; number++) {
		const struct end *peer = site->ends[number].peer;

		if (peer && peer->site->questions[IDENTITY].outcome != SILENT)
			return false;
	}
	return true;
}

static void retry_end(struct survey *survey, struct end *end)
{
	for (enum topic topic = END_INFO; topic < START; topic++)
		if (deserves_retry(question_of(end->site, end, topic)) &&
		    (topic != END_PEER || (!end_is_down(end) && probe_deserves_retry(end))))
			ask_end(survey, end, topic);
}

/* One question tests a route that has failed, or the loss of one switch would cost minutes. */
static void retry_failures(struct survey *survey)
{
	mend_routes(survey);
	FOR_EACH_SITE(site, survey) {
		if (is_cut_off(site))
			continue;
		for (enum topic topic = 0; topic < IDENTITY; topic++)
			if (deserves_retry(&site->questions[topic]))
				ask_site(survey, site, topic);
		for (unsigned number = 0; number <= site->n_ports; number++)
			retry_end(survey, &site->ends[number]);
	}
	FOR_EACH_SITE(site, survey)
		if (deserves_retry(&site->questions[IDENTITY]))
			ask_site(survey, site, IDENTITY);
}

/* A port that will not say whether it is up may still lead somewhere, if its node is there at all. */
static void probe_unread_ports(struct survey *survey)
{
	FOR_EACH_SITE(site, survey) {
		if (site->questions[IDENTITY].outcome >= SILENT)
			continue;
		FOR_EACH_END(end, site)
			if (!end->has_info && !end->peer && end_outcome(end, END_INFO) >= SILENT &&
			    end_outcome(end, END_PEER) == UNASKED && end_is_in_scope(survey, end) &&
			    !survey->full)
				ask_end(survey, end, END_PEER);
	}
}

static bool site_wants_probes(const struct survey *survey, struct site *site)
{
	FOR_EACH_END(end, site)
		if (end_wants_probe(survey, end))
			return true;
	return false;
}

/* Takes up what seemed too far, by the user's limit or by a route's, and has turned out nearer. */
static void shorten_ways(struct survey *survey)
{
	bool stuck = false;

	FOR_EACH_SITE(site, survey)
		stuck |= site_wants_probes(survey, site);
	if (survey->plan.max_distance != NO_LIMIT)
		route_find_shortest(survey, false);
	else if (!stuck)
		return;
	if (stuck)
		route_find_shortest(survey, true);
	FOR_EACH_SITE(site, survey) {
		visit_site(survey, site);
		frontier_add_probes(survey, site);
	}
}

static unsigned count_twins(const struct site *first)
{
	unsigned count = 0;

	while ((first = first->next_twin))
		count++;
	return count;
}

/* One twin to a GUID at a time, since its own probes will show which other disputed ends lead to it. */
static void explore_twins(struct survey *survey)
{
	g_autoptr(GHashTable) begun = g_hash_table_new(NULL, NULL);

	FOR_EACH_SITE(site, survey) {
		FOR_EACH_END(end, site) {
			if (!end->disputed || !end->seen_switch || end->founds_twin || site->is_twin ||
			    !link_is_duplicate(survey, end))
				continue;

			struct site *first = g_hash_table_lookup(survey->by_guid, &end->seen_guid);
			if (count_twins(first) < MOST_TWINS && g_hash_table_add(begun, first)) {
				end->founds_twin = true;
				probe_again(survey, end);
			}
		}
	}
}

/* Leaves nothing outstanding only when the survey is over. */
void review(struct survey *survey)
{
	static void (*const steps[])(struct survey *) = {
		recheck_disputes,      confirm_identities,  retry_failures, refresh_sightings,
		doubt_the_unexplained, probe_unread_ports,  shorten_ways,   explore_twins,
		walk_claimed_links,    root_confirm_centre,
	};

	survey->gave_up = survey->reviews++ >= MOST_REVIEWS;
	if (survey->gave_up)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(steps) && !survey_is_waiting(survey) && !survey->error; i++) {
		steps[i](survey);
		frontier_advance(survey);
	}
}
