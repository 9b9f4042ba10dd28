/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a scene in Graphviz's language. */
#include "dot-write.h"

#include <inttypes.h>

enum {
	MAX_ACROSS = 12,      /* nodes side by side; beyond that, tiers become columns */
	MAX_LABELLED = 10,    /* bundles; beyond that, the legend has the usual label */
	MAX_UNTANGLED = 1000, /* bundles; beyond that, Graphviz is told to hurry */
	MAX_NUMBERS = 4,      /* of notes at one node */
};

const struct dot_style dot_styles[N_MARKS] = {
	[MARK_NONE] = { NULL, "#56657a", "#e4ebf5", "solid" },
	[MARK_UNSEEN] = { "unseen", "#8e44ad", "#f1e4f7", "dashed" },
	[MARK_ADDED] = { "added", "#00873e", "#d9f2e1", "solid" },
	[MARK_REMOVED] = { "removed", "#d7191c", "#fbdcdc", "dashed" },
	[MARK_CHANGED] = { "changed", "#0057d9", "#cfe2ff", "solid" },
	[MARK_MISSING] = { "missing", "#d7191c", "#fbdcdc", "dotted" },
	[MARK_MISPLACED] = { "misplaced", "#00838f", "#d5f1f4", "solid" },
	[MARK_DEGRADED] = { "degraded", "#e86a00", "#ffe5c7", "solid" },
};

struct bundle {
	const struct cable *cable;
	unsigned count;
	char label[RATE_TEXT_SIZE + 16];
};

/*
 * Escapes text for quoted and HTML-like labels alike, in which a backslash or an ampersand begins an escape.
 */
void dot_put_text(FILE *stream, const char *text, size_t length)
{
	for (const char *end = text + length; text < end; text = g_utf8_next_char(text)) {
		gunichar character = g_utf8_get_char(text);

		if (character == '\\')
			fputs("\\\\", stream);
		else if (character < 128 && strchr("\"&<>]", (int)character))
			fprintf(stream, "&#%u;", character);
		else if (character == 0xfffe || character == 0xffff) /* XML forbids them */
			fputc('?', stream);
		else
			fwrite(text, 1, g_utf8_next_char(text) - text, stream);
	}
}

void dot_put_string(FILE *stream, const char *text)
{
	dot_put_text(stream, text, strlen(text));
}

static const struct note *get_vertex_note(const struct picture *picture, const struct vertex *vertex,
					  unsigned index)
{
	return scene_get_note(picture->scene, g_array_index(vertex->notes, unsigned, index));
}

static bool has_columns(const struct picture *picture)
{
	return picture->scene->widest_tier > MAX_ACROSS;
}

static unsigned count_unknown_ports(const struct netdisc_node *node)
{
	unsigned count = 0;

	FOR_EACH_PORT(port, node)
		count += port->number && port->link == NETDISC_LINK_UNKNOWN;
	return node_is_switch(node) ? count : 0;
}

/*
 * A plain node is outlined in the colour of its note or marked cable, so that the eye finds the cable's ends.
 */
static enum mark outline_of(const struct picture *picture, const struct vertex *vertex)
{
	enum mark mark = vertex->notes ? get_vertex_note(picture, vertex, 0)->mark : MARK_NONE;

	for (unsigned i = 0; i < vertex->cables->len; i++) {
		const struct cable *cable = vertex->cables->pdata[i];

		if (cable->note)
			mark = MAX(mark, cable->mark);
	}
	return vertex->mark ?: mark;
}

static void put_numbers(const struct picture *picture, const struct vertex *vertex)
{
	for (unsigned i = 0; vertex->notes && i < MIN(vertex->notes->len, MAX_NUMBERS); i++)
		fprintf(picture->stream, "<font color=\"%s\"><b>(%u)</b></font> ",
			dot_styles[get_vertex_note(picture, vertex, i)->mark].ink,
			g_array_index(vertex->notes, unsigned, i));
	if (vertex->notes && vertex->notes->len > MAX_NUMBERS)
		fputs("... ", picture->stream);
}

static void put_tooltip(const struct picture *picture, const struct vertex *vertex)
{
	fprintf(picture->stream, ", tooltip=\"%s \\N", node_describe_type(vertex->node));
	for (unsigned i = 0; vertex->notes && i < MIN(vertex->notes->len, MAX_NUMBERS); i++) {
		fputs("&#10;", picture->stream);
		dot_put_string(picture->stream, get_vertex_note(picture, vertex, i)->text);
	}
	fputc('"', picture->stream);
}

