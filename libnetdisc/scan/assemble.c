/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes a fabric of what a survey can stand behind, and a problem of each gap. */
#include "survey.h"

struct assembly {
	const struct survey *survey;
	struct netdisc_builder *builder;
};

static bool is_in_range(const struct survey *survey, const struct site *site)
{
	return site->distance <= survey->plan.max_distance;
}

static bool is_kept(const struct survey *survey, const struct site *site)
{
	return !site->is_twin && !site->moved && is_in_range(survey, site);
}

static void report(const struct assembly *assembly, enum netdisc_problem_kind kind, const struct site *site,
		   const struct end *end, enum topic topic)
{
	struct netdisc_problem problem = {
		.kind = kind,
		.attribute = topic_get_attribute(topic),
		.port = end ? end->number : 0,
		.guid = site->guid,
	};

	if (end && kind == NETDISC_PROBLEM_DUPLICATE_GUID)
		problem.other_guid = end->peer ? end->peer->site->guid : end->seen_guid;
	if (!route_for(assembly->survey,
		       site_is_switch(site) || !site->way_in || topic != END_PEER ? topic : END_INFO, site,
		       end, &problem.route))
		route_to_site(assembly->survey, site, &problem.route);
	netdisc_builder_add_problem(assembly->builder, &problem);
}

/* Reports a question that has no answer, and returns whether it has one. */
static bool is_answered(const struct assembly *assembly, struct site *site, struct end *end, enum topic topic)
{
	enum outcome outcome = question_of(site, end, topic)->outcome;

	if (outcome != ANSWERED)
		report(assembly, outcome == REFUSED ? NETDISC_PROBLEM_BAD_REPLY : NETDISC_PROBLEM_NO_ANSWER,
		       site, end, topic);
	return outcome == ANSWERED;
}

/* Whether its speed may be higher than its PortInfo says. */
static bool hides_speed(const struct assembly *assembly, struct end *end)
{
	const struct end *base = site_is_switch(end->site) ? end->site->ends : end;

	if (end_outcome(end, END_MLNX_INFO) != UNASKED &&
	    !is_answered(assembly, end->site, end, END_MLNX_INFO))
		return true;
	return end->plain_modifier && !madfsm_port_info_get_link_speed_ext_active(&end->info) &&
	       madfsm_port_info_get_capability_mask(&base->info) & MADFSM_PORT_CAP_EXTENDED_SPEEDS;
}

static void add_port(const struct assembly *assembly, struct end *end, struct netdisc_port *port)
{
	struct site *site = end->site;
	bool is_root_port = !site->way_in && end->number == assembly->survey->root_port;

	/* What was read through a disputed link may be a twin's. */
	if (!site_is_switch(site)) {
		if (!end->peer && !is_root_port)
			return;
		netdisc_port_set_guid(port, end->guid);
	}
	if (!end->has_info) {
		if (end_outcome(end, END_INFO) != UNASKED || end_wants_info(assembly->survey, end))
			is_answered(assembly, site, end, END_INFO);
		return;
	}
	if (end->unstable)
		return;
	netdisc_port_set_info(port, &end->info, end->mlnx_info);
	if (end_is_down(end))
		netdisc_port_set_down(port);
	else if (hides_speed(assembly, end))
		netdisc_port_set_speed(port, 0);
}

static void add_node(const struct assembly *assembly, struct site *site)
{
	struct netdisc_node *node;

	if (netdisc_builder_add_node(assembly->builder, site->guid, site->type, site->n_ports, &node) < 0)
		g_assert_not_reached();
	netdisc_node_set_info(node, &site->info);
	if (is_answered(assembly, site, NULL, DESCRIPTION))
		netdisc_node_set_description(node, madfsm_node_description_get_text(&site->description),
					     MADFSM_NODE_DESCRIPTION_TEXT_SIZE);
	if (site_is_switch(site)) {
		netdisc_port_set_guid(node->ports, madfsm_node_info_get_port_guid(&site->info));
		if (is_answered(assembly, site, NULL, SWITCH_INFO))
			netdisc_node_set_switch_info(node, &site->switch_info);
	}
	FOR_EACH_PORT(port, node)
		add_port(assembly, &site->ends[port->number], port);
}

