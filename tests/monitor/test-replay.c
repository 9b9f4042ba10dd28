/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The long soak: a monitor with every flag watches a fabric that is recabled, falls silent, changes its
 * manager, loses traps and loses 1% of all MADs. Now and then the monitor starts anew from its saved state.
 *
 * After each callback, the events so far must lead from the first fabric to the one that is known, and leave
 * the findings raised that are said to stand. In pauses, both are compared with a fresh scan and its checks.
 * NETDISC_SWEEPS and NETDISC_SEED choose a longer or another run, and NETDISC_TRACE prints what happens.
 */
#include "mischief.h"
#include "replay.h"

#include <netdisc/manager-check.h>
#include <netdisc/structure.h>

#include <inttypes.h>

enum { INTERVAL_MS = 30000, SWEEPS_BETWEEN_PAUSES = 25, MADS_PER_SCAN = 250 };

struct soak {
	Fixture *fixture;
	GRand *random;
	unsigned flags;
	struct netdisc_monitor *monitor;
	madfsm_handle timer; /* of the next change */
	unsigned countdown;  /* of MADs, until a change in the middle of a scan */
	bool is_paused;
	unsigned n_sweeps, n_rescans, n_events, n_raised, n_ends, n_pauses, n_checks;

	/* What follows from the events. */
	GHashTable *facts;
	GHashTable *raised; /* of ids */

	/* What the last callback said. */
	int error;
	Fabric *known;
	GArray *outages;
	char *memory;
	GHashTable *standing; /* the kinds and places of the findings that are not held */
	unsigned n_held, n_held_of_managers;
};

static unsigned pick(struct soak *soak, int end)
{
	return (unsigned)g_rand_int_range(soak->random, 0, end);
}

static GHashTable *text_table_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void assert_within(const struct soak *soak, GHashTable *a, GHashTable *b, const char *what)
{
	g_autofree char *missing = facts_find_missing(a, b);

	if (missing)
		g_error("sweep %u: %s: %s", soak->n_sweeps, what, missing);
}

/* ---- Following the events ---- */

static void follow_finding(struct soak *soak, const struct netdisc_event *event)
{
	if (!event->standing)
		return;

	void *id = GSIZE_TO_POINTER(event->standing->id);
	bool is_raised = strcmp(event->kind, "finding-raised") == 0;
	if (!(is_raised ? g_hash_table_add(soak->raised, id) : g_hash_table_remove(soak->raised, id)))
		g_error("sweep %u: twice %s: %s", soak->n_sweeps, event->kind, event->text);
	soak->n_raised += is_raised;
}

static void follow_event(struct soak *soak, const struct netdisc_event *event)
{
	if (soak->facts)
		facts_replay(soak->facts, event);
	follow_finding(soak, event);
	for (size_t i = 0; i < event->n_folded; i++)
		follow_finding(soak, event->folded[i]);
	soak->n_events++;
}

static void add_finding(GHashTable *table, enum netdisc_finding_kind kind, uint64_t guid, unsigned port)
{
	g_hash_table_insert(
		table,
		g_strdup_printf("%s at %016" PRIx64 ":%u", netdisc_finding_kind_get_name(kind), guid, port),
		(char *)"found");
}

static void keep_findings(struct soak *soak, const struct netdisc_sweep *sweep)
{
	g_hash_table_remove_all(soak->standing);
	soak->n_held = soak->n_held_of_managers = 0;
	for (size_t i = 0; i < sweep->n_findings; i++) {
		const struct netdisc_standing_finding *finding = sweep->findings[i];

		g_assert_true(g_hash_table_contains(soak->raised, GSIZE_TO_POINTER(finding->id)));
		if (!finding->is_held)
			add_finding(soak->standing, finding->kind, finding->guid, finding->port);
		else if (finding->kind == NETDISC_FINDING_NO_MASTER ||
			 finding->kind == NETDISC_FINDING_MULTIPLE_MASTERS)
			soak->n_held_of_managers++;
		else
			soak->n_held++;
	}
	g_assert_cmpuint(g_hash_table_size(soak->raised), ==, sweep->n_findings);
}

static void keep_state(struct soak *soak, const struct netdisc_monitor_state *state)
{
	netdisc_fabric_unref(soak->known);
	soak->known = netdisc_fabric_ref(state->fabric);
	g_array_append_vals(g_array_set_size(soak->outages, 0), state->outages, (guint)state->n_outages);
	g_free(soak->memory);
	soak->memory = g_strdup(state->memory);
}

static void trace(const struct soak *soak, const struct netdisc_sweep *sweep)
{
	g_printerr("%12.6f %s %u: %s\n", (double)fixture_count(soak->fixture, NETDISC_SIM_TIME_US) / 1e6,
		   sweep->is_rescan ? "rescan after sweep" : "sweep", soak->n_sweeps, sweep->cause ?: "");
	for (size_t i = 0; i < sweep->n_events; i++) {
		const struct netdisc_event *event = sweep->events[i];

		g_printerr("\t\t%s: %s\n", event->kind, event->text);
		for (size_t j = 0; j < event->n_folded; j++)
			g_printerr("\t\t\t%s: %s\n", event->folded[j]->kind, event->folded[j]->text);
	}
}

