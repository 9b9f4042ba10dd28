/* SPDX-License-Identifier: BSD-2-Clause */
/* What to make of a silence or a refusal. Asking again is mostly left to the review. */
#include "survey.h"

static void on_silent_probe(struct survey *survey, struct end *end)
{
	end->was_silent = end->site->has_silent_probe = true;
	site_doubt_route(end->site);
	survey->full |= ++survey->silent_probes >= MAX(survey->plan.max_sites, DEFAULT_MAX_SITES);
}

static void on_silence(struct query *query)
{
	struct end *exit = route_get_last_exit(query);

	if (query->topic == END_PEER)
		on_silent_probe(query->survey, query->end);

	/* The cable may have been pulled since its port was read. */
	if (exit && !exit->reread) {
		exit->reread = true;
		ask_end(query->survey, exit, END_INFO);
	}
}

static void on_refusal(struct query *query, uint16_t status)
{
	struct question *question = question_of(query->site, query->end, query->topic);
	bool unsupported = status && status != MADFSM_STATUS_BUSY;

	/* A node owes us neither of these. */
	if (query->topic == END_SIBLING || (query->topic == END_MLNX_INFO && unsupported))
		question->outcome = ANSWERED;
	if (query->topic == END_INFO && unsupported && !query->end->plain_modifier) {
		query->end->plain_modifier = true;
		question->failures = 0;
		ask_end(query->survey, query->end, END_INFO);
	}
}

/* @status is the node's own, or 0 if it sent nonsense or nothing. */
void failure_take(struct query *query, enum outcome outcome, uint16_t status)
{
	if (query->topic == START)
		root_take_failure(query->survey, &query->route, outcome);
	else if (query->topic == WALK)
		walk_finish(query, SILENT);
	else if (query->topic == OLD_WAY)
		return; /* it was given up for that */
	else if (outcome == SILENT)
		on_silence(query);
	else
		on_refusal(query, status);
}
