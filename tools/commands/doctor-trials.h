/* SPDX-License-Identifier: BSD-2-Clause */
/* What the trials of netdisc doctor share. Every request that they send is a Get. */
#pragma once

#include "ask.h"
#include "doctor.h"

enum verdict { PASSED, FAILED, SKIPPED };

/* The outcome of one trial. */
struct outcome {
	int64_t round_trip_us; /* the median; negative if nothing answered */
	unsigned n_repeats;
	struct madfsm_error words; /* what was seen, or why the trial failed or was skipped */
	const char *remedy;        /* may be NULL */
};

/* What the trials so far have learned. */
struct trials {
	struct cli *cli;
	struct madfsm_engine *engine;
	const struct madfsm_umad_inspection *report;
	bool has_hung; /* the adapter answers nothing, so no further trial could tell anything */
	bool has_local_smp, has_neighbour, has_sa, has_table;
	struct madfsm_node_info neighbour; /* zero unless it has answered */
	struct madfsm_node_record
		counted; /* the node whose counters will be read; its LID is 0 if none is known */
};

/* Sets the words and the remedy of @outcome, and evaluates to @verdict. */
#define CONCLUDE(outcome, verdict, advice, ...)                                                              \
	(madfsm_error_set(&(outcome)->words, 0, __VA_ARGS__), (outcome)->remedy = (advice), verdict)

/* The local node is not named, because its description is usually the host's name. */
#define LOCAL_NAME "this adapter"

/* Asks a few times, one after the other, and keeps the last answer. Fails as ask_attribute() does. */
int trial_measure(const struct trials *trials, const struct madfsm_request *request, union attribute *ret,
		  struct outcome *outcome);

/* Gives FAILED with this remedy, and keeps the outcome's words. */
enum verdict trial_fail(struct outcome *outcome, const char *remedy);

/* The name that other commands would give the node. @description may be NULL. The caller frees the name. */
char *trial_name_node(const struct trials *trials, const struct madfsm_node_info *info,
		      const void *description);

bool port_is_configured(const struct madfsm_local_port *port);

/* The request points to @selection, which this fills. */
struct madfsm_request make_counter_request(struct madfsm_port_counters *selection, uint8_t number);

/* ---- doctor-smp.c ---- */

enum verdict try_local_smp(struct trials *trials, struct outcome *outcome);
enum verdict try_planes(struct trials *trials, struct outcome *outcome);
enum verdict try_neighbour(struct trials *trials, struct outcome *outcome);

/* ---- doctor-gmp.c ---- */

enum verdict try_sa(struct trials *trials, struct outcome *outcome);
enum verdict try_table(struct trials *trials, struct outcome *outcome);
enum verdict try_counter(struct trials *trials, struct outcome *outcome);