static void on_sweep(const struct netdisc_sweep *sweep, void *data)
{
	struct soak *soak = data;

	if (!sweep) {
		soak->n_ends++;
		return;
	}
	soak->n_sweeps += !sweep->is_rescan;
	soak->n_rescans += sweep->is_rescan;
	soak->error = sweep->error;
	if (g_getenv("NETDISC_TRACE"))
		trace(soak, sweep);
	for (size_t i = 0; i < sweep->n_events; i++)
		follow_event(soak, sweep->events[i]);
	keep_findings(soak, sweep);
	keep_state(soak, sweep->state);

	g_autoptr(GHashTable) known = facts_new(soak->known);
	soak->facts = soak->facts ?: facts_new(soak->known);
	assert_within(soak, known, soak->facts, "no event told that");
	assert_within(soak, soak->facts, known, "by the events");
}

/* ---- Driving it ---- */

static void start_monitor(struct soak *soak)
{
	const struct netdisc_monitor_state state = { soak->known, NULL, (void *)soak->outages->data,
						     soak->outages->len, .memory = soak->memory };
	const struct netdisc_monitor_options options = { soak->flags, INTERVAL_MS, &state };

	g_assert_cmpint(
		netdisc_monitor_start(soak->fixture->engine, &options, on_sweep, soak, &soak->monitor), ==,
		0);
}

static void stop_monitor(struct soak *soak)
{
	netdisc_monitor_cancel(soak->monitor);
	fixture_await(soak->fixture, &soak->n_ends);
}

static void count_down(struct netdisc_sim_exchange *exchange G_GNUC_UNUSED, void *data)
{
	struct soak *soak = data;

	if (soak->countdown && !--soak->countdown && !soak->is_paused)
		mischief_make(soak->fixture, soak->random);
}

/* Changes come alone, in bursts, and in the middle of whatever is scanned next. */
static void on_time_for_change(int error, void *data)
{
	struct soak *soak = data;

	if (error)
		return;
	if (!pick(soak, 3))
		soak->countdown = 1 + pick(soak, MADS_PER_SCAN);
	if (!soak->is_paused)
		mischief_make(soak->fixture, soak->random);
	g_assert_cmpint(madfsm_engine_add_timer(soak->fixture->engine,
						pick(soak, pick(soak, 4) ? 2 * INTERVAL_MS : 10),
						on_time_for_change, soak, &soak->timer),
			==, 0);
}

static void await_sweeps(struct soak *soak, unsigned number)
{
	while (number--)
		fixture_await(soak->fixture, &soak->n_sweeps);
}

/* The monitor is stopped wherever it happens to be, and the fabric changes while none runs. */
static void restart_monitor(struct soak *soak)
{
	for (unsigned turns = pick(soak, MADS_PER_SCAN); turns; turns--)
		g_assert_cmpint(madfsm_engine_wait(soak->fixture->engine, -1), ==, 0);
	stop_monitor(soak);
	for (unsigned changes = pick(soak, 4); changes; changes--)
		mischief_make(soak->fixture, soak->random);
	start_monitor(soak);
}

/* ---- The second opinion ---- */

static void on_managers_checked(int error, const struct madfsm_error *cause G_GNUC_UNUSED, void *data)
{
	g_assert_cmpint(error, ==, 0);
	++*(unsigned *)data;
}

/* Returns whether a manager could not be checked. */
static bool check_managers(struct soak *soak, struct netdisc_findings *findings)
{
	const size_t first = netdisc_findings_count(findings);
	int r = netdisc_manager_check_start(soak->fixture->engine, findings, on_managers_checked,
					    &soak->n_checks, NULL);

	g_assert_cmpint(r, ==, 0);
	fixture_await(soak->fixture, &soak->n_checks);
	for (size_t i = first; i < netdisc_findings_count(findings); i++)
		if (netdisc_findings_get(findings, i)->kind == NETDISC_FINDING_UNCHECKED)
			return true;
	return false;
}

/* Compares with what `netdisc check --load KNOWN` finds. Only what that cannot judge may be held. */
static void compare_findings(struct soak *soak, const Fabric *scan)
{
	struct netdisc_findings *findings = netdisc_findings_new(scan);
	struct netdisc_structure *structure = netdisc_structure_new(scan);
	g_autoptr(GHashTable) found = text_table_new();
	const struct netdisc_finding *finding;

	netdisc_check_problems_full(findings, soak->known);
	netdisc_check_addresses(findings);
	netdisc_check_links(findings);
	netdisc_check_structure(findings, structure);
	if (!check_managers(soak, findings) && netdisc_fabric_is_complete(scan))
		g_assert_cmpuint(soak->n_held_of_managers, ==, 0);
	if (netdisc_fabric_is_complete(scan))
		g_assert_cmpuint(soak->n_held, ==, 0);
	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		const struct netdisc_port *port = finding->port;

		if (finding->kind != NETDISC_FINDING_UNCHECKED)
			add_finding(found, finding->kind,
				    port ? netdisc_node_get_guid(netdisc_port_get_node(port)) : 0,
				    port ? netdisc_port_get_number(port) : 0);
	}
	assert_within(soak, found, soak->standing, "by check");
	assert_within(soak, soak->standing, found, "by the monitor");
	netdisc_findings_free(findings);
	netdisc_structure_free(structure);
}

