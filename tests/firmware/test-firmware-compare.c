/* SPDX-License-Identifier: BSD-2-Clause */
/* Firmware compared within a fabric, and between two. */
#include "../support/common.h"

#include <netdisc/algebra.h>
#include <netdisc/firmware.h>

enum { HOUR = 3600, DAY = 86400, NO_TIME = -1, QUANTUM = 0xd2f0, QUANTUM_2 = 0xd2f2 };

/* A member that is 0 is not known. Device N is a switch or an adapter called "nN", with the GUID N + 1. */
struct device {
	uint32_t minor; /* of the version 1.MINOR.0 */
	const char *psid;
	uint16_t device_id;
	uint32_t uptime_s;
	bool is_adapter;
};

static Fabric *build(int64_t time_s, const struct device *devices, size_t count)
{
	Builder *builder = netdisc_builder_new(NULL);

	for (size_t i = 0; i < count; i++) {
		g_autofree char *name = g_strdup_printf("n%zu", i);
		struct netdisc_node *node;

		g_assert_cmpint(netdisc_builder_add_node(builder, i + 1,
							 devices[i].is_adapter ? NETDISC_NODE_CA
									       : NETDISC_NODE_SWITCH,
							 2, &node),
				==, 0);
		netdisc_node_set_description(node, name, strlen(name));
		if (devices[i].minor)
			netdisc_node_set_firmware_version(node, 1, devices[i].minor, 0);
		if (devices[i].psid)
			netdisc_node_set_psid(node, devices[i].psid, strlen(devices[i].psid));
		if (devices[i].device_id)
			netdisc_node_set_device_id(node, devices[i].device_id);
		netdisc_node_set_uptime_s(node, devices[i].uptime_s);
	}
	netdisc_builder_set_time_us(builder, time_s * G_USEC_PER_SEC);
	return netdisc_builder_finish(builder);
}

#define BUILD(time_s, ...)                                                                                   \
	build(time_s, (const struct device[]){ __VA_ARGS__ },                                                \
	      G_N_ELEMENTS(((const struct device[]){ __VA_ARGS__ })))

/* ---- Within a fabric ---- */

/* Takes @fabric. @names are those of the nodes that are warned of, and @text is the last warning's line. */
static void expect_mismatches(Fabric *fabric, const char *names, const char *text)
{
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	g_autoptr(GString) found = g_string_new(NULL);
	const char *last = NULL;

	netdisc_check_firmware(findings, fabric);
	for (size_t i = 0; i < netdisc_findings_count(findings); i++) {
		const struct netdisc_finding *finding = netdisc_findings_get(findings, i);

		g_assert_cmpint(finding->kind, ==, NETDISC_FINDING_FIRMWARE_MISMATCH);
		g_string_append_printf(found, "%s%s", i ? " " : "",
				       netdisc_node_get_name(netdisc_port_get_node(finding->port)));
		last = finding->summary ?: finding->text;
	}
	g_assert_cmpstr(found->str, ==, names);
	if (text)
		g_assert_cmpstr(last, ==, text);
	netdisc_findings_free(findings);
	netdisc_fabric_unref(fabric);
}

static void test_minority(void)
{
	expect_mismatches(
		BUILD(0, { 10, "A", QUANTUM }, { 9, "A", QUANTUM }, { 10, "A", QUANTUM }), "n1",
		"n1: firmware 1.9.0; 2 of the 3 switches with device ID 0xd2f0 and PSID A have the newer 1.10.0");
	expect_mismatches(
		BUILD(0, { 9, "A", QUANTUM }, { 9, "A", QUANTUM }, { 10, "A", QUANTUM }), "n2",
		"n2: firmware 1.10.0; 2 of the 3 switches with device ID 0xd2f0 and PSID A have the older 1.9.0");
	expect_mismatches(
		BUILD(0, { 3, "A", QUANTUM }, { 2, "A", QUANTUM }, { 1, "A", QUANTUM }, { 2, "A", QUANTUM }),
		"n2 n0", NULL);
}

static void test_tie(void)
{
	expect_mismatches(
		BUILD(0, { 10, "A", QUANTUM }, { 9, "A", QUANTUM }), "n1",
		"n1: firmware 1.9.0; 1 of the 2 switches with device ID 0xd2f0 and PSID A has the newer 1.10.0");
}

static void test_folding(void)
{
	struct device devices[11];

	for (unsigned i = 0; i < G_N_ELEMENTS(devices); i++)
		devices[i] = (struct device){ i < 6 ? 2 : 1, "\033[2J", 0x1021, .is_adapter = true };
	expect_mismatches(
		build(0, devices, G_N_ELEMENTS(devices)), "n6 n7 n8 n9 n10",
		"5 adapters (n[6-10]): firmware 1.1.0; 6 of the 11 adapters with device ID 0x1021 and PSID ?[2J have the newer 1.2.0");
}

static void test_other_models(void)
{
	expect_mismatches(BUILD(0, { 1, "A", QUANTUM }, { 2, "B", QUANTUM }, { 3, "A", QUANTUM_2 }), "",
			  NULL);
	expect_mismatches(
		BUILD(0, { 1, "A", QUANTUM }, { 1, "B", QUANTUM }, { 2, "A", QUANTUM }, { 2, "B", QUANTUM }),
		"n0 n1", NULL);
}

static void test_unknowns(void)
{
	expect_mismatches(BUILD(0, { 1, "A", QUANTUM }, { 0, "A", QUANTUM }, { 0, "A", QUANTUM }), "", NULL);
	expect_mismatches(BUILD(0, { 1, NULL, QUANTUM }, { 2, NULL, QUANTUM }, { 1, "A" }, { 2, "A" }), "",
			  NULL);
	expect_mismatches(build(0, NULL, 0), "", NULL);
}

