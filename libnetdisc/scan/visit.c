/* SPDX-License-Identifier: BSD-2-Clause */
/* What to ask of a site, and what to make of each answer. */
#include "survey.h"

enum { MELLANOX = 0x0002c9, BULL = 0x00119f };
enum { LEAST_SWAP_US = 100000, PORTS_PER_SITE = 16, LEAST_PORT_LIMIT = 1 << 20 };

/* Returns NULL if the survey is full. */
struct site *site_new(struct survey *survey, const struct madfsm_node_info *info, unsigned distance)
{
	uint8_t n_ports = madfsm_node_info_get_num_ports(info);

	if (survey->sites->len >= survey->plan.max_sites ||
	    survey->n_ports + n_ports > MAX(PORTS_PER_SITE * survey->plan.max_sites, LEAST_PORT_LIMIT)) {
		survey->full = true;
		return NULL;
	}

	struct site *site = g_malloc0(sizeof *site + (n_ports + 1) * sizeof site->ends[0]);
	site->guid = madfsm_node_info_get_node_guid(info);
	site->type = madfsm_node_info_get_node_type(info);
	site->n_ports = n_ports;
	site->cursor = (uint8_t)(guid_hash(&site->guid) % n_ports);
	site->distance = distance;
	site->info = *info;
	site->turn.data = site;
	for (unsigned number = 0; number <= n_ports; number++)
		site->ends[number] = (struct end){ .site = site, .number = (uint8_t)number };

	struct site *first = g_hash_table_lookup(survey->by_guid, site); /* a site begins with its GUID */
	if (first) {
		site->is_twin = true;
		site->next_twin = first->next_twin;
		first->next_twin = site;
	} else {
		g_hash_table_add(survey->by_guid, site);
	}
	g_ptr_array_add(survey->sites, site);
	survey->n_ports += n_ports;
	survey->progress.nodes++;
	return site;
}

void site_free(struct site *site)
{
	FOR_EACH_END(end, site)
		g_free(end->mlnx_info);
	g_free(site);
}

void visit_end(struct survey *survey, struct end *end)
{
	if (end_outcome(end, END_INFO) == UNASKED && end->site->distance <= survey->plan.max_distance)
		ask_end(survey, end, END_INFO);
}

/* Asks for whatever has not been asked for yet. Only a switch inside the rim has all its ports read. */
void visit_site(struct survey *survey, struct site *site)
{
	if (site->distance > survey->plan.max_distance)
		return;
	if (site_is_switch(site) && (!site->distance || site->distance < survey->plan.max_distance))
		site->opened = true;
	for (unsigned i = 0; i < site->n_ports; i++) {
		struct end *end = site_next_end(site);

		if (site->opened || end->peer || end_is_in_scope(survey, end))
			visit_end(survey, end);
	}
	if (site_is_switch(site))
		visit_end(survey, &site->ends[0]);
	if (site_is_switch(site) && site->questions[SWITCH_INFO].outcome == UNASKED)
		ask_site(survey, site, SWITCH_INFO);
	if (site->questions[DESCRIPTION].outcome == UNASKED)
		ask_site(survey, site, DESCRIPTION);
}

/* Only the local switch is entered by its port 0. */
static bool is_possible(const struct madfsm_node_info *info, const struct madfsm_route *route)
{
	unsigned type = madfsm_node_info_get_node_type(info),
		 port = madfsm_node_info_get_local_port_num(info);

	return type >= MADFSM_NODE_TYPE_CA && type <= MADFSM_NODE_TYPE_ROUTER &&
	       madfsm_node_info_get_num_ports(info) && port <= madfsm_node_info_get_num_ports(info) &&
	       (port || (type == MADFSM_NODE_TYPE_SWITCH && !route->hops));
}

