/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Counts events. A counter for each place would start at 1, and Prometheus's increase() would miss that first
 * event. So a place has a gauge instead, which is there while its event is recent. Events that are
 * folded into another count at the place of that one, so that one cause raises one alert.
 */
#include "events.h"

#include "ports.h"
#include "text.h"

enum { RECENT_S = 15 * 60, MAX_PLACES = 200 /* of each kind */ };

struct kind {
	size_t total;
	GQueue places;     /* that have a recent event; the one with the oldest comes first */
	GHashTable *links; /* of that queue, by their series */
};

struct place {
	char *series; /* its name and labels */
	uint64_t guid;
	int port;
	size_t number;
	int64_t time_us; /* of the last event, by the monotonic clock */
};

struct event_counts {
	GTree *kinds; /* by name */
};

static void place_free(void *data)
{
	struct place *place = data;

	g_free(place->series);
	g_free(place);
}

static void kind_free(void *data)
{
	struct kind *kind = data;

	g_hash_table_unref(kind->links);
	g_queue_clear_full(&kind->places, place_free);
	g_free(kind);
}

static int compare_names(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
	return strcmp(a, b);
}

static struct kind *get_kind(struct event_counts *events, const char *name)
{
	struct kind *kind = g_tree_lookup(events->kinds, name);

	if (!kind) {
		kind = g_new0(struct kind, 1);
		kind->links = g_hash_table_new(g_str_hash, g_str_equal);
		g_tree_insert(events->kinds, g_strdup(name), kind);
	}
	return kind;
}

/* Each kind's counter starts at 0, so that increase() sees its first event. */
struct event_counts *event_counts_new(bool has_counters)
{
	static const char *const others[] = { "unreachable",         "reachable",      "local-port-failed",
					      "local-port-restored", "finding-raised", "finding-cleared",
					      "manager-changed" };
	struct event_counts *events = g_new(struct event_counts, 1);

	events->kinds = g_tree_new_full(compare_names, NULL, g_free, kind_free);
	/* The monitor does not report new firmware or restarts, so those kinds get no series. */
	for (unsigned kind = 1; kind <= NETDISC_CHANGE_DESCRIPTION; kind++)
		get_kind(events, netdisc_change_kind_get_name(kind));
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		get_kind(events, others[i]);
	for (unsigned kind = NETDISC_FINDING_LINK_FLAPPED;
	     has_counters && kind <= NETDISC_FINDING_COUNTER_SATURATED; kind++)
		get_kind(events, netdisc_finding_kind_get_name(kind));
	return events;
}

void event_counts_free(struct event_counts *events)
{
	if (!events)
		return;
	g_tree_unref(events->kinds);
	g_free(events);
}

/* ---- Where an event is ---- */

/* The first linked port of an adapter or router. A switch has too many for one to stand for it. */
static const struct netdisc_port *find_cable(const struct netdisc_node *node)
{
	if (node_is_switch(node))
		return NULL;
	for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++)
		if (netdisc_port_get_peer(netdisc_node_get_port(node, number)))
			return netdisc_node_get_port(node, number);
	return NULL;
}

static const struct netdisc_node *get_changed_node(const struct netdisc_change *change)
{
	return netdisc_change_get_node(change, NETDISC_NEW) ?: netdisc_change_get_node(change, NETDISC_OLD);
}

/* Finds the port of a change in the new fabric, or in the old one if only that has the link concerned. */
static const struct netdisc_port *find_changed_port(const struct netdisc_change *change,
						    const struct netdisc_node *node)
{
	const struct netdisc_port *now = netdisc_change_get_port(change, NETDISC_NEW);

	if (now && netdisc_port_get_peer(now))
		return now;
	return netdisc_change_get_port(change, NETDISC_OLD) ?: now ?: find_cable(node);
}

/* An event that is neither a change nor about counters has no place. */
static struct place *place_new(const struct netdisc_event *event)
{
	const struct netdisc_port *port = event->finding ? event->finding->port : NULL;
	const struct netdisc_node *node = port ? netdisc_port_get_node(port) : NULL;
	struct place *place = g_new0(struct place, 1);
	GString *series = g_string_new(NULL);

	if (event->change) {
		node = get_changed_node(event->change);
		port = find_changed_port(event->change, node);
	}
	put_metric(series, "recent_events");
	put_label(series, "kind", event->kind);
	place->guid = node ? netdisc_node_get_guid(node) : 0;
	place->port = port ? (int)netdisc_port_get_number(port) : NO_PORT;
	if (node)
		put_place(series, "", place->guid, place->port, netdisc_node_get_name(node));
	if (port && netdisc_port_get_peer(port))
		put_port(series, "other_", netdisc_port_get_peer(port));
	if (event->finding && event->finding->kind != NETDISC_FINDING_LINK_FLAPPED)
		put_label(series, "counter", netdisc_counter_get_name(event->finding->counter));
	place->series = g_string_free(series, FALSE);
	return place;
}

