/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts the time that has passed for a store. */
#include "age.h"

/* The longest gap allows for a weekly sweep on a machine that is started for it. */
enum { DAY_MS = 86400000, MAX_GAP_MS = 8 * DAY_MS };

static void read_uptime(struct age *age)
{
	g_autofree char *boot_id = NULL, *uptime = NULL;

	if (g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot_id, NULL, NULL) &&
	    g_file_get_contents("/proc/uptime", &uptime, NULL, NULL)) {
		g_strlcpy(age->boot_id, g_strchomp(boot_id), sizeof age->boot_id);
		age->uptime_ms = (int64_t)(g_ascii_strtod(uptime, NULL) * 1000);
	}
}

/* Reads a time, and limits it so that a sum of a few cannot overflow even if the file was edited. */
static int64_t get_time(sqlite3_stmt *row, int column)
{
	return CLAMP(sqlite3_column_int64(row, column), 0, INT64_MAX / 8);
}

static struct age read_record(sqlite3_stmt *row)
{
	struct age record = { .uptime_ms = get_time(row, 1),
			      .time_ms = get_time(row, 2),
			      .age_ms = get_time(row, 3),
			      .gap_ms = get_time(row, 4) };

	g_strlcpy(record.boot_id, (const char *)sqlite3_column_text(row, 0) ?: "", sizeof record.boot_id);
	return record;
}

/* Returns the gap of @last, shortened by as much as the clock was set back, if @step_ms is negative. */
static int64_t revise_gap(const struct age *last, int64_t step_ms)
{
	return CLAMP(last->gap_ms + step_ms, 0, last->gap_ms);
}

static void count_in_same_boot(struct age *age, const struct age *last)
{
	const int64_t passed_ms = age->uptime_ms - last->uptime_ms;

	age->step_ms = *age->boot_id ? age->time_ms - last->time_ms - passed_ms : 0;
	age->age_ms = last->age_ms + passed_ms;
	age->gap_ms = revise_gap(last, age->step_ms);
	age->is_due = passed_ms >= DAY_MS;
}

/*
 * After a reboot, at least the new uptime has passed. If the clock shows less, the store has come from
 * another machine, and the clock is believed.
 */
static void count_across_reboot(struct age *age, const struct age *last)
{
	const int64_t by_clock_ms = age->time_ms - last->time_ms, gap_ms = by_clock_ms - age->uptime_ms;

	age->age_ms = last->age_ms + revise_gap(last, gap_ms) + CLAMP(by_clock_ms, 0, age->uptime_ms);
	age->gap_ms = gap_ms > 0 && gap_ms <= MAX_GAP_MS ? gap_ms : 0;
}

/* In a store of version 1 or 2, a revision's time stands for its age. */
struct age age_read(struct store *store, int64_t now_ms)
{
	struct age age = { .time_ms = now_ms, .is_first = true, .is_due = true };
	sqlite3_stmt *rows = SQL_QUERY(store, "SELECT boot_id, uptime_ms, time_ms, age_ms, gap_ms FROM age");

	read_uptime(&age);
	while (sql_next(store, rows)) {
		const struct age last = read_record(rows);

		age.is_first = false;
		if (!strcmp(age.boot_id, last.boot_id) && age.uptime_ms >= last.uptime_ms)
			count_in_same_boot(&age, &last);
		else
			count_across_reboot(&age, &last);
	}
	if (age.is_first)
		age.age_ms = SQL(store, "SELECT max(time_ms) FROM revision");
	return age;
}

void age_write(struct store *store, const struct age *age)
{
	SQL(store,
	    "REPLACE INTO age (rowid, boot_id, uptime_ms, time_ms, age_ms, gap_ms) VALUES (1, ?, ?, ?, ?, ?)",
	    STRING(age->boot_id), NUMBER(age->uptime_ms), NUMBER(age->time_ms), NUMBER(age->age_ms),
	    NUMBER(age->gap_ms));
}
