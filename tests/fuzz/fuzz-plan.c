/* SPDX-License-Identifier: BSD-2-Clause */
/* A libFuzzer target for the readers of cabling plans. Each plan is also compared with FUZZ_FABRIC. */
#include <netdisc/format.h>
#include <netdisc/plan.h>

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_text(const char *text)
{
	g_autofree char *clean = madfsm_text_clean(text, strlen(text), g_malloc(strlen(text) + 1));

	g_assert_cmpstr(text, ==, clean);
}

static void check_findings(const struct netdisc_verification *verification)
{
	size_t n_judged = netdisc_verification_count_correct(verification);
	const struct netdisc_cable_finding *finding;

	for (size_t i = 0; (finding = netdisc_verification_get_finding(verification, i)); i++) {
		g_autofree char *json = netdisc_cable_finding_to_json(finding);

		check_text(finding->text);
		check_text(json);
		g_assert_true(!finding->swapped_with || finding->swapped_with->swapped_with == finding);
		n_judged += finding->kind != NETDISC_FINDING_UNPLANNED;
	}
	g_assert_cmpuint(n_judged, <=, netdisc_verification_count_planned(verification));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct netdisc_fabric *fabric;
	struct netdisc_plan *plan = netdisc_plan_new();
	struct madfsm_error error;

	if (!fabric)
		g_assert_cmpint(netdisc_fabric_load(FUZZ_FABRIC, &fabric, NULL), ==, 0);
	if (netdisc_plan_parse(plan, data, size, "plan", &error) < 0)
		check_text(error.message);

	struct netdisc_verification *verification = netdisc_verification_new(plan, fabric);
	netdisc_plan_free(plan);
	check_findings(verification);
	netdisc_verification_free(verification);
	return 0;
}
