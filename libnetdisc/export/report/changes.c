/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts the changes since an earlier fabric into a report. */
#include "../../algebra/diff.h"
#include "content.h"

enum { MOST_UNFOLDED = 8 };

/* The worst come first, after what went unseen. */
static const enum netdisc_change_kind kinds[] = {
	NETDISC_CHANGE_NODE_REMOVED,  NETDISC_CHANGE_LINK_REMOVED, NETDISC_CHANGE_LINK_STATE,
	NETDISC_CHANGE_LINK_RATE,     NETDISC_CHANGE_RESTARTED,    NETDISC_CHANGE_LINK_MOVED,
	NETDISC_CHANGE_NODE_REPLACED, NETDISC_CHANGE_NODE_ADDED,   NETDISC_CHANGE_LINK_ADDED,
	NETDISC_CHANGE_FIRMWARE,      NETDISC_CHANGE_DESCRIPTION,  NETDISC_CHANGE_LID,
};

/* ---- From the diff's fabrics to the report's ---- */

/* After netdisc_fabric_identify(), a node that a file knew only by its port's GUID has another GUID. */
static const struct netdisc_port *find_same_port(const Fabric *fabric, const struct netdisc_port *port)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, port->node->guid);
	const struct netdisc_port *base = port_get_base(port);

	if (!node && base->known & PORT_GUID) {
		const struct netdisc_port *found = netdisc_fabric_find_port(fabric, base->guid, NULL);

		node = found ? found->node : NULL;
	}
	return node ? netdisc_node_get_port(node, port->number) : NULL;
}

/* The port that @port of the diff's @side is in the report's fabric, or NULL. @port may be NULL. */
static const struct netdisc_port *find_port(const Content *content, enum netdisc_side side,
					    const struct netdisc_port *port)
{
	if (port && side == NETDISC_OLD)
		port = diff_get_counterpart_port(content->report->diff, side, port);
	return port ? find_same_port(content->fabric, port) : NULL;
}

/* The host that an adapter of the earlier fabric belonged to, if the fabric still has it. */
static const struct netdisc_host *find_host(const Content *content, const struct netdisc_node *old)
{
	const struct netdisc_host *host = netdisc_node_get_host(old);

	return host ? netdisc_fabric_find_host(content->fabric, netdisc_host_get_name(host)) : NULL;
}

/* Gives @mark the far end of @old, which is a linked port of the earlier fabric. */
static void set_far_end(const Content *content, const struct netdisc_port *old, struct mark *mark)
{
	const struct netdisc_node *far = old->peer->node;

	mark->other = place_of(find_port(content, NETDISC_OLD, old->peer));
	mark->host = find_host(content, far) ?: find_host(content, old->node);
	if (!mark->other.node) {
		mark->absent = netdisc_node_get_short_name(far);
		mark->is_absent_adapter = !node_is_switch(far);
	}
}

void content_recall_far_end(const Content *content, const struct netdisc_port *port, struct mark *mark)
{
	const struct netdisc_diff *diff = content->report->diff;
	const struct netdisc_port *new = diff ? find_same_port(diff->fabric[NETDISC_NEW], port) : NULL;
	const struct netdisc_port *old = new ? diff_get_counterpart_port(diff, NETDISC_NEW, new) : NULL;

	if (old && old->peer)
		set_far_end(content, old, mark);
}

/* ---- Marks ---- */

/* @old is a linked port of the earlier fabric. The mark is at an end that is left, if possible a switch's. */
static void mark_lost_cable(Content *content, const struct netdisc_port *old, int entry)
{
	const struct netdisc_port *near = node_is_switch(old->node) ? old : old->peer;

	if (!find_port(content, NETDISC_OLD, near))
		near = near->peer;

	struct mark mark = { MARK_MISSING, place_of(find_port(content, NETDISC_OLD, near)), .entry = entry };
	set_far_end(content, near, &mark);
	if (mark.at.node || mark.host)
		content_mark(content, mark);
}

static void mark_removed_node(Content *content, const struct netdisc_node *old, int entry)
{
	FOR_EACH_PORT(port, old) {
		const struct netdisc_port *far = find_port(content, NETDISC_OLD, port->peer);

		if (far)
			content_add_place(content, far);
		if (far ? port_is_down(far) : port->peer && find_host(content, old))
			mark_lost_cable(content, port, entry);
	}
}

/* A new manager gives every port another LID. Marks for such changes would hide those for the cables. */
static bool is_of_details(enum netdisc_change_kind kind)
{
	return kind == NETDISC_CHANGE_LID || kind == NETDISC_CHANGE_DESCRIPTION ||
	       kind == NETDISC_CHANGE_FIRMWARE;
}

