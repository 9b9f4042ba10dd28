/* SPDX-License-Identifier: BSD-2-Clause */
/* A node's firmware version, PSID and uptime. */
#include <netdisc/firmware.h>

#include "field.h"

#include <netdisc/names.h>

#include <errno.h>
#include <inttypes.h>

enum { MELLANOX = 0x2c9 };

const char *netdisc_node_get_firmware_version(const struct netdisc_node *node)
{
	return node->known & NODE_FIRMWARE_VERSION ? node->firmware_version : NULL;
}

void netdisc_node_set_firmware_version(struct netdisc_node *node, uint32_t major, uint32_t minor,
				       uint32_t subminor)
{
	char text[FIRMWARE_VERSION_SIZE + 1];

	if (!major && !minor && !subminor)
		return;
	g_snprintf(text, sizeof text, "%" PRIu32 ".%" PRIu32 ".%" PRIu32, major, minor, subminor);
	field_set(&node_fields[NODE_FIRMWARE_VERSION_INDEX], node,
		  &(struct netdisc_field_value){ 0, text, strlen(text) });
}

const char *netdisc_node_get_psid(const struct netdisc_node *node)
{
	return node->known & NODE_PSID ? node->psid : NULL;
}

void netdisc_node_set_psid(struct netdisc_node *node, const void *bytes, size_t length)
{
	const struct netdisc_field_value value = { 0, bytes, strnlen(bytes, MIN(length, (size_t)PSID_SIZE)) };

	if (value.size)
		field_set(&node_fields[NODE_PSID_INDEX], node, &value);
}

int64_t netdisc_node_get_uptime_s(const struct netdisc_node *node)
{
	return node->known & NODE_UPTIME ? (int64_t)node->uptime_s : -ENODATA;
}

char *netdisc_node_format_uptime(const struct netdisc_node *node, char text[NETDISC_UPTIME_TEXT_SIZE])
{
	const unsigned seconds = node->uptime_s, minutes = seconds / 60, hours = minutes / 60,
		       days = hours / 24;

	if (!(node->known & NODE_UPTIME))
		return NULL;
	if (days)
		g_snprintf(text, NETDISC_UPTIME_TEXT_SIZE, "%ud %uh", days, hours % 24);
	else if (hours)
		g_snprintf(text, NETDISC_UPTIME_TEXT_SIZE, "%uh %um", hours, minutes % 60);
	else if (minutes)
		g_snprintf(text, NETDISC_UPTIME_TEXT_SIZE, "%um %us", minutes, seconds % 60);
	else
		g_snprintf(text, NETDISC_UPTIME_TEXT_SIZE, "%us", seconds);
	return text;
}

void netdisc_node_set_uptime_s(struct netdisc_node *node, uint32_t uptime_s)
{
	if (uptime_s)
		field_set_number(&node_fields[NODE_UPTIME_INDEX], node, uptime_s);
}

bool netdisc_node_can_report_firmware(const struct netdisc_node *node)
{
	return netdisc_node_get_vendor_id(node) == MELLANOX && !netdisc_node_is_aggregation_node(node);
}

bool netdisc_fabric_has_firmware(const struct netdisc_fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		if (node->known & NODE_FIRMWARE_VERSION)
			return true;
	return false;
}
