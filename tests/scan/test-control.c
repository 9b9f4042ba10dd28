/* SPDX-License-Identifier: BSD-2-Clause */
/* A scan follows the engine's rules: one callback, whatever ends it. */
#include "support.h"

struct watch {
	struct netdisc_scan *scan;
	struct madfsm_engine *engine;
	unsigned calls, progress_calls, act_at;
	bool frees_engine;
	int error;
	struct netdisc_progress progress;
	Fabric *fabric;
};

static void on_done(int error, const Fabric *fabric, const struct madfsm_error *cause, void *data)
{
	struct watch *watch = data;

	g_assert_true(error ? !fabric && *cause->message : fabric != NULL);
	watch->calls++;
	watch->error = error;
	watch->fabric = netdisc_fabric_ref(fabric);
}

static void on_progress(const struct netdisc_progress *progress, void *data)
{
	struct watch *watch = data;

	g_assert_cmpuint(progress->answers, >, watch->progress.answers);
	g_assert_cmpuint(progress->nodes, >=, watch->progress.nodes);
	watch->progress = *progress;
	if (++watch->progress_calls != watch->act_at)
		return;
	if (watch->frees_engine)
		madfsm_engine_free(watch->engine);
	else
		netdisc_scan_cancel(watch->scan);
	g_assert_cmpuint(watch->calls, ==, 0);
}

static void start(struct madfsm_engine *engine, struct watch *watch, unsigned flags)
{
	const struct netdisc_scan_options options = { flags, .progress = on_progress };

	watch->engine = engine;
	g_assert_cmpint(netdisc_scan_start(engine, &options, on_done, watch, &watch->scan), ==, 0);
	g_assert_cmpuint(watch->calls, ==, 0);
}

static void test_ended_from_outside(const void *frees)
{
	for (unsigned turns = 0;; turns++) {
		g_autoptr(Fixture) fixture = fixture_new(
			"fattree:4:2",
			"dead node00003; guid leaf03 leaf02; slow spine01 30ms; after 40 unplug leaf01:3");
		struct watch watch = { 0 };

		start(fixture->engine, &watch, 0);
		for (unsigned i = 0; i < turns && !watch.calls; i++)
			madfsm_engine_dispatch(fixture->engine);
		if (watch.calls) {
			netdisc_fabric_unref(watch.fabric);
			return;
		}

		uint64_t mads = fixture_count(fixture, NETDISC_SIM_MADS);
		if (frees) {
			madfsm_engine_free(g_steal_pointer(&fixture->engine));
		} else {
			netdisc_scan_cancel(watch.scan);
			g_assert_cmpuint(watch.calls, ==, 0);
			madfsm_engine_run(fixture->engine);
			g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), <=,
					 mads + 1); /* the watchdog's */
		}
		g_assert_cmpuint(watch.calls, ==, 1);
		g_assert_cmpint(watch.error, ==, -ECANCELED);
	}
}

static void test_ended_from_progress(const void *frees)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:16:2", NULL);
	struct watch watch = { .act_at = 3, .frees_engine = frees != NULL };

	start(fixture->engine, &watch, 0);
	g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, frees ? -ESHUTDOWN : 0);
	if (frees)
		fixture->engine = NULL;
	g_assert_cmpuint(watch.calls, ==, 1);
	g_assert_cmpuint(watch.progress_calls, ==, 3);
	g_assert_cmpint(watch.error, ==, -ECANCELED);
}

static void test_port_failure(void)
{
	static const struct {
		const char *change;
		int error;
	} failures[] = { { "hang", -ENETDOWN }, { "remove", -ENODEV }, { "unplug node00000", -ENOLINK } };

	for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
		for (unsigned moment = 5; moment < 250; moment += 11) {
			g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
			struct madfsm_error error;
			Fabric *none;

			fixture_apply(fixture, "after %u %s", moment, failures[i].change);
			g_assert_cmpint(netdisc_scan_run(fixture->engine, NULL, NULL, &none, &error), ==,
					failures[i].error);
			g_assert_nonnull(strstr(error.message, "local"));
			g_assert_cmpint(netdisc_scan_run(fixture->engine, NULL, NULL, &none, &error), ==,
					failures[i].error);
		}
	}
}