static void mark_change(Content *content, const struct netdisc_change *change, const struct netdisc_port *at,
			int entry)
{
	if (change->kind == NETDISC_CHANGE_NODE_REMOVED) {
		mark_removed_node(content, change->node[NETDISC_OLD], entry);
	} else if (change->kind == NETDISC_CHANGE_LINK_REMOVED) {
		mark_lost_cable(content, change->port[NETDISC_OLD], entry);
	} else if (change_is_of_link(change)) {
		content_mark_link(content, MARK_CHANGED, at, entry);
	} else if (at && !is_of_details(change->kind)) {
		content_mark(content, (struct mark){ MARK_CHANGED, { at->node }, .entry = entry });
		FOR_EACH_PORT(port, at->node)
			if (port->peer && change->kind == NETDISC_CHANGE_NODE_ADDED)
				content_mark_link(content, MARK_CHANGED, port, entry);
	}
}

/* ---- Entries ---- */

/* For a change of a whole adapter, this is a port that has a cable. */
static const struct netdisc_port *find_place(const Content *content, const struct netdisc_change *change)
{
	const enum netdisc_side side = change_get_side(change);
	const struct netdisc_node *node = change->node[side];
	const struct netdisc_port *port = change->port[side];

	for (unsigned i = 0; !port && !node_is_switch(node) && i < node->n_ports; i++)
		port = node->ports[i].peer ? &node->ports[i] : NULL;
	return find_port(content, side, port ?: node->ports);
}

static void add_change(Content *content, const struct netdisc_change *change, const char *summary)
{
	const enum netdisc_side side = change_get_side(change);
	g_autofree char *text = netdisc_change_describe(change);
	const struct entry entry = {
		.kind = netdisc_change_kind_get_name(change->kind),
		.text = content_print(content, "%s", text),
		.at = find_place(content, change),
		.other =
			change_is_of_link(change) ? find_port(content, side, change->port[side]->peer) : NULL,
	};

	mark_change(content, change, entry.at, content_add_entry(content, SECTION_CHANGE, entry, summary));
}

/* Returns one line for all changes of @kind, or NULL if each keeps its own. */
static const char *summarise_kind(const Content *content, enum netdisc_change_kind kind)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();

	if (!is_of_details(kind))
		return NULL;
	FOR_EACH_OF(const struct netdisc_change, change, content->report->diff->changes)
		if (change->kind == kind)
			g_ptr_array_add(nodes, (void *)change->node[NETDISC_NEW]);
	if (nodes->len <= MOST_UNFOLDED)
		return NULL;

	g_autofree char *names = nodes_fold(nodes);
	return content_print(content, "%u changes, at %s", nodes->len, names);
}

static void add_gap(Content *content, const struct netdisc_gap *gap)
{
	g_autofree char *text = netdisc_gap_describe(gap);
	const int entry =
		content_add_entry(content, SECTION_CHANGE,
				  (struct entry){ "unseen", content_print(content, "%s", text) }, NULL);

	for (unsigned i = 0; i < gap->ports->len; i++) {
		const struct netdisc_port *port = find_port(content, NETDISC_OLD, gap->ports->pdata[i]);

		if (!port)
			continue;
		content_add_place(content, port);
		content_explain_unknown(content, port, entry);
	}
}

void content_add_changes(Content *content)
{
	const struct netdisc_diff *diff = content->report->diff;
	const struct netdisc_gap *gap;

	/* A kind that is added to the diff needs a place in kinds[] too. */
	g_assert(!netdisc_change_kind_get_name(G_N_ELEMENTS(kinds) + 1));
	for (size_t i = 0; (gap = netdisc_diff_get_unseen(diff, i)); i++)
		add_gap(content, gap);
	FOR_EACH_IN(kind, kinds, G_N_ELEMENTS(kinds)) {
		const char *summary = summarise_kind(content, *kind);

		FOR_EACH_OF(const struct netdisc_change, change, diff->changes)
			if (change->kind == *kind)
				add_change(content, change, summary);
	}
}

const char *content_describe_earlier(const Content *content)
{
	const struct netdisc_diff *diff = content->report->diff;
	const char *time = content_format_time(content, diff->fabric[NETDISC_OLD]);
	g_autoptr(GString) text = g_string_new("Compared with ");
	const struct netdisc_gap *gap;
	size_t n_learned = 0;

	for (size_t i = 0; (gap = netdisc_diff_get_learned(diff, i)); i++)
		n_learned += gap->nodes->len;
	g_string_append(text, content->report->earlier_title ?: "an earlier fabric");
	if (time)
		g_string_append_printf(text, ", captured %s", time);
	if (n_learned)
		g_string_append_printf(text, ". It did not see %zu node%s, which could not be compared",
				       n_learned, plural(n_learned));
	return content_print(content, "%s.", text->str);
}
