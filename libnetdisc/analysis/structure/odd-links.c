/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Warns of cables that break an otherwise clean tree: within a tier, past a tier, or up to the wrong switch.
 */
#include "../plan/cable.h"
#include "uplinks.h"

struct odd_link {
	const struct netdisc_port *port; /* at the lower switch */
	char *reason;
};

static void odd_link_clear(void *data)
{
	g_free(((struct odd_link *)data)->reason);
}

static void add_odd_link(GArray *links, const struct netdisc_port *port, char *reason)
{
	const struct odd_link link = { port, reason };

	g_array_append_val(links, link);
}

/* ---- Cables that do not join neighbouring tiers ---- */

/*
 * Numbers the parts into which the fabric would fall without the askew cables that are not of its design.
 * The caller frees the result.
 */
static unsigned *number_parts(const Structure *structure, const bool *is_crosslinked)
{
	unsigned *parts = g_new0(unsigned, structure->n_switches), n_parts = 0;
	g_autoptr(GPtrArray) stack = g_ptr_array_new();

	FOR_EACH_SWITCH(start, structure) {
		if (parts[start - structure->switches])
			continue;
		parts[start - structure->switches] = ++n_parts;
		g_ptr_array_add(stack, start);
		while (stack->len) {
			const struct switch_node *sw = g_ptr_array_remove_index(stack, stack->len - 1);

			FOR_EACH_TRUNK(trunk, sw) {
				const bool is_crosslink =
					sw->tier == trunk->to->tier && is_crosslinked[sw->tier];

				if (parts[trunk->to - structure->switches] ||
				    (switches_are_askew(sw, trunk->to) && !is_crosslink))
					continue;
				parts[trunk->to - structure->switches] = n_parts;
				g_ptr_array_add(stack, trunk->to);
			}
		}
	}
	return parts;
}

/* Where most switches of a tier have a cable to another of that tier, those cables are part of the design. */
static bool has_crosslinks(const Structure *structure, unsigned tier)
{
	unsigned n_switches = 0, n_linked = 0;

	FOR_EACH_SWITCH(sw, structure) {
		bool is_linked = false;

		if (sw->tier != tier)
			continue;
		FOR_EACH_TRUNK(trunk, sw)
			is_linked |= trunk->to->tier == tier && switches_are_askew(sw, trunk->to);
		n_switches++;
		n_linked += is_linked;
	}
	return n_linked >= 4 && 4 * n_linked > 3 * n_switches;
}

static char *describe_askew(const struct switch_node *lower, const struct switch_node *upper)
{
	if (lower == upper)
		return g_strdup("joins two ports of one switch");
	if (lower->tier != upper->tier)
		return g_strdup_printf("joins tier %u to tier %u, where the tree's cables go to tier %u",
				       lower->tier, upper->tier, lower->tier + 1);
	if (lower->tier == 1)
		return g_strdup("joins two leaves, where the tree's cables go from one tier to the next");
	return g_strdup_printf(
		"joins two switches of tier %u, where the tree's cables go from one tier to the next",
		lower->tier);
}

/* A link inside a chassis was meant, and so was a cable without which the fabric would fall apart. */
static void find_askew_links(GArray *links, const Structure *structure)
{
	bool is_crosslinked[MAX_TIERS + 1] = { 0 };

	for (unsigned tier = 1; tier <= structure->n_tiers; tier++)
		is_crosslinked[tier] = has_crosslinks(structure, tier);

	g_autofree unsigned *parts = number_parts(structure, is_crosslinked);
	FOR_EACH_SWITCH(sw, structure) {
		FOR_EACH_PORT(port, sw->node) {
			const struct switch_node *far = switch_behind(structure, port);

			if (!far || !sw->tier || !switches_are_askew(sw, far) ||
			    link_get_place(port) != LINK_OUTSIDE ||
			    parts[sw - structure->switches] != parts[far - structure->switches])
				continue;
			if (sw->tier == far->tier
				    ? port_leads_link(port) && (sw == far || !is_crosslinked[sw->tier])
				    : sw->tier < far->tier)
				add_odd_link(links, port, describe_askew(sw, far));
		}
	}
}

/* ---- Uplinks to the wrong switch ---- */

static unsigned count_surplus(const struct uplinks *member, const struct trunk *trunk)
{
	const unsigned n_usual = switch_count_cables_to(member->pattern->sw, trunk->to);

	return switch_is_above(trunk->to, member->sw) && trunk->n_cables > n_usual ? trunk->n_cables - n_usual
										   : 0;
}

/*
 * A switch is judged only if it nearly follows its pattern, that pattern spreads its uplinks evenly, and most
 * of its siblings follow it.
 */
static bool is_nearly_regular(const struct uplinks *member, const struct sibling_group *group)
{
	const struct uplinks *pattern = member->pattern;
	unsigned n_surplus = 0;

	if (!pattern || member->hash == pattern->hash || !pattern->n_each || pattern->n_equal < 2 ||
	    2 * pattern->n_equal < group->n_members)
		return false;
	FOR_EACH_TRUNK(trunk, member->sw)
		n_surplus += count_surplus(member, trunk);
	return n_surplus == 1 || 4 * n_surplus <= pattern->n_cables;
}

/*
 * Of parallel cables, the stray one is probably at a port where the siblings have a cable to another switch.
 */
