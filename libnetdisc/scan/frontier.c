/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Chooses the next switch to read or port to probe, whenever the engine has room.
 *
 * The engine cannot pace probes by their target, since nobody knows yet where they lead. So that they do not
 * pile up on one node, each switch probes a few ports at a time, in an order of its own; only so many probes
 * may be unanswered; and a slow switch gets to probe its own links before its neighbours do.
 */
#include "survey.h"

enum {
	MOST_BREADTH = 6,
	MOST_PROBERS = 32,
	LEAST_OLD_US = 2000,
	LEAST_SLOW_US = 10000,
	FIRST_OLD_PROBES = 4,
	/* The longer a silence, the less it looks like one slow node and the more like damage. */
	OLD_PROBES_DOUBLE_US = 100000,
	MOST_DOUBLINGS = 16,
	RETRY_MS = 2,
	URGENT_QUERIES = 32,
};

static void enqueue(struct site *site, GQueue *queue)
{
	if (site->queue)
		g_queue_unlink(site->queue, &site->turn);
	site->queue = queue;
	if (queue)
		g_queue_push_tail_link(queue, &site->turn);
}

void frontier_add_unread(struct survey *survey, struct site *site)
{
	enqueue(site, &survey->frontier.to_read);
}

void frontier_add_probes(struct survey *survey, struct site *site)
{
	struct frontier *frontier = &survey->frontier;
	GQueue *queue = site->slow || site->near_slow
				? &frontier->to_probe_first
				: &frontier->to_probe[MIN(site->distance, MADFSM_MAX_HOPS)];

	if (site->queue != queue && site->queue != &frontier->to_read &&
	    (site_is_switch(site) || !site->way_in))
		enqueue(site, queue);
}

static void befriend_slow(struct survey *survey, struct site *neighbour)
{
	neighbour->near_slow = true;
	if (neighbour->queue)
		frontier_add_probes(survey, neighbour);
}

static bool is_parallel(const struct end *probed)
{
	FOR_EACH_END(end, probed->site)
		if (end != probed && end->peer && end->peer->site == probed->peer->site)
			return true;
	return false;
}

/* A switch probes more ports at once as they turn out to lead to different nodes. */
void frontier_note_link(struct survey *survey, struct end *probed)
{
	struct site *site = probed->site, *far = probed->peer->site;

	if (site_is_switch(far) && is_parallel(probed))
		site->breadth /= 4;
	else if (site->breadth < MOST_BREADTH - 1)
		site->breadth++;
	if (far->slow && !site->near_slow)
		befriend_slow(survey, site);
}

/* Unanswered probes are likely to be waiting at this switch, which each repeat keeps from its work. */
void frontier_note_slow_switch(struct survey *survey)
{
	for (GList *link = survey->frontier.old_probes.head; link; link = link->next) {
		struct query *query = link->data;

		if (!query->site->near_slow && !query->site->slow && !query->end->peer && !query->end->seen &&
		    !query->end->put_back) {
			query->end->put_back = true;
			query_withdraw(query, false);
		}
	}
}

/* Returns whether an answer to a probe was slow. */
bool frontier_note_latency(struct frontier *frontier, int64_t latency_us)
{
	int64_t typical_us = frontier->typical_us ?: MAX(latency_us, 1);

	frontier->typical_us = typical_us + (CLAMP(latency_us, 1, 4 * typical_us + 16) - typical_us) / 16;
	return latency_us > MAX(20 * typical_us, LEAST_SLOW_US);
}

static bool reads_slow_switch(const struct query *query)
{
	return query->topic == END_INFO && query->site->slow;
}

void frontier_note_posted(struct frontier *frontier, struct query *query)
{
	frontier->slow_unread += reads_slow_switch(query);
	if (query->topic == END_PEER) {
		query->end->probe = query;
		query->site->young_probes++;
		g_queue_push_tail_link(&frontier->young_probes, &query->age);
	}
}

void frontier_note_done(struct frontier *frontier, struct query *query)
{
	frontier->slow_unread -= reads_slow_switch(query);
	if (query->topic == END_PEER && query->withdrawn && !query->end->peer)
		frontier_add_probes(query->survey, query->site);
	if (query->topic == END_PEER) {
		query->end->probe = NULL;
		query->site->young_probes -= !query->old;
		g_queue_unlink(query->old ? &frontier->old_probes : &frontier->young_probes, &query->age);
	}
}

