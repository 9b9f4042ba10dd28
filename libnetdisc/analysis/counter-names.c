/* SPDX-License-Identifier: BSD-2-Clause */
/* The names of the counters and of their details. */
#include "counters.h"

#include <errno.h>

static const char *const names[] = {
	[NETDISC_COUNTER_SYMBOL_ERRORS] = "SymbolErrorCounter",
	[NETDISC_COUNTER_LINK_ERROR_RECOVERIES] = "LinkErrorRecoveryCounter",
	[NETDISC_COUNTER_LINK_DOWNED] = "LinkDownedCounter",
	[NETDISC_COUNTER_RCV_ERRORS] = "PortRcvErrors",
	[NETDISC_COUNTER_RCV_REMOTE_PHYSICAL_ERRORS] = "PortRcvRemotePhysicalErrors",
	[NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS] = "PortRcvSwitchRelayErrors",
	[NETDISC_COUNTER_XMIT_DISCARDS] = "PortXmitDiscards",
	[NETDISC_COUNTER_XMIT_CONSTRAINT_ERRORS] = "PortXmitConstraintErrors",
	[NETDISC_COUNTER_RCV_CONSTRAINT_ERRORS] = "PortRcvConstraintErrors",
	[NETDISC_COUNTER_LOCAL_LINK_INTEGRITY_ERRORS] = "LocalLinkIntegrityErrors",
	[NETDISC_COUNTER_EXCESSIVE_BUFFER_OVERRUNS] = "ExcessiveBufferOverrunErrors",
	[NETDISC_COUNTER_VL15_DROPPED] = "VL15Dropped",
	[NETDISC_COUNTER_QP1_DROPPED] = "QP1Dropped",
	[NETDISC_COUNTER_XMIT_DATA] = "PortXmitData",
	[NETDISC_COUNTER_RCV_DATA] = "PortRcvData",
	[NETDISC_COUNTER_XMIT_PACKETS] = "PortXmitPkts",
	[NETDISC_COUNTER_RCV_PACKETS] = "PortRcvPkts",
	[NETDISC_COUNTER_XMIT_WAIT] = "PortXmitWait",
};

const char *netdisc_counter_get_name(enum netdisc_counter counter)
{
	return (unsigned)counter < G_N_ELEMENTS(names) ? names[counter] : NULL;
}

bool netdisc_counter_is_error(enum netdisc_counter counter)
{
	return (unsigned)counter <= NETDISC_COUNTER_QP1_DROPPED;
}

static const struct {
	const char *name;
	int counter;
} detail_table[] = {
	[NETDISC_COUNTER_DETAIL_FEC_MODE] = { "FECModeActive", -ENOENT },
	[NETDISC_COUNTER_DETAIL_FEC_CORRECTABLE_BLOCKS] = { "PortFECCorrectableBlockCounter", -ENOENT },
	[NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS] = { "PortFECUncorrectableBlockCounter", -ENOENT },
	[NETDISC_COUNTER_DETAIL_FEC_CORRECTED_SYMBOLS] = { "PortFECCorrectedSymbolCounter", -ENOENT },
	[NETDISC_COUNTER_DETAIL_LOCAL_PHYSICAL_ERRORS] = { "PortLocalPhysicalErrors",
							   NETDISC_COUNTER_RCV_ERRORS },
	[NETDISC_COUNTER_DETAIL_MALFORMED_PACKETS] = { "PortMalformedPacketErrors",
						       NETDISC_COUNTER_RCV_ERRORS },
	[NETDISC_COUNTER_DETAIL_BUFFER_OVERRUNS] = { "PortBufferOverrunErrors", NETDISC_COUNTER_RCV_ERRORS },
	[NETDISC_COUNTER_DETAIL_DLID_MAPPING_ERRORS] = { "PortDLIDMappingErrors",
							 NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS },
	[NETDISC_COUNTER_DETAIL_VL_MAPPING_ERRORS] = { "PortVLMappingErrors",
						       NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS },
	[NETDISC_COUNTER_DETAIL_LOOPING_ERRORS] = { "PortLoopingErrors",
						    NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS },
	[NETDISC_COUNTER_DETAIL_INACTIVE_DISCARDS] = { "PortInactiveDiscards",
						       NETDISC_COUNTER_XMIT_DISCARDS },
	[NETDISC_COUNTER_DETAIL_NEIGHBOR_MTU_DISCARDS] = { "PortNeighborMTUDiscards",
							   NETDISC_COUNTER_XMIT_DISCARDS },
	[NETDISC_COUNTER_DETAIL_LIFETIME_DISCARDS] = { "PortSwLifetimeLimitDiscards",
						       NETDISC_COUNTER_XMIT_DISCARDS },
	[NETDISC_COUNTER_DETAIL_HOQ_LIFETIME_DISCARDS] = { "PortSwHOQLifetimeLimitDiscards",
							   NETDISC_COUNTER_XMIT_DISCARDS },
};

const char *netdisc_counter_detail_get_name(enum netdisc_counter_detail detail)
{
	return (unsigned)detail < G_N_ELEMENTS(detail_table) ? detail_table[detail].name : NULL;
}

int netdisc_counter_detail_get_counter(enum netdisc_counter_detail detail)
{
	return (unsigned)detail < G_N_ELEMENTS(detail_table) ? detail_table[detail].counter : -ENOENT;
}
