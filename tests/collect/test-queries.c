/* SPDX-License-Identifier: BSD-2-Clause */
/* The counter query and the managers' check: what they send, and how they end. */
#include "../support/fixture.h"

#include <netdisc/counter-query.h>
#include <netdisc/manager-check.h>

/* fattree:8:2 has 12 switches, 32 adapters and 64 links. */
enum { AGENTS = 44, LINKED_PORTS = 128 };

struct outcome {
	unsigned calls;
	int error;
	struct madfsm_error cause;
	size_t n_ports;
};

static void on_managers(int error, const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;

	outcome->calls++;
	outcome->error = error;
	if (error)
		outcome->cause = *cause;
}

static void on_counters(int error, const struct netdisc_counters *counters, const struct madfsm_error *cause,
			void *data)
{
	g_assert_true(!error == !!counters);
	((struct outcome *)data)->n_ports = netdisc_counters_count(counters);
	on_managers(error, cause, data);
}

static size_t count_read_ports(Fixture *fixture, const Fabric *fabric)
{
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_counter_query_start(fixture->engine, fabric, on_counters, &outcome, NULL), ==,
			0);
	fixture_await(fixture, &outcome.calls);
	g_assert_cmpint(outcome.error, ==, 0);
	return outcome.n_ports;
}

static void test_mads(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

	g_assert_cmpuint(count_read_ports(fixture, fixture->served), ==, LINKED_PORTS);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, AGENTS + 2 * LINKED_PORTS);
}

static void spoil_wide_counters(struct netdisc_sim_exchange *exchange, void *is_silent)
{
	if (madfsm_mad_header_get_attribute_id(exchange->request) != MADFSM_ATTR_PORT_COUNTERS_EXTENDED)
		return;
	madfsm_mad_header_set_status(exchange->reply, MADFSM_STATUS_BAD_ATTRIBUTE);
	if (*(bool *)is_silent)
		exchange->size = 0;
}

static void test_without_wide_counters(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
	bool is_silent = false;

	netdisc_sim_set_filter(fixture->sim, spoil_wide_counters, &is_silent);
	g_assert_cmpuint(count_read_ports(fixture, fixture->served), ==, LINKED_PORTS);
	is_silent = true;
	g_assert_cmpuint(count_read_ports(fixture, fixture->served), ==, 0);
}

enum ending { CANCEL, REMOVE_DEVICE, FREE_ENGINE };

/* Both are ended after @turns dispatches. A dead manager keeps them from finishing first. */
static void end_early(enum ending ending, unsigned turns)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "rival node00005");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	struct netdisc_manager_check *check;
	struct netdisc_counter_query *query;
	struct outcome outcomes[2] = { 0 };

	fixture_apply(fixture, "dead node00005");
	g_assert_cmpint(
		netdisc_manager_check_start(fixture->engine, findings, on_managers, &outcomes[0], &check), ==,
		0);
	g_assert_cmpint(
		netdisc_counter_query_start(fixture->engine, fabric, on_counters, &outcomes[1], &query), ==,
		0);
	for (unsigned i = 0; i < turns; i++)
		g_assert_cmpint(madfsm_engine_dispatch(fixture->engine), ==, 0);

	uint64_t ended_us = fixture_count(fixture, NETDISC_SIM_TIME_US);
	if (ending == CANCEL) {
		netdisc_manager_check_cancel(check);
		netdisc_counter_query_cancel(query);
	} else if (ending == REMOVE_DEVICE) {
		fixture_apply(fixture, "remove");
	}
	g_assert_cmpuint(outcomes[0].calls + outcomes[1].calls, ==, 0);
	if (ending == FREE_ENGINE)
		g_clear_pointer(&fixture->engine, madfsm_engine_free);
	else
		g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);

	for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
		g_assert_cmpuint(outcomes[i].calls, ==, 1);
		g_assert_cmpint(outcomes[i].error, ==, ending == REMOVE_DEVICE ? -ENODEV : -ECANCELED);
		assert_contains(outcomes[i].cause.message,
				ending == REMOVE_DEVICE ? "gone away" : "was cancelled");
	}
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US) - ended_us, <, G_TIME_SPAN_SECOND);
	g_assert_cmpuint(netdisc_findings_count(findings), ==, 0);
	netdisc_findings_free(findings);
}

static void test_endings(void)
{
	for (enum ending ending = CANCEL; ending <= FREE_ENGINE; ending++)
		for (unsigned turns = 0; turns < 10; turns++)
			end_early(ending, turns);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/counters/take-one-mad-an-agent-and-two-a-port", test_mads);
	g_test_add_func("/counters/refused-wide-ones-leave-the-narrow-and-silence-none",
			test_without_wide_counters);
	g_test_add_func("/queries/end-once-on-cancel-port-failure-and-teardown", test_endings);
	return g_test_run();
}
