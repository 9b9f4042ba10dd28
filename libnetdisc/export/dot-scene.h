/* SPDX-License-Identifier: BSD-2-Clause */
/* What a picture shows: nodes and cables, some of them marked in colour and explained by a numbered note. */
#pragma once

#include "../graph/link.h"
#include "../graph/words.h"

#include <stdio.h>

/* Marks are drawn in this order, so a later one lies on top. */
enum mark {
	MARK_NONE,
	MARK_UNSEEN,
	MARK_ADDED,
	MARK_REMOVED,
	MARK_CHANGED,
	MARK_MISSING,
	MARK_MISPLACED,
	MARK_DEGRADED,
	N_MARKS
};

struct note {
	enum mark mark;
	const char *kind; /* of the finding or change; each kind gets a share of the legend */
	char *text;
};

struct vertex {
	const struct netdisc_node *node;
	GPtrArray *cables;
	enum mark mark;
	GArray *notes; /* their numbers, which count from 1; NULL if it has none */
	unsigned id;
	unsigned tier, hosts; /* tier 0 holds the hosts, and 1 the leaves */
	bool folded;          /* the host is not drawn, but only counted at its leaves */
	bool hidden;          /* the node is not drawn, because no problem is near it */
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
	GPtrArray *remarks;  /* lines of the legend that have no place in the picture */
	GHashTable *by_part; /* a node's vertex, and a port's cable */
	bool is_diff, only_problems, folds;
	unsigned widest_tier;
};

static inline bool vertex_is_drawn(const struct vertex *vertex)
{
	return !vertex->folded && !vertex->hidden;
}

/* The far end of the vertex's cable number @index. */
static inline struct vertex *vertex_get_neighbour(const struct vertex *vertex, unsigned index)
{
	const struct cable *cable = vertex->cables->pdata[index];

	return cable->end[cable->end[0] == vertex];
}

struct scene *scene_new(void);
void scene_free(struct scene *scene);
typedef struct scene Scene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

struct vertex *scene_add_node(struct scene *scene, const struct netdisc_node *node, enum mark mark);

/* The nodes of both ends must have vertices. */
struct cable *scene_add_link(struct scene *scene, const struct netdisc_port *port, enum mark mark);

/* Adds a cable that is not there, and so has neither ports nor a rate. */
void scene_add_missing_cable(struct scene *scene, const struct netdisc_node *a, const struct netdisc_node *b,
			     unsigned note);

static inline struct vertex *scene_get_vertex(const struct scene *scene, const struct netdisc_node *node)
{
	return g_hash_table_lookup(scene->by_part, node);
}

static inline struct cable *scene_get_cable(const struct scene *scene, const struct netdisc_port *port)
{
	return g_hash_table_lookup(scene->by_part, port);
}

/* Takes @text, and returns the note's number. */
unsigned scene_add_note(struct scene *scene, enum mark mark, const char *kind, char *text);

void vertex_add_note(struct vertex *vertex, unsigned note);

/* Gives the note to @cable, unless that is NULL or has a mark already. Otherwise @vertex gets it, if there is
 * one. */
void scene_place_note(struct scene *scene, struct cable *cable, struct vertex *vertex, unsigned note);

static inline const struct note *scene_get_note(const struct scene *scene, unsigned number)
{
	return &g_array_index(scene->notes, struct note, number - 1);
}

void scene_add_fabric(struct scene *scene, const struct netdisc_fabric *fabric);

/* Marks degraded links and problems, unless they are marked already. @earlier may be NULL. */
void scene_mark_faults(struct scene *scene, const struct netdisc_fabric *fabric,
		       const struct netdisc_fabric *earlier);

/* Marks what the checks find in the fabric alone, and adds the cables that are missing from its pattern. */
void scene_mark_findings(struct scene *scene, const struct netdisc_fabric *fabric);

/* Hides the nodes that are near no mark and no note. Hosts must have been folded. */
void scene_narrow(struct scene *scene);

/*
 * Finds tiers, folds hosts, and sorts vertices by tier and name, and cables so that a bundle lies together.
 */
void scene_lay_out(struct scene *scene);

/* Whether two cables are drawn as one. */
bool cable_same_bundle(const struct cable *a, const struct cable *b);

void scene_write(const struct scene *scene, const char *title, FILE *stream);
