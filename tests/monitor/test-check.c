/* SPDX-License-Identifier: BSD-2-Clause */
/* The health checks, on scans of the simulator and on fabrics that lack details. */
#include "rig.h"

#include <netdisc/builder.h>
#include <netdisc/counter-query.h>
#include <netdisc/manager-check.h>

#include <errno.h>

/* Frees @findings, and returns a line for each. */
static char *take_lines(struct netdisc_findings *findings)
{
	GString *lines = g_string_new(NULL);
	const struct netdisc_finding *finding;

	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++)
		g_string_append_printf(lines, "%s: %s\n", netdisc_finding_kind_get_name(finding->kind),
				       finding->text);
	netdisc_findings_free(findings);
	return g_string_free(lines, FALSE);
}

/* Takes the reference to @fabric. */
static struct netdisc_findings *check(struct netdisc_fabric *fabric)
{
	struct netdisc_findings *findings = netdisc_findings_new(fabric);

	netdisc_fabric_unref(fabric);
	netdisc_check_problems(findings);
	netdisc_check_addresses(findings);
	netdisc_check_links(findings);
	return findings;
}

static void on_checked(int error, const struct madfsm_error *cause, void *n_calls)
{
	g_assert_null(cause);
	g_assert_cmpint(error, ==, 0);
	++*(unsigned *)n_calls;
}

static void assert_findings(struct rig *rig, const char *changes, const char *expected)
{
	unsigned n_calls = 0;

	rig_apply(rig, "%s", changes);

	struct netdisc_findings *findings = check(rig_scan(rig));
	g_assert_cmpint(netdisc_manager_check_start(rig->engine, findings, on_checked, &n_calls, NULL), ==,
			0);
	rig_await(rig, &n_calls);

	g_autofree char *lines = take_lines(findings);
	g_assert_cmpstr(g_pattern_match_simple(expected, lines) ? expected : lines, ==, expected);
}

static void test_healthy(struct rig *rig)
{
	assert_findings(
		rig, "standby node00009; standby leaf03; describe node00001 HCA; describe node00002 HCA", "");
}

static void test_links(struct rig *rig)
{
	assert_findings(
		rig, "rate leaf01:1 1xHDR; rate leaf02:5 4xEDR; state leaf03:1 armed",
		"link-degraded: spine00 port 3, cabled to leaf02 port 5: runs at 4xEDR, but both ends support 4xHDR\n"
		"link-degraded: leaf01 port 1, cabled to node00004 mlx5_0 port 1: runs at 1xHDR, but both ends support 4xHDR\n"
		"link-not-active: leaf03 port 1, cabled to node00012 mlx5_0 port 1: is up, but in state Armed and not Active\n");
}

static void test_lids(struct rig *rig)
{
	assert_findings(rig, "lid node00001 1000 2; lid node00002 1004; lid node00003 49151", "");
	assert_findings(
		rig, "lid node00002 1003; lid node00003 65535; lid node00004 49151 1",
		"lid-overlap: node00002 mlx5_0 port 1: has LID 1003, overlapping LIDs 1000 to 1003 (LMC 2) of node00001 mlx5_0 port 1\n"
		"invalid-lid: node00003*has LID 65535, but unicast LIDs run from 1 to 49151\n"
		"invalid-lid: node00004*has LIDs 49151 to 49152 (LMC 1), but unicast LIDs run from 1 to 49151\n");
}

static void test_guids(struct rig *rig)
{
	assert_findings(rig, "guid node00001 0", "invalid-guid: node00001*has the node GUID 0\n");
	assert_findings(rig, "heal node00001; guid node00009 0x0002c90300100004",
			"duplicate-guid: *0x0002c90300100004*");
}

static void test_silence(struct rig *rig)
{
	assert_findings(rig, "dead node00009",
			"no-answer: leaf02 port 2: link is up, but the far end did not answer*");
}

static void test_managers(struct rig *rig)
{
	assert_findings(rig, "manager node00009; dead node00009",
			"no-answer: *\nunchecked: no master subnet manager was found*");
	assert_findings(rig, "heal node00009; standby node00003; manager none",
			"*no-master: no subnet manager is master: node00003 mlx5_0 port 1 (Standby)\n");
	assert_findings(
		rig, "manager node00009; rival leaf02",
		"multiple-masters: 2 subnet managers act as master: leaf02, node00009 mlx5_0 port 1\n");
}

static struct netdisc_node *add_node(struct netdisc_builder *builder, uint64_t guid,
				     enum netdisc_node_type type, const char *name)
{
	struct netdisc_node *node = NULL;

	g_assert_cmpint(netdisc_builder_add_node(builder, guid, type, 4, &node), ==, 0);
	netdisc_node_set_description(node, name, strlen(name));
	return node;
}

