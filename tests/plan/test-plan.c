/* SPDX-License-Identifier: BSD-2-Clause */
/* What <netdisc/plan.h> promises to a program. tests/cli/test_verify.py has the rules of the comparison. */
#include "../support/fixture.h"

#include <netdisc/plan.h>

#define HEADING "name,port,peer_name,peer_port\n"

typedef struct netdisc_plan Plan;
typedef struct netdisc_verification Verification;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, netdisc_plan_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verification, netdisc_verification_free)

static int add(Plan *plan, const char *text)
{
	return netdisc_plan_parse(plan, text, strlen(text), "plan", NULL);
}

static Verification *verify(const Plan *plan)
{
	g_autoptr(Fabric) fabric = load_fabric("fattree:4:2");

	return netdisc_verification_new(plan, fabric);
}

static void test_result_outlasts_plan_and_fabric(void)
{
	Plan *plan = netdisc_plan_new();

	g_assert_cmpint(add(plan, HEADING "leaf00,1,node00001,1\nleaf00,2,node00000,1\ngone,P7,leaf09,1\n"),
			==, 0);

	g_autoptr(Verification) verification = verify(plan);
	netdisc_plan_free(plan);

	const struct netdisc_cable_finding *first = netdisc_verification_get_finding(verification, 0);
	g_assert_cmpint(first->kind, ==, NETDISC_FINDING_MISWIRED);
	g_assert_cmpstr(first->at.name, ==, "node00001 mlx5_0");
	g_assert_cmpuint(netdisc_port_get_number(first->planned.port), ==, 1);
	g_assert_cmpuint(netdisc_port_get_number(first->other.port), ==, 2);
	g_assert_true(first->swapped_with == netdisc_verification_get_finding(verification, 1));

	const struct netdisc_cable_finding *third = netdisc_verification_get_finding(verification, 2);
	g_assert_cmpint(third->kind, ==, NETDISC_FINDING_MISSING);
	g_assert_null(third->at.port);
	g_assert_cmpstr(third->at.label, ==, "P7");
	g_assert_cmpstr(third->file, ==, "plan");
	g_assert_cmpuint(third->line, ==, 4);
}

static void test_failure_adds_no_cable(void)
{
	g_autoptr(Plan) plan = netdisc_plan_new();

	g_assert_cmpint(add(plan, HEADING "leaf00,1,node00000,1\n"), ==, 0);
	g_assert_cmpint(add(plan, HEADING "leaf00,2,node00001,1\na note\n\"leaf00"), ==, -EBADMSG);
	g_assert_cmpint(netdisc_plan_parse(plan, NULL, 0, NULL, NULL), ==, -EBADMSG);
	g_assert_cmpint(netdisc_plan_load(plan, "/nonexistent/plan", NULL), ==, -ENOENT);
	g_assert_null(netdisc_plan_get_note(plan, 0));

	g_autoptr(Verification) verification = verify(plan);
	g_assert_cmpuint(netdisc_verification_count_planned(verification), ==, 1);
	g_assert_cmpuint(netdisc_verification_count_correct(verification), ==, 1);
}

static void test_empty_plan_leaves_all_unplanned(void)
{
	g_autoptr(Plan) plan = netdisc_plan_new();
	g_autoptr(Verification) verification = verify(plan);

	g_assert_cmpint(netdisc_verification_get_finding(verification, 15)->kind, ==,
			NETDISC_FINDING_UNPLANNED);
	g_assert_null(netdisc_verification_get_finding(verification, 16));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/plan/result-outlasts-plan-and-fabric", test_result_outlasts_plan_and_fabric);
	g_test_add_func("/plan/failure-adds-no-cable", test_failure_adds_no_cable);
	g_test_add_func("/plan/empty-plan-leaves-all-unplanned", test_empty_plan_leaves_all_unplanned);
	return g_test_run();
}
