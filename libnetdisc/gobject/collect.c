/* SPDX-License-Identifier: BSD-2-Clause */
/* The calls that ask a scanned fabric for more: tables, counters, firmware, traces and checks. */
#include "call.h"

#include <netdisc/counter-query.h>
#include <netdisc/firmware-query.h>
#include <netdisc/manager-check.h>
#include <netdisc/routing-query.h>
#include <netdisc/table-query.h>

/* A call's data. */
struct question {
	NdgFabric *fabric;
	int64_t began_us;                  /* by the engine's clock */
	GArray *pairs;                     /* of a trace */
	struct netdisc_findings *findings; /* of a check, as are the rest */
	bool via_sa, with_routing;
};

static void free_question(void *data)
{
	struct question *question = data;

	ndg_fabric_unref(question->fabric);
	g_clear_pointer(&question->pairs, g_array_unref);
	netdisc_findings_free(question->findings);
	g_free(question);
}

static NdgCall *new_call(NdgEngine *self, NdgFabric *fabric, struct question question)
{
	question.fabric = ndg_fabric_ref(fabric);
	question.began_us = madfsm_engine_get_time_us(self->engine);
	return ndg_call_new(self, g_memdup2(&question, sizeof question), free_question);
}

/* ---- Tables and traces ---- */

/* Directed routes start at the fabric's origin, and from any other port they would reach other nodes. */
static bool check_routes_from(NdgEngine *self, const NdgFabric *fabric, GError **error)
{
	const struct netdisc_origin *origin = netdisc_fabric_get_origin(fabric->fabric);
	struct madfsm_local_port local;

	if (self->via_sa)
		return ndg_fail(error, -EOPNOTSUPP,
				"the forwarding tables are read by SMPs, which via_sa rules out");
	if (!origin || (origin->port_guid && madfsm_engine_get_port(self->engine, &local) == 0 &&
			origin->port_guid != local.guid))
		return ndg_fail(error, -EINVAL, "this fabric was not scanned through this engine's port");
	if (!netdisc_fabric_find_node(fabric->fabric, origin->node_guid))
		return ndg_fail(error, -EINVAL,
				"this part of a fabric lacks the local node, where routes begin");
	return true;
}

static void on_tables(int result, const struct netdisc_tables *tables, const struct madfsm_error *cause,
		      void *data)
{
	NdgCall *call = data;
	const struct question *question = call->data;

	if (result == 0 && question->pairs) {
		call->values = ndg_trace_pairs(question->fabric, tables, question->pairs);
		call->value_type = ndg_trace_get_type();
	} else if (result == 0) {
		call->fabric = ndg_fabric_derive(question->fabric, NULL, tables, NULL);
	}
	ndg_call_end(call, result, cause);
}

/* With @pairs, it reads only the entries that their paths need. */
static NdgCall *start_tables(NdgEngine *self, NdgFabric *fabric, GArray *pairs, GError **error)
{
	g_autoptr(Turn) turn = ndg_engine_take_turn(self, error);
	const struct netdisc_table_query_options options = { .paths = pairs ? (void *)pairs->data : NULL,
							     .n_paths = pairs ? pairs->len : 0 };
	struct netdisc_table_query *query = NULL;

	if (!turn || !check_routes_from(self, fabric, error))
		return NULL;

	NdgCall *call =
		new_call(self, fabric, (struct question){ .pairs = pairs ? g_array_ref(pairs) : NULL });
	const int started =
		netdisc_table_query_start(self->engine, fabric->fabric, &options, on_tables, call, &query);
	return NDG_CALL_FOLLOW(call, started, netdisc_table_query_cancel, query);
}

NdgCall *ndg_engine_start_tables(NdgEngine *self, NdgFabric *fabric, GError **error)
{
	return start_tables(self, fabric, NULL, error);
}

NdgCall *ndg_engine_start_trace(NdgEngine *self, NdgFabric *fabric, GList *sources, GList *destinations,
				GError **error)
{
	g_autoptr(GArray) pairs = ndg_pair_ports(fabric, sources, destinations, error);

	return pairs ? start_tables(self, fabric, pairs, error) : NULL;
}

/* ---- Counters and firmware ---- */

static void on_counters(int result, const struct netdisc_counters *counters, const struct madfsm_error *cause,
			void *data)
{
	NdgCall *call = data;
	const struct question *question = call->data;

	if (result == 0) {
		call->fabric = ndg_fabric_derive(question->fabric, NULL, NULL, counters);
		call->fabric->counted_us = question->began_us;
	}
	ndg_call_end(call, result, cause);
}

