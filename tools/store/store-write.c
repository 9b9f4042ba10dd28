/* SPDX-License-Identifier: BSD-2-Clause */
/* Commits what a sweep has changed. */
#include "age.h"
#include "room.h"
#include "schema.h"
#include "write-fabric.h"

#include <inttypes.h>

struct commit {
	struct store *store;
	struct revision revision;
};

static int compare_outages(const void *a, const void *b)
{
	return netdisc_outage_compare(a, b);
}

static bool has_outage(const struct netdisc_monitor_state *state, const struct netdisc_outage *outage)
{
	return state->n_outages &&
	       bsearch(outage, state->outages, state->n_outages, sizeof *outage, compare_outages);
}

static void write_outages(const struct commit *commit, const struct netdisc_monitor_state *old,
			  const struct netdisc_monitor_state *new)
{
	for (size_t i = 0; i < old->n_outages; i++) {
		const struct netdisc_outage *outage = &old->outages[i];

		if (!has_outage(new, outage))
			SQL(commit->store,
			    "UPDATE outage SET until_ms = ?, until_revision = ?"
			    " WHERE kind = ? AND guid = ? AND port = ? AND until_ms IS NULL",
			    REVISION_VALUES(commit->revision), NUMBER(outage->kind), NUMBER(outage->guid),
			    NUMBER(outage->port));
	}
	for (size_t i = 0; i < new->n_outages; i++) {
		const struct netdisc_outage *outage = &new->outages[i];
		struct value row[] = { REVISION_VALUES(commit->revision), NUMBER(outage->kind),
				       NUMBER(outage->guid), NUMBER(outage->port) };

		if (!has_outage(old, outage))
			sql_insert_dated(
				commit->store,
				"INSERT OR IGNORE INTO outage (since_ms, since_revision, kind, guid, port)"
				" VALUES (?, ?, ?, ?, ?)",
				row, G_N_ELEMENTS(row));
	}
}

/*
 * An event that stands for others also lists their GUIDs. Its JSON names only its own nodes, which tells the
 * two apart.
 */
static bool is_only_folded(const struct netdisc_event *event, GHashTable *folded_guids, const uint64_t *guid)
{
	char text[sizeof "0x0123456789abcdef"];

	g_snprintf(text, sizeof text, "0x%016" PRIx64, *guid);
	return g_hash_table_contains(folded_guids, guid) && !strstr(event->json, text);
}

static void write_concerned_nodes(struct store *store, int64_t id, const struct netdisc_event *event)
{
	g_autoptr(GHashTable) folded_guids = g_hash_table_new(g_int64_hash, g_int64_equal);

	for (size_t i = 0; i < event->n_folded; i++)
		for (size_t j = 0; j < event->folded[i]->n_guids; j++)
			g_hash_table_add(folded_guids, (void *)&event->folded[i]->guids[j]);
	for (size_t i = 0; i < event->n_guids; i++)
		if (!is_only_folded(event, folded_guids, &event->guids[i]))
			SQL(store, "INSERT INTO event_node VALUES (?, ?)", NUMBER(id),
			    NUMBER(event->guids[i]));
}

/* Returns the event's id. */
static int64_t write_event(const struct commit *commit, const struct netdisc_event *event,
			   int64_t folded_into)
{
	struct store *store = commit->store;

	SQL(store,
	    "INSERT INTO event (time_ms, revision, kind, text, json, folded_into) VALUES (?, ?, ?, ?, ?, ?)",
	    REVISION_VALUES(commit->revision), STRING(event->kind), STRING(event->text), STRING(event->json),
	    NUMBER_IF(folded_into, folded_into));

	const int64_t id = sqlite3_last_insert_rowid(store->db);
	write_concerned_nodes(store, id, event);
	if (event->finding && event->finding->kind == NETDISC_FINDING_LINK_FLAPPED)
		write_flap(store, commit->revision, event->finding->port, event->finding->increase);
	return id;
}

static void write_events(const struct commit *commit, const struct netdisc_sweep *sweep)
{
	for (size_t i = 0; i < sweep->n_events; i++) {
		const struct netdisc_event *event = sweep->events[i];
		const int64_t id = write_event(commit, event, 0);

		for (size_t j = 0; j < event->n_folded; j++)
			write_event(commit, event->folded[j], id);
	}
}

/*
 * Records the names that a name map gives. After an unmanaged switch is replaced, the map names only the new
 * one, and nothing else would tell that the old one had that name.
 */
static void write_names(struct store *store, const struct netdisc_fabric *fabric)
{
	const struct netdisc_node *node;

	for (size_t i = 0; fabric && (node = netdisc_fabric_get_node(fabric, i)); i++) {
		const struct value guid = NUMBER(netdisc_node_get_guid(node)),
				   name = STRING(netdisc_node_get_name(node));

		if (!g_strcmp0(name.bytes, netdisc_node_get_description(node)) ||
		    SQL(store,
			"SELECT count(*) FROM name WHERE guid = ? AND name = ? AND until_revision IS NULL",
			guid, name))
			continue;
		SQL(store, "UPDATE name SET until_revision = ? WHERE guid = ? AND until_revision IS NULL",
		    NUMBER(store->last.sequence), guid);
		SQL(store, "REPLACE INTO name VALUES (?, ?, NULL)", guid, name);
	}
	store->has_names = fabric;
}

