/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the nodes' firmware versions, PSIDs and uptimes. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/firmware.h>

MADFSM_BEGIN_DECLS

struct netdisc_firmware_query;

/*
 * On success @error is 0, and @fabric is a copy of the one that was asked about, with the time of this
 * reading and only the firmware that it found; take a reference to keep it. A node that refused or stayed
 * silent has none, and adds no problem. Otherwise @fabric is NULL, @cause has the words, and @error is
 * -EHOSTUNREACH if no subnet manager has configured the local port, -ECANCELED, or the error of the local
 * port.
 */
typedef void (*netdisc_firmware_query_fn)(int error, const struct netdisc_fabric *fabric,
					  const struct madfsm_error *cause, void *data);

/* Members left zero take their defaults. */
struct netdisc_firmware_query_options {
	unsigned timeout_ms; /* how long a node has to answer; default: the engine's timeout */
	/*
	 * How long to wait for any of the first nodes to answer or refuse, before the query gives up. If one
	 * does, the others still have all of timeout_ms. Default: timeout_ms.
	 */
	unsigned first_timeout_ms;
	uint64_t reserved[4];
};

/*
 * Sends a Get of GeneralInfo to each node for which netdisc_node_can_report_firmware() holds, by the engine's
 * rules and without SMPs. The LIDs of @fabric must be fresh. SLs are chosen as for the counters. A node has
 * @timeout_ms to answer, or the engine's timeout if that is 0.
 *
 * Up to 16 nodes of each type, none with a subnet manager, are asked first. Unless one of them answers or
 * refuses, the fabric is taken to ignore the class, and no more are asked. Unless @first_timeout_ms is 0,
 * that must happen within this shorter time; the others of them then still get all of @timeout_ms.
 *
 * The query holds a reference to the fabric, and frees itself after its one callback. @ret may be NULL. Fails
 * as madfsm_engine_add_timer() does.
 */
int netdisc_firmware_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				 const struct netdisc_firmware_query_options *options,
				 netdisc_firmware_query_fn callback, void *data,
				 struct netdisc_firmware_query **ret);

/* Has the callback report -ECANCELED from a later dispatch. Not to be called once the callback has begun. */
void netdisc_firmware_query_cancel(struct netdisc_firmware_query *query);

MADFSM_END_DECLS
