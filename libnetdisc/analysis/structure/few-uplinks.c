/* SPDX-License-Identifier: BSD-2-Clause */
/* Warns of switches that have fewer uplinks than their siblings. */
#include "uplinks.h"

struct shortage {
	const struct uplinks *uplinks;
	const struct sibling_group *group;
	const struct sibling_group *other; /* set if the whole group has less than this one */
	unsigned n_wanted;
	bool has_lost_switch; /* the group seems to have lost a switch above it */
};

static bool are_cabled_alike(const struct sibling_group *a, const struct sibling_group *b)
{
	return a->pattern->n_cables == b->pattern->n_cables && a->pattern->n_each == b->pattern->n_each;
}

static bool is_in_tier(const struct sibling_group *group, unsigned tier)
{
	return group->pattern->sw->tier == tier && !group->pattern->sw->is_annex;
}

/* Finds a group that is cabled as more than half of the groups of @tier are. */
static const struct sibling_group *find_typical_group(const struct sibling_groups *all, unsigned tier)
{
	const struct sibling_group *typical = NULL;
	unsigned lead = 0, n_alike = 0, n_groups = 0;

	FOR_EACH_IN(group, all->groups, all->n_groups) {
		if (is_in_tier(group, tier) &&
		    majority_vote(&lead, typical && are_cabled_alike(group, typical)))
			typical = group;
	}
	FOR_EACH_IN(group, all->groups, all->n_groups) {
		n_groups += is_in_tier(group, tier);
		n_alike += typical && is_in_tier(group, tier) && are_cabled_alike(group, typical);
	}
	return 2 * n_alike > n_groups ? typical : NULL;
}

/* When a spine is gone, all the leaves of its pod agree. Only the other pods show the loss. */
static bool has_lost_upper_switch(const struct sibling_group *group, const struct sibling_group *typical)
{
	const struct uplinks *own = group->pattern, *usual = typical->pattern;

	return own->n_each && own->n_each == usual->n_each && own->n_cables < usual->n_cables &&
	       2 * own->n_cables > usual->n_cables && 2 * group->n_members > typical->n_members &&
	       own->traits[TRAIT_MODEL] == usual->traits[TRAIT_MODEL];
}

/* Below a director, each leaf may have line boards of its own. Then it has no sibling to be compared with. */
static bool is_short_and_alone(const struct uplinks *member, const struct sibling_group *typical)
{
	const struct uplinks *usual = typical->pattern;

	return member->pattern->n_equal == 1 && member->pattern->n_cables < usual->n_cables &&
	       member->traits[TRAIT_MODEL] == usual->traits[TRAIT_MODEL] && member->traits[TRAIT_HOSTS] &&
	       member->traits[TRAIT_HOSTS] == usual->traits[TRAIT_HOSTS] &&
	       member->traits[TRAIT_NAME] == usual->traits[TRAIT_NAME] &&
	       2 * member->n_downlinks > usual->n_downlinks;
}

/*
 * Whether the group has no number of uplinks that is clearly the intended one: its pattern is uneven, fewer
 * than half of its members have that number, and several have more.
 */
static bool has_no_usual_number(const struct sibling_group *group)
{
	unsigned n_usual = 0, n_more = 0;

	FOR_EACH_IN(member, group->members, group->n_members) {
		n_usual += member->n_cables == group->pattern->n_cables;
		n_more += member->n_cables > group->pattern->n_cables;
	}
	return !group->pattern->n_each && 2 * n_usual < group->n_members && 4 * n_more >= group->n_members &&
	       n_more > 2;
}

static void find_shortages(GArray *shortages, const struct sibling_group *group,
			   const struct sibling_group *typical)
{
	const bool has_typical = typical && !group->pattern->sw->is_annex;
	const bool has_lost = has_typical && has_lost_upper_switch(group, typical);
	/* The switch above may only be silent, if unknown ports make up for the cables that the group lacks.
	 */
	const bool is_gone =
		has_lost && group->n_members > 1 &&
		group->pattern->n_cables + group->pattern->sw->n_unknown < typical->pattern->n_cables;
	const unsigned n_spare = has_no_usual_number(group);

	FOR_EACH_IN(member, group->members, group->n_members) {
		if (!member->pattern)
			continue;

		const bool is_held_to_tier = (has_lost && member->pattern == group->pattern) ||
					     (has_typical && is_short_and_alone(member, typical));
		const struct shortage shortage = {
			.uplinks = member,
			.group = group,
			.other = is_held_to_tier ? typical : NULL,
			.n_wanted = (is_held_to_tier ? typical->pattern : member->pattern)->n_cables,
			.has_lost_switch = is_gone,
		};
		if (member->n_cables + member->sw->n_unknown + n_spare < shortage.n_wanted)
			g_array_append_val(shortages, shortage);
	}
}

/* The switches of a group that lack the same cables have lost them for one cause. */
static int compare_causes(const struct shortage *a, const struct shortage *b)
{
	return COMPARE(a->group, b->group) ?: COMPARE(a->uplinks->hash, b->uplinks->hash);
}

static const struct netdisc_node *get_first_of_cause(const struct shortage *shortage)
{
	const struct uplinks *first = shortage->uplinks;

	while (first > shortage->group->members && first[-1].hash == first->hash)
		first--;
	return first->sw->node;
}

