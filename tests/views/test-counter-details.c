/* SPDX-License-Identifier: BSD-2-Clause */
/* A query for chosen ports and their details: what it sends, and how it ends. */
#include "../support/fixture.h"

#include <netdisc/counter-query.h>

enum { ALL_DETAILS = NETDISC_COUNTER_QUERY_ERROR_DETAILS | NETDISC_COUNTER_QUERY_FEC };

#define FAULTS "errors leaf01:5 PortRcvErrors 9; errors leaf01:5 PortLocalPhysicalErrors 9; fec leaf01:6 4"

typedef struct netdisc_counters Counters;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, netdisc_counters_unref)

struct outcome {
	unsigned calls;
	int error;
	Counters *counters;
};

static void on_counters(int error, const Counters *counters, const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;

	g_assert_true(error ? !counters && *cause->message : counters != NULL);
	*outcome = (struct outcome){ outcome->calls + 1, error, netdisc_counters_ref(counters) };
}

static Counters *read_counters(Fixture *fixture, const Fabric *fabric,
			       struct netdisc_counter_query_options options)
{
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_counter_query_start_full(fixture->engine, fabric, &options, on_counters,
							 &outcome, NULL),
			==, 0);
	fixture_await(fixture, &outcome.calls);
	g_assert_cmpint(outcome.error, ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), ==, 0);
	return outcome.counters;
}

static void test_only_what_is_needed_is_asked(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", FAULTS);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	const uint64_t leaf = guid_named(fabric, "leaf01"), smps = fixture_count(fixture, NETDISC_SIM_SMPS);
	const struct netdisc_port *const ports[] = { port_named(fabric, "leaf01", 6),
						     port_named(fabric, "node00009", 1),
						     port_named(fabric, "leaf01", 5),
						     port_named(fabric, "leaf01", 6) };
	g_autoptr(Counters) counters = read_counters(
		fixture, fabric,
		(struct netdisc_counter_query_options){ ALL_DETAILS, ports, G_N_ELEMENTS(ports) });

	/* Two ClassPortInfos and two attributes for each port, then the switch's ClassPortInfo and two
	 * details. */
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_PERF_MADS), ==, 2 + 2 * 3 + 1 + 2);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS) - smps, ==, 2);
	g_assert_cmpuint(netdisc_counters_count(counters), ==, 3);
	g_assert_cmpuint(netdisc_counters_find_details(counters, leaf, 5)
				 ->values[NETDISC_COUNTER_DETAIL_LOCAL_PHYSICAL_ERRORS],
			 ==, 9);
	g_assert_cmpuint(
		netdisc_counters_find_details(counters, leaf, 6)->values[NETDISC_COUNTER_DETAIL_FEC_MODE], ==,
		MADFSM_FEC_MODE_RS_544);
	g_assert_null(netdisc_counters_find_details(counters, guid_named(fabric, "node00009"), 1));
}

static void refuse_details(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	if (madfsm_mad_header_get_attribute_id(exchange->request) == MADFSM_ATTR_PORT_RCV_ERROR_DETAILS)
		madfsm_mad_header_set_status(exchange->reply, MADFSM_STATUS_BAD_ATTRIBUTE);
}

static void test_missing_details_cost_no_counter(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", FAULTS);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	const uint64_t leaf = guid_named(fabric, "leaf01");

	/* The SMP for the FEC mode now goes unanswered. */
	fixture_apply(fixture, "m-key-per-port on");
	netdisc_sim_set_filter(fixture->sim, refuse_details, NULL);

	g_autoptr(Counters) counters =
		read_counters(fixture, fabric, (struct netdisc_counter_query_options){ ALL_DETAILS });
	g_assert_cmpuint(netdisc_counters_count(counters), ==, 2 * netdisc_fabric_count_links(fabric));
	g_assert_cmpuint(netdisc_counters_find(counters, leaf, 5)->values[NETDISC_COUNTER_RCV_ERRORS], ==, 9);
	g_assert_null(netdisc_counters_find_details(counters, leaf, 5));
	g_assert_null(netdisc_counters_find_details(counters, leaf, 6));
}

static void clear_wide_symbol_errors(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	if (madfsm_mad_header_get_attribute_id(exchange->request) == MADFSM_ATTR_PORT_COUNTERS_EXTENDED)
		madfsm_port_counters_extended_set_symbol_error_counter(
			(void *)((uint8_t *)exchange->reply + MADFSM_PERF_MAD_DATA_OFFSET), 0);
}

