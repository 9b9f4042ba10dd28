/* SPDX-License-Identifier: BSD-2-Clause */
/* Compares two fabrics as netdisc diff and netdisc report do. */
#include "compare.h"

#include "fold.h"

#include <netdisc/firmware.h>

bool comparison_needs_firmware(const struct comparison *comparison)
{
	const unsigned kinds = 1U << NETDISC_CHANGE_FIRMWARE | 1U << NETDISC_CHANGE_RESTARTED;

	return kinds & ~comparison->ignored && netdisc_fabric_has_firmware(comparison->older);
}

/* A part that was cut out has no problems, but its switches have unknown ports. */
static bool is_whole(const Fabric *fabric)
{
	return netdisc_fabric_count_links(fabric) && netdisc_fabric_is_complete(fabric) &&
	       !netdisc_fabric_count_unknown_ports(fabric, NULL);
}

static bool share_a_node(const Fabric *a, const Fabric *b)
{
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(a, i)); i++)
		if (netdisc_fabric_find_node(b, netdisc_node_get_guid(node)))
			return true;
	return false;
}

/* Two parts of one fabric may share no node either, so only two whole fabrics are refused. */
static bool check_related(const Fabric *older, const Fabric *newer, const char *old_name,
			  const char *new_name)
{
	if (share_a_node(older, newer))
		return true;
	cli_warn(
		"%s and %s share no node: no GUID is in both; to compare cables by name, write one with 'netdisc show --format csv' and give that to 'netdisc verify'",
		old_name, new_name ?: "the live fabric");
	return !is_whole(older) || !is_whole(newer);
}

Diff *comparison_make_diff(const struct comparison *comparison)
{
	g_autoptr(Fabric) older = netdisc_fabric_ref(comparison->older);
	g_autoptr(Fabric) newer = netdisc_fabric_ref(comparison->newer);

	if (cli_are_other_planes(older, newer))
		cli_warn(
			"%s shows plane %u and %s plane %u, which has other switches and cables; compare a plane with itself",
			comparison->old_name, netdisc_fabric_get_origin(older)->port,
			comparison->new_name ?: "the scan", netdisc_fabric_get_origin(newer)->port);
	fold_align(&older, &newer);
	if (!check_related(older, newer, comparison->old_name, comparison->new_name))
		return NULL;

	Diff *diff = netdisc_diff_new(older, newer);
	netdisc_diff_compare_firmware(diff);
	for (enum netdisc_change_kind kind = 1; netdisc_change_kind_get_name(kind); kind++)
		if (comparison->ignored & 1U << kind)
			netdisc_diff_ignore(diff, kind);
	return diff;
}

static void mention_learned(const Diff *diff, const char *old_name)
{
	const struct netdisc_gap *gap;
	size_t nodes = 0;

	for (size_t i = 0; (gap = netdisc_diff_get_learned(diff, i)); i++)
		nodes += netdisc_gap_count_nodes(gap);
	if (nodes)
		cli_warn("%zu %s not compared, because %s did not see that part of the fabric", nodes,
			 nodes == 1 ? "node was" : "nodes were", old_name);
}

enum cli_status comparison_conclude(const struct comparison *comparison, const Diff *diff)
{
	mention_learned(diff, comparison->old_name);
	if (netdisc_diff_count_changes(diff))
		return STATUS_FINDINGS;
	return netdisc_diff_count_unseen(diff) ? STATUS_PARTIAL : STATUS_CLEAN;
}
