/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps track of what does not answer, so that the beginning and the end are each reported once. */
#include "knowledge.h"

int netdisc_outage_compare(const struct netdisc_outage *a, const struct netdisc_outage *b)
{
	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	return COMPARE(a->guid, b->guid) ?: COMPARE(a->port, b->port);
}

static int compare_outages(const void *a, const void *b)
{
	return netdisc_outage_compare(a, b);
}

static const struct netdisc_outage *outage_at(const GArray *outages, unsigned index)
{
	return &g_array_index(outages, struct netdisc_outage, index);
}

static bool contains(const GArray *outages, const struct netdisc_outage *outage)
{
	return outages->len && bsearch(outage, outages->data, outages->len, sizeof *outage, compare_outages);
}

bool outages_have_node(const GArray *outages, const struct netdisc_node *node)
{
	return contains(outages, &(struct netdisc_outage){ NETDISC_OUTAGE_NODE, 0, node->guid });
}

GArray *outages_new(const struct netdisc_outage *outages, size_t n_outages)
{
	GArray *array = g_array_new(FALSE, FALSE, sizeof *outages);

	g_array_append_vals(array, outages, (guint)n_outages);
	g_array_sort(array, compare_outages);
	return array;
}

bool outages_equal(const GArray *a, const GArray *b)
{
	for (unsigned i = 0; i < MIN(a->len, b->len); i++)
		if (compare_outages(outage_at(a, i), outage_at(b, i)))
			return false;
	return a->len == b->len;
}

static bool is_seen(const struct view *view, const struct netdisc_node *node)
{
	return netdisc_fabric_find_node(view->scan, node->guid);
}

/*
 * Finds a port of @node that the scan could have reached it by. Returns NULL if the node lies wholly behind
 * other nodes that were not seen.
 */
static const struct netdisc_port *find_entrance(const struct view *view, const struct netdisc_node *node)
{
	const struct netdisc_origin *origin = &view->scan->origin;

	FOR_EACH_PORT(port, node) {
		const struct netdisc_port *peer = port->peer;

		if (peer && is_seen(view, peer->node) &&
		    (node_is_switch(peer->node) ||
		     (peer->node->guid == origin->node_guid && peer->number == origin->port)))
			return port;
	}
	return NULL;
}

static const struct netdisc_port *find_port(const struct view *view, const struct netdisc_outage *outage)
{
	return place_find(view->fabric, (struct place){ outage->guid, outage->port });
}

static bool still_lasts(const struct netdisc_outage *outage, const struct view *view)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(view->fabric, outage->guid);
	const struct netdisc_port *seen =
		place_find(view->scan, (struct place){ outage->guid, outage->port });

	switch (outage->kind) {
	case NETDISC_OUTAGE_NODE:
		return node && !is_seen(view, node);
	case NETDISC_OUTAGE_PEER:
		return node && (!seen || seen->link == NETDISC_LINK_UNKNOWN);
	default:
		return false;
	}
}

static bool hides_unknown_peer(const struct netdisc_problem *problem, const struct view *view)
{
	const struct netdisc_port *port =
		place_find(view->fabric, (struct place){ problem->guid, problem->port });

	return port && port->number && !port->peer &&
	       (problem->kind == NETDISC_PROBLEM_SILENT_PEER ||
		problem->kind == NETDISC_PROBLEM_DUPLICATE_GUID ||
		(problem->kind == NETDISC_PROBLEM_BAD_REPLY && problem->attribute == MADFSM_ATTR_NODE_INFO));
}

static void add_new(GArray *outages, const GArray *before, struct netdisc_outage outage)
{
	if (!contains(before, &outage) &&
	    (!outages->len || compare_outages(outage_at(outages, outages->len - 1), &outage)))
		g_array_append_val(outages, outage);
}

/*
 * The SA hides the nodes of other partitions, which a stored scan by directed routes has. So an adapter's
 * absence from its tables is an outage only if it was in them before. Switches are put into partitions all
 * alike, so a switch is also expected wherever the SA shows its neighbouring switch.
 */
