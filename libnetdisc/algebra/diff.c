/* SPDX-License-Identifier: BSD-2-Clause */
/* A diff: the order of its steps, the changes of nodes, and its getters. */
#include "diff.h"

#include <netdisc/algebra.h>

static const char *const kind_names[] = {
	[NETDISC_CHANGE_NODE_ADDED] = "node-added",
	[NETDISC_CHANGE_NODE_REMOVED] = "node-removed",
	[NETDISC_CHANGE_NODE_REPLACED] = "node-replaced",
	[NETDISC_CHANGE_LINK_ADDED] = "link-added",
	[NETDISC_CHANGE_LINK_REMOVED] = "link-removed",
	[NETDISC_CHANGE_LINK_MOVED] = "link-moved",
	[NETDISC_CHANGE_LINK_RATE] = "link-rate",
	[NETDISC_CHANGE_LINK_STATE] = "link-state",
	[NETDISC_CHANGE_LID] = "lid",
	[NETDISC_CHANGE_DESCRIPTION] = "description",
	[NETDISC_CHANGE_FIRMWARE] = "firmware",
	[NETDISC_CHANGE_RESTARTED] = "restarted",
};

const char *netdisc_change_kind_get_name(enum netdisc_change_kind kind)
{
	return (unsigned)kind < G_N_ELEMENTS(kind_names) ? kind_names[kind] : NULL;
}

void diff_add_change(struct netdisc_diff *diff, enum netdisc_change_kind kind, enum netdisc_side side,
		     const struct netdisc_node *node, const struct netdisc_port *port)
{
	struct netdisc_change change = { .kind = kind };

	change.node[side] = node;
	change.port[side] = port;
	change.node[!side] = diff_get_match(diff, side, node)->counterpart;
	change.port[!side] = port ? diff_get_counterpart_port(diff, side, port) : NULL;
	g_array_append_val(diff->changes, change);
}

/* Returns whether either side lacks a GUID. */
static bool match_guids(struct netdisc_diff *diff)
{
	bool lacks = false;

	for (struct pair pair = { { diff->fabric[0], diff->fabric[1] } }; pair_next(&pair);) {
		if (!pair.node[0] || !pair.node[1]) {
			lacks = true;
			continue;
		}

		enum fate fate = node_same_shape(pair.node[0], pair.node[1]) ? FATE_SAME : FATE_REPLACED;
		for (int side = 0; side < 2; side++)
			*diff_get_match(diff, side, pair.node[side]) =
				(struct match){ pair.node[!side], fate };
	}
	return lacks;
}

/* What lay behind a replaced switch is judged again, by the ports of its successor. */
static void explain_lacking_nodes(struct netdisc_diff *diff)
{
	for (int side = 0; side < 2; side++)
		diff_settle_fates(diff, side, false);
	diff_find_replacements(diff);
	for (int side = 0; side < 2; side++)
		diff_settle_fates(diff, side, true);
}

/*
 * Text files have 63 or 64 bytes of a description, with spaces for odd ones, or else a mapped name. Those
 * that pad it also lose the spaces round it.
 */
static bool could_be_written_as(const struct netdisc_node *node, const struct netdisc_node *written)
{
	const bool is_from_text = !(written->known & NODE_INFO);

	if (node->mapped_name && is_from_text &&
	    strncmp(node->mapped_name, written->description, DESCRIPTION_SIZE) == 0)
		return true;
	for (size_t length = DESCRIPTION_SIZE - 1; length <= DESCRIPTION_SIZE; length++) {
		char text[DESCRIPTION_SIZE + 1] = "";

		for (size_t i = 0; i < length && node->description[i]; i++)
			text[i] = (char)(g_ascii_isprint(node->description[i]) ? node->description[i] : ' ');
		if (strcmp(text, written->description) == 0 ||
		    (is_from_text && strcmp(g_strstrip(text), written->description) == 0))
			return true;
	}
	return false;
}

static bool is_renamed(const struct netdisc_node *older, const struct netdisc_node *newer)
{
	return older->known & newer->known & NODE_DESCRIPTION &&
	       strcmp(older->description, newer->description) != 0 && !could_be_written_as(older, newer) &&
	       !could_be_written_as(newer, older);
}

static void compare_node(struct netdisc_diff *diff, const struct netdisc_node *older,
			 const struct netdisc_node *newer)
{
	if (is_renamed(older, newer))
		diff_add_change(diff, NETDISC_CHANGE_DESCRIPTION, NETDISC_OLD, older, NULL);
	for (unsigned i = 0; i < (node_is_switch(older) ? 1 : older->n_ports); i++) {
		const struct netdisc_port *a = &older->ports[i], *b = &newer->ports[i];
		unsigned known = a->known & b->known;

		if ((known & PORT_LID && a->lid != b->lid) || (known & PORT_LMC && a->lmc != b->lmc))
			diff_add_change(diff, NETDISC_CHANGE_LID, NETDISC_OLD, older, a);
	}
}

