/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns a scan's problems into findings. */
#include "findings.h"

static enum netdisc_finding_kind kind_of(const struct netdisc_problem *problem)
{
	switch (problem->kind) {
	case NETDISC_PROBLEM_SILENT_PEER:
	case NETDISC_PROBLEM_NO_ANSWER:
		return NETDISC_FINDING_NO_ANSWER;
	case NETDISC_PROBLEM_DUPLICATE_GUID:
		return NETDISC_FINDING_DUPLICATE_GUID;
	default:
		return NETDISC_FINDING_SCAN_PROBLEM;
	}
}

void netdisc_check_problems(struct netdisc_findings *findings)
{
	for (size_t i = 0; i < netdisc_fabric_count_problems(findings->fabric); i++) {
		const struct netdisc_problem *problem = netdisc_fabric_get_problem(findings->fabric, i);
		g_autofree char *text = netdisc_problem_describe(problem, findings->fabric, NULL);
		struct netdisc_finding *finding =
			findings_add(findings, kind_of(problem), NULL, NULL, "%s", text);

		finding->port = problem_get_port(problem, findings->fabric);
		finding->other = finding->port ? finding->port->peer : NULL;
	}
}
