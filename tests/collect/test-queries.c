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
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_PERF_MADS), ==, AGENTS + 2 * LINKED_PORTS);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SA_MADS), ==, 2);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS), ==, 0);
}

static void test_service_levels(void)
{
	g_autoptr(Fixture) fixture = fixture_new(
		"fattree:8:2", "path-sl leaf01 3; path-sl node00009 7; lid node00009 64 2; grh on");
	g_autoptr(Fabric) fabric = netdisc_sim_dup_fabric(fixture->sim);

	g_assert_cmpuint(count_read_ports(fixture, fabric), ==, LINKED_PORTS);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIMEOUTS), ==, 0);

	/* Without the table, the switch's 8 ports and the host's one are asked on SL 0, which they ignore. */
	fixture_apply(fixture, "sa-cut on");
	g_assert_cmpuint(count_read_ports(fixture, fabric), ==, LINKED_PORTS - 8 - 1);
}

static uint64_t time_reading_us(const char *changes)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", changes);

	g_assert_cmpuint(count_read_ports(fixture, fixture->served), ==, LINKED_PORTS);
	return fixture_count(fixture, NETDISC_SIM_TIME_US);
}

static void test_without_paths(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
	const uint64_t timeout_ms = madfsm_engine_get_option(fixture->engine, MADFSM_OPTION_TIMEOUT_MS);
	const uint64_t usual_us = time_reading_us(NULL);

	g_assert_cmpuint(time_reading_us("sa-cut on"), <, usual_us + 10 * G_TIME_SPAN_MILLISECOND);
	g_assert_cmpuint(time_reading_us("sa-silent on"), <,
			 usual_us + (timeout_ms + 10) * G_TIME_SPAN_MILLISECOND);
}

static void test_slow_sa(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:8:2", "manager node00007; path-sl leaf01 3; slow node00007 400ms");

	g_assert_cmpuint(count_read_ports(fixture, fixture->served), ==, LINKED_PORTS);
}

static void refuse_sm_info_records(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	if (madfsm_mad_header_get_attribute_id(exchange->request) == MADFSM_ATTR_SM_INFO_RECORD)
		madfsm_mad_header_set_status(exchange->reply, MADFSM_SA_STATUS_DENIED);
}

/* Checks the managers by the SA, and expects one finding of @kind with @words, or none if @kind is 0. */
static void expect_managers(Fixture *fixture, enum netdisc_finding_kind kind, const char *words)
{
	g_autoptr(Fabric) fabric =
		fixture_scan(fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_VIA_SA });
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	struct outcome outcome = { 0 };

	const struct netdisc_manager_check_options options = { NETDISC_MANAGER_CHECK_VIA_SA };
	g_assert_cmpint(netdisc_manager_check_start_full(fixture->engine, findings, &options, on_managers,
							 &outcome, NULL),
			==, 0);
	fixture_await(fixture, &outcome.calls);
	g_assert_cmpint(outcome.error, ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS), ==, 0);
	g_assert_cmpuint(netdisc_findings_count(findings), ==, kind != 0);
	if (kind) {
		g_assert_cmpint(netdisc_findings_get(findings, 0)->kind, ==, kind);
		assert_contains(netdisc_findings_get(findings, 0)->text, words);
	}
	netdisc_findings_free(findings);
}

static void test_managers_via_sa(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "standby leaf03");

	expect_managers(fixture, 0, NULL);
	fixture_apply(fixture, "rival node00005");
	expect_managers(fixture, NETDISC_FINDING_MULTIPLE_MASTERS, "node00005");
	netdisc_sim_set_filter(fixture->sim, refuse_sm_info_records, NULL);
	expect_managers(fixture, NETDISC_FINDING_UNCHECKED, "whose state the SA did not tell");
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
	g_test_add_func("/counters/are-read-on-the-sl-of-each-path-and-with-a-grh", test_service_levels);
	g_test_add_func("/counters/are-read-without-paths-and-without-a-long-wait", test_without_paths);
	g_test_add_func("/managers/are-checked-by-the-records-of-the-sa", test_managers_via_sa);
	g_test_add_func("/queries/end-once-on-cancel-port-failure-and-teardown", test_endings);
	g_test_add_func("/counters/wait-for-a-slow-sa", test_slow_sa);
	return g_test_run();
}
