/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Watches a fabric on an engine's loop. The monitor scans the fabric at an interval, which is called a sweep,
 * splices each sweep into what it knows, and reports what happened. It reads a part that has changed a second
 * time, so that neither a timeout nor a cable moved during a scan gives a false event. The manual's page on
 * sweeps says what is scanned when.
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
	/*
	 * All that the monitor knows. Nodes that do not answer now are in it as they were last seen. It is
	 * NULL until a sweep has succeeded.
	 */
	const struct netdisc_fabric *fabric;
	const struct netdisc_counters *baseline; /* the error counters as last reported, or NULL */
	const struct netdisc_outage *outages;    /* reported and not over; see netdisc_outage_compare() */
	size_t n_outages;
	/*
	 * What else the monitor remembers: the raised findings, the subnet managers, and the nodes and links
	 * that have left. Store this UTF-8 text unchanged. Only a monitor with the flag CHECKS, MANAGERS or
	 * RETURNS writes and reads it, and for any other it is NULL.
	 */
	union {
		const char *memory;
		uint64_t memory_padding;
	};
	/*
	 * This changes whenever `memory` does, so a program need not compare the text with that of the
	 * previous callback. It is never 0 if there is a `memory`. netdisc_monitor_start() ignores it.
	 */
	uint64_t memory_serial;
	uint64_t reserved[2];
};

/*
 * A finding or warning that the monitor has raised. It is "standing" until the monitor clears it. May gain
 * members at its end.
 */
struct netdisc_standing_finding {
	uint64_t id; /* stays the same until it is cleared, also across restarts, and is never reused */
	enum netdisc_finding_kind kind;
	uint64_t guid;    /* of the node where it is */
	const char *name; /* of that node; NULL for the fabric as a whole */
	unsigned port;
	uint64_t other_guid; /* with other_port, the `other` port of the finding; 0 if it has none */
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
	int state;      /* the MADFSM_SM_STATE_* that it last reported; negative if it never did */
	bool is_silent; /* it does not report its state now, or cannot be reached */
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
	/*
	 * The change, or NULL if the event is not one. For a "node-replaced" that took several sweeps, this
	 * is the last step, which is an addition or a removal.
	 */
	const struct netdisc_change *change;
	const struct netdisc_finding *finding;           /* NULL unless it is about counters */
	const struct netdisc_standing_finding *standing; /* NULL unless a finding is raised or cleared */
	/* For "link-active", a port of the link: the adapter's, if there is one. Otherwise NULL. */
	const struct netdisc_port *port;
	/*
	 * With NETDISC_MONITOR_FOLD, the other events that this one stands for. They fold no further events
	 * themselves.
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
	const char *unread; /* a line that says which counters could not be read, or NULL */
	/* With NETDISC_MONITOR_TRAPS, a line that says why no traps are received now, or NULL. */
	const char *no_traps;
	/*
	 * With NETDISC_MONITOR_CHECKS, all findings that are raised after these events, oldest first. They
	 * are also given after an error.
	 */
	const struct netdisc_standing_finding *const *findings;
	size_t n_findings;
	/*
	 * With NETDISC_MONITOR_CHECKS or NETDISC_MONITOR_MANAGERS, the subnet managers as last known, in the
	 * order of their GUIDs and ports. They are also given after an error.
	 */
	const struct netdisc_manager *const *managers;
	size_t n_managers;
	/*
	 * How many of the managers report that they are master. It is -1 if none does, but a master may be
	 * silent or unseen, and also if `managers` is not given.
	 */
	int n_masters;
	uint64_t subnet_prefix; /* as last known, with the same flags as `managers`; otherwise 0 */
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
	/* Subscribe to the SA's notices, which sends a Set, and rescan the place of each notice at once. */
	NETDISC_MONITOR_TRAPS = 1 << 2,
	/*
	 * Check the fabric, its managers and its firmware, and report "finding-raised" and "finding-cleared".
	 * The firmware is read from the nodes that arrive, and from all once an hour.
	 */
	NETDISC_MONITOR_CHECKS = 1 << 3,
	/* Report "manager-changed" when the masters or the prefix change, or the last standby goes. */
	NETDISC_MONITOR_MANAGERS = 1 << 4,
	/*
	 * Say how a link or node that returns differs from before. Report a new node in the place of one that
	 * left as "node-replaced". Report as added whatever is seen for the first time.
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
	/*
	 * The state to go on from, which is copied. Default: the first sweep is the starting point, and has
	 * no changes.
	 */
	const struct netdisc_monitor_state *state;
	const struct netdisc_names *names; /* not copied: it must last as long as the monitor */
	uint64_t ignored_findings;         /* if bit N is set, findings of kind N are not reported */
	uint64_t reserved[3];
};

/*
 * Starts a monitor by the rules of <madfsm/engine.h>, with a sweep at once. After a failure of the local port
 * it reopens the engine after each cool-down. It frees itself after its last callback. @options and @ret may
 * be NULL. Fails with -EINVAL, with -EBADMSG if the state's memory is damaged, or as
 * madfsm_engine_add_timer() does.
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
