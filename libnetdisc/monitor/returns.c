/* SPDX-License-Identifier: BSD-2-Clause */
/* Compares what returns with what left: another node in the same place, another place, or another rate. */
#include "knowledge.h"

#include "../graph/json-words.h"

#include <inttypes.h>

/* A line names this many differences, and counts the rest. JSON has them all. */
enum { MAX_LISTED = 3 };

struct returns {
	struct departures *departures;
	const struct netdisc_fabric *before, *now;
	GHashTable *successors;   /* from the GUID of a replaced node to the node in its place */
	GHashTable *replacements; /* from an event to a struct replacement */
};

/* A replacement that took several sweeps. */
struct replacement {
	uint64_t guid;
	uint8_t n_ports;
	char *name, *short_name;
	const struct netdisc_node *successor;
};

static void replacement_free(void *data)
{
	struct replacement *replacement = data;

	g_free(replacement->name);
	g_free(replacement->short_name);
	g_free(replacement);
}

static const struct departure *recall(const struct returns *returns, const struct netdisc_port *port)
{
	return departures_find(returns->departures, port_get_place(port));
}

/* ---- Replacements ---- */

static void note_replacement(struct returns *returns, struct event *event, struct replacement replacement)
{
	struct replacement *copy = g_memdup2(&replacement, sizeof replacement);

	g_hash_table_insert(returns->replacements, event, copy);
	g_hash_table_insert(returns->successors, &copy->guid, (void *)copy->successor);
}

/*
 * Looks up what the far end of @port was cabled to before. Returns that departure if it names a node of the
 * same type that has not returned, and otherwise NULL.
 */
static const struct departure *find_predecessor_by(const struct returns *returns,
						   const struct netdisc_port *port)
{
	const struct departure *departure = port->peer ? recall(returns, port->peer) : NULL;

	if (!departure || departure->peer_type != port->node->type ||
	    !departures_are_mutual(returns->departures, departure) ||
	    netdisc_fabric_find_node(returns->now, departure->peer.guid) ||
	    g_hash_table_contains(returns->successors, &departure->peer.guid))
		return NULL;
	return departure;
}

/*
 * Looks at those cables of a new node whose earlier far ends are known. If at least half of them led to one
 * node that has left, the new node replaces that one.
 */
static void find_predecessor(struct returns *returns, struct event *event, const struct netdisc_node *node)
{
	const struct departure *candidates[UINT8_MAX + 1], *best = NULL;
	unsigned n_candidates = 0, n_anchored = 0, most_votes = 0;

	FOR_EACH_PORT(port, node) {
		const struct departure *candidate = find_predecessor_by(returns, port);

		n_anchored +=
			port->peer && (recall(returns, port->peer) ||
				       netdisc_fabric_find_node(returns->before, port->peer->node->guid));
		if (candidate)
			candidates[n_candidates++] = candidate;
	}
	for (unsigned i = 0; i < n_candidates; i++) {
		unsigned votes = 0;

		for (unsigned j = i; j < n_candidates; j++)
			votes += candidates[j]->peer.guid == candidates[i]->peer.guid;
		if (votes > most_votes) {
			best = candidates[i];
			most_votes = votes;
		}
	}
	if (best && 2 * most_votes >= n_anchored)
		note_replacement(returns, event,
				 (struct replacement){ best->peer.guid, best->peer_n_ports,
						       g_strdup(best->peer_name),
						       g_strdup(best->peer_short_name), node });
}

/* Returns the switch that is now at the end of the cable that @port once had, or NULL. */
static const struct netdisc_node *find_heir(const struct returns *returns, const struct netdisc_port *port)
{
	const struct departure *departure = recall(returns, port);
	const struct netdisc_port *anchor = departure ? place_find(returns->now, departure->peer) : NULL;

	return anchor && anchor->peer && node_is_switch(anchor->peer->node) ? anchor->peer->node : NULL;
}

