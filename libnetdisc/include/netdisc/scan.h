/* SPDX-License-Identifier: BSD-2-Clause */
/* Discovery. A scan follows the rules of <madfsm/engine.h>, and sends nothing but Gets. */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

struct netdisc_scan;

enum netdisc_scan_flags {
	/* Read the SA's tables and send no SMP. This needs a subnet manager, and shows its last sweep. */
	NETDISC_SCAN_VIA_SA = 1 << 0,
	/* Overtake the engine's other requests. */
	NETDISC_SCAN_URGENT = 1 << 1,
	/*
	 * Keep to `hops` links around the centre. Without this flag the whole fabric is scanned, and `hops`,
	 * `from`, `from_route` and `earlier` are ignored.
	 */
	NETDISC_SCAN_LIMIT_HOPS = 1 << 2,
};

/* The counts of nodes and links fall if the scan has to read a part again. May gain members at its end. */
struct netdisc_progress {
	size_t nodes;
	size_t links;
	size_t answers;
};

typedef void (*netdisc_progress_fn)(const struct netdisc_progress *progress, void *data);

/* All zero asks for the whole fabric by directed routes. */
struct netdisc_scan_options {
	unsigned flags;
	unsigned hops;
	/*
	 * The centre of a limited scan: the node with the GUID `from`, else the one at `from_route`, else
	 * the local one. A GUID is sought first where `earlier` had it, so that the cost is in proportion
	 * to the part, and otherwise in the whole fabric. Of a switch at the rim, only the ports that lead
	 * inwards are read.
	 */
	const uint64_t *from;
	const struct madfsm_route *from_route;
	const struct netdisc_fabric *earlier;
	size_t max_nodes; /* of a scan by directed routes; default: 65536, at most NETDISC_MAX_NODES */
	netdisc_progress_fn progress; /* called now and then with the scan's data; it may cancel */
	uint64_t reserved[4];
};

/*
 * On success @error is 0, and @fabric is what was seen, with a problem for each part that was not: see
 * netdisc_fabric_is_complete(). Take a reference to keep it. Otherwise @fabric is NULL, @cause describes the
 * failure, and @error is -ECANCELED, -ENOENT if the centre was not found, -ENOLINK if the local port has lost
 * its link, or another error of the local port or of the SA.
 */
typedef void (*netdisc_scan_fn)(int error, const struct netdisc_fabric *fabric,
				const struct madfsm_error *cause, void *data);

/*
 * Starts a scan, which frees itself after its one callback. @options and @ret may be NULL. Fails with
 * -EINVAL, or as madfsm_engine_post() does.
 */
int netdisc_scan_start(struct madfsm_engine *engine, const struct netdisc_scan_options *options,
		       netdisc_scan_fn callback, void *data, struct netdisc_scan **ret);

/* The callback reports -ECANCELED from a later dispatch. Do not call this once the callback has begun. */
void netdisc_scan_cancel(struct netdisc_scan *scan);

/* Scans, and drives the engine meanwhile. @data is for the progress. The caller unreferences *@ret. */
int netdisc_scan_run(struct madfsm_engine *engine, const struct netdisc_scan_options *options, void *data,
		     struct netdisc_fabric **ret, struct madfsm_error *error);

MADFSM_END_DECLS
