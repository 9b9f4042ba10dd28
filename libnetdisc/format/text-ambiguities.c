/* SPDX-License-Identifier: BSD-2-Clause */
/* The places where ibnetdiscover's text shows an unknown fact just as it shows a zero, or a port that is
 * down. */
#include "text-notes.h"

static const struct {
	const char *name, *scope;
	unsigned detail;
} ambiguities[N_AMBIGUITIES] = {
	[AMBIGUITY_SWITCH_LINK] = { "switch-link", "a switch's port has no line" },
	[AMBIGUITY_ADAPTER_LINK] = { "adapter-link", "an adapter's or router's port has no line" },
	[AMBIGUITY_PORT_GUID] = { "port-guid", "it is 0", PORT_GUID },
	[AMBIGUITY_LID] = { "lid", "it is 0", PORT_LID },
	[AMBIGUITY_LMC] = { "lmc", "it is 0", PORT_LMC },
	[AMBIGUITY_VENDOR_ID] = { "vendor-id", "it is 0", NODE_VENDOR_ID },
	[AMBIGUITY_DEVICE_ID] = { "device-id", "it is 0", NODE_DEVICE_ID },
	[AMBIGUITY_ENHANCED_PORT0] = { "port0-kind", "it is shown as base", NODE_ENHANCED_PORT0 },
	[AMBIGUITY_DESCRIPTION] = { "description", "it is empty", NODE_DESCRIPTION },
	[AMBIGUITY_SWITCH_NAME] = { "switch-description", "a switch shows a name, which is from a map",
				    NODE_DESCRIPTION },
};

const char *ambiguity_get_name(enum ambiguity ambiguity)
{
	return ambiguities[ambiguity].name;
}

const char *ambiguity_get_scope(enum ambiguity ambiguity)
{
	return ambiguities[ambiguity].scope;
}

static bool shows_name(const struct netdisc_node *node)
{
	return node_is_switch(node) && (node->mapped_name || *node->description);
}

bool ambiguity_arises(enum ambiguity ambiguity, const struct netdisc_port *port)
{
	const struct netdisc_node *node = port->node;
	bool shows_addresses = node_is_switch(node) ? !port->number : port->peer != NULL;

	if (ambiguity >= AMBIGUITY_VENDOR_ID && port != node->ports)
		return false;
	switch (ambiguity) {
	case AMBIGUITY_SWITCH_LINK:
		return node_is_switch(node) && port->number && !port->peer;
	case AMBIGUITY_ADAPTER_LINK:
		return !node_is_switch(node) && !port->peer;
	case AMBIGUITY_PORT_GUID:
		return shows_addresses && !port->guid;
	case AMBIGUITY_LID:
		return shows_addresses && !port->lid;
	case AMBIGUITY_LMC:
		return shows_addresses && !port->lmc;
	case AMBIGUITY_VENDOR_ID:
		return !node->vendor_id;
	case AMBIGUITY_DEVICE_ID:
		return !node->device_id;
	case AMBIGUITY_ENHANCED_PORT0:
		return node_is_switch(node) && !node->enhanced_port0;
	case AMBIGUITY_DESCRIPTION:
		return !shows_name(node) && !*node->description;
	default:
		return shows_name(node);
	}
}

bool ambiguity_is_known(enum ambiguity ambiguity, const struct netdisc_port *port)
{
	if (ambiguity <= AMBIGUITY_ADAPTER_LINK)
		return port->link != NETDISC_LINK_UNKNOWN;
	if (ambiguity == AMBIGUITY_SWITCH_NAME)
		return !port->node->mapped_name;
	return (ambiguity < AMBIGUITY_VENDOR_ID ? port->known : port->node->known) &
	       ambiguities[ambiguity].detail;
}

void ambiguity_forget(enum ambiguity ambiguity, struct netdisc_port *port)
{
	struct netdisc_node *node = port->node;
	uint32_t *known = ambiguity < AMBIGUITY_VENDOR_ID ? &port->known : &node->known;

	if (ambiguity <= AMBIGUITY_ADAPTER_LINK) {
		netdisc_port_set_unknown(port);
		netdisc_port_set_state(port, 0);
	} else if (ambiguity == AMBIGUITY_SWITCH_NAME) {
		netdisc_node_set_name(node, node->mapped_name ?: node->description);
		netdisc_node_set_description(node, "", 0);
	}
	*known &= ~ambiguities[ambiguity].detail;
}
