/* SPDX-License-Identifier: BSD-2-Clause */
/* Which events of one kind share a line, and the words of that line. */
#include "fold-rules.h"

#include "../analysis/lists.h"

#include <netdisc/host.h>

#include <inttypes.h>

enum {
	SEVERAL = 3,    /* events that differ only in their places */
	MANY = 5,       /* events of a kind in one sweep, which are then taken to have one cause */
	VERY_MANY = 20, /* the same for findings whose texts differ in more than their places */
};

/* ---- Words for a group of events ---- */

struct group {
	const struct event *first;
	unsigned n_events;
	GPtrArray *nodes, *ports, *peers; /* each once */
	GHashTable *listed;
	GHashTable *n_links; /* from a node to the number of the group's links that end there */
};

static bool is_link_event(const struct event *event)
{
	return g_str_has_prefix(event->base.kind, "link-") && !event_is(event, "link-moved");
}

static bool is_about_link(const struct event *event)
{
	const struct netdisc_standing_finding *finding = event->base.standing;

	return event->at && event->at->peer &&
	       (finding ? finding->other_guid == event->at->peer->node->guid : is_link_event(event));
}

static unsigned get_n_links(const struct group *group, const struct netdisc_port *end)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(group->n_links, end->node));
}

static void count_end(const struct group *group, const struct netdisc_port *end)
{
	g_hash_table_insert(group->n_links, end->node, GUINT_TO_POINTER(get_n_links(group, end) + 1));
}

/* Links are listed by the switch that most of them share, since that is the likely cause. */
static const struct netdisc_port *get_near_end(const struct group *group, const struct event *event)
{
	const struct netdisc_port *at = event->at;

	return is_about_link(event) && node_is_switch(at->peer->node) &&
			       get_n_links(group, at->peer) > get_n_links(group, at)
		       ? at->peer
		       : at;
}

static void list_once(const struct group *group, GPtrArray *list, const void *item)
{
	if (item && g_hash_table_add(group->listed, (void *)item))
		g_ptr_array_add(list, (void *)item);
}

static void group_add(struct group *group, const struct event *event)
{
	const struct netdisc_port *at = get_near_end(group, event);

	list_once(group, group->nodes, event_get_node(event));
	list_once(group, group->ports, at);
	if (at)
		list_once(group, group->peers, at->peer);
	else if (event_is_of_whole_node(event))
		FOR_EACH_PORT(port, event_get_node(event))
			list_once(group, group->peers, port->peer);
}

static void append_places(GString *text, const char *before, const GPtrArray *ports)
{
	if (ports->len)
		places_append(text, before, (const void *)ports->pdata, ports->len);
}

static bool are_adapters(const GPtrArray *nodes)
{
	for (unsigned i = 0; i < nodes->len; i++)
		if (netdisc_node_get_type(nodes->pdata[i]) != NETDISC_NODE_CA)
			return false;
	return true;
}

static void append_nodes(GString *text, const struct group *group)
{
	g_autofree char *names = nodes_fold(group->nodes);

	if (group->nodes->len == 1)
		node_append(text, "", group->nodes->pdata[0]);
	else
		g_string_append_printf(text,
				       are_adapters(group->nodes) ? "%u adapters of %s" : "%u nodes (%s)",
				       group->nodes->len, names);
}

static void describe_nodes(GString *text, const struct group *group)
{
	const struct event *first = group->first;
	const bool is_one = group->nodes->len == 1;

	append_nodes(text, group);
	if (event_is(first, "lid")) {
		g_string_append(text, is_one ? " has other LIDs" : " have other LIDs");
	} else if (event_is(first, "description")) {
		g_string_append(text, " have other descriptions");
	} else if (event_is(first, "node-replaced")) {
		append_places(text, " have taken the places of others, at ", group->peers);
	} else if (first->base.change) {
		append_places(text, event_is(first, "node-removed") ? ", were at " : ", at ", group->peers);
	} else {
		append_places(text, ", behind ", group->peers);
		g_string_append(text, event_is(first, "unreachable") ? ", do not answer"
				      : is_one                       ? ", answers now"
								     : ", answer now");
	}
}

