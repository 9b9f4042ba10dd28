/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A cable that is plugged in comes up in state Initialize, and the subnet manager then gives it a LID and
 * makes it active. That is one event, however the sweeps happen to fall.
 */
#include "knowledge.h"

enum { SETTLING_US = 60 * G_USEC_PER_SEC };

/* A port whose link came up less than SETTLING_US ago. */
struct new_port {
	struct place place;
	int64_t since_us;
};

static void note_port(GHashTable *settling, const struct netdisc_port *port, int64_t now_us)
{
	const struct new_port new_port = { port_get_place(port), now_us };

	g_hash_table_add(settling, g_memdup2(&new_port, sizeof new_port));
}

static void note_link(GHashTable *settling, const struct netdisc_port *port, int64_t now_us)
{
	if (!port || !port->peer || MIN(port->state, port->peer->state) == MADFSM_PORT_STATE_ACTIVE)
		return;
	note_port(settling, port, now_us);
	note_port(settling, port->peer, now_us);
}

void settling_note(GHashTable *settling, const struct netdisc_change *change, int64_t now_us)
{
	const struct netdisc_node *node = netdisc_change_get_node(change, NETDISC_NEW);

	switch (netdisc_change_get_kind(change)) {
	case NETDISC_CHANGE_NODE_ADDED:
	case NETDISC_CHANGE_NODE_REPLACED:
		if (node_is_switch(node) && !node->ports->lid)
			note_port(settling, node->ports, now_us);
		FOR_EACH_PORT(port, node)
			note_link(settling, port, now_us);
		break;
	case NETDISC_CHANGE_LINK_ADDED:
	case NETDISC_CHANGE_LINK_MOVED:
		note_link(settling, netdisc_change_get_port(change, NETDISC_NEW), now_us);
		break;
	default:
		break;
	}
}

bool settling_explains(GHashTable *settling, const struct netdisc_change *change)
{
	const struct netdisc_port *before = netdisc_change_get_port(change, NETDISC_OLD);
	const struct netdisc_port *now = netdisc_change_get_port(change, NETDISC_NEW);

	if (!before || !now ||
	    !g_hash_table_contains(settling, &(struct place){ now->node->guid, now->number }))
		return false;
	switch (netdisc_change_get_kind(change)) {
	case NETDISC_CHANGE_LINK_STATE:
		return before->peer && now->peer && now->state >= before->state &&
		       now->peer->state >= before->peer->state;
	case NETDISC_CHANGE_LID:
		return !port_get_base(before)->lid;
	default:
		return false;
	}
}

static gboolean has_expired(void *key, void *value G_GNUC_UNUSED, void *now_us)
{
	const struct new_port *new_port = key;

	return *(int64_t *)now_us - new_port->since_us > SETTLING_US;
}

void settling_expire(GHashTable *settling, int64_t now_us)
{
	g_hash_table_foreach_remove(settling, has_expired, &now_us);
}
