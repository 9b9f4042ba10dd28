/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts the cables that differ from a plan into a report, in the order of netdisc verify. */
#include "../../analysis/results.h"
#include "content.h"

enum { MOST_UNFOLDED = 4 };

typedef struct netdisc_cable_finding Cable;

static const enum netdisc_finding_kind kinds[] = {
	NETDISC_FINDING_MISWIRED,  NETDISC_FINDING_MISSING,   NETDISC_FINDING_WRONG_RATE,
	NETDISC_FINDING_UNPLANNED, NETDISC_FINDING_UNCHECKED,
};

/* The plan names an adapter that is not in the fabric as in "gpu041 mlx5_2". Its host may be there. */
static const struct netdisc_host *find_host(const Content *content, const struct netdisc_cable_end *end)
{
	if (end->port)
		return netdisc_node_get_host(end->port->node);

	g_autofree char *name = end->name ? g_strndup(end->name, strcspn(end->name, " ")) : NULL;
	return name ? netdisc_fabric_find_host(content->fabric, name) : NULL;
}

static void mark_missing(Content *content, const Cable *cable, int entry)
{
	const bool is_turned =
		cable->planned.port && (!cable->at.port || !node_is_switch(cable->at.port->node));
	const struct netdisc_cable_end *near = is_turned ? &cable->planned : &cable->at;
	const struct netdisc_cable_end *far = is_turned ? &cable->at : &cable->planned;
	const struct mark mark = {
		.kind = MARK_MISSING,
		.at = place_of(near->port),
		.other = place_of(far->port),
		.absent = far->port ? NULL : far->name,
		.is_absent_adapter = !far->port && far->name && name_find_device(far->name),
		.host = find_host(content, far) ?: find_host(content, near),
		.entry = entry,
	};

	if (mark.at.node || mark.host)
		content_mark(content, mark);
}

static void add_cable(Content *content, const Cable *cable, const char *summary)
{
	const struct entry entry = { netdisc_finding_kind_get_name(cable->kind), cable->text, cable->at.port,
				     cable->other.port };
	const int index = content_add_entry(content, SECTION_PLAN, entry, summary);
	const struct mark mark = { mark_of_finding(cable->kind), place_of(entry.at), place_of(entry.other),
				   .entry = index };

	if (cable->planned.port && cable->planned.port != entry.other)
		content_add_place(content, cable->planned.port);
	if (cable->kind == NETDISC_FINDING_MISSING)
		mark_missing(content, cable, index);
	else if (cable->kind == NETDISC_FINDING_UNCHECKED && entry.at)
		content_explain_unknown(content, entry.at, index);
	else if (entry.at)
		content_mark(content, mark);
}

/* Returns an array of the cables of @kind for each cause. */
static GHashTable *group_by_cause(const Content *content, enum netdisc_finding_kind kind)
{
	GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	const Cable *cable;

	for (size_t i = 0; (cable = netdisc_verification_get_finding(content->report->verification, i));
	     i++) {
		if (cable->kind != kind || !cable->cause)
			continue;
		if (!g_hash_table_contains(groups, cable->cause))
			g_hash_table_insert(groups, (void *)cable->cause, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(groups, cable->cause), (void *)cable);
	}
	return groups;
}

static void add_group(Content *content, const GPtrArray *group)
{
	const Cable *first = group->pdata[0];
	const char *summary =
		first->is_bad_row
			? content_print(content, "%s (and %u more rows)", first->text, group->len - 1)
			: content_print(content, "%u cables, because %s", group->len, first->cause);

	for (unsigned i = 0; i < group->len; i++)
		add_cable(content, group->pdata[i], summary);
}

/* Many cables with one cause share a line, and two swapped cables stand next to each other. */
static void add_kind(Content *content, enum netdisc_finding_kind kind)
{
	g_autoptr(GHashTable) groups = group_by_cause(content, kind), added = g_hash_table_new(NULL, NULL);
	const Cable *cable;

	for (size_t i = 0; (cable = netdisc_verification_get_finding(content->report->verification, i));
	     i++) {
		const GPtrArray *group = g_hash_table_lookup(groups, cable->cause);
		const Cable *swapped = cable->swapped_with;

		if (cable->kind != kind)
			continue;
		if (group && group->len > MOST_UNFOLDED) {
			if (cable == group->pdata[0])
				add_group(content, group);
		} else if (g_hash_table_add(added, (void *)cable)) {
			add_cable(content, cable, NULL);
			if (swapped && !swapped->cause && g_hash_table_add(added, (void *)swapped))
				add_cable(content, swapped, NULL);
		}
	}
}

void content_add_work_list(Content *content)
{
	FOR_EACH_IN(kind, kinds, G_N_ELEMENTS(kinds))
		if (!(content->report->ignored_findings >> *kind & 1))
			add_kind(content, *kind);
}

const char *content_describe_plan(const Content *content)
{
	const size_t n_planned = netdisc_verification_count_planned(content->report->verification);
	const size_t n_correct = netdisc_verification_count_correct(content->report->verification);

	return content_print(content, "%zu of %zu cable%s %s as planned.", n_correct, n_planned,
			     plural(n_planned), n_correct == 1 ? "is" : "are");
}
