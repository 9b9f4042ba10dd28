/* SPDX-License-Identifier: BSD-2-Clause */
/* What the public headers promise of like functions: names of enums, NULL arguments and invalid options. */
#include "../support/fixture.h"

#include <netdisc/counter-check.h>
#include <netdisc/firmware-query.h>
#include <netdisc/manager-check.h>
#include <netdisc/plan.h>
#include <netdisc/structure.h>
#include <netdisc/survey.h>
#include <netdisc/trace.h>

#include <errno.h>

static void test_names(void)
{
	g_assert_cmpstr(netdisc_link_get_name(NETDISC_LINK_LINKED), ==, "linked");
	g_assert_cmpstr(netdisc_port_state_get_name(MADFSM_PORT_STATE_ACTIVE), ==, "active");
	g_assert_cmpstr(netdisc_physical_state_get_name(MADFSM_PHYS_STATE_POLLING), ==, "polling");
	g_assert_cmpstr(netdisc_trace_end_get_name(NETDISC_TRACE_LOOP), ==, "loop");

	static const int others[] = { -ENODATA, -1, 99 };
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
		g_assert_null(netdisc_link_get_name(others[i]));
		g_assert_null(netdisc_port_state_get_name(others[i]));
		g_assert_null(netdisc_physical_state_get_name(others[i]));
		g_assert_null(netdisc_trace_end_get_name(others[i]));
	}
}

static void test_null_arguments(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "");
	const struct netdisc_port_counters port = { 1, 1, .known = 1, .values = { 1 } };
	struct netdisc_counters *counters = netdisc_counters_new(&port, 1);
	struct netdisc_findings *findings = netdisc_findings_new(fixture->served);

	g_assert_true(netdisc_thresholds_are_exceeded(NULL, counters, 1, 1));
	g_assert_cmpint(netdisc_tables_get_port(NULL, 1, 1), ==, -ENODATA);
	netdisc_check_firmware(findings, NULL);
	g_assert_cmpuint(netdisc_findings_count(findings), ==, 0);
	netdisc_survey_clear(NULL);

	netdisc_findings_free(findings);
	netdisc_counters_unref(counters);
}

static void test_structure_takes_nodes_of_other_fabrics(void)
{
	g_autoptr(Fixture) small = fixture_new("fattree:4:2", ""), large = fixture_new("fattree:8:2", "");
	g_autoptr(Fabric) scanned = fixture_scan(small, NULL);
	struct netdisc_structure *structure = netdisc_structure_new(small->served);

	g_assert_cmpuint(
		netdisc_structure_get_tier(structure, netdisc_fabric_find_name(scanned, "spine00", NULL)), ==,
		2);
	g_assert_cmpuint(netdisc_structure_get_tier(
				 structure, netdisc_fabric_find_name(large->served, "node00031", NULL)),
			 ==, 0);
	netdisc_structure_free(structure);
}

static void test_empty_plan_counts_every_cable(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "");
	struct netdisc_plan *plan = netdisc_plan_new();
	struct netdisc_verification *verification = netdisc_verification_new(plan, fixture->served);
	const size_t n_links = netdisc_fabric_count_links(fixture->served);

	g_assert_cmpuint(netdisc_verification_count_findings(verification), ==, n_links);
	g_assert_nonnull(netdisc_verification_get_finding(verification, n_links - 1));
	g_assert_null(netdisc_verification_get_finding(verification, n_links));
	netdisc_verification_free(verification);
	netdisc_plan_free(plan);
}

static void never_firmware(G_GNUC_UNUSED int error, G_GNUC_UNUSED const struct netdisc_fabric *fabric,
			   G_GNUC_UNUSED const struct madfsm_error *cause, G_GNUC_UNUSED void *data)
{
	g_assert_not_reached();
}

static void never_managers(G_GNUC_UNUSED int error, G_GNUC_UNUSED const struct madfsm_error *cause,
			   G_GNUC_UNUSED void *data)
{
	g_assert_not_reached();
}

static void test_invalid_options(void)
{
	static const struct netdisc_firmware_query_options firmware[] = { { .flags = 1 << 1 },
									  { .reserved[3] = 1 } };
	static const struct netdisc_manager_check_options managers[] = { { .flags = 1 << 1 },
									 { .reserved[3] = 1 } };
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "");
	struct netdisc_findings *findings = netdisc_findings_new(fixture->served);

	for (size_t i = 0; i < G_N_ELEMENTS(firmware); i++) {
		g_assert_cmpint(netdisc_firmware_query_start(fixture->engine, fixture->served, &firmware[i],
							     never_firmware, NULL, NULL),
				==, -EINVAL);
		g_assert_cmpint(netdisc_manager_check_start_full(fixture->engine, findings, &managers[i],
								 never_managers, NULL, NULL),
				==, -EINVAL);
	}
	netdisc_findings_free(findings);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/conventions/names", test_names);
	g_test_add_func("/conventions/null-arguments", test_null_arguments);
	g_test_add_func("/conventions/structure-takes-nodes-of-other-fabrics",
			test_structure_takes_nodes_of_other_fabrics);
	g_test_add_func("/conventions/empty-plan-counts-every-cable", test_empty_plan_counts_every_cable);
	g_test_add_func("/conventions/invalid-options", test_invalid_options);
	return g_test_run();
}
