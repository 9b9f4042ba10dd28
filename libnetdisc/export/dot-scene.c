/* SPDX-License-Identifier: BSD-2-Clause */
/* Holds a scene. */
#include "dot-scene.h"

static void vertex_free(void *data)
{
	struct vertex *vertex = data;

	g_ptr_array_unref(vertex->cables);
	g_clear_pointer(&vertex->notes, g_array_unref);
	g_free(vertex);
}

static void note_clear(void *data)
{
	g_free(((struct note *)data)->text);
}

struct scene *scene_new(void)
{
	struct scene *scene = g_new0(struct scene, 1);

	scene->vertices = g_ptr_array_new_with_free_func(vertex_free);
	scene->cables = g_ptr_array_new_with_free_func(g_free);
	scene->notes = g_array_new(FALSE, FALSE, sizeof(struct note));
	g_array_set_clear_func(scene->notes, note_clear);
	scene->remarks = g_ptr_array_new_with_free_func(g_free);
	scene->by_part = g_hash_table_new(NULL, NULL);
	return scene;
}

void scene_free(struct scene *scene)
{
	g_ptr_array_unref(scene->vertices);
	g_ptr_array_unref(scene->cables);
	g_array_unref(scene->notes);
	g_ptr_array_unref(scene->remarks);
	g_hash_table_unref(scene->by_part);
	g_free(scene);
}

struct vertex *scene_add_node(struct scene *scene, const struct netdisc_node *node, enum mark mark)
{
	struct vertex *vertex = g_new(struct vertex, 1);

	*vertex = (struct vertex){ .node = node, .cables = g_ptr_array_new(), .mark = mark };
	g_ptr_array_add(scene->vertices, vertex);
	g_hash_table_insert(scene->by_part, (void *)node, vertex);
	return vertex;
}

static struct cable *add_cable(struct scene *scene, const struct netdisc_node *a,
			       const struct netdisc_node *b, struct cable details)
{
	struct cable *cable = g_memdup2(&details, sizeof details);

	for (int i = 0; i < 2; i++) {
		cable->end[i] = scene_get_vertex(scene, i ? b : a);
		g_ptr_array_add(cable->end[i]->cables, cable);
	}
	g_ptr_array_add(scene->cables, cable);
	return cable;
}

struct cable *scene_add_link(struct scene *scene, const struct netdisc_port *port, enum mark mark)
{
	const struct cable details = { .mark = mark,
				       .width = link_get_width(port),
				       .speed = link_get_speed(port) };
	struct cable *cable = add_cable(scene, port->node, port->peer->node, details);

	g_hash_table_insert(scene->by_part, (void *)port, cable);
	g_hash_table_insert(scene->by_part, (void *)port->peer, cable);
	return cable;
}

void scene_add_missing_cable(struct scene *scene, const struct netdisc_node *a, const struct netdisc_node *b,
			     unsigned note)
{
	add_cable(scene, a, b, (struct cable){ .mark = MARK_MISSING, .note = note });
}

unsigned scene_add_note(struct scene *scene, enum mark mark, const char *kind, char *text)
{
	g_array_append_vals(scene->notes, &(struct note){ mark, kind, text }, 1);
	return scene->notes->len;
}

/* Notes are placed as they are made, so a repeat can only be the last one. */
void vertex_add_note(struct vertex *vertex, unsigned note)
{
	if (!vertex->notes)
		vertex->notes = g_array_new(FALSE, FALSE, sizeof note);
	else if (g_array_index(vertex->notes, unsigned, vertex->notes->len - 1) == note)
		return;
	g_array_append_val(vertex->notes, note);
}

void scene_place_note(struct scene *scene, struct cable *cable, struct vertex *vertex, unsigned note)
{
	if (cable && !cable->mark) {
		cable->mark = scene_get_note(scene, note)->mark;
		cable->note = note;
	} else if (vertex && (!cable || cable->note != note)) {
		vertex_add_note(vertex, note);
	}
}