static void put_vertex(const struct picture *picture, const struct vertex *vertex)
{
	const enum mark outline = outline_of(picture, vertex);
	const unsigned unknown = count_unknown_ports(vertex->node);
	const bool is_switch = node_is_switch(vertex->node);
	FILE *stream = picture->stream;

	fprintf(stream, "\t\t\"0x%016" PRIx64 "\" [label=<", vertex->node->guid);
	put_numbers(picture, vertex);
	dot_put_string(stream, picture->scene->only_problems ? netdisc_node_get_short_name(vertex->node)
							     : netdisc_node_get_name(vertex->node));
	if (vertex->hosts)
		fprintf(stream, "<br/><font point-size=\"10\">%u host%s</font>", vertex->hosts,
			vertex->hosts == 1 ? "" : "s");
	if (unknown)
		fprintf(stream, "<br/><font point-size=\"10\" color=\"%s\">%u port%s unknown</font>",
			dot_styles[MARK_UNSEEN].ink, unknown, unknown == 1 ? "" : "s");
	fputc('>', stream);
	put_tooltip(picture, vertex);
	fprintf(stream, ", style=\"filled,%s%s\", color=\"%s\", fillcolor=\"%s\"%s];\n",
		dot_styles[vertex->mark].line, is_switch ? "" : ",rounded", dot_styles[outline].ink,
		is_switch || vertex->mark ? dot_styles[vertex->mark].fill : "white",
		outline ? ", penwidth=2.5" : "");
}

static void put_invisible_link(const struct picture *picture, const struct vertex *a, const struct vertex *b)
{
	fprintf(picture->stream, "\t\t\"0x%016" PRIx64 "\" -- \"0x%016" PRIx64 "\" [style=invis];\n",
		a->node->guid, b->node->guid);
}

static bool is_labelled(const struct picture *picture, const struct bundle *bundle)
{
	return bundle->cable->note || g_strcmp0(bundle->label, picture->usual) != 0;
}

/* Graphviz 2.43 may crash on a line with a label inside one rank, so a tier with such a line gets no rank. */
static bool can_share_rank(const struct picture *picture, unsigned tier)
{
	for (unsigned i = 0; i < picture->bundles->len; i++) {
		const struct bundle *bundle = &g_array_index(picture->bundles, struct bundle, i);
		const struct vertex *a = bundle->cable->end[0], *b = bundle->cable->end[1];

		if (a != b && a->tier == tier && b->tier == tier && is_labelled(picture, bundle))
			return false;
	}
	return true;
}

/*
 * Invisible links keep a tier in the order of its names, which is how an operator looks for one. Where only
 * problems are drawn, it matters more that few lines cross.
 */
static void put_tier(const struct picture *picture, const GPtrArray *tier)
{
	const struct vertex *const *vertices = (const void *)tier->pdata;
	const bool is_rank = can_share_rank(picture, vertices[0]->tier);
	const bool is_ordered =
		is_rank && picture->usual && vertices[0]->tier && !picture->scene->only_problems;

	fprintf(picture->stream, "\tsubgraph tier%u {\n%s", vertices[0]->tier,
		is_rank ? "\t\trank=same;\n" : "");
	if (has_columns(picture) && vertices[0]->tier > 1)
		fprintf(picture->stream, "\t\tnode [height=\"%u.5\"];\n",
			MIN(picture->scene->widest_tier / tier->len / 2, 2));
	for (unsigned i = 0; i < tier->len; i++)
		put_vertex(picture, vertices[i]);
	for (unsigned i = 1; is_ordered && i < tier->len; i++)
		put_invisible_link(picture, vertices[i - 1], vertices[i]);
	fputs("\t}\n", picture->stream);
}

static void put_tiers(const struct picture *picture)
{
	const GPtrArray *vertices = picture->scene->vertices;
	g_autoptr(GPtrArray) tier = g_ptr_array_new();
	const struct vertex *above = NULL;

	for (unsigned i = 0; i < vertices->len; i++) {
		struct vertex *vertex = vertices->pdata[i],
			      *next = i + 1 < vertices->len ? vertices->pdata[i + 1] : NULL;

		if (vertex_is_drawn(vertex))
			g_ptr_array_add(tier, vertex);
		if (tier->len && (!next || next->tier != vertex->tier)) {
			put_tier(picture, tier);
			/* Without the hidden nodes, no cable may be left to keep one tier above the next. */
			if (above && picture->scene->only_problems)
				put_invisible_link(picture, above, tier->pdata[0]);
			above = tier->pdata[0];
			g_ptr_array_set_size(tier, 0);
		}
	}
}

static GArray *find_bundles(const struct scene *scene)
{
	GArray *bundles = g_array_new(FALSE, FALSE, sizeof(struct bundle));
	const struct cable *const *cables = (const void *)scene->cables->pdata;
	char rate[RATE_TEXT_SIZE];

	for (unsigned i = 0; i < scene->cables->len;) {
		struct bundle bundle = { .cable = cables[i] };

		for (; i < scene->cables->len && cable_same_bundle(bundle.cable, cables[i]); i++)
			bundle.count++;
		if (bundle.count > 1)
			snprintf(bundle.label, sizeof bundle.label, "%u \u00d7 ", bundle.count);
		rate_format(bundle.cable->width, bundle.cable->speed, rate);
		if (bundle.cable->mark == MARK_MISSING)
			snprintf(bundle.label, sizeof bundle.label, "%u missing", bundle.count);
		else
			g_strlcat(bundle.label, *rate ? rate : "unknown rate", sizeof bundle.label);
		if (vertex_is_drawn(bundle.cable->end[0]) && vertex_is_drawn(bundle.cable->end[1]))
			g_array_append_val(bundles, bundle);
	}
	return bundles;
}

