/* SPDX-License-Identifier: BSD-2-Clause */
/* The fabrics behind the ports or planes of one adapter. */
#include "adapter.h"

#include <netdisc/builder.h>

#include <err.h>

/* A switch behind port N has the GUID of its model, plus N - 1 in a byte that the generated shapes leave 0.
 */
enum { SWITCH_GUID_SHIFT = 24 };

static bool is_switch(const struct netdisc_node *node)
{
	return netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;
}

static uint64_t get_guid(const struct netdisc_node *model, struct wiring wiring)
{
	return netdisc_node_get_guid(model) +
	       (is_switch(model) ? (wiring.port - 1ULL) << SWITCH_GUID_SHIFT : 0);
}

static void add_node(struct netdisc_builder *builder, const struct netdisc_node *model, struct wiring wiring)
{
	const char *description = netdisc_node_get_description(model) ?: "";
	unsigned n_ports = is_switch(model) ? netdisc_node_count_ports(model) : wiring.n_ports;
	uint64_t guid = get_guid(model, wiring);
	struct netdisc_node *node;

	if (!is_switch(model) && netdisc_node_count_ports(model) > 1)
		errx(2, "--ports and --planes need a fabric of one-port adapters, unlike %s", description);
	if (netdisc_builder_add_node(builder, guid, netdisc_node_get_type(model), n_ports, &node) < 0)
		errx(2, "the GUID that %s would have behind port %u is taken", description, wiring.port);
	netdisc_node_set_description(node, description, strlen(description));
	netdisc_node_set_vendor_id(node, (uint32_t)MAX(netdisc_node_get_vendor_id(model), 0));
	netdisc_node_set_device_id(node, (uint16_t)MAX(netdisc_node_get_device_id(model), 0));
	netdisc_node_set_system_guid(node, guid);
	if (is_switch(model))
		netdisc_node_set_enhanced_port0(node, false);
	for (unsigned number = 1; number <= n_ports; number++) {
		struct netdisc_port *port = netdisc_node_edit_port(node, number);

		netdisc_port_set_down(port);
		netdisc_port_set_guid(port, is_switch(model) ? guid : guid + (wiring.planes ? 1 : number));
	}
}

static struct netdisc_port *edit_counterpart(struct netdisc_builder *builder,
					     const struct netdisc_port *model, struct wiring wiring)
{
	const struct netdisc_node *node = netdisc_port_get_node(model);

	return netdisc_node_edit_port(netdisc_builder_edit_node(builder, get_guid(node, wiring)),
				      is_switch(node) ? netdisc_port_get_number(model) : wiring.port);
}

static void add_cable_end(struct netdisc_builder *builder, const struct netdisc_port *model,
			  struct wiring wiring)
{
	struct netdisc_port *port = edit_counterpart(builder, model, wiring);

	netdisc_port_connect(port, edit_counterpart(builder, netdisc_port_get_peer(model), wiring));
	netdisc_port_set_lid(port, (uint16_t)MAX(netdisc_port_get_lid(model), 0));
	netdisc_port_set_lmc(port, (uint8_t)MAX(netdisc_port_get_lmc(model), 0));
	netdisc_port_set_state(port, MADFSM_PORT_STATE_ACTIVE);
	netdisc_port_set_width(port, wiring.planes ? 1 : netdisc_port_get_width(model));
	netdisc_port_set_speed(port, wiring.planes ? NETDISC_SPEED_XDR : netdisc_port_get_speed(model));
}

struct netdisc_fabric *make_fabric_for_port(const struct netdisc_fabric *model, struct wiring wiring)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	size_t n_nodes = netdisc_fabric_count_nodes(model);

	for (size_t i = 0; i < n_nodes; i++)
		add_node(builder, netdisc_fabric_get_node(model, i), wiring);
	for (size_t i = 0; i < n_nodes; i++) {
		const struct netdisc_node *node = netdisc_fabric_get_node(model, i);

		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++)
			if (netdisc_port_get_peer(netdisc_node_get_port(node, number)))
				add_cable_end(builder, netdisc_node_get_port(node, number), wiring);
	}
	return netdisc_builder_finish(builder);
}
