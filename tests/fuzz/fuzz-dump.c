/* SPDX-License-Identifier: BSD-2-Clause */
/* A libFuzzer target for the reader of table dumps. Whatever it accepts for FUZZ_FABRIC is also judged. */
#include <netdisc/format.h>
#include <netdisc/routing.h>
#include <netdisc/tables.h>

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void judge(const struct netdisc_fabric *fabric, const struct netdisc_tables *tables)
{
	const struct netdisc_routing_options options = { .flags = NETDISC_ROUTING_ALL_LIDS };
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	struct netdisc_routing *routing;

	g_assert_cmpint(netdisc_routing_new(fabric, tables, &options, &routing), ==, 0);
	netdisc_check_routing(findings, routing);

	const struct netdisc_routing_summary *summary = netdisc_routing_get_summary(routing);
	g_assert_cmpuint(summary->unreachable_pairs + summary->unknown_pairs, <=, summary->pairs);
	g_assert_true(netdisc_findings_count(findings) ||
		      !(summary->unreachable_pairs + summary->unknown_pairs));
	netdisc_routing_free(routing);
	netdisc_findings_free(findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct netdisc_fabric *fabric;
	struct madfsm_error error = { "" };
	char clean[sizeof error.message];
	struct netdisc_tables *tables;

	if (!fabric)
		g_assert_cmpint(netdisc_fabric_load(FUZZ_FABRIC, &fabric, NULL), ==, 0);
	if (netdisc_tables_parse(data, size, "input", fabric, &tables, &error) < 0) {
		g_assert_true(g_str_has_prefix(error.message, "input:"));
		g_assert_cmpstr(madfsm_text_clean(error.message, sizeof clean - 1, clean), ==, error.message);
		return 0;
	}
	judge(fabric, tables);
	netdisc_tables_unref(tables);
	return 0;
}