static unsigned count_links(const struct netdisc_node *node)
{
	unsigned count = 0;

	FOR_EACH_PORT(port, node)
		count += port->peer != NULL;
	return count;
}

/*
 * Cables can also be moved one by one to a switch that is already running. The old switch has then been
 * replaced if most of its cables went to one other switch, and make up most of that one's.
 */
static void find_successor(struct returns *returns, struct event *event, const struct netdisc_node *node)
{
	const struct netdisc_node *heirs[UINT8_MAX + 1];
	unsigned n_heirs = 0, n_cables = 0;

	FOR_EACH_PORT(port, node) {
		n_cables += recall(returns, port) != NULL;
		heirs[n_heirs] = find_heir(returns, port);
		n_heirs += heirs[n_heirs] != NULL;
	}
	for (unsigned i = 0; i < n_heirs; i++) {
		unsigned votes = 0;

		for (unsigned j = i; j < n_heirs; j++)
			votes += heirs[j] == heirs[i];
		if (2 * votes > n_cables && 3 * votes > 2 * count_links(heirs[i])) {
			note_replacement(returns, event,
					 (struct replacement){ node->guid, node->n_ports,
							       g_strdup(netdisc_node_get_name(node)),
							       g_strdup(netdisc_node_get_short_name(node)),
							       heirs[i] });
			return;
		}
	}
}

static bool was_here_before(const struct returns *returns, const struct netdisc_node *node)
{
	FOR_EACH_PORT(port, node)
		if (recall(returns, port))
			return true;
	return false;
}

static void find_replacement(struct returns *returns, struct event *event)
{
	const struct netdisc_change *change = event->base.change;
	const struct netdisc_node *old = change->node[NETDISC_OLD], *new = change->node[NETDISC_NEW];

	/* A node that returns in another's place keeps its own history, and does not inherit the other's. */
	if (change->kind == NETDISC_CHANGE_NODE_REPLACED) {
		if (old->guid == new->guid || !was_here_before(returns, new))
			g_hash_table_insert(returns->successors, (void *)&old->guid, (void *)new);
	} else if (change->kind == NETDISC_CHANGE_NODE_ADDED) {
		if (!was_here_before(returns, new))
			find_predecessor(returns, event, new);
	} else if (change->kind == NETDISC_CHANGE_NODE_REMOVED && node_is_switch(old) &&
		   !g_hash_table_contains(returns->successors, &old->guid)) {
		find_successor(returns, event, old);
	}
}

/*
 * The ports of a new switch inherit the history of the switch that it replaces. That can reveal replacements
 * among its neighbours, so the search is repeated until it finds no more.
 */
static void find_replacements(struct returns *returns, const GPtrArray *events)
{
	for (unsigned n_found = 0;; n_found = g_hash_table_size(returns->successors)) {
		for (unsigned i = 0; i < events->len; i++) {
			struct event *event = events->pdata[i];

			if (event->base.change && !g_hash_table_contains(returns->replacements, event))
				find_replacement(returns, event);
		}
		if (g_hash_table_size(returns->successors) == n_found)
			return;
		departures_pass_on(returns->departures, returns->successors);
	}
}

/* ---- Differences ---- */

struct difference {
	enum { OTHER_RATE, OTHER_PLACE } kind;
	const struct netdisc_port *port;
	const struct departure *departure; /* of that port */
};

/* The SA shows FDR10 as QDR. */
static bool has_other_rate(const struct netdisc_port *port, const struct departure *departure, bool is_via_sa)
{
	const unsigned width = link_get_width(port), speed = link_get_speed(port);
	const bool may_be_same =
		is_via_sa && speed == NETDISC_SPEED_QDR && departure->speed == NETDISC_SPEED_FDR10;

	return (width && departure->width && width != departure->width) ||
	       (speed && departure->speed && speed != departure->speed && !may_be_same);
}

