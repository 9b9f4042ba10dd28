/* SPDX-License-Identifier: BSD-2-Clause */
/* The constants of ibnetdiscover's cache file. */
#pragma once

#include "bytes.h"
#include "formats.h"

#define CACHE_MAGIC "\x2b\x83\xe7\x8f"

/* The file must name one of its nodes as the origin. This many hops say that it is not the true one. */
#define CACHE_NO_ORIGIN_HOPS UINT32_MAX

enum {
	CACHE_NO_PORT_GUID =
		0xff, /* as a PortInfo's LocalPortNum: the node's GUID stands in for the port's */
	CACHE_MADE_UP_FDR10 = 0xf, /* as the enabled speeds of a PortInfo that was made up */
	CACHE_VERSION = 1,
	CACHE_ATTRIBUTE_BYTES = 64,
	CACHE_NODE_BYTES = 207, /* without the keys of its ports */
	CACHE_PORT_BYTES = 95,
};
