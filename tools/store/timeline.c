/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds a time among a store's revisions. */
#include "timeline.h"

#include "age.h"
#include "schema.h"

struct moment {
	int64_t sequence;
	int64_t label_ms; /* what the writer's clock showed */
	int64_t time_ms;  /* likewise, unless the store's age shows that it was wrong */
};

/*
 * The user asks for times by the present clock, but revisions may have been dated by a wrong one. The store's
 * age gives a second date for each revision. Once the two dates have agreed for some revision, a later one
 * whose dates differ was misdated, and gets the date from its age.
 */
GArray *timeline_read(struct store *store)
{
	GArray *timeline = g_array_new(FALSE, FALSE, sizeof(struct moment));
	const struct age now = age_read(store, g_get_real_time() / G_TIME_SPAN_MILLISECOND);
	const int64_t birth_ms = now.time_ms - now.age_ms - now.gap_ms;
	sqlite3_stmt *rows = SQL_QUERY(store,
				       "SELECT " SEQUENCE ", time_ms, age_ms + ?1,"
				       " age_ms + ?1 - time_ms BETWEEN -?2 AND ?2 FROM revision ORDER BY 1",
				       NUMBER(birth_ms), NUMBER(AGE_MIN_STEP_MS));
	enum { ORDER, LABEL, BY_AGE, AGREES };
	bool has_agreed = false;

	while (sql_next(store, rows)) {
		const bool agrees = sql_number(rows, AGREES);
		const bool is_misdated = has_agreed && !agrees && sql_has(rows, BY_AGE);
		const struct moment moment = { sqlite3_column_int64(rows, ORDER),
					       sqlite3_column_int64(rows, LABEL),
					       sqlite3_column_int64(rows, is_misdated ? BY_AGE : LABEL) };

		g_array_append_val(timeline, moment);
		has_agreed |= agrees;
	}
	return timeline;
}

/*
 * A time that is exactly a revision's label gives that revision, so an event's time always leads to its
 * state. Any other time gives the latest-dated revision before it. If the revisions that follow that one are
 * also dated before the time, the clock was set back in between, and the last of them is taken.
 */
int64_t timeline_find_at(const GArray *timeline, int64_t time_ms)
{
	const struct moment *all = (const void *)timeline->data;
	unsigned found = timeline->len;

	for (unsigned i = 0; i < timeline->len; i++) {
		if (all[i].label_ms == time_ms)
			return all[i].sequence;
		if (all[i].time_ms <= time_ms &&
		    (found == timeline->len || all[i].time_ms > all[found].time_ms))
			found = i;
	}
	if (found == timeline->len)
		return 0;
	while (found + 1 < timeline->len && all[found + 1].time_ms <= time_ms)
		found++;
	return all[found].sequence;
}

/*
 * A revision counts as older than @time_ms only if it is dated so, and no earlier revision has a later date.
 * A revision that is dated after both now and the last revision was made while the clock was ahead, so it is
 * skipped.
 */
int64_t timeline_find_since(const GArray *timeline, int64_t time_ms, int64_t now_ms)
{
	const struct moment *all = (const void *)timeline->data;
	struct moment older = { .time_ms = INT64_MIN };

	for (unsigned i = 0; i < timeline->len; i++) {
		if (all[i].time_ms > MAX(now_ms, all[timeline->len - 1].time_ms))
			continue;
		if (all[i].time_ms >= time_ms)
			break;
		if (all[i].time_ms > older.time_ms)
			older = all[i];
	}
	return older.sequence + 1;
}