static void compare_nodes(struct netdisc_diff *diff)
{
	FOR_EACH_NODE(node, diff->fabric[NETDISC_OLD]) {
		const struct match *match = diff_get_match(diff, NETDISC_OLD, node);

		if (match->fate == FATE_SAME)
			compare_node(diff, node, match->counterpart);
		else if (match->fate == FATE_REPLACED)
			diff_add_change(diff, NETDISC_CHANGE_NODE_REPLACED, NETDISC_OLD, node, NULL);
		else if (match->fate == FATE_RULED_OUT)
			diff_add_change(diff, NETDISC_CHANGE_NODE_REMOVED, NETDISC_OLD, node, NULL);
	}
	FOR_EACH_NODE(node, diff->fabric[NETDISC_NEW])
		if (diff_get_match(diff, NETDISC_NEW, node)->fate == FATE_RULED_OUT)
			diff_add_change(diff, NETDISC_CHANGE_NODE_ADDED, NETDISC_NEW, node, NULL);
}

static int compare_changes(const void *a, const void *b)
{
	const struct netdisc_change *first = a, *second = b;
	enum netdisc_side side = change_get_side(first);

	if (first->kind != second->kind)
		return COMPARE(first->kind, second->kind);
	if (first->node[side] != second->node[side])
		return COMPARE(first->node[side]->guid, second->node[side]->guid);
	return first->port[side] ? COMPARE(first->port[side]->number, second->port[side]->number) : 0;
}

void diff_sort_changes(struct netdisc_diff *diff)
{
	g_array_sort(diff->changes, compare_changes);
}

static int compare_gaps(const void *a, const void *b)
{
	const struct netdisc_gap *const *first = a, *const *second = b;

	return COMPARE((*first)->cause->guid, (*second)->cause->guid);
}

static void gap_free(void *data)
{
	struct netdisc_gap *gap = data;

	g_ptr_array_unref(gap->nodes);
	g_ptr_array_unref(gap->ports);
	g_free(gap);
}

struct netdisc_diff *netdisc_diff_new(const struct netdisc_fabric *older, const struct netdisc_fabric *newer)
{
	struct netdisc_diff *diff = g_new0(struct netdisc_diff, 1);

	diff->changes = g_array_new(FALSE, FALSE, sizeof(struct netdisc_change));
	for (int side = 0; side < 2; side++) {
		diff->fabric[side] = netdisc_fabric_ref(side == NETDISC_OLD ? older : newer);
		diff->matches[side] = g_new0(struct match, diff->fabric[side]->nodes->len);
		diff->gaps[side] = g_ptr_array_new_with_free_func(gap_free);
	}
	if (match_guids(diff))
		explain_lacking_nodes(diff);
	compare_nodes(diff);
	diff_compare_links(diff);
	diff_sort_changes(diff);
	for (int side = 0; side < 2; side++)
		g_ptr_array_sort(diff->gaps[side], compare_gaps);
	return diff;
}

void netdisc_diff_free(struct netdisc_diff *diff)
{
	if (!diff)
		return;
	for (int side = 0; side < 2; side++) {
		g_ptr_array_unref(diff->gaps[side]);
		g_free(diff->matches[side]);
		netdisc_fabric_unref(diff->fabric[side]);
	}
	g_array_unref(diff->changes);
	g_free(diff);
}

const struct netdisc_fabric *netdisc_diff_get_fabric(const struct netdisc_diff *diff, enum netdisc_side side)
{
	return diff->fabric[side != NETDISC_OLD];
}

bool netdisc_diff_is_empty(const struct netdisc_diff *diff)
{
	return netdisc_fabric_equal(diff->fabric[NETDISC_OLD], diff->fabric[NETDISC_NEW]);
}

size_t netdisc_diff_count_changes(const struct netdisc_diff *diff)
{
	return diff->changes->len;
}

const struct netdisc_change *netdisc_diff_get_change(const struct netdisc_diff *diff, size_t index)
{
	return index < diff->changes->len ? &g_array_index(diff->changes, struct netdisc_change, index)
					  : NULL;
}

void netdisc_diff_ignore(struct netdisc_diff *diff, enum netdisc_change_kind kind)
{
	struct netdisc_change *changes = (void *)diff->changes->data;
	unsigned kept = 0;

	for (unsigned i = 0; i < diff->changes->len; i++)
		if (changes[i].kind != kind)
			changes[kept++] = changes[i];
	g_array_set_size(diff->changes, kept);
	if (netdisc_change_kind_get_name(kind))
		diff->ignored |= 1U << kind;
}

enum netdisc_change_kind netdisc_change_get_kind(const struct netdisc_change *change)
{
	return change->kind;
}

const struct netdisc_node *netdisc_change_get_node(const struct netdisc_change *change,
						   enum netdisc_side side)
{
	return change->node[side != NETDISC_OLD];
}

const struct netdisc_port *netdisc_change_get_port(const struct netdisc_change *change,
						   enum netdisc_side side)
{
	return change->port[side != NETDISC_OLD];
}
