/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes ibnetdiscover's topology text, byte for byte. */
#include "attributes.h"
#include "formats.h"
#include "put.h"
#include "text-notes.h"

#include <netdisc/text.h>

struct style {
	unsigned flags, chassis;
	const char *prefix;
};

static void put_id(FILE *stream, const struct netdisc_node *node)
{
	put_text(stream, "\"");
	put_hex(stream, node_words[node->type].id, node->guid, GUID_DIGITS);
	put_text(stream, "\"");
}

static void put_addresses(FILE *stream, const struct netdisc_port *base)
{
	put_decimal(stream, " lid ", base->lid, 0);
	put_decimal(stream, " lmc ", base->lmc, 0);
}

static void put_node_line(FILE *stream, const struct netdisc_node *node, const char *prefix)
{
	put_text(stream, prefix);
	put_text(stream, node_words[node->type].header);
	put_decimal(stream, "\t", node->n_ports, 0);
	put_text(stream, " ");
	put_id(stream, node);
	put_text(stream, "\t\t# \"");
	if (node_is_switch(node)) {
		put_name(stream, node);
		put_text(stream, node->enhanced_port0 ? "\" enhanced port 0" : "\" base port 0");
		put_addresses(stream, node->ports);
	} else {
		put_description(stream, node);
		put_text(stream, "\"");
	}
	put_text(stream, "\n");
}

/* Begins a new line with the key and value. The line is left open, and whatever follows ends it. */
static void put_key(FILE *stream, const char *prefix, const char *key, uint64_t value)
{
	put_text(stream, "\n");
	put_text(stream, prefix);
	put_text(stream, key);
	put_hex(stream, "=0x", value, 0);
}

static void put_ids(FILE *stream, const struct netdisc_node *node, struct style style)
{
	put_key(stream, style.prefix, "vendid", node->vendor_id);
	put_key(stream, style.prefix, "devid", node->device_id);
	if (node->system_guid)
		put_key(stream, style.prefix, "sysimgguid", node->system_guid);
	if (style.chassis)
		put_decimal(stream, node->system_guid ? "\t\t# Chassis " : "\n\t\t# Chassis ", style.chassis,
			    0);
	put_key(stream, style.prefix, node_words[node->type].guid_key, node->guid);
	if (node_is_switch(node)) {
		put_hex(stream, "(", node->ports->guid, 0);
		put_text(stream, style.flags & NETDISC_TEXT_GROUPED ? ")\t# " : ")");
	}
	put_text(stream, "\n");
}

static void put_port_guid(FILE *stream, const char *before, const struct netdisc_port *port)
{
	if (node_is_switch(port->node))
		return;
	put_hex(stream, before, port->guid, 0);
	put_text(stream, ") ");
}

static void put_codes(FILE *stream, const struct netdisc_port *port)
{
	struct madfsm_port_info info = netdisc_port_make_info(port);

	put_decimal(stream, " s=", madfsm_port_info_get_link_speed_active(&info), 0);
	put_decimal(stream, " w=", madfsm_port_info_get_link_width_active(&info), 0);
	put_decimal(stream, " v=", madfsm_port_info_get_vl_cap(&info), 0);
}

static void put_port_line(FILE *stream, const struct netdisc_port *port, struct style style)
{
	const struct netdisc_port *peer = port->peer;

	if (!peer)
		return;
	put_text(stream, style.prefix);
	put_decimal(stream, "[", port->number, 0);
	put_text(stream, "]");
	put_port_guid(stream, "(", port);
	put_text(stream, "\t");
	put_id(stream, peer->node);
	put_decimal(stream, "[", peer->number, 0);
	put_text(stream, "]");
	put_port_guid(stream, node_is_switch(port->node) ? "(" : " (", peer);

	put_text(stream, "\t\t#");
	if (!node_is_switch(port->node))
		put_addresses(stream, port);
	put_text(stream, " \"");
	put_name(stream, peer->node);
	put_decimal(stream, "\" lid ", port_get_base(peer)->lid, 0);
	put_text(stream, " ");
	put_rate(stream, port->width, "", port->speed);
	if (style.flags & NETDISC_TEXT_FULL)
		put_codes(stream, port);
	put_text(stream, "\n");
}

void netdisc_text_write_record(const struct netdisc_node *node, unsigned flags, FILE *stream)
{
	struct style style = { .flags = flags, .prefix = "" };

	flockfile(stream);
	put_ids(stream, node, style);
	put_node_line(stream, node, style.prefix);
	FOR_EACH_PORT(port, node)
		put_port_line(stream, port, style);
	funlockfile(stream);
}

void netdisc_text_write_ids(const struct netdisc_node *node, unsigned flags, unsigned chassis,
			    const char *prefix, FILE *stream)
{
	flockfile(stream);
	put_ids(stream, node, (struct style){ flags, chassis, prefix ?: "" });
	funlockfile(stream);
}

void netdisc_text_write_node_line(const struct netdisc_node *node, const char *prefix, FILE *stream)
{
	flockfile(stream);
	put_node_line(stream, node, prefix ?: "");
	funlockfile(stream);
}

void netdisc_text_write_port_line(const struct netdisc_port *port, unsigned flags, const char *prefix,
				  FILE *stream)
{
	flockfile(stream);
	put_port_line(stream, port, (struct style){ .flags = flags, .prefix = prefix ?: "" });
	funlockfile(stream);
}

void netdisc_text_write_list_line(const struct netdisc_node *node, FILE *stream)
{
	char description[DESCRIPTION_SIZE + 1];

	fprintf(stream, "%s\t : " GUID_FORMAT " ports %u devid 0x%x vendid 0x%x \"%s\"\n",
		node_words[node->type].list, node->guid, node->n_ports, node->device_id, node->vendor_id,
		node->mapped_name ?: node_show_description(node, description));
}

void text_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	static const enum netdisc_node_type order[] = { NETDISC_NODE_SWITCH, NETDISC_NODE_CA,
							NETDISC_NODE_ROUTER };
	g_autoptr(GPtrArray) nodes = g_ptr_array_sized_new(fabric->nodes->len);

	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		FOR_EACH_NODE(node, fabric)
			if (node->type == order[i])
				g_ptr_array_add(nodes, (void *)node);

	notes_write(fabric, nodes->len ? nodes->pdata[nodes->len - 1] : NULL, stream);
	for (unsigned i = 0; i < nodes->len; i++)
		netdisc_text_write_record(nodes->pdata[i], 0, stream);
}
