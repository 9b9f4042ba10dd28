/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Turns sightings into links. A link is probed from one end only, so a probe that arrives at a known GUID
 * merely claims a port there. The claim stands unless that site, which may be another node with the same
 * GUID, says otherwise.
 */
#include "survey.h"

static struct end *end_at(struct site *site, unsigned number)
{
	return site && number <= site->n_ports ? &site->ends[number] : NULL;
}

static bool has_seen(const struct end *end, const struct end *other)
{
	return end->seen && end->seen_guid == other->site->guid && end->seen_port == other->number;
}

static void join(struct survey *survey, struct end *a, struct end *b)
{
	survey->progress.links += a->peer != b;
	a->peer = b;
	b->peer = a;
	a->disputed = b->disputed = false;
	frontier_note_link(survey, a);
	route_mend(survey, a->site);
	route_mend(survey, b->site);
}

/* Routes run over the link by which a site was found, and nothing can contradict that one but a change. */
static bool carries_route(const struct end *end)
{
	return end->peer && (end->site->way_in == end || end->peer->site->way_in == end->peer);
}

/* Takes back the link that @end has claimed. */
static void dispute(struct survey *survey, struct end *end)
{
	if (carries_route(end)) {
		end->unstable = end->peer->unstable = true;
		survey_note_change(survey);
		return;
	}
	end->disputed = true;
	if (end->peer) {
		end->peer->peer = NULL;
		end->peer = NULL;
		survey->progress.links--;
	}
}

/* The port that a disputed end claims, if the first site with that GUID has such a port. */
struct end *link_get_claimed(const struct survey *survey, const struct end *disputed)
{
	return end_at(g_hash_table_lookup(survey->by_guid, &disputed->seen_guid), disputed->seen_port);
}

static bool is_steady(const struct end *end)
{
	return !end ||
	       (!end->unstable && !end->site->moved && end->site->questions[IDENTITY].outcome < SILENT &&
		(!end->seen || end_outcome(end, END_PEER) < SILENT));
}

/* Whether both sides of a dispute were seen again after both had been seen, which no moved cable explains. */
bool link_is_duplicate(const struct survey *survey, const struct end *disputed)
{
	const struct site *first = g_hash_table_lookup(survey->by_guid, &disputed->seen_guid);
	const struct end *rival = &first->ends[site_get_first_port(survey, first)];

	if (site_is_switch(first))
		rival = link_get_claimed(survey, disputed) ?: rival;
	return disputed->rechecked && is_steady(disputed) && is_steady(rival) && is_steady(rival->peer);
}

static void found_site(struct survey *survey, struct end *end, const struct madfsm_node_info *info, bool slow)
{
	bool is_centre = !end->site->way_in && end->number == survey->centre_port;
	struct site *site = site_new(survey, info, is_centre ? 0 : end->site->distance + 1);

	if (!site)
		return;

	struct end *far = site->way_in = &site->ends[end->seen_port];
	far->guid = madfsm_node_info_get_port_guid(info);
	far->seen = true;
	far->seen_guid = end->site->guid;
	far->seen_port = end->number;
	site->slow = slow && site_is_switch(site);
	join(survey, end, far);
	if (site->slow)
		frontier_note_slow_switch(survey);
	if (site_is_switch(site))
		frontier_add_unread(survey, site);
	else
		visit_site(survey, site);
}

static bool may_claim(const struct end *end, const struct end *far, const struct madfsm_node_info *info)
{
	return far && far != end && !far->peer && !far->seen && !end_is_down(far) && !far->refuses_claims &&
	       far->site->type == madfsm_node_info_get_node_type(info) &&
	       far->site->n_ports == madfsm_node_info_get_num_ports(info);
}

static void claim(struct survey *survey, struct end *end, struct end *far,
		  const struct madfsm_node_info *info)
{
	far->guid = madfsm_node_info_get_port_guid(info);
	if (far->probe && far->probe->old)
		query_withdraw(far->probe, false);
	else if (end_outcome(far, END_PEER) == SILENT)
		question_of(far->site, far, END_PEER)->outcome = UNASKED;
	join(survey, end, far);

	/* A switch that waits for its turn will have this port read with the others. */
	if (far->site->queue != &survey->frontier.to_read)
		visit_end(survey, far);
	if (!site_is_switch(far->site))
		ask_end(survey, far, END_SIBLING);
}

static void find_peer(struct survey *survey, struct end *end, const struct madfsm_node_info *info, bool slow)
{
	struct site *first = g_hash_table_lookup(survey->by_guid, &end->seen_guid);

	for (struct site *site = first; site; site = site->next_twin) {
		struct end *far = end_at(site, end->seen_port);

		if (far && far != end && !far->peer && has_seen(far, end)) {
			join(survey, end, far);
			return;
		}
	}
	if (!first || end->founds_twin)
		found_site(survey, end, info, slow);
	else if (may_claim(end, end_at(first, end->seen_port), info))
		claim(survey, end, end_at(first, end->seen_port), info);
	else
		dispute(survey, end);
}

void link_take_sighting(struct survey *survey, struct end *end, const struct madfsm_node_info *info,
			bool slow)
{
	uint64_t guid = madfsm_node_info_get_node_guid(info);
	uint8_t port = madfsm_node_info_get_local_port_num(info);

	if (end_is_down(end)) {
		end->unstable = true;
		survey_note_change(survey);
	}
	if (end->seen && (end->seen_guid != guid || end->seen_port != port)) {
		end->unstable = true;
		if (end->peer && !site_is_switch(end->peer->site))
			end->peer->site->moved = true;
		survey_note_change(survey);
		return;
	}
	end->seen = true;
	end->seen_guid = guid;
	end->seen_port = port;
	end->seen_switch = madfsm_node_info_get_node_type(info) == MADFSM_NODE_TYPE_SWITCH;
	if (end->peer && !has_seen(end, end->peer))
		dispute(survey, end->peer);
	if (!end->peer)
		find_peer(survey, end, info, slow);
}

void link_take_down(struct survey *survey, struct end *end, bool was_up)
{
	if (end->seen || (end->peer && was_up)) {
		end->unstable = true;
		survey_note_change(survey);
	} else if (end->peer) {
		dispute(survey, end->peer);
	}
}

/* An adapter cannot say which of two with one GUID a later port belongs to, so it does without that port. */
void link_refuse_claims(struct survey *survey, struct end *end)
{
	end->refuses_claims = true;
	if (end->peer)
		dispute(survey, end->peer);
}
