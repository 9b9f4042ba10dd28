/* SPDX-License-Identifier: BSD-2-Clause */
#include "listener.h"

#define FIRST_HOST_PORT_GUID 0x0002c90300100001U

static void write_trap(GString *heard, const struct madfsm_trap *trap)
{
	uint64_t guid = madfsm_gid_get_guid(&trap->gid);

	g_string_append_printf(heard, "%u", trap->number);
	if (trap->lid)
		g_string_append_printf(heard, "@%u", trap->lid);
	else if (guid >= FIRST_HOST_PORT_GUID)
		g_string_append_printf(heard, "@node%u", (unsigned)(guid - FIRST_HOST_PORT_GUID) / 4);
	else if (guid > UINT32_MAX)
		g_string_append(heard, "@switch");
}

void listener_note(const struct madfsm_subscription_event *event, void *data)
{
	static const char *const words[] = {
		[MADFSM_SUBSCRIPTION_STARTED] = "started",
		[MADFSM_SUBSCRIPTION_RENEWED] = "renewed",
		[MADFSM_SUBSCRIPTION_INTERRUPTED] = "interrupted",
		[MADFSM_SUBSCRIPTION_ENDED] = "ended",
	};
	Listener *listener = data;

	g_assert_cmpint(!event->error, ==, !event->cause);
	g_assert_cmpint(event->kind == MADFSM_SUBSCRIPTION_NOTICE, ==, event->trap && event->notice);
	if (listener->heard->len)
		g_string_append_c(listener->heard, ' ');
	if (event->trap) {
		listener->trap = *event->trap;
		write_trap(listener->heard, event->trap);
	} else {
		g_string_append(listener->heard, words[event->kind]);
	}
	if (event->cause) {
		listener->error = event->error;
		listener->cause = *event->cause;
	}
}

Listener *listener_new(struct madfsm_engine *engine, unsigned interval_ms)
{
	const struct madfsm_subscription_options options = { .check_interval_ms = interval_ms };
	Listener *listener = g_new0(Listener, 1);
	struct madfsm_error error;

	listener->heard = g_string_new(NULL);
	if (madfsm_subscription_new(engine, &options, listener_note, listener, &listener->subscription,
				    &error) < 0)
		g_error("%s", error.message);
	expect_heard(listener, "");
	return listener;
}

void listener_free(Listener *listener)
{
	madfsm_subscription_free(listener->subscription);
	g_string_free(listener->heard, TRUE);
	g_free(listener);
}

Listener *listener_start(Fixture *fixture)
{
	Listener *listener = listener_new(fixture->engine, 0);

	g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);
	expect_heard(listener, "started");
	return listener;
}

static void on_passed(G_GNUC_UNUSED int error, void *data)
{
	++*(unsigned *)data;
}

void let_pass(Fixture *fixture, unsigned ms)
{
	unsigned passed = 0;

	g_assert_cmpint(madfsm_engine_add_timer(fixture->engine, ms, on_passed, &passed, NULL), ==, 0);
	fixture_await(fixture, &passed);
}

int count_subscriptions(Sim *sim)
{
	struct madfsm_inform_info_record_query query = { 0 };
	struct madfsm_engine *engine;
	struct madfsm_reply *reply;
	int count = 0;
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = MADFSM_METHOD_GET_TABLE,
		.attribute = MADFSM_ATTR_INFORM_INFO_RECORD,
		.data = &query.record,
		.size = sizeof query.record,
	};

	g_assert_cmpint(netdisc_sim_open(sim, 0, 0, &engine, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_call(engine, &request, &reply), ==, 0);

	int n_records = madfsm_reply_count_records(reply, sizeof query.record);
	g_assert_cmpint(n_records, >=, 0);
	for (int i = 0; i < n_records; i++)
		count += madfsm_inform_info_get_trap_number(madfsm_inform_info_record_get_inform_info(
				 madfsm_reply_get_record(reply, i))) == UINT16_MAX;
	madfsm_reply_free(reply);
	madfsm_engine_free(engine);
	return count;
}

void add_cases(const char *name, GTestDataFunc test, const char *const *cases)
{
	for (; *cases; cases++) {
		g_autofree char *path = g_strdelimit(g_strconcat(name, "/", *cases, NULL), " ", '-');

		g_test_add_data_func(path, *cases, test);
	}
}