static void describe_silent_links(GString *text, const struct group *group)
{
	g_string_append_printf(text, "%u links are up, but their far ends did not answer", group->n_events);
	append_places(text, ": ", group->ports);
}

/* The end of a change's text, such as ": 4xHDR -> 1xHDR", or "" if the change has no values. */
static const char *get_values(const struct event *event)
{
	return event_is(event, "link-rate") || event_is(event, "link-state") ? strrchr(event->base.text, ':')
									     : "";
}

/* Adapters are named by their hosts, which makes a far shorter list. */
static void append_far_ends(GString *text, const struct group *group)
{
	g_autoptr(GPtrArray) adapters = g_ptr_array_new(), others = g_ptr_array_new();

	for (unsigned i = 0; i < group->peers->len; i++) {
		struct netdisc_port *peer = group->peers->pdata[i];

		if (peer->node->type == NETDISC_NODE_CA)
			g_ptr_array_add(adapters, peer->node);
		else
			g_ptr_array_add(others, peer);
	}
	if (adapters->len) {
		g_autofree char *names = nodes_fold(adapters);

		g_string_append_printf(text, " <-> %s", names);
	}
	append_places(text, adapters->len ? ", " : " <-> ", others);
}

static void describe_links(GString *text, const struct group *group)
{
	g_string_append_printf(text, "%u links", group->n_events);
	append_places(text, ", ", group->ports);
	append_far_ends(text, group);
	g_string_append(text, get_values(group->first));
}

static void describe_moves(GString *text, const struct group *group)
{
	g_string_append_printf(text, "%u links", group->n_events);
	node_append(text, ": from ", group->first->base.change->port[NETDISC_OLD]->peer->node);
	append_places(text, " to ", group->peers);
}

static void describe_discards(GString *text, const struct group *group)
{
	g_string_append_printf(text, "%s rose on %u ports",
			       netdisc_counter_get_name(group->first->base.finding->counter),
			       group->n_events);
	append_places(text, ": ", group->ports);
}

static bool is_about_nodes(enum netdisc_finding_kind kind)
{
	return kind == NETDISC_FINDING_FEW_UPLINKS || kind == NETDISC_FINDING_MISSING_ADAPTER ||
	       kind == NETDISC_FINDING_FIRMWARE_MISMATCH || kind == NETDISC_FINDING_INVALID_LID ||
	       kind == NETDISC_FINDING_LID_OVERLAP;
}

static void describe_findings(GString *text, const struct group *group)
{
	const char *kind = netdisc_finding_kind_get_name(group->first->base.standing->kind);

	if (group->first->summary) {
		g_string_append_printf(text, "%s: %s", kind, group->first->summary);
		return;
	}
	if (event_is(group->first, "finding-raised"))
		g_string_append_printf(text, "%s; in all ", group->first->base.text);
	else
		g_string_append_printf(text, "%s: ", kind);
	g_string_append_printf(text, "at %u places", group->n_events);
	if (group->nodes->len && is_about_nodes(group->first->base.standing->kind)) {
		g_autofree char *names = nodes_fold(group->nodes);

		g_string_append_printf(text, ": %s", names);
	} else {
		append_places(text, ": ", group->ports);
		if (group->peers->len == group->ports->len)
			append_far_ends(text, group);
	}
	g_string_append(text, group->first->remark);
}

/* ---- Which events of a kind belong together ---- */

static bool is_outage_of_node(const struct event *event)
{
	return event->at && event->at->peer &&
	       (event_is(event, "unreachable") || event_is(event, "reachable"));
}

static char *key_nodes(const struct event *event)
{
	const bool is_new_adapter =
		event_is(event, "node-replaced") && !node_is_switch(event_get_node(event));
	const bool is_listed = is_new_adapter || event_is(event, "node-added") ||
			       event_is(event, "node-removed") || event_is(event, "lid") ||
			       event_is(event, "description") || is_outage_of_node(event);

	return is_listed ? g_strdup("") : NULL;
}

