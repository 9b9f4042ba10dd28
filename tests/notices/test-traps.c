/* SPDX-License-Identifier: BSD-2-Clause */
/* Which notices the simulator sends for a change, and how they reach a subscription. */
#include "../../libmadfsm/sa/notice-decode.h"
#include "listener.h"

static void test_cable_of_a_host(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "unplug node00003", "128@5 65@node3");
	g_assert_cmpuint(listener->trap.issuer_lid, ==, 1);
	g_assert_cmphex(madfsm_gid_get_prefix(&listener->trap.gid), ==, 0xfe80000000000000U);
	expect_after(fixture, listener, "plug node00003", "128@5 64@node3");
	expect_after(fixture, listener, "flap node00003", "128@5");
	g_assert_cmpuint(listener->trap.issuer_lid, ==, 5);
	g_assert_cmphex(madfsm_gid_get_guid(&listener->trap.issuer_gid), ==,
			guid_named(fixture->served, "leaf01"));
	expect_after(fixture, listener, "rate node00003 1xSDR", "128@5");
	expect_after(fixture, listener, "state node00003 init", "128@5");
	expect_after(fixture, listener, "state node00003 active; errors node00003 SymbolErrorCounter 5", "");
	expect_after(fixture, listener, "disable leaf01:2", "128@5 65@node3");
}

/* The leaves reach the manager by spine00. */
static void test_trap_over_the_dead_link_is_lost(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "unplug leaf02:4", "128@3 128@6");
	expect_after(fixture, listener, "unplug leaf01:3", "128@2");
	expect_after(fixture, listener, "plug leaf01:3", "128@2 128@5");
	expect_after(fixture, listener, "unplug leaf02:3", "128@2 65@switch 65@node4 65@node5");
	expect_after(fixture, listener, "plug leaf02:3", "128@2 64@switch 64@node4 64@node5");
}

static void test_silent_death_waits_for_the_managers_sweep(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "dead leaf03", "");
	let_pass(fixture, 10000);
	expect_heard(listener, "65@switch 65@node6 65@node7");
}

static void test_local_changes(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "describe node00002 other", "144@9");
	g_assert_cmphex(listener->trap.changes, ==, MADFSM_LOCAL_CHANGE_NODE_DESCRIPTION);
	g_assert_false(listener->trap.capability_mask & MADFSM_PORT_CAP_IS_SM);
	expect_after(fixture, listener, "standby node00004", "144@11");
	g_assert_cmphex(listener->trap.changes, ==, 0);
	g_assert_true(listener->trap.capability_mask & MADFSM_PORT_CAP_IS_SM);
}

static void test_groups_and_other_numbers(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "trap node00002 66; trap node00002 67", "66 67");
	g_assert_cmphex(listener->trap.gid.raw[0], ==, 0xff);
	expect_after(fixture, listener, "trap node00002 145", "145");
	g_assert_cmpuint(listener->trap.issuer_lid, ==, 9);
	g_assert_cmpint(netdisc_sim_apply(fixture->sim, "trap leaf00 65536", NULL), ==, -EINVAL);
	g_assert_cmpint(netdisc_sim_apply(fixture->sim, "restart-manager now", NULL), ==, -EINVAL);
}

static void test_new_fabric(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Fixture) other = fixture_new(SMALL, "unplug node00003");
	g_autoptr(Fabric) scanned = fixture_scan(other, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	netdisc_sim_set_fabric(fixture->sim, fixture->served);
	expect_after(fixture, listener, "", "");
	netdisc_sim_set_fabric(fixture->sim, scanned);
	expect_after(fixture, listener, "", "128@5 65@node3");
	netdisc_sim_set_fabric(fixture->sim, fixture->served);
	expect_after(fixture, listener, "", "128@5 64@node3");
}

static void test_babbling_switch_is_suppressed(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	for (unsigned i = 0; i < 20; i++)
		expect_after(fixture, listener, "flap node00003", i < 10 ? "128@5" : "");
	expect_after(fixture, listener, "flap node00005", "128@6");
	let_pass(fixture, 4000);
	expect_after(fixture, listener, "flap node00003", "128@5");
}

static void test_traps_get_lost(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "trap-loss 1; unplug node00003; trap-loss 0", "");
	expect_after(fixture, listener, "p-keys node00000 0x7fff; p-keys node00005 0x7fff; unplug node00005",
		     "128@6");
	expect_after(fixture, listener, "trap leaf01 129; trap leaf01 130; trap leaf01 131; trap leaf01 132",
		     "132");
	expect_after(fixture, listener, "standby node00000; unplug node00007", "");
}

static void count_report(const struct madfsm_packet *request, void *data)
{
	GArray *ids = data;

	if (request)
		g_array_append_vals(ids, &(uint64_t){ madfsm_mad_header_get_transaction_id(request->mad) },
				    1);
}

static int set_inform_info(Fixture *fixture, const struct madfsm_inform_info *info)
{
	return fixture_call(fixture, (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SA,
							      .method = MADFSM_METHOD_SET,
							      .attribute = MADFSM_ATTR_INFORM_INFO,
							      .data = info,
							      .size = sizeof *info });
}

