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
 * first by name. A @device other than NULL and a @port other than 0 narrow the choice. The caller frees the
 * engine. Fails with
 *
 *   -ENODEV           no such adapter or port, or only Ethernet ones
 *   -EACCES           no permission for the umad device
 *   -ENOLINK          the port has no link
 *   -EPROTONOSUPPORT  the port has no QP0
 */
int madfsm_umad_open(const char *device, unsigned port, unsigned flags, struct madfsm_engine **ret,
		     struct madfsm_error *error);

/*
 * Lists the ports that madfsm_umad_open() would try, best first, and returns how many: at least one. The
 * caller releases *@ret with free(). Fails as madfsm_umad_open() does, with -ENODEV or -ENOLINK.
 */
int madfsm_umad_list(const char *device, unsigned port, unsigned flags, struct madfsm_local_port **ret,
		     struct madfsm_error *error);

MADFSM_END_DECLS