/* A switch that answers for the first time ends an outage at each of its links. */
static char *key_host_or_node(const struct event *event)
{
	g_autofree char *is_listed = key_nodes(event);
	const struct netdisc_host *host = is_listed ? netdisc_node_get_host(event_get_node(event)) : NULL;

	if (host)
		return g_strconcat("host ", netdisc_host_get_name(host), NULL);
	return is_listed ? g_strdup_printf("%" PRIx64, event_get_node(event)->guid) : NULL;
}

static char *key_silent_links(const struct event *event)
{
	return event_is(event, "unreachable") && !event->at->peer ? g_strdup("") : NULL;
}

static char *key_links(const struct event *event)
{
	return is_link_event(event) ? g_strdup(get_values(event)) : NULL;
}

static char *key_moves(const struct event *event)
{
	const struct netdisc_change *change = event->base.change;

	if (!event_is(event, "link-moved"))
		return NULL;

	const struct netdisc_node *from = change->port[NETDISC_OLD]->peer->node, *to = event->at->peer->node;
	return from->guid != to->guid ? g_strdup_printf("%" PRIx64 " %" PRIx64, from->guid, to->guid) : NULL;
}

/* Discards and relay errors rise on healthy ports while the subnet manager routes round a change. */
static char *key_discards(const struct event *event)
{
	const int counter = event_is(event, "counter-rising") ? event->base.finding->counter : -1;

	return counter == NETDISC_COUNTER_XMIT_DISCARDS || counter == NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS
		       ? g_strdup(netdisc_counter_get_name(counter))
		       : NULL;
}

static char *key_summary(const struct event *event)
{
	return g_strdup(event->summary);
}

static char *key_findings(const struct event *event)
{
	const struct netdisc_standing_finding *finding = event->base.standing;

	return finding ? g_strconcat(netdisc_finding_kind_get_name(finding->kind), event->remark, NULL)
		       : NULL;
}

/* Findings about rates belong together if their texts agree after the place, which ends in a colon. */
static char *key_same_rates(const struct event *event)
{
	const struct netdisc_standing_finding *finding = event->base.standing;

	return event_is(event, "finding-raised") && (finding->kind == NETDISC_FINDING_LINK_DEGRADED ||
						     finding->kind == NETDISC_FINDING_SLOW_LINK)
		       ? g_strdup(strrchr(finding->text, ':'))
		       : NULL;
}

/* Cleared findings, and findings of these three kinds, lose nothing if only their places are listed. */
static char *key_plain_findings(const struct event *event)
{
	const struct netdisc_standing_finding *finding = event->base.standing;

	return finding && (event_is(event, "finding-cleared") ||
			   finding->kind == NETDISC_FINDING_LINK_NOT_ACTIVE ||
			   finding->kind == NETDISC_FINDING_NO_ANSWER ||
			   finding->kind == NETDISC_FINDING_DUPLICATE_GUID)
		       ? key_findings(event)
		       : NULL;
}

const struct fold_rule fold_rules[] = {
	{ key_nodes, MANY, describe_nodes },
	{ key_host_or_node, 2, describe_nodes },
	{ key_silent_links, SEVERAL, describe_silent_links },
	{ key_links, MANY, describe_links },
	{ key_moves, MANY, describe_moves },
	{ key_discards, MANY, describe_discards },
	{ key_summary, 2, describe_findings },
	{ key_plain_findings, SEVERAL, describe_findings },
	{ key_same_rates, MANY, describe_findings },
	{ key_findings, VERY_MANY, describe_findings },
	{ 0 },
};

char *fold_rule_describe(const struct fold_rule *rule, const GPtrArray *events)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new(), ports = g_ptr_array_new(), peers = g_ptr_array_new();
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL), n_links = g_hash_table_new(NULL, NULL);
	struct group group = { events->pdata[0], events->len, nodes, ports, peers, listed, n_links };
	GString *text = g_string_new(NULL);

	for (unsigned i = 0; i < events->len; i++) {
		const struct event *event = events->pdata[i];

		if (is_about_link(event)) {
			count_end(&group, event->at);
			count_end(&group, event->at->peer);
		}
	}
	for (unsigned i = 0; i < events->len; i++)
		group_add(&group, events->pdata[i]);
	rule->describe(text, &group);
	return g_string_free(text, FALSE);
}
