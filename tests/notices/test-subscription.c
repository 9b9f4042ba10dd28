/* SPDX-License-Identifier: BSD-2-Clause */
/* A subscription's start, its renewal and its end. */
#include "listener.h"

enum { MINUTE_MS = 60000, DEFAULT_INTERVAL_MS = 10000 };

static void test_starts_with_one_set(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 1);
	let_pass(fixture, MINUTE_MS + 1000);
	expect_heard(listener, "");
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 1 + MINUTE_MS / DEFAULT_INTERVAL_MS);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), ==, 1);
	g_assert_cmpint(count_subscriptions(fixture->sim), ==, 1);
}

static void test_works_wherever_the_sa_does(const void *changes)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, changes);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "trap leaf01 128", "128@5");
	fixture_apply(fixture, "restart-manager");
	let_pass(fixture, MINUTE_MS);
	expect_after(fixture, listener, "trap leaf01 128", "renewed 128@5");
	g_clear_pointer(&fixture->engine, madfsm_engine_free);
	fixture_apply(fixture, "sa-cut off");
	g_assert_cmpint(count_subscriptions(fixture->sim), ==, 0);
}

static void test_restart_is_noticed_at_the_next_check(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "restart-manager; trap leaf01 128", "");
	let_pass(fixture, DEFAULT_INTERVAL_MS);
	expect_heard(listener, "renewed");

	fixture_apply(fixture, "restart-manager");
	madfsm_subscription_check(listener->subscription);
	expect_after(fixture, listener, "", "renewed");
}

static void test_port_change_renews_at_once(const void *changes)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
	g_autoptr(Listener) listener = listener_start(fixture);

	fixture_apply(fixture, "%s", (const char *)changes);
	let_pass(fixture, 1100);
	expect_after(fixture, listener, "trap leaf01 128", "renewed 128@5");
	let_pass(fixture, MINUTE_MS);
	expect_heard(listener, "");
}

static void test_absent_manager_is_told_once(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager none");
	g_autoptr(Listener) listener = listener_new(fixture->engine, 0);

	let_pass(fixture, MINUTE_MS);
	expect_heard(listener, "interrupted");
	g_assert_cmpint(listener->error, ==, -EHOSTUNREACH);
	assert_contains(listener->cause.message, "knows no subnet manager");
	fixture_apply(fixture, "manager node00005");
	let_pass(fixture, 1100);
	expect_heard(listener, "started");

	fixture_apply(fixture, "sa-silent on");
	let_pass(fixture, MINUTE_MS);
	expect_heard(listener, "interrupted");
	g_assert_cmpint(listener->error, ==, -ETIMEDOUT);
	fixture_apply(fixture, "sa-silent off");
	let_pass(fixture, MINUTE_MS);
	expect_heard(listener, "renewed");
}

static bool is_about(const struct netdisc_sim_exchange *exchange, uint16_t attribute)
{
	return madfsm_mad_header_get_attribute_id(exchange->request) == attribute;
}

static void refuse_sets(struct netdisc_sim_exchange *exchange, G_GNUC_UNUSED void *data)
{
	if (is_about(exchange, MADFSM_ATTR_INFORM_INFO))
		madfsm_mad_header_set_status(exchange->reply, MADFSM_SA_STATUS_NO_RESOURCES);
}

static void test_refusal_is_told(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_new(fixture->engine, 0);

	netdisc_sim_set_filter(fixture->sim, refuse_sets, NULL);
	let_pass(fixture, MINUTE_MS - 1000);
	expect_heard(listener, "interrupted");
	g_assert_cmpint(listener->error, ==, -EREMOTEIO);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, MINUTE_MS / DEFAULT_INTERVAL_MS);
}

static void hide_list(struct netdisc_sim_exchange *exchange, void *how)
{
	if (!is_about(exchange, MADFSM_ATTR_INFORM_INFO_RECORD))
		return;
	if (g_str_equal(how, "refused"))
		madfsm_mad_header_set_status(exchange->reply, MADFSM_STATUS_BAD_ATTRIBUTE);
	else
		exchange->size = g_str_equal(how, "empty") ? MADFSM_SA_MAD_DATA_OFFSET : 0;
}

static void test_sa_without_a_list(const void *how)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	netdisc_sim_set_filter(fixture->sim, hide_list, (void *)how);
	let_pass(fixture, MINUTE_MS);
	fixture_apply(fixture, "restart-manager");
	let_pass(fixture, MINUTE_MS);
	expect_after(fixture, listener, "trap leaf01 128", "128@5");
}

static void test_renewal_is_told_although_its_queries_were_lost(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) listener = listener_start(fixture);

	netdisc_sim_set_filter(fixture->sim, hide_list, (void *)"unanswered");
	fixture_apply(fixture, "restart-manager");
	let_pass(fixture, MINUTE_MS + DEFAULT_INTERVAL_MS / 2);
	netdisc_sim_set_filter(fixture->sim, NULL, NULL);
	let_pass(fixture, MINUTE_MS);
	expect_heard(listener, "renewed");
}

