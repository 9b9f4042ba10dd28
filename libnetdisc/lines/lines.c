/* SPDX-License-Identifier: BSD-2-Clause */
/* Sorts findings, and folds them into lines. */
#include "lines.h"

enum { MAX_KINDS = 64, MOST_UNFOLDED_CABLES = 4 };

typedef struct netdisc_cable_finding Cable;

/* ---- The findings of checks ---- */

static int get_level(enum netdisc_finding_kind kind)
{
	return kind == NETDISC_FINDING_UNCHECKED ? 2 : netdisc_finding_kind_is_warning(kind);
}

static int compare_findings(const void *a, const void *b, void *data)
{
	const enum netdisc_finding_kind first = (*(const struct netdisc_finding *const *)a)->kind;
	const enum netdisc_finding_kind second = (*(const struct netdisc_finding *const *)b)->kind;
	const int *ranks = data;

	return get_level(first) - get_level(second) ?: ranks[first] - ranks[second];
}

/* GLib's sort is stable, so findings that share a summary stay adjacent. */
GPtrArray *lines_sort_findings(const struct netdisc_findings *findings)
{
	GPtrArray *sorted = g_ptr_array_new();
	const struct netdisc_finding *finding;
	int ranks[MAX_KINDS] = { 0 }, n_kinds = 0;

	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		if (!ranks[finding->kind])
			ranks[finding->kind] = ++n_kinds;
		g_ptr_array_add(sorted, (void *)finding);
	}
	g_ptr_array_sort_with_data(sorted, compare_findings, ranks);
	return sorted;
}

static unsigned count_lines(const unsigned *needs, unsigned n_kinds, unsigned share)
{
	unsigned number = 0;

	for (unsigned i = 0; i < n_kinds; i++)
		number += MIN(needs[i], share);
	return number;
}

unsigned lines_share(const unsigned *needs, unsigned n_kinds, unsigned room, unsigned least)
{
	unsigned share = MAX(room, least);

	while (share > least && count_lines(needs, n_kinds, share) > room)
		share--;
	return share;
}

/* ---- Work lists ---- */

const enum netdisc_finding_kind lines_cable_kinds[N_CABLE_KINDS] = {
	NETDISC_FINDING_MISWIRED,  NETDISC_FINDING_MISSING,   NETDISC_FINDING_WRONG_RATE,
	NETDISC_FINDING_UNPLANNED, NETDISC_FINDING_UNCHECKED,
};

GPtrArray *lines_select_cables(const struct netdisc_verification *verification,
			       enum netdisc_finding_kind kind)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	GPtrArray *selected = g_ptr_array_new();
	const Cable *cable;

	for (size_t i = 0; (cable = netdisc_verification_get_finding(verification, i)); i++) {
		if (cable->kind != kind || g_hash_table_contains(taken, cable))
			continue;
		g_ptr_array_add(selected, (void *)cable);
		if (cable->swapped_with) {
			g_ptr_array_add(selected, (void *)cable->swapped_with);
			g_hash_table_add(taken, (void *)cable->swapped_with);
		}
	}
	return selected;
}

static GHashTable *count_by_cause(const GPtrArray *cables)
{
	GHashTable *counts = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < cables->len; i++) {
		void *cause = (void *)((const Cable *)cables->pdata[i])->cause;
		const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, cause));

		if (cause)
			g_hash_table_insert(counts, cause, GUINT_TO_POINTER(number + 1));
	}
	return counts;
}

GPtrArray *lines_fold_cables(const GPtrArray *cables)
{
	g_autoptr(GHashTable) counts = count_by_cause(cables), shared = g_hash_table_new(NULL, NULL);
	GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	for (unsigned i = 0; i < cables->len; i++) {
		void *cause = (void *)((const Cable *)cables->pdata[i])->cause;
		GPtrArray *line = g_hash_table_lookup(shared, cause);

		if (!line) {
			line = g_ptr_array_new();
			g_ptr_array_add(lines, line);
			if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, cause)) > MOST_UNFOLDED_CABLES)
				g_hash_table_insert(shared, cause, line);
		}
		g_ptr_array_add(line, cables->pdata[i]);
	}
	return lines;
}
