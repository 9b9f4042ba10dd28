/* SPDX-License-Identifier: BSD-2-Clause */
/* Discovery from the SA's tables, whole and damaged. */
#include "support.h"

#include <netdisc/algebra.h>
#include <netdisc/scan.h>

static const struct netdisc_scan_options via_sa = { .flags = NETDISC_SCAN_VIA_SA };

static void expect_same_port(const struct netdisc_port *port, const struct netdisc_port *truth)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port),
				  *true_peer = netdisc_port_get_peer(truth);

	g_assert_cmpint(netdisc_port_get_link(port), ==, netdisc_port_get_link(truth));
	if (!peer)
		return;
	g_assert_cmphex(netdisc_node_get_guid(netdisc_port_get_node(peer)), ==,
			netdisc_node_get_guid(netdisc_port_get_node(true_peer)));
	g_assert_cmpuint(netdisc_port_get_number(peer), ==, netdisc_port_get_number(true_peer));
}

static void expect_same_details(const struct netdisc_port *port, const struct netdisc_port *truth)
{
	int speed = netdisc_port_get_speed(truth);

	g_assert_cmpint(netdisc_port_get_lid(port), ==, netdisc_port_get_lid(truth));
	g_assert_cmpint(netdisc_port_get_lmc(port), ==, netdisc_port_get_lmc(truth));
	g_assert_cmpint(netdisc_port_get_state(port), ==, netdisc_port_get_state(truth));
	g_assert_cmpint(netdisc_port_get_width(port), ==, netdisc_port_get_width(truth));
	g_assert_cmpint(netdisc_port_get_speed(port), ==,
			speed == NETDISC_SPEED_FDR10 ? NETDISC_SPEED_QDR : speed);
}

/* Whatever it claims is true, and if it calls itself complete, it has everything. */
static void expect_truthful(const Fabric *fabric, const Fabric *truth)
{
	const bool complete = netdisc_fabric_is_complete(fabric);
	const struct netdisc_node *node;

	if (complete)
		g_assert_cmpuint(netdisc_fabric_count_nodes(fabric), ==, netdisc_fabric_count_nodes(truth));
	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++) {
		const struct netdisc_node *twin =
			netdisc_fabric_find_node(truth, netdisc_node_get_guid(node));

		g_assert_cmpstr(netdisc_node_get_description(node), ==, netdisc_node_get_description(twin));
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, number);

			if (complete || netdisc_port_get_link(port) != NETDISC_LINK_UNKNOWN)
				expect_same_port(port, netdisc_node_get_port(twin, number));
			if (complete)
				expect_same_details(port, netdisc_node_get_port(twin, number));
		}
	}
}

static void test_equals_directed_routes(void)
{
	g_autoptr(Fixture) fixture = two_rails_new();

	fixture_apply(fixture, "lid far:1 16 2; rate far:2 2xNDR; rate left:3 1xXDR");

	g_autoptr(Fabric) fabric = fixture_scan(fixture, &via_sa);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS), ==, 0);

	g_autoptr(Fabric) truth = fixture_scan(fixture, NULL);
	g_assert_true(netdisc_fabric_equal(fabric, truth));
	g_assert_cmpuint(netdisc_fabric_count_problems(fabric), ==, 0);
	g_assert_cmphex(netdisc_fabric_get_origin(fabric)->port_guid, ==, NEAR_1);
}

static void test_random_fabrics(void)
{
	for (int seed = 1; seed <= 40; seed++) {
		g_autofree char *shape = g_strdup_printf("random:%d:%d:%d", seed % 9 + 1, seed + 1, seed);
		g_autoptr(Fixture) fixture = fixture_new(shape, NULL);
		g_autoptr(Fabric) fabric = fixture_scan(fixture, &via_sa);
		g_autoptr(Fabric) truth = fixture_scan(fixture, NULL);
		g_assert_true(netdisc_fabric_is_complete(fabric));
		expect_truthful(fabric, truth);
	}
}

struct damage {
	uint16_t attribute;
	size_t index;
	enum { DROP_ONE, DROP_REST, MOVE_LID } kind;
	bool done;
};

static void damage_table(struct netdisc_sim_exchange *exchange, void *data)
{
	struct damage *damage = data;
	size_t stride =
		(size_t)8 * madfsm_sa_header_get_attribute_offset(madfsm_sa_mad_get_sa(exchange->reply));
	size_t at = MADFSM_SA_MAD_DATA_OFFSET + damage->index * stride;
	uint8_t *record = (uint8_t *)exchange->reply + at;

	if (madfsm_mad_header_get_attribute_id(exchange->request) != damage->attribute ||
	    at >= exchange->size)
		return;
	damage->done = true;
	if (damage->kind == MOVE_LID) {
		/* All four kinds of record begin with a LID. */
		uint16_t lid = madfsm_link_record_get_from_lid((void *)record);

		madfsm_link_record_set_from_lid((void *)record, lid == 4 ? 24 : 4);
		return;
	}
	memmove(record, record + stride, exchange->size - at - stride);
	exchange->size = damage->kind == DROP_REST ? at : exchange->size - stride;
}