static void test_several_in_one_loop(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "dead node00013");
	struct madfsm_engine *other;
	struct watch watches[3] = { 0 };

	g_assert_cmpint(
		netdisc_sim_open(fixture->sim, guid_named(fixture->served, "node00031"), 1, &other, NULL), ==,
		0);
	for (size_t i = 0; i < G_N_ELEMENTS(watches); i++)
		start(i ? fixture->engine : other, &watches[i], 0);
	while (!watches[0].calls || !watches[1].calls || !watches[2].calls) {
		madfsm_engine_dispatch(fixture->engine);
		madfsm_engine_dispatch(other);
	}
	g_assert_true(netdisc_fabric_equal(watches[0].fabric, watches[1].fabric));
	g_assert_true(netdisc_fabric_equal(watches[0].fabric, watches[2].fabric));
	for (size_t i = 0; i < G_N_ELEMENTS(watches); i++)
		netdisc_fabric_unref(watches[i].fabric);
	madfsm_engine_free(other);
}

static void ignore_reply(const struct madfsm_reply *reply, void *data)
{
	(void)reply;
	(void)data;
}

static void test_urgent(void)
{
	enum { BACKLOG = 20000 };
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

	for (unsigned i = 0; i < BACKLOG; i++) {
		const struct madfsm_route route = {
			3, { 0, 1, (uint8_t)(5 + i % 4), (uint8_t)(1 + i / 4 % 8) }
		};
		const struct madfsm_request request = { MADFSM_CLASS_SMP_DIRECTED,
							.attribute = MADFSM_ATTR_NODE_INFO, .route = &route };

		g_assert_cmpint(madfsm_engine_post(fixture->engine, &request, ignore_reply, NULL, NULL), ==,
				0);
	}

	g_autoptr(Fabric) scan = NULL;
	const struct netdisc_scan_options options = { NETDISC_SCAN_URGENT };
	g_assert_cmpint(netdisc_scan_run(fixture->engine, &options, NULL, &scan, NULL), ==, 0);
	assert_whole(scan, fixture->served);
	g_assert_cmpuint(madfsm_engine_get_counter(fixture->engine, MADFSM_COUNTER_PENDING), >,
			 BACKLOG * 3 / 4);
}

static void try_to_block(int error, void *data)
{
	Fabric *none;

	g_assert_cmpint(error, ==, 0);
	g_assert_cmpint(netdisc_scan_run(data, NULL, NULL, &none, NULL), ==, -EDEADLK);
}

static void test_refusals(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);
	const struct netdisc_scan_options unknown_flag = { 1 << 20 }, rubbish = { .reserved[3] = 1 };

	g_assert_cmpint(netdisc_scan_start(fixture->engine, &unknown_flag, on_done, NULL, NULL), ==, -EINVAL);
	g_assert_cmpint(netdisc_scan_start(fixture->engine, &rubbish, on_done, NULL, NULL), ==, -EINVAL);
	g_assert_cmpint(madfsm_engine_add_timer(fixture->engine, 0, try_to_block, fixture->engine, NULL), ==,
			0);
	g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/scan/cancelled-at-any-turn", NULL, test_ended_from_outside);
	g_test_add_data_func("/scan/engine-freed-at-any-turn", "", test_ended_from_outside);
	g_test_add_data_func("/scan/cancelled-from-progress", NULL, test_ended_from_progress);
	g_test_add_data_func("/scan/engine-freed-from-progress", "", test_ended_from_progress);
	g_test_add_func("/scan/failed-port-is-no-dead-fabric", test_port_failure);
	g_test_add_func("/scan/several-in-one-loop", test_several_in_one_loop);
	g_test_add_func("/scan/urgent-overtakes-a-backlog", test_urgent);
	g_test_add_func("/scan/refusals", test_refusals);
	return g_test_run();
}
