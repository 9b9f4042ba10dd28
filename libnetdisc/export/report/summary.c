/* SPDX-License-Identifier: BSD-2-Clause */
/* The part of a report that can be read without scripts, as in the preview of a mail. */
#include "content.h"

#include <netdisc/routing.h>

enum { MAX_LINES_OF_KIND = 10, MAX_TEXT_CHARACTERS = 500 };

static const char *const headings[N_SECTIONS] = {
	[SECTION_FINDING] = "Findings", [SECTION_WARNING] = "Warnings", [SECTION_UNCHECKED] = "Not checked",
	[SECTION_CHANGE] = "Changes",   [SECTION_PLAN] = "Work list",
};

void html_put_text(const char *text, FILE *stream)
{
	g_autofree char *escaped = g_markup_escape_text(text, -1);

	fputs(escaped, stream);
}

static void put_element(const char *name, const char *text, FILE *stream)
{
	fprintf(stream, "<%s>", name);
	html_put_text(text, stream);
	fprintf(stream, "</%s>\n", name);
}

static void put_item(const char *label, const char *text, FILE *stream)
{
	const bool is_long = g_utf8_strlen(text, -1) > MAX_TEXT_CHARACTERS;
	g_autofree char *start = is_long ? g_utf8_substring(text, 0, MAX_TEXT_CHARACTERS) : NULL;

	fputs("<li><b>", stream);
	html_put_text(label, stream);
	fputs(":</b> ", stream);
	html_put_text(start ?: text, stream);
	fputs(is_long ? "...</li>\n" : "</li>\n", stream);
}

/* Writes the first lines of the kind that begins at @first, and returns the line after its last. */
static const struct line *put_kind(const Content *content, const struct line *first, const struct line *end,
				   FILE *stream)
{
	const char *kind = line_get_entry(content, first)->kind;
	const struct line *line = first;
	unsigned n_more = 0;

	for (; line < end && line->section == first->section &&
	       !strcmp(line_get_entry(content, line)->kind, kind);
	     line++) {
		if (line - first < MAX_LINES_OF_KIND)
			put_item(kind, line->text ?: line_get_entry(content, line)->text, stream);
		else
			n_more += line->count;
	}
	if (n_more)
		put_item(kind, content_print(content, "%u more", n_more), stream);
	return line;
}

/* As in the totals of netdisc diff and verify, what could not be compared is no change and no wrong cable. */
static unsigned count_section(const Content *content, enum section section)
{
	unsigned number = 0;

	FOR_EACH_OF(const struct line, line, content->lines) {
		const char *kind = line_get_entry(content, line)->kind;

		if (line->section == section &&
		    (section == SECTION_UNCHECKED ||
		     (strcmp(kind, "unseen") != 0 && strcmp(kind, "unchecked") != 0)))
			number += line->count;
	}
	return number;
}

static void put_section(const Content *content, enum section section, FILE *stream)
{
	const struct line *line = (void *)content->lines->data;

	fprintf(stream, "<h2>%s: %u</h2>\n", headings[section], count_section(content, section));
	if (section == SECTION_CHANGE)
		put_element("p", content_describe_earlier(content), stream);
	if (section == SECTION_PLAN)
		put_element("p", content_describe_plan(content), stream);
	if (!content->counts[section])
		return;

	const struct line *end = line + content->lines->len;
	fputs("<ul>\n", stream);
	while (line < end)
		line = line->section == section ? put_kind(content, line, end, stream) : line + 1;
	fputs("</ul>\n", stream);
}

static void put_routing(const struct netdisc_routing *routing, FILE *stream)
{
	g_autofree char *text = netdisc_routing_describe(routing);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);

	put_element("h2", "Routing", stream);
	for (char **line = lines; *line; line++)
		put_element("p", *line, stream);
}

void summary_write(const Content *content, FILE *stream)
{
	put_element("h1", content->title, stream);
	fputs("<ul>\n", stream);
	FOR_EACH_OF(const struct fact, fact, content->facts)
		put_item(fact->label, fact->text, stream);
	fputs("</ul>\n", stream);
	for (enum section section = 0; section < N_SECTIONS; section++)
		if (content_has_section(content, section))
			put_section(content, section, stream);
	if (content->report->routing)
		put_routing(content->report->routing, stream);
	put_element(
		"p",
		"For the map, the search and the full lists, open this file in a browser that runs scripts.",
		stream);
}
