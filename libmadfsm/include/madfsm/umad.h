/* SPDX-License-Identifier: BSD-2-Clause */
/* Real InfiniBand ports, through libibumad. */
#pragma once

#include <madfsm/engine.h>

MADFSM_BEGIN_DECLS

enum madfsm_umad_flags {
	/* Send no SMPs, so that a port without QP0, such as a virtual function's, will do. */
	MADFSM_UMAD_NO_SMP = 1 << 0,
	/* Take a port without a link if there is no other. */
	MADFSM_UMAD_ALLOW_DOWN = 1 << 1,
	/* Take an Ethernet (RoCE) port if there is no other. It carries only GMPs with a GRH. */
	MADFSM_UMAD_ALLOW_ETHERNET = 1 << 2,
};

/*
 * Opens an engine on the best InfiniBand port: an active one before one that merely has a link, and then the
 * first by name. A @device other than NULL and a @port other than 0 narrow the choice. An Omni-Path port is
 * taken only if @device names it.
 *
 * Each plane of an XDR port counts as a port of its adapter, with the number that it has on the SMI device.
 * So ("mlx5_0", 2) and ("smi0", 2) both open plane 2. With MADFSM_UMAD_NO_SMP no plane is chosen, because
 * GMPs use the port as a whole. A plane also opens if only its SMI device can be opened. Its GMPs then fail,
 * with -EACCES if the main device is forbidden and with -EPROTONOSUPPORT if it is missing.
 *
 * The caller frees the engine. Fails with
 *
 *   -ENODEV           no such adapter or port, or only Ethernet and Omni-Path ones
 *   -EACCES           no permission for the umad device
 *   -ENOLINK          the port has no link
 *   -EPROTONOSUPPORT  the port has no QP0, or with MADFSM_UMAD_NO_SMP no QP1
 *
 * Opening sends no SMP, because the M_Key is not set yet. So a port whose firmware refuses SMPs does open,
 * and its first SMP fails.
 */
int madfsm_umad_open(const char *device, unsigned port, unsigned flags, struct madfsm_engine **ret,
		     struct madfsm_error *error);

/*
 * Lists the ports that madfsm_umad_open() would try, best first, and returns how many: at least one. The
 * caller releases *@ret with free(). Fails as madfsm_umad_open() does, with -ENODEV or -ENOLINK.
 *
 * An XDR port appears once for each plane, each time with the same GUID. With MADFSM_UMAD_NO_SMP, or while it
 * has no SMI device, it appears only once.
 *
 * No port is opened, so grh_required is not known yet, and the kind says only what sysfs shows.
 */
int madfsm_umad_list(const char *device, unsigned port, unsigned flags, struct madfsm_local_port **ret,
		     struct madfsm_error *error);

/*
 * What madfsm_umad_inspect() found out about a port, or about one plane of it. It comes in an array, so it
 * may gain members only in `reserved`.
 */
struct madfsm_umad_inspection {
	struct madfsm_local_port port;            /* grh_required is known only with QP1 and a LID */
	char smi_device[MADFSM_DEVICE_NAME_SIZE]; /* the device that has a plane's QP0; otherwise empty */
	uint8_t phys_state;                       /* MADFSM_PHYS_STATE_* */
	bool is_default;                          /* madfsm_umad_open() would take this one */
	char reason[128]; /* why it is the default or is not, as in "it has no link" */
	/*
	 * These are 0 if SMPs can be sent on QP0, and GMPs on QP1. Otherwise each is -EPROTONOSUPPORT if the
	 * port lacks that queue pair, -EACCES without permission, -ENODEV without a umad device, or another
	 * error of opening it.
	 */
	int qp0_result, qp1_result;
	struct madfsm_error qp0_error, qp1_error; /* the cause and its remedy; empty where there is none */
	uint64_t reserved[8];
};

/*
 * Reports on every local port that @device and @port allow, usable or not and with an entry for each plane,
 * in madfsm_umad_open()'s order of preference. @flags decide only which port is the default. There may be no
 * default. Each port is opened briefly. One that has a LID is asked for its own ClassPortInfo, to learn
 * whether it requires a GRH. No SMP is sent, so the firmware may refuse SMPs although qp0_result is 0.
 *
 * Returns how many there are: at least one. The caller releases *@ret with free(). Fails with -ENODEV if
 * there is no such adapter or port, or with -ENOMEM.
 */
int madfsm_umad_inspect(const char *device, unsigned port, unsigned flags,
			struct madfsm_umad_inspection **ret, struct madfsm_error *error);

MADFSM_END_DECLS