static bool was_expected(const struct knowledge *known, const struct netdisc_port *entrance)
{
	return !known->is_via_sa ||
	       (node_is_switch(entrance->node) && node_is_switch(entrance->peer->node)) ||
	       (known->shown && netdisc_fabric_find_node(known->shown, entrance->node->guid));
}

GArray *outages_find(const struct knowledge *known, const struct view *view)
{
	const GArray *before = known->outages;
	GArray *outages = outages_new(NULL, 0);

	for (unsigned i = 0; i < before->len; i++)
		if (still_lasts(outage_at(before, i), view))
			g_array_append_vals(outages, outage_at(before, i), 1);
	if (!view->is_whole || netdisc_fabric_is_complete(view->scan))
		return outages;

	FOR_EACH_NODE(node, view->fabric) {
		const struct netdisc_port *entrance = is_seen(view, node) ? NULL : find_entrance(view, node);

		if (entrance && was_expected(known, entrance))
			add_new(outages, before,
				(struct netdisc_outage){ NETDISC_OUTAGE_NODE, 0, node->guid });
	}
	for (size_t i = 0; i < netdisc_fabric_count_problems(view->scan); i++) {
		const struct netdisc_problem *problem = netdisc_fabric_get_problem(view->scan, i);

		if (hides_unknown_peer(problem, view))
			add_new(outages, before,
				(struct netdisc_outage){ NETDISC_OUTAGE_PEER, problem->port, problem->guid });
	}
	g_array_sort(outages, compare_outages);
	return outages;
}

/* The unseen nodes behind @cause that have no outage of their own, and are not yet in @counted. */
static GPtrArray *list_hidden(const struct view *view, const struct netdisc_node *cause, GHashTable *counted)
{
	GPtrArray *hidden = g_ptr_array_new();

	g_ptr_array_add(hidden, (void *)cause);
	for (unsigned i = 0; i < hidden->len; i++) {
		const struct netdisc_node *node = hidden->pdata[i];

		FOR_EACH_PORT(port, node) {
			struct netdisc_node *next =
				port->peer && node_is_switch(node) ? port->peer->node : NULL;

			if (next && !is_seen(view, next) && !outages_have_node(view->outages, next) &&
			    g_hash_table_add(counted, next))
				g_ptr_array_add(hidden, next);
		}
	}
	g_ptr_array_remove_index_fast(hidden, 0);
	return hidden;
}

/*
 * The scan reports a duplicate GUID where it met the second node. The problem also explains why the first
 * node is missing, so it is indexed at that node's peers too.
 */
static void index_duplicate(const struct view *view, const struct netdisc_problem *problem,
			    GHashTable *causes)
{
	const struct netdisc_node *first = netdisc_fabric_find_node(view->scan, problem->other_guid);

	if (!first || problem->kind != NETDISC_PROBLEM_DUPLICATE_GUID)
		return;
	FOR_EACH_PORT(port, first)
		if (port->peer)
			g_hash_table_insert(
				causes,
				(void *)place_find(view->fabric, (struct place){ port->peer->node->guid,
										 port->peer->number }),
				(void *)problem);
}

/* Maps ports of the view's fabric to their problems, leaving out those that only say "no answer". */
static GHashTable *index_causes(const struct view *view)
{
	GHashTable *causes = g_hash_table_new(NULL, NULL);
	const struct netdisc_problem *problem;

	for (size_t i = 0; (problem = netdisc_fabric_get_problem(view->scan, i)); i++)
		index_duplicate(view, problem, causes);
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(view->scan, i)); i++)
		if (problem->kind != NETDISC_PROBLEM_SILENT_PEER &&
		    problem->kind != NETDISC_PROBLEM_NO_ANSWER)
			g_hash_table_insert(causes, (void *)problem_get_port(problem, view->fabric),
					    (void *)problem);
	return causes;
}

