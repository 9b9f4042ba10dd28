/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A simulated fabric with an engine on one of its ports. A function here fails the test if it cannot succeed.
 */
#pragma once

#include "common.h"

#include <netdisc/scan.h>

#include <errno.h>

typedef struct {
	Sim *sim;
	struct madfsm_engine *engine;
	Fabric *served;             /* as it was before any change */
	struct madfsm_reply *reply; /* of the last fixture_call() */
} Fixture;

/* @source is a shape or a file, or a topology's text if it has several lines. The caller unreferences it. */
Fabric *load_fabric(const char *source);

/* Serves load_fabric(@source), opens its default port, and makes @changes, which may be NULL. */
Fixture *fixture_new(const char *source, const char *changes);
void fixture_free(Fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

/* Replaces the engine by a new one on the port that netdisc_sim_open() chooses. */
void fixture_open(Fixture *fixture, uint64_t guid, unsigned port);

/* Makes the changes that a printf format gives. */
#define fixture_apply(fixture, ...) sim_apply((fixture)->sim, __VA_ARGS__)

uint64_t fixture_count(const Fixture *fixture, enum netdisc_sim_counter counter);

/* Sends one request and waits. Returns the engine's error, or else the reply's status. */
int fixture_call(Fixture *fixture, struct madfsm_request request);

/* Drives the engine until a callback has changed *@count. */
void fixture_await(Fixture *fixture, const unsigned *count);

/* The scan must send no Set, and leave no request behind. The caller unreferences the result. */
Fabric *fixture_scan(Fixture *fixture, const struct netdisc_scan_options *options);

/* These take a name as netdisc_fabric_find_name() does, and use its first match. */
const struct netdisc_node *node_named(const Fabric *fabric, const char *name);
const struct netdisc_port *port_named(const Fabric *fabric, const char *name, unsigned number);
uint64_t guid_named(const Fabric *fabric, const char *name);
