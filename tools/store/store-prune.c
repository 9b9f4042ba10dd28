/* SPDX-License-Identifier: BSD-2-Clause */
/* Forgets old history, also on a disk that is full. */
#include "age.h"
#include "rescue.h"
#include "room.h"
#include "schema.h"
#include "timeline.h"

#include <errno.h>

/*
 * Each statement deletes up to ?3 rows of the revisions before the sequence number ?1. None of those is dated
 * after ?2, which lets an index narrow the search. The last of these revisions stays, as the oldest state.
 *
 * The revisions go first. From then on nobody can ask for the rest, so a kill between two steps does no harm.
 */
#define DELETE_SOME(table, key, rest)                                                                        \
	"DELETE FROM " table " WHERE (" key ") IN (SELECT " key " FROM " table " WHERE " rest " LIMIT ?3)"
#define HAS_ENDED "until_ms <= ?2 AND " UNTIL " < ?1"

static const char *const deletions[] = {
	DELETE_SOME("revision", "time_ms",
		    SEQUENCE " < (SELECT max(" SEQUENCE ") FROM revision WHERE " SEQUENCE
			     " < ?1) ORDER BY " SEQUENCE),
	DELETE_SOME("event", "id",
		    "id < ifnull((SELECT id FROM event WHERE " REVISION " >= ?1 ORDER BY id LIMIT 1), 9e18)"
		    " ORDER BY id"),
	DELETE_SOME("event_node", "event, guid", "event < ifnull((SELECT min(id) FROM event), 9e18)"),
	DELETE_SOME("flap", "time_ms, guid, port", "time_ms <= ?2 AND " REVISION " < ?1"),
	DELETE_SOME("node", "guid, since_ms", HAS_ENDED),
	DELETE_SOME("port", "guid, port, since_ms", HAS_ENDED),
	DELETE_SOME("outage", "kind, guid, port, since_ms", HAS_ENDED),
	DELETE_SOME("name", "guid, name", "until_revision < ?1 OR guid NOT IN (SELECT guid FROM node)"),
};

enum { ALL_ROWS = -1, MAX_ROWS_IN_STEP = 1 << 16 };

struct pruning {
	const struct cutoff *cutoff;
	int64_t kept, latest_ms; /* ?1 and ?2 */
};

/*
 * A revision is old only if both the clock and the store's age say so. All earlier revisions are then old
 * too.
 */
static int64_t find_by_age(struct store *store, const struct cutoff *cutoff)
{
	const struct age age = age_read(store, cutoff->now_ms);
	const int64_t before_ms = age.is_first && cutoff->kind == CUTOFF_AGE
					  ? INT64_MAX
					  : age.age_ms - (cutoff->now_ms - cutoff->time_ms);

	if (!*age.boot_id && !store->error)
		store->error = madfsm_error_set(
			&store->cause, -ENOTSUP,
			"cannot tell the age of the store '%s' without /proc/uptime and the boot ID; prune it by a date",
			store->path);
	return 1 + SQL(store,
		       "SELECT max(" SEQUENCE
		       ") FROM revision WHERE time_ms < ? AND ifnull(age_ms, time_ms) < ?",
		       NUMBER(cutoff->time_ms), NUMBER(before_ms));
}

/* The sequence number of the first revision whose events are kept. */
static int64_t find_first_kept(struct store *store, const struct cutoff *cutoff)
{
	if (cutoff->kind != CUTOFF_DATE)
		return find_by_age(store, cutoff);
	if (cutoff->time_ms == STORE_NOW)
		return 1 + SQL(store, "SELECT max(" SEQUENCE ") FROM revision");

	g_autoptr(GArray) timeline = timeline_read(store);
	return timeline_find_since(timeline, cutoff->time_ms, cutoff->now_ms);
}

static int64_t delete_rows(struct store *store, const char *sql, const struct pruning *pruning, int n_rows)
{
	SQL(store, sql, NUMBER(pruning->kept), NUMBER(pruning->latest_ms), NUMBER(n_rows));
	return store->error ? 0 : sqlite3_changes(store->db);
}

static void delete_at_once(struct store *store, const struct pruning *pruning)
{
	schema_begin_write(store);
	for (size_t i = 0; i < G_N_ELEMENTS(deletions); i++)
		delete_rows(store, deletions[i], pruning, ALL_ROWS);
	schema_commit(store);
}

/*
 * Deletes a few rows at a time, and empties the log before each step so that its room is used again. The
 * steps grow while they fit on the disk, and shrink when one does not.
 */
static void delete_in_steps(struct store *store, const char *sql, const struct pruning *pruning)
{
	for (int n_rows = 64; !store->error;) {
		sql_flush(store);
		schema_begin_write(store);

		const bool is_last = delete_rows(store, sql, pruning, n_rows) < n_rows;
		schema_commit(store);
		if (!store->error && is_last)
			return;
		if (!store->error) {
			n_rows = MIN(2 * n_rows, MAX_ROWS_IN_STEP);
		} else if (room_is_lacking(store) && n_rows > 1) {
			sql_roll_back(store);
			n_rows = MAX(n_rows / 8, 1);
		}
	}
}

static void prune_in_place(struct store *store, void *data)
{
	struct pruning *pruning = data;

	pruning->kept = find_first_kept(store, pruning->cutoff);
	if (store->error || pruning->kept <= store->first_kept)
		return;
	pruning->latest_ms =
		SQL(store, "SELECT max(time_ms) FROM revision WHERE " SEQUENCE " < ?", NUMBER(pruning->kept));
	delete_at_once(store, pruning);
	if (!room_is_lacking(store))
		return;
	sql_roll_back(store);
	room_release_spare(store);
	for (size_t i = 0; i < G_N_ELEMENTS(deletions); i++)
		delete_in_steps(store, deletions[i], pruning);
}

/* The clock and the store's age never quite agree, so events that are only just due are not counted. */
static uint64_t count_spared(struct store *store, const struct cutoff *cutoff)
{
	const int64_t margin_ms = cutoff->kind == CUTOFF_DATE ? 0 : AGE_MIN_STEP_MS;

	return (uint64_t)SQL(store, "SELECT count(*) FROM event WHERE time_ms < ?",
			     NUMBER(cutoff->time_ms - margin_ms));
}

int store_prune(struct store *store, const struct cutoff *cutoff, uint64_t *ret_spared)
{
	struct pruning pruning = { cutoff };

	if (!store->error && !store_check_file(store))
		prune_in_place(store, &pruning);
	if (room_is_lacking(store))
		rescue_prune(store, prune_in_place, &pruning);
	sql_flush(store);
	store->first_kept = MAX(store->first_kept, pruning.kept);
	if (ret_spared)
		*ret_spared = count_spared(store, cutoff);
	return store->error;
}
