/* SPDX-License-Identifier: BSD-2-Clause */
/* How checks add to a list of findings. */
#pragma once

#include "../graph/graph.h"

#include <netdisc/check.h>

struct netdisc_findings {
	struct netdisc_fabric *fabric;
	GPtrArray *list;
};

typedef struct netdisc_findings Findings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, netdisc_findings_free)

/* The text begins with the place, if there is a @port, and with its link if @other is its peer. */
struct netdisc_finding *findings_add(struct netdisc_findings *findings, enum netdisc_finding_kind kind,
				     const struct netdisc_port *port, const struct netdisc_port *other,
				     const char *format, ...) G_GNUC_PRINTF(5, 6);

/* "leaf07 port 19", or "leaf07" for port 0. */
char *place_describe(const struct netdisc_port *port);

/* True for one end of each link: a switch's, if only one end is. */
bool port_leads_link(const struct netdisc_port *port);

/* The port at which a problem was met, or NULL. For a whole node, its first. */
const struct netdisc_port *problem_get_port(const struct netdisc_problem *problem,
					    const struct netdisc_fabric *fabric);

/* A JSON object of a kind, a message, and what else of @details is set. */
char *details_to_json(const char *kind, const struct netdisc_finding *details);