/* A claim that was put to the test and not borne out. */
static bool is_in_doubt(const struct end *end)
{
	return !end->seen && end_outcome(end, END_PEER) >= SILENT;
}

/* Why nothing is known beyond an end that has no peer, or 0 if that is no problem. */
static enum netdisc_problem_kind judge_loose_end(const struct survey *survey, const struct end *end)
{
	struct madfsm_route route;

	if (end->unstable)
		return NETDISC_PROBLEM_UNSTABLE;
	if (end->disputed)
		return link_is_duplicate(survey, end) ? NETDISC_PROBLEM_DUPLICATE_GUID
						      : NETDISC_PROBLEM_UNSTABLE;
	if (!end_is_up(end) || !end_is_in_scope(survey, end))
		return 0;
	if (end_outcome(end, END_PEER) >= SILENT)
		return end_outcome(end, END_PEER) == SILENT ? NETDISC_PROBLEM_SILENT_PEER
							    : NETDISC_PROBLEM_BAD_REPLY;
	if (!route_for(survey, END_PEER, end->site, end, &route))
		return NETDISC_PROBLEM_TOO_FAR;
	return survey->full ? NETDISC_PROBLEM_TOO_LARGE : NETDISC_PROBLEM_UNSTABLE;
}

/* Why a link cannot be part of the fabric, or 0 if it can. */
static enum netdisc_problem_kind judge_link(const struct end *end)
{
	const struct end *peer = end->peer;

	if (end->unstable || peer->unstable || peer->site->moved || end_is_unconfirmed(end) ||
	    end_is_unconfirmed(peer))
		return NETDISC_PROBLEM_UNSTABLE;
	if (peer->site->is_twin || end->loop_outcome == REFUSED ||
	    (end->loop_outcome == SILENT && end->site->next_twin))
		return NETDISC_PROBLEM_DUPLICATE_GUID;
	if (end->loop_outcome == SILENT)
		return NETDISC_PROBLEM_SILENT_PEER;
	if (is_in_doubt(end))
		return end_outcome(end, END_PEER) == SILENT ? NETDISC_PROBLEM_SILENT_PEER
							    : NETDISC_PROBLEM_BAD_REPLY;
	return is_in_doubt(peer) ? NETDISC_PROBLEM_LOSSY_LINK : 0;
}

/* It is the link's fault only if the node behind it did better by another, or at a later try. */
static bool has_lost_smps(const struct end *end)
{
	const struct site *behind = end->peer->site;

	if (behind->slow || site_has_silence(behind))
		return false;
	return end->was_silent ? !end->site->troubled
			       : end->blamed && !(behind->rerouted && site_loses_smps(behind));
}

static struct netdisc_port *port_of(const struct assembly *assembly, const struct end *end)
{
	return netdisc_node_edit_port(netdisc_builder_edit_node(assembly->builder, end->site->guid),
				      end->number);
}

static void add_link(const struct assembly *assembly, const struct end *end)
{
	const struct survey *survey = assembly->survey;

	if (end->peer && !is_in_range(survey, end->peer->site))
		return;

	enum netdisc_problem_kind kind = end->peer ? judge_link(end) : judge_loose_end(survey, end);
	if (end->peer && !kind) {
		if (end->seen)
			netdisc_port_connect(port_of(assembly, end), port_of(assembly, end->peer));
		kind = has_lost_smps(end) ? NETDISC_PROBLEM_LOSSY_LINK : 0;
	}
	if (kind)
		report(assembly, kind, end->site, end, END_PEER);
}

struct netdisc_fabric *assemble(const struct survey *survey)
{
	const struct assembly assembly = { survey, netdisc_builder_new(NULL) };

	netdisc_builder_set_origin(assembly.builder, &survey->origin);
	netdisc_builder_set_time_us(assembly.builder, g_get_real_time());
	FOR_EACH_SITE(site, survey) {
		if (is_kept(survey, site))
			add_node(&assembly, site);
		if (!site->way_in && (site->moved || survey->gave_up))
			report(&assembly, NETDISC_PROBLEM_UNSTABLE, site, NULL, IDENTITY);
	}
	FOR_EACH_SITE(site, survey)
		if (is_kept(survey, site))
			FOR_EACH_END(end, site)
				add_link(&assembly, end);
	return netdisc_builder_finish(assembly.builder);
}
