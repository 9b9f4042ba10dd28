/* SPDX-License-Identifier: BSD-2-Clause */
/* Cabling plans, and their comparison with a fabric by name. */
#pragma once

#include <netdisc/check.h>

MADFSM_BEGIN_DECLS

/* A plan holds the cables of one or more files. Any thread may read it while nothing is being added. */
struct netdisc_plan;

enum {
	NETDISC_PLAN_MAX_ROWS = 1 << 20,    /* of all files together */
	NETDISC_PLAN_MAX_BAD_ROWS = 100,    /* that cannot be understood, in one file */
	NETDISC_PLAN_MAX_NAME_BYTES = 1100, /* of a node or a port */
};

/* Returns an empty plan, which the caller frees. */
struct netdisc_plan *netdisc_plan_new(void);
void netdisc_plan_free(struct netdisc_plan *plan);

/*
 * These add a file to the plan, and tell by its content whether it is netdisc's cable list, UFM's NDT, a
 * sheet of NVIDIA's cable validation tool or its table of adapters, or IBDM's topology. The path "-" is
 * standard input, and @name is what messages call the bytes.
 *
 * They fail with -EBADMSG for a file that is not a plan, -E2BIG beyond the limits, or the error of the read,
 * and then add no cable. A row that cannot be understood does not fail here, but netdisc_verification_new()
 * reports it.
 */
int netdisc_plan_load(struct netdisc_plan *plan, const char *path, struct madfsm_error *error);
int netdisc_plan_parse(struct netdisc_plan *plan, const void *bytes, size_t size, const char *name,
		       struct madfsm_error *error);

/*
 * Returns a note on rows that were skipped as titles, remarks or spare ports. It is one line that is safe to
 * print, and lasts as long as the plan. An index past the end gives NULL.
 */
const char *netdisc_plan_get_note(const struct netdisc_plan *plan, size_t index);

/* ---- The comparison ---- */

struct netdisc_verification;

/* One end of a cable. A planned end need not be in the fabric. This struct will never gain a member. */
struct netdisc_cable_end {
	const struct netdisc_port *port; /* NULL if the fabric has no port that certainly is this end */
	/* the node's name, or the plan's name for it; NULL if there is no such end */
	const char *name;
	const char *label; /* the port's number, or what the plan calls the port */
};

/* What is wrong with one cable. All text is safe to print. May gain members at its end. */
struct netdisc_cable_finding {
	enum netdisc_finding_kind kind; /* miswired, missing, unplanned, wrong-rate or unchecked */
	const char *text;               /* one line, that does not repeat the kind */

	/* The end at which to start work, the end that its cable leads to, and the end that is planned. */
	struct netdisc_cable_end at, other, planned;

	/* The plan's row; NULL and 0 for an unplanned cable. */
	const char *file;
	unsigned line;

	/* The other miswired cable, if exchanging two plugs mends both. */
	const struct netdisc_cable_finding *swapped_with;

	/* Such as "leaf07 is not in the fabric", or NULL. Findings with one cause share the pointer. */
	const char *cause;

	/* The cable is unchecked because its row makes no sense, contradicts another, or is ambiguous. */
	bool is_bad_row;
};

/*
 * Compares the fabric's cables with the plan's. Nothing is concluded from a port that did not answer. The
 * result holds a reference to @fabric and none to @plan, and the caller frees it.
 */
struct netdisc_verification *netdisc_verification_new(const struct netdisc_plan *plan,
						      const struct netdisc_fabric *fabric);
void netdisc_verification_free(struct netdisc_verification *verification);

/* These count the plan's cables, each once, and those among them that are connected as planned. */
size_t netdisc_verification_count_planned(const struct netdisc_verification *verification);
size_t netdisc_verification_count_correct(const struct netdisc_verification *verification);

/*
 * Counts the unplanned links that are not reported because they seem to be inside a director: both of their
 * switches have the same system GUID. Links that the descriptions prove to be inside a director are not
 * counted.
 */
size_t netdisc_verification_count_internal(const struct netdisc_verification *verification);

/*
 * Findings are in the order of the plan's rows, and then come the unplanned cables by name. Each lasts as
 * long as the verification. An index past the end gives NULL.
 */
size_t netdisc_verification_count_findings(const struct netdisc_verification *verification);
const struct netdisc_cable_finding *
netdisc_verification_get_finding(const struct netdisc_verification *verification, size_t index);

/* Returns a JSON object on one line, whose first key is "kind". The caller releases it with free(). */
char *netdisc_cable_finding_to_json(const struct netdisc_cable_finding *finding);

MADFSM_END_DECLS
