/* SPDX-License-Identifier: BSD-2-Clause */
/* Remembers for each port that has lost its link what it was cabled to. */
#include "departures.h"

#include "../algebra/compare.h"
#include "../graph/link.h"

#include <netdisc/names.h>

/* Without this limit, nodes that never return would be remembered for ever. */
enum { MAX_DEPARTURES = 1 << 16 };

void departures_init(struct departures *departures)
{
	*departures = (struct departures){ place_table_new() };
}

void departures_clear(struct departures *departures)
{
	g_hash_table_unref(departures->table);
}

/* The copy and its names are one allocation. */
static struct departure *departure_copy(const struct departure *departure)
{
	const size_t size = strlen(departure->peer_name) + 1,
		     short_size = strlen(departure->peer_short_name) + 1;
	struct departure *copy = g_malloc(sizeof *copy + size + short_size);
	char *names = (char *)(copy + 1);

	*copy = *departure;
	copy->peer_name = memcpy(names, departure->peer_name, size);
	copy->peer_short_name = memcpy(names + size, departure->peer_short_name, short_size);
	return copy;
}

void departures_add(struct departures *departures, const struct departure *departure)
{
	struct departure *copy = departure_copy(departure);

	copy->serial = ++departures->last_serial;
	g_hash_table_add(departures->table, copy);
}

bool departures_are_mutual(const struct departures *departures, const struct departure *departure)
{
	const struct departure *back = departures_find(departures, departure->peer);

	return back && back->peer.guid == departure->place.guid && back->peer.port == departure->place.port;
}

static int compare_serials(const void *a, const void *b)
{
	const struct departure *first = *(void *const *)a, *second = *(void *const *)b;

	return COMPARE(first->serial, second->serial);
}

GPtrArray *departures_list(const struct departures *departures)
{
	GPtrArray *list = g_ptr_array_new();
	GHashTableIter iter;
	void *departure;

	for (g_hash_table_iter_init(&iter, departures->table);
	     g_hash_table_iter_next(&iter, &departure, NULL);)
		g_ptr_array_add(list, departure);
	g_ptr_array_sort(list, compare_serials);
	return list;
}

static void set_peer_node(struct departure *departure, const struct netdisc_node *node)
{
	departure->peer.guid = node->guid;
	departure->peer_type = node->type;
	departure->peer_n_ports = node->n_ports;
	departure->peer_name = netdisc_node_get_name(node);
	departure->peer_short_name = netdisc_node_get_short_name(node);
}

static void note_node(struct departures *departures, const struct netdisc_node *before,
		      const struct netdisc_node *now)
{
	FOR_EACH_PORT(port, before) {
		const struct netdisc_port *same = now ? netdisc_node_get_port(now, port->number) : NULL;

		if (!port->peer || (same && port_same_peer(port, same)))
			continue;

		struct departure departure = { port_get_place(port), port_get_place(port->peer),
					       .width = link_get_width(port), .speed = link_get_speed(port) };
		set_peer_node(&departure, port->peer->node);
		departures_add(departures, &departure);
	}
}

void departures_note(struct departures *departures, const struct netdisc_fabric *before,
		     const struct netdisc_fabric *now)
{
	for (struct pair pair = { { before, now } }; pair_next(&pair);)
		if (pair.node[NETDISC_OLD])
			note_node(departures, pair.node[NETDISC_OLD], pair.node[NETDISC_NEW]);
}

void departures_pass_on(struct departures *departures, GHashTable *successors)
{
	if (!g_hash_table_size(successors))
		return;

	g_autoptr(GPtrArray) list = departures_list(departures);
	GHashTable *next = place_table_new();

	for (unsigned i = 0; i < list->len; i++) {
		struct departure departure = *(const struct departure *)list->pdata[i];
		const struct netdisc_node *own = g_hash_table_lookup(successors, &departure.place.guid);
		const struct netdisc_node *peer = g_hash_table_lookup(successors, &departure.peer.guid);

		if (peer && departures_are_mutual(departures, &departure))
			set_peer_node(&departure, peer);
		if (own)
			departure.place.guid = own->guid;
		g_hash_table_add(next, departure_copy(&departure));
	}
	g_hash_table_unref(departures->table);
	departures->table = next;
}

/* A new adapter may have fewer ports than the one whose departures were passed on to it. */
static gboolean is_obsolete(void *key, void *value G_GNUC_UNUSED, void *fabric)
{
	const struct place *place = key;
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, place->guid);
	const struct netdisc_port *port = node ? netdisc_node_get_port(node, place->port) : NULL;

	return node && (!port || port->peer);
}

void departures_prune(struct departures *departures, const struct netdisc_fabric *fabric)
{
	g_hash_table_foreach_remove(departures->table, is_obsolete, (void *)fabric);
	if (g_hash_table_size(departures->table) <= MAX_DEPARTURES)
		return;

	g_autoptr(GPtrArray) list = departures_list(departures);
	for (unsigned i = 0; i < list->len - MAX_DEPARTURES; i++)
		g_hash_table_remove(departures->table, list->pdata[i]);
}