/* Lower tiers come first, and in each the switches that have lost the greatest share. */
static int compare_shortages(const void *first, const void *second)
{
	const struct shortage *a = first, *b = second;

	return COMPARE(a->uplinks->sw->tier, b->uplinks->sw->tier) ?:
		       COMPARE(a->uplinks->n_cables * b->n_wanted, b->uplinks->n_cables * a->n_wanted) ?:
		       nodes_compare_names(get_first_of_cause(a), get_first_of_cause(b)) ?:
		       nodes_compare_names(a->uplinks->sw->node, b->uplinks->sw->node);
}

/*
 * Finds the sibling that shows which cables are missing. Where the siblings are cabled in several ways, that
 * is one that has all of this switch's cables. There may be none.
 */
static const struct uplinks *find_example(const struct shortage *shortage)
{
	const struct uplinks *uplinks = shortage->uplinks, *pattern = uplinks->pattern;

	if (uplinks->n_cables >= pattern->n_cables)
		return NULL;
	if (2 * pattern->n_equal >= shortage->group->n_members || !uplinks_count_lacking(pattern, uplinks))
		return pattern;
	FOR_EACH_IN(member, shortage->group->members, shortage->group->n_members)
		if (member->n_cables == pattern->n_cables && !uplinks_count_lacking(member, uplinks))
			return member;
	return NULL;
}

/* The words after "has", as in "14 uplinks, where 19 of its 30 siblings have 18: none to spine03". */
static char *describe_shortage(const struct shortage *shortage, bool is_one)
{
	const struct uplinks *uplinks = shortage->uplinks;
	const unsigned n_members = shortage->group->n_members;
	GString *text = g_string_new(NULL);
	unsigned n_full = 0;

	FOR_EACH_IN(member, shortage->group->members, n_members)
		n_full += member->n_cables == shortage->n_wanted;
	g_string_printf(text, "%u uplink%s, where ", uplinks->n_cables, plural(uplinks->n_cables));
	if (shortage->other)
		g_string_append_printf(
			text, "most of the tier has %u%s", shortage->n_wanted,
			shortage->has_lost_switch ? ": a switch above the whole group seems to be gone" : "");
	else if (n_members == 2)
		g_string_append_printf(text, "its sibling has %u", shortage->n_wanted);
	else
		g_string_append_printf(text, "%u of %s %u siblings %s %u", n_full, is_one ? "its" : "the",
				       n_members - is_one, n_full == 1 ? "has" : "have", shortage->n_wanted);
	const struct uplinks *example = find_example(shortage);
	if (example) {
		g_string_append(text, shortage->other ? "; " : ": ");
		uplinks_append_gaps(text, uplinks, example);
	}
	if (is_one && uplinks->sw->n_unknown)
		g_string_append_printf(text, " (%u of its ports %s unknown)", uplinks->sw->n_unknown,
				       uplinks->sw->n_unknown == 1 ? "is" : "are");
	return g_string_free(text, FALSE);
}

/* Where both switches have unknown ports, the cable between them may be there. */
static void note_missing_cables(struct netdisc_finding *finding, const struct shortage *shortage)
{
	const struct uplinks *example = find_example(shortage);
	const struct switch_node *sw = shortage->uplinks->sw;
	unsigned n_left = shortage->n_wanted - shortage->uplinks->n_cables - sw->n_unknown;

	for (unsigned i = 0; example && i < example->sw->n_trunks; i++) {
		const struct trunk *trunk = &example->sw->trunks[i];
		const unsigned n_possible =
			switch_count_cables_to(sw, trunk->to) + MIN(sw->n_unknown, trunk->to->n_unknown);

		if (!switch_is_above(trunk->to, example->sw) || n_possible >= trunk->n_cables)
			continue;
		finding_add_missing(finding, trunk->to->node, trunk->n_cables - n_possible);
		n_left -= MIN(n_left, trunk->n_cables - n_possible);
	}
	finding_add_missing(finding, NULL, n_left);
}

static void report(Findings *findings, const struct shortage *shortages, size_t n_shortages)
{
	enum { MIN_FOLDED = 3 }; /* two switches may well lack the same cable by chance */
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	const size_t first = netdisc_findings_count(findings);

	FOR_EACH_IN(shortage, shortages, n_shortages) {
		g_autofree char *words = describe_shortage(shortage, true);
		const struct netdisc_node *node = shortage->uplinks->sw->node;

		note_missing_cables(findings_add(findings, NETDISC_FINDING_FEW_UPLINKS, node->ports, NULL,
						 "has %s", words),
				    shortage);
		g_ptr_array_add(nodes, (void *)node);
	}
	if (n_shortages < MIN_FOLDED && !shortages->other)
		return;

	g_autofree char *names = nodes_fold(nodes), *words = describe_shortage(shortages, false);
	findings_fold(findings, first, "%s: each has %s", names, words);
}

void warn_of_few_uplinks(Findings *findings, const Structure *structure)
{
	AUTO_SIBLING_GROUPS all = sibling_groups_find(structure);
	g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(struct shortage));
	const struct sibling_group *typical[MAX_TIERS + 1] = { 0 };

	for (unsigned tier = 1; tier < structure->n_tiers; tier++)
		typical[tier] = find_typical_group(&all, tier);
	FOR_EACH_IN(group, all.groups, all.n_groups)
		find_shortages(array, group, typical[group->pattern->sw->tier]);
	g_array_sort(array, compare_shortages);

	const struct shortage *shortages = (void *)array->data;
	for (unsigned first = 0, end = 0; first < array->len; first = end) {
		while (end < array->len && compare_causes(&shortages[first], &shortages[end]) == 0)
			end++;
		report(findings, shortages + first, end - first);
	}
}