static void test_reopening_renews(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "remove", "interrupted");
	g_assert_cmpint(listener->error, ==, -ENODEV);
	fixture_apply(fixture, "restore");
	let_pass(fixture, MINUTE_MS);
	g_assert_cmpint(madfsm_engine_reopen(fixture->engine, NULL), ==, 0);
	let_pass(fixture, 10);
	expect_after(fixture, listener, "trap leaf01 128", "renewed 128@5");
}

/* The port's watch tells of the reopening only when the check's Set is on its way. */
static void test_one_lapse_is_one_renewal(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "remove; restore", "interrupted");
	let_pass(fixture, MINUTE_MS);
	g_assert_cmpint(madfsm_engine_reopen(fixture->engine, NULL), ==, 0);
	madfsm_subscription_check(listener->subscription);
	expect_after(fixture, listener, "", "renewed");
}

static void test_other_owner_is_told(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	g_autoptr(Listener) first = listener_start(fixture);
	struct madfsm_subscription *second = NULL;
	struct madfsm_engine *engine;
	struct madfsm_error error;

	g_assert_cmpint(netdisc_sim_open(fixture->sim, 0, 0, &engine, NULL), ==, 0);
	g_assert_cmpint(madfsm_subscription_new(engine, NULL, listener_note, NULL, &second, &error), ==,
			-EADDRINUSE);
	g_assert_null(second);
	assert_contains(error.message, "another program receives them on sim0 port 1");
	madfsm_engine_free(engine);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 1);
	expect_after(fixture, first, "trap leaf01 128", "128@5");
}

static void test_port_reopens_although_report_was_taken(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
	g_autoptr(Listener) listener = listener_start(fixture);

	expect_after(fixture, listener, "remove; report-taken on; restore", "interrupted");
	let_pass(fixture, MINUTE_MS);
	g_assert_cmpint(madfsm_engine_reopen(fixture->engine, NULL), ==, 0);
	expect_after(fixture, listener, "trap leaf01 128", "interrupted");
	g_assert_cmpint(listener->error, ==, -EADDRINUSE);
	let_pass(fixture, MINUTE_MS);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), ==, 1);

	fixture_apply(fixture, "report-taken off");
	let_pass(fixture, MINUTE_MS);
	expect_after(fixture, listener, "trap leaf01 128", "renewed 128@5");
}

static void test_users_share_one_subscription(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	Listener *first = listener_start(fixture), *second = listener_new(fixture->engine, 500);

	expect_after(fixture, second, "", "started");
	expect_after(fixture, second, "trap leaf01 128; restart-manager", "128@5 renewed");
	expect_heard(first, "128@5 renewed");
	listener_free(second);
	expect_after(fixture, first, "trap leaf02 128", "128@6");
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), ==, 2);

	listener_free(first);
	g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);
	g_assert_cmpint(count_subscriptions(fixture->sim), ==, 0);

	uint64_t mads = fixture_count(fixture, NETDISC_SIM_MADS);
	let_pass(fixture, MINUTE_MS);
	g_clear_pointer(&fixture->engine, madfsm_engine_free);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, mads);
}

static void test_new_user_follows_one_that_is_leaving(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);

	listener_free(listener_start(fixture));

	g_autoptr(Listener) listener = listener_start(fixture);
	expect_after(fixture, listener, "trap leaf01 128", "128@5");
}

/* The program may end after any number of dispatches, and free the two in either order. */
static void test_exit_leaves_once(void)
{
	for (unsigned way = 0; way < 8 * 8; way++) {
		g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007");
		g_autoptr(Listener) listener = listener_new(fixture->engine, 1);

		for (unsigned i = 0; i < way / 8; i++)
			madfsm_engine_dispatch(fixture->engine);
		if (way % 8)
			g_clear_pointer(&listener->subscription, madfsm_subscription_free);
		for (unsigned i = 1; i < way % 8; i++)
			madfsm_engine_dispatch(fixture->engine);
		g_clear_pointer(&fixture->engine, madfsm_engine_free);
		g_assert_cmpint(g_str_has_suffix(listener->heard->str, "ended"), ==, way % 8 == 0);
		g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), <=, 2);
		g_assert_cmpint(count_subscriptions(fixture->sim), ==, 0);
		if (listener->subscription)
			madfsm_subscription_check(listener->subscription);
	}
}

static void test_exit_leaves_at_a_redirected_sa(void)
{
	for (unsigned dispatches = 0; dispatches < 8; dispatches++) {
		g_autoptr(Fixture) fixture = fixture_new(SMALL, "manager node00007; sa-redirect 2");

		listener_free(listener_start(fixture));
		for (unsigned i = 0; i < dispatches; i++)
			madfsm_engine_dispatch(fixture->engine);
		g_clear_pointer(&fixture->engine, madfsm_engine_free);
		g_assert_cmpint(count_subscriptions(fixture->sim), ==, 0);
	}
}

