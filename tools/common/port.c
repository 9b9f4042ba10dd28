/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens engines on real or simulated ports, as the options ask. */
#include "state.h"

#include <madfsm/umad.h>

#include <errno.h>

static bool report(int result, const struct madfsm_error *error)
{
	if (result < 0)
		cli_warn("%s", error->message);
	return result >= 0;
}

enum cli_status cli_report_failure(const struct cli *cli, int error, const char *cause)
{
	/* The same error stands for a missing QP1, which the SA needs too. */
	const bool lacks_qp0 = error == -EPROTONOSUPPORT && !strstr(cause, "QP1");

	cli_warn("%s", cause);
	if (lacks_qp0 && cli->command && cli->command->groups & CLI_VIA)
		cli_warn("add --via sa to read the fabric from the subnet manager, which needs no QP0");
	else if (lacks_qp0)
		cli_warn(
			"'netdisc discover --via sa' reads the fabric from the subnet manager, which needs no QP0");
	else if (error == -ETIMEDOUT)
		cli_warn("'netdisc doctor' tells a silent manager from a local port that has hung");
	return STATUS_FAILED;
}

static bool report_umad(const struct cli *cli, int result, const struct madfsm_error *error)
{
	if (result < 0)
		cli_report_failure(cli, result, error->message);
	if (result == -ENODEV)
		cli_warn("to try it without hardware, add --sim fattree:8:2");
	return result >= 0;
}

static void adopt(struct cli_state *state, struct madfsm_engine *engine)
{
	if (state->timeout_ms)
		madfsm_engine_set_option(engine, MADFSM_OPTION_TIMEOUT_MS, state->timeout_ms);
	madfsm_engine_set_option(engine, MADFSM_OPTION_SMP_WINDOW, state->window);
	madfsm_engine_set_option(engine, MADFSM_OPTION_GMP_WINDOW, state->window);
	madfsm_engine_set_option(engine, MADFSM_OPTION_M_KEY, state->m_key);
	madfsm_engine_set_option(engine, MADFSM_OPTION_SM_KEY, state->sm_key);
	if (!state->engines)
		state->engines = g_ptr_array_new_with_free_func((GDestroyNotify)madfsm_engine_free);
	g_ptr_array_add(state->engines, engine);
}

/* ---- Real ports ---- */

/* Lists the ports that the options allow. Returns how many, or 0 after telling the user why there is none. */
static int list_real(struct cli *cli, unsigned flags, struct madfsm_local_port **ret)
{
	const struct cli_state *state = cli->state;
	const unsigned plane = (unsigned)state->plane;
	struct madfsm_error error;
	int count = madfsm_umad_list(state->device, (unsigned)state->port, flags, ret, &error), kept = 0;

	if (!report_umad(cli, count, &error))
		return 0;
	for (int i = 0; i < count; i++)
		if (!plane || (*ret)[i].plane == plane)
			(*ret)[kept++] = (*ret)[i];
	if (!kept)
		cli_warn("%s has no plane %u with a link; 'netdisc doctor' lists the ports and their planes",
			 state->device ?: "this host", plane);
	return kept;
}

static int open_one_real(struct cli *cli, const char *device, unsigned number, unsigned flags)
{
	struct madfsm_engine *engine;
	struct madfsm_local_port port;
	struct madfsm_error error;
	const int r = madfsm_umad_open(device, number, flags, &engine, &error);

	if (!report_umad(cli, r, &error))
		return r;
	if (madfsm_engine_get_port(engine, &port) == 0 && port.kind == MADFSM_LOCAL_PORT_OMNI_PATH)
		cli_warn(
			"%s port %u is an Omni-Path port, whose fabric does not answer InfiniBand's queries; "
			"use opareport for it",
			port.device, port.number);
	adopt(cli->state, engine);
	return 0;
}

static bool open_real(struct cli *cli, unsigned flags)
{
	const struct cli_state *state = cli->state;
	g_autofree struct madfsm_local_port *ports = NULL;

	if (!state->plane)
		return open_one_real(cli, state->device, (unsigned)state->port, flags) == 0;
	if (flags & MADFSM_UMAD_NO_SMP) {
		cli_warn(
			"only directed routes keep to one plane, and the SA and the counters are reached through the port as a whole; drop --plane");
		return false;
	}
	return list_real(cli, flags, &ports) && open_one_real(cli, ports->device, ports->number, flags) == 0;
}

/* A listed port does not show that it has planes while its SMI device is missing. */
static bool is_multi_plane(const struct madfsm_local_port *port)
{
	g_autofree struct madfsm_umad_inspection *reports = NULL;

	return madfsm_umad_inspect(port->device, port->number, 0, &reports, NULL) > 0 &&
	       reports->port.kind == MADFSM_LOCAL_PORT_MULTI_PLANE;
}

/*
 * A port that fails to open is an error, because its subnet would be missing from the result. Only a port
 * without QP0 is passed over.
 */
static bool open_all_real(struct cli *cli, unsigned flags)
{
	g_autofree struct madfsm_local_port *ports = NULL;
	const int count = list_real(cli, flags, &ports);

	for (int i = 0; i < count; i++) {
		const int r = open_one_real(cli, ports[i].device, ports[i].number, flags);

		if (r < 0 && r != -EPROTONOSUPPORT)
			return false;
		cli->state->has_skipped_planes |= r < 0 && is_multi_plane(&ports[i]);
	}
	return cli->state->engines != NULL;
}

