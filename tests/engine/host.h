/* SPDX-License-Identifier: BSD-2-Clause */
/* A mock libibumad: a host's adapters, and the kernel behind them. It opens no device. */
#pragma once

#include "umad-new.h"

#include <madfsm/umad.h>

#include <errno.h>
#include <glib.h>

enum { HOST_MOST_PORTS = 6, HOST_P_KEYS = 4, HOST_MANAGER = 7 };

/* Members left zero make an active InfiniBand port 1 with a GUID of its own. */
struct host_port {
	const char *device;
	int number;
	const char *link_layer;
	unsigned state, phys_state;
	uint64_t guid;
	uint16_t p_keys[HOST_P_KEYS];
	int open_errno;
	bool no_qp0, smi_only, unreadable, is_switch;

	unsigned sends;
	ib_mad_addr_t last_address;
};

/* Unless it is silent, the fabric echoes each request at once. */
extern struct host {
	struct host_port ports[HOST_MOST_PORTS + 1]; /* those of one device are neighbours */
	bool no_module, removed;
	size_t answer_size; /* or 0 for one MAD. Each byte past the first MAD is its offset's lowest */
	unsigned open_files, registrations;
	unsigned held_back; /* sends beyond what a new kernel lets one agent await */
	unsigned brief_sends;
	bool silent;
} host;

int host_get_number(const struct host_port *port);

/* Number 0 is the device's first port. NULL if it cannot be read. */
struct host_port *host_find(const char *device, int number);
