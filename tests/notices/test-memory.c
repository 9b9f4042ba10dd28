/* SPDX-License-Identifier: BSD-2-Clause */
/* A subscription when memory runs out. It is linked in with the engine, so that both can be made to fail. */
#include "listener.h"

#include "../engine/allocator.h"

static Sim *sim;

static void drive(struct madfsm_engine *engine, unsigned seconds)
{
	int64_t end_us = madfsm_engine_get_time_us(engine) + (int64_t)seconds * G_USEC_PER_SEC;

	while (madfsm_engine_get_time_us(engine) < end_us)
		madfsm_engine_wait(engine, -1);
}

/* Whichever allocation fails, a subscription that has been made recovers, and leaves at the end. */
static void scenario(void)
{
	g_autoptr(Listener) listener = g_new0(Listener, 1);
	struct madfsm_transport *transport = NULL;
	struct madfsm_engine *engine = NULL;

	listener->heard = g_string_new(NULL);
	g_assert_cmpint(netdisc_sim_open_transport(sim, 0, 0, &transport, NULL), ==, 0);
	if (madfsm_engine_new(transport, &engine) < 0)
		return;

	int r = madfsm_subscription_new(engine, NULL, listener_note, listener, &listener->subscription, NULL);
	if (r < 0) {
		g_assert_cmpint(r, ==, -ENOMEM);
		g_assert_cmpint(madfsm_subscription_new(engine, NULL, listener_note, listener,
							&listener->subscription, NULL),
				==, 0);
	}
	drive(engine, 15);
	g_assert_nonnull(strstr(listener->heard->str, "started"));
	g_string_truncate(listener->heard, 0);
	sim_apply(sim, "restart-manager");
	drive(engine, 25);
	sim_apply(sim, "trap leaf01 128");
	drive(engine, 1);
	g_assert_cmpstr(g_strrstr(listener->heard->str, "renewed") ?: listener->heard->str, ==,
			"renewed 128@5");
	g_clear_pointer(&listener->subscription, madfsm_subscription_free);
	madfsm_engine_free(engine);
}

static void note_set(struct netdisc_sim_exchange *exchange, void *data)
{
	if (madfsm_mad_header_get_method(exchange->request) == MADFSM_METHOD_SET)
		*(bool *)data = madfsm_inform_info_get_subscribe(
			(const void *)madfsm_sa_mad_get_data(exchange->request));
}

static void leaving_scenario(void)
{
	bool is_subscribed = false;

	netdisc_sim_set_filter(sim, note_set, &is_subscribed);
	scenario();
	netdisc_sim_set_filter(sim, NULL, NULL);
	g_assert_false(is_subscribed);
}

static void test_allocations(void)
{
	g_autoptr(Fabric) fabric = load_fabric(SMALL);

	sim = netdisc_sim_new(fabric);
	g_assert_cmpuint(allocator_fail_each(leaving_scenario), >, 20);
	netdisc_sim_free(sim);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/memory/each-allocation-may-fail", test_allocations);
	return g_test_run();
}