/* ---- Simulated ports ---- */

static bool start_sim(struct cli *cli)
{
	struct cli_state *state = cli->state;
	g_auto(Survey) served = { 0 };
	struct madfsm_error error;
	const int result = g_file_test(state->sim_source, G_FILE_TEST_EXISTS)
				   ? netdisc_survey_load(state->sim_source, &served, &error)
				   : netdisc_sim_load(state->sim_source, &served.fabric, &error);

	if (!report(result, &error))
		return false;
	state->sim = netdisc_sim_new(served.fabric);
	netdisc_sim_set_tables(state->sim, served.tables);
	state->sim_fabric = cli_apply_names(cli, served.fabric);
	return true;
}

/* Faults are applied after the ports are open, because a fault may concern the port in use. */
static bool apply_faults(struct cli_state *state)
{
	struct netdisc_sim_error error;

	for (unsigned i = 0; state->faults && i < state->faults->len; i++) {
		if (netdisc_sim_apply_full(state->sim, state->faults->pdata[i], &error) >= 0)
			continue;

		/* A failed cli_find_node() gives the better message, because it suggests a similar name. */
		if (error.kind != NETDISC_SIM_ERROR_UNKNOWN_NODE ||
		    cli_find_node(state->sim_fabric, error.word))
			cli_warn("--fault: %s", error.cause.message);
		return false;
	}
	return true;
}

/* Opens the port that -C and -P choose and, if @all, the other linked ports of the same host. */
static bool open_simulated(struct cli_state *state, bool all)
{
	const struct netdisc_node *node =
		state->device ? cli_find_node(state->sim_fabric, state->device) : NULL;
	g_autofree struct netdisc_origin *ports = NULL;
	struct madfsm_error error;

	if (state->device && !node)
		return false;

	const int count = netdisc_sim_list_ports(state->sim, node ? netdisc_node_get_guid(node) : 0,
						 (unsigned)state->port, &ports, &error);
	if (!report(count, &error))
		return false;
	for (int i = 0; i < (all ? count : 1); i++) {
		struct madfsm_engine *engine;

		if (!report(netdisc_sim_open(state->sim, ports[i].node_guid, ports[i].port, &engine, &error),
			    &error))
			return false;
		adopt(state, engine);
	}
	return true;
}

/* ---- Either ---- */

static GPtrArray *open_ports(struct cli *cli, unsigned flags, bool all)
{
	struct cli_state *state = cli->state;
	bool opened;

	if (!state->sim && (state->umad_flags & ~flags & MADFSM_UMAD_NO_SMP))
		g_clear_pointer(&state->engines, g_ptr_array_unref);
	if (state->engines)
		return state->engines;
	state->umad_flags = flags;
	if (state->sim_source)
		opened = (state->sim || start_sim(cli)) && open_simulated(state, all) && apply_faults(state);
	else if (all)
		opened = open_all_real(cli, flags);
	else
		opened = open_real(cli, flags);
	if (!opened)
		g_clear_pointer(&state->engines, g_ptr_array_unref);
	return state->engines;
}

struct madfsm_engine *cli_open(struct cli *cli, unsigned umad_flags)
{
	GPtrArray *engines = open_ports(cli, umad_flags, false);

	return engines ? engines->pdata[0] : NULL;
}

static unsigned get_flags_for_scan(const struct cli *cli)
{
	return cli_is_via_sa(cli) ? MADFSM_UMAD_NO_SMP : 0;
}

struct madfsm_engine *cli_open_for_scan(struct cli *cli)
{
	return cli_open(cli, get_flags_for_scan(cli));
}

GPtrArray *cli_open_all(struct cli *cli)
{
	return open_ports(cli, get_flags_for_scan(cli), true);
}

struct madfsm_engine *cli_open_port(struct cli *cli, const struct madfsm_local_port *port,
				    unsigned umad_flags)
{
	if (cli->state->sim_source)
		return cli_open(cli, umad_flags);
	g_clear_pointer(&cli->state->engines, g_ptr_array_unref);
	cli->state->umad_flags = umad_flags;
	return open_one_real(cli, port->device, port->number, umad_flags) == 0 ? cli->state->engines->pdata[0]
									       : NULL;
}

int cli_read_port(struct madfsm_engine *engine, struct madfsm_local_port *ret, struct madfsm_error *error)
{
	const int r = madfsm_engine_get_port(engine, ret);

	if (r == -ENODEV)
		return madfsm_error_set(error, r, "the local device has gone away");
	return r < 0 ? madfsm_error_set(error, r,
					"cannot read the state of the local port (%s); look in dmesg",
					g_strerror(-r))
		     : 0;
}

bool cli_has_skipped_planes(const struct cli *cli)
{
	return cli->state->has_skipped_planes;
}

bool cli_has_chosen_port(const struct cli *cli)
{
	return cli->state->port || cli->state->plane;
}

struct netdisc_sim *cli_get_sim(struct cli *cli)
{
	return cli->state->sim;
}

const char *cli_get_sim_source(const struct cli *cli)
{
	return cli->state->sim_source;
}
