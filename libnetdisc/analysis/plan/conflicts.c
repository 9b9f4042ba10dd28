/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds cables that a plan lists twice, and ports for which it plans two different cables. */
#include "comparison.h"

/* Says which cable is the first at each place. A place is a port, or else a label of a name. */
struct places {
	struct comparison *comparison;
	GHashTable *by_words; /* to a struct socket, for the ends that have no port */
};

static struct socket *get_place(struct places *places, const struct end *end)
{
	if (end->state == END_FOUND)
		return get_socket(places->comparison, end->port);

	g_autoptr(GString) words = g_string_new(NULL);
	g_string_printf(words, "%" G_GINT64_MODIFIER "x", end->match->planned->guid);
	end_append(places->comparison, words, " ", end);

	g_autofree char *key = name_fold(words->str);
	struct socket *socket = g_hash_table_lookup(places->by_words, key);
	if (!socket) {
		socket = g_new0(struct socket, 1);
		g_hash_table_insert(places->by_words, g_steal_pointer(&key), socket);
	}
	return socket;
}

static bool states_rate(const struct plan_row *row)
{
	return row->rate.lanes || row->rate.speed || row->rate.lane_mbps || row->rate.mbps;
}

static void repeat(struct comparison *comparison, struct cable *cable, struct cable *first)
{
	const struct plan_rate a = first->rated->rate, b = cable->row->rate;

	cable->state = CABLE_REPEATED;
	if (!states_rate(first->rated))
		first->rated = cable->row;
	else if (figures_differ(a.lanes, b.lanes) || figures_differ(a.speed, b.speed) ||
		 figures_differ(a.lane_mbps, b.lane_mbps) || figures_differ(a.mbps, b.mbps))
		cable_refuse(cable, comparison_print(comparison, "%s:%u plans this cable with another rate",
						     first->rated->file, first->rated->line));
}

static void dispute(struct places *places, struct cable *cable, unsigned side, struct cable *first)
{
	const struct socket *place = get_place(places, &cable->ends[side]);
	g_autoptr(GString) text = g_string_new(NULL);

	end_append(places->comparison, text, "", &cable->ends[side]);
	end_append(places->comparison, text, " is planned twice: here to ", &cable->ends[!side]);
	g_string_append_printf(text, ", and at %s:%u", first->row->file, first->row->line);
	end_append(places->comparison, text, " to ",
		   &first->ends[get_place(places, &first->ends[0]) == place]);
	cable->at = side;
	cable_refuse(cable, comparison_print(places->comparison, "%s", text->str));
	if (first->state == CABLE_OPEN)
		first->state = CABLE_DISPUTED;
}

static void take_places(struct places *places, struct cable *cable)
{
	struct socket *near = get_place(places, &cable->ends[0]), *far = get_place(places, &cable->ends[1]);

	if (near == far)
		cable_refuse(cable, "the cable leads from a port to itself");
	else if (near->planned && near->planned == far->planned)
		repeat(places->comparison, cable, near->planned);
	else if (near->planned || far->planned)
		dispute(places, cable, !near->planned, near->planned ?: far->planned);
	else
		near->planned = far->planned = cable;
}

void find_conflicts(struct comparison *comparison)
{
	g_autoptr(GHashTable) by_words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	struct places places = { comparison, by_words };

	/*
	 * Earlier steps gave each port to its first row, even a faulty one. Only valid rows count from here
	 * on.
	 */
	FOR_EACH_CABLE(cable, comparison)
		for (const struct end *end = cable->ends; end < cable->ends + 2; end++)
			if (end->state == END_FOUND)
				get_socket(comparison, end->port)->planned = NULL;
	FOR_EACH_CABLE(cable, comparison)
		if (cable->state == CABLE_OPEN)
			take_places(&places, cable);
}
