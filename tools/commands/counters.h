/* SPDX-License-Identifier: BSD-2-Clause */
/* The rows of netdisc counters, which counters.c chooses and counters-print.c prints. */
#pragma once

#include "readings.h"
#include "table.h"

/* A counter or a detail. */
struct quantity {
	const char *name; /* NULL for none */
	bool is_detail;
	unsigned index; /* an enum netdisc_counter, or else an enum netdisc_counter_detail */
};

/* All counters and then all details but the FEC mode. A position past the end gives one without a name. */
struct quantity quantity_at(unsigned position);

/* What a set of counters holds about one port. Either member may be NULL. */
struct tally {
	const struct netdisc_port_counters *counters, *details;
};

struct tally tally_find(const Counters *counters, const struct netdisc_port *port);

/* Returns whether the port has the quantity, and leaves *@ret alone if not. */
bool tally_get(struct tally tally, struct quantity quantity, uint64_t *ret);

struct counter_report {
	const Counters *totals;
	const Counters *rises; /* NULL without --interval */
	double seconds;        /* in which they rose, or 0 */
	struct quantity sort;
	GPtrArray *ports; /* a row for each, in this order */
};

void counter_report_print(const struct counter_report *report, enum table_format format);
