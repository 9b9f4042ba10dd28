/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns the difference between what is known and a view into events. */
#include "knowledge.h"

static void report_diff(struct knowledge *known, const struct netdisc_diff *diff, GPtrArray *events)
{
	const struct netdisc_change *change;

	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++)
		if (!settling_explains(known->settling, change))
			events_add_change(events, change);
}

/*
 * A diff does not report as added what may have been hidden behind an unknown port all along. The monitor
 * does, because the part now enters what is known, and may have been reported as removed from elsewhere. A
 * part that drops out of what is known is reported as removed for the same reason.
 */
static void report_gap(const struct netdisc_diff *diff, const struct netdisc_gap *gap, GPtrArray *events)
{
	const enum netdisc_side side = gap->side;
	struct netdisc_change change = { side == NETDISC_NEW ? NETDISC_CHANGE_NODE_ADDED
							     : NETDISC_CHANGE_NODE_REMOVED };

	for (unsigned i = 0; i < gap->nodes->len; i++) {
		change.node[side] = gap->nodes->pdata[i];
		events_add_own_change(events, change);
	}
	if (gap->nodes->len)
		return;
	change.kind = side == NETDISC_NEW ? NETDISC_CHANGE_LINK_ADDED : NETDISC_CHANGE_LINK_REMOVED;
	change.port[side] = gap->ports->pdata[0];
	change.node[side] = change.port[side]->node;
	change.port[!side] = diff_get_counterpart_port(diff, side, change.port[side]);
	change.node[!side] = diff_get_match(diff, side, change.node[side])->counterpart;
	events_add_own_change(events, change);
}

static bool is_active(const struct netdisc_port *port)
{
	return port && link_get_state(port) == MADFSM_PORT_STATE_ACTIVE;
}

static void report_activation(const struct netdisc_port *lead, GPtrArray *events)
{
	const struct netdisc_port *port = node_is_switch(lead->peer->node) ? lead : lead->peer;
	g_autoptr(GString) text = g_string_new(NULL);

	place_append(text, "", port);
	place_append(text, " <-> ", port->peer);
	events_add(events, "link-active", port, NULL, text->str)->base.port = port;
}

static void report_activations(const struct netdisc_diff *diff, GPtrArray *events)
{
	FOR_EACH_NODE(node, diff->fabric[NETDISC_NEW]) {
		const struct netdisc_node *old =
			netdisc_fabric_find_node(diff->fabric[NETDISC_OLD], node->guid);

		FOR_EACH_PORT(port, node) {
			const struct netdisc_port *same =
				old ? netdisc_node_get_port(old, port->number) : NULL;

			if (port_leads_link(port) && is_active(port) &&
			    !(is_active(same) && port_same_peer(port, same)))
				report_activation(port, events);
		}
	}
}

void changes_report(struct knowledge *known, const struct view *view, int64_t now_us, GPtrArray *events)
{
	const struct netdisc_diff *diff = view->diff;
	const bool has_news =
		diff->changes->len || diff->gaps[NETDISC_OLD]->len || diff->gaps[NETDISC_NEW]->len;

	report_diff(known, diff, events);
	if (has_news && known->flags & NETDISC_MONITOR_RETURNS) {
		for (enum netdisc_side side = NETDISC_OLD; side <= NETDISC_NEW; side++)
			for (unsigned i = 0; i < diff->gaps[side]->len; i++)
				report_gap(diff, diff->gaps[side]->pdata[i], events);
		returns_advance(known, view, events);
	}
	if (has_news && known->flags & NETDISC_MONITOR_ACTIVATIONS)
		report_activations(diff, events);

	settling_expire(known->settling, now_us);
	for (unsigned i = 0; i < events->len; i++) {
		const struct netdisc_event *event = events->pdata[i];

		if (event->change)
			settling_note(known->settling, event->change, now_us);
	}
}
