/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulator to scan, and ways to hold a scan against the truth. */
#pragma once

#include "../common.h"

#include <netdisc/algebra.h>
#include <netdisc/bfs.h>
#include <netdisc/builder.h>
#include <netdisc/format.h>
#include <netdisc/scan.h>
#include <netdisc/sim.h>

#include <errno.h>
#include <glib.h>

typedef struct {
	struct netdisc_sim *sim;
	struct madfsm_engine *engine;
	Fabric *served; /* before any change */
} Bed;

/* @source is a shape, or a topology's text if it has several lines. @changes may be NULL. */
Bed *bed_new(const char *source, const char *changes);
void bed_free(Bed *bed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bed, bed_free)

void bed_move_to(Bed *bed, uint64_t guid, unsigned port);
uint64_t bed_count(const Bed *bed, enum netdisc_sim_counter counter);

/* The scan must succeed, send no Set and leave nothing pending. */
Fabric *bed_scan(Bed *bed, const struct netdisc_scan_options *options);

const struct netdisc_node *node_named(const Fabric *fabric, const char *name);
const struct netdisc_port *port_named(const Fabric *fabric, const char *name, unsigned number);
uint64_t guid_of(const Fabric *fabric, const char *name);
size_t count_problems(const Fabric *fabric, enum netdisc_problem_kind kind);

/* Asserts that the message of some problem matches the glob @pattern. */
void assert_message(const Fabric *fabric, const char *pattern);

/* What was true at some time during a scan, and any node that was scanned in the place of its twin. */
struct truth {
	const Fabric *before, *after;
	uint64_t shared_guid, impostor;
	bool ports_were_down; /* those that have other peers before and after, in between */
};

/* The first thing that @scan claims and that was never true, or NULL. The caller frees it. */
char *find_untruth(const Fabric *scan, const struct truth *truth);

void assert_true_of(const Fabric *scan, const Fabric *truth);

/* True, complete, and with all nodes and links. */
void assert_whole(const Fabric *scan, const Fabric *truth);

/* Whether a request is for this attribute. */
bool exchange_is(const struct netdisc_sim_exchange *exchange, uint16_t attribute);
void *exchange_get_data(struct netdisc_sim_exchange *exchange);

/* NETDISC_FIRST_SEED and NETDISC_SEEDS choose other and longer runs. */
unsigned first_seed(void);
unsigned count_seeds(unsigned usual);