struct meddler {
	Fixture *fixture;
	struct madfsm_subscription *own;
	Listener *other, *made;
};

static void replace_all(const struct madfsm_subscription_event *event, void *data)
{
	struct meddler *meddler = data;

	if (!event->trap)
		return;
	madfsm_subscription_free(meddler->own);
	listener_free(meddler->other);
	meddler->made = listener_new(meddler->fixture->engine, 0);
}

static void test_callback_may_free_and_subscribe(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct meddler meddler = { fixture };

	g_assert_cmpint(
		madfsm_subscription_new(fixture->engine, NULL, replace_all, &meddler, &meddler.own, NULL), ==,
		0);
	meddler.other = listener_start(fixture);
	expect_after(fixture, meddler.made, "trap leaf01 128", "started");
	expect_after(fixture, meddler.made, "trap leaf02 128", "128@6");
	listener_free(meddler.made);
}

static void free_engine(const struct madfsm_subscription_event *event, void *data)
{
	struct meddler *meddler = data;

	if (event->trap)
		g_clear_pointer(&meddler->fixture->engine, madfsm_engine_free);
	if (event->kind == MADFSM_SUBSCRIPTION_ENDED)
		madfsm_subscription_free(meddler->own);
}

static void test_callback_may_free_the_engine(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	struct meddler meddler = { fixture };

	g_assert_cmpint(
		madfsm_subscription_new(fixture->engine, NULL, free_engine, &meddler, &meddler.own, NULL), ==,
		0);

	g_autoptr(Listener) other = listener_start(fixture);
	fixture_apply(fixture, "trap leaf01 128");
	while (fixture->engine)
		madfsm_engine_wait(fixture->engine, -1);
	expect_heard(other, "ended");
	g_assert_cmpint(count_subscriptions(fixture->sim), ==, 0);
}

static void test_bad_arguments_are_refused(void)
{
	g_autoptr(Fixture) fixture = fixture_new(SMALL, NULL);
	const struct madfsm_subscription_options options = { .reserved[3] = 1 };
	struct madfsm_subscription *subscription;

	g_assert_cmpint(madfsm_subscription_new(fixture->engine, NULL, NULL, NULL, &subscription, NULL), ==,
			-EINVAL);
	g_assert_cmpint(
		madfsm_subscription_new(fixture->engine, &options, listener_note, NULL, &subscription, NULL),
		==, -EINVAL);
	madfsm_subscription_free(NULL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/start/takes-one-set", test_starts_with_one_set);
	add_cases("/start/works-with", test_works_wherever_the_sa_does,
		  (const char *[]){ "manager node00007", "manager spine01", "grh on", "sm-sl 3", "sa-busy 3",
				    "sa-cut on", "sa-redirect 2", "duplicate 1", NULL });
	g_test_add_func("/start/refusal-is-told", test_refusal_is_told);
	g_test_add_func("/start/other-owner-is-told", test_other_owner_is_told);
	g_test_add_func("/start/bad-arguments-are-refused", test_bad_arguments_are_refused);
	g_test_add_func("/renewal/restart-is-noticed-at-the-next-check",
			test_restart_is_noticed_at_the_next_check);
	add_cases("/renewal/at-once-after", test_port_change_renews_at_once,
		  (const char *[]){ "manager node00003", "lid node00000 40", "prefix 0xfec0000000000000",
				    NULL });
	g_test_add_func("/renewal/absent-manager-is-told-once", test_absent_manager_is_told_once);
	add_cases("/renewal/raises-no-alarm-if-the-list-is", test_sa_without_a_list,
		  (const char *[]){ "refused", "empty", "unanswered", NULL });
	g_test_add_func("/renewal/is-told-although-its-queries-were-lost",
			test_renewal_is_told_although_its_queries_were_lost);
	g_test_add_func("/renewal/after-reopening", test_reopening_renews);
	g_test_add_func("/renewal/one-for-one-lapse", test_one_lapse_is_one_renewal);
	g_test_add_func("/renewal/port-reopens-although-report-was-taken",
			test_port_reopens_although_report_was_taken);
	g_test_add_func("/users/share-one-subscription", test_users_share_one_subscription);
	g_test_add_func("/users/new-one-follows-one-that-is-leaving",
			test_new_user_follows_one_that_is_leaving);
	g_test_add_func("/users/callback-may-free-and-subscribe", test_callback_may_free_and_subscribe);
	g_test_add_func("/users/callback-may-free-the-engine", test_callback_may_free_the_engine);
	g_test_add_func("/end/exit-leaves-once", test_exit_leaves_once);
	g_test_add_func("/end/exit-leaves-at-a-redirected-sa", test_exit_leaves_at_a_redirected_sa);
	return g_test_run();
}
