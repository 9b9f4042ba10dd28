/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A node's firmware: its version, its PSID, and how long it has been running. A scan does not read these, but
 * <netdisc/firmware-query.h> does.
 */
#pragma once

#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

/*
 * These return the version, such as "31.2012.1024", and the PSID, which names the board and its
 * configuration. Each is untrusted text that belongs to the node, or NULL if it is not known.
 */
const char *netdisc_node_get_firmware_version(const struct netdisc_node *node);
const char *netdisc_node_get_psid(const struct netdisc_node *node);

/*
 * Returns the seconds since the device started, or -ENODATA. The uptime is true at the fabric's time only, so
 * it does not count in equality, and a merge with a fabric of another time drops it.
 */
int64_t netdisc_node_get_uptime_s(const struct netdisc_node *node);

enum { NETDISC_UPTIME_TEXT_SIZE = 16 };

/*
 * Writes the uptime in its two largest units, such as "16d 1h" or "45s", and returns @text. Returns NULL if
 * the uptime is not known.
 */
char *netdisc_node_format_uptime(const struct netdisc_node *node, char text[NETDISC_UPTIME_TEXT_SIZE]);

/* Whether any node has a firmware version. */
bool netdisc_fabric_has_firmware(const struct netdisc_fabric *fabric);

/*
 * Whether the node is one that can be asked for its firmware: a device with Mellanox's vendor ID, other than
 * an aggregation node.
 */
bool netdisc_node_can_report_firmware(const struct netdisc_node *node);

/*
 * Warns of each node whose version is not the most common one among the devices with its device ID and PSID.
 * In a tie, the newest version is taken as the usual one. A node is left out if its version, device ID or
 * PSID is not known.
 *
 * The firmware is taken from the nodes with the same GUIDs in @firmware, or from the findings' own fabric if
 * that is NULL.
 */
void netdisc_check_firmware(struct netdisc_findings *findings, const struct netdisc_fabric *firmware);

/*
 * These set the firmware of a node that is being built: see <netdisc/builder.h>. A device fills what it does
 * not report with zeros, so the version 0.0.0, an empty PSID and an uptime of 0 change nothing. The PSID is
 * up to 16 bytes, as far as the first NUL.
 */
void netdisc_node_set_firmware_version(struct netdisc_node *node, uint32_t major, uint32_t minor,
				       uint32_t subminor);
void netdisc_node_set_psid(struct netdisc_node *node, const void *bytes, size_t length);
void netdisc_node_set_uptime_s(struct netdisc_node *node, uint32_t uptime_s);

MADFSM_END_DECLS