/* ---- Between two fabrics ---- */

/* Takes both fabrics. @lines has the kind and the words of each change. */
static void expect_changes(Fabric *older, Fabric *newer, const char *lines)
{
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);
	g_autoptr(GString) found = g_string_new(NULL);

	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 0);
	netdisc_diff_compare_firmware(diff);
	netdisc_diff_compare_firmware(diff);
	for (size_t i = 0; i < netdisc_diff_count_changes(diff); i++) {
		const struct netdisc_change *change = netdisc_diff_get_change(diff, i);
		g_autofree char *words = netdisc_change_describe(change);

		g_string_append_printf(found, "%s%s%s", i ? "; " : "",
				       netdisc_change_kind_get_name(netdisc_change_get_kind(change)),
				       strchr(words, ':'));
	}
	g_assert_cmpstr(found->str, ==, lines);
	netdisc_fabric_unref(older);
	netdisc_fabric_unref(newer);
}

static void test_new_firmware(void)
{
	expect_changes(BUILD(0, { 1, "A" }), BUILD(0, { 2, "A" }), "firmware: 1.1.0 -> 1.2.0");
	expect_changes(BUILD(0, { 1, "A" }), BUILD(0, { 2 }), "firmware: 1.1.0 -> 1.2.0");
	expect_changes(BUILD(0, { 1, "A" }), BUILD(0, { 1, "B" }), "firmware: 1.1.0 PSID A -> 1.1.0 PSID B");
	expect_changes(BUILD(0, { 1, "A" }), BUILD(0, { 1, "A" }), "");
}

static void test_one_side(void)
{
	expect_changes(BUILD(0, { 1, "A", .uptime_s = DAY }), BUILD(HOUR, { 0 }), "");
	expect_changes(BUILD(0, { 0 }), BUILD(DAY, { 1, "A", .uptime_s = HOUR }), "");
}

static void test_restarts(void)
{
	static const struct {
		int64_t old_time, new_time;
		uint32_t old_uptime, new_uptime;
		const char *change;
	} cases[] = {
		{ 0, HOUR, DAY, DAY + HOUR, "" },
		{ 0, HOUR, DAY, 45, "restarted: up for 1d 0h -> 45s" },
		/* It has been up for longer than before, but not for the whole time. */
		{ 0, 7 * DAY, HOUR + 120, 2 * DAY, "restarted: up for 1h 2m -> 2d 0h" },
		/* The old fabric is the later one. */
		{ HOUR, 0, DAY + HOUR, DAY, "" },
		{ HOUR, 0, 90, DAY, "restarted: up for 1m 30s -> 1d 0h" },
		/* Clocks drift, are a few seconds apart, or are set to another zone. */
		{ 0, 365 * DAY, 200, 365 * DAY - HOUR, "" },
		{ 0, 2, DAY, DAY - 3, "" },
		{ 0, 9 * HOUR, DAY, DAY + HOUR, "" },
		/* Without both times, only a fall tells. */
		{ NO_TIME, DAY, HOUR, 2 * HOUR, "" },
		{ DAY, NO_TIME, 2 * HOUR, HOUR, "restarted: up for 2h 0m -> 1h 0m" },
		{ 0, 0, UINT32_MAX, 1, "restarted: up for 49710d 6h -> 1s" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		for (int is_adapter = 0; is_adapter < 2; is_adapter++)
			expect_changes(BUILD(cases[i].old_time,
					     { .uptime_s = cases[i].old_uptime, .is_adapter = is_adapter }),
				       BUILD(cases[i].new_time,
					     { .uptime_s = cases[i].new_uptime, .is_adapter = is_adapter }),
				       is_adapter ? "" : cases[i].change);
}

static void test_order(void)
{
	expect_changes(BUILD(0, { 1, .uptime_s = DAY }, { 1 }), BUILD(HOUR, { 1, .uptime_s = 5 }, { 2 }),
		       "firmware: 1.1.0 -> 1.2.0; restarted: up for 1d 0h -> 5s");
}

/* A newer scan without firmware must not make the older uptime look like one of its own time. */
static void test_merged_uptime(void)
{
	g_autoptr(Fabric) older = BUILD(0, { 1, "A", .uptime_s = HOUR });
	g_autoptr(Fabric) scan = BUILD(DAY, { 0 });
	Fabric *merged;

	g_assert_cmpint(netdisc_fabric_merge(older, scan, &merged), ==, 0);
	g_assert_true(netdisc_fabric_has_firmware(merged));
	expect_changes(netdisc_fabric_ref(older), merged, "");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/mismatch/names-those-without-the-most-common-version", test_minority);
	g_test_add_func("/mismatch/takes-the-newest-version-in-a-tie", test_tie);
	g_test_add_func("/mismatch/has-one-safe-line-for-a-version", test_folding);
	g_test_add_func("/mismatch/keeps-models-and-psids-apart", test_other_models);
	g_test_add_func("/mismatch/concludes-nothing-from-the-unknown", test_unknowns);
	g_test_add_func("/diff/tells-of-another-version-or-psid", test_new_firmware);
	g_test_add_func("/diff/needs-firmware-on-both-sides", test_one_side);
	g_test_add_func("/diff/tells-of-a-restarted-switch-and-of-no-other-uptime", test_restarts);
	g_test_add_func("/diff/keeps-the-order-of-kinds", test_order);
	g_test_add_func("/diff/finds-no-restart-in-a-merged-fabric", test_merged_uptime);
	return g_test_run();
}
