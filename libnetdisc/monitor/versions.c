/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asking every node for its firmware in every sweep would burden the SA, which must give the paths. New
 * firmware takes a reset, so a sweep asks only the nodes that have just arrived. All are asked once an hour,
 * for the resets that fell between two sweeps.
 */
#include "knowledge.h"

#include "../collect/firmware-reading.h"

#include <netdisc/algebra.h>

struct version {
	uint64_t guid;
	char version[FIRMWARE_VERSION_SIZE + 1], psid[PSID_SIZE + 1]; /* empty if the node did not tell */
};

void versions_init(struct versions *versions)
{
	*versions =
		(struct versions){ g_hash_table_new_full(guid_hash, g_int64_equal, g_free, NULL), INT64_MIN };
}

void versions_clear(struct versions *versions)
{
	g_hash_table_unref(versions->by_guid);
}

static bool can_be_asked(const struct netdisc_node *node)
{
	return node && node_get_firmware_port(node);
}

static bool is_new(const struct versions *versions, const struct netdisc_node *node)
{
	return !g_hash_table_contains(versions->by_guid, &node->guid) && can_be_asked(node);
}

static bool only_removes(const struct view *view)
{
	if (!view_has_changes(view))
		return false;
	for (size_t i = 0; i < netdisc_diff_count_changes(view->diff); i++) {
		const enum netdisc_change_kind kind =
			netdisc_change_get_kind(netdisc_diff_get_change(view->diff, i));

		if (kind != NETDISC_CHANGE_NODE_REMOVED && kind != NETDISC_CHANGE_LINK_REMOVED)
			return false;
	}
	return true;
}

bool versions_want_reading(const struct knowledge *known, const struct view *view, int64_t now_us)
{
	if (!view->is_whole || view->firmware_scope || !(known->flags & NETDISC_MONITOR_CHECKS) ||
	    checks_ignore(&known->checks, NETDISC_FINDING_FIRMWARE_MISMATCH))
		return false;
	/* Without a master there is no SA to give the paths, and every sweep would wait for it in vain. */
	if (view->managers && manager_states_lack_master(view->managers))
		return false;

	/*
	 * A sweep that found only removals is reported without waiting for all firmware, unless it is the
	 * first to be judged.
	 */
	if (now_us >= known->checks.versions.due_us)
		return !known->managers.is_known || !only_removes(view);
	FOR_EACH_NODE(node, view->scan)
		if (is_new(&known->checks.versions, node))
			return true;
	return false;
}

static struct netdisc_fabric *cut_out_new_nodes(const struct versions *versions,
						const struct netdisc_fabric *scan)
{
	g_autoptr(GArray) guids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	struct netdisc_fabric *part = NULL;

	FOR_EACH_NODE(node, scan)
		if (is_new(versions, node))
			g_array_append_val(guids, node->guid);
	netdisc_fabric_subgraph(scan, (void *)guids->data, guids->len, &part);
	return part;
}

int versions_read(struct madfsm_engine *engine, const struct knowledge *known, struct view *view,
		  netdisc_firmware_query_fn callback, void *data, struct netdisc_firmware_query **ret)
{
	const struct versions *versions = &known->checks.versions;
	const bool is_due = madfsm_engine_get_time_us(engine) >= versions->due_us;
	g_autoptr(Fabric) asked =
		is_due ? netdisc_fabric_ref(view->scan) : cut_out_new_nodes(versions, view->scan);
	const struct netdisc_firmware_query_options options = { .flags = NETDISC_FIRMWARE_QUERY_QUICK };

	view->firmware_scope = is_due ? FIRMWARE_OF_ALL : FIRMWARE_OF_NEW;
	return firmware_query_start(engine, asked, &options, known->flags & NETDISC_MONITOR_TRAPS, callback,
				    data, ret);
}

/* Returns whether this is news. A node that is silent this time keeps the version that it told before. */
static bool note_node(struct versions *versions, const struct netdisc_node *node)
{
	const struct version *old = g_hash_table_lookup(versions->by_guid, &node->guid);

	if (old &&
	    (!(node->known & NODE_FIRMWARE_VERSION) ||
	     (strcmp(old->version, node->firmware_version) == 0 && strcmp(old->psid, node->psid) == 0)))
		return false;

	struct version *version = g_new(struct version, 1);
	version->guid = node->guid;
	g_strlcpy(version->version, node->firmware_version, sizeof version->version);
	g_strlcpy(version->psid, node->psid, sizeof version->psid);
	g_hash_table_add(versions->by_guid, version);
	return true;
}

bool versions_advance(struct versions *versions, const struct view *view, int64_t now_us)
{
	bool has_changed = false;

	if (!view->firmware)
		return false;
	if (view->firmware_scope == FIRMWARE_OF_ALL)
		versions->due_us = now_us + G_TIME_SPAN_HOUR;
	FOR_EACH_NODE(node, view->firmware)
		if (can_be_asked(netdisc_fabric_find_node(view->scan, node->guid)))
			has_changed |= note_node(versions, node);
	return has_changed;
}

static gboolean is_gone(void *guid, void *value G_GNUC_UNUSED, void *seen)
{
	return !can_be_asked(netdisc_fabric_find_node(seen, *(const uint64_t *)guid));
}

void versions_prune(struct versions *versions, const struct netdisc_fabric *seen)
{
	g_hash_table_foreach_remove(versions->by_guid, is_gone, (void *)seen);
}

static const struct version *find_version(const struct versions *versions, uint64_t guid)
{
	const struct version *version = g_hash_table_lookup(versions->by_guid, &guid);

	return version && *version->version && *version->psid ? version : NULL;
}

bool versions_know(const struct versions *versions, uint64_t guid)
{
	return find_version(versions, guid);
}

/* The check needs a device's names, model and firmware, but none of its ports. */
static void add_device(struct netdisc_builder *builder, const struct netdisc_node *from,
		       const struct version *version)
{
	struct netdisc_node *node;

	if (netdisc_builder_add_node(builder, from->guid, from->type, 1, &node) < 0)
		return;
	if (from->known & NODE_DESCRIPTION)
		netdisc_node_set_description(node, from->description, strlen(from->description));
	netdisc_node_set_name(node, from->mapped_name);
	node->device_id = from->device_id;
	memcpy(node->firmware_version, version->version, sizeof version->version);
	memcpy(node->psid, version->psid, sizeof version->psid);
	node->known |= (from->known & NODE_DEVICE_ID) | NODE_FIRMWARE_VERSION | NODE_PSID;
}

void versions_check(const struct versions *versions, struct netdisc_findings *findings)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);

	FOR_EACH_NODE(node, findings->fabric) {
		const struct version *version = find_version(versions, node->guid);

		if (version)
			add_device(builder, node, version);
	}

	g_autoptr(Fabric) devices = netdisc_builder_finish(builder);
	netdisc_check_firmware(findings, devices);
}
