/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the nodes' firmware versions, PSIDs and uptimes. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/firmware.h>

MADFSM_BEGIN_DECLS

struct netdisc_firmware_query;

/*
 * On success @error is 0, and @fabric is a copy of the given fabric, with the time of this reading and only
 * the firmware that was read now. Take a reference to keep it. A node that refused or stayed silent has no
 * firmware, and adds no problem.
 *
 * Otherwise @fabric is NULL, and @cause describes the failure. @error is then -ECANCELED, -EHOSTUNREACH if no
 * subnet manager has configured the local port, or the error of the local port.
 */
typedef void (*netdisc_firmware_query_fn)(int error, const struct netdisc_fabric *fabric,
					  const struct madfsm_error *cause, void *data);

enum netdisc_firmware_query_flags {
	/*
	 * Give up unless one of the first nodes answers or refuses within a twentieth of the timeout. If one
	 * does, all nodes still have the whole timeout. Use this where the firmware is only a side question.
	 */
	NETDISC_FIRMWARE_QUERY_QUICK = 1 << 0,
};

/* Members left zero take their defaults. */
struct netdisc_firmware_query_options {
	unsigned flags;
	/* Default: a quarter of the engine's timeout, because healthy devices may ignore the request. */
	unsigned timeout_ms;
	uint64_t reserved[4];
};

/*
 * Sends a Get of GeneralInfo to each node for which netdisc_node_can_report_firmware() is true. It sends no
 * SMP, and the LIDs of @fabric must be current. SLs are chosen as in netdisc_counter_query_start().
 *
 * The query first asks up to 16 nodes of each type that run no subnet manager. If none of those answers or
 * refuses, it assumes that the fabric ignores the vendor's class, and asks no others.
 *
 * The query follows the rules of <madfsm/engine.h>. It holds a reference to the fabric, and frees itself
 * after its one callback. @options and @ret may be NULL. Fails with -EINVAL for invalid options, or as
 * madfsm_engine_add_timer() does.
 */
int netdisc_firmware_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				 const struct netdisc_firmware_query_options *options,
				 netdisc_firmware_query_fn callback, void *data,
				 struct netdisc_firmware_query **ret);

/* The callback reports -ECANCELED from a later dispatch. Do not call this once the callback has begun. */
void netdisc_firmware_query_cancel(struct netdisc_firmware_query *query);

MADFSM_END_DECLS