static void ask_start(struct survey *survey, const struct madfsm_route *route)
{
	struct query *query = query_new(survey, START, NULL, NULL);

	query->route = *route;
	survey_post(query);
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

/* The local node comes first, then the centre, and if that is a distant adapter, the node before it. */
static enum outcome on_start(struct survey *survey, const struct madfsm_node_info *info,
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
			ask_start(survey, &plan->centre_route);
			return ANSWERED;
		}
	}
	if (!survey->centre_port) {
		if (plan->centre_guid && *plan->centre_guid != madfsm_node_info_get_node_guid(info))
			return REFUSED;
		if (!is_switch && route.hops && plan->max_distance) {
			survey->centre_port = route.port[route.hops--];
			ask_start(survey, &route);
			return ANSWERED;
		}
	}
	plant_root(survey, info, &route);
	return ANSWERED;
}

static void on_start_failed(struct survey *survey, const struct madfsm_route *route, enum outcome outcome)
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

/* FDR10 passes for QDR, and only a vendor attribute tells them apart. Devices older than FDR10 are spared it.
 */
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
		return on_start(survey, info, query->route);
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

/* The end by which a query left the last node before its target, if there is one. */
static struct end *last_exit(const struct query *query)
{
	if (query->topic == END_PEER)
		return query->end;
	if (query->end && !site_is_switch(query->site))
		return query->end->peer && query->route.hops ? query->end->peer : NULL;
	return query->site->way_in ? query->site->way_in->peer : NULL;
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

enum outcome visit_take_answer(struct query *query, const void *attribute, int64_t latency_us)
{
	struct survey *survey = query->survey;

	/* An adapter's attributes do not say whose they are. */
	if (query->topic < END_PEER && !site_is_switch(query->site) && last_exit(query) &&
	    (question_of(query->site, query->end, query->topic)->failures ||
	     is_long_ago(survey, query->posted_us)))
		last_exit(query)->stale = true;

	if (query->topic < END_PEER)
		query->site->answered_us = madfsm_engine_get_time_us(survey->engine);
	if (query->topic == END_PEER && !query->end->seen) {
		query->end->seen_late = is_long_ago(survey, query->site->answered_us);
		query->end->stale = madfsm_node_info_get_node_type(attribute) != MADFSM_NODE_TYPE_SWITCH &&
				    latency_us > LEAST_SWAP_US;
	}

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
		/* It may also be that the first port's cable is out just now, which a fresh start will tell.
		 */
		if (is_another_adapter(survey, query->site, attribute)) {
			survey_note_change(survey);
			link_refuse_claims(survey, query->end);
		}
		return ANSWERED;
	default:
		return on_node_info(query, attribute, latency_us);
	}
}

static void on_silence(struct query *query)
{
	struct survey *survey = query->survey;
	struct end *exit = last_exit(query);

	if (query->topic == END_PEER) {
		query->end->was_silent = query->site->has_silent_probe = true;
		if (query->site->questions[IDENTITY].outcome == ANSWERED)
			query->site->questions[IDENTITY].outcome = UNASKED;
		survey->full |= ++survey->silent_probes >= MAX(survey->plan.max_sites, DEFAULT_MAX_SITES);
	}
	/* The cable may have been pulled since its port was read. */
	if (exit && !exit->reread) {
		exit->reread = true;
		ask_end(survey, exit, END_INFO);
	}
}

/* @status is the node's own, or 0 if it sent nonsense or nothing. */
void visit_take_failure(struct query *query, enum outcome outcome, uint16_t status)
{
	struct end *end = query->end;

	if (query->topic == START) {
		on_start_failed(query->survey, &query->route, outcome);
	} else if (query->topic == WALK) {
		walk_finish(query, SILENT);
	} else if (query->topic == OLD_WAY) {
		return; /* it was given up for that */
	} else if (outcome == SILENT) {
		on_silence(query);
	} else if (query->topic == END_SIBLING ||
		   (query->topic == END_MLNX_INFO && status && status != MADFSM_STATUS_BUSY)) {
		question_of(end->site, end, query->topic)->outcome =
			ANSWERED; /* neither has to be supported */
	} else if (query->topic == END_INFO && status == MADFSM_STATUS_INVALID_FIELD &&
		   !end->plain_modifier) {
		end->plain_modifier = true;
		question_of(end->site, end, END_INFO)->failures = 0;
		ask_end(query->survey, end, END_INFO);
	}
}
