/* SPDX-License-Identifier: BSD-2-Clause */
/* <netdisc/report.h> as a program uses it. tests/cli/test_report.py looks at what a report says. */
#include "../support/fixture.h"

#include <netdisc/plan.h>
#include <netdisc/report.h>
#include <netdisc/structure.h>

typedef struct netdisc_findings Findings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, netdisc_findings_free)

/* The caller frees the text. */
static char *write_report(const struct netdisc_report *report, int expected)
{
	char *text = NULL;
	size_t size = 0;
	FILE *stream = open_memstream(&text, &size);

	g_assert_cmpint(netdisc_report_write(report, stream, NULL), ==, expected);
	g_assert_cmpint(fclose(stream), ==, 0);
	g_assert_cmpint(size > 0, ==, expected == 0);
	return text;
}

static void test_findings_suffice(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "rate leaf01:5 1xHDR");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	g_autoptr(Findings) findings = netdisc_findings_new(fabric);
	struct netdisc_structure *structure = netdisc_structure_new(fabric);

	g_autofree char *empty = write_report(&(struct netdisc_report){ findings }, 0);
	g_assert_nonnull(strstr(empty, "<h1>InfiniBand fabric</h1>"));
	g_assert_nonnull(strstr(empty, "<h2>Findings: 0</h2>"));

	netdisc_check_links(findings);
	g_autofree char *inferred = write_report(&(struct netdisc_report){ findings }, 0);
	g_autofree char *given = write_report(&(struct netdisc_report){ findings, structure }, 0);
	g_assert_nonnull(strstr(inferred, "<h2>Findings: 1</h2>"));
	g_assert_cmpstr(inferred, ==, given);
	netdisc_structure_free(structure);
}

static void test_invalid_report_writes_nothing(void)
{
	g_autoptr(Fabric) fabric = load_fabric("fattree:4:2"), other = load_fabric("ring:3");
	g_autoptr(Findings) findings = netdisc_findings_new(fabric);
	struct netdisc_structure *structure = netdisc_structure_new(other);
	struct netdisc_plan *plan = netdisc_plan_new();
	struct netdisc_verification *verification = netdisc_verification_new(plan, other);
	const struct netdisc_report reports[] = {
		{ 0 },
		{ findings, .structure = structure },
		{ findings, .verification = verification },
		{ findings, .reserved[7] = 1 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
		free(write_report(&reports[i], -EINVAL));
	netdisc_verification_free(verification);
	netdisc_plan_free(plan);
	netdisc_structure_free(structure);
}

static void test_failed_write(void)
{
	g_autoptr(Fabric) fabric = load_fabric("chain:1");
	g_autoptr(Findings) findings = netdisc_findings_new(fabric);
	struct madfsm_error error;

	g_assert_cmpint(netdisc_report_save(&(struct netdisc_report){ findings }, "/dev/full", &error), ==,
			-ENOSPC);
	g_assert_nonnull(strstr(error.message, "/dev/full"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/report/findings-suffice", test_findings_suffice);
	g_test_add_func("/report/invalid-report-writes-nothing", test_invalid_report_writes_nothing);
	g_test_add_func("/report/failed-write", test_failed_write);
	return g_test_run();
}
