/* SPDX-License-Identifier: BSD-2-Clause */
/* How checks add to a list of findings. */
#pragma once

#include "../graph/link.h"
#include "../graph/words.h"

#include <netdisc/check.h>

struct netdisc_findings {
	struct netdisc_fabric *fabric;
	GPtrArray *list;
	GPtrArray *summaries;
};

/* Cables that the fabric's pattern has, and the fabric lacks. */
struct missing_cables {
	const struct netdisc_node *node; /* a switch, or any adapter of a host */
	const struct netdisc_node *far;  /* the switch at their other end, or NULL if not known */
	unsigned number;
};

/* What a list holds of each finding: the public struct, and what only pictures and reports need. */
struct finding_entry {
	struct netdisc_finding finding;
	GArray *missing; /* of struct missing_cables, or NULL */
};

static inline struct finding_entry *finding_get_entry(const struct netdisc_finding *finding)
{
	return (struct finding_entry *)finding;
}

typedef struct netdisc_findings Findings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, netdisc_findings_free)

/* Adds a finding. Its text begins by naming @port, if there is one, and also @other if that is its peer. */
struct netdisc_finding *findings_add(struct netdisc_findings *findings, enum netdisc_finding_kind kind,
				     const struct netdisc_port *port, const struct netdisc_port *other,
				     const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Notes that @number cables are missing between the finding's node and @far. It does nothing for 0. */
void finding_add_missing(struct netdisc_finding *finding, const struct netdisc_node *far, unsigned number);

/* Gives one summary to the findings from index @first to the end of the list, if there are several. */
void findings_fold(struct netdisc_findings *findings, size_t first, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* A JSON object of a kind, a message, and what else of @details is set. */
char *details_to_json(const char *kind, const struct netdisc_finding *details);
