/* SPDX-License-Identifier: BSD-2-Clause */
/* Decides each switch's tier, which hosts are drawn, and the order of things. */
#include "dot-scene.h"

/* More hosts than this do not fit side by side on a screen. */
enum { MAX_DRAWN_HOSTS = 16 };

static bool is_switch(const struct vertex *vertex)
{
	return node_is_switch(vertex->node);
}

static unsigned count_host_cables(const struct vertex *vertex)
{
	unsigned count = 0;

	for (unsigned i = 0; i < vertex->cables->len; i++)
		count += !is_switch(vertex_get_neighbour(vertex, i)) &&
			 !node_is_aggregation_node(vertex_get_neighbour(vertex, i)->node);
	return count;
}

/*
 * A switch with hosts is a leaf, unless a neighbour has four times as many. A spine may have a management
 * host or two.
 */
static bool is_leaf(const struct vertex *vertex)
{
	for (unsigned i = 0; i < vertex->cables->len; i++)
		if (vertex_get_neighbour(vertex, i)->hosts >= 4 * vertex->hosts)
			return false;
	return vertex->hosts > 0;
}

static void climb(GQueue *queue)
{
	for (const struct vertex *vertex; (vertex = g_queue_pop_head(queue));)
		for (unsigned i = 0; i < vertex->cables->len; i++) {
			struct vertex *upper = vertex_get_neighbour(vertex, i);

			if (is_switch(upper) && !upper->tier) {
				upper->tier = vertex->tier + 1;
				g_queue_push_tail(queue, upper);
			}
		}
}

static void find_tiers(const GPtrArray *vertices)
{
	struct vertex **all = (struct vertex **)vertices->pdata;
	GQueue queue = G_QUEUE_INIT;

	for (unsigned i = 0; i < vertices->len; i++)
		all[i]->hosts = is_switch(all[i]) ? count_host_cables(all[i]) : 0;
	for (unsigned i = 0; i < vertices->len; i++)
		if (is_leaf(all[i])) {
			all[i]->tier = 1;
			g_queue_push_tail(&queue, all[i]);
		}
	climb(&queue);
	for (unsigned i = 0; i < vertices->len; i++) {
		all[i]->hosts = 0;
		if (is_switch(all[i]) && !all[i]->tier) {
			all[i]->tier = 1;
			g_queue_push_tail(&queue, all[i]);
			climb(&queue);
		}
	}
}

/* A host can be left out and merely counted at its leaves, unless it has a mark or note of its own. */
static bool can_fold(const struct vertex *host)
{
	if (is_switch(host) || (host->notes && !host->mark) || host->mark == MARK_CHANGED)
		return false;
	for (unsigned i = 0; i < host->cables->len; i++) {
		const struct cable *cable = host->cables->pdata[i];
		const struct vertex *leaf = vertex_get_neighbour(host, i);

		if (!is_switch(leaf) || cable->note || (host->mark && host->mark != leaf->mark))
			return false;
	}
	return host->cables->len > 0;
}

static void fold(struct vertex *host)
{
	host->folded = true;
	for (unsigned i = 0; i < host->cables->len && !node_is_aggregation_node(host->node); i++) {
		unsigned first = 0;

		while (vertex_get_neighbour(host, first) != vertex_get_neighbour(host, i))
			first++;
		vertex_get_neighbour(host, i)->hosts += first == i;
	}
}

static void fold_hosts(struct scene *scene)
{
	unsigned hosts = 0;

	for (unsigned i = 0; i < scene->vertices->len; i++)
		hosts += !is_switch(scene->vertices->pdata[i]);
	scene->folds = hosts > MAX_DRAWN_HOSTS || scene->only_problems;
	for (unsigned i = 0; scene->folds && i < scene->vertices->len; i++)
		if (can_fold(scene->vertices->pdata[i]))
			fold(scene->vertices->pdata[i]);
}

static int compare_vertices(const void *a, const void *b)
{
	const struct vertex *first = *(struct vertex *const *)a, *second = *(struct vertex *const *)b;

	if (first->tier != second->tier)
		return COMPARE(second->tier, first->tier);
	return strverscmp(netdisc_node_get_name(first->node), netdisc_node_get_name(second->node));
}

static int order_cables(const struct cable *a, const struct cable *b)
{
	const unsigned keys[][2] = {
		{ a->mark, b->mark }, { a->end[0]->id, b->end[0]->id }, { a->end[1]->id, b->end[1]->id },
		{ a->note, b->note }, { a->width, b->width },           { a->speed, b->speed },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (keys[i][0] != keys[i][1])
			return COMPARE(keys[i][0], keys[i][1]);
	return 0;
}

static int compare_cables(const void *a, const void *b)
{
	return order_cables(*(struct cable *const *)a, *(struct cable *const *)b);
}

bool cable_same_bundle(const struct cable *a, const struct cable *b)
{
	return order_cables(a, b) == 0;
}

static void number_vertices(struct scene *scene)
{
	unsigned tier = 0, width = 0;

	for (unsigned i = 0; i < scene->vertices->len; i++) {
		struct vertex *vertex = scene->vertices->pdata[i];

		vertex->id = i;
		width = (vertex->tier == tier ? width : 0) + vertex_is_drawn(vertex);
		tier = vertex->tier;
		scene->widest_tier = MAX(scene->widest_tier, width);
	}
}

void scene_lay_out(struct scene *scene)
{
	find_tiers(scene->vertices);
	fold_hosts(scene);
	if (scene->only_problems)
		scene_narrow(scene);
	g_ptr_array_sort(scene->vertices, compare_vertices);
	number_vertices(scene);
	for (unsigned i = 0; i < scene->cables->len; i++) {
		struct cable *cable = scene->cables->pdata[i];
		struct vertex *first = cable->end[0];

		if (first->id > cable->end[1]->id) {
			cable->end[0] = cable->end[1];
			cable->end[1] = first;
		}
	}
	g_ptr_array_sort(scene->cables, compare_cables);
}