static const char *find_usual_label(const GArray *bundles)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	const char *usual = NULL;
	unsigned most = 0;

	for (unsigned i = 0; bundles->len > MAX_LABELLED && i < bundles->len; i++) {
		char *label = g_array_index(bundles, struct bundle, i).label;
		unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, label)) + 1;

		g_hash_table_insert(counts, label, GUINT_TO_POINTER(count));
		if (count > most && g_array_index(bundles, struct bundle, i).cable->mark != MARK_MISSING) {
			most = count;
			usual = label;
		}
	}
	return usual;
}

/*
 * In a crowded picture Graphviz must not reserve room for a label, because that would tear the tiers apart.
 */
static void put_label(const struct picture *picture, const struct bundle *bundle)
{
	const struct cable *cable = bundle->cable;

	fprintf(picture->stream,
		", %s=<<table border=\"%d\" cellborder=\"0\" cellspacing=\"0\" bgcolor=\"white\"><tr><td>",
		picture->usual && cable->end[0]->tier != cable->end[1]->tier ? "xlabel" : "label",
		cable->note > 0);
	if (cable->note && g_strcmp0(bundle->label, picture->usual) == 0)
		fprintf(picture->stream, "<b>(%u)</b>", cable->note);
	else if (cable->note)
		fprintf(picture->stream, "<b>(%u) %s</b>", cable->note, bundle->label);
	else
		fputs(bundle->label, picture->stream);
	fputs("</td></tr></table>>", picture->stream);
}

static void put_bundle(const struct picture *picture, const struct bundle *bundle)
{
	const struct cable *cable = bundle->cable;
	const bool labelled = is_labelled(picture, bundle);
	const char *ink = dot_styles[cable->mark].ink;
	FILE *stream = picture->stream;

	fprintf(stream, "\t\"0x%016" PRIx64 "\" -- \"0x%016" PRIx64 "\" [tooltip=\"",
		cable->end[0]->node->guid, cable->end[1]->node->guid);
	dot_put_string(stream,
		       cable->note ? scene_get_note(picture->scene, cable->note)->text : bundle->label);
	fputc('"', stream);
	/* Labels would hide each other in a crowded picture, and a missing cable's note stands at its lower
	 * end. */
	if (labelled && !(picture->usual && cable->mark == MARK_MISSING))
		put_label(picture, bundle);
	if (labelled || cable->mark)
		fprintf(stream, ", color=\"%s\", fontcolor=\"%s\", style=%s, penwidth=%s", ink, ink,
			dot_styles[cable->mark].line, cable->note ? "4" : "1.3");
	if (picture->usual && cable->end[0]->tier != cable->end[1]->tier)
		fputs(has_columns(picture) ? ", tailport=e, headport=w" : ", tailport=s, headport=n", stream);
	fputs("];\n", stream);
}

static void put_defaults(const struct picture *picture)
{
	const unsigned inches_between_tiers = MIN(1 + picture->bundles->len / 36, 10);

	fprintf(picture->stream,
		"\tgraph [rankdir=%s, ranksep=%u, nodesep=%s, splines=%s, pad=0.2, fontname=\"Helvetica\", "
		"fontsize=13, labeljust=l, outputorder=edgesfirst%s];\n",
		has_columns(picture) ? "LR" : "TB", inches_between_tiers,
		has_columns(picture) ? "0.15" : "0.3", picture->usual ? "line" : "true",
		picture->bundles->len > MAX_UNTANGLED ? ", mclimit=0.01, nslimit=1, remincross=false" : "");
	fputs("\tnode [shape=box, fontname=\"Helvetica\", fontsize=12, height=0.35];\n", picture->stream);
	/* Plain lines are translucent, so that a marked line shows through any number of them. */
	fputs("\tedge [color=\"#56657a48\", fontname=\"Helvetica\", fontsize=11];\n", picture->stream);
}

void scene_write(const struct scene *scene, const char *title, FILE *stream)
{
	g_autoptr(GArray) bundles = find_bundles(scene);
	const struct picture picture = { scene, stream, bundles, find_usual_label(bundles) };

	fputs("graph fabric {\n", stream);
	put_defaults(&picture);
	put_tiers(&picture);
	for (unsigned i = 0; i < bundles->len; i++)
		put_bundle(&picture, &g_array_index(bundles, struct bundle, i));
	dot_put_legend(&picture, title);
	fputs("}\n", stream);
}
