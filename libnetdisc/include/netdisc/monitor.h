/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Watches a fabric on an engine's loop: sweeps it at an interval, splices each sweep into what is known, and
 * tells what happened. A sweep that finds news scans again until two scans agree, so that neither a timeout
 * nor a cable moved during a scan gives a false event.
 */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/counters.h>
#include <netdisc/diff.h>
#include <netdisc/format.h>

MADFSM_BEGIN_DECLS

struct netdisc_monitor;

enum netdisc_outage_kind {
	NETDISC_OUTAGE_NODE = 1, /* a known node does not answer */
	NETDISC_OUTAGE_PEER,     /* a port is up, and its far end has never answered */
	NETDISC_OUTAGE_LOCAL_PORT,
};

struct netdisc_outage {
	enum netdisc_outage_kind kind;
	uint8_t port;  /* for a peer, else 0 */
	uint64_t guid; /* 0 for the local port */
};

/* Orders by kind, GUID and port, as strcmp() does. */
int netdisc_outage_compare(const struct netdisc_outage *a, const struct netdisc_outage *b);

/* All that a monitor needs to go on where another stopped. Start from a zeroed one. */
struct netdisc_monitor_state {
	/* With what does not answer as last seen. NULL before the first sweep. */
	const struct netdisc_fabric *fabric;
	const struct netdisc_counters *baseline; /* the error counters as last reported, or NULL */
	const struct netdisc_outage *outages;    /* reported and not over, in the order above */
	size_t n_outages;
	uint64_t reserved[4];
};

/* May gain members at its end. */
struct netdisc_event {
	/*
	 * The name of a change's kind or a finding's, or "unreachable", "reachable", "local-port-failed" or
	 * "local-port-restored".
	 */
	const char *kind;
	const char *text;      /* one line, safe to print, that does not repeat the kind */
	const char *json;      /* an object on one line, whose first key is "kind" */
	const uint64_t *guids; /* of the nodes that it concerns, each once */
	size_t n_guids;
	const struct netdisc_change *change;   /* NULL unless it is one */
	const struct netdisc_finding *finding; /* NULL unless it is about counters */
};

/* The outcome of a sweep or a rescan. May gain members at its end. */
struct netdisc_sweep {
	/* 0, the error of the local port or of the SA, or -ENOENT if a rescan did not find its node. */
	int error;
	const char *cause; /* the error in words, or NULL */
	bool is_rescan;
	int64_t duration_us; /* by the engine's clock */
	const struct netdisc_event *const *events;
	size_t n_events;
	const struct netdisc_monitor_state *state; /* after these events */
	const struct netdisc_fabric *scan;         /* what was seen this time; NULL after an error */
	const struct netdisc_counters *counters;   /* what was read this time, or NULL */
	const char *unread; /* in words, the counters that were wanted and could not be read; else NULL */
};

/*
 * Called after each sweep and rescan, and a last time with NULL once the monitor was cancelled or the
 * engine freed. @sweep lasts until the callback returns; take references to keep fabrics and counters.
 */
typedef void (*netdisc_monitor_fn)(const struct netdisc_sweep *sweep, void *data);

enum netdisc_monitor_flags {
	NETDISC_MONITOR_COUNTERS = 1 << 0, /* read the counters in each sweep */
	/*
	 * Read the SA's tables, as NETDISC_SCAN_VIA_SA does, and send no SMP. A sweep that the SA does not
	 * answer in full has an error and no event. What the tables lack stays known, and an adapter is
	 * reported unreachable only if this monitor's previous sweep had it.
	 */
	NETDISC_MONITOR_VIA_SA = 1 << 1,
};

/* Start from a zeroed one. */
struct netdisc_monitor_options {
	unsigned flags;
	/* From the start of one sweep to that of the next, which waits if it must. Default: 60000. */
	uint64_t interval_ms;
	/* Where to go on from. Default: the first sweep is the starting point, and has no changes. */
	const struct netdisc_monitor_state *state;
	const struct netdisc_names *names; /* not copied: it must last as long as the monitor */
	uint64_t reserved[4];
};

/*
 * Starts a monitor by the engine's rules, with a sweep at once. After a failure of the local port it reopens
 * the engine after each cool-down. It frees itself after its last callback. @options and @ret may be NULL.
 * Fails with -EINVAL, or as madfsm_engine_add_timer() does.
 */
int netdisc_monitor_start(struct madfsm_engine *engine, const struct netdisc_monitor_options *options,
			  netdisc_monitor_fn callback, void *data, struct netdisc_monitor **ret);

/* The only callback after this is the last one, from a dispatch. Harmless until that one has returned. */
void netdisc_monitor_cancel(struct netdisc_monitor *monitor);

/*
 * Scans @hops links around the node with @guid, ahead of the sweep. A cable that now leads out of that part
 * shows as removed, and later as added. If something there does not answer, the next sweep starts at once.
 * Fails with -ENOENT for a node that the monitor does not know, -ESHUTDOWN once it is cancelled, or as
 * netdisc_scan_start() does.
 */
int netdisc_monitor_rescan(struct netdisc_monitor *monitor, uint64_t guid, unsigned hops);

MADFSM_END_DECLS