/* ---- Counting ---- */

static void forget_place(struct kind *kind, GList *link)
{
	struct place *place = link->data;

	g_hash_table_remove(kind->links, place->series);
	g_queue_delete_link(&kind->places, link);
	place_free(place);
}

static void count_at_place(struct kind *kind, const struct netdisc_event *event, int64_t now_us)
{
	struct place *place = place_new(event);
	GList *earlier = g_hash_table_lookup(kind->links, place->series);

	place->number = (earlier ? ((struct place *)earlier->data)->number : 0) + 1 + event->n_folded;
	place->time_us = now_us;
	if (earlier)
		forget_place(kind, earlier);
	else if (kind->places.length == MAX_PLACES)
		forget_place(kind, kind->places.head);
	g_queue_push_tail(&kind->places, place);
	g_hash_table_insert(kind->links, place->series, kind->places.tail);
}

static gboolean forget_old_places(void *name G_GNUC_UNUSED, void *value, void *now_us)
{
	struct kind *kind = value;
	const int64_t oldest_us = *(int64_t *)now_us - (int64_t)RECENT_S * G_USEC_PER_SEC;

	while (kind->places.head && ((struct place *)kind->places.head->data)->time_us < oldest_us)
		forget_place(kind, kind->places.head);
	return FALSE;
}

static bool is_removal_of_switch(const struct netdisc_event *event)
{
	const struct netdisc_node *node = event->change ? get_changed_node(event->change) : NULL;

	return node && netdisc_change_get_kind(event->change) == NETDISC_CHANGE_NODE_REMOVED &&
	       node_is_switch(node);
}

/*
 * A finding gets no place here, because it has a series of its own for as long as it stands. When many nodes
 * leave at once, a switch may be folded into an adapter, which must not hide it.
 */
static void count_event(struct event_counts *events, const struct netdisc_event *lead, int64_t now_us)
{
	struct kind *kind = get_kind(events, lead->kind);

	kind->total++;
	if (!lead->standing)
		count_at_place(kind, lead, now_us);
	for (size_t i = 0; i < lead->n_folded; i++) {
		const struct netdisc_event *event = lead->folded[i];

		kind = get_kind(events, event->kind);
		kind->total++;
		if (is_removal_of_switch(event) && !is_removal_of_switch(lead))
			count_at_place(kind, event, now_us);
	}
}

void event_counts_add(struct event_counts *events, const struct netdisc_sweep *sweep)
{
	int64_t now_us = g_get_monotonic_time();

	g_tree_foreach(events->kinds, forget_old_places, &now_us);
	for (size_t i = 0; i < sweep->n_events; i++)
		count_event(events, sweep->events[i], now_us);
}

/* ---- Writing ---- */

static gboolean put_total(void *name, void *kind, void *out)
{
	put_metric(out, "changes_total");
	put_label(out, "kind", name);
	put_value(out, ((struct kind *)kind)->total);
	return FALSE;
}

static gboolean put_places(void *name G_GNUC_UNUSED, void *kind, void *out)
{
	for (const GList *link = ((struct kind *)kind)->places.head; link; link = link->next) {
		const struct place *place = link->data;

		g_string_append(out, place->series);
		put_value(out, place->number);
	}
	return FALSE;
}

void event_counts_put(GString *out, const struct event_counts *events)
{
	put_family(out, "changes_total", "Events since netdisc watch started.");
	g_tree_foreach(events->kinds, put_total, out);
	put_family(out, "recent_events", "Events at a place that had one in the last 15 minutes.");
	g_tree_foreach(events->kinds, put_places, out);
}

void event_counts_list_ports(const struct event_counts *events, const struct netdisc_fabric *known,
			     GHashTable *ports)
{
	for (GTreeNode *kind = g_tree_node_first(events->kinds); kind; kind = g_tree_node_next(kind)) {
		const GQueue *places = &((struct kind *)g_tree_node_value(kind))->places;

		for (const GList *link = places->head; link; link = link->next) {
			const struct place *place = link->data;

			if (place->port != NO_PORT)
				add_link_ends(ports,
					      fabric_find_place(known, place->guid, (unsigned)place->port));
		}
	}
}
