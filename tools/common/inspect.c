/* SPDX-License-Identifier: BSD-2-Clause */
/* Reports on the local ports, real or simulated. */
#include "state.h"

#include <errno.h>

/* A simulated port shows that it lacks QP0 only by refusing to send an SMP. */
static void inspect_simulated(struct madfsm_engine *engine, struct madfsm_umad_inspection *report)
{
	const struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
						.attribute = MADFSM_ATTR_NODE_INFO };
	struct madfsm_reply *reply = NULL;

	if (madfsm_engine_get_port(engine, &report->port) < 0) {
		g_strlcpy(report->port.device, "sim", sizeof report->port.device);
		report->qp0_result = madfsm_error_set(&report->qp0_error, -ENODEV,
						      "the simulated device has been removed");
		report->qp1_result = report->qp0_result;
		report->qp1_error = report->qp0_error;
		return;
	}
	madfsm_engine_set_option(engine, MADFSM_OPTION_COOL_DOWN_MS, 0);
	if (madfsm_engine_call(engine, &request, &reply) == -EPROTONOSUPPORT)
		report->qp0_result =
			madfsm_error_set(&report->qp0_error, -EPROTONOSUPPORT,
					 "the simulated port has no QP0, so it cannot send SMPs");
	madfsm_reply_free(reply);
	madfsm_engine_reopen(engine, NULL); /* a port that has hung fails the engine */
}

/*
 * Reports on the chosen plane of the best adapter that has it. An ordinary port of that number will not do.
 */
static int inspect_plane(const struct cli_state *state, struct madfsm_umad_inspection **ret,
			 struct madfsm_error *error)
{
	g_autofree struct madfsm_umad_inspection *all = NULL;
	const int count = madfsm_umad_inspect(state->device, 0, 0, &all, error);

	if (count < 0)
		return count;
	for (int i = 0; i < count; i++)
		if (all[i].port.plane == state->plane)
			return madfsm_umad_inspect(all[i].port.device, all[i].port.number, 0, ret, error);
	return madfsm_error_set(error, -ENODEV,
				"%s has no plane %u; without --plane, the ports and their planes are listed",
				state->device ?: "this host", (unsigned)state->plane);
}

int cli_inspect_ports(struct cli *cli, struct madfsm_umad_inspection **ret, struct madfsm_error *error)
{
	const struct cli_state *state = cli->state;

	if (state->plane)
		return inspect_plane(state, ret, error);
	if (!state->sim_source)
		return madfsm_umad_inspect(state->device, (unsigned)state->port,
					   state->is_via_sa ? MADFSM_UMAD_NO_SMP : 0, ret, error);

	const GPtrArray *engines = cli_open_all(cli);
	if (!engines)
		return madfsm_error_set(error, -ENODEV, "%s", "");

	struct madfsm_umad_inspection *reports = *ret = g_new0(struct madfsm_umad_inspection, engines->len);
	for (unsigned i = 0; i < engines->len; i++) {
		inspect_simulated(engines->pdata[i], &reports[i]);
		reports[i].is_default = i == 0;
		g_strlcpy(reports[i].reason,
			  i ? "the simulation starts at another port" : "the simulation starts there",
			  sizeof reports[i].reason);
	}
	return (int)engines->len;
}