/* A replacement adapter may take the cable on another port number, and that does not count as a move. */
static bool has_other_peer(const struct netdisc_port *port, const struct departure *departure,
			   const struct netdisc_node *new_adapter)
{
	return departure->peer.guid != port->peer->node->guid ||
	       (departure->peer.port != port->peer->number && port->peer->node != new_adapter);
}

struct comparison {
	const struct returns *returns;
	bool is_via_sa;
	const struct netdisc_node *new_adapter; /* that has replaced another, or NULL */
	GArray *differences;
};

static void add_difference(const struct comparison *comparison, struct difference difference)
{
	g_array_append_val(comparison->differences, difference);
}

static void compare_rate(const struct comparison *comparison, const struct netdisc_port *port)
{
	const struct netdisc_port *end = recall(comparison->returns, port) ? port : port->peer;
	const struct departure *departure = recall(comparison->returns, end);

	if (departure && has_other_rate(end, departure, comparison->is_via_sa))
		add_difference(comparison, (struct difference){ OTHER_RATE, end, departure });
}

static void compare_link(const struct comparison *comparison, const struct netdisc_port *port)
{
	const struct netdisc_port *ends[] = { port, port->peer };

	compare_rate(comparison, port);
	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		const struct departure *departure = recall(comparison->returns, ends[i]);

		if (departure && ends[i]->node != comparison->new_adapter &&
		    has_other_peer(ends[i], departure, comparison->new_adapter))
			add_difference(comparison, (struct difference){ OTHER_PLACE, ends[i], departure });
	}
}

/* ---- Their words ---- */

static void append_difference(GString *text, const struct difference *difference,
			      const struct netdisc_change *change)
{
	const struct departure *departure = difference->departure;
	const struct netdisc_port *port = difference->port;
	const bool is_only_link = change_is_of_link(change) || count_links(change->node[NETDISC_NEW]) == 1;
	char now[RATE_TEXT_SIZE], before[RATE_TEXT_SIZE];

	const bool is_obvious =
		is_only_link && (difference->kind == OTHER_RATE ||
				 (!change_is_of_link(change) && port->node == change->node[NETDISC_NEW]));
	if (is_obvious)
		g_string_append(text, "; it");
	else
		place_append(text, "; ", port);

	if (difference->kind == OTHER_PLACE)
		g_string_append_printf(text, " was cabled to %s port %u before", departure->peer_short_name,
				       departure->peer.port);
	else
		g_string_append_printf(text, " runs at %s, and ran at %s before",
				       rate_format(link_get_width(port), link_get_speed(port), now),
				       rate_format(departure->width, departure->speed, before));
}

static void put_difference(struct json_writer *json, const struct difference *difference)
{
	const struct departure *departure = difference->departure;
	const struct netdisc_port *port = difference->port;
	char rate[RATE_TEXT_SIZE];

	json_open_object(json, NULL);
	json_put_string(json, "kind", difference->kind == OTHER_RATE ? "rate" : "place");
	json_put_port(json, "at", port);
	if (difference->kind == OTHER_RATE) {
		json_put_string(json, "old", rate_format(departure->width, departure->speed, rate));
		json_put_string(json, "new", rate_format(link_get_width(port), link_get_speed(port), rate));
	} else {
		json_put_place(json, "old", departure->peer.guid, departure->peer_name, departure->peer.port);
		json_put_port(json, "new", port->peer);
	}
	json_close_object(json);
}

static void put_replacement(struct json_writer *json, GString *text, const struct replacement *replacement)
{
	const struct netdisc_node *node = replacement->successor;

	g_string_append_printf(text, "%s (%s 0x%016" PRIx64 ") -> ", replacement->short_name,
			       node_describe_type(node), replacement->guid);
	json_open_node(json, "old", replacement->guid, replacement->name);
	json_put_string(json, "type", json_types[node->type]);
	json_put_number(json, "port_count", replacement->n_ports);
	json_close_object(json);
	json_put_node(json, "new", node);
}

