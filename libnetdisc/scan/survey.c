/* SPDX-License-Identifier: BSD-2-Clause */
/* A survey's lifetime. */
#include "survey.h"

static void survey_free(struct survey *survey)
{
	g_ptr_array_unref(survey->sites);
	g_hash_table_unref(survey->by_guid);
	g_free(survey);
}

/* The survey ends once the engine has called back everything that is cancelled here. */
void survey_fail(struct survey *survey, int error, const char *cause)
{
	if (survey->error)
		return;
	survey->error =
		madfsm_error_set(&survey->cause, error == -ESHUTDOWN ? -ECANCELED : error, "%s", cause);
	for (GList *link = survey->queries.head; link; link = link->next)
		query_withdraw(link->data, false);
	madfsm_engine_cancel(survey->engine, survey->frontier.room);
	madfsm_engine_cancel(survey->engine, survey->frontier.timer);
}

void survey_fail_locally(struct survey *survey, int error)
{
	struct madfsm_error cause;

	if (!madfsm_engine_get_failure(survey->engine, &cause))
		madfsm_error_set(&cause, error, "%s",
				 error == -ECANCELED || error == -ESHUTDOWN ? "cancelled"
									    : g_strerror(-error));
	survey_fail(survey, error, cause.message);
}

/* Evidence from before and after a change cannot be told apart, and a fresh start is cheap. */
void survey_note_change(struct survey *survey)
{
	if (!survey->plan.last)
		survey_fail(survey, -EAGAIN, "the fabric changed");
}

bool survey_is_waiting(const struct survey *survey)
{
	return survey->queries.length || survey->frontier.room || survey->frontier.timer;
}

/* Ends each callback from the engine, and may free the survey. */
void survey_settle(struct survey *survey)
{
	frontier_advance(survey);
	if (!survey_is_waiting(survey) && !survey->error)
		review(survey);
	if (survey_is_waiting(survey))
		return;

	g_autoptr(Fabric) fabric = survey->error ? NULL : assemble(survey);
	const struct survey_plan plan = survey->plan;
	const struct madfsm_error cause = survey->cause;
	int error = survey->error;

	survey_free(survey);
	plan.done(error, fabric, &cause, plan.data);
}

int survey_start(struct madfsm_engine *engine, const struct survey_plan *plan, struct survey **ret)
{
	struct survey *survey = g_new0(struct survey, 1);

	survey->engine = engine;
	survey->plan = *plan;
	survey->sites = g_ptr_array_new_with_free_func((GDestroyNotify)site_free);
	survey->by_guid = g_hash_table_new(guid_hash, g_int64_equal);
	root_seek(survey, &(struct madfsm_route){ 0 });

	int r = survey->error;
	if (r < 0)
		survey_free(survey);
	else
		*ret = survey;
	return r == -ECANCELED ? -ESHUTDOWN : r;
}
