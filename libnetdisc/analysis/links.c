/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks the rates and states of links. */
#include "findings.h"
#include "rate.h"

struct tally {
	size_t no_rate, no_support, no_state, inactive;
};

static bool is_inactive(const struct netdisc_port *port)
{
	return link_get_state(port) && link_get_state(port) != MADFSM_PORT_STATE_ACTIVE;
}

static void check_rate(struct netdisc_findings *findings, const struct netdisc_port *port,
		       struct tally *tally)
{
	unsigned width = link_get_width(port), best_width;
	unsigned speed = link_get_speed(port);
	enum netdisc_speed best_speed;

	if (!width || !speed)
		tally->no_rate++;
	else if (!link_knows_support(port))
		tally->no_support++;
	if (link_is_degraded(port, &best_width, &best_speed))
		findings_add(findings, NETDISC_FINDING_LINK_DEGRADED, port, port->peer,
			     "runs at %ux%s, but %s %ux%s", width, netdisc_speed_get_name(speed),
			     link_knows_support(port) ? "both ends support" : "a parallel link runs at",
			     best_width, netdisc_speed_get_name(best_speed));
}

static void report_inactive(struct netdisc_findings *findings, size_t n_inactive)
{
	/* If no link at all is active, there is one cause, so it gets one finding instead of thousands. */
	if (n_inactive > 1 && n_inactive == findings->fabric->n_links) {
		findings_add(
			findings, NETDISC_FINDING_LINK_NOT_ACTIVE, NULL, NULL,
			"all %zu links are up, but none is active: no subnet manager has configured them",
			n_inactive);
		return;
	}
	FOR_EACH_NODE(node, findings->fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_link(port) && is_inactive(port))
				findings_add(findings, NETDISC_FINDING_LINK_NOT_ACTIVE, port, port->peer,
					     "is up, but in state %s and not Active",
					     madfsm_port_state_to_label(link_get_state(port)));
}

static void report_unchecked(struct netdisc_findings *findings, size_t n_links, const char *what)
{
	if (n_links)
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL, "for %zu of %zu links, %s",
			     n_links, findings->fabric->n_links, what);
}

void netdisc_check_links(struct netdisc_findings *findings)
{
	struct tally tally = { 0 };

	FOR_EACH_NODE(node, findings->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!port_leads_link(port))
				continue;
			check_rate(findings, port, &tally);
			tally.no_state += !link_get_state(port);
			tally.inactive += is_inactive(port);
		}
	}
	/* If the scan met a problem, that tells why there is no link. */
	if (!findings->fabric->n_links && !netdisc_fabric_count_problems(findings->fabric))
		findings_add(
			findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			"the fabric has no link, so no cable was judged; a scan from a port that is down sees only its own node");
	report_inactive(findings, tally.inactive);
	report_unchecked(findings, tally.no_rate, "the rate is not known");
	report_unchecked(
		findings, tally.no_support,
		"what the ends support is not known, so they were compared with parallel links only");
	report_unchecked(findings, tally.no_state, "whether they are active is not known");
}
