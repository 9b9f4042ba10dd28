/* SPDX-License-Identifier: BSD-2-Clause */
/* What a picture shows: nodes and cables, some of them marked in colour and explained by a numbered note. */
#pragma once

#include "../graph/link.h"
#include "../graph/words.h"

#include <stdio.h>

/* Marks are drawn in this order, so a later one lies on top. */
enum mark { MARK_NONE, MARK_UNSEEN, MARK_ADDED, MARK_REMOVED, MARK_CHANGED, MARK_DEGRADED, N_MARKS };

struct note {
	enum mark mark;
	char *text;
};

struct vertex {
	const struct netdisc_node *node;
	GPtrArray *cables;
	enum mark mark;
	unsigned id, note;    /* notes are numbered from 1 */
	unsigned tier, hosts; /* tier 0 holds the hosts, and 1 the leaves */
	bool folded;          /* the host is not drawn, but only counted at its leaves */
};

struct cable {
	struct vertex *end[2]; /* after the layout, the upper one first */
	enum mark mark;
	unsigned note;
	uint8_t width, speed;
};

struct scene {
	GPtrArray *vertices, *cables;
	GArray *notes;
	GHashTable *by_part; /* a node's vertex, and a port's cable */
	bool is_diff, folds;
	unsigned widest_tier;
};

struct scene *scene_new(void);
void scene_free(struct scene *scene);
typedef struct scene Scene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

struct vertex *scene_add_node(struct scene *scene, const struct netdisc_node *node, enum mark mark);

/* The nodes of both ends must have vertices. */
struct cable *scene_add_link(struct scene *scene, const struct netdisc_port *port, enum mark mark);

static inline struct vertex *scene_get_vertex(const struct scene *scene, const struct netdisc_node *node)
{
	return g_hash_table_lookup(scene->by_part, node);
}

static inline struct cable *scene_get_cable(const struct scene *scene, const struct netdisc_port *port)
{
	return g_hash_table_lookup(scene->by_part, port);
}

/* Takes @text, and returns the note's number. */
unsigned scene_add_note(struct scene *scene, enum mark mark, char *text);

void scene_add_fabric(struct scene *scene, const struct netdisc_fabric *fabric);

/* Marks degraded links and problems, unless they are marked already. @earlier may be NULL. */
void scene_mark_faults(struct scene *scene, const struct netdisc_fabric *fabric,
		       const struct netdisc_fabric *earlier);

/*
 * Finds tiers, folds hosts, and sorts vertices by tier and name, and cables so that a bundle lies together.
 */
void scene_lay_out(struct scene *scene);

/* Whether two cables are drawn as one. */
bool cable_same_bundle(const struct cable *a, const struct cable *b);

void scene_write(const struct scene *scene, const char *title, FILE *stream);
