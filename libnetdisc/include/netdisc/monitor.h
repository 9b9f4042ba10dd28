/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Watches a fabric on an engine's loop: sweeps it at an interval, splices each sweep into what is known, and
 * tells what happened. A sweep that finds news reads again what has changed, so that neither a timeout nor a
 * cable moved during a scan gives a false event. docs/reference/sweeps.md says what is scanned when.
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
	/*
	 * The standing findings, the managers and what has left: lines of UTF-8 text, to be kept as they are.
	 * NULL, and not read, unless the monitor has the flag CHECKS, MANAGERS or RETURNS.
	 */
	union {
		const char *memory;
		uint64_t memory_padding;
	};
	/* Differs from that of the monitor's previous callback if `memory` does. Never 0 with a memory. Not
	 * read. */
	uint64_t memory_serial;
	uint64_t reserved[2];
};

/* A finding or warning that is raised, or was until this event. May gain members at its end. */
struct netdisc_standing_finding {
	uint64_t id; /* the same from raising to clearing, also across restarts, and never used again */
	enum netdisc_finding_kind kind;
	uint64_t guid;    /* of the node where it is */
	const char *name; /* of that node; NULL for the fabric as a whole */
	unsigned port;
	uint64_t other_guid; /* with other_port, its `other` port; 0 if it has none */
	unsigned other_port;
	const char *text; /* as in struct netdisc_finding */
	const char *json; /* as netdisc_finding_to_json_full() gives it */
	bool is_held;     /* the last check did not find it, but could not rule it out either */
};

/* A port that runs a subnet manager. May gain members at its end. */
struct netdisc_manager {
	uint64_t guid;    /* of the node */
	const char *name; /* of the node */
	unsigned port;
	uint64_t port_guid;
	int state;      /* MADFSM_SM_STATE_*, as last told; negative if it never told */
	bool is_silent; /* it does not tell its state now, or cannot be reached */
};

/* May gain members at its end. */
struct netdisc_event {
	/*
	 * The name of a change's kind or a finding's, or "unreachable", "reachable", "local-port-failed" or
	 * "local-port-restored". Flags add "finding-raised", "finding-cleared", "manager-changed" and
	 * "link-active".
	 */
	const char *kind;
	const char *text;      /* one line, safe to print, that does not repeat the kind */
	const char *json;      /* an object on one line, whose first key is "kind" */
	const uint64_t *guids; /* of the nodes that it concerns, each once */
	size_t n_guids;
	/* NULL unless it is one. A "node-replaced" over several sweeps has the last step: an addition or a
	 * removal. */
	const struct netdisc_change *change;
	const struct netdisc_finding *finding;           /* NULL unless it is about counters */
	const struct netdisc_standing_finding *standing; /* NULL unless one is raised or cleared */
	const struct netdisc_port *port; /* of "link-active": the adapter's end, if there is one; else NULL */
	/* With NETDISC_MONITOR_FOLD: further events, which this one stands for. They have none of their own.
	 */
	const struct netdisc_event *const *folded;
	size_t n_folded;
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
	const char *unread;   /* in words, the counters that were wanted and could not be read; else NULL */
	const char *no_traps; /* with NETDISC_MONITOR_TRAPS: in words, why none are received now; else NULL */
	/* With NETDISC_MONITOR_CHECKS: all that stand after these events, oldest first. Also after an error.
	 */
	const struct netdisc_standing_finding *const *findings;
	size_t n_findings;
	/* With that flag or NETDISC_MONITOR_MANAGERS: as last known, by GUID and port. Also after an error.
	 */
	const struct netdisc_manager *const *managers;
	size_t n_managers;
	int n_masters; /* of them, those that say so now; -1 if none does, but one may be silent or out of
			  sight */
	uint64_t subnet_prefix; /* likewise; 0 if not known */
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
	 * answer in full has an error, and no event but "manager-changed". What the tables lack stays known,
	 * and an adapter is reported unreachable only if this monitor's previous sweep had it.
	 */
	NETDISC_MONITOR_VIA_SA = 1 << 1,
	/* Subscribe to the SA's notices, which is a Set, and rescan at once where one points. */
	NETDISC_MONITOR_TRAPS = 1 << 2,
	/*
	 * Check the fabric, its managers and its firmware, and report "finding-raised" and "finding-cleared".
	 * The firmware is read from the nodes that arrive, and from all once an hour.
	 */
	NETDISC_MONITOR_CHECKS = 1 << 3,
	/* Report "manager-changed" when the masters or the prefix change, or the last standby goes. */
	NETDISC_MONITOR_MANAGERS = 1 << 4,
	/*
	 * Say how a link or node that returns differs from before, and report another node in the place of
	 * one that left as "node-replaced". Report as added what comes into sight for the first time.
	 */
	NETDISC_MONITOR_RETURNS = 1 << 5,
	/* Fold the many events that have one cause into one, whose `text` and `guids` stand for them all. */
	NETDISC_MONITOR_FOLD = 1 << 6,
	/* Report "link-active" whenever a link is seen to have become Active, also if it was added so. */
	NETDISC_MONITOR_ACTIVATIONS = 1 << 7,
};

/* Start from a zeroed one. */
struct netdisc_monitor_options {
	unsigned flags;
	/* From the start of one sweep to that of the next, which waits if it must. Default: 60000. */
	uint64_t interval_ms;
	/* Where to go on from. Default: the first sweep is the starting point, and has no changes. */
	const struct netdisc_monitor_state *state;
	const struct netdisc_names *names; /* not copied: it must last as long as the monitor */
	uint64_t ignored_findings;         /* bit N: report nothing of the enum netdisc_finding_kind N */
	uint64_t reserved[3];
};

/*
 * Starts a monitor by the engine's rules, with a sweep at once. After a failure of the local port it reopens
 * the engine after each cool-down. It frees itself after its last callback. @options and @ret may be NULL.
 * Fails with -EINVAL, with -EBADMSG if the state's memory is damaged, or as madfsm_engine_add_timer() does.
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
