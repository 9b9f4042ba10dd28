/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A mock host, which takes the place of libibumad and of libmadfsm/umad/sysfs.c. It opens no device.
 * Reading the real sysfs, and the kernel's real answers, are tested in tests/kernel.
 */
#pragma once

#include <madfsm/umad.h>

#include <errno.h>
#include <glib.h>
#include <infiniband/umad.h>

enum { HOST_MOST_PORTS = 12, HOST_P_KEYS = 128, HOST_LID = 3, HOST_MANAGER = 7 };

#define HOST_PREFIX 0xfec0000000000001U

/* Members left zero make an active InfiniBand port 1 with a GUID of its own. */
struct host_port {
	const char *device;
	int number;
	enum madfsm_local_port_kind kind; /* as far as sysfs shows it */
	unsigned state, phys_state;
	uint64_t guid;
	uint16_t p_keys[HOST_P_KEYS];
	uint64_t m_key;
	int open_errno;
	bool no_qp0, smi_only, sm_disabled, grh_required, refuses_smps, unreadable, is_switch;
	bool has_xdr_rate, no_lid;

	unsigned sends, m_key_violations;
	ib_mad_addr_t last_address;
};

/* Unless it is silent, the fabric echoes each request at once. */
extern struct host {
	struct host_port ports[HOST_MOST_PORTS + 1]; /* those of one device are neighbours */
	bool no_module, removed;
	size_t answer_size; /* or 0 for one MAD. Each byte past the first MAD is its offset's lowest */
	unsigned refusals;  /* how many of the next sends fail with EINVAL, whatever their address */
	unsigned open_files, registrations, queries;
	unsigned held_back; /* sends beyond what a new kernel lets one agent await */
	unsigned brief_sends;
	bool silent;
} host;

/* The two devices of an XDR adapter: its main port, and a port for each plane. */
#define XDR_PORT(device, port_guid)                                                                          \
	{                                                                                                    \
		device, .guid = (port_guid), .no_qp0 = true, .sm_disabled = true, .has_xdr_rate = true       \
	}
#define XDR_PLANE(device, number, port_guid)                                                                 \
	{                                                                                                    \
		device, number, .guid = (port_guid), .smi_only = true                                        \
	}

/* Returns NULL if there is no such port. */
struct host_port *host_find(const char *device, int number);

/* These assert that the engine opens, and that freeing it closes every file. */
struct madfsm_engine *host_open(const char *device, unsigned port, unsigned flags);
void host_close(struct madfsm_engine *engine);

/* Makes one request, and returns its error. host_get_message() then has that in words. */
int host_call(struct madfsm_engine *engine, const struct madfsm_request *request);
const char *host_get_message(void);

struct madfsm_local_port host_get_port(struct madfsm_engine *engine);
