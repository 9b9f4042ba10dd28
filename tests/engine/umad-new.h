/* SPDX-License-Identifier: BSD-2-Clause */
/* What rdma-core 53 and 56 added to libibumad, for building their users against an older one. */
#pragma once

#include <infiniband/umad.h>

#ifdef LACK_UMAD_OPEN_SMI_PORT
int umad_open_smi_port(const char *ca_name, int portnum);
#endif

#ifdef LACK_UMAD_GET_SMI_GSI_PAIRS
struct umad_ca_pair {
	char smi_name[UMAD_CA_NAME_LEN];
	uint32_t smi_preferred_port;
	char gsi_name[UMAD_CA_NAME_LEN];
	uint32_t gsi_preferred_port;
};

int umad_get_smi_gsi_pairs(struct umad_ca_pair cas[], size_t max);
#endif
