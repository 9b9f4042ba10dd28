/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Folds the events that have one cause into the first of them, whose text then speaks for all. No event is
 * dropped, and no JSON changes. A finding is folded only into another, so that it is never hidden by a
 * change.
 */
#include "fold-rules.h"

#include "../analysis/lists.h"

struct folding {
	GPtrArray *events;
	GHashTable *folded; /* those of them that another stands for */
};

static void fold_into(struct folding *folding, struct event *lead, struct event *event)
{
	if (!lead->folded)
		lead->folded = events_new();
	g_ptr_array_add(lead->folded, event);
	g_hash_table_add(folding->folded, event);
}

static bool is_free(const struct folding *folding, const struct event *event)
{
	return !event->folded && !g_hash_table_contains(folding->folded, event);
}

/* ---- A switch, and the nodes that come or go with it ---- */

/* A switch stands for the nodes behind it if it is cabled to a node that neither came nor went. */
static bool can_lead(const struct event *event, GHashTable *by_node)
{
	if (!event_is_of_whole_node(event) || !node_is_switch(event_get_node(event)))
		return false;
	FOR_EACH_PORT(port, event_get_node(event))
		if (port->peer && !g_hash_table_contains(by_node, port->peer->node))
			return true;
	return event->is_notable || event_is(event, "node-replaced");
}

/*
 * Names the ports of the remaining fabric that led to @nodes, if they led to more than the first switch. The
 * cause is then more likely at those ports than in that switch.
 */
static void append_border(GString *text, const GPtrArray *nodes, GHashTable *by_node)
{
	g_autoptr(GPtrArray) border = g_ptr_array_new();
	bool is_beyond_first = false;

	for (unsigned i = 0; i < nodes->len; i++) {
		const struct netdisc_node *node = nodes->pdata[i];

		FOR_EACH_PORT(port, node)
			if (node_is_switch(node) && port->peer &&
			    !g_hash_table_contains(by_node, port->peer->node)) {
				g_ptr_array_add(border, port->peer);
				is_beyond_first |= i > 0;
			}
	}
	if (is_beyond_first)
		places_append(text, "; all of them behind ", (const void *)border->pdata, border->len);
}

/* The first of @nodes is that of @lead. */
static char *describe_behind(const struct event *lead, const GPtrArray *nodes, GHashTable *by_node)
{
	const unsigned n_more = nodes->len - 1;
	g_autofree char *names =
		netdisc_nodes_fold((const struct netdisc_node *const *)nodes->pdata + 1, n_more);
	GString *text = g_string_new(lead->base.text);

	g_string_append_printf(text, "; %u more node%s %s with it: %s", n_more, n_more > 1 ? "s" : "",
			       change_get_side(lead->base.change) == NETDISC_OLD ? "went" : "came", names);
	append_border(text, nodes, by_node);
	return g_string_free(text, FALSE);
}

static void fold_behind(struct folding *folding, struct event *lead, GHashTable *by_node)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();

	g_ptr_array_add(nodes, (void *)event_get_node(lead));
	for (unsigned i = 0; i < nodes->len; i++) {
		const struct netdisc_node *node = nodes->pdata[i];

		FOR_EACH_PORT(port, node) {
			struct event *event = port->peer && node_is_switch(node)
						      ? g_hash_table_lookup(by_node, port->peer->node)
						      : NULL;

			if (!event || event == lead || !is_free(folding, event) || event->is_notable ||
			    event_is(event, "node-replaced"))
				continue;
			fold_into(folding, lead, event);
			g_ptr_array_add(nodes, port->peer->node);
		}
	}
	if (lead->folded)
		event_reword(lead, describe_behind(lead, nodes, by_node), NULL);
}

static void fold_switches(struct folding *folding)
{
	g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < folding->events->len; i++)
		if (event_is_of_whole_node(folding->events->pdata[i]))
			g_hash_table_insert(by_node, (void *)event_get_node(folding->events->pdata[i]),
					    folding->events->pdata[i]);
	for (unsigned i = 0; i < folding->events->len; i++) {
		struct event *event = folding->events->pdata[i];

		if (is_free(folding, event) && can_lead(event, by_node))
			fold_behind(folding, event, by_node);
	}
}

/* ---- Many events of one kind ---- */

static void fold_group(struct folding *folding, const struct fold_rule *rule, const GPtrArray *events)
{
	event_reword(events->pdata[0], fold_rule_describe(rule, events), NULL);
	for (unsigned i = 1; i < events->len; i++)
		fold_into(folding, events->pdata[0], events->pdata[i]);
}

static void apply_rule(struct folding *folding, const struct fold_rule *rule)
{
	g_autoptr(GHashTable) groups =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
	GHashTableIter iter;
	void *group;

	for (unsigned i = 0; i < folding->events->len; i++) {
		struct event *event = folding->events->pdata[i];
		g_autofree char *part =
			is_free(folding, event) && !event->is_notable ? rule->get_key(event) : NULL;

		if (!part)
			continue;

		g_autofree char *key = g_strconcat(event->base.kind, " ", part, NULL);
		if (!g_hash_table_contains(groups, key))
			g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(groups, key), event);
	}
	for (g_hash_table_iter_init(&iter, groups); g_hash_table_iter_next(&iter, NULL, &group);)
		if (((GPtrArray *)group)->len >= rule->min_events)
			fold_group(folding, rule, group);
}

/* ---- The result ---- */

static void publish_folded(struct event *lead)
{
	g_autoptr(GArray) guids = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	for (unsigned i = 0; i < lead->folded->len; i++) {
		const struct netdisc_event *event = lead->folded->pdata[i];

		g_array_append_vals(guids, event->guids, (guint)event->n_guids);
	}
	event_add_guids(lead, (void *)guids->data, guids->len);
	lead->base.folded = (void *)lead->folded->pdata;
	lead->base.n_folded = lead->folded->len;
}

void events_fold(GPtrArray *events)
{
	if (events->len < 2)
		return;

	g_autoptr(GHashTable) folded = g_hash_table_new(NULL, NULL);
	struct folding folding = { events, folded };
	size_t n_events;

	fold_switches(&folding);
	for (const struct fold_rule *rule = fold_rules; rule->get_key; rule++)
		apply_rule(&folding, rule);

	g_autofree struct event **all = (struct event **)g_ptr_array_steal(events, &n_events);
	for (size_t i = 0; i < n_events; i++) {
		if (all[i]->folded)
			publish_folded(all[i]);
		if (!g_hash_table_contains(folded, all[i]))
			g_ptr_array_add(events, all[i]);
	}
}
