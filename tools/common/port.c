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

static bool report_umad(int result, const struct madfsm_error *error)
{
	if (!report(result, error) && result == -ENODEV)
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

static bool open_real(struct cli_state *state, const char *device, unsigned port, unsigned flags)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	if (!report_umad(madfsm_umad_open(device, port, flags, &engine, &error), &error))
		return false;
	adopt(state, engine);
	return true;
}

/* Leaving out a port would leave out its subnet, so only one that can never scan is passed over. */
static bool open_all_real(struct cli_state *state, unsigned flags)
{
	g_autofree struct madfsm_local_port *ports = NULL;
	struct madfsm_error error;
	int count = madfsm_umad_list(state->device, (unsigned)state->port, flags, &ports, &error);

	if (!report_umad(count, &error))
		return false;
	for (int i = 0; i < count; i++) {
		struct madfsm_engine *engine;
		int result = madfsm_umad_open(ports[i].device, ports[i].number, flags, &engine, &error);

		if (report(result, &error))
			adopt(state, engine);
		else if (result != -EPROTONOSUPPORT)
			return false;
	}
	return state->engines != NULL;
}

/* ---- Simulated ports ---- */

static bool start_sim(struct cli *cli)
{
	struct cli_state *state = cli->state;
	g_autoptr(Fabric) fabric = NULL;
	struct madfsm_error error;

	if (!report(netdisc_sim_load(state->sim_source, &fabric, &error), &error))
		return false;
	state->sim = netdisc_sim_new(fabric);
	state->sim_fabric = cli_apply_names(cli, fabric);
	return true;
}

/* The simulator quotes a name that it lacks, and looking that up here adds the suggestion. */
static void report_fault(const struct cli_state *state, const char *message)
{
	g_auto(GStrv) pieces = g_regex_split_simple("has no node '(.*)'$", message, G_REGEX_RAW, 0);

	if (!pieces[1] || cli_find_node(state->sim_fabric, pieces[1]))
		cli_warn("--fault: %s", message);
}

/* After the ports are open, since a fault may be about the port in use. */
static bool apply_faults(struct cli_state *state)
{
	struct madfsm_error error;

	for (unsigned i = 0; state->faults && i < state->faults->len; i++)
		if (netdisc_sim_apply(state->sim, state->faults->pdata[i], &error) < 0) {
			report_fault(state, error.message);
			return false;
		}
	return true;
}

static bool open_simulated(struct cli_state *state, const struct netdisc_node *node, unsigned port)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	if (!report(netdisc_sim_open(state->sim, node ? netdisc_node_get_guid(node) : 0, port, &engine,
				     &error),
		    &error))
		return false;
	adopt(state, engine);
	return true;
}

static bool open_first_simulated(struct cli_state *state)
{
	const struct netdisc_node *node =
		state->device ? cli_find_node(state->sim_fabric, state->device) : NULL;

	return (node || !state->device) && open_simulated(state, node, (unsigned)state->port);
}

/* "gpu041 mlx5_0" and "gpu041 mlx5_1" are one host's. Factory descriptions are equal, or have more words. */
static bool share_host(const struct netdisc_node *a, const struct netdisc_node *b)
{
	const char *first = netdisc_node_get_name(a), *second = netdisc_node_get_name(b);
	const char *space = strchr(first, ' ');

	return a == b || (space && space == strrchr(first, ' ') &&
			  !strncmp(first, second, space + 1 - first) && strcmp(first, second) != 0);
}

static bool open_rest_of_host(struct cli_state *state)
{
	g_autoptr(Fabric) fabric = netdisc_sim_dup_fabric(state->sim);
	const struct netdisc_node *node;
	struct madfsm_local_port local = { 0 };

	madfsm_engine_get_port(state->engines->pdata[0], &local);

	const struct netdisc_port *first = netdisc_fabric_find_port(fabric, local.guid, NULL);
	for (size_t i = 0; first && (node = netdisc_fabric_get_node(fabric, i)); i++) {
		if (netdisc_node_get_type(node) != NETDISC_NODE_CA ||
		    !share_host(netdisc_port_get_node(first), node))
			continue;
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, number);
			const bool wanted = port != first && (!state->port || state->port == number);

			if (wanted && netdisc_port_get_peer(port) && !open_simulated(state, node, number))
				return false;
		}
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
		opened = (state->sim || start_sim(cli)) && open_first_simulated(state) &&
			 (!all || open_rest_of_host(state)) && apply_faults(state);
	else if (all)
		opened = open_all_real(state, flags);
	else
		opened = open_real(state, state->device, (unsigned)state->port, flags);
	if (!opened)
		g_clear_pointer(&state->engines, g_ptr_array_unref);
	return state->engines;
}

struct madfsm_engine *cli_open(struct cli *cli, unsigned umad_flags)
{
	GPtrArray *engines = open_ports(cli, umad_flags, false);

	return engines ? engines->pdata[0] : NULL;
}

GPtrArray *cli_open_all(struct cli *cli, unsigned umad_flags)
{
	return open_ports(cli, umad_flags, true);
}

struct netdisc_sim *cli_get_sim(struct cli *cli)
{
	return cli->state->sim;
}

const char *cli_get_sim_source(const struct cli *cli)
{
	return cli->state->sim_source;
}