/* The pause outlasts any repair under way, and the time that a new link is given to become active. */
static void pause_and_compare(struct soak *soak, bool heals_all)
{
	const int64_t end_us = madfsm_engine_get_time_us(soak->fixture->engine) + 3000LL * INTERVAL_MS;
	g_autoptr(Fabric) scan = NULL;

	soak->is_paused = true;
	soak->n_pauses++;
	mischief_relent(soak->fixture, heals_all);
	fixture_apply(soak->fixture, "loss 0");
	while (madfsm_engine_get_time_us(soak->fixture->engine) < end_us)
		await_sweeps(soak, 1);
	await_sweeps(soak, 1);
	g_assert_cmpint(soak->error, ==, 0);
	g_assert_cmpint(netdisc_scan_run(soak->fixture->engine, NULL, NULL, &scan, NULL), ==, 0);

	g_autoptr(GHashTable) seen = facts_new(scan);
	assert_within(soak, seen, soak->facts, "a scan shows that");
	g_assert_true(!heals_all || netdisc_fabric_is_complete(scan));
	if (netdisc_fabric_is_complete(scan))
		assert_within(soak, soak->facts, seen, "by the events, but not by a scan,");
	compare_findings(soak, scan);
	fixture_apply(soak->fixture, "loss 0.01");
	soak->is_paused = false;
}

static void run(struct soak *soak, uint64_t n_sweeps)
{
	start_monitor(soak);
	await_sweeps(soak, 1);
	fixture_apply(soak->fixture, "seed %u; loss 0.01; trap-loss 0.3", 1 + pick(soak, INT32_MAX));
	netdisc_sim_set_filter(soak->fixture->sim, count_down, soak);
	on_time_for_change(0, soak);
	while (soak->n_sweeps < n_sweeps) {
		await_sweeps(soak, pick(soak, SWEEPS_BETWEEN_PAUSES));
		restart_monitor(soak);
		await_sweeps(soak, pick(soak, SWEEPS_BETWEEN_PAUSES));
		pause_and_compare(soak, pick(soak, 2));
	}
	pause_and_compare(soak, true);
	madfsm_engine_cancel(soak->fixture->engine, soak->timer);
	stop_monitor(soak);
}

struct variant {
	const char *name, *shape;
	unsigned flags;
};

static void test_replay(const void *data)
{
	const struct variant *variant = data;
	const uint64_t n_sweeps = soak_setting("NETDISC_SWEEPS", 300);
	g_autoptr(GRand) random = g_rand_new_with_seed((guint32)soak_setting("NETDISC_SEED", 1));
	g_autoptr(GArray) outages = g_array_new(FALSE, FALSE, sizeof(struct netdisc_outage));
	g_autoptr(GHashTable) raised = g_hash_table_new(NULL, NULL), standing = text_table_new();
	struct soak soak = { fixture_new(variant->shape, NULL),
			     random,
			     variant->flags | NETDISC_MONITOR_CHECKS | NETDISC_MONITOR_MANAGERS |
				     NETDISC_MONITOR_RETURNS | NETDISC_MONITOR_FOLD |
				     NETDISC_MONITOR_ACTIVATIONS,
			     .raised = raised,
			     .outages = outages,
			     .standing = standing };

	run(&soak, n_sweeps);
	g_test_message("%u sweeps, %u rescans, %u events, %u findings raised, %u restarts and comparisons",
		       soak.n_sweeps, soak.n_rescans, soak.n_events, soak.n_raised, soak.n_pauses);
	g_assert_cmpuint(soak.n_events, >, n_sweeps / 4);
	g_assert_cmpuint(soak.n_raised, >, n_sweeps / 20);
	g_assert_cmpint(soak.n_rescans > 0, ==, !!(soak.flags & NETDISC_MONITOR_TRAPS));
	fixture_free(soak.fixture);
	g_hash_table_unref(soak.facts);
	netdisc_fabric_unref(soak.known);
	g_free(soak.memory);
}

int main(int argc, char **argv)
{
	static const struct variant variants[] = {
		{ "/replay/a-fat-tree-with-traps", "fattree:8:2", NETDISC_MONITOR_TRAPS },
		{ "/replay/rails-with-traps", "rails:4:4:2", NETDISC_MONITOR_TRAPS },
		{ "/replay/a-torus-with-traps-and-counters", "torus:4:4",
		  NETDISC_MONITOR_TRAPS | NETDISC_MONITOR_COUNTERS },
		{ "/replay/a-fat-tree-without-traps", "fattree:8:2", 0 },
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
		g_test_add_data_func(variants[i].name, &variants[i], test_replay);
	return g_test_run();
}
