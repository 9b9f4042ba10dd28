/* SPDX-License-Identifier: BSD-2-Clause */
/* A node's details. */
#include "field.h"

#include <errno.h>

/* Every new node gets this name first, and snprintf() would slow the loading of a snapshot. */
static char *dup_guid_name(const struct netdisc_node *node)
{
	char *name = g_malloc(sizeof "0x0123456789abcdef");
	char *at = stpcpy(name, "0x");

	for (int shift = 60; shift >= 0; shift -= 4)
		*at++ = "0123456789abcdef"[node->guid >> shift & 0xf];
	*at = '\0';
	return name;
}

void node_release_name(struct netdisc_node *node)
{
	if (node->name != node->description)
		g_free(node->name);
}

void node_update_name(struct netdisc_node *node)
{
	char safe[DESCRIPTION_SIZE + 1];

	node_release_name(node);
	if (!*g_strstrip(madfsm_text_clean(node->description, DESCRIPTION_SIZE, safe)))
		node->name = dup_guid_name(node);
	else
		node->name = strcmp(safe, node->description) == 0 ? node->description : g_strdup(safe);
}

struct netdisc_node *node_new(uint64_t guid, enum netdisc_node_type type, unsigned n_ports)
{
	bool has_port0 = type == NETDISC_NODE_SWITCH;
	struct netdisc_node *node = g_malloc0(sizeof *node + (n_ports + has_port0) * sizeof node->ports[0]);
	uint8_t number = !has_port0;

	node->guid = guid;
	node->type = (uint8_t)type;
	node->n_ports = (uint8_t)n_ports;
	node->name = dup_guid_name(node);
	FOR_EACH_PORT(port, node) {
		port->node = node;
		port->number = number++;
	}
	return node;
}

void node_free(struct netdisc_node *node)
{
	FOR_EACH_PORT(port, node)
		fields_release(port_fields, port);
	fields_release(node_fields, node);
	node_release_name(node);
	g_free(node->mapped_name);
	g_free(node);
}

size_t netdisc_node_get_index(const struct netdisc_node *node)
{
	return node->index;
}

uint64_t netdisc_node_get_guid(const struct netdisc_node *node)
{
	return node->guid;
}

enum netdisc_node_type netdisc_node_get_type(const struct netdisc_node *node)
{
	return node->type;
}

const char *netdisc_node_get_name(const struct netdisc_node *node)
{
	return node->mapped_name ?: node->name;
}

void netdisc_node_set_name(struct netdisc_node *node, const char *name)
{
	char *clean =
		name && *name ? madfsm_text_clean(name, strlen(name), g_malloc(strlen(name) + 1)) : NULL;

	g_free(node->mapped_name);
	node->mapped_name = clean;
}

const char *netdisc_node_get_description(const struct netdisc_node *node)
{
	return node->known & NODE_DESCRIPTION ? node->description : NULL;
}

void netdisc_node_set_description(struct netdisc_node *node, const void *bytes, size_t length)
{
	const struct netdisc_field_value value = { 0, bytes,
						   strnlen(bytes, MIN(length, (size_t)DESCRIPTION_SIZE)) };

	field_set(&node_fields[NODE_DESCRIPTION_INDEX], node, &value);
}

int netdisc_node_get_vendor_id(const struct netdisc_node *node)
{
	return node->known & NODE_VENDOR_ID ? (int)node->vendor_id : -ENODATA;
}

void netdisc_node_set_vendor_id(struct netdisc_node *node, uint32_t vendor_id)
{
	node->vendor_id = vendor_id & 0xffffff;
	node->known |= NODE_VENDOR_ID;
}

int netdisc_node_get_device_id(const struct netdisc_node *node)
{
	return node->known & NODE_DEVICE_ID ? node->device_id : -ENODATA;
}

void netdisc_node_set_device_id(struct netdisc_node *node, uint16_t device_id)
{
	node->device_id = device_id;
	node->known |= NODE_DEVICE_ID;
}

int netdisc_node_get_system_guid(const struct netdisc_node *node, uint64_t *ret)
{
	if (!(node->known & NODE_SYSTEM_GUID))
		return -ENODATA;
	*ret = node->system_guid;
	return 0;
}

void netdisc_node_set_system_guid(struct netdisc_node *node, uint64_t guid)
{
	node->system_guid = guid;
	node->known |= NODE_SYSTEM_GUID;
}

int netdisc_node_get_enhanced_port0(const struct netdisc_node *node)
{
	return node->known & NODE_ENHANCED_PORT0 ? node->enhanced_port0 : -ENODATA;
}

void netdisc_node_set_enhanced_port0(struct netdisc_node *node, bool enhanced)
{
	node->enhanced_port0 = enhanced;
	node->known |= NODE_ENHANCED_PORT0;
}

const struct madfsm_node_info *netdisc_node_get_info(const struct netdisc_node *node)
{
	return node->known & NODE_INFO ? &node->info : NULL;
}

void netdisc_node_set_info(struct netdisc_node *node, const struct madfsm_node_info *info)
{
	field_set(&node_fields[NODE_INFO_INDEX], node,
		  &(struct netdisc_field_value){ 0, info, sizeof *info });
	fields_decode(node_fields, fields_held_by(node_fields, NODE_INFO), node);
}

const struct madfsm_switch_info *netdisc_node_get_switch_info(const struct netdisc_node *node)
{
	return node->known & NODE_SWITCH_INFO ? &node->switch_info : NULL;
}

void netdisc_node_set_switch_info(struct netdisc_node *node, const struct madfsm_switch_info *info)
{
	field_set(&node_fields[NODE_SWITCH_INFO_INDEX], node,
		  &(struct netdisc_field_value){ 0, info, sizeof *info });
	fields_decode(node_fields, fields_held_by(node_fields, NODE_SWITCH_INFO), node);
}

unsigned netdisc_node_count_ports(const struct netdisc_node *node)
{
	return node->n_ports;
}

const struct netdisc_port *netdisc_node_get_port(const struct netdisc_node *node, unsigned number)
{
	unsigned slot = number - !node_is_switch(node);

	return slot < node_count_slots(node) ? &node->ports[slot] : NULL;
}

struct netdisc_port *netdisc_node_edit_port(struct netdisc_node *node, unsigned number)
{
	return (struct netdisc_port *)netdisc_node_get_port(node, number);
}
