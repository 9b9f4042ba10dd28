/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts the cables that differ from a plan into a report, in the order of netdisc verify. */
#include "../../analysis/results.h"
#include "../../lines/lines.h"
#include "content.h"

typedef struct netdisc_cable_finding Cable;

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

/* Returns NULL for a line of one cable. */
static const char *summarise(const Content *content, const GPtrArray *line)
{
	const Cable *first = line->pdata[0];

	if (line->len == 1)
		return NULL;
	return first->is_bad_row ? content_print(content, "%s (and %u more rows)", first->text, line->len - 1)
				 : content_print(content, "%u cables, because %s", line->len, first->cause);
}

static void add_kind(Content *content, enum netdisc_finding_kind kind)
{
	g_autoptr(GPtrArray) cables = lines_select_cables(content->report->verification, kind);
	g_autoptr(GPtrArray) lines = lines_fold_cables(cables);

	for (unsigned i = 0; i < lines->len; i++) {
		const GPtrArray *line = lines->pdata[i];
		const char *summary = summarise(content, line);

		for (unsigned j = 0; j < line->len; j++)
			add_cable(content, line->pdata[j], summary);
	}
}

void content_add_work_list(Content *content)
{
	FOR_EACH_IN(kind, lines_cable_kinds, N_CABLE_KINDS)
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
