/* SPDX-License-Identifier: BSD-2-Clause */
/* What the text's records cannot tell apart. */
#include "text-notes.h"

static const struct {
	const char *name, *scope;
	unsigned detail;
} doubts[N_DOUBTS] = {
	[DOUBT_SWITCH_LINK] = { "switch-link", "a switch's port has no line" },
	[DOUBT_ADAPTER_LINK] = { "adapter-link", "an adapter's or router's port has no line" },
	[DOUBT_PORT_GUID] = { "port-guid", "it is 0", PORT_GUID },
	[DOUBT_LID] = { "lid", "it is 0", PORT_LID },
	[DOUBT_LMC] = { "lmc", "it is 0", PORT_LMC },
	[DOUBT_VENDOR_ID] = { "vendor-id", "it is 0", NODE_VENDOR_ID },
	[DOUBT_DEVICE_ID] = { "device-id", "it is 0", NODE_DEVICE_ID },
	[DOUBT_ENHANCED_PORT0] = { "port0-kind", "it is shown as base", NODE_ENHANCED_PORT0 },
	[DOUBT_DESCRIPTION] = { "description", "it is empty", NODE_DESCRIPTION },
	[DOUBT_SWITCH_NAME] = { "switch-description", "a switch shows a name, which is from a map",
				NODE_DESCRIPTION },
};

const char *doubt_get_name(enum doubt doubt)
{
	return doubts[doubt].name;
}

const char *doubt_get_scope(enum doubt doubt)
{
	return doubts[doubt].scope;
}

static bool shows_name(const struct netdisc_node *node)
{
	return node_is_switch(node) && (node->mapped_name || *node->description);
}

bool doubt_arises(enum doubt doubt, const struct netdisc_port *port)
{
	const struct netdisc_node *node = port->node;
	bool shows_addresses = node_is_switch(node) ? !port->number : port->peer != NULL;

	if (doubt >= DOUBT_VENDOR_ID && port != node->ports)
		return false;
	switch (doubt) {
	case DOUBT_SWITCH_LINK:
		return node_is_switch(node) && port->number && !port->peer;
	case DOUBT_ADAPTER_LINK:
		return !node_is_switch(node) && !port->peer;
	case DOUBT_PORT_GUID:
		return shows_addresses && !port->guid;
	case DOUBT_LID:
		return shows_addresses && !port->lid;
	case DOUBT_LMC:
		return shows_addresses && !port->lmc;
	case DOUBT_VENDOR_ID:
		return !node->vendor_id;
	case DOUBT_DEVICE_ID:
		return !node->device_id;
	case DOUBT_ENHANCED_PORT0:
		return node_is_switch(node) && !node->enhanced_port0;
	case DOUBT_DESCRIPTION:
		return !shows_name(node) && !*node->description;
	default:
		return shows_name(node);
	}
}

bool doubt_is_known(enum doubt doubt, const struct netdisc_port *port)
{
	if (doubt <= DOUBT_ADAPTER_LINK)
		return port->link != NETDISC_LINK_UNKNOWN;
	if (doubt == DOUBT_SWITCH_NAME)
		return !port->node->mapped_name;
	return (doubt < DOUBT_VENDOR_ID ? port->known : port->node->known) & doubts[doubt].detail;
}

void doubt_forget(enum doubt doubt, struct netdisc_port *port)
{
	struct netdisc_node *node = port->node;
	uint32_t *known = doubt < DOUBT_VENDOR_ID ? &port->known : &node->known;

	if (doubt <= DOUBT_ADAPTER_LINK) {
		netdisc_port_set_unknown(port);
		netdisc_port_set_state(port, 0);
	} else if (doubt == DOUBT_SWITCH_NAME) {
		netdisc_node_set_name(node, node->mapped_name ?: node->description);
		netdisc_node_set_description(node, "", 0);
	}
	*known &= ~doubts[doubt].detail;
}
