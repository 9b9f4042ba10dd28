/* SPDX-License-Identifier: BSD-2-Clause */
/* Somebody else's program, which calls into three of the libraries. */
#include <netdisc/scan.h>
#include <netdisc/sim.h>

#include <stdio.h>

static int scan(const struct netdisc_fabric *served, struct netdisc_fabric **ret, struct madfsm_error *error)
{
	struct netdisc_sim *sim = netdisc_sim_new(served);
	struct madfsm_engine *engine = NULL;
	int r = netdisc_sim_open(sim, 0, 0, &engine, error);

	if (r >= 0)
		r = netdisc_scan_run(engine, NULL, NULL, ret, error);
	madfsm_engine_free(engine);
	netdisc_sim_free(sim);
	return r;
}

int main(void)
{
	struct netdisc_fabric *served = NULL, *seen = NULL;
	struct madfsm_error error;
	bool failed = netdisc_sim_load("fattree:8:2", &served, &error) < 0 || scan(served, &seen, &error) < 0;

	if (failed)
		fprintf(stderr, "%s\n", error.message);
	else
		printf("%zu nodes\n", netdisc_fabric_count_nodes(seen));
	netdisc_fabric_unref(seen);
	netdisc_fabric_unref(served);
	return failed;
}