NdgCall *ndg_engine_start_counters(NdgEngine *self, NdgFabric *fabric, GError **error)
{
	g_autoptr(Turn) turn = ndg_engine_take_turn(self, error);
	/* The FEC counters take SMPs. */
	const struct netdisc_counter_query_options options = {
		.flags = NETDISC_COUNTER_QUERY_ERROR_DETAILS | (self->via_sa ? 0 : NETDISC_COUNTER_QUERY_FEC),
	};
	struct netdisc_counter_query *query = NULL;

	if (!turn)
		return NULL;

	NdgCall *call = new_call(self, fabric, (struct question){ 0 });
	const int started = netdisc_counter_query_start_full(self->engine, fabric->fabric, &options,
							     on_counters, call, &query);
	return NDG_CALL_FOLLOW(call, started, netdisc_counter_query_cancel, query);
}

static NdgCall *ask_firmware(NdgCall *call, netdisc_firmware_query_fn callback)
{
	const struct question *question = call->data;
	const struct netdisc_firmware_query_options options = {
		.flags = question->findings ? NETDISC_FIRMWARE_QUERY_QUICK : 0,
	};
	struct netdisc_firmware_query *query = NULL;
	const int started = netdisc_firmware_query_start(call->engine, question->fabric->fabric, &options,
							 callback, call, &query);

	return NDG_CALL_FOLLOW(call, started, netdisc_firmware_query_cancel, query);
}

static void on_firmware(int result, const struct netdisc_fabric *fabric, const struct madfsm_error *cause,
			void *data)
{
	NdgCall *call = data;
	const struct question *question = call->data;

	if (result == 0)
		call->fabric = ndg_fabric_derive(question->fabric, fabric, NULL, NULL);
	ndg_call_end(call, result, cause);
}

NdgCall *ndg_engine_start_firmware(NdgEngine *self, NdgFabric *fabric, GError **error)
{
	g_autoptr(Turn) turn = ndg_engine_take_turn(self, error);

	return turn ? ask_firmware(new_call(self, fabric, (struct question){ 0 }), on_firmware) : NULL;
}

/* ---- A check asks about the firmware, then the managers, then perhaps the routing ---- */

static void end_check(NdgCall *call, int result, const struct madfsm_error *cause)
{
	struct question *question = call->data;

	if (result == 0) {
		call->values = ndg_end_checks(question->fabric, g_steal_pointer(&question->findings),
					      question->via_sa);
		call->value_type = ndg_finding_get_type();
	}
	ndg_call_end(call, result, cause);
}

static void on_routing(int result, struct netdisc_routing *routing, const struct madfsm_error *cause,
		       void *data)
{
	NdgCall *call = data;
	const struct question *question = call->data;

	if (result == 0)
		netdisc_check_routing(question->findings, routing);
	netdisc_routing_free(routing);
	end_check(call, result, cause);
}

static void on_managers(int result, const struct madfsm_error *cause, void *data)
{
	NdgCall *call = data;
	const struct question *question = call->data;
	const struct netdisc_routing_options options = { .structure =
								 ndg_fabric_get_structure(question->fabric) };
	struct netdisc_routing_query *query = NULL;

	if (result < 0 || !question->with_routing) {
		end_check(call, result, cause);
		return;
	}

	const int started = netdisc_routing_query_start(call->engine, question->fabric->fabric, NULL,
							&options, on_routing, call, &query);
	NDG_CALL_FOLLOW(call, started, netdisc_routing_query_cancel, query);
}

static void on_checked_firmware(int result, const struct netdisc_fabric *fabric,
				const struct madfsm_error *cause, void *data)
{
	NdgCall *call = data;
	const struct question *question = call->data;
	struct netdisc_manager_check *check = NULL;

	/* The firmware cannot be read without a subnet manager, whose lack the next step reports. */
	if (result < 0 && result != -EHOSTUNREACH) {
		end_check(call, result, cause);
		return;
	}
	netdisc_check_firmware(question->findings, fabric);

	const struct netdisc_manager_check_options options = { question->via_sa ? NETDISC_MANAGER_CHECK_VIA_SA
										: 0 };
	const int started = netdisc_manager_check_start_full(call->engine, question->findings, &options,
							     on_managers, call, &check);
	NDG_CALL_FOLLOW(call, started, netdisc_manager_check_cancel, check);
}

NdgCall *ndg_engine_start_check(NdgEngine *self, NdgFabric *fabric, NdgFabric *earlier, gboolean routing,
				GError **error)
{
	g_autoptr(Turn) turn = ndg_engine_take_turn(self, error);

	if (!turn || ((routing || !self->via_sa) && !check_routes_from(self, fabric, error)))
		return NULL;

	const struct question question = {
		.findings = ndg_begin_checks(fabric, earlier, self->via_sa),
		.via_sa = self->via_sa,
		.with_routing = routing,
	};
	return ask_firmware(new_call(self, fabric, question), on_checked_firmware);
}
