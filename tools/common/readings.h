/* SPDX-License-Identifier: BSD-2-Clause */
/* The ports' counters, for the commands that read them from the live fabric or put them into words. */
#pragma once

#include "cli.h"
#include "json-writer.h"

#include <netdisc/counter-query.h>

typedef struct netdisc_counters Counters;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, netdisc_counters_unref)

enum { READINGS_IN_DETAIL = NETDISC_COUNTER_QUERY_ERROR_DETAILS | NETDISC_COUNTER_QUERY_FEC };

/*
 * Reads --interval, the pause between two readings, and leaves *@ret_ms alone if @text is NULL. @path is the
 * fabric's file, or NULL for a live fabric.
 */
bool readings_parse_interval(const char *text, bool wants_counters, const char *path, uint64_t *ret_ms);

struct readings {
	Counters *earlier; /* NULL if there was only one reading */
	Counters *latest;
	uint64_t elapsed_us; /* between the starts of the two */
};

void readings_clear(struct readings *readings);

typedef struct readings Readings;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Readings, readings_clear)

/*
 * Reads once, or twice with a pause of *@pause_ms if that is not NULL. @fabric comes from cli_scan(), and
 * @options may be NULL. With --via sa, FEC is left out. A signal ends the program. Fails as the query does,
 * and leaves it to the caller to tell the user. The caller clears the zeroed *@ret in either case.
 */
int readings_take(struct cli *cli, const Fabric *fabric, const struct netdisc_counter_query_options *options,
		  const uint64_t *pause_ms, struct readings *ret, struct madfsm_error *error);

/* Adds the ports of @node that have counters to read: all of a switch's, and an adapter's that are up. */
void readings_list_ports(const struct netdisc_node *node, GPtrArray *ports);

/* Likewise reads @ports with all their details, and tells the user why if it returns false. */
bool readings_take_in_detail(struct cli *cli, const Fabric *fabric, const GPtrArray *ports,
			     const uint64_t *pause_ms, struct readings *ret);

/* Warns if @counters lacks any of @ports that has a link, and then returns STATUS_PARTIAL. */
enum cli_status readings_report_unread(const Counters *counters, const GPtrArray *ports);

/* Gives @survey one reading of its whole fabric, and has told the user why unless it returns STATUS_CLEAN. */
enum cli_status readings_add_to_survey(struct cli *cli, Survey *survey);

/* Adds a member for each counter that @counts has, to the open object. */
void readings_put_json(struct json_writer *json, const struct netdisc_port_counters *counts);

/* Adds the member "interval_s". */
void readings_put_interval(struct json_writer *json, double seconds);

/*
 * Returns a port's errors in words, such as "SymbolErrorCounter 5, PortRcvErrors 2 (PortLocalPhysicalErrors
 * 2)", or NULL if it has none. Unless @seconds is 0, the counts are divided by it. The caller frees the
 * words.
 */
char *readings_describe_errors(const Counters *counters, const struct netdisc_port *port, double seconds);
