/* SPDX-License-Identifier: BSD-2-Clause */
/* Merging, splicing, cutting and comparing fabrics. */
#include "private.h"

#include <netdisc/algebra.h>

struct NdgDiff {
	NdgFabric *sides[2]; /* by enum netdisc_side */
	struct netdisc_diff *diff;
};

struct NdgChange {
	NdgDiff *owner;
	const struct netdisc_change *change;
};

struct NdgGap {
	NdgDiff *owner;
	const struct netdisc_gap *gap;
	enum netdisc_side side; /* that has it */
};

static void clear_diff(NdgDiff *self)
{
	netdisc_diff_free(self->diff);
	ndg_fabric_unref(self->sides[NETDISC_OLD]);
	ndg_fabric_unref(self->sides[NETDISC_NEW]);
}

static void clear_change(NdgChange *self)
{
	ndg_diff_unref(self->owner);
}

static void clear_gap(NdgGap *self)
{
	ndg_diff_unref(self->owner);
}

NDG_DEFINE_BOX(NdgDiff, ndg_diff, clear_diff)
NDG_DEFINE_BOX(NdgChange, ndg_change, clear_change)
NDG_DEFINE_BOX(NdgGap, ndg_gap, clear_gap)

/* Some formats know a node only by its port's GUID, so each of two fabrics takes the other's GUIDs first. */
static NdgFabric *identify(NdgFabric *self, const NdgFabric *reference)
{
	g_autoptr(netdisc_fabric) fabric = netdisc_fabric_identify(self->fabric, reference->fabric);

	return ndg_fabric_derive(self, fabric, NULL, NULL);
}

typedef int (*combine_fn)(const struct netdisc_fabric *, const struct netdisc_fabric *,
			  struct netdisc_fabric **);

static NdgFabric *combine(NdgFabric *self, NdgFabric *other, combine_fn operation, GError **error)
{
	g_autoptr(NdgFabric) first = identify(self, other);
	g_autoptr(NdgFabric) second = identify(other, first);
	struct netdisc_fabric *fabric = NULL;
	const int result = operation(first->fabric, second->fabric, &fabric);

	if (result < 0)
		return ndg_fail(error, result, "the result is beyond the limit of %d nodes or %d ports",
				NETDISC_MAX_NODES, NETDISC_MAX_PORTS);
	return ndg_fabric_take(fabric);
}

gboolean ndg_fabric_equal(NdgFabric *self, NdgFabric *other)
{
	return netdisc_fabric_equal(self->fabric, other->fabric);
}

NdgFabric *ndg_fabric_merge(NdgFabric *self, NdgFabric *newer, GError **error)
{
	return combine(self, newer, netdisc_fabric_merge, error);
}

NdgFabric *ndg_fabric_splice(NdgFabric *self, NdgFabric *part, GError **error)
{
	return combine(self, part, netdisc_fabric_splice, error);
}

NdgFabric *ndg_fabric_cut(NdgFabric *self, const guint64 *guids, gsize n_guids, guint hops, GError **error)
{
	struct netdisc_fabric *part = NULL;
	const int result = netdisc_fabric_cut_around(self->fabric, guids, n_guids, hops, &part);

	return result < 0 ? ndg_fail(error, result, "a node to cut around is not in this fabric")
			  : ndg_fabric_take(part);
}

NdgDiff *ndg_fabric_diff(NdgFabric *self, NdgFabric *newer)
{
	NdgFabric *first = identify(self, newer), *second = identify(newer, first);
	struct netdisc_diff *diff = netdisc_diff_new(first->fabric, second->fabric);

	netdisc_diff_compare_firmware(diff);
	return NDG_BOX(NdgDiff, { first, second }, diff);
}

const struct netdisc_diff *ndg_diff_peek(const NdgDiff *self)
{
	return self->diff;
}

GList *ndg_diff_get_changes(NdgDiff *self)
{
	GList *list = NULL;

	for (size_t i = netdisc_diff_count_changes(self->diff); i-- > 0;)
		list = g_list_prepend(
			list, NDG_BOX(NdgChange, ndg_diff_ref(self), netdisc_diff_get_change(self->diff, i)));
	return list;
}

static GList *list_gaps(NdgDiff *self, const struct netdisc_gap *(*get)(const struct netdisc_diff *, size_t),
			enum netdisc_side side)
{
	const struct netdisc_gap *gap;
	GList *list = NULL;

	for (size_t i = 0; (gap = get(self->diff, i)); i++)
		list = g_list_prepend(list, NDG_BOX(NdgGap, ndg_diff_ref(self), gap, side));
	return g_list_reverse(list);
}

GList *ndg_diff_get_unseen(NdgDiff *self)
{
	return list_gaps(self, netdisc_diff_get_unseen, NETDISC_OLD);
}

GList *ndg_diff_get_learned(NdgDiff *self)
{
	return list_gaps(self, netdisc_diff_get_learned, NETDISC_NEW);
}

const char *ndg_change_get_kind(NdgChange *self)
{
	return netdisc_change_kind_get_name(netdisc_change_get_kind(self->change));
}

char *ndg_change_get_text(NdgChange *self)
{
	return netdisc_change_describe(self->change);
}

char *ndg_change_to_json(NdgChange *self)
{
	return netdisc_change_to_json(self->change);
}

NdgNode *ndg_change_get_node(NdgChange *self, gboolean newer)
{
	const enum netdisc_side side = newer ? NETDISC_NEW : NETDISC_OLD;

	return ndg_node_wrap(self->owner->sides[side], netdisc_change_get_node(self->change, side));
}

NdgPort *ndg_change_get_port(NdgChange *self, gboolean newer)
{
	const enum netdisc_side side = newer ? NETDISC_NEW : NETDISC_OLD;

	return ndg_port_wrap(self->owner->sides[side], netdisc_change_get_port(self->change, side));
}

const char *ndg_gap_get_kind(NdgGap *self)
{
	return self->side == NETDISC_OLD ? "unseen" : "learned";
}

char *ndg_gap_get_text(NdgGap *self)
{
	return netdisc_gap_describe(self->gap);
}

char *ndg_gap_to_json(NdgGap *self)
{
	return netdisc_gap_to_json(self->gap);
}

NdgNode *ndg_gap_get_cause(NdgGap *self)
{
	return ndg_node_wrap(self->owner->sides[self->side], netdisc_gap_get_cause(self->gap));
}

GList *ndg_gap_get_nodes(NdgGap *self)
{
	NdgFabric *fabric = self->owner->sides[self->side];
	GList *list = NULL;

	for (size_t i = netdisc_gap_count_nodes(self->gap); i-- > 0;)
		list = g_list_prepend(list, ndg_node_wrap(fabric, netdisc_gap_get_node(self->gap, i)));
	return list;
}