static bool scan_damaged(Fixture *fixture, struct damage damage, const Fabric *truth)
{
	struct madfsm_error cause;
	g_autoptr(Fabric) fabric = NULL;

	netdisc_sim_set_filter(fixture->sim, damage_table, &damage);

	int r = netdisc_scan_run(fixture->engine, &via_sa, NULL, &fabric, &cause);
	netdisc_sim_set_filter(fixture->sim, NULL, NULL);
	if (r < 0) {
		g_assert_cmpint(r, ==, -EBADMSG);
		g_assert_nonnull(strstr(cause.message, "lacks the local port"));
	} else if (damage.done) {
		g_assert_false(netdisc_fabric_is_complete(fabric));
		g_assert_cmpint(netdisc_fabric_get_problem(fabric, 0)->kind, ==,
				NETDISC_PROBLEM_SA_INCOMPLETE);
		expect_truthful(fabric, truth);
	}
	return damage.done;
}

static void test_each_record_damaged(void)
{
	g_autoptr(Fixture) fixture = two_rails_new();
	static const uint16_t attributes[] = { MADFSM_ATTR_NODE_RECORD, MADFSM_ATTR_SWITCH_INFO_RECORD,
					       MADFSM_ATTR_PORT_INFO_RECORD, MADFSM_ATTR_LINK_RECORD };
	static const size_t sizes[] = { 6, 2, 14, 10 };
	g_autoptr(Fabric) truth = fixture_scan(fixture, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
		for (int kind = DROP_ONE; kind <= MOVE_LID; kind++) {
			struct damage damage = { attributes[i], 0, kind };

			while (scan_damaged(fixture, damage, truth))
				damage.index++;
			g_assert_cmpuint(damage.index, ==, sizes[i]);
		}
}

static void test_hidden_by_a_partition(void)
{
	g_autoptr(Fixture) fixture = two_rails_new();
	g_autoptr(Fabric) truth = fixture_scan(fixture, NULL);

	fixture_apply(
		fixture,
		"manager left; p-keys near:1 0x7fff; p-keys far:1 0x7fff; p-keys far:2 0x7fff; advance 2s");

	g_autoptr(Fabric) fabric = fixture_scan(fixture, &via_sa);
	g_assert_cmpuint(netdisc_fabric_count_nodes(fabric), ==, 3);
	g_assert_cmpuint(netdisc_fabric_count_problems(fabric), ==, 2);
	expect_truthful(fabric, truth);
}

static void test_errors(void)
{
	g_autoptr(Fixture) fixture = two_rails_new();
	struct madfsm_error cause;
	Fabric *fabric = NULL;

	fixture_apply(fixture, "sa-cut on");
	g_assert_cmpint(netdisc_scan_run(fixture->engine, &via_sa, NULL, &fabric, &cause), ==, -EBADMSG);
	g_assert_nonnull(strstr(cause.message, "cut short"));
	fixture_apply(fixture, "sa-silent on");
	g_assert_cmpint(netdisc_scan_run(fixture->engine, &via_sa, NULL, &fabric, &cause), ==, -ETIMEDOUT);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US), <, 5000000);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SMPS), ==, 0);
	g_assert_null(fabric);
}

static void on_scan(int error, const Fabric *fabric, const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;

	g_assert_true(error ? !fabric && cause : fabric != NULL);
	*outcome = (struct outcome){ outcome->calls + 1, error };
}

static void test_cancel_at_each_step(void)
{
	g_autoptr(Fixture) fixture = two_rails_new();

	for (unsigned steps = 0;; steps++) {
		struct outcome outcome = { 0 };
		struct netdisc_scan *running = NULL;

		g_assert_cmpint(netdisc_scan_start(fixture->engine, &via_sa, on_scan, &outcome, &running), ==,
				0);
		for (unsigned i = 0; i < steps; i++)
			madfsm_engine_dispatch(fixture->engine);
		if (outcome.calls)
			break;
		netdisc_scan_cancel(running);
		madfsm_engine_run(fixture->engine);
		g_assert_cmpuint(outcome.calls, ==, 1);
		g_assert_cmpint(outcome.error, ==, -ECANCELED);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/equals-directed-routes", test_equals_directed_routes);
	g_test_add_func("/scan/random-fabrics", test_random_fabrics);
	g_test_add_func("/scan/each-record-damaged", test_each_record_damaged);
	g_test_add_func("/scan/hidden-by-a-partition", test_hidden_by_a_partition);
	g_test_add_func("/scan/errors", test_errors);
	g_test_add_func("/scan/cancel-at-each-step", test_cancel_at_each_step);
	return g_test_run();
}
