/* SPDX-License-Identifier: BSD-2-Clause */
/* What a survey wants to know of a site, within its limits. */
#include "survey.h"

/* Whether the survey is to go on through this end. */
bool end_is_in_scope(const struct survey *survey, const struct end *end)
{
	const struct site *site = end->site;

	if (!site->way_in && end->number && end->number == survey->centre_port)
		return true;
	return end->number && site->distance < survey->plan.max_distance && end_is_way_out(survey, end);
}

bool end_wants_probe(const struct survey *survey, const struct end *end)
{
	return !end->peer && end_outcome(end, END_PEER) == UNASKED && end_is_up(end) &&
	       end_is_in_scope(survey, end);
}

void visit_end(struct survey *survey, struct end *end)
{
	if (end_outcome(end, END_INFO) == UNASKED && end->site->distance <= survey->plan.max_distance)
		ask_end(survey, end, END_INFO);
}

/* Only a switch inside the rim has all its ports read. */
bool end_wants_info(const struct survey *survey, const struct end *end)
{
	if (!end->number)
		return site_is_switch(end->site);
	return end->site->opened || end->peer || end_is_in_scope(survey, end);
}

/* Asks for whatever has not been asked for yet. */
void visit_site(struct survey *survey, struct site *site)
{
	if (site->distance > survey->plan.max_distance)
		return;
	if (site_is_switch(site) && (!site->distance || site->distance < survey->plan.max_distance))
		site->opened = true;
	for (unsigned i = 0; i < site->n_ports; i++) {
		struct end *end = site_next_end(site);

		if (end_wants_info(survey, end))
			visit_end(survey, end);
	}
	if (site_is_switch(site))
		visit_end(survey, &site->ends[0]);
	if (site_is_switch(site) && site->questions[SWITCH_INFO].outcome == UNASKED)
		ask_site(survey, site, SWITCH_INFO);
	if (site->questions[DESCRIPTION].outcome == UNASKED)
		ask_site(survey, site, DESCRIPTION);
}