static void test_sa_repeats_and_selects(void)
{
	const struct madfsm_service reports = { MADFSM_CLASS_SA, 2,
						.methods = { 1 << MADFSM_METHOD_REPORT } };
	g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct madfsm_inform_info info = { 0 };

	g_assert_cmpint(madfsm_engine_serve(fixture->engine, &reports, count_report, ids, NULL), ==, 0);
	madfsm_inform_info_set_is_generic(&info, 1);
	madfsm_inform_info_set_subscribe(&info, 1);
	madfsm_inform_info_set_lid_range_begin(&info, 5);
	madfsm_inform_info_set_type(&info, MADFSM_NOTICE_TYPE_URGENT);
	madfsm_inform_info_set_producer_type(&info, MADFSM_NODE_TYPE_SWITCH);
	madfsm_inform_info_set_trap_number(&info, 256);
	g_assert_cmphex(set_inform_info(fixture, &info), ==, MADFSM_SA_STATUS_INVALID);
	madfsm_inform_info_set_trap_number(&info, MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED);
	g_assert_cmphex(set_inform_info(fixture, &info), ==, 0);
	g_assert_cmphex(set_inform_info(fixture, &info), ==, 0);

	fixture_apply(fixture, "unplug node00003; unplug node00005");
	let_pass(fixture, 300);
	g_assert_cmpuint(ids->len, ==, 2);
	let_pass(fixture, 5000);
	g_assert_cmpuint(ids->len, ==, 4);
	g_assert_cmpuint(g_array_index(ids, uint64_t, 0), ==, g_array_index(ids, uint64_t, 3));

	madfsm_inform_info_set_subscribe(&info, 0);
	g_assert_cmphex(set_inform_info(fixture, &info), ==, MADFSM_SA_STATUS_INVALID);
	madfsm_inform_info_set_qpn(&info, 1);
	g_assert_cmphex(set_inform_info(fixture, &info), ==, 0);
	g_assert_cmphex(set_inform_info(fixture, &info), ==, MADFSM_SA_STATUS_INVALID);
}

static void test_report_is_acknowledged_and_passed_on_once(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "trap leaf01 128; trap leaf01 128", "128@5 128@5");
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 1 + 2);
	/* A process that was stopped finds all four attempts waiting. */
	expect_after(fixture, listener, "trap leaf01 128; advance 1s", "128@5");
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 1 + 2 + 4);
}

static void count_notice(const struct madfsm_subscription_event *event, void *data)
{
	if (event->trap)
		((unsigned *)data)[event->trap->number]++;
}

static void test_storm_with_losses_has_no_repeats(void)
{
	enum { N_TRAPS = 3000, FIRST = 1000 };
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
	g_autofree unsigned *counts = g_new0(unsigned, FIRST + N_TRAPS);
	struct madfsm_subscription *subscription;
	unsigned heard = 0;

	g_assert_cmpint(
		madfsm_subscription_new(fixture->engine, NULL, count_notice, counts, &subscription, NULL), ==,
		0);
	madfsm_engine_run(fixture->engine);
	fixture_apply(fixture, "loss 0.2");
	for (unsigned i = FIRST; i < FIRST + N_TRAPS; i++)
		fixture_apply(fixture, "trap leaf01 %u", i);
	let_pass(fixture, 1000);
	for (unsigned i = FIRST; i < FIRST + N_TRAPS; i++) {
		g_assert_cmpuint(counts[i], <=, 1);
		heard += counts[i];
	}
	g_assert_cmpuint(heard, >, N_TRAPS * 99 / 100);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), >, N_TRAPS * 11 / 10);
	madfsm_subscription_free(subscription);
}

static void test_delayed_change_wakes_the_subscriber(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	fixture_apply(fixture, "after 300ms flap node00003");
	let_pass(fixture, 301);
	expect_heard(listener, "128@5");
}

static void test_vendors_notice_has_no_number(void)
{
	struct madfsm_notice notice;

	memset(&notice, 0xff, sizeof notice);
	madfsm_notice_set_trap_number(&notice, MADFSM_TRAP_NUMBER_LOCAL_CHANGES);
	madfsm_local_trap_details_set_other_local_changes((void *)madfsm_notice_get_data_details(&notice),
							  false);
	g_assert_cmpuint(notice_decode(&notice).changes, ==, 0);
	g_assert_cmpuint(notice_decode(&notice).lid, ==, 0xffff);
	madfsm_notice_set_is_generic(&notice, false);
	g_assert_cmpuint(notice_decode(&notice).number, ==, 0);
	g_assert_cmpuint(notice_decode(&notice).lid, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/traps/cable-of-a-host", test_cable_of_a_host);
	g_test_add_func("/traps/one-over-the-dead-link-is-lost", test_trap_over_the_dead_link_is_lost);
	g_test_add_func("/traps/silent-death-waits-for-the-managers-sweep",
			test_silent_death_waits_for_the_managers_sweep);
	g_test_add_func("/traps/local-changes", test_local_changes);
	g_test_add_func("/traps/groups-and-other-numbers", test_groups_and_other_numbers);
	g_test_add_func("/traps/new-fabric", test_new_fabric);
	g_test_add_func("/traps/babbling-switch-is-suppressed", test_babbling_switch_is_suppressed);
	g_test_add_func("/traps/get-lost", test_traps_get_lost);
	g_test_add_func("/traps/delayed-change-wakes-the-subscriber",
			test_delayed_change_wakes_the_subscriber);
	g_test_add_func("/reports/sa-repeats-and-selects", test_sa_repeats_and_selects);
	g_test_add_func("/reports/acknowledged-and-passed-on-once",
			test_report_is_acknowledged_and_passed_on_once);
	g_test_add_func("/reports/storm-with-losses-has-no-repeats", test_storm_with_losses_has_no_repeats);
	g_test_add_func("/decoding/leaves-out-what-does-not-count", test_vendors_notice_has_no_number);
	return g_test_run();
}
