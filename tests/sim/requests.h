/* SPDX-License-Identifier: BSD-2-Clause */
/* Blocking requests to the simulator. */
#pragma once

#include "../support/fixture.h"

/*
 * Most tests use this fabric. Leaf N has hosts 2N and 2N + 1 on ports 1 and 2, and on port 3 + S it has
 * spine S's port 1 + N. The LIDs are 1 for node00000, 2 and 3 for the spines, 4 to 7 for the leaves, and 7
 * + H for host H.
 */
#define SMALL "fattree:4:2"

#define HOST_GUID(host) (0x0002c90300100000U + 4 * (uint64_t)(host))
#define SPINE_GUID(spine) (0x0002c90200100000U + 2 * (uint64_t)(spine))
#define LEAF_GUID(leaf) SPINE_GUID(2 + (leaf))
#define DEFAULT_PREFIX 0xfe80000000000000U

/* These return the engine's error, or the reply's status. */
int ask_route(Fixture *fixture, const char *route, uint16_t attribute, uint32_t modifier);
int ask_lid(Fixture *fixture, uint16_t lid, uint16_t attribute, uint32_t modifier);
int ask_sa(Fixture *fixture, uint8_t method, uint16_t attribute, const void *record, size_t size,
	   uint64_t mask);

/* The data of the last reply. */
const void *answer(const Fixture *fixture);

/* These must succeed, and return answer(). */
const void *get(Fixture *fixture, const char *route, uint16_t attribute, uint32_t modifier);
const struct madfsm_port_info *get_port_info(Fixture *fixture, const char *route, unsigned port);

/* The GUID of the node that answers at the end of @route, or 0. */
uint64_t who_is_at(Fixture *fixture, const char *route);

/* Asks for a table with a `struct madfsm_*_record_query`, and returns how many records came. */
#define COUNT_TABLE(fixture, attribute, query)                                                               \
	count_table(fixture, attribute, &(query).record, sizeof((query).record), (query).mask)
int count_table(Fixture *fixture, uint16_t attribute, const void *record, size_t size, uint64_t mask);
const void *record_at(const Fixture *fixture, size_t index);

const struct netdisc_port *port_of(const struct netdisc_fabric *fabric, uint64_t guid, unsigned number);
