/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the legend of a picture, which explains its colours and numbers. */
#include "dot-write.h"

#include "../lines/lines.h"

enum {
	MAX_NOTES = 30, /* tooltips have the others */
	NOTE_COLUMNS = 110,
};

static void put_wrapped(FILE *stream, const char *text)
{
	while (strlen(text) > NOTE_COLUMNS) {
		const char *space = memrchr(text + 1, ' ', NOTE_COLUMNS - 1);

		if (!space)
			break;
		dot_put_text(stream, text, space - text);
		fputs("<br/>", stream);
		text = space + 1;
	}
	dot_put_string(stream, text);
}

static bool can_have_mark(const struct scene *scene, enum mark mark)
{
	if (mark == MARK_MISSING || mark == MARK_MISPLACED)
		return !scene->is_diff;
	return scene->is_diff || mark == MARK_UNSEEN || mark == MARK_DEGRADED;
}

#define ROW "\t\t<tr><td align=\"left\" balign=\"left\">"
#define END_ROW "</td></tr>\n"

/* Returns the index of @kind in @kinds, to which it adds a new one. */
static unsigned index_kind(GPtrArray *kinds, const char *kind)
{
	unsigned index = kinds->len;

	if (!g_ptr_array_find_with_equal_func(kinds, kind, g_str_equal, &index))
		g_ptr_array_add(kinds, (char *)kind);
	return index;
}

/* Each kind gets a share of the rows, so that hundreds of one kind do not push out the one of another. */
static void put_notes(const struct picture *picture)
{
	const unsigned n_notes = picture->scene->notes->len;
	g_autofree unsigned *needs = g_new0(unsigned, n_notes + 1), *listed = g_new0(unsigned, n_notes + 1);
	g_autoptr(GPtrArray) kinds = g_ptr_array_new();
	unsigned n_unlisted = 0;

	for (unsigned number = 1; number <= n_notes; number++)
		needs[index_kind(kinds, scene_get_note(picture->scene, number)->kind)]++;

	const unsigned share = lines_share(needs, kinds->len, MAX_NOTES, 1);
	for (unsigned number = 1; number <= n_notes; number++) {
		const struct note *note = scene_get_note(picture->scene, number);

		if (listed[index_kind(kinds, note->kind)]++ >= share) {
			n_unlisted++;
			continue;
		}
		fprintf(picture->stream, ROW "<font color=\"%s\"><b>(%u)</b></font> ",
			dot_styles[note->mark].ink, number);
		put_wrapped(picture->stream, note->text);
		fputs(END_ROW, picture->stream);
	}
	if (n_unlisted)
		fprintf(picture->stream, ROW "and %u more, which netdisc diff or netdisc check lists" END_ROW,
			n_unlisted);
}

void dot_put_legend(const struct picture *picture, const char *title)
{
	const GArray *notes = picture->scene->notes;
	FILE *stream = picture->stream;

	fprintf(stream,
		"\tlabel=<<table border=\"0\" cellspacing=\"2\">\n" ROW " " END_ROW ROW "<b>%s</b>" END_ROW,
		title);
	fputs(ROW "Legend:", stream);
	for (enum mark mark = MARK_NONE + 1; mark < N_MARKS; mark++)
		if (can_have_mark(picture->scene, mark))
			fprintf(stream, "  <font color=\"%s\">\u25a0 %s</font>", dot_styles[mark].ink,
				dot_styles[mark].name);
	if (picture->usual)
		fprintf(stream, "<br/>Lines are %s unless labelled.", picture->usual);
	if (picture->scene->folds)
		fprintf(stream, "%sHosts that are not drawn are counted in their switch.",
			picture->usual ? " " : "<br/>");
	if (picture->scene->only_problems)
		fputs(notes->len ? "<br/>Only the problems and their surroundings are drawn."
				 : "<br/>There is no problem to draw.",
		      stream);
	fputs(END_ROW, stream);
	put_notes(picture);
	for (unsigned i = 0; i < picture->scene->remarks->len; i++) {
		fputs(ROW, stream);
		put_wrapped(stream, picture->scene->remarks->pdata[i]);
		fputs(END_ROW, stream);
	}
	fputs("\t</table>>;\n", stream);
}
