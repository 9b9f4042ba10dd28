/* SPDX-License-Identifier: BSD-2-Clause */
/* Narrows a scene to its problems and their surroundings. */
#include "dot-scene.h"

/* The neighbours are added only if the picture then has at most this many nodes, and so fits a screen. */
enum { MAX_WITH_NEIGHBOURS = 32 };

static bool has_problem(const struct vertex *vertex)
{
	for (unsigned i = 0; i < vertex->cables->len; i++)
		if (((const struct cable *)vertex->cables->pdata[i])->note)
			return true;
	return vertex->notes || (vertex->mark && !vertex->folded);
}

static bool is_neighbour(const struct vertex *vertex, GHashTable *troubled)
{
	for (unsigned i = 0; node_is_switch(vertex->node) && i < vertex->cables->len; i++)
		if (g_hash_table_contains(troubled, vertex_get_neighbour(vertex, i)))
			return true;
	return false;
}

/* A host that has a problem is always drawn with its leaves, which show where it is cabled. */
static void add_leaves(GHashTable *drawn, const struct vertex *host)
{
	for (unsigned i = 0; i < host->cables->len; i++)
		g_hash_table_add(drawn, vertex_get_neighbour(host, i));
}

void scene_narrow(struct scene *scene)
{
	struct vertex **all = (struct vertex **)scene->vertices->pdata;
	const unsigned n_all = scene->vertices->len;
	g_autoptr(GHashTable) troubled = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) least = g_hash_table_new(NULL, NULL), most = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < n_all; i++)
		if (has_problem(all[i])) {
			g_hash_table_add(troubled, all[i]);
			g_hash_table_add(least, all[i]);
			if (!node_is_switch(all[i]->node))
				add_leaves(least, all[i]);
		}
	for (unsigned i = 0; i < n_all; i++)
		if (g_hash_table_contains(least, all[i]) || is_neighbour(all[i], troubled))
			g_hash_table_add(most, all[i]);

	GHashTable *drawn = g_hash_table_size(most) <= MAX_WITH_NEIGHBOURS ? most : least;
	for (unsigned i = 0; i < n_all; i++)
		all[i]->hidden = !g_hash_table_contains(drawn, all[i]);
}
