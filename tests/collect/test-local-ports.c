/* SPDX-License-Identifier: BSD-2-Clause */
/* Collecting through local ports that the simulator does not imitate by itself. */
#include "../support/fixture.h"

#include <netdisc/manager-check.h>

static int (*get_true_port)(struct madfsm_transport *transport, struct madfsm_local_port *ret);

/* Replaces the fixture's engine by one whose port is read by @get_port. */
static void disguise_port(Fixture *fixture,
			  int (*get_port)(struct madfsm_transport *, struct madfsm_local_port *))
{
	static struct madfsm_transport_ops ops;
	struct madfsm_transport *transport;

	madfsm_engine_free(fixture->engine);
	g_assert_cmpint(netdisc_sim_open_transport(fixture->sim, 0, 0, &transport, NULL), ==, 0);
	ops = *transport->ops;
	get_true_port = ops.get_port;
	ops.get_port = get_port;
	transport->ops = &ops;
	g_assert_cmpint(madfsm_engine_new(transport, &fixture->engine), ==, 0);
}

static int get_virtual_port(struct madfsm_transport *transport, struct madfsm_local_port *ret)
{
	int r = get_true_port(transport, ret);

	ret->guid = 0x1122334455667788;
	return r;
}

static void test_own_guid(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "grh on");

	disguise_port(fixture, get_virtual_port);

	g_autoptr(Fabric) fabric =
		fixture_scan(fixture, &(struct netdisc_scan_options){ NETDISC_SCAN_VIA_SA });
	g_assert_true(netdisc_fabric_is_complete(fabric));
	g_assert_cmphex(netdisc_fabric_get_origin(fabric)->node_guid, ==, guid_named(fabric, "node00000"));
}

static int get_plane(struct madfsm_transport *transport, struct madfsm_local_port *ret)
{
	int r = get_true_port(transport, ret);

	ret->plane = 1;
	ret->n_planes = 4;
	return r;
}

static void count_call(int error, G_GNUC_UNUSED const struct madfsm_error *cause, void *calls)
{
	g_assert_cmpint(error, ==, 0);
	++*(unsigned *)calls;
}

static enum netdisc_finding_kind check_managers(Fixture *fixture, const Fabric *fabric)
{
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	unsigned calls = 0;

	g_assert_cmpint(netdisc_manager_check_start(fixture->engine, findings, count_call, &calls, NULL), ==,
			0);
	fixture_await(fixture, &calls);
	g_assert_cmpuint(netdisc_findings_count(findings), ==, 1);

	enum netdisc_finding_kind kind = netdisc_findings_get(findings, 0)->kind;
	netdisc_findings_free(findings);
	return kind;
}

static void test_manager_on_another_plane(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "manager none");
	g_autoptr(Fabric) without_manager = fixture_scan(fixture, NULL);

	disguise_port(fixture, get_plane);
	g_assert_cmpint(check_managers(fixture, without_manager), ==, NETDISC_FINDING_NO_MASTER);
	fixture_apply(fixture, "manager node00005");
	g_assert_cmpint(check_managers(fixture, without_manager), ==, NETDISC_FINDING_UNCHECKED);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/virtual-function/is-found-by-its-lid-if-no-record-has-its-guid", test_own_guid);
	g_test_add_func("/plane/may-have-its-manager-on-another", test_manager_on_another_plane);
	return g_test_run();
}
