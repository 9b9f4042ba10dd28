/* SPDX-License-Identifier: BSD-2-Clause */
/* The snapshot's constants. docs/formats.md gives the layout, which never changes within a version. */
#pragma once

#include "bytes.h"
#include "formats.h"

#include <zlib.h>

#define SNAPSHOT_MAGIC "\x89NDSNAP\n"

enum {
	SNAPSHOT_VERSION = 1,
	SNAPSHOT_SIZE_OFFSET = 12,
	SNAPSHOT_NODE_NAME = 1 << 7,      /* beside enum node_detail */
	SNAPSHOT_PORT_MLNX_INFO = 1 << 7, /* beside enum port_detail */
	SNAPSHOT_SAME_INFO = 1 << 7,      /* beside enum netdisc_link: the PortInfo is the one stored last */
};

/* A file holds these values as they are. */
_Static_assert(NODE_DESCRIPTION == 1 && NODE_VENDOR_ID == 2 && NODE_DEVICE_ID == 4 && NODE_SYSTEM_GUID == 8 &&
		       NODE_ENHANCED_PORT0 == 16 && NODE_INFO == 32 && NODE_SWITCH_INFO == 64,
	       "a node's details");
_Static_assert(PORT_GUID == 1 && PORT_LID == 2 && PORT_LMC == 4 && PORT_STATE == 8 && PORT_WIDTH == 16 &&
		       PORT_SPEED == 32 && PORT_INFO == 64,
	       "a port's details");
_Static_assert(sizeof(struct madfsm_node_info) == 40 && sizeof(struct madfsm_switch_info) == 20 &&
		       sizeof(struct madfsm_port_info) == 64 &&
		       sizeof(struct madfsm_mlnx_ext_port_info) == 64,
	       "the attributes' sizes");

static inline uint32_t snapshot_checksum(const char *bytes, size_t size)
{
	return (uint32_t)crc32_z(0, (const Bytef *)bytes, size);
}
