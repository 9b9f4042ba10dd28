/* SPDX-License-Identifier: BSD-2-Clause */
/* Commits what a sweep has changed, and prunes old rows. */
#include "schema.h"
#include "write-fabric.h"

struct commit {
	struct store *store;
	int64_t time_ms;
};

/* Runs @sql for each of @these outages that @others lacks. */
static void write_outages(const struct commit *commit, const char *sql,
			  const struct netdisc_monitor_state *these,
			  const struct netdisc_monitor_state *others)
{
	for (size_t i = 0, j = 0; i < these->n_outages; i++) {
		const struct netdisc_outage *outage = &these->outages[i];

		while (j < others->n_outages && netdisc_outage_compare(&others->outages[j], outage) < 0)
			j++;
		if (j == others->n_outages || netdisc_outage_compare(&others->outages[j], outage))
			SQL(commit->store, sql, NUMBER(outage->kind), NUMBER(outage->guid),
			    NUMBER(outage->port), NUMBER(commit->time_ms));
	}
}

static void write_event(const struct commit *commit, const struct netdisc_event *event)
{
	struct store *store = commit->store;

	SQL(store, "INSERT INTO event VALUES (NULL, ?, ?, ?, ?)", NUMBER(commit->time_ms),
	    STRING(event->kind), STRING(event->text), STRING(event->json));

	int64_t id = sqlite3_last_insert_rowid(store->db);
	for (size_t i = 0; i < event->n_guids; i++)
		SQL(store, "INSERT INTO event_node VALUES (?, ?)", NUMBER(id), NUMBER(event->guids[i]));
	if (event->finding && event->finding->kind == NETDISC_FINDING_LINK_FLAPPED)
		write_flap(store, commit->time_ms, event->finding->port, event->finding->increase);
}

static void write_revision(const struct commit *commit, const struct netdisc_fabric *fabric)
{
	const struct netdisc_origin *origin = fabric ? netdisc_fabric_get_origin(fabric) : NULL;

	SQL(commit->store, "INSERT INTO revision VALUES (?, ?, ?, ?)", NUMBER(commit->time_ms),
	    NUMBER_IF(origin, origin->node_guid), NUMBER_IF(origin, origin->port_guid),
	    NUMBER_IF(origin, origin->port));
}

/* The blob holds the counts in big-endian order, without the zeros at the end. */
static void write_counts(struct store *store, const struct netdisc_port_counters *port)
{
	uint64_t counts[NETDISC_MAX_COUNTERS];
	size_t size = 0;

	for (size_t i = 0; i < NETDISC_MAX_COUNTERS; i++) {
		counts[i] = GUINT64_TO_BE(port->values[i]);
		size = counts[i] ? (i + 1) * sizeof counts[0] : size;
	}
	SQL(store, "REPLACE INTO baseline VALUES (?, ?, ?, ?, ?)", NUMBER(port->guid), NUMBER(port->port),
	    NUMBER(port->known), NUMBER(port->saturated), BLOB(counts, size));
}

static void write_baseline(struct store *store, const struct netdisc_counters *old,
			   const struct netdisc_counters *new)
{
	const struct netdisc_port_counters *port;

	for (size_t i = 0; old != new && (port = netdisc_counters_get(old, i)); i++)
		if (!netdisc_counters_find(new, port->guid, port->port))
			SQL(store, "DELETE FROM baseline WHERE guid = ? AND port = ?", NUMBER(port->guid),
			    NUMBER(port->port));
	for (size_t i = 0; old != new && (port = netdisc_counters_get(new, i)); i++) {
		const struct netdisc_port_counters *before =
			netdisc_counters_find(old, port->guid, port->port);

		if (!before || before->known != port->known || before->saturated != port->saturated ||
		    memcmp(before->values, port->values, sizeof port->values) != 0)
			write_counts(store, port);
	}
}

static void remember(struct stored *stored, const struct netdisc_monitor_state *state)
{
	struct stored next = { netdisc_fabric_ref(state->fabric), netdisc_counters_ref(state->baseline),
			       g_array_new(FALSE, FALSE, sizeof *state->outages) };

	g_array_append_vals(next.outages, state->outages, (guint)state->n_outages);
	stored_clear(stored);
	*stored = next;
}

int store_commit(struct store *store, const struct netdisc_sweep *sweep, int64_t time_ms)
{
	const struct netdisc_monitor_state old = stored_get_state(&store->stored), *new = sweep->state;

	schema_begin_write(store);

	/*
	 * A revision is always later than the one before, so that history stays in order if the clock is set
	 * back.
	 */
	const struct commit commit = {
		store, SQL(store, "SELECT max(?, ifnull(max(time_ms) + 1, 0)) FROM revision", NUMBER(time_ms))
	};
	int changes_before = sqlite3_total_changes(store->db);
	write_fabric(store, commit.time_ms, old.fabric, new->fabric);
	write_outages(
		&commit,
		"UPDATE outage SET until_ms = ?4 WHERE (kind, guid, port) = (?1, ?2, ?3) AND until_ms IS NULL",
		&old, new);
	write_outages(&commit, "INSERT INTO outage VALUES (?, ?, ?, ?, NULL)", new, &old);
	for (size_t i = 0; i < sweep->n_events; i++)
		write_event(&commit, sweep->events[i]);
	if (sqlite3_total_changes(store->db) != changes_before)
		write_revision(&commit, new->fabric);
	write_baseline(store, old.baseline, new->baseline);
	sql_script(store, "COMMIT");
	remember(&store->stored, new);
	return store->error;
}

int store_prune(struct store *store, int64_t time_ms)
{
	static const char *const deletions[] = {
		"DELETE FROM event_node WHERE event <= (SELECT max(id) FROM event INDEXED BY event_time WHERE time_ms < ?)",
		"DELETE FROM event WHERE time_ms < ?",
		"DELETE FROM flap WHERE time_ms < ?",
		"DELETE FROM node WHERE until_ms < ?",
		"DELETE FROM port WHERE until_ms < ?",
		"DELETE FROM outage WHERE until_ms < ?",
		"DELETE FROM revision WHERE time_ms < (SELECT max(time_ms) FROM revision WHERE time_ms < ?)",
	};

	schema_begin_write(store);
	for (size_t i = 0; i < G_N_ELEMENTS(deletions); i++)
		SQL(store, deletions[i], NUMBER(time_ms));
	sql_script(store, "COMMIT");
	return store->error;
}