static void reword(struct event *event, const struct replacement *replacement, const GArray *differences)
{
	const struct netdisc_change arrival = { NETDISC_CHANGE_NODE_ADDED,
						.node[NETDISC_NEW] =
							replacement ? replacement->successor : NULL };
	const struct netdisc_change *change = replacement ? &arrival : event->base.change;
	g_autofree char *plain = netdisc_change_describe(change);
	GString *text = g_string_new(NULL);

	if (replacement) {
		event->base.kind = netdisc_change_kind_get_name(NETDISC_CHANGE_NODE_REPLACED);
		event_add_guids(event, (const uint64_t[]){ replacement->guid, replacement->successor->guid },
				2);
	}

	struct json_writer *json = json_begin_entry(event->base.kind);
	json_put_change(json, change);
	if (replacement)
		put_replacement(json, text, replacement);
	g_string_append(text, plain);
	if (differences->len)
		json_open_array(json, "differences");
	for (unsigned i = 0; i < differences->len; i++) {
		put_difference(json, &g_array_index(differences, struct difference, i));
		if (i < MAX_LISTED)
			append_difference(text, &g_array_index(differences, struct difference, i), change);
	}
	if (differences->len)
		json_close_array(json);
	if (differences->len > MAX_LISTED)
		g_string_append_printf(text, "; and %u more", differences->len - MAX_LISTED);

	char *line = json_end_entry(json, text->str);
	event_reword(event, g_string_free(text, FALSE), line);
	event->is_notable = differences->len;
}

/* A link between two nodes that return together is compared once, with the end that is not a switch. */
static bool speaks_for_link(const struct returns *returns, const struct netdisc_port *port)
{
	return port->peer &&
	       (netdisc_fabric_find_node(returns->before, port->peer->node->guid) || !port_leads_link(port));
}

static void compare_event(const struct returns *returns, struct event *event, bool is_via_sa)
{
	const struct replacement *replacement = g_hash_table_lookup(returns->replacements, event);
	const struct netdisc_change *change = event->base.change;
	const struct netdisc_node *node = change->node[NETDISC_NEW];
	g_autoptr(GArray) differences = g_array_new(FALSE, FALSE, sizeof(struct difference));
	const bool is_new_adapter =
		replacement && change->kind == NETDISC_CHANGE_NODE_ADDED && !node_is_switch(node);
	const struct comparison comparison = { returns, is_via_sa, is_new_adapter ? node : NULL,
					       differences };

	if (change->kind == NETDISC_CHANGE_LINK_ADDED) {
		compare_link(&comparison, event->at);
	} else if (change->kind == NETDISC_CHANGE_LINK_MOVED) {
		compare_rate(&comparison, event->at);
	} else if (change->kind == NETDISC_CHANGE_NODE_ADDED ||
		   (change->kind == NETDISC_CHANGE_NODE_REPLACED &&
		    !g_hash_table_contains(returns->successors, &change->node[NETDISC_OLD]->guid))) {
		FOR_EACH_PORT(port, node)
			if (speaks_for_link(returns, port))
				compare_link(&comparison, port);
	}
	if (replacement || differences->len)
		reword(event, replacement, differences);
}

void returns_advance(struct knowledge *known, const struct view *view, GPtrArray *events)
{
	g_autoptr(GHashTable) successors = g_hash_table_new(guid_hash, g_int64_equal);
	g_autoptr(GHashTable) replacements = g_hash_table_new_full(NULL, NULL, NULL, replacement_free);
	struct returns returns = { &known->departures, known->fabric, view->fabric, successors,
				   replacements };
	const unsigned n_before = g_hash_table_size(known->departures.table);

	departures_note(&known->departures, known->fabric, view->fabric);
	find_replacements(&returns, events);
	for (unsigned i = 0; i < events->len; i++)
		if (((struct event *)events->pdata[i])->base.change)
			compare_event(&returns, events->pdata[i], known->is_via_sa);
	departures_prune(&known->departures, view->fabric);
	known->has_changed |= n_before || g_hash_table_size(known->departures.table);
}
