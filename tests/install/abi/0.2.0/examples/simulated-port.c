/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Link this file into a program to run it without an adapter. It takes the place of libmadfsm's
 * madfsm_umad_open(), and opens a simulated fabric instead. The variables SIM and FAULT mean what the options
 * --sim and --fault of netdisc mean.
 *
 *   cc poll-loop.c simulated-port.c $(pkg-config --cflags --libs netdisc-sim)
 *   SIM=fattree:36:2 FAULT='manager none' ./a.out 5
 */
#include <madfsm/umad.h>
#include <netdisc/sim.h>

#include <stdlib.h>

int madfsm_umad_open(const char *device, unsigned port, unsigned flags, struct madfsm_engine **ret,
		     struct madfsm_error *error)
{
	const char *source = getenv("SIM"), *faults = getenv("FAULT");
	struct netdisc_fabric *fabric;

	(void)device;
	(void)flags;
	int r = netdisc_sim_load(source ? source : "fattree:8:2", &fabric, error);
	if (r < 0)
		return r;

	struct netdisc_sim *sim = netdisc_sim_new(fabric);
	r = netdisc_sim_apply(sim, faults ? faults : "", error);
	if (r >= 0)
		r = netdisc_sim_open(sim, 0, port, ret, error);
	netdisc_sim_free(sim); /* The engine keeps the simulator alive. */
	netdisc_fabric_unref(fabric);
	return r;
}
