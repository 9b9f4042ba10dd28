/* SPDX-License-Identifier: BSD-2-Clause */
/* The picture of a diff: the new fabric, together with the parts that only the old one has. */
#include "dot-scene.h"
#include "dot.h"

#include "../algebra/diff.h"
#include "../analysis/rate.h"

/* Returns NULL for a node that is not drawn, because its removal is ignored. */
static struct vertex *old_vertex(struct scene *scene, const struct netdisc_diff *diff,
				 const struct netdisc_node *node)
{
	const struct netdisc_node *counterpart = diff_get_match(diff, NETDISC_OLD, node)->counterpart;

	if (counterpart)
		g_hash_table_insert(scene->by_part, (void *)node, scene_get_vertex(scene, counterpart));
	return scene_get_vertex(scene, node);
}

static struct cable *add_old_link(struct scene *scene, const struct netdisc_diff *diff,
				  const struct netdisc_port *port, enum mark mark)
{
	if (!port->peer || !old_vertex(scene, diff, port->node) || !old_vertex(scene, diff, port->peer->node))
		return NULL;
	return scene_get_cable(scene, port) ?: scene_add_link(scene, port, mark);
}

static void add_lacking_nodes(struct scene *scene, const struct netdisc_diff *diff)
{
	const struct netdisc_change *change;

	FOR_EACH_NODE(node, diff->fabric[NETDISC_OLD])
		if (diff_get_match(diff, NETDISC_OLD, node)->fate == FATE_HIDDEN)
			scene_add_node(scene, node, MARK_UNSEEN);
	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++)
		if (change->kind == NETDISC_CHANGE_NODE_REMOVED)
			scene_add_node(scene, change->node[NETDISC_OLD], MARK_REMOVED);
}

static enum mark mark_of(const struct netdisc_change *change)
{
	enum netdisc_speed speed;
	unsigned lanes;

	if (change->kind == NETDISC_CHANGE_NODE_ADDED || change->kind == NETDISC_CHANGE_LINK_ADDED)
		return MARK_ADDED;
	if (change->kind == NETDISC_CHANGE_LINK_RATE &&
	    link_is_degraded(change->port[NETDISC_NEW], &lanes, &speed))
		return MARK_DEGRADED;
	return change_get_side(change) == NETDISC_OLD ? MARK_REMOVED : MARK_CHANGED;
}

static void mark_node(struct scene *scene, const struct netdisc_diff *diff, const struct netdisc_node *node,
		      enum mark mark, unsigned note)
{
	struct vertex *vertex = scene_get_vertex(scene, node);

	vertex->mark = mark;
	vertex_add_note(vertex, note);
	FOR_EACH_PORT(port, node)
		if (port->peer && mark == MARK_ADDED)
			scene_get_cable(scene, port)->mark = mark;
		else if (mark == MARK_REMOVED)
			add_old_link(scene, diff, port, mark);
}

static void mark_cable(struct cable *cable, enum mark mark, unsigned note)
{
	if (cable && cable->mark <= mark) {
		cable->mark = mark;
		cable->note = note;
	}
}

/* A moved cable's old place is drawn only if it led to another node, or the two lines would coincide. */
static bool moves_to_another_node(const struct netdisc_diff *diff, const struct netdisc_change *change)
{
	return change->kind == NETDISC_CHANGE_LINK_MOVED &&
	       diff_get_match(diff, NETDISC_OLD, change->port[NETDISC_OLD]->peer->node)->counterpart !=
		       change->port[NETDISC_NEW]->peer->node;
}

static void mark_change(struct scene *scene, const struct netdisc_diff *diff,
			const struct netdisc_change *change)
{
	const struct netdisc_port *port = change->port[change_get_side(change)];
	g_autofree char *words = netdisc_change_describe(change);
	enum mark mark = mark_of(change);
	const char *kind = netdisc_change_kind_get_name(change->kind);
	unsigned note = scene_add_note(scene, mark, kind, g_strjoin(": ", kind, words, NULL));

	if (!change_is_of_link(change))
		mark_node(scene, diff, change->node[change_get_side(change)], mark, note);
	else if (change->kind != NETDISC_CHANGE_LINK_REMOVED)
		mark_cable(scene_get_cable(scene, port), mark, note);
	if (change->kind == NETDISC_CHANGE_LINK_REMOVED || moves_to_another_node(diff, change))
		mark_cable(add_old_link(scene, diff, change->port[NETDISC_OLD], MARK_REMOVED), MARK_REMOVED,
			   note);
}

static void add_unseen_link(struct scene *scene, const struct netdisc_diff *diff,
			    const struct netdisc_port *port)
{
	if (port->peer && !diff_knows_port(diff, NETDISC_OLD, port->peer))
		add_old_link(scene, diff, port, MARK_UNSEEN);
}

static void mark_gap(struct scene *scene, const struct netdisc_diff *diff, const struct netdisc_gap *gap)
{
	g_autofree char *words = netdisc_gap_describe(gap);
	unsigned note = scene_add_note(scene, MARK_UNSEEN, "unseen", g_strconcat("unseen: ", words, NULL));
	struct vertex *cause = old_vertex(scene, diff, gap->cause);

	if (gap->nodes->len)
		vertex_add_note(cause, note);
	else
		mark_cable(add_old_link(scene, diff, gap->ports->pdata[0], MARK_UNSEEN), MARK_UNSEEN, note);
	for (unsigned i = 0; i < gap->nodes->len; i++)
		FOR_EACH_PORT(port, netdisc_gap_get_node(gap, i))
			add_unseen_link(scene, diff, port);
}

void dot_write_diff(const struct netdisc_diff *diff, bool only_problems, FILE *stream)
{
	const size_t n_changes = netdisc_diff_count_changes(diff), n_unseen = netdisc_diff_count_unseen(diff);
	g_autofree char *title = g_strdup_printf("Changes: %zu, unseen parts: %zu", n_changes, n_unseen);
	g_autoptr(Scene) scene = scene_new();

	scene->is_diff = true;
	scene->only_problems = only_problems;
	scene_add_fabric(scene, diff->fabric[NETDISC_NEW]);
	add_lacking_nodes(scene, diff);
	for (size_t i = 0; i < n_changes; i++)
		mark_change(scene, diff, netdisc_diff_get_change(diff, i));
	for (size_t i = 0; i < n_unseen; i++)
		mark_gap(scene, diff, netdisc_diff_get_unseen(diff, i));
	scene_mark_faults(scene, diff->fabric[NETDISC_NEW], diff->fabric[NETDISC_OLD]);
	scene_lay_out(scene);
	scene_write(scene, title, stream);
}