static void test_an_idle_wide_counter_hides_no_errors(void)
{
	g_autoptr(Fixture) fixture = fixture_new(
		"fattree:4:2",
		"wide-errors on; errors leaf01:1 SymbolErrorCounter 26; errors leaf01:1 PortRcvErrors 70000");

	netdisc_sim_set_filter(fixture->sim, clear_wide_symbol_errors, NULL);

	g_autoptr(Counters) counters =
		read_counters(fixture, fixture->served, (struct netdisc_counter_query_options){ 0 });
	const struct netdisc_port_counters *port =
		netdisc_counters_find(counters, guid_named(fixture->served, "leaf01"), 1);
	g_assert_cmpuint(port->values[NETDISC_COUNTER_SYMBOL_ERRORS], ==, 26);
	g_assert_cmpuint(port->values[NETDISC_COUNTER_RCV_ERRORS], ==, 70000);
	g_assert_cmpuint(port->saturated, ==, 0);
}

static void test_bad_options_are_refused(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	const struct netdisc_port *const foreign = port_named(fixture->served, "leaf01", 1);
	const struct netdisc_counter_query_options bad[] = { { .flags = 1 << 20 },
							     { .reserved[3] = 1 },
							     { .ports = &foreign, .n_ports = 1 } };

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_cmpint(netdisc_counter_query_start_full(fixture->engine, fabric, &bad[i],
								 on_counters, NULL, NULL),
				==, -EINVAL);
}

enum ending { CANCEL, REMOVE_DEVICE, FREE_ENGINE };

/* Ends the query after @turns of the engine. Returns false if it had finished by then. */
static bool end_early(enum ending ending, unsigned turns)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:4:2", "fec leaf01:3 4; errors leaf01:3 PortXmitDiscards 1");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	const struct netdisc_port *const port = port_named(fabric, "leaf01", 3);
	const struct netdisc_counter_query_options options = { ALL_DETAILS, &port, 1 };
	struct netdisc_counter_query *query;
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_counter_query_start_full(fixture->engine, fabric, &options, on_counters,
							 &outcome, &query),
			==, 0);
	for (unsigned i = 0; i < turns && !outcome.calls; i++)
		madfsm_engine_wait(fixture->engine, -1);

	const bool is_running = !outcome.calls;
	if (is_running && ending == CANCEL)
		netdisc_counter_query_cancel(query);
	if (ending == REMOVE_DEVICE)
		fixture_apply(fixture, "remove");
	if (ending == FREE_ENGINE)
		g_clear_pointer(&fixture->engine, madfsm_engine_free);
	else
		madfsm_engine_run(fixture->engine);
	g_assert_cmpuint(outcome.calls, ==, 1);
	if (is_running && ending == CANCEL)
		g_assert_cmpint(outcome.error, ==, -ECANCELED);
	netdisc_counters_unref(outcome.counters);
	return is_running;
}

static void test_either_round_ends_once(void)
{
	enum { REQUESTS = 11 };

	for (enum ending ending = CANCEL; ending <= FREE_ENGINE; ending++) {
		unsigned turns = 0;

		while (end_early(ending, turns))
			turns++;
		g_assert_cmpuint(turns, >=, REQUESTS);
	}
}

static void test_huge_counts_keep_their_order(void)
{
	const struct netdisc_port_counters ports[] = {
		{ 1, 1, .values[NETDISC_COUNTER_XMIT_WAIT] = UINT64_MAX },
		{ 1, 2, .values[NETDISC_COUNTER_RCV_SWITCH_RELAY_ERRORS] = UINT64_MAX },
		{ 1, 3,
		  .values = { [NETDISC_COUNTER_XMIT_DISCARDS] = UINT64_MAX,
			      [NETDISC_COUNTER_VL15_DROPPED] = 2 } },
		{ 1, 4, .values[NETDISC_COUNTER_LINK_DOWNED] = 1 },
		{ 1, 5, .values[NETDISC_COUNTER_SYMBOL_ERRORS] = 2 },
		{ 1, 6, .values = { [NETDISC_COUNTER_SYMBOL_ERRORS] = 1, [NETDISC_COUNTER_RCV_ERRORS] = 2 } },
		{ 1, 7, .values[NETDISC_COUNTER_RCV_ERRORS] = UINT64_MAX - 1 },
	};
	g_autoptr(Counters) counters = netdisc_counters_new(ports, G_N_ELEMENTS(ports));

	g_assert_cmpuint(netdisc_counters_rank_port(counters, 1, 1), ==, 0);
	for (unsigned port = 1; port < G_N_ELEMENTS(ports); port++)
		g_assert_cmpuint(netdisc_counters_rank_port(counters, 1, port), <,
				 netdisc_counters_rank_port(counters, 1, port + 1));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/details/only-what-is-needed-is-asked", test_only_what_is_needed_is_asked);
	g_test_add_func("/details/that-are-missing-cost-no-counter", test_missing_details_cost_no_counter);
	g_test_add_func("/counters/an-idle-wide-one-hides-no-errors",
			test_an_idle_wide_counter_hides_no_errors);
	g_test_add_func("/details/bad-options-are-refused", test_bad_options_are_refused);
	g_test_add_func("/details/either-round-ends-once", test_either_round_ends_once);
	g_test_add_func("/rank/huge-counts-keep-their-order", test_huge_counts_keep_their_order);
	return g_test_run();
}
