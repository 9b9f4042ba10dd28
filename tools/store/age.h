/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A store's age is the time that has passed since it was made. It is counted by the machine's uptime, because
 * the clock can be set and the uptime cannot.
 *
 * The uptime does not cover the gap between the last record before a reboot and the new boot. Only the clock
 * can measure that gap. A gap of up to 8 days is therefore kept aside, and is added to the age at the
 * following reboot. If the clock is set back before then, the gap shrinks by as much.
 */
#pragma once

#include "sql.h"

/* A smaller step of the clock is within what NTP corrects in passing. */
enum { AGE_MIN_STEP_MS = 60000 };

struct age {
	char boot_id[40]; /* empty if the kernel does not tell */
	int64_t uptime_ms, time_ms, age_ms;
	int64_t gap_ms;  /* before the machine started; not part of age_ms yet */
	bool is_first;   /* the store has not recorded an age yet */
	bool is_due;     /* it has recorded none since the machine started, or for a day */
	int64_t step_ms; /* how far the clock was set since it recorded one, if that was since the machine
			    started */
};

/* The age now, when the clock shows @now_ms. */
struct age age_read(struct store *store, int64_t now_ms);

/* Records it, so that later ages count from here. */
void age_write(struct store *store, const struct age *age);