static void write_revision(const struct commit *commit, const struct netdisc_fabric *fabric, int64_t age_ms)
{
	const struct netdisc_origin *origin = fabric ? netdisc_fabric_get_origin(fabric) : NULL;

	SQL(commit->store,
	    "INSERT INTO revision (time_ms, sequence, age_ms, origin_guid, origin_port_guid, origin_port)"
	    " VALUES (?, ?, ?, ?, ?, ?)",
	    REVISION_VALUES(commit->revision), NUMBER(age_ms), NUMBER_IF(origin, origin->node_guid),
	    NUMBER_IF(origin, origin->port_guid), NUMBER_IF(origin, origin->port));
	commit->store->last = commit->revision;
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

/* The monitor's memory is not copied, because its serial number is enough to tell when it has changed. */
static void remember(struct stored *stored, const struct netdisc_monitor_state *state)
{
	struct stored next = { netdisc_fabric_ref(state->fabric), netdisc_counters_ref(state->baseline),
			       g_array_new(FALSE, FALSE, sizeof *state->outages) };

	g_array_append_vals(next.outages, state->outages, (guint)state->n_outages);
	stored_clear(stored);
	*stored = next;
}

static void write_memory(struct store *store, const struct netdisc_monitor_state *state)
{
	if (state->memory && state->memory_serial != store->memory_serial &&
	    !SQL(store, "SELECT count(*) FROM memory WHERE text = ?", STRING(state->memory)))
		SQL(store, "REPLACE INTO memory (rowid, text) VALUES (1, ?)", STRING(state->memory));
	store->memory_serial = state->memory_serial;
}

/* Neither a sweep that failed nor an early rescan has checked the fabric. */
static void write_first_check(struct store *store, const struct netdisc_sweep *sweep)
{
	if (!sweep->error && !sweep->is_rescan && !SQL(store, "SELECT count(*) FROM first_check"))
		SQL(store, "INSERT INTO first_check SELECT ifnull(max(id), 0) FROM event");
}

/* No two revisions have one time, so that an event's time names the fabric just after it. */
static struct revision choose_revision(struct store *store, int64_t time_ms)
{
	while (SQL(store, "SELECT count(*) FROM revision WHERE time_ms = ?", NUMBER(time_ms)))
		time_ms++;
	return (struct revision){ store->last.sequence + 1, time_ms };
}

/*
 * Whether the clock has gone back since the last revision, or has caught up again after that. Such a sweep
 * gets a revision even if it is quiet, from which a reader learns where the misdated ones belong.
 */
static bool has_clock_turned(const struct commit *commit)
{
	const int64_t last_ms = commit->store->last.time_ms, now_ms = commit->revision.time_ms;
	const int64_t latest_ms = SQL(commit->store, "SELECT max(time_ms) FROM revision");

	return now_ms < last_ms || (last_ms < latest_ms && latest_ms < now_ms);
}

static void write_sweep(struct store *store, const struct netdisc_sweep *sweep, int64_t time_ms)
{
	const struct netdisc_monitor_state old = stored_get_state(&store->stored), *new = sweep->state;
	const struct commit commit = { store, choose_revision(store, time_ms) };
	const struct age age = age_read(store, time_ms);
	const int n_changes = sqlite3_total_changes(store->db);

	write_fabric(store, commit.revision, old.fabric, new->fabric);
	write_outages(&commit, &old, new);
	write_events(&commit, sweep);

	const bool is_revision = sqlite3_total_changes(store->db) != n_changes || has_clock_turned(&commit);
	store->clock_step_ms = ABS(age.step_ms) >= AGE_MIN_STEP_MS ? age.step_ms : 0;
	if (is_revision || !store->has_names)
		write_names(store, new->fabric);
	if (is_revision)
		write_revision(&commit, new->fabric, age.age_ms + age.gap_ms);
	if (is_revision || age.is_due || store->clock_step_ms)
		age_write(store, &age);
	write_baseline(store, old.baseline, new->baseline);
	write_memory(store, new);
	write_first_check(store, sweep);
	if (sqlite3_total_changes(store->db) != n_changes)
		room_keep_spare(store);
}

int store_commit(struct store *store, const struct netdisc_sweep *sweep, int64_t time_ms)
{
	if (store_check_file(store) < 0)
		return store->error;
	schema_begin_write(store);
	write_sweep(store, sweep, time_ms);
	schema_commit(store);
	remember(&store->stored, sweep->state);
	return store->error;
}

int64_t store_get_clock_step_ms(const struct store *store)
{
	return store->clock_step_ms;
}

void store_flush(struct store *store)
{
	sql_flush(store);
	room_renew_spare(store);
}