static void report_lost_node(const struct view *view, const struct netdisc_node *node, GHashTable *counted,
			     GHashTable *causes, GPtrArray *events)
{
	const struct netdisc_port *entrance = find_entrance(view, node);
	g_autoptr(GPtrArray) hidden = list_hidden(view, node, counted);
	g_autofree char *way = place_describe(entrance->peer);
	const struct netdisc_problem *problem = g_hash_table_lookup(causes, entrance->peer);
	g_autofree char *cause = problem ? netdisc_problem_describe(problem, view->scan, NULL) : NULL;
	g_autoptr(GString) text = g_string_new(NULL);

	node_append(text, "", node);
	if (cause)
		g_string_append_printf(text, " was not seen (%s)", cause);
	else
		g_string_append_printf(text, ", behind %s, does not answer", way);
	if (hidden->len)
		g_string_append_printf(text, ", which hides %u more node%s", hidden->len,
				       hidden->len > 1 ? "s" : "");
	events_add(events, "unreachable", entrance, hidden, text->str)->is_notable = cause || hidden->len;
}

static void report_unknown_peers(const GArray *before, const struct view *view, GPtrArray *events)
{
	const struct netdisc_port *last = NULL;

	for (size_t i = 0; i < netdisc_fabric_count_problems(view->scan); i++) {
		const struct netdisc_problem *problem = netdisc_fabric_get_problem(view->scan, i);
		const struct netdisc_outage outage = { NETDISC_OUTAGE_PEER, problem->port, problem->guid };

		if (!hides_unknown_peer(problem, view) || contains(before, &outage) ||
		    !contains(view->outages, &outage) || find_port(view, &outage) == last)
			continue;

		g_autofree char *text = netdisc_problem_describe(problem, view->scan, NULL);
		last = find_port(view, &outage);
		events_add(events, "unreachable", last, NULL, text)->is_notable =
			problem->kind != NETDISC_PROBLEM_SILENT_PEER;
	}
}

/* An outage also ends when its cable is pulled. Nothing has come back then, so this adds no event. */
static void report_end(const struct netdisc_outage *outage, const struct view *view, GPtrArray *events)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(view->scan, outage->guid);
	const struct netdisc_port *port = find_port(view, outage);
	g_autofree char *text = NULL, *name = NULL, *place = NULL;

	if (outage->kind == NETDISC_OUTAGE_LOCAL_PORT) {
		events_add(events, "local-port-restored", NULL, NULL, "the local port works again");
	} else if (outage->kind == NETDISC_OUTAGE_NODE && node) {
		name = netdisc_node_describe(node);
		text = g_strdup_printf("%s answers again", name);
		events_add(events, "reachable", node_find_linked_port(node) ?: node->ports, NULL, text);
	} else if (outage->kind == NETDISC_OUTAGE_PEER && port && port->peer) {
		place = place_describe(port);
		name = netdisc_node_describe(port->peer->node);
		text = g_strdup_printf("%s, behind %s, answers now", name, place);
		events_add(events, "reachable", port->peer, NULL, text);
	}
}

void outages_report(const GArray *before, const struct view *view, GPtrArray *events)
{
	g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL), causes = index_causes(view);

	for (unsigned i = 0; i < before->len; i++)
		if (!contains(view->outages, outage_at(before, i)))
			report_end(outage_at(before, i), view, events);
	for (unsigned i = 0; i < view->outages->len; i++) {
		const struct netdisc_outage *outage = outage_at(view->outages, i);

		if (outage->kind == NETDISC_OUTAGE_NODE && !contains(before, outage))
			report_lost_node(view, netdisc_fabric_find_node(view->fabric, outage->guid), counted,
					 causes, events);
	}
	report_unknown_peers(before, view, events);
}

void outages_fail_local_port(GArray *outages, const char *cause, GPtrArray *events)
{
	const struct netdisc_outage outage = { NETDISC_OUTAGE_LOCAL_PORT };

	if (contains(outages, &outage))
		return;
	g_array_append_val(outages, outage);
	events_add(events, "local-port-failed", NULL, NULL, cause);
}
