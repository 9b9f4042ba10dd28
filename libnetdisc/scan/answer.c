/* SPDX-License-Identifier: BSD-2-Clause */
/* What to make of each answer. */
#include "survey.h"

enum { MELLANOX = 0x0002c9, BULL = 0x00119f };
enum { LEAST_SWAP_US = 100000 };

/* Only the local switch is entered by its port 0. */
static bool is_possible(const struct madfsm_node_info *info, const struct madfsm_route *route)
{
	unsigned type = madfsm_node_info_get_node_type(info),
		 port = madfsm_node_info_get_local_port_num(info);

	return type >= MADFSM_NODE_TYPE_CA && type <= MADFSM_NODE_TYPE_ROUTER &&
	       madfsm_node_info_get_num_ports(info) && port <= madfsm_node_info_get_num_ports(info) &&
	       (port || (type == MADFSM_NODE_TYPE_SWITCH && !route->hops));
}

/* FDR10 passes for QDR, and only a vendor attribute tells them apart. Older devices are spared it. */
static bool may_be_fdr10(const struct end *end)
{
	unsigned vendor = madfsm_node_info_get_vendor_id(&end->site->info);
	unsigned device = madfsm_node_info_get_device_id(&end->site->info);
	bool old = (device >= 0x5000 && device < 0x7000) || (device >= 0xa800 && device < 0xc000);
	bool rebadged = device == 0x1003 || device == 0x1007 || device == 0x1011 || device == 0xc738;

	return (rebadged || ((vendor == MELLANOX || vendor == BULL) && !old)) &&
	       madfsm_port_info_get_link_speed_active(&end->info) == MADFSM_LINK_SPEED_QDR &&
	       !madfsm_port_info_get_link_speed_ext_active(&end->info) &&
	       !madfsm_port_info_get_link_speed_ext2_active(&end->info);
}

static enum outcome on_port_info(struct survey *survey, struct end *end, const struct madfsm_port_info *info)
{
	unsigned state = madfsm_port_info_get_port_state(info);
	bool was_up = end_is_up(end), was_down = end_is_down(end);

	if (end->number && (state < MADFSM_PORT_STATE_DOWN || state > MADFSM_PORT_STATE_ACTIVE))
		return REFUSED;
	if (was_up && state != MADFSM_PORT_STATE_DOWN)
		return ANSWERED;
	end->info = *info;
	end->has_info = true;
	if (!end->number)
		return ANSWERED;
	if (end_is_down(end)) {
		root_note_down(survey, end);
		link_take_down(survey, end, was_up);
		return ANSWERED;
	}
	if (was_down) {
		end->unstable = true;
		survey_note_change(survey);
	}
	if (may_be_fdr10(end))
		ask_end(survey, end, END_MLNX_INFO);
	frontier_add_probes(survey, end->site);
	return ANSWERED;
}

static void on_mlnx_info(struct survey *survey, struct end *end, const struct madfsm_mlnx_ext_port_info *info)
{
	g_free(end->mlnx_info);
	end->mlnx_info = g_memdup2(info, sizeof *info);

	/* A link that has just gone down would otherwise pass for one that has fallen to QDR. */
	if (madfsm_mlnx_ext_port_info_get_link_speed_supported(info) &
	    ~madfsm_mlnx_ext_port_info_get_link_speed_active(info) & MADFSM_MLNX_SPEED_FDR10)
		ask_end(survey, end, END_INFO);
}

static bool is_end(const struct madfsm_node_info *info, const struct site *site, unsigned number)
{
	return madfsm_node_info_get_node_guid(info) == site->guid &&
	       madfsm_node_info_get_local_port_num(info) == number;
}

static void on_identity(struct survey *survey, struct site *site, const struct end *way_in,
			const struct madfsm_node_info *info)
{
	if (is_end(info, site, way_in ? way_in->number : survey->root_port))
		return;
	site->moved = true;
	survey_note_change(survey);
}

static enum outcome on_node_info(struct query *query, const struct madfsm_node_info *info, int64_t latency_us)
{
	struct survey *survey = query->survey;

	if (!is_possible(info, &query->route))
		return REFUSED;
	if (query->topic == START) {
		frontier_note_latency(&survey->frontier, latency_us);
		return root_take_answer(survey, info, query->route);
	}
	if (query->topic == END_PEER)
		link_take_sighting(survey, query->end, info,
				   frontier_note_latency(&survey->frontier, latency_us));
	else if (query->topic == WALK)
		walk_finish(query, is_end(info, query->end->site, query->end->number) ? ANSWERED : REFUSED);
	else
		on_identity(survey, query->site, query->end ?: query->site->way_in, info);
	return ANSWERED;
}

/* @info is what a later port says of the port by which the adapter was first reached. */
static bool is_another_adapter(const struct survey *survey, const struct site *site,
			       const struct madfsm_port_info *info)
{
	unsigned known_lid = madfsm_port_info_get_lid(&site->ends[site_get_first_port(survey, site)].info);
	unsigned lid = madfsm_port_info_get_lid(info);

	return madfsm_port_info_get_port_state(info) == MADFSM_PORT_STATE_DOWN ||
	       (lid && known_lid && lid != known_lid);
}

/* Long enough for a cable of the route to have been plugged into another node. */
static bool is_long_ago(const struct survey *survey, int64_t time_us)
{
	return madfsm_engine_get_time_us(survey->engine) - time_us > LEAST_SWAP_US;
}

/* An answer that comes long after the last may come from another node, which a review will find out. */
static void note_delay(const struct query *query, const void *attribute, int64_t latency_us)
{
	const struct survey *survey = query->survey;
	struct end *end = query->end;

	if (query->topic == END_PEER && !end->seen) {
		end->seen_late = is_long_ago(survey, query->site->answered_us);
		end->stale = madfsm_node_info_get_node_type(attribute) != MADFSM_NODE_TYPE_SWITCH &&
			     latency_us > LEAST_SWAP_US;
	}
	if (query->topic >= END_PEER)
		return;
	query->site->answered_us = madfsm_engine_get_time_us(survey->engine);

	/* An adapter's attributes do not say whose they are. */
	struct end *exit = site_is_switch(query->site) ? NULL : route_get_last_exit(query);
	if (exit &&
	    (question_of(query->site, end, query->topic)->failures || is_long_ago(survey, query->posted_us)))
		exit->stale = true;
}

/* It may also be that the first port's cable is out just now, which a fresh start will tell. */
static void on_sibling(struct survey *survey, struct end *end, const struct madfsm_port_info *info)
{
	if (!is_another_adapter(survey, end->site, info))
		return;
	survey_note_change(survey);
	link_refuse_claims(survey, end);
}

/* Returns REFUSED for an impossible answer. */
enum outcome answer_take(struct query *query, const void *attribute, int64_t latency_us)
{
	struct survey *survey = query->survey;

	note_delay(query, attribute, latency_us);
	switch (query->topic) {
	case DESCRIPTION:
		memcpy(&query->site->description, attribute, sizeof query->site->description);
		return ANSWERED;
	case SWITCH_INFO:
		memcpy(&query->site->switch_info, attribute, sizeof query->site->switch_info);
		return ANSWERED;
	case END_INFO:
		return on_port_info(survey, query->end, attribute);
	case END_MLNX_INFO:
		on_mlnx_info(survey, query->end, attribute);
		return ANSWERED;
	case END_SIBLING:
		on_sibling(survey, query->end, attribute);
		return ANSWERED;
	default:
		return on_node_info(query, attribute, latency_us);
	}
}
