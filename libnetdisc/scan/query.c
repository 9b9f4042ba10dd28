/* SPDX-License-Identifier: BSD-2-Clause */
/* A survey's traffic with the engine. */
#include "survey.h"

enum { ANSWERS_PER_PROGRESS = 64 };

static const uint16_t attributes[] = {
	[DESCRIPTION] = MADFSM_ATTR_NODE_DESCRIPTION,
	[SWITCH_INFO] = MADFSM_ATTR_SWITCH_INFO,
	[IDENTITY] = MADFSM_ATTR_NODE_INFO,
	[END_INFO] = MADFSM_ATTR_PORT_INFO,
	[END_MLNX_INFO] = MADFSM_ATTR_MLNX_EXT_PORT_INFO,
	[END_PEER] = MADFSM_ATTR_NODE_INFO,
	[END_SIBLING] = MADFSM_ATTR_PORT_INFO,
	[START] = MADFSM_ATTR_NODE_INFO,
	[WALK] = MADFSM_ATTR_NODE_INFO,
	[OLD_WAY] = MADFSM_ATTR_NODE_INFO,
};

uint16_t topic_get_attribute(enum topic topic)
{
	return attributes[topic];
}

static bool is_direct(const struct query *query)
{
	return query->topic < END_PEER && site_is_switch(query->site);
}

static enum outcome take_reply(struct query *query, const struct madfsm_reply *reply)
{
	struct survey *survey = query->survey;
	int error = madfsm_reply_get_error(reply);
	int64_t latency_us = madfsm_reply_get_latency_us(reply);
	struct madfsm_error cause;

	if (error == -ETIMEDOUT)
		return SILENT;
	if (madfsm_reply_check(reply, &cause) < 0) {
		if (error && error != -EBADMSG)
			survey_fail(survey, error, cause.message);
		return REFUSED;
	}
	survey->slowest_us = MAX(survey->slowest_us, latency_us);

	enum outcome outcome = answer_take(query, madfsm_reply_get_data(reply, NULL), latency_us);
	if (is_direct(query))
		route_note_answer(survey, query->site, madfsm_reply_get_attempts(reply));
	return outcome;
}

static void query_free(struct query *query)
{
	if (query->walked)
		g_ptr_array_unref(query->walked);
	g_free(query);
}

static void ask(struct survey *survey, struct site *site, struct end *end, enum topic topic)
{
	struct madfsm_route route;

	if (question_of(site, end, topic)->outcome != ASKED && route_for(survey, topic, site, end, &route))
		query_post(query_new(survey, topic, site, end), &route);
}

static void on_reply(const struct madfsm_reply *reply, void *data)
{
	struct query *query = data;
	struct survey *survey = query->survey;
	struct question unrecorded = { 0 };
	struct question *question =
		query->topic < START ? question_of(query->site, query->end, query->topic) : &unrecorded;

	g_queue_unlink(&survey->queries, &query->link);
	frontier_note_done(&survey->frontier, query);
	if (query->withdrawn) {
		question->outcome = UNASKED;
		if (query->ask_again)
			ask(survey, query->site, query->end, query->topic);
	} else {
		question->outcome = ANSWERED;

		enum outcome outcome = take_reply(query, reply);
		if (outcome != ANSWERED && !survey->error) {
			question->outcome = (uint8_t)outcome;
			if (question->failures < MOST_TRIES)
				question->failures++;
			failure_take(query, outcome, madfsm_reply_get_status(reply));
		}
		if (survey->plan.progress && !survey->error &&
		    ++survey->progress.answers % ANSWERS_PER_PROGRESS == 0)
			survey->plan.progress(&survey->progress, survey->plan.data);
	}
	query_free(query);
	survey_settle(survey);
}

struct query *query_new(struct survey *survey, enum topic topic, struct site *site, struct end *end)
{
	struct query *query = g_new(struct query, 1);

	*query = (struct query){
		.link.data = query,
		.age.data = query,
		.survey = survey,
		.topic = topic,
		.site = site,
		.end = end,
	};
	return query;
}

static uint32_t modifier_of(const struct query *query)
{
	if (query->topic == END_INFO && !query->end->plain_modifier)
		return query->end->number | MADFSM_PORT_INFO_MODIFIER_EXTENDED_SPEEDS;
	if (query->topic == END_SIBLING)
		return site_get_first_port(query->survey, query->site);
	return query->topic == END_INFO || query->topic == END_MLNX_INFO ? query->end->number : 0;
}

/* A second opinion gets less patience than a first question, or they would add up to minutes. */
static unsigned timeout_ms_of(const struct query *query)
{
	const struct survey *survey = query->survey;
	int64_t full_ms = (int64_t)madfsm_engine_get_option(survey->engine, MADFSM_OPTION_TIMEOUT_MS);
	bool second =
		query->topic == IDENTITY || query->topic > START ||
		(query->topic < START && question_of(query->site, query->end, query->topic)->failures) ||
		(query->topic == END_PEER && query->end->peer) ||
		(query->topic == END_INFO && query->end->reread);

	return second ? (unsigned)CLAMP(8 * survey->slowest_us / G_TIME_SPAN_MILLISECOND, MAX(full_ms / 4, 1),
					full_ms)
		      : 0;
}

/* Takes the query. */
void query_post(struct query *query, const struct madfsm_route *route)
{
	struct survey *survey = query->survey;
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
		.attribute = attributes[query->topic],
		.modifier = modifier_of(query),
		.route = route,
		.flags = survey->plan.request_flags,
		.timeout_ms = timeout_ms_of(query),
	};
	int r = survey->error
			?: madfsm_engine_post(survey->engine, &request, on_reply, query, &query->handle);

	if (r < 0) {
		survey_fail_locally(survey, r);
		query_free(query);
		return;
	}
	if (query->topic < START)
		question_of(query->site, query->end, query->topic)->outcome = ASKED;
	query->route = *route;
	query->posted_us = madfsm_engine_get_time_us(survey->engine);
	g_queue_push_tail_link(&survey->queries, &query->link);
	frontier_note_posted(&survey->frontier, query);
}

void ask_site(struct survey *survey, struct site *site, enum topic topic)
{
	ask(survey, site, NULL, topic);
}

void ask_end(struct survey *survey, struct end *end, enum topic topic)
{
	ask(survey, end->site, end, topic);
}

void query_withdraw(struct query *query, bool ask_again)
{
	if (!query->withdrawn)
		madfsm_engine_cancel(query->survey->engine, query->handle);
	query->withdrawn = true;
	query->ask_again = ask_again;
}
