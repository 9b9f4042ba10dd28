/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the node that a discovery starts from: the local one, or the centre of a limited scan. */
#include "root.h"
#include "answers.h"
#include "route.h"

enum sought {
	LOCAL_NODE,
	CENTRE,
	SWITCH_BEFORE_CENTRE, /* an adapter forwards nothing, so its surroundings are scanned from its switch
			       */
};

struct search {
	struct query query;
	enum sought sought;
};

static void seek(struct search *search, enum sought sought)
{
	const struct step step = {
		.route = search->query.discovery->draft.root_route,
		.attribute = MADFSM_ATTR_NODE_INFO,
		.patience = PATIENCE_FULL,
	};

	search->sought = sought;
	query_post(&search->query, &step);
}

void root_seek(struct discovery *discovery)
{
	discovery->draft.root_route = (struct madfsm_route){ 0 };
	discovery->draft.centre_port = 0;
	seek(query_new(discovery, NULL, TOPIC_ROOT, sizeof(struct search)), LOCAL_NODE);
}

static void fail_at(struct discovery *discovery, const struct madfsm_route *route, enum question_state state)
{
	char text[MADFSM_ROUTE_TEXT_SIZE];

	query_fail(discovery, -ENOENT, "%s at route %s",
		   state == SILENT ? "no node answers" : "the node is not the one sought, or is broken,",
		   madfsm_route_format(route, text));
}

static void go_to_centre(struct search *search)
{
	struct discovery *discovery = search->query.discovery;
	const struct madfsm_route *route = &discovery->plan.centre_route;
	char text[MADFSM_ROUTE_TEXT_SIZE];

	if (discovery->origin.port && route->port[1] != discovery->origin.port) {
		query_fail(discovery, -ENOENT, "route %s does not leave by the local port, which is port %u",
			   madfsm_route_format(route, text), discovery->origin.port);
		return;
	}
	discovery->draft.root_route = *route;
	seek(search, CENTRE);
}

static void take_node_info(struct search *search, const struct answer *answer)
{
	struct discovery *discovery = search->query.discovery;
	const struct discovery_plan *plan = &discovery->plan;
	struct madfsm_route *route = &discovery->draft.root_route;
	const struct madfsm_node_info *info = answer->attribute;
	bool is_switch = madfsm_node_info_get_node_type(info) == MADFSM_NODE_TYPE_SWITCH;

	if (search->sought == LOCAL_NODE)
		discovery->origin = (struct netdisc_origin){
			.node_guid = madfsm_node_info_get_node_guid(info),
			.port_guid = madfsm_node_info_get_port_guid(info),
			.port = is_switch ? 0 : madfsm_node_info_get_local_port_num(info),
		};

	if (search->sought == LOCAL_NODE && plan->centre_route.hops) {
		go_to_centre(search);
	} else if (search->sought != SWITCH_BEFORE_CENTRE && plan->centre_guid &&
		   *plan->centre_guid != madfsm_node_info_get_node_guid(info)) {
		fail_at(discovery, route, REFUSED);
	} else if (search->sought == CENTRE && !is_switch && plan->max_distance) {
		discovery->draft.centre_port = route->port[route->hops--];
		seek(search, SWITCH_BEFORE_CENTRE);
	} else {
		answers_add_node(discovery, NULL, answer);
	}
}

void root_take(struct query *query, const struct answer *answer)
{
	struct search *search = (struct search *)query;

	if (answer->state == ANSWERED)
		take_node_info(search, answer);
	else if (search->sought != LOCAL_NODE)
		fail_at(query->discovery, &query->discovery->draft.root_route, answer->state);
	else
		query_fail(
			query->discovery, answer->state == SILENT ? -ENETDOWN : -EBADMSG,
			"the local port gives no usable NodeInfo; check the adapter, and the M_Key if the subnet uses one");
}

bool root_check_route(struct discovery *discovery)
{
	const struct draft_node *root = discovery->draft.nodes->pdata[0];

	if (!discovery->plan.centre_guid)
		return false;

	bool fails = route_is_losing(root) && !draft_node_is_slow(root);
	FOR_EACH_DRAFT_NODE(node, &discovery->draft)
		fails = fails || route_may_loop(&discovery->draft, node);
	if (fails)
		fail_at(discovery, &discovery->plan.centre_route, SILENT);
	return discovery->error;
}

void root_check_centre(struct discovery *discovery)
{
	const struct discovery_plan *plan = &discovery->plan;
	struct draft_node *root = discovery->draft.nodes->pdata[0], *centre = root;

	if (!plan->centre_route.hops)
		return;
	if (discovery->draft.centre_port) {
		const struct draft_port *port = draft_node_get_port(root, discovery->draft.centre_port);

		centre = port && port->peer ? port->peer->node : NULL;
	}
	if (!centre || (plan->centre_guid && centre->guid != *plan->centre_guid))
		fail_at(discovery, &plan->centre_route, SILENT);
}
