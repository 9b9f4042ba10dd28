/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks that a subnet has exactly one master subnet manager. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

struct netdisc_manager_check;

/*
 * On success @error is 0, and the findings have been added. Otherwise none were, @cause describes the
 * failure, and @error is -ECANCELED or the error of the local port.
 */
typedef void (*netdisc_manager_check_fn)(int error, const struct madfsm_error *cause, void *data);

/*
 * Asks each port that has the IsSM capability for its SMInfo, by directed route and by the rules of
 * <madfsm/engine.h>. If none is master but a part of the subnet was not seen, it asks the SA, and takes
 * silence to mean that there is no master. The fabric must have been scanned through @engine's port, and
 * @findings must last until the one callback, after which the check frees itself. @ret may be NULL. Fails as
 * madfsm_engine_add_timer() does.
 */
int netdisc_manager_check_start(struct madfsm_engine *engine, struct netdisc_findings *findings,
				netdisc_manager_check_fn callback, void *data,
				struct netdisc_manager_check **ret);

enum netdisc_manager_check_flags {
	/*
	 * Send no SMP, and take the states from the SA's SMInfoRecords, which date from the master's last
	 * sweep. A manager that the SA does not list is unchecked, and the check never finds that there is no
	 * master.
	 */
	NETDISC_MANAGER_CHECK_VIA_SA = 1 << 0,
};

/* Members left zero take their defaults. */
struct netdisc_manager_check_options {
	unsigned flags;
	uint64_t reserved[4];
};

/*
 * Like netdisc_manager_check_start(), with @options, which may be NULL. It also fails with -EINVAL for an
 * unknown flag, or if `reserved` is not zero.
 */
int netdisc_manager_check_start_full(struct madfsm_engine *engine, struct netdisc_findings *findings,
				     const struct netdisc_manager_check_options *options,
				     netdisc_manager_check_fn callback, void *data,
				     struct netdisc_manager_check **ret);

/* The callback reports -ECANCELED from a later dispatch. Do not call this once the callback has begun. */
void netdisc_manager_check_cancel(struct netdisc_manager_check *check);

MADFSM_END_DECLS
