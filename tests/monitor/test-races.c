/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A few cables are pulled, put back and moved in quick succession, during sweeps and during the rescans that
 * they cause. No trap is lost, so the events must lead to the true fabric before the next periodic sweep.
 * NETDISC_SWEEPS and NETDISC_SEED choose a longer or another run.
 */
#include "recorder.h"
#include "replay.h"

enum { MOST_CHANGES = 8, SETTLING_MS = RECORDER_INTERVAL_MS - 2000 };

static const char *const ports[] = { "leaf03:1", "leaf03:2",  "leaf04:1", "leaf03:5",
				     "leaf04:6", "spine00:4", "spine01:5" };
static const char *const hosts[] = { "node00012", "node00013", "node00016" };

/* What follows from the events. A recorder's hook has no data of its own. */
static GHashTable *facts;

#define PICK(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

static void follow_events(struct recorder *recorder G_GNUC_UNUSED, const struct netdisc_sweep *sweep)
{
	g_assert_cmpint(sweep->error, ==, 0);
	for (size_t i = 0; i < sweep->n_events; i++)
		facts_replay(facts, sweep->events[i]);
}

/* The simulator skips a change that is impossible when its time comes. */
static void schedule_change(struct recorder *recorder, GRand *random, int after_us)
{
	const char *port = PICK(random, ports);
	const char *other = g_rand_boolean(random) ? PICK(random, ports) : PICK(random, hosts);

	if (g_rand_int_range(random, 0, 3))
		fixture_apply(recorder->fixture, "after %dus unplug %s", after_us, port);
	after_us += 1 + g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 0, 14));
	if (other == port || g_rand_boolean(random))
		fixture_apply(recorder->fixture, "after %dus plug %s", after_us, port);
	else
		fixture_apply(recorder->fixture, "after %dus unplug %s; after %dus plug %s %s", after_us,
			      other, after_us + 1, port, other);
}

static void assert_events_are_true(struct recorder *recorder, unsigned round)
{
	g_autoptr(Fabric) scan = NULL;

	g_assert_cmpint(netdisc_scan_run(recorder->fixture->engine, NULL, NULL, &scan, NULL), ==, 0);

	g_autoptr(GHashTable) seen = facts_new(scan);
	g_autofree char *untold = facts_find_missing(seen, facts), *untrue = facts_find_missing(facts, seen);
	if (untold || untrue)
		g_error("round %u: %s: %s", round, untold ? "by a scan" : "by the events", untold ?: untrue);
}

static void race(struct recorder *recorder)
{
	g_autoptr(GRand) random = g_rand_new_with_seed((guint32)soak_setting("NETDISC_SEED", 1));

	recorder_start(recorder, NETDISC_MONITOR_TRAPS | NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS |
					 NETDISC_MONITOR_RETURNS | NETDISC_MONITOR_ACTIVATIONS);
	fixture_await(recorder->fixture, &recorder->n_sweeps);
	facts = facts_new(recorder->known);
	recorder->hook = follow_events;
	for (unsigned round = 0; round < soak_setting("NETDISC_SWEEPS", 300); round++) {
		/* The sweep has news of its own to confirm. */
		fixture_apply(recorder->fixture, "trap-loss 1");
		schedule_change(recorder, random, 1);
		recorder_await_smp(recorder);
		fixture_apply(recorder->fixture, "trap-loss 0");
		for (int n = g_rand_int_range(random, 0, MOST_CHANGES); n >= 0; n--)
			schedule_change(
				recorder, random,
				1 + g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 11, 21)));
		recorder_run_for(recorder, SETTLING_MS);
		assert_events_are_true(recorder, round);
		g_string_truncate(recorder->kinds, 0);
	}
	g_assert_cmpuint(recorder->n_rescans, >, recorder->n_sweeps / 4);
	g_hash_table_unref(facts);
}

static void test_lingering_sweeps(struct recorder *recorder)
{
	fixture_apply(recorder->fixture, "standby node00021; freeze-manager node00021");
	race(recorder);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	recorder_add_test("/races/with-quick-sweeps", race);
	recorder_add_test("/races/with-sweeps-that-wait-for-a-manager", test_lingering_sweeps);
	return g_test_run();
}
