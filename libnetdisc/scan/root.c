/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the node that a survey starts from: the local one, or the centre of a part. */
#include "survey.h"

void root_seek(struct survey *survey, const struct madfsm_route *route)
{
	query_post(query_new(survey, START, NULL, NULL), route);
}

static void plant_root(struct survey *survey, const struct madfsm_node_info *info,
		       const struct madfsm_route *route)
{
	struct site *root = site_new(survey, info, survey->centre_port != 0);

	survey->root_route = *route;
	survey->root_port = madfsm_node_info_get_local_port_num(info);
	if (!site_is_switch(root)) {
		root->ends[survey->root_port].guid = madfsm_node_info_get_port_guid(info);
		visit_end(survey, &root->ends[survey->root_port]);
	}
	visit_site(survey, root);
}

/* An adapter sends by its own port alone. */
static void go_to_centre(struct survey *survey)
{
	const struct madfsm_route *route = &survey->plan.centre_route;
	char text[MADFSM_ROUTE_TEXT_SIZE];

	if (!survey->origin.port || route->port[1] == survey->origin.port) {
		root_seek(survey, route);
		return;
	}

	g_autofree char *cause =
		g_strdup_printf("route %s does not leave by the local port, which is port %u",
				madfsm_route_format(route, text), survey->origin.port);
	survey_fail(survey, -ENOENT, cause);
}

/* The local node comes first, then the centre, and if that is a distant adapter, the node before it. */
enum outcome root_take_answer(struct survey *survey, const struct madfsm_node_info *info,
			      struct madfsm_route route)
{
	const struct survey_plan *plan = &survey->plan;
	bool is_switch = madfsm_node_info_get_node_type(info) == MADFSM_NODE_TYPE_SWITCH;

	if (!survey->has_origin) {
		survey->has_origin = true;
		survey->origin = (struct netdisc_origin){
			.node_guid = madfsm_node_info_get_node_guid(info),
			.port_guid = madfsm_node_info_get_port_guid(info),
			.port = is_switch ? 0 : madfsm_node_info_get_local_port_num(info),
		};
		if (plan->centre_route.hops) {
			go_to_centre(survey);
			return ANSWERED;
		}
	}
	if (!survey->centre_port) {
		if (plan->centre_guid && *plan->centre_guid != madfsm_node_info_get_node_guid(info))
			return REFUSED;
		if (!is_switch && route.hops && plan->max_distance) {
			survey->centre_port = route.port[route.hops--];
			root_seek(survey, &route);
			return ANSWERED;
		}
	}
	plant_root(survey, info, &route);
	return ANSWERED;
}

/* An adapter without its link must not pass for a fabric of one node. */
void root_note_down(struct survey *survey, struct end *end)
{
	if (!end_is_local(survey, end))
		return;
	if (survey->plan.had_link)
		survey_fail(survey, -ENOLINK, "the local port has lost its link; check this host's cable");
	else if (end_outcome(end, END_PEER) == UNASKED)
		ask_end(survey, end,
			END_PEER); /* the silence has the engine say whether there ever was one */
}

/* A centre that was reached by a given route may have left since, or that route may have failed. */
void root_confirm_centre(struct survey *survey)
{
	const struct survey_plan *plan = &survey->plan;
	const struct site *root = survey->sites->pdata[0], *centre = root;

	if (!plan->centre_route.hops)
		return;
	if (survey->centre_port) {
		const struct end *end =
			survey->centre_port <= root->n_ports ? root->ends[survey->centre_port].peer : NULL;

		centre = end ? end->site : NULL;
	}
	if (!centre || (plan->centre_guid && (centre->guid != *plan->centre_guid || site_has_silence(root))))
		root_take_failure(survey, &plan->centre_route, SILENT);
}

void root_take_failure(struct survey *survey, const struct madfsm_route *route, enum outcome outcome)
{
	char text[MADFSM_ROUTE_TEXT_SIZE];
	g_autofree char *cause = g_strdup_printf(
		"%s at route %s",
		outcome == SILENT ? "no node answers" : "the node is not the one sought, or is broken,",
		madfsm_route_format(route, text));

	if (survey->has_origin)
		survey_fail(survey, -ENOENT, cause);
	else
		survey_fail(
			survey, outcome == SILENT ? -ENETDOWN : -EBADMSG,
			"the local port gives no usable NodeInfo; check the adapter, and the M_Key if the subnet uses one");
}
