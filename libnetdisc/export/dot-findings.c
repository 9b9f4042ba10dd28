/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts into the picture of a fabric what the checks find in it, and the cables that its pattern lacks. */
#include "dot-scene.h"

#include "../analysis/findings.h"

#include <netdisc/structure.h>

/* MARK_NONE leaves a kind out. Degraded links are marked in every picture, by scene_mark_faults(). */
static enum mark mark_of(const struct netdisc_finding *finding)
{
	switch (finding->kind) {
	case NETDISC_FINDING_UNCHECKED:
	case NETDISC_FINDING_NO_DESCRIPTION:
	case NETDISC_FINDING_LINK_DEGRADED:
		return MARK_NONE;
	case NETDISC_FINDING_FEW_UPLINKS:
	case NETDISC_FINDING_MISSING_ADAPTER:
		return MARK_MISSING;
	case NETDISC_FINDING_WRONG_RAIL:
	case NETDISC_FINDING_ODD_LINK:
		return MARK_MISPLACED;
	default:
		return MARK_DEGRADED;
	}
}

static bool is_about_cable(const struct netdisc_finding *finding)
{
	return finding->kind == NETDISC_FINDING_WRONG_RAIL || finding->kind == NETDISC_FINDING_ODD_LINK ||
	       finding->kind == NETDISC_FINDING_SLOW_LINK || finding->kind == NETDISC_FINDING_LINK_NOT_ACTIVE;
}

static void mark_place(struct scene *scene, const struct netdisc_finding *finding, unsigned note)
{
	struct cable *cable = is_about_cable(finding) ? scene_get_cable(scene, finding->port) : NULL;
	struct vertex *vertex = scene_get_vertex(scene, finding->port->node);

	if (cable && !cable->note) {
		cable->mark = mark_of(finding);
		cable->note = note;
	} else if (!cable && !vertex->note) {
		vertex->note = note;
	}
}

static void add_missing_cables(struct scene *scene, const GArray *list, unsigned note)
{
	for (unsigned i = 0; list && i < list->len; i++) {
		const struct missing_cables *missing = &g_array_index(list, struct missing_cables, i);

		for (unsigned n = 0; missing->far && n < missing->number; n++)
			scene_add_missing_cable(scene, missing->node, missing->far, note);
	}
}

/* Findings that have one cause share one note. */
static void mark_findings(struct scene *scene, const Findings *findings)
{
	const struct netdisc_finding *finding;
	const char *last_text = NULL;

	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		const char *text = finding->summary ?: finding->text;

		if (!mark_of(finding))
			continue;
		if (text != last_text)
			scene_add_note(
				scene, mark_of(finding),
				g_strjoin(": ", netdisc_finding_kind_get_name(finding->kind), text, NULL));
		last_text = text;
		if (finding->port)
			mark_place(scene, finding, scene->notes->len);
		add_missing_cables(scene, finding_get_entry(finding)->missing, scene->notes->len);
	}
}

void scene_mark_findings(struct scene *scene, const struct netdisc_fabric *fabric)
{
	g_autoptr(Findings) findings = netdisc_findings_new(fabric);
	struct netdisc_structure *structure = netdisc_structure_new(fabric);

	netdisc_check_addresses(findings);
	netdisc_check_links(findings);
	netdisc_check_structure(findings, structure);
	mark_findings(scene, findings);
	netdisc_structure_free(structure);
}
