/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks two readings of the error counters. */
#include "counters.h"
#include "findings.h"

#include <inttypes.h>

/* One end of a link. Either reading may be NULL. */
struct end {
	const struct netdisc_port *port;
	const struct netdisc_port_counters *earlier, *later;
};

static struct end find_end(const struct netdisc_port *port, const Counters *earlier, const Counters *later)
{
	return (struct end){ port, netdisc_counters_find(earlier, port->node->guid, port->number),
			     netdisc_counters_find(later, port->node->guid, port->number) };
}

static uint64_t increase(const struct end *end, enum netdisc_counter counter)
{
	if (!end->earlier || !end->later || !(end->earlier->known & end->later->known & 1U << counter))
		return 0;

	uint64_t before = end->earlier->values[counter], now = end->later->values[counter];
	return now >= before ? now - before : now;
}

static void set_counter(struct netdisc_finding *finding, const struct end *end, enum netdisc_counter counter)
{
	finding->counter = (int)counter;
	finding->value = end->later->values[counter];
	finding->increase = increase(end, counter);
}

/* Both ends of a link count the same flap, so it is reported once, with the higher count. */
static void check_flaps(struct netdisc_findings *findings, const struct end *near, const struct end *far)
{
	const enum netdisc_counter counter = NETDISC_COUNTER_LINK_DOWNED;
	const struct end *end = increase(far, counter) > increase(near, counter) ? far : near;
	uint64_t times = increase(end, counter);

	if (times)
		set_counter(findings_add(findings, NETDISC_FINDING_LINK_FLAPPED, near->port, far->port,
					 "went down %" PRIu64 " time%s since the last reading", times,
					 times > 1 ? "s" : ""),
			    end, counter);
}

static void check_counter(struct netdisc_findings *findings, const struct end *end,
			  enum netdisc_counter counter)
{
	const char *name = netdisc_counter_get_name(counter);
	uint64_t value = end->later->values[counter], rise = increase(end, counter);

	if (end->later->saturated & 1U << counter)
		set_counter(findings_add(findings, NETDISC_FINDING_COUNTER_SATURATED, end->port,
					 end->port->peer,
					 "%s is stuck at its maximum of %" PRIu64
					 ", and hides errors until it is cleared",
					 name, value),
			    end, counter);
	else if (rise && counter != NETDISC_COUNTER_LINK_DOWNED)
		set_counter(findings_add(findings, NETDISC_FINDING_COUNTER_RISING, end->port, end->port->peer,
					 "%s %s by %" PRIu64 " to %" PRIu64, name,
					 value < end->earlier->values[counter] ? "was cleared, then rose"
									       : "rose",
					 rise, value),
			    end, counter);
}

static void report_unread(struct netdisc_findings *findings, const struct netdisc_port *first, size_t n_ports,
			  bool lacks_paths)
{
	g_autofree char *place = place_describe(first);

	findings_add(
		findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
		"could not read the counters of %zu of %zu ports, such as %s: that needs an active link and a "
		"subnet manager's routes%s",
		n_ports, 2 * findings->fabric->n_links, place,
		lacks_paths
			? "; the SA gave no path to some, so they were asked on SL 0, which may be the wrong one"
			: "");
}

void netdisc_check_counters(struct netdisc_findings *findings, const struct netdisc_counters *earlier,
			    const struct netdisc_counters *later)
{
	const struct netdisc_port *first_unread = NULL;
	size_t n_unread = 0;

	FOR_EACH_NODE(node, findings->fabric) {
		FOR_EACH_PORT(port, node) {
			if (!port->peer)
				continue;

			struct end end = find_end(port, earlier, later);
			if (port_leads_link(port)) {
				struct end far = find_end(port->peer, earlier, later);

				check_flaps(findings, &end, &far);
			}
			for (unsigned counter = 0; end.later && counter < NETDISC_MAX_COUNTERS; counter++)
				if (netdisc_counter_is_error(counter))
					check_counter(findings, &end, counter);
			if (!end.later && !n_unread++)
				first_unread = port;
		}
	}
	if (first_unread)
		report_unread(findings, first_unread, n_unread, counters_lack_paths(later));
}
