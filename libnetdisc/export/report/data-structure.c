/* SPDX-License-Identifier: BSD-2-Clause */
/* The switches and hosts in the data of a report's page, in the order in which it draws them. */
#include "data.h"

#include <stdlib.h>

struct row {
	const struct switch_node *sw;
	unsigned pod, group;
};

/* Of the pods of the switches in @tier, the one to which @sw has most cables. It is 0 if it has none. */
static unsigned find_main_pod(const Structure *structure, const struct row *rows,
			      const struct switch_node *sw, unsigned tier)
{
	g_autofree unsigned *n_cables = g_new0(unsigned, structure->n_groups + 1);
	unsigned best = 0;

	FOR_EACH_TRUNK(trunk, sw) {
		const unsigned pod = rows[trunk->to - structure->switches].pod;

		if (trunk->to->tier != tier || !pod)
			continue;
		n_cables[pod] += trunk->n_cables;
		best = n_cables[pod] > n_cables[best] ? pod : best;
	}
	return best;
}

/* A spine goes with the group of leaves that it serves most, so that a stray cable does not join two pods. */
static void find_pods(const Structure *structure, struct row *rows)
{
	FOR_EACH_SWITCH(sw, structure)
		rows[sw - structure->switches].pod = sw->tier == 1 && !sw->is_annex ? sw->group : 0;
	for (unsigned tier = 2; tier; tier--)
		FOR_EACH_SWITCH(sw, structure)
			if (sw->tier == tier)
				rows[sw - structure->switches].pod =
					find_main_pod(structure, rows, sw, tier == 1 ? 2 : 1);
}

static int compare_rows(const void *a, const void *b)
{
	const struct row *first = a, *second = b;

	return COMPARE(first->sw->tier, second->sw->tier) ?: COMPARE(first->pod - 1, second->pod - 1) ?:
		       COMPARE(first->group - 1, second->group - 1) ?:
		       nodes_compare_names(first->sw->node, second->sw->node);
}

static int compare_names(const void *a, const void *b)
{
	const struct row *first = a, *second = b;

	return COMPARE(first->sw->tier, second->sw->tier)
		       ?: nodes_compare_names(first->sw->node, second->sw->node);
}

/* Numbers the pods and groups anew, in the order of their first names, and sorts by them. 0 comes last. */
static void sort_rows(const Structure *structure, struct row *rows)
{
	g_autofree unsigned *pods = g_new0(unsigned, structure->n_groups + 1);
	g_autofree unsigned *groups = g_new0(unsigned, structure->n_groups + 1);
	unsigned n_pods = 0, n_groups = 0;

	qsort(rows, structure->n_switches, sizeof *rows, compare_names);
	FOR_EACH_IN(row, rows, structure->n_switches) {
		if (row->pod && !pods[row->pod])
			pods[row->pod] = ++n_pods;
		if (row->group && !groups[row->group])
			groups[row->group] = ++n_groups;
		*row = (struct row){ row->sw, pods[row->pod], groups[row->group] };
	}
	qsort(rows, structure->n_switches, sizeof *rows, compare_rows);
}

void data_put_switches(struct json_writer *json, const Content *content)
{
	const Structure *structure = content->structure;
	g_autofree struct row *rows = g_new0(struct row, structure->n_switches + 1);

	for (unsigned i = 0; i < structure->n_switches; i++)
		rows[i] = (struct row){ &structure->switches[i], .group = structure->switches[i].group };
	if (structure->n_tiers >= 3)
		find_pods(structure, rows);
	sort_rows(structure, rows);

	json_open_array(json, "switches");
	FOR_EACH_IN(row, rows, structure->n_switches) {
		json_open_object(json, NULL);
		json_put_number(json, "node", row->sw->node->index);
		json_put_number(json, "tier", row->sw->tier);
		json_put_number(json, "pod", row->pod);
		json_put_number(json, "group", row->group);
		json_put_number(json, "unit", row->sw->unit);
		json_put_number(json, "rail", row->sw->rail);
		json_close_object(json);
	}
	json_close_array(json);
}

static void put_kinds(struct json_writer *json, const Structure *structure)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new(guid_hash, g_int64_equal);

	json_open_array(json, "kind");
	FOR_EACH_HOST(host, structure) {
		if (!g_hash_table_contains(numbers, &host->kind))
			g_hash_table_insert(numbers, &host->kind,
					    GUINT_TO_POINTER(g_hash_table_size(numbers)));
		json_put_number(json, NULL, GPOINTER_TO_UINT(g_hash_table_lookup(numbers, &host->kind)));
	}
	json_close_array(json);
}

void data_put_hosts(struct json_writer *json, const Content *content)
{
	json_open_object(json, "hosts");
	json_open_array(json, "name");
	FOR_EACH_HOST(host, content->structure)
		json_put_string(json, NULL, netdisc_host_get_name(host->host));
	json_close_array(json);
	json_open_array(json, "unit");
	FOR_EACH_HOST(host, content->structure)
		json_put_number(json, NULL, host->unit);
	json_close_array(json);
	put_kinds(json, content->structure);
	json_open_array(json, "links");
	FOR_EACH_HOST(host, content->structure) {
		json_open_array(json, NULL);
		FOR_EACH_HOST_LINK(link, host)
			data_put_place(json, NULL, content, place_of(link->port));
		json_close_array(json);
	}
	json_close_array(json);
	json_close_object(json);
}
