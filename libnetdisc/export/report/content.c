/* SPDX-License-Identifier: BSD-2-Clause */
/* Gathers what a report says. */
#include "content.h"

static unsigned *number_places(const Fabric *fabric)
{
	unsigned *first_places = g_new(unsigned, fabric->nodes->len), n_places = 0;

	FOR_EACH_NODE(node, fabric) {
		first_places[node->index] = n_places;
		n_places += node->n_ports + 1U;
	}
	return first_places;
}

void content_init(Content *content, const struct netdisc_report *report)
{
	const Fabric *fabric = report->findings->fabric;

	*content = (Content){
		.report = report,
		.fabric = fabric,
		.own_structure = report->structure ? NULL : netdisc_structure_new(fabric),
		.facts = g_array_new(FALSE, FALSE, sizeof(struct fact)),
		.entries = g_array_new(FALSE, FALSE, sizeof(struct entry)),
		.lines = g_array_new(FALSE, FALSE, sizeof(struct line)),
		.marks = g_array_new(FALSE, FALSE, sizeof(struct mark)),
		.places = g_ptr_array_new(),
		.texts = g_string_chunk_new(4096),
		.unknown_entries = g_hash_table_new(NULL, NULL),
		.first_places = number_places(fabric),
	};
	content->structure = report->structure ?: content->own_structure;
	content->title = content_print(content, "%s", report->title ?: "InfiniBand fabric");

	content_add_facts(content);
	content_add_findings(content);
	if (report->diff)
		content_add_changes(content);
	if (report->verification)
		content_add_work_list(content);
	content_mark_unknown_ports(content);
	content_merge_missing(content);
}

void content_clear(Content *content)
{
	netdisc_structure_free(content->own_structure);
	g_array_unref(content->facts);
	g_array_unref(content->entries);
	g_array_unref(content->lines);
	g_array_unref(content->marks);
	g_ptr_array_unref(content->places);
	g_string_chunk_free(content->texts);
	g_hash_table_unref(content->unknown_entries);
	g_free(content->first_places);
}

bool content_has_section(const Content *content, enum section section)
{
	return (section != SECTION_CHANGE || content->report->diff) &&
	       (section != SECTION_PLAN || content->report->verification);
}

const char *content_print(const Content *content, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return g_string_chunk_insert(content->texts, madfsm_text_clean(text, strlen(text), text));
}

int content_add_entry(Content *content, enum section section, struct entry entry, const char *summary)
{
	GArray *lines = content->lines;
	struct line *last = lines->len ? &g_array_index(lines, struct line, lines->len - 1) : NULL;
	const struct line line = { section, summary, content->entries->len, 1 };

	if (summary && last && last->text == summary &&
	    !strcmp(line_get_entry(content, last)->kind, entry.kind))
		last->count++;
	else
		g_array_append_val(lines, line);
	entry.first_place = content->places->len;
	g_array_append_val(content->entries, entry);
	content->counts[section]++;
	return (int)line.first;
}

void content_add_place(Content *content, const struct netdisc_port *port)
{
	g_ptr_array_add(content->places, (void *)port);
	g_array_index(content->entries, struct entry, content->entries->len - 1).n_places++;
}