static const struct netdisc_port *pick_cable(const struct uplinks *member, const struct switch_node *upper)
{
	const struct netdisc_port *picked = NULL;

	FOR_EACH_PORT(port, member->sw->node) {
		if (!port->peer || port->peer->node != upper->node)
			continue;

		const struct netdisc_port *usual =
			netdisc_node_get_port(member->pattern->sw->node, port->number);
		if (!usual || !usual->peer || usual->peer->node != upper->node)
			return port;
		picked = port;
	}
	return picked;
}

static void find_stray_uplinks(GArray *links, const Structure *structure, const struct uplinks *member,
			       const bool *is_in_pattern)
{
	g_autoptr(GString) gaps = g_string_new("; this switch has ");
	const bool has_gaps = !member->sw->n_unknown && uplinks_count_lacking(member, member->pattern);
	const unsigned n_siblings = member->pattern->n_equal;

	uplinks_append_gaps(gaps, member, member->pattern);

	FOR_EACH_TRUNK(trunk, member->sw) {
		if (!count_surplus(member, trunk) || !is_in_pattern[trunk->to - structure->switches])
			continue;

		const unsigned n_usual = switch_count_cables_to(member->pattern->sw, trunk->to);
		if (!n_usual)
			add_odd_link(
				links, pick_cable(member, trunk->to),
				g_strdup_printf("leads into another group, where %u siblings have no cable%s",
						n_siblings, has_gaps ? gaps->str : ""));
		else if (has_gaps)
			add_odd_link(
				links, pick_cable(member, trunk->to),
				g_strdup_printf(
					"is one of %u cables to that switch, where %u siblings have %u%s",
					trunk->n_cables, n_siblings, n_usual, gaps->str));
	}
}

static bool leaves_its_group(const struct uplinks *member)
{
	FOR_EACH_TRUNK(trunk, member->sw)
		if (count_surplus(member, trunk) && !switch_count_cables_to(member->pattern->sw, trunk->to))
			return true;
	return false;
}

/*
 * Whether most switches of @tier have uplinks only to their own group's switches. Uplinks that are spread
 * over a director's line boards form no groups, though a few agree by chance.
 */
static bool keeps_to_groups(const struct sibling_groups *all, unsigned tier)
{
	unsigned n_members = 0, n_leaving = 0;

	FOR_EACH_IN(group, all->groups, all->n_groups) {
		FOR_EACH_IN(member, group->members, group->n_members) {
			if (!member->pattern || member->sw->tier != tier)
				continue;
			n_members++;
			n_leaving += leaves_its_group(member);
		}
	}
	return n_leaving <= 2 || 4 * n_leaving <= n_members;
}

static void find_all_stray_uplinks(GArray *links, const Structure *structure)
{
	AUTO_SIBLING_GROUPS all = sibling_groups_find(structure);
	g_autofree bool *is_in_pattern = g_new0(bool, structure->n_switches);
	bool has_groups[MAX_TIERS + 1] = { 0 };

	for (unsigned tier = 1; tier <= structure->n_tiers; tier++)
		has_groups[tier] = keeps_to_groups(&all, tier);
	FOR_EACH_IN(group, all.groups, all.n_groups)
		FOR_EACH_TRUNK(trunk, group->pattern->sw)
			if (switch_is_above(trunk->to, group->pattern->sw))
				is_in_pattern[trunk->to - structure->switches] = true;
	FOR_EACH_IN(group, all.groups, all.n_groups)
		FOR_EACH_IN(member, group->members, group->n_members)
			if (has_groups[member->sw->tier] && is_nearly_regular(member, group))
				find_stray_uplinks(links, structure, member, is_in_pattern);
}

static int compare_odd_links(const void *a, const void *b)
{
	const struct netdisc_port *first = ((const struct odd_link *)a)->port;
	const struct netdisc_port *second = ((const struct odd_link *)b)->port;

	return nodes_compare_names(first->node, second->node) ?: nodes_compare_names(first->peer->node, second->peer->node) ?: COMPARE(first->number, second->number);
}

static bool are_parallel(const struct odd_link *a, const struct odd_link *b)
{
	return a->port->node == b->port->node && a->port->peer->node == b->port->peer->node;
}

static void report(Findings *findings, const struct odd_link *links, unsigned n_links)
{
	for (unsigned start = 0, end = 0; start < n_links; start = end) {
		const size_t first = netdisc_findings_count(findings);
		const struct odd_link *link = &links[start];

		for (; end < n_links && are_parallel(link, &links[end]); end++)
			findings_add(findings, NETDISC_FINDING_ODD_LINK, links[end].port,
				     links[end].port->peer, "%s", links[end].reason);

		g_autofree char *near = place_describe(link->port), *far = place_describe(link->port->peer);
		findings_fold(findings, first, "%s, cabled to %s, and %u cable%s beside it: each %s", near,
			      far, end - start - 1, plural(end - start - 1), link->reason);
	}
}

void warn_of_odd_links(Findings *findings, const Structure *structure)
{
	g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct odd_link));
	size_t n_ends = 0;

	if (structure->n_tiers < 2)
		return;
	g_array_set_clear_func(links, odd_link_clear);
	find_askew_links(links, structure);
	find_all_stray_uplinks(links, structure);
	FOR_EACH_SWITCH(sw, structure)
		n_ends += sw->n_cables;

	/* Two cables are allowed for in any tree, since that is what one swap makes. */
	if (links->len > 2 && 8 * (size_t)links->len > n_ends / 2) {
		findings_add(
			findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			"%u of %zu cables between switches fit no tree, which is too many to call any of them odd",
			links->len, n_ends / 2);
		return;
	}
	g_array_sort(links, compare_odd_links);
	report(findings, (void *)links->data, links->len);
}
