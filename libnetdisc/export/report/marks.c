/* SPDX-License-Identifier: BSD-2-Clause */
/* The marks on a report's map. */
#include "content.h"

void content_mark(Content *content, struct mark mark)
{
	g_array_append_val(content->marks, mark);
}

void content_mark_link(Content *content, enum mark_kind kind, const struct netdisc_port *port, int entry)
{
	if (port)
		content_mark(content,
			     (struct mark){ kind, place_of(port), place_of(port->peer), .entry = entry });
}

/* ---- Unknown ports ---- */

/* A scan does not ask about an adapter's other ports, so it is no news that those are unknown. */
static bool is_unseen(const Content *content, const struct netdisc_port *port)
{
	return port->number && port->link == NETDISC_LINK_UNKNOWN && !netdisc_port_has_loopback(port) &&
	       (node_is_switch(port->node) ||
		fabric_find_problem(content->fabric, port->node->guid, port->number));
}

bool content_explain_unknown(Content *content, const struct netdisc_port *port, int entry)
{
	if (!is_unseen(content, port))
		return false;
	if (!g_hash_table_contains(content->unknown_entries, port))
		g_hash_table_insert(content->unknown_entries, (void *)port, GINT_TO_POINTER(entry + 1));
	return true;
}

static const struct netdisc_port *place_get_port(struct place place)
{
	return place.number ? netdisc_node_get_port(place.node, place.number) : NULL;
}

void content_mark_unknown_ports(Content *content)
{
	g_autoptr(GHashTable) far_ends = g_hash_table_new(NULL, NULL);

	FOR_EACH_NODE(node, content->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!is_unseen(content, port) || g_hash_table_contains(far_ends, port))
				continue;

			const int entry =
				GPOINTER_TO_INT(g_hash_table_lookup(content->unknown_entries, port)) - 1;
			struct mark mark = { MARK_UNSEEN, place_of(port), .entry = entry };
			content_recall_far_end(content, port, &mark);
			g_hash_table_add(far_ends, (void *)place_get_port(mark.other));
			content_mark(content, mark);
		}
	}
}

/* ---- Missing cables ---- */

/*
 * The plan and the earlier fabric miss a cable at certain ports. The pattern misses a number of cables of a
 * switch or a host, and its marks are the ones that have a count.
 */
struct merger {
	GHashTable *by_port;  /* the exact mark at each port */
	GHashTable *by_owner; /* for a switch or a host: an array of the exact marks that no count has used */
};

static void file_under(struct merger *merger, const void *owner, struct mark *mark)
{
	if (!owner)
		return;
	if (!g_hash_table_contains(merger->by_owner, owner))
		g_hash_table_insert(merger->by_owner, (void *)owner, g_ptr_array_new());
	g_ptr_array_add(g_hash_table_lookup(merger->by_owner, owner), mark);
}

static void add_entry(struct mark *mark, int entry)
{
	if (mark->n_also < G_N_ELEMENTS(mark->also))
		mark->also[mark->n_also++] = entry;
}

static void merge_exact_mark(struct merger *merger, struct mark *mark)
{
	const struct netdisc_port *near = place_get_port(mark->at), *far = place_get_port(mark->other);
	struct mark *first =
		g_hash_table_lookup(merger->by_port, near) ?: g_hash_table_lookup(merger->by_port, far);

	if (first) {
		add_entry(first, mark->entry);
		mark->is_repeat = true;
		return;
	}
	if (near)
		g_hash_table_insert(merger->by_port, (void *)near, mark);
	if (far)
		g_hash_table_insert(merger->by_port, (void *)far, mark);
	file_under(merger, mark->host ?: (const void *)mark->at.node, mark);
	file_under(merger, mark->host ? NULL : mark->other.node, mark);
}

static bool may_be_same_cable(const Structure *structure, const struct mark *counted,
			      const struct mark *exact)
{
	if (counted->host)
		return !counted->at.node || !exact->at.node || counted->at.node == exact->at.node;

	const struct netdisc_node *far =
		exact->at.node == counted->at.node ? exact->other.node : exact->at.node;
	if (counted->other.node)
		return far == counted->other.node;
	if (!far)
		return !exact->is_absent_adapter;
	return node_is_switch(far) &&
	       switch_is_above(structure->by_node[far->index], structure->by_node[counted->at.node->index]);
}

/* Takes from the count of @mark the cables that have an exact mark. */
static void merge_counted_mark(const Content *content, struct merger *merger, struct mark *mark)
{
	GPtrArray *exact = g_hash_table_lookup(merger->by_owner, mark->host ?: (const void *)mark->at.node);

	for (unsigned i = exact ? exact->len : 0; i-- && mark->count;) {
		if (may_be_same_cable(content->structure, mark, exact->pdata[i])) {
			add_entry(g_ptr_array_remove_index_fast(exact, i), mark->entry);
			mark->count--;
		}
	}
	mark->is_repeat = !mark->count;
}

void content_merge_missing(Content *content)
{
	g_autoptr(GHashTable) by_port = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) by_owner =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	struct merger merger = { by_port, by_owner };

	FOR_EACH_OF(struct mark, mark, content->marks)
		if (mark->kind == MARK_MISSING && !mark->count)
			merge_exact_mark(&merger, mark);
	FOR_EACH_OF(struct mark, mark, content->marks)
		if (mark->count)
			merge_counted_mark(content, &merger, mark);
}
