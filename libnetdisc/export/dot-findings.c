/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts into the picture of a fabric what the checks find in it, and the cables that its pattern lacks. */
#include "dot-scene.h"
#include "unmarked.h"

#include "../analysis/findings.h"

#include <netdisc/firmware.h>
#include <netdisc/structure.h>

/* MARK_NONE leaves a kind out. Degraded links are marked in every picture, by scene_mark_faults(). */
static enum mark mark_of(const struct netdisc_finding *finding)
{
	if (finding_kind_is_left_unmarked(finding->kind))
		return MARK_NONE;
	switch (finding->kind) {
	case NETDISC_FINDING_UNCHECKED:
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

/* A finding's other port is either the far end of its cable, or the second claimant of an address. */
static void mark_place(struct scene *scene, const struct netdisc_finding *finding, unsigned note)
{
	struct cable *cable = is_about_cable(finding) ? scene_get_cable(scene, finding->port) : NULL;

	scene_place_note(scene, cable, scene_get_vertex(scene, finding->port->node), note);
	if (finding->other && finding->other != finding->port->peer)
		vertex_add_note(scene_get_vertex(scene, finding->other->node), note);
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
		const char *kind = netdisc_finding_kind_get_name(finding->kind);

		if (!mark_of(finding))
			continue;
		if (text != last_text)
			scene_add_note(scene, mark_of(finding), kind, g_strjoin(": ", kind, text, NULL));
		last_text = text;
		if (finding->port)
			mark_place(scene, finding, scene->notes->len);
		add_missing_cables(scene, finding_get_entry(finding)->missing, scene->notes->len);
	}
}

/* Says in the legend how many warnings of a kind were left unmarked. */
static void remark_on_kind(struct scene *scene, const Findings *findings, enum netdisc_finding_kind kind)
{
	const struct netdisc_finding *finding;
	size_t number = 0;

	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++)
		number += finding->kind == kind;
	if (number)
		g_ptr_array_add(scene->remarks,
				g_strdup_printf("Not drawn: %zu %s warning%s, which netdisc check lists",
						number, netdisc_finding_kind_get_name(kind), plural(number)));
}

/* Lists what could not be checked. Otherwise, a picture that has no mark would pass for that of a healthy
 * fabric. */
static void remark_on_unchecked(struct scene *scene, const Findings *findings, size_t first)
{
	const struct netdisc_finding *finding;

	for (size_t i = first; (finding = netdisc_findings_get(findings, i)); i++)
		if (finding->kind == NETDISC_FINDING_UNCHECKED)
			g_ptr_array_add(scene->remarks, g_strconcat("Not checked: ", finding->text, NULL));
}

void scene_mark_findings(struct scene *scene, const struct netdisc_fabric *fabric)
{
	g_autoptr(Findings) findings = netdisc_findings_new(fabric);
	struct netdisc_structure *structure = netdisc_structure_new(fabric);

	netdisc_check_addresses(findings);
	netdisc_check_links(findings);
	netdisc_check_firmware(findings, fabric);

	/*
	 * A text file never says whether its links are active, or what their ends support. Those remarks
	 * would stand on every picture of such a file, so they are left out. A fabric without links keeps
	 * them all.
	 */
	const size_t first_remark = fabric->n_links ? netdisc_findings_count(findings) : 0;
	netdisc_check_structure(findings, structure);
	mark_findings(scene, findings);
	for (enum netdisc_finding_kind kind = 1; netdisc_finding_kind_get_name(kind); kind++)
		if (finding_kind_is_left_unmarked(kind))
			remark_on_kind(scene, findings, kind);
	remark_on_unchecked(scene, findings, first_remark);
	netdisc_structure_free(structure);
}
