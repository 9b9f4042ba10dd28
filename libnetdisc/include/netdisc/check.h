/* SPDX-License-Identifier: BSD-2-Clause */
/* Health checks. Each adds to a list what it found wrong, and what it could not check. */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

struct netdisc_findings;

/* Later releases may add kinds. */
enum netdisc_finding_kind {
	NETDISC_FINDING_UNCHECKED = 1, /* no fault: a check lacked what it needs */
	NETDISC_FINDING_LINK_DEGRADED,
	NETDISC_FINDING_LINK_NOT_ACTIVE,
	NETDISC_FINDING_DUPLICATE_GUID, /* of a node or a port */
	NETDISC_FINDING_INVALID_GUID,   /* 0 */
	NETDISC_FINDING_LID_OVERLAP,
	NETDISC_FINDING_INVALID_LID, /* no unicast LID */
	NETDISC_FINDING_NO_ANSWER,
	NETDISC_FINDING_SCAN_PROBLEM, /* any other struct netdisc_problem */
	NETDISC_FINDING_NO_MASTER,
	NETDISC_FINDING_MULTIPLE_MASTERS,
	NETDISC_FINDING_LINK_FLAPPED,
	NETDISC_FINDING_COUNTER_RISING,
	NETDISC_FINDING_COUNTER_SATURATED,

	/* Of the routing */
	NETDISC_FINDING_NO_ROUTE,
	NETDISC_FINDING_FORWARDING_LOOP,
	NETDISC_FINDING_CREDIT_LOOP,

	/* Against a cabling plan */
	NETDISC_FINDING_MISWIRED,
	NETDISC_FINDING_MISSING,
	NETDISC_FINDING_UNPLANNED,
	NETDISC_FINDING_WRONG_RATE,

	/* Warnings */
	NETDISC_FINDING_FEW_UPLINKS,
	NETDISC_FINDING_MISSING_ADAPTER,
	NETDISC_FINDING_WRONG_RAIL,
	NETDISC_FINDING_ODD_LINK,
	NETDISC_FINDING_SLOW_LINK,
	NETDISC_FINDING_NO_DESCRIPTION,
	NETDISC_FINDING_FIRMWARE_MISMATCH,
	NETDISC_FINDING_COUNTER_HISTORY,
	NETDISC_FINDING_CONGESTION,
	NETDISC_FINDING_UNEVEN_LOAD,
};

/* "link-degraded", or NULL for a number that is no kind. Kinds are numbered from 1 without gaps. */
const char *netdisc_finding_kind_get_name(enum netdisc_finding_kind kind);

/*
 * Whether the kind is a warning: a departure from the fabric's own pattern or from a threshold, which the
 * owner may have meant. Every other kind but "unchecked" is certainly wrong.
 */
bool netdisc_finding_kind_is_warning(enum netdisc_finding_kind kind);

/* What a check found. A finding and all that it points to belong to its list. May gain members at its end. */
struct netdisc_finding {
	enum netdisc_finding_kind kind;
	const char *text;                 /* one line, safe to print, that does not repeat the kind */
	const struct netdisc_port *port;  /* where; NULL for the fabric as a whole */
	const struct netdisc_port *other; /* the link's far end, the second claimant, or NULL */
	/* For the kinds about counters: an enum netdisc_counter, followed by its value and its rise. */
	int counter;
	uint64_t value, increase;

	/*
	 * One line that stands for all the findings with the same cause, or NULL. Those findings are adjacent
	 * in the list, and have the same pointer here. A single finding has a summary only if `text` is long.
	 */
	const char *summary;
	/* If a switch did not answer, these are the ports that lead to it, beginning with `port`. */
	const struct netdisc_port *const *silent_ports;
	size_t n_silent_ports;
};

/* An empty list about @fabric, to which it holds a reference. The caller frees it. */
struct netdisc_findings *netdisc_findings_new(const struct netdisc_fabric *fabric);
void netdisc_findings_free(struct netdisc_findings *findings);

/* In the order of the checks. Each lasts as long as the list. An index past the end gives NULL. */
size_t netdisc_findings_count(const struct netdisc_findings *findings);
const struct netdisc_finding *netdisc_findings_get(const struct netdisc_findings *findings, size_t index);

/* An object on one line, whose first key is "kind". The caller releases it with free(). */
char *netdisc_finding_to_json(const struct netdisc_finding *finding);

/*
 * Like netdisc_finding_to_json(), but also lists any `silent_ports` under the key "ports". The caller
 * releases the text with free().
 */
char *netdisc_finding_to_json_full(const struct netdisc_finding *finding);

/* ---- Checks of the fabric alone. See also <netdisc/counters.h> and <netdisc/manager-check.h> ---- */

/*
 * Finds links that are not active, and links that are slower than both ends support. Where it is not known
 * what the ends support, a link is compared with those parallel to it.
 */
void netdisc_check_links(struct netdisc_findings *findings);

/*
 * Finds the GUID 0, port GUIDs that several ports have, LIDs that are not unicast, and LID ranges that
 * overlap.
 */
void netdisc_check_addresses(struct netdisc_findings *findings);

/* Adds a finding for each problem that the scan met, which includes duplicate node GUIDs. */
void netdisc_check_problems(struct netdisc_findings *findings);

/*
 * Like netdisc_check_problems(), but a silent switch gives one finding, however many links lead to it.
 * @earlier is an older fabric that tells which switch was behind each silent port, and may be NULL. Where it
 * does not tell, the ports that lead to one switch are inferred from the cabling of similar switches.
 */
void netdisc_check_problems_full(struct netdisc_findings *findings, const struct netdisc_fabric *earlier);

/*
 * Counts the ports whose far ends are not known. That is the only sign of a gap in a fabric that was cut, or
 * that was saved in a format without problems. A scan does not ask about an adapter's other ports, so those
 * count only in a fabric without links.
 *
 * If the count is not 0 and @ret_first is not NULL, *@ret_first is set to the first such port.
 */
size_t netdisc_fabric_count_unknown_ports(const struct netdisc_fabric *fabric,
					  const struct netdisc_port **ret_first);

MADFSM_END_DECLS