static bool has_too_many_old_probes(struct survey *survey)
{
	struct frontier *frontier = &survey->frontier;
	int64_t now_us = madfsm_engine_get_time_us(survey->engine);
	int64_t old_us = MAX(8 * frontier->typical_us, LEAST_OLD_US);
	struct query *query;

	while ((query = g_queue_peek_head(&frontier->young_probes)) && now_us - query->posted_us > old_us) {
		query->old = true;
		query->site->young_probes--;
		g_queue_push_tail_link(&frontier->old_probes, g_queue_pop_head_link(&frontier->young_probes));
	}
	query = g_queue_peek_head(&frontier->old_probes);
	return query && frontier->old_probes.length >=
				(unsigned)FIRST_OLD_PROBES << MIN(
					(now_us - query->posted_us) / OLD_PROBES_DOUBLE_US, MOST_DOUBLINGS);
}

/* The nearest switch in line that may have another probe under way. */
static struct site *choose_prober(struct frontier *frontier)
{
	unsigned passed = 0;

	for (int level = -1; level <= (frontier->slow_unread ? -1 : MADFSM_MAX_HOPS); level++) {
		const GQueue *queue = level < 0 ? &frontier->to_probe_first : &frontier->to_probe[level];

		for (GList *link = queue->head; link; link = link->next) {
			struct site *site = link->data;

			if (site->young_probes <= site->breadth)
				return site;
			if (++passed == MOST_PROBERS)
				return NULL;
		}
	}
	return NULL;
}

static bool probe_from(struct survey *survey, struct site *site)
{
	for (unsigned i = 0; i < site->n_ports && !survey->full; i++) {
		struct end *end = site_next_end(site);

		if (end_wants_probe(survey, end)) {
			ask_end(survey, end, END_PEER);
			if (end->probe)
				return true;
		}
	}
	return false;
}

static void on_timer(int error, void *data)
{
	struct survey *survey = data;

	(void)error; /* if the engine is closing, the next post says so */
	survey->frontier.timer = 0;
	survey_settle(survey);
}

static bool may_probe(struct survey *survey)
{
	struct frontier *frontier = &survey->frontier;

	if (!has_too_many_old_probes(survey) && choose_prober(frontier))
		return true;
	if (!frontier->young_probes.length && !choose_prober(frontier))
		return false;

	/* What holds probes back is a matter of time, if no answer comes. */
	int r = frontier->timer ? 0
				: madfsm_engine_add_timer(survey->engine, RETRY_MS, on_timer, survey,
							  &frontier->timer);
	if (r < 0)
		survey_fail_locally(survey, r);
	return false;
}

static bool has_work(struct survey *survey)
{
	return !survey->error && (survey->frontier.to_read.length || may_probe(survey));
}

static void take_step(struct survey *survey)
{
	struct frontier *frontier = &survey->frontier;
	struct site *site = g_queue_peek_head(&frontier->to_read);

	if (site) {
		enqueue(site, NULL);
		visit_site(survey, site);
		frontier_add_probes(survey, site);
		return;
	}
	while ((site = choose_prober(frontier)) && !probe_from(survey, site))
		enqueue(site, NULL);
}

static void on_room(int error, void *data)
{
	struct survey *survey = data;

	survey->frontier.room = 0;
	if (!error && has_work(survey))
		take_step(survey);
	survey_settle(survey);
}

void frontier_advance(struct survey *survey)
{
	struct frontier *frontier = &survey->frontier;
	unsigned least = survey->plan.request_flags & MADFSM_REQUEST_URGENT ? URGENT_QUERIES : 1;

	/* Room never comes behind another user's backlog, so some work does not wait for it. */
	while (survey->queries.length - frontier->old_probes.length < least && has_work(survey))
		take_step(survey);
	if (!survey->queries.length) {
		madfsm_engine_cancel(survey->engine, frontier->timer);
		madfsm_engine_cancel(survey->engine, frontier->room);
	}
	if (frontier->room || !has_work(survey))
		return;

	int r = madfsm_engine_await_room(survey->engine, on_room, survey, &frontier->room);
	if (r < 0)
		survey_fail_locally(survey, r);
}