static void cable(struct netdisc_node *a, struct netdisc_node *b, unsigned number, unsigned lanes,
		  enum netdisc_speed speed)
{
	struct netdisc_port *port = netdisc_node_edit_port(a, number);

	g_assert_cmpint(netdisc_port_connect(port, netdisc_node_edit_port(b, number)), ==, 0);
	netdisc_port_set_width(port, lanes);
	netdisc_port_set_speed(port, speed);
}

static void test_file(void)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *a = add_node(builder, 1, NETDISC_NODE_SWITCH, "a"),
			    *b = add_node(builder, 2, NETDISC_NODE_SWITCH, "b");
	struct netdisc_node *host = add_node(builder, 3, NETDISC_NODE_CA, "host");

	cable(a, b, 1, 4, NETDISC_SPEED_EDR);
	cable(a, b, 2, 2, NETDISC_SPEED_HDR);
	cable(a, b, 3, 4, NETDISC_SPEED_FDR);
	netdisc_port_set_speed(netdisc_node_edit_port(a, 3), NETDISC_SPEED_EDR);
	netdisc_port_set_speed(netdisc_node_edit_port(b, 3), NETDISC_SPEED_FDR); /* the slower end counts */
	cable(a, host, 4, 1, NETDISC_SPEED_SDR);
	netdisc_port_set_guid(netdisc_node_edit_port(b, 0), 7);
	netdisc_port_set_guid(netdisc_node_edit_port(host, 4), 7);

	g_autofree char *lines = take_lines(check(netdisc_builder_finish(builder)));
	g_assert_cmpstr(
		lines, ==,
		"duplicate-guid: host port 4: has the duplicate port GUID 0x0000000000000007, as does b\n"
		"link-degraded: a port 3, cabled to b port 3: runs at 4xFDR, but a parallel link runs at 4xEDR\n"
		"unchecked: for 4 of 4 links, what the ends support is not known, so they were compared with parallel links only\n"
		"unchecked: for 4 of 4 links, whether they are active is not known\n");
}

static void on_cancelled(int error, const struct madfsm_error *cause, void *n_calls)
{
	g_assert_cmpint(error, ==, -ECANCELED);
	assert_says(cause->message, "was cancelled");
	++*(unsigned *)n_calls;
}

static void on_counters_cancelled(int error, const struct netdisc_counters *counters,
				  const struct madfsm_error *cause, void *n_calls)
{
	g_assert_null(counters);
	on_cancelled(error, cause, n_calls);
}

/* Before the first request, and while nodes that never answer are waited for. */
static void test_cancel(struct rig *rig)
{
	rig_apply(rig, "rival node00005");

	struct netdisc_fabric *fabric = rig_scan(rig);
	rig_apply(rig, "dead node00005");
	for (unsigned turns = 0; turns < 3; turns++) {
		struct netdisc_findings *findings = netdisc_findings_new(fabric);
		struct netdisc_manager_check *managers;
		struct netdisc_counter_query *query;
		unsigned n_calls = 0;

		g_assert_cmpint(
			netdisc_manager_check_start(rig->engine, findings, on_cancelled, &n_calls, &managers),
			==, 0);
		g_assert_cmpint(netdisc_counter_query_start(rig->engine, fabric, on_counters_cancelled,
							    &n_calls, &query),
				==, 0);
		for (unsigned i = 0; i < turns; i++)
			g_assert_cmpint(madfsm_engine_dispatch(rig->engine), ==, 0);

		int64_t cancelled_us = madfsm_engine_get_time_us(rig->engine);
		netdisc_manager_check_cancel(managers);
		netdisc_counter_query_cancel(query);
		g_assert_cmpuint(n_calls, ==, 0);
		g_assert_cmpint(madfsm_engine_run(rig->engine), ==, 0);
		g_assert_cmpuint(n_calls, ==, 2);
		g_assert_cmpint(madfsm_engine_get_time_us(rig->engine) - cancelled_us, <, G_TIME_SPAN_SECOND);
		g_assert_cmpuint(netdisc_findings_count(findings), ==, 0);
		netdisc_findings_free(findings);
	}
	netdisc_fabric_unref(fabric);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	rig_add_test("/check/a-healthy-fabric-has-no-findings", test_healthy);
	rig_add_test("/check/slow-and-inactive-links", test_links);
	rig_add_test("/check/overlapping-and-invalid-lids", test_lids);
	rig_add_test("/check/zero-and-duplicate-guids", test_guids);
	rig_add_test("/check/a-silent-node", test_silence);
	rig_add_test("/check/no-master-or-several", test_managers);
	rig_add_test("/check/live-checks-can-be-cancelled", test_cancel);
	g_test_add_func("/check/a-file-is-judged-by-parallel-links", test_file);
	return g_test_run();
}
